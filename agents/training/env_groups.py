"""Environment groups, each a batch of games with one scenario and one opponent, and sampling of their matchups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from flyer_env import Batch, Player, Scenario, generate_scenario
from flyer_env.bots import GameOrigin, needs_previews, request_actions
from flyer_env.scenario import MAX_DEFAULT_ARMY_SIZE
from flyer_env.simulation import MAX_ARMY

from .league import League, LeagueSnapshot
from .recipe import Recipe

EPISODES_PER_MATCHUP = 3  # Mean episodes for each game of a group before its matchup is resampled.
FIRST_GENERATED_SEED = 10**9  # Lower seeds are held out, unless a recipe names them.
LARGE_ARMY_PROBABILITY = 0.1  # Among generated scenarios. Their episodes are long, so their share of steps is higher.


@dataclass(frozen=True)
class MatchupSampler:
    """Samples the scenario and opponent of an environment group, with the recipe's probabilities."""

    recipe: Recipe
    scenarios: Sequence[Scenario]
    league: League
    opponent: Player | None
    teacher: Player | None = None

    @property
    def previews(self) -> bool:
        """Whether the learner, opponent or teacher needs previews."""
        others = (player for player in (self.opponent, self.teacher) if player is not None)
        return self.recipe.previews or any(map(needs_previews, others))

    def sample_scenario(self, rng: np.random.Generator) -> Scenario:
        """Return one of `scenarios`, or with probability `recipe.generated` a newly generated one."""
        if rng.random() >= self.recipe.generated:
            return self.scenarios[int(rng.integers(len(self.scenarios)))]
        is_large = rng.random() < LARGE_ARMY_PROBABILITY
        size = int(rng.integers(MAX_DEFAULT_ARMY_SIZE, MAX_ARMY)) + 1 if is_large else None
        seed = int(rng.integers(FIRST_GENERATED_SEED, 2**62))
        return generate_scenario(self.scenarios[0].rule_set.name, seed, size)

    def sample_opponent(self, rng: np.random.Generator) -> tuple[Player | None, LeagueSnapshot | None]:
        """Return the opponent (None for self-play) and its league snapshot (None if it is not from the league)."""
        sparring_probability = self.recipe.sparring
        if self.opponent is not None and (sparring_probability == 1 or rng.random() < sparring_probability):
            return self.opponent, None
        if self.league.snapshots and rng.random() < self.recipe.league:
            snapshot = self.league.sample_snapshot(rng)
            return snapshot.player, snapshot
        return None, None


class EnvGroup:
    """A batch of games with one matchup. An opponent has seat 0 in even games and seat 1 in odd games."""

    def __init__(self, matchups: MatchupSampler, games: int, rng: np.random.Generator) -> None:
        self.matchups, self.rng, self.games = matchups, rng, np.arange(games)
        self.opponent_seats = self.games % 2
        self.batch = self._create_batch(matchups.sample_scenario(rng))
        self._stagger_games()
        self._assign_opponent(is_new_batch=False)

    def _create_batch(self, scenario: Scenario) -> Batch:
        seed, previews = int(self.rng.integers(2**63)), self.matchups.previews
        return Batch(scenario, len(self.games), seed, previews, threads=torch.get_num_threads())

    def _stagger_games(self) -> None:
        """Advance each game by a random number of steps, so that the first rollout covers all rounds."""
        batch, length, finished = self.batch, 0, np.zeros(self.batch.games, bool)

        def step_randomly(games: np.ndarray) -> None:
            options = self.rng.integers(batch.buffers.count[games])
            batch.step(batch.buffers.actions[games, options], where=games)

        while finished.mean() < 0.5:
            step_randomly(self.games)
            finished, length = finished | batch.done, length + 1
        warmup_steps = self.rng.integers(length, size=batch.games)
        for step in range(length):
            step_randomly(np.flatnonzero(warmup_steps > step))

    def _assign_opponent(self, is_new_batch: bool) -> None:
        self.opponent, self.snapshot = self.matchups.sample_opponent(self.rng)
        # An episode that began under another opponent does not count towards this opponent's league score.
        self.episode_count, self.is_rated = 0, np.full(len(self.games), is_new_batch)

    def remove_teacher(self) -> None:
        """Stop computing previews if only the teacher read them."""
        self.matchups = replace(self.matchups, teacher=None)
        if self.batch.previews and not self.matchups.previews:
            self.batch.remove_previews()

    def query_player(self, player: Player, games: np.ndarray) -> np.ndarray:
        """Return the action that `player` chooses in each of `games`, without stepping them."""
        uniform_samples = self.rng.random(len(games))
        return request_actions(player, self.batch._runner, games, lambda game: GameOrigin(None), uniform_samples)

    def step(self, options: np.ndarray) -> None:
        """Step every game with its option index in `options`, or with the opponent's action on its turn."""
        batch = self.batch
        actions = batch.buffers.actions[self.games, options]
        if self.opponent is not None and len(opponent_games := np.flatnonzero(batch.side == self.opponent_seats)):
            actions[opponent_games] = self.query_player(self.opponent, opponent_games)
        batch.step(actions)

    def record_rollout(self, dones: np.ndarray, winners: np.ndarray) -> None:
        """Record (steps, games) episode results, and resample the matchup after enough episodes."""
        if self.snapshot:
            is_counted = dones & (self.is_rated | (dones.cumsum(axis=0) > 1))
            points = np.where(winners < 0, 0.5, winners != self.opponent_seats)[is_counted]
            self.snapshot.record_results(float(points.sum()), len(points))
        self.is_rated |= dones.any(axis=0)
        self.episode_count += dones.sum()
        if self.episode_count >= EPISODES_PER_MATCHUP * len(self.games):
            scenario = self.matchups.sample_scenario(self.rng)
            if is_new_scenario := scenario is not self.batch.scenario:
                self.batch = self._create_batch(scenario)
            self._assign_opponent(is_new_batch=is_new_scenario)
