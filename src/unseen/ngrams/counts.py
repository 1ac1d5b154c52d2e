"""Count the n-grams of a text, one order at a time and in linear time.

Suppose the occurrences of the n-grams are sorted. Each grows into an (n + 1)-gram by the word
before it, so a stable counting sort by that word leaves the longer ones sorted too. Each also
remembers the n-gram that it grew from, which is the one that it backs off to.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from unseen.core import Bytes, Ints, map_on_threads
from unseen.kernels.bits import integer_at, prefetch
from unseen.kernels.compile import kernel
from unseen.ngrams.sorting import AHEAD, add_up, sort_rows, thread_spans
from unseen.ngrams.words import END, START, Ids

#: Occurrences that lie closer than this many tokens, about a page, belong to one burst.
BURST_GAP = 1000
MOST_BURSTS = 255

# The columns of an occurrence: where it ends in the text, and the number of its n-gram.
_PLACE, _NGRAM = range(2)
# Few enough that a piece's arrays stay in a core's cache.
_PIECE_NGRAMS = 1 << 15


class Counted(NamedTuple):
    """The distinct n-grams of one order, sorted. Their *contexts* are those of the order below."""

    order: int
    #: The n-grams of context h are ``starts[h]:starts[h + 1]``. Unigrams have one, empty, context.
    starts: Ids
    #: The last word of each.
    words: Ids
    counts: Ids
    #: Each without its first word, as a number in the order below.
    suffixes: Ids
    #: In how many separate stretches of the text each occurs.
    bursts: Bytes
    #: How many of them open a sentence. They come first.
    openers: int
    #: Kneser and Ney's counts: after how many different words each occurs. N-grams of the highest
    #: order, and openers, keep their own counts.
    adjusted: Ids


class Piece(NamedTuple):
    """Some whole contexts of an order, and their n-grams."""

    contexts: slice
    ngrams: slice
    #: As `Counted.starts`, but from the piece's first n-gram.
    starts: Ids


def count_orders(text: Ids, vocabulary_size: int, order: int) -> Iterator[Counted]:
    """Yield the n-grams of each order in turn. `text` begins with `END`, as each sentence ends."""
    counted, occurrences = _count_words(text, vocabulary_size)
    while counted.order < order:
        before = _words_before(text, occurrences, counted.order)
        occurrences = sort_rows(occurrences, before, vocabulary_size).rows
        del before
        longer = _group(counted, occurrences)
        # Nothing stands before an opener.
        occurrences = occurrences[longer.counts[: longer.openers].sum() :]
        if longer.order == order:
            del occurrences, text
        yield _adjust(counted, longer)
        counted = longer._replace(words=counted.words[longer.suffixes])
    yield counted


def pieces(starts: Ids) -> Iterator[Piece]:
    """Cut an order into pieces that a thread can work on in its cache."""
    marks = np.arange(_PIECE_NGRAMS, starts[-1], _PIECE_NGRAMS, dtype=np.int32)
    for first, stop in pairwise(sorted({0, *starts.searchsorted(marks).tolist(), len(starts) - 1})):
        own = starts[first : stop + 1]
        yield Piece(slice(first, stop), slice(int(own[0]), int(own[-1])), own - own[0])


def count_profile(counts: Ids, most: int) -> Ints:
    """Return how many counts are 0, 1, and so on, up to `most` or more."""
    profile = np.zeros(most + 1, np.int64)
    _add_to_profile(counts, profile)
    return profile


def _count_words(text: Ids, vocabulary_size: int) -> tuple[Counted, Ids]:
    occurrences = np.column_stack([np.arange(1, len(text), dtype=np.int32), text[1:]])
    occurrences = sort_rows(occurrences, text[1:], vocabulary_size).rows
    counts, bursts = _tally(occurrences, vocabulary_size)
    starts, words = np.array([0, vocabulary_size], np.int32), np.arange(len(counts), dtype=np.int32)
    return Counted(1, starts, words, counts, np.zeros_like(words), bursts, 1, counts), occurrences


def _words_before(text: Ids, occurrences: Ids, length: int) -> Ids:
    before, spans = np.empty(len(occurrences), np.int32), thread_spans(len(occurrences))

    def look_back(span: slice) -> None:
        _look_back(text, occurrences[span], length, before[span])

    list(map_on_threads(look_back, spans, len(spans)))
    return before


def _group(contexts: Counted, occurrences: Ids) -> Counted:
    """Number the n-grams of sorted occurrences, which until now bear their suffix's number."""
    starts = np.empty(len(contexts.words) + 1, np.int32)
    suffixes = np.empty(len(occurrences) + 1, np.int32)
    size = _number_runs(contexts, occurrences, starts, suffixes)
    suffixes = suffixes[:size]  # the rest was never touched, and takes no memory
    counts, bursts = _tally(occurrences, size)
    # Memory peaks while the order below is smoothed, so the words are looked up after that.
    words, openers = np.empty(0, np.int32), int(starts[contexts.openers])
    return Counted(contexts.order + 1, starts, words, counts, suffixes, bursts, openers, counts)


def _tally(occurrences: Ids, ngrams: int) -> tuple[Ids, Bytes]:
    counts, bursts = np.zeros(ngrams, np.int32), np.zeros(ngrams, np.uint8)
    _count_bursts(occurrences, counts, bursts)
    return counts, bursts


def _adjust(counted: Counted, longer: Counted) -> Counted:
    adjusted = np.zeros_like(counted.counts)
    adjusted[: counted.openers] = counted.counts[: counted.openers]
    add_up(longer.suffixes, adjusted)
    return counted._replace(adjusted=adjusted)


@kernel
def _look_back(text: Ids, occurrences: Ids, length: int, before: Ids) -> None:
    last = len(occurrences) - 1
    for index in range(len(occurrences)):
        prefetch(text, occurrences[min(index + AHEAD, last), _PLACE] - length)
        word = integer_at(text, occurrences[index, _PLACE] - length)
        before[index] = START if word == END else word


@kernel
def _number_runs(contexts: Counted, occurrences: Ids, starts: Ids, suffixes: Ids) -> int:
    """Each context owns as many occurrences as its count; those of one suffix are one n-gram."""
    index = size = 0
    for context, word in enumerate(contexts.words):
        starts[context] = size
        # Only the unigram `START` ends in that word, and there is one for each `END`.
        followed = 0 if word == END else contexts.counts[END if word == START else context]
        last = -1
        for _ in range(followed):
            suffixes[size] = suffix = occurrences[index, _NGRAM]
            size += suffix != last
            occurrences[index, _NGRAM], last = size - 1, suffix
            index += 1
    starts[-1] = size
    return size


@kernel
def _count_bursts(occurrences: Ids, counts: Ids, bursts: Bytes) -> None:
    """The sorts are stable, so the occurrences of an n-gram are in the order of the text."""
    last_ngram = last_place = -1
    count = burst_count = 0
    for index in range(len(occurrences)):
        ngram, place = occurrences[index, _NGRAM], occurrences[index, _PLACE]
        is_same = ngram == last_ngram
        count = count * is_same + 1
        burst_count = (burst_count + (place - last_place > BURST_GAP) - 1) * is_same + 1
        counts[ngram], bursts[ngram] = count, min(burst_count, MOST_BURSTS)
        last_ngram, last_place = ngram, place


@kernel
def _add_to_profile(counts: Ids, profile: Ints) -> None:
    for count in counts:
        profile[min(count, len(profile) - 1)] += 1
