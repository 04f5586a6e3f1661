"""Measures the arena's throughput and memory on `sortie/skirmish`, and the strength of `search`."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from flyer_agents import match, selfplay
from flyer_env import Game, load_player

PARTS = ("speed", "memory", "search")


def play_match(games: int, workers: int) -> None:
    """Play a match of `scripted` against itself."""
    match("scripted", "scripted", games=games, workers=workers)


def run_selfplay(games: int, workers: int) -> None:
    """Write self-play games of `scripted` to a temporary directory."""
    with tempfile.TemporaryDirectory() as directory:
        selfplay("scripted", "scripted", games, directory, workers=workers)


def measure_rate(play: Callable[[int, int], None], games: int, workers: int) -> float:
    """Return the games per second of one call of `play`."""
    start_time = time.perf_counter()
    play(games, workers)
    return games / (time.perf_counter() - start_time)


def report_speed(games: int, runs: int) -> None:
    """Print the median throughput of `match` and `selfplay` on one and two workers."""
    print("| `scripted` against itself | games/s on one core | on two | ratio |\n|---|---|---|---|")
    for name, play in (("match", play_match), ("selfplay", run_selfplay)):
        play(2, 1)
        interleaved_rates = [(measure_rate(play, games, 1), measure_rate(play, games, 2)) for _ in range(runs)]
        single_rate, dual_rate = map(statistics.median, zip(*interleaved_rates, strict=True))
        print(f"| `{name}` | {single_rate:,.0f} | {dual_rate:,.0f} | {dual_rate / single_rate:.2f} |", flush=True)


def measure_peak_megabytes(games: int) -> float:
    """Return the peak memory of `flyer selfplay` on two workers, which for these players are threads."""
    with tempfile.TemporaryDirectory() as directory:
        command = ["selfplay", "scripted", "scripted", "--games", str(games), "--workers", "2"]
        process = subprocess.Popen(
            [sys.executable, "-m", "flyer_agents.cli", *command, "--out", Path(directory)], stdout=subprocess.DEVNULL
        )
        peak, status = 0, Path(f"/proc/{process.pid}/status")
        while process.poll() is None:
            # `getrusage` would include the memory of this process, from which the child was forked.
            peak_kilobytes = [line.split()[1] for line in status.read_text().splitlines() if line.startswith("VmHWM")]
            peak = max([peak, *map(int, peak_kilobytes)])
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit("self-play failed")
    return peak / 1024


def report_memory(min_games: int, max_games: int) -> None:
    """Print the peak memory of self-play at two dataset sizes."""
    Game()  # Compile first, since compilation would dominate the first measurement.
    low, high = measure_peak_megabytes(min_games), measure_peak_megabytes(max_games)
    print(f"Peak memory of self-play: {low:.0f} MB for {min_games:,} games, {high:.0f} MB for {max_games:,}", end="")
    print(f": {high / low:.2f} times as much.", flush=True)


def report_search(games: int, timed_games: int) -> None:
    """Print the score of `search` against `scripted`, and its time per move."""
    result = match("search", "scripted", games=games, workers=None)
    print(f"`search` against `scripted`: {result} over {games:,} games", end="")
    print(f"; {result.by_army[0].score:.1%} as seat 0, {result.by_army[1].score:.1%} as seat 1.", flush=True)
    searcher, opponent, move_ms = load_player("search", 0), load_player("scripted", 0), []
    for seed in range(timed_games):
        game = Game(seed=seed)
        while not game.over:
            start_time, is_search_turn = time.perf_counter(), game.side == seed % 2
            action = (searcher if is_search_turn else opponent).act(game.view())
            if is_search_turn:
                move_ms.append(1000 * (time.perf_counter() - start_time))
            game.step(action)
    print(f"A move on one core, over {len(move_ms):,} moves: {statistics.mean(move_ms):.1f} ms on average", end="")
    print(f", {statistics.median(move_ms):.1f} ms at the median, {max(move_ms):.0f} ms at most.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", type=int, default=10_000, help="in each timed run")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--memory-games", type=int, nargs=2, default=(10_000, 100_000), help="Linux only")
    parser.add_argument("--search-games", type=int, default=200)
    parser.add_argument("--timed-games", type=int, default=4, help="of `search`, for its time a move")
    arguments = parser.parse_args()
    if "speed" in arguments.only:
        report_speed(arguments.games, arguments.runs)
    if "memory" in arguments.only:
        report_memory(*arguments.memory_games)
    if "search" in arguments.only:
        report_search(arguments.search_games, arguments.timed_games)
