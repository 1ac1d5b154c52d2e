import math
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import unseen
from unseen import InputError, Monitor

GOLDEN = Path(__file__).parent / "monitor-1.pickle"


def fed(items, target=0.01):
    monitor = Monitor(target)
    monitor.feed(items)
    return monitor


def stop_of(items, target):
    """Look after every item."""
    monitor = Monitor(target)
    for item in items:
        monitor.update(item)
        if monitor.done:
            return monitor.n
    return None


@given(st.lists(st.integers(0, 12), min_size=1))
def test_the_counts_are_those_of_a_plain_count(items):
    sample, expected = fed(items).sample, unseen.count(items, ordered=True)
    assert dict(sample) == Counter(items)
    assert sample.labels == expected.labels
    for ours, theirs in zip(sample.positions, expected.positions, strict=True):
        assert np.array_equal(ours, theirs)


@given(st.lists(st.sets(st.integers(0, 30), max_size=6), min_size=1))
def test_for_runs_the_missing_mass_is_the_share_that_would_be_new_if_they_came_last(runs):
    monitor = fed(runs)
    others = [set().union(*runs[:index], *runs[index + 1 :]) for index in range(len(runs))]
    earlier = [set().union(*runs[:index]) for index in range(len(runs))]
    assert monitor.curve["discoveries"][-1] == sum(map(lambda a, b: not a <= b, runs, earlier))
    assert (monitor.sample.units, monitor.n) == (len(runs), len(runs))
    if not monitor.drifting:
        last_is_new = sum(not run <= rest for run, rest in zip(runs, others, strict=True))
        assert monitor.missing_mass.value == last_is_new / len(runs)


@given(st.integers(0, 10**6), st.integers(1, 400))
def test_neither_batches_nor_looks_nor_pickling_change_the_verdict(seed, batch):
    items = np.random.default_rng(seed).geometric(0.2, 400).tolist()
    singly, batched = Monitor(0.05), Monitor(0.05)
    for start in range(0, len(items), batch):
        for item in items[start : start + batch]:
            singly.update(item)
            verdict = singly.done
        batched.feed(items[start : start + batch])
        batched = pickle.loads(pickle.dumps(batched))
        assert (batched.done, batched.n) == (verdict, singly.n)
    assert batched.missing_mass == singly.missing_mass


def test_a_source_just_above_the_target_is_seldom_stopped_however_often_one_looks():
    rng, places = np.random.default_rng(0), np.arange(1, 5001)
    logs = [np.where(rng.random(5000) < 0.102, places, 0) for _ in range(100)]
    assert sum(stop_of(log.tolist(), 0.1) is not None for log in logs) <= 5
    # Whereas a limit made for one look is passed far too often.
    found = np.cumsum(np.array(logs) > 0, axis=1)
    plain = (found + 1.645 * np.sqrt(found + 1)) / places < 0.1
    assert plain.any(axis=1).sum() > 20


def test_it_stops_soon_after_the_truth_crosses_the_target():
    rng, kinds, ratios = np.random.default_rng(0), 1000, []
    for _ in range(40):
        items = rng.integers(kinds, size=8000)
        known = np.sort(np.unique(items, return_index=True)[1])[949] + 1  # 5% are then unseen
        ratios.append(stop_of(items.tolist(), 0.05) / known)
    assert sum(ratio < 1 for ratio in ratios) <= 3
    assert np.mean(ratios) < 1.2


def test_a_source_that_never_varies_needs_more_than_the_rule_of_three():
    assert 300 < stop_of(["ok"] * 1000, 0.01) < 600


def test_keys_in_bursts_are_judged_by_their_discoveries_and_not_by_singletons():
    monitor = fed(np.repeat(np.arange(5000), 20).tolist())  # no singleton, yet 1 in 20 is new
    assert (monitor.done, monitor.drifting) == (False, True)
    assert monitor.missing_mass.value == pytest.approx(0.05, rel=0.01)


def test_a_burst_of_discoveries_reopens_a_campaign():
    monitor = fed([0] * 1_000_000)
    assert monitor.done
    monitor.feed(range(1, 500))  # 0.05% of all, but 5% of the last hundredth
    assert not monitor.done


@pytest.mark.parametrize("target", [0.1, 0.05, 0.03, 0.02, 0.015, 0.01])
def test_a_real_fuzzer_stays_below_the_target_after_the_stop(target, shared):
    import gzip

    log = gzip.decompress((shared / "studies/fuzzer_paths.log.gz").read_bytes()).split()
    stop = stop_of(log, target)
    assert (stop is None) == (target < 0.02)  # 1.2% of its last quarter is new
    if stop:
        assert len(set(log[: stop + 3000]) - set(log[:stop])) < target * 3000


def test_the_forecast_is_near_the_draws_that_it_then_takes():
    rng, ratios = np.random.default_rng(0), []
    weights = 1 / np.arange(1, 2001)
    for _ in range(10):
        items = rng.choice(2000, 40_000, p=weights / weights.sum()).tolist()
        forecast = fed(items[:8000]).remaining
        assert forecast.low <= forecast.value <= forecast.high
        ratios.append((8000 + forecast.value) / stop_of(items, 0.01))
    assert 0.8 < np.median(ratios) < 1.25


@pytest.mark.parametrize("items", [[], [set()], ["a"], list(range(3000)), [{1, 2}, {1}]])
def test_a_campaign_that_has_hardly_begun_is_not_done(items):
    monitor = fed(items)
    assert not monitor.done
    assert monitor.missing_mass.high > 0.9
    assert math.isnan(monitor.remaining.value) or monitor.remaining.value > 100
    assert "not reached" in repr(monitor)


def test_nan_is_one_kind():
    monitor = pickle.loads(pickle.dumps(fed([float("nan"), np.float32("nan")])))
    monitor.update(float("nan"))
    assert monitor.distinct == 1


def test_a_monitor_saved_by_the_first_release_resumes():
    """It was fed the letters of "abracadabra" 30 times, with a target of 0.01."""
    monitor = pickle.loads(GOLDEN.read_bytes())
    assert (monitor.n, monitor.sample["a"], monitor.done) == (330, 150, False)
    monitor.feed("abracadabra" * 30)
    assert (monitor.sample["r"], monitor.done) == (120, True)


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: Monitor(0), "between 0 and 1"),
        (lambda: Monitor(5), "between 0 and 1"),
        (lambda: Monitor(0.1, confidence_level=95), "between 0 and 1"),
        (lambda: fed([[1, 2]]), "as a set"),
        (lambda: fed(["a"]).feed([["b"]]), "as a set"),
        (lambda: fed(["a", {"b"}]), "either"),
        (lambda: fed([{"b"}, "a"]), "either"),
        (lambda: fed({"a": 3}), "missing_mass"),
        (lambda: fed({"a", "b"}), "update"),
        (lambda: fed(3), "update"),
    ],
)
def test_bad_input_names_its_remedy(call, remedy):
    with pytest.raises(InputError, match=remedy):
        call()
