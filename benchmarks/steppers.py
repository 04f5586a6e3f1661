"""A stepper for each public interface. Sampling the random legal actions is never timed."""

import itertools
import tempfile
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from timing import Stepper, build_stepper, sample_legal_actions

import flyer_env
from flyer_agents import FlyerVecEnv, match, selfplay
from flyer_env import Batch, Game, load_player
from flyer_env.bots import DecisionBatch
from flyer_env.simulation.seeds import create_rng_states

ENV_COUNT = 256


class StepperFactory:
    """Builds steppers for one scenario. Batches start from `positions`, sampled uniformly over random games."""

    def __init__(self, scenario: str) -> None:
        self.scenario, self.rng = scenario, np.random.default_rng(0)
        batch, decisions = Batch(scenario, ENV_COUNT, 0, previews=False, restart=False), 0
        while batch.mask.any():
            decisions += int(np.count_nonzero(batch.buffers.count))
            batch.step(sample_legal_actions(batch.mask, self.rng))
        self.game_length = decisions / ENV_COUNT
        self.staggered_batch = Batch(scenario, ENV_COUNT, 1, previews=False)
        warmup_steps = self.rng.integers(round(self.game_length), size=ENV_COUNT)
        for step in range(warmup_steps.max()):
            games = np.flatnonzero(warmup_steps > step)
            self.staggered_batch.step(sample_legal_actions(self.staggered_batch.mask[games], self.rng), games)
        self.positions = [self.staggered_batch.game(index) for index in range(ENV_COUNT)]

    def _create_batch(self, games: int, previews: bool = True, threads: int = 1) -> Batch:
        batch = Batch(self.scenario, games, 0, previews, threads)
        for index, position in enumerate(self.positions):
            batch.put(position, slice(index, None, ENV_COUNT))
        batch._runner.states["rng_state"] = create_rng_states(2, games)
        return batch

    def _build_masked(self, steps: int, mask: Callable[[], np.ndarray], work: Callable[[Any], Any]) -> Stepper:
        return build_stepper(steps, lambda: sample_legal_actions(mask(), self.rng), work)

    def build_batch(self, games: int, previews: bool = True, threads: int = 1, dense: bool = False) -> Stepper:
        """Time `Batch.step`, and with `dense` also the dense observation."""
        batch = self._create_batch(games, previews, threads)

        def step(actions: np.ndarray) -> Any:
            batch.step(actions)
            return dense and batch.observation

        return self._build_masked(games, lambda: batch.mask, step)

    def build_game(self) -> Stepper:
        """Time `Game.step` and `Game.observe`."""
        game = Game(self.scenario, 0)

        def step(action: int) -> Any:
            nonlocal game
            game.step(action)
            if game.over:
                game = Game(self.scenario, int(action))
            return game.observe()

        return self._build_masked(1, lambda: game.mask, step)

    def build_single_env(self) -> Stepper:
        """Time the single Gymnasium environment."""
        env = gymnasium.make("flyer_env:Flyer-v0", scenario=self.scenario)
        env.reset(seed=0)

        def step(action: int) -> Any:
            result = env.step(action)
            return env.reset() if result[2] else result

        return self._build_masked(1, env.get_wrapper_attr("action_masks"), step)

    def build_vector_env(self) -> Stepper:
        """Time the Gymnasium vector environment."""
        envs: Any = gymnasium.make_vec("flyer_env:Flyer-v0", ENV_COUNT, scenario=self.scenario)
        envs.reset(seed=0)
        for index, position in enumerate(self.positions):
            envs.reset(options={"reset_mask": np.arange(ENV_COUNT) == index, "position": position})
        return self._build_masked(ENV_COUNT, envs.action_masks, envs.step)

    def build_sb3_env(self) -> Stepper:
        """Time `FlyerVecEnv`."""
        envs = FlyerVecEnv(ENV_COUNT, self.scenario)
        envs.seed(0)
        envs.set_options([{"position": position} for position in self.positions])
        envs.reset()
        return self._build_masked(ENV_COUNT, envs.action_masks, envs.step)

    def build_pettingzoo_env(self) -> Stepper:
        """Time the PettingZoo AEC environment."""
        env = flyer_env.aec_env(self.scenario)
        env.reset(seed=0)

        def step(action: int) -> Any:
            env.step(action)
            if env.terminations[env.agent_selection]:
                env.reset()
            return env.last()

        return self._build_masked(1, lambda: env.infos[env.agent_selection]["action_mask"], step)

    def build_match(self, games: int = 200) -> Stepper:
        """Time `match`, counting games as steps."""
        return build_stepper(games, lambda: None, lambda _: match("scripted", "scripted", self.scenario, games))

    def build_selfplay(self, games: int = 200) -> Stepper:
        """Time `selfplay`, counting games as steps."""

        def play(directory: tempfile.TemporaryDirectory[str]) -> None:
            with directory:
                selfplay("scripted", "scripted", games, directory.name, self.scenario, workers=1)

        return build_stepper(games, tempfile.TemporaryDirectory, play)

    def build_single_move(self, player: str) -> Stepper:
        """Time `act` of `player`."""
        views = itertools.cycle([position.view() for position in self.positions])
        return build_stepper(1, views.__next__, load_player(player, 0).act)

    def build_batched_moves(self, player: str) -> Stepper:
        """Time `act_batch` of `player`."""
        batch, bot = self._create_batch(ENV_COUNT), load_player(player, 0)
        decisions = DecisionBatch(batch.scenario, batch.buffers, np.arange(batch.games))
        return build_stepper(ENV_COUNT, lambda: decisions, bot.act_batch)  # type: ignore[attr-defined]

    def build_copies(self, method: str) -> Stepper:
        """Time the `Game` method named `method`: `clone`, `view` or `imagine`."""
        copiers = [getattr(position, method) for position in self.positions]
        return build_stepper(ENV_COUNT, lambda: copiers, lambda methods: [copy() for copy in methods])
