"""Previews of shooting and close combat. Positions are fixed, so the expected values are exact."""

from typing import Any

from flyer_env.core.unit_ids import get_enemy_mask, get_unit_id
from flyer_env.jit import ONE, ZERO, compiled, f32, i64, iterate_bits
from flyer_env.rules.common.observation.preview_rows import clear_damage, write_damage

from ..features import Preview
from ..mechanics.fight_odds import compute_expected_kills
from ..mechanics.odds import count_dice, count_markers, get_shot_kind
from ..mechanics.sight import compute_firepower_at
from ..state import ScenarioData, State, Step, Workspace
from .expected_losses import compute_volley_kills, compute_volley_loss
from .ground_previews import scale_damage
from .values import begin_unit_row, compute_fight_value, compute_volley_value


@compiled
def write_shot_features(
    game: State, scenario: ScenarioData, workspace: Workspace, row: Preview, firer: int, target: int
) -> None:
    """Write to `row` the expected damage and blast markers of a volley from `firer` at `target`."""
    firepower, shot = compute_firepower_at(game, scenario, firer, target), get_shot_kind(game, firer)
    dice, models = count_dice(game, firepower, target), game.units[target].models
    kills = compute_volley_kills(game, scenario, dice, target, shot, models)
    value = kills * scenario.profiles[target].model_value
    write_damage(game, scenario, workspace, row, firer, target, value)
    scale_damage(row, compute_volley_loss(game, scenario, dice, target, shot) / value)  # Adds the passengers.
    hit_probability = compute_volley_kills(game, scenario, dice, target, shot, 1)
    destruction_probability = kills - compute_volley_kills(game, scenario, dice, target, shot, models - 1)
    row.suppression = (ONE - hit_probability) * f32(count_markers(firepower, False))
    row.suppression += max(hit_probability - destruction_probability, ZERO) * f32(count_markers(firepower, True))


@compiled
def find_best_target(game: State, scenario: ScenarioData, firer: int) -> int:
    """Return the unit id of the enemy against which the volley of `firer` has the highest expected value."""
    best_enemy, best_value, shot = 0, ZERO, get_shot_kind(game, firer)
    for enemy in iterate_bits(game.on_table & get_enemy_mask(firer)):
        firepower = compute_firepower_at(game, scenario, firer, enemy)
        value = compute_volley_value(game, scenario, firepower, enemy, shot) if firepower else ZERO
        if value > best_value:
            best_enemy, best_value = enemy, value
    return best_enemy


@compiled
def preview_shots(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any]) -> None:
    """Write the previews of a `FIRER`, `TARGET` or `OPPONENT` decision. A firer's row uses its best target."""
    options, frame = game.options, game.current_frame
    for option in range(options.count):
        unit_id, enemy = i64(frame.actor), get_unit_id(1 - frame.side, options.actions[option])
        if frame.step == Step.FIRER:
            unit_id = get_unit_id(frame.side, options.actions[option])
            enemy = find_best_target(game, scenario, unit_id)
        begin_unit_row(game, scenario, rows, option, unit_id, game.units[unit_id].order)
        row: Preview = rows[option]
        if frame.step == Step.OPPONENT:
            value = compute_expected_kills(game, scenario, unit_id, enemy)[0] * scenario.profiles[enemy].model_value
            write_damage(game, scenario, workspace, row, unit_id, enemy, value)
            clear_damage(row)
            row.fight = compute_fight_value(game, scenario, unit_id, enemy)
        else:
            write_shot_features(game, scenario, workspace, row, unit_id, enemy)
