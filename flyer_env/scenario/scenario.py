"""A validated scenario and the data derived from it."""

import hashlib
import json
import threading
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from flyer_env import rules
from flyer_env.rules.interface import UnitNames
from flyer_env.rules.terrain_features import observe_terrain
from flyer_env.schema import ScenarioSpec
from flyer_env.support.errors import FlyerError


@dataclass(frozen=True, repr=False)
class Scenario:
    """An immutable, validated scenario.

    Attributes:
        name: The built-in name, the file's stem, or "custom" for a mapping.
        spec: The validated content of the file.
        stored_rules_version: An earlier version of the rules, to replay or resume a dataset. None is the latest.
    """

    name: str
    spec: ScenarioSpec
    stored_rules_version: int | None = None

    @cached_property
    def hash(self) -> str:
        """A digest of `spec` without its description or default values, so a new optional key changes no hash."""
        content = self.spec.model_dump(mode="json", exclude={"description"}, exclude_defaults=True)
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]

    @cached_property
    def rule_set(self) -> rules.RuleSet:
        """The rule set that `spec.rules` names."""
        return rules.get_rule_set(self.spec.rules)

    @property
    def rules_version(self) -> int:
        """The version of the rules that games of this scenario are played by."""
        return self.stored_rules_version or self.rule_set.version

    def with_rules_version(self, version: int) -> "Scenario":
        """Return this scenario as it was played under `version` of its rules."""
        latest = self.rule_set.version
        if not 1 <= version <= latest:
            raise FlyerError(
                f"the {self.spec.rules} rules have versions 1 to {latest}, got {version}; upgrade flyer-env"
            )
        return replace(self, stored_rules_version=None if version == latest else version)

    @cached_property
    def data(self) -> np.ndarray:
        """A one-element array of the `ScenarioData` record that compiled code reads, shared by all games."""
        return _build_scenario_data(self)

    @cached_property
    def stake(self) -> float:
        """The scale of shaped rewards: the maximum objective score plus the score for destroying a mean army."""
        return float(self.data[0].stake)

    @cached_property
    def unit_names(self) -> UnitNames:
        """The names and tags of the detachments, by unit id."""
        return UnitNames(self.spec)

    @cached_property
    def terrain_features(self) -> np.ndarray:
        """The `terrain` observation, by seat."""
        return observe_terrain(self.spec)

    @cached_property
    def thread_local(self) -> threading.local:
        """Per-thread storage for the workspaces of this scenario's games."""
        return threading.local()

    def describe(self) -> dict[str, Any]:
        """Return the name, hash, rule set and rules version that identify this scenario in results."""
        return {"name": self.name, "hash": self.hash, "rules": self.spec.rules, "rules_version": self.rules_version}

    def to_dict(self) -> dict[str, Any]:
        """Return `spec` as JSON data that `load_scenario` accepts."""
        return self.spec.model_dump(mode="json")

    def __repr__(self) -> str:
        return f"Scenario({self.name!r}, hash={self.hash!r})"

    def __hash__(self) -> int:
        return int(self.hash, 16)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self.name, self.spec, self.stored_rules_version)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Scenario":
        return self


@lru_cache(maxsize=32)
def _build_scenario_data(scenario: Scenario) -> np.ndarray:
    """Build `Scenario.data`. Cached across equal scenarios, so that unpickling a game does not rebuild it."""
    data = scenario.rule_set.build_scenario_data(scenario.spec)
    data["rules_version"] = scenario.rules_version
    return data
