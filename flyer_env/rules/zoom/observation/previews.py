"""Previews: one row of features for each legal option."""

from flyer_env.core.decisions import DECLINE
from flyer_env.core.unit_ids import get_enemy_mask, get_unit_id
from flyer_env.jit import ONE, ZERO, compiled, f32, get_bit_float, has_bit, make_bit
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.mechanics.objectives import count_strength
from flyer_env.rules.common.observation.candidate_fire import evaluate_threats, measure_enemies
from flyer_env.rules.common.observation.preview_rows import set_candidate_to_unit, write_action_slots, write_damage
from flyer_env.rules.common.observation.values import compute_wound_value, get_remaining_value
from flyer_env.rules.common.workspace import reset_candidates

from ..features import Preview
from ..mechanics.assault import compute_melee_wounds, get_charge_roll
from ..mechanics.combat import FIRE_NORMALLY, FIRE_SKYFIRE, can_choose_skyfire
from ..mechanics.odds import TAIL_PROBABILITIES, HitProfile, compute_expected_wounds, get_cover_roll, get_hit_roll
from ..mechanics.shooting import EVADE_ACTION
from ..mechanics.targeting import build_shot_hit, filter_usable_guns, get_available_guns, get_zooming_mask
from ..state import Pace, ScenarioData, State, Step, Workspace
from .candidates import compute_volley_value, find_best_target
from .move_previews import begin_unit_row, get_end_probability, preview_destinations, preview_modes, write_pace


@compiled
def preview_units(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write the previews of a choice of unit to deploy, move or fire with."""
    for option in range(game.options.count):
        unit_id, row = get_unit_id(game.current_frame.side, game.options.actions[option]), rows[option]
        begin_unit_row(game, scenario, rows, option, unit_id)
        if has_bit(game.aboard, unit_id):
            row.boards = ONE + get_bit_float(scenario.flyers, game.units[unit_id].carrier)
        if game.current_frame.step == Step.FIRER:
            target, value = find_best_target(game, scenario, unit_id, False)
            zooming_enemies = get_zooming_mask(game) & get_enemy_mask(unit_id)
            if zooming_enemies and can_choose_skyfire(game, scenario, workspace, unit_id):
                air_target, air_value = find_best_target(game, scenario, unit_id, True)
                target, value = (air_target, air_value) if air_value > value else (target, value)
            if value:
                write_damage(game, scenario, workspace, row, unit_id, target, value)


@compiled
def preview_stances(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Add the firing features to the previews of a `stance` decision.

    Call after `preview_destinations`, which treats firing as a flat-out move of length 0 so that risks are comparable.
    """
    for option in range(game.options.count):
        row, action = rows[option], game.options.actions[option]
        if action >= FIRE_NORMALLY:
            write_pace(row, game.units[game.current_frame.actor].order)
            row.declines, row.skyfire = action == DECLINE, action == FIRE_SKYFIRE
            target, value = find_best_target(game, scenario, game.current_frame.actor, action == FIRE_SKYFIRE)
            row.air_damage = value * get_bit_float(game.airborne, target)
            row.ground_damage = value * get_bit_float(~game.airborne, target)
            row.flak_damage = value * get_bit_float(scenario.flak, target)
            row.kill = value / get_remaining_value(game, scenario, target)


@compiled
def preview_shots(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write the previews of a `bomb`, `intercept`, `target` or `weapon` decision."""
    frame, firer = game.current_frame, game.current_frame.actor
    profile = scenario.profiles[firer]
    for option in range(game.options.count):
        row, action = rows[option], game.options.actions[option]
        begin_unit_row(game, scenario, rows, option, firer)
        if action == DECLINE:
            row.declines = ONE
            continue
        slots, target = make_bit(frame.weapon), get_unit_id(1 - frame.side, action)
        if frame.step == Step.WEAPON:
            slots, target = make_bit(action), frame.target
        elif frame.step != Step.BOMB:
            guns = get_available_guns(game, scenario, firer)
            slots = filter_usable_guns(game, scenario, firer, guns, target, game.skyfire)
        value = compute_volley_value(game, scenario, firer, slots, target, game.skyfire)
        write_damage(game, scenario, workspace, row, firer, target, value)
        row.one_use = slots & ~(profile.missiles | profile.bombs) == 0
        if frame.step == Step.BOMB:
            row.bomb_damage, row.ground_damage = row.ground_damage, ZERO
        elif frame.step == Step.INTERCEPT:
            row.later_damage = profile.ground_punch * f32(game.units[firer].models)


@compiled
def preview_evasion(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write the previews of `evade`: `threat` from the pending hits, `later_threat` from enemies yet to fire."""
    flyer, candidates = game.current_frame.actor, workspace.candidates
    hit = build_shot_hit(game, scenario, game.current_frame.target, game.current_frame.weapon, game.current_frame.actor)
    unit, profile = game.units[flyer], scenario.profiles[flyer]
    set_candidate_to_unit(game, scenario, candidates, 0, flyer, ZERO)
    reset_candidates(candidates, 1)
    enemies = game.on_table & get_enemy_mask(flyer) & (game.waiting | make_bit(game.current_frame.target))
    measure_enemies(game, scenario, candidates, flyer, enemies)
    evaluate_threats(game, scenario, candidates, flyer, True, enemies, 0)
    for option in range(2):
        row, evades = rows[option], option == EVADE_ACTION
        begin_unit_row(game, scenario, rows, option, flyer)
        jink = get_cover_roll(False, evades, unit.order == Pace.FLAT_OUT)
        option_hit = HitProfile(hit.strength, hit.ap, hit.armour, hit.dice, jink)
        wounds_per_hit = compute_expected_wounds(profile, unit.wounds, option_hit)
        row.threat = compute_wound_value(game, scenario, flyer, wounds_per_hit * f32(game.pending_hits))
        row.danger = row.threat / row.value
        row.later_threat = candidates.later_threat[0] * (ONE - get_roll_probability(jink))
        hit_roll = get_hit_roll(profile, evades or has_bit(game.weakened, flyer))
        accuracy_ratio = get_roll_probability(hit_roll) / get_roll_probability(get_hit_roll(profile, False))
        continue_probability = ONE - get_end_probability(scenario, game.round)
        row.later_damage = max(profile.ground_punch, profile.air_punch) * accuracy_ratio * continue_probability
        row.declines = not evades


@compiled
def preview_charges(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write the previews of a `charge` decision, weighted by the probability of reaching each target."""
    charger = game.current_frame.actor
    for option in range(game.options.count):
        row, action = rows[option], game.options.actions[option]
        begin_unit_row(game, scenario, rows, option, charger)
        if action == DECLINE:
            row.declines, row.at_objective = ONE, f32(game.units[charger].near_objectives != 0)
            continue
        target = get_unit_id(1 - game.current_frame.side, action)
        reach_probability = TAIL_PROBABILITIES[1][get_charge_roll(game, scenario, charger, target)]
        wounds_dealt = compute_melee_wounds(game, scenario, charger, target)
        damage_value = reach_probability * compute_wound_value(game, scenario, target, wounds_dealt)
        write_damage(game, scenario, workspace, row, charger, target, damage_value)
        wounds_taken = compute_melee_wounds(game, scenario, target, charger)
        row.threat = reach_probability * compute_wound_value(game, scenario, charger, wounds_taken)
        row.fight, row.ground_damage, row.danger = damage_value - row.threat, ZERO, row.threat / row.value


@compiled
def write_previews(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write one row of `rows` for each legal option of the current decision."""
    count_strength(game, scenario, workspace)
    step = game.current_frame.step
    if step in (Step.DEPLOY_UNIT, Step.ACTIVATE, Step.FIRER):
        preview_units(game, scenario, workspace, rows)
    elif step == Step.MODE:
        preview_modes(game, scenario, workspace, rows)
    elif step in (Step.BOMB, Step.INTERCEPT, Step.TARGET, Step.WEAPON):
        preview_shots(game, scenario, workspace, rows)
    elif step == Step.EVADE:
        preview_evasion(game, scenario, workspace, rows)
    elif step == Step.CHARGE:
        preview_charges(game, scenario, workspace, rows)
    else:
        preview_destinations(game, scenario, workspace, rows)
        if step == Step.STANCE:
            preview_stances(game, scenario, workspace, rows)
    write_action_slots(game, rows)
