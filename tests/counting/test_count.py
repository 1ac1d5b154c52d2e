import threading
from collections import Counter
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.counting import naive
from unseen import InputError
from unseen.counting import (
    Coded,
    Tokens,
    Weighted,
    arrays,
    count,
    items,
    pipeline,
    strings,
    tally_chunks,
    to_counts,
    to_profile,
)
from unseen.counting.table.count_table import CountTable


@pytest.fixture(autouse=True, scope="module")
def _kernels_even_for_small_inputs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(items, "_KERNEL_ITEMS", 1)
        patch.setattr(strings, "_BATCH_STRINGS", 7)
        patch.setattr(arrays, "_BATCH_NUMBERS", 1000)
        patch.setattr(arrays, "_PROBE_NUMBERS", 1000)
        yield


@given(st.lists(st.text("ab\0\né", max_size=20) | st.sampled_from(["\ud800", "a" * 16, "a" * 40])))
def test_strings_are_counted_as_counter_does(values):
    assert count(values) == Counter(values)
    naive.assert_counts_sequence(count(values, ordered=True), values)


@given(st.lists(st.integers(0, 3) | st.text(max_size=2) | st.tuples(st.booleans())))
def test_any_hashable_items_are_counted_from_a_generator(values):
    assert count(iter(values)) == Counter(values)
    naive.assert_counts_sequence(count(iter(values), ordered=True), values)


@pytest.mark.parametrize("dtype", ["i8", "u8", ">i4", "u1", "f8", "f4", "?", "M8[D]", "U20"])
@pytest.mark.parametrize("kinds", [1, 50, 20_000, 2**62])
def test_arrays_are_counted_as_numpy_does(dtype, kinds):
    values = np.random.default_rng(kinds).integers(-kinds, kinds, 40_000).astype(dtype)[::2]
    labels, counts = count(values).to_arrays()
    order = np.argsort(labels)
    expected_labels, expected_counts = np.unique(values, return_counts=True)
    np.testing.assert_array_equal(labels[order], expected_labels)
    np.testing.assert_array_equal(counts[order], expected_counts)


@pytest.mark.parametrize("spread", [1, -(2**40) - 1])
def test_heavy_tailed_and_scattered_integers_are_counted(spread):
    values = np.random.default_rng(0).zipf(1.2, 100_000) * spread
    assert count(values) == Counter(values.tolist())


@given(st.text() | st.binary())
def test_a_string_gives_its_characters_and_bytes_their_values(text):
    assert count(text) == Counter(text)
    naive.assert_counts_sequence(count(text, ordered=True), list(text))


def test_an_ordered_array_keeps_its_positions():
    values = np.random.default_rng(0).zipf(1.2, 100_000)
    naive.assert_counts_sequence(count(values, ordered=True), values.tolist())


def test_the_extreme_integers_are_kinds_like_any_other():
    values = [-(2**63), 2**63 - 1, 0, -1, 5, 6, 7, 0]
    assert count(np.array(values)) == count(np.array(values), ordered=True) == Counter(values)


def test_the_two_zeros_are_one_kind():
    assert count(np.array([0.0, -0.0, 1.0])) == {0.0: 2, 1.0: 1}


@pytest.mark.parametrize(
    "make",
    [
        pd.Series,
        lambda values: pd.Series(values, dtype=object),
        lambda values: pd.Series(values, dtype="category"),
        pl.Series,
        pa.array,
        lambda values: pa.chunked_array([values[:3], values[3:]]),
    ],
)
@pytest.mark.parametrize("kinds", [("x\ny", ""), (7, 2**40), (0.5, 1.5), (True, False)])
def test_a_series_skips_its_nulls_and_says_so(make, kinds):
    a, b = kinds
    counts = count(make([a, None, b, a, None, a]))
    assert counts == {a: 3, b: 1}
    assert counts.origin.notes == ("Missing values, which were skipped: 2.",)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("make", [list, np.array, np.ma.masked_invalid])
def test_nans_are_not_counted_as_new_kinds(make, ordered):
    counts = count(make([float("nan"), 1.0, float("nan"), 2.0, 1.0]), ordered=ordered)
    assert counts == {1.0: 2, 2.0: 1}


@pytest.mark.parametrize("ordered", [False, True])
def test_every_spelling_of_a_missing_value_in_a_list_is_skipped(ordered):
    missing = [None, None, pd.NA, pd.NaT, np.nan, np.datetime64("NaT", "s"), Decimal("NaN")]
    counts = count(["a", *missing, 0, "", "a"], ordered=ordered)
    assert counts == {"a": 2, 0: 1, "": 1}
    assert counts.origin.notes == ("Missing values, which were skipped: 7.",)


def test_polars_types_that_arrow_lacks_are_counted_by_value():
    ids = [UUID(int=1), UUID(int=2), None, UUID(int=1)]
    assert count(pl.Series(ids, dtype=pl.Object)) == {UUID(int=1): 2, UUID(int=2): 1}
    assert count(pl.Series([2**100, 2**100], dtype=pl.Int128)) == {2**100: 2}


def test_an_array_of_one_column_is_a_list_of_items():
    assert count(np.array([[1], [2], [1]])) == {1: 2, 2: 1}


def test_weighted_tokens_add_their_weights():
    batch = Weighted(Tokens.from_lines(b"a\nb\na"), np.array([2, 2**40, 5]))
    tallied = tally_chunks([batch, batch], lambda chunk: chunk)
    assert to_profile(tallied, ordered=False) == {14: 1, 2**41: 1}


def test_coded_tokens_count_as_the_tokens_they_stand_for():
    words = [f"a word numbered {number % 15_000}"[number % 3 * 5 :] for number in range(20_000)]
    codes = np.random.default_rng(0).integers(len(words), size=(3, 15_000)).repeat(2, axis=1)
    tokens = Tokens.from_strings(words)
    tallied = tally_chunks(codes.astype(np.int32), lambda row: Coded(tokens, row), head=80_000)
    counts = to_counts(tallied, lambda tally: tally.to_strings("strict"), ordered=True)
    naive.assert_counts_sequence(counts, [words[code] for code in codes.ravel()[:80_000]])


@pytest.mark.parametrize("threads", [2, 5])
def test_a_kind_that_several_threads_met_is_counted_once(monkeypatch, threads):
    monkeypatch.setattr(pipeline, "available_cores", lambda: threads)
    monkeypatch.setattr(pipeline, "_SETTLED_KINDS", 100)
    ids = np.random.default_rng(0).zipf(1.2, (20, 1000))
    lots = [[f"{number:{number % 30}}" for number in row] for row in ids.tolist()]
    together = threading.Barrier(threads)

    def split(lot):
        together.wait(timeout=60)
        return Tokens.from_strings(lot)

    tallied, items = tally_chunks(lots, split), [item for lot in lots for item in lot]
    assert len(tallied.in_memory) == threads
    counts = to_counts(tallied, lambda tally: tally.to_strings("strict"), ordered=True)
    naive.assert_counts_sequence(counts, items)
    (joined,) = tallied.map(lambda tally: tally.to_strings("strict"))
    assert sorted(joined) == sorted(set(items))


def test_long_tokens_with_the_same_hash_stay_apart():
    colliding = Tokens.from_lines(b"\n".join([b"a" * 30, b"a" * 29 + b"b", b"a" * 31] * 2))
    colliding.keys["head"] = colliding.keys["hash"] = 42
    table = CountTable()
    table.add(colliding, 0)
    assert table.content.kinds["count"].tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("bad", "remedy"),
    [
        (5, "not iterable"),
        ({"a": 2}, "unseen.Counts"),
        ([[1], [2]], "hashable"),
        (np.ones((3, 2)), r"rows as items.*\.ravel\(\)"),
        (pd.DataFrame({"a": [1]}), "read_samples"),
    ],
)
def test_what_is_not_a_list_of_items_is_refused(bad, remedy):
    with pytest.raises(InputError, match=remedy):
        count(bad)


def test_pandas_types_that_arrow_lacks_are_counted():
    pandas = pytest.importorskip("pandas")
    assert count(pandas.Series([1, "a", None, 1], dtype="category")) == {1: 2, "a": 1}
    assert count(pandas.Series([1.0, None, 1.0], dtype="Sparse[float]")) == {1.0: 2}
    assert count(pandas.Index(["a", None], dtype=object)) == {"a": 1}
    assert count(pandas.Series([2**60 + 1, None], dtype="Int64")) == {2**60 + 1: 1}
    bins = pandas.cut(pandas.Series([1, 2, 7]), [0, 5, 10])
    assert count(bins) == {pandas.Interval(0, 5): 2, pandas.Interval(5, 10): 1}
