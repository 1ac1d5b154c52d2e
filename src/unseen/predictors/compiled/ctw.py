"""Context-tree weighting over the bits of each symbol.

A node counts the zeros and ones that followed one string of bits: some whole symbols of context,
and then the top bits of the symbol being coded. It predicts a mix of its own add-alpha estimate
and the prediction of the node with one more symbol of context. The mix is by `odds`: how much
likelier its own estimates have made the past.

All nodes lie in one binary trie, read forwards. A cursor for each length of context walks down it;
after a symbol, the cursor of length d stands where that of length d + 1 must start. So nothing is
hashed or searched for, and no two contexts share a node.

Most strings come only once, and get no node. A cursor that leaves the trie stops, and leaves a link
to the place in `history` where the bits that follow are written. If the string comes again, its
node is made from those.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders import SCOUTED, Alphabet, Channel, Symbols, code_symbol, predict, scout
from unseen.core import Bytes, Ints
from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.records import Record
from unseen.predictors.compiled.channels import choose_bit
from unseen.predictors.compiled.state import CACHED_BYTES, CompiledState, grown

# A positive child is a node, and a negative one is the complement of a place in the history.
_NODE = np.dtype([("counts", np.uint32, 2), ("children", np.int32, 2), ("odds", np.float64)])
_NO_CHILD = 0
_CURSOR = np.dtype(
    [
        # The nodes of the next symbol's top bit, and of the bit being coded.
        ("root", np.uint32),
        ("node", np.uint32),
        # For each bit, the weight that it has by the node's own estimate and by the deeper nodes.
        ("own", np.float64, 2),
        ("deeper", np.float64, 2),
    ]
)
# Of the cursors, only those of the shortest `contexts` are in the trie.
_USAGE = np.dtype([(name, np.int64) for name in ("nodes", "history", "symbols", "contexts")])

_HISTORY_A_NODE = 4
_MOST_SYMBOLS = 2**32 - 1
# Odds stay within this factor of even. That costs a node at most 2^-31 bits a step, and lets it
# change its mind when the source changes.
_MOST_ODDS = 2.0**32
_FIRST_NODES = 1 << 12
# Each table is a power of this below the limit, so an old one and its copy never pass the limit.
_GROWTH = 8


class ContextTree(NamedTuple):
    #: The first are spares, one for each cursor, for the nodes that `predict` must not keep.
    nodes: Record
    history: Bytes
    usage: Record
    cursors: Record
    last_symbol: int
    symbol_bits: int
    alpha: float
    scouts: Ints


class ContextTreeState(CompiledState):
    def __init__(self, alphabet: Alphabet, depth: int, alpha: float, memory_limit: int) -> None:
        super().__init__(alphabet)
        self._most_nodes = memory_limit // (_NODE.itemsize + _HISTORY_A_NODE)
        symbol_bits = max(alphabet.high.bit_length(), 1)
        self._tree = ContextTree(
            np.zeros(0, _NODE),
            np.zeros(0, np.uint8),
            np.zeros(1, _USAGE),
            np.zeros(depth + 1, _CURSOR),
            alphabet.high,
            symbol_bits,
            alpha,
            np.zeros(SCOUTED, np.int64),
        )
        self._resize(_FIRST_NODES + 2 * (depth + 1) * symbol_bits)
        self._clear()

    def reserve(self, wanted: int) -> tuple[ContextTree, int]:
        while not (room := self._room()):
            length = self._most_nodes
            while length // _GROWTH > len(self._tree.nodes):
                length //= _GROWTH
            if length > len(self._tree.nodes):
                self._resize(length)
            else:
                self._clear()
        return self._tree, min(wanted, room)

    def _room(self) -> int:
        """Return how many more symbols are sure to fit."""
        tree = self._tree
        nodes, history, symbols, _ = tree.usage.item()
        bits_left = min((len(tree.nodes) - nodes) // len(tree.cursors), len(tree.history) - history)
        return min(bits_left // tree.symbol_bits, _MOST_SYMBOLS - symbols)

    def _resize(self, length: int) -> None:
        tree = self._tree
        nodes, history, *_ = tree.usage.item()
        self._tree = tree._replace(
            nodes=grown(tree.nodes, nodes, length),
            history=grown(tree.history, history, _HISTORY_A_NODE * length),
        )

    def _clear(self) -> None:
        """Leave only the path of zeros, which is the context of the first symbol."""
        tree = self._tree
        contexts = root = len(tree.cursors)
        tree.cursors["root"] = root + tree.symbol_bits * np.arange(contexts)
        last = root + tree.symbol_bits * (contexts - 1)
        tree.nodes[root : last + 1] = (0, _NO_CHILD, 1.0)
        tree.nodes["children"][root:last, 0] = np.arange(root, last) + 1
        tree.usage[0] = (last + 1, 0, 0, contexts)

    def __getstate__(self) -> dict[str, object]:
        """Leave the unused room out of copies."""
        tree = self._tree
        nodes, history, *_ = tree.usage.item()
        length = max(nodes, history // _HISTORY_A_NODE) + _FIRST_NODES
        used = {"nodes": tree.nodes[:length], "history": tree.history[: _HISTORY_A_NODE * length]}
        return vars(self) | {"_tree": tree._replace(**used)}


@implements(predict, ContextTree)
def _predict(tree: ContextTree, channel: Channel, symbol: int) -> int:
    return _walk(tree, channel, symbol, False)[0]


@implements(code_symbol, ContextTree)
def _predict_and_learn(tree: ContextTree, channel: Channel, symbol: int) -> int:
    symbol, contexts = _walk(tree, channel, symbol, True)
    for length in range(contexts):
        tree.cursors[length + 1].root = tree.cursors[length].node
    tree.usage[0].contexts = contexts + 1
    tree.usage[0].symbols += 1
    return symbol


@implements(scout, ContextTree)
def _scout(tree: ContextTree, upcoming: Symbols) -> None:
    """Walk ahead as the cursors that start at each of the next symbols will, a bit at a time."""
    scouts, nodes = tree.scouts, tree.nodes
    if tree.usage[0].nodes * nodes.itemsize <= CACHED_BYTES:
        return
    scouts[:] = tree.cursors[0].root
    for ahead in range(min(len(tree.cursors), len(upcoming) - SCOUTED)):
        for place in range(tree.symbol_bits - 1, -1, -1):
            for lane in range(SCOUTED):
                bit = (bits.integer_at(upcoming, lane + ahead) >> place) & 1
                child = nodes[np.uint64(scouts[lane])].children[np.uint64(bit)]
                # A scout that leaves the trie rests on a spare node, which has no node below it.
                scouts[lane] = max(child, 0)
                bits.prefetch(nodes, scouts[lane])
        if not scouts.any():
            return


@inline
def _walk(tree: ContextTree, channel: Channel, symbol: int, learning: bool) -> tuple[int, int]:
    """Take a symbol's bits through the channel. Return it, and how many cursors go on."""
    cursors, usage = tree.cursors, tree.usage[0]
    contexts, found = usage.contexts, 0
    for length in range(contexts):
        cursors[length].node = cursors[length].root
    for place in range(tree.symbol_bits - 1, -1, -1):
        bit = 0
        if (found | (1 << place)) <= tree.last_symbol:  # or else a 1 would leave the alphabet
            zero, one = _forecast(tree, contexts)
            bit = choose_bit(channel, (symbol >> place) & 1, zero, one)
            if learning:
                _learn(tree, contexts, bit)
        found |= bit << place
        if learning and contexts < len(cursors):
            tree.history[usage.history] = bit
            usage.history += 1
        if not place:  # the longest context leads nowhere
            contexts = min(contexts, len(cursors) - 1)
        contexts = _advance(tree, contexts, bit, learning)
    return found, contexts


@inline
def _forecast(tree: ContextTree, contexts: int) -> tuple[float, float]:
    """Return the probabilities of 0 and 1, mixing from the longest context to the empty one."""
    zero = one = 0.5
    if contexts == len(tree.cursors):  # with nothing deeper, a node mixes its estimate with itself
        zeros, ones = _weights(tree.nodes[tree.cursors[contexts - 1].node], tree.alpha)
        zero, one = zeros / (zeros + ones), ones / (zeros + ones)
    for step in range(contexts):
        cursor = tree.cursors[np.uint64(contexts - 1 - step)]
        node = tree.nodes[cursor.node]
        zeros, ones = _weights(node, tree.alpha)
        total, odds = zeros + ones, node.odds
        own_zero, own_one = odds * zeros, odds * ones
        deeper_zero, deeper_one = total * zero, total * one
        cursor.own[0], cursor.own[1] = own_zero, own_one
        cursor.deeper[0], cursor.deeper[1] = deeper_zero, deeper_one
        scale = 1 / (total * (1 + odds))
        zero, one = (own_zero + deeper_zero) * scale, (own_one + deeper_one) * scale
        bits.prefetch(tree.nodes, max(node.children[0], 0))
        bits.prefetch(tree.nodes, max(node.children[1], 0))
    return zero, one


@inline
def _weights(node: Record, alpha: float) -> tuple[float, float]:
    return node.counts[0] + alpha, node.counts[1] + alpha


@inline
def _learn(tree: ContextTree, contexts: int, bit: int) -> None:
    outcome = np.uint64(bit)
    for length in range(contexts):
        cursor = tree.cursors[length]
        node = tree.nodes[cursor.node]
        odds = cursor.own[outcome] / cursor.deeper[outcome]
        node.odds = min(max(odds, 1 / _MOST_ODDS), _MOST_ODDS)
        node.counts[outcome] += 1


@inline
def _advance(tree: ContextTree, contexts: int, bit: int, learning: bool) -> int:
    """Move the cursors along a bit. Return how many stay in the trie: always the shortest."""
    usage, outcome, staying = tree.usage[0], np.uint64(bit), contexts
    for length in range(contexts):
        cursor = tree.cursors[length]
        children = tree.nodes[cursor.node].children
        child = children[outcome]
        if child > 0:
            cursor.node = child
        elif child == _NO_CHILD:
            staying = min(staying, length)
            if learning:
                children[outcome] = ~usage.history
        else:
            cursor.node = length
            if learning:
                cursor.node = children[outcome] = usage.nodes
                usage.nodes += 1
            _recall(tree.nodes[cursor.node], tree.history, ~child)
    return staying


@inline
def _recall(node: Record, history: Bytes, place: int) -> None:
    """Make the node of a string that has come once, and was followed by the bits from `place`."""
    bit = np.int64(history[place])
    node.counts[bit], node.counts[1 - bit] = 1, 0
    node.children[bit], node.children[1 - bit] = ~(place + 1), _NO_CHILD
    node.odds = 1.0
