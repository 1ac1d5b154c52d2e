"""Count the k-mers, or the whole reads, of FASTA and FASTQ files."""

from functools import partial
from itertools import chain

from unseen import counting
from unseen.core import AmbiguousInputError, InputError, Origin
from unseen.readers.sequencing.fastx import Reads
from unseen.readers.sequencing.formats import recognise
from unseen.readers.sources.files import Source

_ERRORS_NOTE = (
    "Most k-mers that are seen once are sequencing errors. To judge the depth, go by those that "
    "reach two sightings."
)


def tally_reads(
    sources: list[Source],
    *,
    kmer: int | None = None,
    whole: bool = False,
    memory_limit: int | None = None,
) -> tuple[counting.Tallied, counting.Labeller, Origin]:
    """Count the files as one bag: of k-mers, or of `whole` reads. With neither, ask."""
    name = sources[0].name if len(sources) == 1 else "The input"
    files = list(map(_reads_of, sources))
    bases = chain.from_iterable(files)
    if kmer is not None:
        tallied = counting.tally_kmers(bases, kmer, memory_limit)
        tallied = tallied._replace(reads=sum(map(len, files)))
        if not tallied.reads:
            raise InputError(f"{name} is empty: it holds no reads. Check how it was made.")
        if not tallied.n:
            raise InputError(f"{name} has no read with {kmer} bases and no N. Lower --kmer.")
        items = f"{kmer}-mers"
        reading = f"the canonical {items} of {tallied.reads:,} reads"
        origin = Origin(reading, items, (_ERRORS_NOTE,), kinds=items)
        return tallied, partial(counting.kmer_labels, k=kmer), origin
    if not whole:
        raise AmbiguousInputError(
            f"{name} holds sequences. Say what to count:\n"
            "  --kmer 21    k-mers, to see whether the genomes in it are covered\n"
            "  --kmer 31    longer k-mers, which tell more repeats and strains apart\n"
            "  --as reads   whole reads, to see how many are duplicates",
            [{"kmer": 21}, {"kmer": 31}, {"as_": "reads"}],
        )
    lines = counting.make_tokenizer("lines")
    chunks = lines.chunks((block.tobytes() for block in bases), name)
    tallied = counting.tally_chunks(chunks, lines.split, memory_limit=memory_limit)
    if not tallied.n:
        raise InputError(f"{name} has no bases. Check how it was made.")
    empty = sum(map(len, files)) - tallied.n
    notes = (f"Reads without bases, which were skipped: {empty:,}.",) if empty else ()
    return tallied, lines.labels, Origin("whole reads", "reads", notes, kinds="sequences")


def _reads_of(source: Source) -> Reads:
    form = recognise(source.start)
    if form not in ("fasta", "fastq") and source.start.strip():
        remedy = (
            f"Pipe in its reads, as in: samtools fastq {source.name} | unseen estimate --kmer 21"
            if form
            else "Only those have k-mers or reads; for other text, use --as chars --ngram N."
        )
        raise InputError(f"{source.name} is not FASTA or FASTQ. {remedy}")
    return Reads(source.blocks(), source.name, is_fastq=form == "fastq")
