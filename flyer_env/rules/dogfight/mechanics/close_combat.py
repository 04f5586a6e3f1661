"""Dogfights, which follow each flyer's Assault move, and ground assaults, which follow all the moves."""

from flyer_env.core.board import apply_wound, get_ground_mask, get_score_per_wound
from flyer_env.core.decisions import add_unit_actions, push_step, select_next_side
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import TOLERANCE
from flyer_env.core.ground_paths import find_units_within
from flyer_env.core.unit_ids import get_enemy_mask, get_side, get_unit_id
from flyer_env.jit import compiled, f32, has_bit, i64, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.ground_moves import find_nearest_heading, retreat_unit
from flyer_env.rules.common.mechanics.sight import get_line_between

from ..state import DOGFIGHT_RANGE, Effect, Phase, ScenarioData, State, Step, Workspace, is_version_1
from .fight_odds import compute_expected_kills, compute_net_bonus, compute_total_assault, get_kill_roll
from .transport import resolve_passenger_losses
from .volleys import add_markers

CONTACT_RANGE = f32(0.01)
RETREAT_DISTANCE = f32(20)


@inlined
def get_fight_range(game: State, unit_id: int) -> float:
    """Return the maximum edge-to-edge distance at which `unit_id` fights."""
    return DOGFIGHT_RANGE + TOLERANCE if has_bit(game.airborne, unit_id) else CONTACT_RANGE


@inlined
def record_fight(game: State, first: int, second: int) -> None:
    """Mark the pair as having fought this turn."""
    game.fought[first] |= make_bit(second)
    game.fought[second] |= make_bit(first)


@inlined
def find_eligible_opponents(game: State, unit_id: int) -> int:
    """Return the bitset of enemies that `unit_id` may fight, ignoring range.

    Flyers fight only flyers, ground detachments fight only each other, and each pair fights once per turn.
    """
    same_altitude = game.airborne if has_bit(game.airborne, unit_id) else ~game.airborne
    return game.on_table & get_enemy_mask(unit_id) & ~game.fought[unit_id] & same_altitude


@compiled
def find_opponents(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of eligible opponents within fight range of `unit_id`."""
    unit, reach = game.units[unit_id], scenario.profiles[unit_id].radius + get_fight_range(game, unit_id)
    return find_units_within(game, scenario, find_eligible_opponents(game, unit_id), unit.x, unit.y, reach)


@compiled
def offer_opponents(game: State, scenario: ScenarioData) -> None:
    """Add the opponents of the flyer that ended its Assault move, or of the next detachment in close combat."""
    if game.phase == Phase.ASSAULT:
        if has_bit(game.on_table, game.current_frame.actor):
            add_unit_actions(game.options, find_opponents(game, scenario, game.current_frame.actor))
        return
    while game.waiting & game.on_table and not game.options.count:
        for unit_id in iterate_bits(select_next_side(game, game.waiting & game.on_table)):
            game.current_frame.actor = unit_id
            add_unit_actions(game.options, find_opponents(game, scenario, unit_id))
            if game.options.count:
                break
            game.waiting &= ~make_bit(unit_id)


@compiled
def roll_kills(game: State, log: EventLog, unit_id: int, margin: int) -> int:
    """Roll one die per model of `unit_id`, and return the kill count. `margin` is negative for the loser."""
    required_roll, kills = get_kill_roll(margin), 0
    for _ in range(game.units[unit_id].models):
        kills += roll_die(game, log, EventKind.HIT_ROLL, unit_id, required_roll) >= required_roll
    return kills


@compiled
def apply_losses(
    game: State,
    scenario: ScenarioData,
    log: EventLog,
    workspace: Workspace,
    source: int,
    unit_id: int,
    kills: int,
    expected_kills: float,
) -> None:
    """Remove up to `kills` models from `unit_id`, and add the difference from the mean to the dice residual."""
    lost_count = min(kills, game.units[unit_id].models)
    workspace.dice_residual += (f32(lost_count) - expected_kills) * get_score_per_wound(scenario, unit_id)
    for _ in range(lost_count):
        apply_wound(game, scenario, log, source, unit_id)
    resolve_passenger_losses(game, scenario, log, workspace, source, unit_id)


@compiled
def retreat_loser(
    game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, loser: int, winner: int
) -> None:
    """Move `loser` up to `RETREAT_DISTANCE` directly away from `winner`."""
    dx, dy, _ = get_line_between(game, winner, loser)
    heading = find_nearest_heading(get_side(loser), dx, dy)
    retreat_unit(game, scenario, log, workspace, loser, dx, dy, RETREAT_DISTANCE, heading, 0)


@inlined
def update_turn_order(game: State, scenario: ScenarioData, combatants: int) -> None:
    """Update `game.waiting` and `game.next_side` after a fight between the bitset `combatants`."""
    game.waiting &= game.on_table
    if game.phase != Phase.ASSAULT:
        game.next_side = 1 - game.current_frame.side
        for unit_id in iterate_bits(combatants):
            if is_version_1(scenario) or not find_opponents(game, scenario, unit_id):
                game.waiting &= ~make_bit(unit_id)


@compiled
def resolve_fight(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, slot: int) -> None:
    """Resolve a fight between the actor and the enemy in `slot`."""
    first, second = i64(game.current_frame.actor), get_unit_id(1 - game.current_frame.side, slot)
    record_fight(game, first, second)
    push_step(game, Step.OPPONENT, game.current_frame.side, first)
    record_event(log, EventKind.FIGHT, first, second, 0, 0)
    first_assault = compute_total_assault(game, scenario, first)
    record_event(log, EventKind.EFFECT, first, second, Effect.TOTAL_ASSAULT, first_assault)
    second_assault = compute_total_assault(game, scenario, second)
    record_event(log, EventKind.EFFECT, second, first, Effect.TOTAL_ASSAULT, second_assault)
    net_bonus, margin = compute_net_bonus(game, scenario, first, second), 0
    while not margin:
        first_roll = roll_die(game, log, EventKind.FIGHT_ROLL, first, 0)
        margin = first_roll - roll_die(game, log, EventKind.FIGHT_ROLL, second, 0) + net_bonus
    winner, loser = (first, second) if margin > 0 else (second, first)
    margin = abs(margin)
    record_event(log, EventKind.EFFECT, winner, loser, Effect.WINS, margin)
    mean_kills, mean_losses = compute_expected_kills(game, scenario, winner, loser)
    kills, losses = roll_kills(game, log, winner, margin), roll_kills(game, log, loser, -margin)
    apply_losses(game, scenario, log, workspace, winner, loser, kills, mean_kills)
    apply_losses(game, scenario, log, workspace, loser, winner, losses, mean_losses)
    add_markers(game, log, loser, margin)
    if has_bit(get_ground_mask(game), loser):
        game.pinned |= make_bit(loser)
        record_event(log, EventKind.EFFECT, loser, 0, Effect.BROKEN, 0)
        retreat_loser(game, scenario, log, workspace, loser, winner)
    update_turn_order(game, scenario, make_bit(first) | make_bit(second))
