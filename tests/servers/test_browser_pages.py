"""The play and replay pages in Chromium."""

import random

import pytest
from helpers.viewer import (
    MARKUP,
    build_duel_with_unit_name,
    click_option,
    launch_chromium,
    play_game,
    record_game,
    run_play_server,
    to_screen_point,
    wait_for_state,
)
from playwright.sync_api import expect
from ruamel.yaml import YAML

from flyer_env.rules import RULE_SETS
from flyer_env.viewer.backends.html import render_html
from flyer_env.viewer.event_text import format_headline
from flyer_env.viewer.replay import load_replay, record_replay
from flyer_env.viewer.timeline import Timeline

parametrize_rules = pytest.mark.parametrize("rules", RULE_SETS)
pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def console_messages():
    """Collect console messages, and fail the test if any remain."""
    yield (messages := [])
    assert messages == []


@pytest.fixture
def page(browser, console_messages):
    with browser.new_context(viewport={"width": 1440, "height": 820}) as context:
        context.on("console", lambda message: console_messages.append(message.text))
        context.on("weberror", lambda error: console_messages.append(error.error))
        yield context.new_page()


def open_replay(page, replay, directory):
    (file := directory / "page.html").write_text(render_html(replay), encoding="utf-8")
    page.context.set_offline(True)
    page.goto(file.as_uri())


@parametrize_rules
def test_full_game_is_playable_by_clicking(rules, page, tmp_path):
    side, rng, board_clicks = "AB"[[*RULE_SETS].index(rules) % 2], random.Random(0), []
    with run_play_server(
        "random", "--scenario", f"{rules}/duel", "--side", side, "--seed", 1, "--replays", tmp_path
    ) as url:
        page.goto(url)
        while not (state := wait_for_state(page))["over"]:
            board_clicks.append(click_option(page, state, rng.choice(state["options"])["action"]))
        expect(page.locator("#log li")).to_have_count(len(state["log"]))
        result, log = page.text_content("#prompt"), page.text_content("#log")
        with page.expect_download() as download:
            page.click("#save")
        replay = load_replay(download.value.path())
        page.reload()
        assert (wait_for_state(page), page.text_content("#log")) == (state, log)
    assert [*map(load_replay, tmp_path.iterdir())] == [replay]
    assert result == {None: "A draw", "AB".index(side): "You win"}.get(replay.winner, "You lose")
    assert replay.over
    assert sum(board_clicks) > max(len(board_clicks) / 2, 5)


def test_previews_hints_undo_log_and_stale_tab(page, console_messages, tmp_path):
    with run_play_server("scripted", "--scenario", "sortie/duel", "--seed", 0, "--replays", tmp_path) as url:
        page.goto(url)
        while not (state := wait_for_state(page))["prompt"].endswith(": turn"):
            page.click("#hint")
            click_option(page, state, int(page.get_attribute("#options .hinted", "data-action")))
        option = next(option for option in reversed(state["options"]) if "Expected" in option["notes"][0])
        marker = next(marker for marker in state["markers"] if marker["actions"] == [option["action"]])
        page.mouse.move(*to_screen_point(page, marker["centre"]))
        expect(page.locator("#tooltip")).to_have_text(option["label"] + "".join(option["notes"]))
        expect(page.locator("#overlay .counter")).to_have_count(1)

        scene, log = page.inner_html("#scene"), page.inner_html("#log")
        click_option(page, state, option["action"])
        assert wait_for_state(page)["scene"] != state["scene"]
        page.click("#undo")
        state = wait_for_state(page)
        assert (page.inner_html("#scene"), page.inner_html("#log")) == (scene, log)

        page.click("#log li >> nth=1")
        expect(page.locator("#scene .counter")).to_have_count(1)
        page.click("#return")
        assert page.locator("#scene .marker").count() == len(state["markers"])

        second_page = page.context.new_page()
        second_page.goto(url)
        click_option(second_page, wait_for_state(second_page), option["action"])
        newer_state = wait_for_state(second_page)
        second_page.close()
        click_option(page, state, option["action"])
        expect(page.locator("#error")).to_contain_text("out of date")
        assert wait_for_state(page) == newer_state
        assert "409" in console_messages.pop()

        page.once("dialog", lambda dialog: dialog.accept())
        page.click("#swap")
        expect(page.locator("#options button").first).to_contain_text("B")
    assert [load_replay(path).over for path in tmp_path.iterdir()] == [False]


@parametrize_rules
def test_replay_page_steps_seeks_and_plays_offline(rules, page, tmp_path):
    replay = record_game(f"{rules}/duel")
    keyframes = Timeline(replay.board, replay.steps).keyframes
    open_replay(page, replay, tmp_path)
    read_script = """() => [
        document.querySelectorAll('#scene .counter').length,
        [...document.querySelectorAll('#scene .panel')].at(-1).textContent,
    ]"""
    for keyframe in keyframes:
        counters, caption = page.evaluate(read_script)
        assert counters == sum(unit.position is not None for unit in keyframe.units.values())
        assert caption[:100] == format_headline(keyframe)[:100]
        page.keyboard.press("ArrowRight")
    expect(page.locator("#next")).to_be_disabled()

    shot_index = next(index for index, keyframe in enumerate(keyframes) if keyframe.group_key[:1] == ("fire",))
    page.fill("#slider", str(shot_index + 1))
    page.click("#back")
    expect(page.locator("#scene .shot").first).to_be_visible()
    expect(page.locator("#log .current")).to_contain_text(keyframes[shot_index].events[0].text)
    expect(page.locator("#scene .arcs").first).to_be_visible()
    page.uncheck("[value=arcs]")
    expect(page.locator("#scene .arcs").first).to_be_hidden()

    page.fill("#slider", str(len(keyframes) - 5))
    page.select_option("#speed", "4")
    page.click("#play")
    expect(page.locator("#count")).to_have_text(f"{len(keyframes)} / {len(keyframes)}")
    expect(page.locator("#play")).to_have_text("Play")


def test_both_pages_escape_markup_in_names(page, tmp_path):
    scenario = build_duel_with_unit_name(MARKUP)
    YAML().dump(scenario, file := tmp_path / "<b>.yaml")
    with run_play_server("--scenario", file, "--seed", 0) as url:
        page.goto(url)
        wait_for_state(page)
        page.hover("#options button >> nth=0")
        for part in ("#options", "#tooltip", "#scene"):
            assert MARKUP in page.text_content(part)
        assert (page.title(), page.locator("img").count()) == ("flyer play: <b>", 0)
    open_replay(page, record_replay(scenario, 0, play_game(scenario)[1], (MARKUP, "</title>")), tmp_path)
    assert MARKUP in page.text_content("#log")
    assert (page.title(), page.locator("img").count()) == (f"{MARKUP} against </title>: custom", 0)
