"""Score a player on a fixed suite of matches."""

import argparse

from . import arena_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer evaluate`."""
    parser.add_argument("player", metavar="PLAYER", help=arena_options.PLAYER_HELP)
    parser.add_argument("--rules", action="extend", nargs="+", help="rule sets (default: a policy's own, or else all)")
    arena_options.add_run_options(parser, seeded=False)
    arena_options.add_out_option(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer evaluate`."""
    from ..arena.evaluate import EvaluateResult, evaluate

    arena_options.run_report(evaluate, EvaluateResult, arguments)
