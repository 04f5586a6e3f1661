"""Recorded games, and helpers that drive `flyer play` in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

from playwright.sync_api import sync_playwright

from flyer_env import Game, load_player, load_scenario
from flyer_env.viewer.replay import record_replay

MARKUP = "</script><img src=x onerror=alert(1)>&amp; $\\frac$ {{7*7}} ]]>"
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def play_game(scenario, seed=0, player="scripted"):
    """Play a game to the end, and return it with its actions."""
    game, player, actions = Game(scenario, seed, record=True), load_player(player, seed), []
    while not game.over:
        actions.append(player.act(game.view()))
        game.step(actions[-1])
    return game, actions


@cache
def record_game(scenario, seed=0, player="scripted"):
    return record_replay(scenario, seed, play_game(scenario, seed, player)[1], ("first", "second"))


def build_duel_with_unit_name(name):
    data = load_scenario("sortie/duel").to_dict()
    data["units"][name] = data["units"].pop("flak")
    for entry in (entry for army in data["armies"] for entry in army if entry["unit"] == "flak"):
        entry["unit"] = name
    return data


@contextmanager
def launch_chromium():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert path, "these tests need Chromium: run `make chromium`, or set CHROMIUM to its path"
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def run_play_server(*arguments):
    """Start `flyer play`, yield its URL, and stop it with SIGINT."""
    command = [sys.executable, "-m", "flyer_agents.cli", "play", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url_match = re.search(r"http://\S+", server.stdout.readline())
            assert url_match, server.stderr.read()
            yield url_match[0]
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
            assert server.returncode == 0
        finally:
            server.kill()


def wait_for_state(page):
    """Wait until the page shows the server's state, and return that state."""
    page.wait_for_selector("body[aria-busy=false][data-turn]")
    state = page.request.get(f"{page.url}state").json()["state"]
    assert page.get_attribute("body", "data-turn") == state["turn"]
    return state


def to_screen_point(page, point):
    script = "([x, y]) => new DOMPoint(x, y).matrixTransform(document.querySelector('#scene').getScreenCTM())"
    screen_point = page.evaluate(f"(point) => ({script})(point).toJSON()", point)
    return screen_point["x"], screen_point["y"]


def click_option(page, state, action):
    """Click the marker of `action`, or else its list button. Return whether it has a marker."""
    marker = next((marker for marker in state["markers"] if action in marker["actions"]), None)
    with page.expect_response("**/choose") as reply:
        if marker:
            page.mouse.click(*to_screen_point(page, marker["centre"]))
        if not marker or len(marker["actions"]) > 1:
            page.click(f"#{'menu' if marker else 'options'} [data-action='{action}']")
    assert reply.value.request.post_data_json["action"] == action
    return marker is not None
