"""Estimators and their commands, beside iNEXT, edgeR and scikit-bio."""

import functools
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from skbio.diversity import alpha, alpha_diversity

import unseen
from benchmarks import inputs
from benchmarks.accuracy import r
from benchmarks.race import Race, process, unseen_command
from unseen import Profile, datasets
from unseen.estimators.mixture import fit

_SAMPLES, _KINDS = 1000, 20_000
_COMPARED = 500

# One call into R costs more than a small job, so both sides repeat it this often.
_REPEATS = 100


def races() -> Iterator[Race]:
    yield from _curves()
    yield from _classical()
    yield from _defaults()
    yield from _commands()


def _close(ours, theirs) -> bool:
    return np.allclose(ours, theirs, rtol=1e-5, atol=0)


def _unfitted(job: Callable[[], object]) -> Callable[[], object]:
    """Make a job pay for its fit on every run."""

    def run() -> object:
        fit._fit.cache_clear()
        return job()

    return run


def _in_r(package: str, setup: str, expression: str) -> dict[str, Callable[[], list[float]]]:
    """Return the package as a peer, in an R that is running so that its start-up is not timed."""
    program = (
        f"suppressMessages(library({package})); {setup}; lines <- file('stdin', 'r'); cat('\\n'); "
        "while (length(readLines(lines, 1))) "
        f"{{ cat(sprintf('%.17g', {expression}), '\\n'); flush(stdout()) }}"
    )
    for rscript in filter(shutil.which, (r.RSCRIPT, "Rscript")):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        session = subprocess.Popen([rscript, "-e", program], text=True, bufsize=1, **pipes)
        if session.stdout.readline():
            break
    else:
        print(f"Racing without {package}: set RSCRIPT to an R that has it.", file=sys.stderr)
        return {}

    def evaluate() -> list[float]:
        session.stdin.write("\n")
        return list(map(float, session.stdout.readline().split()))

    return {package: evaluate}


def _r_counts(profile: Profile) -> str:
    times, kinds = (",".join(map(str, column)) for column in profile.to_arrays())
    return f"x <- rep(c({times}), c({kinds}))"


@functools.cache
def _table() -> np.ndarray:
    """Log-normal communities, from shallow samples to deep ones."""
    rng = np.random.default_rng(0)
    return rng.poisson(np.exp(rng.normal(rng.uniform(-3, 1, (_SAMPLES, 1)), 2, (_SAMPLES, _KINDS))))


@functools.cache
def _table_samples() -> dict[str, Profile]:
    return {f"s{number}": Profile.from_counts(row) for number, row in enumerate(_table())}


def _curves() -> Iterator[Race]:
    def observed(sample: Profile) -> list[float]:
        curves = [unseen.accumulation_curve(sample, q) for q in range(3)]
        return [curve.values[curve.sizes == sample.n][0] for curve in curves]

    for name, sample, target in (
        ("168 spiders", datasets.load("spiders")["girdled"], None),
        ("21,457 trees", datasets.load("trees"), 200),
    ):
        curves = "subset(iNEXT(x, q = c(0, 1, 2))$iNextEst$size_based, Method == 'Observed')$qD"
        yield Race(
            f"Curves for q = 0, 1, 2 with bands, {name}",
            _unfitted(functools.partial(observed, sample)),
            _in_r("iNEXT", _r_counts(sample), curves),
            target,
            _close,
        )
    kmers = inputs.metagenome()
    yield Race("The same, 2.3 billion k-mers", _unfitted(lambda: observed(kmers)))


def _classical() -> Iterator[Race]:
    """Our estimators take a profile and the peers an array, so each is timed from both."""
    metrics = {
        "chao1": functools.partial(unseen.richness, method="chao-bias-corrected"),
        "ace": functools.partial(unseen.richness, method="ace"),
        "shannon": functools.partial(unseen.entropy, method="plug-in", unit="nats"),
    }
    for name in "moths", "shakespeare":
        yield from _classical_of_one(name, metrics)

    read = functools.cache(lambda: unseen.read_samples(_table(), samples="rows"))
    for start, samples in ("samples", read), ("an array", read.__wrapped__):
        for metric, ours in metrics.items():
            yield Race(
                f"{metric} of {_SAMPLES:,} samples by {_KINDS:,} kinds, from {start}",
                lambda ours=ours, samples=samples: ours(samples())["value"],
                {"scikit-bio": lambda metric=metric: alpha_diversity(metric, _table())},
                2,
                _close,
            )


def _classical_of_one(name: str, metrics: dict[str, Callable]) -> Iterator[Race]:
    sample = datasets.load(name)
    counts = np.repeat(*sample.to_arrays())
    smoothing = f"tail(replicate({_REPEATS}, goodTuring(x)$proportion[1]), 1)"
    edger = _in_r("edgeR", _r_counts(sample), smoothing)
    starts = {"a profile": lambda: sample, "an array": lambda: Profile.from_counts(counts)}
    for start, profile in starts.items():
        for metric, ours in metrics.items():
            yield Race(
                f"{metric} of {sample.distinct:,} kinds, from {start}",
                lambda ours=ours, profile=profile: ours(profile()).value,
                {"scikit-bio": functools.partial(getattr(alpha, metric), counts)},
                1,
                _close,
            )

        def smooth(profile: Callable[[], Profile] = profile) -> float:
            for _ in range(_REPEATS):
                smoothed = unseen.distribution(profile(), method="simple-good-turing")
            return smoothed.by_count(1)

        job = f"Simple Good-Turing of {sample.distinct:,} kinds {_REPEATS} times, from {start}"
        yield Race(job, smooth, edger, 1, _close)


def _defaults() -> Iterator[Race]:
    yield Race(
        f"Every default estimate of those {_SAMPLES:,} samples, on one core",
        lambda: unseen.summarize(_table_samples()),
        remark=lambda _, seconds: f"{1000 * seconds / _SAMPLES:.1f} ms a sample; target 10",
    )
    yield Race(
        f"compare, {_COMPARED} of those samples",
        _unfitted(lambda: unseen.compare(dict(islice(_table_samples().items(), _COMPARED)))),
        remark=lambda _, seconds: f"{1000 * seconds / _COMPARED:.1f} ms a sample; target 5",
    )
    jobs = {
        "missing_mass": unseen.missing_mass,
        "mass": lambda sample: unseen.mass(sample, 2),
        "new_species": lambda sample: unseen.new_species(sample, sample.n),
        "richness": unseen.richness,
        "entropy": unseen.entropy,
        "diversity": lambda sample: unseen.diversity(sample, 2),
        "sample_size": lambda sample: unseen.sample_size(sample, 0.9),
        "distribution": unseen.distribution,
    }
    kmers = inputs.metagenome()
    for name, job in jobs.items():
        yield Race(f"{name}, moths", _unfitted(lambda job=job: job(datasets.load("moths"))))
        yield Race(f"{name}, 2.3 billion k-mers", _unfitted(lambda job=job: job(kmers)))


def _commands() -> Iterator[Race]:
    def memory(finished, _seconds: float) -> str:
        return f"{finished.peak_megabytes:.0f} MB"

    yield Race(
        "`unseen estimate --example shakespeare`",
        lambda: unseen_command("estimate", "--example", "shakespeare", "--json"),
        {
            "import numpy, scipy.special": lambda: process(
                sys.executable, "-c", "import numpy, scipy.special"
            )
        },
        1 / 2.5,
        lambda ours, _: json.loads(ours.output)["samples"][0]["distinct"] == 31_534,
        memory,
    )
    for command in "curve", "compare", "smooth":
        job = functools.partial(unseen_command, command, "--example", "spiders")
        yield Race(f"`unseen {command} --example spiders`", job, remark=memory)
    for command in "estimate", "curve", "compare", "smooth":
        yield Race(
            f"`unseen {command}`, words of a 40 MB text",
            lambda command=command: unseen_command(
                command, inputs.gcide(), "--as", "words", "--csv"
            ),
            remark=memory,
        )
