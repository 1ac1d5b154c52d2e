"""Simulation, drawing and theory, beside the NumPy and SciPy that a user would write."""

import json
import math
import sys

import numpy as np
from scipy import stats

from benchmarks.inputs import metagenome
from benchmarks.race import Race, process, unseen_command
from unseen import Counts, sampling, simulation, theory

TRIALS = 10_000
KINDS = 10_000


def plain_risk(p, n, poisson):
    """Good-Turing's RMSE, by a loop of `multinomial` or `poisson` and `bincount`."""
    rng = np.random.default_rng(0)
    errors = np.empty(TRIALS)
    for trial in range(TRIALS):
        counts = rng.poisson(n * p) if poisson else rng.multinomial(n, p)
        errors[trial] = np.bincount(counts, minlength=2)[1] / n - p[counts == 0].sum()
    return math.sqrt(np.mean(errors**2))


def near(tolerance):
    return lambda ours, theirs: math.isclose(ours, theirs, rel_tol=tolerance, abs_tol=1e-12)


def risk_races():
    zipf = sampling.zipf(KINDS)
    for n in 1000, 10**6:
        for poisson in False, True:

            def ours(n=n, poisson=poisson):
                method = (lambda sample: sample[1] / n) if poisson else "good-turing"
                options = {"trials": TRIALS, "poisson": poisson, "rng": 0}
                return simulation.risk("missing_mass", method, zipf, n, **options)["rmse"][0]

            yield Race(
                f"risk, {TRIALS:,} trials, Zipf, {'Poisson ' * poisson}n = {n:,}",
                ours,
                {"NumPy loop": lambda n=n, s=poisson: plain_risk(zipf.probabilities, n, s)},
                target=3,
                agree=near(0.1),
                remark=lambda *_: "one core",
            )


def draw_races():
    rng = np.random.default_rng(0)
    for kinds, n in (KINDS, 10**6), (KINDS, 10**12), (10**6, 1000):
        zipf = sampling.zipf(kinds)
        yield Race(
            f"draw, {kinds:,} kinds, n = {n:.0e}",
            lambda zipf=zipf, n=n: sampling.draw(zipf, n, rng=rng).distinct,
            {"NumPy": lambda p=zipf.probabilities, n=n: np.count_nonzero(rng.multinomial(n, p))},
            agree=near(0.2),
        )
    zipf = sampling.zipf(KINDS)
    yield Race(
        "draw_many, 1,000 trials, n = 1,000",
        lambda: sampling.draw_many(zipf, 1000, 1000, rng=rng),
        {"NumPy": lambda: rng.multinomial(1000, zipf.probabilities, 1000)},
        agree=lambda ours, theirs: near(0.02)(np.count_nonzero(ours), np.count_nonzero(theirs)),
    )
    yield Race(
        "draw_profile, 1e12 kinds, n = 1e12",
        lambda: sampling.draw_profile(sampling.steps(10**12), 10**12, rng=rng),
    )


def part_races():
    rng = np.random.default_rng(0)
    for kinds in 1000, 10**6:
        counts = rng.zipf(2, kinds)
        sample, half = Counts.from_arrays(np.arange(kinds), counts), int(counts.sum()) // 2
        yield Race(
            f"thin, counts of {kinds:,} kinds",
            lambda sample=sample: sampling.thin(sample, 0.5, rng=rng).distinct,
            {"NumPy": lambda counts=counts: np.count_nonzero(rng.binomial(counts, 0.5))},
            agree=near(0.15),
        )
        yield Race(
            f"subsample, profile of {kinds:,} kinds",
            lambda sample=sample, half=half: (
                sampling.subsample(sample.profile, half, rng=rng).distinct
            ),
            {
                "NumPy": lambda c=counts, h=half: np.count_nonzero(
                    rng.multivariate_hypergeometric(c, h)
                )
            },
            agree=near(0.15),
        )
    kmers = metagenome()
    yield Race(
        "thin, metagenome_31mers (603 million kinds)",
        lambda: sampling.thin(kmers, 0.1, rng=rng),
        remark=lambda _, seconds: "target: under 1 s" + " **missed**" * (seconds >= 1),
    )
    yield Race("subsample, the same", lambda: sampling.subsample(kmers, 10**8, rng=rng))
    yield Race("split, the same", lambda: sampling.split(kmers, rng=rng))


def theory_races():
    for kinds in 100, 10**6:
        zipf = sampling.zipf(kinds)
        yield Race(
            f"expected_profile, {kinds:,} kinds",
            lambda zipf=zipf: theory.expected_profile(zipf, 1000, 2),
            {"SciPy": lambda p=zipf.probabilities: stats.binom.pmf(2, 1000, p).sum()},
            agree=near(1e-9),
        )
        yield Race(
            f"good_turing_mse, fixed size, {kinds:,} kinds",
            lambda zipf=zipf: theory.good_turing_mse(zipf, 1000),
        )


def command_races():
    for trials in 100, TRIALS:
        arguments = "--kinds", KINDS, "-n", 10**6, "--trials", trials, "--method", "default"
        script = (
            "import numpy as np; r = np.random.default_rng(0);"
            f"p = 1 / np.arange(1, {KINDS + 1}); p /= p.sum();"
            f"cs = (r.multinomial(10**6, p) for _ in range({trials}));"
            "print(np.std([np.bincount(c)[1] / 1e6 - p[c == 0].sum() for c in cs]))"
        )
        yield Race(
            f"unseen simulate, {trials:,} trials, n = 1e6",
            lambda a=arguments: unseen_command("simulate", "--population", "zipf", *a, "--json"),
            {"NumPy script": lambda script=script: process(sys.executable, "-c", script)},
            agree=lambda ours, theirs: near(0.9)(
                json.loads(ours.output)["rows"][0]["rmse"], float(theirs.output)
            ),
            remark=lambda finished, _: f"{finished.peak_megabytes:.0f} MB",
        )


def races():
    for group in risk_races, draw_races, part_races, theory_races, command_races:
        yield from group()
