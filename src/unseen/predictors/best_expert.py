"""The best i.i.d. expert in hindsight: it gives each symbol its share of the sequence."""

import math

import numpy as np

from unseen.coders import Symbols
from unseen.core import Ints

# Symbols below this are tallied in an array, in batches that stay in the cache; others are sorted.
_DENSE_SYMBOLS = 1 << 20


def count_symbols(symbols: Symbols) -> tuple[Ints, Ints]:
    """Return the distinct symbols, ascending, and the count of each."""
    size = int(symbols.max(initial=0)) + 1
    if size > min(_DENSE_SYMBOLS, 16 * len(symbols)):
        return np.unique(symbols, return_counts=True)
    batch = max(size, 1 << 16)
    counts = np.zeros(size, np.int64)
    for start in range(0, len(symbols), batch):
        counts += np.bincount(symbols[start : start + batch], minlength=size)
    seen = np.flatnonzero(counts)
    return seen, counts[seen]


def best_expert_bits(counts: Ints) -> float:
    """Return the code length under maximum likelihood of a sequence with these positive counts."""
    return float((counts * np.log1p((counts.sum() - counts) / counts)).sum()) / math.log(2)
