"""Made-up reads and alignments. Run as a module, it rewrites `data` with the peers' results.

The committed results are from KMC 3.2.1, Jellyfish 2.3.0 and samtools 1.16.1.
"""

import gzip
import json
import random
import subprocess
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

DATA = Path(__file__).parent / "data"
KMER_LENGTHS = (5, 21, 31, 32)
REFERENCES = {"chr1": 3000, "chr2": 2000}
HEADER = "@HD\tVN:1.6\n" + "".join(f"@SQ\tSN:{n}\tLN:{size}\n" for n, size in REFERENCES.items())


def sequences(rng, reads):
    """Reads of any length from both strands, with errors, lower case and N."""
    genome = "".join(rng.choices("ACGT", k=2000)) + "A" * 60 + "AT" * 40
    for _ in range(reads):
        start = rng.randrange(len(genome) - 1)
        read = genome[start : start + rng.choice([20, 100, 150, 400])]
        if rng.random() < 0.5:
            read = read[::-1].translate(str.maketrans("ACGT", "TGCA"))
        read = "".join(rng.choice("ACGTN") if rng.random() < 0.01 else base for base in read)
        yield read.lower() if rng.random() < 0.2 else read


def fastq(rng, reads):
    records = (
        f"@read{number} made up\n{read}\n+\n{''.join(rng.choices('@+>F#', k=len(read)))}\n"
        for number, read in enumerate(reads)
    )
    return "".join(records)


def fasta(reads):
    return "".join(f">read{n}\n{textwrap.fill(read, 60)}\n" for n, read in enumerate(reads))


def placed(rng, five_prime, is_reverse, has_indels=True):
    """Return the position, CIGAR and bases of a read of 50 whose unclipped 5' end is given."""
    hard, soft = rng.choice([0, 0, 2]), rng.choice([0, 0, 3, 7])
    if not is_reverse:
        soft = max(soft, 1 - five_prime)
    trailing, indel = rng.choice([0, 0, 5]), rng.choice(["", "", "2I", "3D", "40N"]) * has_indels
    matched = 50 - hard - soft - trailing - 2 * (indel == "2I")
    span = matched + {"3D": 3, "40N": 40}.get(indel, 0)
    parts = [f"{hard}H", f"{soft}S", "10M", indel, f"{matched - 10}M", f"{trailing}S"]
    cigar = "".join(part for part in parts[:: -1 if is_reverse else 1] if part[:1] != "0")
    start = five_prime - hard - soft - span + 1 if is_reverse else five_prime + hard + soft
    return start, cigar, "".join(rng.choices("ACGT", k=50 - hard))


def record(name, flag, reference, start, cigar, bases, mate=("*", 0), tags=()):
    fields = name, flag, reference, start, 60, cigar, *mate, 0, bases, "F" * len(bases), *tags
    return "\t".join(map(str, fields)) + "\n"


def alignments(rng, fragments, paired_share, extras=False):
    """Yield SAM records, mates together and with no MC tag. Some molecules share an end."""

    def molecule():
        start = rng.randrange(-3, 1400, 20)
        other = rng.choice(["chr1"] * 9 + ["chr2"]), start + rng.randrange(120, 220, 20)
        return ("chr1", start, False), (*other, rng.random() < 0.9)

    library = [molecule() for _ in range(fragments // 2)]
    for number in range(fragments):
        name, ends = f"fragment.{number}", rng.choice(library)
        faces_in = ends[1][2]
        ends = ends[:: rng.choice([1, -1]) if faces_in else 1]
        reads = [(chrom, *placed(rng, at, back, faces_in)) for chrom, at, back in ends]
        strand, mate_strand = (end[2] for end in ends)
        if rng.random() < paired_share:
            yield record(name, 0x41 | strand << 4 | mate_strand << 5, *reads[0], reads[1][:2])
            yield record(name, 0x81 | mate_strand << 4 | strand << 5, *reads[1], reads[0][:2])
        elif extras and rng.random() < 0.5:
            place = reads[0][:2]
            yield record(name, 0x49 | strand << 4, *reads[0], place)
            yield record(name, 0x85 | strand << 5, *place, "*", "ACGT", place)
        else:
            yield record(name, strand << 4, *reads[0])
            if extras:
                yield record(name, rng.choice([0x100, 0x800]), *reads[1])
                yield record(f"{name}.other", rng.choice([0x4, 0x200]), *reads[1])


def _run(command, **options):
    return subprocess.run(command, shell=True, check=True, capture_output=True, **options).stdout


def _histogram(text):
    return {times: kinds for times, kinds in (map(int, row.split()) for row in text) if kinds}


def _kmer_histograms(path, k):
    with tempfile.TemporaryDirectory() as folder:
        form = "-fm" if ".fa" in path.suffixes else "-fq"
        _run(f"kmc -k{k} -ci1 -cs10000 -m2 -t1 {form} {path} counts .", cwd=folder)
        _run("kmc_tools transform counts histogram kmc.txt", cwd=folder)
        _run(f"zcat {path} | jellyfish count -C -m {k} -s 1M /dev/stdin", cwd=folder)
        return {
            "kmc": _histogram(Path(folder, "kmc.txt").read_text().splitlines()),
            "jellyfish": _histogram(_run("jellyfish histo mer_counts.jf", cwd=folder).splitlines()),
        }


def _molecules(bam):
    """Follow each duplicate that markdup finds to its original."""
    text = _run(f"samtools markdup -t {bam} - | samtools view -F 0xB04", text=True)
    rows = [line.split("\t") for line in text.splitlines()]
    original = {row[0]: tag[5:] for row in rows for tag in row[11:] if tag.startswith("do:")}

    def root(name):
        return root(original[name]) if name in original else name

    return Counter(Counter(map(root, {row[0] for row in rows})).values())


if __name__ == "__main__":
    rng, expected = random.Random(0), {}
    reads = list(sequences(rng, 150))
    for name, text in {"reads.fq.gz": fastq(rng, reads), "reads.fa.gz": fasta(reads)}.items():
        (DATA / name).write_bytes(gzip.compress(text.encode(), mtime=0))
        expected[name] = {k: _kmer_histograms(DATA / name, k) for k in KMER_LENGTHS}
    for name, share in {"single": 0, "paired": 1, "mixed": 0.7}.items():
        sam = (HEADER + "".join(alignments(rng, 300, share, extras=name == "mixed"))).encode()
        (DATA / f"{name}.sam.gz").write_bytes(gzip.compress(sam, mtime=0))
        bam = DATA / f"{name}.bam"
        _run(f"samtools fixmate --no-PG -m - - | samtools sort --no-PG -o {bam}", input=sam)
        expected[name] = _molecules(bam)
    (DATA / "peers.json").write_text(json.dumps(expected, sort_keys=True) + "\n")
