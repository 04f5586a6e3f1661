"""A round-robin tournament over players and scenarios."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, override

import numpy as np

import flyer_env
from flyer_env import FlyerError, load_scenario
from flyer_env.bots import PlayerSource
from flyer_env.scenario import ScenarioSource
from flyer_env.support import DEFAULT_PLAYER, DEFAULT_SCENARIO

from .arguments import check_unique, normalize_list
from .execution.match_spec import MatchSpec, SeedDomain, resolve_seed, validate_game_count
from .execution.player_spec import PlayerSpec
from .execution.replays import DEFAULT_REPLAY_COUNT, play_and_save_replays
from .execution.workers import ProgressCallback, Workers
from .outputs import replace_unprintable
from .reporting.reports import Report, Rows, format_table
from .statistics.ratings import BradleyTerryModel, PairResults
from .statistics.scores import Interval, Score

DEFAULT_ANCHOR = DEFAULT_PLAYER
MAX_PLAYERS = MAX_SCENARIOS = 32


@dataclass(frozen=True)
class Rating:
    """A player's Elo rating relative to the anchor."""

    player: str
    elo: float
    interval: Interval
    score: Score  # Over all of the player's games.


@dataclass(frozen=True)
class Difference:
    """The difference between two ratings. The higher-rated player is first."""

    players: tuple[str, str]
    elo: float
    interval: Interval
    within_noise: bool


@dataclass(frozen=True)
class Pairing:
    """The first player's score against the second."""

    players: tuple[str, str]
    score: Score
    within_noise: bool
    by_scenario: tuple[Score, ...]


def _format_elo(elo: float, interval: Interval) -> str:
    low, high = interval
    if low is not None and high is not None:
        return f"{elo:+.0f} ({low:+.0f} to {high:+.0f})"
    return f"at least {low:+.0f}" if low is not None else "unknown" if high is None else f"at most {high:+.0f}"


@dataclass(frozen=True)
class TournamentResult(Report):
    """The result of `tournament`. `ratings` are in descending order; `pairings` has every ordered pair."""

    COMMAND = "tournament"
    TABLES = ("ratings", "pairings")

    ratings: tuple[Rating, ...]
    differences: tuple[Difference, ...]
    pairings: tuple[Pairing, ...]
    anchor: str
    games: int
    seed: int
    players: tuple[dict[str, str], ...]
    scenarios: tuple[dict[str, Any], ...]
    flyer_env_version: str
    replay_error: str | None = None  # Set if saving a replay failed.

    def _format_heading(self) -> str:
        scenarios = ", ".join(scenario["name"] for scenario in self.scenarios)
        return replace_unprintable(f"{scenarios}: {self.games:,} games a pairing and scenario, seed {self.seed}")

    def __str__(self) -> str:
        names = [rating.player for rating in self.ratings]
        cells = {pairing.players: f"{'~' * pairing.within_noise}{pairing.score.score:.1%}" for pairing in self.pairings}
        ranking_rows, cross_table_rows = [], []
        for rank, rating in enumerate(self.ratings, 1):
            label, elo = f"{rank} {rating.player}", _format_elo(rating.elo, rating.interval)
            ranking_rows.append((label, "0" if rating.player == self.anchor else elo, rating.score))
            cross_table_rows.append((label, *(cells.get((rating.player, name), "") for name in names)))
        tie_lines = [
            replace_unprintable(f"{' and '.join(tie.players)} are within noise: {_format_elo(tie.elo, tie.interval)}")
            for tie in self.differences
            if tie.within_noise
        ]
        return "\n\n".join(
            [
                self._format_heading(),
                format_table(("player", "Elo (95% interval)", "score (95% interval)"), ranking_rows),
                format_table(("score against", *map(str, range(1, len(names) + 1))), cross_table_rows)
                + "\n~ is within noise of 50%.",
                "\n".join(tie_lines) or "Every difference between ratings is beyond noise.",
            ]
        )

    @override
    def tables(self) -> tuple[Rows, ...]:
        ratings = [
            {"player": entry.player, "elo": entry.elo, "elo_low": entry.interval[0], "elo_high": entry.interval[1]}
            | entry.score.row()
            for entry in self.ratings
        ]
        pairings = [
            {"player": entry.players[0], "opponent": entry.players[1], "scenario": scenario["name"]}
            | score.row()
            | {"within_noise": not score.verdict}
            for entry in self.pairings
            for scenario, score in zip(self.scenarios, entry.by_scenario, strict=True)
        ]
        return ratings, pairings

    @override
    def plot(self) -> bytes:
        from .reporting.plots import render_forest_plot

        rows = [(entry.player, entry.elo, entry.interval) for entry in self.ratings]
        return render_forest_plot(self._format_heading(), f"Elo above {self.anchor}", rows, 0)


def _build_player_specs(players: Sequence[PlayerSource], anchor: PlayerSource) -> tuple[list[PlayerSpec], int]:
    """Return the players, with `anchor` appended unless it is one of them, and the anchor's index."""
    player_specs = [*map(PlayerSpec.from_source, normalize_list("players", players, MAX_PLAYERS))]
    anchor_spec = PlayerSpec.from_source(anchor)
    check_unique("players", [player_spec.label for player_spec in player_specs])
    for is_anchor in (lambda spec: spec.label == anchor_spec.label, lambda spec: spec.name == anchor_spec.name):
        if indices := [index for index, player_spec in enumerate(player_specs) if is_anchor(player_spec)]:
            if len(player_specs) < 2:
                raise FlyerError(f"a tournament needs a player besides {anchor_spec.label}")
            return player_specs, indices[0]
    return [*player_specs, anchor_spec], len(player_specs)


def tournament(
    players: Sequence[PlayerSource],
    scenarios: ScenarioSource | Sequence[ScenarioSource] = DEFAULT_SCENARIO,
    games: int = 1000,
    seed: int | None = 0,
    *,
    anchor: PlayerSource = DEFAULT_ANCHOR,
    workers: int | None = None,
    ray: str | None = None,
    replays: str | os.PathLike[str] | None = None,
    max_replays: int = DEFAULT_REPLAY_COUNT,
    on_progress: ProgressCallback | None = None,
) -> TournamentResult:
    """Rate `players` by playing `games` games for every pair on each of `scenarios`.

    `anchor` is rated 0, and is added if it is not in `players`. The other arguments are as for `match`.
    """
    validate_game_count(games)
    executor, seed = Workers(workers, ray, on_progress), resolve_seed(seed)
    loaded_scenarios = [*map(load_scenario, normalize_list("scenarios", scenarios, MAX_SCENARIOS))]
    player_specs, anchor_index = _build_player_specs(players, anchor)
    names, pairs = [player_spec.label for player_spec in player_specs], [*combinations(range(len(player_specs)), 2)]
    validate_game_count(games, len(pairs) * len(loaded_scenarios))
    # Each matchup has independent seeds, which the rating intervals assume.
    matchups = [(*pair, scenario_index) for pair in pairs for scenario_index in range(len(loaded_scenarios))]
    specs = []
    for first, second, index in matchups:
        pair, spawn_key = (player_specs[first], player_specs[second]), (SeedDomain.TOURNAMENT, first, second, index)
        specs.append(MatchSpec(loaded_scenarios[index], pair, games, seed, spawn_key))
    match_points, replay_error = play_and_save_replays(specs, executor, replays, max_replays)
    pair_results = [PairResults(*matchup[:2], points) for matchup, points in zip(matchups, match_points, strict=True)]

    points_by_pair: dict[tuple[int, int], list[np.ndarray]] = {}
    for first, second, points in pair_results:
        points_by_pair.setdefault((first, second), []).append(points)
        points_by_pair.setdefault((second, first), []).append(1 - points)
    model = BradleyTerryModel(len(player_specs), pair_results)
    anchor_differences = [model.estimate_difference(player, anchor_index) for player in range(len(player_specs))]
    order = sorted(range(len(player_specs)), key=lambda player: -anchor_differences[player].elo)
    # Each pair gets two verdicts, on its ratings and on its games. With two players they are one test.
    comparison_count = 2 * len(pairs) if len(pairs) > 1 else 1

    def build_rating(player: int) -> Rating:
        points = [array for pair, arrays in points_by_pair.items() if pair[0] == player for array in arrays]
        elo, low, high = anchor_differences[player]
        return Rating(names[player], elo, (low, high), Score.from_points(np.concatenate(points)))

    def build_difference(higher: int, lower: int) -> Difference:
        elo, low, high = model.estimate_difference(higher, lower, comparison_count)
        return Difference((names[higher], names[lower]), elo, (low, high), low is None or low <= 0)

    def build_pairing(player: int, other: int) -> Pairing:
        score = Score.from_points(np.concatenate(points_by_pair[player, other]), comparison_count)
        by_scenario = tuple(Score.from_points(points, len(matchups)) for points in points_by_pair[player, other])
        return Pairing((names[player], names[other]), score, not score.verdict, by_scenario)

    return TournamentResult(
        ratings=tuple(map(build_rating, order)),
        differences=tuple(build_difference(*pair) for pair in combinations(order, 2)),
        pairings=tuple(build_pairing(player, other) for player in order for other in order if player != other),
        anchor=names[anchor_index],
        games=games,
        seed=seed,
        players=tuple(player_spec.describe() for player_spec in player_specs),
        scenarios=tuple(scenario.describe() for scenario in loaded_scenarios),
        flyer_env_version=flyer_env.__version__,
        replay_error=replay_error,
    )
