"""A batch of tokens: pieces of an array of bytes."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from unseen.core import Bytes, Ints
from unseen.counting.table import keys
from unseen.kernels.bits import load_word, store_word
from unseen.kernels.compile import kernel

NEWLINE = ord("\n")
#: Turns a stray byte into a lone surrogate and back, so that lines that differ in one stay apart.
KEEP_STRAYS = "surrogateescape"


class Pieces(NamedTuple):
    """Piece i is ``text[edges[i, 0]:edges[i, 1]]``. The text is `padded`."""

    text: Bytes
    edges: Ints

    @classmethod
    def of(cls, pieces: Sequence[bytes]) -> Self:
        bounds = np.cumsum([0, *map(len, pieces)])
        return cls(padded(b"".join(pieces)), np.column_stack([bounds[:-1], bounds[1:]]))

    def to_list(self) -> list[bytes]:
        text = self.text.tobytes()
        return [text[start:stop] for start, stop in self.edges.tolist()]


class Tokens(NamedTuple):
    """`Pieces` that are ready to be counted: the key of piece i is ``keys[i]``."""

    text: Bytes
    edges: Ints
    keys: np.ndarray[Any, Any]

    @classmethod
    def cut(cls, text: Bytes, edges: Ints) -> Self:
        """Cut tokens from text that ends with `keys.PADDING` spare bytes."""
        tokens = cls(text, edges, np.empty(len(edges), keys.KEY))
        _make_keys(tokens, keys.SEED)
        return tokens

    @classmethod
    def from_lines(cls, joined: bytes) -> Self:
        """Cut at each newline. Unlike the lines of a file, empty ones are kept."""
        text = padded(joined)
        text[len(joined)] = NEWLINE
        stops = np.flatnonzero(text == NEWLINE)
        edges = np.empty((len(stops), 2), np.int64)
        edges[0, 0], edges[1:, 0], edges[:, 1] = 0, stops[:-1] + 1, stops
        return cls.cut(text, edges)

    @classmethod
    def from_strings(cls, strings: Sequence[str]) -> Self:
        return cls.cut(*Pieces.of([string.encode(errors=KEEP_STRAYS) for string in strings]))

    def first(self, size: int) -> Self:
        return self._replace(edges=self.edges[:size], keys=self.keys[:size])

    def token(self, index: int) -> bytes:
        start, stop = self.edges[index]
        return self.text[start:stop].tobytes()


def padded(*data: bytes | memoryview | Bytes) -> Bytes:
    """Copy bytes, one lot after another, into an array that ends with `keys.PADDING` zeros."""
    return np.concatenate([np.frombuffer(lot, np.uint8) for lot in (*data, bytes(keys.PADDING))])


def join(batches: Sequence[Pieces], separator: bytes) -> tuple[Bytes, Ints]:
    """Put a separator, of one byte or none, after each piece.

    Return the padded text, and where each piece starts in it, and where one more would.
    """
    starts = np.zeros(sum(len(edges) for _, edges in batches) + 1, np.int64)
    size = sum(int((edges[:, 1] - edges[:, 0]).sum()) for _, edges in batches)
    joined = np.empty(size + len(starts) + keys.PADDING, np.uint8)
    done = 0
    for pieces in batches:
        _join(pieces, int.from_bytes(separator), len(separator), joined, starts[done:])
        done += len(pieces.edges)
    return joined, starts


@kernel
def _make_keys(tokens: Tokens, seed: int) -> None:
    for index in range(len(tokens.edges)):
        start, stop = tokens.edges[index, 0], tokens.edges[index, 1]
        head, tail = keys.token_key(tokens.text, start, stop - start, seed)
        key = tokens.keys[index]
        key["head"], key["tail"], key["hash"] = head, tail, keys.hash_key(head, tail, seed)


@kernel
def _join(pieces: Pieces, separator: int, gap: int, joined: Bytes, starts: Ints) -> None:
    place = starts[0]
    for index in range(len(pieces.edges)):
        start, length = pieces.edges[index, 0], pieces.edges[index, 1] - pieces.edges[index, 0]
        for offset in range(0, length, keys.WORD_BYTES):
            store_word(joined, place + offset, load_word(pieces.text, start + offset))
        joined[np.uint64(place + length)] = separator
        place += length + gap
        starts[index + 1] = place
