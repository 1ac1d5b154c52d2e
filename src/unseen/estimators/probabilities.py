"""The result of smoothing: probabilities by label and by count."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, overload

import numpy as np

from unseen.core import Counts, Floats, Incidence, InputError, Ints, Table, as_counts, whole_number
from unseen.estimators.classical.smoothing import Smoothed
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.intervals import clopper_pearson

# Counts below this are looked up in a dense array; the few kinds above it are searched for.
_DENSE_COUNTS = 4096


class Distribution:
    """The probability of each kind. Kinds with equal counts get equal probabilities.

    Attributes
    ----------
    unseen_mass : float
        The probability of all unseen kinds together.
    alphabet_size : int or None
        If given, the unseen kinds share `unseen_mass` equally.
    """

    def __init__(
        self,
        model: GrowthModel,
        smoothed: Smoothed,
        alphabet_size: int | None,
        notes: tuple[str, ...],
    ) -> None:
        self._survey = model.survey
        self._per_kind = smoothed.per_kind
        self.unseen_mass = float(smoothed.unseen_mass)
        self.alphabet_size = alphabet_size
        self.confidence_level = model.confidence_level
        self.method = model.method
        self.design = model.design
        self.notes = notes

    @overload
    def probability(self, label: list[Any] | np.ndarray) -> Floats: ...
    @overload
    def probability(self, label: Hashable) -> float: ...
    def probability(self, label: Any) -> float | Floats:
        """Return the probability of a label, or an array for a list or array of labels.

        Parameters
        ----------
        label : label, or list or array of labels
            A tuple is one label. One that the sample lacks needs `alphabet_size`.
        """
        if isinstance(label, Hashable) and not isinstance(label, range | Iterator):
            found = self._by_label.get(label)
            return self._one_unseen_kind() if found is None else found
        shape = getattr(label, "shape", -1)
        labels = np.ravel(label).tolist() if hasattr(label, "shape") else label
        if getattr(getattr(label, "dtype", None), "kind", "") in ("m", "M"):
            labels = np.ravel(label)  # tolist would turn times into bare integers
        chances = np.fromiter(map(self._by_label.get, labels, repeat(-1)), np.float64)
        return self._with_unseen(chances, chances < 0).reshape(shape)

    @overload
    def by_count(self, j: int) -> float: ...
    @overload
    def by_count(self, j: Sequence[int] | np.ndarray) -> Floats: ...
    def by_count(self, j: Any) -> float | Floats:
        """Return the probability of one kind seen `j` times, or an array for many counts.

        Parameters
        ----------
        j : int or array of int
            Counts that do not occur in the sample are interpolated. 0 needs `alphabet_size`.
        """
        counts = as_counts(np.ravel(j), lambda _: "A count")
        chances = self._dense[np.minimum(counts, len(self._dense) - 1)]
        large = counts >= len(self._dense)
        chances[large] = self._interpolated(counts[large])
        chances = self._with_unseen(chances, counts == 0)
        return chances.reshape(np.shape(j)) if np.ndim(j) else float(chances[0])

    def interval(self, j: Any) -> tuple[float | Floats, float | Floats]:
        """Return the limits for the probability of one kind seen `j` times.

        They are Clopper and Pearson's, which hold whatever the other kinds are like, widened
        where needed to include the estimate.

        Parameters
        ----------
        j : int or array of int
        """
        value, survey = self.by_count(j), self._survey
        seen = np.minimum(np.asarray(j, np.float64), float(survey.size))
        _, low, high = clopper_pearson(seen, float(survey.size), self.confidence_level)
        per_unit = survey.items_per_unit
        return np.minimum(low / per_unit, value), np.maximum(high / per_unit, value)

    @property
    def has_labels(self) -> bool:
        """Whether the sample had labels, or was only a profile."""
        return isinstance(self._labelled, Counts)

    def to_table(self, *, labels: bool = False, top: int | None = None) -> Table:
        """Return a row for each count, or for each label; only the `top` commonest if given.

        The first row is that of all unseen kinds. ``probability`` is that of one kind, with its
        limits, and ``mass`` that of all the row's kinds.

        Parameters
        ----------
        labels : bool, default False
            Whether to give a row for each label.
        top : int, optional
        """
        survey = self._survey
        times, kinds = survey.profile.to_arrays()
        low, high = map(np.asarray, self.interval(times))
        if labels:
            seen = self._counts.to_table(top).columns
            rows, masses = times.searchsorted(seen["count"]), self._per_kind
        else:
            rows = np.arange(len(times))
            if top is not None:
                rows = rows[max(len(rows) - whole_number(top, "top"), 0) :]
            seen = {"count": times[rows].tolist(), "kinds": kinds[rows].tolist()}
            masses = survey.kinds * self._per_kind
        by_row = {"mass": masses, "probability": self._per_kind, "low": low, "high": high}
        seen |= {name: cells[rows].tolist() for name, cells in by_row.items()}
        unseen: dict[str, Any] = {"count": 0, "mass": self.unseen_mass}
        if self.alphabet_size is not None:
            unseen["kinds"] = self.alphabet_size - survey.distinct
            unseen["probability"] = self._one_unseen_kind()
        return Table({name: [unseen.get(name), *cells] for name, cells in seen.items()})

    @property
    def _labelled(self) -> Any:
        sample = self._survey.sample
        return sample.counts if isinstance(sample, Incidence) else getattr(sample, "pooled", sample)

    @property
    def _counts(self) -> Counts:
        if not self.has_labels:
            raise InputError("A profile has no labels. Ask for probabilities by count instead.")
        return self._labelled

    @cached_property
    def _by_label(self) -> dict[Any, float]:
        chances = self.by_count(self._counts.counts).tolist()
        return dict(zip(self._counts.labels, chances, strict=True))

    @cached_property
    def _dense(self) -> Floats:
        return self._interpolated(np.arange(min(self._survey.times[-1] + 1, _DENSE_COUNTS)))

    def _interpolated(self, counts: Ints | Floats) -> Floats:
        times = self._survey.times
        inside = np.clip(counts.astype(np.float64), times[0], times[-1])
        return np.minimum(np.interp(inside, times, self._per_kind) * (counts / inside), 1)

    def _with_unseen(self, chances: Floats, unseen: Any) -> Floats:
        if unseen.any():
            chances[unseen] = self._one_unseen_kind()
        return chances

    def _one_unseen_kind(self) -> float:
        if self.alphabet_size is None:
            raise InputError(
                f"All unseen kinds together have the probability {self.unseen_mass:.4g} "
                "(unseen_mass). For that of one, give alphabet_size: how many kinds there are."
            )
        return self.unseen_mass / max(self.alphabet_size - self._survey.distinct, 1)

    def __repr__(self) -> str:
        return "\n".join([repr(self.to_table()), *self.notes])

    def _repr_html_(self) -> str:
        return self.to_table().to_html()
