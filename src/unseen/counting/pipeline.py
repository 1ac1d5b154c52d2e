"""Count a stream of chunks on all cores, keeping each item's position."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from unseen.core import available_cores, map_on_threads
from unseen.counting.table.batches import Batch, batch_size, first_items, item_at
from unseen.counting.table.count_table import CountTable, Limit
from unseen.counting.table.parts import Parts, Spill
from unseen.counting.table.tally import Tally

_Result = TypeVar("_Result")

# Chunks are read by one thread at a time, which cannot feed more threads than this.
_MOST_THREADS = 16
# Under a memory limit, a thread is only worth having with this much to itself.
_LEAST_THREAD_BYTES = 64_000_000
# A thread's share of memory holds its table, the table's copy while it grows or spills, and
# a chunk with its tokens.
_TABLES_PER_SHARE = 2.5
# So many kinds are worth a job of their own.
_SETTLED_KINDS = 1 << 16


class Tallied(NamedTuple):
    """A counted sequence: in tallies that share no kind, or in parts still to be counted."""

    n: int
    repeats: int
    content: list[Tally] | Parts
    threads: int
    #: The number of reads, where the items are their k-mers.
    reads: int | None = None

    @property
    def in_memory(self) -> list[Tally] | None:
        return None if isinstance(self.content, Parts) else self.content

    def map(self, finish: Callable[[Tally], _Result]) -> Iterator[_Result]:
        """Yield `finish` of tallies that share no kind, and hold all. It can be done once.

        In memory there is one. Otherwise each is valid only until `finish` returns.
        """
        if not self.n:
            return
        if isinstance(self.content, Parts):
            yield from self.content.count(finish, self.threads)
        else:
            yield finish(Tally.join(self.content))


def threads_within(memory_limit: int | None) -> int:
    """Return the number of threads that are worth having."""
    affordable = memory_limit // _LEAST_THREAD_BYTES if memory_limit else _MOST_THREADS
    return max(1, min(available_cores(), _MOST_THREADS, affordable))


class _Seam(NamedTuple):
    """The sequence up to the end of a chunk."""

    items: int = 0
    last_item: Any = None
    #: How many chunks so far began with the item that the one before had ended with.
    repeats: int = 0

    def after(self, batch: Batch) -> "_Seam":
        if not batch_size(batch):
            return self
        repeats = self.repeats + (item_at(batch, 0) == self.last_item)
        return _Seam(self.items + batch_size(batch), item_at(batch, -1), repeats)


def tally_chunks(
    chunks: Iterable[Any],
    split: Callable[[Any], Batch],
    *,
    respell: Callable[[Tally], Tally] = lambda tally: tally,
    memory_limit: int | None = None,
    head: int | None = None,
) -> Tallied:
    """Count the items that `split` finds in each chunk.

    `respell` may change the spelling of the kinds in a table, before tables are compared.
    Past `memory_limit` bytes, tables are spilled to disk. With `head`, only that many count.
    """
    threads = threads_within(memory_limit)
    spill = limit = None
    if memory_limit:
        table_bytes = int(memory_limit / threads / _TABLES_PER_SHARE)
        spill = Spill(table_bytes)
        limit = Limit(table_bytes, lambda tally: spill.add(respell(tally)))

    tables, end = _fill_tables(chunks, split, threads, limit, head)
    repeats = end.repeats + sum(table.repeats for table in tables)
    if spill and spill.used:
        list(map_on_threads(lambda table: spill.add(respell(table.content)), tables, threads))
        return Tallied(end.items, repeats, spill, threads)
    tables = [_respelled(table, respell) for table in tables]
    return Tallied(end.items, repeats, _share_out(tables, threads), threads)


def _share_out(tables: list[CountTable], threads: int) -> list[Tally]:
    """Leave each kind in one table only. That copies no text, as merging the tables would."""
    for later, table in enumerate(tables):
        for earlier in tables[:later]:
            list(map_on_threads(earlier.settle, table.content.pieces(_SETTLED_KINDS), threads))
    if len(tables) == 1:
        return [tables[0].content]
    return list(map_on_threads(lambda table: table.content.without_zeros(), tables, threads))


def _respelled(table: CountTable, respell: Callable[[Tally], Tally]) -> CountTable:
    content = table.content
    if (respelled := respell(content)) is not content:
        table = CountTable()
        table.merge(respelled)
    return table


def _fill_tables(
    chunks: Iterable[Any],
    split: Callable[[Any], Batch],
    threads: int,
    limit: Limit | None,
    head: int | None,
) -> tuple[list[CountTable], _Seam]:
    """Count into one table a thread.

    A chunk's position is known only when all chunks before it are split. So a thread splits its
    chunk, waits for the seam before it, passes on the seam after it, and only then counts.
    """
    tables: defaultdict[int, CountTable] = defaultdict(lambda: CountTable(limit))

    def count(job: tuple[Any, tuple[Future[_Seam], Future[_Seam]]]) -> _Seam:
        chunk, (before, after) = job
        try:
            batch = split(chunk)
            if head is not None:
                batch = first_items(batch, head - before.result().items)
            after.set_result(before.result().after(batch))
        except BaseException as error:
            after.set_exception(error)  # or the next thread would wait for ever
            raise
        tables[threading.get_ident()].add(batch, before.result().items)
        return after.result()

    jobs = zip(chunks, pairwise(_seams()), strict=False)
    end = _Seam()
    with closing(map_on_threads(count, jobs, threads, waiting=threads)) as ends:
        for end in ends:
            if end.items == head:
                break
    return list(tables.values()), end


def _seams() -> Iterator[Future[_Seam]]:
    start: Future[_Seam] = Future()
    start.set_result(_Seam())
    yield start
    while True:
        yield Future()
