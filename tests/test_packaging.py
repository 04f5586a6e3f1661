import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_wheel_would_hold_every_package():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([package, *marker.parent.relative_to(ROOT / directory).parts])
        for package, directory in setup["package-dir"].items()
        for marker in (ROOT / directory).rglob("__init__.py")
    }
    assert set(setup["packages"]) == found
