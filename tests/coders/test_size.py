"""Streams are as short as the information in them."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import ndtr

from unseen import coders, predictors


def assert_near_information(data, probabilities):
    assert len(data) <= -np.log2(probabilities).sum() / 8 * 1.0001 + 64


def power_law(k, exponent):
    weights = np.arange(1.0, k + 1) ** -exponent
    return weights / weights.sum()


@pytest.mark.parametrize("coder", ["range", "ans"])
@pytest.mark.parametrize("k", [256, 50_000])
@pytest.mark.parametrize("exponent", [0, 1, 3, 10])
def test_a_fixed_model_wastes_under_a_ten_thousandth(coder, k, exponent):
    p = power_law(k, exponent)
    symbols = np.random.default_rng(0).choice(k, 1_000_000, p=p)
    data = coders.encode(symbols, p, coder=coder)
    assert_near_information(data, p[symbols])
    np.testing.assert_array_equal(coders.decode(data, p), symbols)


@pytest.mark.parametrize(("k", "n"), [(256, 20_000), (50_000, 100)])
def test_rows_waste_under_a_ten_thousandth(k, n):
    rng = np.random.default_rng(0)
    rows = rng.random((n, k), np.float32) ** 20
    rows /= rows.sum(1, keepdims=True)
    symbols = (rows.cumsum(1) < rng.random((n, 1)) * 0.9999).sum(1)
    assert_near_information(coders.encode(symbols, rows), rows[np.arange(n), symbols].astype(float))


@pytest.mark.parametrize("typical_std", [0.05, 0.5, 10, 2000])
def test_a_gaussian_wastes_under_a_ten_thousandth(typical_std):
    rng, n = np.random.default_rng(0), 300_000
    mean, std = rng.uniform(-50, 50, n), typical_std * rng.uniform(0.5, 2, n)
    symbols = rng.normal(mean, std).round().astype(int)
    model = coders.Gaussian(mean, std, -(2**15), 2**15)
    data, distance = coders.encode(symbols, model), abs(symbols - mean)
    assert_near_information(data, ndtr((0.5 - distance) / std) - ndtr((-0.5 - distance) / std))
    np.testing.assert_array_equal(coders.decode(data, model), symbols)


class TwoSpikes:
    """Narrow modes far from each other and from 0."""

    def cdf(self, x):
        return 0.3 * ndtr((x - 137) / 0.2) + 0.7 * ndtr((x + 61) / 3)

    def rvs(self, size, random_state):
        first = random_state.random(size) < 0.3
        return random_state.normal(np.where(first, 137, -61), np.where(first, 0.2, 3))


OWN = {
    "cauchy": stats.cauchy(),
    "student": stats.t(3),
    "cusp": stats.gennorm(0.4),
    "pole": stats.gamma(0.3),
    "edges": stats.uniform(0.3, 1.9),
    "spikes": TwoSpikes(),
}
FAMILIES = {
    "laplace": (coders.Laplace, stats.laplace()),
    "logistic": (coders.Logistic, stats.logistic()),
} | {name: (coders.Density(truth.cdf), truth) for name, truth in OWN.items()}


@pytest.mark.parametrize("typical_scale", [0.02, 1, 300])
@pytest.mark.parametrize("name", FAMILIES)
def test_every_density_wastes_under_a_ten_thousandth(name, typical_scale):
    (family, truth), rng, n, end = FAMILIES[name], np.random.default_rng(0), 60_000, 2**17
    mean, scale = rng.uniform(-50, 50, n), typical_scale * rng.uniform(0.5, 2, n)
    symbols = (mean + scale * truth.rvs(size=n, random_state=rng)).round().clip(-end, end)
    upper = np.where(symbols == end, 1, truth.cdf((symbols + 0.5 - mean) / scale))
    lower = np.where(symbols == -end, 0, truth.cdf((symbols - 0.5 - mean) / scale))
    model = family(mean, scale, -end, end)
    data = coders.encode(symbols, model)
    assert_near_information(data, upper - lower)
    assert model.code_length(symbols) == pytest.approx(-np.log2(upper - lower).sum(), rel=3e-4)
    assert 0 < len(data) - model.code_length(symbols) / 8 <= 15
    np.testing.assert_array_equal(coders.decode(data, model), symbols)


@pytest.mark.parametrize("typical_std", [0.05, 3, 300])
def test_a_gaussian_mixture_wastes_under_a_ten_thousandth(typical_std):
    rng, n = np.random.default_rng(0), 60_000
    weights, means = rng.dirichlet(np.ones(3), n), rng.uniform(-500, 500, (n, 3))
    stds = typical_std * rng.uniform(0.5, 2, (n, 3))
    chosen = np.arange(n), (weights.cumsum(1) < rng.random((n, 1))).sum(1)
    symbols = rng.normal(means[chosen], stds[chosen]).round()
    distance = abs(symbols[:, np.newaxis] - means)
    masses = ndtr((0.5 - distance) / stds) - ndtr((-0.5 - distance) / stds)
    model = coders.GaussianMixture(weights, means, stds, -(2**15), 2**15)
    data = coders.encode(symbols, model)
    assert_near_information(data, (weights * masses).sum(1))
    np.testing.assert_array_equal(coders.decode(data, model), symbols)


@pytest.mark.parametrize("k", [1, 3, 1000, 2**32 - 5])
def test_a_uniform_symbol_costs_log_k(k):
    symbols = np.random.default_rng(0).integers(k, size=50_000)
    assert_near_information(coders.encode(symbols, coders.Uniform(k)), np.full(50_000, 1 / k))


def test_a_density_is_rebuilt_from_its_table():
    density = FAMILIES["student"][0]
    models = (
        each(0.3, 4, -99, 99) for each in (density, coders.Density(density.cdf, density.points))
    )
    assert len({coders.encode(range(-99, 99), model) for model in models}) == 1


def test_the_ends_of_a_gaussian_take_its_tails():
    data = coders.encode([0, 1] * 4000, coders.Gaussian(0.5, 100, 0, 1), raw=True)
    assert len(data) in (1000, 1001)


@pytest.mark.parametrize("n", [0, 10, 3_000_000])
def test_kt_is_within_16_bytes_of_its_code_length(n):
    symbols, kt = np.random.default_rng(0).zipf(1.5, n) % 256, predictors.KT(256)
    assert 0 < len(coders.encode(symbols, kt)) - kt.code_length(symbols) / 8 <= 16


def test_the_default_is_rans_only_for_a_long_message_and_a_fixed_model():
    model, short, long = coders.Categorical([1, 2]), [1] * 100, [1] * 10_000
    assert coders.encode(short, model) == coders.encode(short, model, coder="range")
    assert coders.encode(long, model) == coders.encode(long, model, coder="ans")


@pytest.mark.parametrize("doubt", [0, 1e-6, 1e-3])
def test_a_nearly_certain_model_wastes_as_little_however_long_the_message(doubt):
    rng, k, n = np.random.default_rng(0), 50_000, 30_000_000
    p = np.r_[1 - doubt, np.full(k - 1, doubt / (k - 1))]
    symbols, rare = np.zeros(n, np.int32), round(doubt * n)
    symbols[rng.choice(n, rare, replace=False)] = rng.integers(1, k, rare)
    data = coders.encode(symbols, p)
    bits = -(n - rare) * np.log2(p[0]) - (rare and rare * np.log2(p[1]))
    assert len(data) <= bits / 8 * 1.0001 + 64
    assert np.array_equal(coders.decode(data, p), symbols)
