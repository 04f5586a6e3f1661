import hashlib
import json

import pytest

from flyer_agents import evaluate
from flyer_agents.arena import evaluate as module
from flyer_agents.cli import main
from flyer_agents.training.env_groups import FIRST_GENERATED_SEED
from flyer_agents.training.recipe import load_recipe
from flyer_env import FlyerError, load_scenario
from flyer_env.rules import RULE_SETS

SUITE = module.SUITE


@pytest.fixture(autouse=True)
def use_short_suite(monkeypatch):
    short = SUITE._replace(built_in=("skirmish",), generated=dict.fromkeys(RULE_SETS, (102, 107)), games=20)
    monkeypatch.setattr(module, "SUITE", short)


def test_the_suite_is_frozen():
    names = [name for rules in RULE_SETS for row in SUITE.get_scenario_rows(rules).values() for name in row]
    content = json.dumps([SUITE, [load_scenario(name).hash for name in names]])
    assert (SUITE.name, hashlib.sha256(content.encode()).hexdigest()[:12]) == ("suite-v1", "54e35590aede")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_battle_and_generated_scenarios_are_held_out(rules):
    recipe = load_recipe(f"champion-{rules}")
    assert f"{rules}/battle" not in (recipe.scenario, *recipe.other_scenarios)
    assert max(SUITE.generated[rules]) < FIRST_GENERATED_SEED


def test_evaluate_is_deterministic_and_overall_is_the_mean_of_the_rows():
    result = evaluate("scripted", "dogfight", workers=1)
    assert result == evaluate("scripted", ["dogfight"], workers=1)
    cells = {(cell.scenarios, cell.opponent): cell.score for cell in result.results}
    assert [*cells] == [(row, opponent) for row in ("skirmish", "generated", "overall") for opponent in SUITE.opponents]
    for opponent in SUITE.opponents:
        first, second, overall = (cells[row, opponent] for row in ("skirmish", "generated", "overall"))
        assert (first.games, second.games, overall.games) == (20, 20, 40)
        assert overall.score == pytest.approx((first.score + second.score) / 2)
    assert cells["overall", "greedy"].score > cells["overall", "champion-v1"].score


@pytest.mark.slow
def test_a_policy_is_evaluated_on_its_own_rules_and_a_bot_on_all(request, tmp_path, capsys):
    policy = request.config.rootpath / "tests/stored/data/run-v1"
    assert main(["evaluate", str(policy), "--workers", "1", "--json", "--out", str(tmp_path)]) == 0
    assert {cell["rules"] for cell in json.loads(capsys.readouterr().out)["results"]} == {"sortie"}
    assert {path.name for path in tmp_path.iterdir()} == {"evaluate.json", "evaluate.csv", "evaluate.png"}
    assert {cell.rules for cell in evaluate("random", workers=1).results} == set(RULE_SETS)


@pytest.mark.parametrize(("rules", "message"), [("zom", "did you mean 'zoom'"), (["zoom", "zoom"], "2 times")])
def test_invalid_rule_sets_are_rejected(rules, message):
    with pytest.raises(FlyerError, match=message):
        evaluate("scripted", rules)
