"""What must hold for every sample, however tiny, huge or odd."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unseen import Incidence, InputError, Profile, estimators
from unseen.estimators import METHODS

_numbers = st.integers(1, 8) | st.integers(1, 300) | st.integers(1, 2**63 - 1)
_profiles = st.dictionaries(_numbers, _numbers, min_size=1, max_size=8).map(Profile)
any_samples = _profiles | st.builds(
    lambda profile, spare: Incidence(profile, int(profile.times[-1]) + spare),
    _profiles,
    st.sampled_from([0, 1, 50]),
)
# Those that have every estimate: not filtered, not capped, and of two units or more.
samples = any_samples.map(lambda sample: sample.filtered_below(1)).filter(
    lambda sample: not estimators.diagnose(sample).notes
)


def size_of(sample):
    return getattr(sample, "units", sample.n)


def assert_ordered(estimate, least, most=math.inf):
    assert least <= estimate.low <= estimate.value <= estimate.high <= most


@settings(max_examples=40)
@given(samples)
def test_every_estimate_lies_in_its_interval_and_is_possible(sample):
    ranges = {
        "missing_mass": (0, 1),
        "richness": (float(sample.distinct),),
        "entropy": (0,),
        "diversity": (1,),
    }
    for name, possible in ranges.items():
        for method in None, *METHODS[name]:
            estimate = getattr(estimators, name)(sample, method=method)
            assert_ordered(estimate, *possible)
            assert math.isfinite(estimate.value)
    assert_ordered(estimators.mass(sample, int(sample.profile.times[0])), 0, 1)
    assert_ordered(estimators.diversity(sample, q=2), 1 - 1e-9)
    assert_ordered(estimators.sample_size(sample, 0.99), 1)


@settings(max_examples=50)
@given(samples, st.sampled_from([0, 0.5, 9, 1e6]), st.sampled_from([1, 2, 30]))
def test_new_kinds_lie_between_none_and_the_extra_draws(sample, multiple, min_count):
    additional = float(multiple * size_of(sample))
    most = math.inf if isinstance(sample, Incidence) and additional else additional
    for method in [None, "chao", "good-toulmin"] if min_count == 1 else [None]:
        options = {"method": method, "min_count": min_count}
        assert_ordered(estimators.new_species(sample, additional, **options), 0, most)


@settings(max_examples=60)
@given(samples, st.sampled_from([0, 1, 2]), st.sampled_from([None, "chao"]))
def test_curves_rise_and_are_concave(sample, q, method):
    curve = estimators.accumulation_curve(sample, q, up_to=10, method=method)
    assert ((curve.low >= 0) & (curve.low <= curve.values) & (curve.values <= curve.high)).all()
    assert np.isfinite(curve.high).all()
    assert (np.diff(curve.coverage) >= -1e-9).all()
    slack, steps = 1e-7 * curve.values[1:], np.diff(curve.sizes)
    assert (np.diff(curve.values) >= -slack).all()
    assert (np.diff(np.diff(curve.values) / steps) * steps[1:] <= slack[1:]).all()


@settings(max_examples=50)
@given(samples, st.sampled_from([None, "simple-good-turing", "orlitsky-suresh"]))
def test_probabilities_are_positive_and_sum_to_one(sample, method):
    smoothed = estimators.distribution(sample, method=method)
    chances = smoothed.by_count(sample.profile.times)
    assert (chances > 0).all()
    assert chances @ sample.profile.kinds + smoothed.unseen_mass == pytest.approx(1)
    assert smoothed.unseen_mass > 0 or smoothed.notes


@settings(max_examples=120)
@given(
    any_samples,
    st.sampled_from([None, 2, 5]),
    st.sampled_from([None, None, 0, 1, 30]),
    st.sampled_from([0.3, 1, 1.5, 7.5]),
)
def test_every_design_gives_a_value_within_its_limits_or_a_reason(sample, cut, rest, q):
    options = {} if cut or rest is None else {"population_size": size_of(sample) * (1 + rest)}
    sample = sample.filtered_below(cut) if cut else sample
    for estimate in (
        estimators.missing_mass(sample, **options),
        estimators.richness(sample, **options),
        estimators.diversity(sample, q, **options),
        estimators.evenness(sample, q, **options),
        estimators.new_species(sample, size_of(sample), **options),
        estimators.sample_size(sample, 0.9, **options),
        estimators.mass(sample, int(sample.profile.times[-1])),
    ):
        assert 0 <= estimate.low <= estimate.high
        assert estimate.notes if math.isnan(estimate.value) else estimate.low <= estimate.value


@pytest.mark.parametrize("name", METHODS)
def test_an_unknown_method_lists_the_known_ones(name):
    sample = {"a": 2, "b": 1}
    arguments = {"mass": [1], "new_species": [5], "sample_size": [0.9]}.get(name, [])
    with pytest.raises(InputError, match=", ".join(METHODS[name])):
        getattr(estimators, name)({"one": sample, "two": sample}, *arguments, method="best")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: estimators.richness([5, 2, 1]), "items or counts"),
        (lambda s: estimators.richness({}), "empty"),
        (lambda s: estimators.richness(s, confidence_level=95), "between 0 and 1"),
        (lambda s: estimators.entropy(s, unit="hartleys"), "bits, nats"),
        (lambda s: estimators.diversity(s, q=-1), "q must be"),
        (lambda s: estimators.mass(s, -1), "whole number"),
        (lambda s: estimators.new_species(s, -1), "additional"),
        (lambda s: estimators.new_species(s, math.nan), "additional"),
        (lambda s: estimators.new_species(s, "5"), "additional"),
        (lambda s: estimators.new_species(s, 5, min_count=2, method="chao"), "min_count"),
        (lambda s: estimators.sample_size(s, 1), "between 0 and 1"),
        (lambda s: estimators.accumulation_curve(s, sizes=[1, -2]), "size"),
        (lambda s: estimators.accumulation_curve(s, sizes=[]), "empty"),
        (lambda s: estimators.diversity(s, q=[]), "empty"),
        (lambda s: estimators.evenness(s, q=0), "above 0"),
        (lambda s: estimators.richness(s, population_size=2), "sample alone has 3"),
        (lambda s: estimators.richness(s, population_size=9, method="ace"), "no population_size"),
        (lambda s: estimators.richness(s, method="sequence"), "order of the items"),
        (lambda s: estimators.richness({"x": s, "y": {"a": 0.5}}), "Sample 'y'"),
        (lambda s: estimators.accumulation_curve(s, sizes=2, coverages=0.5), "not both"),
        (lambda s: estimators.compare(s), "mapping of name"),
        (lambda s: estimators.compare({"a": s}, size=2, coverage=0.5), "not both"),
        (lambda s: estimators.compare({"a": s, "b": Incidence(s, 3)}, size=2), "units"),
        (lambda s: estimators.distribution(s, method="kt"), "alphabet size"),
        (lambda s: estimators.distribution(s, alphabet_size=1), "2 kinds"),
        (lambda s: estimators.distribution(s, alpha=1), "add-alpha"),
        (lambda s: estimators.distribution(Profile({1: 2})).probability("a"), "no labels"),
    ],
)
def test_bad_arguments_name_their_remedy(call, message):
    with pytest.raises(InputError, match=message):
        call({"a": 2, "b": 1})
