"""Measures a champion against baselines, earlier versions and a trained exploiter, and at each level."""

import argparse
import tempfile

import numpy as np
from steppers import StepperFactory
from timing import measure_median_rates

from flyer_agents import match, train
from flyer_agents.arena.evaluate import SUITE
from flyer_agents.arena.execution.match_spec import MatchSpec, SeedDomain
from flyer_agents.arena.execution.player_spec import PlayerSpec
from flyer_agents.arena.execution.replays import play_matches
from flyer_agents.arena.execution.workers import Workers
from flyer_agents.arena.statistics.scores import Score
from flyer_agents.policy.champion import get_weights_path
from flyer_agents.policy.player import LEVEL_TEMPERATURES
from flyer_env import builtin_scenarios, load_player, load_scenario
from flyer_env.rules import RULE_SETS

SEED = 2027
PARTS = ("scripted", "previous", "levels", "search", "moves", "attacker")


def compute_pooled_score(player: str, opponent: str, names: list[str], games: int) -> Score:
    """Return the score of `player` over `games` games, divided evenly among the scenarios `names`."""
    players = PlayerSpec.from_source(player), PlayerSpec.from_source(opponent)
    specs = [
        MatchSpec(load_scenario(name), players, games // len(names), SEED, (SeedDomain.MATCH, index))
        for index, name in enumerate(names)
    ]
    return Score.from_points(np.concatenate(play_matches(specs, Workers(1, None, None))))


def measure_part(part: str, rules: str, settings: argparse.Namespace) -> dict[str, object]:
    """Run one of `PARTS` on the rule set `rules`, and return its results by title."""
    player, skirmish, games = settings.player, f"{rules}/skirmish", settings.games
    if part == "scripted":
        held_out = [f"{rules}/generated-{seed}" for seed in range(201, 221)]
        built_in = {name.split("/")[1]: [name] for name in builtin_scenarios() if name.startswith(rules)}
        rows = built_in | SUITE.get_scenario_rows(rules) | {"any generated": held_out}
        return {row: compute_pooled_score(player, "scripted", names, games) for row, names in rows.items()}
    if part == "previous":
        own_file = get_weights_path(getattr(load_player(player), "version", player), rules)
        versions = [name for name in ("champion-v1", "champion-v2") if get_weights_path(name, rules) != own_file]
        return {version: compute_pooled_score(player, version, [skirmish], games) for version in versions}
    if part == "levels":
        easier_levels = [level for level, temperature in LEVEL_TEMPERATURES.items() if temperature]
        return {
            level: compute_pooled_score(f"{player},level={level}", "scripted", [skirmish], games)
            for level in easier_levels
        }
    if part == "search":
        return {"search": match(player, "search", skirmish, games // 5, SEED, workers=settings.cores)}
    if part == "moves":
        factory = StepperFactory(skirmish)
        rates = measure_median_rates({name: factory.build_single_move(name) for name in (player, "search")}, 3, 1.5)
        return {name: f"{1e3 / rate:.2f} ms" for name, rate in rates.items()}
    scores: dict[str, object] = {}
    for target in settings.victims or (player, "scripted"):
        with tempfile.TemporaryDirectory() as directory:
            run = train(
                scenario=skirmish, opponent=target, minutes=settings.minutes, threads=settings.cores, out=directory
            )
            scores[f"attacker of {target}"] = match(run, target, skirmish, games, SEED)
    return scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=RULE_SETS)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--player", default="champion")
    parser.add_argument("--games", type=int, default=2000, help="a fifth as many against search")
    parser.add_argument("--minutes", type=float, default=10, help="for each attacker")
    parser.add_argument("--victims", nargs="+", help="of the attackers (default: the player, and scripted)")
    parser.add_argument("--cores", type=int, help="for search and for each attacker (default: all)")
    arguments = parser.parse_args()
    for name in arguments.rules:
        for part_name in arguments.only:
            for title, result in measure_part(part_name, name, arguments).items():
                print(f"{name}, {title}: {result}", flush=True)
