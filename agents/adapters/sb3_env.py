"""Many games of `Flyer-v0` as one stable-baselines3 `VecEnv`."""

import warnings
from collections.abc import Sequence
from typing import Any, override

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from flyer_env.bots import PlayerSource
from flyer_env.envs import RENDER_FPS, Episodes, VectorEnvMixin, build_observation_space
from flyer_env.scenario import ScenarioSource
from flyer_env.simulation import ACTION_COUNT, Observation
from flyer_env.support import DEFAULT_PLAYER, DEFAULT_SCENARIO


class FlyerVecEnv(VectorEnvMixin, VecEnv):
    """Plays the same games as `DummyVecEnv` over `Flyer-v0`. Wrap it in `VecMonitor` to log episodes."""

    def __init__(
        self,
        num_envs: int = 256,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        opponent: PlayerSource = DEFAULT_PLAYER,
        seat: int | None = None,
        previews: bool = True,
        reward: str = "result",
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
        threads: int = 1,
    ) -> None:
        self._episodes = Episodes(scenario, num_envs, seat, previews, reward, on_illegal, threads)
        self.set_opponent(opponent)
        self._set_render_mode(render_mode)
        spaces = build_observation_space(self.scenario, previews), gymnasium.spaces.Discrete(ACTION_COUNT)
        self._create_sub_envs(*spaces)
        super().__init__(self._episodes.games, *spaces)
        self.metadata: dict[str, Any] = {**self.metadata, "render_fps": RENDER_FPS}

    @override
    def reset(self) -> Observation:
        episodes = self._episodes
        episodes.reset(episodes.everyone, self._seeds, self._options)
        self.reset_infos = [episodes.get_info(game) for game in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        self._update_window()
        return episodes.observe_all()

    @override
    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    @override
    def step_wait(self) -> tuple[Observation, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        episodes = self._episodes
        episodes.step(self._actions)
        rewards, dones = episodes.rewards.astype(np.float32), episodes.over.copy()
        info = episodes.get_batched_info()
        scalars = (info[key].tolist() for key in ("seat", "winner", "illegal_action"))
        infos = [
            {
                "action_mask": mask,
                "seat": seat,
                "winner": winner,
                "score": score,
                "illegal_action": illegal_action,
                "TimeLimit.truncated": False,
            }
            for mask, score, seat, winner, illegal_action in zip(
                info["action_mask"], info["score"], *scalars, strict=True
            )
        ]
        if len(ended := np.flatnonzero(dones)):
            for game in ended.tolist():
                infos[game]["terminal_observation"] = episodes.observe_one(game)
            episodes.reset(ended)
            for game in ended.tolist():
                self.reset_infos[game] = episodes.get_info(game)
        self._update_window()
        return episodes.observe_all(), rewards, dones, infos

    @override
    def get_images(self) -> Sequence[np.ndarray | None]:
        if self.render_mode != "rgb_array":
            warnings.warn(f"get_images needs render_mode='rgb_array', got {self.render_mode!r}", stacklevel=2)
            return [None] * self.num_envs
        return self.env_method("render")

    def render(self, mode: str | None = None) -> Any:
        """Render as `VecEnv.render` does, except that `"ansi"` returns each game's text."""
        if self.render_mode == "ansi" and mode in (None, "ansi"):
            return self.call("render")
        return super().render(mode)

    @override
    def close(self) -> None:
        self._close_window()

    @override
    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.envs[index], attr_name) for index in self._get_indices(indices)]

    @override
    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._set_attribute(attr_name, value, self._get_indices(indices))

    @override
    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        return self._call_method(method_name, self._get_indices(indices), args, kwargs)

    @override
    def env_is_wrapped(self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _get_indices(self, indices: VecEnvIndices) -> Sequence[int]:
        """Return non-negative indices. One that is out of range raises `IndexError`."""
        games = range(self.num_envs)
        if indices is None:
            return games
        return [games[indices]] if isinstance(indices, int | np.integer) else [games[i] for i in indices]
