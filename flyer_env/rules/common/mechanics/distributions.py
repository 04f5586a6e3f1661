"""Exact damage distributions, as probability mass functions: entry n is the probability of exactly n."""

from collections.abc import Callable, Iterable

import numpy as np

from flyer_env.core.unit_ids import get_unit_id

ALWAYS_ZERO = np.ones(1)
ATTACKER, DEFENDER = get_unit_id(0, 0), get_unit_id(1, 0)  # Unit ids for `compute_wound_distribution`.


def make_bernoulli(probability: float) -> np.ndarray:
    """Return the distribution that is 1 with `probability`, and otherwise 0."""
    return np.array([1 - float(probability), float(probability)])


def clip_distribution(probabilities: np.ndarray, maximum: int) -> np.ndarray:
    """Return the distribution of min(value, `maximum`)."""
    return np.bincount(np.arange(len(probabilities)).clip(max=maximum), probabilities, maximum + 1)


def compute_compound_sum(counts: np.ndarray, term: np.ndarray, maximum: int) -> np.ndarray:
    """Return the distribution of a sum of independent `term`s whose number follows `counts`, clipped at `maximum`."""
    total, partial_sum = np.zeros(maximum + 1), clip_distribution(ALWAYS_ZERO, maximum)
    for probability in counts:
        total += probability * partial_sum
        partial_sum = clip_distribution(np.convolve(partial_sum, term), maximum)
    return total


def compute_repeated_sum(term: np.ndarray, count: int, maximum: int) -> np.ndarray:
    """Return the distribution of a sum of `count` independent `term`s, clipped at `maximum`."""
    return compute_compound_sum(np.arange(count + 1) == count, term, maximum)


def apply_volleys(wounds: int, volleys: Iterable[Callable[[int], np.ndarray]]) -> np.ndarray:
    """Return the distribution of the total damage of successive `volleys` on a target with `wounds`.

    Each volley maps the target's remaining wounds to a damage distribution.
    """
    dealt = clip_distribution(ALWAYS_ZERO, wounds)
    for volley in volleys:
        previous, dealt = dealt, np.zeros(wounds + 1)
        dealt[wounds] = previous[wounds]
        for lost in np.flatnonzero(previous[:wounds]).tolist():
            dealt[lost:] += previous[lost] * clip_distribution(volley(wounds - lost), wounds - lost)
    return dealt
