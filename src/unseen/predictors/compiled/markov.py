"""One two-parameter urn for each context: Pitman-Yor, Markov, and add-alpha on large alphabets.

A kind that the context has seen weighs ``count - discount``. An escape to the unseen weighs
``concentration + discount * kinds``. With a discount of ``-alpha``, a concentration of
``alphabet_size * alpha`` and equally likely identities, that is exactly add-alpha.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders import SCOUTED, Alphabet, Channel, Symbols, code_symbol, predict, scout
from unseen.core import Ints
from unseen.kernels.compile import kernel
from unseen.kernels.dispatch import implements
from unseen.predictors.compiled import contexts
from unseen.predictors.compiled import count_trees as trees
from unseen.predictors.compiled.channels import choose_bit
from unseen.predictors.compiled.count_trees import NONE, Forest, at
from unseen.predictors.compiled.escape import (
    Escape,
    choose_unseen,
    learn_identity,
    new_escape,
)
from unseen.predictors.compiled.state import CompiledState

# Without contexts there is one urn, and it has the first root.
_FIRST_ROOT = 1


class SparseUrns(NamedTuple):
    forest: Forest
    contexts: contexts.Contexts
    #: The last symbols, oldest first.
    context: Ints
    #: One number: the root of that context's urn.
    current: Ints
    escape: Escape
    discount: float
    concentration: float
    scouts: Ints


class SparseUrnsState(CompiledState):
    def __init__(
        self,
        alphabet: Alphabet,
        discount: float,
        concentration: float,
        order: int = 0,
        is_learned: bool = False,
    ) -> None:
        super().__init__(alphabet)
        self._order, self._nodes_a_symbol = order, trees.NODES_A_KIND + bool(order)
        self._urns = SparseUrns(
            trees.new_forest(0 if order else 1),
            contexts.new_contexts(),
            np.zeros(order, np.int64),
            np.array([_FIRST_ROOT]),
            new_escape(alphabet.size, is_learned),
            discount,
            concentration,
            np.zeros(SCOUTED, np.int64),
        )
        if order:
            _enter_first_context(self.reserve(1)[0])

    def reserve(self, wanted: int) -> tuple[SparseUrns, int]:
        urns, table = self._urns, self._urns.contexts
        forest, granted = trees.with_room(urns.forest, wanted, self._nodes_a_symbol)
        if self._order:
            table, granted = contexts.with_room(table, self._order, granted)
        if forest is not urns.forest or table is not urns.contexts:
            self._urns = urns._replace(forest=forest, contexts=table)
        return self._urns, granted


@kernel
def _enter_first_context(urns: SparseUrns) -> None:
    urns.current[0] = contexts.root_of(urns.contexts, urns.forest, urns.context)


@implements(predict, SparseUrns)
def _predict(urns: SparseUrns, channel: Channel, symbol: int) -> int:
    forest, root = urns.forest, urns.current[0]
    urn, leaf = at(forest, root), trees.find(forest, root, symbol)
    is_new = urn.kinds == 0
    if 0 < urn.kinds <= urns.escape.last_symbol:
        unseen = urns.concentration + urns.discount * urn.kinds
        is_new = choose_bit(channel, int(leaf == NONE), trees.weight(urn, urns.discount), unseen)
    if is_new:
        return choose_unseen(urns.escape, forest, root, channel, symbol)
    return trees.choose_seen(forest, root, channel, leaf, urns.discount)


@implements(code_symbol, SparseUrns)
def _predict_and_learn(urns: SparseUrns, channel: Channel, symbol: int) -> int:
    symbol = predict(urns, channel, symbol)
    leaf = at(urns.forest, trees.add(urns.forest, urns.current[0], symbol, 1))
    if leaf.count == 1:
        learn_identity(urns.escape, urns.forest, urns.current[0], symbol)
    context = urns.context
    if len(context):
        newer = symbol
        for place in range(len(context) - 1, -1, -1):
            context[place], newer = newer, context[place]
        # A context and a symbol always lead to the same context, so it is looked up only once.
        if leaf.link == NONE:
            leaf.link = contexts.root_of(urns.contexts, urns.forest, context)
        urns.current[0] = leaf.link
    return symbol


@implements(scout, SparseUrns)
def _scout(urns: SparseUrns, upcoming: Symbols) -> None:
    if len(upcoming) >= SCOUTED and trees.is_worth_scouting(urns.forest):
        if len(urns.context):
            contexts.guess_roots(urns.contexts, urns.context, upcoming, urns.scouts)
        else:
            urns.scouts[:] = _FIRST_ROOT
        trees.find_together(urns.forest, urns.scouts, upcoming)
