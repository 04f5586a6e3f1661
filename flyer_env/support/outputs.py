"""Output files that never replace an existing file."""

import itertools
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .errors import FlyerError
from .files import write_atomically


class OutputExistsError(FlyerError):
    """An output path is already in use."""


class OutputWarning(RuntimeWarning):
    """A result is complete, but one of its optional output files could not be written."""


def _make_exists_error(path: Path) -> OutputExistsError:
    return OutputExistsError(f"{path} already exists; choose another name, or remove it")


def check_new_file(path: Path) -> None:
    """Raise `FlyerError` unless `path` is unused and its directory is writable. Call it before the work."""
    if os.path.lexists(path):
        raise _make_exists_error(path)
    if not path.parent.is_dir():
        raise FlyerError(f"cannot write {path}: its directory does not exist")
    if not os.access(path.parent, os.W_OK):
        raise FlyerError(f"cannot write to {path.parent}")


def write_new_file(path: Path, content: bytes) -> None:
    """Create `path` exclusively, so that of two concurrent writers one fails. A failure leaves no file.

    Raises:
        OutputExistsError: `path` exists.
        FlyerError: the write failed.
    """
    try:
        path.touch(exist_ok=False)
        try:
            write_atomically(path, content)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
    except FileExistsError:
        raise _make_exists_error(path) from None
    except OSError as error:
        raise FlyerError(f"cannot write {path}: {error.strerror}") from None


def generate_numbered_paths(path: Path, first_number: int) -> Iterable[Path]:
    """Yield `path` with `-N` after its stem, for every N from `first_number`."""
    return (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(first_number))


def write_first_unused(paths: Iterable[Path], content: bytes) -> Path:
    """Create the first of `paths` that does not exist, and return it."""
    for path in paths:
        with suppress(OutputExistsError):
            write_new_file(path, content)
            return path
    raise FlyerError("every output path is in use")
