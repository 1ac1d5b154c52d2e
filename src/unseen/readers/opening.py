"""Open a table: all of a small one, or the start of a large one, and decide how to read it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedReader, BytesIO, RawIOBase
from typing import Any, NamedTuple

from unseen.core import InputError, Origin, available_memory
from unseen.readers.encoding import UTF8, decode
from unseen.readers.options import Options
from unseen.readers.sources import Source
from unseen.readers.tables.cells import Cells
from unseen.readers.tables.formats import Format, find_format, parquet_cells, read_cells, text_cells
from unseen.readers.tables.grid import Grid, find_grid
from unseen.readers.tables.labels import Spellings
from unseen.readers.tables.layouts import find_plan
from unseen.readers.tables.plans import Records

#: Up to this size, Python reads a table faster than compiled code can be loaded.
SMALL_BYTES = 4 << 20
#: The same for rows that are parsed already.
SMALL_ROWS = 50_000

# The start of a large table is at least this long, which shows its header and its layout.
_START_BYTES = 1 << 15
_START_ROWS = 300
# A table in memory takes up to this many times the size of its text.
_MEMORY_PER_BYTE = 20


class Opened(NamedTuple):
    """A table's cells, or its first ones."""

    name: str
    format: Format
    cells: Cells
    #: What to scan for all the rows: a Source, a Parquet file or an Arrow table. None if whole.
    rest: Any = None

    @property
    def is_whole(self) -> bool:
        return self.rest is None


class LongTable(NamedTuple):
    """A table whose rows are records."""

    opened: Opened
    grid: Grid
    plan: Records
    reading: str


def open_file(source: Source, options: Options, stack: ExitStack, small: int) -> Opened:
    """Read a file whole if it has at most `small` bytes. `stack` keeps a pipe open."""
    with ExitStack() as here:
        stream = here.enter_context(source.open())
        data = stream.read(SMALL_BYTES + 1)
        rest = source
        if source.size is None:
            rest = _Resumed(source.name, None, start=data, stream=stream)
            stack.push(here.pop_all())
    name, is_small = source.name, len(data) <= max(min(small, SMALL_BYTES), _START_BYTES)
    form = find_format(data, name, options)
    if form.name == "parquet":
        return _open_parquet(rest, form, data, SMALL_ROWS if is_small else _START_ROWS)
    if is_small or form.name == "workbook":
        whole = data if len(data) <= SMALL_BYTES else _read_all(rest)
        return Opened(name, form, read_cells(whole, form, name, options))
    start = _first_rows(data, form)
    if start is None:
        return Opened(name, form, read_cells(_read_all(rest), form, name, options))
    return Opened(name, form, text_cells(start, form, name, options), rest)


def open_frame(table: Any, name: str) -> Opened:
    """Open an Arrow table."""
    from unseen.readers.tables.arrow_cells import arrow_cells

    if len(table) <= SMALL_ROWS:
        return Opened(name, Format("frame"), arrow_cells(table, name))
    return Opened(name, Format("frame"), arrow_cells(table.slice(0, _START_ROWS), name), table)


def plan_reading(opened: Opened, options: Options) -> tuple[Opened, Grid, Any, str]:
    """Find the table and its plan. Only records can be scanned, so other tables are read whole."""
    grid = find_grid(opened.cells, options, is_whole=opened.is_whole)
    plan, reading = find_plan(grid, options)
    is_scanned = isinstance(plan, Records) and plan.units is None and options.units != "first"
    if opened.is_whole or is_scanned:
        if opened.format.encoding != UTF8:
            reading += f" ({opened.format.encoding})"
        return opened, grid, plan, reading
    name, form, _, rest = opened
    if form.name == "frame":
        from unseen.readers.tables.arrow_cells import arrow_cells

        cells = arrow_cells(rest, name)
    elif form.name == "parquet":
        cells = parquet_cells(rest, name)[0]
    else:
        cells = read_cells(_read_all(rest), form, name, options)
    return plan_reading(Opened(name, form, cells), options)


def pooled_origin(tables: list[LongTable], notes: list[list[str]], spellings: Spellings) -> Origin:
    """Say how several tables were read as one, given the notes on each."""
    named = [
        f"{table.opened.name}: {note}" if len(tables) > 1 else note
        for table, own in zip(tables, notes, strict=True)
        for note in own
    ]
    return Origin(tables[0].reading, notes=(*named, *spellings.notes()))


def _open_parquet(source: Source, form: Format, start: bytes, small: int) -> Opened:
    import pyarrow as pa

    is_plain = False
    if source.path and source.size is not None:
        with source.path.open("rb") as stored:
            is_plain = start.startswith(stored.read(4))
    # Parquet is read from its end, so a pipe or a compressed file must be held in memory.
    file = (
        str(source.path.absolute())
        if source.path and is_plain
        else pa.py_buffer(_read_all(source, 2))
    )
    cells, is_whole = parquet_cells(file, source.name, small, _START_ROWS)
    return Opened(source.name, form, cells, None if is_whole else file)


def _first_rows(data: bytes, form: Format) -> str | None:
    """Return whole rows from the start of a text; None if it does not divide into lines."""
    size = _START_BYTES
    while (
        size < len(data) and data.count(b"\n", 0, size) + data.count(b"\r", 0, size) < _START_ROWS
    ):
        size *= 2
    text = decode(data[:size], form.encoding)
    if form.name == "json" and not text.lstrip().partition("\n")[0].rstrip().endswith("}"):
        return None
    end = len(text)
    for _ in range(_START_ROWS):
        end = max(text.rfind("\n", 0, end), text.rfind("\r", 0, end), 0)
        if not (form.dialect and form.dialect.quoted and text.count('"', 0, end) % 2):
            break
    return text[:end] if text.count("\n", 0, end) + text.count("\r", 0, end) > 2 else None


def _read_all(source: Source, memory_per_byte: int = _MEMORY_PER_BYTE) -> bytes:
    most = available_memory() // memory_per_byte
    whole = BytesIO()
    with source.open() as stream:
        while block := stream.read(SMALL_BYTES):
            if whole.write(block) and whole.tell() > most:
                raise InputError(
                    f"{source.name} is too large to hold in memory, as a table of its kind must "
                    "be. Split it, or write it as a long table and use --column, --weight and --by."
                )
    return whole.getvalue()


@dataclass
class _Resumed(Source):
    """A pipe whose start has been read already."""

    start: bytes = b""
    stream: Any = None

    @contextmanager
    def open(self) -> Iterator[BufferedReader]:
        yield BufferedReader(_Joined(BytesIO(self.start), self))


class _Joined(RawIOBase):
    def __init__(self, start: BytesIO, source: _Resumed) -> None:
        self._start, self._source = start, source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._start.readinto(buffer) or self._source.stream.readinto(buffer)
        self._source.bytes_read += size
        return size
