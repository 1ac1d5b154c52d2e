"""Counts of symbols from a huge alphabet, in memory that follows the symbols seen.

A tree is a binary trie without its chains of only children (a crit-bit tree): a leaf for each kind
and a fork for each but one. It is never deeper than a symbol has bits, whatever the input. Every
node knows how many items and kinds lie below it, which is all that a coder needs. Any number of
trees share one `Forest`, and each is known by its root, which never moves.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders import Channel, Symbols, score, scoring
from unseen.core import InputError, Ints
from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.kernels.records import Record
from unseen.predictors.compiled.channels import choose_bit
from unseen.predictors.compiled.state import CACHED_BYTES, LEAST_BATCH, grown

# A node covers the 2^level symbols from `low` on, and a leaf has level 0. In the place of children
# a leaf has a `link` for the predictor's own use, at first `NONE`. So two nodes fill a cache line.
_NODE = np.dtype(
    {
        "names": ["low", "count", "kinds", "level", "children", "link"],
        "formats": [np.int64, np.int64, np.uint32, np.uint32, (np.uint32, 2), np.uint32],
        "offsets": [0, 8, 16, 20, 24, 24],
    }
)

#: No node. Its count is 0.
NONE = 0
#: The most nodes that `add` takes: a leaf and a fork.
NODES_A_KIND = 2
_MOST_NODES = 2**32


class Forest(NamedTuple):
    nodes: Record
    #: One number: the nodes taken.
    used: Ints


def new_forest(trees: int) -> Forest:
    """Make a forest of empty trees, whose roots are ``1..trees``."""
    return Forest(np.zeros(1 + trees, _NODE), np.array([1 + trees]))


def with_room(forest: Forest, wanted: int, nodes_a_symbol: int) -> tuple[Forest, int]:
    """Return the forest, grown if need be, and for how many of `wanted` symbols it has room."""
    used = forest.used.item()
    needed = used + nodes_a_symbol * min(wanted, LEAST_BATCH)
    if needed > len(forest.nodes):
        if needed > _MOST_NODES:
            raise InputError("The predictor has outgrown its 2^32 nodes. Use a lower order.")
        forest = Forest(grown(forest.nodes, used, min(2 * needed, _MOST_NODES)), forest.used)
    return forest, min(wanted, (len(forest.nodes) - used) // nodes_a_symbol)


@inline
def new_node(forest: Forest) -> int:
    """Take a blank node, which is also the root of an empty tree."""
    forest.used[0] += 1
    return forest.used[0] - 1


@inline
def find(forest: Forest, root: int, symbol: int) -> int:
    """Return the symbol's leaf, or `NONE`. A leaf may move when a kind is added to its tree."""
    index = root
    while at(forest, index).level:
        index = _toward(at(forest, index), symbol)
    return index if at(forest, index).low == symbol and at(forest, index).kinds else NONE


@inline
def is_worth_scouting(forest: Forest) -> bool:
    return forest.used[0] * forest.nodes.itemsize > CACHED_BYTES


@inline
def find_together(forest: Forest, places: Ints, symbols: Symbols) -> None:
    """Move each of `places` from a root towards its symbol's leaf, all a level at a time."""
    is_moving = True
    while is_moving:
        is_moving = False
        for lane in range(len(places)):
            node = at(forest, places[lane])
            # By arithmetic, since a branch here would often be wrong.
            shift = (np.int64(node.level) - 1) & 63
            child = node.children[np.uint64((bits.integer_at(symbols, lane) >> shift) & 1)]
            places[lane] += (np.int64(child) - places[lane]) * (node.level != 0)
            is_moving |= node.level != 0
            bits.prefetch(forest.nodes, places[lane])


@inline
def add(forest: Forest, root: int, symbol: int, amount: int) -> int:
    """Add to the symbol's count, and return its leaf."""
    index = root
    while at(forest, index).kinds and _covers(at(forest, index), symbol):
        node = at(forest, index)
        node.count += amount
        if not node.level:
            return index
        index = _toward(node, symbol)
    above = root
    while above != index:
        at(forest, above).kinds += 1
        above = _toward(at(forest, above), symbol)
    leaf = _fork(forest, index, symbol, amount) if at(forest, index).kinds else index
    node = at(forest, leaf)
    node.low, node.count, node.kinds = symbol, amount, 1
    return leaf


@inline
def choose_seen(forest: Forest, root: int, channel: Channel, leaf: int, discount: float) -> int:
    """Code one of the tree's kinds, each weighing its count less `discount`; return its symbol."""
    node, symbol = at(forest, root), at(forest, leaf).low
    if scoring(channel):
        score(channel, weight(at(forest, leaf), discount) / weight(node, discount))
        return symbol
    while node.level:
        left, right = at(forest, node.children[0]), at(forest, node.children[1])
        side = _side(node, symbol)
        side = choose_bit(channel, side, weight(left, discount), weight(right, discount))
        node = at(forest, node.children[np.uint64(side)])
    return node.low


@inline
def rank_among_unseen(forest: Forest, root: int, symbol: int) -> int:
    """Count the symbols below `symbol` that the tree lacks."""
    node, below = at(forest, root), 0
    while node.level and _covers(node, symbol):
        below += _side(node, symbol) * at(forest, node.children[0]).kinds
        node = at(forest, _toward(node, symbol))
    return symbol - below - (node.kinds if node.low < symbol else 0)


@inline
def unseen_of_rank(forest: Forest, root: int, rank: int) -> int:
    """Return the symbol that the tree lacks, and that has `rank` such symbols below it."""
    node, symbol = at(forest, root), rank
    while node.level:
        left, right = at(forest, node.children[0]), at(forest, node.children[1])
        middle = node.low + (1 << (np.int64(node.level) - 1))
        if symbol + left.kinds >= middle:
            node, symbol = right, symbol + left.kinds
        else:
            node = left
    return symbol + (node.kinds if node.low <= symbol else 0)


@inline
def at(forest: Forest, index: int) -> Record:
    return forest.nodes[np.uint64(index)]


@inline
def weight(node: Record, discount: float) -> float:
    return node.count - discount * node.kinds


@inline
def _covers(node: Record, symbol: int) -> bool:
    return ((symbol ^ node.low) >> np.int64(node.level)) == 0


@inline
def _side(fork: Record, symbol: int) -> int:
    return (symbol >> (int(np.int64(fork.level)) - 1)) & 1


@inline
def _toward(fork: Record, symbol: int) -> int:
    return int(np.int64(fork.children[np.uint64(_side(fork, symbol))]))


@inline
def _fork(forest: Forest, index: int, symbol: int, amount: int) -> int:
    """Put a fork in the place of a node that does not cover `symbol`; return its blank child."""
    moved, blank = new_node(forest), new_node(forest)
    forest.nodes[moved] = forest.nodes[index]
    fork = at(forest, index)
    level = 64 - bits.leading_zeros(symbol ^ fork.low)
    fork.level, fork.low = level, (symbol >> level) << level
    fork.count += amount
    fork.kinds += 1
    fork.children[_side(fork, symbol)] = blank
    fork.children[1 - _side(fork, symbol)] = moved
    return blank
