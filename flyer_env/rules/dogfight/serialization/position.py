"""The `dogfight` keys of a position. The step stack is not stored: it is rebuilt from the phase."""

from typing import Any

from flyer_env.core.board import get_ground_mask
from flyer_env.core.decisions import push_step
from flyer_env.core.unit_ids import get_side
from flyer_env.jit import has_bit, make_bit
from flyer_env.rules.common.serialization.fields import check_round, check_step
from flyer_env.rules.position_format import Notation, PositionFormat

from ..mechanics.orders import get_move_allowance
from ..mechanics.phases import push_phase_steps
from ..observation.state_features import MOVE_STEPS
from ..state import DECISIONS, PHASES, Phase, ScenarioData, State, Step
from .schema import MOVE_FLAGS, UNIT_DECISIONS, DogfightPosition, InProgress
from .units import Entries, find_waiting_candidates, read_fights, read_flak, read_units, write_units


def _get_mover(game: State, actor: int) -> int:
    return int(game.units[actor].carrier) if has_bit(game.aboard, actor) else actor


def write_position(
    game: State, scenario: ScenarioData, notation: Notation, entries: dict[int, dict[str, Any]]
) -> dict[str, Any]:
    """Return the top-level keys of the position, and add the per-detachment keys to `entries`."""
    keys: dict[str, Any] = {
        "phase": PHASES[game.phase],
        "initiative": int(game.initiative),
        "next_side": int(game.next_side),
    }
    acting = 0
    if not game.over and DECISIONS[game.current_frame.step] in UNIT_DECISIONS and game.phase != Phase.CLOSE_COMBAT:
        decision, actor = DECISIONS[game.current_frame.step], int(game.current_frame.actor)
        move_state: dict[str, Any] = {flag: True for flag in MOVE_FLAGS if getattr(game, flag)}
        move_state["move_left"] = notation.write_length(game.move_left)
        keys["in_progress"] = {"decision": decision, "unit": notation.names[actor]}
        keys["in_progress"] |= {key: move_state[key] for key in UNIT_DECISIONS[decision][1] if key in move_state}
        acting = make_bit(_get_mover(game, actor))
    write_units(game, scenario, notation, acting, entries)
    return keys


def read_position(
    game: State, scenario: ScenarioData, notation: Notation, position: DogfightPosition, entries: Entries
) -> None:
    """Validate `position`, and restore the `dogfight` fields and the step stack of `game` from it."""
    step, game.phase = position.in_progress, PHASES.index(position.effective_phase)
    check_round(game, position, scenario.rounds, scenario.rounds)
    actor = notation.parse_unit_id(step.unit, "in_progress", "unit") if step else None
    acting = 0 if actor is None else make_bit(_get_mover(game, actor))

    game.initiative = next_side = position.initiative
    if actor is not None:  # Sides alternate after each detachment, except in the Movement and Assault phases.
        next_side = get_side(actor) if game.phase in (Phase.MOVEMENT, Phase.ASSAULT) else 1 - get_side(actor)
    game.next_side = next_side if position.next_side is None else position.next_side
    read_units(game, scenario, notation, acting, entries)
    is_moving = step is not None and has_bit(MOVE_STEPS, DECISIONS.index(step.decision))
    read_flak(game, scenario, notation, acting & game.airborne & game.on_table if is_moving else 0, entries)
    read_fights(game, scenario, notation, entries)
    if not game.over:
        push_phase_steps(game)
    if step and actor is not None:
        _read_step(game, scenario, notation, step, actor)


def _read_step(game: State, scenario: ScenarioData, notation: Notation, in_progress: InProgress, actor: int) -> None:
    step, name, mover = DECISIONS.index(in_progress.decision), notation.names[actor], _get_mover(game, actor)
    requirements: dict[int, tuple[str, int]] = {
        Step.DEPLOY: ("undeployed", game.in_reserve),
        Step.ENTRY: ("in Reserve", game.in_reserve),
        Step.LEG: ("flying over the table", game.on_table & game.airborne),
        Step.OPPONENT: ("flying over the table", game.on_table & game.airborne),
        Step.MOVE: ("on the ground", get_ground_mask(game)),
        Step.EXIT: ("aboard a transport on the table", game.aboard * has_bit(game.on_table, mover)),
        Step.TARGET: ("on the table", game.on_table),
    }
    requirement, eligible = requirements.get(step, ("a transport on the table", game.on_table & scenario.transports))
    message = f"for the decision {in_progress.decision!r}, {name} must be {requirement}"
    check_step(has_bit(eligible, actor), "unit", message)
    message = f"{notation.names[mover]} cannot act in the {PHASES[game.phase]} phase with its order and status"
    check_step(has_bit(find_waiting_candidates(game, scenario), mover), "unit", message)
    if has_bit(MOVE_STEPS, step):
        is_flyer, max_move = has_bit(game.airborne, mover), get_move_allowance(scenario, mover, game.units[mover].order)
        game.move_left = max_move if in_progress.move_left is None else in_progress.move_left
        message = f"must be at most {max_move:g} cm under this order, got {game.move_left:g}"
        check_step(game.move_left <= max_move, "move_left", message)
        check_step(is_flyer or not in_progress.has_turned, "has_turned", "must be false on the ground, got true")
        for flag in MOVE_FLAGS:
            setattr(game, flag, getattr(in_progress, flag))
        if step not in (Step.LEG, Step.MOVE):
            push_step(game, Step.LEG if is_flyer else Step.MOVE, get_side(actor), mover)
    push_step(game, step, get_side(actor), actor)


POSITION_FORMAT = PositionFormat(DogfightPosition, read_position, write_position)
