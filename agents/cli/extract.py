"""Save one game of a self-play dataset as a replay."""

import argparse

from .terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer extract`."""
    parser.add_argument("directory", metavar="DIR")
    parser.add_argument("game", type=int, metavar="GAME", help="its index, from 0")
    parser.add_argument("--out", metavar="FILE", help="default: game-GAME.replay")


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer extract`."""
    from ..datasets.dataset import extract

    print_text(f"Wrote {extract(arguments.directory, arguments.game, arguments.out)}")
