"""Sanitizing output text, and validating output directories."""

import os
from collections.abc import Iterable
from pathlib import Path

from flyer_env import FlyerError
from flyer_env.support import check_new_file


def replace_unprintable(text: str) -> str:
    """Replace every unprintable character of `text`, newlines included, with a question mark."""
    return "".join(character if character.isprintable() else "?" for character in text)


def prepare_directory(directory: Path, file_names: Iterable[str]) -> None:
    """Create `directory`, and check that it is writable and has none of `file_names`.

    Call it before playing, so that an invalid output path wastes no games.
    """
    directory.mkdir(parents=True, exist_ok=True)
    if not os.access(directory, os.W_OK):
        raise FlyerError(f"cannot write to {directory}")
    for name in file_names:
        check_new_file(directory / name)
