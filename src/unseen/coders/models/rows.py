"""Code each symbol with its own row of probabilities.

A row is used once, so no table is built: one pass checks it and finds its scale, and a second adds
up frequencies as far as the symbol.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders.channel import Channel, code_symbol, decoding, identify, peek, refuse, tables_at
from unseen.coders.models.frequencies import (
    LANES,
    TOTAL,
    Weights,
    frequency,
    invalid_row,
    load_weights,
    narrow_in_row,
    row_scale,
)
from unseen.core import InputError
from unseen.kernels.binding import KernelByKind
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.folds import fold_sum

# The search skips blocks of this many symbols, then single vectors, then single symbols.
_BLOCK = 16 * LANES


class Rows(NamedTuple):
    weights: Weights  # the rows, end to end
    size: int


class Row(NamedTuple):
    weights: Weights
    first: int
    size: int


def first_bad_row(weights: Weights, most: int | None = None) -> InputError | None:
    """Return the error for the first row that cannot be coded, among at most so many."""
    rows = weights.reshape(-1, weights.shape[-1])[:most]
    row = _count_good_rows[rows.dtype](rows)
    return invalid_row(rows[row], f" in row {row}") if row < len(rows) else None


@KernelByKind
def _count_good_rows(rows: Weights) -> int:
    for row in range(len(rows)):
        if row_scale(rows[row], 0, rows.shape[1]) == 0:
            return row
    return len(rows)


@implements(tables_at, Rows)
def _row_at(rows: Rows, index: int) -> Row:
    return Row(rows.weights, index * rows.size, rows.size)


@implements(code_symbol, np.ndarray)
def _code_with_bare_row(row: Weights, channel: Channel, symbol: int) -> int:
    """Serve a single step, where building a model would cost more than the coding."""
    return code_symbol(Row(row, 0, len(row)), channel, symbol)


@implements(code_symbol, Row)
def _code_with_row(row: Row, channel: Channel, symbol: int) -> int:
    weights, first, size = row
    scale = row_scale(weights, first, size)
    if scale == 0:
        refuse(channel)
        return 0
    identify(channel, int(frequency(np.float64(weights[np.uint64(first)]), scale)))
    # Walk up the row. An encoder stops at its symbol, a decoder at the owner of its point.
    last = first + (size - 1 if decoding(channel) else symbol)
    point = peek(channel, TOTAL)
    index, start = first, 0
    for stride in (_BLOCK, LANES):
        while index + stride <= last:
            end = start + _frequency_of_span(weights, index, stride, scale)
            if decoding(channel) and end > point:
                break
            index, start = index + stride, end
    while True:
        own = int(frequency(np.float64(weights[np.uint64(index)]), scale))
        if index == last or (decoding(channel) and start + own > point):
            narrow_in_row(channel, start, own, index == first + size - 1)
            return index - first
        index, start = index + 1, start + own


@inline
def _frequency_of_span(weights: Weights, first: int, size: int, scale: float) -> int:
    sums = frequency(load_weights(weights, first), scale)
    for index in range(first + LANES, first + size, LANES):
        sums += frequency(load_weights(weights, index), scale)
    return int(fold_sum(sums))
