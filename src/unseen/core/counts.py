"""How often each kind was seen."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from unseen.core.arrays import Ints
from unseen.core.checks import MAX_COUNT, as_counts, whole_number
from unseen.core.errors import InputError
from unseen.core.order import Positions, Spans, join_positions, spread_evenly
from unseen.core.origin import Origin
from unseen.core.profile import Profile
from unseen.core.recording import Recorded
from unseen.core.table import Table
from unseen.core.text import PREVIEW_ENTRIES, preview

Labels = Sequence[Any] | np.ndarray[Any, Any]


class Counts(Recorded, Mapping[Any, int]):
    """An immutable mapping from each kind's label to its count; an unseen label gives 0.

    Parameters
    ----------
    counts_by_label : mapping or pandas Series
        Raw counts: whole numbers that are not negative. Zeros are dropped.
    origin : Origin, optional
        How the sample was read, and the words for its items. It never changes an estimate.

    Attributes
    ----------
    counts : array
        One positive count per kind, in the order of `labels`.
    positions : Positions or None
        Where each kind was first and last seen, if the items were counted as a sequence.

    Examples
    --------
    >>> both = Counts({"a": 5, "b": 2}) + Counts({"b": 1, "c": 1})
    >>> both
    Counts({'a': 5, 'b': 3, 'c': 1})
    >>> both.n, both.distinct, both["z"], both.profile[1]
    (9, 3, 0, 1)
    """

    def __init__(self, counts_by_label: Mapping[Any, int], *, origin: Origin | None = None) -> None:
        if not hasattr(counts_by_label, "items"):
            raise InputError(
                "Counts are made from a mapping of label to count. To count items, use "
                "unseen.count; for one count per kind, unseen.Profile.from_counts."
            )
        rows = dict(counts_by_label.items())
        if len(rows) != len(counts_by_label):
            raise InputError("Some labels occur twice. Add up the counts of each label first.")
        labels = list(rows)
        counts = as_counts(rows.values(), lambda kind: f"The count of {labels[kind]!r}")
        self._fill(labels, counts, None, origin)
        self._drop_zeros()

    @classmethod
    def from_arrays(
        cls,
        labels: Labels | Callable[[], Labels],
        counts: Any,
        *,
        positions: Positions | None = None,
        origin: Origin | None = None,
    ) -> Self:
        """Make counts from distinct labels and one count for each. Zeros are dropped.

        Parameters
        ----------
        labels : sequence, array or function
            A function must return them, and is called when they are first needed.
        counts : sequence or array of int
        positions : Positions, optional
            Where each kind was first and last seen, if the items were a sequence.
        origin : Origin, optional
        """
        counts = as_counts(counts)
        if not callable(labels) and len(labels) != len(counts):
            raise InputError(f"There are {len(labels)} labels for {len(counts)} counts.")
        made = cls.adopt(labels, counts, positions, origin)
        made._drop_zeros()
        return made

    @classmethod
    def adopt(
        cls,
        labels: Labels | Callable[[], Labels],
        counts: Ints,
        positions: Positions | None = None,
        origin: Origin | None = None,
    ) -> Self:
        """Take over positive int64 counts, with no check or copy. For the code that made them."""
        made = cls.__new__(cls)
        made._fill(labels, counts, positions, origin)
        return made

    @classmethod
    def adopt_from(
        cls, labels: Labels, places: Ints, counts: Ints, origin: Origin | None = None
    ) -> Self:
        """Like `adopt`, for the kinds at `places` among `labels` that a whole table shares."""
        made = cls.adopt(labels, counts, None, origin)
        made._seen = places
        return made

    def label_places(self) -> tuple[Labels, Ints | slice]:
        """Return labels that other samples may share, and where its own kinds are among them."""
        if self._seen is None or callable(self._label_source):
            return self._made_labels, slice(None)
        return self._label_source, self._seen

    def _fill(
        self,
        labels: Labels | Callable[[], Labels],
        counts: Ints,
        positions: Positions | None,
        origin: Origin | None,
    ) -> None:
        self._label_source = labels
        self._seen: Ints | None = None
        self.counts: Ints = counts
        self.counts.flags.writeable = False
        self.positions = positions
        self.origin = origin or Origin()

    def _drop_zeros(self) -> None:
        if not self.counts.min(initial=1):
            self._seen = np.flatnonzero(self.counts)
            self.counts = self.counts[self._seen]
            self.counts.flags.writeable = False

    @cached_property
    def _made_labels(self) -> Labels:
        made = self._label_source() if callable(self._label_source) else self._label_source
        if self._seen is None:
            return made
        return (
            made[self._seen]
            if isinstance(made, np.ndarray)
            else [made[i] for i in self._seen.tolist()]
        )

    @cached_property
    def labels(self) -> list[Any]:
        """The label of each kind."""
        return as_list(self._made_labels)

    @cached_property
    def profile(self) -> Profile:
        """How many kinds were seen once, twice, and so on."""
        spans = None
        if self.positions is not None and self.distinct:
            spans = Spans.from_positions(self.counts, self.positions, int(self.counts.sum()))
        profile = Profile.from_counts(self.counts, spans=spans, origin=self.origin)
        profile.recording = self.recording
        return profile

    @property
    def n(self) -> int:
        """The number of items."""
        return self.profile.n

    @property
    def distinct(self) -> int:
        """The number of kinds."""
        return len(self.counts)

    def most_common(self, top: int | None = None) -> list[tuple[Any, int]]:
        """Return the `top` commonest (label, count) pairs, or all; ties keep their order."""
        table = self.to_table(top)
        return list(zip(table["label"], table["count"], strict=True))

    def to_dict(self) -> dict[Any, int]:
        """Return a plain dict from label to count."""
        return dict(self._rows)

    def to_arrays(self) -> tuple[np.ndarray[Any, Any], Ints]:
        """Return the labels and their counts, as two arrays."""
        if isinstance(self._made_labels, np.ndarray):
            return self._made_labels.copy(), self.counts
        return np.fromiter(self.labels, object, self.distinct), self.counts

    def to_table(self, top: int | None = None) -> Table:
        """Return a table with the columns ``label`` and ``count``, commonest first."""
        ranked = np.argsort(-self.counts, kind="stable")
        if top is not None:
            ranked = ranked[: whole_number(top, "top")]
        made = self._made_labels
        labels = (
            made[ranked] if isinstance(made, np.ndarray) else [made[i] for i in ranked.tolist()]
        )
        return Table({"label": as_list(labels), "count": self.counts[ranked]})

    def to_arrow(self) -> Any:
        """Return `to_table` as an Arrow table."""
        return self.to_table().to_arrow()

    @cached_property
    def _rows(self) -> dict[Any, int]:
        return dict(zip(self.labels, self.counts.tolist(), strict=True))

    def __getitem__(self, label: Hashable) -> int:
        return self._rows.get(label, 0)

    def get(self, label: Hashable, default: Any = None) -> Any:
        return self._rows.get(label, default)

    def __contains__(self, label: object) -> bool:
        return label in self._rows

    def __iter__(self) -> Iterator[Any]:
        return iter(self.labels)

    def __len__(self) -> int:
        return self.distinct

    def __add__(self, later: "Counts") -> "Counts":
        """Merge two samples. The sum of two sequences is the one followed by the other.

        A sequence plus a sizeable sample with no order has none, and its estimates say so.
        """
        if not isinstance(later, Counts):
            return NotImplemented
        if not (self and later):
            return self or later
        index = {label: kind for kind, label in enumerate(self.labels)}
        places = np.array([index.setdefault(label, len(index)) for label in later.labels])
        counts = np.pad(self.counts, (0, len(index) - self.distinct))
        if (counts[places] > MAX_COUNT - later.counts).any():
            raise InputError("The merged count of one kind would pass the limit of 2^63 - 1.")
        counts[places] += later.counts
        first, second = self._positions_beside(later), later._positions_beside(self)
        positions = None
        if first is not None and second is not None:
            positions = join_positions(first, second, self.n, places)
        origin = self.origin if self.origin == later.origin else None
        merged = Counts.from_arrays(list(index), counts, positions=positions, origin=origin)
        larger, smaller = (part.recording for part in sorted([self, later], key=lambda c: -c.n))
        lost = positions is None and (self.positions or later.positions)
        merged.recording = replace(
            larger,
            order="lost" if lost else larger.order,
            reads=larger.reads and larger.reads + (smaller.reads or 0),
        )
        return merged

    def _positions_beside(self, other: "Counts") -> Positions | None:
        """A few items with no order of their own do not cost a long sequence its order."""
        if self.positions is None and other.positions and self.n <= -(-other.n // Spans.SLICES):
            return spread_evenly(self.counts)
        return self.positions

    def __radd__(self, other: int) -> Self:
        """Let `sum` start from its 0."""
        return self if other == 0 else NotImplemented

    def __getstate__(self) -> tuple[Any, ...]:
        return self.labels, self.counts, self.positions, self.origin, self.recording

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        *parts, self.recording = state
        self._fill(*parts)

    def __repr__(self) -> str:
        return f"Counts({preview(self.most_common(PREVIEW_ENTRIES), self.distinct)})"

    def _repr_html_(self) -> str:
        return self.to_table().to_html()


def as_list(labels: Labels) -> list[Any]:
    """Return labels as Python objects."""
    # tolist would turn times in nanoseconds into bare integers.
    if isinstance(labels, np.ndarray) and labels.dtype.kind not in "mM":
        return labels.tolist()
    return list(labels)
