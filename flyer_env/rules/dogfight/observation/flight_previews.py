"""Previews of legs: the outcome if the move ended there, and the best continuation."""

from typing import Any

from flyer_env.core.board import get_ground_mask, measure_gap
from flyer_env.core.decisions import DECLINE
from flyer_env.core.geometry import FAR, TOLERANCE, compute_length
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import (
    ONE,
    ZERO,
    compiled,
    copy_record,
    count_bits,
    f32,
    get_bit_float,
    has_bit,
    iterate_bits,
    reduce_min,
    simd_range,
    where,
)
from flyer_env.rules.common.mechanics.sight import is_in_arc
from flyer_env.rules.common.observation.attack_runs import evaluate_approaches, evaluate_attack_runs
from flyer_env.rules.common.observation.candidate_ground import evaluate_flak
from flyer_env.rules.common.observation.preview_rows import copy_candidate_features, copy_destination, set_candidate
from flyer_env.rules.common.workspace import reset_candidates

from ..features import Preview
from ..mechanics.flak import enters_range, find_enemy_flak, has_flak_volley
from ..mechanics.flight import (
    LOAD_IN_FLIGHT,
    STEPS_RIGHT,
    TURN_COST,
    UNLOAD_IN_FLIGHT,
    compute_move_left,
    count_turns,
    decode_leg,
)
from ..mechanics.odds import compute_firepower, get_living_models, get_shot_kind
from ..mechanics.sight import can_snap_fire, compute_model_range, compute_snap_range, find_armed_models
from ..mechanics.transport import AIR_CARGO_COST
from ..state import SNAP_RANGE, Component, Phase, ScenarioData, Shot, State, Workspace
from .cargo_previews import evaluate_cargo, evaluate_pickups, preview_cargo_actions
from .values import (
    begin_unit_row,
    compute_volley_value,
    convert_reaction_dice,
    copy_fight_features,
    count_models_in_range,
    evaluate_fights,
    look_up_volley,
    tabulate_dice,
    tabulate_values,
)

EFFECTIVE_RANGE_FRACTION = f32(0.75)  # The fraction of a flyer's range within which most of its models can fire.


@compiled
def evaluate_flak_fire(game: State, scenario: ScenarioData, workspace: Workspace, flyer: int) -> None:
    """Compute each candidate's expected loss to flak, model by model.

    `overwatch_risk` covers the whole path. `threat` and `later_threat` cover the destination, in this Shooting phase
    and in the next turn.
    """
    candidates, mover = workspace.candidates, game.units[flyer]
    for flak in iterate_bits(find_enemy_flak(game, scenario, flyer)):
        unit, models = game.units[flak], find_armed_models(game, scenario, flak, flyer)
        min_gap = measure_gap(game, scenario, flak, flyer) - game.move_left - TOLERANCE
        if not models or (min_gap > scenario.profiles[flak].air_range and not unit.tracking):
            continue
        model_count, provoked = count_bits(models), has_bit(game.provoked, flak)
        has_volley = has_flak_volley(game, flak, flyer)
        may_snap = can_snap_fire(game, scenario, flak, flyer) and (provoked or min_gap <= SNAP_RANGE)
        will_shoot = has_bit(game.may_fire & ~game.may_overwatch, flak)
        count_models_in_range(game, scenario, workspace, flak, models, flyer, has_volley or may_snap)
        shot = get_shot_kind(game, flak) if will_shoot else Shot.FLAK
        tabulate_values(game, scenario, workspace, flak, models, flyer, shot)
        for candidate in simd_range(candidates.count):
            loss = look_up_volley(workspace, workspace.count_at_end[candidate], model_count)
            candidates.threat[candidate] += loss * f32(will_shoot)
            candidates.later_threat[candidate] += loss
        if has_volley:
            tabulate_dice(game, scenario, workspace, flak, models, flyer)
            for candidate in simd_range(candidates.count):
                dice = look_up_volley(workspace, workspace.count_on_path[candidate], model_count)
                candidates.overwatch_risk[candidate] += dice
        if may_snap:
            reach = compute_snap_range(scenario, flak, flyer)
            for candidate in simd_range(candidates.count):
                x, y = candidates.x[candidate], candidates.y[candidate]
                will_snap = enters_range(reach, unit.x, unit.y, mover.x, mover.y, x, y) | provoked
                candidates.overwatch_risk[candidate] += where(will_snap, workspace.count_on_path[candidate], ZERO)
    convert_reaction_dice(game, scenario, workspace, flyer)


@compiled
def evaluate_ground_attack(game: State, scenario: ScenarioData, workspace: Workspace, flyer: int, enemy: int) -> None:
    """Raise each candidate's `ground_damage` to that of firing at `enemy`, with range checked per model."""
    candidates, profile = workspace.candidates, scenario.profiles[flyer]
    models = find_armed_models(game, scenario, flyer, enemy)
    x, y, reach = game.units[enemy].x, game.units[enemy].y, compute_model_range(scenario, flyer, 0, enemy)
    tabulate_values(game, scenario, workspace, flyer, models, enemy, Shot.SHOOTING)
    for candidate in simd_range(candidates.count):
        dx, dy = x - candidates.x[candidate], y - candidates.y[candidate]
        ahead = dx * candidates.ahead_x[candidate] + dy * candidates.ahead_y[candidate]
        right = dx * candidates.ahead_y[candidate] - dy * candidates.ahead_x[candidate]
        in_range_count = ahead * ZERO
        for model in iterate_bits(models):
            lateral, forward = right - profile.offset_right[model], ahead - profile.offset_ahead[model]
            in_range_count += where(lateral * lateral + forward * forward <= reach * reach, ONE, ZERO)
        in_arc = is_in_arc(profile.weapons[Component.MAIN], ahead, compute_length(dx, dy))
        value = where(in_arc, look_up_volley(workspace, in_range_count, count_bits(models)), ZERO)
        is_better = value > candidates.ground_damage[candidate]
        candidates.flak_damage[candidate] = where(
            is_better, value * get_bit_float(scenario.flak, enemy), candidates.flak_damage[candidate]
        )
        candidates.ground_damage[candidate] = max(candidates.ground_damage[candidate], value)


@compiled
def evaluate_ground_targets(game: State, scenario: ScenarioData, workspace: Workspace, flyer: int) -> None:
    """Compute each candidate's `ground_damage`, `later_damage` and `enemy_distance`.

    `later_damage` is the best target that `flyer` can still turn towards and approach. In the Assault phase it refers
    to the next turn.
    """
    candidates, profile, can_fire = workspace.candidates, scenario.profiles[flyer], game.phase == Phase.MOVEMENT
    guns, firepower = (
        profile.weapons[Component.MAIN],
        compute_firepower(game, scenario, flyer, get_living_models(game, flyer)),
    )
    for candidate in simd_range(candidates.count):
        candidates.enemy_distance[candidate] = FAR
    for enemy in iterate_bits(get_ground_mask(game) & get_enemy_mask(flyer)):
        x, y, radii = game.units[enemy].x, game.units[enemy].y, profile.radius + scenario.profiles[enemy].radius
        value, min_gap = compute_volley_value(game, scenario, firepower, enemy, Shot.SHOOTING), FAR
        for candidate in simd_range(candidates.count):
            dx, dy = x - candidates.x[candidate], y - candidates.y[candidate]
            distance = compute_length(dx, dy)
            ahead = dx * candidates.ahead_x[candidate] + dy * candidates.ahead_y[candidate]
            arc_limit, gap = guns.cone * distance, distance - radii
            turns = where(ahead < arc_limit, ONE, ZERO) + where(ahead < ZERO, ONE, ZERO)
            turns += where(ahead < -arc_limit, ONE, ZERO)
            turn_cost = TURN_COST * max(turns - where(can_fire, workspace.free_turns[candidate], ONE), ZERO)
            available_move = where(can_fire, workspace.future_move[candidate], profile.move)
            is_reachable = max(gap - guns.range * EFFECTIVE_RANGE_FRACTION, ZERO) + turn_cost <= available_move
            reachable_value = where(is_reachable, value, ZERO)
            candidates.later_damage[candidate] = max(candidates.later_damage[candidate], reachable_value)
            candidates.enemy_distance[candidate] = min(candidates.enemy_distance[candidate], gap)
            min_gap = min(min_gap, reduce_min(gap))
        if can_fire and value and min_gap <= guns.range + TOLERANCE:
            evaluate_ground_attack(game, scenario, workspace, flyer, enemy)


@compiled
def preview_legs(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any]) -> None:
    """Write the previews of a `LEG` decision."""
    options, candidates = game.options, workspace.candidates
    side, actor = game.current_frame.side, game.current_frame.actor
    unit, is_transport = game.units[actor], has_bit(scenario.transports, actor)
    passengers = evaluate_pickups(game, scenario, workspace, actor) if is_transport else 0
    begin_unit_row(game, scenario, workspace.row, 0, actor, unit.order)
    for option in range(options.count):
        action = options.actions[option]
        set_candidate(candidates, option, options.x[option], options.y[option], options.heading[option], ZERO)
        keeps_free_turn = options.heading[option] == unit.heading and action != DECLINE and not game.has_turned
        # Until the lengths are computed below, these two arrays hold the leg's budget and distance index.
        workspace.future_move[option], workspace.distance_flown[option] = decode_leg(game, action)
        workspace.free_turns[option] = f32(keeps_free_turn)
    reset_candidates(candidates, options.count)
    for candidate in simd_range(options.count):
        budget, distance_index = workspace.future_move[candidate], workspace.distance_flown[candidate]
        workspace.future_move[candidate] = compute_move_left(budget, distance_index)
    evaluate_ground_targets(game, scenario, workspace, actor)
    evaluate_flak_fire(game, scenario, workspace, actor)
    evaluate_flak(game, scenario, candidates, actor)
    second_move = scenario.profiles[actor].move if game.phase == Phase.MOVEMENT else ZERO
    for candidate in simd_range(options.count):
        workspace.move_left[candidate], workspace.pickup[candidate] = workspace.future_move[candidate], ZERO
        dx, dy = candidates.x[candidate] - unit.x, candidates.y[candidate] - unit.y
        workspace.distance_flown[candidate] = compute_length(dx, dy)
        workspace.future_move[candidate] += second_move
    evaluate_fights(game, scenario, workspace, actor)
    if is_transport:
        evaluate_cargo(game, scenario, workspace, actor, passengers)
    value = workspace.row[0].value
    for option in range(options.count):
        copy_record(rows[option], workspace.row[0])
        row: Preview = rows[option]
        action, move_left = options.actions[option], workspace.move_left[option]
        copy_candidate_features(scenario, row, candidates, option, value)
        copy_destination(scenario, row, side, candidates, option)
        copy_fight_features(row, workspace, option)
        row.distance = workspace.distance_flown[option] * scenario.per_length
        row.move_left, row.declines = move_left * scenario.per_length, f32(action == DECLINE)
        row.turn_cost = f32(count_turns(STEPS_RIGHT[action]))
        if move_left >= AIR_CARGO_COST or action == UNLOAD_IN_FLIGHT:
            row.pickup = workspace.pickup[option]
        else:
            row.objective_gain = ZERO
    if is_transport:
        preview_cargo_actions(game, scenario, workspace, rows, LOAD_IN_FLIGHT, UNLOAD_IN_FLIGHT)


@compiled
def evaluate_future_flight(game: State, scenario: ScenarioData, workspace: Workspace, flyer: int) -> None:
    """Compute the best attack or unloading reachable from each candidate, for a flight that has not started."""
    evaluate_approaches(game, scenario, workspace, flyer, game.waiting)
    evaluate_attack_runs(game, scenario, workspace, flyer, scenario.profiles[flyer].guns, 0, True)
    if has_bit(scenario.transports, flyer):
        evaluate_cargo(game, scenario, workspace, flyer, 0)
