"""sb3-contrib's MaskablePPO, with rollouts of both sides collected directly from batches of games."""

import copy
from concurrent.futures import Executor

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule, LinearSchedule
from torch import nn

from flyer_env.simulation import ACTION_COUNT

from ..policy.network import OptionNetwork, get_stored_name
from .collector import Collector
from .env_groups import MatchupSampler
from .imitation import imitate_teacher
from .rollouts import SubsampledDecisions, ZeroSumRolloutBuffer


class PackedPolicy(nn.Module):
    """Adapts an `OptionNetwork` to the policy interface that `MaskablePPO.train` uses."""

    def __init__(self, network: OptionNetwork) -> None:
        super().__init__()
        self.network = network
        self.optimizer = torch.optim.Adam(network.parameters(), eps=1e-5, fused=True)

    def set_training_mode(self, mode: bool) -> None:
        """Switch between training and evaluation mode."""
        self.train(mode)

    def evaluate_actions(
        self, sample: SubsampledDecisions, options: torch.Tensor, action_masks: None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Return each decision's value, the log-probability of its entry in `options`, and its estimated entropy."""
        packed, logit_corrections = sample
        log_probs = sample.compute_log_probs(self.network)
        values = self.network.estimate_values(packed.context)
        entropy_terms = log_probs.exp() * (log_probs - logit_corrections)
        entropy = -torch.zeros_like(values).index_add(0, packed.segment_ids, entropy_terms)
        return values, log_probs.index_select(0, packed.offsets + options), entropy


class SelfPlayPPO(MaskablePPO):
    """Self-play PPO with the library's unchanged `train`. The resulting policy is `average_network`.

    `seeds` seeds the games, action sampling and shuffling. To resume, pass the last `average_network` as `network`
    and the result of `get_learning_state` as `state`.
    """

    def __init__(
        self,
        network: OptionNetwork,
        matchups: MatchupSampler,
        seeds: np.random.SeedSequence,
        logger: Logger,
        device: torch.device,
        state: dict[str, torch.Tensor],
    ) -> None:
        recipe = matchups.recipe
        super().__init__(
            "MultiInputPolicy",
            None,  # type: ignore[arg-type]
            learning_rate=LinearSchedule(recipe.initial_learning_rate, 0, 1),
            batch_size=recipe.minibatch,
            n_epochs=recipe.epochs,
            clip_range=FloatSchedule(recipe.clip_range),
            vf_coef=recipe.value_weight,
            max_grad_norm=recipe.max_grad_norm,
            device=device,
            _init_setup_model=False,
        )
        self.recipe, self.league, self.network = recipe, matchups.league, network.to(device)
        self.policy = PackedPolicy(network)  # type: ignore[assignment]
        self.action_space = spaces.Discrete(ACTION_COUNT)
        self._setup_lr_schedule()
        self.set_logger(logger)
        collection_rng, shuffle_rng = np.random.default_rng(seeds).spawn(2)
        self.collector = Collector(matchups, collection_rng)
        if not state and recipe.start is None:
            network.calibrate_inputs(self.collector.pack_current_decisions().to(device))
        if matchups.teacher is not None:
            imitate_teacher(network, matchups.teacher, self.collector, device)
            for group in self.collector.groups:
                group.remove_teacher()
        self.average_network = copy.deepcopy(network)
        if state:
            self._restore_learning_state(state)
        elif recipe.has_league and (recipe.start or recipe.teacher):
            self.league.add(network, 0)
        self.actor = copy.deepcopy(network)  # Collects rollouts while `network` is being updated.
        shape = recipe.rollout, recipe.games, self.collector.feature_counts
        if recipe.threads == 1:  # Collection and training alternate, so one on-policy buffer suffices.
            self.training_buffer = self.collection_buffer = ZeroSumRolloutBuffer(*shape, device, shuffle_rng)
        else:
            self.training_buffer = ZeroSumRolloutBuffer(*shape, device, shuffle_rng, self.actor)
            self.collection_buffer = ZeroSumRolloutBuffer(*shape, device, shuffle_rng, self.actor)
            self.collector.collect_rollout(self.actor, self.training_buffer)

    def update(self, progress: float, executor: Executor) -> None:
        """Train on one rollout while `executor` collects the next. `progress` in [0, 1] drives the schedules."""
        self._current_progress_remaining = 1 - progress
        self.ent_coef = self.recipe.compute_entropy_coefficient(progress)
        self.actor.load_state_dict(self.network.state_dict())
        collection = executor.submit(self.collector.collect_rollout, self.actor, self.collection_buffer)
        if self.training_buffer is self.collection_buffer:
            collection.result()
        self.training_buffer.compute_advantages(self.network.estimate_values, self.recipe.gamma, self.recipe.gae_lambda)
        self.rollout_buffer = self.training_buffer  # type: ignore[assignment]
        if len(self.training_buffer.trainable_indices) > 1:  # Normalising advantages needs at least two.
            self.train()
        collection.result()
        self.training_buffer, self.collection_buffer = self.collection_buffer, self.training_buffer
        self.num_timesteps += self.recipe.rollout * self.recipe.games
        self._update_average()

    @torch.no_grad()
    def _update_average(self) -> None:
        """Update the polynomial-decay weight average, and move the learner towards it by `recipe.pull`.

        Self-play iterates cycle around a good policy, so their average is closer to it than any one of them.
        """
        updates, recency = self.num_timesteps / (self.recipe.rollout * self.recipe.games), self.recipe.recency
        for mean, latest in zip(self.average_network.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(latest, (recency + 1) / (updates + recency))
            latest.lerp_(mean, self.recipe.pull)

    def get_learning_state(self) -> dict[str, torch.Tensor]:
        """Return the tensors needed to resume besides the average: latest weights, Adam's state and the league."""
        moments = {
            f"adam.{get_stored_name(name)}.{moment}": tensor
            for name, parameter in self.network.named_parameters()
            for moment, tensor in self.policy.optimizer.state[parameter].items()
        }
        return self.network.state_dict(prefix="latest.") | moments | self.league.get_state()

    def _restore_learning_state(self, state: dict[str, torch.Tensor]) -> None:
        def select_tensors(prefix: str) -> dict[str, torch.Tensor]:
            selected = {key.removeprefix(prefix): value for key, value in state.items() if key.startswith(prefix)}
            return {key: value.to(self.device, copy=True) for key, value in selected.items()}

        self.network.load_state_dict(select_tensors("latest."))
        for name, parameter in self.network.named_parameters():
            self.policy.optimizer.state[parameter] = select_tensors(f"adam.{get_stored_name(name)}.")
        self.league.load_state(state, self.network)
