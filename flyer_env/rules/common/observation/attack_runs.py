"""Candidate features for flyers: a fast estimate of the best attack that remains possible from each candidate."""

from flyer_env.core.geometry import FAR, TOLERANCE, compute_length, get_side_sign, measure_to_segment
from flyer_env.core.unit_ids import get_enemy_mask, get_side
from flyer_env.jit import HALF, ZERO, compiled, f32, get_bit_float, has_bit, inlined, iterate_bits, simd_range, where

from ..mechanics.sight import filter_able_to_fire, get_posture
from ..state import AIRBORNE, ScenarioData, ShotQuality, State
from ..workspace import CandidateFeatures, Workspace, reset_candidates
from .candidate_fire import evaluate_threats, measure_enemies
from .values import compute_shot_value, get_default_shot

APPROACH_RANGE_FRACTION = f32(0.8)  # The approach distance, as a fraction of the flyer's shortest range.
THREAT_WEIGHT = HALF  # Discounts the threat, since not every gun in range fires at this flyer.


@compiled
def evaluate_approaches(game: State, scenario: ScenarioData, workspace: Workspace, flyer: int, movers: int) -> None:
    """Compute the threat to `flyer` just short of each enemy, in one lane of `workspace.approaches` per enemy."""
    approaches, lane = workspace.approaches, 0
    approach_offset = scenario.profiles[flyer].shortest_range * APPROACH_RANGE_FRACTION * get_side_sign(get_side(flyer))
    for enemy in iterate_bits(game.on_table & get_enemy_mask(flyer)):
        approaches.x[lane] = game.units[enemy].x
        approaches.y[lane] = min(max(game.units[enemy].y - approach_offset, -scenario.half_depth), scenario.half_depth)
        approaches.remaining_move[lane] = ZERO
        lane += 1
    reset_candidates(approaches, lane)
    measure_enemies(game, scenario, approaches, flyer, game.may_fire & game.on_table & get_enemy_mask(flyer))
    evaluate_threats(
        game,
        scenario,
        approaches,
        flyer,
        True,
        filter_able_to_fire(game, game.may_fire) & get_enemy_mask(flyer),
        movers,
    )


@inlined
def measure_closest_approach(
    candidates: CandidateFeatures, candidate: int, dx: float, dy: float, ahead: float
) -> float:
    """Return the least distance to the point at offset (dx, dy) that the remaining move can reach.

    A point with `ahead` < 0 is behind the flyer, which turns at most 90°: only the lateral offset closes.
    """
    remaining_move = candidates.remaining_move[candidate]
    lateral = abs(dx * candidates.ahead_y[candidate] - dy * candidates.ahead_x[candidate])
    return where(
        ahead >= ZERO,
        compute_length(dx, dy) - remaining_move,
        compute_length(ahead, max(lateral - remaining_move, ZERO)),
    )


@compiled
def evaluate_attack_runs(
    game: State,
    scenario: ScenarioData,
    workspace: Workspace,
    flyer: int,
    slots: int,
    intercept_slots: int,
    on_course: bool,
) -> None:
    """Set each candidate's features from the one target with the most damage net of risk.

    Call `evaluate_approaches` first. The best of the `intercept_slots` guns also gets a weakened shot at a flyer.
    With `on_course`, the flyer cannot turn back, and if it is on the board it can bomb any target along the segment
    from its position to the candidate.
    """
    candidates, approaches, profile = workspace.candidates, workspace.approaches, scenario.profiles[flyer]
    best, best_lane = candidates.best, candidates.best_in_air
    best_gun_damage, best_bomb_damage = candidates.total, candidates.best_later
    passed_bombs, passed_bombs_on_flak = candidates.bomb_damage, candidates.flak_damage
    for candidate in simd_range(candidates.count):
        best[candidate], candidates.enemy_distance[candidate] = -FAR, FAR
        best_gun_damage[candidate], best_bomb_damage[candidate] = ZERO, ZERO
        passed_bombs[candidate] = passed_bombs_on_flak[candidate] = ZERO
    start_x, start_y = game.units[flyer].x, game.units[flyer].y
    bombs_along_segment = on_course & has_bit(game.on_table, flyer) & (slots & profile.bombs != 0)
    shot, bomb_range = get_default_shot(game, flyer), scenario.bomb_range
    for lane, enemy in enumerate(iterate_bits(game.on_table & get_enemy_mask(flyer))):
        x, y, posture = game.units[enemy].x, game.units[enemy].y, get_posture(game, enemy)
        radii, risk = profile.radius + scenario.profiles[enemy].radius, THREAT_WEIGHT * approaches.threat[lane]
        workspace.ray_targets[lane] = enemy
        bomb_value, bomb_reach = ZERO, scenario.profiles[enemy].radius + bomb_range + TOLERANCE
        for slot in iterate_bits(slots & profile.bombs):
            bomb_value += compute_shot_value(game, scenario, flyer, slot, enemy, shot, posture)
        for candidate in simd_range(candidates.count):
            dx, dy = x - candidates.x[candidate], y - candidates.y[candidate]
            gap = compute_length(dx, dy) - radii
            ahead = where(on_course, dx * candidates.ahead_x[candidate] + dy * candidates.ahead_y[candidate], FAR)
            closest = measure_closest_approach(candidates, candidate, dx, dy, ahead)
            gun_damage = intercept_damage = gap * ZERO
            bomb_damage = where(closest <= bomb_reach, bomb_value, ZERO)
            if bombs_along_segment:
                miss_distance = measure_to_segment(
                    x, y, start_x, start_y, candidates.x[candidate], candidates.y[candidate]
                )
                passed = where(miss_distance <= bomb_reach, bomb_value, ZERO)
                passed_bombs_on_flak[candidate] = where(
                    passed > passed_bombs[candidate],
                    passed * get_bit_float(scenario.flak, enemy),
                    passed_bombs_on_flak[candidate],
                )
                passed_bombs[candidate], bomb_damage = max(passed_bombs[candidate], passed), max(bomb_damage, passed)
            for slot in iterate_bits((slots | intercept_slots) & profile.guns):
                weapon = profile.weapons[slot]
                # A turn brings a target behind the flyer into any arc of at least 180°.
                can_hit = (closest - radii <= weapon.range) & ((ahead >= -TOLERANCE) | (weapon.cone == ZERO))
                value = compute_shot_value(game, scenario, flyer, slot, enemy, shot, posture) * get_bit_float(
                    slots, slot
                )
                gun_damage += where(can_hit, value, ZERO)
                if has_bit(intercept_slots, slot) & (posture == AIRBORNE):
                    value = compute_shot_value(game, scenario, flyer, slot, enemy, ShotQuality.WEAKENED, posture)
                    intercept_damage = max(intercept_damage, where(can_hit, value, ZERO))
            gun_damage += intercept_damage
            damage = gun_damage + bomb_damage
            is_better = (damage > ZERO) & (damage - risk > best[candidate])
            best[candidate] = where(is_better, damage - risk, best[candidate])
            best_lane[candidate] = where(is_better, lane, best_lane[candidate])
            best_gun_damage[candidate] = where(is_better, gun_damage, best_gun_damage[candidate])
            best_bomb_damage[candidate] = where(is_better, bomb_damage, best_bomb_damage[candidate])
            candidates.enemy_distance[candidate] = where(is_better, gap, candidates.enemy_distance[candidate])
    for option in range(candidates.count):
        if best[option] > -FAR:
            lane = int(best_lane[option])
            in_air = has_bit(game.airborne, workspace.ray_targets[lane])
            on_flak = has_bit(scenario.flak, workspace.ray_targets[lane])
            candidates.air_damage[option] = best_gun_damage[option] * f32(in_air)
            candidates.ground_damage[option] = best_gun_damage[option] * f32(not in_air)
            bombs_on_flak = best_bomb_damage[option] * f32(on_flak)
            if passed_bombs[option] > best_bomb_damage[option]:
                bombs_on_flak = passed_bombs_on_flak[option]
            candidates.bomb_damage[option] = max(best_bomb_damage[option], passed_bombs[option])
            candidates.flak_damage[option] = best_gun_damage[option] * f32(on_flak) + bombs_on_flak
            candidates.threat[option] = approaches.threat[lane]
            candidates.later_threat[option] = approaches.later_threat[lane]
            candidates.overwatch_risk[option] = approaches.overwatch_risk[lane]
