"""Count the canonical k-mers of DNA, in parts chosen by minimizers (Deorowicz et al. 2015).

A k-mer's *minimizer* is the least hash of its canonical m-mers, for an m below k. It is the same
on both strands, and picks the k-mer's part. Neighbouring k-mers mostly share it, so a run of them,
a *super-k-mer*, travels to its part in two words: a fifth of what the k-mers would take.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from unseen.core import Bytes, Ints, map_on_threads, memory_budget, whole_number
from unseen.counting.pipeline import Tallied, threads_within
from unseen.counting.table.count_table import CountTable
from unseen.counting.table.parts import PART_BITS, Parts
from unseen.counting.table.tally import Tally
from unseen.kernels import vectors, wrapping
from unseen.kernels.bits import integer_at, shift_right, swap_bytes, trailing_zeros, unsigned_less
from unseen.kernels.compile import inline, kernel

_Result = TypeVar("_Result")

#: A k-mer is one word, with two bits for each base.
LONGEST_KMER = 32

# A base's code is its place here, so that its complement is 3 - code and words sort as text does.
_BASES = np.frombuffer(b"ACGT", np.uint8)
_NOT_A_BASE = 4
_CODES = np.full(256, _NOT_A_BASE, np.uint8)
_CODES[_BASES] = range(len(_BASES))

# The first k-mer, then the bases that follow it above a byte that counts the k-mers.
_SUPER_KMER = np.dtype([("first", np.int64), ("rest", np.int64)], align=True)
_COUNT_BITS = 8
_MOST_KMERS = 1 + (64 - _COUNT_BITS) // 2

# Longer minimizers make shorter runs; shorter ones are too few to fill the parts evenly.
_LONGEST_MINIMIZER = 10
# The hash of an m-mer with an N. It is the least, so it marks every k-mer with that N.
_BROKEN = 0
# Odd, with no pattern in their bits; the salt keeps AAA...A, which is common, from being least.
_SPREAD, _SALT = 0x2545F4914F6CDD1D, 0x5BD1E995
# The scratch arrays of this many bases stay in the first-level cache.
_BLOCK_BASES = 2048
_LANES = 16

# A job's bases take up to 16 times as many bytes on their way into parts, and some jobs wait.
_LARGEST_JOB, _JOBS_PER_SHARE = 1 << 24, 24
# The shares of the memory limit for parts that wait, and for the tables that count them.
_HELD_SHARE, _TABLE_SHARE = 0.3, 0.15


class _Block(NamedTuple):
    """For each base of a block: the word of the 32 bases up to it, and a hash."""

    words: Ints
    hashes: NDArray[np.uint32]


class _KmerParts(Parts):
    def count(self, finish: Callable[[Tally], _Result], threads: int) -> Iterator[_Result]:
        """K-mers have no positions. Where others are listed by `first`, they go by the alphabet."""

        def finish_ranked(tally: Tally) -> _Result:
            tally.kinds["first"] = tally.kinds["head"] ^ np.iinfo(np.int64).min  # as if unsigned
            return finish(tally)

        return super().count(finish_ranked, threads)


def tally_kmers(blocks: Iterable[Bytes], k: int, memory_limit: int | None = None) -> Tallied:
    """Count the k-mers of upper-case bases. Any other byte, such as N or a newline, parts them.

    The blocks are one text, which may be cut anywhere. Of a k-mer and its reverse complement, the
    first in the alphabet stands for both.
    """
    k = whole_number(k, "kmer", least=1, most=LONGEST_KMER)
    limit = memory_limit or memory_budget(None)
    threads = threads_within(limit)
    parts = _KmerParts(
        partial(_count_super_kmers, k=k),
        table_bytes=int(limit * _TABLE_SHARE / threads),
        held_bytes=int(limit * _HELD_SHARE),
    )

    def sort_into_parts(job: list[Bytes]) -> int:
        packed, sizes, kmers = _pack(np.concatenate(job), k)
        parts.add_run(packed, sizes)
        return kmers

    jobs = _overlapping(blocks, min(limit // threads // _JOBS_PER_SHARE, _LARGEST_JOB), k - 1)
    return Tallied(sum(map_on_threads(sort_into_parts, jobs, threads)), 0, parts, threads)


def kmer_labels(tally: Tally, k: int) -> list[str]:
    """Spell the k-mers of a tally."""
    letters, words = np.empty((len(tally.kinds), k), np.uint8), tally.kinds["head"].copy()
    for place in range(k):
        letters[:, place] = _BASES[(words >> 2 * (k - 1 - place)) & 3]
    return list(map(bytes.decode, letters.view(f"S{k}").ravel().tolist()))


def _overlapping(blocks: Iterable[Bytes], size: int, overlap: int) -> Iterator[list[Bytes]]:
    """Gather blocks into jobs of `size` bytes, each of which repeats the end of the one before."""
    job, gathered = [np.empty(0, np.uint8)], 0
    for block in blocks:
        job.append(block)
        gathered += len(block)
        if gathered >= size and len(block) >= overlap:
            yield job
            job, gathered = [block[len(block) - overlap :]], 0
    yield job


def _pack(text: Bytes, k: int) -> tuple[Bytes, Ints, int]:
    """Return the super-k-mers sorted by part, the bytes of each part, and the number of k-mers."""
    room = _BLOCK_BASES + 2 * LONGEST_KMER
    block = _Block(np.zeros(room, np.int64), np.zeros(room, np.uint32))
    records, part_of = np.empty(len(text), _SUPER_KMER), np.empty(len(text), np.uint16)
    m = min((k + 1) // 2, _LONGEST_MINIMIZER)
    found, kmers = _find_super_kmers(text, _CODES, k, m, block, records, part_of)
    sizes, by_part = np.zeros(1 << PART_BITS, np.int64), np.empty(found, _SUPER_KMER)
    _sort_by_part(records[:found], part_of, sizes, np.empty_like(sizes), by_part)
    return by_part.view(np.uint8), sizes * _SUPER_KMER.itemsize, kmers


def _count_super_kmers(table: CountTable, piece: Bytes, k: int) -> None:
    records = piece.view(_SUPER_KMER)
    kmers = np.empty(len(records) * _MOST_KMERS, np.int64)
    table.add(kmers[: _expand(records, k, kmers)], 0)


@inline
def _low_bases(size: int) -> int:
    """Return the mask of the last `size` bases of a word, for a size from 1 to 32."""
    return shift_right(-1, 64 - 2 * size)


@inline
def _hash_mmers(text: Bytes, codes: Bytes, m: int, block: _Block) -> None:
    """Fill the block. The hash at a base is that of the canonical m-mer that ends there."""
    word = reverse = unbroken = 0
    for place in range(len(text)):
        code = integer_at(codes, text[place])
        unbroken = 0 if code == _NOT_A_BASE else unbroken + 1
        word = (word << 2) | (code & 3)
        reverse = (reverse >> 2) | ((~code & 3) << 2 * (m - 1))
        canonical = min(word & _low_bases(m), reverse)
        hashed = shift_right(wrapping.multiply(canonical ^ _SALT, _SPREAD), 32)
        block.words[place] = word
        block.hashes[place] = hashed | 1 if unbroken >= m else _BROKEN


@inline
def _take_window_minima(values: NDArray[np.uint32], size: int, window: int) -> None:
    """Replace each value by the least of the `window` from it on, doubling the window each pass."""
    covered = 1
    while covered < window:
        step = min(covered, window - covered)
        for place in range(0, size, _LANES):
            here = vectors.load(values, place, _LANES)
            ahead = vectors.load(values, place + step, _LANES)
            vectors.store(values, place, vectors.minimum(here, ahead))
        covered += step


@inline
def _run_end(values: NDArray[np.uint32], start: int, limit: int) -> int:
    """Return where the run of equal values from `start` ends, or `limit`, at most 32 further."""
    differs = vectors.mask_bits(vectors.load(values, start, 32) != values[np.uint64(start)])
    return start + trailing_zeros(differs | (1 << (limit - start)))


@inline
def _part_of(minimizer: int) -> int:
    """Least hashes are small, so they are spread again."""
    return shift_right(wrapping.multiply(minimizer, _SPREAD), 64 - PART_BITS)


@kernel
def _find_super_kmers(
    text: Bytes, codes: Bytes, k: int, m: int, block: _Block, records: Any, part_of: Any
) -> tuple[int, int]:
    found = kmers = 0
    minimizers = block.hashes[m - 1 :]  # by the place at which the k-mer starts
    for offset in range(0, len(text) - k + 1, _BLOCK_BASES - k + 1):
        bases = text[offset : offset + _BLOCK_BASES]
        _hash_mmers(bases, codes, m, block)
        _take_window_minima(minimizers, len(bases) - m + 1, k - m + 1)
        start, starts = 0, len(bases) - k + 1
        while start < starts:
            stop = _run_end(minimizers, start, min(start + _MOST_KMERS, starts))
            minimizer = integer_at(minimizers, start)
            if minimizer != _BROKEN:
                record = records[np.uint64(found)]
                record["first"] = integer_at(block.words, start + k - 1)
                last_bases = integer_at(block.words, stop + k - 2)
                record["rest"] = (last_bases << _COUNT_BITS) | (stop - start)
                part_of[np.uint64(found)] = _part_of(minimizer)
                found, kmers = found + 1, kmers + stop - start
            start = stop
    return found, kmers


@kernel
def _sort_by_part(records: Any, part_of: Any, sizes: Ints, places: Ints, by_part: Any) -> None:
    for index in range(len(records)):
        sizes[part_of[index]] += 1
    total = 0
    for part in range(len(sizes)):
        places[part], total = total, total + sizes[part]
    for index in range(len(records)):
        by_part[np.uint64(places[part_of[index]])] = records[index]
        places[part_of[index]] += 1


@inline
def _reverse_complement(word: int, k: int) -> int:
    word = swap_bytes(~word)
    word = ((word >> 4) & 0x0F0F0F0F0F0F0F0F) | ((word & 0x0F0F0F0F0F0F0F0F) << 4)
    word = ((word >> 2) & 0x3333333333333333) | ((word & 0x3333333333333333) << 2)
    return shift_right(word, 64 - 2 * k)


@kernel
def _expand(records: Any, k: int, kmers: Ints) -> int:
    found = 0
    for record in records:
        forward = record["first"] & _low_bases(k)
        reverse = _reverse_complement(forward, k)
        rest, size = record["rest"] >> _COUNT_BITS, record["rest"] & ((1 << _COUNT_BITS) - 1)
        rest <<= 64 - 2 * max(size - 1, 1)  # the next base is on top
        for _ in range(size):
            kmers[np.uint64(found)] = forward if unsigned_less(forward, reverse) else reverse
            code = shift_right(rest, 62)
            forward = ((forward << 2) | code) & _low_bases(k)
            reverse = shift_right(reverse, 2) | ((3 - code) << 2 * (k - 1))
            found, rest = found + 1, rest << 2
    return found
