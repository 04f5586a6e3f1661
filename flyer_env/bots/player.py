"""The player protocol, and the base classes of batched and wrapping players."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from flyer_env.scenario import Scenario
from flyer_env.simulation import Buffers, View
from flyer_env.support.errors import IllegalActionError

_SINGLE_GAME_INDICES = np.zeros(1, np.int64)


@runtime_checkable
class Player(Protocol):
    """Any object with an `act` method."""

    def act(self, view: View) -> int:
        """Return one of the legal actions of `view`."""


class DecisionBatch(NamedTuple):
    """The pending decisions of one player: the rows `games` of a batch's buffers.

    Attributes:
        draws: A uniform sample in [0, 1) for each decision, from a per-game RNG that is independent of the dice.
            A player with no other source of randomness plays a game identically in any batch.
        rounds: The current round of each game.
    """

    scenario: Scenario
    buffers: Buffers
    games: np.ndarray
    draws: np.ndarray | None = None
    rounds: np.ndarray | None = None

    def select_rows(self, rows: np.ndarray) -> "DecisionBatch":
        """Return the decisions at `rows`, which index `games`."""
        draws, rounds = (None if array is None else array[rows] for array in (self.draws, self.rounds))
        return DecisionBatch(self.scenario, self.buffers, self.games[rows], draws, rounds)


class BatchPlayer:
    """The base class of players that act in many games at once. `act` uses a batch of one."""

    name: str
    needs_previews = True

    def __init__(self, seed: int | None = None) -> None:
        self.seed(seed)

    def seed(self, seed: int | None) -> None:
        """Reseed the generator that `draws` falls back on."""
        self.random = np.random.default_rng(seed)

    def draws(self, choices: DecisionBatch) -> np.ndarray:
        """Return a uniform sample in [0, 1) for each decision."""
        return self.random.random(len(choices.games)) if choices.draws is None else choices.draws

    def act_batch(self, choices: DecisionBatch) -> np.ndarray:
        """Return an action for each of `choices.games`."""
        raise NotImplementedError

    def act(self, view: View) -> int:
        """Return the action of `act_batch` for one game."""
        buffers = view.observe_into_buffers(self.needs_previews)
        if not buffers.count[0]:
            raise IllegalActionError("the game is over")
        return int(self.act_batch(DecisionBatch(view.scenario, buffers, _SINGLE_GAME_INDICES))[0])


def needs_previews(player: Player) -> bool:
    """Return whether `player` reads previews, which is the default."""
    return getattr(player, "needs_previews", True)


class PlayerWrapper:
    """A player that modifies the actions of `base`."""

    base: Player


def unwrap_player(player: Player) -> Player:
    """Return the innermost `base` of a wrapper, or `player` itself."""
    return unwrap_player(player.base) if isinstance(player, PlayerWrapper) else player


def get_player_name(player: Player) -> str:
    """Return the player's `name`, or the name of its class."""
    return getattr(player, "name", type(player).__name__)
