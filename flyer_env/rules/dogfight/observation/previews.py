"""Dispatch of previews, which are one row of features per legal option."""

from typing import Any

from flyer_env.core.board import get_ground_mask
from flyer_env.core.decisions import DECLINE
from flyer_env.core.geometry import compute_length
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import ONE, ZERO, compiled, copy_record, f32, has_bit, simd_range
from flyer_env.rules.common.mechanics.ground_moves import STAND_STILL
from flyer_env.rules.common.mechanics.objectives import count_strength
from flyer_env.rules.common.observation.candidate_ground import evaluate_objectives
from flyer_env.rules.common.observation.preview_rows import (
    copy_candidate_features,
    copy_destination,
    set_candidate,
    set_candidate_to_unit,
    write_action_slots,
)
from flyer_env.rules.common.workspace import reset_candidates

from ..features import Preview
from ..mechanics.ground_moves import LOAD_ON_GROUND, UNLOAD_ON_GROUND
from ..mechanics.orders import get_move_allowance
from ..state import Phase, ScenarioData, State, Step, Workspace
from .cargo_previews import preview_cargo_actions, preview_passengers
from .flight_previews import evaluate_future_flight, preview_legs
from .ground_previews import (
    compute_charge_range,
    compute_damage_scale,
    evaluate_ground_candidates,
    evaluate_snap_fire,
    preview_orders,
    scale_damage,
)
from .shot_previews import preview_shots
from .values import begin_unit_row, copy_fight_features, evaluate_fights


@compiled
def evaluate_destinations(game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int, count: int) -> None:
    """Compute the features of the first `count` candidates, which must have equal `remaining_move`."""
    candidates, is_airborne = workspace.candidates, has_bit(game.airborne, unit_id)
    assault_move = compute_charge_range(game, scenario, unit_id, game.units[unit_id].order)
    if is_airborne:
        assault_move = scenario.profiles[unit_id].move
    reset_candidates(candidates, count)
    for candidate in simd_range(count):
        workspace.future_move[candidate] = candidates.remaining_move[0] + assault_move
    evaluate_fights(game, scenario, workspace, unit_id)
    if is_airborne:
        evaluate_future_flight(game, scenario, workspace, unit_id)
    else:
        evaluate_ground_candidates(game, scenario, workspace, unit_id)


@compiled
def preview_destinations(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any]) -> None:
    """Write the previews of a `DEPLOY`, `ENTRY`, `EXIT` or `MOVE` decision."""
    options, candidates = game.options, workspace.candidates
    step, side, actor = game.current_frame.step, game.current_frame.side, game.current_frame.actor
    unit, is_move = game.units[actor], step == Step.MOVE
    begin_unit_row(game, scenario, workspace.row, 0, actor, unit.order)
    will_move = step == Step.ENTRY or has_bit(game.airborne, actor)
    remaining_move = get_move_allowance(scenario, actor, unit.order) if will_move else ZERO
    for option in range(options.count):
        set_candidate(candidates, option, options.x[option], options.y[option], options.heading[option], remaining_move)
    evaluate_destinations(game, scenario, workspace, actor, options.count)
    if is_move:
        evaluate_snap_fire(game, scenario, workspace, actor)
    value = workspace.row[0].value
    scale = compute_damage_scale(game, scenario, actor, unit.order)
    per_length = scenario.per_length if is_move else ZERO
    for option in range(options.count):
        copy_record(rows[option], workspace.row[0])
        row: Preview = rows[option]
        if options.actions[option] == DECLINE and not is_move:
            row.declines = ONE
            continue
        copy_candidate_features(scenario, row, candidates, option, value)
        copy_destination(scenario, row, side, candidates, option)
        copy_fight_features(row, workspace, option)
        scale_damage(row, scale)
        row.distance = compute_length(candidates.x[option] - unit.x, candidates.y[option] - unit.y) * per_length
        row.declines = f32(is_move & (options.actions[option] == STAND_STILL))
    if is_move and has_bit(scenario.transports, actor):
        preview_cargo_actions(game, scenario, workspace, rows, LOAD_ON_GROUND, UNLOAD_ON_GROUND)


@compiled
def preview_units(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any]) -> None:
    """Write the previews of `DEPLOY_UNIT` or `ACTIVATE`. No enemy moves in between, so fire features are omitted."""
    candidates = workspace.candidates
    for option in range(game.options.count):
        unit_id = get_unit_id(game.current_frame.side, game.options.actions[option])
        order = game.units[unit_id].order
        begin_unit_row(game, scenario, rows, option, unit_id, order)
        row: Preview = rows[option]
        row.distance = get_move_allowance(scenario, unit_id, order) * scenario.per_length
        if game.current_frame.step == Step.ACTIVATE and has_bit(get_ground_mask(game), unit_id):
            set_candidate_to_unit(game, scenario, candidates, 0, unit_id, get_move_allowance(scenario, unit_id, order))
            reset_candidates(candidates, 1)
            evaluate_objectives(game, scenario, workspace, unit_id)
            copy_candidate_features(scenario, row, candidates, 0, row.value)
        if game.phase == Phase.ASSAULT:
            set_candidate_to_unit(game, scenario, candidates, 0, unit_id, ZERO)
            reset_candidates(candidates, 1)
            for candidate in simd_range(1):
                workspace.future_move[candidate] = scenario.profiles[unit_id].move
            evaluate_fights(game, scenario, workspace, unit_id)
            copy_fight_features(row, workspace, 0)


@compiled
def write_previews(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any]) -> None:
    """Write one row of `rows` per legal option of the current decision."""
    count_strength(game, scenario, workspace)
    step = game.current_frame.step
    if step == Step.LEG:
        preview_legs(game, scenario, workspace, rows)
    elif step == Step.ORDER:
        preview_orders(game, scenario, workspace, rows)
    elif step in (Step.DEPLOY_UNIT, Step.ACTIVATE):
        preview_units(game, scenario, workspace, rows)
    elif step in (Step.LOAD, Step.UNLOAD):
        preview_passengers(game, scenario, workspace, rows)
    elif step in (Step.FIRER, Step.TARGET, Step.OPPONENT):
        preview_shots(game, scenario, workspace, rows)
    else:
        preview_destinations(game, scenario, workspace, rows)
    write_action_slots(game, rows)
