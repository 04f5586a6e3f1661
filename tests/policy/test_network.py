from itertools import product

import numpy as np
import pytest
import torch

from flyer_agents.policy.network import NetworkShape, OptionNetwork, compute_log_probabilities
from flyer_agents.policy.option_scores import compute_option_scores, compute_scores_unfused
from flyer_agents.policy.packing import get_feature_names, pack_decisions, sample_options
from flyer_env import Batch


@pytest.fixture
def batch():
    batch, rng = Batch("sortie/raid", 16, seed=0), np.random.default_rng(0)
    for _ in range(70):
        batch.step((rng.random(batch.mask.shape) + batch.mask).argmax(axis=1))
    return batch


def pack_games(batch, games, previews=True):
    return pack_decisions(batch.scenario.rule_set, [(batch.buffers, games)], previews)


def build_network(batch, **changes):
    rules = batch.scenario.rule_set
    return OptionNetwork(NetworkShape.for_rules(rules, 16, 8).model_copy(update=changes), rules)


def test_packing_keeps_the_legal_rows_of_the_selected_games(batch):
    games = np.array([11, 2, 5])
    packed = pack_games(batch, games)
    assert np.array_equal(packed.rows, batch.observation["previews"][games][batch.mask[games]])
    assert packed.segment_ids.tolist() == np.nonzero(batch.mask[games])[0].tolist()
    assert packed.segment_ids[packed.offsets].tolist() == [0, 1, 2]


@pytest.mark.parametrize("previews", [True, False])
def test_context_columns_match_their_names(batch, previews):
    rules, observation = batch.scenario.rule_set, batch.observation
    context = dict(
        zip(
            get_feature_names(rules, previews, False)[0],
            pack_games(batch, np.arange(16), previews).context.T,
            strict=True,
        )
    )
    game, units, summary, rows = (
        dict(zip(rules.features[key].names, np.moveaxis(observation[key], -1, 0), strict=True))
        for key in ("game", "units", "summary", "previews")
    )
    expected = game | {f"acting_{name}": (column * units["acting"]).sum(1) for name, column in units.items()}
    for army, army_index in (("own", 0), ("enemy", 1)):
        if previews:
            expected |= {f"{army}_{name}": column[:, army_index] for name, column in summary.items()}
            continue
        for role, (name, column) in product(rules.roles, units.items()):
            expected[f"{army}_{role}_{name}"] = (
                (column * units[f"role_{role}"]).reshape(16, 2, -1)[:, army_index].sum(1)
            )
    if previews:
        expected |= {f"highest_{name}": row.max(1, where=batch.mask, initial=-99) for name, row in rows.items()}
    assert expected["acting_value"].any()
    assert context.keys() == expected.keys()
    assert all(np.allclose(context[name], expected[name], atol=1e-5) for name in expected)


def test_batches_of_different_scenarios_are_concatenated(batch):
    other, games = Batch("sortie/battle", 4, seed=0), np.arange(3)
    both = pack_decisions(batch.scenario.rule_set, [(batch.buffers, games), (other.buffers, games)])
    first, second = pack_games(batch, games), pack_games(other, games)
    assert torch.equal(both.context, torch.cat([first.context, second.context]))
    assert torch.equal(both.rows, torch.cat([first.rows, second.rows]))
    assert torch.equal(both.offsets[3:], second.offsets + len(first.rows))


def test_log_probabilities_are_a_softmax_within_each_segment(batch):
    packed = pack_games(batch, np.arange(16))
    scores = torch.linspace(-300, 300, len(packed.rows))
    expected = torch.cat([segment.log_softmax(0) for segment in scores.tensor_split(packed.offsets[1:])])
    assert torch.allclose(compute_log_probabilities(scores, packed), expected, atol=1e-4)


def test_scores_are_independent_of_the_batch(batch):
    network, packed = build_network(batch), pack_games(batch, np.arange(16))
    alone = network(pack_games(batch, np.array([7])))
    assert torch.allclose(network(packed)[packed.segment_ids == 7], alone, atol=1e-4)


def test_network_ignores_features_added_after_its_creation(batch):
    names = batch.scenario.rule_set.features["previews"].names
    network, packed = build_network(batch, option_features=names[:-1]), pack_games(batch, np.arange(16))
    before = network(packed)
    packed.rows[:, -1] += 5
    assert torch.equal(network(packed), before)
    packed.rows[:, -2] += 5
    assert not torch.equal(network(packed), before)


@pytest.mark.parametrize(
    ("temperature", "frequencies"), [(1, [1 / 6, 3 / 6, 2 / 6]), (0.5, [1 / 14, 9 / 14, 4 / 14]), (0, [0, 1, 0])]
)
def test_options_are_sampled_from_the_softmax(temperature, frequencies):
    scores = np.tile(np.log([1, 3, 2], dtype=np.float32), 4200)
    uniform_samples = (np.arange(4200) + 0.5) / 4200
    options, probabilities = sample_options(scores, np.arange(4200) * 3, uniform_samples, float(temperature))
    assert probabilities == pytest.approx(np.tile(frequencies, 4200), abs=1e-5)
    assert np.bincount(options, minlength=3) / 4200 == pytest.approx(frequencies, abs=1e-3)


@pytest.mark.parametrize("width", [8, 32])
def test_fused_kernel_matches_unfused_scores_and_gradients(batch, width):
    packed, rng = pack_games(batch, np.arange(16)), torch.Generator().manual_seed(0)
    options, features = packed.rows.shape
    projected = torch.randn(options, width, generator=rng, requires_grad=True)
    weights = torch.randn(16, features + 2 * width, generator=rng, requires_grad=True)
    score_gradients, results = torch.randn(options, generator=rng), []
    for score in (compute_option_scores, compute_scores_unfused):
        scores = score(packed, packed.rows, projected, weights)
        results.append((scores, *torch.autograd.grad(scores, (projected, weights), score_gradients)))
    assert type(results[0][0].grad_fn) is not type(results[1][0].grad_fn)
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_state_dict_uses_the_stored_names_in_their_original_order(batch):
    source, target = (torch.nn.ModuleDict({"network": build_network(batch)}) for _ in range(2))
    state = source.state_dict()
    submodules = dict.fromkeys(key.split(".")[1] for key in state if key.endswith(".weight"))
    assert [*submodules] == ["habits", "situation", "adjustments", "option", "critic"]
    target.load_state_dict(state)
    torch.testing.assert_close(target.state_dict(), state, atol=0, rtol=0)
