"""The exact wound distribution when one detachment fires all its weapons at another."""

import math
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any

import numpy as np

from flyer_env.core.geometry import TerrainKind
from flyer_env.rules.interface import ShotConditions
from flyer_env.scenario import Scenario, ScenarioSource, load_scenario
from flyer_env.schema import ArmyEntry
from flyer_env.schema.text import format_unknown_name, format_value, normalize_key
from flyer_env.schema.values import MAX_LENGTH
from flyer_env.support.errors import FlyerError

COVER = {"open": TerrainKind.OPEN, "difficult": TerrainKind.DIFFICULT, "obstructing": TerrainKind.OBSTRUCTING}


@dataclass(frozen=True)
class Odds:
    """The result of `odds`. `distribution[n]` is the probability of exactly n wounds, up to the target's total."""

    attacker: str
    target: str
    expected_wounds: float
    expected_models: float
    kill_probability: float
    distribution: tuple[float, ...]
    firing: dict[str, Any]
    scenario: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON data."""
        return asdict(self)

    def text(self) -> str:
        """Format the distribution and its summary as plain text."""
        at_least = np.cumsum(self.distribution[::-1])[::-1]
        max_wounds = int(np.flatnonzero(at_least)[-1])
        return "\n".join(
            [
                f"{self.attacker} firing at {self.target}",
                "wounds   exactly  at least",
                *(f"{n:6} {self.distribution[n]:9.2%} {at_least[n]:9.2%}" for n in range(max_wounds + 1)),
                f"Expected wounds {self.expected_wounds:.3f}, and models {self.expected_models:.3f}. "
                f"Destroyed {self.kill_probability:.2%} of the time.",
            ]
        )


def _resolve_unit_kind(scenario: Scenario, name: str) -> str:
    """Return the unit kind for a kind's name or a detachment's: `flak`, `A5` or `A5 flak`."""
    unit_names, kinds = scenario.unit_names, [*vars(scenario.spec)["units"]]
    name_maps = unit_names.tags, unit_names.names
    spellings = {names[unit_id]: kind for unit_id, kind in unit_names.kinds.items() for names in name_maps}
    spellings |= {kind: kind for kind in kinds}
    kinds_by_key = {normalize_key(spelling): kind for spelling, kind in spellings.items()}
    if not isinstance(name, str) or normalize_key(name) not in kinds_by_key:
        raise FlyerError(format_unknown_name("unit", name, kinds))
    return spellings.get(name, kinds_by_key[normalize_key(name)])


def odds(
    scenario: ScenarioSource,
    attacker: str,
    target: str,
    range: float = 0,
    cover: str = "open",
    overwatch: bool = False,
    evading: bool = False,
) -> Odds:
    """Compute the exact wound distribution when `attacker` fires all its weapons at `target`.

    Both are at full strength and face each other, `range` apart. At 0, every weapon is in range.
    """
    scenario = load_scenario(scenario)
    if not (isinstance(range, Real) and math.isfinite(range) and 0 <= range <= MAX_LENGTH):
        raise FlyerError(f"range must be a number from 0 to {MAX_LENGTH:,}, got {format_value(range)}")
    if not isinstance(cover, str) or cover not in COVER:
        raise FlyerError(format_unknown_name("cover", cover, COVER))
    kinds = _resolve_unit_kind(scenario, attacker), _resolve_unit_kind(scenario, target)
    armies = tuple((ArmyEntry(unit=kind),) for kind in kinds)
    pair_scenario = Scenario(scenario.name, scenario.spec.model_copy(update={"armies": armies}))
    conditions = ShotConditions(float(range), COVER[cover], bool(overwatch), bool(evading))
    probabilities = scenario.rule_set.compute_wound_distribution(pair_scenario.data[0], conditions).clip(0)
    probabilities /= probabilities.sum()  # Removes the rules' float32 rounding error.
    wounds, wounds_per_model = np.arange(len(probabilities)), vars(scenario.spec)["units"][kinds[1]].wounds
    return Odds(
        *kinds,
        expected_wounds=round(float(probabilities @ wounds), 6),
        expected_models=round(float(probabilities @ (wounds // wounds_per_model)), 6),
        kill_probability=round(float(probabilities[-1]), 7),
        distribution=tuple(probabilities.round(7).tolist()),
        firing=conditions._asdict() | {"cover": cover},
        scenario=scenario.describe(),
    )
