"""The unit keys of a position: pace, timers, weapon slots and flags."""

from collections.abc import Mapping
from typing import Any

from flyer_env.core.board import get_alive_mask, get_ground_mask
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import count_bits, find_lowest_bit, has_bit, iterate_bits, make_bit
from flyer_env.rules.common.serialization.fields import (
    get_weapon_names,
    get_weapon_slots,
    read_unit_flags,
    write_unit_flags,
)
from flyer_env.rules.position_format import Notation, get_round

from ..mechanics.targeting import get_zooming_mask
from ..state import FIRST_ARRIVAL_ROUND, PACES, Pace, Phase, ScenarioData, State
from .schema import ZoomUnit

Entries = Mapping[int, ZoomUnit]
_TIMERS = ("shaken", "stunned", "evading")
_FLAGS = ("returning", "arrived", "leaving", "must_hover", "cruised", "immobilised", "locked")


def _get_waiting_masks(game: State, scenario: ScenarioData, acting: int) -> tuple[int, int]:
    """Return the bitsets of the units that can be waiting in this phase and that are waiting by default."""
    own_mask = get_side_mask(int(game.active_side))
    interceptors = scenario.interceptors & game.on_table & ~own_mask
    if game.phase == Phase.DEPLOYMENT:
        default = allowed = game.in_reserve & ~scenario.flyers & ~scenario.reserved
    elif game.phase == Phase.MOVEMENT:
        default = (game.on_table | game.aboard) & own_mask & ~game.arrived & ~game.leaving
        due_reserves = game.in_reserve & own_mask if get_round(game) >= FIRST_ARRIVAL_ROUND else 0
        allowed = default | due_reserves | (interceptors if game.leaving & game.arrived else 0)
    elif game.phase == Phase.INTERCEPTION:
        default = allowed = interceptors
    else:
        default = allowed = game.on_table & own_mask
    return allowed & ~acting, default & ~acting


def write_units(
    game: State, scenario: ScenarioData, notation: Notation, acting: int, entries: dict[int, dict[str, Any]]
) -> None:
    """Add each living unit's non-default keys to `entries`. `acting` is the bitset of the unit in progress."""
    for unit_id in iterate_bits(get_alive_mask(game)):
        unit = game.units[unit_id]
        slots = {"spent": unit.spent, "fired": unit.fired, "resting": unit.used & ~unit.spent & ~unit.fired}
        values: dict[str, Any] = {"pace": unit.order < Pace.NONE and PACES[unit.order]}
        values |= {key: int(getattr(unit, key)) for key in _TIMERS}
        values |= {key: get_weapon_names(notation, unit_id, slot_mask) for key, slot_mask in slots.items()}
        entries[unit_id] |= {key: value for key, value in values.items() if value}
    for key in _FLAGS:
        write_unit_flags(game, entries, key)
    write_unit_flags(game, entries, "waiting", _get_waiting_masks(game, scenario, acting)[1])


def _read_unit(game: State, scenario: ScenarioData, notation: Notation, unit_id: int, entry: ZoomUnit) -> None:
    unit = game.units[unit_id]
    if entry.hovering and not has_bit(scenario.hoverers, unit_id):
        raise notation.build_error(unit_id, "hovering", "must be false: the unit does not have the Hover trait")
    if entry.evading and not has_bit(scenario.flyers, unit_id):
        raise notation.build_error(unit_id, "evading", f"only a flyer can evade, got evading={entry.evading}")
    if (entry.shaken or entry.stunned) and has_bit(scenario.infantry, unit_id):
        key = "shaken" if entry.shaken else "stunned"
        raise notation.build_error(unit_id, key, f"must be 0 for infantry, got {getattr(entry, key)}")
    unit.order = PACES.index(entry.pace) if entry.pace else Pace.NONE
    if not entry.pace and get_side(unit_id) == game.active_side and get_round(game):
        unit.order = Pace.STATIONARY
    unit.shaken, unit.stunned, unit.evading = max(entry.shaken, entry.stunned), entry.stunned, entry.evading
    game.weakened |= make_bit(unit_id) if unit.shaken or unit.evading else 0
    unit.spent, unit.fired, resting = (
        get_weapon_slots(notation, unit_id, getattr(entry, key), key) for key in ("spent", "fired", "resting")
    )
    unit.spent |= unit.fired & (scenario.profiles[unit_id].missiles | scenario.profiles[unit_id].bombs)
    unit.used = unit.spent | unit.fired | resting


def _read_flags(game: State, scenario: ScenarioData, notation: Notation, entries: Entries) -> None:
    own_mask, moving = get_side_mask(int(game.active_side)), game.phase == Phase.MOVEMENT
    allowed = {
        "returning": game.in_reserve & scenario.flyers,
        "arrived": get_alive_mask(game) & own_mask if moving or game.phase == Phase.INTERCEPTION else 0,
        "leaving": get_zooming_mask(game) & own_mask if moving else 0,
        "must_hover": get_ground_mask(game) & scenario.flyers & own_mask if moving else 0,
        "cruised": scenario.flyers,
        "immobilised": get_ground_mask(game) & ~scenario.infantry,
        "locked": scenario.flyers,
    }
    for key in _FLAGS:
        read_unit_flags(game, notation, entries, key, allowed[key])
    if (count := count_bits(game.leaving)) > 1:
        raise notation.build_error(find_lowest_bit(game.leaving), "leaving", f"at most 1 flyer can leave, got {count}")


def read_units(game: State, scenario: ScenarioData, notation: Notation, entries: Entries) -> None:
    """Validate and load every unit key except `waiting`."""
    for unit_id in iterate_bits(get_alive_mask(game)):
        _read_unit(game, scenario, notation, unit_id, entries.get(unit_id) or ZoomUnit())
    _read_flags(game, scenario, notation, entries)


def read_waiting_units(game: State, scenario: ScenarioData, notation: Notation, acting: int, entries: Entries) -> None:
    """Load the `waiting` flags, and derive from them the units that can still fire."""
    allowed, default = _get_waiting_masks(game, scenario, acting)
    read_unit_flags(game, notation, entries, "waiting", get_alive_mask(game) if game.over else allowed, default)
    own_mask = get_side_mask(int(game.active_side))
    fired = own_mask & ~game.waiting if game.phase == Phase.SHOOTING else own_mask if game.phase == Phase.ASSAULT else 0
    game.may_fire, game.may_overwatch = get_alive_mask(game) & ~fired, scenario.interceptors
