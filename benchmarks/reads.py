"""Made-up sequencing runs, for the benchmarks and the tests."""

import struct
import subprocess

import numpy as np

BASES = np.frombuffer(b"ACGT", np.uint8)

# A BAM record with one clip, and its tags by the side of the mate and the size of the mate's clip.
MATE_TAGS = np.array(
    [
        [b"NMC\0ASCZXSC\0msS\1\1MCZ%s\0" % cigar for cigar in cigars]
        for cigars in (
            [b"%dS%dM" % (clip, 100 - clip) for clip in range(10)],
            [b"%dM%dS" % (100 - clip, clip) for clip in range(10)],
        )
    ],
    "S26",
)
BAM_RECORD = np.dtype(
    [
        *[(name, "<i4") for name in ("size", "reference", "position")],
        *[("name_size", "u1"), ("quality", "u1")],
        *[(name, "<u2") for name in ("bin", "operations", "flag")],
        *[(name, "<i4") for name in ("length", "mate_reference", "mate_position", "insert")],
        *[("name", "S32"), ("cigar", "<u4", 2), ("bases", "u1", 50), ("scores", "u1", 100)],
        ("tags", MATE_TAGS.dtype),
    ]
)


def draw_reads(rng, genome, starts, length=150, error_rate=0.005):
    """Return rows of base codes: the genome from each start, on either strand, with errors."""
    reads = np.lib.stride_tricks.sliding_window_view(genome, length)[starts]
    flipped = rng.random(len(reads)) < 0.5
    reads[flipped] = 3 - reads[flipped, ::-1]
    wrong = rng.integers(reads.size, size=rng.poisson(error_rate * reads.size))
    reads.flat[wrong] = (reads.flat[wrong] + rng.integers(1, 4, len(wrong))) % 4
    return reads


def fastq(rng, reads, first_number=0):
    """Write rows of base codes as FASTQ, with the four qualities of a recent Illumina machine."""
    size, length = reads.shape
    names = b"".join(b"@run.%09d\n" % (first_number + row) for row in range(size))
    scores = np.frombuffer(b"F" * 28 + b"::,#", np.uint8)
    columns = [
        np.frombuffer(names, np.uint8).reshape(size, -1),
        BASES[reads],
        np.tile(np.frombuffer(b"\n+\n", np.uint8), (size, 1)),
        scores[rng.integers(len(scores), size=(size, length), dtype=np.uint8)],
        np.full((size, 1), ord("\n"), np.uint8),
    ]
    return np.hstack(columns).tobytes()


def write_shotgun(path, reads, batch=100_000):
    """Write reads of 150 bases that cover a random genome 30 times."""
    rng = np.random.default_rng(0)
    genome = rng.integers(4, size=5 * reads, dtype=np.uint8)
    with path.open("wb") as file:
        for done in range(0, reads, batch):
            starts = rng.integers(len(genome) - 150, size=batch)
            file.write(fastq(rng, draw_reads(rng, genome, starts), done))


def write_alignments(path, reads, batch=250_000):
    """Write a sorted BAM of clipped pairs of 100 bases, with the tags that markdup needs."""
    rng, length, genome = np.random.default_rng(0), 100, 200_000_000
    starts = rng.integers(1000, genome - 1000, size=reads)  # a library, twice the pairs read
    stops = starts + rng.integers(200, 500, size=reads)
    drawn = rng.integers(reads, size=reads // 2)
    clips = rng.integers(1, 10, size=(2, len(drawn)))
    positions = np.stack([starts[drawn] + clips[0], stops[drawn] - length])
    sequence = rng.choice(np.array([1, 2, 4, 8], np.uint8), genome)
    scores = np.array([37] * 28 + [25, 25, 11, 2], np.uint8)
    header = b"@HD\tVN:1.6\tSO:coordinate\n@SQ\tSN:chr1\tLN:%d\n" % genome
    command = ["samtools", "view", "--no-PG", "-b", "-o", path, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as samtools:
        samtools.stdin.write(b"BAM\1" + struct.pack("<i", len(header)) + header)
        samtools.stdin.write(struct.pack("<ii5si", 1, 5, b"chr1", genome))
        for rows in np.array_split(positions.argsort(axis=None), max(reads // batch, 1)):
            side, pair = np.divmod(rows, len(drawn))
            records = np.zeros(len(rows), BAM_RECORD)
            records["size"], records["length"] = BAM_RECORD.itemsize - 4, length
            records["name_size"], records["quality"], records["operations"] = 32, 60, 2
            records["position"] = positions[side, pair]
            records["mate_position"] = positions[1 - side, pair]
            records["flag"] = np.where(side, 147, 99)
            records["name"] = [b"A00123:45:HXXXXDSXY:1:%09d" % number for number in pair.tolist()]
            clipped, matched = clips[side, pair] << 4 | 4, (length - clips[side, pair]) << 4
            records["cigar"] = np.where(side, [matched, clipped], [clipped, matched]).T
            bases = np.lib.stride_tricks.sliding_window_view(sequence, length)[records["position"]]
            records["bases"] = bases[:, ::2] << 4 | bases[:, 1::2]
            records["scores"] = scores[rng.integers(32, size=(len(rows), length), dtype=np.uint8)]
            records["tags"] = MATE_TAGS[1 - side, clips[1 - side, pair]]
            samtools.stdin.write(records.tobytes())
