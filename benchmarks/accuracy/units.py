"""A few real plots, against the share of the other plots' finds that they lack."""

import functools
import json
from collections.abc import Iterator

import numpy as np

from benchmarks import inputs
from benchmarks.accuracy import r
from benchmarks.accuracy.scoring import Figure, coverage, covered, outcomes, spread
from unseen import Incidence, estimators
from unseen.simulation import Outcomes

_TRIALS = 200

_R_DATA = """
data(BCI, mite, dune, sipoo, varespec, package = "vegan"); data(ciliates, package = "iNEXT")
lapply(c(list(trees = BCI, mites = mite, dunes = dune, birds = sipoo, lichens = varespec),
         lapply(ciliates, t)), function(x) unname(as.matrix(x) > 0))
"""
_SURVEYS = {
    "tuning": ["trees", "dunes", "birds", "EtoshaPan"],
    "held out": ["mites", "lichens", "CentralNamibDesert", "SouthernNamibDesert"],
}


def figures(half: str) -> Iterator[Figure]:
    cells = {
        f"{name}, {units} plots": _few_plots(surveys()[name], units)
        for name in _SURVEYS[half]
        for units in (2, 3, 5)
    }
    ratios = {name: cell.value.sum() / cell.truth.sum() for name, cell in cells.items()}
    name = "Missing mass from 2, 3, 5 plots"
    yield spread(f"{name}: estimate / truth", "0.85-1.2", ratios)
    yield coverage(f"{name}: interval covers", "90%", {k: covered(c) for k, c in cells.items()})


@functools.cache
def surveys() -> dict[str, np.ndarray]:
    """Return whether each plot (rows) has each species, without the empty plots."""
    dump = inputs.made_once(
        "r-plots.json", lambda to: to.write_text(json.dumps(r.evaluate(_R_DATA)))
    )
    tables = {name: np.array(rows) for name, rows in json.loads(dump.read_text()).items()}
    return {name: table[table.any(axis=1)] for name, table in tables.items()}


def _few_plots(plots: np.ndarray, units: int) -> Outcomes:
    rng, truths, estimates = np.random.default_rng(units), [], []
    for _ in range(_TRIALS):
        taken, others = np.split(rng.permutation(plots), [units])
        truths.append(others[:, ~taken.any(axis=0)].sum() / others.sum())
        estimates.append(estimators.missing_mass(Incidence.from_units(map(np.flatnonzero, taken))))
    return outcomes(truths, estimates)
