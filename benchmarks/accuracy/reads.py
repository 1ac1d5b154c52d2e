"""How often forecasts of k-mers from a tenth of the reads hold what all the reads show."""

import numpy as np

import unseen
from benchmarks.reads import BASES, draw_reads
from unseen import counting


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


RUNS = {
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


def kmer_profile(reads, k):
    lines = np.column_stack([BASES[reads], np.full(len(reads), ord("\n"), np.uint8)])
    tallied = counting.tally_kmers([lines.ravel()], k)._replace(reads=len(reads))
    return counting.to_profile(tallied, ordered=False)


def trial(draw, seed):
    """Yield whether each forecast held, its ratio to the truth, and that of its two limits."""
    reads, k = draw(np.random.default_rng(seed)), (21, 31)[seed % 2]
    tenth = len(reads) // 10
    part, whole = kmer_profile(reads[:tenth], k), kmer_profile(reads, k)
    for min_count in (1, 2):
        forecast = unseen.new_species(part, len(reads) - tenth, min_count=min_count)
        truth = whole.kinds @ (whole.times >= min_count) - part.kinds @ (part.times >= min_count)
        held = forecast.low <= truth <= forecast.high
        yield held, forecast.value / truth, forecast.high / max(forecast.low, 1)


if __name__ == "__main__":
    measures = "held | forecast / truth | high / low"
    print(f"| Run | New k-mers: {measures} | Reaching two: {measures} |\n{'|---' * 7}|")
    for name, draw in RUNS.items():
        trials = np.array([list(trial(draw, seed)) for seed in range(1000, 1020)])
        held, (_, ratios, widths) = trials[..., 0].mean(axis=0), np.median(trials, axis=0).T
        cells = (
            f"{h:.0%} | {r:.2f} | {w:.1f}" for h, r, w in zip(held, ratios, widths, strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
