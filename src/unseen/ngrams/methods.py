"""The classical ways to smooth, each as a rule for splitting counts (Chen and Goodman 1998).

An n-gram *keeps* part of its count, and *releases* some weight to the shorter context:

    p(w | h) = (kept(h, w) + released(h) p(w | shorter h)) / (kept(h) + released(h))

where a context's amounts are the sums over its n-grams.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from unseen import estimators
from unseen.core import Floats, Ints, Profile
from unseen.ngrams.counts import Counted, count_profile
from unseen.ngrams.words import Mask

# What `lmplz --discount_fallback` takes from the counts 0, 1, 2, and 3 or more.
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
# Katz (1987) trusts larger counts as they are.
_KATZ_DISCOUNTED = 5


class Shares(NamedTuple):
    """What each n-gram keeps and releases."""

    kept: Floats
    released: Floats

    def pruned(self, is_pruned: Mask) -> "Shares":
        """Let pruned n-grams release all they have."""
        lost = self.kept * is_pruned
        return Shares(self.kept - lost, self.released + lost)


class Rule(NamedTuple):
    """How one order is smoothed."""

    #: Gives the shares of a slice of the n-grams. Several threads may call it.
    split: Callable[[Any], Shares]
    #: What each context releases for every word of the vocabulary, beyond what its n-grams do.
    alpha: float = 0.0
    #: Whether what is released goes only to the words that a context lacks.
    backs_off: bool = False


#: Makes the rule of each order. It is called for the orders in turn, lowest first.
Method = Callable[[Counted], Rule]


class KneserNey:
    """Interpolated modified Kneser-Ney, as `lmplz` computes it (Heafield et al. 2013)."""

    def __init__(self) -> None:
        self._last: int | None = 0

    def __call__(self, counted: Counted) -> Rule:
        discounts = _discounts(self._profile(counted))

        def split(span: slice) -> Shares:
            released = discounts.take(counted.adjusted[span], mode="clip")
            return Shares(counted.adjusted[span] - released, released)

        return Rule(split)

    def _profile(self, counted: Counted) -> Ints:
        """Count the adjusted counts up to 4.

        `lmplz` enters one n-gram of each order by its raw count: the last, if they are sorted from
        their ends. That moves the discounts of a small text in the third digit, so we follow it.
        """
        profile = count_profile(counted.adjusted, most=5)
        if self._last is not None:
            longer = np.flatnonzero((counted.suffixes == self._last) & (counted.counts > 0))
            self._last = int(longer[-1]) if len(longer) else None
        if self._last is not None:
            profile[min(counted.adjusted[self._last], 5)] -= 1
            profile[min(counted.counts[self._last], 5)] += 1
        return profile


def _discounts(n: Ints) -> Floats:
    """Return what to take from the counts 0, 1, 2, and 3 or more (Chen and Goodman, eq. 26)."""
    if n[1:4].all():
        j, y = np.arange(1, 4), n[1] / (n[1] + 2 * n[2])
        discounts = j - (j + 1) * y * n[j + 1] / n[j]
        if (discounts > 0).all():
            return np.append(0, discounts)
    return _FALLBACK_DISCOUNTS


def katz(counted: Counted) -> Rule:
    """Back off with what Good-Turing takes from the small counts (Katz 1987)."""
    discounts = _katz_discounts(count_profile(counted.counts, counted.counts.max(initial=0)))

    def split(span: slice) -> Shares:
        released = discounts.take(counted.counts[span], mode="clip")
        return Shares(counted.counts[span] - released, released)

    return Rule(split, backs_off=True)


def _katz_discounts(n: Ints) -> Floats:
    """Scale Simple Good-Turing's discounts of the small counts, so that they free n[1] in all."""
    small = np.arange(1, min(_KATZ_DISCOUNTED + 1, len(n)))
    discounts = np.full(len(small), _FALLBACK_DISCOUNTS[1])
    if n[1:2].any():
        profile = Profile({int(j): int(n[j]) for j in np.flatnonzero(n) if j})
        smoothed = estimators.distribution(profile, method="simple-good-turing")
        taken = small - profile.n * smoothed.by_count(small)
        if (taken > 0).all() and (small > (scaled := taken * n[1] / (taken @ n[small]))).all():
            discounts = scaled
    return np.array([0, *discounts, 0])


def witten_bell(counted: Counted) -> Rule:
    """Expect a new word as often as a context has met one (Witten and Bell 1991, method C)."""

    def split(span: slice) -> Shares:
        counts = counted.counts[span].astype(np.float64)
        return Shares(counts, np.minimum(counts, 1))

    return Rule(split)


def add_alpha(counted: Counted, *, order: int, alpha: float) -> Rule:
    """Add `alpha` to the count of every word after the longest context (Lidstone's rule).

    Shorter n-grams keep nothing, unless they open a sentence, so that backing off is uniform.
    """
    counting = len(counted.counts) if counted.order == order else counted.openers

    def split(span: slice) -> Shares:
        counts = counted.counts[span].astype(np.float64)
        counts[max(counting - span.start, 0) :] = 0
        return Shares(counts, np.zeros_like(counts))

    return Rule(split, alpha=alpha)
