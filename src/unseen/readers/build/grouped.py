"""Group rows, and make samples of their kinds: with labels, or only profiles."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unseen.core import Counts, Ints, Origin, Positions, Profile, Spans, UnitTotals, memory_budget
from unseen.readers.build.group_by import JOINT, GroupBy, ItemRows, Kinds, decoded
from unseen.readers.build.order import SampleOrder
from unseen.readers.build.ranking import Part
from unseen.readers.formats.arrays import from_numpy
from unseen.readers.options import Options

# The summary of one sample's order takes 230 kB. So unless the user has asked for it, order is kept
# for no more samples than this, and not for those too short to show anything.
_MOST_ORDERED_SAMPLES, _LEAST_ORDERED_ROWS = 1000, 200


class Grouped:
    """Rows that have been grouped by sample and label. One result can be drawn from it."""

    def __init__(
        self,
        batches: Iterable[ItemRows],
        options: Options,
        *,
        has_samples: bool,
        is_ordered: bool = False,
        are_joined: bool = False,
        may_spill: bool,
    ) -> None:
        self._options, self._has_samples, self._may_spill = options, has_samples, may_spill
        self._is_ordered, self._are_joined = is_ordered, are_joined
        self._is_order_asked_for = options.head or options.order == "sequence"
        is_followed = has_samples and (is_ordered or options.head)
        self._order = SampleOrder(options.head) if is_followed else None
        limit = memory_budget(options.memory_limit) if may_spill else None
        self._group_by = GroupBy(self._in_order(batches), limit, has_samples=has_samples)
        self._on_drawn: Callable[[Kinds], None] = lambda _: None
        self.has_spilled, self.is_empty = self._group_by.has_spilled, not self._group_by.rows

    def _in_order(self, batches: Iterable[ItemRows]) -> Iterator[ItemRows]:
        left = self._options.head
        for labels, samples, weights in batches:
            is_one_of_many = samples is not None and samples.max() >= _MOST_ORDERED_SAMPLES
            if is_one_of_many and not self._is_order_asked_for:
                self._order, self._is_ordered = None, False
            if samples is not None and self._order:
                labels, samples = self._order.arrange(labels, samples)
            elif left is not None and (left := left - len(labels)) <= 0:
                yield ItemRows(labels[: len(labels) + left])
                return
            yield ItemRows(labels, samples, weights)

    def counts(self, samples: int, origin: Origin) -> list[Any]:
        """Return the `Counts` of each sample, with its kinds in order of first appearance."""
        *numbers, texts = zip(*self._parts(with_labels=True), strict=True)
        owners, counts, first, last = map(np.concatenate, numbers)
        labels = texts[0] if len(texts) == 1 else pa.concat_arrays(texts)
        rows = np.lexsort((first, owners) if self._has_samples else (first,))
        bounds = np.append(0, np.bincount(owners, minlength=samples).cumsum()).tolist()
        counts, (first, last) = counts[rows], self._within_samples(first[rows], last[rows])
        sizes, repeats = self._ordered_sizes(samples)

        def labels_of(start: int, stop: int) -> list[Any]:
            return decoded(labels.take(from_numpy(rows[start:stop])), are_joined=self._are_joined)

        def sample(number: int, start: int, stop: int) -> Counts:
            own = Positions(first[start:stop], last[start:stop], int(repeats[number]))
            positions = own if sizes[number] else None
            return Counts.adopt(
                partial(labels_of, start, stop), counts[start:stop], positions, origin
            )

        return [sample(number, *ends) for number, ends in enumerate(pairwise(bounds))]

    def profiles(self, samples: int, origin: Origin) -> list[Any]:
        """Return the `Profile` of each sample, in memory that does not follow the kinds."""
        sizes, repeats = self._ordered_sizes(samples)
        slots = np.cumsum(sizes > 0) - 1
        grids = np.zeros((2, np.count_nonzero(sizes), Spans.SLICES, Spans.SLICES), np.int64)
        found = [np.zeros((3, 0), np.int64)]
        for part in self._parts(with_labels=False):
            found.append(_frequencies(part.samples, part.counts))
            if len(grids[0]):
                self._add_spans(part, sizes, slots, grids)
            if sum(one.size for one in found[1:]) > found[0].size:
                found = [_frequencies(*np.hstack(found))]
        owners, times, kinds = _frequencies(*np.hstack(found))
        bounds = np.append(0, np.bincount(owners, minlength=samples).cumsum()).tolist()

        def spans_of(sample: int) -> Spans:
            return Spans(grids[0, slots[sample]], grids[1, slots[sample]], int(repeats[sample]))

        # Most of very many samples are tiny, and those that are equal can be one object.
        shared: dict[Any, Profile] = {}
        profiles = []
        for sample, (start, stop) in enumerate(pairwise(bounds)):
            own = times[start:stop], kinds[start:stop]
            key = sample if sizes[sample] else own[0].tobytes() + own[1].tobytes()
            if key not in shared:
                spans = spans_of(sample) if sizes[sample] else None
                shared[key] = Profile.from_arrays(*own, spans=spans, origin=origin)
            profiles.append(shared[key])
        return profiles

    def to_rank(self) -> Iterator[Part]:
        """Yield the kinds for `ranking`."""

        def labels_of(kinds: Kinds, rows: Ints) -> list[Any]:
            return decoded(kinds.labels.take(from_numpy(rows)), are_joined=self._are_joined)

        for kinds in self._parts(with_labels=True):
            yield Part(kinds.samples, kinds.counts, kinds.first, partial(labels_of, kinds))

    def by_item(self) -> "Grouped":
        """Count once each item, which the first part of a label names."""

        def batches() -> Iterator[ItemRows]:
            for kinds in self._in_first_order():
                parts = pc.split_pattern(kinds.labels, JOINT, max_splits=1).values
                labels = parts.take(from_numpy(np.arange(1, len(parts), 2)))
                yield ItemRows(labels, kinds.samples if self._has_samples else None)

        return Grouped(
            batches(), self._options, has_samples=self._has_samples, may_spill=self._may_spill
        )

    def by_unit(self, units: int) -> tuple["Grouped", UnitTotals]:
        """Count each kind once for each sample that has it.

        The totals of the units are complete once the kinds have been drawn.
        """
        finds: list[Ints] = [np.zeros(0, np.int32)]

        def batches() -> Iterator[ItemRows]:
            for kinds in self._in_first_order():
                finds.append(kinds.samples)
                yield ItemRows(kinds.labels)

        settings = {"are_joined": self._are_joined, "may_spill": self._may_spill}
        pooled = Grouped(batches(), self._options, has_samples=False, **settings)
        unit_of = np.concatenate(finds)
        totals = UnitTotals(np.bincount(unit_of, minlength=units), np.zeros(units, np.int64))
        pooled._on_drawn = lambda part: np.add.at(
            totals.uniques, unit_of[part.first[part.counts == 1]], 1
        )
        return pooled, totals

    def _parts(self, *, with_labels: bool) -> Iterator[Kinds]:
        for part in self._group_by.parts(with_labels=with_labels):
            self._on_drawn(part)
            yield part

    def _in_first_order(self) -> Iterator[Kinds]:
        for kinds in self._parts(with_labels=True):
            rows = np.argsort(kinds.first)
            labels = kinds.labels.take(from_numpy(rows))
            yield kinds._replace(samples=kinds.samples[rows], labels=labels)

    def _ordered_sizes(self, samples: int) -> tuple[Ints, Ints]:
        """Return the rows of each sample whose order is kept, and 0 for others; and its repeats."""
        if not self._is_ordered:
            return np.zeros(samples, np.int64), np.zeros(samples, np.int64)
        if self._order is None:
            return np.array([self._group_by.rows]), np.array([self._group_by.repeats])
        sizes = self._order.sizes
        least = 0 if self._is_order_asked_for else _LEAST_ORDERED_ROWS
        return np.where(sizes >= least, sizes, 0), self._order.repeats

    def _within_samples(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        if self._order is None or not len(first):
            return first, last
        return self._order.within_samples(first), self._order.within_samples(last)

    def _add_spans(self, part: Kinds, sizes: Ints, slots: Ints, grids: Ints) -> None:
        kept = slice(None) if sizes.all() else sizes[part.samples] > 0
        samples = part.samples[kept] if self._has_samples else 0
        ends = self._within_samples(part.first[kept], part.last[kept])
        first, last = (end * Spans.SLICES // sizes[samples] for end in ends)
        cells = (slots[samples] * Spans.SLICES + first) * Spans.SLICES + last
        np.add.at(grids[0].ravel(), cells, 1)
        np.add.at(grids[1].ravel(), cells, part.counts[kept])


def _frequencies(samples: Ints, counts: Ints, kinds: Ints | None = None) -> Ints:
    """Return rows of samples, times and how many kinds, sorted so, with no pair twice."""
    times = Profile.from_counts(counts).times
    keys = samples * np.int64(len(times)) + times.searchsorted(counts)
    if kinds is None:
        keys, sums = np.unique(keys, return_counts=True)
    else:
        keys, places = np.unique(keys, return_inverse=True)
        sums = np.zeros(len(keys), np.int64)
        np.add.at(sums, places, kinds)
    return np.stack([keys // max(len(times), 1), times[keys % max(len(times), 1)], sums])
