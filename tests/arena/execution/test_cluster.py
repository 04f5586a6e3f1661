"""A real cluster of two nodes, on loopback, with usage statistics and cloud detection off."""

import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from helpers.arena_bots import RulesVersion1Bot

from flyer_agents import compare, match, selfplay, sweep, tournament
from flyer_agents.arena.execution.workers import Workers
from flyer_env import FlyerError, PlayerError, load_scenario
from flyer_env.scenario import read_template

TESTS_DIRECTORY, DUEL = Path(__file__).parents[2], "sortie/duel"
BOT_SOURCE = """
import os, pathlib, signal, time
import numpy as np

class Bot:
    games_at_once = 2

    def __init__(self, seed, node_directory):
        self.rng, self.node_directory = np.random.default_rng(seed), pathlib.Path(node_directory)

    def act(self, view):
        if view.round == 2 and self.node_directory.exists():
            import ray

            (self.node_directory / ray.get_runtime_context().get_node_id()).touch()
            for _ in range(1200):
                if len(list(self.node_directory.iterdir())) == 2:  # The other node has a task too.
                    break
                time.sleep(0.05)
            try:
                self.node_directory.with_name("killed").mkdir()
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        return self.rng.choice(np.flatnonzero(view.mask))
"""


@pytest.fixture(scope="module", autouse=True)
def home_directory():
    """Ray reads these settings when it is first imported."""
    # Ray's sockets need a shorter path than pytest's directories have.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home_directory,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On every system, this keeps Ray to 127.0.0.1.
            "RAY_AUTH_MODE": "token",
            "RAY_TMPDIR": home_directory,
            "HOME": home_directory,
        }.items():
            patch.setenv(name, value)
        from ray._private import ray_constants

        assert not ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before it was limited to loopback"
        yield home_directory


@pytest.fixture(scope="module")
def address(home_directory):
    command, pipe = [sys.executable, "-P", TESTS_DIRECTORY / "helpers" / "ray_cluster.py"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=home_directory) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        yield address


@pytest.mark.slow
def test_results_survive_a_killed_worker_and_need_no_shared_files(address, tmp_path, monkeypatch):
    source_directory, node_directory = tmp_path / "files", tmp_path / "nodes"
    shutil.copytree(TESTS_DIRECTORY / "stored" / "data" / "run-v1", source_directory / "run")
    (source_directory / "local_only_bot.py").write_text(BOT_SOURCE)
    (source_directory / "scenario.yaml").write_text(read_template(DUEL))
    monkeypatch.syspath_prepend(source_directory)
    settings = f"local_only_bot:Bot,node_directory={node_directory}", f"{source_directory / 'run'},temperature=1", 64
    selfplay(*settings, tmp_path / "local", source_directory / "scenario.yaml", workers=1)

    def stream_without_files(*arguments, stream=Workers.map_chunks, **options):
        shutil.rmtree(source_directory)
        return stream(*arguments, **options)

    monkeypatch.setattr(Workers, "map_chunks", stream_without_files)
    node_directory.mkdir()
    selfplay(*settings, tmp_path / "cluster", source_directory / "scenario.yaml", ray=address)
    assert (tmp_path / "killed").exists()
    assert len(list(node_directory.iterdir())) == 2, "both nodes play"
    local_table, cluster_table = (pq.read_table(tmp_path / name / "games") for name in ("local", "cluster"))
    assert cluster_table["game"].to_pylist() == [*range(64)]
    assert cluster_table == local_table


@pytest.mark.slow
def test_an_existing_ray_connection_gives_the_same_results_as_one_worker(address):
    import ray

    commands = [
        lambda **execution_options: match("search,rollouts=12", "greedy", DUEL, 8, **execution_options),
        lambda **execution_options: tournament(["random", "greedy,route=avoid"], DUEL, 20, **execution_options),
        lambda **execution_options: compare(
            "sortie/raid:A", "sortie/raid:B", "sortie/raid", "greedy", 8, **execution_options
        ),
        lambda **execution_options: sweep("count.flak", [0, 2], DUEL, 20, **execution_options),
    ]
    with ray.init(address):
        for run_command in commands:
            assert run_command(ray=address, workers=None) == run_command(workers=1)
        with pytest.raises(PlayerError, match=r"^the player Illegal played an illegal move: 77"):
            match("helpers.own_bots:Illegal", "random", DUEL, 2, ray=address)
        assert ray.is_initialized()


@pytest.mark.slow
def test_a_cluster_resumes_under_the_stored_rules_version(address, tmp_path):
    settings = RulesVersion1Bot(0), "random", 16, tmp_path
    selfplay(*settings, load_scenario(DUEL).with_rules_version(1), workers=1)
    expected = (path := tmp_path / "games" / "00000008.parquet").read_bytes()
    path.unlink()
    assert selfplay(*settings, DUEL, ray=address).resumed == 8
    assert path.read_bytes() == expected


def test_an_address_with_no_cluster_is_rejected():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for bad_address in (f"127.0.0.1:{closed.getsockname()[1]}", "local", "127.0.0.1:port", ""):
            with pytest.raises(FlyerError, match="no Ray cluster answers"):
                match("random", "random", DUEL, 2, ray=bad_address)


def test_without_ray_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(FlyerError, match="needs the ray extra"):
        match("random", "random", DUEL, 2, ray="auto")
