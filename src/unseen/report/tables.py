"""Tables that join several estimators: the diversity of each sample, and the overlap of pairs."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from unseen import estimators
from unseen.core import Estimate, Sample, Table, as_sample
from unseen.estimators import Pairs
from unseen.report.estimates import Estimates
from unseen.report.settings import Settings
from unseen.report.summary import summaries

_LIMITS = {"value": "", "low": "_low", "high": "_high"}


def diversity_table(
    samples: Mapping[Any, Any],
    q: Iterable[float] = (0, 1, 2),
    *,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Table:
    """Make the table for a paper's supplement: what ``unseen diversity --csv`` prints.

    Parameters
    ----------
    samples : mapping of name to sample
    q : numbers, default (0, 1, 2)
        The orders of the Hill numbers.
    method, population_size, confidence_level
        As for `summarize`.

    Returns
    -------
    Table
        A row for each sample: ``n``, ``observed`` kinds, ``singletons``, ``doubletons``,
        ``coverage``, ``chao1`` (for incidence ``chao2``), then for each order such as 1
        ``q1_observed`` and the estimate ``q1``, and ``evenness``. Each estimate is followed by its
        ``_low`` and ``_high``. A filtered sample has NaN for all that rests on its rare kinds.

    See Also
    --------
    summarize : Forecasts, and the size that reaches a coverage.

    Examples
    --------
    >>> [north] = diversity_table({"north": {"ant": 4, "bee": 2, "fly": 1, "gnat": 1}})
    >>> north["observed"], north["coverage"], north["chao1"]
    (4, 0.75, 5.75)
    """
    named = estimators.named_samples(samples) or {"sample": as_sample(samples)}
    settings = Settings(method, population_size, confidence_level)
    return diversity_of(named, summaries(named, settings, keep_empty=True, brief=True), q)


def diversity_of(
    samples: Mapping[Any, Sample],
    found: Iterable[Estimates],
    q: Iterable[float] = (0, 1, 2),
    *,
    evenness: bool = True,
) -> Table:
    """Make that table from the estimates in hand."""
    orders = list(q)
    rows = (_diversity_row(samples[one.name], one, orders, evenness) for one in found)
    return estimators.stacked(list(map(estimators.one_row, rows)))


def _diversity_row(
    sample: Sample, one: Estimates, orders: list[float], evenness: bool
) -> dict[str, Any]:
    effort = {"units": one.units} if one.units else {"replicates": one.replicates}
    row: dict[str, Any] = {"sample": one.name} | {
        key: number for key, number in effort.items() if number
    }
    row |= {
        "n": one.n,
        "observed": one.distinct,
        "singletons": one.singletons,
        "doubletons": one.doubletons,
    }
    if not (one.coverage and one.richness):
        return row | {"notes": one.reason}
    level, known = one.settings.confidence_level, {0: one.richness, **one.diversity}
    chao = estimators.richness(sample, method="chao", confidence_level=level)
    row |= _cells("coverage", one.coverage, void=one.is_filtered)
    # Without singletons, Chao's bound is the kinds seen, and would call the sample complete.
    row |= _cells("chao2" if one.units else "chao1", chao, void=chao.design == "filtered")
    notes = list(one.coverage.notes)
    for q, seen in zip(
        orders, estimators.diversity(sample, orders, method="plug-in")["value"], strict=True
    ):
        hill = known.get(q) or one.settings.estimate("diversity", sample, q)
        row |= {f"q{q:g}_observed": seen} | _cells(f"q{q:g}", hill)
        notes += hill.notes
    if evenness and not one.is_filtered:
        row |= _cells("evenness", one.settings.estimate("evenness", sample))
    return row | {"notes": " ".join(dict.fromkeys(notes))}


def _cells(name: str, estimate: Estimate, void: bool = False) -> dict[str, float]:
    return {
        name + suffix: math.nan if void else getattr(estimate, field)
        for field, suffix in _LIMITS.items()
    }


def overlap_table(similar: Pairs, shared: Pairs, unshared: Pairs) -> Pairs:
    """Join the results of `similarity`, `shared_species` and `unshared_mass`, a row for each pair.

    ``first_unshared`` is the share of the first's items whose kind the second lacks.
    """
    columns: dict[str, Any] = {side: similar[side] for side in ("first", "second")}
    columns |= {f"similarity{suffix}": similar[field] for field, suffix in _LIMITS.items()}
    columns |= {"shared_observed": shared["observed"]}
    columns |= {f"shared{suffix}": shared[field] for field, suffix in _LIMITS.items()}
    squares = {suffix: unshared.to_array(field) for field, suffix in _LIMITS.items()}
    first, second = np.triu_indices(len(similar.names), 1)
    for side, cells in ("first", (first, second)), ("second", (second, first)):
        columns |= {f"{side}_unshared{suffix}": one[cells] for suffix, one in squares.items()}
    notes = dict.fromkeys(similar.notes + shared.notes)
    columns["notes"] = [" ".join(notes), *similar["notes"][1:]]
    return Pairs(columns, similar.names, notes=notes)


def by_order(table: Table) -> list[Table]:
    """Split a table into one for each q. A sample without an estimate keeps its row in each."""
    orders = dict.fromkeys(q for q in table["q"] if q is not None)
    return [Table.from_rows(row for row in table if row["q"] in (q, None)) for q in orders]


def new_notes(table: Table, found: Mapping[str, Estimates]) -> list[tuple[str, str]]:
    """Return the notes of a table of samples, without those that each sample's summary has."""
    notes = dict(zip(table["sample"], table["notes"], strict=True))
    return [(name, found[name].beyond_own(note)) for name, note in notes.items()]
