"""Fixtures that load scenario files: plain.yaml is canonical, and as-typed.yaml is the same in rule-book notation."""

from pathlib import Path

import pytest

from flyer_env.scenario import load_scenario

DATA_DIRECTORY = Path(__file__).parent.parent / "scenario" / "data"


@pytest.fixture
def canonical_scenario():
    return load_scenario(DATA_DIRECTORY / "plain.yaml")


@pytest.fixture
def canonical_text():
    return (DATA_DIRECTORY / "plain.yaml").read_text(encoding="utf-8")


@pytest.fixture
def rule_book_text():
    return (DATA_DIRECTORY / "as-typed.yaml").read_text(encoding="utf-8")


@pytest.fixture
def load_file(tmp_path):
    """Return a function that writes text or bytes to mine.yaml and loads it."""

    def load_content(content):
        path = tmp_path / "mine.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_scenario(path)

    return load_content


@pytest.fixture
def load_edited(load_file, canonical_text):
    """Return a function that loads plain.yaml with the first `old` replaced by `new`."""

    def load_with_replacement(old, new):
        assert old in canonical_text
        return load_file(canonical_text.replace(old, new, 1))

    return load_with_replacement
