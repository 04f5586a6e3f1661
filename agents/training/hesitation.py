"""An exploration bonus for keeping flyers in Reserve, an option that a trained policy almost never samples."""

import numpy as np

from flyer_env.rules import RuleSet

from ..policy.packing import RaggedBatch, get_feature_names
from .recipe import Recipe

MAX_LOGIT_BIAS = 14  # Large enough to restore an option whose probability is one in a million.
MAX_BIAS_PROGRESS = 0.7  # Fraction of the game. Waiting until the end would only teach the policy never to wait.


class HesitationBias:
    """Adds a random bias to one side's logit for holding back a flyer, until a random point of the game.

    PPO computes its probabilities with the bias included. Where waiting is advantageous, the unbiased logit rises
    until no bias is needed.
    """

    def __init__(self, recipe: Recipe, rules: RuleSet) -> None:
        context_names, option_names = get_feature_names(rules, recipe.previews, recipe.surroundings)
        self.games, self.probability = recipe.games, recipe.hesitation
        self.is_timing = np.isin(rules.decisions, rules.skills.timing)
        self.progress_column = context_names.index("progress")
        if self.probability:
            self.declines_column, self.flyer_column = option_names.index("declines"), option_names.index("role_flyer")

    def resample(self, rng: np.random.Generator) -> None:
        """Sample each game's bias magnitude, and the game progress at which the bias ends."""
        if self.probability:
            selection_samples, magnitude_samples, end_samples = rng.random((3, self.games))
            self.magnitudes = (selection_samples < self.probability) * magnitude_samples * MAX_LOGIT_BIAS
            self.end_progress = end_samples * MAX_BIAS_PROGRESS

    def compute_logit_bias(self, packed: RaggedBatch, status: np.ndarray, is_learner_turn: np.ndarray) -> np.ndarray:
        """Return the bias to add to the score of each row of `packed`."""
        logit_bias, rows = np.zeros(len(packed.rows), np.float32), packed.rows.numpy()
        if self.probability:
            is_active = packed.context.numpy()[:, self.progress_column] <= self.end_progress
            games = np.flatnonzero(is_learner_turn & is_active & self.is_timing[status["decision"]])
            last_rows = packed.offsets.numpy()[games] + status["count"][games] - 1  # The option to decline.
            declines, is_flyer = rows[last_rows, self.declines_column], rows[last_rows, self.flyer_column]
            logit_bias[last_rows] = self.magnitudes[games] * declines * is_flyer
        return logit_bias
