"""Delimited text into blocks. Arrow parses those that are regular, and `csv` the others."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from unseen.core import InputError
from unseen.readers.formats.arrays import Mask, equal_bytes, from_numpy, offsets, one_array
from unseen.readers.formats.cells import Row
from unseen.readers.formats.dialects import Dialect, find_dialect
from unseen.readers.formats.table import Block, RawTable, head_of
from unseen.readers.options import Options
from unseen.readers.sources.decoding import LONGEST_LINE

# The dialect is told from the lines that begin within so many bytes, and from at least so many.
_SNIFFED_BYTES, _LEAST_SNIFFED_LINES = 1 << 16, 4
# What stands below a table is shorter than this, and the last block is never.
_ENDING_BYTES = 1 << 14


@dataclass(frozen=True)
class TextBlock(Block):
    """Whole rows, with regular quotes."""

    text: bytes
    first_line: int
    dialect: Dialect

    def rows(self) -> Iterator[Row]:
        return self.dialect.rows(self.text, self.first_line)

    def columns(self, wanted: list[int], width: int) -> list[Any] | None:
        if self.text.startswith(codecs.BOM_UTF8):  # which Arrow would drop
            return None
        try:
            return self._split(wanted) if self.dialect.count_at else self._parse(wanted, width)
        except pa.ArrowInvalid:  # a row of another width, or a byte that is not UTF-8
            return None

    def last_rows(self) -> list[Row]:
        text, start = self.text, max(len(self.text) - _ENDING_BYTES, 0)
        while start := max(text.rfind(b"\n", 0, start), 0) or max(text.rfind(b"\r", 0, start), 0):
            if not (self.dialect.quoted and text.count(b'"', start) % 2):
                start += 1
                break
        return list(self.dialect.rows(text[start:], self.first_line + count_lines(text[:start])))

    def between(self, first_line: int, end_line: int | None) -> Block:
        text = self.text
        if end_line is not None:
            text = text[: _size_of_lines(text, end_line - self.first_line)]
        if first_line <= self.first_line:
            return replace(self, text=text)
        above = _size_of_lines(text, first_line - self.first_line)
        return replace(self, text=text[above:], first_line=first_line)

    def _parse(self, wanted: list[int], width: int) -> list[Any]:
        names = [*map(str, range(width))]
        chosen = [names[column] for column in wanted]
        quote = self.dialect.quoted and '"'
        table = csv.read_csv(
            pa.BufferReader(self.text),
            csv.ReadOptions(use_threads=False, block_size=len(self.text) + 1, column_names=names),
            csv.ParseOptions(delimiter=self.dialect.separator, quote_char=quote),
            csv.ConvertOptions(
                check_utf8=not self.text.isascii(),
                column_types=dict.fromkeys(chosen, pa.string()),
                include_columns=chosen,
            ),
        )
        return [*map(one_array, table.columns)]

    def _split(self, wanted: list[int]) -> list[Any] | None:
        """Part each line into a count and a label, at its first or its last space."""
        if b"\r" in self.text or b"\t" in self.text:
            return None
        buffers = [None, pa.py_buffer(np.array([0, len(self.text) - 1])), pa.py_buffer(self.text)]
        whole = pa.Array.from_buffers(pa.large_binary(), 1, buffers).cast(pa.large_string())
        lines = pc.ascii_ltrim(pc.split_pattern(whole, "\n").values, " ")
        is_reversed = self.dialect.count_at == "last"
        parts = pc.split_pattern(lines, " ", max_splits=1, reverse=is_reversed).values
        if len(parts) != 2 * len(lines) or (is_reversed and not np.diff(offsets(parts)).all()):
            return None
        return [parts.take(from_numpy(np.arange(column, len(parts), 2))) for column in wanted]


def open_delimited(name: str, chunks: Iterator[bytes], options: Options) -> RawTable:
    """Open a table that comes as chunks of whole lines."""
    start, chunks = _with_start(chunks)
    dialect = find_dialect(start, options.columns, options.separator)
    blocks, ahead = tee(_joined(_blocks(chunks, dialect, name)))
    rows: Iterator[Row] = chain.from_iterable(block.rows() for block in ahead)
    if dialect.exact and dialect.count_at:  # uniq writes no header
        header = ["kinds", "times"] if options.as_ == "profile" else ["count", "item"]
        rows = chain([(0, header)], rows)
    head, first = head_of(rows, name), list(islice(blocks, 2))
    return RawTable(
        name,
        head,
        lambda _: chain(first, blocks),
        is_one_block=len(first) < 2,
        separator=dialect.separator,
        is_named=dialect.exact,
        is_exact=dialect.exact,
    )


def count_lines(text: bytes) -> int:
    """Count line ends: feeds, returns, or both together."""
    parts = [(0, _is_line_end(text))] if b"\r" in text else equal_bytes(text, "\n")
    return sum(int(np.count_nonzero(is_end)) for _, is_end in parts)


def _is_line_end(text: bytes) -> Mask:
    data = np.frombuffer(text, np.uint8)
    is_feed, is_return = data == ord("\n"), data == ord("\r")
    is_return[:-1] &= ~is_feed[1:]
    return is_feed | is_return


def _with_start(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return the first lines, which are the same wherever chunks end, and all the chunks."""
    text = b""
    for chunk in chunks:
        text += chunk
        if len(text) > _SNIFFED_BYTES and count_lines(text) > _LEAST_SNIFFED_LINES:
            break
    lines = max(count_lines(text[:_SNIFFED_BYTES]) + 1, _LEAST_SNIFFED_LINES)
    return text[: _size_of_lines(text, lines)], chain([text], chunks)


def _blocks(chunks: Iterator[bytes], dialect: Dialect, name: str) -> Iterator[TextBlock]:
    line, rest = 1, b""
    for chunk in chain(chunks, [b""]):
        is_last = not chunk or len(rest) > LONGEST_LINE
        text, rest = dialect.regular(rest + chunk, is_last=is_last)
        if text:
            yield TextBlock(text, line, dialect)
        line += count_lines(text)
        if rest and is_last:
            raise InputError(
                f"{name}, line {line}: a quote opens a field, but does not close it. Mend the "
                'line (a quote within quotes is written ""); or, for raw text, add --as words or '
                "--as lines."
            )


def _joined(blocks: Iterator[TextBlock]) -> Iterator[TextBlock]:
    """Join short blocks, so that the last one holds all that stands below the table."""
    full: list[TextBlock] = []
    short: list[TextBlock] = []
    for block in blocks:
        short.append(block)
        if sum(len(one.text) for one in short) > _ENDING_BYTES:
            yield from _as_one(full)
            full, short = short, []
    yield from _as_one(full + short)


def _as_one(blocks: list[TextBlock]) -> list[TextBlock]:
    return [replace(first, text=b"".join(one.text for one in blocks)) for first in blocks[:1]]


def _size_of_lines(text: bytes, lines: int) -> int:
    ends = np.flatnonzero(_is_line_end(text))
    return 0 if lines <= 0 else int(ends[lines - 1]) + 1 if lines <= len(ends) else len(text)
