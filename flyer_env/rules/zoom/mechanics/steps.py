"""The driver's entry points: start a game, execute a step, and apply an action."""

from flyer_env.core.decisions import DECLINE, add_action, push_step
from flyer_env.core.event_log import EventLog
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import compiled, iterate_bits
from flyer_env.rules.common.mechanics import deployment

from ..state import Pace, Phase, ScenarioData, State, Step, Workspace
from . import assault, combat, flight, movement, shooting, turns


@compiled
def start_game(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Reset `game` to the start of deployment."""
    game.returning = game.arrived = game.leaving = game.immobilised = 0
    game.locked = game.cruised = game.must_hover = 0
    game.phase, game.skyfire = Phase.DEPLOYMENT, False
    for unit_id in iterate_bits(scenario.all_units):
        unit = game.units[unit_id]
        unit.spent = unit.fired = unit.shaken = unit.stunned = unit.evading = 0
    deployment.reset_state(game, scenario, log, Pace.NONE)
    game.active_side, game.may_overwatch = game.initiative, scenario.interceptors
    push_step(game, Step.NEXT, 0, 0)
    push_step(game, Step.DEPLOY_UNIT, 0, 0)


@compiled
def execute_step(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Run the current step, adding its legal actions to `game.options`."""
    step = game.current_frame.step
    if step == Step.NEXT:
        turns.advance_turn(game, scenario, log, workspace)
    elif step == Step.DEPLOY_UNIT:
        deployment.offer_undeployed_units(game, scenario)
    elif step == Step.DEPLOY:
        turns.offer_deployment(game, scenario, workspace)
    elif step == Step.MODE:
        movement.offer_modes(game, scenario, workspace)
    elif step == Step.ENTRY:
        movement.offer_entry(game, scenario, workspace, not movement.is_zooming_entry(game))
    elif step == Step.FLIGHT:
        flight.offer_flights(game, scenario, log, workspace)
    elif step == Step.MOVE:
        movement.offer_moves(game, scenario, workspace)
    elif step == Step.EXIT:
        movement.offer_disembarking(game, scenario, workspace)
    elif step == Step.BOMB:
        combat.offer_bomb_targets(game, scenario, log)
    elif step == Step.STANCE:
        combat.offer_stances(game, scenario, workspace)
    elif step == Step.WEAPON:
        combat.offer_weapons(game, scenario)
    elif step == Step.EVADE:
        add_action(game.options, shooting.EVADE_ACTION)
        add_action(game.options, DECLINE)
    elif step == Step.CHARGE:
        assault.offer_charges(game, scenario, workspace)
    else:  # TARGET or INTERCEPT
        combat.offer_targets(game, scenario)


@compiled
def apply_action(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Apply the legal option at index `option` to the current step."""
    step, action = game.current_frame.step, game.options.actions[option]
    if step == Step.DEPLOY_UNIT:
        deployment.choose_undeployed_unit(game, action)
    elif step == Step.DEPLOY:
        turns.deploy_unit(game, scenario, log, option)
    elif step == Step.ACTIVATE:
        movement.activate_unit(game, scenario, action)
    elif step == Step.MODE:
        movement.choose_mode(game, action)
    elif step == Step.ENTRY:
        movement.enter_board(game, scenario, log, option)
    elif step == Step.FLIGHT:
        flight.apply_flight(game, scenario, log, option)
    elif step == Step.MOVE:
        movement.move_unit(game, scenario, log, workspace, option)
    elif step == Step.BOMB:
        combat.choose_bomb_target(game, scenario, log, workspace, action)
    elif step == Step.FIRER:
        combat.choose_firer(game, action)
    elif step == Step.STANCE:
        combat.choose_stance(game, scenario, log, option)
    elif step == Step.WEAPON:
        combat.choose_weapon(game, scenario, log, workspace, action)
    elif step == Step.EVADE:
        shooting.choose_evasion(game, scenario, log, workspace, action)
    elif action == DECLINE:
        pass
    elif step == Step.EXIT:
        movement.disembark_unit(game, scenario, log, option)
    elif step == Step.CHARGE:
        assault.resolve_charge(game, scenario, log, workspace, option)
    else:  # TARGET or INTERCEPT
        combat.push_weapon_step(game, game.current_frame.actor, get_unit_id(1 - game.current_frame.side, action))
