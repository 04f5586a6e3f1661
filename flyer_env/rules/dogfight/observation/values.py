"""Expected values of volleys and fights for previews, including passengers."""

from typing import Any

from flyer_env.core.board import get_model_position
from flyer_env.core.geometry import FAR, compute_length, measure_to_segment
from flyer_env.jit import (
    ONE,
    ZERO,
    compiled,
    count_bits,
    f32,
    has_bit,
    inlined,
    iterate_bits,
    make_bit,
    reduce_min,
    simd_range,
    where,
)
from flyer_env.rules.common.observation.preview_rows import begin_row

from ..features import Preview
from ..mechanics.close_combat import find_eligible_opponents, get_fight_range
from ..mechanics.odds import compute_firepower, count_dice
from ..mechanics.orders import has_assault_move
from ..mechanics.sight import compute_model_range
from ..state import Order, Phase, ScenarioData, Shot, State, Workspace
from .expected_losses import compute_fight_loss, compute_volley_loss
from .state_features import MARKER_SCALE


@inlined
def compute_volley_value(game: State, scenario: ScenarioData, firepower: int, target: int, shot: int) -> float:
    """Return the expected value that a volley of `firepower` destroys in `target`."""
    return compute_volley_loss(game, scenario, count_dice(game, firepower, target), target, shot)


@compiled
def compute_fight_value(game: State, scenario: ScenarioData, unit_id: int, enemy: int) -> float:
    """Return the expected loss of `enemy` minus that of `unit_id` in a fight between them."""
    return compute_fight_loss(game, scenario, enemy, unit_id) - compute_fight_loss(game, scenario, unit_id, enemy)


@compiled
def tabulate_dice(
    game: State, scenario: ScenarioData, workspace: Workspace, firer: int, models: int, target: int
) -> None:
    """Fill `workspace.volley_table` with dice counts. The bitset `models` must have uniform firepower."""
    subset = 0
    for model in iterate_bits(models):
        subset |= make_bit(model)
        firepower = compute_firepower(game, scenario, firer, subset)
        workspace.volley_table[count_bits(subset)] = count_dice(game, firepower, target)


@compiled
def tabulate_values(
    game: State, scenario: ScenarioData, workspace: Workspace, firer: int, models: int, target: int, shot: int
) -> None:
    """Fill `workspace.volley_table` with expected values. The bitset `models` must have uniform firepower."""
    tabulate_dice(game, scenario, workspace, firer, models, target)
    for count in range(1, count_bits(models) + 1):
        dice = int(workspace.volley_table[count])
        workspace.volley_table[count] = compute_volley_loss(game, scenario, dice, target, shot)


@compiled
def convert_reaction_dice(game: State, scenario: ScenarioData, workspace: Workspace, mover: int) -> None:
    """Convert each candidate's `overwatch_risk` from the total dice rolled at `mover` to the expected loss."""
    candidates, dice, loss = workspace.candidates, ZERO, ZERO
    for candidate in range(candidates.count):
        if candidates.overwatch_risk[candidate]:
            if candidates.overwatch_risk[candidate] != dice:
                dice = candidates.overwatch_risk[candidate]
                loss = compute_volley_loss(game, scenario, int(dice), mover, Shot.SHOOTING)
            candidates.overwatch_risk[candidate] = loss


@inlined
def look_up_volley(workspace: Workspace, count: float, max_count: int) -> float:
    """Return `workspace.volley_table[count]` for each SIMD lane of `count`, or 0 where `count` is 0."""
    value = count * ZERO
    for models in range(1, max_count + 1):
        value = where(count >= f32(models), workspace.volley_table[models], value)
    return value


@compiled
def count_models_in_range(
    game: State, scenario: ScenarioData, workspace: Workspace, firer: int, models: int, mover: int, include_path: bool
) -> None:
    """Fill `workspace.count_at_end` with the number of `models` in range of `mover` at each candidate.

    If `include_path` is true, also fill `workspace.count_on_path`.
    """
    candidates, unit = workspace.candidates, game.units[mover]
    for candidate in simd_range(candidates.count):
        workspace.count_on_path[candidate] = workspace.count_at_end[candidate] = ZERO
    for model in iterate_bits(models):
        x, y = get_model_position(game, scenario, firer, model)
        reach = compute_model_range(scenario, firer, model, mover)
        path_reach = FAR if has_bit(game.units[firer].tracking, model) else reach
        for candidate in simd_range(candidates.count):
            dx, dy = candidates.x[candidate] - x, candidates.y[candidate] - y
            workspace.count_at_end[candidate] += where(dx * dx + dy * dy <= reach * reach, ONE, ZERO)
        for candidate in simd_range(candidates.count * include_path):
            path_distance = measure_to_segment(x, y, unit.x, unit.y, candidates.x[candidate], candidates.y[candidate])
            workspace.count_on_path[candidate] += where(path_distance <= path_reach, ONE, ZERO)


@inlined
def count_moves_before_combat(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the moves that `unit_id` has left this turn, or 0 if the last of them cannot start a fight."""
    order = game.units[unit_id].order
    if not has_assault_move(scenario, unit_id, Order.NORMAL if order == Order.NONE else order):
        return 0
    if game.phase < Phase.MOVEMENT:
        return 2
    return int(game.phase == Phase.MOVEMENT) + int(has_bit(game.waiting, unit_id))


@compiled
def evaluate_fights(game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int) -> None:
    """Compute each candidate's `fight`, `later_fight` and `fight_risk`, given `workspace.future_move`.

    A ground enemy that has not moved yet can avoid a fight. A flyer cannot, and cannot force a second one afterwards.
    """
    is_assault_phase, is_flyer = game.phase == Phase.ASSAULT, has_bit(game.airborne, unit_id)
    candidates, fight_range = workspace.candidates, get_fight_range(game, unit_id)
    for candidate in simd_range(candidates.count):
        workspace.fight[candidate] = workspace.later_fight[candidate] = workspace.fight_risk[candidate] = ZERO
    for enemy in iterate_bits(find_eligible_opponents(game, unit_id)):
        move_count, enemy_unit = count_moves_before_combat(game, scenario, enemy), game.units[enemy]
        enemy_reach = fight_range + f32(move_count) * scenario.profiles[enemy].move if move_count else -FAR
        radii, min_gap = scenario.profiles[unit_id].radius + scenario.profiles[enemy].radius, FAR
        for candidate in simd_range(candidates.count):
            candidates.total[candidate] = gap = (
                compute_length(candidates.x[candidate] - enemy_unit.x, candidates.y[candidate] - enemy_unit.y) - radii
            )
            min_gap = min(min_gap, reduce_min(gap - max(enemy_reach, fight_range + workspace.future_move[candidate])))
        if min_gap > ZERO:
            continue
        value = compute_fight_value(game, scenario, unit_id, enemy)
        is_certain = is_assault_phase and (is_flyer or not move_count)
        for candidate in simd_range(candidates.count):
            gap = candidates.total[candidate]
            will_fight = (gap <= fight_range) & is_certain
            workspace.fight[candidate] += where(will_fight, value, ZERO)
            reachable_value = where(gap <= fight_range + workspace.future_move[candidate], value, ZERO)
            workspace.later_fight[candidate] = max(workspace.later_fight[candidate], reachable_value)
            risk = where(will_fight, ZERO, where(gap <= enemy_reach, -value, ZERO))
            workspace.fight_risk[candidate] = max(workspace.fight_risk[candidate], risk)


@inlined
def copy_fight_features(row: Preview, workspace: Workspace, candidate: int) -> None:
    """Copy the fight features of `candidate` to `row`."""
    row.fight, row.later_fight = workspace.fight[candidate], workspace.later_fight[candidate]
    row.fight_risk = workspace.fight_risk[candidate]


@inlined
def begin_unit_row(game: State, scenario: ScenarioData, rows: list[Any], option: int, unit_id: int, order: int) -> None:
    """Initialise `rows[option]` with the features of `unit_id` under `order`, including its blast markers."""
    begin_row(game, scenario, rows, option, unit_id, order)
    rows[option].markers = f32(game.units[unit_id].markers) * MARKER_SCALE
