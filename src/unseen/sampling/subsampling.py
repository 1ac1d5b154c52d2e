"""Random parts of a sample. Counts give counts, and a profile gives a profile."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, TypeVar, overload

import numpy as np

from unseen.core import (
    Counts,
    Incidence,
    InputError,
    Ints,
    Population,
    Profile,
    Replicates,
    Seed,
    as_generator,
    as_sample,
    as_size,
    check_entries,
    whole_number,
)
from unseen.sampling.group_profiles import GroupProfile
from unseen.sampling.without_replacement import pick_exactly, pick_independently

_Sample = TypeVar("_Sample", bound=Counts | Profile | Incidence)

_MOST_PARTS = 100_000
# NumPy's hypergeometric sampler takes no more.
_MOST_UNITS = 10**9 - 1


def thin(sample: Any, fraction: float, *, rng: Seed = None) -> Counts | Profile:
    """Keep each item with the probability `fraction`, independently.

    A thinned Poisson sample of mean n is a Poisson sample of mean ``fraction * n``.

    Parameters
    ----------
    sample : Counts, Profile, mapping or list of counts
    fraction : float
        From 0 to 1.
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.

    Returns
    -------
    Counts or Profile
        A profile if `sample` is one. Reading order is dropped.

    Examples
    --------
    >>> thin(Profile({1: 400_000_000, 2: 50_000_000}), 0.1, rng=0).n // 10**5 in (499, 500)
    True
    """
    sample = _as_abundance(sample)
    if not isinstance(fraction, Real) or not 0 <= float(fraction) <= 1:
        raise InputError(f"fraction must lie between 0 and 1, not {fraction!r}.")
    return _rebuild(
        sample, pick_independently(*_groups(sample), float(fraction), as_generator(rng))
    )


@overload
def subsample(sample: _Sample, size: int, *, rng: Seed = None) -> _Sample: ...
@overload
def subsample(sample: Any, size: int, *, rng: Seed = None) -> Any: ...
def subsample(sample: Any, size: int, *, rng: Seed = None) -> Counts | Profile | Incidence:
    """Keep exactly `size` items, drawn without replacement.

    Of an `Incidence` it keeps `size` units. That does not record which kinds share a unit, so
    each kind is drawn by itself: its count has the right law, but no link to the others.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, mapping or list of counts
    size : int
        At most the size of the sample.
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.

    Returns
    -------
    Counts, Profile or Incidence
        Of the same type as `sample`. Reading order is dropped.

    Examples
    --------
    >>> subsample({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1}, 4, rng=0).n
    4
    """
    sample = as_sample(sample)
    if isinstance(sample, Incidence):
        return _keep_units(sample, size, as_generator(rng))
    size = _at_most(whole_number(size, "size"), sample.n, "items")
    return _rebuild(sample, pick_exactly(*_groups(sample), size, as_generator(rng)))


def split(
    sample: Any, parts: int | Sequence[float] = 2, *, rng: Seed = None
) -> list[Counts | Profile]:
    """Deal the items at random into `parts` equal parts, or parts with the given shares.

    The parts of a Poisson sample are independent Poisson samples.

    Parameters
    ----------
    sample : Counts, Profile, mapping or list of counts
    parts : int or sequence of float, default 2
        Shares are scaled to sum to 1.
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.

    Returns
    -------
    list of Counts or list of Profile
        Profiles if `sample` is one.

    Examples
    --------
    >>> whole = Counts({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1})
    >>> training, test = split(whole, [0.8, 0.2], rng=0)
    >>> training + test == whole
    True
    """
    sample, generator = _as_abundance(sample), as_generator(rng)
    shares = _as_shares(parts)
    items, kinds = _groups(sample)
    left = GroupProfile(np.arange(len(items)), items, kinds)
    dealt = []
    for share, shares_left in zip(shares, np.cumsum(shares[::-1])[::-1], strict=True):
        picked = pick_independently(
            left.times, left.kinds, share and share / shares_left, generator
        )
        group = left.group[picked.group]
        dealt.append(_rebuild(sample, picked._replace(group=group)))
        left = GroupProfile(group, left.times[picked.group] - picked.times, picked.kinds)
        if isinstance(sample, Profile):  # merge the entries that are now alike, or they multiply
            times, kinds = left.to_profile().to_arrays()
            left = GroupProfile(np.arange(len(times)), times, kinds)
    return dealt


def _as_shares(parts: Any) -> Any:
    if not isinstance(parts, Integral | float):
        return Population(parts).probabilities
    if whole_number(parts, "parts", least=1) > _MOST_PARTS:
        raise InputError(f"A sample can be split into at most {_MOST_PARTS:,} parts.")
    return np.ones(int(parts))


def _as_abundance(data: Any) -> Counts | Profile:
    sample = as_sample(data)
    if isinstance(sample, Incidence):
        raise InputError(
            "Incidence data are sampled by units, not by items. "
            "Use sampling.subsample(sample, units)."
        )
    return sample.pooled if isinstance(sample, Replicates) else sample


def _at_most(size: int, available: int, what: str) -> int:
    if size > available:
        raise InputError(
            f"Cannot take {size:,} {what} from a sample of {available:,} without replacement. "
            "Ask for fewer, or use sampling.draw to sample with replacement."
        )
    return size


def _groups(sample: Counts | Profile) -> tuple[Ints, Ints]:
    """Return the count of each group's kinds, and how many kinds it has."""
    as_size(sample.n, "The sample's size")
    if isinstance(sample, Profile):
        return sample.times, sample.kinds
    return sample.counts, np.ones_like(sample.counts)


def _rebuild(sample: Counts | Profile, drawn: GroupProfile) -> Counts | Profile:
    """Make a sample of the same type from a profile of its `_groups`."""
    if isinstance(sample, Profile):
        return drawn.to_profile()
    counts = np.zeros_like(sample.counts)
    counts[drawn.group] = drawn.times
    return Counts.from_arrays(lambda: sample.labels, counts)


def _keep_units(sample: Incidence, units: int, rng: np.random.Generator) -> Incidence:
    units = _at_most(whole_number(units, "size", least=1), sample.units, "units")
    if sample.units > _MOST_UNITS:
        raise InputError(f"Units can be drawn from at most {_MOST_UNITS:,}.")
    check_entries(sample.distinct, "kinds")
    labelled = sample.counts
    found = np.repeat(*sample.profile.to_arrays()) if labelled is None else labelled.counts
    kept = rng.hypergeometric(found, sample.units - found, units)
    if labelled is None:
        return Incidence(Profile.from_counts(kept), units)
    return Incidence(Counts.from_arrays(labelled.labels, kept), units)
