"""Diversity at any order, evenness, coverage, and comparisons."""

import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.estimators import naive
from unseen import Incidence, InputError, Profile, datasets, estimators

COUNTS = [1] * 9 + [2] * 4 + [3, 3, 5, 8, 14, 30]
SAMPLE = Profile.from_counts(COUNTS)


@pytest.mark.parametrize("q", [0.05, 0.5, 1.5, 3, 12])
def test_rarefaction_at_any_order(q):
    counts, sizes = [*COUNTS, 400, 3000], [1, 7, 300, 2000, 3480]
    curve = estimators.accumulation_curve(Profile.from_counts(counts), q, sizes)
    assert curve.values == approx([naive.rarefied_hill(counts, m, q) for m in sizes], rel=1e-7)


@pytest.mark.parametrize("q", [0.01, 0.3, 0.7, 1.4, 1.9, 3])
def test_chao_and_jost_at_any_order(q):
    value = estimators.diversity(SAMPLE, q, method="chao").value
    assert value == approx(naive.chao_jost_hill(COUNTS, q), rel=1e-6)


@pytest.mark.parametrize("q", [0.5, 3, 900])
def test_the_observed_hill_number(q):
    expected = sum((count / 30) ** q for count in COUNTS) ** (1 / (1 - q)) * (30 / 80) ** (
        q / (1 - q)
    )
    assert estimators.diversity(SAMPLE, q, method="observed").value == approx(expected)


def test_a_profile_is_near_the_truth_and_falls_with_q():
    rng, orders = np.random.default_rng(0), [0, 0.25, 0.5, 0.99, 1, 1.01, 1.5, 2, 2.5, 4]
    p = rng.dirichlet(np.ones(3000))
    table = estimators.diversity(Profile.from_counts(rng.multinomial(6000, p)), orders)
    truth = [(p ** (q + 1e-7)).sum() ** (1 / (1 - q - 1e-7)) for q in orders]
    assert (table["q"], table["value"]) == (orders, approx(truth, rel=0.08))
    sparse = Profile({1: 1001506, 2: 89214, 3: 6264, 4: 286, 5: 26})
    assert (np.diff(estimators.diversity(sparse, np.arange(0, 4, 0.25))["value"]) <= 0).all()


def test_evenness_is_that_of_the_population():
    rng, p = np.random.default_rng(1), 1 / np.arange(1, 41)
    p /= p.sum()
    skewed = estimators.evenness(Profile.from_counts(rng.multinomial(20_000, p)), q=2)
    assert skewed.low < (1 / (p @ p) - 1) / 39 < skewed.high < skewed.low + 0.05
    assert estimators.evenness(Profile.from_counts(rng.poisson(50, 200))).value > 0.98
    assert math.isnan(estimators.evenness({"a": 5}).value)


def test_coverage_mirrors_the_missing_mass():
    coverage, missing = estimators.coverage(SAMPLE), estimators.missing_mass(SAMPLE)
    assert (coverage.value, coverage.low) == approx((1 - 9 / 80, 1 - missing.high))


@pytest.mark.parametrize(
    ("spelt", "ours"), [("Chao1", "chao"), ("iNEXT", "chao"), ("jack1", "jackknife1")]
)
def test_the_fields_spellings(spelt, ours):
    assert estimators.richness(SAMPLE, method=spelt) == estimators.richness(SAMPLE, method=ours)


def test_a_few_tiny_samples_do_not_set_the_level_and_are_named():
    rng = np.random.default_rng(2)
    sites = {
        number: Profile.from_counts(rng.multinomial(n, rng.dirichlet(np.ones(120))))
        for number, n in enumerate([8, 12, 20] + [400] * 17)
    }
    table = estimators.compare(sites)
    assert min(table["coverage"][3:]) > 0.95
    assert [math.isnan(value) for value in table["value"]] == [True] * 3 + [False] * 17
    assert all("Too small" in note for note in table["notes"][:3])
    assert not any(table["notes"][3:])


def test_one_interval_whichever_way_it_is_asked():
    sites = datasets.load("spiders")
    table = estimators.compare(sites, q=[0, 1.5])
    for row in table:
        sample, level = sites[row["sample"]], row["coverage"]
        (again,) = estimators.compare({"one": sample}, q=row["q"], coverage=level)
        by_level = estimators.accumulation_curve(sample, row["q"], coverages=level)
        by_size = estimators.accumulation_curve(sample, row["q"], row["size"], by="coverage")
        for low, high in (
            (again["low"], again["high"]),
            *((c.low[0], c.high[0]) for c in (by_level, by_size)),
        ):
            assert (low, high) == approx((row["low"], row["high"]), rel=1e-3)


@pytest.mark.parametrize("method", [None, "chao"])
def test_compare_does_not_warn_of_its_own_level_and_refuses_mixed_samples(method):
    assert not any(estimators.compare(datasets.load("spiders"), method=method)["notes"])
    with pytest.raises(InputError, match="cannot be compared"):
        estimators.compare({"a": SAMPLE, "b": Incidence(SAMPLE, 40)}, method=method)
