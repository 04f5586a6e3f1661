"""The exact distribution of one detachment's fire at another."""

from functools import partial

import numpy as np

from flyer_env.jit import has_bit, iterate_bits
from flyer_env.rules.common.mechanics.dice import ON_TARGET, SIXTH, Scatter, get_roll_probability
from flyer_env.rules.common.mechanics.distributions import (
    ATTACKER,
    DEFENDER,
    apply_volleys,
    compute_compound_sum,
    compute_repeated_sum,
    make_bernoulli,
)
from flyer_env.rules.common.mechanics.templates import compute_coverage_distribution
from flyer_env.rules.common.state import AIRBORNE, Template
from flyer_env.rules.interface import ShotConditions
from flyer_env.support.errors import FlyerError

from ..mechanics.odds import (
    can_damage,
    compute_hits_per_die,
    compute_rolls_per_die,
    get_needed_hit_roll,
    get_needed_save_roll,
)
from ..mechanics.templates import get_scatter_distance
from ..state import ScenarioData, Shot


def _compute_volley_distribution(
    scenario: ScenarioData, conditions: ShotConditions, slot: int, posture: int, wounds: int
) -> np.ndarray:
    """Return the damage distribution of the weapon in `slot` against a target with `wounds` left."""
    weapon = scenario.profiles[ATTACKER].weapons[slot]
    shot, models = Shot.OVERWATCH if conditions.overwatch else Shot.COMBAT, int(scenario.profiles[ATTACKER].models)
    needed_roll = get_needed_hit_roll(scenario, weapon, shot, has_bit(scenario.flyers, ATTACKER), posture, False)
    p_two_hits = compute_rolls_per_die(weapon, needed_roll, posture) * SIXTH * weapon.rapid_fire
    p_one_hit = compute_hits_per_die(weapon, needed_roll, posture) - 2 * p_two_hits
    hits = np.array([1 - float(p_one_hit) - float(p_two_hits), p_one_hit, p_two_hits])
    unsaved = make_bernoulli(1 - get_roll_probability(get_needed_save_roll(scenario, weapon, DEFENDER, posture, True)))
    term = compute_repeated_sum(compute_compound_sum(hits, unsaved, wounds), int(weapon.dice), wounds)
    if weapon.template != Template.NONE:
        models_left = -(-wounds // int(scenario.profiles[DEFENDER].wounds))
        scatter = Scatter(
            get_roll_probability(ON_TARGET), [get_scatter_distance(weapon.template, face) for face in range(1, 7)]
        )
        covered = compute_coverage_distribution(
            scenario, ATTACKER, slot, DEFENDER, models_left, conditions.range, scatter
        )
        term = compute_compound_sum(covered, term, wounds)
    return compute_repeated_sum(term, models, wounds)


def compute_wound_distribution(scenario: ScenarioData, conditions: ShotConditions) -> np.ndarray:
    """Return the distribution of the wounds that `ATTACKER` deals to `DEFENDER`.

    Bombs count unless `conditions` specify Overwatch or a range. The target is in front, so rear guns do not count.
    """
    if conditions.evading:
        raise FlyerError("evading must be false: sortie has no evading, and a Jink save always applies")
    profile, target = scenario.profiles[ATTACKER], scenario.profiles[DEFENDER]
    airborne = has_bit(scenario.flyers, DEFENDER)
    slots = profile.guns if airborne else profile.guns | profile.bombs
    if conditions.overwatch:
        slots = profile.guns & ~profile.templates
    volleys, posture = [], AIRBORNE if airborne else conditions.cover
    for slot in (*iterate_bits(slots & profile.bombs), *iterate_bits(slots & profile.guns)):
        weapon = profile.weapons[slot]
        if weapon.arc >= 0 and weapon.range >= conditions.range and can_damage(scenario, weapon, DEFENDER, airborne):
            volleys.append(partial(_compute_volley_distribution, scenario, conditions, slot, posture))
    return apply_volleys(int(target.models * target.wounds), volleys)
