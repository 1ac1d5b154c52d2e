"""Name the molecule of each read or pair, as `samtools markdup` and Picard do."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
import pyarrow as pa

from unseen import counting
from unseen.core import InputError, Ints, Origin, memory_budget
from unseen.readers.sequencing.alignments import NO_SAMPLE, Alignments, read_groups
from unseen.readers.sequencing.bam import BY_GENE, BY_POSITION, BY_UMI, NO_MATE
from unseen.readers.sequencing.columns import ArrowBatch, Spool, numbers, strings, take
from unseen.readers.sequencing.formats import ALIGNMENTS, recognise
from unseen.readers.sequencing.htslib import as_bam
from unseen.readers.sequencing.labels import spell
from unseen.readers.sequencing.mates import Mates
from unseen.readers.sources.files import Source

# The shares of the memory limit for fragments, and for reads that wait for their mates. Joining
# those takes several times their size.
_FRAGMENT_SHARE, _WAITING_SHARE = 0.15, 0.04

_IDENTIFIED_BY = {BY_POSITION: "5' ends", BY_UMI: "cell and UMI", BY_GENE: "cell, UMI and gene"}
_REMOVES_DUPLICATES = re.compile(
    r"^@PG.*(REMOVE_DUPLICATES[= ]true|markdup\b[^\t\n]* -r\b|rmdup |umi_tools dedup)", re.MULTILINE
)


class Molecules:
    """The reads and pairs of several files, as one bag. It can be read once."""

    def __init__(
        self,
        sources: list[Source],
        *,
        by: str | None = None,
        memory_limit: int | str | None = None,
    ) -> None:
        self._sources = sources
        self._name = sources[0].name if len(sources) == 1 else "The input"
        self._memory = memory_budget(memory_limit)
        self._alignments = Alignments(by)
        self._fragments = Spool(int(self._memory * _FRAGMENT_SHARE))
        #: The number of lone reads and of pairs that have each kind of evidence.
        self._found = np.zeros((len(_IDENTIFIED_BY), 2), np.int64)
        self._orphans = self._without_sample = 0
        #: How the files were read. It is known once a batch has been drawn.
        self.origin = Origin()

    def batches(self) -> Iterator[ArrowBatch]:
        """Yield Arrow batches with a row for each item: its `label`, and with `by` its `sample`."""
        with closing(self._fragments):
            for source in self._sources:
                self._read(source)
            # All are judged by the best evidence that any has, or a molecule would count twice.
            evidence = self._best_evidence()
            self.origin = self._describe(evidence)
            references = counting.Pieces.of(list(self._alignments.references))
            samples = strings([name.encode() for name in self._alignments.samples])
            has_both = evidence == BY_POSITION and self._found[evidence].all()
            paired_ends = _PairedEnds(self._fragments) if has_both else None
            for batch in self._fragments:
                if evidence != BY_POSITION:
                    batch = take(batch, numbers(batch, "evidence") == evidence)
                    low = high = np.full(len(batch), NO_MATE)
                else:
                    low, high = paired_ends.of(batch) if paired_ends else _ends(batch)
                columns = {"label": spell(references, low, high, batch["barcodes"])}
                if self._alignments.by:
                    columns = {"sample": samples.take(batch["sample"]), **columns}
                yield pa.RecordBatch.from_arrays(list(columns.values()), list(columns))

    def _read(self, source: Source) -> None:
        mates = Mates(self._keep, int(self._memory * _WAITING_SHARE))
        form = recognise(source.start)
        if form not in ALIGNMENTS:
            raise InputError(f"{source.name} is not BAM, SAM or CRAM. Read it on its own.")
        with source.open() as stream, as_bam(stream, source.name, form) as bam:
            self._alignments.read(bam, source.name, mates.add)
        mates.finish()
        self._orphans += mates.orphans

    def _keep(self, fragments: ArrowBatch) -> None:
        if not (has_sample := numbers(fragments, "sample") != NO_SAMPLE).all():
            self._without_sample += int(np.count_nonzero(~has_sample))
            fragments = take(fragments, has_sample)
        cells = 2 * numbers(fragments, "evidence") + (numbers(fragments, "low") != NO_MATE)
        self._found += np.bincount(cells, minlength=self._found.size).reshape(-1, 2)
        self._fragments.append(fragments)

    def _best_evidence(self) -> int:
        totals = self._alignments.totals
        if self._found.any():
            return int(np.flatnonzero(self._found.any(axis=1))[-1])
        if self._without_sample:
            raise InputError(
                f"No read in {self._name} has {self._alignments.by}. Check its tags and its @RG "
                "lines with samtools view -h, or drop --by."
            )
        if totals["unmapped"]:
            raise InputError(
                f"{self._name} is unaligned: none of its {totals['records']:,} records has a "
                "position. Align it, or count its k-mers: samtools fastq FILE | unseen estimate "
                "--kmer 21."
            )
        raise InputError(f"{self._name} has no primary alignments. Check how it was made.")

    def _describe(self, evidence: int) -> Origin:
        (lone, pairs), totals = self._found[evidence].tolist(), self._alignments.totals
        by, headers = self._alignments.by, "\n".join(self._alignments.headers)
        tallies = {
            "Unmapped reads, which were skipped": totals["unmapped"],
            "Secondary and supplementary alignments, which were skipped": totals["secondary"],
            "Reads that failed quality control, which were skipped": totals["failed"],
            f"Reads or pairs without {by}, which were skipped": self._without_sample,
            f"Reads or pairs that lack a tag for {_IDENTIFIED_BY[evidence]}, which were skipped": (
                int(self._found[:evidence].sum())
            ),
            "Reads without an aligned mate, each of which counts as a pair": lone * (pairs >= lone),
            "Pairs, each of which counts as one read": pairs * (pairs < lone),
            "Pairs of which only one read is in the file": self._orphans,
        }
        notes = [f"{what}: {number:,}." for what, number in tallies.items() if number]
        libraries = {group["LB"] for group in read_groups(headers) if "LB" in group}
        if len(libraries) > 1 and not by:
            notes.append(f"{len(libraries):,} libraries were read as one; --by LB parts them.")
        if _REMOVES_DUPLICATES.search(headers):
            notes.append(
                "The header says that duplicates were removed, so the library looks richer than it "
                "is. Use the file from before that step."
            )
        items = "read pairs" if pairs >= lone else "reads"
        reading = f"aligned {items}, with molecules told apart by {_IDENTIFIED_BY[evidence]}"
        return Origin(reading, items, tuple(notes), kinds="molecules")


class _PairedEnds:
    """A lone read that starts where a read of a pair does is a copy of that pair's molecule."""

    def __init__(self, fragments: Spool) -> None:
        lone = [_keys(batch, "high")[~_is_pair(batch)] for batch in fragments]
        self._keys = np.unique(np.concatenate(lone))
        #: The other end of the pair at each key; of several the highest, whatever their order.
        self._other_ends = np.full(len(self._keys), NO_MATE)
        for batch in fragments:
            for end, other in (("low", "high"), ("high", "low")):
                keys = _keys(batch, end)
                places = self._keys[:-1].searchsorted(keys)
                matches = (self._keys[places] == keys) & _is_pair(batch)
                np.maximum.at(self._other_ends, places[matches], numbers(batch, other)[matches])

    def of(self, fragments: ArrowBatch) -> tuple[Ints, Ints]:
        """Return the ends of each fragment's molecule."""
        (low, high), lone = _ends(fragments), ~_is_pair(fragments)
        other = low.copy()
        other[lone] = self._other_ends[self._keys.searchsorted(_keys(fragments, "high")[lone])]
        return np.minimum(other, high), np.maximum(other, high)


def _keys(fragments: ArrowBatch, end: str) -> Ints:
    """Shift the ends by a hash of the sample and barcodes, which a copy must share."""
    hashes = counting.arrow_tokens(fragments["barcodes"]).keys["hash"]
    return numbers(fragments, end) + (hashes | 1) * (2 * numbers(fragments, "sample") + 1)


def _ends(fragments: ArrowBatch) -> tuple[Ints, Ints]:
    return numbers(fragments, "low"), numbers(fragments, "high")


def _is_pair(fragments: ArrowBatch) -> Any:
    return numbers(fragments, "low") != NO_MATE
