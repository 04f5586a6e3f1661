"""No command overwrites a file, loses a result to a failed write, or prints a control character."""

import errno
import json
import os
from pathlib import Path

import pytest
from helpers.arena_bots import NamedBot

from flyer_agents import match, tournament
from flyer_agents.arena.reporting import plots
from flyer_agents.cli import arena_options, main
from flyer_env import FlyerError, Game, load_scenario
from flyer_env.support.outputs import OutputWarning
from flyer_env.viewer.backends import html
from flyer_env.viewer.backends.text import render_text
from flyer_env.viewer.replay import load_replay, record_replay

DUEL = "sortie/duel"
OPTIONS = f"--scenario {DUEL} --games 2 --workers 1"
DATASET = Path(__file__).parent.parent / "stored" / "data" / "selfplay-v1"
ESCAPE = "\x1b[2j\x9b"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record_replay(DUEL, 0, []).save("game.replay")


def raise_disk_full(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("is_symlink", [False, True])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("replay game.replay --html page.html", "page.html"),
        ("replay game.replay --gif game.gif --html page.html", "page.html"),
        ("replay game.replay --gif game.gif", "game.gif"),
        ("new", "scenario.yaml"),
        ("extract DATASET 0", "game-0.replay"),
        ("match BOT random --replays .", "game-001.replay"),
        ("tournament BOT --out .", "ratings.csv"),
        ("sweep rounds 1 2 --player BOT --out .", "sweep.png"),
        (f"compare {DUEL}:A {DUEL}:B --pilot BOT --out .", "compare.json"),
        ("skills BOT --out .", "skills.png"),
        ("evaluate BOT --out .", "evaluate.csv"),
    ],
)
def test_an_existing_output_is_rejected_before_any_work(command, name, is_symlink, capsys):
    path = Path(name)
    if is_symlink:
        path.symlink_to("missing")
    else:
        path.write_text("mine")
    substitutions = {"BOT": "helpers.own_bots:Raises", "DATASET": str(DATASET)}
    assert main([substitutions.get(word, word) for word in command.split()]) == 1
    assert f"{name} already exists" in capsys.readouterr().err
    assert set(os.listdir()) == {"game.replay", name}
    assert path.is_symlink() if is_symlink else path.read_text() == "mine"


def test_a_file_created_during_the_work_is_not_overwritten(monkeypatch):
    monkeypatch.setattr(html, "render_html", lambda replay: str(Path("page.html").write_text("mine")))
    assert main(["replay", "game.replay", "--html", "page.html"]) == 1
    assert Path("page.html").read_text() == "mine"


def test_saving_a_replay_overwrites_only_on_request():
    other = record_replay(DUEL, 0, [], ("x", "y"))
    with pytest.raises(FlyerError, match="already exists"):
        other.save("game.replay")
    assert load_replay("game.replay").players == ("A", "B")
    other.save("game.replay", overwrite=True)
    assert load_replay("game.replay") == other


def test_concurrent_matches_in_one_directory_keep_all_their_replays():
    def run_second_match(process, total):
        match("scripted", "scripted", DUEL, 2, replays="shared")

    match("greedy", "greedy", DUEL, 2, on_progress=run_second_match, replays="shared")
    players = sorted(load_replay(path).players[0] for path in Path("shared").iterdir())
    assert players == ["greedy", "greedy", "scripted-v1", "scripted-v1"]


def test_a_full_disk_keeps_the_result_and_leaves_no_partial_file(monkeypatch, capsys):
    expected = match("greedy", "random", DUEL, 2)
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.warns(OutputWarning, match="No space left"):
        assert match("greedy", "random", DUEL, 2, replays="replays").by_army == expected.by_army
    for command in ("match greedy random", "tournament greedy"):
        assert main(f"{command} {OPTIONS} --replays replays --json".split()) == 1
        output = capsys.readouterr()
        assert json.loads(output.out)["games"] == 2
        assert "No space left" in output.err
    assert main(["new"]) == 1
    assert [path.name for path in Path().rglob("*") if path.is_file()] == ["game.replay"]


def test_a_failing_plot_keeps_the_json_and_csv_files(monkeypatch, capsys):
    monkeypatch.setattr(plots, "render_forest_plot", lambda *arguments: 1 / 0)
    assert main(f"tournament greedy {OPTIONS} --out out".split()) == 1
    assert "tournament.png failed" in capsys.readouterr().err
    assert set(os.listdir("out")) == {"tournament.json", "ratings.csv", "pairings.csv"}


def test_a_failure_to_print_still_saves_the_result(monkeypatch):
    monkeypatch.setattr(arena_options, "print_result", raise_disk_full)
    assert main(f"tournament greedy {OPTIONS} --out out".split()) == 1
    assert json.loads(Path("out/tournament.json").read_text())["games"] == 2


def test_dollar_signs_in_a_plots_title_and_labels_are_plain_text():
    name = r"$5_^{$"
    Path(f"{name}.json").write_text(json.dumps(load_scenario(DUEL).to_dict()))
    result = tournament(NamedBot(name), f"{name}.json", 2, anchor=NamedBot(f"{name} 2"), workers=1)
    assert result.plot().startswith(b"\x89PNG")


def write_scenario_with_escapes():
    text = json.dumps(load_scenario(DUEL).to_dict()).replace('"bomber"', json.dumps(f"bomber{ESCAPE}"))
    Path(f"{ESCAPE}.json").write_text(text)
    return f"{ESCAPE}.json"


@pytest.mark.parametrize(
    ("command", "expected_status"),
    [
        ("odds {0}.json flak bomber{0}", 0),
        ("new {0}.yaml", 0),
        ("replay game.replay --html {0}.html", 0),
        ("extract DATASET 0 --out {0}.replay", 0),
        ("tournament greedy --scenario {0}.json --games 2 --out {0}", 0),
        ("selfplay greedy random --games 1 --out {0}", 0),
        ("odds {0}.json flak zzzzzzzz", 1),
        ("check {0}.yaml", 1),
        ("replay {0}", 1),
        ("list {0}", 2),
    ],
)
def test_no_command_prints_a_control_character(command, expected_status, capsys, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    write_scenario_with_escapes()
    try:
        status = main([str(DATASET) if word == "DATASET" else word for word in command.format(ESCAPE).split()])
    except SystemExit as error:
        status = error.code
    output = "".join(capsys.readouterr())
    assert status == expected_status
    assert "[2j" in output
    assert output.replace("\n", "").isprintable()


def test_a_text_rendering_has_no_control_character():
    text = render_text(Game(write_scenario_with_escapes(), 0))
    assert "[2j" in text
    assert text.replace("\n", "").isprintable()
