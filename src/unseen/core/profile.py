"""The profile of a sample: how many kinds were seen once, twice, and so on."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NoReturn, Self

import numpy as np

from unseen.core.arrays import Ints
from unseen.core.checks import MAX_COUNT, as_counts
from unseen.core.errors import InputError
from unseen.core.order import Spans
from unseen.core.origin import Origin
from unseen.core.recording import Recorded
from unseen.core.table import Table
from unseen.core.text import preview

# Counts below this are tallied in a dense array; the few above it are sorted.
_DENSE_COUNTS = 1 << 15


class Profile(Recorded, Mapping[int, int]):
    """A mapping from a count j to the number of kinds seen exactly j times.

    It is all that the estimators need, and stays tiny however many kinds there are.

    Parameters
    ----------
    kinds_by_count : mapping of int to int
        The frequencies of frequencies. The count 0 is ignored.
    spans : Spans, optional
        A summary of the order of the items.
    origin : Origin, optional
        How the sample was read, and the words for its items. It never changes an estimate.

    Attributes
    ----------
    times, kinds : arrays
        ``kinds[i]`` kinds were seen ``times[i]`` times. `times` ascends; neither holds a zero.
    n, distinct : int
        The number of items, and of kinds.
    spans : Spans or None
        A summary of the order of the items, if they were read as a sequence.

    Examples
    --------
    >>> profile = Profile.from_counts([5, 2, 2, 1, 1])
    >>> profile
    Profile({1: 2, 2: 2, 5: 1})
    >>> profile.n, profile.distinct, profile[2], profile[3]
    (11, 5, 2, 0)
    """

    def __init__(
        self,
        kinds_by_count: Mapping[int, int],
        *,
        spans: Spans | None = None,
        origin: Origin | None = None,
    ) -> None:
        if not hasattr(kinds_by_count, "items"):
            raise InputError(
                "A Profile is made from a mapping such as {1: 118, 2: 74}. "
                "For one count per kind, use Profile.from_counts."
            )
        rows = dict(kinds_by_count.items())
        times = as_counts(rows.keys(), lambda _: "A key of the profile")
        kinds = as_counts(rows.values(), lambda row: f"The kinds seen {times[row]} times")
        kept = np.flatnonzero((times > 0) & (kinds > 0))
        kept = kept[np.argsort(times[kept])]
        self._fill(times[kept], kinds[kept], spans, origin)

    @classmethod
    def from_counts(
        cls, counts: Any, *, spans: Spans | None = None, origin: Origin | None = None
    ) -> Self:
        """Make the profile of one count per kind.

        Parameters
        ----------
        counts : sequence, array or mapping of label to count
            Raw counts. Zeros are ignored.
        spans, origin : optional
            As for `Profile`.
        """
        given = counts.values() if isinstance(counts, Mapping) else counts
        counts = as_counts(given, copy=False)
        has_large = counts.max(initial=0) >= _DENSE_COUNTS
        dense = np.bincount(np.minimum(counts, _DENSE_COUNTS) if has_large else counts)
        times = dense[1:_DENSE_COUNTS].nonzero()[0] + 1
        kinds = dense[times]
        if has_large:
            large = np.unique(counts[counts >= _DENSE_COUNTS], return_counts=True)
            times, kinds = np.append(times, large[0]), np.append(kinds, large[1])
        return cls.from_arrays(times, kinds, spans=spans, origin=origin)

    @classmethod
    def from_arrays(
        cls, times: Ints, kinds: Ints, *, spans: Spans | None = None, origin: Origin | None = None
    ) -> Self:
        """Adopt two arrays, with no check or copy. For inner loops.

        Parameters
        ----------
        times, kinds : arrays of positive int64
            ``kinds[i]`` kinds were seen ``times[i]`` times, and `times` ascends.
        spans, origin : optional
            As for `Profile`.
        """
        profile = cls.__new__(cls)
        profile._fill(times, kinds, spans, origin)
        return profile

    def _fill(self, times: Ints, kinds: Ints, spans: Spans | None, origin: Origin | None) -> None:
        times.flags.writeable = kinds.flags.writeable = False
        self.times, self.kinds = times, kinds
        self.spans = spans
        self.origin = origin or Origin()
        self.distinct: int = sum(kinds.tolist())
        may_overflow = self.distinct and self.distinct * int(times[-1]) > MAX_COUNT
        self.n = int((kinds.astype(object) if may_overflow else kinds).dot(times))

    @property
    def profile(self) -> Self:
        """The profile itself, so that every kind of sample has one."""
        return self

    def to_dict(self) -> dict[int, int]:
        """Return a plain dict from count to number of kinds."""
        return dict(self._rows)

    def to_arrays(self) -> tuple[Ints, Ints]:
        """Return `times` and `kinds`."""
        return self.times, self.kinds

    def to_table(self) -> Table:
        """Return a table with the columns ``times`` and ``kinds``."""
        return Table({"times": self.times, "kinds": self.kinds})

    def to_arrow(self) -> Any:
        """Return `to_table` as an Arrow table."""
        return self.to_table().to_arrow()

    @cached_property
    def _rows(self) -> dict[int, int]:
        return dict(zip(self.times.tolist(), self.kinds.tolist(), strict=True))

    def __getitem__(self, times: int) -> int:
        row = self.times.searchsorted(times)
        return int(self.kinds[row]) if row < len(self.times) and self.times[row] == times else 0

    def get(self, times: int, default: Any = None) -> Any:
        return self._rows.get(times, default)

    def __contains__(self, times: object) -> bool:
        return times in self._rows

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self.times)

    def __hash__(self) -> int:
        return hash((self.n, self.distinct))

    def __add__(self, other: object) -> NoReturn:
        raise TypeError(
            "Profiles do not add, because two samples may share kinds. "
            "Add their Counts, and take the profile of the sum."
        )

    def __repr__(self) -> str:
        return f"Profile({preview(self.items(), len(self))})"

    def _repr_html_(self) -> str:
        return self.to_table().to_html()
