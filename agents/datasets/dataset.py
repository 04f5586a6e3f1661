"""The manifest and reader of a self-play dataset."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import BaseModel, Field, ValidationError

from flyer_env import FlyerError, Game, IllegalActionError, Scenario, load_scenario
from flyer_env.schema import limit_format_version
from flyer_env.support import check_new_file
from flyer_env.viewer import REPLAY_SUFFIX, Replay, record_replay

from ..arena.execution.match_spec import MAX_GAMES, SeedDomain, derive_first_seed
from .checksums import verify_checksum
from .shards import DECISIONS, DECISIONS_COLUMNS, FIXED_PARTS, GAMES, GAMES_COLUMNS, format_shard_id

FORMAT_VERSION = 1
MANIFEST_NAME = "selfplay.json"
_REPAIR_HINT = "the same selfplay command will play its games again"


class ScenarioRecord(BaseModel):
    """A scenario's identity and full content, as stored in the manifest."""

    name: str
    hash: str
    rules: str
    rules_version: int
    content: dict[str, Any]


class PlayerRecord(BaseModel):
    """A player's identity and fingerprint, as stored in the manifest."""

    player: str
    version: str
    code: str | None = None
    source_hash: str | None = None  # Absent from earlier releases' manifests, like `state_hashes`.
    state_hashes: dict[str, str] | None = None


class Manifest(BaseModel):
    """The settings of a self-play run. `features` names the last axis of each observation array."""

    format_version: Annotated[int, Field(ge=1), limit_format_version(FORMAT_VERSION)]
    flyer_env_version: str
    games: int = Field(ge=1, le=MAX_GAMES)
    seed: int
    decisions: bool
    shard_games: int = Field(ge=1)
    players: tuple[PlayerRecord, PlayerRecord]
    scenario: ScenarioRecord
    features: dict[str, tuple[str, ...]]
    checksums: bool = False  # Whether every shard has a file checksum. Earlier releases wrote none.

    @property
    def tables(self) -> tuple[str, ...]:
        """The names of the dataset's tables."""
        return (GAMES, DECISIONS) if self.decisions else (GAMES,)

    @cached_property
    def run_id(self) -> str:
        """A hash of the settings that determine the games. Stored checksums depend on this exact formula."""
        players = [[player.version, player.code, player.source_hash, player.state_hashes] for player in self.players]
        settings = [self.seed, self.shard_games, self.scenario.hash, self.scenario.rules_version, players]
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def to_bytes(self) -> bytes:
        """Serialize the manifest as JSON."""
        return json.dumps(self.model_dump(mode="json"), indent=1).encode()


class Dataset:
    """A reader for the directory `folder` that `selfplay` wrote, whether or not the run finished."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser()
        path = self.folder / MANIFEST_NAME
        if not path.is_file():
            raise FlyerError(f"{self.folder} is not a self-play directory: it has no {MANIFEST_NAME}")
        try:
            self.manifest = Manifest.model_validate_json(path.read_bytes())
        except ValidationError as errors:
            first_error = errors.errors()[0]
            location, reason = ".".join(map(str, first_error["loc"])), first_error["msg"].removeprefix("Value error, ")
            raise FlyerError(f"cannot read {path}: {location}{location and ': '}{reason}") from None

    @cached_property
    def scenario(self) -> Scenario:
        """The stored scenario, with the stored rules version."""
        stored = self.manifest.scenario
        return Scenario(stored.name, load_scenario(stored.content).spec).with_rules_version(stored.rules_version)

    def shard_path(self, table: str, game: int) -> Path:
        """Return the path of the shard of `table` that holds `game`. A shard is named after its first game."""
        return self.folder / table / f"{game - game % self.manifest.shard_games:08}.parquet"

    def _read_shard(self, table: str, first_game: int, columns: Sequence[str] | None) -> tuple[pa.Table, bool]:
        """Return a shard's `columns`, and whether it has a file checksum. Every checksum is verified."""
        path = self.shard_path(table, first_game)
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            raise FlyerError(f"{path} is missing; the same selfplay command will play its games") from None
        except OSError as error:
            raise FlyerError(f"cannot read {path}: {error.strerror}") from None
        verified = verify_checksum(content, format_shard_id(self.manifest.run_id, table, first_game))
        if verified is False or (verified is None and self.manifest.checksums):
            raise FlyerError(f"{path} is damaged, or is another run's or shard's file; {_REPAIR_HINT}")
        try:
            with pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True) as file:
                # Without a file checksum, only reading every column verifies every page.
                rows = file.read(columns if verified else None, use_threads=False)
            rows = rows.replace_schema_metadata()  # The checksum applies to this file only.
            return rows if columns is None else rows.select(columns), bool(verified)
        except (OSError, KeyError, ValueError, pa.ArrowException) as error:
            raise FlyerError(f"{path} is damaged ({error}); {_REPAIR_HINT}") from None

    def _is_reproducible(self, row: Mapping[str, Any]) -> bool:
        """Return whether a game's actions lead to its score on this dataset's scenario."""
        game = Game(self.scenario, row["seed"], previews=False)
        try:
            for action in row["actions"]:
                game.step(action)
        except IllegalActionError:
            return False
        return game.over and np.allclose(game.score, (row["score_0"], row["score_1"]))

    def _read_games(self, first_game: int) -> pa.Table:
        """Read a `games` shard, and check that it holds this run's games."""
        rows, has_checksum = self._read_shard(GAMES, first_game, None)
        games = np.arange(first_game, min(first_game + self.manifest.shard_games, self.manifest.games))
        if not (
            set(GAMES_COLUMNS) <= set(rows.column_names)
            and np.array_equal(rows["game"], games)
            and np.array_equal(rows["seed"], derive_first_seed(self.manifest.seed, (SeedDomain.SELFPLAY,)) + games)
            and (has_checksum or self._is_reproducible(rows.slice(0, 1).to_pylist()[0]))
        ):
            path = self.shard_path(GAMES, first_game)
            raise FlyerError(f"{path} does not hold game {first_game} of this run; {_REPAIR_HINT}")
        return rows

    def _read_decisions(self, first_game: int, games: pa.Table, columns: Sequence[str] | None) -> pa.Table:
        """Read a `decisions` shard with `game` and `action` too, and check those against `games`."""
        columns = None if columns is None else [*dict.fromkeys([*columns, "game", "action"])]
        rows, _ = self._read_shard(DECISIONS, first_game, columns)
        if not (
            {"game", "action"} <= set(rows.column_names)
            and np.array_equal(rows["game"], np.repeat(games["game"].to_numpy(), games["decisions"]))
            and np.array_equal(rows["action"], pc.list_flatten(games["actions"]))
        ):
            path = self.shard_path(DECISIONS, first_game)
            raise FlyerError(f"{path} does not hold the decisions of this run's games; {_REPAIR_HINT}")
        return rows

    def read_shards(
        self, table: str = GAMES, columns: Sequence[str] | None = None, allow_missing: bool = False
    ) -> Iterator[pa.Table]:
        """Yield each shard of `table` in order, after verifying its checksums and that it is this run's.

        Args:
            table: "games" or "decisions".
            columns: the columns to read; by default all.
            allow_missing: skip the shards that an unfinished run has yet to write.
        """
        if table not in self.manifest.tables:
            raise FlyerError(f"table must be one of {self.manifest.tables} for {self.folder}, got {table!r}")
        known_columns = GAMES_COLUMNS if table == GAMES else DECISIONS_COLUMNS
        if columns is not None and not set(columns) <= set(known_columns):
            raise FlyerError(f"columns must be a list of names from {known_columns}, got {columns!r}")
        for first_game in range(0, self.manifest.games, self.manifest.shard_games):
            if allow_missing and not self.shard_path(GAMES, first_game).exists():
                continue
            rows = self._read_games(first_game)
            if table == DECISIONS:
                rows = self._read_decisions(first_game, rows, columns)
            yield rows if columns is None else rows.select(columns)

    def read_finished_points(self, games: range) -> np.ndarray | None:
        """Return player A's points in the shard `games`, or None if a file is missing, damaged or another run's."""
        try:
            rows = self._read_games(games.start)
            if self.manifest.decisions:
                self._read_decisions(games.start, rows, ())
        except FlyerError:
            return None
        return rows["points_of_a"].to_numpy()

    def row(self, game: int) -> dict[str, Any]:
        """Return the row of `game` in the `games` table."""
        if not (isinstance(game, int | np.integer) and 0 <= game < self.manifest.games):
            raise FlyerError(f"game must be from 0 to {self.manifest.games - 1} for {self.folder}, got {game!r}")
        index = int(game) % self.manifest.shard_games
        return self._read_games(int(game) - index).slice(index, 1).to_pylist()[0]

    def replay(self, game: int) -> Replay:
        """Replay the stored actions of `game`. Raise `FlyerError` unless they reproduce the stored score."""
        row = self.row(game)
        a, b = (player.version for player in self.manifest.players)
        try:
            replay = record_replay(self.scenario, row["seed"], row["actions"], (b, a) if row["seat_of_a"] else (a, b))
        except IllegalActionError:
            replay = None
        if not (replay and replay.over and np.allclose(replay.score, (row["score_0"], row["score_1"]))):
            raise FlyerError(f"game {game} of {self.folder} does not reproduce its recorded score")
        return replay

    def observation(self, row: Mapping[str, Any]) -> dict[str, np.ndarray]:
        """Reconstruct the arrays of `Game.observe` from a `row` of the `decisions` table."""
        parts = {
            key: np.array(row[f"observation_{key}"], np.float32).reshape(-1, len(self.manifest.features[key]))
            for key in (*FIXED_PARTS, "previews")
        }
        mask = np.array(row["mask"], bool)
        dense = np.zeros((len(mask), parts["previews"].shape[1]), np.float32)
        dense[mask] = parts["previews"]
        return parts | {"game": parts["game"][0], "previews": dense}


def extract(folder: str | os.PathLike[str], game: int, out: str | os.PathLike[str] | None = None) -> Path:
    """Save `game` of the dataset in `folder` as the new replay file `out`, and return its path."""
    dataset, path = Dataset(folder), Path(out or f"game-{game}{REPLAY_SUFFIX}").expanduser()
    check_new_file(path)
    dataset.replay(game).save(path)
    return path
