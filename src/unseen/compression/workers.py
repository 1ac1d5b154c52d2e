"""Blocks on all cores: in order, with progress, within memory, and quick to stop.

`core.map_on_threads` draws its own jobs and lets each run to its end. Here jobs are pushed, by a
file's `write`, and each takes many seconds, which Ctrl-C must not wait for.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

from unseen.compression.blocks import Advance
from unseen.compression.container import MAX_BLOCK_BYTES
from unseen.compression.models import Model
from unseen.core import available_cores, memory_budget, whole_number

_Result = TypeVar("_Result")

# A block's bytes, its filtered copy, and its payload as that grows and is copied.
_BUFFERS_A_THREAD = 6


def thread_count(threads: int | None, model: Model) -> int:
    """Return `threads`; by default one a core, or as many as the free memory allows."""
    if threads is not None:
        return whole_number(threads, "threads", least=1)
    a_thread = model.memory + _BUFFERS_A_THREAD * MAX_BLOCK_BYTES
    return max(min(available_cores(), memory_budget(None) // a_thread), 1)


class Workers(Generic[_Result]):
    """Runs jobs on threads, and tells `progress` the total weight of the work done."""

    def __init__(self, threads: int, progress: Callable[[int], None] | None) -> None:
        self._threads, self._progress = threads, progress
        self._pool = ThreadPoolExecutor(threads)
        self._started: deque[Future[_Result]] = deque()
        self._lock = threading.Lock()
        self._done = 0.0
        self._stopping = False

    def start(self, job: Callable[[Advance], _Result], weight: int) -> None:
        work = partial(job, lambda share: self._advance(share * weight))
        try:
            future = self._pool.submit(work)
        except RuntimeError:  # Python is exiting, and starts no more threads
            future = Future()
            future.set_result(work())
        self._started.append(future)

    def make_room(self) -> Iterator[_Result]:
        """Yield the oldest results, until there is no more than a job for each thread."""
        while len(self._started) > self._threads:
            yield self._started.popleft().result()

    def finish(self) -> Iterator[_Result]:
        """Yield all remaining results."""
        while self._started:
            yield self._started.popleft().result()

    def stop(self) -> None:
        """Give up the jobs that remain, and end the threads."""
        self._stopping = True
        self._pool.shutdown(cancel_futures=True)
        self._started.clear()

    def _advance(self, weight: float) -> None:
        if self._stopping:
            raise CancelledError
        with self._lock:
            self._done += weight
            if self._progress:
                self._progress(round(self._done))
