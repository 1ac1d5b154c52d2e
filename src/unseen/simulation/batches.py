"""Run batches of trials in order, here or in worker processes."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from unseen.core import available_cores, memory_budget

_Result = TypeVar("_Result")

# Starting workers takes about a second, so shorter jobs are better done in place.
_LONG_JOB_SECONDS = 4.0


def run_batches(
    batches: Sequence[Callable[[], _Result]], workers: int | None, bytes_each: int = 1
) -> Iterator[_Result]:
    """Yield each batch's result.

    With `workers` None, a job that proves long moves to all the cores for which there is memory,
    given that a batch takes `bytes_each`.
    """
    done, before = 0, 0.0
    while done < len(batches) and workers in (1, None):
        start = time.perf_counter()
        yield batches[done]()
        done += 1
        # The first batch also pays for imports and tables, so it alone proves nothing.
        last = time.perf_counter() - start
        before, seconds_left = last, min(before, last) * (len(batches) - done)
        if workers is None and seconds_left > _LONG_JOB_SECONDS:
            workers = max(min(available_cores(), memory_budget(None) // bytes_each), 1)
    if done < len(batches):
        import joblib

        pool = joblib.Parallel(min(workers or 1, len(batches) - done), return_as="generator")
        yield from pool(joblib.delayed(batch)() for batch in batches[done:])
