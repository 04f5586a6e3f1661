"""Options and output handling shared by the commands that play many games."""

import argparse
import itertools
import json
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from .terminal import print_text


class DefaultName(str):
    """A default that names a built-in. `main` converts it to `BuiltinName`, which is slow to import."""

    __slots__ = ()


PLAYER_HELP = "a built-in player, a run directory, a policy file or module:Class"
DEFAULT_SCENARIO = DefaultName("sortie/skirmish")
RESULTS_DIRECTORY = Path("results")


def add_run_options(parser: argparse.ArgumentParser, seeded: bool = True) -> None:
    """Add `--workers`, `--ray`, `--json` and, if `seeded`, `--seed`."""
    if seeded:
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    parser.add_argument("--workers", type=int, metavar="N", help="default: every core")
    parser.add_argument("--ray", metavar="ADDRESS", help="play on a Ray cluster: HOST:PORT, or auto")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_list_option(parser: argparse.ArgumentParser, name: str, help_text: str) -> None:
    """Add `--NAME` and `--NAMEs`, which take one or more values and may be repeated."""
    flags = f"--{name}", f"--{name}s"
    parser.add_argument(*flags, dest=f"{name}s", action="extend", nargs="+", metavar=name.upper(), help=help_text)


def add_games_option(parser: argparse.ArgumentParser, default: int, scope: str) -> None:
    """Add `--games`. `scope` is help text for what the count applies to."""
    help_text = f"an even number, {scope} (default: %(default)s)"
    parser.add_argument("--games", type=int, default=default, metavar="N", help=help_text)


def add_out_option(parser: argparse.ArgumentParser) -> None:
    """Add `--out`, the output directory."""
    help_text = f"where the JSON, CSV and plot go (default: a new directory in {RESULTS_DIRECTORY}/)"
    parser.add_argument("--out", type=Path, metavar="DIR", help=help_text)


def add_replay_options(parser: argparse.ArgumentParser) -> None:
    """Add `--replays` and `--max-replays`."""
    parser.add_argument("--replays", metavar="DIR", help="save the first games of each pairing here")
    parser.add_argument("--max-replays", type=int, metavar="N", help="how many per pairing and scenario (default: 10)")


def call_with_progress(function: Callable[..., Any], arguments: argparse.Namespace, *excluded_keys: str) -> Any:
    """Call `function` under a progress bar, with the given `arguments` except `excluded_keys` as keywords."""
    from flyer_env.support import OutputWarning

    from .progress import show_progress_bar

    skipped = ("run", "json", *excluded_keys)
    keywords = {key: value for key, value in vars(arguments).items() if key not in skipped and value is not None}
    with (
        show_progress_bar("Playing") as update_progress,
        redirect_stdout(sys.stderr),  # A bot may print.
        warnings.catch_warnings(action="ignore", category=OutputWarning),  # See `check_replays_saved`.
    ):
        return function(
            **keywords | {"workers": arguments.workers},
            on_progress=lambda done, total: update_progress(done / total, f"{done:,} of {total:,} games"),
        )


def print_result(result: Any, text: str, arguments: argparse.Namespace) -> None:
    """Print `result` as JSON if `--json` was given, and otherwise print `text`."""
    print_text(json.dumps(result.to_dict(), indent=2) if arguments.json else text)


def check_replays_saved(result: Any) -> None:
    """Raise the result's `replay_error`, if any. Call it after the result is printed and saved."""
    from flyer_env import FlyerError

    if message := getattr(result, "replay_error", None):
        raise FlyerError(message)


def _create_results_directory(command: str) -> Path:
    RESULTS_DIRECTORY.mkdir(exist_ok=True)
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (directory := RESULTS_DIRECTORY / f"{command}-{number}").mkdir()
            break
    return directory


def run_report(function: Callable[..., Any], report_class: Any, arguments: argparse.Namespace) -> None:
    """Call `function`, then print and save its result. If either printing or saving fails, the other still happens."""
    from ..arena.outputs import prepare_directory

    if arguments.out:
        prepare_directory(arguments.out.expanduser(), report_class.file_names())
    result = call_with_progress(function, arguments, "out")
    try:
        print_result(result, str(result), arguments)
    finally:
        directory = arguments.out or _create_results_directory(report_class.COMMAND)
        result.save(directory)
    print_text(f"\nSaved in {directory}: {', '.join(report_class.file_names())}", sys.stderr)
    check_replays_saved(result)
