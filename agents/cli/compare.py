"""Find which of two armies is better."""

import argparse

from . import arena_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer compare`."""
    parser.add_argument("a", metavar="A", help="an army file, or a scenario's army, such as sortie/raid:B")
    parser.add_argument("b", metavar="B")
    arena_options.add_list_option(parser, "scenario", "the tables to play on (default: the armies' own, or built-ins)")
    arena_options.add_list_option(parser, "pilot", "each plays both armies (default: champion scripted)")
    arena_options.add_games_option(parser, 400, "per pilot and table")
    arena_options.add_run_options(parser)
    arena_options.add_out_option(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer compare`."""
    from ..arena.compare import CompareResult, compare

    arena_options.run_report(compare, CompareResult, arguments)
