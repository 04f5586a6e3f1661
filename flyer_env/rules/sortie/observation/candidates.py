"""The candidate features that `sortie` adds to the common ones."""

from flyer_env.core.board import get_ground_mask
from flyer_env.core.geometry import TOLERANCE, measure_to_segment
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import ZERO, compiled, f32, get_bit_float, has_bit, inlined, iterate_bits, simd_range, where
from flyer_env.rules.common.mechanics.sight import filter_able_to_fire
from flyer_env.rules.common.observation.attack_runs import evaluate_attack_runs
from flyer_env.rules.common.observation.candidate_fire import evaluate_best_targets, evaluate_threats
from flyer_env.rules.common.observation.preview_rows import evaluate_candidates
from flyer_env.rules.common.observation.values import compute_shot_value, compute_wound_value
from flyer_env.rules.common.workspace import CandidateFeatures, Workspace

from ..mechanics.combat import get_interceptor_guns
from ..mechanics.fights import CHARGE_BONUS, MAX_ADVANTAGE, WIN_PROBABILITY, count_fight_pairs
from ..state import BOMB_RANGE, Order, ScenarioData, Shot, State


@inlined
def get_guns_for_order(scenario: ScenarioData, unit_id: int, order: int) -> int:
    """Return the bitset of the unit's gun slots that can fire under `order`."""
    profile = scenario.profiles[unit_id]
    return 0 if order == Order.CHARGE else profile.point_defence if order == Order.MARCH else profile.guns


@inlined
def get_intercept_slots(scenario: ScenarioData, unit_id: int) -> int:
    """Return the guns that can take the Interceptor shot: none for a unit without the trait."""
    return get_interceptor_guns(scenario, unit_id) * has_bit(scenario.interceptors, unit_id)


@compiled
def evaluate_interception(game: State, scenario: ScenarioData, candidates: CandidateFeatures, unit_id: int) -> None:
    """Add the best Interceptor shot to `air_damage`, and leave its value in `total`."""
    flyers = game.on_table & game.airborne & get_enemy_mask(unit_id)
    for candidate in simd_range(candidates.count):
        candidates.total[candidate] = ZERO
    for slot in iterate_bits(get_intercept_slots(scenario, unit_id) if flyers else 0):
        evaluate_best_targets(game, scenario, candidates, unit_id, slot, Shot.INTERCEPT, flyers)
        for candidate in simd_range(candidates.count):
            candidates.total[candidate] = max(candidates.total[candidate], candidates.best[candidate])
    for candidate in simd_range(candidates.count):
        candidates.air_damage[candidate] += candidates.total[candidate]


@inlined
def clear_unscored_gain(game: State, scenario: ScenarioData, candidates: CandidateFeatures, unit_id: int) -> None:
    """Zero `objective_gain` for an airborne unit in the last round: it would count from the next round."""
    for candidate in simd_range(candidates.count * (has_bit(game.airborne, unit_id) & (game.round == scenario.rounds))):
        candidates.objective_gain[candidate] = ZERO


@compiled
def evaluate_with_threats(
    game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int, guns: int, airborne: bool
) -> None:
    """Compute all candidate features. Threats are this round's for a flyer, and next round's too on the ground."""
    evaluate_candidates(game, scenario, workspace, unit_id, guns, Shot.COMBAT, airborne)
    clear_unscored_gain(game, scenario, workspace.candidates, unit_id)
    enemies = (filter_able_to_fire(game, game.may_fire) if airborne else game.on_table) & get_enemy_mask(unit_id)
    movers = game.waiting if airborne else ~game.airborne
    evaluate_threats(game, scenario, workspace.candidates, unit_id, airborne, enemies, movers)


@inlined
def evaluate_order_runs(
    game: State, scenario: ScenarioData, workspace: Workspace, flyer: int, order: int, on_course: bool
) -> None:
    """Call `evaluate_attack_runs` with the weapons that `order` allows."""
    slots = get_guns_for_order(scenario, flyer, order) | scenario.profiles[flyer].bombs * (order == Order.ADVANCE)
    evaluate_attack_runs(game, scenario, workspace, flyer, slots, get_intercept_slots(scenario, flyer), on_course)


@compiled
def evaluate_bombs(game: State, scenario: ScenarioData, candidates: CandidateFeatures, unit_id: int) -> None:
    """Add each bomb's best target under the first leg, or under the leg from the turn to each candidate."""
    x0, y0, x1, y1 = game.start_x, game.start_y, game.turn_x, game.turn_y
    for slot in iterate_bits(scenario.profiles[unit_id].bombs):
        for candidate in simd_range(candidates.count):
            candidates.best[candidate] = candidates.best_on_flak[candidate] = ZERO
        for enemy in iterate_bits(get_ground_mask(game) & get_enemy_mask(unit_id)):
            x, y = game.units[enemy].x, game.units[enemy].y
            value = compute_shot_value(game, scenario, unit_id, slot, enemy, Shot.COMBAT, game.units[enemy].cover)
            on_flak = get_bit_float(scenario.flak, enemy)
            reach = scenario.profiles[enemy].radius + BOMB_RANGE + TOLERANCE
            first_leg = measure_to_segment(x, y, x0, y0, x1, y1)
            for candidate in simd_range(candidates.count):
                nearest = min(
                    first_leg, measure_to_segment(x, y, x1, y1, candidates.x[candidate], candidates.y[candidate])
                )
                hit_value = where(nearest <= reach, value, ZERO)
                candidates.best[candidate] = max(candidates.best[candidate], hit_value)
                candidates.best_on_flak[candidate] = max(candidates.best_on_flak[candidate], hit_value * on_flak)
        for candidate in simd_range(candidates.count):
            candidates.bomb_damage[candidate] += candidates.best[candidate]
            candidates.flak_damage[candidate] += candidates.best_on_flak[candidate]


@compiled
def compute_charge_value(game: State, scenario: ScenarioData, charger: int, target: int) -> float:
    """Return the expected value destroyed minus the expected value lost in a charge at `target`."""
    advantage = scenario.profiles[charger].caf + CHARGE_BONUS - scenario.profiles[target].caf
    advantage, pairs = min(max(advantage, -MAX_ADVANTAGE), MAX_ADVANTAGE), f32(count_fight_pairs(game, charger, target))
    value_destroyed = compute_wound_value(game, scenario, target, pairs * WIN_PROBABILITY[MAX_ADVANTAGE + advantage])
    return value_destroyed - compute_wound_value(
        game, scenario, charger, pairs * WIN_PROBABILITY[MAX_ADVANTAGE - advantage]
    )
