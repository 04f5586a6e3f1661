"""A league of past snapshots of the learner, sampled by prioritised fictitious self-play."""

import copy
from dataclasses import dataclass

import numpy as np
import torch

from ..policy.network import OptionNetwork
from ..policy.player import PolicyPlayer

SCORE_WINDOW_GAMES = 500  # Time constant of the moving average of scores.
PRIORITY_EXPONENT = 2  # A snapshot's priority is the learner's loss rate against it, to this power.
MIN_LOSS_RATE = 0.05  # Gives every snapshot a nonzero priority.


@dataclass
class LeagueSnapshot:
    """A frozen copy of the learner."""

    player: PolicyPlayer
    steps: int  # Training steps when it was added.
    score: float = 0.5  # Moving average of the learner's score against it.

    def record_results(self, points: float, games: int) -> None:
        """Update `score` with the learner's total `points` over `games` episodes."""
        if games:
            self.score += (points / games - self.score) * games / (games + SCORE_WINDOW_GAMES)


class League:
    """A pool of at most `capacity` snapshots."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.snapshots: list[LeagueSnapshot] = []

    def add(self, network: OptionNetwork, steps: int, score: float = 0.5) -> None:
        """Add a copy of `network`. A full league first evicts the snapshot that the learner scores best against."""
        if len(self.snapshots) == self.capacity:
            self.snapshots.remove(max(self.snapshots, key=lambda snapshot: snapshot.score))
        player = PolicyPlayer(copy.deepcopy(network), f"itself at {steps:,}")
        self.snapshots.append(LeagueSnapshot(player, steps, score))

    def sample_snapshot(self, rng: np.random.Generator) -> LeagueSnapshot:
        """Sample a snapshot in proportion to its priority."""
        priorities = np.array([max(1 - entry.score, MIN_LOSS_RATE) ** PRIORITY_EXPONENT for entry in self.snapshots])
        return self.snapshots[rng.choice(len(priorities), p=priorities / priorities.sum())]

    def compute_metrics(self) -> dict[str, float]:
        """Return the learner's worst and mean scores against the league, or an empty dict if it is empty."""
        scores = [snapshot.score for snapshot in self.snapshots]
        return {"worst_score": min(scores), "mean_score": sum(scores) / len(scores)} if scores else {}

    def get_state(self) -> dict[str, torch.Tensor]:
        """Return the snapshots' steps, scores and weights as checkpoint tensors."""
        state = {
            "league_steps": torch.tensor([snapshot.steps for snapshot in self.snapshots], dtype=torch.int64),
            "league_scores": torch.tensor([snapshot.score for snapshot in self.snapshots], dtype=torch.float64),
        }
        for index, snapshot in enumerate(self.snapshots):
            state |= snapshot.player.network.state_dict(prefix=f"league.{index}.")
        return state

    def load_state(self, state: dict[str, torch.Tensor], template: OptionNetwork) -> None:
        """Add the snapshots that `get_state` stored in `state`. `template` supplies their architecture."""
        for index, steps in enumerate(state.get("league_steps", ())):
            self.add(template, int(steps), float(state["league_scores"][index]))
            weights = {name: state[f"league.{index}.{name}"] for name in template.state_dict()}
            self.snapshots[-1].player.network.load_state_dict(weights)
