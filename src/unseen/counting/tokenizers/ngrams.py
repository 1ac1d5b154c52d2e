"""Runs of n items, and items by sentence, on top of any other tokenizer."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from unseen.counting.table.tally import Tally
from unseen.counting.table.tokens import Pieces, join
from unseen.counting.tokenizers.base import Tokenizer, Wrapper
from unseen.counting.tokenizers.edges import with_line_ends
from unseen.counting.tokenizers.patterns import Matches
from unseen.counting.tokenizers.utf8 import is_continuation

_NAMES = {2: "bigrams", 3: "trigrams"}
# The last items of a chunk are first sought in this many bytes.
_TAIL_BYTES = 256


class _Overlapping(NamedTuple):
    """A chunk, and the n - 1 items before it."""

    before: list[bytes]
    text: bytes


class Ngrams(Wrapper):
    """Each run of `n` items. Runs cross line ends, but not the end of a file."""

    def __init__(self, inner: Tokenizer, n: int) -> None:
        super().__init__(inner)
        self._n = n
        self._tail_cutter = deepcopy(inner)  # so that notes do not count a tail twice
        singular = "match" if isinstance(inner, Matches) else inner.name.removesuffix("s")
        self.name = f"{singular} {_NAMES.get(n, f'{n}-grams')}"

    def whole_items(self, data: bytes) -> int:
        return self.inner.whole_items(data)

    def chunks(self, blocks: Iterable[bytes], name: str) -> Iterator[_Overlapping]:
        before: list[bytes] = []
        for chunk in super().chunks(blocks, name):
            yield _Overlapping(before, chunk)
            before = (before + self._last_items(chunk))[1 - self._n :]

    def cut(self, chunk: _Overlapping) -> Pieces:
        """Join the items once; the n-grams are overlapping pieces of that text."""
        separator = self.inner.separator
        text, starts = join([Pieces.of(chunk.before), self.inner.cut(chunk.text)], separator)
        stops = starts[self._n :] - len(separator)
        return Pieces(text, np.column_stack([starts[: len(stops)], stops]))

    def respell(self, tally: Tally) -> Tally:
        return self.inner.respell(tally)

    def labels(self, tally: Tally) -> list[Any]:
        if isinstance(self.inner, Matches):
            return [label.replace(" ", "␣").replace("\n", " ") for label in super().labels(tally)]
        if self.reads_text:
            return super().labels(tally)
        text, starts = tally.spell()
        values = text.tolist()
        return [" ".join(map(str, values[a : b - 1])) for a, b in pairwise(starts.tolist())]

    def _last_items(self, chunk: bytes) -> list[bytes]:
        size = _TAIL_BYTES
        while True:
            start = max(len(chunk) - size, 0)
            while start and is_continuation(chunk[start]):
                start -= 1
            text, edges = self._tail_cutter.cut(chunk[self.whole_items(chunk[:start]) :])
            if len(edges) >= self._n - 1 or not start:
                return Pieces(text, edges[1 - self._n :]).to_list()
            size *= 8


class Sentences(Wrapper):
    r"""The items of each line, and then the token "\n". Empty lines are kept."""

    def whole_items(self, data: bytes) -> int:
        return data.rfind(b"\n") + 1

    def cut(self, chunk: bytes) -> Pieces:
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n")
        if chunk and not chunk.endswith(b"\n"):
            chunk += b"\n"
        return with_line_ends(self.inner.cut_respelled(chunk))
