"""Every estimate of a sample that a screen or a page shows, as data."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from unseen import estimators
from unseen.core import Estimate, Origin, Replicates, Sample
from unseen.core.words import Words
from unseen.report.settings import Settings

#: The forecasts are for a sample this many times as large.
_GROWTHS = (2, 5, 10)


@dataclass(frozen=True, repr=False)
class Estimates:
    """The figures of one sample. An empty one among others has no estimates, and the `reason`."""

    name: str
    n: int
    distinct: int
    singletons: int
    doubletons: int
    #: The number of sampling units of an incidence sample, and of replicates in a group.
    units: int | None
    replicates: int | None
    #: The number of reads, where the items are their k-mers.
    reads: int | None
    origin: Origin
    words: Words
    settings: Settings
    target_coverage: float
    design: str | None = None
    #: The units, or else the items, with any that a filter dropped. Growth is in multiples of it.
    size: int = 0
    missing_mass: Estimate | None = None
    #: The missing mass if the items had come in random order.
    good_turing: Estimate | None = None
    richness: Estimate | None = None
    entropy: Estimate | None = None
    #: The Hill numbers of the orders 1 and 2.
    diversity: Mapping[float, Estimate] = field(default_factory=dict)
    #: By the number of additional items or units.
    new_species: Mapping[float, Estimate] = field(default_factory=dict)
    #: For sequencing, where most singletons may be errors: the kinds that will reach a count of 2.
    new_seen_twice: Mapping[float, Estimate] = field(default_factory=dict)
    #: In one more sampling unit, or one more replicate of the mean size.
    new_in_next_unit: Estimate | None = None
    #: The total size at which the coverage reaches its target.
    sample_size: Estimate | None = None
    #: Whether the forecasts are for set multiples of the sample, and not for given amounts.
    by_growth: bool = True
    reason: str | None = None
    #: In a filtered table: the size at which its samples are compared, and by q the result.
    equal_size: float | None = None
    at_equal_size: Mapping[float, Estimate] = field(default_factory=dict)

    @classmethod
    def counted(cls, name: str, sample: Sample, settings: Settings, coverage: float) -> Self:
        """Return what is known of a sample without estimating."""
        counts = sample.n, sample.distinct, sample.profile[1], sample.profile[2]
        group = replicates_of(sample)
        units, replicates = getattr(sample, "units", None), len(group) if group else None
        effort = units, replicates, sample.recording.reads
        return cls(name, *counts, *effort, sample.origin, Words.of_one(sample), settings, coverage)

    def estimated(self, sample: Sample, amounts: list[float] | None, brief: bool) -> Self:
        """Add the estimates, with forecasts for these further `amounts` or for set multiples."""
        settings, estimate = self.settings, self.settings.estimate
        richness = estimate("richness", sample)
        size = estimators.diagnose(sample, population_size=settings.population_size).size
        ahead = _usual_amounts(size, settings.population_size) if amounts is None else amounts
        ahead = ahead[:1] if brief else ahead
        clumps = self.units or self.replicates
        missing = estimate("missing_mass", sample)
        return replace(
            self,
            design=missing.design,
            size=size,
            missing_mass=missing,
            good_turing=estimators.missing_mass(
                sample, method="good-turing", confidence_level=settings.confidence_level
            ),
            richness=richness,
            entropy=estimate("entropy", sample),
            diversity={q: estimate("diversity", sample, q) for q in (1, 2)},
            new_species={more: estimate("new_species", sample, more) for more in ahead},
            new_seen_twice={
                more: estimate("new_species", sample, more, min_count=2)
                for more in ahead
                if (self.reads or self.words.have_duplicates)
                and not settings.method_for("new_species")
            },
            new_in_next_unit=estimate("new_species", sample, size / clumps) if clumps else None,
            sample_size=None if brief else estimate("sample_size", sample, self.target_coverage),
            by_growth=amounts is None,
        )

    @property
    def coverage(self) -> Estimate | None:
        """One minus the missing mass."""
        mass = self.missing_mass
        return mass and replace(mass, value=1 - mass.value, low=1 - mass.high, high=1 - mass.low)

    @property
    def duplicates(self) -> float:
        """The share of the items that repeat an earlier one."""
        return 1 - self.distinct / self.n if self.n else math.nan

    @property
    def is_filtered(self) -> bool:
        """Whether a filter took the rare kinds, so that completeness cannot be told.

        A filtered group has a coverage, but only of what the filter lets through. It is not shown.
        """
        return self.design == "filtered" and not is_known(self.richness)

    @property
    def lacks_rare_kinds(self) -> bool:
        """Whether it is filtered, also where a classical method gives figures all the same."""
        as_counted = self.design == "filtered" and bool(self.settings.method_for("missing_mass"))
        return self.is_filtered or (as_counted and self.size == self.n)

    @property
    def has_coverage(self) -> bool:
        """Whether the sample can tell how complete it is."""
        return is_known(self.missing_mass) and not self.lacks_rare_kinds

    @property
    def unit_name(self) -> str:
        """What `new_in_next_unit` is for."""
        return "unit" if self.units else "replicate"

    def growth(self, more: float) -> int | None:
        """Return how many times as large `more` makes the sample, if it is a set multiple."""
        is_rest = self.size + more == self.settings.population_size
        return int(1 + more // self.size) if self.by_growth and not is_rest else None

    def reach(self, more: float) -> str:
        """Name a forecast in a way that suits any sample: at_2x, after_1000 or in_population."""
        if growth := self.growth(more):
            return f"at_{growth}x"
        return "in_population" if self.by_growth else f"after_{more}"

    @property
    def estimate_notes(self) -> tuple[str, ...]:
        """The notes of all estimates, each once."""
        notes = (note for part in self._parts() if part for note in part.notes)
        return (self.reason,) if self.reason else tuple(dict.fromkeys(notes))

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes on the reading, then on the estimates."""
        return self.origin.notes + self.estimate_notes

    def beyond_own(self, notes: str) -> str:
        """Return what a table's cell of notes adds to this sample's own."""
        for own in self.estimate_notes:
            notes = notes.replace(own, "")
        return notes.strip()

    def _parts(self) -> Iterator[Estimate | None]:
        yield from (self.missing_mass, self.richness, self.entropy, *self.new_species.values())
        yield from self.at_equal_size.values() if self.is_filtered else [self.sample_size]


def is_known(estimate: Estimate | None) -> bool:
    """Whether there is an estimate, and it has a value."""
    return estimate is not None and not math.isnan(estimate.value)


def replicates_of(sample: Any) -> Replicates | None:
    """Return the replicates of a group, also of one that was read as incidence."""
    return sample if isinstance(sample, Replicates) else getattr(sample, "replicates", None)


def are_groups(samples: Mapping[Any, Any]) -> bool:
    """Whether these are two or more groups of replicates."""
    return len(samples) > 1 and all(map(replicates_of, samples.values()))


def _usual_amounts(size: int, population_size: int | None) -> list[float]:
    """Forecasts end at a finite population's size, so its rest is the last of them."""
    rest = math.inf if population_size is None else population_size - size
    amounts: list[float] = [more for growth in _GROWTHS if (more := (growth - 1) * size) < rest]
    return amounts + [rest] * (0 < rest < math.inf)
