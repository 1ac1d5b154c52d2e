"""Samples in reading order, whose kinds come in bursts.

A word that is new to a text tends to come again soon, so it is no singleton, and Good-Turing
misses it. Here whole blocks of the sequence take the place of single items.
"""

import math

import numpy as np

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

# Bursts must pass chance by this many deviations, and as many kinds. That finds them in nearly
# every text of 3,000 words, and in under one shuffled text in a thousand.
_BURST_DEVIATIONS = 3


def is_sorted(survey: Survey, spans: Spans) -> bool:
    """Tell whether equal items lie together, so that their order says nothing of what follows."""
    by_chance = survey.kinds @ (survey.times * (survey.times - 1)) / survey.n
    if_sorted = survey.n - survey.distinct
    return bool(spans.repeats - by_chance > _SORTED_SHARE * (if_sorted - by_chance) > 0)


def has_bursts(survey: Survey, spans: Spans) -> bool:
    """Tell whether more repeated kinds lie within one block than a shuffle would put there."""
    by_chance = _kinds_within_a_block_by_chance(survey).sum()
    found = _within_blocks(spans.kinds, _BLOCKS).sum() - survey.profile[1]
    return bool(found > by_chance + _BURST_DEVIATIONS * (math.sqrt(by_chance) + 1))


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


def growth(spans: Spans) -> Floats:
    """Return the kinds in the first 1, 2, ... slices, averaged with the same read backwards."""
    return (spans.kinds.sum(axis=1) + spans.kinds.sum(axis=0)[::-1]).cumsum() / 2


def _kinds_within_a_block_by_chance(survey: Survey) -> Floats:
    """Return how many repeated kinds of each count a shuffle would put within one block."""
    return np.where(survey.times > 1, survey.kinds * float(_BLOCKS) ** (1 - survey.times), 0)


def _within_blocks(cells: Ints, blocks: int) -> Ints:
    """Sum, for each block, the cells of kinds that are first and last seen in it."""
    slices = Spans.SLICES // blocks
    return np.einsum("iaib->i", cells.reshape(blocks, slices, blocks, slices))
