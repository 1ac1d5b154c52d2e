"""The defaults against populations whose truth is known."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from unseen import Incidence, Profile, datasets, estimators
from unseen.estimators.mixture import fit

RANKS = np.arange(1, 50_001)
POPULATIONS = {
    "uniform": np.ones(50_000),
    "two steps": np.where(RANKS % 2, 1.0, 4.0),
    "Zipf": 1 / RANKS,
    "log-normal": np.exp(1.5 * stats.norm.ppf((RANKS - 0.5) / 50_000)),
}
N = 100_000


@pytest.fixture(scope="module", params=POPULATIONS)
def drawn(request):
    """The probabilities of a population, and the counts and profile of one sample."""
    p = POPULATIONS[request.param] / POPULATIONS[request.param].sum()
    counts = np.random.default_rng(1).multinomial(N, p)
    return p, counts, Profile.from_counts(counts)


@pytest.mark.parametrize("min_count", [1, 2, 12])
def test_new_kinds_at_five_times_the_sample(drawn, min_count):
    p, counts, profile = drawn
    below = counts < min_count
    truth = stats.poisson.sf(min_count - counts[below] - 1, 4 * N * p[below]).sum()
    new = estimators.new_species(profile, 4 * N, min_count=min_count)
    assert new.value == approx(truth, rel=0.15)
    assert new.low < truth < new.high


def test_entropy_and_richness(drawn):
    p, _, profile = drawn
    entropy, richness = estimators.entropy(profile), estimators.richness(profile)
    assert entropy.low < stats.entropy(p, base=2) < entropy.high < entropy.low + 0.2
    assert richness.low < len(p) == approx(richness.value, rel=0.15)


def test_probabilities_are_the_mean_of_the_kinds_with_that_count(drawn):
    p, counts, profile = drawn
    smoothed = estimators.distribution(profile)
    assert smoothed.by_count([1, 2, 4]) == approx([p[counts == j].mean() for j in (1, 2, 4)], 0.04)
    low, high = smoothed.interval(counts[counts > 0])
    assert np.mean((low <= p[counts > 0]) & (p[counts > 0] <= high)) > 0.9


def test_the_size_for_a_coverage(drawn):
    p, _, profile = drawn
    coverage = 1 - p @ np.exp(-2 * N * p)
    size = estimators.sample_size(profile, coverage)
    assert size.low < 2 * N < size.high
    assert size.value == approx(2 * N, rel=0.06)
    assert estimators.accumulation_curve(profile, sizes=size.value).coverage == approx([coverage])


def test_few_units_are_binomial_and_not_poisson():
    found = np.random.default_rng(2).binomial(4, 0.3, 20_000)
    sample = Incidence(Profile.from_counts(found), units=4)
    truth = (found == 0).sum() * (1 - 0.7**16)
    assert estimators.new_species(sample, 16).value == approx(truth, rel=0.06)
    assert estimators.entropy(sample).value == approx(np.log2(20_000), abs=0.06)


def test_the_defaults_agree_and_share_one_fit():
    words = datasets.load("alice")
    fit._fit.cache_clear()
    curve = estimators.accumulation_curve(words, sizes=[words.n, 3 * words.n])
    missing = estimators.missing_mass(words).value
    assert 1 - curve.coverage[0] == approx(missing)
    assert estimators.distribution(words).unseen_mass == missing
    assert curve.values[1] - words.distinct == approx(
        estimators.new_species(words, 2 * words.n).value
    )
    hill = [estimators.diversity(words, q).value for q in range(3)]
    assert hill == sorted(hill, reverse=True)
    assert fit._fit.cache_info().misses == 1


def test_a_far_forecast_says_that_the_sample_cannot_support_it():
    words = datasets.load("shakespeare")
    assert not estimators.new_species(words, 9 * words.n).notes
    assert "beyond what this sample" in estimators.new_species(words, 99 * words.n).notes[0]


def test_comparison_is_at_the_lowest_coverage_of_the_doubled_samples():
    sites = datasets.load("spiders")
    table = estimators.compare(sites | {"bare": Profile({})}, method="chao")
    assert table["size"][0] == approx(2 * 168, rel=1e-4)
    assert table["coverage"][1] == approx(table["coverage"][0])
    assert table["value"][2] is None


@pytest.mark.parametrize("lowest", [2, 3])
def test_a_filtered_profile_gives_about_the_estimates_of_the_whole(lowest):
    whole = datasets.load("shakespeare")
    damaged = Profile({times: kinds for times, kinds in whole.items() if times >= lowest})
    for estimator in estimators.missing_mass, lambda s: estimators.new_species(s, whole.n):
        restored, original = estimator(damaged.filtered_below(lowest)), estimator(whole).value
        assert restored.low < original < restored.high
        assert 0.5 < restored.value / original < 2


@pytest.mark.parametrize("profile", [{2: 3, 3: 4, 9: 2}, {1000: 50}, {2: 4}])
def test_small_or_balanced_samples_are_not_called_filtered(profile):
    assert estimators.missing_mass(Profile(profile)).value == 0
