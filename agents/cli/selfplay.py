"""Play games in bulk into Parquet files; repeat to resume."""

import argparse
import sys

from . import arena_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer selfplay`."""
    parser.add_argument("a", metavar="A", help=arena_options.PLAYER_HELP)
    parser.add_argument("b", metavar="B")
    parser.add_argument("--games", type=int, required=True, metavar="N")
    parser.add_argument("--out", required=True, metavar="DIR", help="a new directory, or one to resume")
    parser.add_argument("--scenario", default=arena_options.DEFAULT_SCENARIO, help="default: %(default)s")
    parser.add_argument("--decisions", action="store_true", help="also write a row for every decision")
    arena_options.add_run_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer selfplay`."""
    from ..datasets.selfplay import selfplay

    try:
        result = arena_options.call_with_progress(selfplay, arguments)
    except KeyboardInterrupt:
        print("Stopped. The same command will resume.", file=sys.stderr)
        raise
    arena_options.print_result(result, str(result), arguments)
