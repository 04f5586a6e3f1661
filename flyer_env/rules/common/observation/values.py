"""The value of detachments and wounds, in units of an average detachment's points."""

import numpy as np

from flyer_env.core.limits import MAX_MODELS, MAX_WOUNDS
from flyer_env.core.unit_ids import get_slot
from flyer_env.jit import ONE, f32, has_bit, inlined

from ..state import ScenarioData, ShotQuality, State, Template

RECIPROCALS = 1 / np.arange(MAX_MODELS * MAX_WOUNDS + 1, dtype=np.float32).clip(1)


@inlined
def get_remaining_value(game: State, scenario: ScenarioData, unit_id: int) -> float:
    """Return the value of the unit's living models. A wounded model counts in full."""
    return f32(game.units[unit_id].models) * scenario.profiles[unit_id].model_value


@inlined
def compute_wound_value(game: State, scenario: ScenarioData, unit_id: int, wounds: float) -> float:
    """Return the unit's value times the fraction of its remaining wounds that `wounds` is, at most 1."""
    return min(wounds * RECIPROCALS[game.units[unit_id].wounds], ONE) * get_remaining_value(game, scenario, unit_id)


@inlined
def get_health(game: State, scenario: ScenarioData, unit_id: int) -> float:
    """Return the fraction of the unit's wounds that remain."""
    return f32(game.units[unit_id].wounds) * scenario.profiles[unit_id].per_wound


@inlined
def compute_volley_value(
    game: State, scenario: ScenarioData, firer: int, slot: int, target: int, wounds: float
) -> float:
    """Return the value that a whole detachment's weapon destroys, given its `ExpectedWoundsTable` entry `wounds`."""
    is_template = scenario.profiles[firer].weapons[slot].template != Template.NONE
    volleys = game.units[firer].models * (game.units[target].models if is_template else 1)
    return compute_wound_value(game, scenario, target, wounds * f32(volleys))


@inlined
def compute_shot_value(
    game: State, scenario: ScenarioData, firer: int, slot: int, target: int, shot: int, posture: int
) -> float:
    """Return the expected value of `target` that the weapon in `slot` destroys, fired by all models of `firer`."""
    wounds = scenario.expected_wounds[firer][slot][get_slot(target)].wounds[shot][posture]
    return compute_volley_value(game, scenario, firer, slot, target, wounds)


@inlined
def get_default_shot(game: State, unit_id: int) -> int:
    """Return the `ShotQuality` of the unit's ordinary fire."""
    return ShotQuality.WEAKENED if has_bit(game.weakened, unit_id) else ShotQuality.AIMED
