"""The fitted mixture against its slow twin."""

import numpy as np
import pytest

from tests.estimators import naive
from unseen import datasets
from unseen.estimators.mixture import averaging, candidates, families, fit, grid
from unseen.estimators.survey import Survey

RATES = np.exp(grid.LOG_RATES)


@pytest.mark.parametrize("sample", [datasets.load("moths"), datasets.load("spiders")["logged"]])
def test_the_average_is_that_over_every_model(sample):
    origins = candidates.ORIGINS[candidates.ORIGINS >= -7.5]
    edges = candidates.BIN_EDGES.tolist()
    twin = naive.mixture_kinds(sample, RATES, origins, edges, families.FAMILIES, averaging._WINDOWS)
    binned = np.add.reduceat(
        np.array(Survey(sample).first(127), float), candidates.BIN_EDGES[:-1] - 1
    )
    ensemble, _ = averaging.average_models(binned, range(len(binned)), None)
    new_kinds = -np.expm1(-np.c_[[1, 4, 9]] * RATES) * np.exp(-RATES)
    assert new_kinds @ ensemble.kinds.sum(axis=0) == pytest.approx(new_kinds @ twin, rel=0.02)


def test_the_correction_explains_the_first_counts_of_a_huge_profile():
    sample = datasets.load("shakespeare")
    mixture = fit.fit_mixture(Survey(sample))
    found = np.array(Survey(sample).first(8))
    fitted = mixture.chances(np.arange(1.0, 9)) @ mixture.kinds
    assert (np.abs(fitted - found) < 2.5 * np.sqrt(found)).all()
