import pickle
from collections import Counter

import numpy as np
import pytest

from unseen.core import Counts, InputError, Profile
from unseen.core.replicates import Replicates


def test_the_pool_and_the_incidence_equal_plain_tallies():
    rng = np.random.default_rng(1)
    plots = [Counter(rng.zipf(1.5, size).tolist()) for size in (40, 0, 7, 90)]
    group = Replicates(plots)
    assert list(group) == [1, 2, 3, 4]
    assert group.pooled.to_dict() == sum(plots, Counter())
    assert (group.n, group.distinct) == (137, len(set().union(*plots)))
    finds = group.to_incidence()
    assert finds.counts.to_dict() == Counter(label for plot in plots for label in plot)
    assert finds.units == 4


def test_a_group_of_empty_replicates_is_empty():
    group = Replicates([{}, {}])
    assert (group.n, group.distinct, group.to_incidence().n) == (0, 0, 0)


def test_each_replicate_keeps_its_own_metadata_through_pickling():
    rows = {"a": {"subject": "A"}, "elsewhere": {"subject": "B"}}
    group = pickle.loads(pickle.dumps(Replicates({"a": {"x": 1}, "b": {"x": 2}}, metadata=rows)))
    assert group.metadata == {"a": {"subject": "A"}, "b": {}}
    assert dict(group) == {"a": Counts({"x": 1}), "b": Counts({"x": 2})}


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        ({}, {}, "at least one replicate"),
        ({"ant": 5}, {}, "Replicate 'ant' is of type int"),
        ({"a": Profile({1: 3})}, {}, "matched between replicates by label"),
        ({"a": {"ant": 0.5}}, {}, "Replicate 'a': The count of 'ant'"),
        (np.ones((2, 2)), {}, "read_samples"),
        ({"a": {"x": 1}}, {"metadata": {"subject": {"a": "A"}}}, "names of the replicates"),
        ({"a": {"x": 1}}, {"metadata": {"a": "A"}}, "names of the replicates"),
    ],
)
def test_bad_input_names_its_cause(samples, options, message):
    with pytest.raises(InputError, match=message):
        Replicates(samples, **options)


def test_a_sum_past_64_bits_is_refused():
    with pytest.raises(InputError, match="limit"):
        _ = Replicates([{"x": 2**62}, {"x": 2**62}]).pooled


def test_a_stated_filter_reaches_the_pool_and_each_replicate():
    group = Replicates([{"x": 2}, {"y": 3}])
    assert group.profile.recording.filtered_below is None
    marked = group.filtered_below(2)
    assert [one.recording.filtered_below for one in (marked, marked.profile, marked[1])] == [2] * 3
    assert group[1].recording.filtered_below is None


def test_shared_labels_are_matched_with_others_and_unseen_ones_dropped():
    labels = np.array(["never", "ant", "bee", "fly"])
    rows = [Counts.from_arrays(labels, row) for row in ([0, 0, 2, 0], [0, 1, 3, 0])]
    group = Replicates([*rows, {"fly": 4, "ant": 1}])
    assert group.pooled.to_dict() == {"ant": 2, "bee": 5, "fly": 4}
