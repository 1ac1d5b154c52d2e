"""Make `Counts` or a `Profile` of merged tallies."""

from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from unseen.core import Counts, Ints, Origin, Positions, Profile, Recording, Spans
from unseen.counting.pipeline import Tallied
from unseen.counting.table.keys import Kinds
from unseen.counting.table.tally import Tally

_Sample = TypeVar("_Sample", Counts, Profile)

#: Makes the labels of a tally's kinds: a list, or an array.
Labeller = Callable[[Tally], Any]

# Summaries are made of this many kinds at a time, so that their scratch arrays stay small.
_PIECE_KINDS = 1 << 18


def to_counts(
    tallied: Tallied, labeller: Labeller, *, ordered: bool, origin: Origin | None = None
) -> Counts:
    """List the kinds in order of first appearance. Labels are made when first asked for."""
    tally = tallied.in_memory or Tally.join(tallied.map(Tally.copy))
    order = np.argsort(tally.kinds["first"], kind="stable")  # quick on sorted runs, as these are

    def column(field: str) -> Ints:
        return tally.kinds[field][order]

    def labels() -> Any:
        made = labeller(tally)
        return (made if isinstance(made, np.ndarray) else np.array(made, object))[order]

    positions = Positions(column("first"), column("last"), tallied.repeats) if ordered else None
    return _recorded(Counts.adopt(labels, column("count"), positions, origin), tallied)


def to_profile(tallied: Tallied, *, ordered: bool, origin: Origin | None = None) -> Profile:
    """Summarise tally by tally, so that memory does not follow the number of kinds."""

    def summarise(kinds: Kinds) -> tuple[Profile, Spans | None]:
        counts, positions = kinds["count"], Positions(kinds["first"], kinds["last"], repeats=0)
        spans = Spans.from_positions(counts, positions, tallied.n) if ordered else None
        return Profile.from_counts(counts), spans

    def summarise_pieces(tally: Tally) -> list[tuple[Profile, Spans | None]]:
        pieces = np.array_split(tally.kinds, len(tally.kinds) // _PIECE_KINDS + 1)
        return list(map(summarise, pieces))

    kinds_by_count: Counter[int] = Counter()
    kinds, items = np.zeros((2, Spans.SLICES, Spans.SLICES), np.int64)
    for profile, spans in chain.from_iterable(tallied.map(summarise_pieces)):
        kinds_by_count.update(profile.to_dict())  # pieces share no kind, so here profiles do add
        if spans:
            kinds += spans.kinds
            items += spans.items
    all_spans = Spans(kinds, items, tallied.repeats) if ordered and tallied.n else None
    return _recorded(Profile(kinds_by_count, spans=all_spans, origin=origin), tallied)


def _recorded(sample: _Sample, tallied: Tallied) -> _Sample:
    return sample.with_recording(Recording(reads=tallied.reads)) if tallied.reads else sample
