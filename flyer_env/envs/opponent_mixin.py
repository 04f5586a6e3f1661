"""The opponent attributes of the single-agent adapters."""

from typing import cast

from flyer_env.bots import Player, PlayerSource
from flyer_env.scenario import Scenario

from .rendering import RenderingMixin


class OpponentMixin(RenderingMixin):
    """Exposes the scenario and the opponent of `_episodes`."""

    _index = 0  # Of the game in `_episodes` that per-game attributes refer to.

    @property
    def scenario(self) -> Scenario:
        """The scenario of every game."""
        return self._episodes.scenario

    @property
    def opponent(self) -> Player:
        """The current opponent. Assigning to it calls `set_opponent`."""
        return cast(Player, self._episodes.get_opponent(self._index))

    @opponent.setter
    def opponent(self, opponent: PlayerSource) -> None:
        self.set_opponent(opponent)

    def set_opponent(self, opponent: PlayerSource) -> None:
        """Replace the opponent with a name, a path or an object, immediately and in games in progress too."""
        self._episodes.set_opponent(opponent)
