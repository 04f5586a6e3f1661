"""`Flyer-v0`: one game against a built-in or given opponent."""

from typing import Any, override

import gymnasium
import numpy as np

from flyer_env.bots import PlayerSource
from flyer_env.scenario import ScenarioSource
from flyer_env.simulation import ACTION_COUNT, Game, Observation, validate_seed
from flyer_env.support.names import DEFAULT_PLAYER, DEFAULT_SCENARIO

from .episodes import Episodes
from .opponent_mixin import OpponentMixin
from .settings import RENDER_METADATA, build_observation_space


class FlyerEnv(OpponentMixin, gymnasium.Env[Observation, np.int64]):
    """The Gymnasium environment for one learner. See docs/environment.md."""

    metadata = RENDER_METADATA.copy()

    def __init__(
        self,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        opponent: PlayerSource = DEFAULT_PLAYER,
        seat: int | None = None,
        previews: bool = True,
        reward: str = "result",
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
    ) -> None:
        self._episodes = Episodes(scenario, 1, seat, previews, reward, on_illegal)
        self.set_opponent(opponent)
        self._set_render_mode(render_mode)
        self.observation_space = build_observation_space(self.scenario, previews)
        self.action_space = gymnasium.spaces.Discrete(ACTION_COUNT)

    @property
    def game(self) -> Game:
        """A copy of the game in progress."""
        return self._episodes.copy_game(self._index)

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        return int(self._episodes.seats[self._index])

    @override
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=validate_seed(seed))
        episodes, index = self._episodes, self._index
        episodes.rngs[index] = self.np_random
        episodes.reset(np.array([index]), None, options)
        self._update_window()
        return episodes.observe_one(index), episodes.get_info(index)

    @override
    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episodes, index = self._episodes, self._index
        episodes.step_one(action, index)
        self._update_window()
        reward, terminated = episodes.rewards.item(index), episodes.over.item(index)
        return episodes.observe_one(index), reward, terminated, False, episodes.get_info(index)

    def action_masks(self) -> np.ndarray:
        """Return the boolean action mask, under the name that MaskablePPO calls."""
        return self._episodes.get_mask(self._index)

    @override
    def render(self) -> Any:
        return self._render()

    @override
    def close(self) -> None:
        self._close_window()
