"""Join the two reads of each pair, wherever they lie in a file."""

from collections.abc import Callable
from contextlib import closing
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from unseen import counting
from unseen.core import Ints
from unseen.kernels.compile import kernel
from unseen.readers.sequencing.bam import NO_MATE
from unseen.readers.sequencing.columns import ArrowBatch, Spool, numbers, take, to_arrow

_UNMATCHED = -1


class Mates:
    """Turns batches of reads into batches of *fragments*, which it gives to `emit`.

    A fragment is a pair with its `low` and `high` end, or a lone read, whose `low` is `NO_MATE`.
    """

    def __init__(self, emit: Callable[[ArrowBatch], None], held_bytes: int) -> None:
        self._emit, self._held_bytes = emit, held_bytes
        #: Those that found no mate in the last round, and then those that have come since.
        self._reads: list[ArrowBatch] = []
        self._names = counting.Vocabulary()
        self._far = Spool(held_bytes=0)
        #: The number of reads whose mates are not in the file.
        self.orphans = 0

    def add(self, reads: ArrowBatch) -> None:
        self._reads.append(reads)
        # Waiting for as many new reads as old ones keeps the work linear in a shuffled file.
        if sum(map(len, self._reads)) >= 2 * len(self._reads[0]):
            self._reads = [self._join(self._reads)]
            if self._reads[0].nbytes > self._held_bytes:
                self._far.append(self._reads.pop())

    def finish(self) -> None:
        """Join the reads that were put aside, as many names at a time as fit in memory."""
        with closing(self._far):
            shares = self._far.size // self._held_bytes + 1
            for share in range(shares):
                reads = [_share(batch, share, shares) for batch in chain(self._far, self._reads)]
                if reads:
                    orphans = self._join(reads)
                    self.orphans += len(orphans)
                    self._emit(_fragments(orphans, numbers(orphans, "mate_end")))

    def _join(self, batches: list[ArrowBatch]) -> ArrowBatch:
        """Emit the pairs and lone reads, and return the reads that still wait for their mates."""
        reads = pa.concat_batches(batches)
        names = self._names.add(counting.arrow_tokens(reads["name"]))
        self._names.clear()
        ends, mate_ends = numbers(reads, "end"), numbers(reads, "mate_end").copy()
        waiting, is_whole = np.full(len(reads), _UNMATCHED), mate_ends == NO_MATE
        _match(names, ends, mate_ends, waiting, is_whole)
        self._emit(_fragments(take(reads.drop_columns("name"), is_whole), mate_ends[is_whole]))
        return take(reads, waiting[waiting != _UNMATCHED])


def _share(reads: ArrowBatch, share: int, shares: int) -> ArrowBatch:
    return take(reads, counting.arrow_tokens(reads["name"]).keys["hash"] // 2**32 % shares == share)


def _fragments(reads: ArrowBatch, mate_ends: Ints) -> ArrowBatch:
    ends = numbers(reads, "end")
    low, high = to_arrow(np.minimum(ends, mate_ends)), to_arrow(np.maximum(ends, mate_ends))
    fragments = reads.select(["sample", "barcodes", "evidence"])
    return fragments.append_column("low", low).append_column("high", high)


@kernel
def _match(names: Any, ends: Ints, mate_ends: Ints, waiting: Ints, is_whole: Any) -> None:
    """Give the later read of each pair the true end of the earlier. `waiting` is by name."""
    for row in range(len(names)):
        if is_whole[row]:
            continue
        mate = waiting[names[row]]
        waiting[names[row]] = row if mate == _UNMATCHED else _UNMATCHED
        if mate != _UNMATCHED:
            mate_ends[row], is_whole[row] = ends[mate], True
