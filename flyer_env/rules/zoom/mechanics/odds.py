"""Needed rolls and their probabilities, shared by dice resolution, previews and exact odds."""

from typing import NamedTuple

import numpy as np

from flyer_env.core.unit_ids import get_slot
from flyer_env.jit import ONE, ZERO, compiled, f32, has_bit, inlined
from flyer_env.rules.common.mechanics.dice import ON_TARGET, Scatter, get_roll_probability
from flyer_env.rules.common.state import Template

from ..state import IMPOSSIBLE_ROLL, Profile, Weapon

COVER_SAVE = JINK_SAVE = FEEL_NO_PAIN = 5
FLAT_OUT_JINK_SAVE = 4
EXPLOSION_ROLL = 6
# TAIL_PROBABILITIES[dice - 1][n] is P(total >= n), for one or two dice.
TAIL_PROBABILITIES = np.array(
    [[np.mean(totals >= n) for n in range(14)] for totals in (np.arange(1, 7), np.add.outer(*[np.arange(1, 7)] * 2))],
    np.float32,
)


class HitProfile(NamedTuple):
    """The parameters that resolve one hit against its target."""

    strength: int
    ap: int
    armour: int  # The armour value of the face hit; 0 for infantry.
    dice: int  # The number of armour penetration dice.
    cover: int  # The needed roll of the terrain or Jink save.


@inlined
def build_hit(strength: int, ap: int, armour: float, two_dice: bool, cover: int) -> HitProfile:
    """Return a `HitProfile`, with two armour penetration dice if `two_dice`."""
    return HitProfile(strength, ap, int(armour), 1 + int(two_dice), cover)


@inlined
def get_hit_roll(profile: Profile, is_snap: bool) -> int:
    """Return the roll needed to hit."""
    return 6 if is_snap else max(7 - profile.bs, 2)


@inlined
def get_hit_probability(weapon: Weapon, needed_roll: int) -> float:
    """Return the probability of rolling `needed_roll` or more, including a twin-linked re-roll."""
    probability = get_roll_probability(needed_roll)
    return probability * (ONE + (ONE - probability) * f32(weapon.twin_linked))


@inlined
def is_wrong_target_type(weapon: Weapon, skyfire: bool, is_zooming: bool) -> bool:
    """Return whether the target's type forces snap shots. `skyfire` is the firer's choice, not the weapon trait."""
    if is_zooming:
        return not (skyfire or weapon.skyfire)
    return (skyfire or weapon.skyfire) and not weapon.interceptor


@inlined
def compute_expected_hits(profile: Profile, weapon: Weapon, target: int, is_snap: bool, is_zooming: bool) -> float:
    """Return the expected hits from one model's weapon; for a template, per model of `target`."""
    if weapon.template == Template.NONE:
        return f32(weapon.shots) * get_hit_probability(weapon, get_hit_roll(profile, is_snap))
    return ZERO if is_snap or is_zooming else f32(weapon.shots) * weapon.coverage[get_slot(target)]


@inlined
def get_wound_roll(strength: int, toughness: int) -> int:
    """Return the roll needed to wound, or `IMPOSSIBLE_ROLL`."""
    deficit = toughness - strength
    return IMPOSSIBLE_ROLL if deficit > 3 else min(max(4 + deficit, 2), 6)


@inlined
def get_save_roll(target: Profile, hit: HitProfile) -> int:
    """Return the needed roll of the best armour, invulnerable or cover save against `hit`."""
    return min(target.save if hit.ap > target.save else IMPOSSIBLE_ROLL, target.invulnerable, hit.cover)


@inlined
def get_cover_roll(in_terrain: bool, has_jink: bool, flat_out: bool) -> int:
    """Return the needed roll of the better of the terrain and Jink saves, or `IMPOSSIBLE_ROLL`."""
    jink = (FLAT_OUT_JINK_SAVE if flat_out else JINK_SAVE) if has_jink else IMPOSSIBLE_ROLL
    return min(jink, COVER_SAVE if in_terrain else IMPOSSIBLE_ROLL)


@inlined
def get_damage_bonus(ap: int) -> int:
    """Return the modifier that `ap` adds to a damage roll."""
    return max(3 - ap, 0)


@inlined
def compute_damage_probabilities(target: Profile, hit: HitProfile) -> tuple[float, float]:
    """Return P(`hit` removes a wound or hull point) and P(the vehicle explodes), which the first includes."""
    unsaved = ONE - get_roll_probability(get_save_roll(target, hit))
    if target.toughness:
        pain_factor = ONE - get_roll_probability(FEEL_NO_PAIN) * f32(target.feel_no_pain)
        return get_roll_probability(get_wound_roll(hit.strength, target.toughness)) * unsaved * pain_factor, ZERO
    needed_roll, probabilities = hit.armour - hit.strength, TAIL_PROBABILITIES[hit.dice - 1]
    penetration_probability = probabilities[min(max(needed_roll + 1, 0), 13)]
    explode_probability = penetration_probability * get_roll_probability(EXPLOSION_ROLL - get_damage_bonus(hit.ap))
    return probabilities[min(max(needed_roll, 0), 13)] * unsaved, explode_probability * unsaved


@compiled
def compute_expected_wounds(target: Profile, wounds_left: int, hit: HitProfile) -> float:
    """Return the expected wounds from one hit. An explosion removes all of `wounds_left`."""
    wound_probability, explode_probability = compute_damage_probabilities(target, hit)
    return wound_probability + explode_probability * f32(wounds_left - 1)


@inlined
def get_scatter_distance(profile: Profile, two_dice: int) -> float:
    """Return a blast's scatter distance: the 2D6 total `two_dice` less the firer's BS, at least 0."""
    return f32(max(two_dice - profile.bs, 0))


def build_scatter(profile: Profile, slot: int) -> Scatter:
    """Return the scatter distribution of the blast or bomb in `slot`."""
    faces, on_target_probability = range(1, 7), get_hit_probability(profile.weapons[slot], ON_TARGET)
    if has_bit(profile.bombs, slot):
        return Scatter(on_target_probability, [*faces])
    distances = [get_scatter_distance(profile, first + second) for first in faces for second in faces]
    return Scatter(on_target_probability, distances)
