"""Playing matches for their points, and saving the first games of each as replays."""

import os
import re
import warnings
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from flyer_env import FlyerError
from flyer_env.support import OutputWarning, generate_numbered_paths, write_first_unused
from flyer_env.viewer import REPLAY_SUFFIX, record_replay

from ..outputs import prepare_directory, replace_unprintable
from .match_spec import Chunk, MatchSpec
from .workers import Workers

DEFAULT_REPLAY_COUNT, MAX_REPLAYS = 10, 1000


def _play_chunk(replay_count: int, chunk: Chunk) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the chunk's points, and the actions of its games that are among the match's first `replay_count`."""
    recorded_count = max(replay_count - chunk.games.start, 0)
    games = chunk.start_games(keep_actions=recorded_count > 0).play_to_end()
    return games.get_outcomes().points, games.get_actions()[:recorded_count] if recorded_count else []


def _build_file_names(specs: Sequence[MatchSpec], replay_count: int) -> list[list[str]]:
    def build_stem(index: int, spec: MatchSpec) -> str:
        parts = [spec.scenario.name, *(player_spec.label for player_spec in spec.players)]
        return "-".join([str(index + 1), *(re.sub(r"\W+", "_", part, flags=re.ASCII)[-40:] for part in parts)])

    stems = ["game"] if len(specs) == 1 else [build_stem(index, spec) for index, spec in enumerate(specs)]
    return [
        [f"{name}-{game:03}{REPLAY_SUFFIX}" for game in range(min(replay_count, spec.games))]
        for name, spec in zip(stems, specs, strict=True)
    ]


def _save_replays(spec: MatchSpec, actions: Sequence[np.ndarray], paths: Sequence[Path]) -> None:
    """Save the first games of `spec`. A path that a concurrent run has taken gets a numeric suffix."""
    seeds = spec.derive_dice_seeds(range(len(paths)))
    for game, path in enumerate(paths):
        by_seat = spec.players[game % 2].name, spec.players[1 - game % 2].name
        replay = record_replay(spec.scenario, seeds[game], actions[game].tolist(), by_seat)
        write_first_unused(chain([path], generate_numbered_paths(path, 2)), replay.to_bytes())


def play_matches(specs: Sequence[MatchSpec], workers: Workers) -> list[np.ndarray]:
    """Play `specs`, and return the first player's points in each as a (seeds, games per seed) array."""
    return play_and_save_replays(specs, workers, None, DEFAULT_REPLAY_COUNT)[0]


def play_and_save_replays(
    specs: Sequence[MatchSpec], workers: Workers, replays: str | os.PathLike[str] | None, max_replays: int
) -> tuple[list[np.ndarray], str | None]:
    """Play as `play_matches` does, and save up to `max_replays` games per match in the directory `replays`.

    Returns:
        The points, and an error message if saving failed. The failure is also an `OutputWarning`, and never
        an exception, which would discard the points.
    """
    if not (type(max_replays) is int and max_replays >= 1):
        raise FlyerError(f"max_replays must be a positive integer, got {max_replays!r}")
    replay_count, directory = 0 if replays is None else max_replays, Path(replays or "").expanduser()
    if (total := sum(min(replay_count, spec.games) for spec in specs)) > MAX_REPLAYS:
        raise FlyerError(f"replays must total at most {MAX_REPLAYS:,}, got {total:,}; lower --max-replays")
    names = _build_file_names(specs, replay_count)
    if replay_count:
        prepare_directory(directory, [name for match_names in names for name in match_names])
    chunk_results = workers.map_matches(partial(_play_chunk, replay_count), specs)
    points = [
        np.concatenate([chunk[0] for chunk in chunks]).reshape(-1, 2 if spec.paired else 1)
        for spec, chunks in zip(specs, chunk_results, strict=True)
    ]
    try:
        for spec, match_names, chunks in zip(specs, names, chunk_results, strict=True):
            actions = [game for chunk in chunks for game in chunk[1]]
            _save_replays(spec, actions, [directory / name for name in match_names])
    except Exception as error:
        message = replace_unprintable(f"the result is complete, but not every replay was saved: {error}")
        warnings.warn(message, OutputWarning, stacklevel=3)
        return points, message
    return points, None
