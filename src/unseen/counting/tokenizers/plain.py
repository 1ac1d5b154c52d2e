"""The tokenizers that keep items as they are written: lines, fields, chars and bytes."""

import re
from typing import Any

import numpy as np

from unseen.counting.table.tally import Tally
from unseen.counting.table.tokens import KEEP_STRAYS, Pieces, padded
from unseen.counting.tokenizers.base import Tokenizer, whole_lines
from unseen.counting.tokenizers.edges import FIELD_SEPARATORS, cut_fields, cut_lines
from unseen.counting.tokenizers.utf8 import code_points, is_continuation

_FIELD_BYTES = bytes(range(256)).translate(None, FIELD_SEPARATORS)
_STRAY = re.compile("[\udc80-\udcff]")


class Lines(Tokenizer):
    name = "lines"
    separator = b"\n"

    def whole_items(self, data: bytes) -> int:
        return whole_lines(data)

    def cut(self, chunk: bytes) -> Pieces:
        return cut_lines(padded(chunk))


class Fields(Tokenizer):
    name = "fields"

    def whole_items(self, data: bytes) -> int:
        return len(data.rstrip(_FIELD_BYTES))

    def cut(self, chunk: bytes) -> Pieces:
        return cut_fields(padded(chunk))


class ByteValues(Tokenizer):
    """Single bytes are counted as integers, which is quicker than as pieces of text."""

    name = "bytes"
    reads_text = False
    separator = b""

    def whole_items(self, data: bytes) -> int:
        return len(data)

    def cut(self, chunk: bytes) -> Pieces:
        starts = np.arange(len(chunk))
        return Pieces(padded(chunk), np.column_stack([starts, starts + 1]))

    def split(self, chunk: bytes) -> np.ndarray[Any, Any]:
        return np.frombuffer(chunk, np.uint8)

    def labels(self, tally: Tally) -> list[Any]:
        return self._label(tally.kinds["head"])

    def items(self, chunk: bytes) -> list[Any]:
        return self._label(self.split(chunk))

    def _label(self, codes: np.ndarray[Any, Any]) -> list[Any]:
        return codes.tolist()


class Chars(ByteValues):
    name = "chars"
    reads_text = True

    def cut(self, chunk: bytes) -> Pieces:
        if not chunk.isascii():
            chunk = _STRAY.sub("\ufffd", chunk.decode(errors=KEEP_STRAYS)).encode()
        text = padded(chunk)
        bounds = np.flatnonzero(~is_continuation(text[: len(chunk) + 1]))
        return Pieces(text, np.column_stack([bounds[:-1], bounds[1:]]))

    def split(self, chunk: bytes) -> np.ndarray[Any, Any]:
        return super().split(chunk) if chunk.isascii() else code_points(chunk)

    def _label(self, codes: np.ndarray[Any, Any]) -> list[Any]:
        return list(map(chr, codes.tolist()))
