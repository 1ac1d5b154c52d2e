from dataclasses import replace

import numpy as np
import pytest

import unseen
from tests.sampling.naive import assert_mean
from unseen import Incidence, InputError, Profile, estimators, sampling, simulation

SAMPLE = sampling.draw(sampling.zipf(3000), 5000, rng=0)


def bursty_words():
    """Fifty chapters, each with common words and a vocabulary of its own."""
    rng = np.random.default_rng(0)
    chapters = (
        np.where(rng.random(200) < 0.7, rng.zipf(1.5, 200), -30 * n - rng.integers(30, size=200))
        for n in range(50)
    )
    return np.concatenate(list(chapters))


def test_the_truth_is_that_of_random_parts():
    small = Profile({1: 30, 2: 10, 5: 4, 30: 1})
    tests = [simulation.backtest(small, method="chao", rng=seed) for seed in range(150)]
    assert list(tests[0].sizes) == list(range(30, 101, 10))
    rarefied = estimators.accumulation_curve(small, sizes=[20, 50, 100]).values
    assert_mean([test.truth[2] for test in tests], rarefied[1] - rarefied[0])
    assert_mean([test.truth[-1] for test in tests], rarefied[2] - rarefied[0])
    assert all((np.diff(test.truth) >= 0).all() for test in tests)


def test_a_good_forecast_holds_and_a_poor_one_is_called_out():
    good, poor = simulation.backtest(SAMPLE), simulation.backtest(SAMPLE, 0.02, method="chao")
    assert good.held
    assert "reason to trust" in good.verdict
    assert not poor.held
    assert "too low" in poor.verdict
    assert good.to_table() == simulation.backtest(SAMPLE.profile).to_table()


def test_the_verdict_tells_near_misses_and_vague_intervals():
    test = simulation.backtest(SAMPLE)
    near = replace(test, values=test.truth * 1.03, low=test.truth * 1.02, high=test.truth * 1.04)
    assert "only 3% too high" in near.verdict
    late = np.append(np.zeros(7), test.truth[-1])
    assert "missed at 7 of the 8 sizes" in replace(test, low=late, high=late).verdict
    assert "but is wide" in replace(test, low=test.truth / 3, high=test.truth * 3).verdict


def test_a_sequence_is_forecast_from_its_start():
    words = bursty_words()

    def head(n):
        return unseen.count(words[:n], ordered=True)

    test = simulation.backtest(head(len(words)), head=head)
    assert (test.in_order, test.part_size, test.sizes[-1]) == (True, 2000, 10_000)
    assert list(test.truth) == [len(set(words[:n]) - set(words[:2000])) for n in test.sizes]
    assert test.values[-1] == estimators.new_species(head(2000), 8000).value
    unread = simulation.backtest(head(len(words)))
    assert (unread.in_order, list(unread.truth)) == (True, list(test.truth))
    assert unread.held
    assert "growth alone" in unread.notes[0]
    with pytest.raises(InputError, match="start of this sample"):
        simulation.backtest(head(len(words)), head=lambda n: unseen.count(range(n), ordered=True))


def test_incidence_is_tested_by_units():
    test = simulation.backtest(Incidence(Profile({1: 40, 2: 20, 3: 10, 20: 5}), units=20))
    assert (test.part_size, test.sizes[-1], test.size_unit) == (4, 20, "units")


def test_a_sample_too_small_keeps_its_place_with_the_reason():
    results = dict(simulation.backtest_each({"tiny": {"a": 3}, "empty": {}, "fine": SAMPLE}))
    assert "too small" in results["tiny"]
    assert "too small" in results["empty"]
    assert results["fine"].part_size == 1000
    with pytest.raises(InputError, match="between 0 and 1"):
        dict(simulation.backtest_each({"fine": SAMPLE}, 2))


def test_the_verdict_weighs_every_point_the_error_and_the_size():
    test = simulation.backtest(SAMPLE)
    early_misses = replace(test, low=np.where(np.arange(8) < 3, test.truth + 1, test.low))
    far_off = replace(test, values=0.6 * test.truth, low=0.5 * test.truth, high=1.1 * test.truth)
    tiny = simulation.backtest({"a": 2, "b": 1, "c": 1, "d": 1}, 0.4)
    assert "missed at 3 of the 8" in early_misses.verdict
    assert "40% off" in far_off.verdict
    assert "too small a test" in tiny.verdict
    assert not any("reason to trust" in one.verdict for one in (early_misses, far_off, tiny))


def test_a_group_is_tested_by_whole_replicates_and_a_filtered_sample_not_at_all():
    own_kinds = {f"plot {plot}": {f"k{plot}": 5, "common": 5} for plot in range(10)}
    table = np.array([[5 * (kind in (plot, 10)) for kind in range(11)] for plot in range(10)])
    for plots in own_kinds, unseen.read_samples(table, samples="rows"):
        test = simulation.backtest(unseen.Replicates(plots))
        assert (test.part_size, list(test.truth)) == (20, list(range(1, 9)))
    with pytest.raises(InputError, match="filtered"):
        simulation.backtest(Profile({2: 120, 3: 45, 4: 20}))
