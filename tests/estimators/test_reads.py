import numpy as np
import pytest

import unseen
from benchmarks.accuracy.reads import kmer_profile, shotgun, trial, uneven
from unseen.core import Recording


@pytest.fixture(scope="module")
def genome():
    reads = shotgun(20_000, depth=30, error_rate=0.005)(np.random.default_rng(0))
    return [kmer_profile(part, 21) for part in (reads[:10_000], reads)]


@pytest.mark.parametrize("draw", [shotgun(5000, 100, 0.01), uneven(5000, 200, 1000, 2)])
def test_forecasts_from_a_tenth_of_the_reads_hold(draw):
    pairs = [pair for seed in range(4) for pair in trial(draw, seed)]
    assert sum(new.low <= truth <= new.high for truth, new in pairs) >= 7
    assert np.median([new.value / truth for truth, new in pairs]) == pytest.approx(1, abs=0.25)


def test_errors_are_not_forecast_to_come_again(genome):
    half, whole = genome
    twice = unseen.new_species(half, 10_000, min_count=2)
    truth = (whole.distinct - whole[1]) - (half.distinct - half[1])
    assert twice.design == "reads"
    assert twice.value == pytest.approx(truth, rel=0.3)


@pytest.mark.parametrize("method", [None, "chao", "good-toulmin", "rational"])
def test_sizes_are_in_reads(genome, method):
    half, whole = genome
    new = unseen.new_species(half, 10_000, method=method)
    assert new.value == pytest.approx(whole.distinct - half.distinct, rel=0.25)


def test_a_curve_passes_through_the_sample(genome):
    half, whole = genome
    curve = unseen.accumulation_curve(whole, sizes=[10_000, 20_000])
    assert (curve.size_unit, unseen.diagnose(whole).size) == ("reads", 20_000)
    assert curve.values == pytest.approx([half.distinct, whole.distinct], rel=0.02)


def test_the_missing_mass_is_as_unsure_as_that_of_one_item_a_read():
    of_kmers = unseen.Profile({1: 40_000, 2: 10_000, 10: 4000}).with_recording(
        Recording(reads=1000)
    )
    own, expected = map(unseen.missing_mass, (of_kmers, unseen.Profile({1: 400, 2: 100, 10: 40})))
    assert (own.low, own.high) == pytest.approx((expected.low, expected.high), rel=0.01)
