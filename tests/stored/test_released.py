"""Stored files and baselines must keep their meaning. Files in `data` are only ever added, never changed."""

import hashlib
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from flyer_agents import match, train
from flyer_agents.policy.champion import get_weights_path
from flyer_agents.training.run_directory import RunDirectory
from flyer_env import Game, builtin_scenarios, load_scenario
from flyer_env.rules import RULE_SETS, get_rule_set

DATA = Path(__file__).parent / "data"
PLAYTHROUGH_SEEDS = {"sortie": 135, "zoom": 123, "dogfight": 36}


def read_expected(name):
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))


def compute_feature_totals(rules):
    """Return each feature's sum of magnitudes over one fixed game of rules version 1."""
    directory = Path(__file__).parents[1] / "rules" / rules / "data"
    scenario = load_scenario(directory / "playthrough.yaml").with_rules_version(1)
    game, totals = Game(scenario, PLAYTHROUGH_SEEDS[rules]), Counter()
    playthrough = directory / ("playthrough.txt" if rules == "sortie" else "playthrough-v1.txt")
    for line in playthrough.read_text(encoding="utf-8").splitlines():
        if line[0] in "AB":
            for key, array in game.observe().items():
                names = game.scenario.rule_set.features[key].names
                sums = abs(array.reshape(-1, len(names))).sum(axis=0, dtype=float)
                totals.update({f"{key}.{name}": total for name, total in zip(names, sums, strict=True)})
            game.step(int(line.split(": ")[1].split(",")[0]))
    return totals


def hash_baseline(name):
    """Hash a scenario (`RULES/NAME`) or a bot's weights (`RULES:BOT`)."""
    if "/" in name:
        return load_scenario(name).hash
    rules, bot = name.split(":")
    if bot.startswith("champion"):
        return hashlib.sha256(get_weights_path(bot, rules).read_bytes()).hexdigest()[:12]
    weights = json.loads((get_rule_set(rules).weights_directory / f"{bot}.json").read_text(encoding="utf-8"))
    return hashlib.sha256(json.dumps(weights, sort_keys=True).encode()).hexdigest()[:12]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_feature_values_are_unchanged(rules):
    totals, expected = compute_feature_totals(rules), read_expected(f"features-{rules}")
    assert {name: totals.get(name) for name in expected} == pytest.approx(expected, rel=1e-4)


def test_baselines_are_unchanged():
    assert {name: hash_baseline(name) for name in read_expected("yardsticks")} == read_expected("yardsticks")
    assert set(builtin_scenarios()) <= set(read_expected("yardsticks"))


def test_version_1_run_beats_random_and_resumes(tmp_path):
    assert match(DATA / "run-v1", "random", "sortie/duel", 200).score > 0.9
    shutil.copytree(DATA / "run-v1", tmp_path / "run")
    resumed = train(out=tmp_path / "run", resume=True, steps=210_000)
    assert (resumed.steps, resumed.scores[0]["steps"]) == (212_992, 204_800)
    recipe, _ = RunDirectory(tmp_path / "run").read_settings()
    assert (recipe.league, recipe.tables, recipe.recency, recipe.surroundings) == (0, 1, 1, False)


def test_version_2_run_beats_random_and_resumes_with_its_league_and_scenarios(tmp_path):
    assert match(DATA / "run-v2", "random", "sortie/duel", 200).score > 0.9
    directory = RunDirectory(shutil.copytree(DATA / "run-v2", tmp_path / "run"))
    snapshot_steps = directory.load()[1]["league_steps"].tolist()
    assert train(out=directory.path, resume=True, steps=204_801).steps == 212_992
    assert len(set(snapshot_steps) - set(directory.load()[1]["league_steps"].tolist())) == 1  # One was evicted.
    assert [scenario.name for scenario in directory.read_settings()[1]] == ["sortie/duel", "sortie/generated-1x4"]
