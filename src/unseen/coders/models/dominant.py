"""A fixed distribution in which one symbol is nearly certain.

A row keeps one point of 2^32 for each symbol, and on a large alphabet those points can cost more
than a nearly certain symbol does. Here a first decision says whether that symbol came, so only the
others pay for them. Stored streams depend on every detail: docs/stream-format.md.
"""

import math
from typing import NamedTuple

import numpy as np

from unseen.coders.alphabet import Alphabet
from unseen.coders.channel import Channel, code_bit, code_symbol
from unseen.coders.model import Session, Shape
from unseen.coders.models.cdf import Cdf, make_cdf, with_buckets
from unseen.coders.models.frequencies import TOTAL, Weights
from unseen.kernels.dispatch import implements

# The kept points cost about 2.2 k n / 2^32 bits in all, which at this k n is 9 bytes.
_LEAST_SYMBOLS_TIMES_ALPHABET = 2**37
# Below this share, a symbol carries half a bit on average, and hides that cost.
_LEAST_DOMINANT_SIZE = TOTAL // 8 * 7


def pays_to_split(cdf: Cdf, length: int) -> bool:
    """Return whether `length` symbols are coded noticeably shorter by `DominantFirst`."""
    is_long = length * (len(cdf.starts) - 1) >= _LEAST_SYMBOLS_TIMES_ALPHABET
    return is_long and bool(np.diff(cdf.starts).max() >= _LEAST_DOMINANT_SIZE)


class DominantTables(NamedTuple):
    dominant: int
    size_of_others: int
    others: Cdf


class DominantFirst(Session):
    """The distribution of a checked row of weights, as two decisions."""

    def __init__(self, weights: Weights, alphabet: Alphabet) -> None:
        self.alphabet, dominant = alphabet, int(weights.argmax())
        others = weights.astype(np.float64)
        others[dominant] = 0
        share = math.fsum(others.data) / math.fsum(weights.data)
        size = min(round(share * TOTAL) + 1, TOTAL - 1)
        scaled = others / others.max() if others.any() else np.ones_like(others)
        self._tables = DominantTables(dominant, size, make_cdf(scaled))

    def spread_over(self, shape: Shape, searches: int = 0) -> Session:
        self._tables = self._tables._replace(others=with_buckets(self._tables.others, searches))
        return self

    def reserve(self, wanted: int) -> tuple[DominantTables, int]:
        return self._tables, wanted


@implements(code_symbol, DominantTables)
def _code_dominant_first(tables: DominantTables, channel: Channel, symbol: int) -> int:
    if code_bit(channel, int(symbol != tables.dominant), tables.size_of_others, TOTAL):
        return code_symbol(tables.others, channel, symbol)
    return tables.dominant
