"""Samples drawn from populations whose truth is known."""

from collections.abc import Iterator

import numpy as np

from benchmarks.accuracy import populations
from benchmarks.accuracy.scoring import Figure, coverage, covered, error_ratio, rmse
from unseen.simulation import Outcomes, risk

_TRIALS = 100

# The target of `risk`, the method that stands for the peer, and the options.
_QUESTIONS = {
    "2n": ("new_species", "chao", {"horizon": 2}),
    "10n": ("new_species", "chao", {"horizon": 10}),
    "entropy": ("entropy", "chao", {}),
    "richness": ("richness", "chao", {}),
    "probabilities": ("probabilities", "simple-good-turing", {}),
}

#: The outcomes of the default and of the peer, for each population and size.
Cells = dict[str, list[Outcomes]]


def figures(half: str) -> Iterator[Figure]:
    answers = _answers(half)
    for horizon, target in (2, "0.70"), (10, "0.30"):
        cells = answers[f"{horizon}n"]
        name = f"New kinds at {horizon}n"
        yield error_ratio(f"{name}: error / iNEXT's", target, _rmse_ratios(cells))
        yield coverage(f"{name}: interval covers", "93%", _coverages(cells))
    even = {cell: ratio for cell, ratio in _rmse_ratios(cells).items() if "uniform" in cell}
    yield error_ratio("The same on even populations: error / iNEXT's", "1.3 in each", even)
    widths = [np.median((c.high - c.low) / np.maximum(c.truth, 1)) for c, _ in cells.values()]
    yield Figure(f"{name}: median width / truth", "0.6", f"{np.median(widths):.2f}")

    cells = answers["entropy"]
    yield error_ratio("Entropy: error / iNEXT's", "0.55", _rmse_ratios(cells))
    yield coverage("Entropy: interval covers", "92%", _coverages(cells))

    cells = answers["richness"]
    logs = {name: [Outcomes(*np.log(c)) for c in pair] for name, pair in cells.items()}
    yield error_ratio("Richness: log error / iNEXT's", "0.55", _rmse_ratios(logs))
    yield coverage("Richness: lower limit holds", "97%", _coverages(cells))

    cells = answers["probabilities"]
    ratios = {name: _regret_ratio(*pair) for name, pair in cells.items()}
    real = [name for field in populations.real(half).values() for name in field]
    of_real = {name: ratio for name, ratio in ratios.items() if name.split(" at ")[0] in real}
    yield error_ratio("Probabilities: regret / Simple Good-Turing's", "0.6", ratios)
    yield error_ratio("The same on real populations", "1.0", of_real)


def _answers(half: str) -> dict[str, Cells]:
    """Put all questions to one population in turn, so that they share its fits."""
    answers: dict[str, Cells] = {question: {} for question in _QUESTIONS}
    for seed, (name, design) in enumerate(populations.simulated(half).items()):
        for question, (target, peer, options) in _QUESTIONS.items():
            methods = ["default", peer]
            study = risk(target, methods, *design, trials=_TRIALS, rng=seed, workers=1, **options)
            for row, outcomes in zip(study, study.outcomes, strict=True):
                answers[question].setdefault(f"{name} at {row['n']:,}", []).append(outcomes)
    return answers


def _rmse_ratios(cells: Cells) -> dict[str, float]:
    return {
        name: rmse(ours.truth, ours.value) / rmse(peer.truth, peer.value)
        for name, (ours, peer) in cells.items()
    }


def _regret_ratio(ours: Outcomes, peer: Outcomes) -> float:
    """Spare the peer the samples with no singletons, on which its regret is infinite."""
    finite = np.isfinite(peer.value)
    return ours.value[finite].mean() / peer.value[finite].mean()


def _coverages(cells: Cells) -> dict[str, float]:
    return {name: covered(ours) for name, (ours, _) in cells.items()}
