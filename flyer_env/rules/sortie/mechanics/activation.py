"""The Movement phase: alternating activations, and the reactions to a move."""

from flyer_env.core.board import get_alive_mask
from flyer_env.core.decisions import add_unit_actions, push_step, select_next_side
from flyer_env.core.unit_ids import get_side, get_unit_id
from flyer_env.jit import compiled, has_bit, inlined, make_bit

from ..state import Order, ScenarioData, State, Step
from .fights import disengage_unit


@compiled
def offer_movers(game: State) -> None:
    """Offer the next side's units that have yet to move."""
    add_unit_actions(game.options, select_next_side(game, game.waiting & ~game.pinned & get_alive_mask(game)))


@compiled
def activate_unit(game: State, slot: int) -> None:
    """Push the entry or move of the unit in `slot`, and pass the next activation to the other side."""
    side = game.current_frame.side
    actor = get_unit_id(side, slot)
    game.waiting &= ~make_bit(actor)
    game.next_side = 1 - side
    push_step(game, Step.ACTIVATE, 0, 0)
    step = Step.ENTRY if has_bit(game.in_reserve, actor) else Step.LEG if has_bit(game.airborne, actor) else Step.MOVE
    push_step(game, step, side, actor)


@compiled
def end_move(game: State, scenario: ScenarioData, mover: int, charged: bool) -> None:
    """End the mover's engagements, and push the reactions to its move."""
    disengage_unit(game, scenario, mover)
    push_reactions(game, scenario, mover, charged)


@inlined
def push_reactions(game: State, scenario: ScenarioData, mover: int, charged: bool) -> None:
    """Push Overwatch and then, for a mover that survives, its Interceptor shot, Point Defence and bombs."""
    side, order, profile = get_side(mover), game.units[mover].order, scenario.profiles[mover]
    if profile.bombs and order == Order.ADVANCE and has_bit(game.airborne, mover):
        push_step(game, Step.BOMBING_RUN, side, mover)
    if profile.point_defence and order in (Order.ADVANCE, Order.MARCH):
        push_step(game, Step.POINT_DEFENCE, side, mover)
    if has_bit(scenario.interceptors, mover):
        push_step(game, Step.INTERCEPT, side, mover)
    if charged:
        push_step(game, Step.ENGAGE, side, mover)
    push_step(game, Step.OVERWATCH, 1 - side, mover)
