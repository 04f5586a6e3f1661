"""Zooming: a pivot and a straight move, flat out, and leaving the board."""

import numpy as np

from flyer_env.core.board import fits_on_board, place_at_option
from flyer_env.core.decisions import add_move_action, push_step
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import HEADING_X, HEADING_Y, QUARTER_TURN, TOLERANCE, compute_length
from flyer_env.core.ground_paths import cast_ray_at_edge
from flyer_env.core.limits import HEADING_COUNT
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import HALF, ZERO, compiled, f32, has_bit, inlined, make_bit
from flyer_env.rules.common.mechanics.ground_moves import offer_free_moves

from ..state import Effect, Pace, ScenarioData, State, Step, Workspace, is_version_1
from .clearance import get_blocking_flyers, get_flight_blockers, remove_blocked_moves
from .damage import destroy_unit, record_effect
from .targeting import get_skimmer_mask, get_zooming_mask, has_bombed
from .wrecks import resolve_wrecks

PIVOT_COUNT = 2 * QUARTER_TURN + 1
SPEEDS = np.array([18, 19, 22, 25, 28, 32, 36], np.float32)  # The action is 9 × speed index + pivot.
MAX_SPEED_INDEX = len(SPEEDS) - 1
LEAVE = PIVOT_COUNT * len(SPEEDS)  # Plus the pivot.
FLAT_OUT_DISTANCES = np.array([12, 15, 18, 21, 24], np.float32)
FLAT_OUT_LEAVE = 63
SKIMMER_FLAT_OUT = f32(18)


@inlined
def apply_pivot(heading: int, pivot: int) -> int:
    """Return `heading` after `pivot`, where 0 is 90° left, 4 is straight ahead and 8 is 90° right."""
    return (heading + pivot - QUARTER_TURN) & (HEADING_COUNT - 1)


@inlined
def measure_to_edge(scenario: ScenarioData, radius: float, x: float, y: float, dx: float, dy: float) -> float:
    """Return the distance from (x, y) along (dx, dy) at which a hull of `radius` touches the board edge."""
    x_distance = cast_ray_at_edge(x, scenario.half_width - radius, dx)
    y_distance = cast_ray_at_edge(y, scenario.half_depth - radius, dy)
    return min(x_distance, y_distance)


@inlined
def deduct_entry_distance(move: float, radius: float) -> float:
    """Return `move` less the cost of entering the board, which is the width of a base of `radius`."""
    return move - radius - radius


@inlined
def get_entry_distance(game: State, scenario: ScenarioData, unit_id: int) -> float:
    """Return the distance that `unit_id` used to enter the board in this turn, or 0."""
    distance = -deduct_entry_distance(ZERO, scenario.profiles[unit_id].radius)
    return distance if has_bit(game.arrived, unit_id) and not is_version_1(scenario) else ZERO


@inlined
def offer_straight_move(game: State, scenario: ScenarioData, action: int, heading: int, distance: float) -> None:
    """Add `action`, a move of `distance` along `heading`, if it ends on the board."""
    unit = game.units[game.current_frame.actor]
    x, y = unit.x + distance * HEADING_X[heading], unit.y + distance * HEADING_Y[heading]
    radius = scenario.profiles[game.current_frame.actor].radius
    add_move_action(game.options, action, x, y, heading, fits_on_board(scenario, x, y, radius))


@compiled
def offer_leaving(game: State, scenario: ScenarioData, action: int, heading: int, max_distance: float) -> None:
    """Add `action`, which ends at the board edge, if the hull reaches that edge in less than `max_distance`."""
    unit, dx, dy = game.units[game.current_frame.actor], HEADING_X[heading], HEADING_Y[heading]
    radius = scenario.profiles[game.current_frame.actor].radius
    edge_distance = measure_to_edge(scenario, radius, unit.x, unit.y, dx, dy)
    distance = max(edge_distance - TOLERANCE - TOLERANCE, ZERO)
    x, y = unit.x + distance * dx, unit.y + distance * dy
    add_move_action(game.options, action, x, y, heading, edge_distance < max_distance)


@compiled
def offer_flights(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Add the actor's legal flights. A flyer that has none is destroyed."""
    flyer, on_board_before = game.current_frame.actor, game.on_table
    unit, min_speed = game.units[flyer], int(has_bit(game.locked & game.cruised, flyer))
    is_speed_fixed = unit.stunned > 0 or has_bit(game.locked & ~game.cruised, flyer)
    max_speed = min_speed if is_speed_fixed else MAX_SPEED_INDEX
    first_pivot, pivot_stop = (QUARTER_TURN, QUARTER_TURN + 1) if unit.stunned else (0, PIVOT_COUNT)
    entry_distance = get_entry_distance(game, scenario, flyer)
    for speed in range(min_speed, max_speed + 1):
        distance = SPEEDS[speed] - entry_distance
        for pivot in range(first_pivot, pivot_stop):
            offer_straight_move(game, scenario, PIVOT_COUNT * speed + pivot, apply_pivot(unit.heading, pivot), distance)
    remove_blocked_moves(game, scenario, workspace.endpoints, get_flight_blockers(game, scenario, flyer))
    for pivot in range(first_pivot, pivot_stop):
        heading = apply_pivot(unit.heading, pivot)
        offer_leaving(game, scenario, LEAVE + pivot, heading, SPEEDS[max_speed] - entry_distance)
    if not game.options.count:
        record_effect(log, flyer, Effect.NO_ROOM)
        destroy_unit(game, scenario, log, flyer, flyer)
        resolve_wrecks(game, scenario, log, workspace, on_board_before)


@inlined
def is_leave_option(game: State, option: int) -> bool:
    """Return whether `option` of the current flight or stance step leaves the board."""
    action = game.options.actions[option]
    return action >= LEAVE if game.current_frame.step == Step.FLIGHT else action == FLAT_OUT_LEAVE


@inlined
def get_option_distance(game: State, option: int) -> float:
    """Return the distance from the actor to the destination of `option`."""
    unit = game.units[game.current_frame.actor]
    return compute_length(game.options.x[option] - unit.x, game.options.y[option] - unit.y)


@inlined
def get_flight_pace(game: State, scenario: ScenarioData, distance: float) -> int:
    """Return the actor's pace after a flight of `distance`, excluding its entry distance."""
    distance += get_entry_distance(game, scenario, game.current_frame.actor)
    is_cruising = distance > SPEEDS[0] + HALF or has_bit(game.locked & game.cruised, game.current_frame.actor)
    return Pace.CRUISING_SPEED if is_cruising else Pace.COMBAT_SPEED


@compiled
def apply_flight(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Move the actor by `option` and schedule its bombs. If it arrives and leaves at once, Interceptors fire first."""
    flyer, unit = game.current_frame.actor, game.units[game.current_frame.actor]
    game.start_x, game.start_y = unit.x, unit.y
    unit.order = get_flight_pace(game, scenario, get_option_distance(game, option))
    game.cruised = game.cruised & ~make_bit(flyer) | (unit.order == Pace.CRUISING_SPEED) << flyer
    place_at_option(game, scenario, log, EventKind.MOVE, option)
    if not is_leave_option(game, option):
        push_step(game, Step.BOMB, game.current_frame.side, flyer)
    else:
        game.leaving = make_bit(flyer)
        if has_bit(game.arrived, flyer):
            game.waiting |= scenario.interceptors & game.on_table & get_enemy_mask(flyer)


@compiled
def leave_board(game: State, log: EventLog, flyer: int) -> None:
    """Move `flyer` from the board to ongoing reserves."""
    game.leaving = 0
    game.on_table &= ~make_bit(flyer)
    game.in_reserve |= make_bit(flyer)
    game.returning |= make_bit(flyer)
    record_effect(log, flyer, Effect.LEFT)
    record_event(log, EventKind.RESERVE, flyer, 0, 0, 0)


@inlined
def can_go_flat_out(game: State, scenario: ScenarioData, unit_id: int) -> bool:
    """Return whether `unit_id` is a zooming flyer or a skimmer that can go flat out."""
    locked = game.locked & game.airborne if is_version_1(scenario) else game.locked
    eligible = (get_zooming_mask(game) | (get_skimmer_mask(game, scenario) & ~game.immobilised)) & ~locked
    return has_bit(eligible, unit_id) and not (game.units[unit_id].stunned or has_bombed(game, scenario, unit_id))


@compiled
def offer_flat_out(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the actor's flat-out moves: straight ahead if it is zooming, otherwise in any direction."""
    actor = game.current_frame.actor
    if has_bit(game.airborne, actor):
        heading = game.units[actor].heading
        for index in range(len(FLAT_OUT_DISTANCES)):
            offer_straight_move(game, scenario, index, heading, FLAT_OUT_DISTANCES[index])
        remove_blocked_moves(game, scenario, workspace.endpoints, get_flight_blockers(game, scenario, actor))
        offer_leaving(game, scenario, FLAT_OUT_LEAVE, heading, FLAT_OUT_DISTANCES[len(FLAT_OUT_DISTANCES) - 1])
    else:
        offer_free_moves(game, scenario, workspace, SKIMMER_FLAT_OUT)
        remove_blocked_moves(game, scenario, workspace.endpoints, get_blocking_flyers(game, scenario, actor))


@compiled
def apply_flat_out(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Apply the flat-out move `option`, which can leave the board."""
    actor = game.current_frame.actor
    game.units[actor].order = Pace.FLAT_OUT
    record_effect(log, actor, Effect.WENT_FLAT_OUT)
    place_at_option(game, scenario, log, EventKind.MOVE, option)
    if is_leave_option(game, option):
        leave_board(game, log, actor)
