"""The whole suite runs with numba's bounds checks on, and so keeps a compilation cache of its own."""

import os
import signal
import sys
from pathlib import Path

import pytest

assert "numba" not in sys.modules, "numba reads these settings when it is imported"
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(Path(__file__).parent.parent / ".numba_cache")
os.environ["OMP_NUM_THREADS"] = "1"  # Or torch's threads in each pytest worker spin while they wait for a core.

# A shell starts background jobs with SIGINT ignored, which the processes that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest.register_assert_rewrite("helpers")
