import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from flyer_agents import Dataset, selfplay
from flyer_agents.cli import main
from flyer_env import FlyerError, Game, load_scenario
from flyer_env.rules import RULE_SETS
from flyer_env.viewer.replay import load_replay

DUEL, TESTS_DIRECTORY = "sortie/duel", Path(__file__).parent.parent
STORED_DATASET = TESTS_DIRECTORY / "stored" / "data" / "selfplay-v1"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_dataset_files(directory):
    files = [*Path(directory).glob("*/*.parquet"), Path(directory, "selfplay.json")]
    return {path.relative_to(directory): path.read_bytes() for path in files}


def run_selfplay(out, **changes):
    settings = {"a": "greedy", "b": "random", "games": 100, "scenario": DUEL, "decisions": True, "workers": 1}
    return selfplay(out=out, **settings | changes)


def test_every_game_has_one_row_and_a_unique_seed_for_any_worker_count():
    result = selfplay("scripted", "scripted", 1201, "two", DUEL, workers=2)
    selfplay("scripted", "scripted", 1201, "one", DUEL, workers=1)
    assert read_dataset_files("one") == read_dataset_files("two")
    games = pq.read_table("two/games").to_pydict()
    assert games["game"] == [*range(1201)]
    assert len(set(games["seed"])) == 1201
    assert games["seat_of_a"][:3] == [0, 1, 0]
    assert result.wins == np.equal(games["winner"], games["seat_of_a"]).sum()
    assert (result.draws, result.wins + result.draws + result.losses) == (games["winner"].count(None), 1201)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_decisions_row_matches_the_observation_action_and_result(rules):
    run_selfplay("out", games=3, scenario=f"{rules}/skirmish")
    dataset, rows = Dataset("out"), pq.read_table("out/decisions", filters=[("game", "==", 1)]).to_pylist()
    game = Game(dataset.scenario, dataset.row(1)["seed"])
    for step, row in enumerate(rows):
        assert (row["step"], row["round"], row["side"], row["decision"]) == (step, game.round, game.side, game.decision)
        assert row["mask"] == game.mask.tolist()
        np.testing.assert_equal(dataset.observation(row), game.observe())
        game.step(row["action"])
    assert game.over
    assert [row["result"] for row in rows] == [{None: 0, row["side"]: 1}.get(game.winner, -1) for row in rows]
    assert dataset.row(1)["actions"] == [row["action"] for row in rows]


def test_any_game_becomes_a_replay_file(capsys):
    assert main(f"selfplay greedy random --games 502 --out out --scenario {DUEL} --json".split()) == 0
    assert json.loads(capsys.readouterr().out)["games"] == 502
    assert main(["extract", "out", "501"]) == 0
    replay, row = load_replay("game-501.replay"), pq.read_table("out/games").to_pylist()[501]
    assert (replay.players, replay.winner) == (("random", "greedy"), row["winner"])
    assert replay.score == (row["score_0"], row["score_1"])
    for arguments, message in (("out 501", "already exists"), ("out 502", "0 to 501"), (". 0", "not a self-play")):
        assert main(["extract", *arguments.split()]) == 1
        assert message in capsys.readouterr().err


def test_other_rules_give_an_error_and_never_a_wrong_replay():
    run_selfplay("out", games=2)
    dataset = Dataset("out")
    vars(dataset)["scenario"] = load_scenario(dataset.scenario.to_dict() | {"rounds": 2})
    with pytest.raises(FlyerError, match="does not reproduce its recorded score"):
        dataset.replay(0)
    dataset = Dataset("out")
    dataset.manifest.scenario.rules_version += 1
    with pytest.raises(FlyerError, match="upgrade flyer-env"):
        _ = dataset.scenario


@pytest.mark.slow
def test_a_killed_run_leaves_no_worker_and_resumes_without_lost_or_duplicate_games():
    bot, out = "helpers.arena_bots:RandomBot", Path("out").absolute()
    arguments = f"selfplay {bot} greedy --games 200 --scenario {DUEL} --decisions --workers 2".split()
    command = [sys.executable, "-m", "flyer_agents.cli", *arguments, "--out", out]
    with subprocess.Popen(command, cwd=TESTS_DIRECTORY, stderr=subprocess.PIPE) as process:
        while not [*out.glob("games/*.parquet")] and process.poll() is None:
            time.sleep(0.002)
        process.kill()
        process.communicate(timeout=120)  # The pipe stays open for as long as any worker lives.
    assert process.returncode == -signal.SIGKILL
    assert 0 < run_selfplay(out, a=bot, b="greedy", games=200).resumed < 200
    run_selfplay("expected", a=bot, b="greedy", games=200)
    assert read_dataset_files(out) == read_dataset_files("expected")


def test_resuming_repairs_missing_truncated_and_misplaced_shards():
    run_selfplay("out", games=200)
    expected = read_dataset_files("out")
    Path("out/games/00000000.parquet").rename("out/games/.00000000.parquet.part")
    Path("out/decisions/00000040.parquet").unlink()
    os.truncate("out/games/00000080.parquet", 100)
    shutil.copy("out/games/00000160.parquet", "out/games/00000120.parquet")
    for game, message in ((0, "is missing"), (80, "is damaged"), (120, "another run's or shard's")):
        with pytest.raises(FlyerError, match=message):
            Dataset("out").replay(game)
    assert run_selfplay("out", games=200).resumed == 40
    assert read_dataset_files("out") == expected


@pytest.mark.parametrize("write_count", [0, 3, 4])
def test_a_full_disk_is_a_clear_error_and_keeps_the_finished_shards(write_count, monkeypatch):
    run_selfplay("expected")
    remaining_writes = iter(range(write_count))

    def fsync_until_full(descriptor):
        if next(remaining_writes, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync_until_full)
        with pytest.raises(FlyerError, match=r"No space left.*shards are intact"):
            run_selfplay("out")
    assert run_selfplay("out").resumed == (40 if write_count else 0)
    assert read_dataset_files("out") == read_dataset_files("expected")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed must be 0, got 1"),
        ({"games": 6}, "games must be 4, got 6"),
        ({"a": "greedy,entry=late"}, "player A"),
        ({"b": "greedy"}, "player B"),
        ({"decisions": False}, "decisions"),
        ({"scenario": load_scenario(DUEL).to_dict() | {"rounds": 2}}, "scenario's hash"),
    ],
)
def test_resuming_with_other_settings_is_rejected(change, message):
    run_selfplay("out", games=4)
    before = read_dataset_files("out")
    with pytest.raises(FlyerError, match=message):
        run_selfplay("out", **{"games": 4} | change)
    assert read_dataset_files("out") == before


def test_a_foreign_or_locked_directory_is_not_modified():
    Path("notes.txt").write_text("mine")
    for out in (".", "notes.txt"):
        with pytest.raises(FlyerError, match="neither empty nor a self-play directory"):
            run_selfplay(out)
    assert os.listdir() == ["notes.txt"]
    with FileLock("out/.lock"), pytest.raises(FlyerError, match="another process"):
        run_selfplay("out")


def test_a_version_1_dataset_opens():
    dataset = Dataset(STORED_DATASET)
    row, decisions = dataset.row(1), pq.read_table(STORED_DATASET / "decisions").to_pylist()
    assert (row["seat_of_a"], row["decisions"]) == (1, sum(decision["game"] == 1 for decision in decisions))
    assert dataset.observation(decisions[0])["previews"].shape[0] == 96
    assert dataset.replay(1).players == ("greedy", "scripted-v1")


@pytest.mark.parametrize(("text", "message"), [('{"format_version": 2}', "needs a newer"), ("{", "cannot read")])
def test_a_newer_or_malformed_manifest_is_rejected(text, message):
    Path("selfplay.json").write_text(text)
    with pytest.raises(FlyerError, match=message):
        Dataset(".")
