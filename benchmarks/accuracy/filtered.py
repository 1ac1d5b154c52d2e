"""Tables with and without their rare kinds: is the filter found, and can it be undone?"""

import json
from collections.abc import Iterator

import numpy as np

from benchmarks import inputs
from benchmarks.accuracy import populations, r
from benchmarks.accuracy.scoring import Figure, spread
from unseen import Profile, estimators, read_samples, sampling

_TRIALS = 60
_PLOTS = (5, 20)

_R_DATA = """
data(BCI, mite, package = "vegan")
lapply(list(trees = BCI, mites = mite), function(x) unname(as.matrix(x)))
"""


def figures(half: str) -> Iterator[Figure]:
    rng, tables = np.random.default_rng(0), _tables(half)
    cut = {
        f"{name}, cut": [_cut(table, 0, 1, rng) for table in some] for name, some in tables.items()
    }
    denoised = {
        f"{name}, denoised": [_cut(table, 0.05, 0.7, rng) for table in some]
        for name, some in tables.items()
    }
    if half == "tuning":
        real = [read_samples(inputs.SHARED / "studies/body_sites.tsv")]
        yield _rate("A real DADA2 table: samples not called filtered", "none", {"": real}, False)
    else:
        yield Figure("A real DADA2 table: samples not called filtered", "none", "")
    yield _rate("Real tables, cut or denoised: not called filtered", "", cut | denoised, False)
    yield _rate("Real tables as they are: called filtered", "under 2%", tables, True)

    wholes = populations.real(half)
    singles = {
        name: [{name: sampling.subsample(whole, size, rng=rng)} for size in _sizes(whole.n)]
        for name, whole in (wholes["words"] | wholes["ecology"]).items()
    }
    yield _rate("Parts of single real samples: called filtered", "under 2%", singles, True)

    for field in "words", "sequencing", "ecology":
        ratios = {name: _restored(whole) for name, whole in wholes[field].items() if whole[1]}
        name = f"{field.capitalize()}, singletons restored: missing mass / original"
        yield spread(name, "0.5-2", {k: ratio for k, ratio in ratios.items() if ratio >= 0})


def _tables(half: str) -> dict[str, list[dict[int, Profile]]]:
    """Return random sets of the plots of a survey, and of stretches of a text."""
    dump = inputs.made_once(
        "r-counts.json", lambda to: to.write_text(json.dumps(r.evaluate(_R_DATA)))
    )
    survey, text = ("trees", "book1") if half == "tuning" else ("mites", "news")
    stretches = np.array_split(populations.sequences(half)[text], 200)
    rows = {survey: json.loads(dump.read_text())[survey], text: map(np.bincount, stretches)}
    rng, tables = np.random.default_rng(1), {}
    for name, counts in rows.items():
        profiles = list(map(Profile.from_counts, counts))
        for plots in _PLOTS:
            chosen = (rng.choice(len(profiles), plots, replace=False) for _ in range(_TRIALS))
            tables[f"{plots} of {name}"] = [{row: profiles[row] for row in some} for some in chosen]
    return tables


def _sizes(n: int) -> list[int]:
    return np.geomspace(30, n, _TRIALS).astype(int).clip(max=n).tolist()


def _cut(table: dict, singletons: float, doubletons: float, rng: np.random.Generator) -> dict:
    """Keep only these shares of the kinds seen once and twice."""
    return {
        name: Profile(
            one.to_dict()
            | {1: rng.binomial(one[1], singletons), 2: rng.binomial(one[2], doubletons)}
        )
        for name, one in table.items()
    }


def _rate(measure: str, target: str, cells: dict[str, list[dict]], filtered: bool) -> Figure:
    """Give the share of samples that are, or are not, called filtered."""
    shares = {
        name: np.mean(
            [
                (estimators.diagnose(sample).design == "filtered") == filtered
                for table in tables
                for sample in estimators.named_samples(table).values()
                if sample.n
            ]
        )
        for name, tables in cells.items()
    }
    worst = max(shares, key=shares.__getitem__)
    detail = f"{shares[worst]:.0%}, {worst}" if shares[worst] else ""
    return Figure(measure, target, f"{np.mean(list(shares.values())):.1%}", detail)


def _restored(whole: Profile) -> float:
    """It is NaN where the estimators decline to restore."""
    cut = Profile({times: kinds for times, kinds in whole.items() if times > 1})
    return estimators.missing_mass(cut.filtered_below(2)).value / (whole[1] / whole.n)
