"""Seeded generation of armies, terrain and objectives, using the stat lines of a built-in scenario."""

import random
from collections.abc import Sequence
from typing import Any

from flyer_env.core.limits import MAX_ARMY

from .scenario import Scenario

MIN_ARMY_SIZE, MAX_DEFAULT_ARMY_SIZE = 4, 16
WEIGHTED_TERRAIN_KINDS = ("difficult", "difficult", "obstructing", "obstructing", "impassable")
OPPONENT_CANDIDATE_COUNT = 20  # The second army is the candidate closest to the first in points.


class _StableRandom(random.Random):
    """An RNG built on `random()` alone, the only method whose sequence is stable across Python versions."""

    def sample_float(self, low: float, high: float) -> float:
        """Sample uniformly from [low, high)."""
        return low + (high - low) * self.random()

    def sample_integer(self, low: int, high: int) -> int:
        """Sample uniformly from `low` to `high` inclusive."""
        return int(self.sample_float(low, high + 1))

    def sample_item[Item](self, items: Sequence[Item]) -> Item:
        """Sample one of `items` uniformly."""
        return items[self.sample_integer(0, len(items) - 1)]


def _sample_army(rng: _StableRandom, battle: Scenario, size: int) -> list[str]:
    """Sample `size` unit names: a flyer, flak and infantry, then the rest with their frequencies in `battle`."""
    unit_pool = [entry.unit for entry in battle.spec.armies[0]]
    shapes = {name: battle.rule_set.get_appearance(battle.spec, name).shape for name in unit_pool}
    required_shapes = (("fighter", "bomber", "gunship"), ("flak",), ("infantry",))
    army = [rng.sample_item([name for name in unit_pool if shapes[name] in kinds]) for kinds in required_shapes]
    army += [rng.sample_item(unit_pool) for _ in range(size - len(army))]
    return sorted(army, key=unit_pool.index)


def _build_symmetric_pair(x: float, y: float, board_size: Sequence[float]) -> list[list[float]]:
    """Scale the fractions `x` and `y` to a point on the board, and pair it with its 180° rotation."""
    x, y = round(x * board_size[0]), round(y * board_size[1])
    return [[x, y], [board_size[0] - x, board_size[1] - y]]


def _sample_terrain(rng: _StableRandom, board_size: Sequence[float]) -> list[dict[str, Any]]:
    pieces = []
    for _ in range(rng.sample_integer(1, 4)):
        kind = rng.sample_item(WEIGHTED_TERRAIN_KINDS)
        # Impassable pieces are smaller, and lie outside the deployment zones.
        min_y, max_size = (0.38, 0.06) if kind == "impassable" else (0.15, 0.1)  # Fractions of the board's depth.
        half_width, half_depth = (round(2 * board_size[1] * rng.sample_float(0.04, max_size)) / 2 for _ in range(2))
        is_circle = rng.random() < 0.6
        for x, y in _build_symmetric_pair(rng.sample_float(0.08, 0.92), rng.sample_float(min_y, 0.5), board_size):
            corners = [x - half_width, y - half_depth, x + half_width, y + half_depth]
            pieces.append({"kind": kind} | ({"circle": [x, y, half_width]} if is_circle else {"rectangle": corners}))
    return pieces


def _sample_objectives(rng: _StableRandom, board_size: Sequence[float]) -> list[list[float]]:
    pair_count, points = rng.sample_integer(1, 2), [[board_size[0] / 2, board_size[1] / 2]][: rng.sample_integer(0, 1)]
    for pair in range(pair_count):
        x_fraction = 0.08 + 0.34 * (pair + rng.sample_float(0.1, 0.9)) / pair_count
        points += _build_symmetric_pair(x_fraction, rng.sample_float(0.35, 0.65), board_size)
    return points


def sample_scenario_content(skirmish: Scenario, battle: Scenario, seed: int, size: int | None) -> dict[str, Any]:
    """Sample the content of a scenario file with `size` detachments a side; None samples the size too.

    The board size, deployment depth and objective score are interpolated from `skirmish` to `battle` by army size.
    """
    rng, data = _StableRandom(seed), battle.to_dict()
    sampled_size = rng.sample_integer(6, MAX_DEFAULT_ARMY_SIZE)
    size, skirmish_size = size or sampled_size, len(skirmish.spec.armies[0])
    size_fraction = max(size - skirmish_size, 0) / (MAX_ARMY - skirmish_size)

    def interpolate(small: float, large: float, jitter: float) -> int:
        return round((small + (large - small) * size_fraction) * rng.sample_float(1 - jitter, 1 + jitter))

    def sum_points(army: list[str]) -> int:
        return sum(data["units"][name]["points"] for name in army)

    board_size = [interpolate(*lengths, 0.1) for lengths in zip(skirmish.spec.table, battle.spec.table, strict=True)]
    first = _sample_army(rng, battle, size)
    candidates = [_sample_army(rng, battle, size) for _ in range(OPPONENT_CANDIDATE_COUNT)]
    second = min(candidates, key=lambda army: abs(sum_points(army) - sum_points(first)))
    objective = interpolate(skirmish.spec.scoring.objective, battle.spec.scoring.objective, 0.3)
    return {
        "description": f"Generated from seed {seed}: {size} detachments a side.",
        "rules": data["rules"],
        "table": board_size,
        "deployment_depth": interpolate(skirmish.spec.deployment_depth, battle.spec.deployment_depth, 0),
        "objectives": _sample_objectives(rng, board_size),
        "scoring": {"objective": objective, "destroyed": 1},
        "terrain": _sample_terrain(rng, board_size),
        **{key: data[key] for key in ("weapons", "units") if key in data},
        "armies": [first, second],
    }
