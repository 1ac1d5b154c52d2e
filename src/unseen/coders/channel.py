"""Where compiled models meet coders.

A model says how one symbol splits into decisions, in a single function that runs in both
directions: it implements `code_symbol` for the NamedTuple that holds its tables. Each decision
gives a share of a whole-number total to a *channel*, which may be an encoder, a decoder, or
something that only adds up code lengths. A model that learns the odds of a coin reads::

    class CoinCounts(NamedTuple):
        seen: Ints

    @implements(code_symbol, CoinCounts)
    def _code_toss(coin, channel, toss):
        toss = code_bit(channel, toss, coin.seen[1] + 1, coin.seen[0] + coin.seen[1] + 2)
        coin.seen[toss] += 1
        return toss

A channel is a NamedTuple too, whose `state` is a record with a field `refused`. It implements
`narrow`, and also `decoding` and `peek` if symbols come out of it.
"""

from typing import Any, TypeAlias

from unseen.kernels.compile import inline
from unseen.kernels.dispatch import by_class

Channel: TypeAlias = Any

#: The largest total of a decision; a coder refuses more. Rounding costs ``total / 2**55`` bits.
MAX_TOTAL = 2**48
#: The most decisions that one symbol may take. The encoder keeps room for them.
MAX_STEPS = 512
#: Enough to keep every channel to memory busy, and few enough to stay in the cache until used.
SCOUTED = 32

# A uniform choice among more values than this is made in two decisions, to keep rounding small.
_DIGIT_BITS = 32


@by_class
def code_symbol(tables: Any, channel: Channel, symbol: int) -> int:
    """Pass one symbol through the channel, learn from it, and return it.

    When decoding, the given `symbol` is 0 and means nothing, and the decisions may be those of a
    damaged stream: any outcome of any decision must be safe.
    """
    raise NotImplementedError


@by_class
def predict(tables: Any, channel: Channel, symbol: int) -> int:
    """Do what a predictor's `code_symbol` does, but learn nothing."""
    raise NotImplementedError


@by_class
def tables_at(tables: Any, index: int) -> Any:
    """Return the tables for one symbol of a batch. Most models have the same for all."""
    return tables


@by_class
def scout(tables: Any, upcoming: Any) -> None:
    """Start to fetch the memory that the next `SCOUTED` symbols need. It changes only the speed.

    A predictor with large tables waits for memory at every step. Where the symbols are known in
    advance, it can do that waiting for many of them at once.
    """


@by_class
def narrow(channel: Channel, start: int, size: int, total: int) -> None:
    """Take the outcome that owns ``[start, start + size)`` of `total`; `size` is at least 1."""
    raise NotImplementedError


@by_class
def decoding(channel: Channel) -> bool:
    """Whether outcomes come from the channel. It is a constant, so a test of it costs nothing."""
    return False


@by_class
def uses_every_point(channel: Channel) -> bool:
    """Whether each point of a total must have an owner, as on a stack. It is a constant too."""
    return False


@by_class
def identify(channel: Channel, key: int) -> None:
    """Before a fixed model's decision, give a number that differs between distributions."""


@by_class
def peek(channel: Channel, total: int) -> int:
    """When decoding, return a point of ``[0, total)`` that the next outcome owns."""
    return 0


@by_class
def peek_below(channel: Channel, bound: int, total: int) -> bool:
    """Whether `peek` is below `bound`. A decoder can tell without dividing."""
    return peek(channel, total) < bound


@inline
def refuse(channel: Channel) -> None:
    """Report that this symbol cannot be coded. The session then explains why."""
    channel.state.refused = True


@by_class
def code_bit(channel: Channel, bit: int, weight_of_one: int, total: int) -> int:
    """Code a bit that is 1 with probability ``weight_of_one / total``, strictly inside (0, 1)."""
    is_one = peek_below(channel, weight_of_one, total) if decoding(channel) else bit != 0
    start = 0 if is_one else weight_of_one
    size = weight_of_one if is_one else total - weight_of_one
    narrow(channel, start, size, total)
    return 1 if is_one else 0


@inline
def code_uniform(channel: Channel, value: int, largest: int) -> int:
    """Code one of ``0..largest``, up to 2^63 - 1, all equally likely.

    From 2^32 on, they are exactly equal only if the number of values is a multiple of 2^32.
    """
    high, largest_high = 0, largest >> _DIGIT_BITS
    if largest_high:
        high = _code_digit(channel, value >> _DIGIT_BITS, largest_high + 1)
    mask = (1 << _DIGIT_BITS) - 1
    largest_low = (largest & mask) if high == largest_high else mask
    return (high << _DIGIT_BITS) | _code_digit(channel, value & mask, largest_low + 1)


@inline
def _code_digit(channel: Channel, digit: int, base: int) -> int:
    if decoding(channel):
        digit = peek(channel, base)
    narrow(channel, digit, 1, base)
    return digit
