"""Picklable player specifications, from which any worker creates an identical player."""

import copy
import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from flyer_env import FlyerError, Player, Scenario
from flyer_env.bots import (
    DoctrinePlayer,
    PlayerFactory,
    PlayerSource,
    build_player_factory,
    check_doctrines,
    get_player_name,
    is_player,
    reseed_player,
    unwrap_player,
)
from flyer_env.rules import RULE_SETS

from .games import is_compiled

BATCHED_CHUNK_SIZE, UNBATCHED_CHUNK_SIZE = 500, 20  # For players with and without `act_batch`.
PROJECT_PACKAGES = ("flyer_env", "flyer_agents")


@dataclass(frozen=True)
class PlayerSpec:
    """A player's identity and the means to create it. `label` is the user's spelling; `name` includes the version."""

    label: str
    name: str
    chunk_size: int
    player_class: type  # Without doctrine wrappers.
    doctrines: tuple[str, ...]
    is_compiled: bool
    origin: PlayerFactory | Player
    rule_sets: tuple[str, ...]  # A trained policy supports only one.
    shared: bool = False  # Use the caller's object, not a copy.
    wrapper: Callable[[Player], Player] | None = None

    @classmethod
    def from_source(cls, source: PlayerSource, shared: bool = False) -> Self:
        """Load `source` once, so that any weights are sent to the workers as part of the specification."""
        origin: PlayerFactory | Player
        if is_player(source):
            origin = player = source
            label = get_player_name(player)
        else:
            factory, label = build_player_factory(source), str(source)
            player = factory.build(0)
            origin = player if factory.reads_files else factory
        base = unwrap_player(player)
        default_chunk_size = BATCHED_CHUNK_SIZE if getattr(base, "act_batch", None) else UNBATCHED_CHUNK_SIZE
        chunk_size = getattr(base, "games_at_once", default_chunk_size)
        if not (isinstance(chunk_size, int) and 2 <= chunk_size <= BATCHED_CHUNK_SIZE and chunk_size % 2 == 0):
            raise FlyerError(
                f"{label}: games_at_once must be an even number from 2 to {BATCHED_CHUNK_SIZE}, got {chunk_size!r}"
            )
        doctrines = tuple(player.doctrines) if isinstance(player, DoctrinePlayer) else ()
        rule_sets = (base.trained_on,) if hasattr(base, "trained_on") else tuple(RULE_SETS)
        name = get_player_name(player)
        return cls(label, name, chunk_size, type(base), doctrines, is_compiled(player), origin, rule_sets, shared)

    def create_player(self, seed: int) -> Player:
        """Return a player seeded with `seed`: a new object, unless `shared`."""
        if isinstance(self.origin, PlayerFactory):
            player = self.origin.build(seed)
        else:
            try:
                player = self.origin if self.shared else copy.deepcopy(self.origin)
            except TypeError as error:
                raise FlyerError(f"cannot copy {self.label}; give it as module:Class ({error})") from None
        player = self.wrapper(player) if self.wrapper else player
        reseed_player(player, seed)
        return player

    @property
    def is_builtin(self) -> bool:
        """Whether the player's class is defined by this project."""
        return self.player_class.__module__.partition(".")[0] in PROJECT_PACKAGES

    def check_scenario(self, scenario: Scenario) -> None:
        """Raise `FlyerError` if the rule set of `scenario` does not support the player's doctrines."""
        check_doctrines(self.name, self.doctrines, scenario.rule_set)

    def describe(self) -> dict[str, str]:
        """Return the label and version. A user's bot has no version, so `code` holds a hash of its class's source."""
        description = {"player": self.label, "version": self.name}
        if not self.is_builtin:
            with suppress(OSError, TypeError):  # A class defined interactively has no source.
                description["code"] = hashlib.sha256(inspect.getsource(self.player_class).encode()).hexdigest()[:8]
        return description
