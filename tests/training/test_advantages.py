import numpy as np
import pytest
import torch
from gymnasium import spaces
from stable_baselines3.common.buffers import RolloutBuffer

from flyer_agents.training.rollouts import Minibatch, compute_zero_sum_gae
from flyer_env import Batch


def compute_advantages(values, sides, rewards, dones, gamma, gae_lambda):
    columns = [np.array(column)[:, None] for column in (values, sides, rewards, dones)]
    columns[2], columns[3] = columns[2].astype(float), columns[3].astype(bool)
    return compute_zero_sum_gae(*columns, gamma, gae_lambda)[:, 0]


def test_gae_matches_known_values_with_consecutive_moves_by_one_side():
    # In side 0's frame the values are .2 .4 .1 -.3, so the TD errors are .2, -.3 + .5, -.4 and -1 + .3.
    # Accumulated with lambda 0.5: -.7, -.75, -.175, .1125; the last two moves are side 1's.
    actual = compute_advantages([0.2, 0.4, -0.1, 0.3, 9], [0, 0, 1, 1, 0], [0, 0.5, 0, -1], [0, 0, 0, 1], 1, 0.5)
    assert actual == pytest.approx([0.1125, -0.175, 0.75, 0.7])


def test_terminal_reward_on_the_opponents_move_propagates_to_the_winner():
    assert compute_advantages([0] * 4, [0, 1, 1, 0], [0, 0, 1], [0, 0, 1], 1, 1) == pytest.approx([1, -1, -1])


def test_bootstrap_value_changes_sign_with_the_side():
    assert compute_advantages([0, 0.5], [0, 1], [0], [0], 0.9, 1) == pytest.approx([-0.45])
    assert compute_advantages([0, 0.5], [1, 1], [0], [0], 0.9, 1) == pytest.approx([0.45])


def test_advantages_do_not_cross_episode_boundaries():
    assert compute_advantages([0, 0, 0], [0, 0, 0], [0, 1], [1, 1], 1, 1) == pytest.approx([0, 1])


def test_single_side_gae_matches_stable_baselines3():
    rng = np.random.default_rng(0)
    values, rewards, dones = rng.normal(size=21), rng.normal(size=20), rng.random(20) < 0.2
    buffer = RolloutBuffer(20, spaces.Discrete(2), spaces.Discrete(2), gamma=0.9, gae_lambda=0.8)
    buffer.values[:, 0], buffer.rewards[:, 0], buffer.episode_starts[1:, 0] = values[:-1], rewards, dones[:-1]
    buffer.compute_returns_and_advantage(torch.tensor(values[-1:]), dones[-1:])
    actual = compute_advantages(values, [0] * 21, rewards, dones, 0.9, 0.8)
    assert actual == pytest.approx(buffer.advantages[:, 0], abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "min_correlation"), [("sortie/raid", 0.2), ("zoom/skirmish", 0.1), ("dogfight/skirmish", 0.45)]
)
def test_dice_residual_has_zero_mean_and_correlates_with_the_score(scenario, min_correlation):
    batch, rng, residuals, lead_changes = Batch(scenario, 512, seed=0, previews=False), np.random.default_rng(0), [], []
    for _ in range(1500):
        batch.step(batch.buffers.actions[np.arange(512), rng.integers(batch.buffers.count)])
        residuals.append(batch.buffers.dice_residual.copy())
        lead_changes.append(batch.buffers.lead_change.copy())
    residuals, lead_changes = np.ravel(residuals), np.ravel(lead_changes)
    assert abs(residuals.mean()) < 4 * residuals.std() / np.sqrt(residuals.size)
    assert np.corrcoef(residuals, lead_changes)[0, 1] > min_correlation


def test_stale_advantages_are_importance_weighted():
    behaviour_log_probs, current_log_probs = torch.tensor([0.4, 0.2, 0.1]).log(), torch.tensor([0.2, 0.3, 0.9]).log()
    advantages, returns = torch.tensor([1.0, -2.0, 3.0]), torch.tensor([5.0, 6.0, 7.0])
    minibatch = Minibatch(None, None, None, behaviour_log_probs, advantages, returns).reweight_to_policy(
        current_log_probs
    )
    assert minibatch.advantages.tolist() == pytest.approx([0.5, -3, 6])
    assert torch.equal(minibatch.old_log_prob, current_log_probs)
    assert minibatch.returns.tolist() == [5, 6, 7]
