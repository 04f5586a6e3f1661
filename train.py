"""Runs `flyer train` with this script's arguments."""

import sys

from flyer_agents.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["train", *sys.argv[1:]]))
