"""Samples in reading order, whose kinds come in bursts.

A word that is new to a text tends to come again soon, so it is no singleton, and Good-Turing
misses it. Here whole blocks of the sequence take the place of single items.
"""

import math

import numpy as np
from scipy import special

from unseen.core import Floats, Ints, Spans
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs.blocks import confined_share, student_score
from unseen.estimators.intervals import Interval
from unseen.estimators.survey import Survey

# Blocks for the estimate, and for its variance.
_BLOCKS = 4
_VARIANCE_BLOCKS = 10
# Blocks are not independent, since a text drifts. Set so that a 95% interval holds that often.
_DRIFT_ALLOWANCE = 1.3

# Books, code and logs repeat an item at once under 0.02 as often as could be; sorted files,
# in any collation and also joined, over 0.8.
_SORTED_SHARE = 0.5
# Sorted words that come back have runs over twice as long as the others; visits, under 1.2 times.
_LONGER_RUNS = 1.5
# A smaller share or number of kinds that come back may be stray lines in a sorted file.
_LEAST_RETURNING, _FEWEST_RETURNING = 0.02, 15
# Two to five equal files have a length among these slices, give or take a few. Over this share of
# the kinds that come back do so after one such length; of visits, about a tenth at most.
_FILE_SLICES, _FILE_JITTER, _AT_ONE_LENGTH = slice(20, 100), 7, 1 / 3

# Bursts must pass chance by this many deviations, and as many kinds. That finds them in nearly
# every text of 3,000 words, and in under one shuffled text in a thousand.
_BURST_DEVIATIONS = 3

# Minus the log chance that one item lies in or past each slice.
_LOG_WAITS = -np.log1p(-np.arange(Spans.SLICES) / Spans.SLICES)
# A shuffle gives a longer wait to one kind in 400. The cut keeps a single late kind from deciding.
_LONGEST_WAIT = 6
# A shuffle puts a kind this common in the first slice and the last.
_COMMON_COUNT = 2000
# Waits must pass chance, and by this factor: in a huge log, a trifle would be significant.
_SIGNIFICANCE = 2e-3
_LEAST_EXCESS = 1.15

# The same two conditions for a trend: deviations, and a shift in halves of the sequence.
_TREND_DEVIATIONS = 3
_LEAST_TREND = 0.025

# Once order is known to matter, this many deviations show drift. Bursts alone make the waits at the
# two ends differ too, but in books and code by no more than this factor.
_DRIFT_DEVIATIONS = 2
_MOST_LOPSIDED_TEXT = 1.5


def is_sorted(survey: Survey, spans: Spans) -> bool:
    """Tell whether equal items lie together, so that their order says nothing of what follows."""
    by_chance = _repeats_by_chance(survey)
    if_sorted = survey.n - survey.distinct
    in_runs = spans.repeats - by_chance > _SORTED_SHARE * (if_sorted - by_chance) > 0
    return bool(in_runs) and not _runs_are_visits(survey, spans)


def _repeats_by_chance(survey: Survey) -> float:
    """Return how many items a shuffle would put after one of their own kind."""
    return float(survey.kinds @ (survey.times * (survey.times - 1))) / survey.n


def _runs_are_visits(survey: Survey, spans: Spans) -> bool:
    """Tell a log of visits from sorted files that were joined. In both, some kinds come back.

    In sorted files those are the common kinds, whose runs are longer, and they come back after the
    length of a file. Visits are all alike, and come back at any time.
    """
    slices = np.arange(Spans.SLICES)
    distances = slices - slices[:, None]
    came_back = (distances - 1) * (survey.n / Spans.SLICES) * spans.kinds > spans.items
    kinds, items = float(spans.kinds[came_back].sum()), float(spans.items[came_back].sum())
    other_kinds, other_items = survey.distinct - kinds, survey.n - items
    # Two visits in a row by one kind look like one run.
    runs = (survey.n - spans.repeats) / (1 - _repeats_by_chance(survey) / survey.n) - other_kinds
    if kinds < max(_LEAST_RETURNING * survey.distinct, _FEWEST_RETURNING):
        return False
    by_distance = np.bincount(distances[came_back], spans.kinds[came_back], Spans.SLICES)
    if np.convolve(by_distance[_FILE_SLICES], np.ones(_FILE_JITTER)).max() > _AT_ONE_LENGTH * kinds:
        return False
    return items * other_kinds <= _LONGER_RUNS * runs * other_items


def matters(survey: Survey, spans: Spans) -> bool:
    """Tell whether a sequence differs from a shuffle of it. About 1 shuffle in 150 seems to."""
    return has_bursts(survey, spans) or has_trend(spans) or has_long_waits(survey, spans)


def has_bursts(survey: Survey, spans: Spans) -> bool:
    """Tell whether more repeated kinds lie within one block than a shuffle would put there."""
    by_chance = _kinds_within_a_block_by_chance(survey).sum()
    found = _within_blocks(spans.kinds, _BLOCKS).sum() - survey.profile[1]
    return bool(found > by_chance + _BURST_DEVIATIONS * (math.sqrt(by_chance) + 1))


def has_long_waits(survey: Survey, spans: Spans) -> bool:
    """Tell whether repeated kinds first come later, or last come earlier, than in a shuffle.

    The sums of `_waits` are close to gamma distributed, with moments that the profile gives.
    """
    rare = survey.times < _COMMON_COUNT
    times, kinds = survey.times[rare, None], survey.kinds[rare]
    chances = -np.diff(np.linspace(1, 0, Spans.SLICES + 1) ** times)
    waits = np.minimum((times - 1) * _LOG_WAITS, _LONGEST_WAIT)
    means = (chances * waits).sum(axis=1)
    mean, variance = kinds @ means + 1, kinds @ ((chances * waits**2).sum(axis=1) - means**2) + 1
    late, early = (float(side.sum()) for side in _waits(spans))
    return any(
        total > _LEAST_EXCESS * sides * mean
        and special.gammaincc(sides * mean**2 / variance, total * mean / variance) < _SIGNIFICANCE
        for sides, total in ((1, late), (2, late + early))
    )


def has_trend(spans: Spans) -> bool:
    """Tell whether rare kinds grow more or less frequent along the sequence, beyond chance."""
    return abs(_rarest_trend(spans)[0]) > _LEAST_TREND and _drift_score(spans) > _TREND_DEVIATIONS


def drifts(survey: Survey, spans: Spans) -> bool:
    """Tell whether a sequence whose order matters reads differently backwards.

    No steady source does, but bursts make the two ends differ by more than a shuffle would.
    """
    if not has_bursts(survey, spans):
        return _drift_score(spans) > _DRIFT_DEVIATIONS
    shorter, longer = sorted(side.sum() for side in _waits(spans))
    return longer > _MOST_LOPSIDED_TEXT * shorter and abs(_wait_score(spans)) > _DRIFT_DEVIATIONS


def block_missing_mass(survey: Survey, spans: Spans, z: float) -> Interval:
    """Estimate the share of later items, repeats included, whose kind the sequence lacks.

    It is the share of items whose kind lies in one block only, less what chance puts there.
    """
    confined = _within_blocks(spans.items, _BLOCKS).sum()
    by_chance = survey.times @ _kinds_within_a_block_by_chance(survey)
    share = (confined - by_chance) / survey.n

    sizes = np.full(_VARIANCE_BLOCKS, survey.n / _VARIANCE_BLOCKS)
    _, of_mean = confined_share(_within_blocks(spans.items, _VARIANCE_BLOCKS), sizes)
    # The next block strays as each of these does, and the mean of them is in doubt too.
    variance = (_VARIANCE_BLOCKS + 1) * of_mean + 2 * survey.profile[2] / survey.n**2
    margin = _DRIFT_ALLOWANCE * student_score(_VARIANCE_BLOCKS, z) * math.sqrt(variance)
    # Very uneven blocks must not take the lower limit to nothing while there are singletons.
    least = min(good_turing_mass(survey, 0, z).low / 2, share)
    return Interval(share, max(share - margin, least), share + margin).clip(0, 1)


def unevenness(spans: Spans) -> float:
    """Return the coefficient of variation, between blocks, of the kinds found in no other."""
    confined = _within_blocks(spans.kinds, _VARIANCE_BLOCKS)
    return float(confined.std(ddof=1) / (confined.mean() + 1))


def steady_rate(survey: Survey, spans: Spans) -> float:
    """Return the new kinds an item that every late quarter kept up, whichever way it is read."""
    quarter = Spans.SLICES // 4
    slowest = np.diff(np.array(growth(spans))[:, 2 * quarter - 1 :: quarter]).min()
    # The least of four counts lies about one deviation below their mean.
    return min(4 * (slowest + math.sqrt(slowest)), survey.distinct - 1) / survey.n


def growth(spans: Spans) -> tuple[Floats, Floats]:
    """Return the kinds in the first 1, 2, ... slices, and those in the last."""
    first, last = spans.kinds.sum(axis=1), spans.kinds.sum(axis=0)
    return first.cumsum(dtype=np.float64), last[::-1].cumsum(dtype=np.float64)


def _drift_score(spans: Spans) -> float:
    """Return the evidence of drift in deviations: from the rarest kinds, or from all together."""
    of_rarest = _rarest_trend(spans)[1]
    return max(abs(of_rarest), abs(of_rarest + _wait_score(spans)) / math.sqrt(2))


def _rarest_trend(spans: Spans) -> tuple[float, float]:
    """Return how far past the middle the kinds of a single slice lie: in halves, and deviations."""
    kinds = spans.kinds.diagonal()
    total = float(kinds.sum() + 1)
    trend = float(kinds @ np.linspace(-1, 1, Spans.SLICES)) / total
    return trend, trend * math.sqrt(3 * total)


def _wait_score(spans: Spans) -> float:
    """Return by how many deviations the waits at the start are longer than those at the end."""
    late, early = _waits(spans)
    variance = ((late - early) ** 2 / np.maximum(spans.kinds, 1)).sum() + 1
    return float((late - early).sum()) / math.sqrt(variance)


def _waits(spans: Spans) -> tuple[Floats, Floats]:
    """Sum, for each cell, how long its kinds took to come first, and how long ago they came last.

    A wait is measured in a kind's own repeats, so that a shuffle makes it about 1 for any count.
    """
    repeats, most = spans.items - spans.kinds, _LONGEST_WAIT * spans.kinds
    before, after = repeats * _LOG_WAITS[:, None], repeats * _LOG_WAITS[::-1]
    return np.minimum(before, most), np.minimum(after, most)


def _kinds_within_a_block_by_chance(survey: Survey) -> Floats:
    """Return how many repeated kinds of each count a shuffle would put within one block."""
    return np.where(survey.times > 1, survey.kinds * float(_BLOCKS) ** (1 - survey.times), 0)


def _within_blocks(cells: Ints, blocks: int) -> Ints:
    """Sum, for each block, the cells of kinds that are first and last seen in it."""
    slices = Spans.SLICES // blocks
    return np.einsum("iaib->i", cells.reshape(blocks, slices, blocks, slices))
