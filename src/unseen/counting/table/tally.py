"""Kinds with their counts and positions, outside a table."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from unseen.core import Bytes, Ints
from unseen.counting.table import keys
from unseen.counting.table.tokens import NEWLINE, Tokens
from unseen.kernels.bits import store_word
from unseen.kernels.compile import kernel


class Tally(NamedTuple):
    """`keys.KIND` records, and the text of the long tokens among them."""

    kinds: keys.Kinds
    text: Bytes

    @staticmethod
    def join(tallies: Sequence["Tally"]) -> "Tally":
        """Put tallies that share no kind one after another."""
        if len(tallies) == 1:
            return tallies[0]
        kinds, start, moved = np.concatenate([tally.kinds for tally in tallies]), 0, 0
        for tally in tallies:
            tails = kinds["tail"][start : start + len(tally.kinds)]
            tails -= keys.is_long(tails) * moved
            start, moved = start + len(tally.kinds), moved + len(tally.text)
        return Tally(kinds, np.concatenate([tally.text for tally in tallies]))

    def pieces(self, size: int) -> list["Tally"]:
        """Return views of at most `size` kinds."""
        starts = range(0, len(self.kinds), size)
        return [Tally(self.kinds[start : start + size], self.text) for start in starts]

    def without_zeros(self) -> "Tally":
        """Close the gaps of kinds whose count is 0, in place."""
        return Tally(self.kinds[: _drop_zeros(self.kinds)], self.text)

    def copy(self) -> "Tally":
        return Tally(self.kinds.copy(), self.text.copy())

    def to_lines(self) -> bytes:
        """Join the kinds' tokens with newlines."""
        return self.spell()[0].tobytes()

    def to_strings(self, errors: str) -> list[str]:
        """Decode each kind's token from UTF-8."""
        lines, starts = self.spell()
        strings = str(lines.data, "utf-8", errors).split("\n")
        if len(strings) == len(self.kinds):
            return strings
        bounds = pairwise(starts.tolist())  # some tokens hold a newline themselves
        return [str(lines[start : after - 1].data, "utf-8", errors) for start, after in bounds]

    def to_arrow(self) -> Any:
        """Return the kinds' tokens as an array of Arrow's large binaries."""
        import pyarrow as pa

        buffers = [None, *map(pa.py_buffer, reversed(self.spell(gap=0)))]
        return pa.Array.from_buffers(pa.large_binary(), len(self.kinds), buffers)

    def take(self, indices: Ints) -> "Tally":
        return Tally(self.kinds.take(indices), self.text)

    def spell(self, gap: int = 1) -> tuple[Bytes, Ints]:
        """Join the tokens with one newline or none; add where each starts, and one more would."""
        starts = np.zeros(len(self.kinds) + 1, np.int64)
        _measure_lines(self, gap, starts)
        lines = np.empty(starts[-1] + keys.PADDING, np.uint8)
        _write_lines(self, gap, starts, lines)
        return lines[: max(starts[-1] - gap, 0)], starts

    def respelled(self, tokens: Tokens) -> "Tally":
        """Give kind i the spelling of token i. Kinds that now share one are not yet merged."""
        size = len(tokens.text) + keys.WORD_BYTES * len(self.kinds)
        tally = Tally(self.kinds.copy(), np.empty(size, np.uint8))
        _respell(tally, tokens)
        return tally


@kernel
def _drop_zeros(kinds: keys.Kinds) -> int:
    kept = 0
    for index in range(len(kinds)):
        kinds[np.uint64(kept)] = kinds[index]
        kept += kinds[index]["count"] != 0
    return kept


@kernel
def _measure_lines(tally: Tally, gap: int, starts: Ints) -> None:
    for index, kind in enumerate(tally.kinds):
        if keys.is_long(kind["tail"]):
            length = keys.stored_token(tally.text, kind["tail"])[1]
        else:
            length = keys.short_length(kind["tail"])
        starts[index + 1] = starts[index] + length + gap


@kernel
def _write_lines(tally: Tally, gap: int, starts: Ints, lines: Bytes) -> None:
    for index, kind in enumerate(tally.kinds):
        if keys.is_long(kind["tail"]):
            start, length = keys.stored_token(tally.text, kind["tail"])
            keys.copy_long(tally.text, start, length, lines, starts[index])
        else:
            store_word(lines, starts[index], kind["head"])
            store_word(lines, starts[index] + keys.WORD_BYTES, kind["tail"])
        lines[starts[index + 1] - gap] = NEWLINE


@kernel
def _respell(tally: Tally, tokens: Tokens) -> None:
    place = 0
    for index, kind in enumerate(tally.kinds):
        kind["head"], kind["tail"] = tokens.keys[index]["head"], tokens.keys[index]["tail"]
        if keys.is_long(kind["tail"]):
            start, length = tokens.edges[index, 0], tokens.edges[index, 1] - tokens.edges[index, 0]
            kind["tail"] = keys.store_token(tokens.text, start, length, tally.text, place)
            place += keys.stored_size(length)
