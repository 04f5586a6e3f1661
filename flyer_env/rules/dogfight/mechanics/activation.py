"""Deployment, and activation in the Movement and Assault phases, where one side makes all its moves first."""

from flyer_env.core.board import place_at_option
from flyer_env.core.decisions import DECLINE, push_step
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import TOLERANCE
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import compiled, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.deployment import offer_deployment_cells
from flyer_env.rules.common.mechanics.entries import offer_reserve

from ..state import Effect, Order, Phase, ScenarioData, State, Step, Workspace
from .orders import get_move_allowance, has_assault_move


@compiled
def find_movable_units(game: State, scenario: ScenarioData) -> int:
    """Return the bitset of detachments that have a move in the current phase."""
    movers, current_round = 0, game["round"]  # type: ignore[index]  # As in `get_round`: also runs uncompiled.
    for unit_id in iterate_bits(game.on_table | game.in_reserve):
        unit = game.units[unit_id]
        if game.phase == Phase.MOVEMENT:
            has_move = unit.order != Order.FLAK and unit.returns <= current_round
        else:
            has_move = has_bit(game.on_table, unit_id) and has_assault_move(scenario, unit_id, unit.order)
        movers |= make_bit(unit_id) * has_move
    return movers


@inlined
def begin_move(game: State, scenario: ScenarioData, side: int, actor: int) -> None:
    """Reset the move state for `actor`, and push its first `LEG` or `MOVE` step."""
    game.move_left = get_move_allowance(scenario, actor, game.units[actor].order)
    game.has_moved = game.has_turned = game.must_turn = False
    push_step(game, Step.LEG if has_bit(game.airborne, actor) else Step.MOVE, side, actor)


@compiled
def activate_unit(game: State, scenario: ScenarioData, log: EventLog, slot: int) -> None:
    """Start the entry or move of the detachment in `slot`. On the ground, blast markers require a roll first."""
    side = game.current_frame.side
    actor = get_unit_id(side, slot)
    game.waiting &= ~make_bit(actor)
    push_step(game, Step.ACTIVATE, 0, 0)
    if has_bit(game.in_reserve, actor):
        push_step(game, Step.ENTRY, side, actor)
        return
    required_roll = min(game.units[actor].markers + 1, 6)
    must_roll = required_roll > 1 and not has_bit(game.airborne, actor)
    if must_roll and roll_die(game, log, EventKind.MOVE_ROLL, actor, required_roll) < required_roll:
        record_event(log, EventKind.EFFECT, actor, 0, Effect.HELD, 0)
    else:
        begin_move(game, scenario, side, actor)


@inlined
def offer_deployment(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the legal deployment actions. A flyer may stay in Reserve, and must if it is wider than the zone."""
    if 2 * scenario.profiles[game.current_frame.actor].radius <= scenario.zone_depth + TOLERANCE:
        offer_deployment_cells(game, scenario, workspace)
    if has_bit(game.airborne, game.current_frame.actor):
        offer_reserve(game, scenario)


@compiled
def apply_placement(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Apply a `DEPLOY` or `ENTRY` option. A detachment that enters then starts its move."""
    if game.options.actions[option] == DECLINE:
        record_event(log, EventKind.RESERVE, game.current_frame.actor, 0, 0, 0)
        return
    place_at_option(game, scenario, log, EventKind.PLACE, option)
    if game.current_frame.step == Step.ENTRY:
        begin_move(game, scenario, game.current_frame.side, game.current_frame.actor)
