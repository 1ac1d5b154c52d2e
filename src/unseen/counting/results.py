"""Make `Counts` or a `Profile` of tallies that share no kind."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from unseen.core import Counts, Ints, Origin, Positions, Profile, Recording, Spans, map_on_threads
from unseen.counting.pipeline import Tallied
from unseen.counting.table.keys import Kinds
from unseen.counting.table.tally import Tally
from unseen.kernels.compile import kernel

_Sample = TypeVar("_Sample", Counts, Profile)

#: Makes the labels of a tally's kinds: a list, or an array.
Labeller = Callable[[Tally], Any]

# Summaries are made of this many kinds at a time, so that their scratch arrays stay small.
_PIECE_KINDS = 1 << 18


def to_counts(
    tallied: Tallied, labeller: Labeller, *, ordered: bool, origin: Origin | None = None
) -> Counts:
    """List the kinds in order of first appearance. Labels are made when first asked for."""
    tallies = tallied.in_memory or list(tallied.map(Tally.copy))
    firsts = np.concatenate([np.empty(0, np.int64), *(tally.kinds["first"] for tally in tallies)])
    order = np.argsort(firsts, kind="stable")  # quick on sorted runs, as these are
    firsts[order] = np.arange(len(order))
    ranks = np.split(firsts, np.cumsum([len(tally.kinds) for tally in tallies[:-1]], dtype=int))

    def labels() -> Any:
        made = [labeller(tally) for tally in tallies]
        arrays = [m if isinstance(m, np.ndarray) else np.fromiter(m, object, len(m)) for m in made]
        return np.concatenate(arrays)[order] if arrays else []

    counts, first, last = np.empty((3, len(order)), np.int64)
    threads = tallied.threads if len(order) > _PIECE_KINDS else 1
    jobs = zip((tally.kinds for tally in tallies), ranks, strict=False)
    list(map_on_threads(lambda job: _place(*job, counts, first, last), jobs, threads))
    positions = Positions(first, last, tallied.repeats) if ordered else None
    return _recorded(Counts.adopt(labels, counts, positions, origin), tallied)


def to_profile(tallied: Tallied, *, ordered: bool, origin: Origin | None = None) -> Profile:
    """Summarise tally by tally, so that memory does not follow the number of kinds."""

    def summarise(kinds: Kinds) -> tuple[Profile, Spans | None]:
        counts, positions = kinds["count"], Positions(kinds["first"], kinds["last"], repeats=0)
        spans = Spans.from_positions(counts, positions, tallied.n) if ordered else None
        return Profile.from_counts(counts), spans

    def summarise_pieces(tally: Tally) -> list[tuple[Profile, Spans | None]]:
        return [summarise(piece.kinds) for piece in tally.pieces(_PIECE_KINDS)]

    kinds_by_count: Counter[int] = Counter()
    kinds, items = np.zeros((2, Spans.SLICES, Spans.SLICES), np.int64)
    if tallied.in_memory:
        summaries: Iterator[Any] = map_on_threads(
            summarise_pieces, tallied.in_memory, tallied.threads
        )
    else:
        summaries = tallied.map(summarise_pieces)
    for profile, spans in chain.from_iterable(summaries):
        kinds_by_count.update(profile.to_dict())  # pieces share no kind, so here profiles do add
        if spans:
            kinds += spans.kinds
            items += spans.items
    all_spans = Spans(kinds, items, tallied.repeats) if ordered and tallied.n else None
    return _recorded(Profile(kinds_by_count, spans=all_spans, origin=origin), tallied)


def _recorded(sample: _Sample, tallied: Tallied) -> _Sample:
    return sample.with_recording(Recording(reads=tallied.reads)) if tallied.reads else sample


@kernel
def _place(kinds: Kinds, ranks: Ints, counts: Ints, first: Ints, last: Ints) -> None:
    for index, kind in enumerate(kinds):
        rank = np.uint64(ranks[index])
        counts[rank], first[rank], last[rank] = kind["count"], kind["first"], kind["last"]
