"""The per-detachment keys of a position: orders, blast markers and remaining actions."""

from collections.abc import Mapping
from typing import Any

from flyer_env.core.board import get_alive_mask
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import has_bit, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.sight import filter_able_to_fire
from flyer_env.rules.common.serialization.fields import read_unit_flags, write_unit_flags
from flyer_env.rules.position_format import Notation, get_round
from flyer_env.rules.scenario_data import build_bitset

from ..mechanics.activation import find_movable_units
from ..mechanics.close_combat import record_fight
from ..mechanics.flak import find_enemy_flak
from ..mechanics.orders import find_legal_orders, get_orders_for_type, set_order
from ..mechanics.sight import can_snap_fire, find_armed_models
from ..state import ORDERS, PHASES, Order, Phase, ScenarioData, State
from .schema import DogfightUnit

Entries = Mapping[int, DogfightUnit]


def find_waiting_candidates(game: State, scenario: ScenarioData) -> int:
    """Return the bitset of detachments that can be `waiting` in this phase, which is also the default."""
    if game.phase == Phase.DEPLOYMENT:
        return game.in_reserve & ~scenario.reserved
    orders = {unit_id: game.units[unit_id].order for unit_id in iterate_bits(get_alive_mask(game))}
    if game.phase == Phase.ORDERS:
        return build_bitset(unit_id for unit_id, order in orders.items() if order == Order.NONE)
    if game.phase == Phase.SHOOTING:
        not_marching = build_bitset(unit_id for unit_id, order in orders.items() if order != Order.MARCH)
        return filter_able_to_fire(game, not_marching)
    if game.phase == Phase.CLOSE_COMBAT:
        return game.on_table
    return 0 if game.phase == Phase.RALLY else find_movable_units(game, scenario)


def write_units(
    game: State, scenario: ScenarioData, notation: Notation, acting: int, entries: dict[int, dict[str, Any]]
) -> None:
    """Add each living detachment's non-default keys to `entries`. `acting` is as in `read_units`."""
    for unit_id in iterate_bits(get_alive_mask(game)):
        unit = game.units[unit_id]
        keys = {
            "order": unit.order != Order.NONE and ORDERS[unit.order],
            "markers": int(unit.markers),
            "broken": bool(has_bit(game.pinned, unit_id)),
            "returns": unit.returns > get_round(game) and int(unit.returns),
            "shot_by": [
                notation.names[flak] for flak in iterate_bits(unit.shot_by & game.may_overwatch & game.on_table)
            ],
            "tracking": [model + 1 for model in iterate_bits(unit.tracking)],
            "fought": [notation.names[enemy] for enemy in iterate_bits(game.fought[unit_id] & get_alive_mask(game))],
        }
        entries[unit_id] |= {key: value for key, value in keys.items() if value}
    write_unit_flags(game, entries, "waiting", find_waiting_candidates(game, scenario) & ~acting)
    write_unit_flags(game, entries, "provoked")


def read_units(game: State, scenario: ScenarioData, notation: Notation, acting: int, entries: Entries) -> None:
    """Restore orders, status and `waiting`. `acting` is a bitset of the detachment in progress, or its transport."""
    game.may_fire = scenario.all_units
    for unit_id in notation.names:
        game.units[unit_id].order = Order.NONE
        if has_bit(get_alive_mask(game), unit_id):
            entry = entries.get(unit_id) or DogfightUnit()
            _read_status(game, scenario, notation, unit_id, entry)
            _read_order(game, scenario, notation, unit_id, entry)
    waiting = find_waiting_candidates(game, scenario) & ~acting
    if game.phase == Phase.ORDERS:
        for unit_id in iterate_bits(waiting):
            if unit_id in entries and entries[unit_id].waiting is False:
                raise notation.build_error(unit_id, "waiting", "must be true until it has an order, got false")
    read_unit_flags(game, notation, entries, "waiting", waiting, waiting)
    if game.phase >= Phase.SHOOTING:
        game.may_fire = game.waiting if game.phase == Phase.SHOOTING else 0


def _read_status(game: State, scenario: ScenarioData, notation: Notation, unit_id: int, entry: DogfightUnit) -> None:
    unit, is_flyer = game.units[unit_id], has_bit(scenario.flyers, unit_id)
    if entry.hovering:
        raise notation.build_error(unit_id, "hovering", "must be false, since dogfight has no hovering; got true")
    if entry.markers and game.phase == Phase.DEPLOYMENT:
        raise notation.build_error(unit_id, "markers", f"must be 0 before round 1, got {entry.markers}")
    if entry.broken and (is_flyer or not entry.markers):
        raise notation.build_error(unit_id, "broken", "requires a ground detachment with blast markers, got true")
    if entry.returns and not (is_flyer and has_bit(game.in_reserve, unit_id) and entry.returns <= get_round(game) + 2):
        message = f"requires a flyer in Reserve and a round of at most {get_round(game) + 2}, got {entry.returns}"
        raise notation.build_error(unit_id, "returns", message)
    unit.markers, unit.returns = entry.markers, entry.returns or 0
    game.pinned |= make_bit(unit_id) * entry.broken


def _read_order(game: State, scenario: ScenarioData, notation: Notation, unit_id: int, entry: DogfightUnit) -> None:
    """Restore an order. After the Orders phase it defaults to normal, and may predate unloading or being broken."""
    if game.phase == Phase.DEPLOYMENT and entry.order:
        raise notation.build_error(unit_id, "order", f"must be omitted before round 1, got {entry.order}")
    if game.phase <= Phase.ORDERS and not entry.order:
        return
    order, allowed = ORDERS.index(entry.order or "normal"), get_orders_for_type(scenario, unit_id)
    if game.phase == Phase.ORDERS:
        allowed = find_legal_orders(game, scenario, unit_id)
    elif not has_bit(game.on_table, unit_id):
        allowed &= ~(make_bit(Order.OVERWATCH) | make_bit(Order.FLAK))
    if not has_bit(allowed, order):
        allowed_names = " or ".join(ORDERS[allowed_order] for allowed_order in iterate_bits(allowed))
        raise notation.build_error(unit_id, "order", f"must be {allowed_names}, got {entry.order}")
    set_order(game, scenario, unit_id, order)


def read_flak(game: State, scenario: ScenarioData, notation: Notation, flying: int, entries: Entries) -> None:
    """Restore `provoked`, `tracking` and `shot_by`. `flying` is a bitset of the flyer in mid-flight, or 0."""
    snap_firers = 0
    trackable_models: dict[int, int] = {}
    for flyer in iterate_bits(flying):
        for flak in iterate_bits(find_enemy_flak(game, scenario, flyer)):
            trackable_models[flak] = find_armed_models(game, scenario, flak, flyer)
            snap_firers |= make_bit(flak) * can_snap_fire(game, scenario, flak, flyer)
    read_unit_flags(game, notation, entries, "provoked", snap_firers)
    for unit_id, entry in entries.items():
        unit, key_path = game.units[unit_id], ("units", notation.names[unit_id], "shot_by")
        unit.tracking = build_bitset({model - 1 for model in entry.tracking})
        if unit.tracking & ~trackable_models.get(unit_id, 0):
            message = f"must list living flak models while an enemy is in flight, got {list(entry.tracking)}"
            raise notation.build_error(unit_id, "tracking", message)
        unit.shot_by = build_bitset({notation.parse_unit_id(name, *key_path) for name in entry.shot_by})
        if unit.shot_by & ~(game.may_overwatch & get_enemy_mask(unit_id) if has_bit(scenario.flyers, unit_id) else 0):
            message = f"requires a flyer, and must list enemies on flak orders, got {list(entry.shot_by)}"
            raise notation.build_error(unit_id, "shot_by", message)


def read_fights(game: State, scenario: ScenarioData, notation: Notation, entries: Entries) -> None:
    """Read the `fought` keys. A pair may be listed under either detachment, or under both."""
    for unit_id, entry in entries.items():
        is_flyer = has_bit(scenario.flyers, unit_id)
        for name in entry.fought:
            enemy = notation.parse_unit_id(name, "units", notation.names[unit_id], "fought")
            if not has_bit(get_enemy_mask(unit_id), enemy) or has_bit(scenario.flyers, enemy) != is_flyer:
                expected = "flyer" if is_flyer else "ground detachment"
                raise notation.build_error(unit_id, "fought", f"{notation.names[enemy]} is not an enemy {expected}")
            first_phase = Phase.ASSAULT if is_flyer else Phase.CLOSE_COMBAT
            if game.phase < first_phase:
                message = f"must be empty before the {PHASES[first_phase]} phase, got {list(entry.fought)}"
                raise notation.build_error(unit_id, "fought", message)
            record_fight(game, unit_id, enemy)
