"""Hashes of a player's source files and state, equal in every process, to detect a change between runs."""

import ast
import hashlib
import random
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from flyer_env import Player
from flyer_env.bots import PlayerFactory

from .player_spec import PROJECT_PACKAGES, PlayerSpec

HASH_LENGTH = 12
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_SCALARS = (type(None), int, float, complex, str, bytes)
# What, besides its class, determines how one of this package's players plays.
_OWN_ATTRIBUTES = ("name", "temperature", "weights", "network", "base")


def is_installed(path: Path) -> bool:
    """Return whether `path` is in the standard library or site-packages."""
    return any(path.is_relative_to(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib"))


def _is_own_module(name: str) -> bool:
    return name.partition(".")[0] in PROJECT_PACKAGES


def _find_imports(source: str, package: str) -> Iterator[str]:
    """Yield the absolute name of everything that `source` imports, inside functions too."""
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    parent = resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{parent}.{alias.name}" for alias in node.names)


def _read_sources(module_name: str) -> set[str]:
    """Read a module, and the modules under the same import root that it imports at any depth.

    Nothing is imported. For an installed module, only its own package is followed.
    """
    module = sys.modules.get(module_name)
    path = Path(getattr(module, "__file__", None) or "")
    if _is_own_module(module_name) or path.suffix != ".py" or not path.is_file():
        return set()
    package = getattr(module, "__package__", None) or ""
    root = path.absolute().parents[len(package.split(".")) if package else 0]
    sources, pending = {}, [(path.absolute(), package)]
    while pending:
        path, package = pending.pop()
        if path in sources:
            continue
        sources[path] = path.read_text(encoding="utf-8", errors="replace")
        for name in _find_imports(sources[path], package):
            parts = name.split(".")
            if _is_own_module(name) or (is_installed(root) and parts[0] != module_name.partition(".")[0]):
                continue
            for depth in range(1, len(parts) + 1):
                stem = root.joinpath(*parts[:depth])
                candidates = ((stem / "__init__.py", parts[:depth]), (stem.with_suffix(".py"), parts[: depth - 1]))
                pending += [(file, ".".join(parent)) for file, parent in candidates if file.is_file()]
    return set(sources.values())


def _get_parts(value: Any) -> Any:
    """Return the values that define a composite `value`, by the pickle protocol for an unknown type."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type):
        return value.__qualname__
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return value.__code__, value.__defaults__, [cell for cell in cells if not isinstance(cell, type)]
    if (torch := sys.modules.get("torch")) is not None:
        if isinstance(value, torch.Tensor):
            return value.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy()
        if isinstance(value, torch.nn.Module) and not isinstance(value, Player):
            return [*value.state_dict().values()]
        if isinstance(value, torch.Generator):
            return None
    if _is_own_module(type(value).__module__) and isinstance(value, Player):
        return [getattr(value, name, None) for name in _OWN_ATTRIBUTES]
    reduced = value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return reduced
    return [[*part] if isinstance(part, Iterator) else part for part in reduced[1:]]


def _hash_value(value: Any, ancestors: frozenset[int] = frozenset()) -> str:
    """Hash by content. Random generators, cycles and objects that cannot be pickled count as constants."""
    child_ancestors = ancestors | {id(value)}
    if isinstance(value, _SCALARS):
        content = repr(value).encode()
    elif id(value) in ancestors or isinstance(value, _GENERATORS):
        content = b""
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        content = repr((value.dtype.str, value.shape)).encode() + value.tobytes()
    elif isinstance(value, Mapping | Set):
        items = value.items() if isinstance(value, Mapping) else value
        content = "".join(sorted(_hash_value(item, child_ancestors) for item in items)).encode()
    elif isinstance(value, list | tuple):
        content = "".join(_hash_value(item, child_ancestors) for item in value).encode()
    else:
        try:
            content = _hash_value(_get_parts(value), child_ancestors).encode()
        except Exception:  # A user's __reduce__ or __getstate__ may raise anything.
            content = b""
    return hashlib.sha256(content).hexdigest()[:HASH_LENGTH]


def _create_unwrapped_player(player_spec: PlayerSpec) -> Any:
    """Create the player with seed 0, and remove this package's wrappers."""
    player: Any = player_spec.create_player(0)
    while _is_own_module(type(player).__module__) and hasattr(player, "base"):
        player = player.base
    return player


def _hash_attributes(player: Any) -> dict[str, str]:
    if _is_own_module(type(player).__module__):
        return {"weights": _hash_value(player)}
    state: Any = getattr(player, "__dict__", {})
    with suppress(Exception):  # A class may refuse to be pickled.
        state = player.__getstate__()
    attributes = state if isinstance(state, dict) else {"state": state}
    return {str(name): _hash_value(value, frozenset({id(player)})) for name, value in attributes.items()}


def compute_fingerprint(player_spec: PlayerSpec) -> dict[str, Any]:
    """Return `source_hash`, and `state_hashes` by attribute name.

    The player is created twice, and attributes that differ, such as a timestamp, are omitted.
    """
    player = _create_unwrapped_player(player_spec)
    definitions: list[Any] = [type(player), player_spec.player_class]
    if isinstance(player_spec.origin, PlayerFactory):
        definitions.append(player_spec.origin.factory)
    sources: set[Any] = set()
    for definition in definitions:
        module_name = getattr(definition, "__module__", None) or ""
        if module_sources := _read_sources(module_name):
            sources |= module_sources
        elif isinstance(definition, type) and not _is_own_module(module_name):  # Defined interactively.
            members = vars(definition).items()
            sources.add(_hash_value({key: member for key, member in members if callable(member) or key[0] != "_"}))
    first, second = _hash_attributes(player), _hash_attributes(_create_unwrapped_player(player_spec))
    return {
        "source_hash": _hash_value(sources),
        "state_hashes": {name: first[name] for name in sorted(first) if first[name] == second.get(name)},
    }
