import gymnasium
import pytest

from flyer_agents import match
from flyer_agents.cli import build_parser
from flyer_agents.policy.champion import LATEST_VERSION, get_weights_path
from flyer_agents.policy.storage import load_network
from flyer_agents.training.recipe import Recipe, load_recipe
from flyer_env import FlyerError, load_player
from flyer_env.bots import get_player_name
from flyer_env.rules import RULE_SETS


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("scenario", ["skirmish", "raid"])
def test_champion_beats_scripted(rules, scenario):
    assert match("champion", "scripted", f"{rules}/{scenario}", 400).verdict == 1


@pytest.mark.parametrize("rules", RULE_SETS)
def test_weights_file_is_small_and_records_its_recipe(rules):
    file = get_weights_path(LATEST_VERSION, rules)
    notes, recipe = load_network(file)[1], load_recipe(f"champion-{rules}")
    assert file.stat().st_size < 2e6
    assert Recipe(**notes["recipe"]).model_dump() == recipe.model_dump()
    assert 0 <= notes["steps"] - recipe.steps < recipe.games * recipe.rollout


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_each_level_loses_to_the_next_higher_level(rules):
    for lower, higher in (("easy", "medium"), ("medium", "hard")):
        result = match(f"champion,level={lower}", f"champion,level={higher}", f"{rules}/skirmish", 300)
        assert result.verdict == -1


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_champion_beats_the_first_version(rules):
    result = match("champion", "champion-v1", f"{rules}/skirmish", 400)
    assert (result.players, result.verdict) == (("champion-v3", "champion-v1"), 1)


def test_level_applies_to_any_policy_and_appears_in_its_name(request):
    assert (
        get_player_name(load_player("Champion"))
        == get_player_name(load_player("champion-v3,level=hard"))
        == "champion-v3"
    )
    assert get_player_name(load_player("champion,level=Easy")) == "champion-v3,level=easy"
    assert get_player_name(load_player("champion,temperature=0.5")) == "champion-v3,temperature=0.5"
    stored = load_player(f"{request.config.rootpath}/tests/stored/data/run-v1,level=easy")
    assert stored.temperature == load_player("champion,level=easy").temperature > 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("level=eazy", "did you mean 'easy'"),
        ("level=easy,temperature=1", "not both"),
        ("temperature=-1", "finite number >= 0"),
    ],
)
def test_invalid_settings_are_rejected(settings, message):
    with pytest.raises(FlyerError, match=message):
        load_player(f"champion,{settings}")


def test_champion_is_an_env_opponent_and_the_browser_default():
    env = gymnasium.make("flyer_env:Flyer-v0", scenario="dogfight/skirmish", opponent="champion")
    (_, info), terminated = env.reset(seed=0), False
    env.action_space.seed(0)
    while not terminated:
        _, reward, terminated, _, info = env.step(env.action_space.sample(mask=info["action_mask"]))
    assert reward == -1
    assert build_parser().parse_args(["play"]).opponent == "champion"
