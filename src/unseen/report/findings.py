"""Everything that the page says about some samples, before it is drawn or worded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from unseen import estimators, simulation
from unseen.core import Progress, Sample, Table, as_sample
from unseen.report.summary import Summary, summaries

# One sample's curve goes as far as its back-test can vouch for. Several are compared at a
# coverage that each reaches when doubled, so theirs go that far.
_GROWTH_OF_ONE, _GROWTH_OF_SEVERAL = 5, 2


@dataclass(frozen=True)
class Finding:
    """One sample. An empty one has no curve; one too small to test has the reason for a test."""

    sample: Sample
    summary: Summary
    curve: estimators.Curve | None
    test: simulation.Backtest | str


@dataclass(frozen=True)
class Findings:
    """The samples by name, and their kinds at equal coverage if two or more have any."""

    samples: Mapping[str, Finding]
    comparison: Table | None

    @property
    def curves(self) -> dict[str, estimators.Curve]:
        """The curves of the samples that are not empty."""
        return {name: one.curve for name, one in self.samples.items() if one.curve}

    @property
    def tests(self) -> dict[str, simulation.Backtest]:
        """The back-tests that could be made."""
        return {n: one.test for n, one in self.samples.items() if not isinstance(one.test, str)}


def examine(
    data: Mapping[str, Any],
    heads: Callable[[int], Mapping[str, Any]] | None,
    coverage: float,
    confidence_level: float,
    progress: Progress | None,
) -> Findings:
    """Estimate, back-test and compare. Progress is counted in samples."""
    samples = {name: as_sample(sample) for name, sample in data.items()}
    if not any(sample.n for sample in samples.values()):
        raise estimators.NoEstimateError("The input is empty, so there is nothing to report.")
    level: dict[str, Any] = {"confidence_level": confidence_level}
    growth = _GROWTH_OF_ONE if len(samples) == 1 else _GROWTH_OF_SEVERAL
    found = {}
    for name, test in simulation.backtest_each(samples, heads=heads, **level):
        sample = samples[name]
        (summary,) = summaries({name: sample}, coverage=coverage, keep_empty=True, **level)
        curve = estimators.accumulation_curve(sample, up_to=growth, **level) if sample.n else None
        found[name] = Finding(sample, summary, curve, test)
        if progress:
            progress(len(found), len(samples))
    comparable = {name: sample for name, sample in samples.items() if sample.n}
    alike = len(comparable) > 1 and len({hasattr(s, "units") for s in comparable.values()}) == 1
    return Findings(found, estimators.compare(comparable, **level) if alike else None)
