"""Formulas against brute force and hand calculation."""

import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.estimators import naive
from unseen import Counts, Incidence, Profile, estimators
from unseen.estimators import hypergeometric

ABRACADABRA = Counts({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1})


def test_good_turing_on_abracadabra():
    assert estimators.missing_mass(ABRACADABRA).value == 2 / 11
    assert [estimators.mass(ABRACADABRA, j).value for j in (0, 1)] == [2 / 11, 4 / 11]


def test_a_count_that_no_kind_has_holds_no_mass():
    assert estimators.mass(ABRACADABRA, 4).high == 0
    assert estimators.mass(ABRACADABRA, 4, method="good-turing").value == 5 / 11


@pytest.mark.parametrize("size", range(1, 11))
def test_rarefaction_is_the_mean_over_all_subsamples(size):
    kinds, entropy, missing = naive.rarefied([5, 2, 2, 1, 1], size)
    curves = [estimators.accumulation_curve(ABRACADABRA, q, [size]) for q in (0, 1)]
    assert curves[0].values == approx([kinds], rel=1e-12)
    assert curves[0].coverage == approx([1 - missing], rel=1e-12)
    assert curves[1].values == approx([math.exp(entropy)], rel=1e-12)


@pytest.mark.parametrize("times", [1, 2, 24, 27, 60, 400, 990, 1000])
@pytest.mark.parametrize("drawn", [1, 30, 450, 999, 1000])
def test_mean_log_count_on_both_sides_of_the_switch_to_a_series(times, drawn):
    found = hypergeometric.mean_log_count(
        np.array([times * 1.0]), np.array([[drawn * 1.0]]), 1000.0
    )
    assert found[0] == approx([naive.mean_log_count(times, drawn, 1000)], abs=1e-10)


@pytest.mark.parametrize("size", [120, 10**6, 10**12, 2**62])
def test_the_chance_of_missing_a_kind_stays_precise_in_huge_samples(size):
    times = np.array([1.0, 2, 70])
    found = hypergeometric.log_chance_absent(times, np.array([float(size // 4)]), float(size))
    assert found == approx([naive.log_chance_absent(int(j), size // 4, size) for j in times], 1e-11)


def test_ichao_and_the_jackknives():
    sample = Profile({1: 20, 2: 8, 3: 4, 4: 2})  # 56 items of 34 kinds
    chao = 34 + 55 / 56 * 20**2 / 16
    expected = {
        "ichao": chao + 4 / 8 * (20 - 8 * 4 / 4),
        "jackknife1": 34 + 20 * 55 / 56,
        "jackknife2": 34 + 20 * 109 / 56 - 8 * 54**2 / (56 * 55),
    }
    assert {m: estimators.richness(sample, method=m).value for m in expected} == approx(expected)


def test_ice():
    sample = Incidence(Profile({1: 6, 2: 2, 8: 1, 15: 3}), units=20)
    coverage = 1 - 6 / 18
    spread = 9 / coverage * 20 / 19 * (2 * 2 + 56) / (18 * 17) - 1
    expected = 3 + 9 / coverage + 6 / coverage * spread
    assert estimators.richness(sample, method="ice").value == approx(expected)


@pytest.mark.parametrize("method", ["ace", "ichao", "jackknife2"])
def test_classical_intervals_follow_the_delta_method(method):
    profile = {1: 2000, 2: 800, 3: 400, 4: 250, 7: 90, 10: 30, 50: 10}
    variance = naive.delta_variance(
        lambda rows: estimators.richness(Profile(rows), method=method).value, profile
    )
    richness = estimators.richness(Profile(profile), method=method)
    assert (richness.high - richness.low) / (2 * 1.96) == approx(math.sqrt(variance), rel=0.01)


def test_miller_madow_and_chao_shen():
    sample = Profile.from_counts([2, 1, 1])
    assert estimators.entropy(sample, method="miller-madow", unit="nats").value == approx(
        1.5 * math.log(2) + 2 / 8
    )
    chao_shen = sum(-p * math.log2(p) / (1 - (1 - p) ** 4) for p in (1 / 4, 1 / 8, 1 / 8))
    assert estimators.entropy(sample, method="chao-shen").value == approx(chao_shen)


def test_smoothed_good_toulmin():
    # t = 2 and n = 24 give 3 terms, of which a binomial(3, 1/2) number are kept.
    new = estimators.new_species(Profile({1: 12, 2: 3, 3: 2}), 48, method="good-toulmin")
    assert new.value == approx(2 * 7 / 8 * 12 - 4 * 4 / 8 * 3 + 8 * 1 / 8 * 2)


def test_orlitsky_suresh():
    smoothed = estimators.distribution(ABRACADABRA, method="orlitsky-suresh")
    # Unseen 2 + 1; each singleton 2 (2 + 1) / 2; the others keep their counts.
    assert smoothed.unseen_mass == approx(3 / 18)
    assert smoothed.probability(["c", "b", "a"]) == approx(np.array([3, 2, 5]) / 18)


@pytest.mark.parametrize(
    ("options", "alpha"),
    [({"method": "laplace"}, 1), ({"method": "kt"}, 0.5), ({"method": "add-alpha", "alpha": 3}, 3)],
)
def test_additive_smoothing(options, alpha):
    smoothed = estimators.distribution(ABRACADABRA, alphabet_size=26, **options)
    counts = np.array([[0, 1], [3, 5]])
    assert smoothed.by_count(counts) == approx((counts + alpha) / (11 + 26 * alpha))
    assert smoothed.probability(np.array([["z", "a"]])) == approx(smoothed.by_count([[0, 5]]))


def test_a_complete_alphabet_leaves_nothing_unseen():
    smoothed = estimators.distribution(ABRACADABRA, alphabet_size=5)
    assert smoothed.unseen_mass == 0
    assert smoothed.probability(list("abrcd")).sum() == approx(1)


def test_a_tuple_is_one_label():
    pairs = estimators.distribution({("a", "b"): 3, ("b", "a"): 1}, method="kt", alphabet_size=4)
    assert pairs.probability(("a", "b")) == approx(3.5 / 6)
    assert pairs.probability(zip("ab", "ba", strict=True)) == approx([3.5 / 6, 1.5 / 6])
