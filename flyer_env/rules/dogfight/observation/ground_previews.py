"""Previews of orders, and candidate features of ground detachments."""

from typing import Any

from flyer_env.core.board import get_alive_mask, measure_gap
from flyer_env.core.geometry import FAR, TOLERANCE, get_side_sign
from flyer_env.core.unit_ids import get_enemy_mask, get_side, get_slot
from flyer_env.jit import ZERO, compiled, f32, has_bit, inlined, iterate_bits, simd_range, where
from flyer_env.rules.common.observation.candidate_fire import evaluate_threats
from flyer_env.rules.common.observation.preview_rows import (
    copy_candidate_features,
    evaluate_candidates,
    set_candidate_to_unit,
)
from flyer_env.rules.common.state import ShotQuality
from flyer_env.rules.common.workspace import reset_candidates

from ..features import Preview
from ..mechanics.ground_moves import find_snap_firers
from ..mechanics.odds import compute_firepower, get_living_models, reduce_firepower, sum_firepower
from ..mechanics.orders import get_move_allowance, has_assault_move
from ..mechanics.sight import find_armed_models
from ..state import SNAP_RANGE, Order, Phase, ScenarioData, Shot, State, Workspace
from .values import begin_unit_row, compute_volley_value, convert_reaction_dice, count_models_in_range, evaluate_fights


@compiled
def evaluate_ground_candidates(game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int) -> None:
    """Compute the damage, objective and threat features of each candidate for a ground detachment."""
    evaluate_candidates(game, scenario, workspace, unit_id, scenario.profiles[unit_id].guns, ShotQuality.AIMED, False)
    enemies = game.on_table & get_enemy_mask(unit_id)
    evaluate_threats(game, scenario, workspace.candidates, unit_id, False, enemies, game.on_table)


@compiled
def compute_damage_scale(game: State, scenario: ScenarioData, unit_id: int, order: int) -> float:
    """Return the factor that corrects the common damage estimates for `order` and blast markers."""
    profile, models = scenario.profiles[unit_id], get_living_models(game, unit_id)
    if order == Order.MARCH or has_bit(game.pinned, unit_id) or game.phase > Phase.SHOOTING:
        return ZERO
    base_firepower = sum_firepower(profile, models & ~profile.flak_models if order == Order.FLAK else models)
    firepower = reduce_firepower(base_firepower, order, game.units[unit_id].markers)
    scale = f32(firepower) / f32(max(sum_firepower(profile, models), 1))
    return scale * profile.overwatch_multiplier if order in (Order.OVERWATCH, Order.FLAK) else scale


@inlined
def scale_damage(row: Preview, scale: float) -> None:
    """Multiply the ground, air and flak damage of `row` by `scale`."""
    row.ground_damage *= scale
    row.air_damage *= scale
    row.flak_damage *= scale


@inlined
def compute_charge_range(game: State, scenario: ScenarioData, unit_id: int, order: int) -> float:
    """Return the range of a pending Assault move, capped at `SNAP_RANGE`, since snap-fire usually stops more."""
    can_charge = game.phase <= Phase.MOVEMENT and has_assault_move(scenario, unit_id, order)
    return min(scenario.profiles[unit_id].move, SNAP_RANGE) if can_charge else ZERO


@compiled
def evaluate_snap_fire(game: State, scenario: ScenarioData, workspace: Workspace, mover: int) -> None:
    """Set each candidate's `overwatch_risk` to the expected loss of `mover` to snap-fire."""
    candidates = workspace.candidates
    for enemy in iterate_bits(find_snap_firers(game, scenario, mover, game.move_left)):
        models, gaps = find_armed_models(game, scenario, enemy, mover), candidates.gap[get_slot(enemy)]
        count_models_in_range(game, scenario, workspace, enemy, models, mover, False)
        for candidate in simd_range(candidates.count):
            is_in_range = gaps[candidate] <= SNAP_RANGE + TOLERANCE
            candidates.overwatch_risk[candidate] += where(is_in_range, workspace.count_at_end[candidate], ZERO)
    convert_reaction_dice(game, scenario, workspace, mover)


@compiled
def estimate_flak_damage(game: State, scenario: ScenarioData, flak: int) -> float:
    """Return the expected value of one volley at each enemy flyer that could be in range after one move."""
    unit, profile, total = game.units[flak], scenario.profiles[flak], ZERO
    firepower = compute_firepower(game, scenario, flak, get_living_models(game, flak) & profile.flak_models)
    for flyer in iterate_bits(get_alive_mask(game) & game.airborne & get_enemy_mask(flak)):
        gap = scenario.half_depth - unit.y * get_side_sign(get_side(flak))
        if has_bit(game.on_table, flyer):
            gap = measure_gap(game, scenario, flak, flyer)
        if gap <= scenario.profiles[flyer].move + profile.air_range and game.units[flyer].returns <= game.round:
            total += compute_volley_value(game, scenario, firepower, flyer, Shot.FLAK)
    return total


@compiled
def preview_orders(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any]) -> None:
    """Write the previews of an `ORDER` decision."""
    options, candidates, actor = game.options, workspace.candidates, game.current_frame.actor
    for option in range(options.count):
        order = options.actions[option]
        move = get_move_allowance(scenario, game.units[actor].carrier if has_bit(game.aboard, actor) else actor, order)
        set_candidate_to_unit(game, scenario, candidates, option, actor, move)
        workspace.future_move[option] = (
            move + compute_charge_range(game, scenario, actor, order)
            if has_assault_move(scenario, actor, order)
            else -FAR
        )
    reset_candidates(candidates, options.count)
    evaluate_ground_candidates(game, scenario, workspace, actor)
    evaluate_fights(game, scenario, workspace, actor)
    for option in range(options.count):
        order = options.actions[option]
        begin_unit_row(game, scenario, rows, option, actor, order)
        row: Preview = rows[option]
        copy_candidate_features(scenario, row, candidates, option, row.value)
        scale_damage(row, compute_damage_scale(game, scenario, actor, order))
        row.distance = candidates.remaining_move[option] * scenario.per_length
        row.fight, row.fight_risk = workspace.later_fight[option], workspace.fight_risk[option]
        if order == Order.FLAK:
            row.air_damage = estimate_flak_damage(game, scenario, actor)
