"""Moves into contact with an enemy: charges, rams and tank shocks."""

import math

from flyer_env.core.board import get_ground_mask, get_min_separation, measure_gap, place_at_option
from flyer_env.core.decisions import DECLINE, add_action, add_move_action
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import FAR, TOLERANCE, get_side_sign
from flyer_env.core.ground_paths import apply_difficult_terrain, cast_rays, check_endpoints
from flyer_env.core.unit_ids import get_enemy_mask, get_side, get_slot, get_unit_id
from flyer_env.jit import ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.mechanics.ground_moves import CHARGE_AT, find_nearest_heading, retreat_unit
from flyer_env.rules.common.mechanics.sight import get_line_between

from ..state import ENEMY_GAP, IMPOSSIBLE_ROLL, NO_AP, Effect, ScenarioData, State, Workspace, is_version_1
from .clearance import get_blocking_flyers
from .damage import resolve_hits, roll_2d6
from .flight import get_entry_distance
from .odds import HitProfile, build_hit, compute_expected_wounds
from .targeting import get_target_offset, select_by_face
from .wrecks import resolve_wrecks

MAX_CHARGE_RANGE = f32(12)
MELEE_HIT_ROLL, VEHICLE_HIT_ROLL = 4, 3


@compiled
def measure_clear_path(
    game: State, scenario: ScenarioData, workspace: Workspace, other: int, move: float, is_slowed: bool
) -> float:
    """Return how far the actor can move straight towards `other`, ignoring `other` as an obstacle."""
    rays, actor, on_board = workspace.rays, game.current_frame.actor, game.on_table
    rays.count = 1
    rays.dx[0], rays.dy[0], _ = get_line_between(game, actor, other)
    game.on_table &= ~make_bit(other)
    cast_rays(game, scenario, rays, actor, move, ENEMY_GAP)
    game.on_table = on_board
    if is_slowed:
        apply_difficult_terrain(scenario, rays, game.units[actor].x, game.units[actor].y, move)
    return min(rays.reach[0], rays.room[0])


@compiled
def offer_contact_move(
    game: State, scenario: ScenarioData, workspace: Workspace, action: int, enemy: int, move: float, overruns: bool
) -> None:
    """Add `action` if the actor can reach `enemy`. It ends 1" short, or 1" beyond if `overruns`."""
    actor, endpoints = game.current_frame.actor, workspace.endpoints
    dx, dy, distance = get_line_between(game, actor, enemy)
    separation, gap = get_min_separation(scenario, actor, enemy, ENEMY_GAP), measure_gap(game, scenario, actor, enemy)
    travel = distance + separation if overruns else max(distance - separation, ZERO)
    required_distance = max(travel, gap) - TOLERANCE
    is_slowed = has_bit(scenario.tanks, actor)
    if required_distance <= move and required_distance <= measure_clear_path(
        game, scenario, workspace, enemy, move, is_slowed
    ):
        endpoints.count, endpoints.margin[0] = 1, FAR
        endpoints.x[0], endpoints.y[0] = game.units[actor].x + travel * dx, game.units[actor].y + travel * dy
        others = (get_ground_mask(game) | get_blocking_flyers(game, scenario, actor)) & ~make_bit(enemy)
        check_endpoints(game, scenario, endpoints, actor, others, 0, ENEMY_GAP)
        heading = find_nearest_heading(game.current_frame.side, dx, dy)
        add_move_action(game.options, action, endpoints.x[0], endpoints.y[0], heading, endpoints.margin[0] >= ZERO)


@compiled
def offer_collisions(game: State, scenario: ScenarioData, workspace: Workspace, move: float) -> None:
    """Add the actor's rams and tank shocks within distance `move`."""
    for enemy in iterate_bits(game.on_table & ~scenario.flyers & get_enemy_mask(game.current_frame.actor)):
        is_tank_shock = has_bit(scenario.infantry, enemy)
        offer_contact_move(game, scenario, workspace, CHARGE_AT + get_slot(enemy), enemy, move, is_tank_shock)


@compiled
def build_ram_hits(game: State, scenario: ScenarioData, tank: int, target: int) -> tuple[HitProfile, HitProfile]:
    """Return the hit profiles of a ram on `target` and on `tank`, from the tank's position before the move."""
    own_profile, other, (dx, dy) = (
        scenario.profiles[tank],
        scenario.profiles[target],
        get_target_offset(game, target, tank),
    )
    speed = int((measure_gap(game, scenario, tank, target) + get_entry_distance(game, scenario, tank) + TOLERANCE) / 3)
    face = select_by_face(other.front, other.side, other.rear, game.units[target].heading, dx, dy)
    on_target = build_hit(speed + max(int(own_profile.front) - 10, 0), NO_AP, face, False, IMPOSSIBLE_ROLL)
    return on_target, build_hit(speed + max(int(other.front) - 10, 0), NO_AP, own_profile.front, False, IMPOSSIBLE_ROLL)


@compiled
def resolve_fall_back(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, unit_id: int) -> None:
    """Move `unit_id` up to 2D6" towards its own board edge."""
    distance = roll_2d6(game, log, EventKind.MOVE_ROLL, unit_id)
    record_event(log, EventKind.EFFECT, unit_id, 0, Effect.FELL_BACK, distance)
    dy, heading = -get_side_sign(get_side(unit_id)), game.units[unit_id].heading
    blockers = 0 if is_version_1(scenario) else get_blocking_flyers(game, scenario, unit_id)
    retreat_unit(game, scenario, log, workspace, unit_id, ZERO, dy, f32(distance), heading, blockers)


@compiled
def resolve_collision(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Move the actor by `option`, and resolve the ram or tank shock."""
    tank, on_board_before = game.current_frame.actor, game.on_table
    target = get_unit_id(1 - game.current_frame.side, game.options.actions[option] - CHARGE_AT)
    on_target, on_tank = build_ram_hits(game, scenario, tank, target)
    place_at_option(game, scenario, log, EventKind.MOVE, option)
    effect = Effect.SHOCKED if has_bit(scenario.infantry, target) else Effect.RAMMED
    record_event(log, EventKind.EFFECT, tank, target, effect, 0)
    if not has_bit(scenario.infantry, target):
        resolve_hits(game, scenario, log, workspace, tank, target, 1, on_target)
        resolve_hits(game, scenario, log, workspace, target, tank, 1, on_tank)
        resolve_wrecks(game, scenario, log, workspace, on_board_before)
    elif roll_2d6(game, log, EventKind.MORALE_ROLL, target) > scenario.profiles[target].leadership:
        resolve_fall_back(game, scenario, log, workspace, target)


@inlined
def get_melee_attacks(game: State, scenario: ScenarioData, unit_id: int, target: int) -> tuple[int, int, HitProfile]:
    """Return the attack count, the roll needed to hit, and the hit profile of `unit_id` against `target`."""
    own_profile, other = scenario.profiles[unit_id], scenario.profiles[target]
    needed_roll = MELEE_HIT_ROLL if other.toughness else VEHICLE_HIT_ROLL
    hit = build_hit(own_profile.melee_strength, NO_AP, other.rear, False, IMPOSSIBLE_ROLL)
    return game.units[unit_id].models * own_profile.attacks, needed_roll, hit


@compiled
def compute_melee_wounds(game: State, scenario: ScenarioData, unit_id: int, target: int) -> float:
    """Return the expected wounds that the melee attacks of `unit_id` inflict on `target`."""
    attacks, needed_roll, hit = get_melee_attacks(game, scenario, unit_id, target)
    wounds_per_hit = compute_expected_wounds(scenario.profiles[target], game.units[target].wounds, hit)
    return f32(attacks) * get_roll_probability(needed_roll) * wounds_per_hit


@inlined
def get_charge_roll(game: State, scenario: ScenarioData, charger: int, target: int) -> int:
    """Return the 2D6 total that `charger` needs to reach `target`."""
    return max(math.ceil(measure_gap(game, scenario, charger, target) - TOLERANCE), 0)


@compiled
def offer_charges(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add a charge at each reachable enemy that the actor can damage, and `DECLINE` if there is any."""
    actor = game.current_frame.actor
    for enemy in iterate_bits(get_ground_mask(game) & get_enemy_mask(actor)):
        is_in_range = measure_gap(game, scenario, actor, enemy) <= MAX_CHARGE_RANGE + TOLERANCE
        if is_in_range and compute_melee_wounds(game, scenario, actor, enemy):
            offer_contact_move(game, scenario, workspace, get_slot(enemy), enemy, MAX_CHARGE_RANGE, False)
    if game.options.count:
        add_action(game.options, DECLINE)


@compiled
def roll_attacks(game: State, log: EventLog, unit_id: int, attacks: int, needed_roll: int) -> int:
    """Roll `attacks` dice, and return the number of hits."""
    hits = 0
    for _ in range(attacks):
        hits += roll_die(game, log, EventKind.HIT_ROLL, unit_id, needed_roll) >= needed_roll
    return hits


@compiled
def resolve_charge(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Roll the charge distance for `option` and resolve the fight. Both units roll to hit before any damage."""
    charger, on_board_before = game.current_frame.actor, game.on_table
    target = get_unit_id(1 - game.current_frame.side, game.options.actions[option])
    if roll_2d6(game, log, EventKind.MOVE_ROLL, charger) < get_charge_roll(game, scenario, charger, target):
        record_event(log, EventKind.EFFECT, charger, target, Effect.FAILED_CHARGE, 0)
        return
    place_at_option(game, scenario, log, EventKind.MOVE, option)
    record_event(log, EventKind.FIGHT, charger, target, 0, 0)
    attacks, needed_roll, hit = get_melee_attacks(game, scenario, charger, target)
    counter_attacks, counter_roll, counter_hit = get_melee_attacks(game, scenario, target, charger)
    hits = roll_attacks(game, log, charger, attacks, needed_roll)
    counter_hits = roll_attacks(game, log, target, counter_attacks, counter_roll)
    resolve_hits(game, scenario, log, workspace, charger, target, hits, hit)
    resolve_hits(game, scenario, log, workspace, target, charger, counter_hits, counter_hit)
    resolve_wrecks(game, scenario, log, workspace, on_board_before)
