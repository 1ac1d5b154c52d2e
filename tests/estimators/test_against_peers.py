"""The classical methods give what iNEXT, vegan, edgeR, scikit-bio, preseqR and zipfR give."""

import math

import pytest
from pytest import approx  # noqa: PT013

from tests.estimators.peers import each_result_of, sample
from unseen import estimators

# The level at which the normal score is scikit-bio's rounded 1.96.
LEVEL_OF_1_96 = math.erf(1.96 / math.sqrt(2))


@each_result_of("inext_coverage")
def test_chao_jost_coverage(name, expected):
    missing = estimators.missing_mass(sample(name), method="chao")
    assert 1 - missing.value == approx(expected["coverage"], rel=1e-12)


@each_result_of("inext_richness")
def test_chao_richness_and_its_interval(name, expected):
    richness = estimators.richness(sample(name), method="chao")
    assert richness.value == approx(expected["estimate"], rel=1e-12)
    if sample(name).profile[1]:
        limits = expected["lower95"], expected["upper95"]
        assert (richness.low, richness.high) == approx(limits, rel=1e-12)


@each_result_of("inext_shannon")
def test_chao_wang_jost_and_plug_in_entropy(name, expected):
    for method, key in ("chao", "estimate"), ("plug-in", "observed"):
        entropy = estimators.entropy(sample(name), method=method, unit="nats")
        assert entropy.value == approx(expected[key], rel=1e-9)


@each_result_of("inext_asymptotic_hill")
def test_hill_numbers(name, expected):
    found = {f"q{q}": estimators.diversity(sample(name), q, method="chao").value for q in range(3)}
    # iNEXT's asymptote for incidence at q = 2 is good to single precision only.
    assert found == approx(expected, rel=1e-6 if hasattr(sample(name), "units") else 1e-8)


@each_result_of("inext_by_size")
def test_curves_by_size(name, expected):
    for q in range(3):
        sizes = [row["m"] for row in expected]
        curve = estimators.accumulation_curve(sample(name), q, sizes, method="chao")
        for row, value, coverage in zip(expected, curve.values, curve.coverage, strict=True):
            assert coverage == approx(row["coverage"], rel=1e-8)
            if f"q{q}" in row:
                loose = q == 1 and row["m"] > curve.sample_size
                assert value == approx(row[f"q{q}"], rel=1e-5 if loose else 1e-8)


@each_result_of("inext_by_coverage")
def test_sizes_and_diversity_by_coverage(name, expected):
    for row in expected:
        size = estimators.sample_size(sample(name), row["target"], method="chao")
        assert size.value == approx(row["m"], rel=1e-4)
        for q in range(3):
            options = {"coverage": row["target"], "q": q, "method": "chao"}
            table = estimators.compare({name: sample(name)}, **options)
            assert table["value"] == approx([row[f"q{q}"]], rel=1e-4)


@each_result_of("vegan_estimateR")
def test_bias_corrected_chao_and_ace(name, expected):
    for method, key in ("chao-bias-corrected", "chao1"), ("ace", "ace"):
        value = estimators.richness(sample(name), method=method).value
        assert value == approx(expected[key], rel=1e-12)


@each_result_of("skbio_chao1_bias_corrected")
def test_bias_corrected_interval(name, expected):
    if not 0 < sample(name)[1] < 5000:
        return  # the peer overflows on many singletons, and has another formula for none
    options = {"method": "chao-bias-corrected", "confidence_level": LEVEL_OF_1_96}
    richness = estimators.richness(sample(name), **options)
    assert (richness.low, richness.high) == approx((expected["lower95"], expected["upper95"]))


@each_result_of("vegan_specpool")
def test_jackknives(name, expected):
    for order in 1, 2:
        value = estimators.richness(sample(name), method=f"jackknife{order}").value
        assert value == approx(expected[f"jack{order}"], rel=1e-12)


@each_result_of("vegan_rarefy")
def test_default_rarefaction(name, expected):
    sizes = [row["m"] for row in expected]
    curve = estimators.accumulation_curve(sample(name), sizes=sizes)
    assert curve.values == approx([row["q0"] for row in expected], rel=1e-9)


@each_result_of("vegan_diversity")
def test_plug_in_simpson(name, expected):
    value = estimators.diversity(sample(name), 2, method="plug-in").value
    assert value == approx(expected["invsimpson"], rel=1e-12)


@each_result_of("edger_good_turing")
def test_simple_good_turing(name, expected):
    smoothed = estimators.distribution(sample(name), method="simple-good-turing")
    assert smoothed.unseen_mass == approx(expected["P0"], rel=1e-12)
    counts = list(map(int, expected["proportion"]))
    chances = list(expected["proportion"].values())
    assert smoothed.by_count(counts) == approx(chances, rel=1e-12, abs=0)


@each_result_of("zipfr_good_toulmin")
def test_good_toulmin(name, expected):
    profile = sample(name)
    for key, more in ("t1.5", 0.5), ("t2", 1):
        new = estimators.new_species(profile, more * profile.n, method="good-toulmin")
        assert new.value == approx(max(expected[key] - profile.distinct, 0), rel=1e-9, abs=1e-9)


def _assert_rational_matches(name, expected, min_count):
    profile = sample(name).profile
    reached = sum(kinds for times, kinds in profile.items() if times >= min_count)
    # On this profile preseqR stops two terms short of the longest stable function.
    tolerance = 0.1 if name == "exome_reads" else 1e-5
    for growth in 2, 5, 10:
        options = {"method": "rational", "min_count": min_count}
        new = estimators.new_species(profile, (growth - 1) * profile.n, **options)
        assert reached + new.value == pytest.approx(expected[f"t{growth}"], rel=tolerance)


@each_result_of("preseqr_ds")
def test_rational_function(name, expected):
    _assert_rational_matches(name, expected, 1)


@each_result_of("preseqr_ds_r2")
def test_rational_function_for_kinds_seen_twice(name, expected):
    _assert_rational_matches(name, expected, 2)
