"""The matches of a regular expression, as `grep -o` prints them."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from unseen.core import Bytes, InputError, Ints
from unseen.counting.table.keys import PADDING
from unseen.counting.table.tokens import KEEP_STRAYS, Pieces, padded
from unseen.counting.tokenizers.base import Tokenizer, whole_lines
from unseen.counting.tokenizers.edges import cut_lines
from unseen.counting.tokenizers.utf8 import CODE_POINTS, FIRST_NON_ASCII, decode_char, is_stray
from unseen.kernels.compile import kernel

# A pattern such as \w+ or [^,]+, whose matches are the runs of one class of characters.
_RUN_OF_A_CLASS = re.compile(r"(\\[wWdDsS]|\[\^?+\]?+([^\]\\]|\\.)*\])\+")
# Python reads the stray byte b as the code point 0xDC00 + b.
_STRAY_OFFSET = 0xDC00


class Matches(Tokenizer):
    """The matches within each line, as they are written. Empty ones are skipped."""

    name = "matches"
    separator = b"\n"

    def __init__(self, pattern: str | re.Pattern[str]) -> None:
        if not isinstance(getattr(pattern, "pattern", pattern), str):
            raise InputError(f"The pattern must be a string, not {pattern!r}.")
        try:
            self._regex = re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise InputError(
                f"The pattern {pattern!r} is not a regular expression: {error}. "
                "Write it as for Python's re module."
            ) from None

    def whole_items(self, data: bytes) -> int:
        return whole_lines(data)

    def cut(self, chunk: bytes) -> Pieces:
        if not _RUN_OF_A_CLASS.fullmatch(self._regex.pattern):
            return cut_lines(padded(self._find(chunk).encode(errors=KEEP_STRAYS)))
        text, edges = padded(chunk), np.empty(len(chunk) + 2, np.int64)
        members = self._ascii_members if chunk.isascii() else self._all_members
        return Pieces(text, edges[: _run_edges(text, members, edges)].reshape(-1, 2))

    def _find(self, chunk: bytes) -> str:
        """Keep each line's end, and in place of its text put its matches, parted by CR."""
        find: Callable[[str], Iterable[str]] = self._regex.findall
        if self._regex.groups or b"\r" in chunk:
            find = self._find_whole
        lines = chunk.decode(errors=KEEP_STRAYS).split("\n")
        return "\n".join(map("\r".join, map(find, lines)))

    def _find_whole(self, text: str) -> list[str]:
        """As `findall`, which would give groups in place of matches, and not stop at CR."""
        return [match[0] for line in text.split("\r") for match in self._regex.finditer(line)]

    @cached_property
    def _ascii_members(self) -> Bytes:
        return self._members(FIRST_NON_ASCII)

    @cached_property
    def _all_members(self) -> Bytes:
        return self._members(CODE_POINTS)

    def _members(self, codes: int) -> Bytes:
        """Ask the pattern itself which of the first code points are in its class."""
        chars = np.arange(codes, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
        members = np.zeros(codes, np.uint8)
        for match in self._regex.finditer(chars):
            members[match.start() : match.end()] = 1
        members[list(b"\r\n")] = 0
        return members


@kernel
def _run_edges(text: Bytes, members: Bytes, edges: Ints) -> int:
    place = found = was_inside = 0
    while place < len(text) - PADDING:
        code, size = decode_char(text, place)
        if is_stray(code, size):
            code = _STRAY_OFFSET + text[place]
        is_inside = members[np.uint64(code)]
        edges[np.uint64(found)] = place  # kept only if it is an edge, which spares a branch
        found += is_inside != was_inside
        place, was_inside = place + size, is_inside
    edges[found] = place
    return found + was_inside
