"""Rollout collection over all environment groups, with one forward pass for each step."""

from itertools import pairwise

import numpy as np
import torch

from flyer_env.simulation import ACTION_COUNT

from ..policy.network import OptionNetwork
from ..policy.packing import RaggedBatch, get_feature_names, pack_decisions, sample_options
from .deployments import DeploymentRandomizer
from .env_groups import EnvGroup, MatchupSampler
from .hesitation import HesitationBias
from .rollouts import ZeroSumRolloutBuffer


class Collector:
    """Steps the environment groups with the learner's network and fills a rollout buffer."""

    def __init__(self, matchups: MatchupSampler, rng: np.random.Generator) -> None:
        self.recipe, self.rules, self.rng = matchups.recipe, matchups.scenarios[0].rule_set, rng
        recipe = self.recipe
        edges = np.linspace(0, recipe.games, recipe.group_count + 1).astype(int).tolist()
        self.group_slices = [slice(*bounds) for bounds in pairwise(edges)]
        self.groups = groups = [EnvGroup(matchups, last - first, rng) for first, last in pairwise(edges)]
        self.opponent_seats = np.concatenate([group.opponent_seats for group in groups])
        ranks = np.concatenate([group.games / len(group.games) for group in groups])
        self.deployments = DeploymentRandomizer(recipe, self.rules, ranks)
        self.hesitation = HesitationBias(recipe, self.rules)
        context_names, option_names = get_feature_names(self.rules, recipe.previews, recipe.surroundings)
        self.feature_counts = len(context_names), len(option_names)
        self.rows = np.empty((recipe.games * ACTION_COUNT, len(option_names)), np.float32)
        self.winners = np.empty((recipe.rollout, recipe.games), np.int8)

    def pack_current_decisions(self, context: np.ndarray | None = None) -> RaggedBatch:
        """Pack the current decision of every game, writing the contexts to `context` if given."""
        sources = [(group.batch.buffers, group.games) for group in self.groups]
        return pack_decisions(self.rules, sources, self.recipe.previews, self.recipe.surroundings, context, self.rows)

    def step(self, options: np.ndarray) -> None:
        """Step every game with its option index in `options`."""
        for group, group_slice in zip(self.groups, self.group_slices, strict=True):
            group.step(options[group_slice])

    def _read_statuses(self) -> np.ndarray:
        statuses = [group.batch.buffers.statuses for group in self.groups]
        # Concatenated as bytes, because numpy copies structured arrays one field at a time.
        return np.concatenate([records.view(np.uint8) for records in statuses]).view(statuses[0].dtype)

    @torch.inference_mode()
    def collect_rollout(self, network: OptionNetwork, rollouts: ZeroSumRolloutBuffer) -> None:
        """Play `recipe.rollout` steps of every game with `network`, and store them in `rollouts`."""
        recipe, device, status = self.recipe, rollouts.device, self._read_statuses()
        has_opponent = np.concatenate([np.full(len(group.games), group.opponent is not None) for group in self.groups])
        self.deployments.resample_bands(self.rng)
        self.hesitation.resample(self.rng)
        for step in range(recipe.rollout):
            packed = self.pack_current_decisions(context := rollouts.contexts[step])
            scores, uniform_samples = network(packed.to(device)).cpu().numpy(), self.rng.random(len(context))
            is_opponent_turn = status["side"] == self.opponent_seats
            shifted = self.deployments.penalize_outside_band(scores, packed, status, is_opponent_turn)
            logit_bias = self.hesitation.compute_logit_bias(packed, status, ~is_opponent_turn)
            options, probabilities = sample_options(scores + logit_bias, packed.offsets.numpy(), uniform_samples, 1.0)
            rollouts.store_step(step, packed, options, probabilities, logit_bias, self.rng)
            is_external = is_opponent_turn & (has_opponent | self.deployments.get_random_mask(context))
            options = np.where(is_external, uniform_samples * status["count"], options).astype(np.int64)
            rollouts.sides[step], rollouts.is_trainable[step] = status["side"], ~(is_external | shifted)
            self.step(options)
            status = self._read_statuses()
            rollouts.rewards[step] = (
                recipe.result_reward * status["reward"][:, 0]
                + recipe.score_reward * status["lead_change"]
                - recipe.luck_penalty * status["dice_residual"]
            )
            rollouts.dones[step], self.winners[step] = status["done"], status["winner"]
        self.pack_current_decisions(rollouts.contexts[-1])
        rollouts.sides[-1] = status["side"]
        for group, group_slice in zip(self.groups, self.group_slices, strict=True):
            group.record_rollout(rollouts.dones[:, group_slice], self.winners[:, group_slice])
