import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import unseen
from unseen import Counts, Replicates

SHARES = 1 / np.arange(8, 308) / (1 / np.arange(8, 308)).sum()


def group(rows):
    return Replicates(Counts(dict(enumerate(row))) for row in np.asarray(rows).tolist())


def plots(rng, count, size=200):
    """Dirichlet clumps, whose mean shares are exactly SHARES."""
    return rng.multinomial(size, rng.dirichlet(40 * SHARES, count))


def hill(counts, q):
    p = counts[counts > 0] / counts.sum()
    return np.exp(-p @ np.log(p)) if q == 1 else (p**q).sum() ** (1 / (1 - q))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("count", [3, 10])
def test_missing_mass_is_that_of_further_plots(rng, count):
    tables = [plots(rng, count) for _ in range(40)]
    truths = np.array([SHARES[~table.any(axis=0)].sum() for table in tables])
    masses = unseen.missing_mass(dict(enumerate(map(group, tables))))
    assert 0.85 < np.mean(masses["value"]) / truths.mean() < 1.2
    assert np.mean((masses["low"] <= truths) & (truths <= masses["high"])) >= 0.9
    assert unseen.missing_mass(group(tables[0]).pooled).value < truths[0] / 3


@pytest.mark.parametrize("q", [0, 1, 2])
def test_curves_pass_through_the_mean_of_whole_replicates(rng, q):
    table = plots(rng, 4)
    curve = unseen.accumulation_curve(group(table), q, sizes=[200, 400, 600, 800])
    for members, value, coverage in zip(range(1, 4), curve.values, curve.coverage, strict=False):
        pools = [list(pool) for pool in combinations(range(4), members)]
        sums = [table[pool].sum(axis=0) for pool in pools]
        hills = np.array([hill(one, q) for one in sums])
        assert value == pytest.approx(np.exp(np.log(hills).mean()) if q else hills.mean())
        others = [table.sum(axis=0) - one for one in sums]
        lacked = [rest[one == 0].sum() / rest.sum() for one, rest in zip(sums, others, strict=True)]
        assert coverage == pytest.approx(1 - np.mean(lacked))
    assert curve.values[-1] == pytest.approx(hill(table.sum(axis=0), q))


def test_the_curve_within_one_replicate_is_near_its_rarefaction(rng):
    table, sizes = plots(rng, 12), [1, 5, 20, 80]
    each = [unseen.accumulation_curve(one, sizes=sizes).values for one in group(table).values()]
    curve = unseen.accumulation_curve(group(table), sizes=sizes)
    assert curve.values == pytest.approx(np.mean(each, axis=0), rel=0.1)


@pytest.mark.parametrize("q", [1, 2])
def test_intervals_hold_the_diversity_of_the_population(rng, q):
    truth = hill(SHARES, q)
    found = unseen.diversity({trial: group(plots(rng, 10)) for trial in range(30)}, q)
    assert np.mean(found["value"]) == pytest.approx(truth, rel=0.1)
    assert np.mean(np.less(found["low"], truth) & np.greater(found["high"], truth)) >= 0.9


def test_a_filtered_group_has_a_coverage_but_no_richness(rng):
    table = plots(rng, 10)
    filtered = group(table * (table > 1))
    mass, richness = unseen.missing_mass(filtered), unseen.richness(filtered)
    assert mass.design == "filtered"
    assert mass.value > 0.05
    assert "same filter" in mass.notes[0]
    assert math.isnan(richness.value)
    assert richness.low == filtered.distinct


def test_a_filter_on_prevalence_is_not_taken_for_completeness(rng):
    table = plots(rng, 10)
    assert math.isnan(unseen.coverage(group(table * ((table > 0).sum(axis=0) > 1))).value)


def test_empty_replicates_change_nothing_and_a_group_of_one_is_said(rng):
    table = plots(rng, 4)
    holed = unseen.richness(group([*table, [0] * 300]))
    assert holed.value == unseen.richness(group(table)).value
    assert "4 are not empty" in holed.notes[0]
    assert "only one replicate" in " ".join(unseen.missing_mass(group(table[:1])).notes)


@settings(max_examples=25)
@given(
    arrays(
        np.int64,
        st.tuples(st.integers(2, 5), st.just(6)),
        elements=st.sampled_from([0, 0, 0, 1, 1, 2, 3, 40, 10**9]),
    ).filter(np.any)
)
def test_every_estimator_takes_any_group(table):
    sample = group(table)
    estimates = [
        *(f(sample) for f in (unseen.missing_mass, unseen.richness, unseen.entropy)),
        *(unseen.diversity(sample, q) for q in (0.5, 2, 50)),
        unseen.new_species(sample, 10),
        unseen.sample_size(sample, 0.9),
    ]
    for estimate in estimates:
        assert 0 <= estimate.low <= estimate.value <= estimate.high or estimate.notes
    for q in 0, 1:
        curve = unseen.accumulation_curve(sample, q)
        known = ~np.isnan(curve.values)
        assert known[curve.sizes <= sample.n].all()
        assert (np.diff(curve.values[known]) >= -1e-6).all()
        assert (curve.low[known] <= curve.values[known]).all()


def test_a_curve_may_have_an_order_above_the_number_of_items():
    group = Replicates([{"a": 2, "b": 3}, {"a": 1}])
    # Both kinds have three of the six items, so every order gives 2.
    assert unseen.accumulation_curve(group, q=7, sizes=[1, 6]).values == pytest.approx([1, 2])
