"""Be another program's opponent, in JSON lines on stdin and stdout."""

import argparse
import os
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add nothing: `flyer serve` takes no arguments."""


def run(arguments: argparse.Namespace) -> None:
    # One move is too small to parallelize, and waking torch's other threads can take milliseconds.
    """Run `flyer serve`."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from ..servers.stdio import serve_requests

    # Move the protocol to private descriptors, so that a bot, its C code and its subprocesses cannot corrupt it.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies, open(os.devnull) as null_device:
        os.dup2(null_device.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        serve_requests(requests, replies)
