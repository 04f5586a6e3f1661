"""What `sortie` adds to the common observation."""

from flyer_env.core.board import get_alive_mask
from flyer_env.core.limits import MAX_WEAPONS
from flyer_env.core.unit_ids import get_side_mask, get_slot
from flyer_env.jit import ZERO, compiled, f32, has_bit, iterate_bits, make_bit
from flyer_env.rules.common.features import GameFeatures, ObjectiveFeatures, UnitFeatures
from flyer_env.rules.common.observation.state_features import observe_board
from flyer_env.rules.common.workspace import Workspace

from ..state import Order, ScenarioData, State, Step

ACTOR_STEPS = ~sum(make_bit(step) for step in (Step.DEPLOY_UNIT, Step.ACTIVATE, Step.FIRER))
TARGET_STEPS = sum(make_bit(step) for step in (Step.TARGET, Step.POINT_DEFENCE, Step.BOMBING_RUN))


@compiled
def observe_state(
    game: State,
    scenario: ScenarioData,
    workspace: Workspace,
    features: list[GameFeatures],
    units: list[list[UnitFeatures]],
    objectives: list[ObjectiveFeatures],
) -> None:
    """Write the common features, the deciding side's own hidden orders, `move_left` and `weapon`."""
    row, step = features[0], game.current_frame.step
    scorings_left = 0 if game.over else scenario.rounds - max(game.round - 1, 0)
    observe_board(game, scenario, workspace, features, units, objectives, ACTOR_STEPS, scorings_left)
    if step == Step.ORDER:  # A side observes its own orders before they are revealed.
        for unit_id in iterate_bits(get_alive_mask(game) & get_side_mask(game.current_frame.side)):
            order = game.units[unit_id].hidden_order
            units[0][get_slot(unit_id)].order[order & 3] = f32(order != Order.NONE)
    row.move_left = game.move_left * scenario.per_length if step in (Step.LEG, Step.TURN) else ZERO
    row.weapon = game.current_frame.weapon / MAX_WEAPONS if has_bit(TARGET_STEPS, step) else 0
