"""Running jobs on all cores."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

from unseen.core.control_groups import core_quotas

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def available_cores() -> int:
    """Return the number of cores that this process may use, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _most_cores())


@cache
def _most_cores() -> int:
    return math.ceil(min(core_quotas(), default=sys.maxsize))


def map_on_threads(
    work: Callable[[_Job], _Result], jobs: Iterable[_Job], threads: int, *, waiting: int = 1
) -> Generator[_Result, None, None]:
    """Like `map`, on threads that start the jobs in order.

    At most `waiting` jobs are drawn beyond those that run, so memory stays bounded. They are
    drawn by the calling thread, where Ctrl-C can interrupt a read.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, min(threads, 2)))
    if len(first) < 2:
        yield from map(work, chain(first, jobs))
        return
    started: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for job in chain(first, jobs):
            started.append(pool.submit(work, job))
            if len(started) >= threads + waiting:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
