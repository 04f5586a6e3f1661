"""Measures the latency of a trained policy's move through `flyer serve`, pipe included. Needs an idle machine."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from typing import Any

import numpy as np

FLYER_COMMAND = [sys.executable, "-m", "flyer_agents.cli"]
TARGET_MS = 5
WARM_UP_GAMES = 1  # Loads the player, and compiles or loads the rules.


def time_requests(player: str, scenario: str, games: int) -> dict[str, list[float]]:
    """Return the milliseconds from writing each request to parsing its reply, by command."""
    times: dict[str, list[float]] = defaultdict(list)
    with subprocess.Popen([*FLYER_COMMAND, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send_request(command: str, **arguments: Any) -> dict[str, Any]:
            assert server.stdin
            assert server.stdout
            start_time = time.perf_counter()
            server.stdin.write(json.dumps({"command": command, **arguments}).encode() + b"\n")
            server.stdin.flush()
            reply = json.loads(server.stdout.readline())
            times[command].append(1000 * (time.perf_counter() - start_time))
            if not reply["ok"]:
                raise SystemExit(reply["error"])
            return reply

        for seed in range(WARM_UP_GAMES + games):
            if seed == WARM_UP_GAMES:
                times.clear()
            reply = send_request("new", scenario=scenario, seed=seed)
            while not reply["game"]["over"]:
                send_request("load", position=send_request("position")["position"])
                send_request("options")
                reply = send_request("apply", action=send_request("ask", player=player)["action"])
    times["ask + apply"] = np.add(times["ask"], times["apply"]).tolist()
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", nargs="?", help="a run directory (default: train a tiny one first)")
    parser.add_argument("--scenario", default="sortie/skirmish")
    parser.add_argument("--games", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        player = arguments.player or f"{temporary_directory}/run"
        if not arguments.player:
            subprocess.run([*FLYER_COMMAND, "train", "quick", "--threads", "1", "--out", player], check=True)
        times = time_requests(player, arguments.scenario, arguments.games)
    print(f"{arguments.scenario}, {len(times['ask']):,} decisions, in milliseconds")
    print(f"  {'':14}{'median':>8}{'99%':>8}{'most':>8}")
    for command in ("ask", "apply", "ask + apply", "options", "position", "load"):
        print(f"  {command:14}" + "".join(f"{ms:8.2f}" for ms in np.percentile(times[command], [50, 99, 100])))
    print(f"{np.mean(np.less(times['ask + apply'], TARGET_MS)):.1%} of moves took under {TARGET_MS} ms")
