"""Names that are both a built-in and a user's path."""

import os
import shutil
from pathlib import Path

import gymnasium
import pytest
from helpers.training import TINY_RECIPE

from flyer_agents import match, train
from flyer_agents.cli import main
from flyer_agents.training.recipe import load_recipe
from flyer_env import FlyerError, Game, ScenarioError, load_player, load_scenario
from flyer_env.bots import get_player_name
from flyer_env.scenario import read_template

RUN = Path(__file__).parents[1] / "stored" / "data" / "run-v1"
RECIPE = TINY_RECIPE.with_settings(steps=256, evaluations=1, evaluation_games=2)


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["champion", "Scripted", "champion-v1"])
@pytest.mark.parametrize("is_directory", [True, False])
def test_an_ambiguous_player_is_rejected_with_both_spellings(name, is_directory):
    builtin_name = get_player_name(load_player(name))
    if is_directory:
        shutil.copytree(RUN, name)
    else:
        shutil.copy(RUN / "policy.safetensors", name)
    for source in (name, f"{name},route=avoid"):
        with pytest.raises(FlyerError, match=rf"ambiguous: write builtin:{name} .* or \./{name} "):
            load_player(source)
    assert get_player_name(load_player(f"builtin:{name},route=avoid")) == f"{builtin_name},route=avoid"
    assert get_player_name(load_player(f"./{name}")) == get_player_name(load_player(Path(name)))
    assert get_player_name(load_player(f"./{name}")).startswith(f"{name}@")


def test_a_path_without_a_loadable_file_is_not_ambiguous():
    for name in ("champion", "quick", "sortie/duel"):
        Path(name).mkdir(parents=True)
    Path("greedy").write_text("notes")
    assert [get_player_name(load_player(name)) for name in ("champion", "greedy")] == ["champion-v3", "greedy"]
    assert load_scenario(load_recipe("quick").scenario).name == "sortie/duel"


@pytest.mark.parametrize("name", ["sortie/duel", "sortie/generated-1"])
def test_an_ambiguous_scenario_is_rejected(name):
    Path("sortie").mkdir()
    Path(name).write_text(read_template("sortie/raid"))
    with pytest.raises(ScenarioError, match=f"ambiguous: write builtin:{name} "):
        load_scenario(name)
    assert load_scenario(f"builtin:{name}").name == name
    assert load_scenario(f"./{name}").hash == load_scenario("sortie/raid").hash
    game = Game(f"builtin:{name}", seed=0)
    assert Game.from_dict(game.to_dict()).scenario.hash == game.scenario.hash


def test_an_ambiguous_recipe_is_rejected():
    Path("quick").write_text("seed: 7\n")
    with pytest.raises(FlyerError, match="ambiguous: write builtin:quick "):
        load_recipe("quick")
    assert [load_recipe(source).seed for source in ("builtin:quick", "./quick", Path("quick"))] == [0, 7, 7]


def test_a_recipes_names_are_resolved_in_its_own_directory():
    shutil.copytree(RUN, "champion-v2")
    assert get_player_name(load_player(load_recipe("champion-zoom").start)) == "champion-v2"
    Path("recipe.yaml").write_text("start: ./champion-v2\n")
    assert get_player_name(load_player(load_recipe("recipe.yaml").start)).startswith("champion-v2@")
    Path("recipe.yaml").write_text("start: champion-v2\n")
    with pytest.raises(FlyerError, match="ambiguous"):
        load_recipe("recipe.yaml")


@pytest.mark.slow
def test_a_run_named_after_a_builtin_trains_resumes_and_plays_as_itself():
    run = train(RECIPE, out="scripted", opponent="scripted")
    assert os.fspath(run) == "./scripted"
    assert train(out="scripted", resume=True, steps=512).steps == 512
    assert match(run, "random", "sortie/duel", 2).players[0].startswith("scripted@")
    assert train(RECIPE, out="fine-tuned", start=Path("scripted")).steps == 256


@pytest.mark.slow
def test_defaults_mean_the_builtin(monkeypatch):
    for name in ("champion", "scripted"):
        shutil.copytree(RUN, name)
    Path("sortie").mkdir()
    for name in ("sortie/skirmish", "default"):
        Path(name).write_text("not YAML: [")
    assert Game().scenario.name == "sortie/skirmish"
    gymnasium.make("flyer_env:Flyer-v0").reset(seed=0)
    assert train(out="run", **RECIPE.model_dump(exclude={"scenario"})).steps == 256
    assert main(["match", "random", "greedy", "--games", "2", "--workers", "1"]) == 0
    opponents = []
    monkeypatch.setattr("flyer_agents.cli.play.run", lambda parsed: opponents.append(load_player(parsed.opponent)))
    assert main(["play"]) == 0
    assert get_player_name(opponents[0]) == "champion-v3"
