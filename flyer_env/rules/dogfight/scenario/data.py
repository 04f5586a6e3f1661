"""Conversion of a validated scenario to the `ScenarioData` record that compiled code reads."""

import math

import numpy as np

from flyer_env.core.limits import MAX_MODELS
from flyer_env.core.unit_ids import get_enemy_mask, get_slot
from flyer_env.jit import count_bits, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.scenario.data import build_unit_mask, fill_unit_features, fill_units
from flyer_env.rules.common.state import AIRBORNE, ShotQuality
from flyer_env.rules.scenario_data import build_bitset

from ..mechanics.odds import DICE_TABLE, compute_kill_probability
from ..state import OBJECTIVE_RANGE, Component, Profile, ScenarioData, Shot
from .schema import DogfightSpec, UnitSpec

FORWARD_ARC = 90


def _fill_profile(profile: Profile, unit: UnitSpec) -> None:
    attached = build_bitset(range(unit.including.models if unit.including else 0))
    models_by_line = (build_bitset(range(unit.models)) & ~attached, attached)
    profile.attached, profile.move = attached, min(line.speed for line in unit.stat_lines)
    profile.strength = profile.blocking = 1
    for slot, line in enumerate(unit.stat_lines):
        stats = profile.weapons[slot]
        stats.range, stats.firepower = line.range, line.firepower
        stats.assault, stats.armour = line.assault, line.armour
        if unit.is_flyer:
            stats.arc, stats.cone = 1, math.cos(math.radians(FORWARD_ARC / 2))
        if line.firepower:
            profile.guns |= make_bit(slot)
            profile.armed |= models_by_line[slot]
        if line.is_flak:
            profile.flak_models, profile.air_range = models_by_line[slot], line.range
        profile.features.assault += line.assault * count_bits(models_by_line[slot]) / 20
    profile.features.save = 1 - get_roll_probability(unit.armour)
    profile.features.war_engine = unit.type == "war engine"
    profile.features.capacity = unit.transport * unit.models / MAX_MODELS


def _fill_expected_wounds(scenario: ScenarioData, units: dict[int, UnitSpec], firer: int) -> None:
    """Fill the expected kills per average model of `firer`, without rounding firepower to dice."""
    profile, unit = scenario.profiles[firer], units[firer]
    enemies = [*iterate_bits(scenario.all_units & get_enemy_mask(firer))]
    armours = [units[enemy].armour for enemy in enemies]
    kill_probabilities = np.array([compute_kill_probability(armour, Shot.SHOOTING) for armour in armours])
    profile.overwatch_multiplier = (
        sum(compute_kill_probability(armour, Shot.OVERWATCH) for armour in armours) / kill_probabilities.sum()
    )
    for slot, line in enumerate(unit.stat_lines):
        model_count = line.models if slot == Component.ATTACHED else unit.models - count_bits(profile.attached)
        dice = np.zeros((ShotQuality.WEAKENED + 1, AIRBORNE + 1))
        dice[ShotQuality.AIMED] = line.firepower * model_count / unit.models * DICE_TABLE[: AIRBORNE + 1] / 12
        dice[ShotQuality.AIMED, AIRBORNE] *= line.is_flak
        dice[ShotQuality.REACTING, AIRBORNE] = dice[ShotQuality.AIMED, AIRBORNE]
        dice[ShotQuality.WEAKENED] = dice[ShotQuality.AIMED] / 2
        for enemy, probability in zip(enemies, kill_probabilities, strict=True):
            scenario.expected_wounds[firer][slot][get_slot(enemy)].wounds[:] = dice * probability


def build_scenario_data(spec: DogfightSpec) -> np.ndarray:
    """Return the `ScenarioData` of `spec`, as an array of length 1."""
    scenario_array = ScenarioData.zeros(1)
    scenario: ScenarioData = scenario_array[0]
    units = fill_units(scenario, spec, spec.units, OBJECTIVE_RANGE, spec.rounds)
    scenario.war_engines = build_unit_mask(units, lambda unit: unit.type == "war engine")
    for unit_id, unit in units.items():
        _fill_profile(scenario.profiles[unit_id], unit)
        _fill_expected_wounds(scenario, units, unit_id)
    fill_unit_features(scenario)
    return scenario_array
