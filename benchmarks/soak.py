"""Plays many random games, and checks the state invariants after every decision."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
from numba import njit

from flyer_env import Batch
from flyer_env.core.board import fits_on_board, get_alive_mask, get_ground_mask, measure_gap
from flyer_env.jit import has_bit, iterate_bits, make_bit
from flyer_env.rules import RULE_SETS

BATCH_SIZE = 500
GAMES_PER_JOB = 10_000
TOLERANCE = 0.005
MAX_DECISIONS = 10_000
VIOLATIONS = (
    "",
    "a live game has fewer than two options",
    "a detachment is in two locations, or a destroyed one is in any",
    "wounds and models disagree",
    "a detachment is off the board",
    "ground detachments overlap",
    "a passenger's transport is destroyed",
    "a score is negative or NaN",
)


@njit(nogil=True)
def find_violation(game: Any, scenario: Any) -> int:
    """Return the index in `VIOLATIONS` of the first invariant that `game` violates, or 0."""
    if game.options.count < 2 and not game.over:
        return 1
    if game.on_table & game.in_reserve or game.aboard & (game.on_table | game.in_reserve):
        return 2
    for unit_id in iterate_bits(scenario.all_units):
        unit, profile = game.units[unit_id], scenario.profiles[unit_id]
        if has_bit(get_alive_mask(game), unit_id) != (unit.models > 0):
            return 2
        if not (
            0 <= unit.models <= profile.models and 0 <= unit.models * profile.wounds - unit.wounds < profile.wounds
        ):
            return 3
        if has_bit(game.on_table, unit_id) and not fits_on_board(scenario, unit.x, unit.y, profile.radius - TOLERANCE):
            return 4
        if has_bit(game.aboard, unit_id) and not has_bit(get_alive_mask(game), unit.carrier):
            return 6
    for unit_id in iterate_bits(get_ground_mask(game)):
        for other in iterate_bits(get_ground_mask(game) & (make_bit(unit_id) - 1)):
            if measure_gap(game, scenario, unit_id, other) < -TOLERANCE:
                return 5
    return 0 if game.score[0] >= 0 and game.score[1] >= 0 else 7


@njit(nogil=True)
def check_and_sample_actions(games: Any, scenario_array: Any, uniform_samples: Any, actions: Any) -> tuple[int, int]:
    """Write a random legal action for each game, and return the first violation as (game, code), or (0, 0)."""
    for index in range(len(games)):
        game = games[index]
        if game.options.count:
            actions[index] = game.options.actions[int(uniform_samples[index] * game.options.count)]
        elif actions[index] < 0:
            continue  # The terminal state is already checked.
        else:
            actions[index] = -1
        violation = find_violation(game, scenario_array[0])
        if violation:
            return index, violation
    return 0, 0


def play_checked_games(scenario: str, first_seed: int, games: int) -> int:
    """Play and check `games` games from `first_seed`, and return the number of decisions."""
    decisions, rng = 0, np.random.default_rng(first_seed)
    batch = Batch(scenario, BATCH_SIZE, 0, previews=False, restart=False)
    for batch_seed in range(first_seed, first_seed + games, BATCH_SIZE):
        batch.reset(range(batch_seed, batch_seed + BATCH_SIZE))
        actions = np.zeros(BATCH_SIZE, np.int64)
        for _ in range(MAX_DECISIONS):
            game, violation = check_and_sample_actions(
                batch.states, batch.scenario.data, rng.random(BATCH_SIZE), actions
            )
            if violation:
                raise SystemExit(f"{scenario}, seed {batch_seed + game}: {VIOLATIONS[violation]}")
            if batch.done.all():
                break
            decisions += int((actions >= 0).sum())
            batch.step(actions.clip(0))
        else:
            raise SystemExit(f"{scenario}, seed {batch_seed + int(batch.done.argmin())}: the game does not end")
    return decisions


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=[f"{rules}/skirmish" for rules in RULE_SETS])
    parser.add_argument("--games", type=int, default=1_000_000, help=f"rounded up to a multiple of {GAMES_PER_JOB:,}")
    arguments = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for name in arguments.scenarios:
            start_time, first_seeds = time.perf_counter(), range(0, arguments.games, GAMES_PER_JOB)
            decision_count = sum(
                pool.map(play_checked_games, [name] * len(first_seeds), first_seeds, [GAMES_PER_JOB] * len(first_seeds))
            )
            seconds, game_count = time.perf_counter() - start_time, len(first_seeds) * GAMES_PER_JOB
            print(f"{name}: {game_count:,} games, {decision_count:,} decisions, no fault, {seconds:.0f} s", flush=True)
