"""Samples in reading order, shuffled and sorted."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.estimators import naive
from unseen import count, estimators

N = 24_000


@pytest.fixture(scope="module")
def text():
    """Zipf's law, but every third word repeats a recent one."""
    rng = np.random.default_rng(3)
    words = rng.zipf(1.3, 5 * N)
    for position in range(100, len(words), 3):
        words[position] = words[position - rng.integers(1, 100)]
    return words


def test_the_block_estimate_finds_what_good_turing_misses(text):
    sample = count(text[:N], ordered=True)
    truth = np.isin(text[N:], text[:N], invert=True).mean()
    missing = estimators.missing_mass(sample)
    assert (missing.method, missing.value) == ("blocks", approx(naive.block_missing_mass(text[:N])))
    assert missing.value == approx(truth, rel=0.1)
    assert estimators.missing_mass(sample, method="good-turing").value < 0.7 * truth


def test_new_kinds_follow_the_sequence(text):
    sample = count(text[:N], ordered=True)
    truth = len(set(text.tolist())) - sample.distinct
    new = estimators.new_species(sample, 4 * N)
    assert new.value == approx(truth, rel=0.2)
    assert new.low < truth < new.high


def test_curves_and_probabilities_agree_with_the_missing_mass(text):
    sample = count(text[:N], ordered=True)
    missing = estimators.missing_mass(sample).value
    assert estimators.accumulation_curve(sample, sizes=N).coverage == approx([1 - missing])
    assert estimators.sample_size(sample, 1 - missing).value == approx(N, rel=1e-3)
    assert estimators.distribution(sample).unseen_mass == missing


def test_rarefaction_gives_the_kinds_in_a_stretch(text):
    sizes = [100, 1000, N // 2]
    stretches = [np.mean([len(set(part)) for part in text.reshape(-1, m).tolist()]) for m in sizes]
    curve = estimators.accumulation_curve(count(text[:N], ordered=True), sizes=sizes)
    assert curve.values == approx(stretches, rel=0.12)


@pytest.mark.parametrize(
    "items",
    [
        np.arange(5000) // 50 * 10 + np.arange(5000) % 10,
        np.append(np.arange(1500) // 3 + np.arange(1500) % 3, np.arange(3500) % 7),
        np.concatenate([np.arange(2000) % 3, np.tile(np.arange(9, 99), 2), np.arange(3000) % 3]),
    ],
    ids=["steady bursts", "saturating", "one burst"],
)
def test_odd_sequences_have_rising_concave_curves(items):
    curve = estimators.accumulation_curve(count(items, ordered=True), up_to=10)
    slopes = np.diff(curve.values) / np.diff(curve.sizes)
    assert curve.method == "sequence"
    assert slopes[-1] >= 0
    assert (np.diff(slopes) <= 1e-9).all()


def test_shuffled_text_is_a_bag(text):
    sample = count(np.random.default_rng(4).permutation(text), ordered=True)
    assert estimators.missing_mass(sample) == estimators.missing_mass(sample, method="good-turing")


@pytest.mark.parametrize("files", [1, 3])
@pytest.mark.parametrize("collation", [int, str])
def test_sorted_text_is_a_bag_and_says_so(text, files, collation):
    parts = [sorted(part.tolist(), key=collation) for part in np.split(text[:N], files)]
    sample = count(np.concatenate(parts), ordered=True)
    missing = estimators.missing_mass(sample)
    assert missing.value == sample.profile[1] / N
    assert "--order sequence" in missing.notes[0]


@pytest.mark.parametrize("files", [2, 3])
def test_sorted_files_of_even_kinds_are_not_a_log_of_visits(files):
    rng = np.random.default_rng(5)
    items = np.concatenate([np.sort(rng.integers(1500, size=6000 // files)) for _ in range(files)])
    assert estimators.diagnose(count(items, ordered=True)).sorted
