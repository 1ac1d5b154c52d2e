"""Inputs on which other tools fail, hang or mislead."""

import math

import numpy as np
import pytest

from tests.estimators import peers
from unseen import Counts, Incidence, InputError, Profile, datasets, estimators
from unseen.estimators import METHODS
from unseen.estimators.mixture import fit

counts = Profile.from_counts


def total(sample, smoothed):
    return smoothed.by_count(sample.times) @ sample.kinds + smoothed.unseen_mass


def test_a_sample_of_any_size_gets_whole_curves_with_bands():
    huge = Profile({j: 10**12 // j**2 for j in range(1, 2000)})
    for q in range(3):
        curve = estimators.accumulation_curve(huge, q)
        assert (curve.low[1:] < curve.high[1:]).all()
        assert curve.sizes[-1] == 2 * huge.n


@pytest.mark.parametrize("method", [None, "simple-good-turing", "orlitsky-suresh"])
def test_all_singletons_keep_a_positive_probability(method):
    smoothed = estimators.distribution(counts([1, 1, 1]), method=method)
    assert smoothed.by_count(1) > 0
    assert total(counts([1, 1, 1]), smoothed) == pytest.approx(1)


def test_no_singletons_leave_a_positive_unseen_mass():
    smoothed = estimators.distribution(counts([2, 3, 5]))
    assert smoothed.unseen_mass > 0
    assert total(counts([2, 3, 5]), smoothed) == pytest.approx(1)


def test_one_unseen_kind_gets_a_share_of_the_missing_mass_and_needs_the_alphabet():
    letters = Counts({"a": 4, "b": 2} | dict.fromkeys("cdefg", 1))
    smoothed = estimators.distribution(letters, alphabet_size=26)
    assert smoothed.probability("z") == pytest.approx(5 / 11 / 19)
    assert smoothed.probability(list("abcdefghijklmnopqrstuvwxyz")).sum() == pytest.approx(1)
    with pytest.raises(InputError, match="alphabet_size"):
        estimators.distribution(letters).probability("z")


def test_a_saturated_sample_has_intervals_of_positive_width():
    sample = counts([40, 25, 12, 7])
    assert estimators.missing_mass(sample).high > 3 / 84  # the rule of three
    assert estimators.new_species(sample, 84).high > 1
    assert estimators.richness(sample, method="chao").high > 4


@pytest.mark.parametrize("cap", [255, 10_001])
def test_a_capped_last_bin_is_noted(cap):
    capped = Profile({j: 50_000 // j**2 for j in range(1, 200)} | {cap: 400})
    assert "capped" in estimators.richness(capped).notes[0]


def test_a_capped_last_bin_stays_out_of_the_fit():
    rare = {j: 5000 // j for j in range(1, 20)}
    fits = [estimators.fitted_profile(Profile(rare | {20: last})) for last in (3000, 90_000)]
    assert fits[0]["fitted"] == pytest.approx(fits[1]["fitted"], rel=1e-9)


def test_all_singletons_give_a_straight_forecast_and_no_upper_limit():
    sample = Profile({1: 5000})
    assert estimators.new_species(sample, 45_000).value == pytest.approx(45_000, rel=0.01)
    assert estimators.richness(sample).high == math.inf


def test_saturation_is_an_answer():
    sample = Profile({1: 10, 2: 30, 3: 20, 4: 5})
    for method in METHODS["new_species"]:
        assert 0 <= estimators.new_species(sample, 1350, method=method).value < 200
    far, farther = (estimators.new_species(sample, more).value for more in (1350, 13_500))
    assert farther < 1.2 * far


@pytest.mark.parametrize("method", [None, *METHODS["richness"]])
def test_an_interval_holds_its_own_estimate(method):
    richness = estimators.richness(Profile({2: 50, 3: 2}).filtered_below(1), method=method)
    assert 52 <= richness.low <= richness.value <= richness.high


def test_chao_wang_jost_does_not_cancel():
    entropy = estimators.entropy(Profile({1: 1, 2: 40, 100: 1}), method="chao", unit="nats")
    assert entropy.value == pytest.approx(2.470597, abs=1e-6)


@pytest.mark.parametrize("extra", [{}, {3 * 10**9: 1}])
def test_chao1_variance_does_not_overflow(extra):
    sample = Profile(datasets.load("shakespeare").to_dict() | extra)
    richness = estimators.richness(sample, method="chao")
    unseen = richness.value - sample.distinct
    log_deviation = math.log((richness.high - sample.distinct) / unseen) / 1.959964
    assert round(unseen * math.sqrt(math.expm1(log_deviation**2))) == 558


def test_ace_is_finite_when_it_has_no_rare_kinds_to_go_by():
    only_singletons = estimators.richness(counts([20, 1, 1, 1]), method="ace")
    assert (only_singletons.value, len(only_singletons.notes)) == (4 + 3 * 2 / 2, 1)
    no_rare_kinds = estimators.richness(counts([40, 25, 12]), method="ace")
    assert (no_rare_kinds.value, len(no_rare_kinds.notes)) == (3, 1)


def test_only_whole_counts_are_accepted():
    for bad in {"a": 0.5, "b": 0.3}, {"a": -1}:
        with pytest.raises(InputError):
            estimators.richness(bad)
    assert estimators.richness({"a": 5.0, "b": 1.0}) == estimators.richness({"a": 5, "b": 1})


def test_an_empty_sample_keeps_its_row_and_says_why():
    table = estimators.entropy({"bare": {"a": 0, "b": 0}, "full": {"a": 3, "b": 1}})
    bare, full = table
    assert (bare["sample"], bare["value"]) == ("bare", None)
    assert "empty" in bare["notes"]
    assert full["value"] == estimators.entropy({"a": 3, "b": 1}).value


def test_a_kind_in_more_units_than_there_are_is_named():
    with pytest.raises(InputError, match="Atta"):
        estimators.richness(Incidence({"Atta": 9, "b": 2, "c": 1, "d": 1}, units=4))


def test_a_kind_in_every_unit_gets_the_same_answer_every_time():
    sample = Incidence(counts([4, 2, 1, 1]), units=4)
    first = estimators.accumulation_curve(sample, q=1).to_table()
    fit._fit.cache_clear()
    assert estimators.accumulation_curve(sample, q=1).to_table() == first
    assert np.isfinite(first["high"]).all()


def test_a_coverage_below_that_of_one_item_is_said_to_be_unreachable():
    assert "cannot be reached" in estimators.sample_size(counts([5, 1]), 0.1).notes[0]


def test_bits_nats_and_effective_kinds_are_labelled():
    sample = counts([9, 4, 2, 1, 1])
    bits, nats = (estimators.entropy(sample, unit=unit) for unit in ("bits", "nats"))
    effective = estimators.diversity(sample, q=1)
    assert (bits.unit, nats.unit, effective.unit) == ("bits", "nats", "effective kinds")
    assert 2**bits.value == pytest.approx(math.exp(nats.value)) == effective.value


def test_the_published_damaged_profile_is_not_called_complete():
    damaged = peers.sample("exome_reads_lost_singletons")
    assert math.isnan(estimators.missing_mass(damaged).value)
    assert estimators.missing_mass(damaged.filtered_below(2)).value > 0.9
    assert estimators.missing_mass(damaged, method="good-turing").value == 0
