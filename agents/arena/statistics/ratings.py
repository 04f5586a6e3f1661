"""Bradley-Terry ratings on the Elo scale, with intervals that account for paired games.

The fit uses Firth's penalized likelihood, which stays finite when a player never wins. Intervals come from the
profile likelihood. It assumes independent games, but the two games of a seed are correlated, so its threshold is
scaled by the ratio of the sandwich variance of a difference to its variance under independence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .scores import average_by_seed, compute_adjusted_moments, compute_critical_z

ELO_PER_LOGIT = 400 / np.log(10)
MAX_ITERATIONS, TOLERANCE = 500, 1e-6


class PairResults(NamedTuple):
    """The games between two players, given by index. `points` are `first`'s, with one row per seed."""

    first: int
    second: int
    points: np.ndarray


class RatingDifference(NamedTuple):
    """A difference in Elo and its interval. An unbounded end is None."""

    elo: float
    low: float | None
    high: float | None


def _compute_sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))


def _compute_dispersion(points: np.ndarray) -> float:
    """Return the variance of a seed's total points, relative to that of independent games without draws."""
    _, mean, variance = compute_adjusted_moments(average_by_seed(points))
    return points[0].size * variance / (mean * (1 - mean))


class BradleyTerryModel:
    """A model fitted on construction. `pair_results` must connect all players."""

    def __init__(self, player_count: int, pair_results: Sequence[PairResults]) -> None:
        first, second = np.array([result[:2] for result in pair_results]).T
        wins = np.array([result.points.sum() for result in pair_results])
        games = np.array([result.points.size for result in pair_results], float)
        self._basis = np.eye(player_count)[:, 1:]  # Only differences matter, so player 0 is fixed at 0.
        self._design = design = self._basis[first] - self._basis[second]

        self._wins, self._games, self._strengths = wins, games, np.zeros(player_count - 1)
        for _ in range(MAX_ITERATIONS):
            gradient, information = self._compute_derivatives(self._strengths)
            inverse, probability = np.linalg.inv(information), _compute_sigmoid(design @ self._strengths)
            leverage = self._games * probability * (1 - probability) * ((design @ inverse) * design).sum(axis=1)
            weight_change = np.abs(games + leverage - self._games).max()
            self._wins, self._games = wins + leverage / 2, games + leverage
            self._strengths += (step := self._clip_step(inverse @ gradient))
            if max(np.abs(step).max(), weight_change) < TOLERANCE:
                break

        win_rate = self._wins / self._games
        dispersions = [_compute_dispersion(result.points) for result in pair_results]
        variances = self._games * win_rate * (1 - win_rate) * dispersions
        self._independent_covariance = inverse
        self._covariance = inverse @ (design.T * variances) @ design @ inverse

        # `_beats[i, j]` is the transitive closure of "i took points from j".
        beats = np.eye(player_count, dtype=bool)
        beats[first[wins > 0], second[wins > 0]] = beats[second[wins < games], first[wins < games]] = True
        self._beats = np.linalg.matrix_power(beats, player_count)

    def _clip_step(self, step: np.ndarray) -> np.ndarray:
        """Limit `step` to one logit in any pair, since Newton's method overshoots for scores near 0 or 1."""
        return step / max(np.abs(self._design @ step).max(), 1)

    def _compute_derivatives(self, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihood's gradient and the Fisher information matrix."""
        design, probability = self._design, _compute_sigmoid(self._design @ strengths)
        information = (design.T * (self._games * probability * (1 - probability))) @ design
        return design.T @ (self._wins - self._games * probability), information

    def _compute_log_likelihood(self, strengths: np.ndarray) -> float:
        log_odds = self._design @ strengths
        return self._wins @ log_odds - self._games @ np.logaddexp(0, log_odds)

    def _compute_upper_bound(self, contrast: np.ndarray, z: float) -> float:
        """Return the upper profile-likelihood bound of `contrast @ strengths` (Venzon and Moolgavkar's method)."""
        inflation = (contrast @ self._covariance @ contrast) / (contrast @ self._independent_covariance @ contrast)
        strengths = self._strengths.copy()
        threshold = self._compute_log_likelihood(strengths) - inflation * z**2 / 2
        for _ in range(MAX_ITERATIONS):
            gradient, information = self._compute_derivatives(strengths)
            newton_step, direction = np.linalg.solve(information, np.column_stack([gradient, contrast])).T
            slack = max(self._compute_log_likelihood(strengths) + gradient @ newton_step / 2 - threshold, 0)
            step = self._clip_step(newton_step + direction * np.sqrt(2 * slack / (contrast @ direction)))
            strengths += step
            if np.abs(step).max() < TOLERANCE:
                break
        return contrast @ strengths

    def estimate_difference(self, player: int, other: int, comparison_count: int = 1) -> RatingDifference:
        """Return `player`'s rating minus `other`'s, with one of `comparison_count` simultaneous intervals."""
        if player == other:
            return RatingDifference(0.0, 0.0, 0.0)
        contrast, z = self._basis[player] - self._basis[other], compute_critical_z(comparison_count)
        return RatingDifference(
            float(ELO_PER_LOGIT * contrast @ self._strengths),
            float(-ELO_PER_LOGIT * self._compute_upper_bound(-contrast, z)) if self._beats[player, other] else None,
            float(ELO_PER_LOGIT * self._compute_upper_bound(contrast, z)) if self._beats[other, player] else None,
        )
