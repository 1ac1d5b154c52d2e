"""Take from BAM records what identifies a molecule (SAM specification, sections 1.4 and 4.2)."""

from typing import NamedTuple, Self

import numpy as np

from unseen.core import Bytes, Ints
from unseen.kernels.bits import integer_at, load_word, store_word
from unseen.kernels.compile import inline, kernel
from unseen.kernels.records import Record

TOTALS = np.dtype(
    [(name, np.int64) for name in ("records", "unmapped", "secondary", "failed", "is_damaged")],
    align=True,
)
#: The tags that are looked for, to which the caller adds the one that names the sample.
TAGS = b"MCCGRGCBUBRXGX"
_MATE_CIGAR, _LONG_CIGAR, _READ_GROUP, _CELL, _UMI, _RAW_UMI, _GENE, _SAMPLE = range(8)
#: What identifies a read's molecule, from worst to best.
BY_POSITION, BY_UMI, BY_GENE = range(3)

#: An *end* is one number: a reference, above a position, above a bit for the reverse strand.
#: Clipped bases may hang over the start of a reference, so positions are offset.
POSITION_BITS, POSITION_OFFSET = 32, 1 << 30
NO_MATE = -1
# The fixed fields take this many bytes. Only damage makes a record of 100 million bases.
_LEAST_RECORD, _LONGEST_RECORD = 36, 1 << 28

_PAIRED, _UNMAPPED, _MATE_UNMAPPED, _REVERSE, _MATE_REVERSE = 0x1, 0x4, 0x8, 0x10, 0x20
_NOT_PRIMARY, _FAILED = 0x900, 0x200
# The offsets of the fixed fields.
_REFERENCE, _POSITION, _NAME_SIZE, _OPERATIONS, _FLAG, _LENGTH = 4, 8, 12, 16, 18, 20
_MATE_REFERENCE, _MATE_POSITION = 24, 28

# The code of each CIGAR letter, and sets of codes as bits.
_LETTERS = b"MIDNSHP=X"
_CODES = np.array([_LETTERS.find(byte) & 15 for byte in range(256)])
_CLIPS = sum(1 << _LETTERS.index(letter) for letter in b"SH")
_ON_REFERENCE = sum(1 << _LETTERS.index(letter) for letter in b"MDN=X")
# The bytes that a tag's value takes, by its type. An array starts with a type and a length.
_VALUE_SIZES = np.zeros(256, np.int64)
_VALUE_SIZES[list(b"AcCsSiIf")] = 1, 1, 1, 2, 2, 4, 4, 4
_ARRAY_START, _WORD_BYTES = 5, 8
_STRING, _HEX, _ARRAY, _ZERO, _NINE, _DASH, _SPACE = b"ZHB09- "


class Strings(NamedTuple):
    """As in Arrow, string i is ``text[starts[i]:starts[i + 1]]``."""

    starts: Ints
    text: Bytes

    @classmethod
    def with_room(cls, strings: int, size: int) -> Self:
        starts = np.empty(strings + 1, np.int64)
        starts[0] = 0
        return cls(starts, np.empty(size + _WORD_BYTES, np.uint8))


class Rows(NamedTuple):
    """The columns for primary alignments."""

    #: The read's name and read group, which its mate shares.
    name: Strings
    #: The type and value of the tag that names the sample.
    sample: Strings
    #: Its cell, UMI and gene, each after a space.
    barcodes: Strings
    evidence: Bytes
    #: The unclipped 5' end. The mate's is as this record has it: exact only with an MC tag.
    end: Ints
    mate_end: Ints

    @classmethod
    def with_room(cls, size: int) -> Self:
        """Make columns for all that `size` bytes can hold. Untouched pages cost nothing."""
        most = size // _LEAST_RECORD + 1
        name, sample, barcodes = (Strings.with_room(most, size) for _ in range(3))
        return cls(name, sample, barcodes, np.empty(most, np.uint8), *np.empty((2, most), np.int64))


class Lookup(NamedTuple):
    #: The caller's number for each of the file's references.
    references: Ints
    #: The two letters of each wanted tag, and room for where its value starts and stops.
    tags: Ints
    edges: Ints


@inline
def _int32(data: Bytes, place: int) -> int:
    return (load_word(data, place) << 32) >> 32


@inline
def _uint16(data: Bytes, place: int) -> int:
    return load_word(data, place) & 0xFFFF


@inline
def copy(data: Bytes, start: int, stop: int, text: Bytes, place: int) -> int:
    """Copy between arrays that have a word to spare, and return the place after the copy."""
    for offset in range(0, stop - start, _WORD_BYTES):
        store_word(text, place + offset, load_word(data, start + offset))
    return place + stop - start


@inline
def _extend(clip: int, span: int, code: int, size: int) -> tuple[int, int]:
    """Add a CIGAR operation to the leading clip, or to the span from there to the unclipped end."""
    if (_CLIPS >> code) & 1 and not span:
        return clip + size, span
    return clip, span + size * (((_CLIPS | _ON_REFERENCE) >> code) & 1)


@inline
def _binary_cigar(data: Bytes, start: int, stop: int) -> tuple[int, int]:
    clip = span = 0
    for place in range(start, stop, 4):
        operation = load_word(data, place) & 0xFFFFFFFF
        clip, span = _extend(clip, span, operation & 15, operation >> 4)
    return clip, span


@inline
def _text_cigar(data: Bytes, start: int, stop: int) -> tuple[int, int]:
    clip = span = size = 0
    for place in range(start, stop):
        byte = integer_at(data, place)
        if _ZERO <= byte <= _NINE:
            size = 10 * size + byte - _ZERO
        else:
            clip, span = _extend(clip, span, _CODES[byte], size)
            size = 0
    return clip, span


@inline
def _end(reference: int, position: int, cigar: tuple[int, int], is_reverse: bool) -> int:
    clip, span = cigar
    five_prime = position + span - 1 if is_reverse else position - clip
    offset = (five_prime + POSITION_OFFSET) & ((1 << POSITION_BITS) - 1)
    return (((reference << POSITION_BITS) | offset) << 1) | is_reverse


@inline
def _find_tags(data: Bytes, place: int, stop: int, lookup: Lookup) -> bool:
    """Note where the wanted tags' values lie, and return whether all tags were well formed."""
    for tag in range(_SAMPLE + 1):
        lookup.edges[tag, 0] = lookup.edges[tag, 1] = 0
    while place + 3 < stop:
        letters, kind, start = _uint16(data, place), integer_at(data, place + 2), place + 3
        place = end = start + _VALUE_SIZES[kind]
        if kind in (_STRING, _HEX):
            while end < stop and data[np.uint64(end)]:
                end += 1
            place = end + 1
        elif kind == _ARRAY:
            place = end = start + _ARRAY_START + _VALUE_SIZES[data[start]] * _int32(data, start + 1)
        if place <= start:
            return False
        for tag in range(_SAMPLE + 1):
            if letters == lookup.tags[tag]:
                lookup.edges[tag, 0], lookup.edges[tag, 1] = start, end
    return place == stop


@inline
def _has_barcode(data: Bytes, edges: Ints, tag: int) -> bool:
    start, stop = edges[tag, 0], edges[tag, 1]
    return stop > start and (stop > start + 1 or data[start] != _DASH)  # STARsolo's "none"


@inline
def _write_barcodes(data: Bytes, edges: Ints, rows: Rows, row: int) -> None:
    umi = _UMI if _has_barcode(data, edges, _UMI) else _RAW_UMI
    evidence, (starts, text) = BY_POSITION, rows.barcodes
    if _has_barcode(data, edges, _CELL) and _has_barcode(data, edges, umi):
        evidence = BY_GENE if _has_barcode(data, edges, _GENE) else BY_UMI
    rows.evidence[row], place = evidence, starts[row]
    for tag in (_CELL, umi, _GENE):
        if _has_barcode(data, edges, tag) and (tag != _GENE or evidence == BY_GENE):
            text[place] = _SPACE
            place = copy(data, edges[tag, 0], edges[tag, 1], text, place + 1)
    starts[row + 1] = place


@inline
def _write_names(data: Bytes, start: int, stop: int, edges: Ints, rows: Rows, row: int) -> None:
    starts, text = rows.name
    place = copy(data, start, stop, text, starts[row])
    starts[row + 1] = copy(data, edges[_READ_GROUP, 0], edges[_READ_GROUP, 1], text, place)
    starts, text = rows.sample
    starts[row + 1] = copy(
        data, max(edges[_SAMPLE, 0] - 1, 0), edges[_SAMPLE, 1], text, starts[row]
    )


@inline
def _write_row(data: Bytes, start: int, stop: int, lookup: Lookup, rows: Rows, row: int) -> bool:
    """Decode a record, and return whether it was well formed."""
    references, _, edges = lookup
    flag, length = _uint16(data, start + _FLAG), _int32(data, start + _LENGTH)
    reference, mate = _int32(data, start + _REFERENCE), _int32(data, start + _MATE_REFERENCE)
    cigar_start = start + _LEAST_RECORD + integer_at(data, start + _NAME_SIZE)
    cigar_stop = cigar_start + 4 * _uint16(data, start + _OPERATIONS)
    if length < 0 or max(reference, mate) >= len(references):
        return False
    if not _find_tags(data, cigar_stop + (length + 1) // 2 + length, stop, lookup):
        return False
    _write_names(data, start + _LEAST_RECORD, cigar_start, edges, rows, row)
    _write_barcodes(data, edges, rows, row)
    if edges[_LONG_CIGAR, 0] and data[edges[_LONG_CIGAR, 0] - 1] == _ARRAY:
        cigar_start, cigar_stop = edges[_LONG_CIGAR, 0] + _ARRAY_START, edges[_LONG_CIGAR, 1]
    cigar, position = _binary_cigar(data, cigar_start, cigar_stop), _int32(data, start + _POSITION)
    rows.end[row] = _end(references[reference], position, cigar, flag & _REVERSE != 0)
    rows.mate_end[row] = NO_MATE
    if flag & (_PAIRED | _MATE_UNMAPPED) == _PAIRED and mate >= 0:
        cigar = _text_cigar(data, edges[_MATE_CIGAR, 0], edges[_MATE_CIGAR, 1])
        position = _int32(data, start + _MATE_POSITION)
        rows.mate_end[row] = _end(references[mate], position, cigar, flag & _MATE_REVERSE != 0)
    return True


@kernel
def decode(
    data: Bytes, size: int, lookup: Lookup, rows: Rows, found: int, sums: Record
) -> tuple[int, int]:
    """Append the whole records among `size` padded bytes; return the rows, and the bytes used.

    So many rows are `found` already. `sums` is one record of `TOTALS`. Damage stops the work.
    """
    totals, start = sums[0], 0
    while start + _LEAST_RECORD <= size:
        stop, flag = start + 4 + _int32(data, start), _uint16(data, start + _FLAG)
        totals["is_damaged"] = not _LEAST_RECORD <= stop - start <= _LONGEST_RECORD
        if totals["is_damaged"] or stop > size:
            break
        if flag & _NOT_PRIMARY:
            totals["secondary"] += 1
        elif flag & _UNMAPPED or _int32(data, start + _REFERENCE) < 0:
            totals["unmapped"] += 1
        elif flag & _FAILED:
            totals["failed"] += 1
        elif _write_row(data, start, stop, lookup, rows, found):
            found += 1
        else:
            totals["is_damaged"] = True
            break
        totals["records"], start = totals["records"] + 1, stop
    return found, start
