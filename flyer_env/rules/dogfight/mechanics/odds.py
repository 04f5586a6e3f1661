"""Conversion of firepower to dice and kill probabilities, shared by the rules and the previews."""

import numpy as np

from flyer_env.core.geometry import TerrainKind
from flyer_env.jit import ONE, count_bits, has_bit, inlined, make_bit
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.mechanics.sight import get_posture
from flyer_env.rules.common.state import AIRBORNE

from ..state import Component, Order, Profile, ScenarioData, Shot, State, StatLine

MARCHING = AIRBORNE + 1
# Twelfths of a die per point of firepower, indexed by the target's posture or `MARCHING`.
DICE_TABLE = np.zeros(MARCHING + 1, np.int64)
DICE_TABLE[[TerrainKind.OPEN, AIRBORNE]] = 6
DICE_TABLE[[TerrainKind.DIFFICULT, TerrainKind.OBSTRUCTING]] = 4
DICE_TABLE[MARCHING] = 9
FIREPOWER_PER_MARKER = 8
MAX_MARKERS_PER_VOLLEY = 3


@inlined
def get_living_models(game: State, unit_id: int) -> int:
    """Return the bitset of the living models of `unit_id`."""
    return make_bit(game.units[unit_id].models) - 1


@inlined
def get_stat_line(profile: Profile, model: int) -> StatLine:
    """Return the stat line of the model at index `model`."""
    return profile.weapons[Component.ATTACHED if has_bit(profile.attached, model) else Component.MAIN]


@inlined
def sum_firepower(profile: Profile, models: int) -> int:
    """Return the unmodified firepower of the bitset `models`."""
    main_firepower = count_bits(models & ~profile.attached) * profile.weapons[Component.MAIN].firepower
    return main_firepower + count_bits(models & profile.attached) * profile.weapons[Component.ATTACHED].firepower


@inlined
def reduce_firepower(firepower: int, order: int, markers: int) -> int:
    """Return `firepower` halved for assault orders, rounding up, and then reduced by `markers`."""
    return max(((firepower + 1) >> 1 if order == Order.ASSAULT else firepower) - markers, 0)


@inlined
def compute_firepower(game: State, scenario: ScenarioData, firer: int, models: int) -> int:
    """Return the firepower of the bitset `models` of `firer`, after its order and blast markers."""
    unit = game.units[firer]
    return reduce_firepower(sum_firepower(scenario.profiles[firer], models), unit.order, unit.markers)


@inlined
def count_dice(game: State, firepower: int, target: int) -> int:
    """Return the number of dice for `firepower` against `target`: rounded half up, and at least 1 unless it is 0."""
    exposure = MARCHING if game.units[target].order == Order.MARCH else get_posture(game, target)
    return max((firepower * DICE_TABLE[exposure] + 6) // 12, min(firepower, 1))


@inlined
def get_casualty_armour(scenario: ScenarioData, unit_id: int, model_count: int) -> int:
    """Return the armour of the next casualty when `unit_id` has `model_count` models left."""
    return get_stat_line(scenario.profiles[unit_id], model_count - 1).armour


@inlined
def compute_kill_probability(armour: int, shot: int) -> float:
    """Return the probability that one die kills, including the overwatch re-roll."""
    probability = get_roll_probability(armour)
    return probability + (ONE - probability) * probability if shot == Shot.OVERWATCH else probability


@inlined
def get_shot_kind(game: State, firer: int) -> int:
    """Return the `Shot` that `firer` uses in the Shooting phase.

    Under flak orders only the non-flak models fire in that phase, and they are on overwatch.
    """
    return Shot.OVERWATCH if game.units[firer].order in (Order.OVERWATCH, Order.FLAK) else Shot.SHOOTING


@inlined
def count_markers(firepower: int, has_hit: bool) -> int:
    """Return the number of blast markers that a volley of `firepower` places."""
    return max(min(firepower // FIREPOWER_PER_MARKER, MAX_MARKERS_PER_VOLLEY), int(has_hit))
