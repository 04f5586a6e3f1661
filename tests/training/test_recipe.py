"""Loading recipes."""

import pytest
from helpers.training import TINY_RECIPE

from flyer_agents import train
from flyer_agents.training.recipe import list_builtin_recipes, load_recipe
from flyer_agents.training.run_directory import RunDirectory
from flyer_env import FlyerError, Game, load_scenario
from flyer_env.scenario import read_template


def test_paths_are_relative_to_the_recipe_and_scenarios_are_stored_in_the_run(tmp_path):
    (tmp_path / "other.yaml").write_text(read_template("sortie/raid"))
    train(TINY_RECIPE, out=tmp_path / "old")
    (tmp_path / "recipe.yaml").write_text(
        "scenario: sortie/duel\nother_scenarios: [other.yaml, sortie/generated-4]\nstart: old\n"
        "opponent: old,level=easy\nsteps: 256\ngames: 32\nrollout: 8\nevaluations: 1\nevaluation_games: 2\n"
    )
    assert load_recipe(tmp_path / "recipe.yaml").start == str(tmp_path / "old")
    train(tmp_path / "recipe.yaml", out=tmp_path / "run")
    (tmp_path / "other.yaml").unlink()
    assert train(out=tmp_path / "run", resume=True, steps=512).steps == 512
    stored_hashes = [scenario.hash for scenario in RunDirectory(tmp_path / "run").read_settings()[1]]
    assert stored_hashes == [load_scenario(f"sortie/{name}").hash for name in ("duel", "raid", "generated-4")]


def test_recipe_error_reports_its_line(tmp_path):
    (tmp_path / "recipe.yaml").write_text("minutes: 2\nentropi: 0.1\n")
    with pytest.raises(FlyerError, match=r"recipe\.yaml, line 2.*did you mean 'entropy'"):
        load_recipe(tmp_path / "recipe.yaml")


@pytest.mark.parametrize("name", list_builtin_recipes())
def test_builtin_recipes_load(name):
    assert not Game(load_recipe(name).scenario).over
