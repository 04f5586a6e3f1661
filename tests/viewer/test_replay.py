"""Recording, validation and export of replays."""

import gzip
import json
import re

import numpy as np
import pytest
from helpers.viewer import build_duel_with_unit_name, play_game, record_game
from PIL import Image

from flyer_agents import train
from flyer_agents.cli import main
from flyer_env import Game, IllegalActionError, load_scenario
from flyer_env.rules import RULE_SETS
from flyer_env.viewer import replay as replays
from flyer_env.viewer.backends.raster import Rasterizer
from flyer_env.viewer.event_text import build_log_entries, format_game_log
from flyer_env.viewer.replay import REPLAY_SUFFIX, load_replay, record_replay
from flyer_env.viewer.scene.composition import compose_scene
from flyer_env.viewer.scene.layout import Layout
from flyer_env.viewer.timeline import Timeline

parametrize_rules = pytest.mark.parametrize("rules", RULE_SETS)


@pytest.fixture
def replay_path(tmp_path):
    record_game("sortie/duel").save(path := tmp_path / f"game{REPLAY_SUFFIX}")
    return path


@parametrize_rules
def test_saved_replay_is_small_and_round_trips(rules, tmp_path):
    game, actions = play_game(f"{rules}/skirmish")
    record_game(f"{rules}/skirmish").save(tmp_path / "game")
    replay = load_replay(tmp_path / "game")
    assert (replay.events, replay.score, replay.winner) == (game.events, game.score, game.winner)
    assert (replay.seed, list(replay.actions), replay.players) == (0, actions, ("first", "second"))
    assert load_scenario(replay.scenario).hash == replay.scenario_hash == game.scenario.hash
    assert Timeline(replay.board, replay.steps).keyframes[-1].units == game.units
    assert (tmp_path / "game").stat().st_size < 40_000


@pytest.mark.slow
@parametrize_rules
@pytest.mark.parametrize("player", ["random", "scripted"])
def test_units_derived_from_events_match_stored_units(rules, player):
    """Keyframes within a step are derived only from its events."""
    replay = record_game(f"{rules}/battle", player=player)
    timeline = Timeline(replay.board, replay.steps[:1])
    for step in replay.steps[1:]:
        probe = timeline.copy()
        probe.add_step(step.model_copy(update={"events": (*step.events, replay.events[-1])}))
        timeline.add_step(step)
        if not timeline.keyframes[-1].result:
            by_events, by_rules = (
                [(unit.position, unit.wounds) for unit in keyframe.units.values()]
                for keyframe in (probe.keyframes[-2], timeline.keyframes[-1])
            )
            assert by_events == by_rules


@parametrize_rules
def test_game_log_includes_every_die_and_shot(rules):
    replay = record_game(f"{rules}/skirmish")
    text, keyframes = format_game_log(replay), Timeline(replay.board, replay.steps).keyframes
    rolled = [event.value for event in replay.events if "roll" in event.kind and event.side is not None]
    assert sorted(
        die for keyframe in keyframes for entry in build_log_entries(keyframe) for die in entry.dice
    ) == sorted(rolled)
    assert all(event.text in text for event in replay.events if event.kind in ("fire", "destroyed", "effect"))
    assert re.search(r"rolls \d \d.* to hit, needing \d", text)
    assert text.splitlines()[-1].startswith("Final score: A ")


def test_unfinished_replay_omits_seed_and_actions():
    replay = record_replay("sortie/duel", 0, play_game("sortie/duel")[1][:20])
    assert (replay.over, replay.seed, replay.actions) == (False, None, ())
    assert "unfinished" in format_game_log(replay)


def test_recording_illegal_action_raises():
    with pytest.raises(IllegalActionError):
        record_replay("sortie/duel", 0, [int(np.argmin(Game("sortie/duel", 0).mask))])


def test_game_log_replaces_terminal_escapes_in_names():
    scenario = build_duel_with_unit_name("x\x1b[2j")
    text = format_game_log(record_replay(scenario, 0, play_game(scenario)[1], ("a\x1b[2J", "b")))
    assert "\x1b" not in text
    assert "x\ufffd[2j" in text


def edit_json(edit):
    def corrupt(content):
        data = json.loads(gzip.decompress(content))
        edit(data)
        return gzip.compress(json.dumps(data).encode())

    return corrupt


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: b"rules: sortie", "not a replay"),
        (lambda content: content[:-20], "damaged"),
        (lambda content: content[:500] + bytes(40) + content[540:], "damaged"),
        (lambda content: gzip.compress(b"[" * 100_000), "damaged"),
        (lambda content: gzip.compress(b"[]"), "not a replay"),
        (lambda content: gzip.compress(b" " * 2**21), "too large"),
        (edit_json(lambda data: data.update(format_version=2, steps="new")), "version 2 needs a newer flyer-env"),
        (edit_json(lambda data: data.update(steps=[])), "at 'steps'"),
        (edit_json(lambda data: data["board"].update(table=[0, 36])), "at 'board.table.0'"),
        (edit_json(lambda data: data["board"]["pieces"].popitem()), "must match board.pieces"),
        (edit_json(lambda data: data["steps"][1]["events"][0].update(unit=77)), "must match board.pieces"),
        (edit_json(lambda data: data["steps"][1]["events"][0].update(side=2)), "must be 0 or 1, got 2"),
        (
            edit_json(lambda data: data["steps"][1]["events"][0].update(point=[1e300, 0])),
            "in magnitude, got (1e+300, 0.0)",
        ),
        (edit_json(lambda data: data["steps"][1]["changed"][0].update(heading=float("inf"))), "finite"),
        (edit_json(lambda data: data["steps"][1]["changed"][0].update(wounds=-1)), "wounds, got -1"),
    ],
)
def test_invalid_file_reports_error(replay_path, corrupt, message, capsys, monkeypatch):
    monkeypatch.setattr(replays, "MAX_BYTES", 2**20)
    replay_path.write_bytes(corrupt(replay_path.read_bytes()))
    assert main(["replay", str(replay_path), "--html", str(replay_path.with_suffix(".html"))]) == 1
    (error,) = capsys.readouterr().err.splitlines()
    assert message in error
    assert str(replay_path) in error
    assert [*replay_path.parent.iterdir()] == [replay_path]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing", "cannot read missing"),
        ("game.replay --html game.replay", "is the input replay"),
        ("game.replay --gif nowhere/game.gif", "its directory does not exist"),
        ("game.replay --gif out --html ./out", "must be different paths"),
        ("game.replay --gif game.gif --rounds 9", "must include a round of the game"),
        ("game.replay --rounds 1", "requires a gif output path"),
    ],
)
def test_invalid_arguments_write_no_files(replay_path, arguments, message, capsys, monkeypatch):
    monkeypatch.chdir(replay_path.parent)
    assert main(["replay", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert [*replay_path.parent.iterdir()] == [replay_path]
    assert load_replay(replay_path) == record_game("sortie/duel")


def test_command_prints_game_log(replay_path, capsys):
    assert main(["replay", str(replay_path)]) == 0
    assert capsys.readouterr().out == format_game_log(record_game("sortie/duel")) + "\n"


@pytest.mark.slow
def test_last_gif_frame_matches_last_scene(replay_path):
    gif_path = replay_path.with_suffix(".gif")
    assert main(["replay", str(replay_path), "--gif", str(gif_path)]) == 0
    replay = load_replay(replay_path)
    keyframes = Timeline(replay.board, replay.steps).keyframes
    with Image.open(gif_path) as gif:
        assert gif.n_frames > len(keyframes)
        gif.seek(gif.n_frames - 1)
        actual = np.asarray(gif.convert("RGB"), int)
    expected = Rasterizer().rasterize(compose_scene(Layout(replay.board), keyframes[-1], replay.players))
    assert (np.abs(actual - expected).max(axis=-1) > 40).mean() < 0.001


@pytest.mark.slow
def test_training_saves_replay_for_each_side_at_each_evaluation(tmp_path):
    run = train("quick", scenario="sortie/duel", out=tmp_path, steps=1, evaluations=1, evaluation_games=2)
    first, second = map(load_replay, sorted((run.folder / "replays").iterdir()))
    assert first.players == second.players[::-1] == (f"policy at {run.steps:,}", "scripted-v1")
    assert first.over
    assert second.over
