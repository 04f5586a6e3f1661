"""Tools for overriding some of a player's actions according to the options' previews."""

from typing import Any

import numpy as np

from flyer_env.simulation import ACTION_COUNT, View
from flyer_env.simulation.actions import validate_actions

from .invocation import reseed_player
from .player import DecisionBatch, PlayerWrapper
from .weighted import BASELINE_NAME, compute_option_scores, load_shipped_weights


class Corrector(PlayerWrapper):
    """A wrapper that overrides some actions of `base`. It has `act_batch` if `base` does."""

    def correct_actions(self, choices: DecisionBatch, actions: np.ndarray) -> np.ndarray:
        """Return `actions` with the overrides applied. An illegal action must be left for the caller to reject."""
        raise NotImplementedError

    def seed(self, seed: int) -> None:
        """Reseed `base`."""
        reseed_player(self.base, seed)

    def act(self, view: View) -> int:
        """Return the corrected action of `base`."""
        action = self.base.act(view)
        if not isinstance(action, int | np.integer) or not 0 <= action < ACTION_COUNT:
            return action
        choices = DecisionBatch(
            view.scenario, view.observe_into_buffers(), np.zeros(1, np.int64), rounds=np.array([view.round])
        )
        return int(self.correct_actions(choices, np.array([action]))[0])

    @property
    def act_batch(self) -> Any:
        """The batched form of `act`, or None if `base` has none."""
        return self._act_batch if getattr(self.base, "act_batch", None) else None

    def _act_batch(self, choices: DecisionBatch) -> np.ndarray:
        base: Any = self.base
        return self.correct_actions(choices, validate_actions(base.act_batch(choices), len(choices.games)).copy())


def match_decisions(choices: DecisionBatch, decisions: tuple[str, ...]) -> np.ndarray:
    """Return, for each game, whether its decision is one of `decisions`."""
    matches = np.array([name in decisions for name in choices.scenario.rule_set.decisions])
    return matches[choices.buffers.decision[choices.games]]


class OptionArrays:
    """The options of a `DecisionBatch`, as (games, options) arrays. Indexing by name gives a preview feature."""

    def __init__(self, choices: DecisionBatch) -> None:
        self.choices, self.rules = choices, choices.scenario.rule_set
        buffers, games = choices.buffers, choices.games
        counts = buffers.count[games]
        self.legal = np.arange(counts.max()) < counts[:, None]
        self.rows, self.actions = (
            array[games, : counts.max()] for array in (buffers.arrays["previews"], buffers.actions)
        )

    def __getitem__(self, feature: str) -> np.ndarray:
        """Return a preview feature, which is zero for padding and if the rule set lacks `feature`."""
        names = self.rules.features["previews"].names
        return np.where(self.legal, self.rows[..., names.index(feature)] if feature in names else 0, 0)

    def match_role(self, role: str, decisions: tuple[str, ...]) -> np.ndarray:
        """Return a (games, 1) mask of the games whose decision is in `decisions` and whose unit has `role`."""
        return match_decisions(self.choices, decisions)[:, None] & (self[f"role_{role}"][:, :1] > 0)

    def match_actions(self, actions: np.ndarray) -> np.ndarray:
        """Return the mask of the option that `actions` selects in each game."""
        return self.legal & (self.actions == actions[:, None])

    def compute_scripted_scores(self) -> np.ndarray:
        """Compute the baseline player's score for each option."""
        decisions = self.choices.buffers.decision[self.choices.games]
        weights = load_shipped_weights(self.rules.name, BASELINE_NAME)[decisions]
        return compute_option_scores(self.rows, weights, self.rules.role_column)

    def select_best_actions(self, scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Return, for each game, the action of the option in `mask` with the highest score."""
        return self.actions[np.arange(len(mask)), np.where(mask, scores, -np.inf).argmax(axis=1)]


def narrow_options(allowed: np.ndarray, preferred: np.ndarray) -> np.ndarray:
    """Intersect `allowed` with `preferred`, except in games where that would leave no option."""
    return np.where((allowed & preferred).any(axis=1, keepdims=True), allowed & preferred, allowed)


def select_near_best(scores: np.ndarray, mask: np.ndarray, tolerance: float) -> np.ndarray:
    """Return the options in `mask` within `tolerance` of the best score, as a fraction of the range of scores."""
    best = scores.max(axis=1, where=mask, initial=-1e30, keepdims=True)
    worst = scores.min(axis=1, where=mask, initial=1e30, keepdims=True)
    return mask & (scores >= best - tolerance * (best - worst))
