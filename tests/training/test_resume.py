"""Resuming rejects another run's checkpoint and changed settings, without writing anything."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from helpers.training import TINY_RECIPE, read_files, remove_header_keys

from flyer_agents import train
from flyer_agents.training.run_directory import CHECKPOINT_FILE, SETTINGS_FILE, RunDirectory
from flyer_env import FlyerError, load_player
from flyer_env.bots.loading import POLICY_FILE
from flyer_env.scenario import read_template

STORED = Path(__file__).parents[1] / "stored" / "data"
RECIPE = TINY_RECIPE.with_settings(steps=256, evaluations=1, evaluation_games=2)
BOT = """
INDEX = {index}


class Bot:
    def act(self, view):
        return view.options()[INDEX].action
"""


def assert_refused(directory, message, recipe=None, **settings):
    before = read_files(directory)
    with pytest.raises(FlyerError, match=message):
        train(recipe, out=directory, resume=True, **settings)
    assert read_files(directory) == before


def remove_run_id(directory):
    """Make a run as it was stored before runs had ids."""
    settings = json.loads((directory / SETTINGS_FILE).read_text())
    del settings["run_id"], settings["fingerprints"]
    (directory / SETTINGS_FILE).write_text(json.dumps(settings))
    for path in directory.rglob("*.safetensors"):
        remove_header_keys(path, "run_id", "sha256")


@pytest.fixture(scope="module")
def trained_runs(tmp_path_factory):
    directory = tmp_path_factory.mktemp("runs")
    train(RECIPE, out=directory / "run")
    train(RECIPE, out=directory / "longer", steps=512)
    train(RECIPE, out=directory / "reseeded", seed=1)
    return directory


@pytest.fixture(autouse=True)
def copy_runs(trained_runs, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(trained_runs, tmp_path / "runs"))


RUN = Path("run")


@pytest.mark.parametrize("other", ["longer", "reseeded"])
@pytest.mark.parametrize("without_ids", [(), ("run",), ("other",), ("run", "other")], ids=str)
def test_checkpoint_of_another_run_is_rejected(other, without_ids):
    for name in without_ids:
        remove_run_id(Path(other if name == "other" else name))
    shutil.copy(Path(other) / CHECKPOINT_FILE, RUN)
    assert_refused(RUN, "another run")


def test_snapshot_detects_another_runs_checkpoint_and_policy_without_run_ids():
    for directory in (RUN, Path("reseeded")):
        remove_run_id(directory)
    for name in (CHECKPOINT_FILE, POLICY_FILE):
        shutil.copy(Path("reseeded") / name, RUN)
    assert_refused(RUN, "another run")


@pytest.mark.parametrize(("name", "other"), [("run-v1", "run-v2"), ("run-v2", "run-v1")])
def test_stored_run_rejects_a_checkpoint_of_another_shape(name, other):
    directory = shutil.copytree(STORED / name, Path(name))
    shutil.copy(STORED / other / CHECKPOINT_FILE, directory)
    (directory / POLICY_FILE).unlink()
    assert_refused(directory, "another run")


def test_stale_checkpoint_is_rejected_until_the_policy_is_moved():
    older = (RUN / CHECKPOINT_FILE).read_bytes()
    train(out=RUN, resume=True, steps=512)
    (RUN / CHECKPOINT_FILE).write_bytes(older)
    assert_refused(RUN, "out of date")
    (RUN / POLICY_FILE).rename("kept.safetensors")
    assert train(out=RUN, resume=True).steps == 512


@pytest.mark.parametrize("is_damaged", [False, True])
def test_stale_or_damaged_policy_is_rewritten(is_damaged):
    older = (RUN / POLICY_FILE).read_bytes()
    train(out=RUN, resume=True, steps=512)
    expected = (RUN / POLICY_FILE).read_bytes()
    (RUN / POLICY_FILE).write_bytes(expected[:-64] + bytes(64) if is_damaged else older)
    train(out=RUN, resume=True)
    assert (RUN / POLICY_FILE).read_bytes() == expected


def test_run_killed_during_id_assignment_resumes():
    remove_run_id(RUN)
    checkpoint = (RUN / CHECKPOINT_FILE).read_bytes()
    train(out=RUN, resume=True)
    (RUN / CHECKPOINT_FILE).write_bytes(checkpoint)
    assert train(out=RUN, resume=True, steps=512).steps == 512


def test_opponent_may_move_but_not_change():
    directory = train(RECIPE, out="sparring", opponent="run").folder
    for opponent in ("greedy", "reseeded", "run,level=easy", "run,route=avoid"):
        assert_refused(directory, f"started with opponent run .*, not {opponent}", opponent=opponent)
    shutil.copytree(RUN, "moved")
    train(out=RUN, resume=True, steps=512)
    assert_refused(directory, "started with opponent run")
    assert train(out=directory, resume=True, opponent="moved", steps=512).steps == 512


def test_opponent_cannot_be_added_or_removed():
    assert_refused(RUN, "opponent None, not greedy", opponent="greedy")
    directory = train(RECIPE, out="sparring", opponent="greedy").folder
    assert_refused(directory, "opponent greedy, not None", RECIPE)
    remove_run_id(directory)
    assert_refused(directory, "opponent greedy, not scripted", opponent="scripted")


def test_opponent_with_a_changed_module_is_rejected(monkeypatch):
    Path("resume_bot.py").write_text(BOT.format(index=0))
    monkeypatch.syspath_prepend(Path.cwd())
    directory = train(RECIPE, out="sparring", opponent="resume_bot:Bot").folder
    assert train(out=directory, resume=True, steps=512).steps == 512
    Path("resume_bot.py").write_text(BOT.format(index=-1))
    assert_refused(directory, "started with opponent resume_bot:Bot")
    del sys.modules["resume_bot"]


@pytest.mark.parametrize("key", ["teacher", "start"])
def test_changed_teacher_or_start_is_rejected_if_named_or_still_required(key):
    directory = train(RECIPE, out="student", imitation=64, **{key: "run"}).folder
    train(out=directory, resume=True, **{key: "run"})
    shutil.copy(Path("reseeded") / POLICY_FILE, RUN)
    assert_refused(directory, f"started with {key} run", **{key: "run"})
    for name in (CHECKPOINT_FILE, POLICY_FILE):
        (directory / name).unlink()
    assert_refused(directory, f"started with {key} run")


def test_changed_additional_scenario_is_rejected():
    Path("other.yaml").write_text(read_template("sortie/duel"))
    directory = train(RECIPE, out="varied", other_scenarios=["other.yaml"]).folder
    train(out=directory, resume=True, other_scenarios=["other.yaml"])
    Path("other.yaml").write_text(read_template("sortie/raid"))
    assert_refused(directory, "another version of it: other", other_scenarios=["other.yaml"])


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs /proc/self/maps")
def test_no_file_of_the_run_stays_memory_mapped():
    mappings, loaded = [], (load_player(RUN), RunDirectory(RUN).load())
    train(out=RUN, resume=True, steps=512, on_progress=lambda _: mappings.append(Path("/proc/self/maps").read_text()))
    assert loaded
    assert mappings
    assert [line for text in mappings for line in text.splitlines() if str(RUN.resolve()) in line] == []
