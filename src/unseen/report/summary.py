"""Every default estimate of a sample, as data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from unseen import estimators
from unseen.core import Estimate, Origin, Progress, Table, as_sample, fraction
from unseen.report.wording import describe, figure_rows

#: The forecasts are for a sample this many times as large.
_GROWTHS = (2, 5, 10)


@dataclass(frozen=True, repr=False)
class Summary:
    """How complete a sample is, and what more of it would bring. It prints in plain words.

    An empty sample among others has no estimates, and the `reason`.
    """

    name: str
    n: int
    distinct: int
    singletons: int
    #: The number of sampling units of an incidence sample.
    units: int | None
    origin: Origin
    target_coverage: float
    #: The units, or else the items, with any that a filter dropped. Growth is in multiples of it.
    size: int = 0
    missing_mass: Estimate | None = None
    #: The missing mass if the items had come in random order.
    good_turing: Estimate | None = None
    richness: Estimate | None = None
    entropy: Estimate | None = None
    #: By the number of additional items or units.
    new_species: Mapping[float, Estimate] = field(default_factory=dict)
    #: The total size at which the coverage reaches its target.
    sample_size: Estimate | None = None
    #: Whether the forecasts are for set multiples of the sample, and not for given amounts.
    by_growth: bool = True
    reason: str | None = None

    @property
    def estimate_notes(self) -> tuple[str, ...]:
        """The notes of all estimates, each once."""
        named = self.missing_mass, self.richness, self.entropy, *self.new_species.values()
        notes = (note for part in (*named, self.sample_size) if part for note in part.notes)
        return (self.reason,) if self.reason else tuple(dict.fromkeys(notes))

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes on the reading, then on the estimates."""
        return self.origin.notes + self.estimate_notes

    def to_dict(self) -> dict[str, Any]:
        """Return what ``unseen estimate --json`` prints for this sample."""
        named = {
            "missing_mass": self.missing_mass,
            "good_turing": self.good_turing,
            "richness": self.richness,
            "entropy": self.entropy,
        }
        size = self.sample_size
        return {
            "name": self.name,
            "read_as": self.origin.reading,
            **self._counts(),
            "notes": list(self.notes),
            **{key: estimate and estimate.to_dict() for key, estimate in named.items()},
            "new_species": [
                {"additional": additional, **estimate.to_dict()}
                for additional, estimate in self.new_species.items()
            ],
            "sample_size": size and {"coverage": self.target_coverage, **size.to_dict()},
        }

    def to_row(self) -> dict[str, Any]:
        """Return one flat row: each estimate, then its limits as ``_low`` and ``_high``."""
        named = {
            "missing_mass": self.missing_mass,
            "richness": self.richness,
            "entropy_bits": self.entropy,
            **{f"new_{key}": estimate for key, estimate in self.named_forecasts().items()},
            f"size_for_{self.target_coverage}": self.sample_size,
        }
        row: dict[str, Any] = {"sample": self.name, **self._counts()}
        for key, part in named.items():
            if part:
                row |= {key: part.value, f"{key}_low": part.low, f"{key}_high": part.high}
        return row | {"notes": " ".join(self.estimate_notes)}

    def named_forecasts(self) -> dict[str, Estimate]:
        """Return `new_species` under names that suit any sample: at_2x, or after_1000."""
        return {
            f"at_{1 + more // self.size}x" if self.by_growth else f"after_{more}": estimate
            for more, estimate in self.new_species.items()
        }

    def to_text(self) -> str:
        """Return the summary in plain words."""
        return describe([self])

    def _counts(self) -> dict[str, int]:
        counts = {"n": self.n, "distinct": self.distinct, "singletons": self.singletons}
        return counts | ({"units": self.units} if self.units else {})

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        if self.reason:
            return Table({"note": [self.reason]}).to_html()
        figures = Table({name: cells for name, *cells in zip(*figure_rows(self), strict=True)})
        return figures.to_html() + (Table({"notes": self.notes}).to_html() if self.notes else "")


def summarize(
    sample: Any,
    *,
    additional: float | Iterable[float] | None = None,
    coverage: float = 0.99,
    confidence_level: float = 0.95,
    name: str = "sample",
) -> Any:
    """Make every default estimate of a sample: what ``unseen estimate`` prints.

    Parameters
    ----------
    sample : Counts, Profile, Incidence or mapping of label to count
        A mapping of name to sample gives a `Table` with a row for each, and not a `Summary`.
    additional : number or numbers, optional
        The further items or units to forecast for. The default makes the sample 2, 5 and 10
        times as large.
    coverage : float
        The coverage for which to estimate the sample size.

    Examples
    --------
    >>> summary = summarize({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1})
    >>> summary.missing_mass.value == 2 / 11, list(summary.new_species)
    (True, [11, 44, 99])
    """
    samples = estimators.named_samples(sample)
    found = summaries(
        samples or {name: sample},
        additional=additional,
        coverage=coverage,
        confidence_level=confidence_level,
        keep_empty=samples is not None,
    )
    return found[0] if samples is None else summary_table(found)


def summaries(
    samples: Mapping[str, Any],
    *,
    additional: float | Iterable[float] | None = None,
    coverage: float = 0.99,
    confidence_level: float = 0.95,
    keep_empty: bool | None = None,
    progress: Progress | None = None,
) -> list[Summary]:
    """Summarise each sample. An empty one is kept, with its reason, unless it is the only one."""
    coverage = fraction(coverage, "coverage")
    amounts = None if additional is None else _amounts(additional)
    keep_empty = len(samples) > 1 if keep_empty is None else keep_empty
    found = []
    for name, data in (estimators.named_samples(samples) or samples).items():
        sample = as_sample(data)
        units = getattr(sample, "units", None)
        counts = sample.n, sample.distinct, sample.profile[1], units
        summary = Summary(name, *counts, sample.origin, coverage, by_growth=amounts is None)
        try:
            found.append(_with_estimates(summary, sample, amounts, confidence_level))
        except estimators.NoEstimateError as reason:
            if not keep_empty:
                raise
            found.append(replace(summary, reason=str(reason)))
        if progress:
            progress(len(found), len(samples))
    return found


def summary_table(found: Iterable[Summary]) -> Table:
    """Return a table with a row for each summary."""
    return estimators.stacked([estimators.one_row(summary.to_row()) for summary in found])


def _amounts(additional: Any) -> list[Any]:
    listed = list(additional) if np.iterable(additional) else [additional]
    return [int(a) if isinstance(a, np.integer | float) and a % 1 == 0 else a for a in listed]


def _with_estimates(
    summary: Summary, sample: Any, amounts: list[float] | None, level: float
) -> Summary:
    size = estimators.diagnose(sample).size
    if amounts is None:
        amounts = [(growth - 1) * size for growth in _GROWTHS]
    return replace(
        summary,
        size=size,
        missing_mass=estimators.missing_mass(sample, confidence_level=level),
        good_turing=estimators.missing_mass(sample, method="good-turing", confidence_level=level),
        richness=estimators.richness(sample, confidence_level=level),
        entropy=estimators.entropy(sample, confidence_level=level),
        new_species={
            more: estimators.new_species(sample, more, confidence_level=level) for more in amounts
        },
        sample_size=estimators.sample_size(sample, summary.target_coverage, confidence_level=level),
    )
