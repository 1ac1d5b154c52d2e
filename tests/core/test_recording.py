"""What a sample knows of how it was recorded, and of its units."""

import pickle

import numpy as np
import pytest

from unseen import Counts, Incidence, InputError, Profile, count
from unseen.core.incidence import UnitTotals
from unseen.core.sample import as_one_table, as_sample

COUNTS = Counts({"a": 2, "b": 3})


@pytest.mark.parametrize("sample", [COUNTS, COUNTS.profile, Incidence(COUNTS, 4)])
def test_marking_a_filter_changes_neither_the_counts_nor_the_original(sample):
    marked = pickle.loads(pickle.dumps(sample.filtered_below(2)))
    assert marked == sample
    assert marked.recording.filtered_below == marked.profile.recording.filtered_below == 2
    assert sample.recording.filtered_below is sample.profile.recording.filtered_below is None


@pytest.mark.parametrize("bad", [0, 2.5, "2", 1000])
def test_a_filter_is_a_small_whole_count(bad):
    with pytest.raises(InputError, match="filtered_below"):
        COUNTS.filtered_below(bad)


def test_each_sample_of_a_table_carries_the_summed_profile():
    table = as_one_table({"x": COUNTS, "y": Profile({1: 4, 2: 1, 500: 1})})
    assert table["x"].profile.recording.table_profile[:4] == (4, 2, 1, 0)
    again = as_one_table(table | {"z": Profile({1: 9})})
    assert again["y"].recording == table["y"].recording
    assert not again["z"].recording.table_profile


def test_a_few_more_items_keep_the_order_of_a_sequence_and_many_say_that_it_is_lost():
    words = np.random.default_rng(0).zipf(1.5, 1000).tolist()
    longer = count(words, ordered=True) + Counts({-1: 1})
    assert (
        longer.profile.spans.items == count([*words, -1], ordered=True).profile.spans.items
    ).all()
    assert (longer + count(words)).recording.order == "lost"


def test_incidence_from_the_kinds_of_each_unit():
    sample = Incidence.from_units({"p": {"a", "b"}, "q": {"a": 7, "b": 0, "c": 1}, "r": []})
    assert sample == Incidence({"a": 2, "b": 1, "c": 1}, units=3)
    listed = UnitTotals.from_finds(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 2]), 3)
    assert np.array_equal(sample.unit_totals, [[2, 2, 0], [1, 1, 0]])
    assert np.array_equal(listed, sample.unit_totals)
    with pytest.raises(InputError, match="set or list"):
        Incidence.from_units(["ab", "ac"])


def test_a_series_is_first_offered_as_counts():
    pandas = pytest.importorskip("pandas")
    with pytest.raises(InputError, match=r"Counts\(series\).*count\(series\)"):
        as_sample(pandas.Series({"a": 5, "b": 2}))
