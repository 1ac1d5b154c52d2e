"""Kullback-Leibler divergence."""

import math

import numpy as np
import pytest
from scipy import stats

import unseen
from unseen import InputError, sampling
from unseen.theory import kl_divergence


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_scipys(seed):
    rng = np.random.default_rng(seed)
    p, q = rng.random((2, 50)) ** 9
    p[:seed] = 0
    assert kl_divergence(p, q) == pytest.approx(stats.entropy(p, q, base=2), rel=1e-12)
    assert kl_divergence(p, q, unit="nats") == pytest.approx(stats.entropy(p, q), rel=1e-12)


def test_close_distributions_keep_their_precision():
    shift = 2.0**-30
    divergence = kl_divergence([0.5, 0.5], [0.5 + shift, 0.5 - shift], unit="nats")
    assert divergence == pytest.approx(2 * shift**2, rel=1e-5, abs=0)
    assert kl_divergence([1, 2, 7], [1, 2, 7]) == 0


def test_labels_are_matched_and_impossible_symbols_cost_infinity():
    assert kl_divergence(unseen.count("ab"), {"b": 1, "z": 2, "a": 1}) == pytest.approx(1)
    assert kl_divergence({1: 1.0}, sampling.uniform(4)) == pytest.approx(2)
    assert kl_divergence(unseen.Population({"a": 1}), {"b": 1, "a": 1}) == pytest.approx(1)
    assert kl_divergence([1, 1], [1, 0]) == kl_divergence({"a": 1}, {"b": 1}) == math.inf


@pytest.mark.parametrize(
    ("p", "q", "cause"),
    [
        ([1, 1], [1], "2 entries"),
        ([1, -1], [1, 1], "not negative"),
        ({"a": 1}, [1], "two mappings"),
    ],
)
def test_bad_distributions_are_refused(p, q, cause):
    with pytest.raises(InputError, match=cause):
        kl_divergence(p, q)
