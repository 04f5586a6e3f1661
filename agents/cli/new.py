"""Write a commented scenario template."""

import argparse
from pathlib import Path

from .terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer new`."""
    parser.add_argument("file", nargs="?", type=Path, default=Path("scenario.yaml"), help="default: %(default)s")
    parser.add_argument("--from", dest="builtin", metavar="BUILTIN", help="copy a built-in or generated scenario")


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer new`."""
    from flyer_env.scenario import read_template
    from flyer_env.support import write_new_file

    write_new_file(arguments.file.expanduser(), read_template(arguments.builtin).encode())
    print_text(f"Wrote {arguments.file}")
