"""Timing that tolerates background load: steppers run interleaved, and the median rate is reported."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

# Runs one unit of work, and returns its step count and the seconds spent in those steps.
Stepper = Callable[[], tuple[int, float]]


def sample_legal_actions(mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Sample a uniformly random legal action for each row of `mask`."""
    return (rng.random(mask.shape, np.float32) + mask).argmax(axis=-1)


def build_stepper(steps: int, prepare: Callable[[], Any], work: Callable[[Any], Any]) -> Stepper:
    """Return a stepper that times `work(prepare())`, excluding `prepare`.

    Each result stays allocated until the next one exists, as it would in a trainer.
    """
    last_result = None

    def step() -> tuple[int, float]:
        nonlocal last_result
        argument = prepare()
        start_time = time.perf_counter()
        last_result = work(argument)
        return steps, time.perf_counter() - start_time

    return step


def measure_rate(stepper: Stepper, seconds: float) -> float:
    """Run `stepper` for `seconds`, and return its steps per second."""
    steps, total_seconds, deadline = 0, 0.0, time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        step_count, elapsed = stepper()
        steps, total_seconds = steps + step_count, total_seconds + elapsed
    return steps / total_seconds


def measure_median_rates(steppers: Mapping[str, Stepper], rounds: int, seconds: float) -> dict[str, float]:
    """Return each stepper's median steps per second over `rounds` rounds, after a warm-up."""
    for stepper in steppers.values():
        measure_rate(stepper, seconds / 4)
    runs = [{name: measure_rate(stepper, seconds) for name, stepper in steppers.items()} for _ in range(rounds)]
    return {name: statistics.median(run[name] for run in runs) for name in steppers}
