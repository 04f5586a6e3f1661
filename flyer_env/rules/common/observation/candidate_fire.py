"""Candidate features for fire: the damage that a detachment could deal and receive at each candidate.

These are estimates from `ScenarioData.expected_wounds`. They account for range, arcs, cover and line of sight, but
not for transient state such as a target's order or facing.
"""

from flyer_env.core.geometry import (
    EPSILON,
    FAR,
    HEADING_X,
    HEADING_Y,
    TOLERANCE,
    TerrainKind,
    compute_length,
    get_offset_to_segment,
    is_between,
)
from flyer_env.core.unit_ids import get_slot
from flyer_env.jit import (
    ONE,
    ZERO,
    compiled,
    f32,
    get_bit_float,
    has_bit,
    inlined,
    iterate_bits,
    reduce_min,
    simd_range,
    where,
)

from ..mechanics.sight import can_terrain_block_sight, filter_able_to_fire, get_posture, get_unused_guns, is_in_arc
from ..state import AIRBORNE, ScenarioData, ShotQuality, State
from ..workspace import CandidateFeatures
from .values import compute_shot_value, get_default_shot

LATER_RANGE_BONUS = f32(8)  # In inches: the extra range assumed for the next opportunity to fire.


@compiled
def measure_enemies(
    game: State, scenario: ScenarioData, candidates: CandidateFeatures, unit_id: int, enemies: int
) -> None:
    """Compute the edge-to-edge gap from each candidate to each of `enemies`, and the minima of those gaps."""
    radius = scenario.profiles[unit_id].radius
    for candidate in simd_range(candidates.count):
        candidates.enemy_distance[candidate] = FAR
    for enemy in iterate_bits(enemies):
        x, y, slot = game.units[enemy].x, game.units[enemy].y, get_slot(enemy)
        radii, gaps = radius + scenario.profiles[enemy].radius, candidates.gap[slot]
        visible, closest = candidates.visible_gap[slot], FAR
        for candidate in simd_range(candidates.count):
            gap = compute_length(candidates.x[candidate] - x, candidates.y[candidate] - y) - radii
            gaps[candidate] = visible[candidate] = gap
            closest = min(closest, reduce_min(gap - candidates.remaining_move[candidate]))
            candidates.enemy_distance[candidate] = min(candidates.enemy_distance[candidate], gap)
        candidates.closest[slot] = closest


@compiled
def evaluate_sight(
    game: State, scenario: ScenarioData, candidates: CandidateFeatures, unit_id: int, enemies: int
) -> None:
    """Set `seen_gap` to `FAR` where terrain hides an enemy from a candidate.

    Candidates with remaining movement are skipped, since they may move around the obstacle.
    """
    in_range = 0
    for enemy in iterate_bits(enemies):
        longest = max(scenario.profiles[unit_id].longest_range, scenario.profiles[enemy].longest_range)
        near = candidates.closest[get_slot(enemy)] <= longest + TOLERANCE
        in_range |= (near & can_terrain_block_sight(game, scenario, unit_id, enemy)) << enemy
    for enemy in iterate_bits(in_range):
        x, y = game.units[enemy].x, game.units[enemy].y
        radii = scenario.profiles[unit_id].radius + scenario.profiles[enemy].radius
        gaps, visible = candidates.gap[get_slot(enemy)], candidates.visible_gap[get_slot(enemy)]
        pieces = 0
        for index in iterate_bits(scenario.obstructing):
            piece = scenario.terrain[index]
            dx, dy = get_offset_to_segment(piece.x, piece.y, x, y, candidates.x[0], candidates.y[0])
            reach = piece.radius + piece.half_width + piece.half_depth + candidates.spread + TOLERANCE
            pieces |= (dx * dx + dy * dy <= reach * reach) << index
        for candidate in simd_range(candidates.count if pieces else 0):
            distance = gaps[candidate] + (radii + EPSILON)
            dx, dy = (candidates.x[candidate] - x) / distance, (candidates.y[candidate] - y) / distance
            for index in iterate_bits(pieces):
                hidden = is_between(scenario.terrain[index], x, y, dx, dy, distance)
                visible[candidate] = where(
                    hidden & (candidates.remaining_move[candidate] == ZERO), FAR, visible[candidate]
                )


@inlined
def evaluate_best_targets(
    game: State, scenario: ScenarioData, candidates: CandidateFeatures, unit_id: int, slot: int, shot: int, enemies: int
) -> None:
    """Set the `best*` lanes to the value of one gun's best target among `enemies`."""
    range_bonus = LATER_RANGE_BONUS * scenario.inch
    weapon = scenario.profiles[unit_id].weapons[slot]
    reach = weapon.range + TOLERANCE
    for candidate in simd_range(candidates.count):
        candidates.best[candidate] = candidates.best_in_air[candidate] = ZERO
        candidates.best_on_flak[candidate] = candidates.best_later[candidate] = ZERO
    for enemy in iterate_bits(enemies):
        if candidates.closest[get_slot(enemy)] > reach + range_bonus:
            continue
        value = compute_shot_value(game, scenario, unit_id, slot, enemy, shot, get_posture(game, enemy))
        in_air, on_flak = get_bit_float(game.airborne, enemy), get_bit_float(scenario.flak, enemy)
        x, y = game.units[enemy].x, game.units[enemy].y
        radii = scenario.profiles[unit_id].radius + scenario.profiles[enemy].radius
        gaps, visible = candidates.gap[get_slot(enemy)], candidates.visible_gap[get_slot(enemy)]
        for candidate in simd_range(candidates.count):
            remaining_move = candidates.remaining_move[candidate]
            dx, dy = x - candidates.x[candidate], y - candidates.y[candidate]
            ahead = dx * candidates.ahead_x[candidate] + dy * candidates.ahead_y[candidate]
            in_arc = is_in_arc(weapon, ahead, gaps[candidate] + radii) | (remaining_move > ZERO)
            can_hit = (visible[candidate] <= reach + remaining_move) & in_arc
            hit_value = where(can_hit, value, ZERO)
            candidates.best[candidate] = max(candidates.best[candidate], hit_value)
            candidates.best_in_air[candidate] = max(candidates.best_in_air[candidate], hit_value * in_air)
            candidates.best_on_flak[candidate] = max(candidates.best_on_flak[candidate], hit_value * on_flak)
            later_value = where(gaps[candidate] <= reach + remaining_move + range_bonus, value, ZERO)
            candidates.best_later[candidate] = max(candidates.best_later[candidate], later_value)


@compiled
def evaluate_guns(
    game: State,
    scenario: ScenarioData,
    candidates: CandidateFeatures,
    unit_id: int,
    slots: int,
    shot: int,
    enemies: int,
    can_fire_later: bool,
) -> None:
    """Add the value of each gun's best target to the damage features.

    Arcs do not restrict a candidate with remaining movement. With `can_fire_later`, the same guns count towards
    `later_damage`, at a longer range.
    """
    for slot in iterate_bits(slots):
        evaluate_best_targets(game, scenario, candidates, unit_id, slot, shot, enemies)
        for candidate in simd_range(candidates.count):
            best = candidates.best[candidate]
            in_air = where(candidates.best_in_air[candidate] == best, best, ZERO)
            candidates.air_damage[candidate] += in_air
            candidates.ground_damage[candidate] += best - in_air
            candidates.flak_damage[candidate] += candidates.best_on_flak[candidate]
            candidates.later_damage[candidate] += candidates.best_later[candidate] * f32(can_fire_later)


@inlined
def compute_losses_by_cover(
    game: State, scenario: ScenarioData, firer: int, slot: int, target: int, shot: int, airborne: bool
) -> tuple[float, float, float]:
    """Return the value that one weapon destroys in the open, in difficult terrain and in obstructing terrain."""
    if airborne:
        value = compute_shot_value(game, scenario, firer, slot, target, shot, AIRBORNE)
        return value, value, value
    return (
        compute_shot_value(game, scenario, firer, slot, target, shot, TerrainKind.OPEN),
        compute_shot_value(game, scenario, firer, slot, target, shot, TerrainKind.DIFFICULT),
        compute_shot_value(game, scenario, firer, slot, target, shot, TerrainKind.OBSTRUCTING),
    )


@inlined
def select_loss(losses: tuple[float, float, float], cover: float) -> float:
    """Select the entry of `losses` for a `cover` feature of 0, 0.5 or 1."""
    return where(cover == ZERO, losses[0], where(cover == ONE, losses[2], losses[1]))


@compiled
def evaluate_threats(
    game: State,
    scenario: ScenarioData,
    candidates: CandidateFeatures,
    unit_id: int,
    airborne: bool,
    enemies: int,
    movers: int,
) -> None:
    """Accumulate `threat`, `later_threat` and `overwatch_risk` from `enemies`. `movers` can move before firing."""
    firers, reacting_units = filter_able_to_fire(game, game.may_fire), filter_able_to_fire(game, game.may_overwatch)
    for enemy in iterate_bits(enemies):
        profile, unit, shot = scenario.profiles[enemy], game.units[enemy], get_default_shot(game, enemy)
        move, radii = profile.move * get_bit_float(movers, enemy), profile.radius + scenario.profiles[unit_id].radius
        if candidates.closest[get_slot(enemy)] > profile.longest_range + move + TOLERANCE:
            continue
        x, y, ahead_x, ahead_y = unit.x, unit.y, HEADING_X[unit.heading], HEADING_Y[unit.heading]
        gaps, visible = candidates.gap[get_slot(enemy)], candidates.visible_gap[get_slot(enemy)]
        can_react = has_bit(reacting_units, enemy)
        for candidate in simd_range(candidates.count * can_react):
            candidates.total[candidate] = ZERO
        for slot in iterate_bits(profile.guns):
            weapon = profile.weapons[slot]
            reach, is_unused = weapon.range + TOLERANCE, has_bit(get_unused_guns(game, scenario, enemy), slot)
            if candidates.closest[get_slot(enemy)] > reach + move or (
                scenario.used_guns_miss_next_turn and not is_unused
            ):
                continue
            fire_weight = f32(is_unused & has_bit(firers, enemy))
            aimed = reaction = compute_losses_by_cover(game, scenario, enemy, slot, unit_id, shot, airborne)
            if can_react:
                reaction = compute_losses_by_cover(game, scenario, enemy, slot, unit_id, ShotQuality.REACTING, airborne)
            for candidate in simd_range(candidates.count):
                ahead = (candidates.x[candidate] - x) * ahead_x + (candidates.y[candidate] - y) * ahead_y
                can_hit = (visible[candidate] <= reach) & is_in_arc(weapon, ahead, gaps[candidate] + radii)
                value = select_loss(aimed, candidates.cover[candidate])
                candidates.threat[candidate] += where(can_hit, value * fire_weight, ZERO)
                candidates.later_threat[candidate] += where(gaps[candidate] <= reach + move, value, ZERO)
                if can_react & is_unused:
                    candidates.total[candidate] += where(
                        can_hit, select_loss(reaction, candidates.cover[candidate]), ZERO
                    )
        for candidate in simd_range(candidates.count * can_react):
            previous_risk, enemy_risk = candidates.overwatch_risk[candidate], candidates.total[candidate]
            candidates.overwatch_risk[candidate] = where(
                scenario.one_reaction, max(previous_risk, enemy_risk), previous_risk + enemy_risk
            )
