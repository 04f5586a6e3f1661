"""Resumable bulk self-play into a dataset directory."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

import flyer_env
from flyer_env import FlyerError, load_scenario
from flyer_env.bots import PlayerSource
from flyer_env.scenario import ScenarioSource
from flyer_env.simulation import validate_seed
from flyer_env.support import DEFAULT_SCENARIO, generate_numbered_paths, write_atomically

from ..arena.execution.fingerprints import compute_fingerprint
from ..arena.execution.match_spec import MatchSpec, SeedDomain, validate_game_count
from ..arena.execution.player_spec import PlayerSpec
from ..arena.execution.workers import ProgressCallback, Workers
from ..arena.outputs import replace_unprintable
from .dataset import FORMAT_VERSION, MANIFEST_NAME, Dataset, Manifest, PlayerRecord
from .shards import DECISIONS, GAMES, play_shard

LOCK_NAME = ".lock"
REJECTED_DIRECTORY = "rejected"  # For files that are damaged or not this run's.
MIN_SHARD_GAMES = 8
MAX_DECISION_SHARD_GAMES = 40  # A game's decisions take about 2 MB until they are compressed.


@dataclass(frozen=True)
class SelfPlayResult:
    """The result of `selfplay`. Wins, draws and losses are player A's.

    `resumed` counts the games that the directory already held. `rejected` lists the new paths of files that were
    damaged or another run's.
    """

    folder: str
    games: int
    resumed: int
    wins: int
    draws: int
    losses: int
    seed: int
    players: tuple[dict[str, str], ...]
    scenario: dict[str, Any]
    flyer_env_version: str
    rejected: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON-serializable data."""
        return asdict(self)

    def __str__(self) -> str:
        resumed_note = f", {self.resumed:,} of them from before" if self.resumed else ""
        rejected_note = f" Damaged or foreign files moved to {REJECTED_DIRECTORY}/: {len(self.rejected):,}."
        return replace_unprintable(
            f"{self.folder} holds {self.games:,} games{resumed_note}. "
            f"{self.players[0]['player']} won {self.wins:,}, drew {self.draws:,} and lost {self.losses:,}."
            + (rejected_note if self.rejected else "")
        )


def _build_manifest(spec: MatchSpec, decisions: bool) -> Manifest:
    scenario, size = spec.scenario, max(spec.chunk_size, MIN_SHARD_GAMES)
    return Manifest.model_validate(
        {
            "format_version": FORMAT_VERSION,
            "flyer_env_version": flyer_env.__version__,
            "games": spec.games,
            "seed": spec.seed,
            "decisions": decisions,
            "shard_games": min(size, MAX_DECISION_SHARD_GAMES) if decisions else size,
            "players": [player_spec.describe() | compute_fingerprint(player_spec) for player_spec in spec.players],
            "scenario": scenario.describe() | {"content": scenario.to_dict()},
            "features": {key: table.names for key, table in scenario.rule_set.features.items()},
            "checksums": True,
        }
    )


def _describe_player(side: str, player: PlayerRecord, stored: PlayerRecord) -> dict[str, Any]:
    """Return the settings of `player` that `stored` records too."""
    settings = {f"player {side}": " ".join(filter(None, (player.player, f"({player.version})", player.code)))}
    hashes = {f"the hash of player {side}'s source files": stored.source_hash and player.source_hash}
    for name in stored.state_hashes or ():
        hashes[f"the hash of player {side}'s state {name!r}"] = (player.state_hashes or {}).get(name)
    return settings | hashes


def _list_settings(manifest: Manifest, stored: Manifest) -> dict[str, Any]:
    """Return the settings of `manifest` that determine the shards' content, limited to those that `stored` records."""
    features = {key: manifest.features.get(key, ())[: len(names)] for key, names in stored.features.items()}
    return {
        **_describe_player("A", manifest.players[0], stored.players[0]),
        **_describe_player("B", manifest.players[1], stored.players[1]),
        "the scenario's hash": manifest.scenario.hash,
        "games": manifest.games,
        "seed": manifest.seed,
        "decisions": manifest.decisions,
        "the number of features": manifest.decisions and sum(map(len, features.values())),
    }


def _list_shard_files(directory: Path) -> list[Path]:
    return [path for table in (GAMES, DECISIONS) for path in sorted(directory.glob(f"{table}/*.parquet"))]


def _open_resumable(directory: Path, expected: Manifest, rules_version: int | None) -> Dataset | None:
    """Return the dataset to resume, or None if `directory` has no games yet. Reject any other directory.

    `rules_version` is the version that the caller selected, or None to accept the dataset's.
    """
    if not (directory / MANIFEST_NAME).exists():
        if directory.exists() and (
            not directory.is_dir()
            or any(not (path.name == LOCK_NAME or path.match(".*.part")) for path in directory.iterdir())
        ):
            raise FlyerError(f"{directory} is neither empty nor a self-play directory; choose another")
        return None
    dataset = Dataset(directory)
    if not _list_shard_files(directory):
        return None
    stored = dataset.manifest
    stored_settings, requested_settings = _list_settings(stored, stored), _list_settings(expected, stored)
    if rules_version is not None:
        stored_settings["rules_version"] = stored.scenario.rules_version
        requested_settings["rules_version"] = rules_version
    if key := next((key for key in requested_settings if requested_settings[key] != stored_settings[key]), None):
        raise FlyerError(
            f"{directory} holds games with other settings: {key} must be {stored_settings[key]}, "
            f"got {requested_settings[key]}. Repeat its command to resume, or choose another directory"
        )
    return dataset


def _reject_files(dataset: Dataset, finished_games: set[int]) -> tuple[str, ...]:
    """Move the shard files that are not of `finished_games` to `REJECTED_DIRECTORY`, and return their new paths.

    A `decisions` file whose `games` file was never written stays, to be replaced.
    """
    manifest, valid_paths = dataset.manifest, set()
    for first_game in range(0, manifest.games, manifest.shard_games):
        if first_game in finished_games or not dataset.shard_path(GAMES, first_game).exists():
            valid_paths |= {dataset.shard_path(table, first_game) for table in manifest.tables}
    new_paths = []
    for path in _list_shard_files(dataset.folder):
        if path not in valid_paths:
            (directory := dataset.folder / REJECTED_DIRECTORY).mkdir(exist_ok=True)
            candidates = generate_numbered_paths(directory / f"{path.parent.name}-{path.stem}.rejected", 1)
            new_paths.append(str(path.rename(next(candidate for candidate in candidates if not candidate.exists()))))
    return tuple(new_paths)


def _write_file(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, content)
    except OSError as error:
        raise FlyerError(
            f"cannot write {path}: {error.strerror}. The finished shards are intact, and the same command "
            "will resume once there is disk space"
        ) from None


@contextmanager
def _lock_directory(directory: Path, manifest: Manifest, rules_version: int | None) -> Iterator[Dataset | None]:
    """Lock `directory`, and yield the dataset to resume, if any."""
    _open_resumable(directory, manifest, rules_version)  # Before the lock too, to leave a rejected one unchanged.
    directory.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(directory / LOCK_NAME, timeout=0).acquire()
    except Timeout:
        raise FlyerError(f"another process is writing to {directory}") from None
    with lock:
        yield _open_resumable(directory, manifest, rules_version)


def selfplay(
    a: PlayerSource,
    b: PlayerSource,
    games: int,
    out: str | os.PathLike[str],
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    seed: int = 0,
    *,
    decisions: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> SelfPlayResult:
    """Play those of `games` games between `a` and `b` that the directory `out` does not hold yet.

    Each game has its own dice seed, and seats alternate. `decisions` also stores one row per decision. A resumed
    dataset keeps the rules version and features in its manifest. See `Workers` for `workers`, `ray` and `on_progress`.
    """
    validate_game_count(games, paired=False)
    if (validated_seed := validate_seed(seed)) is None:
        raise FlyerError("seed must be an integer for self-play to be resumable, got None")
    executor, player_specs = Workers(workers, ray), (PlayerSpec.from_source(a), PlayerSpec.from_source(b))
    spec = MatchSpec(load_scenario(scenario), player_specs, games, validated_seed, (SeedDomain.SELFPLAY,), paired=False)
    point_counts: Counter[float] = Counter()

    def record_points(points: np.ndarray) -> None:
        point_counts.update(points.tolist())
        if on_progress:
            on_progress(point_counts.total(), games)

    directory, manifest = Path(out).expanduser(), _build_manifest(spec, bool(decisions))
    with _lock_directory(directory, manifest, spec.scenario.stored_rules_version) as dataset:
        if dataset:
            manifest = dataset.manifest
            spec = replace(spec, scenario=spec.scenario.with_rules_version(manifest.scenario.rules_version))
        missing_chunks, finished_games = [], set()
        for chunk in spec.iterate_chunks(manifest.shard_games):
            if dataset and (points := dataset.read_finished_points(chunk.games)) is not None:
                finished_games.add(chunk.games.start)
                record_points(points)
            else:
                missing_chunks.append(chunk)
        resumed, rejected = point_counts.total(), _reject_files(dataset, finished_games) if dataset else ()
        feature_counts = {key: len(names) for key, names in manifest.features.items()} if decisions else None
        play_chunk = partial(play_shard, manifest.run_id, feature_counts)
        with closing(executor.map_chunks(play_chunk, missing_chunks, allow_threads=not decisions)) as shards:
            for chunk, shard in shards:
                if dataset is None:  # Deferred, so that a run that fails immediately leaves no manifest.
                    _write_file(directory / MANIFEST_NAME, manifest.to_bytes())
                    dataset = Dataset(directory)
                # Write the games last, so that every stored game has its decisions.
                if shard.decisions:
                    _write_file(dataset.shard_path(DECISIONS, chunk.games.start), shard.decisions)
                _write_file(dataset.shard_path(GAMES, chunk.games.start), shard.games)
                record_points(shard.points)

    return SelfPlayResult(
        folder=str(directory),
        games=games,
        resumed=resumed,
        wins=point_counts[1],
        draws=point_counts[0.5],
        losses=point_counts[0],
        seed=validated_seed,
        players=tuple(player_spec.describe() for player_spec in player_specs),
        scenario=spec.scenario.describe(),
        flyer_env_version=flyer_env.__version__,
        rejected=rejected,
    )
