"""Runs the ```python examples of the README and of each docs page: in order, as one script a page."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def script_of(page: Path) -> str:
    """Prose turns into blank lines, so that a traceback gives the page's own line numbers."""
    pieces = EXAMPLE.split(page.read_text(encoding="utf-8"))
    return "".join(f"\n{piece}" if index % 2 else "\n" * piece.count("\n") for index, piece in enumerate(pieces))


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))) if script_of(page).strip()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    script = tmp_path / f"examples_in_{page.stem}.py"
    script.write_text(script_of(page), encoding="utf-8")
    runpy.run_path(str(script), run_name="__main__")
