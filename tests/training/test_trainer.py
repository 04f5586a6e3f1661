import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
from helpers.training import TINY_RECIPE, read_files, read_metric

from flyer_agents import match, train
from flyer_agents.policy.storage import load_network
from flyer_agents.training.run_directory import RunDirectory
from flyer_env import FlyerError, Game, load_player
from flyer_env.scenario import read_template


def read_policy_bytes(run):
    return (run.folder / "policy.safetensors").read_bytes()


@pytest.fixture(scope="module")
def original_run(tmp_path_factory):
    return train(TINY_RECIPE, out=tmp_path_factory.mktemp("run"))


@pytest.fixture
def run(original_run, tmp_path):
    return replace(original_run, folder=shutil.copytree(original_run.folder, tmp_path / "run"))


def test_run_directory_contains_settings_logs_curve_and_snapshots(run):
    settings = json.loads((run.folder / "settings.json").read_text())
    assert settings["recipe"]["games"] == 32
    assert settings["scenario"]["hash"] == Game("sortie/duel").scenario.hash
    assert [*read_metric(run.folder, "eval/score_against_scripted")] == [512, 1024]
    rates = [*read_metric(run.folder, "train/learning_rate").values()]
    assert rates == pytest.approx([TINY_RECIPE.initial_learning_rate * remaining for remaining in (1, 0.75, 0.5, 0.25)])
    assert (run.folder / "learning_curve.png").read_bytes().startswith(b"\x89PNG")
    assert len([*(run.folder / "snapshots").glob("*.safetensors")]) == 2


@pytest.mark.parametrize("file", ["", "policy.safetensors", "checkpoint.safetensors"])
def test_trained_policy_plays_any_army(run, file):
    player, game = load_player(run.folder / file, seed=0), Game("sortie/battle", seed=0)
    while not game.over:
        game.step(player.act(game.view()))
    assert game.round > 0


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
def test_same_seed_gives_the_same_weights(tmp_path, threads):
    runs = [
        train(TINY_RECIPE, out=tmp_path / name, seed=seed, threads=threads)
        for name, seed in zip("abc", (3, 3, 4), strict=True)
    ]
    assert read_policy_bytes(runs[0]) == read_policy_bytes(runs[1]) != read_policy_bytes(runs[2])


@pytest.mark.parametrize(
    "settings",
    [
        {"games": 43, "rollout": 3, "random_deployments": 0},
        {"games": 2, "rollout": 1, "random_deployments": 1, "steps": 300},
    ],
)
def test_weights_stay_finite_when_a_minibatch_of_one_would_remain(tmp_path, settings):
    run = train(TINY_RECIPE, out=tmp_path, **settings)
    assert all(weight.isfinite().all() for weight in load_network(run.folder / "policy.safetensors")[0].parameters())


def test_training_and_loading_preserve_the_torch_rng_state(tmp_path):
    before = torch.get_rng_state()
    load_player(train(TINY_RECIPE, out=tmp_path))
    assert torch.equal(torch.get_rng_state(), before)


def test_existing_run_is_never_overwritten(run):
    before = read_files(run.folder)
    with pytest.raises(FlyerError, match="already holds a run"):
        train(TINY_RECIPE, out=run.folder)
    with pytest.raises(FlyerError, match="not an empty directory"):
        train(TINY_RECIPE, out=run.folder.parent)
    with pytest.raises(FlyerError, match="started with seed 0, not 1"):
        train(out=run.folder, resume=True, seed=1)
    with pytest.raises(FlyerError, match="another scenario"):
        train(out=run.folder, resume=True, scenario="sortie/raid")
    with RunDirectory(run.folder).acquire_lock(resume=True), pytest.raises(FlyerError, match="another process"):
        train(out=run.folder, resume=True)
    assert read_files(run.folder) == before


def test_each_run_gets_a_new_directory_and_resume_finds_the_latest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [train(TINY_RECIPE).folder.name for _ in range(2)] == ["sortie-duel-1", "sortie-duel-2"]
    resumed = train(resume=True, steps=2048)
    assert (resumed.folder.name, resumed.steps) == ("sortie-duel-2", 2048)


def test_resuming_restores_the_optimizer_and_schedule(tmp_path):
    run = train(TINY_RECIPE, out=tmp_path, minibatch=256)  # One gradient step for each update.
    train(out=run.folder, resume=True, steps=2048)
    _, moments, progress = RunDirectory(run.folder).load()
    assert (progress.steps, progress.starts) == (2048, 2)
    assert moments["adam.option.weight.step"] == 2048 / 256
    assert read_metric(run.folder, "train/learning_rate")[1280] == pytest.approx(TINY_RECIPE.initial_learning_rate / 2)


def test_resuming_uses_new_seeds(tmp_path):
    # The weights barely change, so repeated games would repeat the loss.
    train(TINY_RECIPE, out=tmp_path, steps=256, learning_rate=1e-12)
    train(out=tmp_path, resume=True, steps=512)
    first, second = read_metric(tmp_path, "train/value_loss").values()
    assert first != pytest.approx(second, rel=1e-3)


def test_run_resumes_after_its_scenario_file_is_deleted(tmp_path):
    (tmp_path / "mine.yaml").write_text(read_template("sortie/duel"))
    (tmp_path / "recipe.yaml").write_text("Scenario: mine.yaml\nsteps: 256\ngames: 32\nrollout: 8\nevaluations: 1\n")
    train(tmp_path / "recipe.yaml", out=tmp_path / "run")
    (tmp_path / "mine.yaml").unlink()
    assert train(out=tmp_path / "run", resume=True, steps=512).steps == 512


@pytest.mark.slow
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_run_can_be_played_and_resumed(tmp_path, stop_signal):
    command = [sys.executable, "-m", "flyer_agents.cli", "train", "quick", "--minutes", "9", "--threads", "1"]
    directory = RunDirectory(tmp_path / "run")
    with subprocess.Popen(
        [*command, "--out", directory.path], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            while not ((directory.path / "policy.safetensors").exists() and directory.load()[2].steps):
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.2)
            observed_steps = directory.load()[2].steps
            time.sleep(1)
            process.send_signal(stop_signal)
            output = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    saved = directory.load()[2].steps
    if stop_signal == signal.SIGINT:
        assert (process.returncode, "Saved" in output, "Traceback" in output) == (130, True, False)
        assert saved > observed_steps
    assert match(directory.path, "random", "sortie/duel", 2).games == 2
    assert train(out=directory.path, resume=True, steps=saved + 1).steps == saved + 128 * 64


def test_failed_save_leaves_the_last_checkpoint_intact(run, monkeypatch):
    before = read_files(run.folder)

    def raise_disk_full(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    network, state, progress = RunDirectory(run.folder).load()
    with pytest.raises(OSError, match="No space"):
        RunDirectory(run.folder).save(network, state, progress)
    assert before.items() <= read_files(run.folder).items()


@pytest.mark.parametrize(("recency", "weights"), [(1, (1, 2, 3)), (2, (1, 3, 6))])
def test_saved_policy_is_the_weighted_average_of_the_iterates(tmp_path, recency, weights):
    iterates = []
    for updates in (1, 2, 3):
        train(TINY_RECIPE, out=tmp_path, resume=updates > 1, steps=256 * updates, pull=0.0, recency=recency)
        player, state, _ = RunDirectory(tmp_path).load()
        iterates.append(state["latest.option.weight"].clone())
    assert not torch.allclose(iterates[0], iterates[2], atol=1e-4)
    mean = sum(weight * iterate for weight, iterate in zip(weights, iterates, strict=True)) / sum(weights)
    assert torch.allclose(player.option_encoder.weight, mean, atol=1e-6)
