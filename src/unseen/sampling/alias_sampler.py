"""Thousands of samples of one size from one population, drawn from tables by a kernel.

Poisson counts add up, so a kind of mean 300.4 draws from tables for the means 128, 128 and 44.
The fractions of all kinds together are one more Poisson sample, drawn item by item. For a fixed
size, a slightly smaller Poisson sample is filled up with single items.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from unseen.core import Floats, Ints
from unseen.kernels import wrapping
from unseen.kernels.bits import multiply_high, trailing_zeros
from unseen.kernels.compile import inline, kernel
from unseen.sampling.alias import AliasTable, alias_table, draw_alias
from unseen.sampling.group_profiles import Poisson, count_probabilities

# A count of mean 128 passes 255 with a probability below 1e-22.
_LARGEST_MEAN = 128
_TABLED_COUNTS = 256
# The Poisson part aims this many standard deviations short: 1 in 15 is too large, and is redrawn.
_SHORT_DEVIATIONS = 1.5
# No Poisson sample is so much larger than its mean: the probability is below 1e-190.
_IMPOSSIBLE_DEVIATIONS = 30
_IMPOSSIBLE_ITEMS = 300
# Bounds the memory for the profiles of one call.
_ROWS_A_CALL = 1 << 16

# The constants of Wang Yi's generator, wyrand, which passes BigCrush and PractRand.
_RANDOM_STEP = 0x2D358DCCAA6C78A5
_RANDOM_MASK = 0x8BB84B93962EACC9 - 2**64

_WORD_BITS = 64
_ROW = np.dtype([("kinds", np.int64), ("mass", np.float64)], align=True)


class SamplePlan(NamedTuple):
    """What stays the same from sample to sample."""

    probabilities: Floats
    #: The table of counts for each whole mean, and the kind and mean of each draw from them.
    count_tables: AliasTable
    part_kinds: Ints
    part_means: Ints
    #: Tables of kinds: by the fractions of their means, and by their probabilities.
    by_fraction: AliasTable
    by_probability: AliasTable
    #: Smaller samples are filled up, and larger ones are dropped.
    least_items: int
    most_items: int


class SampleScratch(NamedTuple):
    """One sample in the making. All but `seen` is zero between samples."""

    counts: Ints
    seen: Ints
    #: The profile, indexed by count, and one bit for each count that occurs.
    rows: np.ndarray[Any, Any]
    occurs: Ints


class SampleProfiles(NamedTuple):
    """The rows of many profiles, one after another, and where each profile ends."""

    times: Ints
    kinds: Ints
    masses: Floats
    ends: Ints


class AliasSampler:
    """Draws profiles, with the true mass of each row."""

    def __init__(self, probabilities: Floats, n: float, poisson: bool) -> None:
        spread = math.sqrt(n)
        mean = n if poisson else max(0, n - _SHORT_DEVIATIONS * spread)
        most = int(n + poisson * (_IMPOSSIBLE_DEVIATIONS * spread + _IMPOSSIBLE_ITEMS))
        fractions, whole = np.modf(mean * probabilities)
        self._fraction_mean = fractions.sum()
        self._most_rows = min(len(probabilities), math.isqrt(2 * most))
        self._plan = SamplePlan(
            probabilities,
            _count_tables(),
            *_cut_into_parts(whole.astype(np.int64)),
            alias_table(fractions),
            alias_table(probabilities),
            least_items=0 if poisson else most,
            most_items=most,
        )

    def draw(self, trials: int, rng: np.random.Generator) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Yield the `times`, `kinds` and masses of each trial."""
        kinds, counts = len(self._plan.probabilities), self._plan.most_items + 1
        scratch = SampleScratch(
            counts=np.zeros(kinds, np.int64),
            seen=np.empty(kinds + 1, np.int64),
            rows=np.zeros(counts, _ROW),
            occurs=np.zeros(counts // _WORD_BITS + 1, np.int64),
        )
        while trials:
            tries = min(trials, _ROWS_A_CALL // self._most_rows + 1)
            rows = tries * self._most_rows
            out = SampleProfiles(
                times=np.empty(rows, np.int64),
                kinds=np.empty(rows, np.int64),
                masses=np.empty(rows),
                ends=np.empty(tries, np.int64),
            )
            seeds = rng.integers(-(2**63), 2**63, tries)
            fraction_items = rng.poisson(self._fraction_mean, tries)
            drawn = _draw_profiles(self._plan, seeds, fraction_items, scratch, out)
            trials -= drawn
            for start, end in itertools.pairwise([0, *out.ends[:drawn].tolist()]):
                yield out.times[start:end], out.kinds[start:end], out.masses[start:end]


@functools.cache
def _count_tables() -> AliasTable:
    means = np.arange(_LARGEST_MEAN + 1)
    times = np.tile(np.arange(_TABLED_COUNTS), (len(means), 1))
    rows = count_probabilities(Poisson(means.astype(np.float64)), means, times)
    return np.stack([alias_table(row) for row in rows])


def _cut_into_parts(means: Ints) -> tuple[Ints, Ints]:
    """Return the kind and the mean of each part, ordered so that one table is used at a time."""
    full_parts, rest = np.divmod(means, _LARGEST_MEAN)
    rest_kinds = np.argsort(rest, kind="stable")[np.count_nonzero(rest == 0) :]
    full_kinds = np.repeat(np.arange(len(means)), full_parts)
    full_means = np.full(len(full_kinds), _LARGEST_MEAN)
    return np.append(rest_kinds, full_kinds), np.append(rest[rest_kinds], full_means)


@kernel
def _draw_profiles(
    plan: SamplePlan, seeds: Ints, fraction_items: Ints, scratch: SampleScratch, out: SampleProfiles
) -> int:
    """Try one sample for each seed, and return how many were kept."""
    drawn = end = 0
    for attempt in range(len(seeds)):
        state, distinct, items = _add_parts(plan, seeds[attempt], scratch)
        single = fraction_items[attempt]
        state, distinct = _add_items(plan.by_fraction, single, state, distinct, scratch)
        items += single
        if items > plan.most_items:
            for place in range(distinct):
                scratch.counts[scratch.seen[place]] = 0
            continue
        lacking = plan.least_items - items
        state, distinct = _add_items(plan.by_probability, lacking, state, distinct, scratch)
        end = _write_profile(scratch, _tally(plan.probabilities, distinct, scratch), out, end)
        out.ends[drawn] = end
        drawn += 1
    return drawn


@inline
def _next_word(state: int) -> tuple[int, int]:
    state = wrapping.add(state, _RANDOM_STEP)
    other = state ^ _RANDOM_MASK
    return state, multiply_high(state, other) ^ wrapping.multiply(state, other)


@inline
def _add(kind: int, times: int, distinct: int, scratch: SampleScratch) -> int:
    """Add to a kind's count. It is always listed, but the list grows only if it is new."""
    before = scratch.counts[np.uint64(kind)]
    scratch.counts[np.uint64(kind)] = before + times
    scratch.seen[np.uint64(distinct)] = kind
    return distinct + ((before == 0) & (times > 0))


@inline
def _add_parts(plan: SamplePlan, state: int, scratch: SampleScratch) -> tuple[int, int, int]:
    distinct = items = 0
    for part in range(len(plan.part_kinds)):
        state, word = _next_word(state)
        times = draw_alias(plan.count_tables[np.uint64(plan.part_means[part])], word)
        distinct = _add(plan.part_kinds[part], times, distinct, scratch)
        items += times
    return state, distinct, items


@inline
def _add_items(
    table: AliasTable, items: int, state: int, distinct: int, scratch: SampleScratch
) -> tuple[int, int]:
    for _ in range(items):
        state, word = _next_word(state)
        distinct = _add(draw_alias(table, word), 1, distinct, scratch)
    return state, distinct


@inline
def _tally(probabilities: Floats, distinct: int, scratch: SampleScratch) -> int:
    """Move the counts into the profile, and return the largest."""
    largest = 0
    for place in range(distinct):
        kind = scratch.seen[place]
        times, scratch.counts[kind] = scratch.counts[kind], 0
        row = scratch.rows[times]
        if not row.kinds:
            scratch.occurs[times // _WORD_BITS] |= 1 << (times % _WORD_BITS)
            largest = max(largest, times)
        row.kinds += 1
        row.mass += probabilities[kind]
    return largest


@inline
def _write_profile(scratch: SampleScratch, largest: int, out: SampleProfiles, end: int) -> int:
    """Move the profile's rows, in ascending order, to the output from `end` on."""
    for word in range(largest // _WORD_BITS + 1):
        bits, scratch.occurs[word] = scratch.occurs[word], 0
        while bits:
            times = word * _WORD_BITS + trailing_zeros(bits)
            row = scratch.rows[times]
            out.times[end], out.kinds[end], out.masses[end] = times, row.kinds, row.mass
            row.kinds, row.mass = 0, 0.0
            bits &= wrapping.subtract(bits, 1)
            end += 1
    return end
