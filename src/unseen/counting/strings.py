"""Count strings in memory, from a Python list or an Arrow column."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from unseen.core import Counts
from unseen.counting.pipeline import tally_chunks
from unseen.counting.results import to_counts
from unseen.counting.table.tokens import Pieces, Tokens, padded

_BATCH_STRINGS = 1 << 15
# Python remembers a string's hash, so past this mean length a dict is faster than any copy.
_LONGEST_MEAN_LENGTH = 100
_KEEP_SURROGATES = "surrogatepass"


class _NotShortStringsError(Exception):
    """The list cannot be counted as lines."""


def count_short_strings(items: Sequence[Any], ordered: bool) -> Counts | None:
    """Count a list by joining it into lines; or return None, unless all are short one-liners."""

    def join(start: int) -> tuple[bytes, int]:
        batch = items[start : start + _BATCH_STRINGS]
        try:
            joined = "\n".join(batch)
        except TypeError:
            raise _NotShortStringsError from None
        return joined.encode(errors=_KEEP_SURROGATES), len(batch)

    def split(chunk: tuple[bytes, int]) -> Tokens:
        joined, size = chunk
        tokens = Tokens.from_lines(joined)
        if len(tokens.edges) != size:
            raise _NotShortStringsError
        return tokens

    probe = items[:: len(items) // 100 + 1]
    if set(map(type, probe)) != {str} or sum(map(len, probe)) > _LONGEST_MEAN_LENGTH * len(probe):
        return None
    try:
        return _count(map(join, range(0, len(items), _BATCH_STRINGS)), split, ordered)
    except _NotShortStringsError:
        return None


def count_arrow_strings(column: Any, ordered: bool) -> Counts:
    """Count a chunked array of Arrow's large strings that holds no null."""
    batches = (
        chunk.slice(start, _BATCH_STRINGS)
        for chunk in column.chunks
        for start in range(0, len(chunk), _BATCH_STRINGS)
    )
    return _count(batches, arrow_tokens, ordered)


def arrow_tokens(batch: Any) -> Tokens:
    """Make tokens of an Arrow array of strings or binaries, large or not, that holds no null."""
    return Tokens.cut(*arrow_pieces(batch))


def arrow_pieces(batch: Any) -> Pieces:
    _, offset_buffer, text = batch.buffers()
    width = np.int64 if str(batch.type).startswith("large") else np.int32
    offsets = np.frombuffer(offset_buffer, width, batch.offset + len(batch) + 1)[batch.offset :]
    edges = np.stack([offsets[:-1], offsets[1:]], axis=1, dtype=np.int64) - offsets[0]
    return Pieces(padded(memoryview(text or b"")[offsets[0] : offsets[-1]]), edges)


def _count(chunks: Iterable[Any], split: Any, ordered: bool) -> Counts:
    tallied = tally_chunks(chunks, split)
    return to_counts(tallied, lambda tally: tally.to_strings(_KEEP_SURROGATES), ordered=ordered)
