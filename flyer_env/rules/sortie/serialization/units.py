"""Serializes each detachment's order, flags, fired weapons and engagements."""

from collections.abc import Mapping
from typing import Any

from flyer_env.core.board import get_alive_mask, get_ground_mask, measure_gap
from flyer_env.core.ground_paths import find_units_within
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import has_bit, iterate_bits, make_bit
from flyer_env.rules.common.serialization.fields import (
    get_weapon_names,
    get_weapon_slots,
    read_unit_flags,
    write_unit_flags,
)
from flyer_env.rules.position_format import POSITION_TOLERANCE, Notation, get_round
from flyer_env.rules.scenario_data import build_bitset

from ..mechanics.fights import update_pins
from ..mechanics.orders import filter_overwatch_units, find_legal_orders
from ..state import ENGAGEMENT_ZONE, ORDERS, Order, ScenarioData, State
from .schema import FIRING_ORDER, GAME_OVER_PHASE, SortieUnit

Entries = Mapping[int, SortieUnit]

# Bitset fields of `State`, each stored as a key of the unit entries. Later ones depend on earlier ones.
_PENDING_FLAGS = ("may_fire", "may_overwatch", "waiting")
_FLAGS = (*_PENDING_FLAGS, "charged", "just_landed")
# The keys that an entry may set in each phase. The others follow from the rules.
_KEYS_BY_PHASE = {
    "deployment": ("waiting",),
    "orders": ("order",),
    "movement": ("order", "fired", "may_fire", "may_overwatch", "waiting", "charged"),
    **dict.fromkeys(FIRING_ORDER, ("order", "fired", "may_fire", "charged")),
    "end": ("order", "fired", "waiting", "charged", "just_landed"),
    GAME_OVER_PHASE: ("order", "fired", *_FLAGS),
}


def _find_units_with_order(game: State, *orders: int) -> int:
    """Return the bitset of living units that have one of `orders`."""
    return build_bitset(
        unit_id for unit_id in iterate_bits(get_alive_mask(game)) if game.units[unit_id].hidden_order in orders
    )


def _get_allowed_units(game: State, scenario: ScenarioData, phase: str, acting: int, flag: str) -> int:
    """Return the bitset of units for which `flag` can be true. `acting` is the bitset of the unit in progress."""
    if phase == GAME_OVER_PHASE:
        return get_alive_mask(game)
    match flag, phase:
        case "may_overwatch", "orders":
            return filter_overwatch_units(game, scenario, get_alive_mask(game))
        case "may_fire" | "may_overwatch", "deployment" | "orders":
            return get_alive_mask(game)
        case "may_fire", "movement":
            return _find_units_with_order(game, Order.FIRST_FIRE, Order.ADVANCE)
        case "may_fire", _:  # A unit in Reserve is never selected to fire, so it keeps the flag.
            pending_orders = {"first fire": (Order.FIRST_FIRE, Order.ADVANCE), "advancing fire": (Order.ADVANCE,)}.get(
                phase, ()
            )
            return (
                _find_units_with_order(game, *pending_orders)
                | _find_units_with_order(game, Order.FIRST_FIRE, Order.ADVANCE) & game.in_reserve
            ) & ~acting
        case "may_overwatch", "movement":
            return filter_overwatch_units(game, scenario, game.may_fire)
        case "waiting", "deployment":
            return game.in_reserve & ~scenario.flyers & ~scenario.reserved & ~acting
        case "waiting", "orders":
            return _find_units_with_order(game, Order.NONE)
        case "waiting", "movement":
            overwatched = _find_units_with_order(game, Order.ADVANCE) & ~game.may_fire
            return (
                get_alive_mask(game)
                & ~(_find_units_with_order(game, Order.FIRST_FIRE) & game.on_table)
                & ~overwatched
                & ~acting
            )
        case "waiting", "end":
            return scenario.hoverers & game.on_table & ~game.pinned
        case "waiting", _:
            return game.may_fire & game.on_table & _find_units_with_order(game, FIRING_ORDER[phase])
        case "charged", _:
            return (
                _find_units_with_order(game, Order.CHARGE)
                & game.on_table
                & ~(game.waiting if phase == "movement" else 0)
            )
        case "just_landed", "end":
            return scenario.hoverers & get_ground_mask(game)
    return 0


def _get_default_units(phase: str, flag: str, allowed: int) -> int:
    """Return the default bitset for `flag`: no detachment has acted yet in this phase."""
    return allowed if flag in _PENDING_FLAGS and phase != GAME_OVER_PHASE else 0


def write_units(
    game: State, scenario: ScenarioData, notation: Notation, phase: str, acting: int, entries: dict[int, dict[str, Any]]
) -> None:
    """Add each living unit's order, fired weapons, engagements and non-default flags to `entries`."""
    for unit_id in iterate_bits(get_alive_mask(game)):
        unit, entry = game.units[unit_id], entries[unit_id]
        if unit.hidden_order != Order.NONE:
            entry["order"] = ORDERS[unit.hidden_order]
        if unit.used:
            entry["fired"] = get_weapon_names(notation, unit_id, unit.used)
        if unit.engaged_with:
            entry["engaged_with"] = [notation.names[enemy] for enemy in iterate_bits(unit.engaged_with)]
    for flag in _FLAGS:
        write_unit_flags(
            game,
            entries,
            flag,
            _get_default_units(phase, flag, _get_allowed_units(game, scenario, phase, acting, flag)),
        )


def read_units(game: State, scenario: ScenarioData, notation: Notation, phase: str, entries: Entries) -> None:
    """Validate the keys of `entries` for `phase`, and set each unit's order and fired weapons."""
    for unit_id in notation.names:
        unit, entry = game.units[unit_id], entries.get(unit_id) or SortieUnit()
        for key in _KEYS_BY_PHASE[GAME_OVER_PHASE]:
            if getattr(entry, key) is not None and key not in _KEYS_BY_PHASE[phase]:
                raise notation.build_error(unit_id, key, f"this does not apply in the {phase} phase")
        if entry.hovering and not has_bit(scenario.hoverers, unit_id):
            raise notation.build_error(unit_id, "hovering", "it does not have the Hover trait")
        if phase == "orders" and get_round(game) > 1 and has_bit(game.on_table & game.airborne, unit_id):
            raise notation.build_error(unit_id, "at", "after round 1, a flyer starts in Reserve unless `hovering`")
        unit.hidden_order = ORDERS.index(entry.order) if entry.order else Order.NONE
        unit.order = Order.NONE if phase == "orders" else unit.hidden_order
        # Once the game is over, flyers have left the board with the orders that they had on it.
        if has_bit(get_alive_mask(game), unit_id) and phase != GAME_OVER_PHASE:
            _check_order(game, scenario, notation, phase, unit_id)
        unit.used = get_weapon_slots(notation, unit_id, entry.fired, "fired")


def _check_order(game: State, scenario: ScenarioData, notation: Notation, phase: str, unit_id: int) -> None:
    order, allowed = game.units[unit_id].hidden_order, find_legal_orders(game, scenario, unit_id)
    if order == Order.NONE:
        if phase not in ("deployment", "orders"):
            raise notation.build_error(unit_id, "order", f"by the {phase} phase, every detachment has one, got none")
    # By the End phase a skimmer may have taken off, with an order that it was given on the ground.
    elif not has_bit(allowed, order) and not (phase == "end" and has_bit(scenario.hoverers, unit_id)):
        location = "in Reserve" if has_bit(game.in_reserve, unit_id) else "in the air"
        choices = " or ".join(ORDERS[allowed_order] for allowed_order in iterate_bits(allowed))
        raise notation.build_error(unit_id, "order", f"{location} it takes {choices}, not {ORDERS[order]}")


def read_flags(
    game: State, scenario: ScenarioData, notation: Notation, phase: str, acting: int, entries: Entries
) -> None:
    """Set the flag bitsets of `game` from `entries` and the defaults of `phase`."""
    for flag in _FLAGS:
        allowed = _get_allowed_units(game, scenario, phase, acting, flag)
        read_unit_flags(game, notation, entries, flag, allowed, _get_default_units(phase, flag, allowed))


def find_enemies_in_contact(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of enemies so far inside the unit's engagement zone that only a charge can explain it."""
    if not has_bit(get_ground_mask(game), unit_id):
        return 0
    unit, zone = game.units[unit_id], scenario.profiles[unit_id].radius + ENGAGEMENT_ZONE - POSITION_TOLERANCE
    return find_units_within(game, scenario, get_ground_mask(game) & get_enemy_mask(unit_id), unit.x, unit.y, zone)


def read_engagements(game: State, scenario: ScenarioData, notation: Notation, arriving: int, entries: Entries) -> None:
    """Derive the engagements from the geometry. `engaged_with` decides only those on the boundary of a zone.

    `arriving` is the bitset of a mover that still faces Overwatch, and so is not engaged yet.
    """
    eligible_units = get_ground_mask(game) & ~arriving
    for unit_id in notation.names:
        enemies = (
            find_enemies_in_contact(game, scenario, unit_id) & eligible_units if has_bit(eligible_units, unit_id) else 0
        )
        if unit_id in entries and (names := entries[unit_id].engaged_with) is not None:
            key_path = ("units", notation.names[unit_id], "engaged_with")
            listed = build_bitset({notation.parse_unit_id(name, *key_path) for name in names})
            for other in iterate_bits(enemies & ~listed):
                raise notation.build_error(unit_id, "engaged_with", f"it is also engaged with {notation.names[other]}")
            for other in iterate_bits(listed):
                are_enemies = has_bit(eligible_units, unit_id) and has_bit(
                    eligible_units & get_enemy_mask(unit_id), other
                )
                if not (are_enemies and measure_gap(game, scenario, unit_id, other) <= ENGAGEMENT_ZONE):
                    message = f'{notation.names[other]} is not an enemy that it stands within 1" of'
                    raise notation.build_error(unit_id, "engaged_with", message)
            enemies = listed
        for enemy in iterate_bits(enemies):
            game.units[unit_id].engaged_with |= make_bit(enemy)
            game.units[enemy].engaged_with |= make_bit(unit_id)
            game.engaged |= make_bit(unit_id) | make_bit(enemy)
    update_pins(game, scenario)
