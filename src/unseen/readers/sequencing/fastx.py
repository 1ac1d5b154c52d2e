"""FASTA and FASTQ as plain text: the bases of each read on one line, in upper case.

The parser keeps its state between blocks, so a read may be wrapped and of any length.
"""

import codecs
from collections.abc import Iterable, Iterator

import numpy as np

from unseen.core import Bytes, InputError
from unseen.counting import padded
from unseen.kernels import vectors
from unseen.kernels.bits import trailing_zeros
from unseen.kernels.compile import inline, kernel
from unseen.kernels.records import Record
from unseen.readers.sequencing.formats import locating_faults

_VECTOR = 64
_NEWLINE, _RETURN, _AT, _PLUS, _GREATER, _SEMICOLON = b"\n\r@+>;"

# What a line is. The last two are faults.
_NO_LINE, _HEADER, _BASES, _SEPARATOR, _QUALITIES, _OUT_OF_STEP, _NOT_BASES = range(7)
_STATE = np.dtype(
    [(name, np.int64) for name in ("role", "in_line", "reads", "bases", "qualities")], align=True
)

# IUPAC's codes, and the marks of masks and gaps. RNA is read as DNA.
_FOREIGN, _BLANK = 0, ord(" ")
_A, _C, _G, _T, _N = b"ACGTN"
_UPPER_CASE = 0xDF
_LETTERS = b"ACGTRYSWKMBDHVNX.-"
_SPELLING = np.zeros(256, np.uint8)
_SPELLING[list(_LETTERS + _LETTERS.lower() + b"Uu \t")] = list(2 * _LETTERS + b"TT  ")


class Reads:
    """The reads of one file."""

    def __init__(self, blocks: Iterable[bytes], name: str, is_fastq: bool) -> None:
        self._blocks, self._name, self._is_fastq = blocks, name, is_fastq
        self._state = np.zeros(1, _STATE)
        self._header = np.zeros(_VECTOR, np.uint8)

    def __len__(self) -> int:
        """The number of reads so far."""
        return int(self._state["reads"][0])

    def __iter__(self) -> Iterator[Bytes]:
        """Yield blocks of text in which a newline comes before each read."""
        state = self._state[0]
        for block in locating_faults(self._blocks, self.__len__):
            block = block if len(self) else block.removeprefix(codecs.BOM_UTF8)
            bases = np.empty(len(block) + _VECTOR, np.uint8)
            arrays = self._state, self._header, bases
            size = _parse(padded(block), len(block), self._is_fastq, *arrays)
            if state["role"] == _NOT_BASES:
                raise self._error(
                    f"{chr(bases[size])!a} is not a base. Only DNA and RNA can be counted, not "
                    "proteins; if these are reads, the file is damaged or out of step."
                )
            if state["role"] == _OUT_OF_STEP:
                raise self._out_of_step()
            yield bases[:size]
        if self._is_fastq and state["qualities"] > state["bases"]:
            raise self._out_of_step()
        if self._is_fastq and (state["role"] < _SEPARATOR or state["qualities"] < state["bases"]):
            raise self._error("the file ends inside this record. Copy or download it again.")

    def _out_of_step(self) -> InputError:
        return self._error(
            "the lines are out of step. A FASTQ record is a line with @, the bases, a line with +, "
            "and as many qualities as bases. Copy the file again, or repair it with `seqkit sana`."
        )

    def _error(self, problem: str) -> InputError:
        title = self._header.tobytes().replace(b"\0", b" ").split()[0].decode(errors="replace")
        return InputError(f"{self._name}, record {len(self):,} ({title!r}): {problem}")


@inline
def _line_end(text: Bytes, place: int, size: int) -> int:
    while place < size:
        block = vectors.load(text, place, _VECTOR)
        ends = vectors.mask_bits((block == _NEWLINE) | (block == _RETURN))
        if ends:
            return place + trailing_zeros(ends)
        place += _VECTOR
    return size


@inline
def _before_blanks(text: Bytes, start: int, stop: int) -> int:
    while stop > start and _SPELLING[text[stop - 1]] == _BLANK:
        stop -= 1
    return stop


@inline
def _fastq_role(state: Record, first: int) -> int:
    """Qualities may start with any character, so only their number shows where they end."""
    if state["role"] == _HEADER or state["role"] == _BASES:
        return _SEPARATOR if first == _PLUS else _OUT_OF_STEP if first == _AT else _BASES
    if state["qualities"] < state["bases"]:
        return _QUALITIES
    return _HEADER if first == _AT and state["qualities"] == state["bases"] else _OUT_OF_STEP


@inline
def _fasta_role(first: int) -> int:
    return _HEADER if first == _GREATER else _SEPARATOR if first == _SEMICOLON else _BASES


@inline
def _copy_plain_bases(text: Bytes, start: int, stop: int, bases: Bytes, written: int) -> int:
    """Copy a vector at a time while there is only A, C, G, T or N; return how many there were."""
    for offset in range(0, stop - start, _VECTOR):
        block = vectors.load(text, start + offset, _VECTOR) & _UPPER_CASE
        vectors.store(bases, written + offset, block)
        is_plain = (block == _A) | (block == _C) | (block == _G) | (block == _T) | (block == _N)
        others = ~vectors.mask_bits(is_plain)
        if others:
            return offset + trailing_zeros(others)
    return stop - start


@inline
def _copy_bases(text: Bytes, start: int, stop: int, bases: Bytes, written: int) -> tuple[int, bool]:
    """Return the new end of `bases`, and whether all were; else the culprit lies at that end."""
    plain = _copy_plain_bases(text, start, stop, bases, written)
    written += plain
    for byte in text[start + plain : stop]:
        letter = _SPELLING[byte]
        if letter == _FOREIGN:
            bases[written] = byte
            return written, False
        bases[np.uint64(written)] = letter
        written += letter != _BLANK
    return written, True


@kernel
def _parse(
    text: Bytes,
    size: int,
    is_fastq: bool,
    states: Record,
    header: Bytes,
    bases: Bytes,
) -> int:
    state, place, written = states[0], 0, 0
    while place < size:
        line_end = _line_end(text, place, size)
        stop = _before_blanks(text, place, line_end)
        if stop > place and not state["in_line"]:
            state["in_line"] = True
            state["role"] = (
                _fastq_role(state, text[place]) if is_fastq else _fasta_role(text[place])
            )
            if state["role"] == _HEADER:
                vectors.store(header, 0, vectors.load(text, place, _VECTOR))
                state["reads"], state["bases"], state["qualities"] = state["reads"] + 1, 0, 0
                bases[written], written = _NEWLINE, written + 1
        if state["role"] == _BASES:
            end, are_bases = _copy_bases(text, place, stop, bases, written)
            state["bases"], written = state["bases"] + end - written, end
            state["role"] = _BASES if are_bases else _NOT_BASES
        elif state["role"] == _QUALITIES:
            state["qualities"] += stop - place
        if state["role"] >= _OUT_OF_STEP:
            break
        state["in_line"] &= line_end == size
        place = line_end + 1
    return written
