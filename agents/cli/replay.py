"""Print a saved game's events, or export it as HTML or GIF."""

import argparse
import re

from .terminal import print_text


def _parse_rounds(text: str) -> range:
    if not (match := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", text)):
        raise argparse.ArgumentTypeError("expected a round, or the first and last, such as 1-3")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer replay`."""
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--html", metavar="OUT", help="write a page that works offline")
    parser.add_argument("--gif", metavar="OUT", help="write an animation")
    parser.add_argument(
        "--rounds", type=_parse_rounds, metavar="N-M", help="of the GIF; deployment is 0 (default: all)"
    )


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer replay`."""
    from flyer_env.viewer import export_replay

    event_text = export_replay(arguments.file, arguments.html, arguments.gif, arguments.rounds)
    written = [f"Wrote {path}" for path in (arguments.html, arguments.gif) if path]
    print_text("\n".join(written) or event_text)
