"""The league, and the sampling of opponents and scenarios."""

from collections import Counter

import numpy as np
import pytest
import torch
from helpers.training import TINY_RECIPE, collect_rollouts, read_metric

from flyer_agents import train
from flyer_agents.policy.network import NetworkShape, OptionNetwork
from flyer_agents.training.env_groups import FIRST_GENERATED_SEED, MatchupSampler
from flyer_agents.training.league import League
from flyer_agents.training.run_directory import RunDirectory
from flyer_env import load_player, load_scenario
from flyer_env.rules import get_rule_set

SORTIE = get_rule_set("sortie")


def build_untrained_network():
    return OptionNetwork(NetworkShape.for_rules(SORTIE, 8, 8, surroundings=True), SORTIE)


def build_league(*scores, size=8):
    league = League(size)
    for steps, score in enumerate(scores):
        league.add(build_untrained_network(), steps, score)
    return league


def test_snapshots_are_sampled_by_loss_rate():
    league, rng = build_league(0.2, 0.6, 1.0), np.random.default_rng(0)
    counts = Counter(league.sample_snapshot(rng).steps for _ in range(4000))
    assert counts[0] / counts[1] == pytest.approx(4, rel=0.15)
    assert 0 < counts[2] < 40


def test_full_league_evicts_the_weakest_snapshot():
    assert [snapshot.steps for snapshot in build_league(0.4, 0.9, 0.6, 0.5, size=3).snapshots] == [0, 2, 3]


def test_snapshot_is_independent_of_its_source_network():
    league, network = League(1), build_untrained_network()
    league.add(network, 0)
    torch.nn.init.zeros_(network.option_encoder.weight)
    assert league.snapshots[0].player.network.option_encoder.weight.any()


@pytest.mark.slow
@pytest.mark.parametrize("learner_is_stronger", [True, False])
def test_results_are_credited_to_the_learner(learner_is_stronger):
    networks = [build_untrained_network(), load_player("champion").get_network(SORTIE)]
    league = League(1)
    league.add(networks[not learner_is_stronger], 0)
    recipe = TINY_RECIPE.with_settings(league=1, games=64, rollout=128)
    collect_rollouts(
        MatchupSampler(recipe, [load_scenario("sortie/duel")], league, None), networks[learner_is_stronger], 6
    )
    assert league.snapshots[0].score > 0.65 if learner_is_stronger else league.snapshots[0].score < 0.35


def test_opponent_decisions_are_played_but_not_trainable():
    recipe, duel = TINY_RECIPE.with_settings(rollout=200, tables=2), load_scenario("sortie/duel")
    collector, buffer = collect_rollouts(
        MatchupSampler(recipe, [duel], League(1), load_player("scripted", 0)), build_untrained_network(), 1
    )
    learners_seats = 1 - np.arange(recipe.games) % 2
    assert np.array_equal(buffer.is_trainable, buffer.sides[:-1] == learners_seats)
    assert (collector.winners == learners_seats)[buffer.dones].mean() < 0.2


def test_sparring_divides_groups_among_opponent_league_and_self_play():
    recipe, league = TINY_RECIPE.with_settings(opponent="greedy", sparring=0.25, league=0.5), build_league(0.5)
    matchups, rng = MatchupSampler(recipe, [], league, load_player("greedy")), np.random.default_rng(0)
    counts = Counter(matchups.sample_opponent(rng)[0] for _ in range(4000))
    frequencies = [counts[entry] / 4000 for entry in (matchups.opponent, league.snapshots[0].player, None)]
    assert frequencies == pytest.approx([0.25, 0.375, 0.375], abs=0.025)


def test_run_with_sparring_has_a_league(tmp_path):
    train(TINY_RECIPE, out=tmp_path, opponent="greedy", sparring=0.5, league=0.5)
    assert RunDirectory(tmp_path).load()[1]["league_steps"].tolist() == [256, 512, 768, 1024]


@pytest.mark.slow
def test_groups_resample_generated_scenarios_from_training_seeds():
    named = [load_scenario("sortie/duel"), load_scenario("sortie/raid")]
    matchups, rng = (
        MatchupSampler(TINY_RECIPE.with_settings(generated=0.5), named, League(1), None),
        np.random.default_rng(0),
    )
    names = [matchups.sample_scenario(rng).name for _ in range(60)]
    seeds = [int(name.split("-")[1].split("x")[0]) for name in names if "generated" in name]
    assert 20 < len(set(seeds)) == len(seeds) < 40
    assert min(seeds) >= FIRST_GENERATED_SEED
    assert {"sortie/duel", "sortie/raid"} < set(names)

    matchups = MatchupSampler(
        TINY_RECIPE.with_settings(generated=1, games=2, tables=1, rollout=1500), named, League(1), None
    )
    before, after = (
        collect_rollouts(matchups, build_untrained_network(), count)[0].groups[0].batch.scenario for count in (0, 3)
    )
    assert before.name != after.name


@pytest.mark.slow
def test_resuming_restores_the_league(tmp_path):
    def read_league():
        network, state, _ = RunDirectory(tmp_path).load()
        (restored := League(8)).load_state(state, network)
        return [
            (entry.steps, entry.score, entry.player.network.option_encoder.weight.sum().item())
            for entry in restored.snapshots
        ]

    train(TINY_RECIPE, out=tmp_path, rollout=128, steps=5 * 4096, league=1)
    first = read_league()
    assert [steps for steps, _, _ in first] == [4096 * update for update in range(1, 6)]
    assert len({weights for _, _, weights in first}) == 5
    assert {score for _, score, _ in first} != {0.5}
    train(out=tmp_path, resume=True, steps=5 * 4096)
    assert read_league() == first
    train(out=tmp_path, resume=True, steps=6 * 4096)
    assert [(steps, weights) for steps, _, weights in read_league()[:5]] == [(entry[0], entry[2]) for entry in first]
    assert read_metric(tmp_path, "league/worst_score")
