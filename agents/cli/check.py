"""Validate a scenario."""

import argparse
from typing import Any

from .terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer check`."""
    parser.add_argument("scenario")


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer check`."""
    from flyer_env import load_scenario

    scenario = load_scenario(arguments.scenario)
    spec: Any = scenario.spec
    print_text(f"Valid: {spec.rules} rules, {spec.table[0]:g} by {spec.table[1]:g}, hash {scenario.hash}")
    for side, army in zip("AB", spec.armies, strict=True):
        points = sum(spec.units[entry.unit].points for entry in army)
        print_text(f"Army {side}: {len(army)} detachments, {points} points")
