"""Samples in clumps: the plots of one habitat, the swabs of one body site, the books of a shelf."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import compress, count
from typing import Any, NamedTuple, Self

import numpy as np

from unseen.core.arrays import Ints
from unseen.core.checks import MAX_COUNT
from unseen.core.counts import Counts, as_list
from unseen.core.errors import InputError
from unseen.core.incidence import Incidence, UnitTotals
from unseen.core.origin import Origin
from unseen.core.profile import Profile
from unseen.core.recording import Recorded, Recording
from unseen.core.words import plural


class SparseCounts(NamedTuple):
    """A sparse table of samples by kinds: sample ``rows[i]`` has ``counts[i]`` of ``kinds[i]``."""

    rows: Ints
    kinds: Ints
    counts: Ints
    labels: list[Any]


def align(samples: Iterable[Counts]) -> SparseCounts:
    """Match the kinds of several samples by label, and number those that any of them has."""
    samples = list(samples)
    number: dict[Any, int] = defaultdict(count().__next__)
    # The samples of one table share their labels, which then need looking up only once.
    numbered: dict[int, Ints] = {}
    parts = []
    for labels, places in map(Counts.label_places, samples):
        if id(labels) not in numbered:
            numbered[id(labels)] = np.fromiter(map(number.__getitem__, as_list(labels)), np.int64)
        parts.append(numbered[id(labels)][places])
    kinds = np.concatenate(parts)
    present = np.bincount(kinds) > 0
    return SparseCounts(
        np.repeat(np.arange(len(samples)), [one.distinct for one in samples]),
        (present.cumsum() - 1)[kinds],
        np.concatenate([one.counts for one in samples]),
        list(compress(number, present.tolist())),
    )


class Replicates(Recorded, Mapping[Any, Counts]):
    """A group of samples from one population, as a mapping of replicate name to `Counts`.

    The items of one plot or one host are alike, so their sum is no set of independent draws.
    Every estimator takes a `Replicates`, and treats the replicate as the independent unit.
    ``dict(group)`` gives the replicates as separate samples.

    Parameters
    ----------
    samples : mapping of name to counts, or a list of counts
        Each is a `Counts` or a mapping of label to count. Those of a list are numbered from 1.
        An empty replicate is kept: it is effort that found nothing.
    metadata : mapping of name to mapping, optional
        What else is known of each replicate, as ``{"swab 1": {"subject": "A"}}``. `contrast`
        takes its blocks from here. Rows of other names are ignored.
    origin : Origin, optional
        How the group was read, and its words for kinds and items. The default is that of the first
        replicate.

    Attributes
    ----------
    pooled : Counts
        The sum of the replicates. `n`, `distinct` and `profile` are those of this sum.

    Examples
    --------
    >>> meadow = Replicates({"plot 1": {"ant": 5, "bee": 1}, "plot 2": {"ant": 2, "fly": 4}})
    >>> meadow
    <Replicates: 2 replicates, 12 items of 3 kinds>
    >>> meadow.pooled
    Counts({'ant': 7, 'fly': 4, 'bee': 1})
    >>> meadow.to_incidence()
    Incidence(Counts({'ant': 2, 'bee': 1, 'fly': 1}), units=2)
    """

    def __init__(
        self,
        samples: Mapping[Any, Mapping[Any, int]] | Iterable[Mapping[Any, int]],
        *,
        metadata: Mapping[Any, Mapping[str, Any]] | None = None,
        origin: Origin | None = None,
    ) -> None:
        self._samples = {name: _as_replicate(name, one) for name, one in _named(samples)}
        if not self._samples:
            raise InputError("A group needs at least one replicate, and this one has none.")
        self.metadata = _rows_of(self._samples, metadata)
        first = next(iter(self._samples.values()))
        self.origin, self.recording = origin or first.origin, first.recording

    @cached_property
    def table(self) -> SparseCounts:
        """The replicates as the rows of one sparse table."""
        return align(self.values())

    @cached_property
    def pooled(self) -> Counts:
        if sum(one.n for one in self.values()) > MAX_COUNT:
            raise InputError("The replicates of one group together pass the limit of 2^63 - 1.")
        totals = np.zeros(len(self.table.labels), np.int64)
        np.add.at(totals, self.table.kinds, self.table.counts)
        pooled = Counts.adopt(self.table.labels, totals, origin=self.origin)
        return pooled.with_recording(self.recording)

    @property
    def profile(self) -> Profile:
        """How many kinds were seen once, twice, and so on, in all replicates together."""
        return self.pooled.profile

    @property
    def n(self) -> int:
        """The number of items in all replicates."""
        return self.pooled.n

    @property
    def distinct(self) -> int:
        """The number of kinds in all replicates."""
        return self.pooled.distinct

    def to_incidence(self) -> "ReplicatedIncidence":
        """Count in how many replicates each kind was found, whatever its abundance there."""
        return ReplicatedIncidence(self)

    def with_recording(self, recording: Recording) -> Self:
        """Return the same group, with itself and each replicate under another recording."""
        made = super().with_recording(recording)
        made._samples = {name: one.with_recording(recording) for name, one in self.items()}
        vars(made).pop("pooled", None)
        return made

    def __getitem__(self, name: Any) -> Counts:
        return self._samples[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._samples)

    def __len__(self) -> int:
        return len(self._samples)

    def __repr__(self) -> str:
        replicates = plural(len(self), "replicate")
        return f"<Replicates: {replicates}, {self.n:,} items of {self.distinct:,} kinds>"


class ReplicatedIncidence(Incidence):
    """An incidence sample that keeps its units, as `replicates`, so that it can be contrasted."""

    def __init__(self, replicates: Replicates) -> None:
        table = replicates.table
        finds = Counts.adopt(table.labels, np.bincount(table.kinds), origin=replicates.origin)
        totals = UnitTotals.from_finds(table.rows, table.kinds, len(replicates))
        super().__init__(finds, len(replicates), unit_totals=totals)
        self.replicates = replicates


def _named(samples: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(samples, Mapping):
        return samples.items()
    if hasattr(samples, "shape") or isinstance(samples, str) or not np.iterable(samples):
        raise InputError(
            'Replicates are made from a mapping such as {"plot 1": counts, "plot 2": counts}. '
            "For a table or a file, use unseen.Replicates(unseen.read_samples(table))."
        )
    return enumerate(samples, 1)


def _as_replicate(name: Any, sample: Any) -> Counts:
    if isinstance(sample, Counts):
        return sample
    if isinstance(sample, Profile | Replicates) or not isinstance(sample, Mapping):
        raise InputError(
            f"Replicate {name!r} is of type {type(sample).__name__}. Kinds are matched between "
            "replicates by label, so each must be a Counts or a mapping of label to count."
        )
    try:
        return Counts(sample)
    except InputError as error:
        raise InputError(f"Replicate {name!r}: {error}") from None


def _rows_of(names: Iterable[Any], metadata: Any) -> dict[Any, dict[str, Any]]:
    """Return a row for each replicate, which is empty where the metadata has none."""
    if metadata is None:
        return {name: {} for name in names}
    if isinstance(metadata, Mapping):
        rows = {name: metadata.get(name, {}) for name in names}
        if all(isinstance(row, Mapping) for row in rows.values()) and rows.keys() & metadata.keys():
            return {name: dict(row) for name, row in rows.items()}
    raise InputError(
        "metadata must map the names of the replicates to their rows, as in "
        f"{{{next(iter(names))!r}: {{'subject': 'A'}}}}."
    )
