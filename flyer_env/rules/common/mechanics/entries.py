"""Entry points from Reserve, and exit points from a transport."""

from flyer_env.core.board import fits_on_board, get_ground_mask, place_at_option
from flyer_env.core.decisions import DECLINE, add_move_action
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import FAR, HALF_TURN, HEADING_X, HEADING_Y, QUARTER_TURN, get_side_heading, get_side_sign
from flyer_env.core.ground_paths import Endpoints, check_endpoints
from flyer_env.core.limits import HEADING_COUNT
from flyer_env.core.unit_ids import get_side
from flyer_env.jit import ONE, ZERO, compiled, f32, inlined

from ..state import ScenarioData, State
from ..workspace import Workspace
from .ground_moves import MIN_MOVE_LENGTH, offer_endpoint

EDGE_ENTRY_COUNT = 15
FLANK_ENTRY_COUNT = 2  # On each side edge, evenly spaced up to FLANK_LIMIT.
ENTRY_COUNT = EDGE_ENTRY_COUNT + 2 * FLANK_ENTRY_COUNT
EXIT_COUNT = 2 * HEADING_COUNT
FLANK_LIMIT = f32(8)


@inlined
def get_entry_pose(scenario: ScenarioData, entry: int, radius: float) -> tuple[float, float, int]:
    """Return (x, y, heading) of `entry` in the entering side's frame, with the rear of the base on the edge."""
    max_x, edge_y = scenario.half_width - radius, -scenario.half_depth
    if entry < EDGE_ENTRY_COUNT:
        return max_x * f32(2 * entry / (EDGE_ENTRY_COUNT - 1) - 1), edge_y + radius, 0
    is_right_edge, step = divmod(entry - EDGE_ENTRY_COUNT, FLANK_ENTRY_COUNT)
    y = edge_y + FLANK_LIMIT * f32((step + 1) / FLANK_ENTRY_COUNT)
    return (max_x if is_right_edge else -max_x), y, QUARTER_TURN + HALF_TURN * is_right_edge


@compiled
def offer_entries(game: State, scenario: ScenarioData, workspace: Workspace, count: int, check_obstacles: bool) -> None:
    """Offer the first `count` entry points. With `check_obstacles`, omit those illegal for a ground detachment."""
    endpoints, side, actor = workspace.endpoints, game.current_frame.side, game.current_frame.actor
    radius = scenario.profiles[actor].radius
    endpoints.count = count
    for entry in range(endpoints.count):
        x, y, _ = get_entry_pose(scenario, entry, radius)
        endpoints.x[entry], endpoints.y[entry] = x * get_side_sign(side), y * get_side_sign(side)
        endpoints.margin[entry] = FAR if fits_on_board(scenario, x, y, radius) else -ONE
    if check_obstacles:
        check_endpoints(
            game, scenario, endpoints, actor, get_ground_mask(game), scenario.impassable, scenario.enemy_gap
        )
    for entry in range(endpoints.count):
        heading = get_side_heading(side, get_entry_pose(scenario, entry, radius)[2])
        offer_endpoint(game, endpoints, entry, entry, heading)


@inlined
def offer_reserve(game: State, scenario: ScenarioData) -> None:
    """Offer staying in Reserve."""
    side = game.current_frame.side
    add_move_action(
        game.options, DECLINE, ZERO, -scenario.half_depth * get_side_sign(side), get_side_heading(side, 0), True
    )


@compiled
def find_exits(game: State, scenario: ScenarioData, endpoints: Endpoints, unit_id: int, reach: float) -> None:
    """Fill `endpoints` with a passenger's exits: 16 touching its carrier, then 16 with its far edge `reach` away."""
    carrier, radius = game.units[unit_id].carrier, scenario.profiles[unit_id].radius
    x, y, carrier_radius = game.units[carrier].x, game.units[carrier].y, scenario.profiles[carrier].radius
    endpoints.count = EXIT_COUNT if reach > radius + radius + MIN_MOVE_LENGTH else HEADING_COUNT
    for endpoint in range(endpoints.count):
        heading = get_side_heading(get_side(unit_id), endpoint)
        offset = radius if endpoint < HEADING_COUNT else reach - radius
        endpoints.x[endpoint] = x + (carrier_radius + offset) * HEADING_X[heading]
        endpoints.y[endpoint] = y + (carrier_radius + offset) * HEADING_Y[heading]
        endpoints.margin[endpoint] = (
            FAR if fits_on_board(scenario, endpoints.x[endpoint], endpoints.y[endpoint], radius) else -ONE
        )
    check_endpoints(game, scenario, endpoints, unit_id, get_ground_mask(game), scenario.impassable, scenario.enemy_gap)


@compiled
def offer_exits(game: State, scenario: ScenarioData, workspace: Workspace, reach: float) -> None:
    """Offer the actor's legal exits from its carrier."""
    endpoints, side = workspace.endpoints, game.current_frame.side
    find_exits(game, scenario, endpoints, game.current_frame.actor, reach)
    for endpoint in range(endpoints.count):
        offer_endpoint(game, endpoints, endpoint, endpoint, get_side_heading(side, endpoint))


@compiled
def exit_transport(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Disembark the actor at the destination of the legal option at index `option`."""
    record_event(log, EventKind.DISEMBARK, game.current_frame.actor, game.units[game.current_frame.actor].carrier, 0, 0)
    place_at_option(game, scenario, log, EventKind.PLACE, option)
