"""A flyer's move: a sequence of legs, each a turn followed by a straight line."""

import numpy as np

from flyer_env.core.board import fits_on_board, place_at_option
from flyer_env.core.decisions import DECLINE, add_move_action, push_step
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import HALF_TURN, HEADING_X, HEADING_Y, QUARTER_TURN, TOLERANCE
from flyer_env.core.ground_paths import cast_ray_at_edge
from flyer_env.core.limits import ACTION_COUNT, HEADING_COUNT
from flyer_env.jit import ONE, ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit, simd_range, where

from ..state import MIN_FLIGHT_LENGTH, Effect, Phase, ScenarioData, State, Step, Workspace, is_version_1
from .flak import fire_at_path, track_leg
from .transport import AIR_CARGO_COST, find_loadable_units, find_unloadable_units

TURN_COUNT = 2 * QUARTER_TURN + 1  # A leg's action is 9 × distance index + turn index. Turn 0 is 90° left, 4 is none.
NO_DISTANCE, MIN_DISTANCE, MAX_DISTANCE = 0, 1, 7  # Distance indices, evenly spaced from 1 to 7.
LEG_COUNT = TURN_COUNT * (MAX_DISTANCE + 1)
LOAD_IN_FLIGHT, UNLOAD_IN_FLIGHT = LEG_COUNT, LEG_COUNT + 1
# By action: the clockwise turn, in heading steps of 22.5°.
STEPS_RIGHT = np.where(np.arange(ACTION_COUNT) < LEG_COUNT, np.arange(ACTION_COUNT) % TURN_COUNT - QUARTER_TURN, 0)
TURN_COST = f32(10)
MIN_SPACING = ONE


@inlined
def count_turns(steps_right: int) -> int:
    """Return the number of turns in `steps_right` heading steps. One turn covers up to two steps, or 45°."""
    return (abs(steps_right) + 1) >> 1


@inlined
def compute_turn_cost(steps_right: int, has_turned: bool) -> float:
    """Return the movement cost of turning by `steps_right`. The first turn is free unless `has_turned` is true."""
    return TURN_COST * f32(max(count_turns(steps_right) - int(not has_turned), 0))


@inlined
def compute_leg_length(budget: float, distance_index: float) -> float:
    """Return a leg's length, given the movement `budget` left after its turn. Accepts scalars or SIMD lanes."""
    spacing = (budget - MIN_FLIGHT_LENGTH) / f32(MAX_DISTANCE - MIN_DISTANCE)
    spaced_length = MIN_FLIGHT_LENGTH + spacing * (distance_index - f32(MIN_DISTANCE))
    length = where(distance_index == NO_DISTANCE, budget * ZERO, spaced_length)
    return where(distance_index == MAX_DISTANCE, budget, length)


@inlined
def find_legal_distances(budget: float) -> int:
    """Return the bitset of distance indices that `budget` allows, omitting near-duplicate lengths."""
    if budget >= MIN_FLIGHT_LENGTH + MIN_SPACING * f32(MAX_DISTANCE - MIN_DISTANCE):
        return make_bit(MAX_DISTANCE + 1) - make_bit(MIN_DISTANCE)
    return (budget > MIN_FLIGHT_LENGTH + TOLERANCE) << MIN_DISTANCE | (budget > TOLERANCE) << MAX_DISTANCE


@compiled
def can_fly_minimum(
    game: State, scenario: ScenarioData, heading: int, move_left: float, has_turned: bool, max_steps: int
) -> bool:
    """Return whether the actor can complete its minimum move from `heading`, turning by at most `max_steps`."""
    unit, radius = game.units[game.current_frame.actor], scenario.profiles[game.current_frame.actor].radius
    if game.has_moved:
        return move_left >= -TOLERANCE
    for steps_right in range(-max_steps, max_steps + 1):
        new_heading = (heading + steps_right) & (HEADING_COUNT - 1)
        x, y = unit.x + MIN_FLIGHT_LENGTH * HEADING_X[new_heading], unit.y + MIN_FLIGHT_LENGTH * HEADING_Y[new_heading]
        budget = move_left - compute_turn_cost(steps_right, has_turned)
        if budget >= MIN_FLIGHT_LENGTH and fits_on_board(scenario, x, y, radius):
            return True
    return False


@inlined
def prepare_turns(game: State, scenario: ScenarioData, workspace: Workspace) -> int:
    """Write each turn's direction, budget and legal distances to `workspace`, and return the union of the latter.

    Before the minimum move is flown, a turn with no distance is legal only as the start of a turn of over 90°.
    """
    unit, distances = game.units[game.current_frame.actor], 0
    for turn_index in range(TURN_COUNT):
        steps_right = turn_index - QUARTER_TURN
        heading = (unit.heading + steps_right) & (HEADING_COUNT - 1)
        budget = game.move_left - compute_turn_cost(steps_right, game.has_turned)
        can_fly = ((steps_right != 0) | (not game.must_turn)) & (game.has_moved | (budget >= MIN_FLIGHT_LENGTH))
        can_pivot = (steps_right != 0) & game.has_moved & (budget >= -TOLERANCE)
        if abs(steps_right) == QUARTER_TURN and not game.has_moved:
            can_pivot = can_fly_minimum(game, scenario, heading, budget, True, QUARTER_TURN)
        workspace.ahead_x[turn_index], workspace.ahead_y[turn_index] = HEADING_X[heading], HEADING_Y[heading]
        workspace.leg_budget[turn_index] = budget
        workspace.legal_distances[turn_index] = find_legal_distances(budget) * can_fly | can_pivot
        distances |= workspace.legal_distances[turn_index]
    return distances


@compiled
def offer_legs(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Add the legal legs, cargo actions and the end of the move. A flyer that has none leaves the board."""
    actor, options, endpoints = game.current_frame.actor, game.options, workspace.endpoints
    unit, radius = game.units[actor], scenario.profiles[actor].radius
    if not has_bit(game.on_table, actor):
        return
    x, y, heading, count = unit.x, unit.y, unit.heading - QUARTER_TURN, 0
    for distance_index in iterate_bits(prepare_turns(game, scenario, workspace)):
        for lane in simd_range(TURN_COUNT):
            length = compute_leg_length(workspace.leg_budget[lane], distance_index)
            to_x, to_y = x + length * workspace.ahead_x[lane], y + length * workspace.ahead_y[lane]
            fits = fits_on_board(scenario, to_x, to_y, radius) | (distance_index == NO_DISTANCE)
            endpoints.x[lane], endpoints.y[lane], endpoints.margin[lane] = to_x, to_y, where(fits, ONE, -ONE)
        for turn_index in range(TURN_COUNT):  # Equivalent to `add_move_action`, but keeps `count` in a register.
            options.actions[count] = TURN_COUNT * distance_index + turn_index
            options.heading[count] = (heading + turn_index) & (HEADING_COUNT - 1)
            options.x[count], options.y[count] = endpoints.x[turn_index], endpoints.y[turn_index]
            is_on_board = endpoints.margin[turn_index] > ZERO
            count += has_bit(workspace.legal_distances[turn_index], distance_index) & is_on_board
    options.count = count
    if has_bit(scenario.transports, actor) and can_fly_minimum(
        game, scenario, unit.heading, game.move_left - AIR_CARGO_COST, game.has_turned, HALF_TURN
    ):
        add_move_action(options, LOAD_IN_FLIGHT, x, y, unit.heading, find_loadable_units(game, scenario, actor) != 0)
        can_unload = find_unloadable_units(game, scenario, workspace, actor) != 0
        add_move_action(options, UNLOAD_IN_FLIGHT, x, y, unit.heading, can_unload)
    add_move_action(options, DECLINE, x, y, unit.heading, game.has_moved)
    if not options.count:
        fly_off_board(game, scenario, log, workspace, actor)


@compiled
def fly_off_board(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, flyer: int) -> None:
    """Move `flyer` straight to the board edge, resolve flak, and put it in Reserve. It misses the next turn."""
    unit = game.units[flyer]
    x, y, dx, dy = unit.x, unit.y, HEADING_X[unit.heading], HEADING_Y[unit.heading]
    exit_distance = min(cast_ray_at_edge(x, scenario.half_width, dx), cast_ray_at_edge(y, scenario.half_depth, dy))
    unit.x, unit.y = x + exit_distance * dx, y + exit_distance * dy
    record_event(log, EventKind.EFFECT, flyer, 0, Effect.FLIES_OFF, 0)
    track_leg(game, scenario, flyer, x, y)
    fire_at_path(game, scenario, log, workspace, flyer)
    if unit.models:
        game.on_table &= ~make_bit(flyer)
        game.in_reserve |= make_bit(flyer)
        unit.returns = game.round + 2
        record_event(log, EventKind.RESERVE, flyer, 0, 0, 0)


@inlined
def decode_leg(game: State, action: int) -> tuple[float, float]:
    """Return the movement budget left after the cost of `action`, and its distance index."""
    if action >= LEG_COUNT:
        return ZERO if action == DECLINE else game.move_left - AIR_CARGO_COST, f32(NO_DISTANCE)
    return game.move_left - compute_turn_cost(STEPS_RIGHT[action], game.has_turned), f32(action // TURN_COUNT)


@inlined
def compute_move_left(budget: float, distance_index: float) -> float:
    """Return the movement left after a leg. Accepts scalars or SIMD lanes."""
    return max(budget - compute_leg_length(budget, distance_index), ZERO)


@compiled
def apply_leg(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Apply a `LEG` option: fly a leg, start loading or unloading, or end the move."""
    side, actor, action = game.current_frame.side, game.current_frame.actor, game.options.actions[option]
    x, y = game.units[actor].x, game.units[actor].y
    game.move_left = compute_move_left(*decode_leg(game, action))
    if action < LEG_COUNT:
        steps_right = STEPS_RIGHT[action]
        cost = compute_turn_cost(steps_right, game.has_turned)
        if cost:
            record_event(log, EventKind.EFFECT, actor, 0, Effect.PAID_TURN, int(cost))
        place_at_option(game, scenario, log, EventKind.MOVE, option)
        game.must_turn = action >= TURN_COUNT
        game.has_moved |= game.must_turn
        game.has_turned |= steps_right != 0
    if action != DECLINE:
        track_leg(game, scenario, actor, x, y)
        push_step(game, Step.LEG, side, actor)
    if action in (LOAD_IN_FLIGHT, UNLOAD_IN_FLIGHT):
        game.must_turn = False
        push_step(game, Step.LOAD if action == LOAD_IN_FLIGHT else Step.UNLOAD, side, actor)
    if action in (UNLOAD_IN_FLIGHT, DECLINE) or (action == LOAD_IN_FLIGHT and not is_version_1(scenario)):
        fire_at_path(game, scenario, log, workspace, actor)
    if action == DECLINE and game.phase == Phase.ASSAULT and not is_version_1(scenario):
        push_step(game, Step.OPPONENT, side, actor)
