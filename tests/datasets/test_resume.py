"""Self-play resumes only its own intact shards, with the same players, under the same rules."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.arena_bots import RandomBot, RulesVersion1Bot

from flyer_agents import Dataset, selfplay
from flyer_env import FlyerError, load_player, load_scenario
from flyer_env.bots.weighted import WeightedPlayer, load_shipped_weights

DUEL = "sortie/duel"
STORED_DATASET = Path(__file__).parent.parent / "stored" / "data" / "selfplay-v1"
BOT_SOURCE = """
import pathlib, random, time
import numpy as np
from resumed_settings import OFFSET

def select_action(mask):
    return np.flatnonzero(mask)[OFFSET]

class Bot:
    def __init__(self):
        self.weights = pathlib.Path("weights.txt").read_text()
        self.names, self.started, self.rng = {*"abcdefgh"}, time.time_ns(), random.Random()

    def act(self, view):
        return select_action(view.mask)
"""


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_selfplay(out="out", **changes):
    settings = {"a": "scripted", "b": "greedy", "games": 2, "scenario": DUEL, "decisions": True, "workers": 1}
    return selfplay(out=out, **settings | changes)


def read_table(directory, table):
    return pa.concat_tables(Dataset(directory).read_shards(table))


def edit_manifest(directory, **changes):
    path = Path(directory, "selfplay.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture(params=["current", "without_checksums"])
def dataset_directory(request):
    if request.param == "current":
        run_selfplay()
    else:
        shutil.copytree(STORED_DATASET, "out")
    return Path("out")


def flip_byte(path, offset):
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("table", ["games", "decisions"])
def test_a_change_anywhere_in_a_shard_is_detected(table):
    run_selfplay()
    dataset, path = Dataset("out"), Path("out", table, "00000000.parquet")
    size = path.stat().st_size
    for offset in {*range(0, size, size // 100), *range(size - 300, size, 3)}:
        flip_byte(path, offset)
        assert dataset.read_finished_points(range(2)) is None, offset
        flip_byte(path, offset)
    assert dataset.read_finished_points(range(2)) is not None


def test_a_damaged_observation_is_rejected_and_played_again(dataset_directory):
    run_selfplay("fresh")  # The stored dataset's bots read earlier previews, and so made other moves.
    expected, path = read_table("fresh", "decisions"), dataset_directory / "decisions" / "00000000.parquet"
    flip_byte(path, path.stat().st_size // 2)
    with pytest.raises(FlyerError, match="is damaged"):
        next(Dataset("out").read_shards("decisions", ["action"]))
    result = run_selfplay()
    assert (result.resumed, len(result.rejected)) == (0, 2)
    assert read_table("out", "decisions")["action"] == expected["action"]
    assert run_selfplay().resumed == 2


@pytest.mark.parametrize("tables", [["games"], ["decisions"], ["games", "decisions"]])
@pytest.mark.parametrize("change", [{"seed": 1}, {"b": "random"}])
def test_another_runs_shard_is_moved_and_played_again(dataset_directory, tables, change):
    run_selfplay("fresh")
    expected = read_table("fresh", "games")["actions"]
    run_selfplay("other", **change)
    for table in tables:
        shutil.copy(f"other/{table}/00000000.parquet", dataset_directory / table)
    with pytest.raises(FlyerError, match="another run's"):
        read_table("out", "decisions")
    rejected = [Path(path).read_bytes() for path in run_selfplay().rejected]
    assert Path(f"other/{tables[0]}/00000000.parquet").read_bytes() in rejected
    assert read_table("out", "games")["actions"] == expected


@pytest.mark.parametrize(
    ("table", "change"),
    [("games", {"seed": 1}), ("games", {"scenario": "sortie/raid"}), ("decisions", {"b": "random"})],
)
def test_a_foreign_shard_without_a_checksum_is_detected_by_its_content(table, change):
    shutil.copytree(STORED_DATASET, "out")
    run_selfplay("other", **change)
    pq.write_table(read_table("other", table), f"out/{table}/00000000.parquet")
    with pytest.raises(FlyerError, match="does not hold"):
        read_table("out", table)


def test_an_extra_file_is_moved_out_of_the_table():
    run_selfplay()
    shutil.copy("out/games/00000000.parquet", "out/games/00000500.parquet")
    result = run_selfplay()
    assert (result.resumed, os.listdir("out/games")) == (2, ["00000000.parquet"])
    assert "moved to rejected/: 1" in str(result)


def test_reading_validates_its_arguments_and_rejects_missing_shards():
    shutil.copytree(STORED_DATASET, "out")
    edit_manifest("out", games=4, shard_games=2)
    dataset = Dataset("out")
    assert [shard.column_names for shard in dataset.read_shards("decisions", ["side"], True)] == [["side"]]
    for arguments, message in ((["games"], "is missing"), (["x"], "table must"), (["games", ["x"]], "columns")):
        with pytest.raises(FlyerError, match=message):
            [*dataset.read_shards(*arguments)]


def test_an_unfinished_dataset_of_an_earlier_release_keeps_its_rules_version_and_features():
    shutil.copytree(STORED_DATASET, "out")
    edit_manifest("out", games=6, shard_games=2)
    result = run_selfplay(games=6)
    assert (result.resumed, result.scenario["rules_version"]) == (2, 1)
    assert Path("out/games/00000000.parquet").read_bytes() == (STORED_DATASET / "games/00000000.parquet").read_bytes()
    assert len({len(row) for row in read_table("out", "decisions")["observation_units"].to_pylist()}) == 1
    assert Dataset("out").replay(5).rules_version == 1


def test_features_added_since_a_dataset_began_are_left_out():
    run_selfplay(games=42)
    complete = Dataset("out")
    expected = complete.observation(read_table("out", "decisions").slice(0, 1).to_pylist()[0])
    edit_manifest("out", features={key: names[:-1] for key, names in complete.manifest.features.items()})
    Path("out/games/00000000.parquet").unlink()
    run_selfplay(games=42)
    actual = Dataset("out").observation(read_table("out", "decisions").slice(0, 1).to_pylist()[0])
    np.testing.assert_equal(actual, {key: array[..., :-1] for key, array in expected.items()})


@pytest.mark.slow
def test_worker_processes_play_the_stored_rules_version():
    settings = {"a": RulesVersion1Bot(0), "games": 24, "decisions": False}
    run_selfplay(scenario=load_scenario(DUEL).with_rules_version(1), **settings)
    expected = read_table("out", "games")
    for first_game in (8, 16):
        Dataset("out").shard_path("games", first_game).unlink()
    assert run_selfplay(workers=2, **settings).resumed == 8
    assert read_table("out", "games") == expected
    with pytest.raises(FlyerError, match="rules version 2"):
        run_selfplay("new", **settings)


def test_a_run_that_wrote_no_shard_does_not_block_the_corrected_command():
    with pytest.raises(FlyerError, match="Raises"):
        run_selfplay(a="helpers.own_bots:Raises")
    assert not Path("out/selfplay.json").exists()
    shutil.copy(STORED_DATASET / "selfplay.json", "out")  # As an earlier release left it.
    assert run_selfplay(a="random").scenario == load_scenario(DUEL).describe()
    assert run_selfplay(a="random").resumed == 2


@pytest.mark.slow
def test_a_changed_module_import_or_state_is_rejected_but_another_process_is_not(monkeypatch, tmp_path):
    files = {"resumed_bot.py": BOT_SOURCE, "resumed_settings.py": "OFFSET = 0", "weights.txt": "0"}
    for name, text in files.items():
        Path(name).write_text(text)
    command = f"selfplay resumed_bot:Bot greedy --games 2 --scenario {DUEL} --decisions --out out".split()
    subprocess.run([sys.executable, "-m", "flyer_agents.cli", *command], check=True)
    monkeypatch.syspath_prepend(tmp_path)
    assert run_selfplay(a="resumed_bot:Bot").resumed == 2
    for name, text, message in (
        ("resumed_bot.py", BOT_SOURCE.replace("[OFFSET]", "[~OFFSET]"), "source files"),
        ("resumed_settings.py", "OFFSET = -1", "source files"),
        ("weights.txt", "1", "state 'weights'"),
    ):
        Path(name).write_text(text)
        with pytest.raises(FlyerError, match=message):
            run_selfplay(a="resumed_bot:Bot")
        Path(name).write_text(files[name])


class Stateful(RandomBot):
    def __init__(self, value):
        super().__init__(0)
        self.value, self.owner, self.clock = value, self, time.time


def make_policy(value):
    import torch

    player = load_player(STORED_DATASET.parent / "run-v1")
    with torch.no_grad():
        next(player.network.parameters()).add_(value)
    return player


@pytest.mark.parametrize(
    "make_player",
    [
        Stateful,
        lambda value: Stateful({"nested": [np.full(3, value)]}),
        lambda value: Stateful(lambda: value),
        lambda value: Stateful(make_policy(value)),
        lambda value: WeightedPlayer("mine", weights=load_shipped_weights("sortie", "greedy")[None] + value),
        make_policy,
    ],
)
def test_an_object_resumes_only_with_equal_state(make_player):
    run_selfplay(a=make_player(0))
    assert run_selfplay(a=make_player(0)).resumed == 2
    with pytest.raises(FlyerError, match="player A's state"):
        run_selfplay(a=make_player(1))
