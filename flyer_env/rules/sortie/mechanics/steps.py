"""The state machine: dispatches each step, and each action, to the function that handles it."""

from flyer_env.core.board import place_at_option
from flyer_env.core.decisions import DECLINE, push_step
from flyer_env.core.event_log import EventKind, EventLog
from flyer_env.jit import compiled, iterate_bits
from flyer_env.rules.common.mechanics import deployment
from flyer_env.rules.common.workspace import Workspace

from ..state import Order, ScenarioData, State, Step
from . import activation, combat, end_phase, fights, flight, ground_moves, orders


@compiled
def start_game(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Reset `game`, and push deployment followed by the first round."""
    game.engaged = game.charged = 0
    for unit_id in iterate_bits(scenario.all_units):
        game.units[unit_id].hidden_order, game.units[unit_id].engaged_with = Order.NONE, 0
    deployment.reset_state(game, scenario, log, Order.NONE)
    push_step(game, Step.NEW_ROUND, 0, 0)
    push_step(game, Step.DEPLOY_UNIT, 0, 0)


@compiled
def execute_step(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Run the current step: offer its legal actions, or play it if it is automatic."""
    step = game.current_frame.step
    if step == Step.DEPLOY_UNIT:
        deployment.offer_undeployed_units(game, scenario)
    elif step == Step.DEPLOY:
        deployment.offer_deployment_cells(game, scenario, workspace)
    elif step == Step.NEW_ROUND:
        orders.begin_round(game, scenario, log)
    elif step == Step.ORDER:
        orders.offer_orders(game, scenario)
    elif step == Step.REVEAL:
        orders.reveal_orders(game, scenario, log)
    elif step == Step.ACTIVATE:
        activation.offer_movers(game)
    elif step == Step.ENTRY:
        flight.offer_entry(game, scenario, workspace)
    elif step == Step.LEG:
        flight.offer_first_legs(game, scenario)
    elif step == Step.TURN:
        flight.offer_turns(game, scenario)
    elif step == Step.MOVE:
        ground_moves.offer_ground_moves(game, scenario, workspace)
    elif step == Step.OVERWATCH:
        combat.offer_overwatch(game, scenario)
    elif step == Step.ENGAGE:
        fights.engage_charger(game, scenario, game.current_frame.actor)
    elif step == Step.INTERCEPT:
        combat.offer_interception(game, scenario)
    elif step == Step.FIRING_STAGE:
        combat.begin_firing_stage(game, scenario)
    elif step == Step.FIRER:
        combat.offer_firers(game)
    elif step == Step.FIGHTS:
        fights.resolve_fights(game, scenario, log)
    elif step == Step.END_PHASE:
        end_phase.begin_end_phase(game, scenario)
    elif step == Step.HOVER:
        end_phase.offer_hover(game, scenario, workspace)
    elif step == Step.SCORE:
        end_phase.end_round(game, scenario, log, workspace)
    else:  # TARGET, POINT_DEFENCE or BOMBING_RUN
        combat.offer_targets(game, scenario)


@compiled
def apply_action(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Play the legal option at index `option` of the current decision."""
    step, action = game.current_frame.step, game.options.actions[option]
    if step == Step.DEPLOY_UNIT:
        deployment.choose_undeployed_unit(game, action)
    elif step == Step.DEPLOY:
        place_at_option(game, scenario, log, EventKind.PLACE, option)
    elif step == Step.ORDER:
        orders.give_order(game, action)
    elif step == Step.ACTIVATE:
        activation.activate_unit(game, action)
    elif step == Step.ENTRY:
        flight.enter_board(game, scenario, log, option)
    elif step == Step.LEG:
        flight.fly_first_leg(game, scenario, log, option)
    elif step == Step.TURN:
        flight.fly_second_leg(game, scenario, log, option)
    elif step == Step.MOVE:
        ground_moves.move_on_ground(game, scenario, log, option)
    elif step == Step.OVERWATCH:
        if action != DECLINE:
            combat.declare_overwatch(game, action)
    elif step == Step.INTERCEPT:
        if action != DECLINE:
            combat.declare_interception(game, action)
    elif step == Step.FIRER:
        combat.choose_firer(game, action)
    elif step == Step.HOVER:
        end_phase.choose_hover(game, scenario, log, action)
    else:  # TARGET, POINT_DEFENCE or BOMBING_RUN
        combat.choose_target(game, scenario, log, workspace, action)
