"""The Ray back end: one task per chunk, which Ray retries if its worker dies."""

import logging
import os
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any, override
from urllib.parse import urlsplit

import cloudpickle

import flyer_env
from flyer_env import FlyerError

from .backends import TASKS_PER_WORKER, Backend, Task, run_serialized_task, serialize_task
from .fingerprints import is_installed
from .player_spec import PlayerSpec

MAX_RETRIES = 5
CONNECT_TIMEOUT_SECONDS = 5


def _run_on_cluster(version: str, task: bytes) -> Any:
    if version != flyer_env.__version__:
        raise FlyerError(f"a Ray node has flyer-env {flyer_env.__version__}, and this machine has {version}")
    return run_serialized_task(task)


def _check_reachable(address: str) -> None:
    """Raise `FlyerError` unless `address` accepts a TCP connection. `ray.init` would retry for many minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError("give HOST:PORT or auto")
        socket.create_connection((parts.hostname, parts.port), CONNECT_TIMEOUT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise FlyerError(f"no Ray cluster answers at {address!r}: {error}") from None


def _resolve_address(address: str) -> str:
    """Return an address with which `ray.init` joins an existing cluster, and cannot start one.

    `ray.init` replaces "auto" with RAY_ADDRESS, and starts a cluster if the result is "local".
    """
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or "auto"
        if address == "local":
            raise FlyerError(
                "RAY_ADDRESS=local would start a new Ray cluster, and flyer only joins one; "
                "unset RAY_ADDRESS, or give HOST:PORT"
            )
    if address != "auto":
        _check_reachable(address)
    return address


def _find_uninstalled_modules(player_specs: Sequence[PlayerSpec]) -> set[ModuleType]:
    """Return the modules and packages of the user's bots that are not installed, so other nodes lack them."""
    names = {
        player_spec.player_class.__module__.partition(".")[0]
        for player_spec in player_specs
        if not player_spec.is_builtin
    }
    return {
        module
        for module in filter(None, map(sys.modules.get, names))
        if not is_installed(Path(getattr(module, "__file__", None) or ""))
    }


class RayBackend(Backend):
    """Runs tasks on the Ray cluster at `address`, or on the caller's connection if it has called `ray.init`.

    `capacity` defaults to `TASKS_PER_WORKER` for each CPU that the cluster currently has.
    """

    def __init__(self, address: str, capacity: int | None, players: Sequence[PlayerSpec]) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise FlyerError("a Ray cluster needs the ray extra: pip install '.[ray]' in a clone") from None
        self._ray, self._capacity = ray, capacity
        self._unfinished: set[Any] = set()
        with ExitStack() as stack:
            if not ray.is_initialized():
                address = _resolve_address(address)
                try:
                    ray.init(address, logging_level=logging.ERROR)
                except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
                    raise FlyerError(f"cannot join the Ray cluster at {address!r}: {error}") from None
                stack.callback(ray.shutdown)
            for module in _find_uninstalled_modules(players):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            self._run_task: Any = ray.remote(num_cpus=1, max_retries=MAX_RETRIES)(_run_on_cluster)
            self._cleanup = stack.pop_all()

    @override
    def get_capacity(self) -> int:
        return self._capacity or TASKS_PER_WORKER * max(int(self._ray.cluster_resources().get("CPU", 0)), 1)

    @override
    def submit(self, task: Task) -> Callable[[], Any]:
        self._unfinished.add(reference := self._run_task.remote(flyer_env.__version__, serialize_task(task)))

        def get_result() -> Any:
            self._unfinished.remove(reference)
            return self._ray.get(reference)

        return get_result

    @override
    def close(self, error: BaseException | None) -> None:
        with self._cleanup:
            for reference in self._unfinished:
                self._ray.cancel(reference)
        if error is not None and isinstance(error, self._ray.exceptions.RayError):
            cause = getattr(error, "cause", None)
            if isinstance(cause, FlyerError):
                raise cause from None
            raise FlyerError(f"the Ray cluster failed: {cause or error}") from None
