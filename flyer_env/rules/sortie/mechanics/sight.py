"""Legal targets: range, arcs, line of sight and obscuring."""

from flyer_env.core.board import get_ground_mask, measure_gap
from flyer_env.core.geometry import HEADING_X, HEADING_Y, TOLERANCE, intersect_disc, measure_to_segment
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import ZERO, compiled, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.sight import get_line_between, is_hidden, is_in_arc, is_terrain_between

from ..state import BOMB_RANGE, Order, ScenarioData, State
from .odds import can_damage


@inlined
def can_jink(game: State, unit_id: int) -> bool:
    """Return whether the unit's order allows its Jink save."""
    return game.units[unit_id].order != Order.FIRST_FIRE


@compiled
def is_obscured(game: State, scenario: ScenarioData, firer: int, target: int) -> bool:
    """Return whether terrain or another ground detachment lies between two ground units."""
    if game.airborne & (make_bit(firer) | make_bit(target)):
        return False
    unit = game.units[firer]
    dx, dy, distance = get_line_between(game, firer, target)
    found = is_terrain_between(game, scenario, scenario.difficult | scenario.impassable, firer, target)
    for other in iterate_bits(get_ground_mask(game) & ~make_bit(firer) & ~make_bit(target)):
        x, y = game.units[other].x - unit.x, game.units[other].y - unit.y
        entry_distance, exit_distance = intersect_disc(x, y, scenario.profiles[other].radius, dx, dy)
        found |= (entry_distance > ZERO) & (exit_distance < distance)
    return found


@compiled
def find_targets(game: State, scenario: ScenarioData, firer: int, slots: int, candidates: int) -> int:
    """Return the bitset of `candidates` that at least one of the guns in `slots` can fire at."""
    unit = game.units[firer]
    ahead_x, ahead_y = HEADING_X[unit.heading], HEADING_Y[unit.heading]
    targets = 0
    for target in iterate_bits(candidates & game.on_table & get_enemy_mask(firer)):
        gap = measure_gap(game, scenario, firer, target)
        ahead = (game.units[target].x - unit.x) * ahead_x + (game.units[target].y - unit.y) * ahead_y
        can_target = False
        for slot in iterate_bits(slots):
            weapon = scenario.profiles[firer].weapons[slot]
            in_range = (gap <= weapon.range + TOLERANCE) & is_in_arc(weapon, ahead, ZERO)
            can_target |= in_range & can_damage(scenario, weapon, target, has_bit(game.airborne, target))
        if can_target and not is_hidden(game, scenario, firer, target):
            targets |= make_bit(target)
    return targets


@inlined
def is_under_leg(x: float, y: float, radius: float, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Return whether the disc at (x, y) is within bomb range of the segment from (x0, y0) to (x1, y1)."""
    return measure_to_segment(x, y, x0, y0, x1, y1) <= radius + BOMB_RANGE + TOLERANCE


@compiled
def find_bomb_targets(game: State, scenario: ScenarioData, firer: int, slot: int) -> int:
    """Return the bitset of enemies that the bomb in `slot` can attack from the path just flown."""
    unit, weapon = game.units[firer], scenario.profiles[firer].weapons[slot]
    targets = 0
    for target in iterate_bits(get_ground_mask(game) & get_enemy_mask(firer)):
        x, y, radius = game.units[target].x, game.units[target].y, scenario.profiles[target].radius
        before_turn = is_under_leg(x, y, radius, game.start_x, game.start_y, game.turn_x, game.turn_y)
        after_turn = is_under_leg(x, y, radius, game.turn_x, game.turn_y, unit.x, unit.y)
        targets |= ((before_turn | after_turn) & can_damage(scenario, weapon, target, False)) << target
    return targets
