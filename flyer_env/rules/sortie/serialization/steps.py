"""Serializes the phase and the step in progress. The step stack is not stored, but rebuilt from them."""

import math
from typing import Any

from flyer_env.core.board import fits_on_board, get_ground_mask
from flyer_env.core.decisions import push_step
from flyer_env.core.state import Frame
from flyer_env.core.unit_ids import get_side
from flyer_env.jit import has_bit, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.sight import get_unused_guns
from flyer_env.rules.common.serialization.fields import check_step
from flyer_env.rules.position_format import POSITION_TOLERANCE, Notation, get_round
from flyer_env.schema import BadValueError

from ..mechanics.activation import push_reactions
from ..mechanics.combat import get_interceptor_guns
from ..mechanics.flight import JUST_ENTERED
from ..mechanics.orders import get_move_allowance, push_round_steps
from ..mechanics.sight import find_targets
from ..state import DECISIONS, ORDERS, Order, ScenarioData, Shot, State, Step
from .schema import FIRING_ORDER, GAME_OVER_PHASE, UNIT_DECISIONS, InProgress
from .units import find_enemies_in_contact


def _list_pending_frames(game: State) -> list[Frame]:
    """Return the frames on the stack, bottom first."""
    return list(game.stack[: game.depth])


def get_phase(game: State) -> str:
    """Return the name of the current phase, inferred from the step stack."""
    if game.over:
        return GAME_OVER_PHASE
    pending = [frame.step for frame in _list_pending_frames(game)]
    if Step.END_PHASE in pending:
        return ("advancing fire", "first fire", "movement")[pending.count(Step.FIRING_STAGE)]
    return "end" if Step.SCORE in pending else "orders" if get_round(game) else "deployment"


def write_step(game: State, notation: Notation, phase: str) -> dict[str, Any] | None:
    """Return the `in_progress` value, or None if the current decision is not about one detachment."""
    if game.over or DECISIONS[game.current_frame.step] not in UNIT_DECISIONS:
        return None
    frame, decision, actor = game.current_frame, DECISIONS[game.current_frame.step], int(game.current_frame.actor)
    keys = UNIT_DECISIONS[decision][1]
    values: dict[str, Any] = {"move_left": notation.write_length(game.move_left)}
    if "weapon" in keys:
        values["weapon"] = notation.get_weapon_names(actor)[frame.weapon]
    if phase == "movement" and has_bit(game.airborne, actor):
        values["flown_from"] = notation.write_point(game.start_x, game.start_y)
        values["turned_at"] = notation.write_point(game.turn_x, game.turn_y)
    if frame.mode == JUST_ENTERED:
        values["just_entered"] = True
    if _list_pending_frames(game)[-1].step == Step.ENGAGE:
        values["charging"] = True
    return {"decision": decision, "unit": notation.names[actor]} | {key: values[key] for key in keys if key in values}


def _pop_to_frame(game: State, step: int, mode: int = 0) -> Frame | None:
    """Pop the frames above the one with this `step` and `mode` and return it, or return None if there is none."""
    for depth, frame in enumerate(_list_pending_frames(game)):
        if (frame.step, frame.mode) == (step, mode):
            game.depth = depth + 1
            return frame
    return None


def read_phase(game: State, scenario: ScenarioData, phase: str) -> None:
    """Rebuild the stack for `phase`, with the step that selects its next detachment on top."""
    if phase == "movement":
        push_round_steps(game)
    elif phase in FIRING_ORDER:
        push_round_steps(game)
        _pop_to_frame(game, Step.FIRING_STAGE, FIRING_ORDER[phase])
        game.depth -= 1
        push_step(game, Step.FIRER, 0, 0)
        for firer in iterate_bits(game.waiting):
            guns = get_unused_guns(game, scenario, firer)
            game.units[firer].targets = find_targets(game, scenario, firer, guns, game.on_table)
    else:
        for step in {
            "deployment": (Step.NEW_ROUND, Step.DEPLOY_UNIT),
            "orders": (Step.REVEAL, Step.ORDER),
            "end": (Step.SCORE, Step.HOVER),
        }[phase]:
            push_step(game, step, 0, 0)


def read_step(
    game: State, scenario: ScenarioData, notation: Notation, phase: str, in_progress: InProgress, actor: int
) -> None:
    """Validate `in_progress` for `actor`, and push its frames."""
    step, side, name = DECISIONS.index(in_progress.decision), get_side(actor), notation.names[actor]
    order = game.units[actor].order
    requirements: dict[int, tuple[str, int]] = {
        Step.DEPLOY: ("a ground detachment yet to be placed", game.in_reserve & ~scenario.flyers),
        Step.ENTRY: ("in Reserve", game.in_reserve),
        Step.LEG: ("flying over the table", game.on_table & game.airborne),
        Step.TURN: ("flying over the table", game.on_table & game.airborne),
        Step.MOVE: ("on the ground and free to move", get_ground_mask(game) & ~game.pinned),
    }
    requirement, eligible_units = requirements.get(step, ("on the table", game.on_table))
    message = f"for the decision {in_progress.decision!r}, {name} must be {requirement}"
    check_step(has_bit(eligible_units, actor), "unit", message)
    if phase in FIRING_ORDER:
        check_step(order == FIRING_ORDER[phase], "unit", f"on {ORDERS[order]}, {name} does not fire in this phase")
    elif phase == "movement" and (step == Step.TURN or has_bit(get_ground_mask(game), actor)):
        check_step(order != Order.FIRST_FIRE, "unit", f"on first fire, {name} does not move")

    if phase == "movement" and has_bit(game.on_table & game.airborne, actor):
        _read_flight(game, scenario, notation, in_progress, actor)
    else:
        for key in ("flown_from", "turned_at"):
            check_step(getattr(in_progress, key) is None, key, f"{name} is not making a flight")
    if phase == "movement" and step >= Step.OVERWATCH:
        frame = _read_reactions(game, scenario, name, in_progress, actor)
    else:
        frame = push_step(game, step, side, actor)
        frame.mode = JUST_ENTERED if in_progress.just_entered else 0
    if "weapon" in UNIT_DECISIONS[in_progress.decision][1]:
        frame.weapon = _read_weapon(game, scenario, notation, in_progress, frame)


def _read_flight(game: State, scenario: ScenarioData, notation: Notation, in_progress: InProgress, actor: int) -> None:
    """Restore the flight path. An omitted point defaults to the next point along the path."""
    unit = game.units[actor]
    path = [(unit.x, unit.y)]
    for key in ("turned_at", "flown_from"):
        point = getattr(in_progress, key)
        x, y = notation.spec.to_centred(*point) if point else path[-1]
        check_step(fits_on_board(scenario, x, y, 0), key, f"this is off the table, got {point}")
        path.append((x, y))
    end, turn, start = path
    (game.start_x, game.start_y), (game.turn_x, game.turn_y) = start, turn
    move = float(get_move_allowance(scenario, actor, unit.order))
    max_move_left = move - math.dist(start, turn) - math.dist(turn, end)
    message = f'the path of {move - max_move_left:g}" is longer than the {move:g}" that its order allows'
    check_step(max_move_left >= -POSITION_TOLERANCE, "flown_from", message)
    move_left = max(max_move_left, 0) if in_progress.move_left is None else in_progress.move_left
    message = f'at most {max(max_move_left, 0):g}" is left of its move, got {move_left:g}'
    check_step(move_left <= max_move_left + POSITION_TOLERANCE, "move_left", message)
    game.move_left = move_left


def _read_reactions(game: State, scenario: ScenarioData, name: str, in_progress: InProgress, mover: int) -> Frame:
    """Push the reactions to a move from the decision in progress onwards, and return that decision's frame."""
    step = DECISIONS.index(in_progress.decision)
    if step == Step.OVERWATCH:
        in_contact = bool(find_enemies_in_contact(game, scenario, mover))
        message = (
            f"a move ends in contact if, and only if, it is a charge: expected {in_contact}, got {in_progress.charging}"
        )
        check_step(in_contact == in_progress.charging, "charging", message)
        check_step(game.units[mover].order == Order.CHARGE or not in_contact, "charging", f"{name} is not on charge")
    push_reactions(game, scenario, mover, in_progress.charging)
    frame = _pop_to_frame(game, Step.INTERCEPT if step == Step.TARGET else step)
    if frame is None:
        message = f"with its traits, weapons and order, {name} has no {in_progress.decision!r} decision after a move"
        raise BadValueError(message, "in_progress", "decision")
    if step == Step.TARGET:
        frame.step, frame.mode = Step.TARGET, Shot.INTERCEPT
    return frame


def _read_weapon(game: State, scenario: ScenarioData, notation: Notation, in_progress: InProgress, frame: Frame) -> int:
    """Return the slot of the weapon being aimed, by default the first that is eligible."""
    actor = int(frame.actor)
    profile, slots = scenario.profiles[actor], get_unused_guns(game, scenario, actor)
    if frame.step == Step.BOMBING_RUN:
        slots = profile.bombs & ~game.units[actor].used
    elif frame.step == Step.POINT_DEFENCE:
        slots &= profile.point_defence
    elif frame.mode == Shot.INTERCEPT:
        slots = get_interceptor_guns(scenario, actor)
    if in_progress.weapon:
        slots &= make_bit(notation.parse_slot(actor, in_progress.weapon, "in_progress", "weapon"))
    check_step(slots, "weapon", f"{notation.names[actor]} has no such weapon left to make this shot with")
    return next(iterate_bits(slots))
