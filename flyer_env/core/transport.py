"""Transports and their passengers."""

from flyer_env.jit import compiled, inlined, iterate_bits, make_bit

from .event_log import EventKind, EventLog, record_event
from .geometry import TerrainKind
from .state import ScenarioData, State
from .unit_ids import get_side, get_side_mask


@compiled
def get_passengers(game: State, carrier: int) -> int:
    """Return the bitset of the units aboard `carrier`."""
    passenger_mask = 0
    for unit_id in iterate_bits(game.aboard & get_side_mask(get_side(carrier))):
        passenger_mask |= (game.units[unit_id].carrier == carrier) << unit_id
    return passenger_mask


@compiled
def get_free_capacity(game: State, scenario: ScenarioData, carrier: int) -> int:
    """Return how many more models `carrier` can hold: negative if its losses have left it overloaded."""
    capacity = game.units[carrier].models * scenario.profiles[carrier].capacity
    for unit_id in iterate_bits(get_passengers(game, carrier)):
        capacity -= game.units[unit_id].models
    return capacity


@inlined
def can_carry(game: State, scenario: ScenarioData, carrier: int, unit_id: int) -> bool:
    """Return whether `carrier` has free capacity for every model of `unit_id`."""
    return get_free_capacity(game, scenario, carrier) >= game.units[unit_id].models


@compiled
def embark_unit(game: State, log: EventLog, unit_id: int, carrier: int) -> None:
    """Move `unit_id` from the board or reserve into `carrier`. `place_unit` reverses it."""
    unit = game.units[unit_id]
    unit.carrier, unit.cover, unit.near_objectives = carrier, TerrainKind.OPEN, 0
    game.aboard |= make_bit(unit_id)
    game.on_table &= ~make_bit(unit_id)
    game.in_reserve &= ~make_bit(unit_id)
    record_event(log, EventKind.EMBARK, unit_id, carrier, 0, 0)
