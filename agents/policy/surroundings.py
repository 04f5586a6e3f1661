"""Features of the units and objectives around each option's destination, and of its target.

They are computed from the observation's `units` and `objectives`, so they contain no hidden information.
Stored policies refer to them by name: a changed definition needs a new name.
"""

import threading
from math import sqrt
from typing import Annotated, Any

import numpy as np

from flyer_env.jit import HALF, JIT_OPTIONS, ONE, ZERO, AlignedRecord, Record, f32, inlined, kernel, simd_range, where
from flyer_env.rules import Role
from flyer_env.simulation import ACTION_COUNT, MAX_ARMY, Buffers, FeatureColumns, compute_length

PerOption = Annotated[list[float], ACTION_COUNT]
# Lengths are in units of 24", as in the observation.
RANGE_MARGIN, POSITION_EPSILON, MAX_DISTANCE = f32(0.15), f32(1e-4), f32(2)


class Surroundings(Record):
    """Features of one option. Detachments are weighted by health and distance, and the acting one is excluded."""

    friends_close: Annotated[float, 'friends on the ground within 10"']
    friends_near: Annotated[float, 'the same within 40"']
    friendly_flyers: Annotated[float, 'friends in the air within 34"']
    enemies_close: Annotated[float, 'enemies on the ground within 10"']
    enemy_infantry: Annotated[float, 'enemy infantry within 24"']
    ground_distance: Annotated[float, "to the nearest enemy on the ground, at most 2"]
    flak_distance: Annotated[float, "to the nearest enemy flak, at most 2"]
    flak_reach: Annotated[float, "`air_punch` of ground enemies that could move and fire at the place"]
    foremost: Annotated[float, "their punch against it, where it would be nearer than any friend on the ground"]
    sole_target: Annotated[float, "punch against it of enemies that would have it in range, and no such friend"]
    distant_punch: Annotated[float, '`ground_punch` of ground enemies 26" to 50" away']
    value_in_lane: Annotated[float, 'value of ground enemies within 18" across the table, at any depth']
    value_ahead: Annotated[float, 'value of ground enemies within 53" that it would face, less those behind']
    flak_ahead: Annotated[float, "the same for their `air_punch`"]
    flyers_ahead: Annotated[float, "the same for enemies in the air, by number"]
    objective_near: Annotated[float, 'the nearest objective, within 16"']
    own_objective_near: Annotated[float, "the same, summed over objectives at which we have strength"]
    enemy_objective_near: Annotated[float, "the same for the enemy"]
    head_start: Annotated[float, "how much nearer than any friendly infantry it would be, summed over objectives"]
    kill_value: Annotated[float, "`kill` times its target's `value` and health"]
    kill_ground_punch: Annotated[float, "the same for `ground_punch`"]
    kill_air_punch: Annotated[float, "the same for `air_punch`"]
    kill_hurt: Annotated[float, "`kill` times the share of its wounds that the target has lost"]
    kill_infantry: Annotated[float, "`kill`, if the target is infantry"]


SURROUNDINGS = FeatureColumns(Surroundings, {})
# The same features as a structure of arrays, so that each SIMD lane computes one option.
_COLUMN_TYPES = dict.fromkeys(SURROUNDINGS.names, PerOption)
SurroundingsColumns: Any = type("SurroundingsColumns", (AlignedRecord,), {"__annotations__": _COLUMN_TYPES})
FEATURE_COUNT = len(SURROUNDINGS.names)


class DecisionGeometry(AlignedRecord):
    """Each option's destination, heading and expected kill, and the positions of friendly ground detachments."""

    x: PerOption
    y: PerOption
    heading_x: PerOption
    heading_y: PerOption
    kill: PerOption
    friend_x: Annotated[list[float], MAX_ARMY]
    friend_y: Annotated[list[float], MAX_ARMY]
    is_infantry: Annotated[list[float], MAX_ARMY]
    friend_count: int


@inlined
def _compute_falloff(distance: float, rate: float) -> float:
    return max(ONE - distance * rate, ZERO)


@inlined
def _compute_ramp(margin: float, rate: float) -> float:
    """Return a linear ramp from 0 to 1 with slope `rate`, equal to 0.5 where `margin` is 0."""
    return min(max(margin * rate + HALF, ZERO), ONE)


@inlined
def _has_destination(preview: Any) -> bool:
    """Return whether the option has a destination. One without, such as staying in Reserve, has x = y = 0."""
    return abs(preview.x) + abs(preview.y) + abs(preview.heading_y) + preview.kill + preview.at_objective > ZERO


@inlined
def _set_destinations(
    geometry: DecisionGeometry, count: int, option_previews: Any, friends: Any, half_width: float, half_depth: float
) -> bool:
    """Fill the per-option fields of `geometry`, and return whether any option is a shot.

    A preview holds only the heading's y component. The sign of its x component is taken from the displacement.
    """
    start_x, is_arriving, has_shot = ZERO, True, False
    for unit in friends:
        if unit.acting and unit.on_table:
            start_x, is_arriving = unit.x, False
    for option in range(count):
        preview = option_previews[option]
        geometry.x[option], geometry.y[option] = preview.x * half_width, preview.y * half_depth
        geometry.heading_x[option] = -preview.x if is_arriving else preview.x - start_x
        geometry.heading_y[option], geometry.kill[option] = preview.heading_y, preview.kill
        has_shot |= preview.kill > ZERO
    for option in simd_range(count):
        delta_x = geometry.heading_x[option]
        abs_x = sqrt(max(ONE - geometry.heading_y[option] * geometry.heading_y[option], ZERO))
        geometry.heading_x[option] = where(delta_x > ZERO, abs_x, where(delta_x < ZERO, -abs_x, ZERO))
    return has_shot


@inlined
def _add_friend(geometry: DecisionGeometry, count: int, unit: Any, x: float, y: float, features: Any) -> None:
    if unit.airborne:
        for option in simd_range(count):
            distance = compute_length(geometry.x[option] - x, geometry.y[option] - y)
            features.friendly_flyers[option] += _compute_falloff(distance, f32(0.7)) * unit.health
        return
    geometry.friend_x[geometry.friend_count], geometry.friend_y[geometry.friend_count] = x, y
    geometry.is_infantry[geometry.friend_count] = unit.role[Role.INFANTRY]
    geometry.friend_count += 1
    for option in simd_range(count):
        distance = compute_length(geometry.x[option] - x, geometry.y[option] - y)
        features.friends_close[option] += _compute_falloff(distance, f32(2.5)) * unit.health
        features.friends_near[option] += _compute_falloff(distance, f32(0.6)) * unit.health


@inlined
def _measure_nearest_friend(geometry: DecisionGeometry, x: float, y: float, infantry_only: bool) -> float:
    min_squared = f32(9)
    for friend in range(geometry.friend_count):
        dx, dy = geometry.friend_x[friend] - x, geometry.friend_y[friend] - y
        is_included = geometry.is_infantry[friend] >= f32(infantry_only)
        min_squared = min(min_squared, dx * dx + dy * dy) if is_included else min_squared
    return sqrt(min_squared)


@inlined
def _add_enemy(
    geometry: DecisionGeometry, count: int, unit: Any, x: float, y: float, is_flyer: bool, features: Any
) -> None:
    """Accumulate one enemy's features, after all friends are added. `is_flyer` describes the acting detachment."""
    friend_distance = _measure_nearest_friend(geometry, x, y, False)
    reach = unit.range + RANGE_MARGIN
    health = unit.health
    value, air_punch, ground_punch = unit.value * health, unit.air_punch * health, unit.ground_punch * health
    punch, infantry = air_punch if is_flyer else ground_punch, unit.role[Role.INFANTRY] * health
    idle_punch, threat_range = punch * f32(friend_distance > reach), reach + unit.move
    airborne, non_flak_offset = unit.airborne, ZERO if unit.role[Role.FLAK] else MAX_DISTANCE
    for option in simd_range(count):
        dx, dy = x - geometry.x[option], y - geometry.y[option]
        distance = compute_length(dx, dy)
        ahead = (dx * geometry.heading_x[option] + dy * geometry.heading_y[option]) / (distance + POSITION_EPSILON)
        ahead *= _compute_falloff(distance, f32(0.45))
        features.sole_target[option] += where(distance < reach, idle_punch, ZERO)
        if airborne:
            features.flyers_ahead[option] += ahead * health
            continue
        in_range_weight = _compute_ramp(threat_range - distance, f32(2))
        features.enemies_close[option] += _compute_falloff(distance, f32(2.5)) * health
        features.enemy_infantry[option] += _compute_falloff(distance, ONE) * infantry
        features.ground_distance[option] = min(features.ground_distance[option], distance)
        features.flak_distance[option] = min(features.flak_distance[option], distance + non_flak_offset)
        features.flak_reach[option] += in_range_weight * air_punch
        features.foremost[option] += in_range_weight * punch * _compute_ramp(friend_distance - distance, f32(4))
        features.distant_punch[option] += _compute_falloff(abs(distance - f32(1.6)), f32(2)) * ground_punch
        features.value_in_lane[option] += _compute_falloff(abs(dx), f32(1.3)) * value
        features.value_ahead[option] += ahead * value
        features.flak_ahead[option] += ahead * air_punch


@inlined
def _add_target(geometry: DecisionGeometry, count: int, unit: Any, x: float, y: float, features: Any) -> None:
    for option in simd_range(count):
        is_target = abs(geometry.x[option] - x) + abs(geometry.y[option] - y) < POSITION_EPSILON
        kill = where(is_target, geometry.kill[option], ZERO)
        features.kill_value[option] += kill * (unit.value * unit.health)
        features.kill_ground_punch[option] += kill * (unit.ground_punch * unit.health)
        features.kill_air_punch[option] += kill * (unit.air_punch * unit.health)
        features.kill_hurt[option] += kill * (ONE - unit.health)
        features.kill_infantry[option] += kill * unit.role[Role.INFANTRY]


@inlined
def _add_objective(geometry: DecisionGeometry, count: int, objective: Any, x: float, y: float, features: Any) -> None:
    friend_distance = min(_measure_nearest_friend(geometry, x, y, True), f32(1.2))
    for option in simd_range(count):
        distance = compute_length(geometry.x[option] - x, geometry.y[option] - y)
        proximity = _compute_falloff(distance, f32(1.5))
        features.head_start[option] += max(friend_distance - distance, ZERO)
        features.objective_near[option] = max(features.objective_near[option], proximity)
        features.own_objective_near[option] += proximity * f32(objective.own_strength > ZERO)
        features.enemy_objective_near[option] += proximity * f32(objective.enemy_strength > ZERO)


@kernel(**JIT_OPTIONS)
def _compute_surroundings(
    records: Any, counts: Any, games: Any, half_board: Any, scratch: Any, columns: Any, column_values: Any, rows: Any
) -> None:
    """Write the features to the last columns of `rows`. `column_values` is a float32 view of `columns`."""
    (units, objectives, previews), (half_width, half_depth) = records, half_board
    geometry, features, row_offset, first_column = scratch[0], columns[0], 0, rows.shape[1] - FEATURE_COUNT
    for index, game in enumerate(games):
        count, option_previews = counts[index], previews[game]
        has_shot = _set_destinations(geometry, count, option_previews, units[game][0], half_width, half_depth)
        for option in simd_range(count):
            for feature in range(FEATURE_COUNT):
                column_values[feature][option] = ZERO
            features.ground_distance[option] = features.flak_distance[option] = MAX_DISTANCE
        geometry.friend_count, is_flyer = 0, option_previews[0].role[Role.FLYER] > ZERO
        for unit in units[game][0]:
            if unit.on_table and not unit.acting:
                _add_friend(geometry, count, unit, unit.x * half_width, unit.y * half_depth, features)
        for unit in units[game][1]:
            if unit.on_table:
                _add_enemy(geometry, count, unit, unit.x * half_width, unit.y * half_depth, is_flyer, features)
                _add_target(geometry, count * has_shot, unit, unit.x * half_width, unit.y * half_depth, features)
        for objective in objectives[game]:
            _add_objective(geometry, count, objective, objective.x * half_width, objective.y * half_depth, features)
        for option in range(count):
            row = rows[row_offset + option][first_column:]
            has_destination = f32(_has_destination(option_previews[option]))
            for feature in range(FEATURE_COUNT):
                row[feature] = column_values[feature, option] * has_destination
        row_offset += count


class _Workspace(threading.local):
    """The scratch records of `_compute_surroundings`, allocated once for each thread."""

    def __init__(self) -> None:
        columns = SurroundingsColumns.zeros(1)
        self.arrays = DecisionGeometry.zeros(1), columns, columns.view(np.float32).reshape(FEATURE_COUNT, ACTION_COUNT)


_WORKSPACE = _Workspace()


def add_surroundings(buffers: Buffers, games: np.ndarray, counts: np.ndarray, rows: np.ndarray) -> None:
    """Write the `Surroundings` features of `games` to the last columns of their packed `rows`."""
    units, objectives, previews = buffers.outputs.units, buffers.outputs.objectives, buffers.outputs.previews
    _compute_surroundings((units, objectives, previews), counts, games, buffers.half_board, *_WORKSPACE.arrays, rows)
