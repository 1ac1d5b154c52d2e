"""Excel and OpenDocument workbooks, read by calamine."""

import io
import re
import zipfile
from collections.abc import Callable
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from unseen.core import InputError
from unseen.readers.formats.cells import cell_text
from unseen.readers.formats.numbers import BLANK
from unseen.readers.formats.table import RawTable, table_of_rows
from unseen.readers.options import Doubt, Options

# calamine fills the whole rectangle around a sheet's cells. That may be this many times their
# number, and this many cells more.
_MOST_PADDING, _FREE_CELLS = 20, 5_000_000
_STATED_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_XML_BYTES = 1 << 20


def open_workbook(name: str, data: bytes, options: Options) -> RawTable:
    """Read the chosen sheet, or else the only one that holds a table."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        titles = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        if options.sheet is not None:
            titles = [_find_sheet(workbook.sheet_names, options.sheet, name)]
        tables = {
            title: _read_sheet(workbook, title, f'{name}, sheet "{title}"' if sheets[1:] else name)
            for title in titles or [sheet.name for sheet in sheets]
        }
    except CalamineError as error:
        raise InputError(
            f"{name} is a damaged or protected workbook, or an archive of another kind ({error}). "
            "Save it again as .xlsx or CSV; unpack an archive first."
        ) from None
    return _only_table(tables, name, options.columns)


def refuse_stray_cells(name: str, archive: zipfile.ZipFile) -> None:
    """Refuse a sheet of .xlsx whose last cell lies far from the others, before it is read."""
    for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        cells = last_row = last_column = 0
        with archive.open(member) as xml:
            stated = _STATED_CORNER.search(block := xml.read(_XML_BYTES))
            if stated and _column_number(stated[1]) * int(stated[2]) <= _FREE_CELLS:
                continue
            while block:
                if found := _FILLED_CELL.findall(block):
                    cells, last_row = cells + len(found), int(found[-1][1])
                    last_column = max(last_column, *map(_column_number, {c for c, _ in found}))
                block = xml.read(_XML_BYTES)
        if last_row * last_column > _MOST_PADDING * cells + _FREE_CELLS:
            raise InputError(
                f"{name} has a sheet with only {cells:,} cells, but some lie as far out as row "
                f"{last_row:,} and column {last_column:,}. Delete the stray cells, or save as CSV."
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _read_sheet(workbook: Any, title: str, name: str) -> RawTable:
    try:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
        merged_ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in .ods
        sheet, merged_ranges = workbook.get_sheet_by_name(title, load_merged_cells=False), []
    top, left = sheet.start or (0, 0)
    values = sheet.to_python(preserve_errors=True)
    # A name that is merged over several rows stands for each of them.
    for (first, column), (last, _) in merged_ranges:
        if 0 <= first - top < len(values) and 0 <= column - left < len(values[0]):
            merged = values[first - top][column - left]
            for row in values[first - top : last - top + 1] if isinstance(merged, str) else ():
                row[column - left] = merged
    return table_of_rows(name, [*enumerate(([*map(cell_text, row)] for row in values), top + 1)])


def _find_sheet(names: list[str], wanted: str | int, file: str) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    by_name = {name.strip().casefold(): name for name in names}
    choices = by_number if isinstance(wanted, int) else by_number | by_name
    found = choices.get(str(wanted).strip().casefold())
    if found is None:
        raise InputError(f'{file} has no sheet "{wanted}". Its sheets are: {", ".join(names)}.')
    return found


def _only_table(sheets: dict[str, RawTable], file: str, columns: list[str]) -> RawTable:
    """Pass over empty sheets and sheets of notes, but never choose between two tables."""
    wanted = {name.casefold() for name in columns}
    signs: tuple[Callable[[Any], Any], ...] = (
        lambda head: wanted.intersection(text.strip().casefold() for text in head.texts),
        lambda head: (head.numbers >= 0).sum() > 1,
        lambda head: ((head.numbers != BLANK).sum(axis=1) > 1).sum() > 1,
        lambda head: len(head.lines),
    )
    for is_table in signs:
        titles = [title for title, sheet in sheets.items() if is_table(sheet.head)]
        if len(titles) == 1:
            return sheets[titles[0]]
        if titles:
            raise Doubt(
                f"{file} has tables on several sheets: {', '.join(titles)}.",
                [{"sheet": title} for title in titles],
            )
    raise InputError(f"{file} is empty: no sheet has any cells.")
