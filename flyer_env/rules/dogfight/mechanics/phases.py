"""The phase sequence of a turn, and the Rally phase."""

from flyer_env.core.board import finish_game, get_alive_mask
from flyer_env.core.decisions import push_step
from flyer_env.core.dice import roll_die, roll_off
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.state import NOBODY
from flyer_env.core.unit_ids import get_side_mask
from flyer_env.jit import compiled, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.objectives import score_objectives
from flyer_env.rules.common.mechanics.sight import filter_able_to_fire

from ..state import Effect, Order, Phase, ScenarioData, State, Step, Workspace
from .activation import find_movable_units

# By phase: the step that selects the next detachment. The Rally phase has none.
SELECTION_STEPS = (Step.DEPLOY_UNIT, Step.ORDER, Step.ACTIVATE, Step.FIRER, Step.ACTIVATE, Step.OPPONENT)


@inlined
def push_phase_steps(game: State) -> None:
    """Push the steps of the current phase: selection of a detachment, followed by `NEXT_PHASE`."""
    push_step(game, Step.NEXT_PHASE, 0, 0)
    if game.phase != Phase.RALLY:
        push_step(game, SELECTION_STEPS[game.phase], 0, 0)


@compiled
def begin_turn(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Increment the round, and clear the orders and other per-turn state."""
    game.round += 1
    record_event(log, EventKind.ROUND, 0, 0, game.round, 0)
    game.may_fire, game.may_overwatch, game.weakened = scenario.all_units, 0, 0
    for unit_id in iterate_bits(get_alive_mask(game)):
        game.units[unit_id].order, game.units[unit_id].shot_by = Order.NONE, 0
        game.fought[unit_id] = 0


@compiled
def rally_side(game: State, log: EventLog, side: int) -> None:
    """Remove D6 - 1 blast markers from each detachment of `side`. One with none left is no longer broken."""
    for unit_id in iterate_bits(get_alive_mask(game) & get_side_mask(side)):
        unit = game.units[unit_id]
        if unit.markers:
            removed = roll_die(game, log, EventKind.RALLY_ROLL, unit_id, 0) - 1
            if removed:
                unit.markers = max(unit.markers - removed, 0)
                record_event(log, EventKind.EFFECT, unit_id, 0, Effect.RALLIES, unit.markers)
            if not unit.markers:
                game.pinned &= ~make_bit(unit_id)


@compiled
def advance_phase(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Start the next phase. Movement reuses the roll-off of Orders, and close combat that of Assault."""
    game.phase = phase = Phase.ORDERS if game.phase == Phase.RALLY else game.phase + 1
    if phase == Phase.ORDERS:
        begin_turn(game, scenario, log)
    record_event(log, EventKind.PHASE, NOBODY, 0, phase, 0)
    if phase not in (Phase.MOVEMENT, Phase.CLOSE_COMBAT):
        game.initiative = roll_off(game, log)
    game.next_side = game.initiative
    push_phase_steps(game)
    if phase == Phase.ORDERS:
        game.waiting = get_alive_mask(game)
    elif phase == Phase.SHOOTING:
        game.waiting = game.may_fire = filter_able_to_fire(game, game.may_fire)
    elif phase == Phase.CLOSE_COMBAT:
        game.waiting = game.on_table
    elif phase != Phase.RALLY:
        game.waiting = find_movable_units(game, scenario)
    else:
        game.waiting = 0
        rally_side(game, log, game.initiative)
        rally_side(game, log, 1 - game.initiative)
        score_objectives(game, scenario, log, workspace)
        if game.round == scenario.rounds:
            finish_game(game, log, game.score[0] - game.score[1])
