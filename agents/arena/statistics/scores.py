"""Scores and score differences with 95% confidence intervals."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

Z_95 = NormalDist().inv_cdf(0.975)
Interval = tuple[float | None, float | None]  # None is an unbounded end.


def compute_critical_z(comparison_count: int) -> float:
    """Return the z value for `comparison_count` simultaneous two-sided 95% intervals (Bonferroni correction)."""
    return NormalDist().inv_cdf(1 - 0.025 / comparison_count)


def average_by_seed(points: np.ndarray) -> np.ndarray:
    """Return the mean of each row of `points`, which has one row per seed."""
    return points.reshape(len(points), -1).mean(axis=1)


def compute_adjusted_moments(samples: np.ndarray, z: float = Z_95) -> tuple[float, float, float]:
    """Return the count, mean and variance after the Agresti-Coull adjustment (about two wins and two losses).

    The adjustment preserves a normal interval's coverage for few samples, and for scores near 0 or 1.
    """
    count = len(samples) + z**2
    centre = (samples.sum() + z**2 / 2) / count
    return count, centre, ((samples**2).sum() + z**2 / 2) / count - centre**2


def _compute_interval(samples: np.ndarray, z: float) -> tuple[float, float]:
    count, centre, variance = compute_adjusted_moments(samples, z)
    margin = z * np.sqrt(variance / count)
    return float(max(centre - margin, 0)), float(min(centre + margin, 1))


@dataclass(frozen=True)
class Change:
    """The paired difference between two scores on the same seeds."""

    change: float
    interval: tuple[float, float]
    within_noise: bool

    @classmethod
    def from_points(cls, points: np.ndarray, baseline: np.ndarray, comparison_count: int = 1) -> Self:
        """Estimate `points` minus `baseline`, with a Bonferroni correction for `comparison_count` intervals."""
        changes = average_by_seed(points) - average_by_seed(baseline)
        z = compute_critical_z(comparison_count)
        low, high = (2 * end - 1 for end in _compute_interval((changes + 1) / 2, z))
        return cls(float(changes.mean()), (low, high), low <= 0 <= high)

    def __str__(self) -> str:
        return f"{self.change:+.1%} ({self.interval[0]:+.1%} to {self.interval[1]:+.1%})"


@dataclass(frozen=True)
class Score:
    """Game counts, and the score (wins plus half the draws, divided by games) with its 95% interval."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    interval: tuple[float, float]

    @classmethod
    def from_points(cls, points: np.ndarray, comparison_count: int = 1) -> Self:
        """Estimate the score, with a Bonferroni correction for `comparison_count` intervals.

        `points` has one row per seed. Games on one seed are correlated, so each row is one sample.
        """
        wins, draws, losses = (int((points == value).sum()) for value in (1, 0.5, 0))
        interval = _compute_interval(average_by_seed(points), compute_critical_z(comparison_count))
        return cls(points.size, wins, draws, losses, float(points.mean()), interval)

    @property
    def verdict(self) -> int:
        """1 if the score is significantly above 50%, -1 if significantly below, and otherwise 0."""
        return (self.interval[0] > 0.5) - (self.interval[1] < 0.5)

    def row(self) -> dict[str, float]:
        """Return the score as CSV columns."""
        counts = {key: vars(self)[key] for key in ("games", "wins", "draws", "losses", "score")}
        return counts | {"low": self.interval[0], "high": self.interval[1]}

    def __str__(self) -> str:
        return f"{self.score:.1%} ({self.interval[0]:.1%} to {self.interval[1]:.1%})"
