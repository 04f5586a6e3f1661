"""Train a policy by PPO self-play."""

import argparse
import os
import shlex
import sys

from .terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer train`."""
    parser.add_argument("recipe", nargs="?", help="a built-in recipe or a YAML file (default: default)")
    parser.add_argument("--scenario", help="a built-in scenario or a YAML file")
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--minutes", type=float, help="train for this long in total")
    budget.add_argument("--steps", type=int, help="train on this many decisions in total; repeatable")
    parser.add_argument("--from", dest="start", metavar="POLICY", help="fine-tune this, such as champion")
    parser.add_argument("--teacher", metavar="PLAYER", help="begin by imitating this, such as scripted")
    parser.add_argument("--opponent", metavar="PLAYER", help="train against this alone, not against itself")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--out", metavar="DIR", help="the run directory (default: a new one in runs/)")
    parser.add_argument("--resume", action="store_true", help="continue --out, or the latest run in runs/")
    parser.add_argument("--device", default="cpu", help="where the network runs (default: cpu)")


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer train`."""
    from ..training.trainer import Training, train
    from .progress import show_progress_bar

    latest_training: Training | None = None
    printed_score_count = 0

    def report_progress(training: Training) -> None:
        nonlocal latest_training, printed_score_count
        if latest_training is None:
            print_text(f"Training in {training.folder}", sys.stderr)
        latest_training, status_text = training, f"{training.steps / max(training.seconds, 1e-9):,.0f}/s"
        if training.scores:
            status_text = f"{training.scores[-1]['score']:.0%} against scripted, {status_text}"
        update_progress(training.fraction, status_text)
        if len(training.scores) > printed_score_count and not sys.stderr.isatty():
            print_text(f"{training.fraction:4.0%} done, {training.steps:,} decisions: {status_text}", sys.stderr)
        printed_score_count = len(training.scores)

    settings = {key: value for key, value in vars(arguments).items() if key != "run"}
    try:
        with show_progress_bar("Training") as update_progress:
            result = train(on_progress=report_progress, **settings)
    except KeyboardInterrupt:
        if latest_training:
            print_text(f"Saved. To go on: flyer train --resume --out {shlex.quote(str(latest_training.folder))}")
        raise
    print_text(f"Trained on {result.steps:,} decisions in {result.seconds:.0f} s.")
    if result.scores:
        score = result.scores[-1]
        low, high = score["interval"]
        print_text(f"Against scripted: {score['score']:.1%} ({low:.1%} to {high:.1%}) over {score['games']} games.")
    print_text(f"The player is {os.fspath(result)}")
