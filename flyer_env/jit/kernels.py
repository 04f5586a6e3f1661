"""Kernels: compiled functions that Python calls, and the disk cache of their machine code.

numba's own cache misses edits in any file but the kernel's, and does not verify what it loads.
"""

import hashlib
import pickle
import re
import sys
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba import typeof
from numba.core import config, event, serialize
from numba.core.caching import FunctionCache, NullCache
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from flyer_env.support.errors import FlyerError
from flyer_env.support.files import write_atomically

from .enums import OWN_PACKAGES

_FROM_IMPORT = re.compile(rb"^from (\S+) import (\([^)]*\)|.*)", re.MULTILINE)
_DIGEST_SIZE = hashlib.sha256().digest_size


@cache
def _read_module(name: str) -> tuple[bytes, frozenset[str]]:
    """Return a loaded module's source digest, and the names of this project's modules that it imports."""
    module = sys.modules[name]
    source, imported = Path(str(module.__file__)).read_bytes(), set()
    for origin, members in _FROM_IMPORT.findall(source):
        parent = resolve_name(origin.decode(), module.__package__)
        if parent.startswith(OWN_PACKAGES):
            submodules = {f"{parent}.{member}" for member in re.findall(r"\w+", members.decode())}
            imported |= {parent, *submodules} & sys.modules.keys()
    return hashlib.sha256(source).digest(), frozenset(imported)


def hash_sources(module_names: Iterable[str]) -> bytes:
    """Hash the modules, all of this project's that they import at any depth, and the compiler's version."""
    digests, pending = {}, set(module_names)
    while pending:
        name = pending.pop()
        digests[name], imported = _read_module(name)
        pending |= imported - digests.keys()
    versions = numba.__version__, llvmlite.__version__, np.__version__
    return hashlib.sha256(repr((versions, sorted(digests.items()))).encode()).digest()


class _VerifiedCache(FunctionCache):
    """One file for each signature and target, with a checksum over the sources and the machine code.

    A stale or damaged file fails the checksum, so the kernel is compiled again and the file replaced.
    """

    def __init__(self, function: Callable[..., Any], source_hash: bytes) -> None:
        super().__init__(function)
        self._source_hash = source_hash

    def _get_path(self, signature: Any, codegen: Any) -> Path:
        key = repr((signature, codegen.magic_tuple(), config.BOUNDSCHECK)).encode()
        return Path(self.cache_path, f"{self._impl.filename_base}.{hashlib.sha256(key).hexdigest()[:16]}.nbc")

    def _compute_checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(self._source_hash + payload).digest()

    def _load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            content = self._get_path(sig, target_context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
        if checksum != self._compute_checksum(payload):
            return None
        return self._impl.rebuild(target_context, pickle.loads(payload))

    def _save_overload(self, sig: Any, data: Any) -> None:
        if self._impl.check_cachable(data):
            payload = serialize.dumps(self._impl.reduce(data))
            with suppress(OSError):  # On a full disk, the next process compiles again.
                self._impl.locator.ensure_cache_path()
                write_atomically(self._get_path(sig, data.codegen), self._compute_checksum(payload) + payload)


class _KernelDispatcher(CPUDispatcher):
    def compile(self, sig: Any) -> Any:
        if config.DISABLE_JIT:
            raise FlyerError("flyer-env runs only as compiled code; unset NUMBA_DISABLE_JIT")
        return super().compile(sig)


def build_kernel(
    function: Callable[..., Any], dependencies: Iterable[str] = (), pipeline: Any = Compiler, **options: Any
) -> Any:
    """Wrap `function` in a dispatcher that releases the GIL and caches its machine code.

    Args:
        function: The Python function to compile on its first call.
        dependencies: Names of modules whose code it calls, but that its own module does not import.
        pipeline: The numba compiler class.
        options: numba's target options.
    """
    dispatcher = _KernelDispatcher(function, {}, {"nopython": True, "nogil": True, **options}, pipeline)
    source_hash = hash_sources([function.__module__, __name__, *dependencies])
    with suppress(RuntimeError):  # numba found no writable directory, so each process compiles.
        dispatcher._cache = _VerifiedCache(function, source_hash)
    return dispatcher


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `build_kernel` as a decorator."""
    return lambda function: build_kernel(function, **options)


class _CompilationListener(event.Listener):
    def __init__(self, dispatcher: Any, message: str) -> None:
        self.dispatcher, self.message = dispatcher, message

    def on_start(self, compile_event: event.Event) -> None:
        if compile_event.data["dispatcher"] is self.dispatcher:
            print(self.message, file=sys.stderr, flush=True)

    def on_end(self, compile_event: event.Event) -> None:
        pass


def announce_compilation(dispatcher: Any, subject: str) -> None:
    """Print a notice about `subject` to standard error whenever `dispatcher` compiles after a cache miss."""
    is_cached = not isinstance(dispatcher._cache, NullCache)
    frequency = "once" if is_cached else "in every process until NUMBA_CACHE_DIR is writable"
    message = f"flyer-env: compiling {subject}. This takes about a minute, and happens {frequency}."
    event.register("numba:compile", _CompilationListener(dispatcher, message))


_ENTRY_POINTS: dict[Hashable, Callable[..., Any]] = {}


def _get_type_key(value: Any) -> Hashable:
    """Return all that the numba type of `value` depends on. `typeof` takes milliseconds for a large record."""
    if isinstance(value, np.ndarray):
        return (value.dtype, value.ndim, value.flags.c_contiguous, value.flags.f_contiguous, value.flags.writeable)
    return (type(value), *map(_get_type_key, value)) if isinstance(value, tuple) else typeof(value)


def get_entry_point(function: Any, *examples: Any) -> Callable[..., Any]:
    """Return the machine code of `function` for arguments of exactly the types of `examples`.

    The result does not check its arguments: numba's type dispatch would take as long as a decision.
    """
    key = function, _get_type_key(examples)
    if key not in _ENTRY_POINTS:
        _ENTRY_POINTS[key] = function.compile(tuple(map(typeof, examples)))
    return _ENTRY_POINTS[key]
