"""The disk cache of kernels, on a copy of the package with one small kernel added."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import flyer_env

KERNEL = """
from .jit import kernel
from .sample_helpers.scaling import scale

@kernel()
def run_sample(value):
    return scale(value)
"""
SCALING = """
from ..jit import compiled
from .constants import FACTOR

@compiled
def scale(value: int) -> int:
    return FACTOR * value
"""
CALL = "from flyer_env.sample import run_sample as f; print(f(7), sum(f.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    source, ignore = Path(flyer_env.__file__).parent, shutil.ignore_patterns("__pycache__")
    copy = tmp_path / "flyer_env"
    for name in ("jit", "support"):
        shutil.copytree(source / name, copy / name, ignore=ignore)
    (copy / "sample_helpers").mkdir()
    sources = {"__init__": "", "sample": KERNEL, "sample_helpers/__init__": ""}
    sources |= {"sample_helpers/scaling": SCALING, "sample_helpers/constants": "FACTOR = 2"}
    for name, text in sources.items():
        (copy / f"{name}.py").write_text(text, encoding="utf-8")
    return copy


def call_kernel(package, **variables):
    """Return the result and the number of cache hits, from a new process."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(package.parent / "cache")} | variables
    command = [sys.executable, "-B", "-c", CALL]
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return tuple(map(int, done.stdout.split()))


@pytest.mark.slow
def test_an_edit_two_imports_away_recompiles_the_kernel(package):
    assert [call_kernel(package), call_kernel(package)] == [(14, 0), (14, 1)]
    (package / "sample_helpers" / "constants.py").write_text("FACTOR = 3", encoding="utf-8")
    assert call_kernel(package) == (21, 0)


@pytest.mark.slow
def test_a_damaged_cache_file_is_compiled_again_and_replaced(package):
    call_kernel(package)
    (path,) = (package.parent / "cache").rglob("*.nbc")
    content = path.read_bytes()
    for damaged in (b"", content[:1000] + bytes(200) + content[1200:]):
        path.write_bytes(damaged)
        assert call_kernel(package) == (14, 0)
    assert call_kernel(package) == (14, 1)


@pytest.mark.slow
def test_a_kernel_runs_with_no_writable_cache_directory(package):
    blocker = package / "__pycache__"  # A file where a directory is needed stops even root.
    blocker.touch()
    variables = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME", "LOCALAPPDATA"), str(blocker))
    assert [call_kernel(package, **variables) for _ in range(2)] == [(14, 0)] * 2


def test_numba_disable_jit_is_refused_without_a_traceback():
    command = [sys.executable, "-m", "flyer_agents.cli", "match", "random", "random", "--games", "2"]
    done = subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True)
    assert done.returncode != 0
    assert "unset NUMBA_DISABLE_JIT" in done.stderr
    assert "Traceback" not in done.stderr
