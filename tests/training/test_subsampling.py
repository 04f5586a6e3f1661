"""Negative sampling of each decision's options."""

import numpy as np
import pytest
import torch

from flyer_agents.policy.network import compute_log_probabilities
from flyer_agents.policy.packing import RaggedBatch, sample_options
from flyer_agents.training.rollouts import SUBSAMPLING_FACTOR, ZeroSumRolloutBuffer

GAMES, OPTIONS = 20_000, 60
SCORES = np.linspace(0, -9, OPTIONS, dtype=np.float32)
LOGIT_BIAS = np.resize(np.float32([0, 0, 3]), OPTIONS)  # The part of the scores that is not the network's.
PROBABILITIES = np.exp(SCORES) / np.exp(SCORES).sum()


@pytest.fixture(scope="module")
def subsampled():
    """Build a minibatch of identical decisions, in which an option's only feature is its index."""
    rng = np.random.default_rng(0)
    rollouts = ZeroSumRolloutBuffer(1, GAMES, (1, 1), torch.device("cpu"), rng)
    rows, offsets = np.tile(np.arange(OPTIONS, dtype=np.float32), GAMES)[:, None], np.arange(GAMES) * OPTIONS
    options, probabilities = sample_options(np.tile(SCORES, GAMES), offsets, rng.random(GAMES), 1.0)
    packed = RaggedBatch(None, torch.from_numpy(rows), None, torch.from_numpy(offsets))
    rollouts.store_step(0, packed, options, probabilities, np.tile(LOGIT_BIAS, GAMES), rng)
    for array in (rollouts.contexts, rollouts.sides, rollouts.rewards):
        array[:] = 0
    rollouts.is_trainable[:] = rollouts.dones[:] = True
    rollouts.compute_advantages(lambda contexts: contexts[:, 0], 1, 1)
    [batch] = rollouts.get(GAMES)
    packed, logit_corrections = batch.observations
    option_indices = packed.rows[:, 0].long()
    log_probs = compute_log_probabilities(
        torch.from_numpy(SCORES - LOGIT_BIAS)[option_indices] + logit_corrections, packed
    )
    return options[rollouts.trainable_indices], batch, option_indices, log_probs


def test_subsample_is_small_and_contains_the_played_option(subsampled):
    options, batch, option_indices, _ = subsampled
    assert option_indices[batch.observations.packed.offsets + batch.actions].tolist() == options.tolist()
    assert 2 < len(option_indices) / GAMES < SUBSAMPLING_FACTOR + 1


def test_unchanged_network_has_a_probability_ratio_of_one(subsampled):
    _, batch, _, log_probs = subsampled
    played = log_probs[batch.observations.packed.offsets + batch.actions]
    torch.testing.assert_close(played, batch.old_log_prob, atol=1e-4, rtol=0)


def test_subsampled_probabilities_are_unbiased(subsampled):
    _, _, option_indices, log_probs = subsampled
    assert np.bincount(option_indices, log_probs.exp(), OPTIONS) / GAMES == pytest.approx(PROBABILITIES, abs=1e-3)
