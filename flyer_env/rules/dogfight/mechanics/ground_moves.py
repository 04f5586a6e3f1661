"""Ground moves, which snap-fire may interrupt, and loading and unloading by ground transports."""

from flyer_env.core.board import place_at_option
from flyer_env.core.decisions import add_move_action, push_step
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import EPSILON, TOLERANCE, compute_length
from flyer_env.core.ground_paths import find_units_within
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import ZERO, compiled, has_bit, iterate_bits
from flyer_env.rules.common.mechanics.ground_moves import STAND_STILL, cast_move_rays, offer_charges, offer_free_moves
from flyer_env.rules.common.mechanics.sight import filter_able_to_fire

from ..state import SNAP_RANGE, Effect, Phase, ScenarioData, Shot, State, Step, Workspace
from .close_combat import find_opponents
from .sight import can_snap_fire, compute_snap_range, find_armed_models, find_models_in_range
from .transport import GROUND_CARGO_COST, find_loadable_units, find_unloadable_units
from .volleys import fire_volley

LOAD_ON_GROUND, UNLOAD_ON_GROUND = STAND_STILL + 1, STAND_STILL + 2


@compiled
def find_snap_firers(game: State, scenario: ScenarioData, mover: int, move: float) -> int:
    """Return the bitset of enemies whose snap-fire range `mover` could enter with a move of length `move`."""
    unit, firers = game.units[mover], 0
    for enemy in iterate_bits(filter_able_to_fire(game, ~game.airborne) & get_enemy_mask(mover)):
        distance = compute_length(game.units[enemy].x - unit.x, game.units[enemy].y - unit.y)
        gap = distance - (compute_snap_range(scenario, enemy, mover) + TOLERANCE)
        firers |= ((gap > ZERO) & (gap <= move) & can_snap_fire(game, scenario, enemy, mover)) << enemy
    return firers


@compiled
def offer_ground_moves(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the legal `MOVE` actions. A transport decides again after each action, but moves only once."""
    actor, options, move = game.current_frame.actor, game.options, ZERO if game.has_moved else game.move_left
    unit = game.units[actor]
    if not has_bit(game.on_table, actor):
        return
    can_load = can_unload = False
    if has_bit(scenario.transports, actor) and game.move_left >= GROUND_CARGO_COST:
        can_load = find_loadable_units(game, scenario, actor) != 0
        can_unload = find_unloadable_units(game, scenario, workspace, actor) != 0
    if move:
        workspace.rays.halting, workspace.rays.halt_gap = find_snap_firers(game, scenario, actor, move), SNAP_RANGE
        offer_free_moves(game, scenario, workspace, move)
    add_move_action(options, STAND_STILL, unit.x, unit.y, unit.heading, True)
    add_move_action(options, LOAD_ON_GROUND, unit.x, unit.y, unit.heading, can_load)
    add_move_action(options, UNLOAD_ON_GROUND, unit.x, unit.y, unit.heading, can_unload)
    if move and game.phase == Phase.ASSAULT:
        targets = get_enemy_mask(actor) & ~find_opponents(game, scenario, actor)
        offer_charges(game, scenario, workspace, targets, move)
    workspace.rays.halting = 0


@compiled
def compute_cargo_budget(game: State, scenario: ScenarioData, workspace: Workspace, to_x: float, to_y: float) -> float:
    """Return the movement that the actor can spend on loading and unloading and still reach (to_x, to_y)."""
    rays, unit, budget = workspace.rays, game.units[game.current_frame.actor], ZERO
    distance = compute_length(to_x - unit.x, to_y - unit.y) + EPSILON
    rays.count, rays.dx[0], rays.dy[0] = 1, (to_x - unit.x) / distance, (to_y - unit.y) / distance
    while budget + GROUND_CARGO_COST <= game.move_left:
        cast_move_rays(game, scenario, rays, game.move_left - budget - GROUND_CARGO_COST, ZERO)
        if rays.reach[0] < distance - TOLERANCE:
            break
        budget += GROUND_CARGO_COST
    return budget


@compiled
def apply_ground_move(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Apply a `MOVE` option, and resolve any snap-fire that it triggers."""
    side, actor, action = game.current_frame.side, game.current_frame.actor, game.options.actions[option]
    if action == STAND_STILL:
        return
    if action in (LOAD_ON_GROUND, UNLOAD_ON_GROUND):
        game.move_left -= GROUND_CARGO_COST
        push_step(game, Step.MOVE, side, actor)
        push_step(game, Step.LOAD if action == LOAD_ON_GROUND else Step.UNLOAD, side, actor)
        return
    unit, enemies = game.units[actor], find_snap_firers(game, scenario, actor, game.move_left)
    if has_bit(scenario.transports, actor):
        game.move_left = compute_cargo_budget(game, scenario, workspace, game.options.x[option], game.options.y[option])
        game.has_moved = True
        push_step(game, Step.MOVE, side, actor)
    place_at_option(game, scenario, log, EventKind.MOVE, option)
    snap_range = scenario.profiles[actor].radius + SNAP_RANGE + TOLERANCE
    enemies = find_units_within(game, scenario, enemies, unit.x, unit.y, snap_range)
    if enemies:
        record_event(log, EventKind.EFFECT, actor, 0, Effect.STOPPED, 0)
    for enemy in iterate_bits(enemies):
        armed = find_armed_models(game, scenario, enemy, actor)
        models = find_models_in_range(game, scenario, enemy, armed, actor, unit.x, unit.y)
        fire_volley(game, scenario, log, workspace, enemy, models, actor, Shot.SNAP_FIRE)
