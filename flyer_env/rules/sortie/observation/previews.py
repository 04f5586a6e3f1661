"""One row of features for each legal option."""

from flyer_env.core.board import get_ground_mask, measure_gap
from flyer_env.core.decisions import DECLINE
from flyer_env.core.geometry import compute_length
from flyer_env.core.unit_ids import get_enemy_mask, get_unit_id
from flyer_env.jit import ONE, ZERO, compiled, copy_record, get_bit_float, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.features import Preview
from flyer_env.rules.common.mechanics.ground_moves import CHARGE_AT, STAND_STILL
from flyer_env.rules.common.mechanics.objectives import count_strength
from flyer_env.rules.common.mechanics.sight import get_unused_guns
from flyer_env.rules.common.observation.attack_runs import evaluate_approaches
from flyer_env.rules.common.observation.candidate_fire import evaluate_guns
from flyer_env.rules.common.observation.candidate_ground import evaluate_objectives
from flyer_env.rules.common.observation.preview_rows import (
    begin_row,
    clear_damage,
    copy_candidate_features,
    copy_destination,
    set_candidate,
    set_candidate_to_unit,
    write_action_slots,
)
from flyer_env.rules.common.workspace import CandidateFeatures, Workspace, reset_candidates

from ..mechanics.end_phase import is_over_impassable
from ..mechanics.flight import JUST_ENTERED, get_move_after_leg
from ..mechanics.orders import get_move_allowance
from ..state import Order, ScenarioData, Shot, State, Step
from .candidates import (
    clear_unscored_gain,
    compute_charge_value,
    evaluate_bombs,
    evaluate_interception,
    evaluate_order_runs,
    evaluate_with_threats,
    get_guns_for_order,
)
from .shot_previews import preview_shots


@compiled
def compute_best_charge_value(game: State, scenario: ScenarioData, unit_id: int) -> float:
    """Return the highest charge value among the enemies in charge range, or 0 if there is none."""
    best, found = ZERO, False
    for enemy in iterate_bits(get_ground_mask(game) & get_enemy_mask(unit_id)):
        if measure_gap(game, scenario, unit_id, enemy) <= get_move_allowance(scenario, unit_id, Order.CHARGE):
            value = compute_charge_value(game, scenario, unit_id, enemy)
            best, found = (max(best, value) if found else value), True
    return best


@inlined
def clear_move_effects(
    game: State, scenario: ScenarioData, row: Preview, candidates: CandidateFeatures, candidate: int
) -> None:
    """Remove from the row of standing still the fire that only a move triggers."""
    row.overwatch_risk = ZERO
    if game.units[game.current_frame.actor].order == Order.MARCH:
        clear_damage(row)
    elif has_bit(scenario.interceptors, game.current_frame.actor):
        row.air_damage -= candidates.total[candidate]


@compiled
def preview_moves(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Preview the options that are destinations: deployment, entry, each leg of a flight, and ground moves."""
    options, candidates = game.options, workspace.candidates
    step, side = game.current_frame.step, game.current_frame.side
    actor = game.current_frame.actor
    unit, airborne, count = game.units[actor], has_bit(game.airborne, actor), options.count
    begin_row(game, scenario, workspace.row, 0, actor, unit.order)
    move_after_entry = get_move_allowance(scenario, actor, unit.order) if step == Step.ENTRY else ZERO
    for option in range(count):
        remaining_move = get_move_after_leg(game, options.actions[option]) if step == Step.LEG else move_after_entry
        set_candidate(candidates, option, options.x[option], options.y[option], options.heading[option], remaining_move)
    reset_candidates(candidates, count)
    if airborne and step != Step.TURN:
        evaluate_approaches(game, scenario, workspace, actor, game.waiting)
        evaluate_order_runs(game, scenario, workspace, actor, unit.order, True)
        if has_bit(scenario.hoverers, actor):
            evaluate_objectives(game, scenario, workspace, actor)
            clear_unscored_gain(game, scenario, candidates, actor)
    else:
        evaluate_with_threats(
            game, scenario, workspace, actor, get_guns_for_order(scenario, actor, unit.order), airborne
        )
        if airborne and unit.order == Order.ADVANCE:
            evaluate_bombs(game, scenario, candidates, actor)
        if has_bit(scenario.interceptors, actor):
            evaluate_interception(game, scenario, candidates, actor)
    value = workspace.row[0].value
    distance_scale = scenario.per_length if has_bit(game.on_table, actor) else ZERO
    for option in range(count):
        copy_record(rows[option], workspace.row[0])
        row, action = rows[option], options.actions[option]
        if action == DECLINE and step == Step.ENTRY:
            row.declines = ONE
            continue
        copy_candidate_features(scenario, row, candidates, option, value)
        copy_destination(scenario, row, side, candidates, option)
        row.distance = compute_length(candidates.x[option] - unit.x, candidates.y[option] - unit.y) * distance_scale
        if step == Step.DEPLOY:
            row.overwatch_risk = ZERO
        elif step == Step.MOVE and action == STAND_STILL:
            row.declines = ONE
            if game.current_frame.mode != JUST_ENTERED:
                clear_move_effects(game, scenario, row, candidates, option)
        elif step == Step.MOVE and action >= CHARGE_AT:
            target = get_unit_id(1 - side, action - CHARGE_AT)
            row.fight = compute_charge_value(game, scenario, actor, target)
            row.flak_damage = row.fight * get_bit_float(scenario.flak, target)


@compiled
def write_march_fire(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write the Point Defence damage of a ground detachment's March option, after `evaluate_with_threats`."""
    candidates, actor = workspace.candidates, game.current_frame.actor
    reset_candidates(candidates, game.options.count)
    guns, enemies = get_guns_for_order(scenario, actor, Order.MARCH), game.on_table & get_enemy_mask(actor)
    evaluate_guns(game, scenario, candidates, actor, guns, Shot.COMBAT, enemies, True)
    for option in range(game.options.count):
        if game.options.actions[option] == Order.MARCH:
            row = rows[option]
            row.ground_damage, row.air_damage = candidates.ground_damage[option], candidates.air_damage[option]
            row.flak_damage, row.later_damage = candidates.flak_damage[option], candidates.later_damage[option]


@compiled
def preview_orders(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Preview each order that the actor can take."""
    options, candidates, actor = game.options, workspace.candidates, game.current_frame.actor
    airborne, on_table = has_bit(game.airborne, actor), has_bit(game.on_table, actor)
    if airborne:
        evaluate_approaches(game, scenario, workspace, actor, game.waiting)
    else:
        for option in range(options.count):
            remaining_move = (
                ZERO if has_bit(game.pinned, actor) else get_move_allowance(scenario, actor, options.actions[option])
            )
            set_candidate_to_unit(game, scenario, candidates, option, actor, remaining_move)
        reset_candidates(candidates, options.count)
        evaluate_with_threats(game, scenario, workspace, actor, scenario.profiles[actor].guns, False)
    for option in range(options.count):
        row, order = rows[option], options.actions[option]
        begin_row(game, scenario, rows, option, actor, order)
        if airborne:
            set_candidate_to_unit(game, scenario, candidates, 0, actor, get_move_allowance(scenario, actor, order))
            reset_candidates(candidates, 1)
            if order == Order.FIRST_FIRE and on_table:
                evaluate_with_threats(game, scenario, workspace, actor, scenario.profiles[actor].guns, True)
            else:
                evaluate_order_runs(game, scenario, workspace, actor, order, on_table)
        copy_candidate_features(scenario, row, candidates, 0 if airborne else option, row.value)
        if order == Order.FIRST_FIRE and on_table:
            row.overwatch_risk = ZERO
        row.distance = get_move_allowance(scenario, actor, order) * scenario.per_length
        if not airborne and order in (Order.MARCH, Order.CHARGE):
            clear_damage(row)
            row.later_damage = ZERO
        if order == Order.CHARGE:
            row.fight = compute_best_charge_value(game, scenario, actor)
    if not airborne and scenario.profiles[actor].point_defence and not has_bit(game.pinned, actor):
        write_march_fire(game, scenario, workspace, rows)


@inlined
def are_identical_in_reserve(game: State, scenario: ScenarioData, first: int, second: int) -> bool:
    """Return whether two units are off the board with the same kind, wounds and order, so have the same preview."""
    first_unit, second_unit = game.units[first], game.units[second]
    same_kind = scenario.profiles[first].first_identical == scenario.profiles[second].first_identical
    return (
        same_kind
        and not game.on_table & (make_bit(first) | make_bit(second))
        and (first_unit.wounds, first_unit.order) == (second_unit.wounds, second_unit.order)
    )


@compiled
def preview_units(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Preview the choice of the next detachment to deploy, move or fire."""
    options, candidates, step = game.options, workspace.candidates, game.current_frame.step
    for option in range(options.count):
        unit_id = get_unit_id(game.current_frame.side, options.actions[option])
        order, airborne = game.units[unit_id].order, has_bit(game.airborne, unit_id)
        if option and are_identical_in_reserve(
            game, scenario, unit_id, get_unit_id(game.current_frame.side, options.actions[option - 1])
        ):
            copy_record(rows[option], rows[option - 1])
            continue
        begin_row(game, scenario, rows, option, unit_id, order)
        if step == Step.DEPLOY_UNIT:
            continue
        remaining_move = get_move_allowance(scenario, unit_id, order) if step == Step.ACTIVATE else ZERO
        set_candidate_to_unit(game, scenario, candidates, 0, unit_id, remaining_move)
        reset_candidates(candidates, 1)
        if airborne and step == Step.ACTIVATE:
            evaluate_approaches(game, scenario, workspace, unit_id, game.waiting)
            evaluate_order_runs(game, scenario, workspace, unit_id, order, has_bit(game.on_table, unit_id))
        else:
            guns = get_guns_for_order(scenario, unit_id, order) & get_unused_guns(game, scenario, unit_id)
            evaluate_with_threats(game, scenario, workspace, unit_id, guns, airborne)
        copy_candidate_features(scenario, rows[option], candidates, 0, rows[option].value)
        if order == Order.CHARGE:
            rows[option].fight = compute_best_charge_value(game, scenario, unit_id)


@compiled
def preview_hover(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Preview hovering. Nothing fires in the End phase, so the only damage is `later_damage`, on ground targets."""
    actor, crashes = game.current_frame.actor, is_over_impassable(game, scenario, game.current_frame.actor)
    for option in range(2):
        begin_row(game, scenario, rows, option, actor, Order.NONE)
    set_candidate_to_unit(game, scenario, workspace.candidates, 0, actor, ZERO)
    reset_candidates(workspace.candidates, 1)
    evaluate_with_threats(game, scenario, workspace, actor, 0, False)
    if game.round < scenario.rounds and not crashes:
        guns, targets = scenario.profiles[actor].guns, get_ground_mask(game) & get_enemy_mask(actor)
        evaluate_guns(game, scenario, workspace.candidates, actor, guns, Shot.COMBAT, targets, True)
    copy_candidate_features(scenario, rows[0], workspace.candidates, 0, rows[0].value)
    clear_damage(rows[0])
    if crashes:
        rows[0].threat, rows[0].danger, rows[0].objective_gain = rows[0].value, ONE, ZERO
    rows[1].declines = ONE


@compiled
def write_previews(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write one row of `rows` for each legal option."""
    count_strength(game, scenario, workspace)
    step = game.current_frame.step
    if step == Step.ORDER:
        preview_orders(game, scenario, workspace, rows)
    elif step in (Step.DEPLOY_UNIT, Step.ACTIVATE, Step.FIRER):
        preview_units(game, scenario, workspace, rows)
    elif step in (Step.DEPLOY, Step.ENTRY, Step.LEG, Step.TURN, Step.MOVE):
        preview_moves(game, scenario, workspace, rows)
    elif step == Step.HOVER:
        preview_hover(game, scenario, workspace, rows)
    else:
        preview_shots(game, scenario, workspace, rows)
    write_action_slots(game, rows)
