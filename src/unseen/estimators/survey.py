"""One view of abundance and incidence samples, so that each formula is written once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from unseen.core import Floats, Incidence, InputError, Ints, Spans, as_sample


class NoEstimateError(InputError):
    """This sample has no such estimate. Among many samples, it does not stop the others."""


class Survey:
    """A sample that is not empty.

    Attributes
    ----------
    n : int
        The number of items, or of incidences.
    units : int or None
        The number of sampling units of an incidence sample.
    size : int
        The sampling effort, which is also the most that one kind can be seen: units, or else n.
        For k-mers it is the `reads`, and their design converts it.
    """

    def __init__(self, data: Any) -> None:
        self.sample = sample = as_sample(data)
        self.profile = sample.profile
        self.n = self.profile.n
        self.distinct = self.profile.distinct
        self.units = sample.units if isinstance(sample, Incidence) else None
        self.reads = sample.recording.reads
        self.size = self.units or self.reads or self.n
        self.items_per_unit = self.n / (self.size or 1)
        if not self.n:
            raise NoEstimateError("The sample is empty, so nothing can be estimated from it.")

    @property
    def size_unit(self) -> str:
        """What `size` counts, in the plural."""
        return "units" if self.units else "reads" if self.reads else self.sample.origin.items

    @property
    def spans(self) -> Spans | None:
        """The order of the items, if they were read as a sequence."""
        return None if self.units else self.profile.spans

    @cached_property
    def times(self) -> Floats:
        """The counts that occur, as floats so that no product overflows."""
        return self.profile.times.astype(np.float64)

    @cached_property
    def kinds(self) -> Floats:
        """The number of kinds at each of `times`."""
        return self.profile.kinds.astype(np.float64)

    @cached_property
    def item_shares(self) -> Floats:
        """The share of all items that belong to the kinds at each of `times`."""
        return self.times * self.kinds / float(self.n)

    def mean_over_items(self, score: Callable[[Floats], Floats]) -> tuple[Floats, Floats]:
        """Average a score that depends on the count of an item's kind; add the mean's variance.

        `score` maps counts to scores in its last axis. The variance is the jackknife's.
        """
        times, shares = self.times, self.item_shares
        counts, own, one_fewer = self._counts_and_neighbours
        every = score(counts)
        scores = every[..., own]
        influence = scores + (times - 1) * (scores - every[..., one_fewer])
        spread = (influence - (influence @ shares)[..., None]) ** 2
        if self.units:
            spread *= 1 - (times - 1) / self.units
        return scores @ shares, spread @ shares / float(self.n)

    @cached_property
    def _counts_and_neighbours(self) -> tuple[Floats, Ints, Ints]:
        """The counts that occur or lie one lower, and where among them each of the two sorts is."""
        fewer = np.maximum(self.times - 1, 1)
        counts = np.union1d(self.times, fewer)
        return counts, counts.searchsorted(self.times), counts.searchsorted(fewer)

    def first(self, counts: int) -> list[int]:
        """Return the number of kinds seen 1, 2, ... `counts` times."""
        kinds = [0] * counts
        rows = self.profile.times[:counts].tolist(), self.profile.kinds[:counts].tolist()
        for times, found in zip(*rows, strict=True):
            if times <= counts:
                kinds[times - 1] = found
        return kinds
