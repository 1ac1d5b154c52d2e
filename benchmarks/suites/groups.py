"""Contrasts and overlap of a large table, beside vegan."""

import functools
import shutil
from collections.abc import Callable, Iterator

import numpy as np

import unseen
from benchmarks import inputs
from benchmarks.accuracy import r
from benchmarks.race import Race, process

_SAMPLES, _KINDS = 1000, 20_000

# vegdist takes minutes for all pairs, and the same time for each, so it is given fewer samples.
_PEER_SAMPLES = 120

# For each of our indices, the nearest of vegdist's, and whether the two should be equal.
_VEGDIST = {
    "morisita": ("'morisita'", True),
    "horn": ("'horn'", False),
    "chao-jaccard": ("'chao'", True),
    "bray-curtis": ("'bray'", True),
    "jaccard": ("'jaccard', binary = TRUE", True),
}


def races() -> Iterator[Race]:
    size = f"{_SAMPLES:,} samples by {_KINDS:,} kinds"
    for first, level in (500, "pooled"), (300, "pooled"), (500, "replicate"):
        yield Race(
            f"contrast, {first} against {_SAMPLES - first}, {level}, {size}",
            functools.partial(_contrast, first, level),
            remark=lambda *_: "target 5 s",
        )
    for index in _VEGDIST:
        yield Race(
            f"similarity, {index}, {size}",
            lambda index=index: unseen.similarity(_samples(), index),
            remark=_against_vegdist(index),
        )


@functools.cache
def _table() -> np.ndarray:
    """Clumped log-normal communities of 61,000 items, each with 42% of the kinds."""
    rng = np.random.default_rng(0)
    depths = rng.uniform(-2, 0, (_SAMPLES, 1))
    logs = rng.normal(0, 1.5, _KINDS) + rng.normal(depths, 1.3, (_SAMPLES, _KINDS))
    return rng.poisson(np.exp(logs))


@functools.cache
def _samples() -> dict[str, unseen.Counts]:
    return unseen.read_samples(_table(), samples="rows")


def _contrast(first: int, level: str) -> unseen.Table:
    samples = list(_samples().values())
    groups = {"a": unseen.Replicates(samples[:first]), "b": unseen.Replicates(samples[first:])}
    return unseen.contrast(groups, level=level)


def _against_vegdist(index: str) -> Callable[[unseen.Pairs, float], str]:
    """Time vegdist within R on the first samples, and scale that by the number of pairs."""
    method, is_same = _VEGDIST[index]

    def remark(ours: unseen.Pairs, seconds: float) -> str:
        if not shutil.which(r.RSCRIPT):
            return "set RSCRIPT to an R with vegan"
        rows = _table()[:_PEER_SAMPLES].astype(float)
        path = inputs.made_once(f"table-{_PEER_SAMPLES}.f64", rows.T.tofile)
        program = (
            f"x <- matrix(readBin(commandArgs(TRUE), 'double', {rows.size}), {len(rows)}); "
            f"library(vegan); taken <- system.time(d <- vegdist(x, {method}))[['elapsed']]; "
            "cat(sprintf('%.17g', c(taken, d)))"
        )
        taken, *distances = map(float, process(r.RSCRIPT, "-e", program, path).output.split())
        similar = ours.to_array()[np.triu_indices(_PEER_SAMPLES, 1)]
        if is_same and not np.allclose(1 - similar, distances, rtol=0, atol=1e-9):
            raise AssertionError(f"{index}: unseen and vegdist disagree")
        scaled = taken * len(ours) / len(distances)
        basis = f"scaled from {len(rows)} samples; target 5x"
        return f"{scaled / seconds:.0f}x vegdist's {scaled:.0f} s, {basis}"

    return remark
