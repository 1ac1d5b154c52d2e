"""Tell, while a corpus is read, whether training on it will fit in memory."""

import math
from collections.abc import Sequence

import numpy as np

from unseen.core import Floats, InputError
from unseen.kernels import wrapping
from unseen.ngrams.words import END, MOST_IDS, Ids

# The bytes that training holds, as `counts`, `smoothing` and `trie` lay them out.
_PER_WORD = 160  # in the lexicon, and in the counters of the sorts
_PER_TOKEN_SORTING = 24
_PER_TOKEN_SORTED = 12
_PER_NGRAM_COUNTED = 17
_PER_NGRAM_WAITING = 13  # counted, while the order below is smoothed
_PER_NGRAM_DONE = 16
_PER_COLUMN = 4
#: Beside the model, an order hands so many columns on to the next.
_HANDED_ON = {"fitted": 2, "katz": 2}
# The allocator keeps the small arrays that are freed, and gives back the large ones.
_SLACK_SHARE, _MOST_SLACK = 0.35, 3e8

# One distinct n-gram in so many is looked at, which tells the number of a million within 2%.
_SAMPLED = 256
_SPREAD = np.uint64(wrapping.GOLDEN % 2**64)


class MemoryCheck:
    """Counts a sample of the n-grams, picked by their hashes, once memory might be short."""

    def __init__(self, limit: int, thresholds: Sequence[int], method: str) -> None:
        self._limit, self._thresholds = limit, thresholds
        self._handed_on = _PER_COLUMN * _HANDED_ON.get(method, 1)
        self._samples: list[list[np.ndarray]] = [[] for _ in thresholds]

    def __call__(self, parts: list[Ids], words: int, share_read: float | None) -> None:
        """Raise if the `parts` read so far need too much. They are `share_read` of the corpus."""
        tokens = sum(map(len, parts))
        if tokens >= MOST_IDS:
            raise InputError(f"A corpus can have {MOST_IDS:,} tokens at most. Train on a part.")
        all_distinct = np.full(len(self._thresholds), float(tokens))
        if self._needed(tokens, words, all_distinct, all_distinct) <= self._limit:
            return
        for part in parts[len(self._samples[0]) :]:
            self._sample(part)
        distinct, kept = np.empty((2, len(self._thresholds)))
        for index, threshold in enumerate(self._thresholds):
            counts = np.unique_counts(np.concatenate(self._samples[index])).counts
            distinct[index], kept[index] = len(counts), np.count_nonzero(counts > threshold)
        needed = self._needed(tokens, words, _SAMPLED * distinct, _SAMPLED * kept)
        if needed > self._limit:
            # New n-grams grow rarer as a text goes on, so the whole needs no more than its share.
            bound = "over" if not share_read else "up to" if share_read < 1 else "about"
            amount = f"{bound} {_size(needed / (share_read or 1))}"
            raise InputError(
                f"Training on this text needs {amount} of memory, and the limit is "
                f"{_size(self._limit)}. Raise --memory-limit (memory_limit), lower the order, "
                "prune, or train on a part."
            )

    def _sample(self, ids: Ids) -> None:
        words = np.append(END, ids).astype(np.uint64) + np.uint64(1)
        hashes, is_whole = np.zeros(len(words), np.uint64), np.ones(len(words), bool)
        for length, sample in enumerate(self._samples):
            if length:
                hashes, is_whole = hashes[:-1], is_whole[:-1]
            if length > 1:
                is_whole = is_whole & (ids[length - 2 : -1] != END)
            hashes = ((hashes ^ (hashes >> np.uint64(32))) + words[length:]) * _SPREAD
            sample.append(hashes[is_whole & (hashes < 2**64 // _SAMPLED)])

    def _needed(self, tokens: int, words: int, distinct: Floats, kept: Floats) -> float:
        """Return the peak, which comes as an order is sorted or smoothed, or as they are joined."""
        shorter, longer = np.append(0, distinct[:-1]), np.append(distinct[1:], 0)
        done = _PER_NGRAM_DONE * (kept.cumsum() - kept) + self._handed_on * shorter
        counted = done + _PER_NGRAM_COUNTED * distinct
        sorting = counted[:-1] + _PER_TOKEN_SORTING * tokens
        smoothing = counted + (3 * _PER_COLUMN + self._handed_on) * distinct
        smoothing += _PER_NGRAM_WAITING * longer
        smoothing[:-2] += _PER_TOKEN_SORTED * tokens
        joining = (_PER_NGRAM_DONE + _PER_COLUMN) * kept.sum()
        held = _PER_WORD * words + max(_PER_TOKEN_SORTING * tokens, *sorting, *smoothing, joining)
        return held + min(_SLACK_SHARE * held, _MOST_SLACK)


def _size(size: float) -> str:
    """Round up, so that the figure will do as a limit."""
    if size < 1e9:
        return f"{math.ceil(size / 1e6)}MB"
    return f"{math.ceil(size / 1e8) / 10:g}GB"
