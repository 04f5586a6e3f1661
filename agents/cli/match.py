"""Play two players against each other, from both seats."""

import argparse

from . import arena_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer match`."""
    parser.add_argument("a", metavar="A", help=arena_options.PLAYER_HELP)
    parser.add_argument("b", metavar="B")
    parser.add_argument("--scenario", default=arena_options.DEFAULT_SCENARIO, help="default: %(default)s")
    arena_options.add_games_option(parser, 1000, "in total")
    arena_options.add_run_options(parser)
    arena_options.add_replay_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer match`."""
    from ..arena.match import match

    result = arena_options.call_with_progress(match, arguments)
    arena_options.print_result(result, result.text(), arguments)
    arena_options.check_replays_saved(result)
