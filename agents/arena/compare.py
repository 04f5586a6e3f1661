"""Comparison of two armies, from both seats, across several boards and pilots (the players that control them)."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import chain, combinations, product
from math import comb
from typing import Any, override

import numpy as np

import flyer_env
from flyer_env import Scenario, ScenarioError, load_scenario
from flyer_env.bots import PlayerSource
from flyer_env.scenario import Army, ArmySource, ScenarioSource, load_army, replace_armies
from flyer_env.simulation import MAX_ARMY
from flyer_env.support import BuiltinName

from .arguments import check_unique, normalize_list
from .execution.match_spec import MatchSpec, SeedDomain, resolve_seed, validate_game_count
from .execution.player_spec import PlayerSpec
from .execution.unit_tally import play_and_tally
from .execution.workers import ProgressCallback, Workers
from .outputs import replace_unprintable
from .reporting.reports import Report, Rows, format_table
from .statistics.scores import Change, Score

DEFAULT_PILOTS = (BuiltinName("champion"), BuiltinName("scripted"))
DEFAULT_BOARDS = ("battle", "duel", "raid", "skirmish")  # The gauntlet board suits only its own armies.
MAX_PILOTS = MAX_BOARDS = 16
UNIT_COLUMNS = ("a detachment, a game", "count", "points", "damage dealt", "survival", "objectives")


@dataclass(frozen=True)
class UnitStatistics:
    """Statistics of one unit type in one army. All but `count` are means per detachment and game."""

    army: str
    unit: str
    count: int
    points: int
    damage_dealt: float
    survival: float
    objectives: float


@dataclass(frozen=True)
class PilotBoardScore:
    """Army A's score with one pilot on one board."""

    pilot: str
    table: str
    score: Score


@dataclass(frozen=True)
class CompareResult(Report):
    """The result of `compare`. Scores are army A's.

    `score` and `better` are for the average over pilots and boards; `better` is "A", "B", or None if the difference
    is not significant. The intervals of `score`, `by_pilot` and `by_table` are simultaneous at 95%.
    """

    COMMAND = "compare"
    TABLES = ("scores", "units")

    score: Score
    better: str | None
    depends_on_pilot: bool
    depends_on_table: bool
    by_pilot: dict[str, Score]
    by_table: dict[str, Score]
    cells: tuple[PilotBoardScore, ...]
    units: tuple[UnitStatistics, ...]
    armies: tuple[dict[str, Any], ...]
    games: int
    seed: int
    pilots: tuple[dict[str, str], ...]
    scenarios: tuple[dict[str, Any], ...]
    left_out: tuple[str, ...]  # The reason for each skipped default board.
    flyer_env_version: str

    def _format_heading(self) -> str:
        a, b = (
            f"{side}: {army['name']} ({army['points']} points)" for side, army in zip("AB", self.armies, strict=True)
        )
        return replace_unprintable(f"{a} against {b}")

    def _get_summary_scores(self) -> dict[str, Score]:
        pilots = {f"pilot {name}": score for name, score in self.by_pilot.items()}
        return {"average": self.score} | pilots | {f"table {name}": score for name, score in self.by_table.items()}

    def __str__(self) -> str:
        favours = ("within noise", "A", "B")
        summary = self._get_summary_scores()
        scores = [(name, favours[score.verdict], f"{score.games:,}", score) for name, score in summary.items()]
        units = [
            (f"{army} {unit}", count, points, f"{damage:.1f}", f"{survival:.0%}", f"{objectives:.1f}")
            for army, unit, count, points, damage, survival, objectives in map(astuple, self.units)
        ]
        verdict = [
            f"Army {self.better} is better on average over these pilots and tables."
            if self.better
            else "On average over these pilots and tables, the difference is within noise."
        ]
        for factor, depends in (("pilot", self.depends_on_pilot), ("table", self.depends_on_table)):
            verdict += [f"The verdict depends on the {factor}: see the rows above."] * depends
        return "\n\n".join(
            [
                f"{self._format_heading()}\n{self.games:,} games a pilot and table, seed {self.seed}",
                format_table(("", "favours", "games", "A's score (95% interval)"), scores, left_column_count=2),
                format_table(UNIT_COLUMNS, units),
                "\n".join([*verdict, *(replace_unprintable(f"Left out: {reason}") for reason in self.left_out)]),
            ]
        )

    @override
    def tables(self) -> tuple[Rows, ...]:
        scores = [{"pilot": cell.pilot, "table": cell.table} | cell.score.row() for cell in self.cells]
        return scores, [*map(vars, self.units)]

    @override
    def plot(self) -> bytes:
        from .reporting.plots import render_forest_plot

        rows = [(name, score.score, score.interval) for name, score in self._get_summary_scores().items()]
        return render_forest_plot(self._format_heading(), "A's score", rows, 0.5, percent=True)


def has_conflicting_verdicts(
    groups: Sequence[np.ndarray], verdict_count: int = 1, pair_count: int | None = None
) -> bool:
    """Return whether any two `groups` of games have different verdicts and significantly different scores.

    Args:
        groups: (seeds, 2) points of army A, for each pilot or each board.
        verdict_count: the number of verdicts that the report corrects for.
        pair_count: the number of pairs that the report compares; by default the pairs of `groups`.
    """
    pairs = [*combinations(groups, 2)]
    return any(
        Score.from_points(first, verdict_count).verdict != Score.from_points(second, verdict_count).verdict
        and not Change.from_points(first, second, pair_count or len(pairs)).within_noise
        for first, second in pairs
    )


def _select_default_boards(a: Army, b: Army) -> list[Scenario]:
    """Return the armies' own scenarios, both if they differ, or else the built-in `DEFAULT_BOARDS`."""
    own_scenarios = [army.scenario for army in (a, b) if army.scenario]
    if len(own_scenarios) == 2:
        (first, second), ignored_keys = own_scenarios, {"description", "armies", "units", "weapons"}
        if first.spec.model_dump(exclude=ignored_keys) == second.spec.model_dump(exclude=ignored_keys):
            return [first]
        if first.name == second.name:
            return [replace(first, name=f"{first.name} (A)"), replace(second, name=f"{second.name} (B)")]
    return own_scenarios or [load_scenario(BuiltinName(f"{a.rules}/{kind}")) for kind in DEFAULT_BOARDS]


def _build_scenario_pairs(a: Army, b: Army, scenarios: Any) -> tuple[list[tuple[Scenario, Scenario]], list[str]]:
    """Return each board with the armies in both seat orders, and the reason for each skipped default board."""
    if a.rules != b.rules:
        raise ScenarioError(f"{a.name} is for the {a.rules} rules, and {b.name} for {b.rules}")
    sources = _select_default_boards(a, b) if scenarios is None else normalize_list("scenarios", scenarios, MAX_BOARDS)
    boards, left_out = [], []
    for board in map(load_scenario, sources):
        try:
            boards.append((replace_armies(board, a, b), replace_armies(board, b, a)))
        except ScenarioError as error:
            if scenarios is not None:
                raise
            left_out.append(str(error))
    if not boards:
        raise ScenarioError(f"the armies fit no default table; give one with --scenario. {left_out[0]}")
    check_unique("scenarios", [board.name for board, _ in boards])
    return boards, left_out


def _build_unit_statistics(side: str, army: Army, by_slot: np.ndarray) -> list[UnitStatistics]:
    """Average `by_slot`, a (TallyColumn, slots) array, over the detachments of each unit type."""
    statistics = []
    for kind, unit in army.units.items():
        slots = [slot for slot, entry in enumerate(army.entries) if entry["unit"] == kind]
        means = by_slot[:, slots].mean(axis=1).tolist()
        statistics.append(UnitStatistics(side, kind, len(slots), unit["points"], *means))
    return statistics


def compare(
    a: ArmySource,
    b: ArmySource,
    scenarios: ScenarioSource | Sequence[ScenarioSource] | None = None,
    pilots: PlayerSource | Sequence[PlayerSource] = DEFAULT_PILOTS,
    games: int = 400,
    seed: int | None = 0,
    *,
    workers: int | None = None,
    ray: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> CompareResult:
    """Compare armies `a` and `b`. Each of `pilots` plays both armies for `games` games on each of `scenarios`.

    By default `scenarios` are the armies' own, with their missions and house rules. If neither army has one, they
    are the built-in `DEFAULT_BOARDS` that both armies fit. See `Workers` for `workers`, `ray` and `on_progress`.
    """
    validate_game_count(games)
    executor, seed = Workers(workers, ray, on_progress), resolve_seed(seed)
    armies = load_army(a).remove_pins(), load_army(b).remove_pins()
    boards, left_out = _build_scenario_pairs(*armies, scenarios)
    player_specs = [*map(PlayerSpec.from_source, normalize_list("pilots", pilots, MAX_PILOTS))]
    check_unique("pilots", [player_spec.label for player_spec in player_specs])
    validate_game_count(games, len(player_specs) * len(boards))
    specs = [
        MatchSpec(scenario, (pilot, pilot), games // 2, seed, (SeedDomain.COMPARE, row, column), paired=False)
        for (row, pilot), (column, board) in product(enumerate(player_specs), enumerate(boards))
        for scenario in board
    ]
    chunk_results = executor.map_matches(play_and_tally, specs, allow_threads=False)

    # Axes: pilot, board, seed, army A's seat.
    points = np.array([np.concatenate([chunk[0] for chunk in chunks]) for chunks in chunk_results])
    points = points.reshape(len(player_specs), len(boards), 2, -1).swapaxes(2, 3)
    points[..., 1] = 1 - points[..., 1]
    by_pilot = [group.reshape(-1, 2) for group in points]
    by_board = [group.reshape(-1, 2) for group in points.swapaxes(0, 1)]
    # Axes: army A's seat, TallyColumn, seat, slot.
    totals = np.array([sum(chunk[1] for chunk in chunks) for chunks in chunk_results])
    totals = totals.reshape(-1, 2, totals.shape[1], 2, MAX_ARMY).sum(axis=0) / points.size
    by_army = [totals[0, :, army] + totals[1, :, 1 - army] for army in (0, 1)]

    # The row of a single pilot or board equals the average, so it is not an additional test.
    verdict_count = 1 + sum(len(groups) for groups in (by_pilot, by_board) if len(groups) > 1)
    pair_count = comb(len(by_pilot), 2) + comb(len(by_board), 2)
    estimate_score = partial(Score.from_points, comparison_count=verdict_count)
    score = estimate_score(points.reshape(-1, 2))
    labels, names = [pilot.label for pilot in player_specs], [board.name for board, _ in boards]
    return CompareResult(
        score=score,
        better=(None, "A", "B")[score.verdict],
        depends_on_pilot=has_conflicting_verdicts(by_pilot, verdict_count, pair_count),
        depends_on_table=has_conflicting_verdicts(by_board, verdict_count, pair_count),
        by_pilot=dict(zip(labels, map(estimate_score, by_pilot), strict=True)),
        by_table=dict(zip(names, map(estimate_score, by_board), strict=True)),
        cells=tuple(
            PilotBoardScore(labels[row], names[column], Score.from_points(points[row, column]))
            for row, column in np.ndindex(points.shape[:2])
        ),
        units=tuple(chain.from_iterable(map(_build_unit_statistics, "AB", armies, by_army))),
        armies=tuple({"name": army.name, "hash": army.hash, "points": army.points} for army in armies),
        games=games,
        seed=seed,
        pilots=tuple(pilot.describe() for pilot in player_specs),
        scenarios=tuple(board.describe() for board, _ in boards),
        left_out=tuple(left_out),
        flyer_env_version=flyer_env.__version__,
    )
