"""`flyer serve` as a subprocess: the Node.js client, a bot that uses stdio, and the examples in docs/own-game.md."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from flyer_env import Game

ROOT = Path(__file__).parents[2]
GUIDE_TEXT = (ROOT / "docs" / "own-game.md").read_text(encoding="utf-8")
needs_node = pytest.mark.skipif(not shutil.which("node") and "CI" not in os.environ, reason="Node.js is not installed")


def run_command(command, directory, stdin=""):
    """Run `command` in `directory`, with this interpreter's `flyer` script on PATH."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    options = {"cwd": directory, "env": os.environ | {"PATH": path}, "timeout": 300}
    return subprocess.run(command, input=stdin, capture_output=True, text=True, **options)


def find_code_blocks(language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", GUIDE_TEXT, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks


@pytest.mark.slow
@needs_node
def test_node_client_finishes_game_against_bot_that_uses_stdio():
    result = run_command(["node", ROOT / "examples" / "client.mjs", "helpers.own_bots:Noisy"], ROOT / "tests")
    assert result.returncode == 0, result.stderr
    assert re.search(r"\n(side [AB] wins|a draw)\nFinal score: [\d.]+ to [\d.]+\n$", result.stdout)
    assert "noise" not in result.stdout
    assert result.stderr.count("noise: loading") == 1  # The player is cached, also across `load`.
    assert "noise: move 5, read ''\nnoise: beneath Python\n" in result.stderr


@pytest.mark.slow
@needs_node
def test_node_client_reports_player_error():
    result = run_command(["node", ROOT / "examples" / "client.mjs", "helpers.own_bots:Raises"], ROOT / "tests")
    assert result.returncode == 1
    assert "the player Raises failed: ValueError" in result.stderr
    assert "Traceback" not in result.stderr


def test_documented_positions_load():
    assert [Game.from_dict(json.loads(text)).decision for text in find_code_blocks("json")] == ["order", "turn"]


def assert_subset(expected, actual):
    """Assert that `actual` matches `expected`, which may omit dict keys and trailing list items."""
    if isinstance(expected, dict):
        for key in expected:
            assert_subset(expected[key], actual[key])
    elif isinstance(expected, list):
        for index, item in enumerate(expected):
            assert_subset(item, actual[index])
    else:
        assert expected == actual


@pytest.mark.slow
def test_documented_requests_return_documented_replies(tmp_path):
    text = "".join(find_code_blocks("text")).replace("\n  ", "")
    requests, expected_replies = (re.findall(f"^{prefix} (.*)", text, re.MULTILINE) for prefix in "><")
    result = run_command(["flyer", "serve"], tmp_path, "\n".join(requests))
    assert (result.returncode, len(result.stdout.splitlines())) == (0, len(requests))
    assert requests
    for expected, reply in zip(expected_replies, result.stdout.splitlines(), strict=True):
        assert_subset(json.loads(expected), json.loads(reply))


@pytest.mark.slow
@needs_node
def test_documented_shell_examples_run(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "my_bot.py").write_text(next(text for text in find_code_blocks("python") if "# my_bot.py" in text))
    result = run_command(["sh", "-ec", "".join(find_code_blocks("sh"))], tmp_path)
    assert result.returncode == 0, result.stderr
    assert '"ok":true' in result.stdout
    assert '"ok":false' not in result.stdout
    assert "Final score" in result.stdout
    assert "Raider against scripted" in result.stdout
