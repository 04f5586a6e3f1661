"""Tunes a preview-weighted player by evolution strategies, against a mix of opponents.

    python benchmarks/tune_scripted.py sortie --start scripted-v1 --out tuned.json

Each round starts from the previous round's weights. Tuning stops at the first round whose result scores under 55%
against its initial weights.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from flyer_agents.arena.execution.games import play_games
from flyer_agents.arena.match import match
from flyer_env import Batch, load_scenario
from flyer_env.bots import DecisionBatch
from flyer_env.bots.random import RandomPlayer
from flyer_env.bots.weighted import WeightedPlayer, load_shipped_weights, weights_from_dict, weights_to_dict
from flyer_env.rules import RuleSet, get_rule_set

PAIR_COUNT = 256  # Antithetic pairs in each job. Both members of a pair have the same seed and seat.
SCENARIOS = ("skirmish", "raid", "skirmish", "duel", "battle", "skirmish", "duel", "skirmish")
JOBS_PER_GENERATION = 4
NOISE_STD = 0.15
STEP_SIZE = 0.03


def compute_feature_stds(rules: RuleSet, weights: np.ndarray) -> np.ndarray:
    """Return each feature's standard deviation within a decision, or 0 where its weight has no effect."""
    squares, counts = np.zeros(weights.shape), np.zeros((*weights.shape[:2], 1))
    role_column = rules.role_column
    for name in sorted(set(SCENARIOS)):
        batch, games = Batch(f"{rules.name}/{name}", 64, seed=0), np.arange(64)
        players = WeightedPlayer("tuning", 0, weights[None]), RandomPlayer(0)
        for step in range(700):
            for game in games:
                rows = batch.buffers.arrays["previews"][game, : batch.buffers.count[game]].astype(float)
                flags = rows[:, role_column : role_column + len(rules.roles)]
                roles = np.where(flags.any(axis=1), flags.argmax(axis=1), len(rules.roles))
                np.add.at(squares[batch.decision[game]], roles, (rows - rows.mean(axis=0)) ** 2)
                np.add.at(counts[batch.decision[game]], roles, 1)
            batch.step(players[step % 7 == 0].act_batch(DecisionBatch(batch.scenario, batch.buffers, games)))
    stds = np.sqrt(squares / np.maximum(counts, 1))
    return np.where((stds > 1e-3) & (counts >= 30), np.maximum(stds, 0.05), 0)


def estimate_gradient(
    scenario_name: str, weights: np.ndarray, scale: np.ndarray, opponents: np.ndarray, seed: int
) -> np.ndarray:
    """Estimate the fitness gradient at `weights` by antithetic sampling, in units of `scale`."""
    scenario, rng = load_scenario(scenario_name), np.random.default_rng(seed)
    noise = rng.standard_normal((PAIR_COUNT, *weights.shape), np.float32)
    perturbation = NOISE_STD * noise * scale
    perturbed = WeightedPlayer("tuning", seed, np.concatenate([weights + perturbation, weights - perturbation]))
    opponent_mix = WeightedPlayer("mix", seed, opponents[np.tile(rng.integers(len(opponents), size=PAIR_COUNT), 2)])
    seeds = rng.integers(2**63, size=PAIR_COUNT).tolist() * 2
    outcomes = play_games(scenario, (perturbed, opponent_mix), np.arange(2 * PAIR_COUNT) % 2, seeds)
    # The score margin is a less noisy signal than the result alone.
    fitness = outcomes.points / 2 + np.tanh(2 * outcomes.lead / scenario.stake)
    return np.tensordot(fitness[:PAIR_COUNT] - fitness[PAIR_COUNT:], noise, 1) / PAIR_COUNT


def tune_weights(
    pool: ProcessPoolExecutor, rules: RuleSet, history: list[np.ndarray], generations: int, rng: np.random.Generator
) -> np.ndarray:
    """Run one round from `history[-1]`, and return the mean weights of its last fifth of generations."""
    weights, stds = history[-1].copy(), compute_feature_stds(rules, history[-1])
    # Only the ranking of options matters, so the noise is scaled to the magnitude of each decision's weights.
    magnitude = np.sqrt(((weights * stds) ** 2).sum(axis=2, keepdims=True))
    magnitude = np.maximum(magnitude, np.maximum(magnitude.max(axis=1, keepdims=True) / 3, 0.02))
    scale = np.divide(magnitude, stds, out=np.zeros_like(stds), where=stds > 0).astype(np.float32)
    momentum, recent = np.zeros_like(weights), []
    for generation in range(generations):
        recent.append(weights.copy())
        opponents = np.stack(
            [load_shipped_weights(rules.name, "greedy"), *history[-3:], *recent[::-10][:4], *[weights] * 3]
        )
        names = [
            f"{rules.name}/{SCENARIOS[(JOBS_PER_GENERATION * generation + job) % len(SCENARIOS)]}"
            for job in range(JOBS_PER_GENERATION)
        ]
        jobs = [
            pool.submit(estimate_gradient, name, weights, scale, opponents, int(rng.integers(2**63))) for name in names
        ]
        direction = np.mean([job.result() for job in jobs], axis=0)
        momentum = 0.7 * momentum + 0.3 * direction / direction.std()
        weights = (weights + STEP_SIZE * (1 - 0.8 * generation / generations) * momentum * scale).astype(np.float32)
    return np.mean(recent[-generations // 5 :], axis=0)


def main() -> None:
    """Tune until a round gains under 5 points, saving each improvement."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rules")
    parser.add_argument("--start", default="scripted-v1", help="a shipped bot, or a file that this wrote")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--generations", type=int, default=150, help="in each round")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rules, rng = get_rule_set(arguments.rules), np.random.default_rng(arguments.seed)
    if Path(arguments.start).is_file():
        history = [weights_from_dict(rules, json.loads(Path(arguments.start).read_text()))]
    else:
        history = [load_shipped_weights(rules.name, arguments.start)]
    gain = 1.0
    with ProcessPoolExecutor() as pool:
        while gain >= 0.05:
            history.append(tune_weights(pool, rules, history, arguments.generations, rng))
            before, after = (WeightedPlayer("tuning", 0, weights[None]) for weights in history[-2:])
            result = match(after, before, f"{rules.name}/skirmish", 4000, seed=len(history))
            gain = result.score - 0.5
            print(f"round {len(history) - 1}: {result} against the round before", flush=True)
            if gain > 0:
                arguments.out.write_text(json.dumps(weights_to_dict(rules, history[-1]), indent=1) + "\n")


if __name__ == "__main__":
    main()
