"""Compute the exact odds of one detachment's fire at another."""

import argparse
import json

from .terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer odds`."""
    parser.add_argument("scenario", metavar="SCENARIO")
    parser.add_argument("attacker", metavar="ATTACKER", help="a unit's name in the scenario")
    parser.add_argument("target", metavar="TARGET")
    parser.add_argument("--range", type=float, default=0, help="edge to edge; by default, point-blank")
    parser.add_argument(
        "--cover",
        nargs="?",
        type=str.lower,
        choices=("open", "difficult", "obstructing"),
        default="open",
        const="difficult",
        help="the terrain that the target is in; alone, the flag means difficult",
    )
    parser.add_argument("--overwatch", action="store_true", help="in zoom, this is Interceptor fire")
    parser.add_argument("--evading", action="store_true", help="for a flyer in zoom")
    parser.add_argument("--json", action="store_true")


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer odds`."""
    from flyer_env import odds

    keys = ("scenario", "attacker", "target", "range", "cover", "overwatch", "evading")
    result = odds(**{key: getattr(arguments, key) for key in keys})
    print_text(json.dumps(result.to_dict()) if arguments.json else result.text())
