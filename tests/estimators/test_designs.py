"""Samples that are not whole, independent draws: each must get a true answer, or none."""

import gzip
import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import unseen
from unseen import Counts, Incidence, Profile, Replicates, datasets, estimators
from unseen.estimators.classical import chao
from unseen.estimators.survey import Survey

CUT = {2: 120, 3: 45, 4: 20, 5: 10, 7: 11}


def of_the_unseen(sample):
    return [
        estimators.missing_mass(sample),
        estimators.richness(sample),
        estimators.new_species(sample, 1000),
        estimators.sample_size(sample, 0.999),
    ]


def inside(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize("singletons", [0, 1, 8])
def test_a_filtered_sample_has_no_estimate_of_the_unseen(singletons):
    sample = Profile(CUT | {1: singletons})
    for estimate in of_the_unseen(sample):
        assert (math.isnan(estimate.value), estimate.design) == (True, "filtered")
        assert "--filtered-below 2" in estimate.notes[0]
    assert estimators.richness(sample).low == sample.distinct
    assert math.isfinite(estimators.diversity(sample, 2).value)
    assert "understates" in estimators.richness(sample, method="chao1").notes[0]


def test_a_filter_is_found_for_a_whole_table_though_no_sample_shows_it():
    rng = np.random.default_rng(0)
    drawn = [rng.poisson(rng.lognormal(1, 2, 40)) for _ in range(30)]
    whole = {number: Profile.from_counts(counts) for number, counts in enumerate(drawn)}
    cut = {number: Profile.from_counts(counts[counts > 1]) for number, counts in enumerate(drawn)}
    assert sum(estimators.diagnose(one).design == "filtered" for one in cut.values()) < 10
    assert set(estimators.richness(cut)["design"]) == {"filtered"}
    assert set(estimators.richness(whole)["design"]) == {"independent"}
    assert set(estimators.compare(cut)["by"]) == {"size"}
    beside = estimators.richness(cut | {"words": Profile({1: 40, 2: 9, 3: 4})})
    assert beside["design"][-2:] == ["filtered", "independent"]


def test_no_sample_of_a_real_denoised_table_is_called_complete(shared):
    samples = unseen.read_samples(shared / "studies/body_sites.tsv")
    assert all(math.isnan(estimators.coverage(sample).value) for sample in samples.values())


def test_restoring_never_changes_what_was_seen():
    sample = Profile(CUT).filtered_below(2)
    sizes = [10, sample.n // 2, sample.n]
    plain = estimators.accumulation_curve(Profile(CUT), sizes=sizes, method="chao").values
    assert estimators.accumulation_curve(sample, sizes=sizes).values == approx(plain)
    assert plain[-1] == estimators.richness(sample).low == 206
    assert all(math.isfinite(estimate.value) for estimate in of_the_unseen(sample))


def test_the_singletons_of_sequencing_errors_are_not_restored():
    rng = np.random.default_rng(1)
    kmers = np.append(rng.poisson(25, 50_000), rng.poisson(0.03, 2_000_000))
    cut = Profile.from_counts(kmers[kmers > 1])
    assert math.isnan(estimators.missing_mass(cut).value)
    assert "leave no trace" in estimators.missing_mass(cut.filtered_below(2)).notes[0]


@pytest.mark.parametrize("n", [60, 200])
def test_at_least_holds_where_a_tail_is_cut_off(n):
    rng, p = np.random.default_rng(n), 1 / np.arange(1, 51)
    samples = list(map(Profile.from_counts, rng.multinomial(n, p / p.sum(), 300)))
    lows = [s.distinct + chao.least_unseen_kinds(Survey(s), 1.959964) for s in samples]
    assert [estimators.richness(sample).low for sample in samples[:10]] == lows[:10]
    assert np.mean(np.greater(lows, 50)) <= 0.05


@pytest.mark.parametrize("name", ["alice", "moths", "exome"])
def test_no_forecast_passes_richness(name):
    sample = datasets.load(name)
    curve = estimators.accumulation_curve(sample, sizes=sample.n * 10.0 ** np.arange(8))
    assert curve.values.max() <= estimators.richness(sample).value * (1 + 1e-12)


def test_the_figures_of_a_saturated_sample_agree():
    sample = {"a": 500, "b": 300, "c": 200}
    assert estimators.new_species(sample, 9000).value == 0
    assert estimators.richness(sample).value == 3
    assert estimators.mass(sample, 500).value == approx(0.5, abs=0.01)
    assert inside(estimators.mass(sample, 500), 0.5)
    assert estimators.diversity({"a": 50, "b": 50}).value <= 2


@pytest.mark.parametrize("units", [2, 3, 5])
def test_the_missing_mass_of_a_few_real_plots(shared, units):
    plots = list(unseen.read_samples(shared / "studies/trees.csv", samples="rows").values())
    rng, truths, estimates = np.random.default_rng(units), [], []
    for _ in range(40):
        shuffled = [plots[index] for index in rng.permutation(len(plots))]
        sample = Incidence.from_units(shuffled[:units])
        truths.append(np.mean([kind not in sample.counts for p in shuffled[units:] for kind in p]))
        estimates.append(estimators.missing_mass(sample))
    assert np.mean([e.value for e in estimates]) == approx(np.mean(truths), rel=0.12)
    assert np.mean(list(map(inside, estimates, truths))) >= 0.9


def test_two_units_are_unbiased_and_uneven_ones_widen_the_interval():
    rng = np.random.default_rng(3)
    chances = rng.beta(0.5, 1.5, 5000)
    found = rng.random((2, 5000)) < chances
    missing = estimators.missing_mass(Incidence.from_units(map(np.flatnonzero, found)))
    assert missing.value == approx(chances[~found.any(axis=0)].sum() / chances.sum(), rel=0.15)
    uneven = Incidence.from_units([range(10), range(5, 400), range(20)])
    known, unknown = map(estimators.missing_mass, (uneven, Incidence(uneven.counts, 3)))
    assert (known.value, known.low < unknown.low) == (unknown.value, True)
    assert math.isnan(estimators.missing_mass(Incidence.from_units([{"a", "b"}])).value)


def test_the_new_branches_of_one_more_run():
    runs = Incidence(Profile({1: 20, 2: 1, 2000: 1000}), units=2000)
    new = estimators.new_species(runs, 1).value
    assert new == approx(0.01, rel=0.2)
    assert new == approx(estimators.missing_mass(runs).value * runs.n / 2000)


@pytest.mark.parametrize(("share", "error"), [(0.02, 0.35), (0.1, 0.12), (0.5, 0.02), (1, 0)])
@pytest.mark.parametrize("copies", [np.full(100_000, 2), 30_000 // np.arange(1, 30_001)])
def test_the_distinct_keys_of_a_table(copies, share, error):
    rows = np.repeat(np.arange(len(copies)), copies)
    part = np.random.default_rng(4).choice(rows, round(share * len(rows)), replace=False)
    sample, size = Profile.from_counts(np.bincount(part)), {"population_size": len(rows)}
    keys = estimators.richness(sample, **size)
    assert (keys.value, keys.design) == (approx(len(copies), rel=error), "finite")
    assert inside(keys, len(copies))
    curve = estimators.accumulation_curve(sample, up_to=100, **size)
    assert (curve.sizes[-1], curve.values[-1]) == approx((len(rows), keys.value))
    assert estimators.sample_size(sample, 0.999999, **size).value <= len(rows)


@pytest.mark.parametrize(("unique", "regulars", "rows"), [(20_000, 2000, 90), (100_000, 5000, 20)])
def test_the_upper_limit_allows_for_unique_keys_hidden_beside_regulars(unique, regulars, rows):
    copies = np.repeat([1, rows], [unique, regulars])
    parts = np.random.default_rng(16).multivariate_hypergeometric(copies, 4000, 30, method="count")
    keys = [estimators.richness(Profile.from_counts(p), population_size=200_000) for p in parts]
    assert sum(inside(estimate, unique + regulars) for estimate in keys) >= 27


def test_a_little_more_of_a_large_table_is_forecast_as_draws_are():
    counts = np.random.default_rng(17).multivariate_hypergeometric([50] * 5000, 5000)
    sample = Profile.from_counts(counts)
    finite = estimators.new_species(sample, 500, population_size=250_000)
    assert finite.high == approx(estimators.new_species(sample, 500).high, rel=0.15)


def test_the_species_of_a_plot_from_some_of_its_quadrats():
    rng = np.random.default_rng(5)
    quadrats = rng.random((40, 600)) < rng.beta(0.3, 3, 600)
    sample = Incidence.from_units(map(np.flatnonzero, quadrats[:20]))
    species = estimators.richness(sample, population_size=40)
    assert inside(species, quadrats.any(axis=0).sum())
    # The other half has no more species of its own, on average, than this half has uniques.
    found = quadrats[:20].sum(axis=0)
    seen, uniques = np.count_nonzero(found), np.count_nonzero(found == 1)
    assert seen <= species.low < species.high < seen + uniques + 2 * math.sqrt(2 * uniques)


def test_a_capped_profile_gives_limits_that_hold_or_no_figure():
    counts = np.random.default_rng(6).zipf(1.6, 20_000)
    capped = Profile.from_counts(np.minimum(counts, 255))
    missing = estimators.missing_mass(capped)
    assert math.isnan(missing.value)
    assert inside(missing, (counts == 1).sum() / counts.sum())
    for sample in capped, datasets.load("butterflies"), datasets.load("shakespeare"):
        for estimate in estimators.entropy(sample), estimators.diversity(sample, 2):
            assert (math.isnan(estimate.value), bool(estimate.notes)) == (True, True)


def bursty_log(rows):
    """A fifth of the rows are of users who come for 45 rows and never again."""
    rng = np.random.default_rng(7)
    passing = np.arange(rows) // 225 + 1000
    return np.where(rng.random(rows) < 0.2, passing, rng.integers(100, size=rows))


def test_a_column_whose_keys_come_in_bursts(tmp_path):
    log = bursty_log(100_000)
    (tmp_path / "log.csv").write_text("user,page\n" + "".join(f"u{u},p\n" for u in log[:20_000]))
    (sample,) = unseen.read_samples(tmp_path / "log.csv", column="user").values()
    assert estimators.missing_mass(sample).value == approx(0.2, rel=0.1)
    new, truth = estimators.new_species(sample, 80_000), len(set(log)) - sample.distinct
    assert (new.value, inside(new, truth)) == (approx(truth, rel=0.25), True)


def growing_catalogue(rows):
    return ((20 + 0.05 * np.arange(rows)) * np.random.default_rng(8).random(rows) ** 2).astype(int)


def test_a_source_that_grows_is_forecast_from_its_forward_growth():
    log = growing_catalogue(20_000)
    sample = unseen.count(log[:4000], ordered=True)
    new, truth = estimators.new_species(sample, 16_000), len(set(log)) - sample.distinct
    assert (new.design, new.value, inside(new, truth)) == ("drifting", approx(truth, rel=0.3), True)
    assert inside(
        estimators.missing_mass(sample), np.isin(log[4000:4400], log[:4000], invert=True).mean()
    )


def test_a_real_fuzzer_is_tested_from_its_start(shared, run):
    path = shared / "studies/fuzzer_paths.log.gz"
    paths = gzip.decompress(path.read_bytes()).split()
    said = run("backtest", path, "--as", "lines", "--order", "sequence").stderr
    assert "From the first 8,000" in said
    assert f"They added {len(set(paths)) - len(set(paths[:8000]))}." in said
    for n in 500, 2000, 8000:
        start = unseen.count(paths[:n], ordered=True)
        assert inside(
            estimators.new_species(start, 4 * n), len(set(paths[: 5 * n])) - start.distinct
        )


def test_shuffled_items_are_seldom_taken_for_a_sequence():
    rng = np.random.default_rng(9)
    samples = [unseen.count(rng.zipf(1.4, n), ordered=True) for n in (50, 500, 3000) * 50]
    assert sum(estimators.diagnose(sample).design != "independent" for sample in samples) <= 3


def test_one_more_word_keeps_the_order_and_a_loss_of_it_is_said():
    log = unseen.count(bursty_log(20_000), ordered=True)
    assert estimators.missing_mass(log + Counts({"x": 1})).value == approx(0.2, rel=0.1)
    assert "no order" in estimators.missing_mass(log + Counts({"x": 9000})).notes[0]


SAMPLES = {
    "independent": lambda: datasets.load("moths"),
    "units": lambda: datasets.load("ants")["2000m"],
    "filtered": lambda: Profile(CUT).filtered_below(2),
    "sequence": lambda: unseen.count(bursty_log(9000), ordered=True),
    "drifting": lambda: unseen.count(growing_catalogue(4000), ordered=True),
    "replicates": lambda: Replicates([{"a": 3, "b": 1}, {"a": 1, "c": 2}, {"a": 2, "b": 2}]),
}


@pytest.mark.parametrize("design", SAMPLES)
def test_a_result_names_its_design_and_its_method_can_be_passed_back(design):
    sample = SAMPLES[design]()
    arguments = {"new_species": [50], "sample_size": [0.9]}
    for name in "missing_mass", "new_species", "richness", "entropy", "diversity", "sample_size":
        first = getattr(estimators, name)(sample, *arguments.get(name, []))
        again = getattr(estimators, name)(sample, *arguments.get(name, []), method=first.method)
        assert (first.design, again) == (design, first)


def test_the_mixture_ignores_order_in_every_function():
    log = bursty_log(9000)
    for estimator in estimators.missing_mass, estimators.richness, estimators.entropy:
        ordered, bag = unseen.count(log, ordered=True), unseen.count(log)
        assert estimator(ordered, method="mixture") == estimator(bag, method="mixture")


def visits_log(visitors, overlap):
    """Each visit has 7 rows on average, mixed with those of the visits within `overlap` rows."""
    rng = np.random.default_rng(10)
    rows = np.repeat(visitors(rng, 16_000), rng.geometric(1 / 7, 16_000))[:100_000]
    return rows[np.argsort(np.arange(len(rows)) + overlap * rng.random(len(rows)))]


@pytest.mark.parametrize("overlap", [0, 200])
@pytest.mark.parametrize(
    "visitors",
    [lambda rng, size: rng.zipf(1.3, size), lambda rng, size: rng.integers(1800, size=size)],
    ids=["Zipf", "even"],
)
def test_a_log_of_visits_is_neither_sorted_nor_ever_growing(visitors, overlap):
    log = visits_log(visitors, overlap)
    sample = unseen.count(log[:20_000], ordered=True)
    missing, new = estimators.missing_mass(sample), estimators.new_species(sample, 80_000)
    assert missing.design == "sequence"
    assert missing.value == approx(np.isin(log[20_000:], log[:20_000], invert=True).mean(), rel=0.2)
    truth = len(set(log)) - sample.distinct
    assert (new.value, inside(new, truth)) == (approx(truth, rel=0.5), True)


def test_a_source_that_has_stopped_finding_kinds_has_no_more():
    sample = unseen.count(np.append(np.arange(10, 110), np.arange(900) % 10), ordered=True)
    assert estimators.richness(sample).value == approx(110, abs=0.5)
    assert estimators.richness(sample).low == 110


def test_at_least_holds_in_a_large_table_of_few_keys():
    rng, copies = np.random.default_rng(11), 20_000 // np.arange(1, 51)
    parts = map(Profile.from_counts, rng.multivariate_hypergeometric(copies, 200, size=60))
    lows = [estimators.richness(part, population_size=int(copies.sum())).low for part in parts]
    assert np.mean(np.greater(lows, 50)) <= 0.05


@pytest.mark.parametrize("population", [None, 200, 10**6])
@pytest.mark.parametrize("profile", [{1: 100}, {1: 90, 2: 2}, {1: 5, 2: 20, 3: 10}, {100: 1}])
def test_hill_numbers_fall_with_their_order(profile, population):
    sample = Profile(profile).filtered_below(1)
    values = estimators.diversity(sample, [0, 1, 2], population_size=population)["value"]
    assert values == sorted(values, reverse=True)


def test_stray_singletons_beside_a_peak_go_on_coming():
    rng = np.random.default_rng(12)
    samples = [Profile.from_counts(np.append(rng.poisson(6, 100), [1] * 150)) for _ in range(9)]
    forecasts = [estimators.new_species(sample, 9 * sample.n) for sample in samples]
    assert sum(inside(new, 9 * 150) for new in forecasts) >= 8


def test_a_small_sample_does_not_hold_the_depth_down_unless_it_is_far_behind():
    def left_out(*sizes):
        table = {size: Profile({2: 120, 3: 45, size - 375: 1}) for size in sizes}
        return [row["sample"] for row in estimators.compare(table) if math.isnan(row["value"])]

    assert left_out(898, 953, 1200, 2000, 5000, 8000, 9000, 9500) == []
    assert left_out(400, 5000, 6000, 7000, 8000, 9000) == [400]


def test_chao1_and_chao2_are_not_taken_for_each_other():
    with pytest.raises(unseen.InputError, match="for incidence"):
        estimators.richness({"a": 2, "b": 1}, method="chao2")
    with pytest.raises(unseen.InputError, match="for abundances"):
        estimators.richness(Incidence({"a": 2, "b": 1}, 3), method="chao1")


def test_a_whole_population_of_unique_keys_is_covered_only_by_its_last_row():
    size = estimators.sample_size(Profile({1: 5000}), 0.99, population_size=5000)
    assert 4999 <= size.value <= 5000


def test_a_sample_with_no_repeat_says_that_its_richness_is_a_guess():
    assert "guesses" in estimators.richness(Profile({1: 40})).notes[0]
    assert not estimators.richness(Profile({1: 40, 2: 1})).notes


def test_a_part_that_has_every_key_holds_their_number_in_its_interval():
    rng = np.random.default_rng(13)
    for counts in rng.multivariate_hypergeometric([100] * 1000, 10_000, size=5):
        assert inside(estimators.richness(Profile.from_counts(counts), population_size=10**5), 1000)


def test_at_least_holds_in_a_sparse_sample_of_an_even_population():
    rng = np.random.default_rng(14)
    counts = (np.unique(rng.integers(10**6, size=10**4), return_counts=True)[1] for _ in range(600))
    surveys = (Survey(Profile.from_counts(one)) for one in counts)
    lows = [s.distinct + chao.least_unseen_kinds(s, 1.959964) for s in surveys]
    assert np.mean(np.greater(lows, 10**6)) <= 0.035


def test_at_least_holds_in_a_table_whose_keys_have_equal_rows():
    parts = np.random.default_rng(15).multivariate_hypergeometric([50] * 5000, 25_000, size=40)
    samples = map(Profile.from_counts, parts)
    assert sum(estimators.richness(s, population_size=250_000).low > 5000 for s in samples) <= 2
