"""The compiled computation of an episode's reward, score and result."""

from typing import Annotated

import numpy as np

from flyer_env.core.state import NOBODY
from flyer_env.jit import Byte, Double, Record, kernel


class EpisodeState(Record):
    """One episode. `lead` and `reward` are those of `seat`, and `lead` is a fraction of the stake."""

    lead: Double  # At the learner's previous decision.
    reward: Double
    score: Annotated[list[Double], 2]  # By seat, to 6 decimals. Rounding in Python would slow each step.
    seat: Byte
    winner: Byte
    over: bool
    forfeited: bool


@kernel()
def compute_rewards(
    episodes: np.ndarray, statuses: np.ndarray, scores: np.ndarray, stake: float, shaped: bool, games: np.ndarray
) -> int:
    """Update the `EpisodeState` of each of `games` after a step, and return how many of them have ended."""
    ended_count = 0
    for game in games:
        episode, status = episodes[game], statuses[game]
        for side in range(2):
            episode.score[side] = np.rint(scores[game, side] * 1e6) / 1e6
        lead = (scores[game, episode.seat] - scores[game, 1 - episode.seat]) / stake
        episode.reward, episode.lead = lead - episode.lead if shaped else 0.0, lead
        if status.done:
            episode.over, episode.winner = True, status.winner
            if status.winner != NOBODY:
                episode.reward += 1 if status.winner == episode.seat else -1
            ended_count += 1
    return ended_count
