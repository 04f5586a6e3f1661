import json
import subprocess
import sys

import pytest

from flyer_agents.cli import main
from flyer_env import builtin_scenarios, load_scenario


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_list_names_every_scenario_player_and_recipe(capsys):
    assert main(["list"]) == 0
    assert {*builtin_scenarios(), "scripted,", "default,"} <= set(capsys.readouterr().out.split())


def test_a_new_scenario_passes_its_check_and_plays(capsys):
    assert main(["new", "mine.yaml"]) == main(["check", "mine.yaml"]) == 0
    assert load_scenario("mine.yaml").hash in capsys.readouterr().out
    assert main(["match", "scripted", "random", "--scenario", "mine.yaml", "--games", "20"]) == 0
    assert "with army B" in capsys.readouterr().out


def test_new_copies_a_built_in_and_never_overwrites(tmp_path, capsys):
    assert main(["new", "mine.yaml", "--from", "sortie/raid"]) == 0
    assert main(["new", "mine.yaml"]) == 1
    assert "already exists" in capsys.readouterr().err
    assert load_scenario("mine.yaml").hash == load_scenario("sortie/raid").hash


def test_match_prints_only_json(capsys):
    assert (
        main(["match", "greedy", "random", "--scenario", "sortie/duel", "--games", "50", "--seed", "3", "--json"]) == 0
    )
    result = json.loads(capsys.readouterr().out)
    assert result["wins"] + result["draws"] + result["losses"] == result["games"] == 50
    assert result["interval"][0] < result["score"] <= result["interval"][1]
    assert (result["seed"], result["scenario"]["hash"]) == (3, load_scenario("sortie/duel").hash)


def test_train_makes_a_player_for_match(capsys):
    assert main(["train", "quick", "--steps", "100", "--threads", "1"]) == 0
    assert "Against scripted" in capsys.readouterr().out
    assert main(["match", "runs/sortie-duel-1,temperature=1", "random", "--games", "2"]) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("match scripted scriptd", "did you mean 'scripted'"),
        ("match . random", "not a run directory"),
        ("match random random --games 3", "even number"),
        ("match random random --seed -1", "seed must be a non-negative integer"),
        ("match random random --scenario missing.yaml", "missing.yaml"),
        ("check sortie/dual", "did you mean 'sortie/duel'"),
        ("new no/such/directory.yaml", "No such file"),
        ("train quik", "did you mean 'quick'"),
        ("train --minutes 0", "minutes"),
        ("train --resume", "no run in runs/"),
    ],
)
def test_invalid_input_prints_one_error_line(arguments, message, capsys):
    assert main(arguments.split()) == 1
    output = capsys.readouterr()
    assert message in output.err
    assert (output.out, output.err.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("program", "excluded_module"),
    [
        ("import flyer_env, gymnasium; gymnasium.make('Flyer-v0').reset(seed=0)", "torch"),
        ("from flyer_agents.cli import main; main(['match', 'greedy', 'random', '--games', '2'])", "torch"),
        ("from flyer_agents.cli import build_parser; build_parser().format_help()", "numpy"),
    ],
)
def test_slow_libraries_load_only_when_needed(program, excluded_module):
    check = f"{program}; import sys; sys.exit({excluded_module!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
