"""How often forecasts of k-mers from a tenth of the reads hold what all the reads show."""

from collections.abc import Iterator

import numpy as np

import unseen
from benchmarks.accuracy.scoring import Figure, coverage, covered, outcomes, spread
from benchmarks.reads import BASES, draw_reads
from unseen import counting

_SEEDS = range(1000, 1010)


def shotgun(reads, depth, error_rate, length=150):
    def draw(rng):
        genome = rng.integers(4, size=reads * length // depth + length, dtype=np.uint8)
        starts = rng.integers(len(genome) - length, size=reads)
        return draw_reads(rng, genome, starts, length, error_rate)

    return draw


def uneven(reads, pieces, piece_bases, spread, error_rate=0.003):
    """Genomes or transcripts whose abundances are log-normal."""

    def draw(rng):
        genome = rng.integers(4, size=pieces * piece_bases, dtype=np.uint8)
        weights = rng.lognormal(0, spread, pieces)
        piece = rng.choice(pieces, reads, p=weights / weights.sum())
        starts = piece * piece_bases + rng.integers(piece_bases - 150, size=reads)
        return draw_reads(rng, genome, starts, 150, error_rate)

    return draw


def diploid_with_repeats(reads, depth):
    def draw(rng):
        size = reads * 150 // depth
        genome = rng.integers(4, size=size, dtype=np.uint8)
        for start in rng.integers(size - 300, size=size // 1500):
            genome[start : start + 300] = genome[:300]
        other = np.where(rng.random(size) < 0.01, 3 - genome, genome)
        return draw_reads(rng, np.append(genome, other), rng.integers(2 * size - 150, size=reads))

    return draw


def amplified(reads, molecules, genome_size):
    """A library of few molecules, so that many reads are PCR duplicates."""

    def draw(rng):
        genome = rng.integers(4, size=genome_size, dtype=np.uint8)
        starts, weights = (
            rng.integers(genome_size - 150, size=molecules),
            rng.gamma(2, size=molecules),
        )
        return draw_reads(rng, genome, rng.choice(starts, reads, p=weights / weights.sum()))

    return draw


_TUNING = {
    "Genome at 1x": shotgun(20_000, 1, 0.005),
    "Genome at 5x": shotgun(20_000, 5, 0.005),
    "Genome at 5x, no errors": shotgun(20_000, 5, 0),
    "Genome at 30x": shotgun(20_000, 30, 0.005),
    "Genome at 30x, no errors": shotgun(20_000, 30, 0),
    "Genome at 30x, 2,000 reads": shotgun(2000, 30, 0.005),
    "Genome at 30x, 200,000 reads": shotgun(200_000, 30, 0.005),
    "Genome at 10x, 200,000 reads": shotgun(200_000, 10, 0.001),
    "Genome at 100x, 1% errors": shotgun(20_000, 100, 0.01),
    "Genome at 500x": shotgun(20_000, 500, 0.002),
    "Long reads at 20x": shotgun(1000, 20, 0.02, length=5000),
    "Diploid with repeats at 40x": diploid_with_repeats(40_000, 40),
    "Metagenome": uneven(50_000, 50, 20_000, 2),
    "Transcriptome": uneven(50_000, 2000, 1000, 2),
    "Amplified library": amplified(30_000, 10_000, 2_000_000),
}
_HELD_OUT = {
    "Genome at 2x": shotgun(30_000, 2, 0.002, length=100),
    "Genome at 15x, 1% errors": shotgun(30_000, 15, 0.01),
    "Genome at 50x": shotgun(15_000, 50, 0.001, length=250),
    "Genome at 200x": shotgun(30_000, 200, 0.004, length=100),
    "Long reads at 8x": shotgun(1500, 8, 0.01, length=3000),
    "Diploid with repeats at 15x": diploid_with_repeats(30_000, 15),
    "Metagenome": uneven(30_000, 200, 5000, 1.5, error_rate=0.006),
    "Amplified library": amplified(20_000, 3000, 1_000_000),
}


def figures(half: str) -> Iterator[Figure]:
    runs = _TUNING if half == "tuning" else _HELD_OUT
    trials = {name: [trial(draw, seed) for seed in _SEEDS] for name, draw in runs.items()}
    for index, name in enumerate(["New k-mers", "K-mers reaching two"]):
        cells = {
            run: outcomes(*zip(*(both[index] for both in found), strict=True))
            for run, found in trials.items()
        }
        ratios = {run: np.median(cell.value / cell.truth) for run, cell in cells.items()}
        shares = {run: covered(cell) for run, cell in cells.items()}
        yield spread(f"{name} from a tenth of the reads: estimate / truth", "", ratios)
        yield coverage(f"{name} from a tenth of the reads: interval covers", "90%", shares)


def kmer_profile(reads, k):
    lines = np.column_stack([BASES[reads], np.full(len(reads), ord("\n"), np.uint8)])
    tallied = counting.tally_kmers([lines.ravel()], k)._replace(reads=len(reads))
    return counting.to_profile(tallied, ordered=False)


def trial(draw, seed):
    """Return the truth and the forecast of the k-mers that come to be seen once, and twice."""
    reads, k = draw(np.random.default_rng(seed)), (21, 31)[seed % 2]
    tenth = len(reads) // 10
    part, whole = kmer_profile(reads[:tenth], k), kmer_profile(reads, k)
    return [
        (
            whole.kinds @ (whole.times >= min_count) - part.kinds @ (part.times >= min_count),
            unseen.new_species(part, len(reads) - tenth, min_count=min_count),
        )
        for min_count in (1, 2)
    ]
