"""Text labels for options, and the conditions and appearance of units."""

import math

from flyer_env.core.decisions import DECLINE
from flyer_env.core.geometry import QUARTER_TURN
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import has_bit

from ..common.labels import describe_cell, describe_entry, describe_exit, describe_ground_move, describe_turn, get_route
from ..interface import FiringArc, OptionDescription, UnitAppearance, UnitNames
from .mechanics.combat import FIRE_NORMALLY, FIRE_SKYFIRE
from .mechanics.flight import PIVOT_COUNT, get_entry_distance, is_leave_option
from .mechanics.movement import EMBARK, FlightMode
from .mechanics.shooting import EVADE_ACTION
from .mechanics.turns import START_ABOARD, decode_transport
from .scenario.schema import ZoomSpec
from .state import DECISIONS, ScenarioData, State, Step


def _describe_flight(game: State, scenario: ScenarioData, unit_names: UnitNames, option: int) -> OptionDescription:
    actor, action = int(game.current_frame.actor), int(game.options.actions[option])
    start, end, destination, distance = get_route(game, unit_names, option)
    is_flat_out = game.current_frame.step == Step.STANCE
    verb = "goes flat out" if is_flat_out else f"{describe_turn(action % PIVOT_COUNT - QUARTER_TURN)} and zooms"
    if entry_distance := get_entry_distance(game, scenario, actor):
        distance = f"{math.dist(start, end) + entry_distance:.1f}{unit_names.length_mark} from the edge"
    route_text = f"off the table at {destination}" if is_leave_option(game, option) else f"{distance} to {destination}"
    return OptionDescription(f"{unit_names.names[actor]} {verb} {route_text}", actor, path=(start, end))


def _describe_deployment(game: State, scenario: ScenarioData, unit_names: UnitNames, option: int) -> OptionDescription:
    actor, action = int(game.current_frame.actor), int(game.options.actions[option])
    if action == DECLINE:
        return OptionDescription(f"hold {unit_names.names[actor]} in Reserve", actor)
    if action < START_ABOARD:
        return describe_cell(game, unit_names, option)
    carrier = int(decode_transport(scenario, int(game.current_frame.side), action))
    return OptionDescription(f"{unit_names.names[actor]} starts aboard {unit_names.names[carrier]}", actor, carrier)


def _describe_move(game: State, scenario: ScenarioData, unit_names: UnitNames, option: int) -> OptionDescription:
    actor, side = int(game.current_frame.actor), int(game.current_frame.side)
    slot = int(game.options.actions[option]) - EMBARK
    if slot >= 0 and has_bit(scenario.infantry, actor):
        carrier, route = get_unit_id(side, slot), get_route(game, unit_names, option)
        label = f"{unit_names.names[actor]} boards {unit_names.names[carrier]}"
        return OptionDescription(label, actor, carrier, route[:2])
    is_tank_shock = slot >= 0 and has_bit(scenario.infantry, get_unit_id(1 - side, slot))
    return describe_ground_move(game, unit_names, option, "tank shocks" if is_tank_shock else "rams")


def _describe_stance(game: State, scenario: ScenarioData, unit_names: UnitNames, option: int) -> OptionDescription:
    actor, action = int(game.current_frame.actor), int(game.options.actions[option])
    if action >= FIRE_NORMALLY:
        verbs = {FIRE_NORMALLY: "fires without Skyfire", FIRE_SKYFIRE: "fires with Skyfire"}
        return OptionDescription(f"{unit_names.names[actor]} {verbs.get(action, 'stays where it is')}", actor)
    if has_bit(game.airborne, actor):
        return _describe_flight(game, scenario, unit_names, option)
    move = describe_ground_move(game, unit_names, option)
    return move._replace(label=f"flat out: {move.label}")


def _describe_shot(game: State, unit_names: UnitNames, action: int) -> OptionDescription:
    step, actor = game.current_frame.step, int(game.current_frame.actor)
    name, weapons = unit_names.names[actor], unit_names.weapons[actor]
    target = get_unit_id(1 - int(game.current_frame.side), action)
    if action == DECLINE:
        verb = f"keeps its {weapons[game.current_frame.weapon]}" if step == Step.BOMB else "holds fire"
        return OptionDescription(f"{name} {verb}", actor)
    if step == Step.WEAPON:
        verb, target = f"fires {weapons[action]} at", int(game.current_frame.target)
    elif step == Step.BOMB:
        verb = f"drops {weapons[game.current_frame.weapon]} on"
    else:
        verb = "intercepts" if step == Step.INTERCEPT else "fires at"
    return OptionDescription(f"{name} {verb} {unit_names.names[target]}", actor, target)


def describe_option(game: State, scenario: ScenarioData, unit_names: UnitNames, option: int) -> OptionDescription:
    """Return the label, units and path of the legal option at index `option`."""
    actor, action = int(game.current_frame.actor), int(game.options.actions[option])
    match DECISIONS[game.current_frame.step]:
        case "deploy_unit" | "activate" | "firer" as decision:
            unit_id = get_unit_id(int(game.current_frame.side), action)
            verb = {"deploy_unit": "deploy", "activate": "move"}.get(decision, "fire with")
            return OptionDescription(f"{verb} {unit_names.names[unit_id]}", unit_id)
        case "deploy":
            return _describe_deployment(game, scenario, unit_names, option)
        case "mode":
            verb = "hovers" if action == FlightMode.HOVER else "zooms"
            return OptionDescription(f"{unit_names.names[actor]} {verb}", actor)
        case "entry":
            return describe_entry(game, unit_names, option)
        case "flight":
            return _describe_flight(game, scenario, unit_names, option)
        case "move":
            return _describe_move(game, scenario, unit_names, option)
        case "exit":
            return describe_exit(game, unit_names, option)
        case "stance":
            return _describe_stance(game, scenario, unit_names, option)
        case "evade":
            firer = unit_names.names[int(game.current_frame.target)]
            verb = "evades" if action == EVADE_ACTION else "does not evade"
            hits = "hit" if game.pending_hits == 1 else "hits"
            return OptionDescription(f"{unit_names.names[actor]} {verb} {game.pending_hits} {hits} from {firer}", actor)
        case "charge" if action == DECLINE:
            return OptionDescription(f"{unit_names.names[actor]} does not charge", actor)
        case "charge":
            target, route = get_unit_id(1 - int(game.current_frame.side), action), get_route(game, unit_names, option)
            label = f"{unit_names.names[actor]} charges {unit_names.names[target]}"
            return OptionDescription(label, actor, target, (route.start, route.end))
    return _describe_shot(game, unit_names, action)


def list_conditions(game: State, unit_id: int) -> tuple[str, ...]:
    """Return the names of the conditions that affect `unit_id`."""
    unit = game.units[unit_id]
    conditions = {
        "shaken": unit.shaken > unit.stunned,
        "stunned": unit.stunned,
        "evading": unit.evading,
        "immobilised": has_bit(game.immobilised, unit_id),
        "locked velocity": has_bit(game.locked, unit_id),
        "ongoing reserves": has_bit(game.returning, unit_id),
    }
    return tuple(condition for condition, is_active in conditions.items() if is_active)


def get_appearance(spec: ZoomSpec, kind: str) -> UnitAppearance:
    """Return the icon and firing arcs of the unit named `kind` in `spec.units`."""
    unit = spec.units[kind]
    guns = {name: spec.weapons[name] for name in unit.weapons if "bomb" not in spec.weapons[name].traits}
    arcs = tuple(
        FiringArc(name, gun.range, 0, 90 if "front arc" in gun.traits else 360, "skyfire" in gun.traits)
        for name, gun in guns.items()
    )
    if unit.is_flyer:
        has_bombs = any(name not in guns for name in unit.weapons)
        return UnitAppearance("gunship" if "hover" in unit.traits else "bomber" if has_bombs else "fighter", arcs)
    if any(arc.anti_air for arc in arcs):
        return UnitAppearance("flak", arcs)
    return UnitAppearance(
        "infantry" if unit.type == "infantry" else "walker" if unit.type == "walker" else "tank", arcs
    )
