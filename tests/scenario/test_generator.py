"""Generated scenarios."""

import numpy as np
import pytest

from flyer_agents.cli import main
from flyer_env import Game, ScenarioError, generate_scenario, load_scenario
from flyer_env.rules import RULE_SETS


@pytest.mark.parametrize("rules", RULE_SETS)
def test_generated_scenarios_are_distinct_symmetric_and_balanced_in_points(rules):
    scenarios = [generate_scenario(rules, seed) for seed in range(30)]
    scenarios += [generate_scenario(rules, 100 + size, size) for size in (4, 5, 20, 31, 32)]
    assert len({scenario.hash for scenario in scenarios}) == len(scenarios)
    assert [len(scenario.spec.armies[1]) for scenario in scenarios[30:]] == [4, 5, 20, 31, 32]
    for scenario in scenarios:
        spec = scenario.spec
        first, second = (sum(spec.units[entry.unit].points for entry in army) for army in spec.armies)
        assert first == pytest.approx(second, rel=0.15)
        assert all(any(spec.units[entry.unit].is_flyer for entry in army) for army in spec.armies)
        objectives = {spec.to_centred(*point) for point in spec.objectives}
        assert objectives == {(-x, -y) for x, y in objectives}
        assert np.array_equal(*scenario.terrain_features)


def test_name_function_and_exported_file_give_the_same_hash(tmp_path):
    generated = generate_scenario("zoom", np.int64(7), 24)
    assert (generated.name, generated.hash) == ("zoom/generated-7x24", load_scenario("Zoom/Generated-7X24").hash)
    assert main(["new", str(tmp_path / "copy.yaml"), "--from", generated.name]) == 0
    assert load_scenario(tmp_path / "copy.yaml").hash == generated.hash


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("zom", 1), "did you mean 'zoom'"),
        (("zoom", -1), "seed must be an integer from 0 .*, got -1"),
        (("zoom", 1.5), "seed must be an integer from 0 .*, got 1.5"),
        (("zoom", 1, 33), "size must be 4 to 32 detachments, got 33"),
        (("zoom", 1, 0), "size must be 4 to 32 detachments, got 0"),
    ],
)
def test_invalid_argument_reports_constraint(arguments, message):
    with pytest.raises(ScenarioError, match=message):
        generate_scenario(*arguments)


def test_position_accepts_generated_scenario_name():
    game = Game.from_dict({"scenario": "sortie/generated-3x5", "round": 1})
    assert game.scenario.hash == generate_scenario("sortie", 3, 5).hash
