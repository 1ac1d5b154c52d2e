"""What all measures of overlap share: matching samples, the jackknife of groups, and the result."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from unseen.core import (
    Estimate,
    Floats,
    Incidence,
    InputError,
    Ints,
    Replicates,
    as_sample,
    check_memory,
)
from unseen.estimators.batch import named_samples
from unseen.estimators.between.compositions import Compositions, as_members
from unseen.estimators.between.pairs import Pairs
from unseen.estimators.designs.blocks import student_score
from unseen.estimators.designs.filters import lowest_kept_count
from unseen.estimators.intervals import Interval, normal_score
from unseen.estimators.survey import NoEstimateError, Survey

#: A measure of every pair of samples, with limits so many deviations out.
Measure = Callable[[Compositions, float], Interval]

FILTERED_NOTE = (
    "Rare kinds were filtered out, so the shared kinds that went unseen cannot be estimated. "
    "These figures are of the kinds that were kept."
)

# The matrices of a measure, and then a row of the table.
_BYTES_PER_PAIR = 200


def lowest_kept_counts(samples: Mapping[Any, Any]) -> Ints:
    """Return, for each sample of a table, the count below which kinds were cut: 1 if none were."""
    return np.array([lowest_kept_count(Survey(one)) if one.n else 1 for one in samples.values()])


class Overlap:
    """Two or more samples, matched kind by kind."""

    def __init__(self, samples: Any, confidence_level: float) -> None:
        self.confidence_level, self.z = confidence_level, normal_score(confidence_level)
        named = named_samples(samples)
        if named is None or len(named) < 2:
            raise InputError(
                'Overlap needs two or more samples by name, as in {"north": a, "south": b}.'
            )
        if len({isinstance(sample, Incidence) for sample in named.values()}) > 1:
            raise InputError(
                "Some of these samples are incidence and others abundance, whose shares differ in "
                "meaning. Read them all in one way."
            )
        job = f"The overlap of {len(named):,} samples"
        check_memory(_BYTES_PER_PAIR * len(named) ** 2, job, "Take fewer at a time, or groups.")
        self.samples = named
        self._members = as_members(named)
        self.table = Compositions([member.whole for member in self._members])

    @cached_property
    def filtered(self) -> np.ndarray[Any, Any]:
        """For each pair, whether either sample has lost its rare kinds."""
        each = lowest_kept_counts(self.samples) > 1
        return each[:, None] | each

    def measure(self, measure: Measure) -> Interval:
        """Return the matrices of a measure, with NaN for the pairs of an empty sample."""
        with np.errstate(divide="ignore", invalid="ignore"):
            found = measure(self.table, self.z)
        return found.map(lambda part: np.where(self.table.n * self.table.n.T, part, np.nan))

    def jackknife(self, measure: Measure, value: Floats) -> tuple[Floats, Floats]:
        """Return the bias and the margin that each row's sample adds by being a group."""
        folds = np.array([len(member.less_one) for member in self._members])
        wholes = [member.whole for member in self._members]
        change, squares = np.zeros((2, *value.shape))
        for fold in range(folds.max()):
            rows = np.flatnonzero(folds > fold)
            table = Compositions(wholes + [self._members[row].less_one[fold] for row in rows])
            with np.errstate(divide="ignore", invalid="ignore"):
                moved = measure(table, self.z).value[len(wholes) :, : len(wholes)] - value[rows]
            change[rows] += np.nan_to_num(moved)
            squares[rows] += np.nan_to_num(moved) ** 2
        count = np.maximum(folds, 1)[:, None]
        variance = (1 - 1 / count) * np.maximum(squares - change**2 / count, 0)
        scores = np.array([[student_score(max(one, 2), self.z)] for one in folds.tolist()])
        return (1 - 1 / count) * change, scores * np.sqrt(variance)

    def to_pairs(
        self,
        found: Interval,
        notes: list[str],
        diagonal: Any,
        *,
        ordered: bool = False,
        **more: Floats,
    ) -> Pairs:
        """Return a row for each pair, or for each order of it. `notes` stand in the first row."""
        names = np.fromiter(self.samples, object)
        wanted = ~np.eye(len(names), dtype=bool)
        first, second = np.nonzero(wanted if ordered else np.triu(wanted))
        cells, notes = np.full(len(first), "", object), [*notes, *self._notes()]
        cells[0] = "".join(f"{note} " for note in notes)
        for empty in np.flatnonzero(self.table.n == 0):
            notes.append(f"{names[empty]} is empty.")
            cells[(first == empty) | (second == empty)] += f"{notes[-1]} "
        figures = {name: part[first, second] for name, part in (more | found._asdict()).items()}
        columns: dict[str, Any] = {"first": names[first], "second": names[second], **figures}
        columns["notes"] = map(str.rstrip, cells)
        return Pairs(columns, names, diagonal=diagonal, notes=notes)

    def to_estimate(self, found: Interval, notes: list[str], method: str, unit: str) -> Estimate:
        """Return the result for the first sample against the second."""
        if not self.table.n.all():
            raise NoEstimateError("One of the samples is empty, so their overlap cannot be told.")
        value, low, high = found.map(lambda part: part[0, 1]).around_value()
        grouped = any(member.less_one for member in self._members)
        units = any(isinstance(sample, Incidence) for sample in self.samples.values())
        design = "units" if units else "replicates" if grouped else "independent"
        said = (*notes, *self._notes())
        return Estimate(value, low, high, self.confidence_level, method, unit, said, design)

    def _notes(self) -> list[str]:
        return [
            f"{name} has only one replicate that is not empty, so its items were taken as "
            "independent, and its intervals may be too narrow."
            for (name, sample), member in zip(self.samples.items(), self._members, strict=True)
            if isinstance(sample, Replicates) and sample.n and not member.less_one
        ]


def by_name(a: Any, b: Any) -> Any:
    """Return two samples as a mapping, or `a` itself if it stands alone."""
    return a if b is None else {"a": as_sample(a), "b": as_sample(b)}


def widened(found: Interval, margin: Floats) -> Interval:
    """Add an independent error to both sides of an interval."""
    value, low, high = found
    return Interval(
        value, value - np.hypot(value - low, margin), value + np.hypot(high - value, margin)
    )
