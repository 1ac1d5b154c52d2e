"""All that the page says about some samples. Each part is worked out when it is asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from unseen import estimators, plot, simulation
from unseen.core import Profile, Sample, Table
from unseen.core.words import Words
from unseen.report import tables
from unseen.report.estimates import are_groups, is_known, replicates_of
from unseen.report.settings import Settings
from unseen.report.summary import Summary
from unseen.report.summary import summaries as summaries_of

_ORDERS = 0, 1, 2

# One sample's curve goes as far as its back-test can vouch for. Several are compared at a
# coverage that each reaches when doubled, so theirs go that far.
_GROWTH_OF_ONE, _GROWTH_OF_SEVERAL = 5, 2

# More curves than this only darken a plot, and more back-tests add little to their share of hits.
_MOST_EXAMINED = 24
# The pairs of more samples than this are too many to read.
_MOST_OVERLAPPED = 40
#: Past so many samples, the page leaves out the columns that take longest and are read least.
MOST_IN_FULL = 100


@dataclass(frozen=True)
class Findings:
    """The samples by name, their summaries, and the choices for all that follows from them."""

    samples: Mapping[str, Sample]
    summaries: Mapping[str, Summary]
    settings: Settings
    #: The keywords of `contrast`.
    contrast_options: Mapping[str, Any]
    heads: Callable[[int], Mapping[str, Any]] | None
    seed: int
    plot_each: bool

    @cached_property
    def words(self) -> Words:
        return Words.of(self.samples.values())

    @cached_property
    def grouped(self) -> bool:
        return are_groups(self.samples)

    @property
    def is_crowd(self) -> bool:
        """Whether there are too many samples to tell apart in a plot."""
        return len(self.samples) > plot.MOST_NAMED

    @cached_property
    def has_coverage(self) -> bool:
        """Whether any sample can tell how complete it is."""
        return any(one.has_coverage for one in self.summaries.values())

    @property
    def cuts(self) -> set[int]:
        """The counts below which the user said that kinds were filtered out."""
        return {cut for one in self.samples.values() if (cut := one.recording.filtered_below)}

    @cached_property
    def examined(self) -> dict[str, Sample]:
        """The samples that get a curve and a back-test: of many, some evenly spread by size."""
        if self.plot_each or len(self.samples) <= _MOST_EXAMINED:
            return dict(self.samples)
        names = sorted(
            (name for name, one in self.samples.items() if one.n),
            key=lambda name: self.samples[name].n,
        )
        places = np.linspace(0, len(names) - 1, _MOST_EXAMINED).round().astype(int)
        return {names[place]: self.samples[names[place]] for place in places}

    @cached_property
    def curves(self) -> Table:
        up_to = _GROWTH_OF_ONE if len(self.samples) == 1 else _GROWTH_OF_SEVERAL
        return self._for_plot("accumulation_curve", up_to=up_to)

    @cached_property
    def curves_by_coverage(self) -> Table:
        return self._for_plot("accumulation_curve", by="coverage")

    @cached_property
    def profiles(self) -> Table:
        return self._for_plot("diversity", plot.PROFILE_ORDERS)

    def _for_plot(self, function: str, *arguments: Any, **options: Any) -> Table:
        """A single sample's name is the page's title, and needs no legend."""
        samples = (
            self.examined if len(self.samples) > 1 else {None: next(iter(self.samples.values()))}
        )
        return self.settings.estimate(function, samples, *arguments, **options)

    @cached_property
    def tests(self) -> dict[str, simulation.Backtest | str]:
        """Each back-test, or the reason that there is none. What has no forecast has no test."""
        tested = {
            name: one
            for name, one in self.examined.items()
            if is_known(self.summaries[name].richness)
        }
        found = simulation.backtest_each(
            tested,
            heads=self.heads,
            method=self.settings.method_for("new_species"),
            confidence_level=self.settings.confidence_level,
            rng=self.seed,
        )
        return dict.fromkeys(self.examined, "There is no forecast to test.") | dict(found)

    @cached_property
    def comparison(self) -> Table | None:
        """Samples without replicates at equal coverage or size, if two or more can be compared."""
        filled = [one for one in self.summaries.values() if one.n]
        if self.grouped or len(filled) < 2 or len({bool(one.units) for one in filled}) > 1:
            return None
        orders = (0,) if self.is_crowd and self.has_coverage else _ORDERS
        return self.settings.estimate("compare", self.samples, q=orders)

    @cached_property
    def contrast(self) -> estimators.Pairs | None:
        if not self.grouped:
            return None
        level = self.settings.confidence_level
        return estimators.contrast(
            self.samples, _ORDERS, confidence_level=level, rng=self.seed, **self.contrast_options
        )

    @cached_property
    def members(self) -> dict[str, dict[str, Sample]]:
        """The replicates of each group. Where two have one name, all take their group's too."""
        groups: dict[str, Any] = {name: replicates_of(one) for name, one in self.samples.items()}
        names = [str(name) for group in groups.values() for name in group]
        form = "{1}" if len(set(names)) == len(names) else "{0}: {1}"
        return {
            group: {form.format(group, name): one for name, one in own.items()}
            for group, own in groups.items()
        }

    @cached_property
    def replicates(self) -> dict[str, Sample]:
        """Every replicate as a sample of its own. One unit of incidence has no diversity."""
        groups = self.members.values() if self.grouped and not self.words.in_units else ()
        return {name: one for group in groups for name, one in group.items()}

    @cached_property
    def replicates_compared(self) -> Table:
        return self._of_replicates.estimate("compare", self.replicates, q=_ORDERS)

    @cached_property
    def replicate_diversity(self) -> Table:
        table = self._diversity_of(
            self.replicates, summaries_of(self.replicates, self._of_replicates, brief=True)
        )
        groups = [group for group, own in self.members.items() for _ in own]
        return Table({"sample": table["sample"], "group": groups} | table.columns)

    @property
    def _of_replicates(self) -> Settings:
        """The size of a population is that of a whole group."""
        return Settings(self.settings.method, None, self.settings.confidence_level)

    @cached_property
    def diversity(self) -> Table:
        return self._diversity_of(self.samples, self.summaries.values())

    def _diversity_of(self, samples: Mapping[str, Sample], found: Iterable[Summary]) -> Table:
        return tables.diversity_of(samples, found, evenness=len(samples) <= MOST_IN_FULL)

    @cached_property
    def similarity(self) -> estimators.Pairs | None:
        """Morisita's index, if the samples are few and their kinds can be matched by label."""
        filled = [one for one in self.samples.values() if one.n]
        unlabelled = any(
            isinstance(one, Profile) or getattr(one, "counts", ()) is None
            for one in self.samples.values()
        )
        mixed = len({hasattr(one, "units") for one in self.samples.values()}) > 1
        if unlabelled or mixed or len(filled) < 2 or len(self.samples) > _MOST_OVERLAPPED:
            return None
        return estimators.similarity(self.samples, confidence_level=self.settings.confidence_level)

    @cached_property
    def overlap(self) -> estimators.Pairs:
        assert self.similarity
        level = self.settings.confidence_level
        shared = estimators.shared_species(self.samples, confidence_level=level)
        unshared = estimators.unshared_mass(self.samples, confidence_level=level)
        return tables.overlap_table(self.similarity, shared, unshared)
