"""The order decision: each side in turn gives an order to each of its waiting units, in army order."""

from flyer_env.core.decisions import add_action, select_next_side
from flyer_env.jit import find_lowest_bit, inlined, iterate_bits

from ..state import State


@inlined
def select_next_actor(game: State) -> bool:
    """Make the next side's first waiting unit the actor, and return whether there is one."""
    units = select_next_side(game, game.waiting)
    if units:
        game.current_frame.actor = find_lowest_bit(units)
    return units != 0


@inlined
def add_order_actions(game: State, orders: int) -> None:
    """Add each order in the bitset `orders` as a legal action."""
    for order in iterate_bits(orders):
        add_action(game.options, order)
