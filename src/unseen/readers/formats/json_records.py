"""JSON Lines, and other JSON that is a list of records or of counts."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, tee
from typing import Any

import pyarrow as pa

from unseen.core import InputError
from unseen.readers.formats.arrays import from_texts, one_array
from unseen.readers.formats.cells import Row
from unseen.readers.formats.delimited import count_lines
from unseen.readers.formats.numbers import NO_NUMBER, classify
from unseen.readers.formats.table import HEAD_ROWS, Block, RawTable, head_of, table_of_rows
from unseen.readers.options import Options
from unseen.readers.sources.decoding import SPELL_STRAYS

#: The line that a record starts on, and the record.
Record = tuple[int, dict[str, Any]]

_START = re.compile(rb'\s*(\[\s*)?\{\s*("|\})')
_LINES = re.compile(rb"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
# What stands between records: line ends, or the commas and brackets of one list.
_BETWEEN = re.compile(r"[\s,\[\]\x1e]*")
# Numbers keep the spelling that they have in the file.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda name: None if name == "NaN" else name
)
# Filling in absent keys may make a table this many times larger, and this many cells more.
_MOST_PADDING, _FREE_CELLS = 20, 10**7


@dataclass(frozen=True)
class _LinesBlock(Block):
    name: str
    text: bytes
    first_line: int
    keys: list[str]

    def records(self) -> Iterator[Record]:
        return _records(self.text.decode(errors=SPELL_STRAYS), self.name, self.first_line)

    def columns(self, wanted: list[int], width: int) -> list[Any]:
        keys = [self.keys[column] for column in wanted]
        with suppress(ValueError, RecursionError, pa.ArrowException):
            return self._parse(keys)
        records = [record for _, record in self.records()]
        return [from_texts(_text(record.get(key)) for record in records) for key in keys]

    def line_of(self, row: int) -> int:
        return next(islice(self.records(), row, None))[0]

    def _parse(self, keys: list[str]) -> list[Any]:
        """Let Arrow read keys that hold only texts, or only whole numbers."""
        from pyarrow.json import ParseOptions, ReadOptions, read_json

        first = dict(json.loads(self.text[: self.text.find(b"\n")]))
        types = {k: pa.int64() if isinstance(first.get(k), int) else pa.string() for k in keys}
        table = read_json(
            pa.BufferReader(self.text),
            ReadOptions(use_threads=False, block_size=len(self.text) + 1),
            ParseOptions(pa.schema(types), unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)
        return [one_array(table[key]) for key in keys]


def is_json(start: bytes) -> bool:
    """Whether a text starts as JSON records do."""
    return bool(_START.match(start))


def is_json_lines(start: bytes) -> bool:
    """Whether each record has a line to itself."""
    return bool(_LINES.match(start))


def open_json_lines(name: str, chunks: Iterator[bytes], options: Options) -> RawTable:
    """Open records whose columns the user has named. Those keys may first occur late."""
    keys: list[str] = []

    def numbered() -> Iterator[_LinesBlock]:
        line = 1
        for chunk in chunks:
            yield _LinesBlock(name, chunk, line, keys)
            line += count_lines(chunk)

    blocks, ahead = tee(numbered())
    records = list(islice(chain.from_iterable(block.records() for block in ahead), HEAD_ROWS))
    keys += _keys(records)
    if len(records) == HEAD_ROWS:
        known = {key.casefold() for key in keys}
        keys += [name for name in options.named_columns if name.casefold() not in known]
    head, first = head_of(_rows(keys, records), name), list(islice(blocks, 2))
    return RawTable(name, head, lambda _: chain(first, blocks), len(first) < 2, ",", is_named=True)


def open_json(name: str, text: str, options: Options) -> RawTable:
    """Open a whole document, and make a column of each key."""
    records = list(_records(text, name))
    is_open = len(records) == 1 and not (options.columns or options.samples)
    if listed := _listed_in(records[0][1]) if is_open else None:
        records = list(enumerate(listed, 1))
    keys = _keys(records)
    if options.counts_rows:
        named = {name.casefold() for name in options.named_columns}
        if len(keys) > HEAD_ROWS:
            keys = [key for key in keys if key.casefold() in named]
    cells = sum(len(record) for _, record in records)
    if len(keys) * len(records) > _MOST_PADDING * cells + _FREE_CELLS:
        raise InputError(
            f"{name} has {len(keys):,} different keys, of which each record has few. "
            "Name the key that holds the items with --column."
        )
    details = {"is_exact": True} if listed else {"separator": ","}
    return table_of_rows(name, list(_rows(keys, records)), is_named=True, **details)


def _keys(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(key for _, record in records for key in record))


def _rows(keys: list[str], records: Iterable[Record]) -> Iterator[Row]:
    yield 0, keys
    for line, record in records:
        yield line, [_text(record.get(key)) for key in keys]


def _listed_in(document: dict[str, Any]) -> list[dict[str, Any]] | None:
    """Make records of one object: of counts by label, of those by sample, or around a list."""
    values = list(document.values())
    if all(isinstance(value, str) and classify(value) != NO_NUMBER for value in values):
        return [{"item": label, "count": count} for label, count in document.items()]
    if all(isinstance(value, dict) for value in values):
        return [
            {"sample": sample, "label": label, "count": count}
            for sample, counts in document.items()
            for label, count in (counts or {"": "0"}).items()
        ]
    rows: list[Any] = values[0] if len(values) == 1 and isinstance(values[0], list) else [None]
    if not all(isinstance(row, dict) for row in rows):
        return None
    if not all(isinstance(row.get("profile"), dict) for row in rows):
        return rows
    return [  # from unseen profile --json
        {"sample": row.get("name"), "times": times, "kinds": kinds, **_extent(row)}
        for row in rows
        for times, kinds in (row["profile"] or {"0": "0"}).items()
    ]


def _extent(row: dict[str, Any]) -> dict[str, Any]:
    return {key: row[key] for key in ("units", "reads") if key in row}


def _text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _records(text: str, name: str, first_line: int = 1) -> Iterator[Record]:
    """Yield each record with the line that it starts on."""
    line, counted, end = first_line, 0, 0
    while (start := _BETWEEN.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted, start)
        counted = start
        try:
            record, end = _DECODER.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            record = getattr(error, "msg", "nested too deeply")
        if not isinstance(record, dict):
            raise InputError(
                f"{name}, line {line}: not a JSON object ({record}): "
                f"{text[start : start + 80].splitlines()[0]}\nMend or remove the line."
            )
        yield line, record
