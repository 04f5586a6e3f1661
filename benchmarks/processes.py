"""Measurements that need a fresh process: start-up time, and the speed and peak memory of a trainer or batch."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

FIRST_STEP_SCRIPT = """
import sys, flyer_env
game = flyer_env.Game(sys.argv[1], seed=0)
game.step(game.options()[0].action)
assert "torch" not in sys.modules
"""
# `getrusage` would include the memory of the parent process.
REPORT_SCRIPT = """
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print([rate, int(peak.split()[1]) / 1024])
"""
BATCH_SCRIPT = """
import sys, flyer_env
batch, rate = flyer_env.Batch(sys.argv[1], 16_384, seed=0), 0
for _ in range(4):
    batch.step(batch.mask.argmax(axis=1))
"""
FLYER_TRAINING_SCRIPT = """
import sys, flyer_agents
_, scenario, out, seconds = sys.argv
run = flyer_agents.train(scenario=scenario, minutes=float(seconds) / 60, evaluations=1, out=out)
rate = run.steps / run.seconds
"""
STOCK_TRAINING_SCRIPT = """
import json, sys, time, gymnasium, flyer_agents
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
if sys.argv[2] == "tuned":
    envs = flyer_agents.FlyerVecEnv(256, sys.argv[1], previews=False)
    model = MaskablePPO("MultiInputPolicy", envs, n_steps=128, batch_size=2048, n_epochs=1, seed=0)
else:
    make = lambda: gymnasium.make("flyer_env:Flyer-v0", scenario=sys.argv[1], previews=False)
    model = MaskablePPO("MultiInputPolicy", make_vec_env(make, 8), seed=0)
began = time.perf_counter()
model.learn(100_000 if sys.argv[2] == "tuned" else 1)
rate = model.num_timesteps / (time.perf_counter() - began)
"""


def _run_python(*arguments: str, **environment: str) -> str:
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def _time_python(*arguments: str, **environment: str) -> float:
    start_time = time.perf_counter()
    _run_python(*arguments, **environment)
    return time.perf_counter() - start_time


def measure_rate_and_memory(program: str, *arguments: str) -> tuple[float, float]:
    """Run `program` in a new interpreter, and return its variable `rate` and its peak memory in MB."""
    rate, megabytes = json.loads(_run_python("-c", program + REPORT_SCRIPT, *arguments))
    return rate, megabytes


def measure_startup(scenario: str) -> tuple[float, float]:
    """Return the seconds from launching Python to the first step, with a cold and a warm compile cache."""
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (_time_python("-c", FIRST_STEP_SCRIPT, scenario, NUMBA_CACHE_DIR=cache) for _ in range(4))
    return first, statistics.median(later)


def measure_help_seconds() -> float:
    """Return the median duration of `flyer --help`."""
    return statistics.median(_time_python("-m", "flyer_agents.cli", "--help") for _ in range(5))
