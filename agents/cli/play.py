"""Play against any player, in your browser."""

import argparse
import os

from .arena_options import DEFAULT_SCENARIO, PLAYER_HELP, DefaultName


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer play`."""
    parser.add_argument(
        "opponent",
        nargs="?",
        default=DefaultName("champion"),
        help=f"{PLAYER_HELP} (default: %(default)s)",
    )
    parser.add_argument("--scenario", default=DEFAULT_SCENARIO, help="default: %(default)s")
    parser.add_argument("--side", type=str.upper, choices=("A", "B"), default="A", help="yours (default: A)")
    parser.add_argument("--seed", type=int, help="for the first game (default: a random one)")
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    parser.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")
    parser.add_argument("--replays", metavar="DIR", help="save every game here")


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer play`."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # One move is too small to parallelize.
    from ..servers.browser.server import play

    play(**{key: value for key, value in vars(arguments).items() if key != "run"})
