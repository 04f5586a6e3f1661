"""A ground detachment's move, under each order."""

from flyer_env.core.board import place_at_option
from flyer_env.core.decisions import add_move_action
from flyer_env.core.event_log import EventKind, EventLog
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import compiled
from flyer_env.rules.common.mechanics.ground_moves import CHARGE_AT, STAND_STILL, offer_charges, offer_free_moves
from flyer_env.rules.common.workspace import Workspace

from ..state import Order, ScenarioData, State
from .activation import end_move
from .flight import JUST_ENTERED
from .orders import get_move_allowance


@compiled
def offer_ground_moves(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Offer the actor's ground moves. Under Charge, only a move that ends in contact is doubled."""
    actor = game.current_frame.actor
    unit = game.units[actor]
    move = get_move_allowance(scenario, actor, Order.ADVANCE if unit.order == Order.CHARGE else unit.order)
    if move:
        offer_free_moves(game, scenario, workspace, move)
    add_move_action(game.options, STAND_STILL, unit.x, unit.y, unit.heading, True)
    if unit.order == Order.CHARGE:
        offer_charges(
            game,
            scenario,
            workspace,
            get_enemy_mask(actor) & ~unit.engaged_with,
            get_move_allowance(scenario, actor, Order.CHARGE),
        )


@compiled
def move_on_ground(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Play the ground move `option`. Standing still triggers reactions only for a unit that has just entered."""
    action = game.options.actions[option]
    if action != STAND_STILL:
        place_at_option(game, scenario, log, EventKind.MOVE, option)
    if action != STAND_STILL or game.current_frame.mode == JUST_ENTERED:
        end_move(game, scenario, game.current_frame.actor, action >= CHARGE_AT)
