"""The sequential Good-Turing predictor: first a class of kinds with one count, then the kind."""

from typing import NamedTuple

import numpy as np

from unseen.coders import (
    SCOUTED,
    Alphabet,
    Channel,
    Symbols,
    code_symbol,
    code_uniform,
    decoding,
    predict,
    scout,
)
from unseen.core import Ints
from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.records import Record
from unseen.predictors.compiled import count_trees as trees
from unseen.predictors.compiled.channels import choose_bit
from unseen.predictors.compiled.count_trees import Forest, at
from unseen.predictors.compiled.escape import (
    Escape,
    choose_unseen,
    learn_identity,
    new_escape,
)
from unseen.predictors.compiled.state import CompiledState, grown

# Kinds seen this often are one class, in which each weighs its count.
_FREQUENT = 16
# The trees of all kinds, whose leaves link to their record, and of frequent kinds.
_SEEN_TREE, _FREQUENT_TREE = 1, 2

_KIND = np.dtype([("symbol", np.int64), ("place", np.int64)])
_CLASS = np.dtype([("kinds", np.int64), ("first_place", np.int64), ("weight", np.int64)])


class CountClasses(NamedTuple):
    forest: Forest
    #: In order of first appearance, the symbol of each kind and its place in the ranking.
    kinds: Record
    #: Those kinds by falling count, so that each class is a run.
    ranking: Ints
    #: One for each count up to `_FREQUENT`. That last holds the kinds with exactly that count.
    classes: Record
    #: One number: the weight of all classes.
    total: Ints
    escape: Escape
    scouts: Ints


class CountClassesState(CompiledState):
    def __init__(self, alphabet: Alphabet, is_learned: bool) -> None:
        super().__init__(alphabet)
        classes = np.zeros(_FREQUENT + 1, _CLASS)
        classes["weight"][0] = 1
        self._tables = CountClasses(
            trees.new_forest(2),
            np.zeros(0, _KIND),
            np.zeros(0, np.int64),
            classes,
            np.ones(1, np.int64),
            new_escape(alphabet.size, is_learned),
            np.zeros(SCOUTED, np.int64),
        )

    def reserve(self, wanted: int) -> tuple[CountClasses, int]:
        tables = self._tables
        forest, granted = trees.with_room(tables.forest, wanted, trees.NODES_A_KIND)
        if forest is not tables.forest:
            used = forest.nodes["kinds"].item(_SEEN_TREE)
            room = len(forest.nodes) // trees.NODES_A_KIND
            kinds, ranking = grown(tables.kinds, used, room), grown(tables.ranking, used, room)
            self._tables = tables._replace(forest=forest, kinds=kinds, ranking=ranking)
        return self._tables, granted


@implements(predict, CountClasses)
def _predict(tables: CountClasses, channel: Channel, symbol: int) -> int:
    forest = tables.forest
    leaf = at(forest, trees.find(forest, _SEEN_TREE, symbol))
    count = _choose_class(tables, channel, min(leaf.count, _FREQUENT))
    if count == 0:
        return choose_unseen(tables.escape, forest, _SEEN_TREE, channel, symbol)
    if count == _FREQUENT:
        frequent = trees.find(forest, _FREQUENT_TREE, symbol)
        return trees.choose_seen(forest, _FREQUENT_TREE, channel, frequent, 0.0)
    members = tables.classes[count]
    offset = tables.kinds[leaf.link].place - members.first_place
    place = members.first_place + code_uniform(channel, offset, members.kinds - 1)
    return tables.kinds[tables.ranking[place]].symbol if decoding(channel) else symbol


@implements(scout, CountClasses)
def _scout(tables: CountClasses, upcoming: Symbols) -> None:
    if len(upcoming) >= SCOUTED and trees.is_worth_scouting(tables.forest):
        tables.scouts[:] = _SEEN_TREE
        trees.find_together(tables.forest, tables.scouts, upcoming)
        for leaf in tables.scouts:
            bits.prefetch(tables.kinds, at(tables.forest, leaf).link)


@inline
def _choose_class(tables: CountClasses, channel: Channel, count: int) -> int:
    """Ask of each class in turn, from the frequent kinds down, whether the symbol is in it."""
    rest = tables.total[0]
    for candidate in range(_FREQUENT, 0, -1):
        weight = tables.classes[candidate].weight
        rest -= weight
        if not rest:
            return candidate
        if weight and choose_bit(channel, int(count == candidate), float(rest), float(weight)):
            return candidate
    return 0


@implements(code_symbol, CountClasses)
def _predict_and_learn(tables: CountClasses, channel: Channel, symbol: int) -> int:
    symbol = predict(tables, channel, symbol)
    leaf = at(tables.forest, trees.add(tables.forest, _SEEN_TREE, symbol, 1))
    count = leaf.count
    if count == 1:
        learn_identity(tables.escape, tables.forest, _SEEN_TREE, symbol)
    if count <= _FREQUENT:
        _promote(tables, leaf)
    if count >= _FREQUENT:
        gain = count if count == _FREQUENT else 1
        trees.add(tables.forest, _FREQUENT_TREE, symbol, gain)
        tables.classes[_FREQUENT].weight += gain
        tables.total[0] += gain
    if count <= _FREQUENT + 1:
        _recount(tables, count)
    return symbol


@inline
def _promote(tables: CountClasses, leaf: Record) -> None:
    """Swap a kind with the first of its old class, and move the boundary past it."""
    old_class = tables.classes[leaf.count - 1]
    place = old_class.first_place
    if leaf.count == 1:  # it joins the end of the ranking
        leaf.link, tables.kinds[place].symbol = place, leaf.low
    else:
        other, old_place = tables.ranking[place], tables.kinds[leaf.link].place
        tables.ranking[old_place], tables.kinds[other].place = other, old_place
    tables.ranking[place], tables.kinds[leaf.link].place = leaf.link, place
    old_class.first_place += 1


@inline
def _recount(tables: CountClasses, count: int) -> None:
    """Record that a kind has reached `count`, and weigh anew the classes that this affects."""
    classes = tables.classes
    if count > 1:
        classes[count - 1].kinds -= 1
    if count <= _FREQUENT:
        classes[count].kinds += 1
    for affected in range(max(count - 2, 0), min(count + 1, _FREQUENT)):
        weight = _class_weight(tables, affected)
        tables.total[0] += weight - classes[affected].weight
        classes[affected].weight = weight


@inline
def _class_weight(tables: CountClasses, count: int) -> int:
    kinds, kinds_above = tables.classes[count].kinds, tables.classes[count + 1].kinds
    all_are_seen = at(tables.forest, _SEEN_TREE).kinds > tables.escape.last_symbol
    is_empty = kinds == 0 if count else all_are_seen
    if is_empty or kinds_above < count:
        return count * kinds
    return (count + 1) * (kinds_above + 1)
