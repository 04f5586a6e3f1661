"""The caller's global torch settings neither affect a policy nor are changed by it."""

import multiprocessing
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
import torch
from helpers.training import TINY_RECIPE

from flyer_agents import train
from flyer_agents.policy.champion import get_weights_path
from flyer_agents.policy.torch_settings import use_thread_count
from flyer_env import Batch, load_player
from flyer_env.bots import DecisionBatch

POLICY = get_weights_path("champion-v3", "sortie")
RECIPE = TINY_RECIPE.with_settings(steps=256, evaluations=1, evaluation_games=2)


@contextmanager
def use_setting(setter, value, default):
    setter(value)
    try:
        yield
    finally:
        setter(default)


SETTINGS = {
    "float64": partial(use_setting, torch.set_default_dtype, torch.float64, torch.float32),
    "bfloat16": partial(use_setting, torch.set_default_dtype, torch.bfloat16, torch.float32),
    "device": partial(use_setting, torch.set_default_device, "meta", None),
    "precision": partial(use_setting, torch.set_float32_matmul_precision, "medium", "highest"),
    "autocast": partial(torch.autocast, "cpu"),
    "no_grad": torch.no_grad,
    "inference_mode": torch.inference_mode,
    "threads": partial(use_thread_count, 3),
}


def get_settings():
    return (
        torch.get_default_dtype(),
        torch.get_default_device(),
        torch.get_float32_matmul_precision(),
        torch.backends.mkldnn.matmul.fp32_precision,
        torch.is_autocast_enabled("cpu"),
        torch.is_grad_enabled(),
        torch.is_inference_mode_enabled(),
        torch.get_num_threads(),
        torch.get_rng_state().tolist(),
    )


def compute_scores(player):
    batch, scores = Batch("sortie/skirmish", 64, seed=0), []
    decisions = DecisionBatch(batch.scenario, batch.buffers, np.arange(batch.games))
    for _ in range(5):
        scores.append(player.score_options(decisions)[0])
        batch.step(player.act_batch(decisions))
    return np.concatenate(scores)


@pytest.fixture(scope="module")
def expected_policy(tmp_path_factory):
    return (train(RECIPE, out=tmp_path_factory.mktemp("run")).folder / "policy.safetensors").read_bytes()


@pytest.mark.parametrize("setting", SETTINGS)
def test_loading_and_playing_are_isolated(setting):
    expected = compute_scores(load_player(POLICY))
    with SETTINGS[setting]():
        before = get_settings()
        scores = compute_scores(player := load_player(POLICY))
        assert get_settings() == before
    assert np.array_equal(scores, expected)
    assert all(weight.requires_grad and not weight.is_inference() for weight in player.network.parameters())


@pytest.mark.parametrize("setting", SETTINGS)
def test_training_is_isolated(tmp_path, setting, expected_policy):
    with SETTINGS[setting]():
        before = get_settings()
        train(RECIPE, out=tmp_path)
        assert get_settings() == before
    assert (tmp_path / "policy.safetensors").read_bytes() == expected_policy


def test_a_forward_pass_runs_at_full_precision():
    """Scores alone would not show it on a CPU without bfloat16 instructions."""
    player, precisions = load_player(POLICY), set()
    player.network.register_forward_hook(lambda *_: precisions.add(torch.backends.mkldnn.matmul.fp32_precision))
    with SETTINGS["precision"]():
        compute_scores(player)
    assert precisions == {"ieee"}


def test_a_worker_plays_on_one_thread_and_keeps_its_thread_count(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with use_thread_count(2):
        player, thread_counts = load_player(POLICY), set()
        player.network.register_forward_hook(lambda *_: thread_counts.add(torch.get_num_threads()))
        compute_scores(player)
        assert (thread_counts, torch.get_num_threads()) == ({1}, 2)
