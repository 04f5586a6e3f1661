"""A minimal training recipe, and helpers for rollouts, logs and weights files."""

import json

import numpy as np
import safetensors.torch
import torch
from safetensors import safe_open
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from flyer_agents.training.collector import Collector
from flyer_agents.training.recipe import Recipe
from flyer_agents.training.rollouts import ZeroSumRolloutBuffer
from flyer_env.core.driver import Command

TINY_RECIPE = Recipe(
    scenario="sortie/duel", steps=1024, games=32, rollout=8, minibatch=128, threads=1, evaluations=2, evaluation_games=4
)


def collect_rollouts(matchups, network, rollout_count=1, from_start=False):
    """Return a collector, and the buffer of the last of its `rollout_count` rollouts."""
    collector, recipe = Collector(matchups, rng := np.random.default_rng(0)), matchups.recipe
    for group in collector.groups if from_start else ():
        group.batch._runner.commands[:] = Command.START
        group.batch._run_commands()
    buffer = ZeroSumRolloutBuffer(recipe.rollout, recipe.games, collector.feature_counts, torch.device("cpu"), rng)
    for _ in range(rollout_count):
        collector.collect_rollout(network, buffer)
    return collector, buffer


def read_metric(directory, metric):
    """Return `metric` by step. Sorted, because event files written in the same second load in either order."""
    events = EventAccumulator(str(directory / "tensorboard")).Reload().Scalars(metric)
    return dict(sorted((event.step, event.value) for event in events))


def read_files(directory):
    """Return the contents of every file under `directory` except the lock file."""
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file() and path.name != ".lock"}


def remove_header_keys(path, *keys):
    """Rewrite a weights file without these header keys, as an earlier release stored it."""
    with safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["flyer_env"])
    metadata = {"flyer_env": json.dumps({key: value for key, value in header.items() if key not in keys})}
    path.write_bytes(safetensors.torch.save(safetensors.torch.load(path.read_bytes()), metadata))
