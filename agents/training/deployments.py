"""Randomised deployment for one side, which prevents self-play from overfitting to a single opening."""

import numpy as np

from flyer_env.rules import RuleSet

from ..policy.packing import RaggedBatch, get_feature_names
from .recipe import Recipe

BAND_HALF_WIDTH = 0.25  # In units of the feature `x`, which ranges from -1 to 1.
BAND_PENALTY = np.float32(100)  # Logit penalty for each unit of `x` outside the band; exceeds any learned logit.


class DeploymentRandomizer:
    """Makes the opponent seat deploy uniformly at random, or within a random band of `x`, in some games.

    `ranks` is each game's index in its environment group, scaled to [0, 1), so all groups get the same fractions.
    """

    def __init__(self, recipe: Recipe, rules: RuleSet, ranks: np.ndarray) -> None:
        context_names, option_names = get_feature_names(rules, recipe.previews, recipe.surroundings)
        self.progress_column, self.deploy_decision = context_names.index("progress"), rules.decisions.index("deploy")
        self.is_random, self.is_banded = ranks < recipe.random_deployments, np.zeros(len(ranks), bool)
        if recipe.previews:  # Without previews, an option has no coordinates.
            self.is_banded = ~self.is_random & (ranks < recipe.random_deployments + recipe.shifted_deployments)
            self.x_column, self.y_column = option_names.index("x"), option_names.index("y")

    def resample_bands(self, rng: np.random.Generator) -> None:
        """Sample a new band centre for each banded game."""
        self.band_centres = np.zeros(len(self.is_banded), np.float32)
        self.band_centres[self.is_banded] = rng.uniform(BAND_HALF_WIDTH - 1, 1 - BAND_HALF_WIDTH, self.is_banded.sum())

    def get_random_mask(self, context: np.ndarray) -> np.ndarray:
        """Return the mask of games in which the opponent seat currently acts uniformly at random."""
        return self.is_random & (context[:, self.progress_column] == 0)

    def penalize_outside_band(
        self, scores: np.ndarray, packed: RaggedBatch, status: np.ndarray, is_opponent_turn: np.ndarray
    ) -> np.ndarray:
        """Lower `scores` in place for destinations outside a game's band, and return the mask of affected games."""
        shifted = self.is_banded & is_opponent_turn & (status["decision"] == self.deploy_decision)
        if shifted.any():
            rows, segment_ids = packed.rows.numpy(), packed.segment_ids.numpy()
            row_indices = np.flatnonzero(shifted[segment_ids])
            x, y = rows[row_indices, self.x_column], rows[row_indices, self.y_column]
            excess_distance = np.maximum(abs(x - self.band_centres[segment_ids[row_indices]]) - BAND_HALF_WIDTH, 0)
            scores[row_indices] -= BAND_PENALTY * excess_distance * (y != 0)  # Reserve (y = 0) is not penalised.
        return shifted
