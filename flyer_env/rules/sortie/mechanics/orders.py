"""The Orders phase, and what each order allows."""

import numpy as np

from flyer_env.core.board import get_alive_mask
from flyer_env.core.decisions import push_step
from flyer_env.core.dice import roll_off
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.unit_ids import get_side_mask, get_slot, get_unit_id
from flyer_env.jit import ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.orders import add_order_actions, select_next_actor

from ..state import Order, ScenarioData, State, Step

ALL_ORDERS = 2**Order.NONE - 1


@inlined
def get_move_allowance(scenario: ScenarioData, unit_id: int, order: int) -> float:
    """Return the length of the unit's move under `order`. For Charge, this is the move into contact."""
    move = scenario.profiles[unit_id].move
    if order == Order.FIRST_FIRE:
        return ZERO
    if order == Order.MARCH and has_bit(scenario.infantry, unit_id):
        return move * f32(3)
    return move + move if order in (Order.MARCH, Order.CHARGE) else move


@inlined
def filter_overwatch_units(game: State, scenario: ScenarioData, units: int) -> int:
    """Return `units` without the airborne flyers if `flyer_rules.overwatch` is false."""
    return units if scenario.flyers_may_overwatch else units & ~game.airborne


@compiled
def begin_round(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Reset the per-round state, and push the Orders phase."""
    game.round += 1
    record_event(log, EventKind.ROUND, 0, 0, game.round, 0)
    game.waiting = game.may_fire = get_alive_mask(game)
    game.may_overwatch = filter_overwatch_units(game, scenario, game.may_fire)
    game.charged = game.just_landed = 0
    for unit_id in iterate_bits(get_alive_mask(game)):
        unit = game.units[unit_id]
        unit.order = unit.hidden_order = Order.NONE
        unit.used = 0
    game.next_side = game.initiative
    push_step(game, Step.REVEAL, 0, 0)
    push_step(game, Step.ORDER, 0, 0)


@inlined
def find_legal_orders(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of orders that the unit can take now."""
    if has_bit(game.in_reserve, unit_id):
        ground_orders = make_bit(Order.ADVANCE) | make_bit(Order.MARCH)
        return scenario.reserve_orders if has_bit(game.airborne, unit_id) else ground_orders
    return ALL_ORDERS & ~make_bit(Order.CHARGE) if has_bit(game.airborne, unit_id) else ALL_ORDERS


@compiled
def offer_orders(game: State, scenario: ScenarioData) -> None:
    """Offer the orders of the next waiting unit, if there is one."""
    if select_next_actor(game):
        add_order_actions(game, find_legal_orders(game, scenario, game.current_frame.actor))


@compiled
def give_order(game: State, order: int) -> None:
    """Store `order` as the actor's hidden order, and continue with the next unit."""
    game.units[game.current_frame.actor].hidden_order = order
    game.waiting &= ~make_bit(game.current_frame.actor)
    push_step(game, Step.ORDER, 0, 0)


@compiled
def reveal_orders(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Reveal the orders, roll for Initiative, and push the rest of the round."""
    for side in (game.initiative + 0, 1 - game.initiative):
        for unit_id in iterate_bits(get_alive_mask(game) & get_side_mask(side)):
            unit = game.units[unit_id]
            unit.order = unit.hidden_order
            record_event(log, EventKind.ORDER, unit_id, 0, unit.order, 0)
            if unit.order in (Order.MARCH, Order.CHARGE):
                game.may_fire &= ~make_bit(unit_id)
            if unit.order != Order.FIRST_FIRE or has_bit(game.in_reserve, unit_id):
                game.waiting |= make_bit(unit_id)
    game.may_overwatch = filter_overwatch_units(game, scenario, game.may_fire)
    game.initiative = game.next_side = roll_off(game, log)
    push_round_steps(game)


@inlined
def push_round_steps(game: State) -> None:
    """Push the Movement, Combat and End phases."""
    push_step(game, Step.END_PHASE, 0, 0)
    push_step(game, Step.FIRING_STAGE, 0, 0).mode = Order.ADVANCE
    push_step(game, Step.FIGHTS, 0, 0)
    push_step(game, Step.FIRING_STAGE, 0, 0).mode = Order.FIRST_FIRE
    push_step(game, Step.ACTIVATE, 0, 0)


def mask_hidden_state(games: np.ndarray, side: int) -> None:
    """Clear the orders that are hidden from `side`, in `games`, which are copies of one position."""
    if games["current_frame"]["step"][0] == Step.ORDER:
        games["units"]["hidden_order"][:, get_unit_id(1 - side, 0) : get_unit_id(2 - side, 0)] = Order.NONE


def resample_hidden_state(games: np.ndarray, scenario: ScenarioData, side: int, uniform_samples: np.ndarray) -> None:
    """Sample a legal order for each order hidden from `side`, in `games`, which are copies of one position.

    `uniform_samples` has shape (games, slots), with values in [0, 1).
    """
    game = games[0]
    if game.current_frame.step == Step.ORDER:
        for unit_id in iterate_bits(int(get_alive_mask(game) & ~game.waiting) & get_side_mask(1 - side)):
            orders = np.array([*iterate_bits(find_legal_orders(game, scenario, unit_id))])
            order_indices = (uniform_samples[:, get_slot(unit_id)] * len(orders)).astype(int)
            games["units"]["hidden_order"][:, unit_id] = orders[order_indices]
