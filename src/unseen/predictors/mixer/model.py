"""How the parts work together to forecast a byte, and then to learn from it."""

from typing import NamedTuple

import numpy as np

from unseen.coders import Channel, code_bit, code_symbol, predict
from unseen.kernels import bits, vectors
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.vectors import Vector
from unseen.predictors.compiled.state import CompiledState
from unseen.predictors.mixer import (
    apm,
    contexts,
    match_bypass,
    matches,
    slots,
    state_map,
    weights,
    window,
)
from unseen.predictors.mixer.layout import LANES
from unseen.predictors.mixer.logistic import CERTAIN
from unseen.predictors.mixer.matches import LONG, NO_BYTE, SHORT
from unseen.predictors.mixer.tree import LEAF, TOP_SEAT, Tree, new_tree

# For each byte of the window. More slots would gain under 1%.
_SLOT_BYTES, _MOST_SLOT_BYTES = 64, 1 << 28
_INDEX_ENTRIES, _MOST_INDEX_ENTRIES = 1, 1 << 22
# Half of all steps are all but certain. Not learning from them saves time, and costs little.
_NEGLIGIBLE_ERROR = CERTAIN >> 9
# 256 over the golden ratio: its multiples spread evenly over a byte.
_DITHER_STEP = 159
_ORDER_MASK = (1 << contexts.ORDER_LANES) - 1


class Mixer(NamedTuple):
    tree: Tree
    window: window.Window
    matches: matches.Matches
    bypass: match_bypass.Bypass
    contexts: contexts.Contexts
    slots: slots.Slots
    state_map: state_map.StateMap
    weights: weights.Weights
    apm: apm.Apm


class MixerState(CompiledState):
    def __init__(self, window_size: int, shape: bytes) -> None:
        super().__init__(alphabet_size=256)
        self._mixer = Mixer(
            new_tree(shape),
            window.new_window(window_size),
            matches.new_matches(min(_INDEX_ENTRIES * window_size, _MOST_INDEX_ENTRIES)),
            match_bypass.new_bypass(),
            contexts.new_contexts(),
            slots.new_slots(min(_SLOT_BYTES * window_size, _MOST_SLOT_BYTES)),
            state_map.new_state_map(),
            weights.new_weights(),
            apm.new_apm(),
        )

    def reserve(self, wanted: int) -> tuple[Mixer, int]:
        return self._mixer, wanted


@implements(code_symbol, Mixer)
def _code_and_learn(mixer: Mixer, channel: Channel, symbol: int) -> int:
    long, recent = mixer.matches.found[LONG], mixer.window.head[0].recent
    was_open = match_bypass.is_open(mixer.bypass, long, recent)
    byte = predict(mixer, channel, symbol)
    was_mixed = not (was_open and byte == long.expected)

    match_bypass.learn(mixer.bypass, long, recent, byte, was_open)
    window.append(mixer.window, byte)
    matches.advance(mixer.matches, mixer.window, byte)
    hashes = contexts.advance(mixer.contexts, mixer.window, mixer.matches)
    if was_mixed:
        # In this order, the learning costs little: it runs while we wait for memory anyway.
        _prefetch_slots(mixer, hashes)
        _learn(mixer, byte)
    matches.look_up(mixer.matches, mixer.window)
    return byte


@implements(predict, Mixer)
def _code(mixer: Mixer, channel: Channel, symbol: int) -> int:
    long = mixer.matches.found[LONG]
    is_open = match_bypass.is_open(mixer.bypass, long, mixer.window.head[0].recent)
    if is_open and match_bypass.goes_on(mixer.bypass, long, channel, symbol):
        return int(long.expected)
    return _walk(mixer, channel, symbol, is_open)


@inline
def _walk(mixer: Mixer, channel: Channel, symbol: int, match_failed: bool) -> int:
    """Code a byte down the tree. After a failed bypass, the expected byte is ruled out."""
    tree, situation = mixer.tree, mixer.contexts.situation[0]
    mode, layout, setting = situation.mode, situation.layout, situation.setting
    last = mixer.window.head[0].recent & 0xFF
    short, long = mixer.matches.found[SHORT], mixer.matches.found[LONG]
    short_byte, short_grade = short.expected, matches.grade(short)
    long_byte, long_grade = long.expected, matches.FAILED if match_failed else matches.grade(long)
    settled_node = np.int64(tree.parents[np.uint64(long_byte)]) if match_failed else LEAF

    node, step, cluster, least = tree.root, 0, -1, 0
    while node != LEAF:
        seat = tree.seats[np.uint64(node)]
        if seat == TOP_SEAT:
            cluster += 1
            slots.fetch(mixer.slots, cluster, vectors.load(mixer.contexts.hashes, 0, LANES), node)
        apm.prefetch(mixer.apm, last, node)
        states = slots.states_at(mixer.slots, cluster, seat)
        inputs = state_map.estimate(mixer.state_map, step, mode, states)
        short_vote, long_vote = matches.vote(short_byte, node), matches.vote(long_byte, node)
        selectors = (
            node,
            last,
            layout,
            setting,
            _familiarity(states),
            matches.selector(short_grade, short_vote, long_vote),
            matches.selector(long_grade, long_vote, short_vote),
        )
        log_odds = weights.mix(mixer.weights, step, mode, selectors, inputs)
        probability = apm.refine(mixer.apm, step, last, node, log_odds)
        if node == settled_node:
            bit = int(long_byte < node)
        else:
            bit = code_bit(channel, int(symbol >= node), probability, CERTAIN)
        short_byte = short_byte if short_vote == 1 + bit else NO_BYTE
        long_byte = long_byte if long_vote == 1 + bit else NO_BYTE
        least = node if bit else least
        node, step = int(tree.children[np.uint64(2 * node + bit)]), step + 1
    return least


@inline
def _familiarity(states: Vector) -> int:
    """Count the orders, and the other contexts, that have met this decision before."""
    known = vectors.mask_bits(states != 0)
    return bits.count_ones(known & _ORDER_MASK) * LANES + bits.count_ones(known & ~_ORDER_MASK)


@inline
def _prefetch_slots(mixer: Mixer, hashes: Vector) -> None:
    """Start to fetch the next byte's first slots and, on a guess at that byte, its second."""
    slots.prefetch(mixer.slots, hashes, mixer.tree.root)
    guess = mixer.contexts.situation[0].guess
    second_top = int(mixer.tree.second_clusters[np.uint64(guess)])
    if second_top != LEAF:
        slots.prefetch(mixer.slots, hashes, second_top)


@inline
def _learn(mixer: Mixer, byte: int) -> None:
    """Go down the tree again, and teach each part the answers to the steps that `_walk` took."""
    dither = (mixer.window.head[0].position * _DITHER_STEP) & 0xFF
    node, step, cluster = mixer.tree.root, 0, -1
    while node != LEAF:
        seat, bit = mixer.tree.seats[np.uint64(node)], int(byte >= node)
        cluster += int(seat == TOP_SEAT)
        states = state_map.next_states(mixer.state_map, step, bit)
        slots.set_states(mixer.slots, cluster, seat, states)
        if abs(apm.error(mixer.apm, step, bit)) > _NEGLIGIBLE_ERROR:
            state_map.learn(mixer.state_map, step, bit, dither)
            weights.learn(mixer.weights, step, bit)
            apm.learn(mixer.apm, step, bit)
        node, step = int(mixer.tree.children[np.uint64(2 * node + bit)]), step + 1
    for opened in range(cluster + 1):
        slots.write_back(mixer.slots, opened)
