from pathlib import Path

import pytest

from flyer_env.scenario import load_scenario

DATA = Path(__file__).parent / "data"


@pytest.fixture
def plain():
    return load_scenario(DATA / "plain.yaml")


@pytest.fixture
def plain_text():
    return (DATA / "plain.yaml").read_text(encoding="utf-8")


@pytest.fixture
def as_typed_text():
    return (DATA / "as-typed.yaml").read_text(encoding="utf-8")


@pytest.fixture
def load_file(tmp_path):
    """Saves text or bytes as mine.yaml, and loads it."""

    def load(content):
        path = tmp_path / "mine.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_scenario(path)

    return load


@pytest.fixture
def load_edited(load_file, plain_text):
    """Loads plain.yaml with the first `old` replaced by `new`."""

    def load(old, new):
        assert old in plain_text
        return load_file(plain_text.replace(old, new, 1))

    return load
