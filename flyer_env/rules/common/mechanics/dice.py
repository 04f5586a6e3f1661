"""Roll probabilities and blast scatter."""

from typing import NamedTuple

import numpy as np

from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog
from flyer_env.core.geometry import get_side_sign
from flyer_env.core.unit_ids import get_side
from flyer_env.jit import compiled, f32, inlined

from ..state import State

SIXTH = f32(1 / 6)
ON_TARGET = 5  # The lowest roll on which a blast does not scatter.
SCATTER_DIRECTION_COUNT = 36  # Two dice: 10° steps clockwise from straight ahead of the firer's board edge.
SCATTER_X = np.sin(np.arange(SCATTER_DIRECTION_COUNT) * 2 * np.pi / SCATTER_DIRECTION_COUNT).astype(np.float32)
SCATTER_Y = np.roll(SCATTER_X, -SCATTER_DIRECTION_COUNT // 4)


@inlined
def get_roll_probability(needed_roll: int) -> float:
    """Return the probability that a D6 shows `needed_roll` or more."""
    return f32(7 - needed_roll) * SIXTH


@compiled
def roll_direction(game: State, log: EventLog, unit_id: int) -> tuple[float, float]:
    """Roll two dice for a scatter direction, and return it as a unit vector."""
    direction = 6 * (roll_die(game, log, EventKind.SCATTER_ROLL, unit_id, 0) - 1)
    direction += roll_die(game, log, EventKind.SCATTER_ROLL, unit_id, 0) - 1
    side_sign = get_side_sign(get_side(unit_id))
    return side_sign * SCATTER_X[direction], side_sign * SCATTER_Y[direction]


class Scatter(NamedTuple):
    """A scatter distribution: on target with `direct_probability`, and otherwise one of `distances` away."""

    direct_probability: float
    distances: list[float]  # Equally likely.


def compute_scatter_distances(x: np.ndarray, y: np.ndarray, scatter: Scatter) -> tuple[np.ndarray, np.ndarray]:
    """Enumerate the landing points of a blast aimed at the origin.

    Returns the distances from each landing point to the points (x, y), of shape (landing points, points), and the
    probability of each landing point.
    """
    landing_x, landing_y = (np.append(0, np.outer(scatter.distances, axis)) for axis in (SCATTER_X, SCATTER_Y))
    miss_count, direct_probability = len(landing_x) - 1, float(scatter.direct_probability)
    probabilities = np.append(direct_probability, [(1 - direct_probability) / miss_count] * miss_count)
    return np.hypot(x - landing_x[:, None], y - landing_y[:, None]), probabilities
