import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.estimators import peers
from tests.sampling import naive
from unseen import Counts, Incidence, InputError, Profile, sampling

WHOLE = Counts({0: 4, 1: 2, 2: 2, 3: 1})


def vector(counts, kinds=4):
    return tuple(counts[kind] for kind in range(kinds))


def each_count(profile, kinds):
    return np.repeat([0, *profile.times], [kinds - profile.distinct, *profile.kinds]).tolist()


def repeat(function, trials=1500):
    rng = np.random.default_rng(0)
    return [function(rng) for _ in range(trials)]


@pytest.mark.parametrize("size", [3, 7])
def test_every_subsample_is_equally_likely(size):
    law = naive.subsample_law(vector(WHOLE), size)
    naive.assert_follows(repeat(lambda rng: vector(sampling.subsample(WHOLE, size, rng=rng))), law)
    profiles = repeat(lambda rng: tuple(sampling.subsample(WHOLE.profile, size, rng=rng).items()))
    naive.assert_follows(profiles, naive.law_of_profiles(law))


def test_a_subsample_taken_in_rounds_is_hypergeometric():
    whole = Counts({"rare": 40, "common": 10**13})
    kept = repeat(lambda rng: sampling.subsample(whole, 6 * 10**12, rng=rng), 500)
    assert {part.n for part in kept} == {6 * 10**12}
    law = {count: stats.binom.pmf(count, 40, 0.6) for count in range(41)}
    naive.assert_follows([part["rare"] for part in kept], law)
    halves = Counts({"a": 10**7, "b": 10**7})
    gaps = np.array(repeat(lambda rng: sampling.subsample(halves, 10**7, rng=rng)["a"], 500)) - 5e6
    naive.assert_mean(gaps**2, 10**7 / 8)  # half the binomial variance


@pytest.mark.parametrize("fraction", [0.3, 0.8])
def test_thinning_keeps_each_item_independently(fraction):
    law = {
        kept: stats.binom.pmf(kept, vector(WHOLE), fraction).prod()
        for kept in itertools.product(*(range(count + 1) for count in vector(WHOLE)))
    }
    naive.assert_follows(repeat(lambda rng: vector(sampling.thin(WHOLE, fraction, rng=rng))), law)


@pytest.mark.parametrize("count", [3, 5000])
def test_a_crowd_of_kinds_is_thinned_binomially(count):
    thinned = sampling.thin(Profile({count: 10**6}), 0.4, rng=0)
    law = dict(enumerate(stats.binom.pmf(np.arange(count + 1), count, 0.4)))
    naive.assert_follows(each_count(thinned, 10**6), law)


def test_the_metagenome_is_thinned_without_being_expanded():
    whole = peers.sample("metagenome_31mers")
    expected = whole.kinds @ (1 - 0.9**whole.times)
    for part in sampling.thin(whole, 0.1, rng=0), sampling.subsample(whole, whole.n // 10, rng=0):
        assert abs(part.distinct - expected) < 4 * math.sqrt(expected)


def test_the_parts_of_a_poisson_sample_are_independent_poisson_samples():
    def sizes(rng):
        whole = sampling.draw([1], 3, poisson=True, rng=rng)
        return tuple(part.n for part in sampling.split(whole, [3, 1], rng=rng))

    naive.assert_follows(repeat(sizes), naive.sample_law([0.75, 0.25], 3, poisson=True))


@given(st.lists(st.integers(0, 10**6), max_size=20), st.floats(0, 1), st.integers(1, 4))
def test_parts_lie_within_the_whole(counts, fraction, parts):
    whole = Counts(dict(enumerate(counts)))
    size = int(fraction * whole.n)
    assert sum(sampling.split(whole, parts, rng=0)) == whole
    assert sum(part.n for part in sampling.split(whole.profile, parts, rng=0)) == whole.n
    assert sampling.subsample(whole.profile, size, rng=0).n == size
    for part in sampling.thin(whole, fraction, rng=0), sampling.subsample(whole, size, rng=0):
        assert all(count <= whole[label] for label, count in part.items())


def test_nothing_and_everything():
    assert sampling.thin(WHOLE, 1) == sampling.subsample(WHOLE, 9) == WHOLE
    assert sampling.thin(Profile({2: 10**6}), 1) == Profile({2: 10**6})
    assert sampling.thin(Profile({2: 10**6}), 0).n == sampling.subsample(WHOLE, 0).n == 0
    assert [part.n for part in sampling.split(WHOLE, [0, 1, 0])] == [0, 9, 0]


def test_incidence_is_subsampled_by_units():
    kept = sampling.subsample(Incidence(Profile({4: 5000}), units=10), 5, rng=0)
    assert kept.units == 5
    law = {count: stats.hypergeom.pmf(count, 10, 4, 5) for count in range(5)}
    naive.assert_follows(each_count(kept.profile, 5000), law)
    assert sampling.subsample(Incidence({"Atta": 4}, units=4), 2) == Incidence({"Atta": 2}, units=2)


def test_conditioning_gives_an_ordinary_sample():
    def conditioned(rng):
        sample = sampling.draw([0.7, 0.3], 30, poisson=True, rng=rng)
        return vector(sampling.condition(sample, 5, rng=rng), 2)

    naive.assert_follows(repeat(conditioned), naive.sample_law([0.7, 0.3], 5))


def test_a_poissonized_algorithm_errs_little_more_often():
    def majority(sample):
        assert sample.n == 9
        return sample[0] > sample[1]

    algorithm = sampling.poissonize(majority, 9, shortfall=1 / 16)

    def errs(rng):
        try:
            sample = sampling.draw([0.62, 0.38], algorithm.mean, poisson=True, rng=rng)
            return not algorithm(sample, rng=rng)
        except sampling.ShortSampleError:
            return True

    errors, alone = np.array(repeat(errs), float), stats.binom.cdf(4, 9, 0.62)
    naive.assert_mean(errors, 1 / 16 + 15 / 16 * alone)
    assert alone < 1 / 4 < errors.mean() < 1 / 4 + 1 / 16


@pytest.mark.parametrize("n", [1, 2, 10, 1000, 10**6])
def test_the_chance_of_falling_short(n):
    generous, least = sampling.poissonize(len, n), sampling.poissonize(len, n, shortfall=1 / 16)
    assert generous.mean == n + 4 * math.sqrt(n)
    assert generous.shortfall == pytest.approx(stats.poisson.cdf(n - 1, generous.mean))
    assert generous.shortfall <= math.exp(-5) * (1 + 1e-12)
    assert stats.poisson.cdf(n - 1, least.mean) == pytest.approx(1 / 16)
    assert least.mean == pytest.approx(n + 1.534 * math.sqrt(n), abs=0.7)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sampling.subsample(WHOLE, 10), "Cannot take 10 items from a sample of 9"),
        (lambda: sampling.subsample(WHOLE, -1), "at least 0"),
        (lambda: sampling.subsample(Incidence({"a": 1}, 3), 4), "4 units"),
        (lambda: sampling.thin(WHOLE, 1.5), "between 0 and 1"),
        (lambda: sampling.thin(WHOLE, math.nan), "between 0 and 1"),
        (lambda: sampling.thin([4, 2], 0.5), "items or counts"),
        (lambda: sampling.thin(Incidence({"a": 1}, 3), 0.5), "by units"),
        (lambda: sampling.thin(Profile({10**10: 10**10}), 0.5), "at most"),
        (lambda: sampling.split(WHOLE, 0.8), "parts must"),
        (lambda: sampling.split(WHOLE, [1, -1]), "not negative"),
        (lambda: sampling.condition(WHOLE, 10), "has 9 items"),
        (lambda: sampling.poissonize(len, 10, shortfall=0), "between 0 and 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
