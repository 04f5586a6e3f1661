"""The interface that a rule set implements for the rest of the package."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from flyer_env.core.driver import RuleKernels, build_driver
from flyer_env.core.features import FeatureColumns
from flyer_env.core.limits import ACTION_COUNT
from flyer_env.core.linear_policy import LinearPolicy
from flyer_env.jit import Record
from flyer_env.schema import ScenarioSpec

from .position_format import PositionFormat
from .scenario_data import iterate_detachments

Point = tuple[float, float]
UnitShape = Literal["fighter", "bomber", "gunship", "flak", "tank", "walker", "infantry"]


class OptionDescription(NamedTuple):
    """The description of one option. `unit` and `target` are ids, and `path` is in the scenario file's frame."""

    label: str
    unit: int | None
    target: int | None = None
    path: tuple[Point, ...] = ()


class FiringArc(NamedTuple):
    """A weapon's field of fire: `range` from the disc's edge, `width`° wide, centred `bearing`° off the heading."""

    weapon: str
    range: float
    bearing: float
    width: float
    anti_air: bool


class UnitAppearance(NamedTuple):
    """The silhouette and firing arcs that the viewer draws for a kind of unit."""

    shape: UnitShape
    arcs: tuple[FiringArc, ...]


class Skills(NamedTuple):
    """The decision names that make up each skill, for doctrines and ablations."""

    timing: tuple[str, ...]  # Where a flyer in reserve may decline to enter. Empty if dice decide entry.
    routing: tuple[str, ...]  # Where a flyer's options are destinations.
    placement: tuple[str, ...]
    transport_feature: str | None = None  # The preview feature that marks routing options that load or unload.


class ShotConditions(NamedTuple):
    """The conditions of a shot. A rule set raises `FlyerError` for a condition that it does not model."""

    range: float  # Edge to edge; 0 is in range of every weapon.
    cover: int  # A `TerrainKind`: OPEN, DIFFICULT or OBSTRUCTING.
    overwatch: bool
    evading: bool


class UnitNames:
    """The names of a scenario's units, by id: `A3 flak` is the third in seat 0's army, `B3 flak` in seat 1's."""

    def __init__(self, spec: Any) -> None:
        entries = dict(iterate_detachments(spec))
        self.kinds = {unit_id: entry.unit for unit_id, entry in entries.items()}
        tags = [f"{'AB'[side]}{slot + 1}" for side, army in enumerate(spec.armies) for slot in range(len(army))]
        self.tags = dict(zip(entries, tags, strict=True))
        self.names = {unit_id: f"{self.tags[unit_id]} {kind}" for unit_id, kind in self.kinds.items()}
        self.weapons = {unit_id: spec.units[kind].weapons for unit_id, kind in self.kinds.items()}
        self.length_mark = '"' if spec.length_unit == "inches" else " cm"
        self._width, self._depth = spec.table

    def to_file_frame(self, x: float, y: float) -> Point:
        """Convert a point from the core's centred frame to the scenario file's, rounded to 3 decimals."""
        return round(float(x) + self._width / 2, 3), round(float(y) + self._depth / 2, 3)


def _skip_hidden_state(*_: Any) -> None:
    """Do nothing: the default for a rule set without hidden state."""
    pass


@dataclass(frozen=True, eq=False)
class RuleSet:
    """A rule set's kernels, record types, labels and serialization."""

    name: str
    # Incremented whenever the same seed and actions could give a different game or previews. Changed
    # mechanics branch on `scenario.rules_version`, so that stored datasets still replay.
    version: int
    schema: type[ScenarioSpec]
    build_scenario_data: Callable[[Any], np.ndarray]
    state: type[Record]
    workspace: type[Record]
    kernels: RuleKernels
    decisions: tuple[str, ...]
    orders: tuple[str, ...]
    shots: tuple[str, ...]
    phases: tuple[str, ...]
    effects: Mapping[str, str]  # Text templates of its own events, which may use {amount} and {target}.
    roles: tuple[str, ...]
    skills: Skills
    features: Mapping[str, FeatureColumns]  # By observation key.
    describe_option: Callable[[Any, Any, UnitNames, int], OptionDescription]  # (game, scenario, names, option index)
    list_conditions: Callable[[Any, int], tuple[str, ...]]  # (game, unit id)
    get_appearance: Callable[[Any, str], UnitAppearance]  # (spec, stat line name)
    # Takes scenario data with one detachment a side, and returns probabilities by wounds dealt.
    compute_wound_distribution: Callable[[Any, ShotConditions], np.ndarray]
    position_format: PositionFormat
    weights_directory: Path  # Holds the bots' `<name>.json`.
    scores_every_round: bool = True  # If False, a truncated game's score is a poor estimate of its result.
    mask_hidden_state: Callable[[np.ndarray, int], None] = _skip_hidden_state
    # Takes (games, scenario, side, uniform samples of shape (games, slots)).
    resample_hidden_state: Callable[[np.ndarray, Any, int, np.ndarray], None] = _skip_hidden_state

    @cached_property
    def driver(self) -> Callable[..., int]:
        """The compiled driver that runs `kernels`."""
        return build_driver(self.name, self.kernels)

    @cached_property
    def role_column(self) -> int:
        """The index of the first role flag in a preview row."""
        return self.features["previews"].names.index(f"role_{self.roles[0]}")

    def create_zero_weights(self) -> np.ndarray:
        """Return zeros of shape (decisions, roles + 1, preview features). The last role is for options with no unit."""
        feature_count = len(self.features["previews"].names)
        return np.zeros((len(self.decisions), len(self.roles) + 1, feature_count), np.float32)

    def create_linear_policy(self, policy_states: np.ndarray, weights: np.ndarray) -> LinearPolicy:
        """Return a `LinearPolicy` with its own scratch buffers."""
        rows = self.features["previews"].record.zeros(ACTION_COUNT)
        features = rows.view(np.float32).reshape(ACTION_COUNT, -1)
        return LinearPolicy(
            policy_states, weights, self.role_column, rows, features, np.zeros(ACTION_COUNT, np.float32)
        )
