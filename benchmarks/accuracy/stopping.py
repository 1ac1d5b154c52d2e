"""`Monitor` against the truth: how often it stops too early, and how many draws it wastes."""

import gzip
import sys
from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np

from benchmarks.accuracy.scoring import Figure
from benchmarks.fuzzer import fuzzing_runs
from benchmarks.inputs import SHARED
from unseen import Monitor, Population, sampling
from unseen.monitoring import Campaign

_TRIALS = 400
# A trial ends after this many times the draws in which the target rate makes one discovery.
_LONGEST = 3000
_FUZZER_RUNS = 60_000
_FUZZER_TARGETS = (0.1, 0.05, 0.03, 0.02, 0.015, 0.01, 0.007, 0.005, 0.003, 0.002, 0.001)


def figures(half: str) -> Iterator[Figure]:
    early, waste = {}, {}
    for name, (population, target) in _populations(half).items():
        rng = np.random.default_rng(0)
        stops, known = np.array([_trial(population, target, rng) for _ in range(_TRIALS)]).T
        early[name] = np.mean(stops < known)
        if np.isfinite(known).all():
            waste[name] = geometric_mean(np.minimum(stops, _LONGEST / target) / known)
        print(f"{name}: {early[name]:.1%}, {waste.get(name, np.nan):.2f}", file=sys.stderr)
    earliest, slowest = max(early, key=early.get), max(waste, key=waste.get)
    yield Figure(
        "Stops too early",
        "5% in each",
        f"{np.mean([*early.values()]):.1%}",
        f"{early[earliest]:.1%}, {earliest}",
    )
    yield Figure(
        "Draws, against one who knows the truth",
        "1.3",
        f"{geometric_mean(waste.values()):.2f}",
        f"{waste[slowest]:.2f}, {slowest}",
    )
    after = {name: share for log in _fuzzers(half).items() for name, share in _after_stops(*log)}
    highest = max(after, key=after.get, default=None)
    yield Figure(
        "Fuzzers: new runs after the stop, over the target",
        "below 1",
        f"{np.median([*after.values()]):.2f} in {len(after)} stops" if after else "",
        f"{after[highest]:.2f}, {highest}" if after else "",
    )


def _populations(half: str) -> dict[str, tuple[Population, float]]:
    if half == "tuning":
        return {
            "uniform on 100": (sampling.uniform(100), 0.01),
            "uniform on 1,000": (sampling.uniform(1000), 0.01),
            "Zipf on 1,000": (sampling.zipf(1000), 0.01),
            "Zipf on 10,000": (sampling.zipf(10_000), 0.01),
            "Zipf, exponent 2": (sampling.zipf(100_000, 2), 0.001),
            "geometric": (sampling.geometric(3000, 0.99), 0.001),
            "log-normal": (sampling.log_normal(3000, 2, rng=1), 0.01),
            "1,000 kinds hold 1.15 times the target": (_tail(1, 1000, 0.0115), 0.01),
            "endless kinds hold 1.02 times the target": (_tail(5, 10**12, 0.0102), 0.01),
            "endless kinds hold 1.1 times the target": (_tail(5, 10**12, 0.011), 0.01),
        }
    return {
        "uniform on 400": (sampling.uniform(400), 0.05),
        "two steps": (sampling.steps(2000, (1, 20)), 0.02),
        "Zipf, exponent 1.5": (sampling.zipf(10**6, 1.5), 0.03),
        "Zipf, exponent 2.5": (sampling.zipf(10**5, 2.5), 0.001),
        "Zipf-Mandelbrot": (sampling.zipf_mandelbrot(5000, 1.2), 0.02),
        "Dirichlet": (sampling.dirichlet(1500, 0.3, rng=2), 0.005),
        "log-normal, even": (sampling.log_normal(600, 1, rng=2), 0.01),
        "300 kinds hold twice the target": (_tail(20, 300, 0.1), 0.05),
        "endless kinds hold 1.005 times the target": (_tail(1, 10**12, 0.05025), 0.05),
        "the same behind 300 kinds": (_tail(300, 10**12, 0.05025), 0.05),
    }


def _tail(common: int, rare: int, rare_mass: float) -> Population:
    return Population([(1 - rare_mass) / common, rare_mass / rare], group_sizes=[common, rare])


def _trial(population: Population, target: float, rng: np.random.Generator) -> tuple[float, float]:
    """Return when the monitor first says done, and when the truth first is below the target."""
    groups = population.cumulative_masses.searchsorted(rng.random(int(_LONGEST / target)))
    items = population.group_starts[groups] + rng.integers(population.group_sizes[groups])
    stop, size = np.inf, len(items) // 16
    while np.isinf(stop) and size < 4 * len(items):  # most trials end early
        _, first, kinds = np.unique(items[:size], return_index=True, return_inverse=True)
        stop = _first_stop(first.argsort().argsort()[kinds], target)
        size *= 4
    first.sort()
    missing = 1 - np.cumsum(population.group_probabilities[groups[first]])
    return stop, first[missing <= target][0] + 1 if missing[-1] <= target else np.inf


def _first_stop(kinds: np.ndarray, target: float) -> float:
    """Look at every checkpoint, which are the only draws at which a campaign becomes done."""
    campaign = Campaign(target, 0.95)
    while (due := campaign.history.next_due) <= len(kinds):
        campaign.add(kinds[campaign.ledger.draws : due])
        if campaign.done:
            return due
    return np.inf


def _fuzzers(half: str) -> dict[str, list]:
    if half == "tuning":
        path = SHARED / "studies/fuzzer_paths.log.gz"
        return {"tomllib": gzip.decompress(path.read_bytes()).split()} if path.exists() else {}
    logs = {}
    for parser in ("re", "html", "email"):
        runs = fuzzing_runs(parser, _FUZZER_RUNS)
        logs |= {f"{parser}, branches": runs, f"{parser}, paths": list(map(hash, runs))}
    return logs


def _after_stops(name: str, log: list) -> Iterator[tuple[str, float]]:
    """Yield, for each target that is reached in the first half, the new runs in as many more."""
    for target in _FUZZER_TARGETS:
        monitor = Monitor(target)
        while not monitor.done and monitor.n < len(log) // 2:
            monitor.update(log[monitor.n])
        if monitor.done:
            stop, found = monitor.n, monitor.curve["discoveries"][-1]
            monitor.feed(log[stop : 2 * stop])
            yield (
                f"{name} at {target:.1%}",
                (monitor.curve["discoveries"][-1] - found) / stop / target,
            )
