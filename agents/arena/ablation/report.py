"""Skill ablation: a player with one skill replaced plays against the unmodified player."""

from dataclasses import InitVar, dataclass, replace
from functools import partial
from itertools import product
from typing import Any, override

import flyer_env
from flyer_env import Scenario, load_scenario
from flyer_env.bots import PlayerSource
from flyer_env.scenario import ScenarioSource
from flyer_env.support import BuiltinName

from ..execution.match_spec import MatchSpec, SeedDomain, resolve_seed, validate_game_count
from ..execution.player_spec import PlayerSpec
from ..execution.replays import play_matches
from ..execution.workers import ProgressCallback, Workers
from ..outputs import replace_unprintable
from ..reporting.reports import Report, Rows, format_table
from ..statistics.scores import Change, Score
from .behaviour import BehaviourLog, play_and_log_behaviour
from .swaps import SKILLS, SUBSTITUTES, SkillSwap

MAX_LOGGED_GAMES = 200


@dataclass(frozen=True)
class SwapResult:
    """The `score` of the player whose `skill` is replaced by `stand_in`. `loss` is 50% minus that score."""

    skill: str
    stand_in: str
    score: Score
    loss: Change


@dataclass(frozen=True)
class SkillsResult(Report):
    """The result of `skills`."""

    COMMAND = "skills"
    TABLES = ("skills",)

    player: dict[str, str]
    swaps: tuple[SwapResult, ...]
    games: int
    seed: int
    scenario: dict[str, Any]
    flyer_env_version: str
    plot_data: InitVar[tuple[Scenario, list[BehaviourLog]]]  # Not a field, so not serialized.

    def __post_init__(self, plot_data: tuple[Scenario, list[BehaviourLog]]) -> None:
        vars(self)["_plot_data"] = plot_data

    def _format_heading(self) -> str:
        return replace_unprintable(f"{self.player['version']} on {self.scenario['name']}")

    def __str__(self) -> str:
        rows = [
            (swap.skill, swap.stand_in, swap.score, swap.loss, "within noise" * swap.loss.within_noise)
            for swap in self.swaps
        ]
        table = format_table(("skill", "replaced by", "score (95% interval)", "loss", ""), rows, left_column_count=2)
        method = f"against its intact self: {self.games:,} games a row, seed {self.seed}"
        return f"{self._format_heading()}, {method}\n\n{table}"

    @override
    def tables(self) -> tuple[Rows, ...]:
        def build_row(swap: SwapResult) -> dict[str, Any]:
            loss = zip(("loss", "loss_low", "loss_high"), (swap.loss.change, *swap.loss.interval), strict=True)
            return {"skill": swap.skill, "stand_in": swap.stand_in} | swap.score.row() | dict(loss)

        return ([*map(build_row, self.swaps)],)

    @override
    def plot(self) -> bytes:
        from .plots import render_behaviour_plot

        return render_behaviour_plot(f"{self._format_heading()}, against itself", *vars(self)["_plot_data"])


def _build_swap_result(skill: str, substitute: str, score: Score) -> SwapResult:
    low, high = score.interval
    return SwapResult(skill, substitute, score, Change(0.5 - score.score, (0.5 - high, 0.5 - low), not score.verdict))


def skills(
    player: PlayerSource,
    scenario: ScenarioSource | None = None,
    games: int = 2000,
    seed: int | None = 0,
    *,
    workers: int | None = None,
    ray: str | None = None,
    on_progress: ProgressCallback | None = None,
) -> SkillsResult:
    """Measure what each skill is worth to `player`, with `games` games for each skill and substitute.

    `scenario` defaults to the skirmish of the player's rule set. See `Workers` for `workers`, `ray` and `on_progress`.
    """
    swaps = [*product(SKILLS, SUBSTITUTES)]
    validate_game_count(games, len(swaps))
    executor, seed, intact = Workers(workers, ray, on_progress), resolve_seed(seed), PlayerSpec.from_source(player)
    scenario = load_scenario(BuiltinName(f"{intact.rule_sets[0]}/skirmish") if scenario is None else scenario)
    ablated_players = [replace(intact, wrapper=partial(SkillSwap, *swap), is_compiled=False) for swap in swaps]
    spawn_key = (SeedDomain.SKILL_SWAPS,)
    specs = [MatchSpec(scenario, (ablated, intact), games, seed, spawn_key) for ablated in ablated_players]
    scores = [Score.from_points(points, len(swaps)) for points in play_matches(specs, executor)]

    mirror = MatchSpec(scenario, (intact, intact), min(games, MAX_LOGGED_GAMES), seed, spawn_key, paired=False)
    [chunk_logs] = Workers(workers, ray).map_matches(play_and_log_behaviour, [mirror], allow_threads=False)
    behaviour = [BehaviourLog(), BehaviourLog()]
    for logs_by_seat in chunk_logs:
        for total, chunk_behaviour in zip(behaviour, logs_by_seat, strict=True):
            total.extend(chunk_behaviour)
    return SkillsResult(
        player=intact.describe(),
        swaps=tuple(_build_swap_result(*swap, score) for swap, score in zip(swaps, scores, strict=True)),
        games=games,
        seed=seed,
        scenario=scenario.describe(),
        flyer_env_version=flyer_env.__version__,
        plot_data=(scenario, behaviour),
    )
