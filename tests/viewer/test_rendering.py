"""Scene composition, the raster and SVG backends, and the render modes."""

import copy
import math
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
from helpers.envs import make_env, make_vector_env
from helpers.viewer import MARKUP, build_duel_with_unit_name, record_game
from moviepy import VideoFileClip
from PIL import ImageColor

from flyer_agents import FlyerVecEnv
from flyer_env import Game, aec_env, load_player, load_scenario
from flyer_env.rules import RULE_SETS, get_rule_set
from flyer_env.viewer.backends.raster import Rasterizer
from flyer_env.viewer.scene.composition import build_flight_frames, compose_scene
from flyer_env.viewer.scene.counters import abbreviate_order
from flyer_env.viewer.scene.label_placement import compute_tag_centres, find_free_centre
from flyer_env.viewer.scene.layout import HEIGHT, WIDTH, Layout
from flyer_env.viewer.scene.theme import PALETTES, RED
from flyer_env.viewer.timeline import Timeline, build_timeline

parametrize_rules = pytest.mark.parametrize("rules", RULE_SETS)


def get_colour_mask(frame, colour):
    return (frame == ImageColor.getrgb(colour)).all(axis=-1)


def step_env(env, player):
    return env.step(player.act(env.unwrapped.game.view()))[2]


@pytest.mark.slow
@parametrize_rules
def test_record_video_captures_full_game(rules, tmp_path):
    env = gymnasium.wrappers.RecordVideo(
        make_env(scenario=f"{rules}/duel", render_mode="rgb_array"), tmp_path / "videos"
    )
    env.reset(seed=0)
    player, frames = load_player("scripted", 0), 2
    while not step_env(env, player):
        frames += 1
    last = env.unwrapped.render()
    env.close()
    with VideoFileClip(next((tmp_path / "videos").glob("*.mp4"))) as clip:
        assert (tuple(clip.size), clip.n_frames) == ((WIDTH, HEIGHT), frames)
        assert np.abs(clip.get_frame((frames - 1) / clip.fps) - last.astype(int)).mean() < 4


def test_frames_are_copies_show_shots_and_preserve_game_state():
    rendered_env, plain_env = make_env(render_mode="rgb_array"), make_env()
    frames, player = [], load_player("scripted", 0)
    for env in (rendered_env, plain_env):
        env.reset(seed=1)
    while not plain_env.unwrapped.game.over:
        frames.append(rendered_env.render())
        action = player.act(plain_env.unwrapped.game.view())
        assert rendered_env.step(action)[1:3] == plain_env.step(action)[1:3]
    assert rendered_env.unwrapped.game.to_dict() == plain_env.unwrapped.game.to_dict()
    assert (frames[0].shape, frames[0].dtype) == ((HEIGHT, WIDTH, 3), np.uint8)
    assert not get_colour_mask(frames[0], RED).any()
    assert any(get_colour_mask(frame, RED).any() for frame in frames)
    assert np.array_equal(rendered_env.render(), rendered_env.render())
    assert copy.deepcopy(rendered_env).render().shape == frames[0].shape
    rendered_env.reset(seed=1)
    assert np.array_equal(rendered_env.render(), frames[0])


def test_every_adapter_renders_rgb_arrays():
    vector, aec = make_vector_env(2, render_mode="rgb_array"), aec_env("sortie/duel", render_mode="rgb_array")
    tiled = FlyerVecEnv(2, "sortie/duel", render_mode="rgb_array")
    vector.reset(seed=0), aec.reset(seed=0), tiled.reset()
    assert [frame.shape for frame in (*vector.render(), aec.render())] == [(HEIGHT, WIDTH, 3)] * 3
    assert tiled.render().shape == (2 * HEIGHT, WIDTH, 3)


def test_window_updates_until_closed(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    import pygame

    window_env, array_env = make_env(render_mode="human"), make_env(render_mode="rgb_array")
    for env in (window_env, array_env):
        env.reset(seed=0)
        env.render()
        step_env(env, load_player("scripted", 0))
    window = window_env.unwrapped._window._window
    assert np.array_equal(pygame.surfarray.array3d(window.get_surface()).swapaxes(0, 1), array_env.render())
    pygame.event.post(pygame.event.Event(pygame.WINDOWCLOSE, window=window))
    step_env(window_env, load_player("scripted", 0))
    assert window_env.unwrapped._window._window is None
    assert window_env.render() is None
    window_env.close()


@pytest.mark.parametrize("name", [MARKUP, "\x01\ufffe 戦車"])
def test_notebook_svg_escapes_names(name):
    game = Game(build_duel_with_unit_name(name), 0)
    root = ElementTree.fromstring(game._repr_svg_())
    tags = {element.tag.partition("}")[2] for element in root.iter()}
    assert tags == {"svg", "g", "title", "path", "circle", "text"}
    assert f"A2 {name}".replace("\x01\ufffe", "\ufffd\ufffd") in "".join(root.itertext())
    timeline = build_timeline(game)
    assert Rasterizer().rasterize(compose_scene(Layout(timeline.board), timeline.keyframes[0])).any()


@parametrize_rules
@pytest.mark.parametrize("bottom", [0, 1])
def test_bottom_side_deploys_in_lower_half_of_image(rules, bottom):
    replay = record_game(f"{rules}/skirmish")
    layout = Layout(replay.board, bottom)
    deployed = [keyframe for keyframe in Timeline(replay.board, replay.steps).keyframes if not keyframe.round][-1]
    left, top, right, lower = map(int, layout.board_box)
    board_pixels = Rasterizer().rasterize(compose_scene(layout, deployed))[top + 6 : lower - 6, left:right]
    near, far = (np.nonzero(get_colour_mask(board_pixels, PALETTES[side].fill))[0] for side in (bottom, 1 - bottom))
    assert far.max() < len(board_pixels) / 2 < near.min()


def test_incremental_redraw_matches_full_redraw():
    replay = record_game("sortie/duel")
    layout, rasterizer = Layout(replay.board), Rasterizer()
    for keyframe in Timeline(replay.board, replay.steps).keyframes:
        frame = rasterizer.rasterize(scene := compose_scene(layout, keyframe, replay.players))
    assert np.array_equal(frame, Rasterizer().rasterize(scene))


@parametrize_rules
def test_flight_frames_align_flyer_with_path(rules):
    replay = record_game(f"{rules}/skirmish")
    layout, checked_count = Layout(replay.board), 0
    for keyframe in Timeline(replay.board, replay.steps).keyframes:
        if (frames := build_flight_frames(layout, keyframe, 40)) and replay.board.pieces[
            keyframe.actor
        ].shape == "fighter":
            start, turn = map(layout.to_pixels, keyframe.paths[keyframe.actor][:2])
            nose = frames[0][1].shapes[-1].points[0]
            direction = np.subtract(turn, start) / math.dist(turn, start)
            assert np.subtract(nose, start) / math.dist(nose, start) == pytest.approx(direction)
            checked_count += 1
    assert checked_count


def test_coincident_flyers_and_tags_do_not_overlap():
    discs = []
    for _ in range(5):
        discs.append((find_free_centre(((300, 300), 19), discs, (0, 0, 600, 600)), 19))
    assert discs[0][0] == (300, 300)
    assert min(math.dist(a, b) for (a, _), (b, _) in combinations(discs, 2)) > 30
    tags = compute_tag_centres(tuple(discs), ((24, 13),) * 5)
    assert all(abs(a[0] - b[0]) >= 24 or abs(a[1] - b[1]) >= 13 for a, b in combinations(tags, 2))


def test_largest_armies_fit_rosters():
    data = load_scenario("sortie/battle").to_dict()
    data["armies"] = [(army * 2)[:32] for army in data["armies"]]
    timeline = build_timeline(Game(data, 0))
    rows = [
        figure.clip
        for figure in compose_scene(Layout(timeline.board), timeline.keyframes[0])
        if figure.layer == "panel" and figure.clip
    ]
    assert len(set(rows)) == 64
    assert all(bottom - top >= 18 and bottom < HEIGHT - 36 for _, top, _, bottom in rows)


def test_env_and_replay_import_no_rendering_library():
    script = (
        "import sys, flyer_env.envs.single, flyer_env.viewer.replay;"
        "print({'matplotlib', 'PIL', 'pygame', 'jinja2', 'flask'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@parametrize_rules
def test_order_abbreviations_are_unique(rules):
    orders = get_rule_set(rules).orders
    assert len({*map(abbreviate_order, orders)}) == len(orders)
