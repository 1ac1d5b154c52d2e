"""The one quantiser, which turns any cdf into whole-number intervals for the symbols.

Symbol s takes the mass from s - 1/2 to s + 1/2, and the two ends also take the tails. Each symbol
gets one point on top, so all can be coded. A distribution is a NamedTuple with the fields `low` and
`high`, which implements `cdf_below` and `guess_owner`. Stored streams depend on the cdf in every
detail, so it may use only integers and IEEE arithmetic. The guess changes only the speed.
"""

from typing import Any

from unseen.coders.channel import Channel, decoding, identify, narrow, peek
from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import by_class

#: Large enough to give each of 2^32 symbols a point, small enough to keep rounding negligible.
TOTAL_BITS = 40
TOTAL = 1 << TOTAL_BITS
#: A cdf is a whole number out of `ONE`.
ONE_BITS = 62
ONE = 1 << ONE_BITS


@by_class
def cdf_below(distribution: Any, symbol: int) -> int:
    """Return the cdf at ``symbol - 1/2``. It must never fall, whatever the parameters are."""
    raise NotImplementedError


@by_class
def guess_owner(distribution: Any, point: int) -> float:
    """Return about the quantile at ``point / TOTAL``."""
    raise NotImplementedError


@by_class
def key_of(distribution: Any) -> int:
    """Return what `identify` needs. By default it is the greatest symbol."""
    return distribution.high


def code_quantized(distribution: Any, channel: Channel, symbol: int) -> int:
    """The body of `code_symbol` for every such distribution."""
    identify(channel, key_of(distribution))
    point, low = peek(channel, TOTAL), distribution.low
    if decoding(channel):
        rank = guess_owner(distribution, point) + (0.5 - low)
        symbol = low + int(clamp(rank, float(distribution.high - low)))
    start, end = _start(distribution, symbol), _start(distribution, symbol + 1)
    if decoding(channel) and not start <= point < end:
        symbol = _find_owner(distribution, point, symbol)
        start, end = _start(distribution, symbol), _start(distribution, symbol + 1)
    narrow(channel, start, end - start, TOTAL)
    return symbol


@inline
def clamp(value: float, most: float) -> float:
    """Bring a value into ``[0, most]``. Even a NaN becomes safe: it gives 0."""
    return min(most, max(0.0, value))


@inline
def _start(distribution: Any, symbol: int) -> int:
    """Return a symbol's first point: the cdf below it, plus one point for each symbol before."""
    low, high = distribution.low, distribution.high
    shared_points = TOTAL - (high - low + 1)
    share = bits.multiply_high(cdf_below(distribution, symbol), shared_points << (64 - ONE_BITS))
    start = share + (symbol - low) if symbol > low else 0
    return start if symbol <= high else TOTAL


@inline
def _find_owner(distribution: Any, point: int, guess: int) -> int:
    """Step away from a guess in doubling strides, then bisect."""
    owner, past = distribution.low, distribution.high + 1
    stride = 1
    while past - owner > 1:
        if not owner <= guess < past:
            guess = (owner + past) >> 1
        if _start(distribution, guess) <= point:
            owner, guess = guess, guess + stride
        else:
            past, guess = guess, guess - stride
        stride = min(2 * stride, TOTAL)
    return owner
