import numpy as np
import pytest
from helpers.training import TINY_RECIPE, collect_rollouts

from flyer_agents.training.env_groups import MatchupSampler
from flyer_agents.training.league import League
from flyer_env import load_player, load_scenario
from flyer_env.core.limits import MAX_ARMY

GAMES, DEPLOYMENT_DECISIONS = 64, 22  # Enough decisions for both sides to deploy, and for nobody to move.


def simulate_deployment(**probabilities):
    """Return the ground detachments' `x` for the randomised side and the other, and the trainable fraction."""
    scenario = load_scenario("sortie/skirmish")
    recipe = TINY_RECIPE.with_settings(games=GAMES, rollout=DEPLOYMENT_DECISIONS, **probabilities)
    network = load_player("champion").get_network(scenario.rule_set)
    collector, buffer = collect_rollouts(MatchupSampler(recipe, [scenario], League(1), None), network, from_start=True)
    batch = collector.groups[0].batch
    x, games = batch.states["units"]["x"].reshape(GAMES, 2, MAX_ARMY)[..., 4:10] / 30, np.arange(GAMES)
    own_frame = x * np.array([1, -1])[:, None]
    return own_frame[games, games % 2], own_frame[games, 1 - games % 2], buffer.is_trainable.mean()


def test_banded_side_deploys_within_a_randomly_centred_band():
    randomized, unconstrained, trainable_fraction = simulate_deployment(random_deployments=0, shifted_deployments=1)
    assert np.ptp(randomized, axis=1).max() < 0.8
    assert randomized.mean(axis=1).min() < -0.5 < 0.5 < randomized.mean(axis=1).max()
    assert unconstrained.mean(axis=1).std() < randomized.mean(axis=1).std() / 2
    assert trainable_fraction == pytest.approx(1 - 6 / DEPLOYMENT_DECISIONS)


def test_random_side_deploys_across_the_board():
    randomized, _, trainable_fraction = simulate_deployment(random_deployments=1, shifted_deployments=1)
    assert np.ptp(randomized, axis=1).mean() > 1.2
    assert trainable_fraction < 1 - 6 / DEPLOYMENT_DECISIONS


def test_all_decisions_are_trainable_without_randomisation():
    assert simulate_deployment(random_deployments=0, shifted_deployments=0)[2] == 1
