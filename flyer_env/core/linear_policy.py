"""A policy that maximises a weighted sum of preview features.

The driver can run it for a side, so that side's decisions need neither Python nor an observation.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from flyer_env.jit import Byte, Record, compiled, compute_dot_product

_LOWEST = np.finfo(np.float32).min


class PolicyState(Record):
    """The linear policy's state in one game."""

    rng_state: Annotated[int, np.uint64]  # Breaks ties, independently of the dice.
    sides: Byte  # Bitset of the sides that the policy plays.


class LinearPolicy(NamedTuple):
    """The weights and per-game states, with scratch arrays for one thread."""

    policy_states: np.ndarray  # By game.
    weights: np.ndarray  # By decision, role and feature.
    role_column: int
    rows: np.ndarray  # Previews as records.
    features: np.ndarray  # The same memory as floats.
    scores: np.ndarray  # By option.


@compiled
def select_best_option(features: Any, count: int, weights: Any, role_column: int, scores: Any, tie_break: Any) -> int:
    """Return the index of the highest-scoring of the first `count` options.

    Args:
        features: (options, features) previews.
        count: The number of legal options.
        weights: (roles + 1, features) for the current decision. The last row is for options with no unit.
        role_column: The first of the one-hot role features.
        scores: Receives each option's score.
        tie_break: A uniform sample that selects among equal scores.
    """
    role_count, best, tie_count, role = len(weights) - 1, _LOWEST, 0, 0
    for option in range(count):
        row = features[option]
        if role == role_count or not row[role_column + role]:  # Most options are for the same unit as the last.
            role = 0
            while role < role_count and not row[role_column + role]:
                role += 1
        scores[option] = compute_dot_product(row, weights[role])
        best = max(best, scores[option])
    for option in range(count):  # Counting ties avoids an unpredictable branch in the loop above.
        tie_count += scores[option] == best
    to_skip = int(tie_break * tie_count)
    for option in range(count):
        to_skip -= scores[option] == best
        if to_skip < 0:
            return option
    return 0
