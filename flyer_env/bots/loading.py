"""Loading of a player from a name, a path, `module:Class` or an object."""

import inspect
import os
import pkgutil
import re
import traceback
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple, TypeGuard

from flyer_env.schema.text import format_unknown_name
from flyer_env.simulation import validate_seed
from flyer_env.support.errors import FlyerError
from flyer_env.support.names import Namespace

from .doctrine import DOCTRINES, DoctrinePlayer
from .invocation import PLAYER_EXCEPTIONS, describe_failure, get_code_object
from .player import Player
from .random import RandomPlayer
from .search import SearchPlayer
from .weighted import BASELINE_NAME, WeightedPlayer

PlayerSource = str | os.PathLike[str] | Player
POLICY_FILE = "policy.safetensors"

_BUILTIN_FACTORIES: dict[str, Callable[..., Player]] = {
    "random": RandomPlayer,
    "greedy": lambda seed: WeightedPlayer("greedy", seed),
    "scripted": lambda seed: WeightedPlayer(BASELINE_NAME, seed),
    "scripted-v1": lambda seed: WeightedPlayer("scripted-v1", seed),
    "search": SearchPlayer,
    "search-v1": SearchPlayer,
}


def list_player_names() -> list[str]:
    """Return the names of the built-in players, then those registered as entry points."""
    return [*_BUILTIN_FACTORIES, *sorted(entry_points(group="flyer_env.players").names)]


def _import_factory(name: str, load: Callable[[], Callable[..., Player]]) -> Callable[..., Player]:
    try:
        return load()
    except PLAYER_EXCEPTIONS as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
        failure = describe_failure(error, frames[0].filename if frames else None)
        raise FlyerError(f"cannot load the player {name!r}: {failure}") from error


def _is_path(name: str) -> bool:
    return os.path.exists(os.path.expanduser(name))


def _is_player_name(name: str) -> bool:
    return name.lower() in _BUILTIN_FACTORIES or not {name, name.lower()}.isdisjoint(list_player_names())


def _contains_policy(path: str) -> bool:
    """Return whether `path` is a run directory, or a file that begins as a safetensors file does."""
    if not os.path.isfile(path):
        return os.path.isfile(os.path.join(path, POLICY_FILE))
    try:
        with open(path, "rb") as file:
            return file.read(10)[7:] == b'\0{"'
    except OSError:
        return False


PLAYERS = Namespace("player", _is_player_name, _contains_policy)


def _resolve_factory(name: str, reads_files: bool) -> Callable[..., Player]:
    if name.lower() in _BUILTIN_FACTORIES:
        return _BUILTIN_FACTORIES[name.lower()]
    if reads_files:
        return partial(entry_points(group="flyer_env.player_files")["policy"].load(), Path(name).expanduser())
    for spelling in (name, name.lower()):
        if spelling in list_player_names():
            return _import_factory(name, entry_points(group="flyer_env.players")[spelling].load)
    if re.fullmatch(r"(?!\d)\w[\w.]*:(?!\d)\w[\w.]*", name):
        return _import_factory(name, partial(pkgutil.resolve_name, name))
    raise FlyerError(f"no such run directory or file, and {format_unknown_name('player', name, list_player_names())}")


def _split_settings(source: str) -> tuple[str, dict[str, str]]:
    """Split `name,key=value,...` from the right, so that a path may contain commas."""
    settings: dict[str, str] = {}
    while not _is_path(source) and (match := re.fullmatch(r"(.+),\s*(\w+)\s*=([^,]*)", source)):
        source = type(source)(match[1])  # A `BuiltinName` stays one.
        settings.setdefault(match[2].lower(), match[3].strip())
    return source, settings


class PlayerFactory(NamedTuple):
    """A resolved player source, which can build any number of instances."""

    name: str
    factory: Callable[..., Player]
    settings: dict[str, str]
    doctrines: dict[str, str]
    takes_seed: bool
    reads_files: bool

    def build(self, seed: int | None = None) -> Player:
        """Build a player, passing `seed` if the factory takes one, and apply the doctrines."""
        factory, seed_argument = self.factory, {"seed": validate_seed(seed)} if self.takes_seed else {}
        try:
            player = factory(**seed_argument, **self.settings) if callable(factory) else None
        except FlyerError:
            raise
        except PLAYER_EXCEPTIONS as error:
            code = get_code_object(factory.__init__ if inspect.isclass(factory) else factory)
            failure = describe_failure(error, code and code.co_filename)
            raise FlyerError(f"cannot start the player {self.name!r}: {failure}") from error
        if not isinstance(player, Player):
            raise FlyerError(f"{self.name} is not a player: it must be a class with a method `act(view)`")
        return DoctrinePlayer(player, self.doctrines) if self.doctrines else player


def build_player_factory(source: object) -> PlayerFactory:
    """Resolve a name or path and its settings. A factory's parameter shadows a doctrine of the same name."""
    if not isinstance(source, str | os.PathLike):
        raise FlyerError(f"player must be a name, a path or an object with `act(view)`, got {source!r}")
    name, settings = _split_settings(source if isinstance(source, str) else PLAYERS.qualify_path(source))
    builtin_name = PLAYERS.find_builtin(name)
    reads_files = builtin_name is None and _is_path(name)
    name = builtin_name or name
    factory = _resolve_factory(name, reads_files)
    try:
        parameters = [*inspect.signature(factory).parameters]
    except (TypeError, ValueError):  # It is not callable, or not written in Python.
        parameters = []
    accepted = [key for key in parameters if key != "seed"]
    doctrines = {key: settings.pop(key) for key in DOCTRINES if key in settings and key not in accepted}
    for key in settings:
        if key not in accepted:
            raise FlyerError(f"{name}: {format_unknown_name('setting', key, [*accepted, *DOCTRINES])}")
    return PlayerFactory(name, factory, settings, doctrines, "seed" in parameters, reads_files)


def is_player(source: object) -> TypeGuard[Player]:
    """Return whether `source` is an instance with an `act` method."""
    return isinstance(source, Player) and not isinstance(source, type)


def load_player(source: PlayerSource, seed: int | None = None) -> Player:
    """Return `source` if it is a player. Otherwise build the player that it names, with `seed` if that takes one."""
    return source if is_player(source) else build_player_factory(source).build(seed)
