"""Aggregate features of each army, whose number is independent of its size.

They are computed at every decision, so they use range alone, without arcs or sight, and read each unit once.
"""

import numpy as np

from flyer_env.core.board import get_alive_mask, get_ground_mask, measure_gap_to_point
from flyer_env.core.geometry import FAR, get_side_sign
from flyer_env.core.limits import MAX_ARMY, MAX_OBJECTIVES
from flyer_env.core.unit_ids import get_side_mask
from flyer_env.jit import (
    ONE,
    ZERO,
    compiled,
    count_bits,
    f32,
    get_bit_float,
    has_bit,
    inlined,
    iterate_bits,
    reduce_sum,
    simd_range,
    where,
    zero_record,
)

from ..features import Summary
from ..mechanics.sight import filter_able_to_fire
from ..state import ScenarioData, State
from ..workspace import ShooterArrays, Workspace
from .candidate_fire import LATER_RANGE_BONUS
from .candidate_ground import compute_flak_protection
from .state_features import STRENGTH_SCALE, get_role
from .values import get_health, get_remaining_value

LANE_INDICES = np.arange(MAX_ARMY, dtype=np.float32)


@inlined
def summarise_strength(game: State, scenario: ScenarioData, shooters: ShooterArrays, side: int, row: Summary) -> None:
    """Write the value and status features of `side`, and pack its units that can fire into `shooters`."""
    own_units = get_alive_mask(game) & get_side_mask(side)
    firers, count = filter_able_to_fire(game, get_side_mask(side)), 0
    in_cover = advance = ZERO
    for unit_id in iterate_bits(own_units):
        unit, profile = game.units[unit_id], scenario.profiles[unit_id]
        role, on_ground = get_role(game, scenario, unit_id), get_bit_float(get_ground_mask(game), unit_id)
        value = get_remaining_value(game, scenario, unit_id) * scenario.army_share
        models = f32(unit.models) * scenario.army_share
        row.role[role] += value
        row.unhurt[role] += get_health(game, scenario, unit_id) * profile.features.value * scenario.army_share
        in_cover += value * on_ground * f32(min(unit.cover, 1))
        advance += unit.y * on_ground
        shooters.x[count], shooters.y[count] = unit.x, unit.y
        shooters.reach[count] = profile.longest_range + profile.radius
        shooters.ground_punch[count] = profile.ground_punch * models
        shooters.air_punch[count] = profile.air_punch * models
        shooters.may_fire[count] = get_bit_float(game.may_fire, unit_id)
        shooters.ground_value[count] = value * on_ground
        count += has_bit(firers, unit_id)
    shooters.count = count
    row.waiting = f32(count_bits(game.waiting & own_units)) * f32(1 / 8)
    for unit_id in iterate_bits(own_units & (game.airborne | game.pinned)):
        value = get_remaining_value(game, scenario, unit_id) * scenario.army_share
        is_airborne = get_bit_float(game.airborne, unit_id)
        row.flyers_waiting += value * is_airborne * get_bit_float(game.in_reserve & game.waiting, unit_id)
        row.flyers_over_table += value * is_airborne * get_bit_float(game.on_table, unit_id)
        row.pinned += value * get_bit_float(game.pinned, unit_id)
    row.in_cover = in_cover
    ground_count = f32(max(count_bits(get_ground_mask(game) & own_units), 1))
    row.advance = advance * get_side_sign(side) * scenario.per_half_depth / ground_count


@inlined
def summarise_fire(game: State, scenario: ScenarioData, shooters: ShooterArrays, side: int, row: Summary) -> None:
    """Write the firepower and shelter features of `side` from `shooters`."""
    falloff = ONE / (LATER_RANGE_BONUS * scenario.inch)
    for lane in simd_range(shooters.count):
        x, y, reach = shooters.x[lane], shooters.y[lane], shooters.reach[lane]
        shelter = x * ZERO
        ground_gap = air_gap = shelter + FAR
        for enemy in iterate_bits(get_ground_mask(game) & get_side_mask(1 - side)):
            ground_gap = min(ground_gap, measure_gap_to_point(game, scenario, enemy, x, y))
        for enemy in iterate_bits(game.on_table & game.airborne & get_side_mask(1 - side)):
            air_gap = min(air_gap, measure_gap_to_point(game, scenario, enemy, x, y))
        for flak in iterate_bits(get_ground_mask(game) & scenario.flak & get_side_mask(side)):
            shelter += compute_flak_protection(game, scenario, flak, x, y)
        is_active_lane = LANE_INDICES[lane] < f32(shooters.count)
        may_fire = where(is_active_lane, shooters.may_fire[lane], ZERO)
        value = where(is_active_lane, shooters.ground_value[lane], ZERO)
        ground_punch, air_punch = shooters.ground_punch[lane] * may_fire, shooters.air_punch[lane] * may_fire
        proximity = min(max(ONE + (reach - ground_gap) * falloff, ZERO), ONE)
        row.ground_fire_left += reduce_sum(ground_punch)
        row.air_fire_left += reduce_sum(air_punch)
        row.ground_fire_ready += reduce_sum(where(ground_gap <= reach, ground_punch, ZERO))
        row.air_fire_ready += reduce_sum(where(air_gap <= reach, air_punch, ZERO))
        row.ground_fire_near += reduce_sum(where(value > ZERO, shooters.ground_punch[lane] * proximity, ZERO))
        row.sheltered += reduce_sum(value * shelter)


@inlined
def summarise_objectives(game: State, scenario: ScenarioData, workspace: Workspace, side: int, row: Summary) -> None:
    """Write the objective features of `side`."""
    for objective in simd_range(MAX_OBJECTIVES):
        x, y = scenario.objective_x[objective], scenario.objective_y[objective]
        nearest = x * ZERO + FAR
        for unit_id in iterate_bits(get_ground_mask(game) & get_side_mask(side)):
            nearest = min(nearest, measure_gap_to_point(game, scenario, unit_id, x, y))
        workspace.objective_distances[objective] = min(nearest * scenario.per_length, f32(2))
    distance, strength = ZERO, 0
    for rank in iterate_bits(scenario.objectives):
        objective = scenario.objective_order[side][rank]
        distance += workspace.objective_distances[objective]
        strength += workspace.strength[side][objective]
    row.objective_distance = distance * scenario.objective_share
    row.objective_strength = f32(strength) * STRENGTH_SCALE * scenario.objective_share


@compiled
def summarise_armies(game: State, scenario: ScenarioData, workspace: Workspace, summary: list[Summary]) -> None:
    """Write the summaries of the deciding side and of its enemy.

    Both `ShooterArrays` are filled before either is read, so that the stores complete before the vector loads.
    """
    for seat in range(2):
        zero_record(summary[seat])
        summarise_strength(game, scenario, workspace.shooters[seat], game.current_frame.side ^ seat, summary[seat])
    for seat in range(2):
        summarise_objectives(game, scenario, workspace, game.current_frame.side ^ seat, summary[seat])
        summarise_fire(game, scenario, workspace.shooters[seat], game.current_frame.side ^ seat, summary[seat])
