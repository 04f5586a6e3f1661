"""The `in_progress` key of a position, from which the step stack is rebuilt. The stack is never stored."""

from typing import Any

from flyer_env.core.decisions import push_step
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import find_lowest_bit, has_bit, make_bit
from flyer_env.rules.common.serialization.fields import check_step
from flyer_env.rules.common.state import Template
from flyer_env.rules.position_format import Notation, get_round

from ..mechanics.combat import push_weapon_step
from ..mechanics.movement import FlightMode, can_unload
from ..mechanics.shooting import can_evade, mark_weapon_fired, push_evade_step
from ..mechanics.targeting import get_potential_targets, get_zooming_mask
from ..mechanics.turns import find_chargers
from ..state import DECISIONS, FIRST_ARRIVAL_ROUND, Phase, ScenarioData, State, Step
from .schema import UNIT_DECISIONS, InProgress


def get_acting_mask(game: State) -> int:
    """Return the bitset of the unit whose activation is in progress, or 0. For `evade`, this is the firer."""
    if game.over or DECISIONS[game.current_frame.step] not in UNIT_DECISIONS:
        return 0
    frame = game.current_frame
    return make_bit(int(frame.target if frame.step == Step.EVADE else frame.actor))


def write_step(game: State, notation: Notation) -> dict[str, Any]:
    """Return the `in_progress` value of the current step."""
    frame, decision = game.current_frame, DECISIONS[game.current_frame.step]
    other = notation.names.get(int(frame.target))
    values = {"target": other, "firer": other, "hits": int(game.pending_hits), "skyfire": bool(game.skyfire)}
    values["hovering"] = bool(frame.mode == FlightMode.HOVER)
    if "weapon" in UNIT_DECISIONS[decision][1]:
        values["weapon"] = notation.get_weapon_names(find_lowest_bit(get_acting_mask(game)))[frame.weapon]
    fields = {key: values[key] for key in UNIT_DECISIONS[decision][1] if values[key]}
    return {"decision": decision, "unit": notation.names[int(frame.actor)], **fields}


def _read_firing(game: State, scenario: ScenarioData, notation: Notation, in_progress: InProgress, actor: int) -> None:
    """Validate and push a `weapon` or `evade` step, both of which have a firer and a target."""
    key = "firer" if in_progress.decision == "evade" else "target"
    check_step(getattr(in_progress, key), key, f"the decision {in_progress.decision!r} needs `{key}`")
    other = notation.parse_unit_id(getattr(in_progress, key), "in_progress", key)
    firer, target = (other, actor) if key == "firer" else (actor, other)
    in_turn = (get_side(firer) == game.active_side) == (game.phase == Phase.SHOOTING)
    can_fire = in_turn and has_bit(game.on_table, firer) and has_bit(get_potential_targets(game, firer), target)
    check_step(can_fire, key, f"{notation.names[firer]} cannot be firing at {notation.names[target]} now")
    push_weapon_step(game, firer, target)
    if key == "firer":
        check_step(in_progress.weapon, "weapon", "the decision 'evade' needs `weapon`")
        slot = notation.parse_slot(firer, in_progress.weapon or "", "in_progress", "weapon")
        weapon = scenario.profiles[firer].weapons[slot]
        check_step(can_evade(game, target), "unit", f"{notation.names[target]} cannot evade")
        check_step(weapon.template == Template.NONE, "weapon", "a blast or a template cannot hit a zooming flyer")
        shot_count = int(weapon.shots) * game.units[firer].models
        check_step(in_progress.hits <= shot_count, "hits", f"must be at most {shot_count}, got {in_progress.hits}")
        mark_weapon_fired(game, scenario, firer, slot)
        push_evade_step(game, firer, slot, target, in_progress.hits)


def read_step(game: State, scenario: ScenarioData, notation: Notation, in_progress: InProgress, actor: int) -> None:
    """Validate `in_progress` for the unit `actor`, and push its steps."""
    own_mask, unit, decision = get_side_mask(int(game.active_side)), game.units[actor], in_progress.decision
    due_reserves = game.in_reserve & own_mask if get_round(game) >= FIRST_ARRIVAL_ROUND else 0
    mobile = 0 if unit.stunned else game.on_table & own_mask & ~game.immobilised
    requirement, eligible = {
        "deploy": ("a ground unit yet to be placed", game.in_reserve & ~scenario.flyers & ~scenario.reserved),
        "mode": ("a flyer that is free to move", (due_reserves | mobile) & scenario.flyers),
        "entry": (
            "arriving from Reserve",
            due_reserves
            & (scenario.hoverers & scenario.flyers & ~game.returning if in_progress.hovering else due_reserves),
        ),
        "flight": ("zooming", get_zooming_mask(game) & own_mask),
        "bomb": ("zooming", get_zooming_mask(game) & (game.leaving or own_mask)),
        "move": ("free to move on the ground", mobile & (scenario.hoverers | ~scenario.flyers)),
        "exit": ("able to disembark", game.aboard & own_mask if can_unload(game, int(unit.carrier)) else 0),
        "intercept": ("an enemy with Interceptor", scenario.interceptors & game.on_table & ~own_mask),
        "charge": ("able to charge", find_chargers(game, scenario)),
        "stance": ("on the table", game.on_table & own_mask),
        "target": ("on the table", game.on_table & own_mask),
    }.get(decision, ("on the table", game.on_table))
    message = f"for the decision {decision!r}, {notation.names[actor]} must be {requirement}, in the right turn"
    check_step(has_bit(eligible, actor), "unit", message)
    follows_leaving = decision in ("bomb", "intercept", "weapon", "evade")
    check_step(follows_leaving or not game.leaving, "decision", f"{decision!r} is invalid while a flyer is leaving")
    check_step(not in_progress.skyfire or game.phase == Phase.SHOOTING, "skyfire", "requires the shooting phase")
    game.skyfire = in_progress.skyfire
    if decision in ("weapon", "evade"):
        _read_firing(game, scenario, notation, in_progress, actor)
        return
    if decision == "deploy":
        push_step(game, Step.DEPLOY_UNIT, 0, 0)
    frame = push_step(game, DECISIONS.index(decision), get_side(actor), actor)
    frame.mode = FlightMode.HOVER if in_progress.hovering else FlightMode.ZOOM
    frame.weapon = notation.parse_slot(actor, in_progress.weapon, "in_progress", "weapon") if in_progress.weapon else 0
