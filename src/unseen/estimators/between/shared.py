"""The kinds that two populations have in common, and the items of one sample that another lacks."""

from collections.abc import Mapping
from typing import Any, overload

import numpy as np

from unseen.core import Counts, Estimate, Floats
from unseen.estimators.batch import OneSample
from unseen.estimators.between.compositions import Compositions, labelled
from unseen.estimators.between.overlap import FILTERED_NOTE, Overlap, by_name, widened
from unseen.estimators.between.pairs import Pairs
from unseen.estimators.intervals import Interval, clopper_pearson, log_normal

# In a sequence, a kind whose items all lie within this share of its length counts as one burst.
_BURST_SPAN = 0.25


@overload
def shared_species(a: OneSample, b: OneSample, *, confidence_level: float = ...) -> Estimate: ...
@overload
def shared_species(a: Mapping[Any, Any], *, confidence_level: float = ...) -> Pairs: ...
def shared_species(a: Any, b: Any = None, *, confidence_level: float = 0.95) -> Estimate | Pairs:
    """Estimate how many kinds two populations have in common, seen or not. Read it as "at least".

    Parameters
    ----------
    a, b : Counts, Replicates, Incidence or mapping of label to count
        Or `a` alone, as a mapping of name to sample.
    confidence_level : float, default 0.95
        How often an interval should hold the truth.

    Returns
    -------
    Estimate or Pairs
        For samples by name, a table with the columns first, second, observed, value, low, high
        and notes. As for `richness`, no sample can set an upper limit. If rare kinds were
        filtered out, the value is NaN and the lower limit is the number seen in both.

    See Also
    --------
    similarity, unshared_mass

    Notes
    -----
    This is the lower bound of Pan, Chao and Foissner [1]_, in its bias-corrected form. To the
    kinds seen in both it adds Chao's estimate of those missed by the first sample, by the second,
    and by both. It is kept below Chao's richness of either sample.

    References
    ----------
    .. [1] Pan, Chao and Foissner (2009). A nonparametric lower bound for the number of species
       shared by multiple communities. Journal of Agricultural, Biological, and Environmental
       Statistics 14, 452-468.

    Examples
    --------
    >>> north, south = {"ant": 9, "bee": 1, "fly": 1}, {"ant": 4, "bee": 5, "fly": 3, "gnat": 2}
    >>> round(shared_species(north, south).value, 2)
    3.91
    """
    overlap = Overlap(by_name(a, b), confidence_level)
    seen = overlap.table.cross(overlap.table.finds > 0)
    found = overlap.measure(lambda table, z: _missed_in_common(table, z).plus(seen))
    found = Interval(*np.where(overlap.filtered, Interval.unknown(seen, found.high), found))
    notes = [FILTERED_NOTE] if overlap.filtered.any() else []
    if b is None:
        return overlap.to_pairs(
            found, notes, overlap.table.distinct[:, 0], observed=seen.astype(int)
        )
    return overlap.to_estimate(found, notes, "chao", "kinds")


def _missed_in_common(table: Compositions, z: float) -> Interval:
    present, once, twice = table.finds > 0, table.finds == 1, table.finds == 2
    factor = 1 - 1 / table.units

    def chao(f1: Floats, f2: Floats, factor: Floats) -> Floats:
        """Return the kinds unseen, and their variance."""
        unseen = factor * f1 * np.maximum(f1 - 1, 0) / (f2 + 1)
        return np.array([unseen, unseen + unseen**2 * (4 / np.maximum(f1, 1) + 1 / (f2 + 1))])

    by_row = chao(table.cross(once, present), table.cross(twice, present), factor / 2)
    by_both = chao(table.cross(once), table.cross(twice), factor * factor.T / 4)
    unseen, variance = by_row + by_row.transpose(0, 2, 1) + by_both
    richness = table.distinct + chao(table.total(once), table.total(twice), factor / 2)[0]
    unseen = np.minimum(unseen, np.minimum(richness, richness.T) - table.cross(present))
    return Interval(unseen, np.nan_to_num(log_normal(unseen, variance, z).low), unseen + np.inf)


@overload
def unshared_mass(a: OneSample, b: OneSample, *, confidence_level: float = ...) -> Estimate: ...
@overload
def unshared_mass(a: Mapping[Any, Any], *, confidence_level: float = ...) -> Pairs: ...
def unshared_mass(a: Any, b: Any = None, *, confidence_level: float = 0.95) -> Estimate | Pairs:
    """Return the share of the items of `a` whose kind `b` lacks: the out-of-vocabulary rate.

    Parameters
    ----------
    a, b : Counts, Replicates, Incidence or mapping of label to count
        Or `a` alone, as a mapping of name to sample.
    confidence_level : float, default 0.95
        How often an interval should hold the truth.

    Returns
    -------
    Estimate or Pairs
        For samples by name, a table with the columns first, second, value, low, high and notes,
        and a row for each order of a pair. The value is exact for `a`. The interval is for the
        population of `a`, against `b` as it is. It allows for replicates, and for the bursts of a
        sample in reading order.

    See Also
    --------
    missing_mass : The same share for further items of the sample's own population.

    Examples
    --------
    >>> unshared_mass({"the": 6, "cat": 3, "purred": 1}, {"the": 9, "cat": 2, "sat": 1}).value
    0.1
    """
    overlap = Overlap(by_name(a, b), confidence_level)
    bursts = np.concatenate([_burst_sizes(labelled(*named)) for named in overlap.samples.items()])

    def lacking(table: Compositions, cells: Floats) -> Floats:
        return table.total(cells) - table.cross(cells, table.finds > 0)

    def share(table: Compositions, z: float) -> Interval:
        return Interval(*[lacking(table, table.counts) / table.n] * 3)

    def with_limits(table: Compositions, z: float) -> Interval:
        items = lacking(table, table.counts)
        # Where little is lacking, the next kind that is would come in a rare kind's usual clump.
        rare = table.finds <= 2
        clump = (table.total(table.counts * rare) + 1) / (table.total(table.finds * rare) + 1)
        burst = (lacking(table, table.counts * bursts) + clump) / (items + 1)
        trials: Any = table.n / burst
        return clopper_pearson(items / burst, trials, confidence_level)._replace(
            value=items / table.n
        )

    found = overlap.measure(with_limits)
    found = widened(found, overlap.jackknife(share, found.value)[1]).clip(0, 1)
    if b is None:
        return overlap.to_pairs(found, [], diagonal=0, ordered=True)
    return overlap.to_estimate(found, [], "observed", f"of the {overlap.samples['a'].origin.items}")


def _burst_sizes(sample: Counts) -> Floats:
    """Return how many items of each kind come as one."""
    if sample.positions is None:
        return np.ones(sample.distinct)
    span = sample.positions.last - sample.positions.first
    return np.where(span < _BURST_SPAN * sample.n, sample.counts, 1.0)
