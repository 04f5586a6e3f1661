"""The interface of execution back ends, and the serial, thread and process implementations."""

import os
import signal
import threading
import time
from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from pickle import PicklingError
from typing import Any, override

import cloudpickle
import loky

from flyer_env import FlyerError

Task = Callable[[], Any]

TASKS_PER_WORKER = 3


def serialize_task(task: Task) -> bytes:
    """Pickle `task` for another process."""
    try:
        return cloudpickle.dumps(task)
    except (TypeError, PicklingError) as error:
        raise FlyerError(f"a player cannot be sent to other processes ({error}); use one worker") from None


def run_serialized_task(task: bytes) -> Any:
    """Unpickle and call a task from `serialize_task`."""
    return cloudpickle.loads(task)()


class Backend(AbstractContextManager["Backend"]):
    """A context manager that runs tasks on `worker_count` workers."""

    worker_count = 1

    def get_capacity(self) -> int:
        """Return the maximum number of submitted tasks whose results are yet to be read."""
        return TASKS_PER_WORKER * self.worker_count

    @abstractmethod
    def submit(self, task: Task) -> Callable[[], Any]:
        """Schedule `task`, and return a function that waits for its result."""

    def close(self, error: BaseException | None) -> None:
        """Cancel unfinished tasks and release the workers. Raise `FlyerError` if `error` is a back-end failure."""

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        self.close(error)


class SerialBackend(Backend):
    """Runs each task in the calling thread, when its result is requested."""

    @override
    def submit(self, task: Task) -> Callable[[], Any]:
        return task


class ThreadBackend(Backend):
    """Runs tasks on a thread pool."""

    def __init__(self, worker_count: int) -> None:
        self.worker_count, self._executor = worker_count, ThreadPoolExecutor(worker_count)

    @override
    def submit(self, task: Task) -> Callable[[], Any]:
        return self._executor.submit(task).result

    @override
    def close(self, error: BaseException | None) -> None:
        self._executor.shutdown(cancel_futures=True)


def _initialize_worker(parent_pid: int) -> None:
    """Redirect a worker's stdout to stderr, and exit the worker if its parent process dies."""

    def watch_parent() -> None:
        while os.getppid() == parent_pid:
            time.sleep(0.5)
        os._exit(1)

    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    threading.Thread(target=watch_parent, daemon=True).start()


class ProcessBackend(Backend):
    """Runs tasks on loky's process pool, which needs no `if __name__ == "__main__"` in the user's script."""

    def __init__(self, worker_count: int) -> None:
        self.worker_count = worker_count
        self._executor = loky.ProcessPoolExecutor(
            worker_count, initializer=_initialize_worker, initargs=(os.getpid(),), env={"OMP_NUM_THREADS": "1"}
        )

    @override
    def submit(self, task: Task) -> Callable[[], Any]:
        return self._executor.submit(run_serialized_task, serialize_task(task)).result

    @override
    def close(self, error: BaseException | None) -> None:
        self._executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise FlyerError("a worker process died; it may have run out of memory") from None
