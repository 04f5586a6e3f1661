"""Ground moves: along a compass heading, towards an objective, or a charge."""

import math

from flyer_env.core.board import get_ground_mask, get_min_separation, measure_gap, place_unit
from flyer_env.core.decisions import add_move_action
from flyer_env.core.event_log import EventKind, EventLog
from flyer_env.core.geometry import (
    EPSILON,
    FAR,
    HEADING_X,
    HEADING_Y,
    TOLERANCE,
    compute_length,
    get_side_heading,
    get_side_sign,
    intersect_disc,
)
from flyer_env.core.ground_paths import (
    Endpoints,
    Rays,
    apply_difficult_terrain,
    apply_halting_zones,
    cast_rays,
    check_endpoints,
    find_units_within,
)
from flyer_env.core.limits import HEADING_COUNT, MAX_OBJECTIVES
from flyer_env.core.unit_ids import get_side, get_side_mask, get_slot
from flyer_env.jit import ONE, ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit

from ..state import ScenarioData, State
from ..workspace import Workspace
from .sight import get_line_between

DISTANCE_COUNT = 3
COMPASS_MOVE_COUNT = DISTANCE_COUNT * HEADING_COUNT  # Action 16 × distance step + heading.
TO_OBJECTIVE = COMPASS_MOVE_COUNT
STAND_STILL = TO_OBJECTIVE + MAX_OBJECTIVES
CHARGE_AT = 64  # Action 64 + enemy slot.
MIN_MOVE_LENGTH = f32(0.25)


@inlined
def offer_endpoint(game: State, endpoints: Endpoints, index: int, action: int, heading: int) -> None:
    """Offer the endpoint at `index` as `action`, unless its `margin` is negative."""
    is_legal = endpoints.margin[index] >= ZERO
    add_move_action(game.options, action, endpoints.x[index], endpoints.y[index], heading, is_legal)


@compiled
def find_nearest_heading(side: int, dx: float, dy: float) -> int:
    """Return the heading nearest (dx, dy), rounded in the frame of `side` so that ties break alike for both."""
    angle = math.atan2(dx * get_side_sign(side), dy * get_side_sign(side))
    return get_side_heading(side, round(angle * HEADING_COUNT / (2 * math.pi)))


@compiled
def cast_move_rays(game: State, scenario: ScenarioData, rays: Rays, move: float, zone: float) -> None:
    """Compute how far the actor can go along each ray, keeping `zone` from enemies and allowing for terrain."""
    actor = game.current_frame.actor
    cast_rays(game, scenario, rays, actor, move, zone)
    if not has_bit(scenario.infantry | scenario.flyers | scenario.hoverers, actor):
        apply_difficult_terrain(scenario, rays, game.units[actor].x, game.units[actor].y, move)
    apply_halting_zones(game, scenario, rays, actor)


@inlined
def stop_short_of_units(
    game: State, scenario: ScenarioData, actor: int, others: int, dx: float, dy: float, distance: float
) -> float:
    """Return `distance` along (dx, dy), shortened wherever it would end too close to one of `others`."""
    for other in iterate_bits(others):
        x, y = game.units[other].x - game.units[actor].x, game.units[other].y - game.units[actor].y
        entry_distance, exit_distance = intersect_disc(
            x, y, get_min_separation(scenario, actor, other, scenario.enemy_gap), dx, dy
        )
        distance = entry_distance if (entry_distance < distance) & (distance < exit_distance) else distance
    return distance


@compiled
def offer_free_moves(game: State, scenario: ScenarioData, workspace: Workspace, move: float) -> None:
    """Offer the legal compass moves and moves towards objectives, of length up to `move`."""
    rays, endpoints = workspace.rays, workspace.endpoints
    side, actor = game.current_frame.side, game.current_frame.actor
    x, y = game.units[actor].x, game.units[actor].y
    rays.count = HEADING_COUNT + MAX_OBJECTIVES
    for ray in range(HEADING_COUNT):
        rays.dx[ray], rays.dy[ray] = HEADING_X[ray] * get_side_sign(side), HEADING_Y[ray] * get_side_sign(side)
    for rank in range(MAX_OBJECTIVES):
        objective = scenario.objective_order[side][rank]
        dx, dy = scenario.objective_x[objective] - x, scenario.objective_y[objective] - y
        distance = compute_length(dx, dy) + EPSILON
        rays.dx[HEADING_COUNT + rank], rays.dy[HEADING_COUNT + rank] = dx / distance, dy / distance
        endpoints.margin[TO_OBJECTIVE + rank] = distance
    cast_move_rays(game, scenario, rays, move, scenario.enemy_gap)

    reach = scenario.profiles[actor].radius + move + scenario.enemy_gap
    nearby_units = find_units_within(game, scenario, get_ground_mask(game) & ~make_bit(actor), x, y, reach)
    endpoints.count = STAND_STILL
    for endpoint in range(COMPASS_MOVE_COUNT):
        ray = endpoint & (HEADING_COUNT - 1)
        distance = (
            rays.reach[ray] * scenario.move_parts[endpoint // HEADING_COUNT] / scenario.move_parts[DISTANCE_COUNT - 1]
        )
        endpoints.x[endpoint], endpoints.y[endpoint] = x + distance * rays.dx[ray], y + distance * rays.dy[ray]
        endpoints.margin[endpoint] = rays.room[ray] - distance
    for rank in iterate_bits(scenario.objectives):
        ray, endpoint = HEADING_COUNT + rank, TO_OBJECTIVE + rank
        distance = min(endpoints.margin[endpoint], rays.reach[ray], rays.room[ray])
        distance = stop_short_of_units(
            game, scenario, actor, nearby_units & get_side_mask(side), rays.dx[ray], rays.dy[ray], distance
        )
        endpoints.x[endpoint], endpoints.y[endpoint] = x + distance * rays.dx[ray], y + distance * rays.dy[ray]
        endpoints.margin[endpoint] = distance - MIN_MOVE_LENGTH
    blocking_terrain = scenario.impassable if has_bit(game.airborne, actor) else 0  # Only a flyer can start above it.
    check_endpoints(game, scenario, endpoints, actor, nearby_units, blocking_terrain, scenario.enemy_gap)

    for endpoint in range(COMPASS_MOVE_COUNT):
        offer_endpoint(game, endpoints, endpoint, endpoint, get_side_heading(side, endpoint))
    for rank in iterate_bits(scenario.objectives):
        ray, endpoint = HEADING_COUNT + rank, TO_OBJECTIVE + rank
        heading = find_nearest_heading(side, rays.dx[ray], rays.dy[ray])
        offer_endpoint(game, endpoints, endpoint, endpoint, heading)


@compiled
def offer_charges(game: State, scenario: ScenarioData, workspace: Workspace, enemies: int, move: float) -> None:
    """Offer a straight move into contact with each of `enemies` that is reachable within `move`."""
    rays, endpoints = workspace.rays, workspace.endpoints
    side, actor = game.current_frame.side, game.current_frame.actor
    unit = game.units[actor]
    nearby_units = find_units_within(
        game, scenario, get_ground_mask(game), unit.x, unit.y, scenario.profiles[actor].radius + move + TOLERANCE
    )
    rays.count = 0
    for enemy in iterate_bits(nearby_units & enemies):
        rays.dx[rays.count], rays.dy[rays.count], _ = get_line_between(game, actor, enemy)
        workspace.ray_targets[rays.count] = enemy
        rays.count += 1
    if not rays.count:
        return
    cast_move_rays(game, scenario, rays, move, ZERO)
    endpoints.count = rays.count
    for ray in range(rays.count):
        gap = measure_gap(game, scenario, actor, workspace.ray_targets[ray])
        endpoints.x[ray], endpoints.y[ray] = unit.x + gap * rays.dx[ray], unit.y + gap * rays.dy[ray]
        endpoints.margin[ray] = FAR if gap <= min(rays.reach[ray], rays.room[ray]) + TOLERANCE else -ONE
    check_endpoints(game, scenario, endpoints, actor, nearby_units, 0, ZERO)
    for ray in range(rays.count):
        action = CHARGE_AT + get_slot(workspace.ray_targets[ray])
        heading = find_nearest_heading(side, rays.dx[ray], rays.dy[ray])
        offer_endpoint(game, endpoints, ray, action, heading)


@compiled
def retreat_unit(
    game: State,
    scenario: ScenarioData,
    log: EventLog,
    workspace: Workspace,
    unit_id: int,
    dx: float,
    dy: float,
    distance: float,
    heading: int,
    flyers: int,
) -> None:
    """Move a unit along the unit vector (dx, dy), stopping short of obstacles. It may pass under `flyers`."""
    rays, unit = workspace.rays, game.units[unit_id]
    rays.count, rays.dx[0], rays.dy[0] = 1, dx, dy
    cast_rays(game, scenario, rays, unit_id, distance, scenario.enemy_gap)
    others = get_ground_mask(game) & get_side_mask(get_side(unit_id)) & ~make_bit(unit_id) | flyers
    distance = min(distance, rays.room[0])
    for _ in iterate_bits(others):  # Stopping short of one unit may end on another.
        distance = stop_short_of_units(game, scenario, unit_id, others, dx, dy, distance)
    if distance > TOLERANCE:
        place_unit(
            game, scenario, log, EventKind.MOVE, unit_id, unit.x + distance * dx, unit.y + distance * dy, heading
        )
