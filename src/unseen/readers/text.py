"""Count what is no table: the words, lines, chars or bytes of text, and the k-mers of reads."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from unseen import counting
from unseen.core import Bytes, InputError, Ints, Origin, Sample, memory_budget
from unseen.readers.build.counted import Counted, Ranked
from unseen.readers.build.ranking import Part, ranked
from unseen.readers.options import READS, Options
from unseen.readers.sources.decoding import Decoder
from unseen.readers.sources.files import Paths, Source, find_sources

_BYTE_VALUES = 256


class Symbols(NamedTuple):
    """Item i of a text is ``labels[symbols[i]]``."""

    symbols: Ints | Bytes
    labels: list[Any]


def count_text(name: str, sources: list[Source], options: Options, *, may_spill: bool) -> Counted:
    """Count the sources as one sequence, called `name`."""
    ngram = 1 if options.ngram is None else options.ngram
    tokenizer = counting.make_tokenizer(
        str(options.tokens), keep_case=options.keep_case, ngram=ngram, pattern=options.pattern
    )
    text = _Text(sources, tokenizer, options.encoding)
    limit = memory_budget(options.memory_limit) if may_spill else None
    tallied = counting.tally_chunks(
        text, tokenizer.split, respell=tokenizer.respell, memory_limit=limit, head=options.head
    )
    if not tallied.n:
        raise text.nothing_found()
    return _counted(
        name, tallied, tokenizer.labels, text.origin(), options, options.order != "random"
    )


def count_reads(name: str, sources: list[Source], options: Options, *, may_spill: bool) -> Counted:
    """Count the k-mers or the whole reads of FASTA and FASTQ files, as one bag."""
    from unseen.readers.sequencing import tally_reads

    if options.by:
        raise InputError(
            "FASTA and FASTQ have no tags for --by. Use --separate for one sample a file."
        )
    limit = memory_budget(options.memory_limit) if may_spill else None
    found = tally_reads(sources, kmer=options.kmer, whole=options.as_ == READS, memory_limit=limit)
    return _counted(name, *found, options, False)


def read_symbols(
    paths: Paths, tokens: str, *, keep_case: bool = False, encoding: str | None = None
) -> Symbols:
    """Read words, lines or chars, numbered in order of first appearance; or bytes, as they are."""
    tokenizer = counting.make_tokenizer(tokens, keep_case=keep_case)
    text = _Text(find_sources(paths), tokenizer, encoding)
    if tokenizer.reads_text:
        ids: defaultdict[Any, int] = defaultdict(count().__next__)
        items = chain.from_iterable(map(tokenizer.items, text))
        read = Symbols(np.fromiter(map(ids.__getitem__, items), np.int64), list(ids))
    else:
        read = Symbols(np.frombuffer(b"".join(text), np.uint8), list(range(_BYTE_VALUES)))
    if not len(read.symbols):
        raise text.nothing_found()
    return read


class _Text:
    """The chunks of several sources in turn. The end of a source ends its last item."""

    def __init__(
        self, sources: list[Source], tokenizer: "counting.Tokenizer", encoding: str | None
    ) -> None:
        self._sources, self._tokenizer = sources, tokenizer
        self._decoders = [Decoder(source.name, encoding) for source in sources]

    def __iter__(self) -> Iterator[Any]:
        for source, decode in zip(self._sources, self._decoders, strict=True):
            blocks = decode(source.blocks()) if self._tokenizer.reads_text else source.blocks()
            yield from self._tokenizer.chunks(blocks, source.name)

    def origin(self) -> Origin:
        name, notes = self._tokenizer.name, self._tokenizer.notes()
        encodings = ", ".join(sorted({d.encoding for d in self._decoders if d.encoding}))
        if undecoded := sum(decoder.undecoded for decoder in self._decoders):
            notes += (f"Characters that could not be decoded: {undecoded:,}.",)
        return Origin(f"{name} ({encodings})" if encodings else name, name, notes, kinds=name)

    def nothing_found(self) -> InputError:
        where = self._sources[0].name if len(self._sources) == 1 else "The input"
        return InputError(
            f"{where} is empty: it holds no {self._tokenizer.name}. Check how it was made."
        )


def _counted(
    name: str,
    tallied: "counting.Tallied",
    labeller: "counting.Labeller",
    origin: Origin,
    options: Options,
    is_ordered: bool,
) -> Counted:
    def samples() -> list[Sample]:
        if options.labels:
            return [counting.to_counts(tallied, labeller, ordered=is_ordered, origin=origin)]
        return [counting.to_profile(tallied, ordered=is_ordered, origin=origin)]

    def part(tally: "counting.Tally") -> Part:
        tally = tally if tallied.in_memory else tally.copy()
        counts, first = tally.kinds["count"], tally.kinds["first"]
        return Part(
            np.zeros(len(counts), np.int8), counts, first, lambda rows: labeller(tally.take(rows))
        )

    def rank() -> Ranked:
        tables = ranked(tallied.map(part), has_spilled=not tallied.in_memory)
        return ((name, table) for _, table in tables)

    return Counted(
        [name], origin, samples, rank, extent={"reads": tallied.reads} if tallied.reads else {}
    )
