"""Errors that a user's input causes. The command line prints them without a traceback."""

from typing import Any


class FlyerError(ValueError):
    """Invalid input. The message names the parameter and the value."""


class IllegalActionError(FlyerError):
    """An action that the mask does not allow. The game is unchanged."""


class PlayerError(FlyerError):
    """A player raised, or chose an illegal action. `game` is a copy of the game at that decision."""

    seed: int | None = None
    game: Any = None
