"""Tell a file's format from its content, and open it."""

import io
import re
import zipfile
import zlib
from itertools import chain

from unseen.core import InputError, check_memory, memory_budget
from unseen.readers.formats.delimited import open_delimited
from unseen.readers.formats.dialects import OWN_HEADER
from unseen.readers.formats.json_records import is_json, is_json_lines, open_json, open_json_lines
from unseen.readers.formats.table import RawTable, SparseTable
from unseen.readers.options import Options
from unseen.readers.sources.decoding import SPELL_STRAYS, UTF8, Decoder, whole_lines
from unseen.readers.sources.files import START_BYTES, Source

# .xlsx, .xlsb, .ods and .qza are zip archives; .xls is a compound file.
_ZIP, _COMPOUND, _PARQUET, _HDF5 = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x89HDF"
_IN_WORKBOOK = re.compile(r"(xl/workbook\.\w+|content\.xml)$")
# The table of a QIIME 2 artifact, and that of a Darwin Core archive.
_MAIN_MEMBER = re.compile(r"[^/]+/data/feature-table\.biom$|([^/]+/)?occurrences?\.(txt|csv)$")
_NO_CONTENT = re.compile(r".*/$|__MACOSX/")
# Python's objects take up to this many times the size of the text that they are read from.
_MEMORY_PER_BYTE = 20
# Python's work on a block, and Arrow's on each of its columns, is best spread over some megabytes.
# The first block stays small, since readings are tried on it; and so do all under a tight limit.
_DOUBLINGS, _MEMORY_PER_DOUBLING = 3, 600 * 10**6


def open_table(source: Source, options: Options) -> RawTable | SparseTable:
    """Open a file that is not raw text."""
    name, start, limit = source.name, source.start, options.memory_limit
    if start.startswith((_ZIP, _COMPOUND)):
        return _open_archive(name, source.whole(2, limit), options)
    if options.sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Drop --sheet.")
    if start.startswith(_PARQUET) and b"\0" in start:
        from unseen.readers.formats.parquet import open_parquet

        return open_parquet(source, options)
    if start.startswith(_HDF5):
        from unseen.readers.formats.biom import open_biom_hdf5

        return open_biom_hdf5(name, source.whole(2, limit), options)
    # The labels that we write may be any characters at all.
    encoding = options.encoding or (UTF8 if b"\0" in start and OWN_HEADER.match(start) else None)
    decoder = Decoder(name, encoding, SPELL_STRAYS)
    table = _open_text(source, decoder, options)
    if isinstance(table, RawTable):
        table.encoding = lambda: decoder.encoding
    return table


def _open_text(source: Source, decoder: Decoder, options: Options) -> RawTable | SparseTable:
    doublings = min(_DOUBLINGS, memory_budget(options.memory_limit) // _MEMORY_PER_DOUBLING)
    name, blocks, start = source.name, decoder(source.blocks(doublings)), b""
    while len(start) < START_BYTES and (block := next(blocks, None)) is not None:
        start += block
    if not is_json(start):
        return open_delimited(name, whole_lines(chain([start], blocks), name), options)
    if options.counts_rows and is_json_lines(start):
        return open_json_lines(name, whole_lines(chain([start], blocks), name), options)
    from unseen.readers.formats.biom import open_biom_json

    whole = bytearray(start)
    for block in blocks:
        whole += block
        remedy = "Save it as JSON Lines, and name its --column; or raise --memory-limit."
        job = f"{name} must be read whole, and its start alone"
        check_memory(len(whole) * _MEMORY_PER_BYTE, job, remedy, options.memory_limit)
    text = whole.decode(errors=SPELL_STRAYS)
    return open_biom_json(name, text) or open_json(name, text, options)


def _open_archive(name: str, data: bytes, options: Options) -> RawTable | SparseTable:
    from unseen.readers.formats.workbook import open_workbook, refuse_stray_cells

    if data.startswith(_COMPOUND):
        return open_workbook(name, data, options)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            remedy = "Unpack it or save it as CSV; or raise --memory-limit."
            check_memory(2 * unpacked, f"Unpacked, {name}", remedy, options.memory_limit)
            if any(map(_IN_WORKBOOK.match, archive.namelist())):
                refuse_stray_cells(name, archive)
                return open_workbook(name, data, options)
            content = archive.read(_main_member(name, archive.namelist()))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise InputError(
            f"{name} is a damaged or protected workbook or archive ({error}). Save it again."
        ) from None
    if content.startswith(_ZIP):
        raise InputError(f"{name} holds another archive. Unpack it first.")
    return open_table(Source(name, None, content), options)


def _main_member(name: str, members: list[str]) -> str:
    files = [member for member in members if not _NO_CONTENT.match(member)]
    found = [*filter(_MAIN_MEMBER.match, files)] or files
    if len(found) == 1:
        return found[0]
    if any(member.endswith("/VERSION") for member in files):
        raise InputError(f"{name} is a QIIME 2 artifact, but no FeatureTable. Name one that is.")
    raise InputError(f"{name} is an archive of {len(files):,} files. Unpack it, and name one.")
