"""Hold out runs of a text, and gather what their probability under the rest depends on."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from unseen.core import Floats, Ints
from unseen.kernels.compile import kernel
from unseen.ngrams.counts import Counted, count_orders
from unseen.ngrams.fitted.classes import GRID, Classifier
from unseen.ngrams.fitted.copies import copied_tokens
from unseen.ngrams.methods import KneserNey
from unseen.ngrams.smoothing import is_kept
from unseen.ngrams.trie import children_of
from unseen.ngrams.words import ABSENT, END, START, Ids

# More than this many held-out tokens no longer improves the fit.
_HELD_OUT_TOKENS = 120_000
# At most one run in so many is held out at a time, so that the rest is like the whole.
_FOLDS = 10
# Runs are longer than a burst, so that a topic leaves with its run, as it would in a new text.
_RUN_TOKENS = 2500
_LEAST_RUNS = 20
# Perplexity is quoted with unknown words and without them. This weight serves both.
_UNKNOWN_WEIGHT = 0.5
# A passage that the text has twice is not really held out, and would teach that nothing new ever
# comes. All such passages together weigh at most this much of the others.
_MOST_COPIED = 0.05


class Sums(NamedTuple):
    """Kneser-Ney's shares, added up by context and class: a sparse matrix, row by row."""

    #: How many classes each context has.
    sizes: Ids
    classes: Ids
    kept: Floats
    released: Floats


class Meetings(NamedTuple):
    """The held-out tokens whose context of one order was seen in the rest."""

    tokens: Ints
    #: Each one's context, as a row of the sums.
    rows: Ints
    #: What its n-gram keeps, or 0 if it is new, and the n-gram's class.
    kept: Floats
    classes: Ids


class Fold(NamedTuple):
    """One held-out part."""

    weights: Floats
    orders: list[tuple[Sums, Meetings]]


def hold_out(text: Ids, vocabulary_size: int, thresholds: Sequence[int]) -> Iterator[Fold]:
    """Yield as many folds as it takes to hold out enough tokens. One sentence gives none."""
    runs, is_copied = _runs(text), copied_tokens(text)
    copied = int(np.count_nonzero(is_copied))
    copy_weight = min(1, _MOST_COPIED * (len(text) - copied) / max(copied, 1))
    period = max(_FOLDS, round(len(text) / _HELD_OUT_TOKENS))
    folds = max(1, round(period * _HELD_OUT_TOKENS / len(text)))
    for fold in range(min(folds, period, len(runs)) if len(runs) > 1 else 0):
        held = runs[fold::period]
        rest = [run for index, run in enumerate(runs) if index % period != fold]
        weights = np.where(np.concatenate([is_copied[run] for run in held]), copy_weight, 1.0)
        yield _meet(_joined(text, rest), _joined(text, held), weights, vocabulary_size, thresholds)


def _runs(text: Ids) -> list[slice]:
    """Cut a text at the ends of sentences, and inside those that are longer than a run."""
    length = min(_RUN_TOKENS, 1 + len(text) // _LEAST_RUNS)
    marks = np.arange(0, len(text), length)
    ends = np.flatnonzero(text == END)
    next_ends = ends[ends.searchsorted(marks)]
    cuts = np.where(next_ends - marks < _RUN_TOKENS, next_ends, marks) + 1
    return [slice(*pair) for pair in pairwise(sorted({*cuts.tolist(), len(text)}))]


def _joined(text: Ids, runs: list[slice]) -> Ids:
    joined = np.concatenate([text[:1], *(text[run] for run in runs)])
    joined[-1] = END
    return joined


def _meet(
    rest: Ids, held: Ids, weights: Floats, vocabulary_size: int, thresholds: Sequence[int]
) -> Fold:
    words, is_first = held[1:], held[:-1] == END
    kneser_ney, classify = KneserNey(), Classifier(vocabulary_size)
    contexts, orders = np.zeros_like(words), []
    for counted in count_orders(rest, vocabulary_size, len(thresholds)):
        threshold = thresholds[counted.order - 1]
        if counted.order == 1:
            weights = weights * np.where(counted.counts[words] > threshold, 1, _UNKNOWN_WEIGHT)
        ngrams = children_of(counted.starts, counted.words, contexts, words)
        tokens = np.flatnonzero(contexts != ABSENT)
        tokens = tokens[counted.starts[contexts[tokens] + 1] > counted.starts[contexts[tokens]]]
        met, rows = np.unique(contexts[tokens], return_inverse=True)
        members = _members(counted, met)
        shares = kneser_ney(counted).split(members).pruned(~is_kept(counted, threshold)[members])
        classes = classify(counted, threshold)[members]
        # A new n-gram finds some other's place, and keeps nothing.
        own = members.searchsorted(ngrams[tokens])
        meetings = Meetings(tokens, rows, shares.kept[own] * (ngrams[tokens] >= 0), classes[own])
        sizes = counted.starts[met + 1] - counted.starts[met]
        orders.append((_add_up(Sums(sizes, classes, *shares)), meetings))
        contexts = np.roll(ngrams, 1)
        contexts[is_first] = START if counted.order == 1 else ABSENT
        del counted  # before the next order is counted
    return Fold(weights, orders)


def _members(counted: Counted, contexts: Ids) -> Ints:
    """Return the n-grams of these contexts."""
    firsts = counted.starts[contexts]
    sizes = counted.starts[contexts + 1] - firsts
    return np.repeat(firsts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())


def _add_up(sums: Sums) -> Sums:
    """Merge, in place, the entries of a context that share a class."""
    size = _merge_classes(sums, np.full(np.prod(GRID), -1, np.int32))
    return Sums(
        sums.sizes, sums.classes[:size].copy(), sums.kept[:size].copy(), sums.released[:size].copy()
    )


@kernel
def _merge_classes(sums: Sums, entry_of_class: Ids) -> int:
    read = written = 0
    for row in range(len(sums.sizes)):
        first = written
        for _ in range(sums.sizes[row]):
            group, kept, released = sums.classes[read], sums.kept[read], sums.released[read]
            read += 1
            if entry_of_class[group] < first:
                entry_of_class[group] = written
                sums.classes[written], sums.kept[written], sums.released[written] = group, 0, 0
                written += 1
            sums.kept[entry_of_class[group]] += kept
            sums.released[entry_of_class[group]] += released
        sums.sizes[row] = written - first
    return written
