import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from unseen import Counts, Incidence, InputError, Replicates, contrast

LEVELS = "pooled", "replicate"


def group(rows, **options):
    return Replicates(
        (Counts(dict(enumerate(row))) for row in np.asarray(rows).tolist()), **options
    )


def plots(rng, kinds, count, size):
    weights = rng.gamma(2, 1 / np.arange(3, kinds + 3), (count, kinds))
    return rng.multinomial(size, weights / weights.sum(axis=1, keepdims=True))


def rarefied(counts, size, q):
    """The Hill number of the expected entropy or sum of powers, from SciPy's hypergeometric law."""
    counts, j = counts[counts > 0], np.arange(1, size + 1)
    kinds, p = stats.hypergeom.pmf(j[:, None], counts.sum(), counts, size).sum(axis=1), j / size
    return np.exp(-kinds @ (p * np.log(p))) if q == 1 else (kinds @ p**q) ** (1 / (1 - q))


def row_of(first, second, *arguments, **options):
    [row] = contrast({"a": first, "b": second}, *arguments, **options)
    return row


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("q", [0, 0.5, 1, 2, 3.5])
def test_typical_replicates_are_compared_by_the_more_cautious_t_test(rng, q):
    tables = plots(rng, 30, 4, 200), plots(rng, 60, 9, 900)
    logs = [np.log([rarefied(row, 150, q) for row in table]) for table in tables]
    tests = [stats.ttest_ind(*logs, equal_var=same) for same in (True, False)]
    row = row_of(*map(group, tables), q, level="replicate", size=150)
    assert row["first_value"] == pytest.approx(np.exp(logs[0].mean()), rel=1e-4)
    assert row["p_value"] == pytest.approx(max(test.pvalue for test in tests), rel=1e-2)
    low = min(test.confidence_interval().low for test in tests)
    assert row["low"] == pytest.approx(np.exp(low), rel=1e-3)


@pytest.mark.parametrize("q", [0.3, 1, 2, 3])
def test_common_kinds_are_rarefied_to_one_part_in_2000(q):
    counts = np.array([450, 410, 400, 430, 5, 1, 1, 900])
    row = row_of(group([counts]), group([counts]), q, size=260)
    assert row["first_value"] == pytest.approx(rarefied(counts, 260, q), rel=5e-4)


def test_equal_coverage_is_where_the_rarefied_kinds_grow_by_what_is_missing(rng):
    counts = plots(rng, 80, 1, 300)[0]
    kinds = np.array([rarefied(counts, size, 0) for size in range(1, 200)])
    expected = np.interp(0.8, 1 - np.diff(kinds), kinds[:-1])
    assert row_of(*[group([counts])] * 2, 0, coverage=0.8)["first_value"] == pytest.approx(expected)


def test_pooled_groups_of_one_size_are_jackknifed(rng):
    tables = plots(rng, 30, 5, 100), plots(rng, 50, 5, 100)
    whole = [np.log(rarefied(table.sum(0), 400, 1)) for table in tables]
    less = [np.log([rarefied(table.sum(0) - row, 400, 1) for row in table]) for table in tables]
    values = [one + 4 * (each.mean() - each) for one, each in zip(whole, less, strict=True)]
    row = row_of(*map(group, tables), equal="effort")
    assert (row["size"], row["ratio"]) == (400, pytest.approx(np.exp(whole[0] - whole[1]), 1e-3))
    assert row["p_value"] == pytest.approx(stats.ttest_ind(*values, equal_var=False).pvalue, 0.02)


@pytest.mark.parametrize(("count", "tolerance"), [(6, 1e-6), (16, 0.01)])
def test_a_larger_group_is_averaged_over_pools_of_the_smaller_size(rng, count, tolerance):
    table = plots(rng, 200, count, 40)
    logs = [np.log((sum(pool) > 0).sum()) for pool in combinations(table, 3)]
    row = row_of(group(table[:3]), group(table), 0, size=120)
    assert row["second_value"] == pytest.approx(np.exp(np.mean(logs)), rel=tolerance)


def test_blocks_in_both_groups_give_the_paired_t_test(rng):
    tables = plots(rng, 30, 6, 200), plots(rng, 40, 6, 200)
    logs = [np.log([rarefied(row, 200, 1) for row in table]) for table in tables]
    rows = {name: {"subject": f"s{name}"} for name in range(1, 7)}
    groups = [group(table, metadata=rows) for table in tables]
    for block in "subject", {name: -name for name in rows}:
        row = row_of(*groups, level="replicate", equal="effort", block=block)
        assert row["p_value"] == pytest.approx(stats.ttest_rel(*logs).pvalue)


def test_repeats_of_a_subject_are_not_independent_replicates(rng):
    tables = plots(rng, 30, 4, 100), plots(rng, 40, 4, 100)
    repeated = [
        group(table.repeat(3, axis=0), metadata={i + 1: {"id": (k, i // 3)} for i in range(12)})
        for k, table in enumerate(tables)
    ]
    options = {"level": "replicate", "equal": "effort"}
    once = row_of(*map(group, tables), **options)["p_value"]
    assert row_of(*repeated, block="id", **options)["p_value"] == pytest.approx(once)
    assert "pools of 4 blocks" in row_of(*repeated, block="id")["method"]


def test_few_blocks_are_fitted_as_fixed_effects(rng):
    tables = plots(rng, 30, 7, 200), plots(rng, 40, 7, 200)
    blocks = [0, 0, 0, 0, 0, 1, 1], [0, 0, 0, 1, 1, 1, 1]
    logs = np.log([rarefied(row, 200, 1) for table in tables for row in table])
    design = np.column_stack([np.repeat([1, 0], 7), np.concatenate(blocks), np.ones(14)])
    fit, (squares,), *_ = np.linalg.lstsq(design, logs)
    error = np.sqrt(squares / 11 * np.linalg.inv(design.T @ design)[0, 0])
    groups = [
        group(table, metadata={name: {"field": one} for name, one in enumerate(own, 1)})
        for table, own in zip(tables, blocks, strict=True)
    ]
    row = row_of(*groups, level="replicate", equal="effort", block="field")
    assert row["ratio"] == pytest.approx(np.exp(fit[0]))
    assert np.log(row["high"] / row["ratio"]) == pytest.approx(2.2 * error, rel=0.2)
    assert "holds within the 2" in row["notes"]


def test_many_pairs_are_adjusted_at_each_q(rng):
    groups = {kinds: group(plots(rng, kinds, 5, 200)) for kinds in (30, 33, 45, 70)}
    raw = np.reshape(contrast(groups, [1, 2], adjust="none")["p_value"], (2, 6))
    fdr = contrast(groups, [1, 2], adjust="fdr")
    assert fdr["p_value"] == pytest.approx(stats.false_discovery_control(raw, axis=1).ravel())
    assert fdr["p_unadjusted"] == raw.ravel().tolist()
    holm = [min(1, max(p * (raw[0] >= p).sum() for p in raw[0] if p <= own)) for own in raw[0]]
    assert contrast(groups)["p_value"] == pytest.approx(holm)


def test_the_seed_alone_decides_the_pools(rng):
    small, large, other = (group(plots(rng, 50, count, 100)) for count in (5, 30, 2))
    ratio = row_of(small, large)["ratio"]
    assert contrast({"c": other, "a": small, "b": large})["ratio"][-1] == ratio
    assert ratio != row_of(small, large, rng=1)["ratio"] == pytest.approx(ratio, rel=0.02)


@pytest.mark.parametrize("level", LEVELS)
def test_depth_alone_makes_no_difference_even_after_a_filter(rng, level):
    tables = [plots(rng, 300, 25, size) for size in (300, 6000)]
    row = row_of(*map(group, tables), 0, level=level)
    assert row["ratio"] == pytest.approx(1, abs=0.12)
    row = row_of(*(group(table * (table > 1)) for table in tables), 0, level=level)
    assert row["ratio"] == pytest.approx(1, abs=0.12)
    assert math.isnan(row["coverage"])
    assert "filtered" in row["notes"]


def test_a_real_difference_is_found_and_chance_ones_are_rare(rng):
    def found(kinds):
        tables = plots(rng, 60, 8, 200), plots(rng, kinds, 8, 200)
        return row_of(*map(group, tables))["p_value"] < 0.05

    assert sum(found(100) for _ in range(20)) >= 17
    assert sum(found(60) for _ in range(100)) <= 8


def test_incidence_ignores_abundance(rng):
    tables = plots(rng, 60, 6, 50), plots(rng, 90, 6, 50)
    groups = [group(table).to_incidence() for table in tables]
    kinds = [table.any(axis=0).sum() for table in tables]
    assert row_of(*groups, 0, equal="effort")["ratio"] == pytest.approx(kinds[0] / kinds[1])
    scaled = row_of(group(7 * tables[0]).to_incidence(), groups[1])
    assert scaled["p_value"] == row_of(*groups)["p_value"]


@pytest.mark.parametrize("level", LEVELS)
def test_troubled_groups_are_named_and_the_others_still_done(rng, level):
    table = plots(rng, 40, 8, 200)
    clean = {"a": group(table[:4]), "b": group(table[4:])}
    holed = group([*table[:4], [0] * 40, [1] + [0] * 39])
    groups = clean | {"a": holed, "one": group(table[:1]), "none": Replicates([{}])}
    rows = {(row["first"], row["second"]): row for row in contrast(groups, level=level)}
    assert rows["a", "b"]["p_value"] == contrast(clean, level=level)["p_value"][0]
    assert "as empty: replicate 5 of a." in rows["a", "b"]["notes"]
    assert "size: replicate 6 of a." in rows["a", "b"]["notes"]
    assert math.isnan(rows["b", "one"]["p_value"])
    assert rows["b", "one"]["ratio"] > 0
    assert "one has one replicate" in rows["b", "one"]["notes"]
    assert math.isnan(rows["b", "none"]["ratio"])
    assert "left of none" in rows["b", "none"]["notes"]


def test_a_level_out_of_reach_is_said(rng):
    groups = group(plots(rng, 40, 3, 100)), group(plots(rng, 40, 3, [100, 300, 300]))
    assert "reach only 300 items" in row_of(*groups, size=301)["notes"]
    row = row_of(groups[1], groups[1], size=200, level="replicate")
    assert row["first_replicates"] == 2
    assert "short of 200 items: replicate 1 of a." in row["notes"]


def test_replicates_that_agree_exactly_prove_no_difference_of_one_kind():
    row = row_of(group([[50] * 10] * 3), group([[50] * 9] * 3), 0)
    assert row["ratio"] == pytest.approx(10 / 9)
    assert row["p_value"] > 0.05


def test_a_matrix_holds_each_ratio_and_its_inverse(rng):
    result = contrast({name: group(plots(rng, name, 4, 100)) for name in (20, 30, 40)})
    ratios = result.to_array()
    assert ratios[0, 2] == result["ratio"][1]
    assert ratios * ratios.T == pytest.approx(1)
    assert result.to_array("low")[2, 0] == 1 / result["high"][1]
    assert result.to_array("p_value")[2, 0] == result["p_value"][1]


TWO = {"a": group([[3, 1], [2, 2]], metadata={1: {"subject": "A"}}), "b": group([[3, 1], [1, 1]])}


@pytest.mark.parametrize(
    ("groups", "options", "message"),
    [
        (TWO["a"], {}, "two or more groups"),
        (dict.fromkeys(range(101), TWO["a"]), {}, "at most 100"),
        (TWO | {"c": TWO["a"].to_incidence()}, {}, "incidence and others abundance"),
        (TWO | {"c": Incidence({"x": 1}, 3)}, {}, "no replicates to test with"),
        (TWO, {"block": "Subjet"}, "has the columns: subject"),
        (TWO, {"block": ["A", "B"]}, "block must name"),
        (TWO, {"q": -1}, "q must be"),
        (TWO, {"level": "alpha"}, "pooled, replicate"),
        (TWO, {"size": 3, "coverage": 0.5}, "not both"),
    ],
)
def test_bad_input_names_its_cause(groups, options, message):
    with pytest.raises(InputError, match=message):
        contrast(groups, **options)


tables = arrays(
    np.int64,
    st.tuples(st.integers(1, 5), st.just(5)),
    elements=st.sampled_from([0, 0, 0, 1, 1, 2, 3, 40, 10**12]),
)


@settings(max_examples=120)
@given(tables, tables, st.sampled_from(LEVELS), st.booleans(), st.booleans())
def test_any_groups_give_a_consistent_result_or_a_reason(first, second, level, blocked, incidence):
    groups = {"a": group(first), "b": group(second)}
    if incidence:
        groups = {name: one.to_incidence() for name, one in groups.items()}
    block = {name: name % 2 for name in range(6)} if blocked else None
    for row in contrast(groups, [0, 0.5, 1, 2, 1000], level=level, block=block):
        if math.isnan(row["p_value"]):
            assert row["notes"]
        else:
            assert 0 <= row["low"] <= row["ratio"] <= row["high"]
            assert (row["p_value"] < 0.05) == (not row["low"] <= 1 <= row["high"])


def test_empty_traps_count_as_effort():
    def traps(caught, empty):
        catches = [{f"kind {trap}": 1, "ant": 1} for trap in range(caught)]
        return Replicates(catches + [{}] * empty).to_incidence()

    [row] = contrast({"busy": traps(20, 0), "quiet": traps(5, 15)}, q=0, equal="effort")
    assert (row["first_value"], row["second_value"]) == pytest.approx((21, 6))
    assert (row["p_value"] < 0.05, row["notes"]) == (True, "")
    [row] = contrast({"busy": traps(4, 0), "quiet": traps(5, 15)}, q=0, equal="effort")
    assert "Left out, as empty" in row["notes"]
