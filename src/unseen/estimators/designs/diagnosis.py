"""Pick the design of a sample. Every default estimate starts here, and so they agree."""

from typing import NamedTuple

import numpy as np

from unseen.core import InputError, Replicates, whole_number
from unseen.estimators.batch import OneSample
from unseen.estimators.designs import order
from unseen.estimators.designs.as_counted import AsCounted
from unseen.estimators.designs.capped import Averaged, Capped, find_cap
from unseen.estimators.designs.drifting import Drifting
from unseen.estimators.designs.filtered import Restored, SeenOnly, has_valley
from unseen.estimators.designs.filters import lowest_kept_count
from unseen.estimators.designs.finite import Finite
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.designs.reads import InReads, KmerSpectrum
from unseen.estimators.designs.replicates import ONE_REPLICATE_NOTE, replicates_model
from unseen.estimators.designs.sequence import InSequence
from unseen.estimators.designs.units import SamplingUnits
from unseen.estimators.designs.visits import InVisits, visit_profile
from unseen.estimators.survey import Survey

_SORTED_NOTE = (
    "The input looks sorted, so its order was ignored. "
    "If later items will come in the same way, use --order sequence."
)
_LOST_ORDER_NOTE = (
    "A sequence was added to counts that have no order, so all items are taken as shuffled, and "
    "bursts are missed. To keep the order, count both parts with ordered=True."
)
_ONE_UNIT_NOTE = "One sampling unit cannot show what others would add. At least two are needed."
_SUMMED_NOTE = (
    "This takes the replicates' sum as independent draws, so its intervals are too narrow."
)
_VALLEY_NOTE = (
    "The rare kinds that were cut cannot be restored: the profile falls and then rises again, as "
    "where sequencing errors lie below a genome's k-mers, and errors seen once leave no trace in "
    "the other counts. Count again without the filter (for KMC, -ci1)."
)
_AS_COUNTED_NOTE = (
    "There are too few rare kinds for a random sample, as after a filter. This method takes the "
    "counts as they are, so it understates what is unseen."
)


class Diagnosis(NamedTuple):
    """How the default estimators take a sample to have been drawn."""

    #: One of those that `Estimate.design` lists.
    design: str
    #: What the user should know of every estimate.
    notes: tuple[str, ...]
    #: The units, or else the items, with any that were restored. Growth is in multiples of it.
    size: int
    #: Whether the items came sorted, so that their order was ignored.
    sorted: bool


def diagnose(sample: OneSample, *, population_size: int | None = None) -> Diagnosis:
    """Say which sampling design the default estimators give a sample, and why.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.

    Returns
    -------
    Diagnosis
        With the `design` that every `Estimate` of this sample names, and the `notes` on it.

    Notes
    -----
    Replicates, sampling units and a population size are told by the user. A sequence is found by
    comparing its order with a shuffle, and a filter by comparing the rare counts with the fewest
    that any population could give.

    Examples
    --------
    >>> from unseen import Profile
    >>> diagnose(Profile({2: 120, 3: 45, 4: 20, 5: 10})).design
    'filtered'
    """
    survey = Survey(sample)
    model = default_model(survey, 0.95, population_size)
    return Diagnosis(model.design, model.notes, model.unfiltered.survey.size, _is_sorted(survey))


def default_model(survey: Survey, level: float, population_size: int | None) -> GrowthModel:
    """Follow the order of the items if it matters. Otherwise the profile decides."""
    if population_size is None and (of_group := replicates_model(survey, level)):
        return of_group
    note = _LOST_ORDER_NOTE if survey.sample.recording.order == "lost" else None
    if survey.spans and population_size is None:
        if _is_sorted(survey):
            note = _SORTED_NOTE
        elif order.matters(survey, survey.spans):
            return ordered_model(survey, level)
    return _noted(unordered_model(survey, level, population_size), note)


def _is_sorted(survey: Survey) -> bool:
    if survey.spans is None or survey.sample.recording.order == "stated":
        return False
    return order.is_sorted(survey, survey.spans)


def unordered_model(survey: Survey, level: float, population_size: int | None) -> GrowthModel:
    """Ignore any order or replicates."""
    if survey.reads:  # counted here from reads, and so neither filtered nor capped
        if population_size is not None or (survey.sample.recording.filtered_below or 1) > 1:
            raise InputError("The k-mers of reads take neither population_size nor filtered_below.")
        return InReads(survey, lambda kmers: KmerSpectrum(kmers, level, survey.items_per_unit))
    return _noted(_profile_model(survey, level, population_size), _summed_note(survey))


def _profile_model(survey: Survey, level: float, population_size: int | None) -> GrowthModel:
    """Judge whether the profile is whole at both its ends."""
    if survey.units == 1 and population_size != 1:
        return SeenOnly(SamplingUnits(survey, level), "units", _ONE_UNIT_NOTE)
    if population_size is not None:
        if (survey.sample.recording.filtered_below or 1) > 1:
            raise InputError("population_size cannot be used on a sample that was filtered.")
        draws = (SamplingUnits if survey.units else IndependentDraws)(survey, level)
        return Finite(draws, whole_number(population_size, "population_size", least=1))
    whole, lowest = _whole_model(survey, survey, level), lowest_kept_count(survey)
    if lowest == 1:
        return whole
    if not survey.sample.recording.filtered_below:
        return SeenOnly(whole, "filtered", _filter_note(survey, lowest), lowest)
    if has_valley(survey, lowest):
        return SeenOnly(whole, "filtered", _VALLEY_NOTE, lowest)
    if np.count_nonzero(survey.first(whole.fitted_counts.stop - 1)[lowest - 1 :]) < 2:
        reason = "Too few rare kinds passed the filter to tell how many it cut."
        return SeenOnly(whole, "filtered", reason, lowest)
    return Restored(whole, lowest, lambda restored: _whole_model(restored, survey, level))


def classical_model(survey: Survey, level: float, method: str) -> GrowthModel:
    """Take the counts as they are, but say so if they were filtered."""
    if survey.reads:
        return InReads(survey, lambda kmers: AsCounted(kmers, level, method))
    model = AsCounted(survey, level, method)
    if lowest_kept_count(survey) > 1:
        model.design, model.notes = "filtered", (_AS_COUNTED_NOTE,)
    return _noted(model, _summed_note(survey))


def group_model(survey: Survey, level: float) -> GrowthModel:
    """Return the model of replicates, for a method that cannot do without."""
    if model := replicates_model(survey, level):
        return model
    raise InputError("This method needs a Replicates with two or more that are not empty.")


def ordered_model(survey: Survey, level: float) -> GrowthModel:
    """Follow the order of the items, as that of a steady source or of one that drifts."""
    if survey.spans is None or survey.distinct < 2:
        raise InputError(
            "This method needs the order of the items, and two kinds or more. Read raw items "
            "from a file, or use unseen.count(items, ordered=True)."
        )
    if order.drifts(survey, survey.spans):
        return Drifting(survey, level, survey.spans)
    if visits := visit_profile(survey.spans):
        return InVisits(survey, level, survey.spans, visits)
    return InSequence(survey, level, survey.spans)


def _noted(model: GrowthModel, note: str | None) -> GrowthModel:
    if note:
        model.notes = (note, *model.notes)
    return model


def _summed_note(survey: Survey) -> str | None:
    if not isinstance(survey.sample, Replicates):
        return None
    return _SUMMED_NOTE if sum(map(bool, survey.sample.values())) > 1 else ONE_REPLICATE_NOTE


def _whole_model(survey: Survey, recorded: Survey, level: float) -> GrowthModel:
    """Model a profile whose rare end is whole. Its other end is that of the `recorded` one."""
    recording = recorded.sample.recording
    if survey.units:
        return SamplingUnits(survey, level)
    if recording.inexact_from and recording.inexact == "averaged":
        return Averaged(survey, level, recording.inexact_from)
    cap = recording.inexact_from or (None if recorded.spans else find_cap(recorded))
    return Capped(survey, level, cap) if cap else IndependentDraws(survey, level)


def _filter_note(survey: Survey, lowest: int) -> str:
    factor = int(np.gcd.reduce(survey.profile.times))
    in_table = survey.sample.recording.table_samples > 1
    if factor == lowest and not in_table:
        return (
            f"Every count is a multiple of {factor}, so the unseen cannot be estimated. If the "
            "counts were scaled or the items duplicated, undo that first. If this is a whole "
            "population or a large part of one, give --population-size (population_size=)."
        )
    which = "singletons" if lowest == 2 else f"kinds seen fewer than {lowest} times"
    return (
        f"There are too few {which} {'in this table ' * in_table}for a random sample, as after "
        "denoising or a filter. So coverage, richness and forecasts cannot be estimated, and other "
        "figures are of the kinds that were kept. If a clean cut removed exactly these, "
        f"--filtered-below {lowest} (filtered_below) estimates them."
    )
