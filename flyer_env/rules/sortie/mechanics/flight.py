"""Entering from Reserve, and a flyer's move: a straight leg, one turn, and another leg."""

from flyer_env.core.board import fits_on_board, place_at_option
from flyer_env.core.decisions import DECLINE, add_move_action, push_step
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import HEADING_X, HEADING_Y, QUARTER_TURN, TOLERANCE
from flyer_env.core.limits import HEADING_COUNT
from flyer_env.jit import compiled, f32, has_bit, inlined
from flyer_env.rules.common.mechanics.entries import EDGE_ENTRY_COUNT, ENTRY_COUNT, offer_entries, offer_reserve
from flyer_env.rules.common.workspace import Workspace

from ..state import ScenarioData, State, Step
from .activation import end_move
from .orders import get_move_allowance

LEG_STEPS = 12
TURN_COUNT = 2 * QUARTER_TURN + 1
TURN_STEPS = 6
JUST_ENTERED = 1  # The frame `mode` of a move that follows an entry.


@compiled
def offer_entry(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Offer the actor's entry points, and staying in Reserve."""
    airborne = has_bit(game.airborne, game.current_frame.actor)
    offer_entries(game, scenario, workspace, ENTRY_COUNT if airborne else EDGE_ENTRY_COUNT, not airborne)
    offer_reserve(game, scenario)


@compiled
def enter_board(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Place the actor at the entry point of `option` and push its move, or leave it in Reserve."""
    side, actor = game.current_frame.side, game.current_frame.actor
    if game.options.actions[option] == DECLINE:
        game.next_side = side  # Staying in Reserve does not pass the turn.
        record_event(log, EventKind.RESERVE, actor, 0, 0, 0)
    else:
        place_at_option(game, scenario, log, EventKind.PLACE, option)
        push_step(game, Step.LEG if has_bit(game.airborne, actor) else Step.MOVE, side, actor).mode = JUST_ENTERED


@inlined
def offer_leg(game: State, scenario: ScenarioData, action: int, heading: int, distance: float) -> None:
    """Offer a straight leg of `distance` along `heading` as `action`, if it ends on the board."""
    unit = game.units[game.current_frame.actor]
    x, y = unit.x + distance * HEADING_X[heading], unit.y + distance * HEADING_Y[heading]
    add_move_action(
        game.options,
        action,
        x,
        y,
        heading,
        fits_on_board(scenario, x, y, scenario.profiles[game.current_frame.actor].radius),
    )


@compiled
def offer_first_legs(game: State, scenario: ScenarioData) -> None:
    """Start a flight, and offer each twelfth of the move as its first leg."""
    unit = game.units[game.current_frame.actor]
    game.move_left = get_move_allowance(scenario, game.current_frame.actor, unit.order)
    game.start_x, game.start_y = unit.x, unit.y
    for step in range(LEG_STEPS + 1 if game.move_left else 1):
        offer_leg(game, scenario, step, unit.heading, game.move_left * f32(step / LEG_STEPS))


@inlined
def get_move_after_leg(game: State, step: int) -> float:
    """Return the movement that remains after a first leg of `step` twelfths."""
    return game.move_left * f32(1 - step / LEG_STEPS)


@compiled
def fly_first_leg(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Move the actor to the turning point and push the turn, or end a flight that has no movement."""
    actor = game.current_frame.actor
    place_at_option(game, scenario, log, EventKind.MOVE, option)
    game.turn_x, game.turn_y = game.units[actor].x, game.units[actor].y
    if game.move_left:
        game.move_left = get_move_after_leg(game, game.options.actions[option])
        push_step(game, Step.TURN, game.current_frame.side, actor)
    else:
        end_move(game, scenario, actor, False)


@compiled
def offer_turns(game: State, scenario: ScenarioData) -> None:
    """Offer the second legs: action 9 × distance step + turn, where turn 0 is 90° left and 4 is straight on."""
    heading = game.units[game.current_frame.actor].heading
    for step in range(TURN_STEPS + 1 if game.move_left > TOLERANCE else 1):
        distance = game.move_left * f32(step / TURN_STEPS)
        for turn in range(TURN_COUNT):
            offer_leg(
                game,
                scenario,
                TURN_COUNT * step + turn,
                (heading + turn - QUARTER_TURN) & (HEADING_COUNT - 1),
                distance,
            )


@compiled
def fly_second_leg(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Move the actor to the destination of `option`, and end its move."""
    place_at_option(game, scenario, log, EventKind.MOVE, option)
    end_move(game, scenario, game.current_frame.actor, False)
