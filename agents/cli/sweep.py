"""Vary a scenario value or a doctrine, and plot the score."""

import argparse

from . import arena_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer sweep`."""
    parser.add_argument(
        "key", metavar="KEY", help="such as count.flak, units.bomber.traits, rounds, entry or player.rollouts"
    )
    parser.add_argument("values", nargs="+", metavar="VALUE", help="as in a scenario file; none for empty")
    parser.add_argument("--scenario", default=arena_options.DEFAULT_SCENARIO, help="default: %(default)s")
    parser.add_argument("--army", help="whose counts and stat lines change: A, B or both (default: A)")
    parser.add_argument("--player", help="default: scripted")
    parser.add_argument("--opponent", metavar="PLAYER", help="default: the same as --player")
    arena_options.add_games_option(parser, 1000, "per value")
    arena_options.add_run_options(parser)
    arena_options.add_out_option(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer sweep`."""
    from ..arena.sweep import SweepResult, sweep

    arena_options.run_report(sweep, SweepResult, arguments)
