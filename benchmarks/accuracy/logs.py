"""Logs that drift or come in visits: the start is the sample, and what follows the truth."""

import functools
import gzip
from collections.abc import Iterator

import numpy as np

from benchmarks import inputs
from benchmarks.accuracy.scoring import Figure, coverage, covered, outcomes, spread
from benchmarks.fuzzer import fuzzing_runs
from unseen import count, estimators
from unseen.simulation import Outcomes

_LENGTH = 60_000
_SHORTEST = 500
_GROWTH = 5


def figures(half: str) -> Iterator[Figure]:
    cells = {name: _forecasts(logs) for name, logs in drifting(half).items()}
    name = f"Drifting logs, new kinds at {_GROWTH}n"
    ratios = {name: cell.value.sum() / cell.truth.sum() for name, cell in cells.items()}
    yield spread(f"{name}: estimate / truth", "", ratios)
    yield coverage(f"{name}: interval covers", "85%", {k: covered(c) for k, c in cells.items()})
    widths = [np.median((cell.high - cell.low) / cell.truth) for cell in cells.values()]
    yield Figure(f"{name}: median width / truth", "", f"{np.median(widths):.1f}")

    logs = _of_visits(half)
    for name, cells in (
        ("missing mass", {name: _missing_masses(runs) for name, runs in logs.items()}),
        (f"new kinds at {_GROWTH}n", {name: _forecasts(runs, 5000) for name, runs in logs.items()}),
    ):
        ratios = {log: cell.value.sum() / cell.truth.sum() for log, cell in cells.items()}
        shares = {log: covered(cell) for log, cell in cells.items()}
        yield spread(f"Logs of visits, {name}: estimate / truth", "", ratios)
        yield coverage(f"Logs of visits, {name}: interval covers", "85%", shares)


def _missing_masses(logs: list[np.ndarray]) -> Outcomes:
    starts = [np.split(log, [len(log) // _GROWTH]) for log in logs]
    truths = [np.isin(later, start, invert=True).mean() for start, later in starts]
    return outcomes(truths, [estimators.missing_mass(count(s, ordered=True)) for s, _ in starts])


def _of_visits(half: str) -> dict[str, list[np.ndarray]]:
    """Return logs in which users come at random, each time for some rows among those of others."""
    rows, overlap, power, users, passing = (
        (7, 100, 1.3, 1000, 0.2) if half == "tuning" else (12, 0, 1.6, 400, 0.1)
    )

    def log(visitors: str, rng: np.random.Generator) -> np.ndarray:
        regulars = rng.integers(users // 10, size=_LENGTH)
        visits = {
            "Zipf": rng.zipf(power, _LENGTH),
            "even": rng.integers(users, size=_LENGTH),
            "regulars": np.where(rng.random(_LENGTH) < passing, ~np.arange(_LENGTH), regulars),
        }[visitors]
        items = np.repeat(visits, rng.geometric(1 / rows, _LENGTH))[:_LENGTH]
        return items[np.argsort(np.arange(_LENGTH) + overlap * rng.random(_LENGTH))]

    return {
        visitors: [log(visitors, np.random.default_rng([rows, seed])) for seed in range(30)]
        for visitors in ("Zipf", "even", "regulars")
    }


def _forecasts(logs: list[np.ndarray], shortest: int = _SHORTEST) -> Outcomes:
    truths, estimates = [], []
    for log in logs:
        sizes = np.geomspace(shortest, len(log) // _GROWTH, 12 if len(logs) == 1 else 4)
        for n in sizes.astype(int):
            start = count(log[:n], ordered=True)
            truths.append(len(np.unique(log[: _GROWTH * n])) - start.distinct)
            estimates.append(estimators.new_species(start, (_GROWTH - 1) * n))
    return outcomes(truths, estimates)


@functools.cache
def drifting(half: str) -> dict[str, list[np.ndarray]]:
    """Return, by name, one real log or several runs of a made-up source."""
    if half == "tuning":
        paths = gzip.decompress((inputs.SHARED / "studies/fuzzer_paths.log.gz").read_bytes())
        real = {"tomllib fuzzer": paths.split(), "re fuzzer": fuzzing_runs("re", _LENGTH)}
        made = {
            "users who come and go": functools.partial(_churn, 0.5, 200, 40),
            "growing catalogue": functools.partial(_growing, 1.0, 0.05),
            "releases": functools.partial(_releases, 700, 0.1),
            "widening tail": functools.partial(_widening, 1.8, 1.3),
        }
    else:
        real = {f"{name} fuzzer": fuzzing_runs(name, _LENGTH) for name in ("html", "email")}
        made = {
            "users who come and go": functools.partial(_churn, 0.15, 60, 25),
            "growing catalogue": functools.partial(_growing, 0.7, 0.02),
            "releases": functools.partial(_releases, 300, 0.03),
            "widening tail": functools.partial(_widening, 2.2, 1.5),
        }
    seeds = range(5) if half == "tuning" else range(5, 10)
    return {name: [_numbered(log)] for name, log in real.items()} | {
        name: [make(np.random.default_rng(seed)) for seed in seeds] for name, make in made.items()
    }


def _numbered(log: list) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in log])


def _churn(share: float, active: int, rows_each: int, rng: np.random.Generator) -> np.ndarray:
    """Regulars, and a `share` of rows from passing users, of whom some are `active` at a time."""
    passing = np.arange(_LENGTH) * share // rows_each + rng.integers(active, size=_LENGTH)
    regulars = -(rng.zipf(1.3, _LENGTH) % 300) - 1
    return np.where(rng.random(_LENGTH) < share, passing.astype(int), regulars)


def _growing(power: float, per_row: float, rng: np.random.Generator) -> np.ndarray:
    """Requests for the items of a catalogue that grows; older items are more popular."""
    catalogue = 20 + per_row * _LENGTH * (np.arange(_LENGTH) / _LENGTH) ** power
    return (catalogue * rng.random(_LENGTH) ** 2).astype(int)


def _releases(rows_each: int, changed: float, rng: np.random.Generator) -> np.ndarray:
    """Zipf's law on 1,000 messages, of which each release rewords a share."""
    versions = (rng.random((_LENGTH // rows_each + 1, 1000)) < changed).cumsum(axis=0)
    messages = (1000 ** rng.random(_LENGTH)).astype(int)
    return messages + 1000 * versions[np.arange(_LENGTH) // rows_each, messages]


def _widening(first: float, last: float, rng: np.random.Generator) -> np.ndarray:
    """Zipf's law with an exponent that falls, as where a search reaches ever deeper."""
    return rng.zipf(
        np.interp(np.log1p(np.arange(_LENGTH)), [0, np.log(_LENGTH)], [first + 1, last])
    )
