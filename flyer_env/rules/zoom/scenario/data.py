"""Conversion of a validated scenario to the `ScenarioData` record that the compiled rules read."""

import math
from itertools import product

import numpy as np

from flyer_env.core.driver import build_preparer
from flyer_env.core.geometry import TerrainKind
from flyer_env.core.limits import MAX_ARMY, MAX_MODELS, MAX_WEAPONS
from flyer_env.core.unit_ids import get_enemy_mask, get_slot
from flyer_env.jit import HALF, ZERO, compiled, has_bit, iterate_bits
from flyer_env.rules.common.mechanics.templates import compute_coverage_distribution
from flyer_env.rules.common.scenario.data import build_unit_mask, fill_unit_features, fill_units
from flyer_env.rules.common.state import AIRBORNE, ShotQuality, Template
from flyer_env.rules.scenario_data import build_bitset

from ..mechanics.flight import MAX_SPEED_INDEX, SPEEDS
from ..mechanics.movement import SLOW_MOVE
from ..mechanics.odds import (
    build_hit,
    build_scatter,
    compute_expected_hits,
    compute_expected_wounds,
    get_cover_roll,
    is_wrong_target_type,
)
from ..mechanics.targeting import build_weapon_hit
from ..state import ENEMY_GAP, FAST_MOVE, IMPOSSIBLE_ROLL, NO_AP, OBJECTIVE_RANGE, Profile, ScenarioData, Weapon
from .schema import BASE_RADII, UnitSpec, WeaponSpec, ZoomSpec

TEMPLATES = {"blast": Template.SMALL_BLAST, "large blast": Template.LARGE_BLAST, "template": Template.FLAME}


@compiled
def fill_expected_wounds(scenario: ScenarioData) -> None:
    """Fill `scenario.expected_wounds` for every weapon, target, shot quality and posture.

    A firing flyer is assumed to zoom and to choose Skyfire optimally. Front and side armour have equal weight.
    """
    for firer in iterate_bits(scenario.all_units):
        profile = scenario.profiles[firer]
        for slot in iterate_bits(profile.guns | profile.bombs):
            weapon = profile.weapons[slot]
            for target in iterate_bits(scenario.all_units & get_enemy_mask(firer)):
                target_profile = scenario.profiles[target]
                wounds = scenario.expected_wounds[firer][slot][get_slot(target)].wounds
                for posture in range(AIRBORNE + 1):
                    is_zooming = posture == AIRBORNE
                    has_jink = has_bit(scenario.hoverers, target) and not is_zooming
                    cover = get_cover_roll(TerrainKind.OPEN < posture < AIRBORNE, has_jink, False)
                    front_hit = build_weapon_hit(weapon, target_profile.front, ZERO, cover)
                    side_hit = build_weapon_hit(weapon, target_profile.side, weapon.range, cover)
                    front_wounds = compute_expected_wounds(target_profile, target_profile.wounds, front_hit)
                    side_wounds = compute_expected_wounds(target_profile, target_profile.wounds, side_hit)
                    wounds_per_hit = HALF * (front_wounds + side_wounds)
                    is_snap = is_wrong_target_type(weapon, is_zooming and has_bit(scenario.flyers, firer), is_zooming)
                    aimed_hits = compute_expected_hits(profile, weapon, target, is_snap, is_zooming)
                    snap_hits = compute_expected_hits(profile, weapon, target, True, is_zooming)
                    wounds[ShotQuality.AIMED][posture] = wounds_per_hit * aimed_hits
                    wounds[ShotQuality.WEAKENED][posture] = wounds_per_hit * snap_hits
                    wounds[ShotQuality.REACTING][posture] = wounds[ShotQuality.AIMED][posture] * weapon.interceptor


_prepare = build_preparer("zoom", fill_expected_wounds)


def _fill_weapon(weapon: Weapon, spec: WeaponSpec) -> None:
    weapon.range, weapon.strength, weapon.shots, weapon.ap = spec.range, spec.strength, spec.shots, spec.ap or NO_AP
    weapon.arc, weapon.cone = (1, math.sqrt(0.5)) if "front arc" in spec.traits else (0, 0)
    weapon.template = next((kind for trait, kind in TEMPLATES.items() if trait in spec.traits), Template.NONE)
    for trait in ("twin-linked", "skyfire", "interceptor", "melta"):
        setattr(weapon, trait.replace("-", "_"), trait in spec.traits)


def _fill_profile(profile: Profile, unit: UnitSpec, weapons: list[WeaponSpec]) -> None:
    def get_trait_slots(trait: str) -> int:
        return build_bitset(slot for slot, weapon in enumerate(weapons) if trait in weapon.traits)

    on_foot = unit.type in ("infantry", "walker")
    profile.move = SPEEDS[MAX_SPEED_INDEX] if unit.is_flyer else SLOW_MOVE if on_foot else FAST_MOVE
    profile.front, profile.side, profile.rear = unit.armour or (0, 0, 0)
    profile.bs, profile.toughness, profile.leadership = unit.bs, unit.toughness or 0, unit.leadership or 0
    profile.melee_strength, profile.attacks = unit.strength or 0, unit.attacks or int(on_foot)
    profile.save, profile.invulnerable = unit.save or IMPOSSIBLE_ROLL, unit.invulnerable or IMPOSSIBLE_ROLL
    profile.feel_no_pain, profile.machine_spirit = "feel no pain" in unit.traits, "machine spirit" in unit.traits
    # One enemy infantry or walker model contests an objective against any number of models.
    profile.strength, profile.blocking = int(unit.type == "infantry"), MAX_ARMY * MAX_MODELS * on_foot
    profile.bombs, profile.missiles = get_trait_slots("bomb"), get_trait_slots("missile")
    profile.interceptors = get_trait_slots("interceptor")
    profile.templates = build_bitset(slot for slot, weapon in enumerate(weapons) if weapon.traits & {*TEMPLATES})
    profile.guns = build_bitset(range(len(weapons))) & ~profile.bombs
    for slot, weapon in enumerate(weapons):
        _fill_weapon(profile.weapons[slot], weapon)
        same_name_slots = (index for index, name in enumerate(unit.weapons) if name == unit.weapons[slot])
        profile.weapons[slot].same_name_slots = build_bitset(same_name_slots)
    profile.air_range = max((weapon.range for weapon in weapons if "skyfire" in weapon.traits), default=0)
    reference_hit = build_hit(7, NO_AP, profile.front, False, IMPOSSIBLE_ROLL)
    profile.features.save = 1 - compute_expected_wounds(profile, 1, reference_hit)


def _fill_coverage(scenario: ScenarioData) -> None:
    """Fill `Weapon.coverage`, computing it once per combination of firer name, slot and target name."""
    coverage_cache: dict[tuple[int, int, int], float] = {}
    for firer in iterate_bits(scenario.all_units):
        profile = scenario.profiles[firer]
        for slot, target in product(range(MAX_WEAPONS), iterate_bits(int(scenario.all_units) & get_enemy_mask(firer))):
            if profile.weapons[slot].template == Template.NONE:
                continue
            key = (profile.first_identical, slot, scenario.profiles[target].first_identical)
            models = scenario.profiles[target].models
            if key not in coverage_cache:
                scatter = build_scatter(profile, slot)
                distribution = compute_coverage_distribution(scenario, firer, slot, target, models, ENEMY_GAP, scatter)
                coverage_cache[key] = distribution @ np.arange(len(distribution)) / models
            profile.weapons[slot].coverage[get_slot(target)] = coverage_cache[key]


def build_scenario_data(spec: ZoomSpec) -> np.ndarray:
    """Return a one-element array that holds the `ScenarioData` of `spec`."""
    scenario_array = ScenarioData.zeros(1)
    scenario: ScenarioData = scenario_array[0]
    units = fill_units(scenario, spec, spec.units, OBJECTIVE_RANGE, scoring_count=1)
    for unit_id, unit in units.items():
        _fill_profile(scenario.profiles[unit_id], unit, [spec.weapons[name] for name in unit.weapons])
    scenario.hoverers = build_unit_mask(units, lambda unit: "hover" in unit.traits or unit.type == "skimmer")
    scenario.tanks = build_unit_mask(units, lambda unit: unit.type == "vehicle")
    scenario.walkers = build_unit_mask(units, lambda unit: unit.type == "walker")
    scenario.tall = build_unit_mask(units, lambda unit: "tall" in unit.traits)
    scenario.interceptors = build_bitset(unit_id for unit_id in units if scenario.profiles[unit_id].interceptors)
    scenario.nexus = build_bitset(index for index, point in enumerate(spec.objectives) if point in spec.nexus)
    scenario.move_parts, scenario.bomb_range = [1, 2, 4], BASE_RADII["flyer"]
    scenario.used_guns_miss_next_turn = True
    _fill_coverage(scenario)
    _prepare(scenario_array)
    fill_unit_features(scenario)
    return scenario_array
