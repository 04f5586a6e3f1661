"""`load_player`: names, settings, paths, entry points and errors."""

import os
import sys

import pytest
from helpers.own_bots import First

from flyer_agents.policy.network import NetworkShape, OptionNetwork
from flyer_agents.policy.storage import save_network
from flyer_env import FlyerError, Game, load_player
from flyer_env.bots import get_player_name, list_player_names
from flyer_env.rules import get_rule_set

MODULE = """
class Tuned:
    def __init__(self, seed=None, style="calm", depth="1"):
        self.built_with = seed, style, depth

    def act(self, view):
        return view.options()[0].action


class Fussy(Tuned):
    def __init__(self, style):
        self.style = {"calm": 0}[style]


class Idle:
    pass


NUMBER = 3
"""


@pytest.fixture
def directory(tmp_path, monkeypatch):
    """Return the working directory, which is on `sys.path` and contains the module `my_bots`."""
    (tmp_path / "my_bots.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("my_bots", None)


def record_actions(player):
    game, moves = Game("sortie/duel", 0), []
    while not game.over:
        moves.append(player.act(game.view()))
        game.step(moves[-1])
    return moves


@pytest.mark.parametrize("name", list_player_names())
def test_every_listed_player_is_deterministic_for_a_seed(name):
    assert record_actions(load_player(name, seed=1)) == record_actions(load_player(name, seed=1))


def test_built_in_names_ignore_case_and_seeds_matter():
    assert get_player_name(load_player("Random")) == "random"
    assert record_actions(load_player("random", 1)) != record_actions(load_player("random", 2))


def test_a_player_object_is_returned_unchanged():
    bot = First()
    assert load_player(bot, seed=1) is bot


def test_a_class_gets_its_settings_as_text_and_the_seed_if_it_takes_one(directory):
    assert load_player("my_bots:Tuned").built_with == (None, "calm", "1")
    assert load_player("my_bots:Tuned, Style = bold,depth=3", seed=4).built_with == (4, "bold", "3")
    assert isinstance(load_player("helpers.own_bots:First", seed=4), First)


def test_a_policy_loads_from_a_directory_or_file_whose_path_has_a_comma(directory, monkeypatch):
    run = directory / "run,size=2"
    run.mkdir()
    rules = get_rule_set("sortie")
    save_network(run / "policy.safetensors", OptionNetwork(NetworkShape.for_rules(rules, 16, 8), rules), {})
    monkeypatch.setenv("HOME", str(directory))
    sources = [run, run.name, f"~/{run.name}/policy.safetensors", f"{run},temperature=0"]
    assert len({tuple(record_actions(load_player(source))) for source in sources}) == 1
    assert load_player(f"{run.name},temperature=0.5").temperature == 0.5


def test_another_package_adds_a_name_through_an_entry_point(directory):
    assert "tuned" not in list_player_names()
    package = directory / "my_bots-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: my-bots\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[flyer_env.players]\ntuned = my_bots:Tuned\nlost = gone:Bot\n")
    os.utime(directory, (0, 0))  # Invalidates the listing, which is cached by modification time.
    assert "tuned" in list_player_names()
    assert load_player("tuned,style=bold", seed=2).built_with == (2, "bold", "1")
    with pytest.raises(FlyerError, match=r"cannot load the player 'lost': .*No module named 'gone'"):
        load_player("lost")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("scriptd", "unknown player 'scriptd'; did you mean 'scripted'"),
        ("", "unknown player"),
        ("runs/none", "no such run directory or file"),
        (".", "is not a run directory"),
        ("my_bots.py", "my_bots.py"),
        (3, "player must be a name, a path or an object"),
        (First, "player must be a name, a path or an object"),
        ("no_such_module:Bot", "No module named 'no_such_module'"),
        ("my_bots:Missing", "has no attribute 'Missing'"),
        ("my_bots:Idle", r"is not a player: .* `act\(view\)`"),
        ("my_bots:NUMBER", "is not a player"),
        ("builtins:dict", "is not a player"),
        ("my_bots:Tuned,stile=bold", "unknown setting 'stile'; did you mean 'style'"),
        ("random,seed=1", "unknown setting 'seed'"),
        ("my_bots:Fussy", "cannot start the player .* argument: 'style'"),
        ("my_bots:Fussy,style=wild", r"cannot start the player .*KeyError: 'wild' \(.*my_bots.py, line 12\)"),
    ],
)
def test_an_invalid_source_is_rejected_with_the_reason(directory, source, reason):
    with pytest.raises(FlyerError, match=reason):
        load_player(source)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("\ndef (", "SyntaxError"), ("\nimport numpi", "No module named 'numpi'"), ("\nint('x')", "ValueError")],
)
def test_an_import_error_reports_the_file_and_line(directory, text, reason):
    (directory / "my_bots.py").write_text(text)
    with pytest.raises(FlyerError, match=rf"cannot load the player 'my_bots:Bot': .*{reason}.*my_bots.py, line 2\)"):
        load_player("my_bots:Bot")


def test_an_invalid_seed_is_rejected():
    with pytest.raises(FlyerError, match="seed must be a non-negative integer, got -1"):
        load_player("random", seed=-1)
