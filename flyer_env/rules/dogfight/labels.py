"""Text descriptions of options and status effects, and the appearance of units."""

from collections.abc import Callable
from typing import Any

from flyer_env.core.decisions import DECLINE
from flyer_env.core.geometry import QUARTER_TURN
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import has_bit

from ..common.labels import describe_cell, describe_entry, describe_exit, describe_ground_move, describe_turn, get_route
from ..interface import FiringArc, OptionDescription, UnitAppearance, UnitNames
from ..position_format import get_round
from .mechanics.flight import LEG_COUNT, LOAD_IN_FLIGHT, NO_DISTANCE, TURN_COUNT, compute_turn_cost
from .mechanics.ground_moves import LOAD_ON_GROUND, UNLOAD_ON_GROUND
from .mechanics.transport import AIR_CARGO_COST, GROUND_CARGO_COST
from .scenario.data import FORWARD_ARC
from .scenario.schema import DogfightSpec
from .state import ORDERS, ScenarioData, State, Step


def _describe_cargo_action(game: State, unit_names: UnitNames, is_loading: bool, cost: float) -> OptionDescription:
    actor = int(game.current_frame.actor)
    verb = "load" if is_loading else "unload"
    return OptionDescription(f"{unit_names.names[actor]} pays {cost:g} cm to {verb}", actor)


def _describe_leg(game: State, unit_names: UnitNames, option: int) -> OptionDescription:
    actor, action = int(game.current_frame.actor), int(game.options.actions[option])
    name, (start, end, destination_text, distance_text) = unit_names.names[actor], get_route(game, unit_names, option)
    if action == DECLINE:
        return OptionDescription(f"{name} ends its move", actor, path=(start,))
    if action >= LEG_COUNT:
        return _describe_cargo_action(game, unit_names, action == LOAD_IN_FLIGHT, AIR_CARGO_COST)
    distance_index, turn_index = divmod(action, TURN_COUNT)
    cost = compute_turn_cost(turn_index - QUARTER_TURN, game.has_turned)
    turn_text = describe_turn(turn_index - QUARTER_TURN) + (f" for {cost:g} cm" if cost else "")
    flight_text = "where it is" if distance_index == NO_DISTANCE else f"and flies {distance_text} to {destination_text}"
    return OptionDescription(f"{name} {turn_text} {flight_text}", actor, path=(start, end))


def _describe_move(game: State, unit_names: UnitNames, option: int) -> OptionDescription:
    action = game.options.actions[option]
    if action in (LOAD_ON_GROUND, UNLOAD_ON_GROUND):
        return _describe_cargo_action(game, unit_names, action == LOAD_ON_GROUND, GROUND_CARGO_COST)
    return describe_ground_move(game, unit_names, option, "assaults")


def _describe_cell(game: State, unit_names: UnitNames, option: int) -> OptionDescription:
    return (describe_entry if game.options.actions[option] == DECLINE else describe_cell)(game, unit_names, option)


_MOVE_DESCRIBERS: dict[int, Callable[[State, UnitNames, int], OptionDescription]] = {
    Step.DEPLOY: _describe_cell,
    Step.ENTRY: describe_entry,
    Step.LEG: _describe_leg,
    Step.MOVE: _describe_move,
    Step.EXIT: describe_exit,
}
_SELECTION_VERBS: dict[int, str] = {
    Step.DEPLOY_UNIT: "deploy",
    Step.ACTIVATE: "activate",
    Step.LOAD: "load",
    Step.UNLOAD: "unload",
    Step.FIRER: "fire with",
}
_GROUND_SHAPES: dict[str, Any] = {"infantry": "infantry", "vehicle": "tank", "war engine": "walker"}


def describe_option(game: State, scenario: ScenarioData, unit_names: UnitNames, option: int) -> OptionDescription:
    """Describe the legal option at index `option`."""
    step, side, actor = game.current_frame.step, int(game.current_frame.side), int(game.current_frame.actor)
    action, names = int(game.options.actions[option]), unit_names.names
    if step in _MOVE_DESCRIBERS:
        return _MOVE_DESCRIBERS[step](game, unit_names, option)
    if step in _SELECTION_VERBS:
        unit_id = get_unit_id(side, action)
        return OptionDescription(f"{_SELECTION_VERBS[step]} {names[unit_id]}", unit_id)
    if step == Step.ORDER:
        return OptionDescription(f"order {names[actor]}: {ORDERS[action].title()}", actor)
    enemy = get_unit_id(1 - side, action)
    verb = "fires at" if step == Step.TARGET else "dogfights" if has_bit(game.airborne, actor) else "fights"
    return OptionDescription(f"{names[actor]} {verb} {names[enemy]}", actor, enemy)


def list_conditions(game: State, unit_id: int) -> tuple[str, ...]:
    """Return the labels of the status effects on `unit_id`."""
    unit = game.units[unit_id]
    conditions = {
        f"{unit.markers} blast marker{'s' * int(unit.markers != 1)}": unit.markers,
        "broken": has_bit(game.pinned, unit_id),
        f"away until round {unit.returns}": unit.returns > get_round(game),
    }
    return tuple(condition for condition, applies in conditions.items() if applies)


def get_appearance(spec: DogfightSpec, kind: str) -> UnitAppearance:
    """Return the shape and the firing arcs for drawing the unit named `kind`."""
    unit = spec.units[kind]
    arcs = tuple(
        FiringArc(name, line.range, 0, FORWARD_ARC if unit.is_flyer else 360, line.is_flak)
        for name, line in zip(unit.weapons, unit.lines, strict=True)
        if line.firepower
    )
    if not unit.is_flyer:
        return UnitAppearance("flak" if unit.is_flak else _GROUND_SHAPES[unit.type], arcs)
    is_fighter = unit.assault > unit.firepower
    return UnitAppearance("gunship" if unit.transport else "fighter" if is_fighter else "bomber", arcs)
