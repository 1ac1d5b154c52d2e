"""Spell a molecule, as in "chr1:100+ chr1:350- ACGT": its 5' ends from 1, and its barcodes."""

from typing import Any

import numpy as np

from unseen import counting
from unseen.core import Bytes, Ints
from unseen.kernels.compile import inline, kernel
from unseen.readers.sequencing.bam import NO_MATE, POSITION_BITS, POSITION_OFFSET, Strings, copy
from unseen.readers.sequencing.columns import to_arrow

_ZERO, _COLON, _PLUS, _MINUS, _SPACE = b"0:+- "
# Beside its reference, an end takes a space, a colon, a sign, ten digits and a strand.
_END_BYTES = 14


def spell(references: counting.Pieces, low: Ints, high: Ints, barcodes: Any) -> Any:
    """Return an Arrow array of labels. An end that is `NO_MATE` is left out."""
    tags = counting.arrow_pieces(barcodes)
    longest = int(np.diff(references.edges).max())
    labels = Strings.with_room(len(low), len(low) * 2 * (longest + _END_BYTES) + len(tags.text))
    _spell(references, low, high, tags, labels)
    return to_arrow(labels)


@inline
def _write_number(number: int, text: Bytes, place: int) -> int:
    if number < 0:
        text[place], place, number = _MINUS, place + 1, -number
    stop, power = place + 1, 10
    while power <= number:
        stop, power = stop + 1, power * 10
    rest = np.uint32(number)
    for digit in range(stop - 1, place - 1, -1):
        text[np.uint64(digit)] = _ZERO + rest % np.uint32(10)
        rest = np.uint32(rest // np.uint32(10))
    return stop


@inline
def _write_end(references: Any, end: int, text: Bytes, place: int) -> int:
    reference, offset = end >> (POSITION_BITS + 1), (end >> 1) & ((1 << POSITION_BITS) - 1)
    names, edges = references
    place = copy(names, edges[reference, 0], edges[reference, 1], text, place)
    text[place] = _COLON
    place = _write_number(offset - POSITION_OFFSET + 1, text, place + 1)
    text[place] = _MINUS if end & 1 else _PLUS
    return place + 1


@kernel
def _spell(references: Any, low: Ints, high: Ints, tags: Any, labels: Strings) -> None:
    starts, text = labels
    for row in range(len(low)):
        place, first_tag = starts[row], tags.edges[row, 0]
        if low[row] != NO_MATE:
            place = _write_end(references, low[row], text, place)
            text[place], place = _SPACE, place + 1
        if high[row] != NO_MATE:
            place = _write_end(references, high[row], text, place)
        else:
            first_tag += 1  # its space
        starts[row + 1] = copy(tags.text, first_tag, tags.edges[row, 1], text, place)
