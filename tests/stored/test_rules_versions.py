"""Datasets, positions and runs that were stored under version 1 of the rules."""

import json
import random
import shutil
from pathlib import Path

import pytest

from flyer_agents import Dataset, train
from flyer_env import FlyerError, Game, load_scenario

DATA = Path(__file__).parent / "data"
CHANGED_RULES = ("zoom", "dogfight")


@pytest.mark.slow
@pytest.mark.parametrize("rules", CHANGED_RULES)
def test_dataset_games_replay_under_their_stored_rules_version(rules):
    dataset = Dataset(DATA / f"selfplay-{rules}-rules-v1")
    for game in range(dataset.manifest.games):
        replay, row = dataset.replay(game), dataset.row(game)
        assert replay.rules_version == 1
        assert replay.score == pytest.approx((row["score_0"], row["score_1"]))
    assert load_scenario(f"{rules}/raid").rules_version == 2


@pytest.mark.parametrize("rules", CHANGED_RULES)
def test_stored_position_of_each_decision_loads_and_plays_to_the_end(rules):
    lines = (DATA / f"positions-{rules}-rules-v1.jsonl").read_text(encoding="utf-8").splitlines()
    rng, loaded_decisions = random.Random(0), set()
    for stored in map(json.loads, lines):
        game = Game.from_dict(stored["position"])
        assert (game.decision, game.side) == (stored["decision"], stored["side"])
        assert game.score == pytest.approx(stored["score"])
        assert [unit.wounds for unit in game.units.values()] == stored["wounds"]
        loaded_decisions.add(game.decision)
        while not game.over:
            game.step(rng.choice(game.mask.nonzero()[0]))
    assert loaded_decisions == set(game.scenario.rule_set.decisions)


@pytest.mark.parametrize("rules", CHANGED_RULES)
def test_stored_run_resumes(rules, tmp_path):
    run_directory = shutil.copytree(DATA / f"run-{rules}-rules-v1", tmp_path / "run")
    resumed = train(out=run_directory, resume=True, steps=204_801)
    assert (resumed.scores[0]["steps"], resumed.steps) == (204_800, 212_992)


def test_newer_rules_version_is_rejected():
    with pytest.raises(FlyerError, match="versions 1 to 2, got 3; upgrade"):
        load_scenario("zoom/duel").with_rules_version(3)
