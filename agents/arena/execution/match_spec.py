"""Match specifications, divided into chunks whose results do not depend on the worker that plays them."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from flyer_env import FlyerError, Scenario
from flyer_env.simulation import validate_seed

from .games import Games
from .player_spec import BATCHED_CHUNK_SIZE, PlayerSpec

MAX_GAMES = 10_000_000


class SeedDomain(IntEnum):
    """The first spawn key, which separates each command's RNG streams from the others' and from training's."""

    MATCH = 1
    TOURNAMENT = 2
    COMPARE = 3
    SWEEP = 4
    SELFPLAY = 5
    SKILL_SWAPS = 6
    EVALUATE = 7


def resolve_seed(seed: int | None) -> int:
    """Validate `seed`, and replace None with a random seed that the result can record."""
    validated = validate_seed(seed)
    return secrets.randbits(32) if validated is None else validated


def validate_game_count(games: Any, match_count: int = 1, paired: bool = True) -> None:
    """Validate `games` per match, which must be even if `paired`, and the total over `match_count` matches."""
    if not (type(games) is int and 1 <= games <= MAX_GAMES and not (paired and games % 2)):
        if not paired:
            raise FlyerError(f"games must be an integer from 1 to {MAX_GAMES:,}, got {games!r}")
        raise FlyerError(
            f"games must be an even number from 2 to {MAX_GAMES:,} (each seed is played from both seats), got {games!r}"
        )
    if games * match_count > MAX_GAMES:
        raise FlyerError(f"games must total at most {MAX_GAMES:,} over all matches, got {games * match_count:,}")


def derive_first_seed(seed: int, spawn_key: tuple[int, ...]) -> int:
    """Return the dice seed of a match's first game."""
    high, low = np.random.SeedSequence(seed, spawn_key=spawn_key).generate_state(2).tolist()
    return (high << 32 | low) >> 12  # 52 bits, so that JSON readers that use doubles are exact.


@dataclass(frozen=True)
class MatchSpec:
    """The games between two players on one scenario.

    The first player has seat 0 in even games. If `paired`, each odd game reuses the previous game's dice seed.
    `spawn_key` selects this match's child of the root `seed`, as in `numpy.random.SeedSequence`.
    """

    scenario: Scenario
    players: tuple[PlayerSpec, PlayerSpec]
    games: int
    seed: int
    spawn_key: tuple[int, ...]
    paired: bool = True

    def __post_init__(self) -> None:
        for player_spec in self.players:
            player_spec.check_scenario(self.scenario)

    @property
    def chunk_size(self) -> int:
        """The default number of games in a chunk: the smaller of the players' chunk sizes."""
        return min(player_spec.chunk_size for player_spec in self.players)

    @property
    def is_batched(self) -> bool:
        """Whether both players accept chunks of the maximum size."""
        return self.chunk_size == BATCHED_CHUNK_SIZE

    def iterate_chunks(self, size: int | None = None) -> Iterator["Chunk"]:
        """Yield consecutive chunks of `size` games, by default `chunk_size`."""
        size = size or self.chunk_size
        for first in range(0, self.games, size):
            yield Chunk(self, range(first, min(first + size, self.games)))

    def derive_dice_seeds(self, games: range) -> list[int]:
        """Return the dice seeds of `games`. Consecutive seeds are safe, since `Game` hashes its seed."""
        first = derive_first_seed(self.seed, self.spawn_key)
        return [first + (game // 2 if self.paired else game) for game in games]

    def derive_player_seeds(self, first_game: int) -> list[int]:
        """Return both players' seeds for the chunk that starts at `first_game`."""
        sequence = np.random.SeedSequence(self.seed, spawn_key=(*self.spawn_key, first_game))
        return sequence.generate_state(2).tolist()


class Chunk(NamedTuple):
    """A range of a match's games: the unit of work for a worker."""

    spec: MatchSpec
    games: range

    def start_games(self, keep_actions: bool = False, previews: bool = False) -> Games:
        """Create and seed the players, and start the chunk's games."""
        spec = self.spec
        seeds = spec.derive_player_seeds(self.games.start)
        players = [player_spec.create_player(seed) for player_spec, seed in zip(spec.players, seeds, strict=True)]
        seats = np.array(self.games) % 2
        return Games(spec.scenario, players, seats, spec.derive_dice_seeds(self.games), keep_actions, previews)
