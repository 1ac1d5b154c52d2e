"""Test the forecast on a user's own sample: fit on a part, and forecast the rest."""

import bisect
import functools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from unseen import estimators, sampling
from unseen.core import (
    Incidence,
    InputError,
    Replicates,
    Sample,
    Seed,
    Spans,
    as_generator,
    as_sample,
    checks,
)
from unseen.estimators import NoEstimateError
from unseen.simulation.verdicts import Backtest

#: Given a number of items, counts that many from the start of a sequence, keeping their order.
Head = Callable[[int], Any]

_STEPS = 8

_GROWTH_ALONE_NOTE = (
    "The start could not be read again, so the forecast rests on its growth alone. "
    "A file, or head= in Python, tests the very forecast that the start would have got."
)
_NOT_WHOLE_NOTE = (
    "A sample whose counts were filtered or capped cannot be tested: its parts are not what a "
    "smaller sample would have been."
)


def backtest(
    sample: Any,
    fraction: float = 0.2,
    *,
    head: Head | None = None,
    method: str | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Backtest:
    """Fit on a `fraction` of the sample, forecast the new kinds in the rest, and count them.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        An incidence sample is parted by units, and a group by whole replicates.
    fraction : float, default 0.2
        The part to fit on.
    head : function, optional
        A sample in reading order is tested from its start, whose counts it cannot give back. Pass,
        say, ``lambda n: unseen.count(words[:n], ordered=True)``. Without this, the forecast rests
        on the start's growth alone; or on a random part, if the order does not matter.
    method : str, optional
        As for `unseen.new_species`.
    confidence_level : float, default 0.95
        How often the forecast's interval should hold the truth.
    rng : seed, default 0
        Picks the random part. The default gives the same test every time.

    Returns
    -------
    Backtest
        The forecast and the truth at up to 8 sizes, and a `verdict` in words.

    Examples
    --------
    >>> test = backtest(sampling.draw(sampling.zipf(5000), 10_000, rng=0))
    >>> test.part_size, test.held
    (2000, True)
    """
    sample, generator = as_sample(sample), as_generator(rng)
    part_size = _part_size(sample, checks.fraction(fraction, "fraction"))
    diagnosis = estimators.diagnose(sample)
    if math.isnan(estimators.missing_mass(sample).value) or (
        diagnosis.design == "filtered" and not isinstance(sample, Replicates)
    ):
        raise NoEstimateError(_NOT_WHOLE_NOTE)
    # Sorted input is the one order that says nothing of what comes next.
    spans = None if isinstance(sample, Incidence) or diagnosis.sorted else sample.profile.spans
    if spans and head:
        part, totals = _start(sample, spans, head(part_size))
    elif spans and diagnosis.design in ("sequence", "drifting"):
        return _by_growth_alone(sample, spans, fraction, method, confidence_level)
    elif isinstance(sample, Replicates):
        part, totals = _some_replicates(sample, part_size, generator)
    else:
        part, totals = _random_part(sample, part_size, generator)
    part = part.filtered_below(1)  # the whole was not filtered, however this part may look
    forecasts = [
        estimators.new_species(
            part, total - _size(part), method=method, confidence_level=confidence_level
        )
        for total in totals
    ]
    values, low, high = np.transpose([(f.value, f.low, f.high) for f in forecasts])
    return Backtest(
        np.array(list(totals)),
        values,
        low,
        high,
        truth=np.array(list(totals.values())) - part.distinct,
        part_size=_size(part),
        size_unit=_size_unit(sample),
        in_order=bool(spans and head),
        confidence_level=confidence_level,
        method=forecasts[-1].method,
    )


def _by_growth_alone(
    sample: Sample, spans: Spans, fraction: float, method: str | None, confidence_level: float
) -> Backtest:
    """Test a sequence from its start with what its summary knows: when each kind first came."""
    if estimators.usual_spelling(method) not in (None, "sequence"):
        raise NoEstimateError(
            f"The order of this sample matters, and the method {method!r} needs the counts of its "
            "start. Give a file in place of a pipe, or head= in Python."
        )
    ends, kinds = map(np.array, _growth(sample, spans))
    half = min(max(round(fraction * Spans.SLICES / 2), 1), Spans.SLICES // 2 - 1) - 1
    part = 2 * half + 1
    later = _steps(part, Spans.SLICES - 1)
    law = estimators.HeapsLaw(ends[part], kinds[part], kinds[half])
    more = ends[later] - ends[part]
    values, low, high = law.new_kinds(more, estimators.normal_score(confidence_level)).clip(0, more)
    return Backtest(
        ends[later],
        values,
        low,
        high,
        truth=kinds[later] - kinds[part],
        part_size=int(ends[part]),
        size_unit=_size_unit(sample),
        in_order=True,
        confidence_level=confidence_level,
        method="sequence",
        notes=(_GROWTH_ALONE_NOTE,),
    )


def _part_size(sample: Sample, fraction: float) -> int:
    """Return the items, units, reads or replicates to fit on."""
    size, unit = _size(sample), _size_unit(sample)
    part_size = round(fraction * size)
    if isinstance(sample, Replicates):
        size, unit = sum(map(bool, sample.values())), "replicates"
        part_size = max(round(fraction * size), 2)
    if not (sample.n and 2 <= part_size < size):
        raise NoEstimateError(
            f"The sample is too small to test: {100 * fraction:g}% of it must be at least 2 "
            f"{unit}, and not all."
        )
    return part_size


def _growth(sample: Sample, spans: Spans) -> tuple[list[int], list[int]]:
    """Return the items and the kinds by the end of each slice."""
    ends = [-(-(number + 1) * sample.n // Spans.SLICES) for number in range(Spans.SLICES)]
    return ends, spans.kinds.sum(axis=1).cumsum().tolist()


def _size(sample: Sample) -> int:
    return sample.units if isinstance(sample, Incidence) else sample.recording.reads or sample.n


def _size_unit(sample: Sample) -> str:
    if isinstance(sample, Incidence):
        return "units"
    return "reads" if sample.recording.reads else sample.origin.items


def _steps(start: int, end: int) -> list[int]:
    """Return up to `_STEPS` whole numbers, evenly spread past `start` as far as `end`."""
    return sorted({end - (end - start) * step // _STEPS for step in range(_STEPS)})


def _random_part(
    sample: Sample, part_size: int, rng: np.random.Generator
) -> tuple[Sample, dict[int, int]]:
    """Shrink the sample in steps. Return the last, and the kinds at each size before it."""
    part = (
        Incidence(sample.profile, sample.units) if isinstance(sample, Incidence) else sample.profile
    )
    totals = {}
    for smaller in reversed([part_size, *_steps(part_size, _size(sample))[:-1]]):
        totals[_size(part)] = part.distinct
        if reads := sample.recording.reads:
            part = sampling.subsample(part, round(smaller * sample.n / reads), rng=rng)
            part = part.with_recording(replace(sample.recording, reads=smaller))
        else:
            part = sampling.subsample(part, smaller, rng=rng)
    return part, dict(reversed(totals.items()))


def _some_replicates(
    group: Replicates, members: int, rng: np.random.Generator
) -> tuple[Sample, dict[int, int]]:
    """Take whole replicates in a random order. Return the first few, and the kinds as more come."""
    filled = [replicate for replicate in group.values() if replicate]
    drawn = Replicates([filled[index] for index in rng.permutation(len(filled))])
    rows, kinds, counts, _ = drawn.table
    totals = {
        int(counts[rows < end].sum()): len(np.unique(kinds[rows < end]))
        for end in _steps(members, len(filled))
    }
    return Replicates(list(drawn.values())[:members]), totals


def _start(sample: Sample, spans: Spans, head: Any) -> tuple[Sample, dict[int, int]]:
    """Check a sequence's start. Return it, and the kinds by the end of some later slices."""
    part = as_sample(head)
    ends, kinds = _growth(sample, spans)
    passed = bisect.bisect_right(ends, part.n)
    fits = 0 < part.n < sample.n and [0, *kinds][passed] <= part.distinct <= kinds[passed]
    if not fits:
        raise InputError("head must count the start of this sample, in order, and not all of it.")
    return part, {ends[last]: kinds[last] for last in _steps(passed - 1, Spans.SLICES - 1)}


def backtest_each(
    samples: Mapping[str, Any],
    fraction: float = 0.2,
    *,
    heads: Callable[[int], Mapping[str, Any]] | None = None,
    **options: Any,
) -> Iterator[tuple[str, Backtest | str]]:
    """Yield each sample's name and back-test, or the reason that it is too small for one.

    `heads` is `backtest`'s `head` for all the samples at once: it returns their starts by name.
    """
    read = heads and functools.cache(heads)

    def head(name: str, n: int) -> Any:
        # Several sizes are rounded down to powers of two, so that a few readings serve them all.
        return read and read(n if len(samples) == 1 else 2 ** (n.bit_length() - 1))[name]

    for name, sample in samples.items():
        own_head = functools.partial(head, name) if read else None
        try:
            yield name, backtest(sample, fraction, head=own_head, **options)
        except NoEstimateError as reason:
            yield name, str(reason)
