"""Ray casts for ground moves: how far a detachment can move in each direction, and where it may stop."""

from typing import Annotated

from flyer_env.jit import HALF, ZERO, AlignedRecord, Long, compiled, inlined, iterate_bits, make_bit, simd_range, where

from .board import find_touched_terrain, get_ground_mask, get_min_separation, measure_gap_to_point
from .geometry import (
    EPSILON,
    FAR,
    TOLERANCE,
    Terrain,
    intersect_box,
    intersect_disc,
    intersect_terrain,
    measure_to_terrain,
)
from .limits import ACTION_COUNT, MAX_ARMY
from .state import ScenarioData, State
from .unit_ids import get_enemy_mask

RayArray = Annotated[list[float], MAX_ARMY]


class Rays(AlignedRecord):
    """Unit direction vectors from one detachment, and the distances measured along them."""

    count: Long
    halting: Long  # Enemies that end a move as soon as it comes within `halt_gap`.
    halt_gap: float
    dx: RayArray
    dy: RayArray
    reach: RayArray  # The distance that its Move allows.
    room: RayArray  # The distance to the first obstacle.
    move_left: RayArray
    slow_from: RayArray
    slow_to: RayArray


class Endpoints(AlignedRecord):
    """Candidate destinations of one detachment."""

    count: Long
    x: Annotated[list[float], ACTION_COUNT]
    y: Annotated[list[float], ACTION_COUNT]
    margin: Annotated[list[float], ACTION_COUNT]  # Negative where the detachment may not stop.


@inlined
def get_blocking_distance(entry_distance: float, exit_distance: float) -> float:
    """Return where an obstacle blocks a ray. A unit that starts against or inside it may still move away."""
    return where(entry_distance + exit_distance > ZERO, max(entry_distance, ZERO), FAR)


@inlined
def cast_ray_at_terrain(piece: Terrain, x: float, y: float, radius: float, dx: float, dy: float) -> float:
    """Return how far a disc can move before it touches `piece`.

    Their Minkowski sum is two crossed boxes and four corner discs.
    """
    x, y, rim = piece.x - x, piece.y - y, piece.radius + radius - TOLERANCE
    wide, deep = piece.half_width, piece.half_depth
    free_distance = get_blocking_distance(*intersect_box(x, y, wide + rim, deep, dx, dy))
    free_distance = min(free_distance, get_blocking_distance(*intersect_box(x, y, wide, deep + rim, dx, dy)))
    for corner_x in (x - wide, x + wide):
        for corner_y in (y - deep, y + deep):
            free_distance = min(free_distance, get_blocking_distance(*intersect_disc(corner_x, corner_y, rim, dx, dy)))
    return free_distance


@inlined
def cast_ray_at_edge(position: float, limit: float, direction: float) -> float:
    """Return how far a ray goes before one coordinate reaches ±`limit`."""
    free_distance = limit + TOLERANCE * HALF - where(direction > ZERO, position, -position)
    return where(abs(direction) > EPSILON, free_distance / max(abs(direction), EPSILON), FAR)


@compiled
def find_units_within(game: State, scenario: ScenarioData, units: int, x: float, y: float, distance: float) -> int:
    """Return the bitset of those `units` whose edge is within `distance` of (x, y)."""
    near = 0
    for other in iterate_bits(units):
        near |= (measure_gap_to_point(game, scenario, other, x, y) <= distance) << other
    return near


@compiled
def cast_rays(game: State, scenario: ScenarioData, rays: Rays, unit_id: int, move: float, zone: float) -> None:
    """Set each ray's `room`: to the board's edge, to impassable terrain, or to `zone` short of an enemy."""
    x, y, radius = game.units[unit_id].x, game.units[unit_id].y, scenario.profiles[unit_id].radius
    limit_x, limit_y = scenario.half_width - radius, scenario.half_depth - radius
    for ray in simd_range(rays.count):
        rays.reach[ray] = move
        rays.room[ray] = min(cast_ray_at_edge(x, limit_x, rays.dx[ray]), cast_ray_at_edge(y, limit_y, rays.dy[ray]))
    for enemy in iterate_bits(
        find_units_within(game, scenario, get_ground_mask(game) & get_enemy_mask(unit_id), x, y, radius + move + zone)
    ):
        to_x, to_y = game.units[enemy].x - x, game.units[enemy].y - y
        min_separation = get_min_separation(scenario, unit_id, enemy, zone)
        for ray in simd_range(rays.count):
            free_distance = get_blocking_distance(
                *intersect_disc(to_x, to_y, min_separation, rays.dx[ray], rays.dy[ray])
            )
            rays.room[ray] = min(rays.room[ray], free_distance)
    for index in iterate_bits(find_touched_terrain(scenario, scenario.impassable, x, y, radius + move)):
        piece = scenario.terrain[index]
        for ray in simd_range(rays.count):
            free_distance = cast_ray_at_terrain(piece, x, y, radius, rays.dx[ray], rays.dy[ray])
            rays.room[ray] = min(rays.room[ray], free_distance)


@compiled
def apply_difficult_terrain(scenario: ScenarioData, rays: Rays, x: float, y: float, move: float) -> None:
    """Reduce each ray's `reach`: distance in difficult terrain costs double, however many pieces overlap."""
    pieces = find_touched_terrain(scenario, scenario.difficult, x, y, move)
    if not pieces:
        return
    for ray in simd_range(rays.count):
        rays.reach[ray], rays.move_left[ray] = ZERO, move
    for _ in iterate_bits(pieces):  # Each pass takes every ray across the next piece in its way.
        for ray in simd_range(rays.count):
            rays.slow_from[ray] = rays.slow_to[ray] = FAR
        for index in iterate_bits(pieces):
            piece = scenario.terrain[index]
            for ray in simd_range(rays.count):
                entry_distance, exit_distance = intersect_terrain(piece, x, y, rays.dx[ray], rays.dy[ray])
                slow_from, slow_to = rays.slow_from[ray], rays.slow_to[ray]
                sooner = (exit_distance > rays.reach[ray] + TOLERANCE) & (entry_distance < slow_from)
                rays.slow_from[ray] = where(sooner, entry_distance, slow_from)
                rays.slow_to[ray] = where(sooner, exit_distance, slow_to)
        for ray in simd_range(rays.count):
            reach, left = rays.reach[ray], rays.move_left[ray]
            fast = min(max(rays.slow_from[ray] - reach, ZERO), left)
            slow = min(rays.slow_to[ray] - reach - fast, (left - fast) * HALF)
            rays.reach[ray], rays.move_left[ray] = reach + fast + slow, left - fast - slow - slow
    for ray in simd_range(rays.count):
        rays.reach[ray] += rays.move_left[ray]


@inlined
def apply_halting_zones(game: State, scenario: ScenarioData, rays: Rays, unit_id: int) -> None:
    """Reduce each ray's `reach` to the first enemy in `rays.halting`, so that the move up to it is an option."""
    for enemy in iterate_bits(rays.halting):
        to_x, to_y = game.units[enemy].x - game.units[unit_id].x, game.units[enemy].y - game.units[unit_id].y
        min_separation = get_min_separation(scenario, unit_id, enemy, rays.halt_gap)
        for ray in simd_range(rays.count):
            halt = get_blocking_distance(*intersect_disc(to_x, to_y, min_separation, rays.dx[ray], rays.dy[ray]))
            rays.reach[ray] = min(rays.reach[ray], halt)


@compiled
def check_endpoints(
    game: State, scenario: ScenarioData, endpoints: Endpoints, unit_id: int, others: int, pieces: int, zone: float
) -> None:
    """Make `margin` negative for endpoints on `others` or terrain `pieces`, or within `zone` of an enemy."""
    for other in iterate_bits(others & ~make_bit(unit_id)):
        x, y = game.units[other].x, game.units[other].y
        min_separation = get_min_separation(scenario, unit_id, other, zone) - TOLERANCE
        for endpoint in simd_range(endpoints.count):
            dx, dy = endpoints.x[endpoint] - x, endpoints.y[endpoint] - y
            endpoints.margin[endpoint] = min(
                endpoints.margin[endpoint], dx * dx + dy * dy - min_separation * min_separation
            )
    radius = scenario.profiles[unit_id].radius - TOLERANCE
    for index in iterate_bits(pieces):
        piece = scenario.terrain[index]
        for endpoint in simd_range(endpoints.count):
            margin = measure_to_terrain(piece, endpoints.x[endpoint], endpoints.y[endpoint]) - radius
            endpoints.margin[endpoint] = min(endpoints.margin[endpoint], margin)
