"""The orders phase, and what each order allows. Orders are visible to both sides."""

from flyer_env.core.decisions import push_step
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.jit import ZERO, compiled, f32, has_bit, inlined, make_bit
from flyer_env.rules.common.mechanics.orders import add_order_actions, select_next_actor

from ..state import Order, ScenarioData, State, Step
from .odds import get_living_models

OVERWATCH_MOVE = f32(5)
MARCH_MULTIPLIER = f32(3)


@inlined
def get_move_allowance(scenario: ScenarioData, unit_id: int, order: int) -> float:
    """Return the length of one move of the unit under `order`."""
    speed = scenario.profiles[unit_id].move
    if order == Order.FLAK:
        return ZERO
    if order == Order.OVERWATCH:
        return min(speed, OVERWATCH_MOVE)
    return speed * MARCH_MULTIPLIER if order == Order.MARCH else speed


@inlined
def has_assault_move(scenario: ScenarioData, unit_id: int, order: int) -> bool:
    """Return whether `order` gives the unit a second move."""
    return order == Order.ASSAULT or (
        order == Order.NORMAL and has_bit(scenario.flyers | scenario.war_engines, unit_id)
    )


@inlined
def get_orders_for_type(scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of orders that the unit's type can take in any state."""
    flak = make_bit(Order.FLAK) * has_bit(scenario.flak, unit_id)
    if has_bit(scenario.flyers | scenario.war_engines, unit_id):
        return make_bit(Order.NORMAL) | flak
    return make_bit(Order.NORMAL) | make_bit(Order.OVERWATCH) | make_bit(Order.ASSAULT) | make_bit(Order.MARCH) | flak


@compiled
def find_legal_orders(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of orders that the unit can take now."""
    orders = get_orders_for_type(scenario, unit_id)
    if not get_living_models(game, unit_id) & scenario.profiles[unit_id].flak_models:
        orders &= ~make_bit(Order.FLAK)
    if not has_bit(game.on_table, unit_id):
        orders &= ~(make_bit(Order.OVERWATCH) | make_bit(Order.FLAK))
    if has_bit(game.aboard, unit_id):
        orders &= ~make_bit(Order.MARCH)
    return orders & (make_bit(Order.NORMAL) | make_bit(Order.MARCH)) if has_bit(game.pinned, unit_id) else orders


@compiled
def offer_orders(game: State, scenario: ScenarioData) -> None:
    """Offer the orders of the next waiting unit, if there is one."""
    if select_next_actor(game):
        add_order_actions(game, find_legal_orders(game, scenario, game.current_frame.actor))


@inlined
def set_order(game: State, scenario: ScenarioData, unit_id: int, order: int) -> None:
    """Set the unit's order, and the fire restrictions that follow from it."""
    profile = scenario.profiles[unit_id]
    game.units[unit_id].order = order
    if order == Order.MARCH or (order == Order.FLAK and profile.armed == profile.flak_models):
        game.may_fire &= ~make_bit(unit_id)
    if order == Order.FLAK:
        game.may_overwatch |= make_bit(unit_id)
    if order == Order.ASSAULT:
        game.weakened |= make_bit(unit_id)


@compiled
def give_order(game: State, scenario: ScenarioData, log: EventLog, order: int) -> None:
    """Give `order` to the actor, and continue with the next unit."""
    actor = game.current_frame.actor
    set_order(game, scenario, actor, order)
    record_event(log, EventKind.ORDER, actor, 0, order, 0)
    game.waiting &= ~make_bit(actor)
    push_step(game, Step.ORDER, 0, 0)
