"""Detachments on the board: placement, distances, casualties and the end of the game."""

from flyer_env.jit import ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit

from .event_log import EventKind, EventLog, record_event, record_event_at
from .geometry import HEADING_X, HEADING_Y, TOLERANCE, TerrainKind, compute_length, measure_to_terrain
from .state import NOBODY, ScenarioData, State
from .unit_ids import get_enemy_mask, get_side, get_side_mask

SCORE_TOLERANCE = 1e-6  # Pro rata points are fractions, and equal totals must draw in whatever order they were added.
# Nearer to the board's centre lines than this, a coordinate has digits that a saved position would lose.
_SNAP_TO_ZERO = f32(1e-5)


@inlined
def get_ground_mask(game: State) -> int:
    """Return the bitset of the units that are on the board and not airborne."""
    return game.on_table & ~game.airborne


@inlined
def get_alive_mask(game: State) -> int:
    """Return the bitset of the units that have not been destroyed."""
    return game.on_table | game.in_reserve | game.aboard


@inlined
def measure_gap_to_point(game: State, scenario: ScenarioData, unit_id: int, x: float, y: float) -> float:
    """Return the distance from (x, y) to the edge of a detachment's disc."""
    unit = game.units[unit_id]
    return compute_length(unit.x - x, unit.y - y) - scenario.profiles[unit_id].radius


@inlined
def measure_gap(game: State, scenario: ScenarioData, first: int, second: int) -> float:
    """Return the edge-to-edge distance between two detachments."""
    a, b = game.units[first], game.units[second]
    return compute_length(a.x - b.x, a.y - b.y) - (scenario.profiles[first].radius + scenario.profiles[second].radius)


@inlined
def fits_on_board(scenario: ScenarioData, x: float, y: float, radius: float) -> bool:
    """Return whether a disc lies wholly on the board."""
    return (abs(x) + radius <= scenario.half_width + TOLERANCE) & (abs(y) + radius <= scenario.half_depth + TOLERANCE)


@inlined
def is_in_objective_range(scenario: ScenarioData, objective: int, x: float, y: float, radius: float) -> bool:
    """Return whether a disc is close enough to `objective` to count for it."""
    distance = compute_length(scenario.objective_x[objective] - x, scenario.objective_y[objective] - y)
    return distance <= radius + scenario.objective_range + TOLERANCE


@compiled
def find_touched_terrain(scenario: ScenarioData, pieces: int, x: float, y: float, radius: float) -> int:
    """Return the bitset of those terrain `pieces` that a disc touches."""
    touched = 0
    for piece in iterate_bits(pieces):
        touched |= (measure_to_terrain(scenario.terrain[piece], x, y) <= radius) << piece
    return touched


@compiled
def get_model_position(game: State, scenario: ScenarioData, unit_id: int, model: int) -> tuple[float, float]:
    """Return the coordinates of one model of a detachment."""
    unit, profile = game.units[unit_id], scenario.profiles[unit_id]
    ahead_x, ahead_y = HEADING_X[unit.heading], HEADING_Y[unit.heading]
    right, ahead = profile.offset_right[model], profile.offset_ahead[model]
    return unit.x + (ahead * ahead_x + right * ahead_y), unit.y + (ahead * ahead_y - right * ahead_x)


@compiled
def place_unit(
    game: State, scenario: ScenarioData, log: EventLog, event: int, unit_id: int, x: float, y: float, heading: int
) -> None:
    """Put a detachment on the board, update its cover and nearby objectives, and record `event`."""
    unit = game.units[unit_id]
    x, y = (x if abs(x) > _SNAP_TO_ZERO else ZERO), (y if abs(y) > _SNAP_TO_ZERO else ZERO)
    unit.x, unit.y, unit.heading = x, y, heading
    game.on_table |= make_bit(unit_id)
    game.in_reserve &= ~make_bit(unit_id)
    game.aboard &= ~make_bit(unit_id)
    unit.cover, unit.near_objectives = TerrainKind.OPEN, 0
    if not has_bit(game.airborne, unit_id):
        inside = find_touched_terrain(scenario, scenario.difficult | scenario.obstructing, x, y, ZERO)
        unit.cover = (
            TerrainKind.OBSTRUCTING
            if inside & scenario.obstructing
            else TerrainKind.DIFFICULT
            if inside
            else TerrainKind.OPEN
        )
        for objective in iterate_bits(scenario.objectives):
            near = is_in_objective_range(scenario, objective, x, y, scenario.profiles[unit_id].radius)
            unit.near_objectives |= near << objective
    record_event_at(log, event, unit_id, heading, x, y)


@compiled
def place_at_option(game: State, scenario: ScenarioData, log: EventLog, event: int, option: int) -> None:
    """Put the acting detachment at the destination of `option`."""
    options = game.options
    place_unit(
        game,
        scenario,
        log,
        event,
        game.current_frame.actor,
        options.x[option],
        options.y[option],
        options.heading[option],
    )


@inlined
def get_score_per_wound(scenario: ScenarioData, unit_id: int) -> float:
    """Return the change in side 0's lead for each wound on `unit_id`: negative for its own detachments."""
    profile = scenario.profiles[unit_id]
    return (2 * get_side(unit_id) - 1) * scenario.destroyed_score * profile.points / (profile.models * profile.wounds)


@compiled
def apply_wound(game: State, scenario: ScenarioData, log: EventLog, source: int, unit_id: int) -> None:
    """Apply one wound, to the model that is already wounded. Friendly fire also scores for the enemy."""
    unit, profile = game.units[unit_id], scenario.profiles[unit_id]
    unit.wounds -= 1
    if unit.wounds == (unit.models - 1) * profile.wounds:
        unit.models -= 1
        game.score[1 - get_side(unit_id)] += scenario.destroyed_score * profile.points / profile.models
    record_event(log, EventKind.WOUND, unit_id, source, unit.wounds, unit.models)
    if unit.models == 0:
        game.on_table &= ~make_bit(unit_id)
        game.in_reserve &= ~make_bit(unit_id)
        game.aboard &= ~make_bit(unit_id)
        record_event(log, EventKind.DESTROYED, unit_id, source, 0, 0)


@compiled
def finish_game(game: State, log: EventLog, lead: float) -> None:
    """End the game, with the winner given by the sign of side 0's `lead`."""
    game.over, game.current_frame.side, game.current_frame.weapon = True, 0, 0
    game.winner = 0 if lead > SCORE_TOLERANCE else 1 if lead < -SCORE_TOLERANCE else NOBODY
    record_event(log, EventKind.END, 0, 0, game.winner, 0)


@inlined
def finish_if_wiped_out(game: State, log: EventLog) -> None:
    """End the game if either side has no unit left."""
    first_is_alive, second_is_alive = (
        get_alive_mask(game) & get_side_mask(0) != 0,
        get_alive_mask(game) & get_side_mask(1) != 0,
    )
    if not (first_is_alive and second_is_alive):
        finish_game(game, log, int(first_is_alive) - int(second_is_alive))


@inlined
def get_min_separation(scenario: ScenarioData, unit_id: int, other: int, zone: float) -> float:
    """Return the least distance between two detachments' centres, which includes `zone` if they are enemies."""
    radii = scenario.profiles[unit_id].radius + scenario.profiles[other].radius
    return radii + (zone if has_bit(get_enemy_mask(unit_id), other) else ZERO)
