import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial import distance

import unseen
from unseen import (
    Counts,
    InputError,
    Profile,
    Replicates,
    shared_species,
    similarity,
    unshared_mass,
)
from unseen.estimators import SIMILARITY_INDICES

TABLE = [
    [12, 7, 3, 1, 1, 0, 0, 2, 0, 1],
    [5, 0, 9, 1, 2, 1, 1, 0, 0, 1],
    [1, 1, 1, 0, 30, 2, 0, 0, 4, 0],
    [0, 0, 0, 0, 0, 0, 3, 0, 6, 0],
]
# One minus vegdist or chaodist of that table, by vegan 2.7-5.
VEGAN = {
    "morisita": [0.665255867641, 0.115413819286, 0, 0.230929154006, 0.044600938967, 0.124717948718],
    "morisita-horn": [0.589540868355, 0.110533774209, 0, 0.218505917869, 0.039656311963, 2 / 17],
    "chao-jaccard": [0.737037037037, 1, 0, 0.896153846154, 0.047542304593, 0.097560975610],
    "chao-sorensen": [0.848614072495, 1, 0, 0.945233265720, 0.090769230769, 0.177777777778],
    "bray-curtis": [0.468085106383, 0.121212121212, 0, 0.169491525424, 0.068965517241, 1 / 6],
    "jaccard": [5 / 9, 4 / 9, 0, 4 / 9, 1 / 8, 1 / 7],
    "sorensen": [5 / 7, 8 / 13, 0, 8 / 13, 2 / 9, 1 / 4],
}


def samples(rows):
    return {i: Counts(dict(enumerate(row))) for i, row in enumerate(np.asarray(rows).tolist())}


def horn(p, q):
    return 1 - distance.jensenshannon(p, q, base=2) ** 2


def morisita_horn(p, q):
    p, q = p / p.sum(), q / q.sum()
    return 2 * p @ q / (p @ p + q @ q)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def populations(rng):
    p, lot = rng.lognormal(0, 0.8, 400), rng.random(400)
    p, q = p * (lot > 0.2), p * (lot < 0.8)
    return p / p.sum(), q / q.sum()


@pytest.mark.parametrize("index", VEGAN)
def test_indices_equal_vegans(index):
    assert similarity(samples(TABLE), index)["value"] == pytest.approx(VEGAN[index], abs=1e-11)


def test_common_and_scattered_kinds_both_count(rng):
    table = rng.poisson(5, (70, 300)) * (rng.random((70, 300)) < np.geomspace(0.005, 1, 300))
    for index, metric, data in ("bray", "braycurtis", table), ("Jaccard", "jaccard", table > 0):
        expected = 1 - distance.squareform(distance.pdist(data, metric))
        assert similarity(samples(table), index).to_array() == pytest.approx(expected)


def test_horn_of_complete_samples_is_the_plain_index(rng):
    table = [[9e6, 1e6, 0, 0], [1e6, 2e6, 7e6, 0], [5e7, 0, 0, 0], [5e5, 0, 0, 0], [0, 0, 0, 1e6]]
    expected = 1 - distance.pdist(table, "jensenshannon") ** 2 / np.log(2)
    assert similarity(samples(table), "horn")["value"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("clumped", [False, True])
@pytest.mark.parametrize(("index", "plain"), [("morisita", morisita_horn), ("horn", horn)])
def test_the_correction_halves_the_error_and_covers(rng, populations, index, plain, clumped):
    def draw(p):
        if clumped:
            return rng.multinomial(80, rng.dirichlet(60 * p + 1e-12, 5))
        return rng.multinomial(250, p, 1)

    truth, errors, covered = plain(*populations), [], 0
    for _ in range(25):
        tables = list(map(draw, populations))
        [row] = similarity(dict(enumerate(Replicates(samples(one)) for one in tables)), index)
        errors.append([row["value"] - truth, plain(*(one.sum(0) for one in tables)) - truth])
        covered += row["low"] <= truth <= row["high"] < row["low"] + 0.9
    ours, theirs = np.sqrt(np.mean(np.square(errors), axis=0))
    assert ours < theirs / 2
    assert covered >= 22


def test_shared_kinds_follow_the_formula_of_pan_chao_and_foissner():
    rare = [(1, 9)] * 4 + [(2, 9)] + [(9, 1)] * 2 + [(1, 1)] * 3 + [(2, 2), (9, 9)]
    a, b = samples(np.transpose(rare + [(1, 0), (0, 1)] * 30)).values()
    ka, kb = 1 - 1 / a.n, 1 - 1 / b.n
    expected = 12 + ka * 7 * 6 / (2 * 3) + kb * 5 * 4 / (2 * 2) + ka * kb * 3 * 2 / (4 * 2)
    estimate = shared_species(a, b)
    assert estimate.value == pytest.approx(expected)
    assert 12 < estimate.low < estimate.value
    assert estimate.high == math.inf
    assert shared_species({"a": a, "b": b}).to_array("observed").tolist() == [[42, 12], [12, 42]]


def test_shared_kinds_come_near_the_truth_from_below(rng, populations):
    truth = np.count_nonzero(np.prod(populations, axis=0))
    pairs = [samples([rng.multinomial(600, p) for p in populations]) for _ in range(30)]
    rows = [next(iter(shared_species(pair))) for pair in pairs]
    assert np.mean([row["observed"] for row in rows]) < 0.65 * truth
    assert 0.8 * truth < np.mean([row["value"] for row in rows]) < 1.05 * truth
    assert sum(row["low"] <= truth for row in rows) >= 28


def test_a_filtered_table_invents_no_shared_kinds(rng, populations):
    table = np.array([rng.multinomial(700, p) for p in populations])
    table *= table > 1
    estimate = shared_species(*samples(table).values())
    assert math.isnan(estimate.value)
    assert estimate.low == table.all(axis=0).sum()
    [row] = similarity(samples(table), "chao-jaccard")
    assert row["high"] == 1
    assert "filtered" in row["notes"]


def test_unshared_mass_is_the_out_of_vocabulary_rate():
    table = np.array(TABLE)
    expected = [[a[b == 0].sum() / a.sum() for b in table] for a in table]
    assert unshared_mass(samples(table)).to_array().tolist() == expected


def test_bursts_and_clumps_widen_the_unshared_mass():
    words = [*"ab" * 200, *"x" * 30, *"ab" * 200, *"y" * 30]
    known = {"a": 1, "b": 1}
    shuffled = unshared_mass(unseen.count(words).to_dict(), known)
    halves = Replicates([unseen.count(words[:400]), unseen.count(words[400:])])
    for sample in unseen.count(words, ordered=True), halves:
        estimate = unshared_mass(sample, known)
        assert estimate.value == shuffled.value == 60 / 860
        assert estimate.high > 2 * shuffled.high


def test_a_matrix_keeps_a_sample_that_is_called_sample():
    matrix = similarity({"sample": {"x": 1, "y": 1}, "b": {"x": 1}}, "jaccard").to_matrix()
    assert matrix.to_dict() == {"sample": ["sample", "b"], "sample (2)": [1, 0.5], "b": [0.5, 1]}


def test_an_empty_sample_is_named_and_the_others_still_done():
    result = similarity(samples([*TABLE[:2], [0] * 10]))
    assert result["value"][0] == pytest.approx(VEGAN["morisita"][0])
    assert math.isnan(result["value"][1])
    assert result["notes"][1] == "2 is empty."


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: similarity({"ant": 3, "bee": 1}), "two or more samples"),
        (lambda: similarity({"a": {"x": 1}, "b": Profile({1: 3})}), "b is a profile"),
        (lambda: similarity(samples(TABLE), "euclid"), "morisita, horn"),
        (lambda: similarity(samples(TABLE)).to_matrix("notes"), "value, low, high"),
        (lambda: shared_species({"x": 1}, {}), "empty"),
        (lambda: shared_species([1, 2], [2, 3]), "items or counts"),
        (lambda: similarity({"a": {"x": 1}, "b": unseen.Incidence({"x": 1}, 2)}), "incidence"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@settings(max_examples=60)
@given(
    arrays(np.int64, (3, 3, 5), elements=st.sampled_from([0, 0, 0, 1, 1, 2, 3, 40, 10**12])),
    st.sampled_from([lambda one: one, lambda one: one.pooled, Replicates.to_incidence]),
)
def test_any_samples_give_limits_around_a_possible_value_or_a_reason(tables, view):
    given = {name: view(Replicates(samples(table))) for name, table in enumerate(tables)}
    results = [similarity(given, index) for index in SIMILARITY_INDICES] + [unshared_mass(given)]
    for result, most in zip([*results, shared_species(given)], [1] * 9 + [math.inf], strict=True):
        for row in result:
            if math.isnan(row["value"]):
                assert row["notes"] or result["notes"][0]
            elif "no interval" not in result["notes"][0]:
                assert 0 <= row["low"] <= row["value"] <= row["high"] <= most


def test_chao_s_upper_limit_allows_for_samples_that_saw_little(rng):
    shares = (weights := (np.arange(500) + 25.0) ** -1.2) / weights.sum()
    highs = similarity(samples(rng.multinomial(100, shares, 40)), "chao-jaccard")["high"]
    assert np.mean(np.equal(highs, 1)) > 0.9  # all are of one population


@pytest.mark.parametrize("index", ["morisita", "horn", "chao-jaccard"])
def test_one_unit_of_incidence_gets_no_corrected_index(index):
    units = {"one": TABLE[:1], "two": TABLE[:2], "three": TABLE[1:]}
    result = similarity(
        {name: Replicates(samples(rows)).to_incidence() for name, rows in units.items()}, index
    )
    assert np.isnan(result["value"]).tolist() == [True, True, False]
    assert "size 1" in result.notes[0]
