"""The per-game access that the Gymnasium and stable-baselines3 vector envs share."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from flyer_env.simulation import Game
from flyer_env.support.errors import FlyerError

from .opponent_mixin import OpponentMixin
from .sub_env import SubEnv


class VectorEnvMixin(OpponentMixin):
    """Gives attributes and method results for each game, as the libraries' own vector envs do."""

    def _create_sub_envs(self, observation_space: gymnasium.Space[Any], action_space: gymnasium.Space[Any]) -> None:
        """Create `envs`, given the spaces of one game."""
        games = range(self._episodes.games)
        self.envs = [SubEnv(self, index, observation_space, action_space) for index in games]

    @property
    def seat(self) -> tuple[int, ...]:
        """The learner's seat in each game."""
        return tuple(self._episodes.seats.tolist())

    @property
    def game(self) -> tuple[Game, ...]:
        """A copy of each game."""
        return tuple(map(self._episodes.copy_game, range(self._episodes.games)))

    def action_masks(self) -> np.ndarray:
        """Return the (games, actions) boolean masks. A finished game allows only a placeholder action."""
        return self._episodes.get_masks()

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Return the `Flyer-v0` attribute `name` of each game, calling it if it is a method."""
        if name == "opponent" or not callable(getattr(self.envs[0], name)):
            return tuple(getattr(env, name) for env in self.envs)
        return tuple(self._call_method(name, range(len(self.envs)), args, kwargs))

    def _call_method(self, name: str, indices: Sequence[int], args: Sequence[Any], kwargs: dict[str, Any]) -> list[Any]:
        """Call a method of the sub-envs at `indices`, with one call for all if it has a batched form."""
        if name == "action_masks":
            return list(self.action_masks(*args, **kwargs)[list(indices)])
        if name == "set_opponent" and len(values := [*args, *kwargs.values()]) == 1:
            self._episodes.set_opponent(values[0], indices)
            return [None] * len(indices)
        return [getattr(self.envs[index], name)(*args, **kwargs) for index in indices]

    def _set_attribute(self, name: str, value: Any, indices: Sequence[int]) -> None:
        """Set an attribute of the sub-envs at `indices`, which are non-negative."""
        if name == "opponent":
            self._episodes.set_opponent(value, indices)
        elif name == "render_mode":
            if len(set(indices)) < len(self.envs):
                raise FlyerError(f"all games share one render_mode, so it cannot be set for only {indices}")
            self._set_render_mode(value)
        else:
            for index in indices:
                setattr(self.envs[index], name, value)
