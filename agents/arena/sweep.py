"""Parameter sweeps over one scenario value or one player setting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, override

import numpy as np

import flyer_env
from flyer_env import FlyerError, load_scenario
from flyer_env.bots import DOCTRINES, DoctrinePlayer, PlayerSource, is_player
from flyer_env.scenario import Army, ScenarioSource
from flyer_env.schema import format_unknown_name
from flyer_env.support import DEFAULT_PLAYER, DEFAULT_SCENARIO, BuiltinName

from .arguments import check_unique, normalize_list
from .execution.match_spec import MatchSpec, SeedDomain, resolve_seed, validate_game_count
from .execution.player_spec import PlayerSpec
from .execution.replays import play_matches
from .execution.workers import ProgressCallback, Workers
from .outputs import replace_unprintable
from .reporting.reports import Report, Rows, format_table
from .statistics.scores import Change, Score
from .variations import parse_value, vary_scenario

MAX_VALUES = 64
ARMY_SEATS = {"a": (0,), "b": (1,), "both": (0, 1)}


@dataclass(frozen=True)
class SweepPoint:
    """The result for one value. `points` are the costs of armies A and B.

    `change` is relative to the first value. The intervals of all of a sweep's changes are simultaneous at 95%.
    """

    value: str | float
    score: Score
    change: Change | None
    points: tuple[int, int]
    players: tuple[dict[str, str], ...]
    scenario: dict[str, Any]


@dataclass(frozen=True)
class SweepResult(Report):
    """The result of `sweep`. `subject` names the player or army that the scores belong to."""

    COMMAND = "sweep"
    TABLES = ("sweep",)

    key: str
    subject: str
    results: tuple[SweepPoint, ...]
    games: int
    seed: int
    scenario: dict[str, Any]
    flyer_env_version: str

    def _format_heading(self) -> str:
        return replace_unprintable(
            f"{self.subject} on {self.scenario['name']}: {self.games:,} games a value, seed {self.seed}"
        )

    def __str__(self) -> str:
        rows = []
        for point in self.results:
            note = "within noise" if point.change and point.change.within_noise else ""
            rows.append((point.value, "{} v {}".format(*point.points), point.score, point.change or "", note))
        header = (self.key, "points", "score (95% interval)", "change from the first", "")
        return f"{self._format_heading()}\n\n{format_table(header, rows)}"

    @override
    def tables(self) -> tuple[Rows, ...]:
        def build_row(point: SweepPoint) -> dict[str, Any]:
            change = point.change
            values = (change.change, *change.interval, change.within_noise) if change else ("",) * 4
            return (
                {"key": self.key, "value": point.value, "points_a": point.points[0], "points_b": point.points[1]}
                | point.score.row()
                | dict(zip(("change", "change_low", "change_high", "within_noise"), values, strict=True))
            )

        return ([*map(build_row, self.results)],)

    @override
    def plot(self) -> bytes:
        from .reporting.plots import render_forest_plot, render_line_plot

        numbers = [point.value for point in self.results if not isinstance(point.value, str)]
        if len(numbers) == len(self.results):
            return render_line_plot(self._format_heading(), self.key, numbers, [point.score for point in self.results])
        rows = [(str(point.value), point.score.score, point.score.interval) for point in self.results]
        return render_forest_plot(self._format_heading(), f"score by {self.key}", rows, 0.5, percent=True)


def _apply_player_setting(player: PlayerSource, setting: str, value: Any) -> PlayerSpec:
    """Return `player` with `setting` set to `value`. For a player object, `setting` must be a doctrine."""
    if is_player(player):
        return PlayerSpec.from_source(DoctrinePlayer(player, {setting: value}))
    source = f"{player},{setting}={value}"
    return PlayerSpec.from_source(BuiltinName(source) if isinstance(player, BuiltinName) else source)


def _format_value_label(value: Any) -> str | float:
    parsed = parse_value(value)
    return parsed if type(parsed) in (int, float) else str(value)


def sweep(
    key: str,
    values: Sequence[Any],
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    games: int = 1000,
    seed: int | None = 0,
    *,
    player: PlayerSource = DEFAULT_PLAYER,
    opponent: PlayerSource | None = None,
    army: str = "A",
    workers: int | None = None,
    ray: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> SweepResult:
    """Play `games` games for each of `values` of `key`, on the same seeds. `opponent` defaults to `player`.

    For a doctrine or `player.SETTING`, the score is `player`'s, from both seats. For a scenario key it is that of
    `army`, which the two players control alternately; with `army="both"` it is army A's. See `Workers` for
    `workers`, `ray` and `on_progress`.
    """
    values = normalize_list("values", values, MAX_VALUES)
    validate_game_count(games, len(values))
    executor, seed, scenario = Workers(workers, ray, on_progress), resolve_seed(seed), load_scenario(scenario)
    labels = [*map(_format_value_label, values)]
    check_unique("values", map(str, labels))
    if (seats := ARMY_SEATS.get(str(army).lower())) is None:
        raise FlyerError(format_unknown_name("army", army, ("A", "B", "both")))
    first, second = PlayerSpec.from_source(player), PlayerSpec.from_source(player if opponent is None else opponent)

    is_player_setting = key.lower() in DOCTRINES or key.lower().startswith("player.")
    if is_player_setting:
        subject, setting = f"{first.label} against {second.label}", key.lower().removeprefix("player.")
        varied_players = [_apply_player_setting(player, setting, value) for value in values]
        specs = [MatchSpec(scenario, (varied, second), games, seed, (SeedDomain.SWEEP,)) for varied in varied_players]
    else:
        subject = f"Army {'AB'[seats[0]]}, played by {' and '.join({first.label: 0, second.label: 0})},"
        variants = [vary_scenario(scenario, key, parse_value(value), seats) for value in values]
        # With one player on both sides, swapping seats would repeat the same game.
        paired = first.label != second.label
        specs = [MatchSpec(variant, (first, second), games, seed, (SeedDomain.SWEEP,), paired) for variant in variants]
    match_points = play_matches(specs, executor)
    if not is_player_setting:
        is_varied_seat = np.arange(games).reshape(match_points[0].shape) % 2 == seats[0]
        match_points = [np.where(is_varied_seat, points, 1 - points) for points in match_points]

    results = tuple(
        SweepPoint(
            value=value,
            score=Score.from_points(points),
            change=None if spec is specs[0] else Change.from_points(points, match_points[0], len(values) - 1),
            points=(Army.from_scenario(spec.scenario, 0).points, Army.from_scenario(spec.scenario, 1).points),
            players=tuple(player_spec.describe() for player_spec in spec.players),
            scenario=spec.scenario.describe(),
        )
        for value, spec, points in zip(labels, specs, match_points, strict=True)
    )
    return SweepResult(key, subject, results, games, seed, scenario.describe(), flyer_env.__version__)
