"""Previews of firing: targets, Overwatch and Interceptor shots."""

from flyer_env.core.decisions import DECLINE
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import ONE, ZERO, compiled, has_bit, iterate_bits, make_bit, zero_record
from flyer_env.rules.common.features import Preview
from flyer_env.rules.common.mechanics.sight import get_posture, get_unused_guns
from flyer_env.rules.common.observation.preview_rows import begin_row, write_damage
from flyer_env.rules.common.observation.values import compute_shot_value, compute_volley_value, get_remaining_value
from flyer_env.rules.common.workspace import Workspace

from ..mechanics.combat import get_overwatch_guns
from ..mechanics.odds import compute_expected_wounds
from ..mechanics.sight import can_jink, find_bomb_targets, find_targets, is_obscured
from ..state import Order, ScenarioData, Shot, State, Step
from .candidates import get_guns_for_order


@compiled
def compute_exact_shot_value(
    game: State, scenario: ScenarioData, firer: int, slots: int, target: int, shot: int
) -> float:
    """Return the expected value that the weapons in `slots` destroy, with the modifiers that the dice will have."""
    posture, obscured = get_posture(game, target), is_obscured(game, scenario, firer, target)
    value, airborne, target_can_jink = ZERO, has_bit(game.airborne, firer), can_jink(game, target)
    for slot in iterate_bits(slots):
        weapon = scenario.profiles[firer].weapons[slot]
        wounds = compute_expected_wounds(scenario, weapon, shot, airborne, target, posture, obscured, target_can_jink)
        value += compute_volley_value(game, scenario, firer, slot, target, wounds)
    return min(value, get_remaining_value(game, scenario, target))


@compiled
def write_shot(
    game: State,
    scenario: ScenarioData,
    workspace: Workspace,
    row: Preview,
    firer: int,
    slots: int,
    target: int,
    shot: int,
) -> None:
    """Fill `row` for the weapons in `slots` firing at `target`."""
    write_damage(
        game,
        scenario,
        workspace,
        row,
        firer,
        target,
        compute_exact_shot_value(game, scenario, firer, slots, target, shot),
    )
    if shot == Shot.BOMBING_RUN:
        row.bomb_damage, row.ground_damage = row.ground_damage, ZERO


@compiled
def find_best_target(
    game: State, scenario: ScenarioData, firer: int, slot: int, enemies: int, shot: int
) -> tuple[int, float]:
    """Return the weapon's best target among `enemies` and its value, or (0, 0) if it has none."""
    best_enemy, best = 0, -ONE
    for enemy in iterate_bits(find_targets(game, scenario, firer, make_bit(slot), enemies)):
        value = compute_shot_value(game, scenario, firer, slot, enemy, shot, get_posture(game, enemy))
        if value > best:
            best_enemy, best = enemy, value
    return best_enemy, max(best, ZERO)


@compiled
def preview_shots(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Preview the choice of a target, an Overwatch firer or an Interceptor weapon."""
    options, frame = game.options, game.current_frame
    for option in range(options.count):
        row, action = rows[option], options.actions[option]
        is_overwatch = frame.step == Step.OVERWATCH
        if action == DECLINE:
            zero_record(row)
            if not is_overwatch:
                begin_row(game, scenario, rows, option, frame.actor, game.units[frame.actor].order)
            row.declines = ONE
            continue
        firer = get_unit_id(frame.side, action) if is_overwatch else frame.actor
        begin_row(game, scenario, rows, option, firer, game.units[firer].order)
        slots, target, shot = make_bit(frame.weapon), get_unit_id(1 - frame.side, action), frame.mode
        if is_overwatch:
            slots, target, shot = 0, frame.actor, Shot.OVERWATCH
            for slot in iterate_bits(get_unused_guns(game, scenario, firer)):
                row.later_damage += find_best_target(game, scenario, firer, slot, game.on_table, Shot.COMBAT)[1]
                if has_bit(get_overwatch_guns(game, scenario, firer), slot) and find_targets(
                    game, scenario, firer, make_bit(slot), make_bit(target)
                ):
                    slots |= make_bit(slot)
            row.threat = compute_mover_threat(game, scenario, target, firer)
            row.danger = min(row.threat / row.value, ONE)
        elif frame.step == Step.INTERCEPT:
            slots, shot = make_bit(action), Shot.INTERCEPT
            target = find_best_target(game, scenario, firer, action, game.airborne, shot)[0]
        write_shot(game, scenario, workspace, row, firer, slots, target, shot)


@compiled
def compute_mover_threat(game: State, scenario: ScenarioData, enemy: int, unit_id: int) -> float:
    """Return the expected value of the unit that `enemy`, which has just moved, could destroy this round."""
    threat = ZERO
    for slot in iterate_bits(get_guns_for_order(scenario, enemy, game.units[enemy].order)):
        threat += find_best_target(game, scenario, enemy, slot, make_bit(unit_id), Shot.COMBAT)[1]
    may_bomb = has_bit(game.airborne, enemy) and game.units[enemy].order == Order.ADVANCE
    for slot in iterate_bits(scenario.profiles[enemy].bombs if may_bomb else 0):
        if has_bit(find_bomb_targets(game, scenario, enemy, slot), unit_id):
            threat += compute_shot_value(game, scenario, enemy, slot, unit_id, Shot.COMBAT, get_posture(game, unit_id))
    return threat
