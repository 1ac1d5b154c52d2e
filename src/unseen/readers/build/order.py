"""Where each row stands within its own sample.

The group-by knows only positions among all the rows. So each batch is sorted by sample, and the
few runs that this makes are kept, to turn those positions into the samples' own.
"""

import numpy as np
import pyarrow.compute as pc

from unseen.core import Ints
from unseen.readers.formats.arrays import Array, from_numpy, plain, to_numpy


class SampleOrder:
    """Follows the rows of several samples, and keeps only the first `head` of each."""

    def __init__(self, head: int | None) -> None:
        self._head = head
        #: By sample: its rows so far, and how many of them equal the one before.
        self.sizes, self.repeats = np.zeros((2, 0), np.int64)
        self._last_labels: dict[int, object] = {}
        self._rows = 0
        # Where each run starts among all the rows, and how far that is from its sample's count.
        self._starts: list[Ints] = []
        self._shifts: list[Ints] = []

    def arrange(self, labels: Array, samples: Ints) -> tuple[Array, Ints]:
        """Return the next rows sorted by sample."""
        more = max(int(samples.max()) + 1 - len(self.sizes), 0)
        self.sizes, self.repeats = np.pad(self.sizes, (0, more)), np.pad(self.repeats, (0, more))
        # NumPy sorts small integers by radix.
        rows = np.argsort(samples.astype(np.min_scalar_type(len(self.sizes))), kind="stable")
        sizes = np.bincount(samples, minlength=len(self.sizes))
        if self._head is not None:
            within = np.arange(len(rows)) + np.repeat(self.sizes - (sizes.cumsum() - sizes), sizes)
            rows, sizes = rows[within < self._head], np.minimum(sizes, self._head - self.sizes)
        labels, samples = plain(labels.take(from_numpy(rows))), samples[rows]
        present = np.flatnonzero(sizes)
        starts = (sizes.cumsum() - sizes)[present]
        if len(rows):
            self._count_repeats(labels, samples, starts, starts + sizes[present] - 1)
        self._starts.append(self._rows + starts)
        self._shifts.append(self._rows + starts - self.sizes[present])
        self.sizes += sizes
        self._rows += len(rows)
        return labels, samples

    def within_samples(self, positions: Ints) -> Ints:
        """Turn positions among the arranged rows into those within their samples."""
        self._starts, self._shifts = [np.concatenate(self._starts)], [np.concatenate(self._shifts)]
        return positions - self._shifts[0][self._starts[0].searchsorted(positions, "right") - 1]

    def _count_repeats(self, labels: Array, samples: Ints, firsts: Ints, lasts: Ints) -> None:
        is_repeat = np.append(False, to_numpy(pc.equal(labels[1:], labels[:-1])))
        present = samples[firsts].tolist()
        first_labels, last_labels = (
            labels.take(from_numpy(e)).to_pylist() for e in (firsts, lasts)
        )
        is_repeat[firsts] = [
            self._last_labels.get(s) == label
            for s, label in zip(present, first_labels, strict=True)
        ]
        self._last_labels.update(zip(present, last_labels, strict=True))
        self.repeats += np.bincount(samples[is_repeat.astype(bool)], minlength=len(self.repeats))
