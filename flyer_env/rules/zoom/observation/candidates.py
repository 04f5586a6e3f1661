"""Shot values, and the candidate features that `zoom` adds to the common ones."""

from flyer_env.core.board import get_ground_mask
from flyer_env.core.geometry import FAR, HEADING_X, HEADING_Y, TOLERANCE, measure_to_segment
from flyer_env.core.transport import get_passengers
from flyer_env.core.unit_ids import get_enemy_mask, get_slot
from flyer_env.jit import (
    HALF,
    ONE,
    ZERO,
    compiled,
    count_bits,
    f32,
    find_lowest_bit,
    get_bit_float,
    has_bit,
    i64,
    inlined,
    iterate_bits,
    make_bit,
    simd_range,
    where,
)
from flyer_env.rules.common.mechanics.sight import get_posture, get_unused_guns, is_in_arc
from flyer_env.rules.common.observation.candidate_fire import evaluate_sight, evaluate_threats, measure_enemies
from flyer_env.rules.common.observation.candidate_ground import (
    evaluate_cover,
    evaluate_flak,
    evaluate_objectives_within,
)
from flyer_env.rules.common.observation.values import (
    RECIPROCALS,
    compute_shot_value,
    get_default_shot,
    get_remaining_value,
)
from flyer_env.rules.common.state import ShotQuality, Template

from ..mechanics.flight import is_leave_option, measure_to_edge
from ..mechanics.odds import (
    compute_expected_hits,
    compute_expected_wounds,
    get_hit_probability,
    get_hit_roll,
    is_wrong_target_type,
)
from ..mechanics.targeting import (
    MISSILES_PER_TURN,
    build_shot_hit,
    build_weapon_hit,
    count_allowed_weapons,
    deduplicate_slots,
    filter_usable_guns,
    find_targets_in_range,
    get_available_bombs,
    get_available_guns,
    get_cover_save,
    get_zooming_mask,
    is_flown_over,
    is_snap_shot,
    select_by_face,
)
from ..state import EXIT_RANGE, CandidateFeatures, ScenarioData, State, Step, Workspace

OVERSHOOT_DISTANCE = f32(14)  # A zooming flyer passes any nearer target before it can fire.


@inlined
def compute_hit_value(game: State, scenario: ScenarioData, firer: int, slot: int, target: int, is_snap: bool) -> float:
    """Return the value of a weapon's expected hits at one wound each, not capped at the target's value."""
    profile, unit = scenario.profiles[firer], game.units[target]
    hits = compute_expected_hits(profile, profile.weapons[slot], target, is_snap, has_bit(game.airborne, target))
    volleys = game.units[firer].models * (1 if profile.weapons[slot].template == Template.NONE else unit.models)
    return hits * f32(volleys) * RECIPROCALS[unit.wounds] * get_remaining_value(game, scenario, target)


@compiled
def compute_weapon_value(
    game: State, scenario: ScenarioData, firer: int, slot: int, target: int, skyfire: bool
) -> float:
    """Return the expected value that one weapon destroys, not capped at the target's value."""
    is_snap = is_snap_shot(game, scenario, firer, slot, target, skyfire)
    hit = build_shot_hit(game, scenario, firer, slot, target)
    wounds_per_hit = compute_expected_wounds(scenario.profiles[target], game.units[target].wounds, hit)
    return wounds_per_hit * compute_hit_value(game, scenario, firer, slot, target, is_snap)


@compiled
def compute_volley_value(
    game: State, scenario: ScenarioData, firer: int, slots: int, target: int, skyfire: bool
) -> float:
    """Return the expected value destroyed by the best of `slots` within the weapon and missile limits.

    The estimate uses the same needed rolls as the dice, and is capped at the target's remaining value.
    """
    missiles, weapon_limit = i64(scenario.profiles[firer].missiles), count_allowed_weapons(game, scenario, firer)
    missile_limit = MISSILES_PER_TURN - count_bits(game.units[firer].fired & missiles)
    while True:
        too_many_missiles = count_bits(slots & missiles) > missile_limit
        removable = slots & missiles if too_many_missiles else slots if count_bits(slots) > weapon_limit else 0
        total, weakest_slot, weakest_value = ZERO, 0, FAR
        for slot in iterate_bits(slots):
            value = compute_weapon_value(game, scenario, firer, slot, target, skyfire)
            total += value
            if has_bit(removable, slot) and value < weakest_value:
                weakest_slot, weakest_value = slot, value
        if weakest_value == FAR:
            return min(total, get_remaining_value(game, scenario, target))
        slots &= ~make_bit(weakest_slot)


@compiled
def find_best_target(game: State, scenario: ScenarioData, firer: int, skyfire: bool) -> tuple[int, float]:
    """Return the target with the highest volley value and that value, or `(firer, 0)` if there is none."""
    slots, best_target, best_value = get_available_guns(game, scenario, firer), firer, ZERO
    for target in iterate_bits(find_targets_in_range(game, scenario, firer)):
        usable_slots = filter_usable_guns(game, scenario, firer, slots, target, skyfire)
        if usable_slots:
            value = compute_volley_value(game, scenario, firer, usable_slots, target, skyfire)
            best_target, best_value = (target, value) if value > best_value else (best_target, best_value)
    return best_target, best_value


@inlined
def estimate_volley_value(game: State, scenario: ScenarioData, firer: int, target: int, shot: int) -> float:
    """Estimate the value of all unused guns against `target` from `scenario.expected_wounds`, ignoring range."""
    value = ZERO
    for slot in iterate_bits(get_unused_guns(game, scenario, firer)):
        value += compute_shot_value(game, scenario, firer, slot, target, shot, get_posture(game, target))
    return min(value, get_remaining_value(game, scenario, target))


@compiled
def evaluate_gun(
    game: State, scenario: ScenarioData, candidates: CandidateFeatures, firer: int, slot: int, enemy: int, is_snap: bool
) -> None:
    """Accumulate the value against `enemy` of the gun in `slot` and its copies in `total` and `best_gun_value`."""
    weapon, target, unit = scenario.profiles[firer].weapons[slot], scenario.profiles[enemy], game.units[enemy]
    gaps, visible_gaps = candidates.gap[get_slot(enemy)], candidates.visible_gap[get_slot(enemy)]
    cover = get_cover_save(game, scenario, enemy)
    radii, max_range = scenario.profiles[firer].radius + target.radius, weapon.range
    snap_factor = ZERO if weapon.template != Template.NONE else get_hit_probability(weapon, 6)
    snap_factor /= get_hit_probability(weapon, get_hit_roll(scenario.profiles[firer], is_snap))
    scale, x, y, heading = compute_hit_value(game, scenario, firer, slot, enemy, is_snap), unit.x, unit.y, unit.heading
    copy_count = f32(count_bits(i64(weapon.same_name_slots & get_unused_guns(game, scenario, firer))))
    for is_melta_pass in range(1 + (weapon.melta & (target.toughness == 0))):  # Melta: a half-range pass.
        front_hit = build_weapon_hit(weapon, target.front, max_range, cover)
        front = side = rear = scale * compute_expected_wounds(target, unit.wounds, front_hit)
        if target.side != target.front:
            side_hit = build_weapon_hit(weapon, target.side, max_range, cover)
            side = rear = scale * compute_expected_wounds(target, unit.wounds, side_hit)
        if target.rear != target.side:
            rear_hit = build_weapon_hit(weapon, target.rear, max_range, cover)
            rear = scale * compute_expected_wounds(target, unit.wounds, rear_hit)
        for candidate in simd_range(candidates.count if front or side or rear or weapon.melta else 0):
            dx, dy = candidates.x[candidate] - x, candidates.y[candidate] - y
            remaining_move = candidates.remaining_move[candidate]
            can_fire = visible_gaps[candidate] <= max_range + TOLERANCE + remaining_move
            if weapon.arc:
                forward = -(dx * candidates.ahead_x[candidate] + dy * candidates.ahead_y[candidate])
                can_fire = can_fire & (is_in_arc(weapon, forward, gaps[candidate] + radii) | (remaining_move > ZERO))
            value = where(candidates.snap_only[candidate] > ZERO, snap_factor, ONE)
            value = value * front if target.toughness else value * select_by_face(front, side, rear, heading, dx, dy)
            gain = where(can_fire, value, ZERO)
            increment = max(gain - candidates.gun_value[candidate], ZERO) if is_melta_pass else gain
            candidates.total[candidate] += copy_count * increment
            candidates.gun_value[candidate] = gain
            candidates.best_gun_value[candidate] = max(candidates.best_gun_value[candidate], gain)
        max_range *= HALF


@compiled
def evaluate_volleys(
    game: State, scenario: ScenarioData, candidates: CandidateFeatures, firer: int, is_zooming: bool
) -> None:
    """Write each candidate's damage against its best single target, in this turn and in the next."""
    profile = scenario.profiles[firer]
    unique_slots = deduplicate_slots(profile, get_unused_guns(game, scenario, firer))
    for candidate in simd_range(candidates.count):
        candidates.best[candidate] = ZERO
    for enemy in iterate_bits(game.on_table & get_enemy_mask(firer)):
        is_airborne, enemy_value = has_bit(game.airborne, enemy), get_remaining_value(game, scenario, enemy)
        closest = candidates.closest[get_slot(enemy)]
        next_turn_range, gaps = profile.shortest_range + profile.move, candidates.gap[get_slot(enemy)]
        if closest > max(next_turn_range, profile.longest_range + TOLERANCE):
            continue
        later_value = estimate_volley_value(game, scenario, firer, enemy, ShotQuality.AIMED)
        x, y = game.units[enemy].x, game.units[enemy].y
        for candidate in simd_range(candidates.count):
            dx, dy = x - candidates.x[candidate], y - candidates.y[candidate]
            forward = dx * candidates.ahead_x[candidate] + dy * candidates.ahead_y[candidate]
            is_far_ahead = (forward > ZERO) & (gaps[candidate] > OVERSHOOT_DISTANCE)
            gain = where((gaps[candidate] <= next_turn_range) & ((not is_zooming) | is_far_ahead), later_value, ZERO)
            candidates.later_damage[candidate] = max(candidates.later_damage[candidate], gain)
            candidates.total[candidate] = candidates.best_gun_value[candidate] = ZERO
        if closest > profile.longest_range + TOLERANCE:
            continue
        for are_missiles in (True, False):  # Missiles first, so that their limit applies to them alone.
            slots = unique_slots & profile.missiles if are_missiles else unique_slots & ~profile.missiles
            for slot in iterate_bits(slots):
                weapon = profile.weapons[slot]
                if closest <= weapon.range + TOLERANCE and not (is_airborne and weapon.template != Template.NONE):
                    is_wrong_type = is_wrong_target_type(weapon, is_zooming & is_airborne, is_airborne)
                    is_snap = has_bit(game.weakened, firer) | is_wrong_type
                    evaluate_gun(game, scenario, candidates, firer, slot, enemy, is_snap)
            for candidate in simd_range(candidates.count if are_missiles and slots else 0):
                missile_cap = candidates.best_gun_value[candidate] * f32(MISSILES_PER_TURN)
                candidates.total[candidate] = min(candidates.total[candidate], missile_cap)
        for candidate in simd_range(candidates.count):
            weapon_cap = candidates.best_gun_value[candidate] * candidates.weapon_limit[candidate]
            value = min(min(candidates.total[candidate], weapon_cap), enemy_value)
            air_value, flak_value = value * f32(is_airborne), value * get_bit_float(scenario.flak, enemy)
            is_better = value > candidates.best[candidate]
            candidates.best[candidate] = max(value, candidates.best[candidate])
            candidates.air_damage[candidate] = where(is_better, air_value, candidates.air_damage[candidate])
            candidates.flak_damage[candidate] = max(candidates.flak_damage[candidate], flak_value)
    for candidate in simd_range(candidates.count):
        candidates.ground_damage[candidate] = candidates.best[candidate] - candidates.air_damage[candidate]


@compiled
def evaluate_bombs(game: State, scenario: ScenarioData, candidates: CandidateFeatures, flyer: int) -> None:
    """Write the best bomb value of a flight from the flyer's position to each candidate."""
    x0, y0 = game.units[flyer].x, game.units[flyer].y
    slots = get_available_bombs(game, scenario, flyer)
    for enemy in iterate_bits(get_ground_mask(game) & get_enemy_mask(flyer) if slots else 0):
        value = compute_volley_value(game, scenario, flyer, slots, enemy, False)
        for candidate in simd_range(candidates.count):
            x1, y1 = candidates.x[candidate], candidates.y[candidate]
            bomb_value = where(is_flown_over(game, scenario, enemy, x0, y0, x1, y1), value, ZERO)
            flak_value = bomb_value * get_bit_float(scenario.flak, enemy)
            candidates.bomb_damage[candidate] = max(candidates.bomb_damage[candidate], bomb_value)
            candidates.flak_damage[candidate] = max(candidates.flak_damage[candidate], flak_value)


@compiled
def evaluate_airspace(game: State, scenario: ScenarioData, candidates: CandidateFeatures, flyer: int) -> None:
    """Write `edge_distance` and `pursuit_threat` for the zooming `flyer` at each candidate."""
    radius = scenario.profiles[flyer].radius
    for candidate in simd_range(candidates.count):
        x, y = candidates.x[candidate], candidates.y[candidate]
        dx, dy = candidates.ahead_x[candidate], candidates.ahead_y[candidate]
        right, left = measure_to_edge(scenario, radius, x, y, dy, -dx), measure_to_edge(scenario, radius, x, y, -dy, dx)
        candidates.edge_distance[candidate] = max(measure_to_edge(scenario, radius, x, y, dx, dy), max(right, left))
        candidates.pursuit_threat[candidate] = ZERO
    for enemy in iterate_bits(get_zooming_mask(game) & get_enemy_mask(flyer)):
        unit, gaps = game.units[enemy], candidates.gap[get_slot(enemy)]
        value = estimate_volley_value(game, scenario, enemy, flyer, get_default_shot(game, enemy))
        for candidate in simd_range(candidates.count):
            dx, dy = candidates.x[candidate] - unit.x, candidates.y[candidate] - unit.y
            forward = dx * HEADING_X[unit.heading] + dy * HEADING_Y[unit.heading]
            is_far_ahead = (forward > ZERO) & (gaps[candidate] > OVERSHOOT_DISTANCE)
            candidates.pursuit_threat[candidate] += where(is_far_ahead, value, ZERO)


@compiled
def measure_exit_paths(game: State, scenario: ScenarioData, candidates: CandidateFeatures, flyer: int) -> None:
    """For flights that leave the board, set each Interceptor's `seen_gap` to its distance from the path."""
    x0, y0 = game.units[flyer].x, game.units[flyer].y
    for enemy in iterate_bits(scenario.interceptors & game.on_table & get_enemy_mask(flyer)):
        unit, slot = game.units[enemy], get_slot(enemy)
        radii = scenario.profiles[flyer].radius + scenario.profiles[enemy].radius
        for option in range(candidates.count):
            if is_leave_option(game, option):
                gap = measure_to_segment(unit.x, unit.y, x0, y0, candidates.x[option], candidates.y[option]) - radii
                candidates.visible_gap[slot][option], candidates.closest[slot] = gap, min(candidates.closest[slot], gap)


@compiled
def evaluate_destinations(
    game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int, is_zooming: bool, can_fire: bool
) -> None:
    """Write all features of `unit_id` at each candidate. `can_fire` requires `weapon_limit` and `snap_only`."""
    candidates, enemies = workspace.candidates, game.on_table & get_enemy_mask(unit_id)
    measure_enemies(game, scenario, candidates, unit_id, enemies)
    if is_zooming:
        evaluate_airspace(game, scenario, candidates, unit_id)
    else:
        evaluate_sight(game, scenario, candidates, unit_id, enemies)
        evaluate_cover(scenario, candidates)
    evaluate_objective_control(game, scenario, workspace, unit_id)
    evaluate_flak(game, scenario, candidates, unit_id)
    if can_fire:
        evaluate_volleys(game, scenario, candidates, unit_id, is_zooming)
    if game.current_frame.step == Step.FLIGHT and has_bit(game.arrived, unit_id):
        measure_exit_paths(game, scenario, candidates, unit_id)
    evaluate_threats(game, scenario, candidates, unit_id, is_zooming, enemies & ~game.airborne, ~game.immobilised)


@compiled
def evaluate_objective_control(game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int) -> None:
    """Write the objective features. A loaded transport uses those of its first passenger after disembarking."""
    passengers = get_passengers(game, unit_id) if has_bit(scenario.transports, unit_id) else 0
    scoring_unit, exit_range = (find_lowest_bit(passengers), EXIT_RANGE) if passengers else (unit_id, ZERO)
    evaluate_objectives_within(game, scenario, workspace, scoring_unit, exit_range)
