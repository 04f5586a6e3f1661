"""Needed rolls and expected wounds. Both the dice and the previews use these functions."""

from flyer_env.core.geometry import TerrainKind
from flyer_env.jit import ONE, ZERO, compiled, f32, has_bit, inlined
from flyer_env.rules.common.mechanics.dice import SIXTH, get_roll_probability
from flyer_env.rules.common.state import AIRBORNE, Template

from ..state import NO_SAVE, ScenarioData, Shot, Weapon


@inlined
def can_damage(scenario: ScenarioData, weapon: Weapon, target: int, target_airborne: bool) -> bool:
    """Return whether `weapon` can damage `target` at all."""
    if weapon.light and not has_bit(scenario.infantry, target):
        return False
    return weapon.template == Template.NONE or weapon.skyfire or not target_airborne


@compiled
def get_needed_hit_roll(
    scenario: ScenarioData, weapon: Weapon, shot: int, firer_airborne: bool, posture: int, obscured: bool
) -> int:
    """Return the lowest die face that hits a target in `posture`, after modifiers."""
    target_airborne = posture == AIRBORNE
    skyfire = weapon.skyfire or (weapon.point_defence and firer_airborne and target_airborne)
    if target_airborne and not skyfire:
        return scenario.flyers_hit_on
    needed_roll = weapon.hit + int(obscured) + int(posture in (TerrainKind.DIFFICULT, TerrainKind.OBSTRUCTING))
    if shot == Shot.INTERCEPT:
        needed_roll += 2
    elif shot == Shot.OVERWATCH and not weapon.point_defence:
        needed_roll += 1 if skyfire else 2
    return min(needed_roll, 6)


@inlined
def can_reroll_misses(weapon: Weapon, posture: int) -> bool:
    """Return whether `weapon` rerolls its misses against a target in `posture`."""
    return weapon.accurate or (weapon.tracking and posture == AIRBORNE)


@compiled
def get_needed_save_roll(scenario: ScenarioData, weapon: Weapon, target: int, posture: int, may_jink: bool) -> int:
    """Return the target's best save among armour, cover and Jink, or `NO_SAVE`."""
    profile = scenario.profiles[target]
    ignores_ap = weapon.anti_tank if has_bit(scenario.infantry, target) else weapon.light_at
    armour = profile.save - (0 if ignores_ap else weapon.ap)
    cover = 5 if posture == TerrainKind.OBSTRUCTING else 6 if posture == TerrainKind.DIFFICULT else NO_SAVE
    return min(armour, cover, profile.jink if may_jink else NO_SAVE)


@inlined
def compute_rolls_per_die(weapon: Weapon, needed_roll: int, posture: int) -> float:
    """Return the expected number of rolls of one attack die, including its reroll."""
    return ONE + (ONE - get_roll_probability(needed_roll) if can_reroll_misses(weapon, posture) else ZERO)


@inlined
def compute_hits_per_die(weapon: Weapon, needed_roll: int, posture: int) -> float:
    """Return the expected number of hits from one attack die."""
    return compute_rolls_per_die(weapon, needed_roll, posture) * (
        get_roll_probability(needed_roll) + (SIXTH if weapon.rapid_fire else ZERO)
    )


@compiled
def compute_expected_wounds(
    scenario: ScenarioData,
    weapon: Weapon,
    shot: int,
    firer_airborne: bool,
    target: int,
    posture: int,
    obscured: bool,
    may_jink: bool,
) -> float:
    """Return the expected wounds from one firing model. For a template, they are per model of the target."""
    if not can_damage(scenario, weapon, target, posture == AIRBORNE):
        return ZERO
    needed_roll = get_needed_hit_roll(scenario, weapon, shot, firer_airborne, posture, obscured)
    unsaved = ONE - get_roll_probability(get_needed_save_roll(scenario, weapon, target, posture, may_jink))
    return (
        f32(weapon.dice)
        * compute_hits_per_die(weapon, needed_roll, posture)
        * unsaved
        * scenario.profiles[target].coverage[weapon.template]
    )
