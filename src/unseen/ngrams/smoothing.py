"""From counts to the probabilities and back-off weights of a trie, under any method."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from unseen.core import Floats, available_cores, map_on_threads
from unseen.kernels.compile import kernel
from unseen.ngrams.counts import Counted, Piece, pieces
from unseen.ngrams.methods import Method, Rule, Shares
from unseen.ngrams.trie import Level, Logs, Trie, as_logs, join_levels
from unseen.ngrams.words import MARKERS, START, Ids, Mask

# Less than this is rounding: the context has met every word that its shorter one can give.
_LEAST_ROOM = 1e-10


class _Output(NamedTuple):
    probabilities: Floats
    backoffs: Floats


def smooth(
    orders: Iterable[Counted], method: Method, thresholds: Sequence[int]
) -> tuple[Trie, Ids]:
    """Return the model, and the ids that its words had before pruning."""
    levels: list[Level] = []
    contexts_kept = words_kept = np.ones(1, bool)
    for counted in orders:
        threshold = thresholds[counted.order - 1]
        kept = is_kept(counted, threshold)
        if counted.order == 1:
            words_kept = kept
            # The shortest context of all gives each word, except `START`, the same chance.
            predicted = int(np.count_nonzero(kept)) - 1
            shorter = np.array([1 / predicted])
        is_last = counted.order == len(thresholds)
        rule = method(counted)
        level, shorter = _smooth_order(
            counted, rule, rule.alpha * predicted, kept, shorter, is_last
        )
        del counted, rule  # before the next order is counted
        levels.append(_prune(level, kept, contexts_kept, words_kept) if threshold else level)
        contexts_kept = kept
    del level, shorter
    # It is never predicted. `lmplz` writes 0, so that scoring it by mistake does no harm.
    levels[0].log_probabilities[START] = 0
    return join_levels(levels), np.flatnonzero(words_kept).astype(np.int32)


def is_kept(counted: Counted, threshold: int) -> Mask:
    """Tell which n-grams outlast pruning: the markers, and those seen over `threshold` times."""
    if not threshold:
        return np.broadcast_to(True, len(counted.counts))
    kept = counted.counts > threshold
    if counted.order == 1:
        kept[: len(MARKERS)] = True
    return kept


def _smooth_order(
    counted: Counted, rule: Rule, prior: float, kept: Mask, shorter: Floats, is_last: bool
) -> tuple[Level, Floats]:
    """Return a level, and its plain probabilities for the next order to build on."""
    size = len(counted.words)
    level = Level(
        counted.starts,
        counted.words,
        np.empty(size, np.float32),
        np.empty(len(counted.starts) - 1, np.float32),
    )
    # Backing off takes sums of them from 1, which would leave too few of a float32's digits.
    precision: Any = np.float64 if rule.backs_off else np.float32
    probabilities = np.empty(0 if is_last else size, precision)

    def smooth_piece(piece: Piece) -> None:
        shares = rule.split(piece.ngrams)
        if not kept[piece.ngrams].all():
            shares = shares.pruned(~kept[piece.ngrams])
        lower = shorter.take(counted.suffixes[piece.ngrams]).astype(np.float64, copy=False)
        output = _Output(np.empty(len(lower)), np.empty(len(piece.starts) - 1))
        _interpolate(piece.starts, shares, lower, prior, rule.backs_off, output)
        level.log_probabilities[piece.ngrams] = _log10(output.probabilities)
        level.backoffs[piece.contexts] = _log10(output.backoffs)
        if not is_last:
            probabilities[piece.ngrams] = output.probabilities

    list(map_on_threads(smooth_piece, pieces(counted.starts), available_cores()))
    return level, probabilities


def _log10(values: Floats) -> Logs:
    with np.errstate(divide="ignore"):
        return as_logs(np.log(values) / math.log(10))  # twice as fast as `np.log10`


@kernel
def _interpolate(
    starts: Ids, shares: Shares, lower: Floats, prior: float, backs_off: bool, output: _Output
) -> None:
    for context in range(len(starts) - 1):
        ngrams = range(starts[context], starts[context + 1])
        kept, released, room = 0.0, prior, 1.0
        for ngram in ngrams:
            kept += shares.kept[ngram]
            released += shares.released[ngram]
            room -= lower[ngram] if shares.kept[ngram] > 0 else 0.0
        # No word may be ruled out, so a context that releases nothing gets a count, as in SRILM.
        released = released if released > 0 else 1.0
        per_count = 1 / (kept + released)
        is_exclusive = backs_off and room > _LEAST_ROOM
        output.backoffs[context] = backoff = released * per_count / (room if is_exclusive else 1.0)
        for ngram in ngrams:
            own = shares.kept[ngram] * per_count
            is_excluded = is_exclusive and own > 0
            output.probabilities[ngram] = own if is_excluded else own + backoff * lower[ngram]


def _prune(level: Level, kept: Mask, contexts_kept: Mask, words_kept: Mask) -> Level:
    """Drop n-grams. Thresholds never fall with the order, so their extensions are dropped too."""
    starts = _count_before(kept)[level.starts[np.append(contexts_kept, True)]]
    words = _count_before(words_kept)[level.words[kept]]
    return Level(starts, words, level.log_probabilities[kept], level.backoffs[contexts_kept])


def _count_before(mask: Mask) -> Ids:
    return np.cumulative_sum(mask, dtype=np.int32, include_initial=True)
