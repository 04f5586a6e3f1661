"""Eligibility to fire, weapon arcs and line of sight."""

from flyer_env.core.geometry import EPSILON, TOLERANCE, compute_length, is_between
from flyer_env.jit import compiled, has_bit, inlined, iterate_bits, make_bit

from ..state import AIRBORNE, ScenarioData, State, Weapon


@inlined
def filter_able_to_fire(game: State, units: int) -> int:
    """Return those of `units` that are on the board and not pinned."""
    return units & game.on_table & ~game.pinned


@inlined
def get_unused_guns(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of the unit's gun slots that can still fire."""
    return scenario.profiles[unit_id].guns & ~game.units[unit_id].used


@inlined
def get_posture(game: State, unit_id: int) -> int:
    """Return `AIRBORNE` for an airborne unit, and otherwise its cover."""
    return AIRBORNE if has_bit(game.airborne, unit_id) else game.units[unit_id].cover


@inlined
def can_terrain_block_sight(game: State, scenario: ScenarioData, first: int, second: int) -> bool:
    """Return whether terrain can block the line of sight between two units."""
    return (not scenario.flyers_always_in_sight) | (game.airborne & (make_bit(first) | make_bit(second)) == 0)


@inlined
def get_line_between(game: State, first: int, second: int) -> tuple[float, float, float]:
    """Return the unit vector and the distance from the centre of `first` to that of `second`."""
    dx, dy = game.units[second].x - game.units[first].x, game.units[second].y - game.units[first].y
    distance = compute_length(dx, dy) + EPSILON
    return dx / distance, dy / distance, distance


@compiled
def is_terrain_between(game: State, scenario: ScenarioData, pieces: int, first: int, second: int) -> bool:
    """Return whether any terrain piece in the bitset `pieces` lies between two units."""
    unit = game.units[first]
    dx, dy, distance = get_line_between(game, first, second)
    found = False
    for piece in iterate_bits(pieces):
        found |= is_between(scenario.terrain[piece], unit.x, unit.y, dx, dy, distance)
    return found


@inlined
def is_in_arc(weapon: Weapon, ahead: float, distance: float) -> bool:
    """Return whether a target `ahead` of the firer and `distance` from it, centre to centre, is in the arc."""
    return ahead * weapon.arc >= weapon.cone * distance - TOLERANCE


@inlined
def is_hidden(game: State, scenario: ScenarioData, firer: int, target: int) -> bool:
    """Return whether obstructing terrain blocks the line of sight from `firer` to `target`."""
    return can_terrain_block_sight(game, scenario, firer, target) and is_terrain_between(
        game, scenario, scenario.obstructing, firer, target
    )
