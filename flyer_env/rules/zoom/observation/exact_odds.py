"""The exact wound distribution of one unit's fire at another."""

from functools import partial

import numpy as np

from flyer_env.core.geometry import TerrainKind
from flyer_env.jit import has_bit, iterate_bits
from flyer_env.rules.common.mechanics.distributions import (
    ALWAYS_ZERO,
    ATTACKER,
    DEFENDER,
    apply_volleys,
    compute_compound_sum,
    compute_repeated_sum,
    make_bernoulli,
)
from flyer_env.rules.common.mechanics.templates import compute_coverage_distribution
from flyer_env.rules.common.state import Template
from flyer_env.rules.interface import ShotConditions
from flyer_env.support.errors import FlyerError

from ..mechanics.odds import (
    build_scatter,
    compute_damage_probabilities,
    get_cover_roll,
    get_hit_probability,
    get_hit_roll,
    is_wrong_target_type,
)
from ..mechanics.targeting import MISSILES_PER_TURN, build_weapon_hit, get_weapon_limit
from ..state import Pace, ScenarioData


def _compute_volley_distribution(
    scenario: ScenarioData, conditions: ShotConditions, slot: int, wounds: int
) -> np.ndarray:
    """Return the wound distribution of the weapon in `slot` against a target with `wounds` remaining."""
    profile, target = scenario.profiles[ATTACKER], scenario.profiles[DEFENDER]
    is_zooming = has_bit(scenario.flyers, DEFENDER)
    weapon, shots = profile.weapons[slot], int(profile.models) * int(profile.weapons[slot].shots)
    has_jink = conditions.evading if is_zooming else has_bit(scenario.hoverers, DEFENDER)
    armour = target.side if has_bit(profile.bombs, slot) else target.front
    cover = get_cover_roll(conditions.cover != TerrainKind.OPEN and not is_zooming, has_jink, False)
    hit = build_weapon_hit(weapon, armour, conditions.range, cover)
    wound_probability, explode_probability = map(float, compute_damage_probabilities(target, hit))
    probabilities = [1 - wound_probability, wound_probability - explode_probability, explode_probability]
    hit_distribution = np.bincount([0, 1, wounds], probabilities)
    is_snap = is_wrong_target_type(weapon, is_zooming and has_bit(scenario.flyers, ATTACKER), is_zooming)
    if weapon.template == Template.NONE:
        hits = make_bernoulli(get_hit_probability(weapon, get_hit_roll(profile, is_snap)))
    elif is_snap or is_zooming:
        return ALWAYS_ZERO
    else:
        model_count = -(-wounds // int(target.wounds))
        scatter = build_scatter(profile, slot)
        hits = compute_coverage_distribution(scenario, ATTACKER, slot, DEFENDER, model_count, conditions.range, scatter)
    return compute_repeated_sum(compute_compound_sum(hits, hit_distribution, wounds), shots, wounds)


def compute_wound_distribution(scenario: ScenarioData, conditions: ShotConditions) -> np.ndarray:
    """Return the probability of each number of wounds that `ATTACKER` inflicts on `DEFENDER`.

    Flyers are zooming. The attacker fires its best weapons within its limits. `conditions.overwatch` selects
    Interceptor fire.
    """
    if conditions.evading and not has_bit(scenario.flyers, DEFENDER):
        raise FlyerError("evading=True requires a flyer as the target: only a flyer can evade")
    profile = scenario.profiles[ATTACKER]
    wounds = int(scenario.profiles[DEFENDER].models * scenario.profiles[DEFENDER].wounds)

    def compute_mean_wounds(slot: int) -> float:
        distribution = _compute_volley_distribution(scenario, conditions, slot, wounds)
        return distribution @ np.arange(len(distribution))

    slots = profile.interceptors if conditions.overwatch else profile.guns | profile.bombs
    in_range_slots = [slot for slot in iterate_bits(slots) if profile.weapons[slot].range >= conditions.range]
    ranked_slots = sorted(in_range_slots, key=compute_mean_wounds, reverse=True)
    excess_missiles = [slot for slot in ranked_slots if has_bit(profile.missiles, slot)][MISSILES_PER_TURN:]
    weapon_limit = get_weapon_limit(scenario, ATTACKER, Pace.STATIONARY, has_bit(scenario.flyers, ATTACKER))
    fired_slots = [slot for slot in ranked_slots if slot not in excess_missiles][:weapon_limit]
    # The firing order of a game: bombs, guns, then missiles.
    fired_slots.sort(key=lambda slot: (not has_bit(profile.bombs, slot), has_bit(profile.missiles, slot), slot))
    volleys = (partial(_compute_volley_distribution, scenario, conditions, slot) for slot in fired_slots)
    return apply_volleys(wounds, volleys)
