"""`Flyer-v0` as a native Gymnasium vector env, which is what `gymnasium.make_vec` returns."""

from collections.abc import Sequence
from typing import Any, override

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from flyer_env.bots import PlayerSource
from flyer_env.scenario import ScenarioSource
from flyer_env.simulation import ACTION_COUNT, Observation, validate_seed
from flyer_env.support.errors import FlyerError
from flyer_env.support.names import DEFAULT_PLAYER, DEFAULT_SCENARIO

from .episodes import Episodes
from .settings import RENDER_METADATA, RESET_OPTIONS, build_observation_space, validate_choice, validate_options
from .vector_mixin import VectorEnvMixin


class FlyerVectorEnv(VectorEnvMixin, VectorEnv):
    """Plays the same games as `SyncVectorEnv` over `Flyer-v0`. See docs/environment.md."""

    def __init__(
        self,
        num_envs: int = 1,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        opponent: PlayerSource = DEFAULT_PLAYER,
        seat: int | None = None,
        previews: bool = True,
        reward: str = "result",
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
    ) -> None:
        self._episodes = Episodes(scenario, num_envs, seat, previews, reward, on_illegal, threads)
        self.set_opponent(opponent)
        self.num_envs = self._episodes.games
        self._set_render_mode(render_mode)
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self.autoreset_mode = AutoresetMode(
            validate_choice("autoreset_mode", mode, [member.value for member in AutoresetMode])
        )
        self.metadata = RENDER_METADATA | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = build_observation_space(self.scenario, previews)
        self.single_action_space = spaces.Discrete(ACTION_COUNT)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._create_sub_envs(self.single_observation_space, self.single_action_space)

    @override
    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        game_options = dict(validate_options(options, (*RESET_OPTIONS, "reset_mask")))
        reset_mask = np.asarray(game_options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if reset_mask.shape != (self.num_envs,) or reset_mask.dtype != bool or not reset_mask.any():
            raise FlyerError(f"reset_mask must be {self.num_envs} booleans with at least one true, got {reset_mask!r}")
        if isinstance(seed, Sequence | np.ndarray):
            seeds = seed
        elif seed is None and self._np_random_seed == -1:  # The caller has assigned `np_random`.
            seeds = self.np_random.integers(2**63, size=self.num_envs).tolist()
        else:
            super().reset(seed=(first_seed := validate_seed(seed)))
            seeds = [None] * self.num_envs if first_seed is None else range(first_seed, first_seed + self.num_envs)
        self._episodes.reset(np.flatnonzero(reset_mask), seeds, game_options)
        self._update_window()
        return self._episodes.observe_all(), self._build_infos(reset_mask)

    @override
    def step(self, actions: Any) -> tuple[Observation, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        episodes = self._episodes
        infos: dict[str, Any] = {}
        restarting = np.flatnonzero(episodes.over)
        if len(restarting) and self.autoreset_mode is AutoresetMode.DISABLED:
            raise ResetNeeded(f"game {restarting[0]} is over: call reset() with the option reset_mask")
        episodes.step(actions)
        rewards, terminated = episodes.rewards.copy(), episodes.over.copy()
        terminated[restarting] = False
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            restarting = np.flatnonzero(terminated)
            for game in restarting.tolist():
                final = {"final_obs": episodes.observe_one(game), "final_info": episodes.get_info(game)}
                self._add_info(infos, final, game)
        if len(restarting):
            episodes.reset(restarting)
        self._update_window()
        infos |= self._build_infos(np.ones(self.num_envs, bool))
        return episodes.observe_all(), rewards, terminated, np.zeros(self.num_envs, bool), infos

    def _build_infos(self, present: np.ndarray) -> dict[str, Any]:
        """Build the batched `info`. All games' values are valid; `present` sets Gymnasium's `_key` flags."""
        infos = self._episodes.get_batched_info()
        return infos | {f"_{key}": present.copy() for key in infos}

    @override
    def render(self) -> tuple[Any, ...]:
        return self.call("render")

    @override
    def close_extras(self, **kwargs: Any) -> None:
        self._close_window()

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return the attribute `name` of each game."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute of every game. A list or tuple of `values` has one item for each game."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise FlyerError(f"values must have {self.num_envs} items, one for each game, got {len(values)}")
        indices_by_value_id: dict[int, list[int]] = {}
        for index, value in enumerate(values):
            indices_by_value_id.setdefault(id(value), []).append(index)
        for indices in indices_by_value_id.values():
            self._set_attribute(name, values[indices[0]], indices)
