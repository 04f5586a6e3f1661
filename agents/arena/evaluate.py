"""A fixed benchmark suite, whose results are comparable between users and releases."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, override

import numpy as np

import flyer_env
from flyer_env import load_scenario
from flyer_env.bots import PlayerSource
from flyer_env.envs import validate_choice
from flyer_env.rules import RULE_SETS
from flyer_env.support import BuiltinName

from .arguments import check_unique, normalize_list
from .execution.match_spec import MatchSpec, SeedDomain
from .execution.player_spec import PlayerSpec
from .execution.replays import play_matches
from .execution.workers import ProgressCallback, Workers
from .outputs import replace_unprintable
from .reporting.reports import Report, Rows, format_table
from .statistics.scores import Score

OVERALL = "overall"


class Suite(NamedTuple):
    """The scenarios, opponents, game count and seed of a benchmark suite."""

    name: str
    built_in: tuple[str, ...]
    generated: dict[str, tuple[int, ...]]  # Seeds, by rule set.
    opponents: tuple[str, ...]
    games: int  # Per row and opponent, divided among the row's scenarios.
    seed: int

    def get_scenario_rows(self, rules: str) -> dict[str, list[str]]:
        """Return the scenario names of each report row, for the rule set `rules`."""
        generated = [f"{rules}/generated-{seed}" for seed in self.generated[rules]]
        return {name: [f"{rules}/{name}"] for name in self.built_in} | {"generated": generated}


# Frozen: any change requires the name suite-v2.
SUITE = Suite(
    name="suite-v1",
    built_in=("skirmish", "raid", "battle"),
    # The first seeds from 101 in which army A scores 35% to 65% when scripted-v1 plays both sides.
    generated={
        "sortie": (102, 103, 107, 109, 110, 112, 115, 119),
        "zoom": (103, 104, 105, 107, 109, 112, 113, 115),
        "dogfight": (101, 106, 107, 108, 110, 113, 114, 115),
    },
    opponents=("greedy", "scripted-v1", "champion-v1"),
    games=800,
    seed=1,
)


@dataclass(frozen=True)
class SuiteScore:
    """The player's score against one opponent on one row of scenarios."""

    rules: str
    scenarios: str
    opponent: str
    score: Score


@dataclass(frozen=True)
class EvaluateResult(Report):
    """The result of `evaluate`."""

    COMMAND = "evaluate"
    TABLES = ("evaluate",)

    suite: str
    player: dict[str, str]
    results: tuple[SuiteScore, ...]
    games: int
    seed: int
    scenarios: tuple[dict[str, Any], ...]
    flyer_env_version: str

    def _format_heading(self) -> str:
        return replace_unprintable(f"{self.player['version']} on {self.suite}")

    def __str__(self) -> str:
        rows: dict[tuple[str, str], list[Score]] = {}
        for cell in self.results:
            rows.setdefault((cell.rules, cell.scenarios), []).append(cell.score)
        header = ("rules", "scenarios", *dict.fromkeys(f"against {cell.opponent}" for cell in self.results))
        table = format_table(header, [(*title, *scores) for title, scores in rows.items()], left_column_count=2)
        return f"{self._format_heading()}: scores with 95% intervals, {self.games:,} games each\n\n{table}"

    @override
    def tables(self) -> tuple[Rows, ...]:
        rows = [
            {"suite": self.suite, "rules": result.rules, "scenarios": result.scenarios, "opponent": result.opponent}
            | result.score.row()
            for result in self.results
        ]
        return (rows,)

    @override
    def plot(self) -> bytes:
        from .reporting.plots import render_forest_plot

        rows = [
            (f"{result.rules}, against {result.opponent}", result.score.score, result.score.interval)
            for result in self.results
            if result.scenarios == OVERALL
        ]
        return render_forest_plot(self._format_heading(), "overall score", rows, 0.5, percent=True)


def _build_match_specs(names: list[str], player_specs: tuple[PlayerSpec, PlayerSpec], row: int) -> list[MatchSpec]:
    """Build one match per scenario. Its seeds depend only on `row` and its index, not on the players."""
    games = SUITE.games // len(names)
    return [
        MatchSpec(load_scenario(BuiltinName(name)), player_specs, games, SUITE.seed, (SeedDomain.EVALUATE, row, index))
        for index, name in enumerate(names)
    ]


def evaluate(
    player: PlayerSource,
    rules: str | Sequence[str] | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> EvaluateResult:
    """Score `player` on the benchmark suite.

    `rules` defaults to a trained policy's own rule set, and to all rule sets for any other player. See `Workers`
    for `workers`, `ray` and `on_progress`.
    """
    executor, player_spec = Workers(workers, ray, on_progress), PlayerSpec.from_source(player)
    requested_rules = normalize_list("rules", player_spec.rule_sets if rules is None else rules, len(RULE_SETS))
    rule_sets = [validate_choice("rule set", name, RULE_SETS) for name in requested_rules]
    check_unique("rules", rule_sets)
    opponents, cells = [PlayerSpec.from_source(BuiltinName(name)) for name in SUITE.opponents], {}
    for rule_set in rule_sets:
        for index, (row, names) in enumerate(SUITE.get_scenario_rows(rule_set).items()):
            for opponent in opponents:
                cells[rule_set, row, opponent.label] = _build_match_specs(names, (player_spec, opponent), index)
    specs = [spec for cell in cells.values() for spec in cell]
    match_points = iter(play_matches(specs, executor))
    points = {key: np.concatenate([next(match_points) for _ in cell]) for key, cell in cells.items()}
    for rule_set, label in product(rule_sets, SUITE.opponents):
        rows = [points[rule_set, row, label] for row in SUITE.get_scenario_rows(rule_set)]
        points[rule_set, OVERALL, label] = np.concatenate(rows)
    ordered_keys = sorted(points, key=lambda key: rule_sets.index(key[0]))
    return EvaluateResult(
        suite=SUITE.name,
        player=player_spec.describe(),
        results=tuple(SuiteScore(*key, Score.from_points(points[key])) for key in ordered_keys),
        games=SUITE.games,
        seed=SUITE.seed,
        scenarios=tuple({spec.scenario.name: spec.scenario.describe() for spec in specs}.values()),
        flyer_env_version=flyer_env.__version__,
    )
