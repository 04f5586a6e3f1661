"""The observation: the common features and those specific to `dogfight`."""

from typing import Any

from flyer_env.core.board import get_alive_mask
from flyer_env.core.unit_ids import get_side_mask, get_slot
from flyer_env.jit import compiled, f32, get_bit_float, has_bit, iterate_bits, make_bit
from flyer_env.rules.common.features import ObjectiveFeatures
from flyer_env.rules.common.observation.state_features import observe_board

from ..features import GameFeatures, UnitFeatures
from ..state import Phase, ScenarioData, State, Step, Workspace

STEPS_WITH_ACTOR = ~sum(make_bit(step) for step in (Step.DEPLOY_UNIT, Step.ACTIVATE, Step.FIRER))
MOVE_STEPS = sum(make_bit(step) for step in (Step.LEG, Step.MOVE, Step.LOAD, Step.UNLOAD, Step.EXIT))
MARKER_SCALE = f32(1 / 6)


@compiled
def observe_state(
    game: State,
    scenario: ScenarioData,
    workspace: Workspace,
    features: list[Any],
    units: list[list[Any]],
    objectives: list[ObjectiveFeatures],
) -> None:
    """Write the game, unit and objective features from the perspective of the deciding side."""
    scoring_rounds_left = 0 if game.over else scenario.rounds - max(game.round - 1, 0)
    observe_board(game, scenario, workspace, features, units, objectives, STEPS_WITH_ACTOR, scoring_rounds_left)
    for seat in range(2):
        rows, side_mask = units[seat], get_side_mask(game.current_frame.side ^ seat)
        for unit_id in iterate_bits(get_alive_mask(game) & side_mask):
            rows[get_slot(unit_id)].markers = f32(game.units[unit_id].markers) * MARKER_SCALE
        for unit_id in iterate_bits((game.aboard | game.in_reserve) & side_mask):
            unit_row: UnitFeatures = rows[get_slot(unit_id)]
            unit_row.aboard = get_bit_float(game.aboard, unit_id)
            unit_row.delayed = f32(game.units[unit_id].returns > game.round)
    row: GameFeatures = features[0]
    row.assault_phase = f32(game.phase in (Phase.ASSAULT, Phase.CLOSE_COMBAT))
    if has_bit(MOVE_STEPS, game.current_frame.step) and not game.over:
        row.move_left = game.move_left * scenario.per_length
        row.free_turn = f32(game.current_frame.step == Step.LEG and not game.has_turned)
