"""Rate players by a round robin."""

import argparse

from . import arena_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer tournament`."""
    parser.add_argument("players", nargs="+", metavar="PLAYER", help=arena_options.PLAYER_HELP)
    arena_options.add_list_option(parser, "scenario", f"one or more (default: {arena_options.DEFAULT_SCENARIO})")
    arena_options.add_games_option(parser, 1000, "per pairing and scenario")
    parser.add_argument("--anchor", metavar="PLAYER", help="rated 0, and always plays (default: scripted)")
    arena_options.add_replay_options(parser)
    arena_options.add_run_options(parser)
    arena_options.add_out_option(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer tournament`."""
    from ..arena.tournament import TournamentResult, tournament

    arena_options.run_report(tournament, TournamentResult, arguments)
