"""Kinds as tables of labels and counts: by sample, commonest first, then by first appearance."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from unseen.core import Ints, Table, scratch_folder

# Rows of a table at a time. Few, since labels may be long and are copied on the way.
_TABLE_ROWS = 1 << 12
# The thousand parts of a spill are stored in pages, of which so many are merged at once.
_PAGE_ROWS, _MERGED_PAGES = 128, 1024


class Part(NamedTuple):
    """Some of the kinds, and a function that makes the labels of a few of them."""

    samples: Ints
    counts: Ints
    first: Ints
    labels: Callable[[Ints], list[Any]]


def ranked(parts: Iterable[Part], *, has_spilled: bool) -> Iterator[tuple[int, Table]]:
    """Yield short tables, each of one sample. There is one part, unless counting has spilled."""
    for part, order in _merged(parts) if has_spilled else ((p, _order(p)) for p in parts):
        for rows in (order[at : at + _TABLE_ROWS] for at in range(0, len(order), _TABLE_ROWS)):
            samples, counts, labels = part.samples[rows], part.counts[rows], part.labels(rows)
            for start, stop in pairwise([0, *np.flatnonzero(np.diff(samples)) + 1, len(rows)]):
                table = Table({"label": labels[start:stop], "count": counts[start:stop]})
                yield int(samples[start]), table


def _order(part: Part) -> Ints:
    return np.lexsort((part.first, -part.counts, part.samples))


def _merged(parts: Iterable[Part]) -> Iterator[tuple[Part, Ints]]:
    """Sort on disk. Pages are read by their first kinds, so all that precedes one is at hand."""
    with scratch_folder() as folder, (folder / "kinds").open("w+b") as file:
        pages = sorted(page for part in parts for page in _stored(part, file))
        numbers, labels = np.zeros((0, 3), np.int64), list[Any]()
        for start in range(0, len(pages), _MERGED_PAGES):
            read = [numbers]
            for *_, place, size in pages[start : start + _MERGED_PAGES]:
                last_page = len(labels)
                file.seek(place)
                stored, texts = marshal.loads(file.read(size))
                read.append(np.frombuffer(stored, np.int64).reshape(-1, 3))
                labels += texts
            numbers = np.concatenate(read)
            samples, counts, first = numbers.T
            part = Part(samples, counts, first, partial(_taken, labels))
            order = _order(part)
            is_last = start + _MERGED_PAGES >= len(pages)
            final = len(order) if is_last else int((order == last_page).argmax())
            yield part, order[:final]
            numbers, labels = numbers[order[final:]], _taken(labels, order[final:])


def _stored(part: Part, file: BinaryIO) -> Iterator[tuple[int, ...]]:
    """Write a part in sorted pages. Yield the rank of each one's first kind, its place and size."""
    order = _order(part)
    numbers, labels = np.column_stack(part[:3]).astype(np.int64)[order], part.labels(order)
    for start in range(0, len(order), _PAGE_ROWS):
        page = slice(start, start + _PAGE_ROWS)
        sample, count, first = numbers[start].tolist()
        stored = marshal.dumps((numbers[page].tobytes(), labels[page]))
        yield sample, -count, first, file.tell(), file.write(stored)


def _taken(labels: list[Any], rows: Ints) -> list[Any]:
    return [labels[row] for row in rows.tolist()]
