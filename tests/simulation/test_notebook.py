"""The package root gives games a notebook picture without loading the viewer."""

import subprocess
import sys

import pytest


@pytest.mark.slow
def test_the_viewer_is_imported_by_the_first_repr_svg(tmp_path):
    program = """
import sys, flyer_env
assert "flyer_env.viewer" not in sys.modules
game = flyer_env.Game("sortie/duel", seed=0)
assert game._repr_svg_().startswith("<svg") and game.view()._repr_svg_().startswith("<svg")
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=100, cwd=tmp_path)
