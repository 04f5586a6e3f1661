"""With equal players, the family-wise false-positive rate of a report is at most 5%.

Independent fair coins replace the games, and everything else is the command's own code.
"""

import sys

import numpy as np
import pytest

import flyer_agents
from flyer_agents.arena.execution import replays
from flyer_agents.arena.execution.player_spec import PlayerSpec
from flyer_agents.arena.execution.workers import Workers
from flyer_env.core.limits import MAX_UNITS

DUEL = "sortie/duel"
TRIAL_COUNT = 200
MAX_RATE = 0.08  # 5%, and two standard errors.


def run_sweep():
    result = flyer_agents.sweep("entry", range(1, 11), DUEL, 400, player="random")
    return any(not point.change.within_noise for point in result.results[1:])


def run_tournament():
    result = flyer_agents.tournament([f"random,entry={index}" for index in range(1, 4)], DUEL, 400)
    return any(not comparison.within_noise for comparison in (*result.differences, *result.pairings))


def run_compare():
    pilots = [f"random,entry={index}" for index in range(1, 7)]
    result = flyer_agents.compare(f"{DUEL}:A", f"{DUEL}:B", pilots=pilots)
    scores = result.score, *result.by_pilot.values(), *result.by_table.values()
    return any(score.verdict for score in scores) or result.depends_on_pilot


def run_skills():
    return any(not swap.loss.within_noise for swap in flyer_agents.skills("random", DUEL, 400).swaps)


def simulate_games(monkeypatch):
    rng, spec_cache = np.random.default_rng(0), {}

    def play_coin_flips(self, function, specs, allow_threads=True):
        if getattr(function, "func", None) is replays._play_chunk:
            return [[(rng.integers(2, size=spec.games).astype(float), [])] for spec in specs]
        if function.__name__ == "play_and_tally":
            return [[(rng.integers(2, size=spec.games).astype(float), np.zeros((3, MAX_UNITS)))] for spec in specs]
        return [[]]

    def get_cached_spec(source, create=PlayerSpec.from_source):
        if source not in spec_cache:
            spec_cache[source] = create(source)
        return spec_cache[source]

    monkeypatch.setattr(Workers, "map_matches", play_coin_flips)
    monkeypatch.setattr(PlayerSpec, PlayerSpec.from_source.__name__, get_cached_spec)  # These two only save time.
    compare_module = sys.modules[flyer_agents.compare.__module__]
    monkeypatch.setattr(compare_module, "replace_armies", lambda board, *armies: board)


@pytest.mark.parametrize("reports_difference", [run_sweep, run_tournament, run_compare, run_skills])
def test_false_positive_rate_is_at_most_five_percent(reports_difference, monkeypatch):
    simulate_games(monkeypatch)
    assert np.mean([reports_difference() for _ in range(TRIAL_COUNT)]) <= MAX_RATE
