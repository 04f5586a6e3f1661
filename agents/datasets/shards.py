"""Conversion of a chunk of games to Parquet tables: one row per game and, optionally, one per decision."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arena.execution.games import Games
from ..arena.execution.match_spec import Chunk
from .checksums import serialize_shard

GAMES, DECISIONS = "games", "decisions"  # The table names, which are also subdirectory names.
FIXED_PARTS = ("game", "units", "objectives", "summary", "terrain")  # The fixed-size observation arrays.
GAMES_COLUMNS = (
    *("game", "seed", "seat_of_a", "points_of_a", "winner"),
    *("score_0", "score_1", "rounds", "decisions", "actions"),
)
DECISIONS_COLUMNS = (
    *("game", "step", "round", "side", "decision", "action", "result", "mask"),
    *(f"observation_{key}" for key in (*FIXED_PARTS, "previews")),
)


class Shard(NamedTuple):
    """The serialized Parquet files of one chunk."""

    games: bytes
    decisions: bytes | None
    points: np.ndarray  # Player A's.


def format_shard_id(run_id: str, table: str, first_game: int) -> str:
    """Return the identity that a shard's checksum covers."""
    return f"{run_id}/{table}/{first_game}"


def _build_list_array(values: np.ndarray, lengths: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32), values.ravel())


def _build_uniform_list_array(values: np.ndarray) -> pa.Array:
    """Build one variable-size list per row of `values`, since Parquet readers disagree on fixed-size lists."""
    return _build_list_array(values, np.full(len(values), values[:1].size))


def _build_games_table(chunk: Chunk, games: Games) -> pa.Table:
    states, actions = games.runner.states, games.get_actions()
    winner, lengths = states["winner"].astype(np.int8), np.array([*map(len, actions)], np.int32)
    return pa.table(
        {
            "game": np.array(chunk.games, np.int64),
            "seed": np.array(games.seeds, np.int64),
            "seat_of_a": games.seats.astype(np.int8),
            "points_of_a": games.get_outcomes().points,
            "winner": pa.array(winner, mask=winner < 0),
            "score_0": states["score"][:, 0].round(6),
            "score_1": states["score"][:, 1].round(6),
            "rounds": states["round"].astype(np.int8),
            "decisions": lengths,
            "actions": _build_list_array(np.concatenate(actions), lengths),
        }
    )


def _play_and_record_decisions(chunk: Chunk, games: Games, feature_counts: Mapping[str, int]) -> pa.Table:
    runner, recorded = games.runner, defaultdict(list)
    buffers, rules = runner.buffers, runner.scenario.rule_set

    def record_step(rows: np.ndarray, step: int) -> None:
        legal = np.arange(buffers.mask.shape[1]) < buffers.count[rows, None]
        step_values = {"row": rows, "step": np.full(len(rows), step, np.int32), "round": runner.states["round"][rows]}
        step_values |= {key: getattr(buffers, key)[rows] for key in ("side", "decision", "count", "mask")}
        step_values |= {key: buffers.arrays[key][rows] for key in FIXED_PARTS if key != "terrain"}
        step_values |= {"previews": buffers.arrays["previews"][rows][legal], "action": runner.commands[rows]}
        for key, values in step_values.items():
            recorded[key].append(values)

    record_step(runner.all_games[:0], 0)  # Create the columns even if the games have no decisions.
    while games.submit_actions():
        record_step(np.flatnonzero(buffers.count), len(recorded["row"]) - 1)
        runner.run()
    columns = {key: np.concatenate(recorded.pop(key)) for key in [*recorded]}
    columns["terrain"], winner = buffers.terrain[columns["side"]], runner.states["winner"][columns["row"]]
    for key in (*FIXED_PARTS, "previews"):
        columns[key] = columns[key][..., : feature_counts[key]]
    table = pa.table(
        {
            "game": chunk.games.start + columns["row"],
            "step": columns["step"],
            "round": columns["round"].astype(np.int8),
            "side": columns["side"].astype(np.int8),
            "decision": np.array(rules.decisions)[columns["decision"]],
            "action": columns["action"].astype(np.int8),
            "result": np.where(winner < 0, 0, np.where(winner == columns["side"], 1, -1)).astype(np.int8),
            "mask": _build_uniform_list_array(columns["mask"]),
            **{f"observation_{key}": _build_uniform_list_array(columns[key]) for key in FIXED_PARTS},
            "observation_previews": _build_list_array(
                columns["previews"], columns["count"] * columns["previews"].shape[1]
            ),
        }
    )
    return table.take(np.argsort(columns["row"], kind="stable"))


def play_shard(run_id: str, feature_counts: Mapping[str, int] | None, chunk: Chunk) -> Shard:
    """Play `chunk`, and serialize its tables.

    `feature_counts` gives the number of features to store for each observation array, or is None for no `decisions`
    table. Features are append-only, so a dataset of an earlier release keeps its own counts.
    """

    def serialize_table(name: str, table: pa.Table) -> bytes:
        return serialize_shard(table, format_shard_id(run_id, name, chunk.games.start))

    games, decisions = chunk.start_games(keep_actions=True, previews=feature_counts is not None), None
    if feature_counts is not None:
        decisions = serialize_table(DECISIONS, _play_and_record_decisions(chunk, games, feature_counts))
    games_table = _build_games_table(chunk, games.play_to_end())
    return Shard(serialize_table(GAMES, games_table), decisions, games.get_outcomes().points)
