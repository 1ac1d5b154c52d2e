"""A model as a compiled predictor: it drives the coders, and draws samples.

A word is coded by halving the range of ids, which needs the *mass* of the words below an id. After
a context, that is the back-off weight times the same mass after the shorter context, plus what the
context's own n-grams have beyond that: their *excess*. Running sums of the excess are made when a
context is first met, so a symbol costs some binary searches, however large the vocabulary is.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from unseen.coders import Channel, code_symbol, predict
from unseen.core import Bytes, Floats
from unseen.kernels.compile import inline, kernel
from unseen.kernels.dispatch import implements
from unseen.ngrams.trie import Trie
from unseen.ngrams.words import ABSENT, END, START, Ids
from unseen.predictors import CompiledState, choose_bit

_LOG2_10 = 3.321928094887362
_LN_2 = 0.6931471805599453
# The series of exp up to here is exact to rounding, for arguments up to ln 2.
_SERIES_TERMS = 17
# Rounding can leave a range of very unlikely words with no mass, but a coder needs some.
_LEAST_MASS = 1e-200
# About a sentence.
_DRAWN_AT_ONCE = 16


class Sums(NamedTuple):
    """What all the states of a model share. Memory is taken only as it is filled in."""

    #: For each node, the excess of it and its earlier siblings. For unigrams, the probability.
    excess: Floats
    #: For each context, and lastly the empty one, whether its children's sums are made.
    is_made: Bytes

    @classmethod
    def of(cls, trie: Trie) -> Self:
        return cls(np.zeros(len(trie.words)), np.zeros(len(trie.starts), np.uint8))


class _Tables(NamedTuple):
    trie: Trie
    sums: Sums
    #: The nodes of the last word, the last two, and so on; `ABSENT` where the model has none.
    contexts: Ids
    #: The back-off weight of each.
    weights: Floats


class NgramState(CompiledState):
    """The last words of a sentence. It learns nothing else, and `END` begins a new sentence."""

    def __init__(self, trie: Trie, sums: Sums) -> None:
        super().__init__(int(trie.orders[1]))
        length = len(trie.orders) - 2
        self._tables = _Tables(trie, sums, np.empty(length, np.int32), np.empty(length))
        _advance(self._tables, END)

    def reserve(self, wanted: int) -> tuple[Any, int]:
        return self._tables, wanted

    def skip(self, words: Ids) -> None:
        """Move past words without scoring them."""
        for word in words.tolist():
            _advance(self._tables, word)

    def draw_sentence(self, max_words: int, rng: np.random.Generator) -> list[int]:
        """Draw the rest of the sentence, and stay here."""
        state = self.copy()
        words: list[int] = []
        while len(words) < max_words:
            drawn = state.sample(_DRAWN_AT_ONCE, rng=rng).tolist()
            if END in drawn:
                return (words + drawn[: drawn.index(END)])[:max_words]
            words += drawn
        return words[:max_words]

    def log_probabilities(self) -> Floats:
        """Return the log to base 10 of each word's probability, as the model lists it."""
        trie, contexts = self._tables.trie, self._tables.contexts
        logs = trie.log_probabilities[: self.alphabet_size].astype(np.float64)
        for context in contexts[contexts != ABSENT]:
            children = slice(*trie.starts[context : context + 2])
            logs += trie.backoffs[context]
            logs[trie.words[children]] = trie.log_probabilities[children]
        logs[START] = -np.inf
        return logs

    def _probabilities(self) -> Floats:
        weights = 10 ** self.log_probabilities()
        return weights / weights.sum()

    def __deepcopy__(self, memo: Any) -> "NgramState":
        twin = NgramState(self._tables.trie, self._tables.sums)
        twin._tables.contexts[:], twin._tables.weights[:] = self._tables[2:]
        twin.position = self.position
        return twin


@implements(predict, _Tables)
def _choose_word(tables: _Tables, channel: Channel, word: int) -> int:
    low, high = 0, int(tables.trie.orders[1])
    below_low, below_high = 0.0, _mass_below(tables, high)
    while high - low > 1:
        middle = (low + high) >> 1
        below_middle = _mass_below(tables, middle)
        lower = max(below_middle - below_low, _LEAST_MASS)
        upper = max(below_high - below_middle, _LEAST_MASS)
        if choose_bit(channel, int(word >= middle), lower, upper):
            low, below_low = middle, below_middle
        else:
            high, below_high = middle, below_middle
    return low


@implements(code_symbol, _Tables)
def _code_word(tables: _Tables, channel: Channel, word: int) -> int:
    word = predict(tables, channel, word)
    _advance(tables, word)
    return word


@kernel
def _mass_below(tables: _Tables, word: int) -> float:
    """Add up the probabilities of the words whose ids are less than `word`, which is positive."""
    trie, excess = tables.trie, tables.sums.excess
    mass = excess[word - 1]
    for index, context in enumerate(tables.contexts):
        if context != ABSENT:
            place = _first_child_from(trie, context, word)
            own = excess[place - 1] if place > trie.starts[context] else 0.0
            mass = tables.weights[index] * mass + own
    return mass


@kernel
def _advance(tables: _Tables, word: int) -> None:
    trie, contexts = tables.trie, tables.contexts
    for index in range(len(contexts) - 1, 0, -1):
        contexts[index] = ABSENT if word == END else _child(trie, contexts[index - 1], word)
    if len(contexts):
        contexts[0] = START if word == END else word
    _make_sums(tables, len(trie.starts) - 1, 0, trie.orders[1], 0)
    for index, context in enumerate(contexts):
        if context != ABSENT:
            tables.weights[index] = _power_of_ten(trie.backoffs[context])
            _make_sums(tables, context, trie.starts[context], trie.starts[context + 1], index + 1)


@kernel
def _make_sums(tables: _Tables, context: int, first: int, stop: int, length: int) -> None:
    """Sum the excess of a context of `length` words. Threads that race write the same values."""
    if tables.sums.is_made[context]:
        return
    trie, total = tables.trie, 0.0
    for node in range(first, stop):
        word = trie.words[node]
        if word != START:
            total += _power_of_ten(trie.log_probabilities[node])
            if length:
                total -= tables.weights[length - 1] * _probability(tables, word, length - 1)
        tables.sums.excess[node] = total
    tables.sums.is_made[context] = True


@inline
def _probability(tables: _Tables, word: int, length: int) -> float:
    """Return the probability of a word after the last `length` words."""
    weight = 1.0
    for index in range(length - 1, -1, -1):
        node = _child(tables.trie, tables.contexts[index], word)
        if node != ABSENT:
            return weight * _power_of_ten(tables.trie.log_probabilities[node])
        if tables.contexts[index] != ABSENT:
            weight *= tables.weights[index]
    return weight * _power_of_ten(tables.trie.log_probabilities[word])


@inline
def _child(trie: Trie, parent: int, word: int) -> int:
    if parent == ABSENT:
        return ABSENT
    place = _first_child_from(trie, parent, word)
    return place if place < trie.starts[parent + 1] and trie.words[place] == word else ABSENT


@inline
def _first_child_from(trie: Trie, parent: int, word: int) -> int:
    first = trie.starts[parent]
    return first + int(np.searchsorted(trie.words[first : trie.starts[parent + 1]], word))


@inline
def _power_of_ten(log: float) -> float:
    """Use plain arithmetic: `pow` differs between machines, and a decoder must agree to the bit."""
    bits = np.float64(log) * _LOG2_10
    whole = math.floor(bits)
    rest, power = (bits - whole) * _LN_2, 1.0
    for term in range(_SERIES_TERMS, 0, -1):
        power = 1 + power * rest * (1 / term)
    return math.ldexp(power, whole)
