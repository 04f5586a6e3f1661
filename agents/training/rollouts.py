"""A rollout buffer for two-player zero-sum games with irregular turn order, with negative sampling of options."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch

from flyer_env.jit import JIT_OPTIONS, kernel
from flyer_env.simulation import ACTION_COUNT

from ..policy.network import OptionNetwork, compute_log_probabilities
from ..policy.packing import RaggedBatch, copy_floats

CRITIC_BATCH_SIZE = 2048  # Fits in the CPU cache.
SUBSAMPLING_FACTOR = 16  # An option is stored with probability min(1, this factor * its probability).
MAX_IMPORTANCE_WEIGHT = 2.0  # Truncates the importance weights of rollouts that are one update old.


class SubsampledDecisions(NamedTuple):
    """Decisions with a subsample of their options.

    `logit_corrections` holds the sampled-softmax correction plus any logit bias that was applied during collection.
    """

    packed: RaggedBatch
    logit_corrections: torch.Tensor

    def compute_log_probs(self, network: OptionNetwork) -> torch.Tensor:
        """Return the log-probability of each option within its decision's subsample."""
        return compute_log_probabilities(network(self.packed) + self.logit_corrections, self.packed)


class Minibatch(NamedTuple):
    """The fields that `MaskablePPO.train` reads. An action is an index into its decision's subsample."""

    observations: SubsampledDecisions
    actions: torch.Tensor
    old_values: torch.Tensor
    old_log_prob: torch.Tensor
    advantages: torch.Tensor
    returns: torch.Tensor
    action_masks: None = None

    def reweight_to_policy(self, log_probs: torch.Tensor) -> "Minibatch":
        """Importance-weight the advantages to a newer policy, under which the actions have `log_probs`.

        PPO then clips relative to that policy. Otherwise the previous update would consume this update's clip range,
        which stalls early learning.
        """
        weights = (log_probs - self.old_log_prob).exp().clamp(max=MAX_IMPORTANCE_WEIGHT)
        return self._replace(old_log_prob=log_probs, advantages=self.advantages * weights)


def compute_zero_sum_gae(
    values: np.ndarray, sides: np.ndarray, rewards: np.ndarray, dones: np.ndarray, gamma: float, gae_lambda: float
) -> np.ndarray:
    """Compute GAE advantages from the perspective of the acting side, accumulating in side 0's frame.

    Args:
        values: (steps + 1, games) value estimates for the acting side. The last row is the bootstrap value.
        sides: (steps + 1, games) acting side.
        rewards: (steps, games) rewards of side 0.
        dones: (steps, games) whether the step ended its episode.
        gamma: The discount factor.
        gae_lambda: The GAE trace decay.
    """
    signs = 1 - 2 * sides.astype(np.float32)
    values = values * signs
    advantages, advantage = np.zeros_like(rewards), np.zeros_like(rewards[0])
    for step in reversed(range(len(rewards))):
        discount = gamma * ~dones[step]
        td_error = rewards[step] + discount * values[step + 1] - values[step]
        advantages[step] = advantage = td_error + discount * gae_lambda * advantage
    return advantages * signs[:-1]


# A decision's range of stored rows, and the played option's index and log-probability within that range.
SUBSAMPLE_DTYPE = np.dtype([("start", np.int64), ("count", np.int64), ("played", np.int64), ("log_prob", np.float32)])


@kernel(**JIT_OPTIONS)
def _subsample_options(
    rows: Any,
    offsets: Any,
    probabilities: Any,
    logit_bias: Any,
    uniform_samples: Any,
    options: Any,
    subsamples: Any,
    stored_rows: Any,
    logit_corrections: Any,
    row_count: int,
) -> int:
    """Store the played option and a random subsample of the others. Return the new number of stored rows.

    Given the subsample, the posterior probability that an option was the one played is proportional to its
    probability divided by its inclusion probability, so PPO can train on the subsample alone.
    """
    for index, start in enumerate(offsets):
        subsample, total, played = subsamples[index], 0.0, start + options[index]
        subsample.start = row_count
        for row in range(start, offsets[index + 1] if index + 1 < len(offsets) else len(rows)):
            keep_probability = min(probabilities[row] * SUBSAMPLING_FACTOR, 1.0)
            if row == played:
                subsample.played = row_count - subsample.start
            if row == played or uniform_samples[row] < keep_probability:
                copy_floats(rows[row], stored_rows[row_count], rows.shape[1])
                bias = logit_bias[row]
                logit_corrections[row_count] = bias - np.log(keep_probability) if keep_probability < 1 else bias
                total += probabilities[row] / keep_probability
                row_count += 1
        subsample.count = row_count - subsample.start
        subsample.log_prob = np.log(max(probabilities[played], 1 / SUBSAMPLING_FACTOR) / total)
    return row_count


@kernel(**JIT_OPTIONS)
def _copy_rows(source: Any, indices: Any, target: Any) -> None:
    for target_index, source_index in enumerate(indices):
        copy_floats(source[source_index], target[target_index], source.shape[1])


def _gather_rows(source: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Return `source[indices]` without holding the GIL, which the collecting thread needs."""
    _copy_rows(source, indices, target := np.empty((len(indices), source.shape[1]), np.float32))
    return target


class ZeroSumRolloutBuffer:
    """One rollout, as arrays indexed by step and game.

    If the policy is updated between collection and training, `reference_network` must hold the updated weights
    when `get` is called.
    """

    def __init__(
        self,
        steps: int,
        games: int,
        feature_counts: tuple[int, int],
        device: torch.device,
        rng: np.random.Generator,
        reference_network: OptionNetwork | None = None,
    ) -> None:
        self.device, self.rng, self.reference_network = device, rng, reference_network
        self.contexts = np.empty((steps + 1, games, feature_counts[0]), np.float32)
        self.sides, self.subsamples = np.empty((steps + 1, games), np.int8), np.empty((steps, games), SUBSAMPLE_DTYPE)
        self.rewards = np.empty((steps, games), np.float32)
        # A decision is trainable if its action was sampled from the policy.
        self.dones, self.is_trainable = np.empty((2, steps, games), bool)
        # Sized for the worst case. Only the pages that are written use memory.
        self.rows = np.empty((steps * games * ACTION_COUNT, feature_counts[1]), np.float32)
        self.logit_corrections, self.row_count = np.empty(len(self.rows), np.float32), 0

    def store_step(
        self,
        step: int,
        packed: RaggedBatch,
        options: np.ndarray,
        probabilities: np.ndarray,
        logit_bias: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        """Store a subsample of each decision's options. Most are too improbable to contribute to the gradient."""
        inputs = probabilities, logit_bias, rng.random(len(probabilities), np.float32), options
        outputs = self.subsamples[step], self.rows, self.logit_corrections, self.row_count if step else 0
        self.row_count = _subsample_options(packed.rows.numpy(), packed.offsets.numpy(), *inputs, *outputs)

    @torch.no_grad()
    def compute_advantages(
        self, critic: Callable[[torch.Tensor], torch.Tensor], gamma: float, gae_lambda: float
    ) -> None:
        """Compute values, advantages and returns with `critic`, which may be newer than the collecting network."""
        chunks = torch.from_numpy(self.contexts).flatten(0, 1).split(CRITIC_BATCH_SIZE)
        values = torch.cat([critic(chunk.to(self.device)) for chunk in chunks]).cpu().numpy()
        values = values.reshape(self.sides.shape)
        advantages = compute_zero_sum_gae(values, self.sides, self.rewards, self.dones, gamma, gae_lambda)
        self.trainable_indices = np.flatnonzero(self.is_trainable & (self.subsamples["count"] > 1))
        self.values, self.advantages = values[:-1].ravel(), advantages.ravel()
        self.returns = self.values + self.advantages

    def get(self, batch_size: int) -> Iterator[Minibatch]:
        """Yield shuffled minibatches of near-equal size, so that none is too small to normalise its advantages."""
        order, contexts = self.rng.permutation(self.trainable_indices), self.contexts.reshape(self.sides.size, -1)

        def to_tensors(*arrays: np.ndarray) -> list[torch.Tensor]:
            return [torch.from_numpy(np.ascontiguousarray(array)).to(self.device) for array in arrays]

        for indices in np.array_split(order, max(len(order) // batch_size, 1)):
            indices.sort()  # For memory locality.
            subsamples = self.subsamples.ravel()[indices]
            segment_ids = np.arange(len(indices)).repeat(subsamples["count"])
            offsets = subsamples["count"].cumsum() - subsamples["count"]
            rows = np.arange(len(segment_ids)) + (subsamples["start"] - offsets)[segment_ids]
            features = _gather_rows(contexts, indices), _gather_rows(self.rows, rows)
            packed = RaggedBatch(*to_tensors(*features, segment_ids, offsets))
            sample = SubsampledDecisions(packed, *to_tensors(self.logit_corrections[rows]))
            played, log_probs, values = to_tensors(subsamples["played"], subsamples["log_prob"], self.values[indices])
            advantages, returns = to_tensors(self.advantages[indices], self.returns[indices])
            minibatch = Minibatch(sample, played, values, log_probs, advantages, returns)
            if self.reference_network is not None:
                with torch.no_grad():
                    reference_log_probs = sample.compute_log_probs(self.reference_network)[packed.offsets + played]
                minibatch = minibatch.reweight_to_policy(reference_log_probs)
            yield minibatch
