"""Resolution of names that can denote either a built-in or a user's file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .errors import FlyerError

BUILTIN_PREFIX = "builtin:"


class BuiltinName(str):
    """A name that always denotes the built-in, for defaults. It compares and prints as the plain name."""

    __slots__ = ()


DEFAULT_SCENARIO = BuiltinName("sortie/skirmish")
DEFAULT_PLAYER = BuiltinName("scripted")
CHAMPION = BuiltinName("champion")


class Namespace(NamedTuple):
    """The built-in names of one kind: players, scenarios or recipes.

    Attributes:
        is_builtin: Whether a name, without `BUILTIN_PREFIX`, is that of a built-in.
        is_loadable: Whether a path holds something of this kind.
    """

    kind: str
    is_builtin: Callable[[str], bool]
    is_loadable: Callable[[str], bool] = os.path.isfile
    error_type: type[FlyerError] = FlyerError

    def find_builtin(self, name: str, directory: str | Path = os.curdir) -> str | None:
        """Return the built-in name that `name` denotes, or None if it denotes none.

        Raises:
            FlyerError: `name` is both a built-in and a loadable path in `directory`.
        """
        plain_name = name.removeprefix(BUILTIN_PREFIX)
        if not self.is_builtin(plain_name):
            return None
        is_explicit = isinstance(name, BuiltinName) or name.startswith(BUILTIN_PREFIX)
        if not is_explicit and self.is_loadable(path := os.path.join(directory, name)):
            raise self.error_type(
                f"{name!r} is ambiguous: write {BUILTIN_PREFIX}{name} for the built-in {self.kind}, "
                f"or ./{name} for {os.path.abspath(path)}"
            )
        return plain_name

    def qualify_builtin(self, name: str) -> str:
        """Prefix `name` if it is a built-in that a path in the working directory would make ambiguous."""
        return BUILTIN_PREFIX + name if self.is_builtin(name) and self.is_loadable(name) else name

    def qualify_path(self, path: str | os.PathLike[str]) -> str:
        """Return `path` as text that cannot be read as the name of a built-in."""
        text = os.fspath(path)
        return f"./{text}" if self.is_builtin(text) and self.is_loadable(text) else text
