"""Deployment, the phases of a turn, reserves, and the end of the game."""

import numpy as np

from flyer_env.core.board import finish_game, finish_if_wiped_out, get_alive_mask, place_at_option
from flyer_env.core.decisions import DECLINE, add_move_action, add_unit_actions, push_step
from flyer_env.core.dice import roll_off
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.formations import DEPLOY_CELLS
from flyer_env.core.state import NOBODY
from flyer_env.core.transport import can_carry, embark_unit, get_passengers
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import ZERO, compiled, count_bits, find_lowest_bit, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.deployment import offer_deployment_cells
from flyer_env.rules.common.mechanics.entries import offer_reserve
from flyer_env.rules.common.mechanics.objectives import score_objectives

from ..state import (
    ARRIVAL_ROLL,
    FIRST_ARRIVAL_ROUND,
    IMPOSSIBLE_ROLL,
    LAST_ARRIVAL_ROUND,
    Effect,
    Pace,
    Phase,
    ScenarioData,
    State,
    Step,
    Workspace,
    is_version_1,
)
from .clearance import get_blocking_flyers, remove_blocked_moves
from .combat import find_firers
from .damage import destroy_unit, record_effect, roll_test
from .movement import find_movable_units

EXTRA_ROUND_ROLLS = np.array([3, 4, IMPOSSIBLE_ROLL])  # Indexed by the number of extra rounds played.
START_ABOARD = DEPLOY_CELLS  # Plus the transport's index among its army's transports.


@compiled
def is_within_reserve_limit(game: State, scenario: ScenarioData, carrier: int) -> bool:
    """Return whether the unit being deployed can embark on `carrier` or, for `NOBODY`, stay in reserve.

    Flyers and their passengers are not counted. Other passengers are in reserve if their transport is.
    """
    actor, own_mask = game.current_frame.actor, get_side_mask(game.current_frame.side)
    counted = get_alive_mask(game) & own_mask & ~scenario.flyers
    embarking = 0 if carrier == NOBODY else make_bit(actor)
    reserved = counted & game.in_reserve & ~game.waiting & ~embarking
    voluntary = reserved & ~scenario.reserved
    for passenger in iterate_bits(game.aboard & own_mask | embarking):
        transport = carrier if passenger == actor else game.units[passenger].carrier
        if has_bit(scenario.flyers, transport) or is_version_1(scenario):
            counted &= ~make_bit(passenger)
        elif has_bit(reserved, transport):
            reserved |= make_bit(passenger)
            voluntary |= make_bit(passenger) & ~scenario.loaded
    return 2 * count_bits(reserved) <= count_bits(counted) or not voluntary


@compiled
def offer_deployment(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the actor's deployment actions: board cells, transports and reserve."""
    actor, side = game.current_frame.actor, game.current_frame.side
    offer_deployment_cells(game, scenario, workspace)
    remove_blocked_moves(game, scenario, workspace.endpoints, get_blocking_flyers(game, scenario, actor))
    is_blocked = game.options.count == 0
    transports = scenario.transports & get_side_mask(side) if has_bit(scenario.infantry, actor) else 0
    for transport_index, carrier in enumerate(iterate_bits(transports)):
        if START_ABOARD + transport_index < DECLINE and can_carry(game, scenario, carrier, actor):
            is_legal = is_within_reserve_limit(game, scenario, carrier)
            add_move_action(game.options, START_ABOARD + transport_index, ZERO, ZERO, 0, is_legal)
    if is_blocked or is_within_reserve_limit(game, scenario, NOBODY):
        offer_reserve(game, scenario)


@compiled
def decode_transport(scenario: ScenarioData, side: int, action: int) -> int:
    """Return the id of the transport that the deployment `action` selects."""
    transports = scenario.transports & get_side_mask(side)
    for _ in range(action - START_ABOARD):
        transports &= transports - 1
    return find_lowest_bit(transports)


@compiled
def deploy_unit(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Place, embark or reserve the actor according to `option`."""
    action = game.options.actions[option]
    if action == DECLINE:
        record_event(log, EventKind.RESERVE, game.current_frame.actor, 0, 0, 0)
    elif action >= START_ABOARD:
        embark_unit(game, log, game.current_frame.actor, decode_transport(scenario, game.current_frame.side, action))
    else:
        place_at_option(game, scenario, log, EventKind.PLACE, option)


@inlined
def begin_phase(game: State, log: EventLog, phase: int, waiting: int) -> None:
    """Start `phase`, with the bitset `waiting` as the units that have yet to act."""
    game.phase, game.waiting = phase, waiting
    record_event(log, EventKind.PHASE, game.active_side, 0, phase, 0)


@compiled
def begin_turn(game: State, log: EventLog, side: int) -> None:
    """Start the Movement phase of `side`, and roll for its reserves."""
    if side == game.initiative:
        game.round += 1
        record_event(log, EventKind.ROUND, 0, 0, game.round, 0)
    game.active_side, game.may_fire = side, get_alive_mask(game)
    begin_phase(game, log, Phase.MOVEMENT, (game.on_table | game.aboard) & get_side_mask(side))
    for unit_id in iterate_bits(get_alive_mask(game) & get_side_mask(side)):
        game.units[unit_id].order, game.units[unit_id].fired = Pace.STATIONARY, 0
    for unit_id in iterate_bits(game.in_reserve & get_side_mask(side) if game.round >= FIRST_ARRIVAL_ROUND else 0):
        is_automatic = has_bit(game.returning, unit_id) or game.round >= LAST_ARRIVAL_ROUND
        if is_automatic or roll_test(game, log, EventKind.RESERVE_ROLL, unit_id, ARRIVAL_ROLL):
            game.waiting |= make_bit(unit_id)


@inlined
def get_next_round_roll(scenario: ScenarioData, after_round: int) -> int:
    """Return the roll needed for another round after `after_round`: 1 before the scenario's last round."""
    extra_rounds = after_round - scenario.rounds
    return 1 if after_round < scenario.rounds else EXTRA_ROUND_ROLLS[min(extra_rounds, len(EXTRA_ROUND_ROLLS) - 1)]


@compiled
def end_game(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Destroy the units in reserve and their passengers, score the objectives, and finish the game."""
    for side in (game.initiative + 0, 1 - game.initiative):
        for unit_id in iterate_bits(game.in_reserve & get_side_mask(side)):
            record_effect(log, unit_id, Effect.FORFEITED)
            for forfeited_unit in iterate_bits(make_bit(unit_id) | get_passengers(game, unit_id)):
                destroy_unit(game, scenario, log, forfeited_unit, forfeited_unit)
    score_objectives(game, scenario, log, workspace)
    finish_if_wiped_out(game, log)
    if not game.over:
        finish_game(game, log, game.score[0] - game.score[1])


@compiled
def end_turn(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Reset the active side's weapons and decrement its timers, then start the next turn or end the game."""
    for unit_id in iterate_bits(get_alive_mask(game) & get_side_mask(game.active_side)):
        unit = game.units[unit_id]
        unit.used, unit.fired = unit.spent, 0
        unit.shaken, unit.stunned = max(unit.shaken - 1, 0), max(unit.stunned - 1, 0)
        unit.evading = max(unit.evading - 1, 0)
        game.weakened &= ~((unit.shaken + unit.evading == 0) << unit_id)
    needed_roll = 1 if game.active_side == game.initiative else get_next_round_roll(scenario, game.round)
    if needed_roll == 1 or roll_test(game, log, EventKind.ROUND_ROLL, 0, needed_roll):
        begin_turn(game, log, 1 - game.active_side)
    else:
        end_game(game, scenario, log, workspace)


@inlined
def push_next_unit(game: State, step: int, units: int) -> None:
    """Push `step` for the first of `units` in army-list order, and remove that unit from `game.waiting`."""
    unit_id = find_lowest_bit(units)
    game.waiting &= ~make_bit(unit_id)
    push_step(game, step, get_side(unit_id), unit_id)


@inlined
def offer_unit_choice(game: State, step: int, units: int) -> None:
    """Convert the current frame to the decision `step`, in which the active side selects one of `units`."""
    game.current_frame.step, game.current_frame.side = step, game.active_side
    add_unit_actions(game.options, units)


@compiled
def advance_turn(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Execute `Step.NEXT`: schedule the next unit's decision, or advance to the next phase or turn."""
    push_step(game, Step.NEXT, 0, 0)
    own_mask, game.skyfire = get_side_mask(game.active_side), False
    if game.leaving & ~game.on_table:
        game.leaving, game.waiting = 0, game.waiting & own_mask
    if game.phase == Phase.DEPLOYMENT:
        game.initiative = roll_off(game, log)
        begin_turn(game, log, game.initiative)
    elif game.waiting & game.on_table & ~own_mask:
        push_next_unit(game, Step.INTERCEPT, game.waiting & game.on_table & ~own_mask)
    elif game.leaving:
        push_step(game, Step.BOMB, game.active_side, find_lowest_bit(game.leaving))
    elif game.phase == Phase.MOVEMENT:
        offer_unit_choice(game, Step.ACTIVATE, find_movable_units(game))
        if not game.options.count:
            game.phase, game.must_hover = Phase.INTERCEPTION, 0
            game.waiting = scenario.interceptors & game.on_table & ~own_mask if game.arrived & game.on_table else 0
    elif game.phase == Phase.INTERCEPTION:
        game.arrived = 0
        begin_phase(game, log, Phase.SHOOTING, game.on_table & own_mask)
        game.may_fire &= game.waiting | ~own_mask
    elif game.phase == Phase.SHOOTING:
        offer_unit_choice(game, Step.FIRER, find_firers(game, scenario))
        if not game.options.count:
            game.may_fire &= ~own_mask
            begin_phase(game, log, Phase.ASSAULT, find_chargers(game, scenario))
    elif game.waiting & find_chargers(game, scenario):
        push_next_unit(game, Step.CHARGE, game.waiting & find_chargers(game, scenario))
    else:
        end_turn(game, scenario, log, workspace)


@compiled
def find_chargers(game: State, scenario: ScenarioData) -> int:
    """Return the bitset of the active side's infantry and walkers that can charge."""
    mobile_units = game.on_table & get_side_mask(game.active_side) & ~game.immobilised
    chargers = (scenario.infantry | scenario.walkers) & mobile_units
    for walker in iterate_bits(chargers & scenario.walkers):
        chargers &= ~((game.units[walker].stunned > 0) << walker)
    return chargers
