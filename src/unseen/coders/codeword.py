"""The arithmetic codeword of a sequence, in exact arithmetic (Shannon, Fano and Elias)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from unseen.coders.adapters import open_session
from unseen.coders.alphabet import Symbols
from unseen.coders.channel import MAX_STEPS, code_symbol, narrow, tables_at
from unseen.coders.model import Session
from unseen.coders.models.categorical import Categorical
from unseen.coders.models.frequencies import Weights, next_row
from unseen.coders.models.rows import first_bad_row
from unseen.core import InputError, Ints
from unseen.kernels.compile import kernel
from unseen.kernels.dispatch import implements

# Exact fractions take quadratic time: at this many bits in the denominator, several seconds.
_MOST_BITS = 1 << 22
_BATCH_SYMBOLS = 64


class _Interval(NamedTuple):
    """From ``start / total`` to ``(start + size) / total``."""

    start: int
    size: int
    total: int


def arithmetic_codeword(symbols: Any, model: Any) -> str:
    """Return a sequence's codeword of ``ceil(-log2 Q) + 1`` bits, as a string of 0 and 1.

    The sequence owns an interval as wide as its probability Q, and the codeword is the start of
    the midpoint's binary expansion. So among sequences of one length, no codeword is a prefix of
    another. With one bit fewer that would fail.

    Parameters
    ----------
    symbols, model
        As for `encode`. Probabilities given as floats are taken exactly; a density or a compiled
        predictor gives the fractions that it codes with. The arithmetic is exact, so this is for
        study, and takes up to some 50,000 symbols.

    Examples
    --------
    >>> [arithmetic_codeword([symbol], [0.25, 0.5, 0.25]) for symbol in range(3)]
    ['001', '10', '111']
    """
    intervals, bits = [], 0
    for interval in _intervals(symbols, open_session(model)):
        intervals.append(interval)
        bits += interval.total.bit_length()
        if bits > _MOST_BITS:
            raise InputError(
                "The sequence is too long for an exact codeword: its fractions pass "
                f"{_MOST_BITS:,} bits. Use encode."
            )
    start, size, total = _nest(intervals)
    # The least length with 2^length >= total / size, plus one.
    length = total.bit_length() - size.bit_length()
    length += 1 + ((size << length) < total)
    return format(((2 * start + size) << (length - 1)) // total, f"0{length}b")


def _nest(intervals: list[_Interval]) -> _Interval:
    """Narrow by each interval in turn. Going by halves keeps the products balanced, and fast."""
    if len(intervals) < 2:
        return intervals[0] if intervals else _Interval(0, 1, 1)
    middle = len(intervals) // 2
    outer, inner = _nest(intervals[:middle]), _nest(intervals[middle:])
    start = outer.start * inner.total + outer.size * inner.start
    return _Interval(start, outer.size * inner.size, outer.total * inner.total)


def _intervals(items: Any, session: Any) -> Iterator[_Interval]:
    array = session.alphabet.to_symbols(items)
    running, symbols = session.spread_over(array.shape), array.ravel()
    if isinstance(session, Categorical):
        if error := first_bad_row(session.weights):
            raise error
        rows = np.broadcast_to(session.weights, (*array.shape, session.alphabet_size))
    elif session.is_compiled:
        yield from _recorded_intervals(symbols, running)
        return
    edges: list[int] = []
    for position, symbol in enumerate(symbols.tolist()):
        if not session.is_compiled:
            edges = _exact_edges(next_row(session))
            session.advance(symbol)
        elif session.shape or not edges:
            edges = _exact_edges(rows[np.unravel_index(position, array.shape)])
        if edges[symbol] == edges[symbol + 1]:
            raise InputError(
                f"Symbol {symbol} at position {position} has probability 0, so the sequence has "
                "no codeword."
            )
        yield _Interval(edges[symbol], edges[symbol + 1] - edges[symbol], edges[-1])


def _exact_edges(row: Weights) -> list[int]:
    """Return the running sums of a row, as whole multiples of its finest power of two."""
    ratios = [weight.as_integer_ratio() for weight in row.tolist()]
    finest = max(denominator for _, denominator in ratios)
    edges = [0]
    for numerator, denominator in ratios:
        edges.append(edges[-1] + numerator * (finest // denominator))
    return edges


class IntervalRecorder(NamedTuple):
    """A channel that lists the decisions of a compiled model."""

    decisions: Ints  # a row for each
    filled: Ints  # one element


@implements(narrow, IntervalRecorder)
def _record_interval(recorder: IntervalRecorder, start: int, size: int, total: int) -> None:
    decision = recorder.decisions[recorder.filled[0]]
    decision[0], decision[1], decision[2] = start, size, total
    recorder.filled[0] += 1


def _recorded_intervals(symbols: Symbols, session: Session) -> Iterator[_Interval]:
    decisions = np.empty((_BATCH_SYMBOLS * MAX_STEPS, 3), np.int64)
    while len(symbols):
        tables, granted = session.reserve(min(len(symbols), _BATCH_SYMBOLS))
        recorder = IntervalRecorder(decisions, np.zeros(1, np.int64))
        _record(tables, recorder, symbols[:granted].astype(np.int64))
        yield from map(_Interval._make, decisions[: recorder.filled[0]].tolist())
        symbols = symbols[granted:]


@kernel
def _record(tables: Any, recorder: IntervalRecorder, symbols: Ints) -> None:
    for index in range(len(symbols)):
        code_symbol(tables_at(tables, index), recorder, symbols[index])
