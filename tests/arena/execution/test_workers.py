"""Results do not depend on the back end or the worker count."""

import json
import os
import subprocess
import sys
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from helpers import arena_bots

from flyer_agents import match, tournament
from flyer_agents.arena.execution.backends import TASKS_PER_WORKER
from flyer_agents.arena.execution.match_spec import MatchSpec
from flyer_agents.arena.execution.player_spec import PlayerSpec
from flyer_agents.arena.execution.workers import Workers
from flyer_env import FlyerError, PlayerError, load_scenario

DUEL, TESTS_DIRECTORY = "sortie/duel", Path(__file__).parents[2]


def test_threads_change_no_result_and_progress_reaches_the_total():
    progress_calls = []
    serial_result = match("greedy", "random", DUEL, 1600)
    assert (
        match("greedy", "random", DUEL, 1600, 0, lambda *counts: progress_calls.append(counts), workers=3)
        == serial_result
    )
    assert progress_calls == [(500, 1600), (1000, 1600), (1500, 1600), (1600, 1600)]


@pytest.mark.slow
def test_processes_change_no_result_whatever_the_kind_of_player():
    players = ["helpers.arena_bots:RandomBot", arena_bots.NamedBot("object"), "search,rollouts=12,entry=2"]
    serial_result = tournament(players, DUEL, 8, workers=1)
    assert tournament(players, DUEL, 8, workers=2) == serial_result
    assert tournament(players, DUEL, 8, seed=1, workers=1).pairings != serial_result.pairings


@pytest.mark.slow
def test_workers_import_no_torch_write_no_stdout_and_exit_with_an_empty_path():
    players = ["helpers.arena_bots:TorchFreeBot", "helpers.own_bots:Noisy"]
    command = ["match", *players, "--scenario", DUEL, "--games", "8", "--workers", "2", "--json"]
    process = subprocess.run(
        [sys.executable, "-m", "flyer_agents.cli", *command],
        cwd=TESTS_DIRECTORY,
        env=os.environ | {"PATH": ""},  # loky stops its workers with psutil, or else with pgrep.
        timeout=300,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(process.stdout)["games"] == 8
    assert "noise: beneath Python" in process.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "error", "message"),
    [
        ("helpers.own_bots:Raises", PlayerError, r"own_bots\.py, line[\s\S]*To get there"),
        ("helpers.arena_bots:ProcessKillingBot", FlyerError, "a worker process died"),
        (arena_bots.UnpicklableBot(), FlyerError, "cannot be sent to other processes"),
    ],
)
def test_a_worker_failure_raises_a_descriptive_error(bot, error, message):
    with pytest.raises(error, match=message):
        match(bot, "random", DUEL, 40, workers=2)


@pytest.mark.parametrize("workers", [0, -1, 1.5, True, 10**6])
def test_an_invalid_worker_count_is_rejected(workers):
    with pytest.raises(FlyerError, match="workers must be"):
        match("random", "random", DUEL, 2, workers=workers)


def test_map_chunks_holds_a_bounded_number_of_results():
    live_results, max_live_count, player = weakref.WeakValueDictionary(), 0, PlayerSpec.from_source("random")

    def allocate_result(chunk):
        live_results[chunk.games] = result = np.zeros(1)
        return result

    chunks = [*MatchSpec(load_scenario(DUEL), (player, player), 400, 0, (0,)).iterate_chunks(2)]
    for _ in Workers(2).map_chunks(allocate_result, chunks):
        time.sleep(0.001)  # A slow disk.
        max_live_count = max(max_live_count, len(live_results))
    assert 1 <= max_live_count <= 2 * TASKS_PER_WORKER + 3
