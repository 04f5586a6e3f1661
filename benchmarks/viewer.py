"""Measures the latency of `flyer play`, the speed of `rgb_array` recording, and the size of replays.

python benchmarks/viewer.py [RUN_DIRECTORY ...]

A policy is briefly trained for each rule set that has no run directory. Recording needs moviepy.
"""

import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, cast

import gymnasium

from flyer_agents import train
from flyer_env import load_player
from flyer_env.rules import RULE_SETS
from flyer_env.viewer.backends.gif import render_gif
from flyer_env.viewer.backends.html import render_html
from flyer_env.viewer.replay import load_replay

SIZES = ("skirmish", "battle")


def measure_clicks(policy: Path, scenario: str, replays: Path) -> list[float]:
    """Return the latency in seconds of each choice in one game, including the opponent's moves."""
    command = [sys.executable, "-m", "flyer_agents.cli", "play", str(policy), "--scenario", scenario]
    command += ["--seed", "0", "--no-browser", "--replays", str(replays)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            connection = http.client.HTTPConnection(re.findall(r"//(\S+)/", server.stdout.readline())[0])

            def send_request(path: str, **body: Any) -> Any:
                headers = {"Content-Type": "application/json"}
                connection.request("POST" if body else "GET", path, json.dumps(body), headers)
                return json.load(connection.getresponse())

            state, seconds = send_request("/state")["state"], []
            while not state["over"]:
                action = send_request("/hint", turn=state["turn"])["action"]
                start_time = time.perf_counter()
                state = send_request("/choose", turn=state["turn"], action=action)["state"]
                seconds.append(time.perf_counter() - start_time)
            return seconds
        finally:
            server.kill()


def measure_recording(scenario: str, directory: Path) -> tuple[int, float, float]:
    """Return one game's frame count, and the seconds to play and render it without and with video encoding."""
    inner = gymnasium.make("flyer_env:Flyer-v0", scenario=scenario, render_mode="rgb_array")
    env: gymnasium.Env = gymnasium.wrappers.RecordVideo(inner, str(directory))
    player, over, frames, start_time = load_player("scripted", seed=0), False, 1, time.perf_counter()
    env.reset(seed=0)
    while not over:
        over, frames = env.step(player.act(cast(Any, env.unwrapped).game.view()))[2], frames + 1
    render_seconds = time.perf_counter() - start_time
    env.close()
    return frames, render_seconds, time.perf_counter() - start_time


def report_scenario(scenario: str, policy: Path, directory: Path) -> None:
    """Print the table row of `scenario`."""
    clicks = [1000 * seconds for seconds in measure_clicks(policy, scenario, directory)]
    (file,) = directory.iterdir()
    frames, render_seconds, video_seconds = measure_recording(scenario, directory / "video")
    replay = load_replay(file)
    print(
        f"| `{scenario}` | {len(clicks)} | {statistics.median(clicks):.0f} ms | {max(clicks):.0f} ms "
        f"| {frames} | {render_seconds:.1f} s | {video_seconds:.1f} s | {file.stat().st_size / 1e3:.0f} kB "
        f"| {len(render_html(replay).encode()) / 1e6:.1f} MB | {len(render_gif(replay)) / 1e6:.1f} MB |",
        flush=True,
    )


def main() -> None:
    """Print the table for each rule set and size."""
    policies = {cast(Any, load_player(run)).network.shape.rules: Path(run) for run in sys.argv[1:]}
    print("| scenario | clicks | median | longest | frames | drawn in | video in | replay | page | GIF |")
    print("|---" * 10 + "|")
    with tempfile.TemporaryDirectory() as temporary_directory:
        for rules in RULE_SETS:
            run = Path(temporary_directory, rules)
            policy = (
                policies.get(rules) or train(scenario=f"{rules}/skirmish", out=run, steps=500_000, evaluations=1).folder
            )
            for size in SIZES:
                report_scenario(f"{rules}/{size}", policy, Path(temporary_directory, f"{rules}-{size}"))


if __name__ == "__main__":
    main()
