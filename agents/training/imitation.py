"""Pretraining of a new network by imitation of a teacher."""

import time

import numpy as np
import torch

from flyer_env import Player

from ..policy.network import OptionNetwork, compute_log_probabilities
from ..policy.packing import sample_options
from .collector import Collector

LEARNING_RATE = 4e-3
LABEL_SMOOTHING = 0.03  # Keeps some probability on every option, so that PPO still explores.
MAX_TIME_FRACTION = 0.1  # Of the budget of a run with `minutes`, in addition to that budget.


def imitate_teacher(network: OptionNetwork, teacher: Player, collector: Collector, device: torch.device) -> None:
    """Train `network` on the teacher's actions in states that the network itself reaches, as in DAgger."""
    recipe, rng, start_time = collector.recipe, collector.rng, time.monotonic()
    step_count = -(-recipe.imitation // recipe.games)
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, step_count)
    for _ in range(step_count):
        if recipe.compute_progress(0, time.monotonic() - start_time) > MAX_TIME_FRACTION:
            break
        teacher_options = []
        for group in collector.groups:
            actions = group.query_player(teacher, group.games)
            teacher_options.append((group.batch.buffers.actions == actions[:, None]).argmax(axis=1))
        packed = collector.pack_current_decisions().to(device)
        scores = network(packed)
        log_probs = compute_log_probabilities(scores, packed)
        teacher_log_probs = log_probs[packed.offsets + torch.from_numpy(np.concatenate(teacher_options)).to(device)]
        uniform_log_probs = log_probs / packed.segment_ids.bincount()[packed.segment_ids]
        log_likelihood = (1 - LABEL_SMOOTHING) * teacher_log_probs.sum() + LABEL_SMOOTHING * uniform_log_probs.sum()
        optimizer.zero_grad()
        (-log_likelihood / len(teacher_log_probs)).backward()
        optimizer.step()
        schedule.step()
        uniform_samples = rng.random(len(teacher_log_probs))
        options, _ = sample_options(scores.detach().cpu().numpy(), packed.offsets.cpu().numpy(), uniform_samples, 1.0)
        collector.step(options)
