"""Frames, arrays and sparse matrices give many samples at once."""

import uuid

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from unseen.core import Incidence, InputError
from unseen.readers import profile_frame, read_samples

MATRIX = np.array([[5, 0, 2], [1, 1, 0]])
BY_INDEX = {"0": {0: 5, 2: 2}, "1": {0: 1, 1: 1}}
BY_NAME = {"north": {"oak": 5, "ash": 2}, "south": {"oak": 1, "elm": 1}}
FRAME = pd.DataFrame(MATRIX, index=["north", "south"], columns=["oak", "elm", "ash"])


@pytest.mark.parametrize(
    "convert",
    [np.asarray, np.float32, np.uint8, sparse.csr_matrix, sparse.coo_array, np.ndarray.tolist],
)
def test_matrices_either_way_round(convert):
    assert read_samples(convert(MATRIX), samples="rows") == BY_INDEX
    assert read_samples(convert(MATRIX.T), samples="columns") == BY_INDEX
    found = read_samples(convert(MATRIX), samples="rows", as_="incidence")
    assert found == {"table": Incidence({0: 2, 1: 1, 2: 1}, units=2)}


@pytest.mark.parametrize("convert", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("bad", [-1, 0.5, np.nan])
def test_a_bad_cell_is_named(convert, bad):
    with pytest.raises(InputError, match="Row 1, column 2"):
        read_samples(convert(np.array([[5, 0, 2], [1, 1, bad]])), samples="columns")


@pytest.mark.parametrize("table", [MATRIX, FRAME])
def test_the_axis_is_never_guessed(table):
    with pytest.raises(InputError, match="samples"):
        read_samples(table)


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (FRAME, {"samples": "rows"}),
        (FRAME.rename_axis("site"), {}),
        (FRAME.T.rename_axis("species").replace(0, np.nan), {}),
        (FRAME.astype(pd.SparseDtype(int, 0)), {"samples": "rows"}),
        (FRAME.assign(Total=FRAME.sum(axis=1)), {"samples": "rows"}),
        (pl.from_pandas(FRAME.rename_axis("plot").reset_index()), {}),
        (pl.from_pandas(FRAME.rename_axis("plot").reset_index()).lazy(), {}),
        (
            FRAME.stack().rename_axis(["a", "b"]).reset_index(name="c"),
            {"column": "b", "weight": "c", "by": "a"},
        ),
    ],
)
def test_frames_are_read_as_files_are(frame, options):
    assert read_samples(frame, **options) == BY_NAME


def test_a_fraction_in_a_frame_is_never_thousands():
    with pytest.raises(InputError, match="not a whole number"):
        read_samples(pd.DataFrame({"species": [*"abcdefgh"], "count": [1.234, *range(1, 8)]}))


def test_a_long_frame(either_way):
    frame = pl.DataFrame({"user": ["ada", "bo", None, "ada"] * 25}).cast(pl.Categorical)
    assert read_samples(frame, column="user") == {"table": {"ada": 50, "bo": 25}}


def test_a_warehouse_result_is_a_profile():
    result = pd.DataFrame({"TIMES": [2, 1], "KINDS": [3, 7]})
    assert read_samples(result)["table"].n == 13


def test_repeated_entries_of_a_sparse_matrix_add_up_without_wrapping():
    matrix = sparse.coo_array((np.uint8([200, 200]), ([0, 0], [1, 1])), shape=(1, 2))
    assert read_samples(matrix, samples="rows") == {"0": {1: 400}}


def test_python_objects_are_counted_by_value():
    ids = pl.Series("id", [uuid.UUID(int=number) for number in (1, 2, 1)], pl.Object).to_frame()
    assert read_samples(ids, column="id")["table"].profile == {1: 1, 2: 1}
    assert profile_frame(ids, "id") == {1: 1, 2: 1}


@pytest.mark.parametrize(
    ("by", "names"),
    [
        (pd.cut(pd.Series([1, 7, 2]), [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (
            pd.Series(pd.PeriodIndex(["2020-01", "2020-02", "2020-01"], freq="M")),
            ["2020-01", "2020-02"],
        ),
    ],
)
def test_samples_go_by_their_labels_in_a_column_or_a_series(by, names):
    frame = pd.DataFrame({"user": ["ada", "bo", "ada"]})
    for table, given in ((frame, by), (frame.assign(part=by), "part")):
        assert read_samples(table, column="user", by=given) == dict(
            zip(names, [{"ada": 2}, {"bo": 1}], strict=True)
        )
        assert profile_frame(table, "user", by=given) == dict(
            zip(names, [{2: 1}, {1: 1}], strict=True)
        )


def test_profile_frame_takes_values_as_they_are_and_says_what_it_skipped():
    frame = pl.DataFrame({"kind": ["a", " a", "", "b", None]})
    assert read_samples(frame, column="kind") == {"table": {"a": 2, "b": 1}}
    assert profile_frame(frame, "kind") == {1: 4}
    assert profile_frame(frame, "kind").origin.notes == ("Skipped 1 row with a null or NaN.",)


def test_incidence_keeps_the_totals_of_its_units(either_way):
    long = FRAME.stack().rename_axis(["site", "tree"]).reset_index(name="seen")
    for table, options in (
        (FRAME, {"samples": "rows"}),
        (long, {"column": "tree", "weight": "seen", "by": "site"}),
    ):
        totals = read_samples(table, as_="incidence", **options)["table"].unit_totals
        assert (totals.finds.tolist(), totals.uniques.tolist()) == ([2, 2], [1, 1])
