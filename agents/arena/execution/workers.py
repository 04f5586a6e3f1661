"""Distribution of chunks of games over local cores or a Ray cluster."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

import loky

from flyer_env import FlyerError, Game

from .backends import Backend, ProcessBackend, SerialBackend, ThreadBackend
from .cluster import RayBackend
from .match_spec import Chunk, MatchSpec

Result = TypeVar("Result")
ProgressCallback = Callable[[int, int], None]

MAX_WORKERS = 4096
MAX_THREADS = 4  # Threads start instantly, but more of them would contend for the GIL.
MAX_SERIAL_CHUNKS = 4  # This many batched chunks finish before a new process has imported its libraries.


@dataclass(frozen=True)
class Workers:
    """Selects a back end, and runs a function over chunks of games on it.

    Attributes:
        count: the number of workers, or None for every core.
        ray: the address of a Ray cluster, or None for this machine.
        on_progress: called by `map_matches` with the finished and total game counts.
    """

    count: int | None = None
    ray: str | None = None
    on_progress: ProgressCallback | None = None

    def __post_init__(self) -> None:
        if self.count is not None and not (type(self.count) is int and 1 <= self.count <= MAX_WORKERS):
            raise FlyerError(f"workers must be an integer from 1 to {MAX_WORKERS:,}, got {self.count!r}")

    def _create_backend(self, chunks: Sequence[Chunk], allow_threads: bool) -> Backend:
        specs = {id(chunk.spec): chunk.spec for chunk in chunks}.values()
        players = [player for spec in specs for player in spec.players]
        if self.ray is not None:
            return RayBackend(self.ray, self.count, players)
        for scenario in {spec.scenario.rule_set: spec.scenario for spec in specs}.values():
            Game(scenario)  # Fill the compile cache once, not in every worker.
        worker_count = min(self.count or loky.cpu_count(), len(chunks))
        if worker_count <= 1:
            return SerialBackend()
        if allow_threads and worker_count <= MAX_THREADS and all(player.is_compiled for player in players):
            return ThreadBackend(worker_count)
        is_short = all(spec.is_batched for spec in specs) and len(chunks) <= MAX_SERIAL_CHUNKS
        return SerialBackend() if is_short and self.count is None else ProcessBackend(worker_count)

    def map_chunks(
        self, function: Callable[[Chunk], Result], chunks: Sequence[Chunk], allow_threads: bool = True
    ) -> Generator[tuple[Chunk, Result], None, None]:
        """Yield each chunk and `function(chunk)` in order, with a bounded number of results in memory.

        Pass `allow_threads=False` if `function` spends much of its time in Python, holding the GIL.
        """
        pending: deque[tuple[Chunk, Callable[[], Result]]] = deque()
        unsubmitted = iter(chunks)
        with self._create_backend(chunks, allow_threads) as backend:
            while True:
                for chunk in islice(unsubmitted, max(backend.get_capacity() - len(pending), 0)):
                    pending.append((chunk, backend.submit(partial(function, chunk))))
                if not pending:
                    return
                chunk, get_result = pending.popleft()
                yield chunk, get_result()

    def map_matches(
        self, function: Callable[[Chunk], Result], specs: Sequence[MatchSpec], allow_threads: bool = True
    ) -> list[list[Result]]:
        """Return, for each of `specs`, the results of `function` on its chunks."""
        results: dict[int, list[Result]] = {id(spec): [] for spec in specs}
        chunks = [chunk for spec in specs for chunk in spec.iterate_chunks()]
        finished_count, total_count = 0, sum(spec.games for spec in specs)
        with closing(self.map_chunks(function, chunks, allow_threads)) as chunk_results:
            for chunk, result in chunk_results:
                results[id(chunk.spec)].append(result)
                finished_count += len(chunk.games)
                if self.on_progress:
                    self.on_progress(finished_count, total_count)
        return [*results.values()]
