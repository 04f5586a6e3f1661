"""One game of a native vector env, with the interface of `Flyer-v0`."""

from typing import Any, override

import numpy as np
from gymnasium import Space

from flyer_env.bots import PlayerSource
from flyer_env.simulation import Observation

from .opponent_mixin import OpponentMixin
from .single import FlyerEnv


class SubEnv(FlyerEnv):
    """The target of a vector env's per-game attribute access. The game's state stays in `parent`."""

    def __init__(self, parent: OpponentMixin, index: int, observation_space: Space, action_space: Space) -> None:
        self._parent, self._episodes, self._index = parent, parent._episodes, index
        self.observation_space, self.action_space = observation_space, action_space

    @property
    def render_mode(self) -> str | None:  # type: ignore[override]
        """The render mode of `parent`."""
        return self._parent.render_mode

    # `gymnasium.Env` implements `np_random`, `np_random_seed` and seeding with the next two attributes.
    @property
    def _np_random(self) -> np.random.Generator | None:
        return self._episodes.rngs.get(self._index)

    @_np_random.setter
    def _np_random(self, generator: Any) -> None:
        self._episodes.rngs[self._index] = generator

    @property
    def _np_random_seed(self) -> int | None:
        return self._episodes.seeds.get(self._index)

    @_np_random_seed.setter
    def _np_random_seed(self, seed: Any) -> None:
        self._episodes.seeds[self._index] = seed

    @override
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if not self._episodes.ready:  # A partial reset requires the other games to be in progress.
            self._episodes.reset(self._episodes.all_games)
        return super().reset(seed=seed, options=options)

    def set_opponent(self, opponent: PlayerSource) -> None:
        """Replace the opponent in this game only."""
        self._episodes.set_opponent(opponent, [self._index])

    @override
    def render(self) -> Any:
        return self._parent._render(self._index)

    @override
    def close(self) -> None:
        self._parent._close_window()

    def _update_window(self) -> None:
        self._parent._update_window()
