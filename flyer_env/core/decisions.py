"""The stack of pending steps, and the list of legal actions that a step fills to ask for a decision."""

from flyer_env.jit import compiled, inlined, iterate_bits

from .state import Frame, LegalActions, State
from .unit_ids import get_side_mask, get_slot

# The action that selects none of the units or weapons on offer.
DECLINE = 95


@compiled
def push_step(game: State, step: int, side: int, actor: int) -> Frame:
    """Push a step, to run before those already pending. Return its frame, for setting a target or a weapon."""
    frame = game.stack[game.depth]
    game.depth += 1
    frame.step, frame.side, frame.actor = step, side, actor
    frame.target = frame.weapon = frame.mode = 0
    return frame


@inlined
def add_action(options: LegalActions, action: int) -> None:
    """Append `action` to the legal actions."""
    options.actions[options.count] = action
    options.count += 1


@inlined
def add_move_action(options: LegalActions, action: int, x: float, y: float, heading: int, is_legal: bool) -> None:
    """Append `action` with its destination, if `is_legal`."""
    # Writing unconditionally avoids an unpredictable branch.
    index = options.count
    options.actions[index], options.x[index], options.y[index], options.heading[index] = action, x, y, heading
    options.count = index + is_legal


@compiled
def add_unit_actions(options: LegalActions, units: int) -> None:
    """Append the army slot of each unit in the bitset `units` as an action."""
    for unit_id in iterate_bits(units):
        add_action(options, get_slot(unit_id))


@compiled
def select_next_side(game: State, candidates: int) -> int:
    """Give the decision to `game.next_side`, or to the other if it has no `candidates`. Return that side's."""
    side = game.next_side if candidates & get_side_mask(game.next_side) else 1 - game.next_side
    game.current_frame.side = side
    return candidates & get_side_mask(side)
