"""The risk of estimators: how far they err, over populations and sample sizes."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from unseen.core import (
    BYTES_A_KIND,
    Floats,
    InputError,
    Population,
    Progress,
    Seed,
    as_generator,
    as_mean_size,
    as_size,
    check_entries,
    choose,
    whole_number,
)
from unseen.sampling import Sampler, Trial
from unseen.simulation.arguments import (
    Estimator,
    as_horizon,
    listed,
    name_methods,
    name_populations,
)
from unseen.simulation.batches import run_batches
from unseen.simulation.results import Risk
from unseen.simulation.scores import Outcomes, score
from unseen.simulation.targets import TARGETS, Outcome, Target

# Trials are cut into batches in a way that ignores the number of workers, and each batch has its
# own seed. There are enough to share out and to move a progress bar, but not so many as to cost.
_LEAST_BATCHES = 20
_LARGEST_BATCH = 500


def risk(
    target: str,
    methods: Any,
    populations: Any,
    sizes: Any,
    *,
    trials: int = 1000,
    horizon: Any = 2,
    poisson: bool = False,
    confidence_level: float = 0.95,
    rng: Seed = None,
    workers: int | None = 1,
    progress: Progress | None = None,
) -> Risk:
    """Measure the bias, RMSE and interval coverage of estimators, all on the same samples.

    Parameters
    ----------
    target : {"missing_mass", "new_species", "richness", "entropy", "probabilities"}
        Entropy is in bits. The error of probabilities is their regret in bits an item.
    methods : str, function, or a list or a mapping by name of these
        A string names one of our methods, or is ``"default"``; None means all of ours.
        A function gets a `Profile`, and for ``"new_species"`` also the number of additional
        items. It returns a number, ``(value, low, high)`` or an `Estimate`; for
        ``"probabilities"``, a `Distribution` or a mapping from count to the probability of one
        kind. `InputError` or NaN is a failure.
    populations : Population or weights, or a list or a mapping by name of these
    sizes : int or list of int
    trials : int, default 1000
        The number of samples for each population and size.
    horizon : float or list of float, default 2
        For ``"new_species"``: how many times as large the sample becomes.
    poisson : bool, default False
        Draw samples of Poisson size, with the means in `sizes`.
    confidence_level : float, default 0.95
        For the methods that are named by a string.
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.
    workers : int or None
        The number of processes; None uses every core if the study is long. Results are the same.
    progress : callable, optional
        Called with the trials done and the trials in all.

    Returns
    -------
    Risk
        A table with a row for each population, size, horizon and method.

    Examples
    --------
    >>> from unseen.sampling import uniform
    >>> result = risk("richness", lambda sample: sample.distinct, uniform(5), 1, trials=10, rng=0)
    >>> result["bias"], result["rmse"]
    ([-4.0], [4.0])
    """
    name = target.replace("-", "_") if isinstance(target, str) else target
    goal = choose(TARGETS, name, "target")
    trials = whole_number(trials, "trials", least=1)
    workers = None if workers is None else whole_number(workers, "workers", least=1)
    horizons = [as_horizon(h) for h in listed(horizon)] if name == "new_species" else []
    functions = name_methods(methods, goal, confidence_level)
    designs = [
        _Design(goal, functions, label, population, n, poisson, horizons)
        for label, population in name_populations(populations).items()
        for n in (as_mean_size(size, poisson, least=1) for size in listed(sizes))
    ]
    check_entries(trials * len(designs) * len(functions) * len(Outcome._fields), "outcomes")
    results = _run(designs, trials, as_generator(rng), workers, progress)
    rows, outcomes = [], []
    for design, answers in zip(designs, results, strict=True):
        for key, columns in zip(design.keys(), answers, strict=True):
            outcomes.append(Outcomes(*columns))
            rows.append(key | {"trials": trials} | score(*columns))
    result = Risk.from_rows(rows)
    result.target, result.unit, result.outcomes = name, goal.unit, outcomes
    return result


@dataclass
class _Design:
    """One population and one sample size, with the questions to put to each estimator."""

    target: Target
    methods: Mapping[str, Estimator]
    name: str
    population: Population
    n: float
    poisson: bool
    horizons: Sequence[float]

    def __post_init__(self) -> None:
        additional = tuple(
            as_size(round((horizon - 1) * self.n), "The number of additional items")
            for horizon in self.horizons
        )
        self._sampler = Sampler(self.population, self.n, self.poisson, additional)
        #: The arguments that follow the sample, for each question.
        self._questions: list[tuple[int, ...]] = [(items,) for items in additional] or [()]

    def keys(self) -> Iterator[dict[str, Any]]:
        """Name each row of `run`."""
        for horizon in [{"horizon": horizon} for horizon in self.horizons] or [{}]:
            for method in self.methods:
                yield {"population": self.name, "n": self.n, **horizon, "method": method}

    def run(self, trials: int, rng: np.random.Generator) -> Floats:
        """Return the outcomes, indexed by row, field and trial."""
        outcomes = [list(self._ask(trial)) for trial in self._sampler.draw(trials, rng)]
        return np.moveaxis(np.array(outcomes, np.float64), 0, -1)

    def _ask(self, trial: Trial) -> Iterator[Outcome]:
        for number, arguments in enumerate(self._questions):
            truth = self.target.truth(self.population, trial, number)
            for estimator in self.methods.values():
                try:
                    answer = estimator(trial.profile, *arguments)
                except InputError:
                    yield Outcome(truth)
                else:
                    yield Outcome(truth, *self.target.read(answer, trial))


def _run(
    designs: list[_Design],
    trials: int,
    rng: np.random.Generator,
    workers: int | None,
    progress: Progress | None,
) -> Iterator[Floats]:
    """Yield each design's outcomes."""
    step = min(math.ceil(trials / _LEAST_BATCHES), _LARGEST_BATCH)
    lengths = [min(step, trials - start) for start in range(0, trials, step)]
    root = as_generator(np.random.SeedSequence(rng.integers(2**63, size=2)))
    batches = [
        functools.partial(design.run, length, stream)
        for design in designs
        for length, stream in zip(lengths, root.spawn(len(lengths)), strict=True)
    ]
    groups = max(len(design.population.group_sizes) for design in designs)
    results, done = run_batches(batches, workers, groups * BYTES_A_KIND), 0
    for _ in designs:
        parts = []
        for part in itertools.islice(results, len(lengths)):
            parts.append(part)
            done += part.shape[-1]
            if progress:
                progress(done, trials * len(designs))
        yield np.concatenate(parts, axis=-1)
    next(results, None)  # let the pool close
