"""Walker's alias method: a draw from any distribution for one random word and one comparison.

Each column of the table is picked equally often. It keeps a share of its picks, and passes the
rest to its alias.
"""

from typing import Any

import numpy as np

from unseen.core import Floats, Ints
from unseen.kernels import wrapping
from unseen.kernels.bits import multiply_high, shift_right
from unseen.kernels.compile import inline, kernel

AliasTable = np.ndarray[Any, np.dtype[np.void]]

_COLUMN = np.dtype([("kept", np.int64), ("alias", np.int64)], align=True)
# Shares are kept in 62 bits, so that a whole one is still a positive word.
_SHARE_BITS = 62
_WHOLE = 1 << _SHARE_BITS


def alias_table(weights: Floats) -> AliasTable:
    """Make the table for these weights. If all are zero, it is uniform."""
    table = np.empty(len(weights), _COLUMN)
    total = weights.sum()
    shares = weights / total * len(weights) if total else np.ones(len(weights))
    _fill(table, shares, np.argsort(shares >= 1, kind="stable"), int((shares < 1).sum()))
    return table


@kernel
def _fill(table: AliasTable, shares: Floats, order: Ints, donor: int) -> None:
    """Top up each short column from a tall one. In `order`, the tall ones start at `donor`."""
    for place in range(len(order)):
        column = order[place]
        # A donor that has become short is passed over, and is topped up in its own turn.
        while donor < len(order) and (donor <= place or shares[order[donor]] < 1):
            donor += 1
        if donor < len(order) and shares[column] < 1:
            table[column].kept, table[column].alias = shares[column] * _WHOLE, order[donor]
            shares[order[donor]] -= 1 - shares[column]
        else:
            table[column].kept, table[column].alias = _WHOLE, column


@inline
def draw_alias(table: AliasTable, word: int) -> int:
    """Scale the word to the table: its whole part is the column, and its fraction decides."""
    column = multiply_high(word, len(table))
    entry = table[np.uint64(column)]
    fraction = shift_right(wrapping.multiply(word, len(table)), 64 - _SHARE_BITS)
    # All ones or all zeros: a branch here would be mispredicted half of the time.
    keep = (fraction - entry.kept) >> 63
    return (column & keep) | (entry.alias & ~keep)
