"""The `flyer` command line.

Each of `COMMANDS` is a module with `add_arguments(parser)` and `run(arguments)`, whose docstring is its help text.
Slow imports are inside `run`, so that `--help` loads neither numpy nor torch.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .arena_options import DefaultName
from .terminal import SanitizingParser, print_text

COMMANDS = (
    *("train", "match", "evaluate", "skills", "tournament", "compare", "sweep", "selfplay", "extract"),
    *("play", "replay", "odds", "list", "new", "check", "serve"),
)


def build_parser() -> argparse.ArgumentParser:
    """Build the parser of every command."""
    parser = SanitizingParser(prog="flyer", description="Train and compare players of tabletop air wargames.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f".{name}", __name__)
        subparser = subparsers.add_parser(name, help=module.__doc__)
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments`, by default `sys.argv`, and return its exit status."""
    parsed = build_parser().parse_args(arguments)
    sys.path.append(os.getcwd())  # For module:Class. Last, so that no local file shadows a library.
    try:
        from flyer_env import FlyerError
        from flyer_env.support import BuiltinName

        for key, value in vars(parsed).items():
            if isinstance(value, DefaultName):
                setattr(parsed, key, BuiltinName(value))
        try:
            parsed.run(parsed)
        except (FlyerError, OSError, MemoryError) as error:
            print_text(f"flyer: {error}", sys.stderr)
            return 1
    except KeyboardInterrupt:
        return 130
    return 0
