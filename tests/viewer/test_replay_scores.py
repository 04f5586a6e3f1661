"""At every keyframe of a replay, the score equals the losses and objectives so far."""

import gzip
import json
import re
from itertools import groupby
from pathlib import Path

import pytest
from helpers.random_games import generate_random_scenario
from helpers.viewer import play_game, record_game

from flyer_env import FlyerError
from flyer_env.rules import RULE_SETS
from flyer_env.viewer.event_text import format_game_log, format_points
from flyer_env.viewer.replay import load_replay, record_replay
from flyer_env.viewer.scene.composition import compose_scene
from flyer_env.viewer.scene.layout import Layout
from flyer_env.viewer.scene.shapes import Text
from flyer_env.viewer.timeline import Timeline

STORED_REPLAY = Path(__file__).parents[1] / "stored" / "data" / "duel-v1.replay"


def compute_expected_scores(replay, keyframes):
    """Compute each keyframe's score from the scenario, its living models and the objective events so far."""
    scoring, objective_counts = replay.scenario["scoring"], [0, 0]
    for keyframe in keyframes:
        for event in keyframe.events:
            if event.kind == "objective":
                objective_counts[event.side] += 1
        score = [count * scoring["objective"] for count in objective_counts]
        for unit in keyframe.units.values():
            stats = replay.scenario["units"][replay.board.pieces[unit.id].kind]
            score[1 - unit.side] += scoring["destroyed"] * stats["points"] * (1 - unit.models / stats["models"])
        yield score


def assert_current_scores(replay):
    keyframes = Timeline(replay.board, replay.steps).keyframes
    for keyframe, expected in zip(keyframes, compute_expected_scores(replay, keyframes), strict=True):
        assert keyframe.score == pytest.approx(expected, abs=1e-4)
    score_texts = [("0", "0"), *(tuple(map(format_points, keyframe.score)) for keyframe in keyframes)]
    assert (
        re.findall(r"  Score: A (\S+), B (\S+)", format_game_log(replay))
        == [text for text, _ in groupby(score_texts)][1:]
    )


def remove_board_scores(data):
    """Convert a replay's data to the layout of release 0.1.0."""
    del data["board"]["objective_score"]
    for piece in data["board"]["pieces"].values():
        del piece["destroyed_score"]
    return data


@pytest.mark.parametrize("rules", RULE_SETS)
def test_score_is_current_at_every_keyframe(rules, tmp_path):
    replays = [record_game(f"{rules}/skirmish"), record_game(f"{rules}/battle", player="random")]
    for seed in range(8):
        scenario = generate_random_scenario(rules, seed)
        replays.append(record_replay(scenario, seed, play_game(scenario, seed)[1]))
    for replay in replays:
        assert_current_scores(replay)
        data = remove_board_scores(json.loads(gzip.decompress(replay.to_bytes())))
        (tmp_path / "old.replay").write_bytes(gzip.compress(json.dumps(data).encode(), 1))
        assert load_replay(tmp_path / "old.replay") == replay


def test_stored_replay_draws_current_score_in_every_scene():
    """The page and the GIF both draw the scenes of `compose_scene`."""
    replay = load_replay(STORED_REPLAY)
    assert_current_scores(replay)
    layout, keyframes = Layout(replay.board), Timeline(replay.board, replay.steps).keyframes
    for keyframe, expected in zip(keyframes, compute_expected_scores(replay, keyframes), strict=True):
        shapes = [shape for figure in compose_scene(layout, keyframe, replay.players) for shape in figure.shapes]
        actual = [shape.text for shape in shapes if isinstance(shape, Text) and shape.size == 30]
        assert actual == [*map(format_points, expected)]


def test_stored_replay_without_scoring_values_is_rejected(tmp_path):
    data = json.loads(gzip.decompress(STORED_REPLAY.read_bytes()))
    del data["scenario"]["scoring"]
    (tmp_path / "damaged.replay").write_bytes(gzip.compress(json.dumps(data).encode()))
    with pytest.raises(FlyerError, match="lacks `scoring`"):
        load_replay(tmp_path / "damaged.replay")
