"""The `train` entry point and its loop of updates, evaluations and checkpoints."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from flyer_env import FlyerError, Scenario
from flyer_env.bots import PLAYERS
from flyer_env.scenario import ScenarioSource
from flyer_env.support import BuiltinName, write_atomically

from ..arena.match import match
from ..policy.player import PolicyPlayer
from ..policy.torch_settings import isolate_training, use_thread_count
from .curve import render_learning_curve
from .plan import RecipeSource, RunPlan, plan_new_run, plan_resumed_run
from .ppo import SelfPlayPPO
from .replays import save_replays
from .run_directory import Progress, RunDirectory

LEAGUE_SNAPSHOTS_PER_RUN = 32
SAVE_INTERVAL_SECONDS = 5
MAX_THREADS = 4  # Applies if the recipe does not set `threads`.
EVALUATION_SEED = 2**40  # Base seed, far from seeds that users choose, so that their matches are independent.


@dataclass(frozen=True)
class Training:
    """The status of a run. It is path-like, and is accepted wherever a player is.

    Attributes:
        folder: The run directory.
        fraction: The fraction of the budget that is used.
        steps: The number of decisions trained on.
        seconds: The elapsed training time.
        scores: Each evaluation against `scripted`, with the keys `steps`, `games`, `score` and `interval`.
    """

    folder: Path
    fraction: float
    steps: int
    seconds: float
    scores: list[dict[str, Any]]

    def __fspath__(self) -> str:
        return PLAYERS.qualify_path(self.folder)


def train(
    recipe: RecipeSource | None = None,
    *,
    scenario: ScenarioSource | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    device: str = "cpu",
    on_progress: Callable[[Training], None] | None = None,
    **settings: Any,
) -> Training:
    """Train a policy by PPO self-play. Ctrl-C saves a checkpoint and then raises KeyboardInterrupt.

    Args:
        recipe: A built-in recipe's name, a YAML file or a `Recipe`.
        scenario: Overrides the recipe's scenario.
        out: The run directory. Defaults to a new one in `runs/`, or with `resume` to the latest.
        resume: Whether to continue an existing run.
        device: The torch device of the network. Games always run on the CPU.
        on_progress: Called with the status at the start and after each update.
        **settings: Recipe keys to override.
    """
    settings = {
        key: PLAYERS.qualify_path(value) if isinstance(value, os.PathLike) else value
        for key, value in settings.items()
        if value is not None
    }
    directory = None if out is None else RunDirectory(Path(out).expanduser())
    if resume:
        directory = directory or RunDirectory.find_latest()
        plan = plan_resumed_run(directory, recipe, scenario, settings)
    else:
        plan = plan_new_run(recipe, scenario, settings)
        directory = directory or RunDirectory.find_unused(plan.matchups.scenarios[0])
    torch_device = _validate_device(device)
    # Half of the threads collect rollouts and half train.
    thread_count = max((plan.matchups.recipe.threads or min(torch.get_num_threads(), MAX_THREADS)) // 2, 1)
    with directory.acquire_lock(resume), isolate_training(torch_device), use_thread_count(thread_count):
        return _run_training(directory, plan, torch_device, on_progress or (lambda training: None))


def _validate_device(name: str) -> torch.device:
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise FlyerError(f"cannot train on the device {name!r}: {str(error).splitlines()[0]}") from None
    return torch.device(name)


@contextmanager
def _defer_interrupt() -> Iterator[threading.Event]:
    """Defer SIGINT until the block ends, so that it cannot interrupt an update. Yield an event that it sets."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return
    previous_handler = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    if interrupted.is_set():
        raise KeyboardInterrupt


def _evaluate_policy(directory: RunDirectory, model: SelfPlayPPO, scenario: Scenario, progress: Progress) -> None:
    games = model.recipe.evaluation_games
    result = match(
        PolicyPlayer(model.average_network), BuiltinName("scripted"), scenario, games, EVALUATION_SEED + progress.steps
    )
    progress.scores.append(
        {"steps": progress.steps, "games": games, "score": result.score, "interval": result.interval}
    )
    model.logger.record("eval/score_against_scripted", result.score)
    directory.save_snapshot(model.average_network, progress.steps)
    save_replays(directory.path, model.average_network, scenario, progress.steps, EVALUATION_SEED + progress.steps)
    write_atomically(directory.path / "learning_curve.png", render_learning_curve(progress.scores, scenario.name))


def _is_due(event_count: int, previous_fraction: float, current_fraction: float) -> bool:
    """Return whether one of `event_count` evenly spaced events lies between two fractions of the run."""
    return int(current_fraction * event_count) > int(previous_fraction * event_count)


def _run_training(
    directory: RunDirectory, plan: RunPlan, device: torch.device, report_progress: Callable[[Training], None]
) -> Training:
    matchups = plan.matchups
    recipe, scenario = matchups.recipe, matchups.scenarios[0]
    network, state, progress = directory.load() or (plan.create_initial_network(), {}, Progress())
    directory.write_settings(recipe, matchups.scenarios, plan.fingerprints)
    progress.starts += 1
    seeds = np.random.SeedSequence(recipe.seed, spawn_key=(0, progress.starts))

    def get_status() -> Training:
        fraction = recipe.compute_progress(progress.steps, progress.seconds)
        return Training(directory.path, fraction, progress.steps, progress.seconds, progress.scores)

    def save_checkpoint() -> None:
        directory.save(model.average_network, model.get_learning_state(), progress)

    with closing(Logger(None, [TensorBoardOutputFormat(str(directory.path / "tensorboard"))])) as logger:
        model = SelfPlayPPO(network, matchups, seeds, logger, device, state)
        model.num_timesteps = progress.steps
        with _defer_interrupt() as interrupted, ThreadPoolExecutor(1) as executor:
            save_checkpoint()
            start_time, last_save_seconds = time.monotonic() - progress.seconds, progress.seconds
            report_progress(get_status())
            while (previous_fraction := get_status().fraction) < 1 and not interrupted.is_set():
                model.update(previous_fraction, executor)
                progress.steps, progress.seconds = model.num_timesteps, time.monotonic() - start_time
                if _is_due(recipe.evaluations, previous_fraction, get_status().fraction):
                    _evaluate_policy(directory, model, scenario, progress)
                if recipe.has_league and _is_due(LEAGUE_SNAPSHOTS_PER_RUN, previous_fraction, get_status().fraction):
                    model.league.add(model.network, progress.steps)
                for metric, value in model.league.compute_metrics().items():
                    logger.record(f"league/{metric}", value)
                logger.record("time/decisions_per_second", progress.steps / progress.seconds)
                logger.dump(progress.steps)
                if progress.seconds - last_save_seconds > SAVE_INTERVAL_SECONDS:
                    save_checkpoint()
                    last_save_seconds = progress.seconds
                report_progress(get_status())
            save_checkpoint()
    return get_status()
