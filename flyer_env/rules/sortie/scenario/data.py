"""Converts a validated scenario to the record that the compiled rules read."""

import numpy as np

from flyer_env.core.driver import build_preparer
from flyer_env.core.unit_ids import get_enemy_mask, get_slot
from flyer_env.jit import compiled, has_bit, iterate_bits
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.scenario.data import build_unit_mask, fill_unit_features, fill_units
from flyer_env.rules.common.state import AIRBORNE, Template
from flyer_env.rules.scenario_data import build_bitset

from ..mechanics.odds import compute_expected_wounds
from ..mechanics.templates import compute_mean_coverage
from ..state import BOMB_RANGE, NO_SAVE, OBJECTIVE_RANGE, ORDERS, Profile, ScenarioData, Shot, Weapon
from .schema import SortieSpec, UnitSpec, WeaponSpec

TEMPLATES = {"blast (3)": Template.SMALL_BLAST, "blast (5)": Template.LARGE_BLAST, "flame": Template.FLAME}
BOOLEAN_TRAITS = ("skyfire", "tracking", "accurate", "rapid fire", "light", "light at", "anti-tank", "point defence")


@compiled
def fill_expected_wounds(scenario: ScenarioData) -> None:
    """Precompute each profile's template `coverage`, and the `expected_wounds` table."""
    for unit_id in iterate_bits(scenario.all_units):
        for template in range(Template.FLAME + 1):
            scenario.profiles[unit_id].coverage[template] = compute_mean_coverage(scenario, unit_id, template)
    for firer in iterate_bits(scenario.all_units):
        profile, airborne = scenario.profiles[firer], has_bit(scenario.flyers, firer)
        for slot in iterate_bits(profile.guns | profile.bombs):
            weapon = profile.weapons[slot]
            for target in iterate_bits(scenario.all_units & get_enemy_mask(firer)):
                wounds = scenario.expected_wounds[firer][slot][get_slot(target)].wounds
                for shot in range(Shot.INTERCEPT + 1):
                    for posture in range(AIRBORNE + 1):
                        no_template = shot == Shot.OVERWATCH and weapon.template != Template.NONE
                        no_bomb = has_bit(profile.bombs, slot) and posture == AIRBORNE
                        if not (no_template or no_bomb):
                            wounds[shot][posture] = compute_expected_wounds(
                                scenario, weapon, shot, airborne, target, posture, False, True
                            )


_precompute_tables = build_preparer("sortie", fill_expected_wounds)


def _fill_weapon(weapon: Weapon, spec: WeaponSpec) -> None:
    weapon.range, weapon.dice, weapon.hit, weapon.ap = spec.range, spec.dice, spec.hit, spec.ap
    weapon.arc = ("front arc" in spec.traits) - ("rear arc" in spec.traits)
    weapon.template = next((kind for trait, kind in TEMPLATES.items() if trait in spec.traits), Template.NONE)
    for trait in BOOLEAN_TRAITS:
        setattr(weapon, trait.replace(" ", "_").replace("-", "_"), trait in spec.traits)


def _fill_profile(profile: Profile, unit: UnitSpec, weapons: list[WeaponSpec]) -> None:
    def find_slots(*traits: str) -> int:
        return build_bitset(slot for slot, weapon in enumerate(weapons) if weapon.traits.intersection(traits))

    profile.move, profile.caf = unit.move, unit.caf
    profile.save, profile.jink = unit.save or NO_SAVE, unit.jink or NO_SAVE
    profile.strength = profile.blocking = 5 if unit.type == "infantry" else 2
    profile.features.save = get_roll_probability(min(profile.save, profile.jink))
    profile.bombs, profile.point_defence = find_slots("bombing run"), find_slots("point defence")
    profile.guns, profile.templates = build_bitset(range(len(weapons))) & ~profile.bombs, find_slots(*TEMPLATES)
    for slot, weapon in enumerate(weapons):
        _fill_weapon(profile.weapons[slot], weapon)
    profile.air_range = max((weapon.range for weapon in weapons if "skyfire" in weapon.traits), default=0)


def build_scenario_data(spec: SortieSpec) -> np.ndarray:
    """Return the `ScenarioData` of `spec`, as an array of length 1."""
    scenario_array = ScenarioData.zeros(1)
    scenario: ScenarioData = scenario_array[0]
    units = fill_units(scenario, spec, spec.units, OBJECTIVE_RANGE, spec.rounds)
    for unit_id, unit in units.items():
        _fill_profile(scenario.profiles[unit_id], unit, [spec.weapons[name] for name in unit.weapons])
    scenario.interceptors = build_unit_mask(units, lambda unit: "interceptor" in unit.traits)
    scenario.hoverers = build_unit_mask(units, lambda unit: "hover" in unit.traits)
    scenario.flyers_hit_on = spec.flyer_rules.hit_on
    scenario.flyers_always_in_sight = spec.flyer_rules.always_in_sight
    scenario.flyers_may_overwatch = spec.flyer_rules.overwatch
    scenario.reserve_orders = build_bitset(map(ORDERS.index, spec.flyer_rules.reserve_orders))
    scenario.one_reaction, scenario.bomb_range = True, BOMB_RANGE
    _precompute_tables(scenario_array)
    fill_unit_features(scenario)
    return scenario_array
