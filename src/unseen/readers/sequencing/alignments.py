"""The primary alignments of BAM, SAM and CRAM files, as Arrow batches with a row for each read."""

import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa

from unseen import counting
from unseen.core import InputError, Ints
from unseen.readers.sequencing import bam
from unseen.readers.sequencing.columns import ArrowBatch, to_arrow
from unseen.readers.sequencing.formats import locating_faults

NO_SAMPLE = -1

# Small reads stay in the cache of the thread that decompresses; several make a batch.
_READ_BYTES, _READS_PER_BATCH = 1 << 20, 8
_READ_GROUP_FIELDS = ("LB", "SM", "PU", "PL")
_TAG_TYPES = dict(zip(b"cCsSiIf", ("i1", "u1", "<i2", "<u2", "<i4", "<u4", "<f4"), strict=True))


class Alignments:
    """Decodes files in turn, and numbers their references and samples alike."""

    def __init__(self, by: str | None) -> None:
        if by is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9]", str(by)):
            raise InputError(
                f"Alignments cannot be grouped by {by!r}. Give one tag, such as RG for the read "
                "group or CB for the cell; or LB or SM, for the read group's library or sample."
            )
        self.by = by
        self.references: dict[bytes, int] = {}
        self.samples: dict[str, int] = {}
        self.headers: list[str] = []
        self.totals: Counter[str] = Counter()

    def read(self, stream: IO[bytes], name: str, take: Callable[[ArrowBatch], None]) -> None:
        """Give `take` the batches of a BAM stream, on a thread beside the one that decompresses."""
        file = _File(self, stream, name)
        blocks = locating_faults(iter(partial(stream.read, _READ_BYTES), b""), file.records)
        with ThreadPoolExecutor(1) as decoder:
            decoded = decoder.submit(lambda: None)
            while lot := list(islice(blocks, _READS_PER_BATCH)):
                decoded.result()
                decoded = decoder.submit(lambda lot: take(file.decode(lot)), lot)
            decoded.result()
        self.totals.update(file.finish())


def read_groups(header: str) -> list[dict[str, str]]:
    """Return the fields of each @RG line."""
    lines = (line.split("\t") for line in header.splitlines() if line.startswith("@RG\t"))
    return [{field[:2]: field[3:] for field in line[1:]} for line in lines]


class _File:
    def __init__(self, run: Alignments, stream: IO[bytes], name: str) -> None:
        self._run, self._name = run, name
        self._totals, self._unfinished = np.zeros(1, bam.TOTALS), b""
        references = self._read_header(stream)
        self._groups = {group.get("ID"): group for group in read_groups(run.headers[-1])}
        sample_tag = "RG" if run.by in _READ_GROUP_FIELDS else run.by or "\0\0"
        tags = np.frombuffer(bam.TAGS + sample_tag.encode(), "<u2").astype(np.int64)
        self._lookup = bam.Lookup(references, tags, np.empty((len(tags), 2), np.int64))
        self._values, self._sample_of_value = counting.Vocabulary(), np.empty(0, np.int32)

    def decode(self, blocks: list[bytes]) -> ArrowBatch:
        """Make a batch of the records that end in these blocks."""
        rows, found = bam.Rows.with_room(sum(map(len, [self._unfinished, *blocks]))), 0
        for block in blocks:
            data = counting.padded(self._unfinished, block)
            size = len(self._unfinished) + len(block)
            found, used = bam.decode(data, size, self._lookup, rows, found, self._totals)
            if self._totals["is_damaged"][0]:
                raise self._error("is damaged")
            self._unfinished = data[used:size].tobytes()
        columns = {field: to_arrow(column, found) for field, column in rows._asdict().items()}
        columns["sample"] = to_arrow(self._samples(columns["sample"]))
        return pa.RecordBatch.from_arrays(list(columns.values()), list(columns))

    def records(self) -> int:
        return int(self._totals["records"][0])

    def finish(self) -> dict[str, int]:
        if self._unfinished:
            raise self._error("is cut short")
        return dict(zip(bam.TOTALS.names or (), self._totals[0].item(), strict=True))

    def _read_header(self, stream: IO[bytes]) -> Ints:
        """Keep the header's text, and return the run's number for each of its references."""

        def read(size: int) -> bytes:
            if size < 0 or len(data := stream.read(size)) < size:
                raise InputError(f"{self._name} is cut short in its header. Copy it again.")
            return data

        def number() -> int:
            return int.from_bytes(read(4), "little", signed=True)

        def reference() -> int:
            name, _length = read(number()).rstrip(b"\0"), number()
            return self._run.references.setdefault(name, len(self._run.references))

        read(len(b"BAM\1"))
        self._run.headers.append(read(number()).decode(errors="replace"))
        return np.array([reference() for _ in range(number())], np.int64)

    def _samples(self, tags: Any) -> Any:
        """Number each read's sample. Only a value that is new is spelled out."""
        if self._run.by is None:
            return np.zeros(len(tags), np.int32)
        ids = self._values.add(counting.arrow_tokens(tags))
        new = self._values.content.take(np.arange(len(self._sample_of_value), len(self._values)))
        numbers = np.fromiter(map(self._sample, new.to_arrow().to_pylist()), np.int32)
        self._sample_of_value = np.append(self._sample_of_value, numbers)
        return self._sample_of_value[ids]

    def _sample(self, tag: bytes) -> int:
        if tag and tag[0] in _TAG_TYPES:
            name = str(np.frombuffer(tag[1:], _TAG_TYPES[tag[0]])[0])
        else:
            name = tag[1:].decode(errors="replace")
        if self._run.by in _READ_GROUP_FIELDS:
            name = self._groups.get(name, {}).get(self._run.by, "")
        samples = self._run.samples
        return NO_SAMPLE if name in ("", "-") else samples.setdefault(name, len(samples))

    def _error(self, problem: str) -> InputError:
        record = self.records() + 1
        return InputError(f"{self._name} {problem} at record {record:,}. Copy or make it again.")
