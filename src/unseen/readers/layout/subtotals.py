"""Find the lines that sum up a group of their neighbours, as a family does its species.

No name gives them away, so they are told by their sums alone.
"""

from collections.abc import Sequence

import numpy as np

from unseen.core import Ints
from unseen.readers.layout.totals import summary_lines

# A sum is met by chance about once in as many tries as its terms are large. Groups that fill most
# of a table are believed with so many binary digits; others must also outweigh the places tried.
_BITS_FOR_WHOLE, _BITS_FOR_PART, _MOST_OF_TABLE = 5, 8, 2 / 3
_LEAST_TERMS = 3


def find_subtotals(names: Sequence[str], held: Ints) -> tuple[list[int], set[int]]:
    """Return the rows that are the sum of some just below or above them; and the plain totals.

    >>> find_subtotals("AbcDef", np.array([[9, 5], [6, 2], [3, 3], [4, 7], [4, 0], [0, 7]]))
    ([0, 3], set())
    """
    values = np.maximum(held, 0)
    totals = summary_lines(names, values)
    values //= np.gcd.reduce(values, axis=None) or 1  # round hundreds add up as easily as ones
    left = others = np.setdiff1d(np.arange(len(values)), [*totals])
    while len(left) > _LEAST_TERMS:  # once the families are gone, the orders show
        ways = (rows[_headings(values[rows])] for rows in (left, left[::-1]))
        if not len(found := max(ways, key=len)):
            break
        left = np.setdiff1d(left, found)
    return np.setdiff1d(others, left).tolist(), totals


def _headings(values: Ints) -> list[int]:
    """Find chains of groups, in which each row that follows a group is the sum of the next."""
    sums, totals = values.cumsum(axis=0), values.sum(axis=1)
    running, filled = totals.cumsum(), np.cumsum(totals > 0)
    lasts = running.searchsorted(running + totals, "right") - 1
    is_sum = (totals > 0) & (sums[lasts] - sums == values).all(axis=1)
    terms = filled[lasts] - filled
    found: list[int] = []
    end = 0
    for first in np.flatnonzero(is_sum).tolist():
        if first < end:
            continue
        chain = [first]
        while (after := int(lasts[chain[-1]]) + 1) < len(values) and is_sum[after]:
            chain.append(after)
        # A row that equals the next one shows nothing, and nor does a sum that was met before.
        groups = [*{values[row].tobytes(): row for row in chain if terms[row] > 1}.values()]
        is_whole = after == len(values) or (groups[1:] and after >= _MOST_OF_TABLE * len(values))
        if not first and is_whole and terms[groups].sum() >= _LEAST_TERMS:
            is_sure = np.log2(1.0 + values[groups]).sum() >= _BITS_FOR_WHOLE
        else:
            bits = np.log2(1.0 + values[groups] / terms[groups, None]).sum()
            is_sure = bits >= _BITS_FOR_PART + np.log2(len(values))
        if is_sure:
            found, end = found + chain, after
        elif not groups:
            end = chain[-1]
    return found
