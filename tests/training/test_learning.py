"""Short training runs that must improve the policy."""

import pytest
from helpers.training import TINY_RECIPE

from flyer_agents import match, train
from flyer_agents.training.run_directory import RunDirectory
from flyer_env import load_player


@pytest.mark.slow
def test_training_beats_a_fixed_opponent(tmp_path):
    run = train("quick", out=tmp_path, opponent="greedy", steps=300_000, threads=1, evaluations=1)
    assert match(run, "greedy", "sortie/duel", 400).score > 0.7
    assert not RunDirectory(tmp_path).load()[1]["league_steps"].numel()


@pytest.mark.slow
def test_policy_trains_and_plays_without_previews(tmp_path):
    run = train("quick", out=tmp_path, previews=False, steps=300_000, threads=1, evaluations=1)
    assert not load_player(run).needs_previews
    assert match(run, "random", "sortie/duel", 400).score > 0.7
    assert match(run, "random", "sortie/battle", 2).games == 2


@pytest.mark.slow
def test_self_play_learns_to_beat_greedy(tmp_path):
    before = train(TINY_RECIPE, out=tmp_path / "before", learning_rate=1e-9)
    after = train("quick", out=tmp_path / "after", steps=300_000, threads=1, evaluations=1)
    assert match(before, "greedy", "sortie/duel", 400).score < 0.5
    assert match(after, "greedy", "sortie/duel", 400).score > 0.7


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["zoom/duel", "dogfight/duel"])
def test_self_play_learns_in_the_other_rule_sets(tmp_path, scenario):
    run = train("quick", scenario=scenario, out=tmp_path, steps=150_000, evaluations=1, evaluation_games=2)
    assert match(run, "random", scenario, 200).score > 0.8
