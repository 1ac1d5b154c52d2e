"""Which symbol is new, after an escape has said that one is.

What is coded is its rank among the unseen symbols, so no probability goes to those already seen.
Ranks are either equally likely, or their bit length is learnt: a length weighs the number of times
it has come, plus its share of all ranks. Then ids that fill only the low end of a huge alphabet
soon cost what they would in an alphabet that fits them.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders import Channel, decoding
from unseen.core import Ints
from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.predictors.compiled import count_trees as trees
from unseen.predictors.compiled.channels import choose_bit, choose_uniform
from unseen.predictors.compiled.count_trees import Forest

_WORD_BITS = 64


class Escape(NamedTuple):
    last_symbol: int
    is_learned: bool
    #: For each bit length, how many ranks were no longer.
    no_longer: Ints


def new_escape(alphabet_size: int, is_learned: bool) -> Escape:
    return Escape(alphabet_size - 1, is_learned, np.zeros(_WORD_BITS, np.int64))


@inline
def choose_unseen(escape: Escape, forest: Forest, root: int, channel: Channel, symbol: int) -> int:
    """Code one of the symbols that the tree lacks."""
    rank = 0 if decoding(channel) else trees.rank_among_unseen(forest, root, symbol)
    first, last = 0, escape.last_symbol - trees.at(forest, root).kinds
    if escape.is_learned:
        first, last = _choose_length(escape.no_longer, channel, rank, last)
    rank = first + choose_uniform(channel, rank - first, last - first)
    return trees.unseen_of_rank(forest, root, rank) if decoding(channel) else symbol


@inline
def learn_identity(escape: Escape, forest: Forest, root: int, symbol: int) -> None:
    """Learn from a symbol that has just been added to the tree as a new kind."""
    if escape.is_learned:
        for length in range(_bit_length(trees.rank_among_unseen(forest, root, symbol)), _WORD_BITS):
            escape.no_longer[length] += 1


@inline
def _choose_length(no_longer: Ints, channel: Channel, rank: int, last: int) -> tuple[int, int]:
    """Code the bit length of `rank`, longest first; return the first and last rank that have it."""
    share = 1 / (last + 1.0)
    for length in range(_bit_length(last), 0, -1):
        first = 1 << (length - 1)
        shorter = no_longer[length - 1] + share * first
        this_long = no_longer[length] - no_longer[length - 1] + share * (last - first + 1)
        if choose_bit(channel, int(rank >= first), shorter, this_long):
            return first, last
        last = first - 1
    return 0, 0


@inline
def _bit_length(value: int) -> int:
    return _WORD_BITS - bits.leading_zeros(value)
