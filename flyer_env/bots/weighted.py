"""Linear policies: players that select the option whose preview has the highest weighted sum."""

import json
from collections.abc import Mapping
from functools import cache
from typing import override

import numpy as np

from flyer_env.core.linear_policy import select_best_option
from flyer_env.jit import kernel
from flyer_env.rules import RuleSet, get_rule_set
from flyer_env.simulation import ACTION_COUNT

from .player import BatchPlayer, DecisionBatch, Player, get_player_name

ANY = "any"
BASELINE_NAME = "scripted-v1"
WeightsDict = Mapping[str, Mapping[str, Mapping[str, float]]]


def weights_from_dict(rules: RuleSet, weights_dict: WeightsDict) -> np.ndarray:
    """Convert {decision: {role: {feature: weight}}} to a (decisions, roles, features) array."""
    features = rules.features["previews"].names
    weights = rules.create_zero_weights()
    for decision, by_role in weights_dict.items():
        for role, by_feature in by_role.items():
            for feature, weight in by_feature.items():
                rows = slice(None) if decision == ANY else rules.decisions.index(decision)
                roles = slice(None) if role == ANY else (*rules.roles, "none").index(role)
                weights[rows, roles, features.index(feature)] += weight
    return weights


def weights_to_dict(rules: RuleSet, weights: np.ndarray) -> WeightsDict:
    """Convert a weight array to nested dicts of its nonzero weights, to 4 significant digits."""
    features = rules.features["previews"].names
    return {
        decision: {
            role: {name: float(f"{weight:.4g}") for name, weight in zip(features, row, strict=True) if weight}
            for role, row in zip((*rules.roles, "none"), by_role, strict=True)
            if row.any()
        }
        for decision, by_role in zip(rules.decisions, weights, strict=True)
    }


@cache
def load_shipped_weights(rules: str, name: str) -> np.ndarray:
    """Load the weights `name` of the rule set `rules`. The array is cached, so do not modify it."""
    text = (get_rule_set(rules).weights_directory / f"{name}.json").read_text(encoding="utf-8")
    return weights_from_dict(get_rule_set(rules), json.loads(text))


def compute_option_scores(rows: np.ndarray, weights: np.ndarray, role_column: int) -> np.ndarray:
    """Compute the (games, options) scores that `select_best_option` compares.

    Args:
        rows: (games, options, features) previews.
        weights: (games, roles, features) weights of each game's decision.
        role_column: The index of the first role feature.
    """
    flags = rows[..., role_column : role_column + weights.shape[1] - 1]
    roles = np.where(flags.any(axis=2), flags.argmax(axis=2), flags.shape[2])
    return np.einsum("gof,gof->go", rows, weights[np.arange(len(rows))[:, None], roles])


@kernel(error_model="numpy")
def _select_best_actions(
    rows: np.ndarray, statuses: np.ndarray, games: np.ndarray, weights: np.ndarray, role_column: int, draws: np.ndarray
) -> np.ndarray:
    """Select an action in each of `games`. `weights` has one entry, or one for each game. `draws` break ties."""
    actions, scores = np.empty(len(games), np.int64), np.empty(ACTION_COUNT, np.float32)
    for index, game in enumerate(games):
        status = statuses[game]
        decision_weights = weights[game if len(weights) > 1 else 0, status.decision]
        option = select_best_option(rows[game], status.count, decision_weights, role_column, scores, draws[index])
        actions[index] = status.actions[option]
    return actions


class WeightedPlayer(BatchPlayer):
    """A linear policy with the shipped weights `name`, or with `weights` of leading length 1 or the batch's size."""

    def __init__(self, name: str, seed: int | None = None, weights: np.ndarray | None = None) -> None:
        super().__init__(seed)
        self.name, self.weights = name, weights

    @override
    def act_batch(self, choices: DecisionBatch) -> np.ndarray:
        rules, buffers = choices.scenario.rule_set, choices.buffers
        weights = load_shipped_weights(rules.name, self.name)[None] if self.weights is None else self.weights
        rows, draws = buffers.arrays["previews"], self.draws(choices)
        return _select_best_actions(rows, buffers.statuses, choices.games, weights, rules.role_column, draws)


def has_shipped_weights(player: Player) -> bool:
    """Return whether `player` is a plain `WeightedPlayer` without custom weights."""
    return type(player) is WeightedPlayer and player.weights is None


def get_linear_policy_weights(player: Player, rules: RuleSet) -> np.ndarray | None:
    """Return the weights with which the driver plays identically to `player`, or None if there are none."""
    return load_shipped_weights(rules.name, get_player_name(player)) if has_shipped_weights(player) else None
