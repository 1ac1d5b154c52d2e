"""The cumulative frequencies of a fixed distribution, and the search in them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unseen.coders.channel import Channel, code_symbol, decoding, identify, peek, predict
from unseen.coders.models.frequencies import (
    TOTAL,
    TOTAL_BITS,
    Weights,
    frequency,
    invalid_row,
    narrow_in_row,
    row_scale,
)
from unseen.kernels.compile import inline, kernel
from unseen.kernels.dispatch import implements

# Buckets are made finer until about this share of points needs a search, or they fill the cache.
_SEARCHED_POINTS = TOTAL // 128
# Sorting this many symbols into buckets takes as long as one search without them.
_SYMBOLS_A_SEARCH = 32
_LEAST_BUCKET_BITS, _MOST_BUCKET_BITS = 8, 18


class Cdf(NamedTuple):
    """Symbol s owns the points ``starts[s]`` up to ``starts[s + 1]``.

    The points are cut into equal buckets, and `owners` holds the owner of the first point of
    each, then the last symbol. The number of buckets changes only the speed.
    """

    starts: NDArray[np.uint32]
    owners: NDArray[np.unsignedinteger[Any]]
    bucket_shift: int


def make_cdf(weights: Weights) -> Cdf:
    """Check and quantise one row of weights. The result has a single bucket."""
    size = len(weights)
    starts = np.empty(size + 1, np.uint32)
    if not _accumulate(weights, starts):
        raise invalid_row(weights)
    owner_type = np.uint8 if size <= 2**8 else np.uint16 if size <= 2**16 else np.uint32
    return Cdf(starts, np.array((0, size - 1), owner_type), TOTAL_BITS)


def with_buckets(cdf: Cdf, searches: int) -> Cdf:
    """Return `cdf` with as many buckets as pay off over this many searches."""
    bucket_bits = min(searches.bit_length() + 2, _MOST_BUCKET_BITS)
    if searches > len(cdf.starts):  # then a pass over the alphabet is cheap
        bucket_bits = _useful_bits(cdf.starts, bucket_bits)
    elif searches < len(cdf.starts) // _SYMBOLS_A_SEARCH:
        return cdf
    if TOTAL_BITS - bucket_bits >= cdf.bucket_shift:
        return cdf
    owners = np.zeros((1 << bucket_bits) + 1, cdf.owners.dtype)
    _find_owners(cdf.starts, owners, TOTAL_BITS - bucket_bits)
    return Cdf(cdf.starts, owners, TOTAL_BITS - bucket_bits)


@kernel
def _accumulate(weights: Weights, starts: Any) -> bool:
    scale = row_scale(weights, 0, len(weights))
    if scale == 0:
        return False
    starts[0] = start = 0
    for symbol in range(len(weights)):
        start += int(frequency(np.float64(weights[symbol]), scale))
        starts[np.uint64(symbol + 1)] = start
    return True


@kernel
def _useful_bits(starts: Any, most_bits: int) -> int:
    for bucket_bits in range(_LEAST_BUCKET_BITS, most_bits):
        # On average a symbol begins half a bucket before the first bucket that it owns.
        half_bucket, searched = TOTAL >> (bucket_bits + 1), 0
        for symbol in range(len(starts) - 1):
            searched += min(np.int64(starts[symbol + 1]) - starts[symbol], half_bucket)
        if searched <= _SEARCHED_POINTS:
            return bucket_bits
    return most_bits


@kernel
def _find_owners(starts: Any, owners: Any, bucket_shift: int) -> None:
    """Mark the first bucket that begins at or after each symbol's start, then fill the gaps."""
    for symbol in range(len(starts) - 1):
        owners[np.uint64(((np.int64(starts[symbol]) - 1) >> bucket_shift) + 1)] = symbol
    owner = owners[0]
    for bucket in range(len(owners)):
        owners[bucket] = owner = max(owner, owners[bucket])


@inline
def interval(cdf: Cdf, symbol: int) -> tuple[Any, Any]:
    """Return a symbol's first point, and how many it owns."""
    start = np.int64(cdf.starts[np.uint64(symbol)])
    return start, np.int64(cdf.starts[np.uint64(symbol + 1)]) - start


@inline
def find_owner(cdf: Cdf, point: int) -> Any:
    """Return the symbol that owns a point. The unused points go to the last symbol."""
    bucket = point >> (cdf.bucket_shift & 63)
    symbol = np.int64(cdf.owners[np.uint64(bucket)])
    if point >= cdf.starts[np.uint64(symbol + 1)]:
        candidates = np.int64(cdf.owners[np.uint64(bucket + 1)]) - symbol + 1
        while candidates > 1:
            half = candidates >> 1
            # By arithmetic, since a branch here would be wrong half of the time.
            symbol += half & ((cdf.starts[np.uint64(symbol + half)] - point - 1) >> 63)
            candidates -= half
    return symbol


@implements(predict, Cdf)
@implements(code_symbol, Cdf)
def _code_with_cdf(cdf: Cdf, channel: Channel, symbol: int) -> int:
    identify(channel, interval(cdf, 0)[1])
    if decoding(channel):
        symbol = find_owner(cdf, peek(channel, TOTAL))
    start, size = interval(cdf, symbol)
    narrow_in_row(channel, start, size, symbol == len(cdf.starts) - 2)
    return symbol
