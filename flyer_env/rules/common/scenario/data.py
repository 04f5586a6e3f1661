"""Builds the common fields of a `ScenarioData`. Call `fill_units` first, and `fill_unit_features` last."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from flyer_env.core.geometry import TerrainKind
from flyer_env.core.unit_ids import get_side, get_side_mask, get_slot
from flyer_env.jit import has_bit, iterate_bits
from flyer_env.rules.scenario_data import build_bitset, fill_core_fields, iterate_detachments
from flyer_env.schema import ScenarioSpec

from ..features import Role
from ..state import AIRBORNE, ScenarioData, ShotQuality, Template

INCH = {"inches": 1.0, "centimetres": 2.5}
FEATURE_INCHES = 24


def build_unit_mask(units: Mapping[int, Any], predicate: Callable[[Any], Any]) -> int:
    """Return the bitset of the ids in `units` whose stat line satisfies `predicate`."""
    return build_bitset(unit_id for unit_id, unit in units.items() if predicate(unit))


def fill_units(
    scenario: ScenarioData, spec: ScenarioSpec, stats: Mapping[str, Any], objective_range: float, scoring_count: int
) -> dict[int, Any]:
    """Set the rule-neutral fields, and return the stat lines by unit id. Objectives score `scoring_count` times."""
    fill_core_fields(scenario, spec, stats, objective_range, scoring_count)
    names = {unit_id: entry.unit for unit_id, entry in iterate_detachments(spec)}
    units = {unit_id: stats[name] for unit_id, name in names.items()}
    mean_points = np.mean([unit.points for unit in units.values()])
    for unit_id, unit in units.items():
        profile = scenario.profiles[unit_id]
        profile.first_identical = min(other for other, name in names.items() if name == names[unit_id])
        profile.model_value = unit.points / mean_points / unit.models
        profile.per_wound = 1 / (unit.models * unit.wounds)
    scenario.infantry = build_unit_mask(units, lambda unit: unit.type == "infantry")
    scenario.move_parts = [1, 2, 3]
    scenario.enemy_gap, scenario.inch = spec.enemy_gap, INCH[spec.length_unit]
    scenario.per_length, scenario.flyers_always_in_sight = 1 / (FEATURE_INCHES * INCH[spec.length_unit]), True
    scenario.objective_weight = spec.scoring.objective / (
        spec.scoring.objective + spec.scoring.destroyed * mean_points or 1
    )
    scenario.objective_share, scenario.army_share = 1 / max(len(spec.objectives), 1), 3 / (len(units) / 2)
    return units


def _compute_punch(scenario: ScenarioData, firer: int, targets: int, posture: int) -> float:
    """Return the expected value that one model of `firer` destroys, averaged over the enemies in `targets`."""
    profile, values = scenario.profiles[firer], []
    for target in iterate_bits(int(scenario.all_units) & targets & get_side_mask(1 - get_side(firer))):
        target_profile, value = scenario.profiles[target], 0.0
        for slot in iterate_bits(profile.guns | profile.bombs):
            wounds = scenario.expected_wounds[firer][slot][get_slot(target)].wounds[ShotQuality.AIMED][posture]
            models_hit = 1 if profile.weapons[slot].template == Template.NONE else target_profile.models
            value += wounds * models_hit * target_profile.model_value / target_profile.wounds
        values.append(value)
    return float(np.mean(values)) if values else 0.0


def fill_unit_features(scenario: ScenarioData) -> None:
    """Derive roles and constant unit features from `expected_wounds` and each profile's weapons and ranges."""
    flyers, punches = int(scenario.flyers), {}
    for unit_id in iterate_bits(scenario.all_units):
        profile, is_flyer = scenario.profiles[unit_id], has_bit(flyers, unit_id)
        ranges = [profile.weapons[slot].range for slot in iterate_bits(profile.guns | profile.bombs)]
        profile.shortest_range, profile.longest_range = min(ranges, default=0), max(ranges, default=0)
        ground_role = Role.INFANTRY if has_bit(int(scenario.infantry), unit_id) else Role.VEHICLE
        profile.role = Role.FLYER if is_flyer else Role.FLAK if profile.air_range else ground_role
        if (kind := (get_side(unit_id), profile.first_identical)) not in punches:
            punches[kind] = (
                _compute_punch(scenario, unit_id, ~flyers, TerrainKind.OPEN),
                _compute_punch(scenario, unit_id, flyers, AIRBORNE),
            )
        profile.ground_punch, profile.air_punch = punches[kind]
        features, scale = profile.features, scenario.per_length
        features.role[profile.role] = 1
        features.value, features.wounds = profile.models * profile.model_value, profile.models * profile.wounds / 10
        features.move, features.radius = profile.move * scale, profile.radius * scale
        features.range = profile.longest_range * scale
        features.ground_punch = profile.ground_punch * profile.models
        features.air_punch = profile.air_punch * profile.models
    scenario.flak = build_bitset(
        unit_id for unit_id in iterate_bits(scenario.all_units) if scenario.profiles[unit_id].role == Role.FLAK
    )
