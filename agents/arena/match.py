"""A match between two players, in which each seed is played from both seats."""

import os
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

import flyer_env
from flyer_env import load_scenario
from flyer_env.bots import PlayerSource
from flyer_env.scenario import ScenarioSource
from flyer_env.support import DEFAULT_SCENARIO

from .execution.match_spec import MatchSpec, SeedDomain, resolve_seed, validate_game_count
from .execution.player_spec import PlayerSpec
from .execution.replays import DEFAULT_REPLAY_COUNT, play_and_save_replays
from .execution.workers import ProgressCallback, Workers
from .outputs import replace_unprintable
from .reporting.reports import format_table
from .statistics.scores import Score


@dataclass(frozen=True)
class MatchResult(Score):
    """The first player's score. `by_army[n]` is its score with army n; `armies[n]` is army n's with either player."""

    by_army: tuple[Score, Score]
    armies: tuple[Score, Score]
    players: tuple[str, str]
    seed: int
    scenario: dict[str, Any]
    flyer_env_version: str
    replay_error: str | None = None  # Set if saving a replay failed.

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON-serializable data."""
        return asdict(self)

    def text(self) -> str:
        """Format the result as a table and a verdict."""
        (a, b), scenario = self.players, self.scenario
        rows = {
            "first player": self,
            "  with army A": self.by_army[0],
            "  with army B": self.by_army[1],
            "army A, either player": self.armies[0],
        }
        table = format_table(
            ("", "games", "wins", "draws", "losses", "score (95% interval)"),
            [(title, row.games, row.wins, row.draws, row.losses, row) for title, row in rows.items()],
        )
        heading = f"{a} against {b} on {scenario['name']} ({scenario['hash']}), seed {self.seed}"
        verdict = ("The difference is within noise.", f"{a} is better.", f"{b} is better.")[self.verdict]
        return f"{replace_unprintable(heading)}\n\n{table}\n\n{replace_unprintable(verdict)}"


def match(
    a: PlayerSource,
    b: PlayerSource,
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    games: int = 1000,
    seed: int | None = 0,
    on_progress: ProgressCallback | None = None,
    *,
    workers: int | None = 1,
    ray: str | None = None,
    replays: str | os.PathLike[str] | None = None,
    max_replays: int = DEFAULT_REPLAY_COUNT,
) -> MatchResult:
    """Play `games` games between `a` and `b`, and return `a`'s score.

    Args:
        a: the first player, as a name, a path, `module:Class` or an object.
        b: the second player.
        scenario: the scenario to play.
        games: an even number, since each seed is played from both seats.
        seed: the root seed, or None for a random one.
        on_progress: called with the finished and total game counts.
        workers: the worker count, or None for every core. With 1, player objects are used in place, not copied.
        ray: the address of a Ray cluster to play on.
        replays: a directory for the replays of the first `max_replays` games.
        max_replays: the maximum number of replays to save.
    """
    validate_game_count(games)
    executor, in_process = Workers(workers, ray, on_progress), workers == 1 and ray is None
    scenario, player_specs = (
        load_scenario(scenario),
        (PlayerSpec.from_source(a, in_process), PlayerSpec.from_source(b, in_process)),
    )
    spec = MatchSpec(scenario, player_specs, games, resolve_seed(seed), (SeedDomain.MATCH,))
    [points], replay_error = play_and_save_replays([spec], executor, replays, max_replays)
    first_army = np.column_stack([points[:, 0], 1 - points[:, 1]])
    return MatchResult(
        **vars(Score.from_points(points)),
        by_army=(Score.from_points(points[:, 0]), Score.from_points(points[:, 1])),
        armies=(Score.from_points(first_army), Score.from_points(1 - first_army)),
        players=(player_specs[0].name, player_specs[1].name),
        seed=spec.seed,
        scenario=scenario.describe(),
        flyer_env_version=flyer_env.__version__,
        replay_error=replay_error,
    )
