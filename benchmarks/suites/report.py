"""The HTML report, the back-test and the plots."""

import csv
import functools
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.inputs import SHARED, bible, made_once
from benchmarks.race import Race, process, unseen_command
from unseen import datasets, estimators, plot, sampling, simulation

_STUDIES = SHARED / "studies"
_BARE_PLOT = (
    "import sys; from matplotlib.figure import Figure; "
    "figure = Figure(); figure.add_subplot().plot(range(40)); figure.savefig(sys.argv[1], dpi=300)"
)


def sites(count):
    """A table with a row for each of `count` sites, of different richness and effort."""

    def write(path):
        rng = np.random.default_rng(0)
        with path.open("w", newline="") as stream:
            table = csv.writer(stream)
            table.writerow(["site", *(f"species {kind}" for kind in range(800))])
            for site in range(count):
                population = sampling.log_normal(rng.integers(100, 800), 1.5, rng=rng)
                sample = sampling.draw(population, rng.integers(300, 5000), rng=rng)
                table.writerow([f"site {site + 1}", *(sample[kind] for kind in range(800))])

    return made_once(f"sites-{count}.csv", write)


def memory(finished, seconds):
    return f"{finished.peak_megabytes:.0f} MB"


def command_races(folder):
    page = folder / "report.html"

    def cost(finished, seconds):
        return f"{memory(finished, seconds)}; page {page.stat().st_size / 1e6:.1f} MB"

    def within(target):
        def remark(finished, seconds):
            verdict = f"target: under {target} s" + " **missed**" * (seconds >= target)
            return f"{cost(finished, seconds)}; {verdict}"

        return remark

    for count, target in (10, 5), (500, 3):
        yield Race(
            f"unseen report, {count} samples",
            lambda n=count: unseen_command("report", sites(n), "--samples", "rows", "-o", page),
            remark=within(target),
        )
    if _STUDIES.is_dir():
        study = _STUDIES / "body_sites.qza", "--metadata", _STUDIES / "body_sites_metadata.tsv"
        design = "--group", "body-site", "--block", "subject"
        yield Race(
            "unseen report, 34 swabs of 4 body sites, blocked by subject",
            lambda: unseen_command("report", *study, *design, "-o", page),
            remark=within(5),
        )
    yield Race(
        "unseen report, the Bible's words",
        lambda: unseen_command("report", bible(), "--as", "words", "-o", page),
        remark=cost,
    )
    yield Race(
        "unseen backtest, spiders",
        lambda: unseen_command("backtest", "--example", "spiders"),
        remark=memory,
    )
    yield Race(
        "unseen backtest, the Bible's words",
        lambda: unseen_command("backtest", bible(), "--as", "words"),
        remark=memory,
    )
    picture = folder / "plot.png"
    yield Race(
        "unseen curve --plot, spiders",
        lambda: unseen_command("curve", "--example", "spiders", "--plot", picture),
        {"one bare line in Matplotlib": lambda: process(sys.executable, "-c", _BARE_PLOT, picture)},
        agree=lambda ours, theirs: picture.read_bytes().startswith(b"\x89PNG"),
        remark=memory,
    )


def library_races():
    small = datasets.load("moths")
    large = sampling.draw_profile(sampling.steps(10**10, np.geomspace(1, 1e3, 50)), 10**10, rng=0)
    for label, sample in ("240 kinds", small), ("1e10 items", large):
        yield Race(f"backtest, {label}", lambda s=sample: simulation.backtest(s, rng=None))
        for draw in plot.accumulation, plot.coverage, plot.diversity, plot.profile, plot.smoothing:
            yield svg_race(draw, label, lambda s=sample: s)
    yield svg_race(plot.backtest, "240 kinds", lambda: simulation.backtest(small))
    yield svg_race(plot.comparison, "3 samples", lambda: estimators.compare(datasets.load("ants")))
    yield svg_race(plot.regret, "1e7 symbols", lambda: np.log2(np.arange(1, 10**7)))
    yield svg_race(
        plot.risk,
        "3 sizes",
        lambda: simulation.risk("missing_mass", None, sampling.zipf(99), [9, 99, 999], trials=9),
    )


def svg_race(draw, label, make):
    make = functools.cache(make)
    return Race(
        f"plot.{draw.__name__} as SVG, {label}",
        lambda: plot.to_svg(draw(make(), ax=plot.new_axes()), key=""),
    )


def races():
    with tempfile.TemporaryDirectory() as folder:
        yield from command_races(Path(folder))
    yield from library_races()
