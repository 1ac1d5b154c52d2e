"""The summary of a sample: its estimates as text, JSON and a row of a table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from unseen import estimators
from unseen.core import Estimate, Progress, Sample, Table, as_sample, fraction
from unseen.report import screen
from unseen.report.estimates import Estimates
from unseen.report.settings import Settings


@dataclass(frozen=True, repr=False)
class Summary(Estimates):
    """How complete a sample is, and what more of it would bring. It prints in plain words.

    Attributes
    ----------
    n, distinct, singletons, doubletons : int
    missing_mass, coverage, richness, entropy, sample_size : Estimate or None
        None for an empty sample among others; `reason` then says so.
    diversity : mapping of q to Estimate
    new_species : mapping of additional items or units to Estimate
    new_in_next_unit : Estimate or None
        For incidence, and for a group of replicates.
    design : str
    notes : tuple of str
    """

    def to_dict(self) -> dict[str, Any]:
        """Return what ``unseen estimate --json`` prints for this sample."""
        named = ["missing_mass", "coverage", "good_turing", "richness", "entropy"]
        estimates = {
            key: getattr(self, key)
            for key in named + ["new_in_next_unit"] * bool(self.units or self.replicates)
        }
        size = self.sample_size
        document = {
            "name": self.name,
            "read_as": self.origin.reading,
            **self._counts(),
            "doubletons": self.doubletons,
            "design": self.design,
            "notes": list(self.notes),
            **{key: estimate and estimate.to_dict() for key, estimate in estimates.items()},
            "diversity": _listed("q", self.diversity),
            "new_species": _listed("additional", self.new_species),
            "sample_size": size and {"coverage": self.target_coverage, **size.to_dict()},
        }
        if self.words.have_duplicates:
            document["duplicate_share"] = self.duplicates
        if self.new_seen_twice:
            document["new_seen_twice"] = _listed("additional", self.new_seen_twice)
        if self.at_equal_size:
            document["at_equal_size"] = _listed("q", self.at_equal_size, size=self.equal_size)
        return document

    def to_row(self) -> dict[str, Any]:
        """Return one flat row: each estimate, then its limits as ``_low`` and ``_high``."""
        forecasts = {
            "missing_mass": self.missing_mass,
            "richness": self.richness,
            "entropy_bits": self.entropy,
            **{f"new_{self.reach(more)}": new for more, new in self.new_species.items()},
            f"size_for_{self.target_coverage}": self.sample_size,
            "coverage": self.coverage,
            **{f"q{q}": hill for q, hill in self.diversity.items()},
            "new_in_next_unit": self.new_in_next_unit,
            **{f"twice_{self.reach(more)}": new for more, new in self.new_seen_twice.items()},
            **{f"q{q}_at_equal_size": hill for q, hill in self.at_equal_size.items()},
        }
        row: dict[str, Any] = {"sample": self.name, **self._counts()}
        for key, part in forecasts.items():
            if part:
                row |= {key: part.value, f"{key}_low": part.low, f"{key}_high": part.high}
        row |= {"duplicate_share": self.duplicates} if self.words.have_duplicates else {}
        row |= {"equal_size": self.equal_size} if self.at_equal_size else {}
        return row | {"design": self.design, "notes": " ".join(self.estimate_notes)}

    def to_text(self) -> str:
        """Return the summary in plain words."""
        return screen.describe([self])

    def _counts(self) -> dict[str, int]:
        counts = {"n": self.n, "distinct": self.distinct, "singletons": self.singletons}
        effort = {"units": self.units, "replicates": self.replicates, "reads": self.reads}
        return counts | {key: number for key, number in effort.items() if number}

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return screen.as_html(self)


def _listed(key: str, estimates: Mapping[float, Estimate], **more: Any) -> list[dict[str, Any]]:
    return [{key: at, **more, **estimate.to_dict()} for at, estimate in estimates.items()]


@overload
def summarize(
    sample: Sample | Mapping[Any, int],
    *,
    additional: float | Iterable[float] | None = ...,
    coverage: float = ...,
    method: str | None = ...,
    population_size: int | None = ...,
    confidence_level: float = ...,
    name: str = ...,
) -> Summary: ...
@overload
def summarize(
    sample: Mapping[Any, Any],
    *,
    additional: float | Iterable[float] | None = ...,
    coverage: float = ...,
    method: str | None = ...,
    population_size: int | None = ...,
    confidence_level: float = ...,
) -> Table: ...
def summarize(
    sample: Any,
    *,
    additional: float | Iterable[float] | None = None,
    coverage: float = 0.99,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
    name: str = "sample",
) -> Summary | Table:
    """Make every default estimate of a sample: what ``unseen estimate`` prints.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        Or a mapping of name to sample.
    additional : number or numbers, optional
        The further items, or units of incidence, to forecast for. The default makes the sample
        2, 5 and 10 times as large, and stops at the end of a finite population.
    coverage : float, default 0.99
        The coverage for which to estimate the sample size.
    method : str, optional
        Used by each estimator that has a method of this name; the others keep their default.
        "chao" (also "chao1" or "chao2") gives iNEXT's figures throughout, and "ace" only richness.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often an interval should hold the truth.
    name : str, default "sample"
        What to call a single sample.

    Returns
    -------
    Summary or Table
        Samples by name give a `Table` with a row for each, as ``unseen estimate --csv`` does.

    Raises
    ------
    InputError
        If a single sample is empty. Among several, an empty one keeps its row, with the reason.

    See Also
    --------
    missing_mass, coverage, richness, entropy, diversity, new_species, sample_size

    Notes
    -----
    Each figure is that of the estimator of the same name. What the sample cannot tell is NaN, with
    its reason in the notes. The samples of a filtered table are also compared at one size.

    Examples
    --------
    >>> summary = summarize({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1})
    >>> summary.missing_mass.value == 2 / 11, list(summary.new_species)
    (True, [11, 44, 99])
    """
    samples = estimators.named_samples(sample)
    found = summaries(
        samples or {name: sample},
        Settings(method, population_size, confidence_level),
        additional=additional,
        coverage=coverage,
        keep_empty=samples is not None,
    )
    return found[0] if samples is None else summary_table(found)


def summaries(
    data: Mapping[str, Any],
    settings: Settings | None = None,
    *,
    additional: float | Iterable[float] | None = None,
    coverage: float = 0.99,
    keep_empty: bool = False,
    brief: bool = False,
    progress: Progress | None = None,
) -> list[Summary]:
    """Summarise each sample. An empty one is kept, with its reason, unless it is the only one.

    A `brief` summary saves time: it has the first forecast only, and no sample size.
    """
    coverage, settings = fraction(coverage, "coverage"), settings or Settings()
    amounts = None if additional is None else _amounts(additional)
    samples = estimators.named_samples(data) or {name: as_sample(one) for name, one in data.items()}
    found = []
    for name, sample in samples.items():
        summary = Summary.counted(name, sample, settings, coverage)
        try:
            found.append(summary.estimated(sample, amounts, brief))
        except estimators.NoEstimateError as reason:
            if len(samples) == 1 and not keep_empty:
                raise
            found.append(replace(summary, reason=str(reason)))
        if progress:
            progress(len(found), len(samples))
    # Groups are left to `contrast`: at one size, a deep group would have fewer replicates.
    filtered = {
        one.name: samples[one.name] for one in found if one.is_filtered and not one.replicates
    }
    return _compared(found, filtered, settings) if len(filtered) > 1 else found


def summary_table(found: Iterable[Summary]) -> Table:
    """Return a table with a row for each summary."""
    return estimators.stacked([estimators.one_row(summary.to_row()) for summary in found])


def _amounts(additional: Any) -> list[Any]:
    listed = list(additional) if np.iterable(additional) else [additional]
    return [int(a) if isinstance(a, np.integer | float) and a % 1 == 0 else a for a in listed]


def _compared(
    found: list[Summary], filtered: Mapping[str, Sample], settings: Settings
) -> list[Summary]:
    """Add what can still be told of filtered samples: their diversity at one size."""
    table = settings.estimate("compare", filtered, q=(0, 1, 2))
    size = float(np.nanmax(table["size"]))
    by_name: dict[str, dict[float, Estimate]] = {name: {} for name in filtered}
    known = {one.name: one for one in found}
    for row in table:
        own = known[row["sample"]]
        assert own.richness
        news = own.beyond_own(row["notes"])
        limits = {key: row[key] for key in ("value", "low", "high")}
        unit = "effective kinds" if row["q"] else "kinds"
        by_name[own.name][row["q"]] = replace(
            own.richness, **limits, unit=unit, notes=(news,) * bool(news)
        )
    return [
        replace(one, equal_size=size, at_equal_size=by_name[one.name])
        if one.name in by_name
        else one
        for one in found
    ]
