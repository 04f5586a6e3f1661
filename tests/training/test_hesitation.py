import pytest
import torch
from helpers.training import TINY_RECIPE, collect_rollouts

from flyer_agents.policy.network import NetworkShape, OptionNetwork
from flyer_agents.training.env_groups import MatchupSampler
from flyer_agents.training.league import League
from flyer_env import load_scenario


@pytest.fixture(scope="module", params=["dogfight/skirmish", "sortie/skirmish"])
def rollout(request):
    """Return an untrained network, its first decisions as a minibatch, and the mask of the biased side's decisions."""
    scenario = load_scenario(request.param)
    rules = scenario.rule_set
    network = OptionNetwork(NetworkShape.for_rules(rules, 8, 8, surroundings=True), rules)
    recipe = TINY_RECIPE.with_settings(games=128, rollout=90, hesitation=1, random_deployments=0, shifted_deployments=0)
    _, buffer = collect_rollouts(MatchupSampler(recipe, [scenario], League(1), None), network, from_start=True)
    buffer.compute_advantages(network.estimate_values, 1, 1)
    [batch] = buffer.get(len(buffer.trainable_indices))
    return network, batch, buffer.sides[:-1].ravel()[buffer.trainable_indices] != buffer.trainable_indices % 2


def test_bias_affects_only_one_sides_flyer_timing(rollout):
    network, batch, is_biased = rollout
    packed, shape = batch.observations.packed, network.shape
    rows = packed.rows[packed.offsets + batch.actions].numpy()
    option = dict(zip(shape.option_features, rows.T > 0, strict=True))
    context = dict(zip(shape.context_features, packed.context.numpy().T > 0, strict=True))
    timing = option["role_flyer"] & (context["decision_deploy"] | context["decision_entry"])
    declines = option["declines"]
    assert declines[timing & is_biased].mean() > 0.25 > 0.1 > declines[timing & ~is_biased].mean()
    others = [declines[~timing & side].mean() for side in (is_biased, ~is_biased)]
    assert others[0] == pytest.approx(others[1], abs=0.04)


def test_stored_log_probabilities_include_the_bias(rollout):
    network, batch, _ = rollout
    with torch.no_grad():
        log_probs = batch.observations.compute_log_probs(network)[batch.observations.packed.offsets + batch.actions]
    torch.testing.assert_close(log_probs, batch.old_log_prob, atol=1e-3, rtol=0)
