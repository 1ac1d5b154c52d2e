"""Error rates of contrasts, and the accuracy of a group's missing mass and of similarity.

Run `python -m benchmarks.accuracy.groups [PART ...]`. No constant was set on the simulated
populations here: those used for that were log-normal or Zipf, with gamma-distributed clumps.
"""

import argparse
import csv
import functools
import itertools

import numpy as np
from scipy import special

import unseen
from benchmarks.inputs import SHARED
from unseen import Counts, Replicates

_ORDERS = 0, 1, 2
_LEVELS = "pooled", "replicate"


@functools.cache
def studies() -> dict[str, np.ndarray]:
    """The real studies, with a row for each replicate."""

    def table(name: str, skipped: int, delimiter: str) -> np.ndarray:
        rows = csv.reader((SHARED / "studies" / name).read_text().splitlines(), delimiter=delimiter)
        return np.array([row[1:] for row in list(rows)[skipped:]], float).astype(int)

    return {
        "mites": table("mites.csv", 1, ","),
        "trees": table("trees.csv", 1, ","),
        "body sites": table("body_sites.tsv", 2, "\t").T,
    }


def as_counts(row: np.ndarray) -> Counts:
    return Counts.from_arrays(np.arange(len(row)), row)


def as_group(rows: np.ndarray) -> Replicates:
    return Replicates(map(as_counts, rows))


def shares(shape: str, kinds: int) -> np.ndarray:
    """Return a population's shares, commonest first."""
    rank = np.arange(1, kinds + 1)
    weights = {
        "broken stick": -np.log((rank - 0.5) / kinds),
        "Zipf-Mandelbrot": (rank + kinds / 20) ** -1.2,
        "geometric": 0.005 ** (rank / kinds),
    }[shape]
    return weights / weights.sum()


_SHAPES = "broken stick", "Zipf-Mandelbrot", "geometric"


def plots(rng, population, count, size, clumping=1.0):
    """Draw plots, in each of which every share is moved by a log-normal factor."""
    weights = population * rng.lognormal(0, clumping, (count, np.shape(population)[-1]))
    return rng.multinomial(size, weights / weights.sum(axis=1, keepdims=True))


def rejections(draw, trials, as_sample=as_group, **options) -> list[str]:
    """Return how often p < 0.05, for each level, as the percentages at q = 0, 1 and 2."""
    rng, found = np.random.default_rng(15), np.zeros((len(_LEVELS), len(_ORDERS)))
    for _ in range(trials):
        groups = dict(zip("ab", map(as_sample, draw(rng)), strict=True))
        for row, level in zip(found, _LEVELS, strict=True):
            row += np.less(
                unseen.contrast(groups, _ORDERS, level=level, **options)["p_value"], 0.05
            )
    return [", ".join(f"{100 * count / trials:.1f}" for count in row) for row in found]


def splits(trials):
    yield "False differences, % at q = 0, 1, 2", *_LEVELS
    for name, table in studies().items():
        for first, second in (len(table) // 2,) * 2, (5, 5), (3, 25):

            def draw(rng, table=table, first=first, second=second):
                return np.split(rng.permutation(table)[: first + second], [first])

            yield f"{name}, {first} against {second}", *rejections(draw, trials)


def nulls(trials):
    yield "False differences, % at q = 0, 1, 2", *_LEVELS
    p = shares("Zipf-Mandelbrot", 400)

    def subjects(rng, count, visits):
        """Each subject has its own evenness and its own shares, at every visit."""
        own = p ** rng.uniform(0.6, 1.4, (count, 1)) * rng.lognormal(0, 1, (count, len(p)))
        return own.repeat(visits, axis=0)

    def visits_of(count, visits):
        return {index + 1: index // visits for index in range(count * visits)}

    def twice(rng, own):
        return [plots(rng, own, len(own), 300, 0.5) for _ in range(2)]

    cases = {
        "other kinds, equally diverse": lambda rng: (
            plots(rng, p, 10, 300),
            plots(rng, p[::-1], 10, 300),
        ),
        "3 against 3": lambda rng: [plots(rng, p, 3, 300) for _ in range(2)],
        "ten times the depth": lambda rng: [plots(rng, p, 12, size) for size in (300, 3000)],
        "ten times the depth, singletons cut": lambda rng: [
            (table := plots(rng, p, 12, size)) * (table > 1) for size in (500, 5000)
        ],
    }
    for name, draw in cases.items():
        yield name, *rejections(draw, trials)
    yield (
        "incidence, 6 units against 20",
        *rejections(
            lambda rng: [plots(rng, p, count, 50) for count in (6, 20)],
            trials,
            lambda rows: as_group(rows).to_incidence(),
        ),
    )
    for count, visits in (8, 1), (2, 4):
        yield (
            f"{count} subjects in both groups, {visits} visits",
            *rejections(
                lambda rng, design=(count, visits): twice(rng, subjects(rng, *design)),
                trials,
                block=visits_of(count, visits),
            ),
        )
    numbers = itertools.count()

    def with_own_subjects(rows):
        first = 5 * next(numbers)
        blocks = {name: {"subject": first + one} for name, one in visits_of(5, 4).items()}
        return Replicates(map(as_counts, rows), metadata=blocks)

    yield (
        "5 subjects in each group, 4 visits",
        *rejections(
            lambda rng: [plots(rng, subjects(rng, 5, 4), 20, 300, 0.5) for _ in range(2)],
            trials,
            with_own_subjects,
            block="subject",
        ),
    )


def power(trials):
    yield "120 against 160 kinds, % found at q = 0, 1, 2", *_LEVELS
    for shape, clumping in itertools.product(_SHAPES, (0.7, 1, 1.4)):

        def draw(rng, shape=shape, clumping=clumping):
            return [plots(rng, shares(shape, kinds), 10, 300, clumping) for kinds in (120, 160)]

        yield f"{shape}, clumping {clumping}", *rejections(draw, trials // 2)


def missing(trials):
    counts = 2, 3, 5, 10, 17
    yield "Missing mass over the truth; covered", *(f"{count} replicates" for count in counts)
    rng = np.random.default_rng(15)
    simulated = {shape: plots(rng, shares(shape, 600), 300, 200) for shape in _SHAPES}
    for name, table in (studies() | simulated).items():
        cells = []
        for count in counts:
            rows = []
            # With few replicates, one odd plot of a real study moves the mean, so take more draws.
            for _ in range(trials if name in simulated else trials * counts[-1] // count):
                seen, left_out = np.split(rng.permutation(table), [count])
                mass = unseen.missing_mass(as_group(seen))
                truth = left_out[:, ~seen.any(axis=0)].sum() / left_out.sum()
                rows.append((mass.value, truth, mass.low <= truth <= mass.high))
            value, truth, covered = np.array([row for row in rows if row[0] >= 0]).mean(axis=0)
            cells.append(f"{value / truth:.2f}; {covered:.0%}")
        yield name, *cells


def plain_indices(p, q) -> dict[str, float]:
    """Each index by its definition, for two vectors of shares."""
    u, v = p[q > 0].sum(), q[p > 0].sum()
    divergence = (special.entr(p) + special.entr(q) - special.entr(p + q)).sum()
    return {
        "morisita": 2 * p @ q / (p @ p + q @ q),
        "horn": divergence / (2 * np.log(2)),
        "chao-jaccard": u * v and u * v / (u + v - u * v),
        "chao-sorensen": u * v and 2 * u * v / (u + v),
    }


def overlap(trials):
    yield "Similarity", "Error over the plain index's (worst)", "Covered (worst)"
    rng, trials = np.random.default_rng(15), trials // 10
    designs = {
        "samples of 300": lambda p: rng.multinomial(300, p, 1),
        "groups of 6 clumped plots of 100": lambda p: plots(rng, p, 6, 100),
    }
    for design, draw in designs.items():
        cells = {index: [] for index in plain_indices(np.ones(1), np.ones(1))}
        for shape, lost, change in itertools.product(_SHAPES, (0, 0.2, 0.4), (0, 0.5, 1)):
            p = shares(shape, 500)
            q, lot = p * rng.lognormal(0, change, len(p)), rng.random(len(p))
            p, q = p * (lot > lost), q * (lot < 1 - lost)
            p, q = p / p.sum(), q / q.sum()
            pairs = [(draw(p), draw(q)) for _ in range(trials)]
            plain = [plain_indices(*(rows.sum(0) / rows.sum() for rows in pair)) for pair in pairs]
            samples = [dict(zip("ab", map(as_group, pair), strict=True)) for pair in pairs]
            for index, truth in plain_indices(p, q).items():
                rows = [next(iter(unseen.similarity(pair, index))) for pair in samples]
                ours, theirs = [row["value"] for row in rows], [row[index] for row in plain]
                errors = np.sqrt(np.mean((np.array([ours, theirs]) - truth) ** 2, axis=1))
                covered = np.mean(
                    [row["low"] - 1e-9 <= truth <= row["high"] + 1e-9 for row in rows]
                )
                cells[index].append((errors[0] / errors[1], covered))
        for index, figures in cells.items():
            ratio, covered = np.transpose(figures)
            yield (
                f"{index}, {design}",
                f"{np.exp(np.log(ratio).mean()):.2f} ({ratio.max():.2f})",
                f"{covered.mean():.0%} ({covered.min():.0%})",
            )


PARTS = {part.__name__: part for part in (splits, nulls, power, missing, overlap)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.accuracy.groups", description=__doc__
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--trials", type=int, default=600)
    arguments = parser.parse_args()
    for name in arguments.parts or PARTS:
        rows = PARTS[name](arguments.trials)
        header = next(rows)
        print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)
