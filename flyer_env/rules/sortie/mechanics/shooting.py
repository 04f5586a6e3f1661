"""Hit and save rolls for one weapon."""

from flyer_env.core.board import apply_wound, get_score_per_wound
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.limits import MAX_UNITS
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import ONE, compiled, f32, has_bit, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.mechanics.sight import get_posture
from flyer_env.rules.common.state import Template
from flyer_env.rules.common.workspace import Workspace

from ..state import NO_SAVE, ScenarioData, State
from .fights import disengage_unit
from .odds import can_reroll_misses, compute_hits_per_die, get_needed_hit_roll, get_needed_save_roll
from .sight import can_jink, is_obscured
from .templates import place_template


@compiled
def resolve_attack(
    game: State, scenario: ScenarioData, log: EventLog, firer: int, slot: int, target: int, shot: int, dice: int
) -> float:
    """Roll `dice` attack dice at `target`, and return the dice residual: about actual minus expected wounds."""
    weapon, posture = scenario.profiles[firer].weapons[slot], get_posture(game, target)
    obscured = is_obscured(game, scenario, firer, target)
    needed_roll = get_needed_hit_roll(scenario, weapon, shot, has_bit(game.airborne, firer), posture, obscured)
    hits = 0
    for _ in range(dice):
        face = roll_die(game, log, EventKind.HIT_ROLL, firer, needed_roll)
        if face < needed_roll and can_reroll_misses(weapon, posture):
            face = roll_die(game, log, EventKind.HIT_ROLL, firer, needed_roll)
        hits += int(face >= needed_roll) + int(face == 6 and weapon.rapid_fire)
    save = get_needed_save_roll(scenario, weapon, target, posture, can_jink(game, target))
    # Each term of the residual has zero mean, since its scale depends only on values known before its dice.
    unsaved, wounds = ONE - get_roll_probability(save), f32(game.units[target].wounds)
    expected_hits = f32(dice) * compute_hits_per_die(weapon, needed_roll, posture)
    residual = (f32(hits) - expected_hits) * unsaved * min(wounds / (expected_hits * unsaved + ONE), ONE)
    for _ in range(hits):
        is_wounded = save == NO_SAVE or roll_die(game, log, EventKind.SAVE_ROLL, target, save) < save
        residual += f32(is_wounded) - unsaved
        if is_wounded:
            apply_wound(game, scenario, log, firer, target)
            if not has_bit(game.on_table, target):
                disengage_unit(game, scenario, target)
                break
    return residual


@compiled
def fire_weapon(
    game: State,
    scenario: ScenarioData,
    log: EventLog,
    workspace: Workspace,
    firer: int,
    slot: int,
    target: int,
    shot: int,
) -> None:
    """Fire the weapon in `slot` with every living model. All templates are placed before any hit is rolled."""
    weapon, models = scenario.profiles[firer].weapons[slot], game.units[firer].models
    record_event(log, EventKind.FIRE, firer, target, slot, shot)
    victims = 0
    if weapon.template == Template.NONE:
        victims, workspace.template_hits[target] = make_bit(target), models
    else:
        for unit_id in range(MAX_UNITS):
            workspace.template_hits[unit_id] = 0
        for _ in range(models):
            victims |= place_template(game, scenario, log, workspace.template_hits, firer, slot, target)
    for side in (1 - get_side(firer), get_side(firer)):
        for victim in iterate_bits(victims & get_side_mask(side)):
            residual = resolve_attack(
                game, scenario, log, firer, slot, victim, shot, workspace.template_hits[victim] * weapon.dice
            )
            workspace.dice_residual += residual * get_score_per_wound(scenario, victim)
