"""The start of a game, and dispatch from each `Step` to its legal actions and its state transition."""

from flyer_env.core.decisions import add_unit_actions, push_step, select_next_side
from flyer_env.core.event_log import EventLog
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import ZERO, compiled, has_bit, iterate_bits
from flyer_env.rules.common.mechanics import deployment
from flyer_env.rules.common.mechanics.entries import (
    EDGE_ENTRY_COUNT,
    exit_transport,
    offer_entries,
    offer_exits,
    offer_reserve,
)

from ..state import Order, Phase, ScenarioData, State, Step, Workspace
from . import activation, close_combat, flight, ground_moves, orders, phases, shooting, transport


@compiled
def start_game(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Reset `game`, and push the steps of deployment."""
    for unit_id in iterate_bits(scenario.all_units):
        unit = game.units[unit_id]
        unit.markers = unit.returns = unit.tracking = unit.shot_by = game.fought[unit_id] = 0
    deployment.reset_state(game, scenario, log, Order.NONE)
    game.waiting = game.in_reserve & ~scenario.reserved  # Flyers may deploy too.
    game.phase, game.may_overwatch, game.provoked = Phase.DEPLOYMENT, 0, 0
    phases.push_phase_steps(game)


@compiled
def execute_step(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Add the legal actions of the current step, or run it if it is not a decision."""
    step, actor = game.current_frame.step, game.current_frame.actor
    if step == Step.DEPLOY_UNIT:
        deployment.offer_undeployed_units(game, scenario)
    elif step == Step.DEPLOY:
        activation.offer_deployment(game, scenario, workspace)
    elif step == Step.ORDER:
        orders.offer_orders(game, scenario)
    elif step == Step.ACTIVATE:
        add_unit_actions(game.options, select_next_side(game, game.waiting))
    elif step == Step.ENTRY:
        offer_entries(game, scenario, workspace, EDGE_ENTRY_COUNT, not has_bit(game.airborne, actor))
        offer_reserve(game, scenario)
    elif step == Step.LEG:
        flight.offer_legs(game, scenario, log, workspace)
    elif step == Step.MOVE:
        ground_moves.offer_ground_moves(game, scenario, workspace)
    elif step == Step.LOAD:
        add_unit_actions(game.options, transport.find_loadable_units(game, scenario, actor))
    elif step == Step.UNLOAD:
        add_unit_actions(game.options, transport.find_unloadable_units(game, scenario, workspace, actor))
    elif step == Step.EXIT:
        offer_exits(game, scenario, workspace, ZERO)
    elif step == Step.FIRER:
        shooting.offer_firers(game, scenario)
    elif step == Step.TARGET:
        shooting.offer_targets(game, scenario)
    elif step == Step.OPPONENT:
        close_combat.offer_opponents(game, scenario)
    else:
        phases.advance_phase(game, scenario, log, workspace)


@compiled
def apply_action(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Apply the legal option at index `option` to the current step."""
    step, action = game.current_frame.step, game.options.actions[option]
    if step == Step.DEPLOY_UNIT:
        deployment.choose_undeployed_unit(game, action)
    elif step == Step.ORDER:
        orders.give_order(game, scenario, log, action)
    elif step == Step.ACTIVATE:
        activation.activate_unit(game, scenario, log, action)
    elif step in (Step.DEPLOY, Step.ENTRY):
        activation.apply_placement(game, scenario, log, option)
    elif step == Step.LEG:
        flight.apply_leg(game, scenario, log, workspace, option)
    elif step == Step.MOVE:
        ground_moves.apply_ground_move(game, scenario, log, workspace, option)
    elif step == Step.LOAD:
        transport.load_passenger(game, log, action)
    elif step == Step.UNLOAD:
        push_step(game, Step.EXIT, game.current_frame.side, get_unit_id(game.current_frame.side, action))
    elif step == Step.EXIT:
        exit_transport(game, scenario, log, option)
    elif step == Step.FIRER:
        shooting.choose_firer(game, action)
    elif step == Step.TARGET:
        shooting.apply_target(game, scenario, log, workspace, action)
    else:
        close_combat.resolve_fight(game, scenario, log, workspace, action)
