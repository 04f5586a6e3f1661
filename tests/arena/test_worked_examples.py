"""Runs the ```console examples of docs/arena.md as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from flyer_agents.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "arena.md").read_text(encoding="utf-8")


def extract_text_lines(output):
    """Return the lines without figures, which are the headings and verdicts. Figures vary by processor."""
    return [line.split() for line in output.splitlines() if line and not re.search(r"\d", line.replace("95%", ""))]


@pytest.mark.slow
def test_the_commands_run_and_reach_the_verdicts_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"^```yaml\n# (\S+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL):
        Path(name).write_text(text, encoding="utf-8")
    examples = re.findall(r"^\$ flyer (.*?)\n(.*?)(?=^\$|^```)", PAGE, re.MULTILINE | re.DOTALL)
    assert {command.split()[0] for command, _ in examples} >= {"tournament", "compare", "sweep", "selfplay"}
    for command, expected_output in examples:
        assert main(shlex.split(command)) == 0
        assert extract_text_lines(capsys.readouterr().out) == extract_text_lines(expected_output), command
