import math
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.report.studies import groups
from unseen import (
    Incidence,
    InputError,
    Profile,
    Table,
    datasets,
    estimators,
    plot,
    sampling,
    simulation,
)

NORTH, SOUTH = (sampling.draw(sampling.zipf(300), n, rng=0) for n in (400, 900))
SITES = {"north": NORTH, "south": SOUTH}
STUDY = groups({"rich": 200, "poor": 20}, plots=3)
NAMES = ["_first", r"$\frac{$ 5$", "<b>&amp;", "東京", "a\x00b"]


def texts(ax):
    svg = ElementTree.fromstring(plot.to_svg(ax, key="test"))
    return ["".join(text.itertext()) for text in svg.findall(".//{*}text")]


@pytest.fixture
def ax():
    return plot.new_axes()


@pytest.mark.parametrize(("by", "field"), [("size", "sizes"), ("coverage", "coverage")])
def test_a_curve_is_solid_to_the_sample_and_dashed_past_it(ax, by, field):
    curve = estimators.accumulation_curve(NORTH, sizes=[800, 100, 400, 200], by=by)
    solid, dashed, marker = plot.accumulation(curve, by=by, ax=ax).lines
    points = np.column_stack([getattr(curve, field), curve.values])
    assert (solid.is_dashed(), dashed.is_dashed()) == (False, True)
    assert np.array_equal(solid.get_xydata(), points[[1, 3, 2]])
    assert np.array_equal(dashed.get_xydata(), points[[2, 0]])
    assert marker.get_ydata() == [NORTH.distinct]
    band = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert (band.min(), band.max()) == (curve.low.min(), curve.high.max())


def test_samples_differ_in_marker_as_well_as_colour(ax):
    curves = dict.fromkeys(range(plot.MOST_NAMED), estimators.accumulation_curve(NORTH))
    markers = plot.coverage(curves, ax=ax).lines[2::3]
    assert len({line.get_marker() for line in markers}) == plot.MOST_NAMED
    assert len({line.get_color() for line in markers}) == plot.MOST_NAMED


def test_a_table_of_curves_is_drawn_by_sample_without_the_empty_ones(ax):
    plot.accumulation(estimators.accumulation_curve(SITES | {"bare": {}}), ax=ax)
    assert [line.get_ydata()[0] for line in ax.lines[2::3]] == [NORTH.distinct, SOUTH.distinct]
    assert "bare" not in texts(ax)


def test_a_crowd_is_drawn_without_a_name_for_each(ax):
    plot.accumulation(dict.fromkeys(range(500), estimators.accumulation_curve(NORTH)), ax=ax)
    assert [len(lines.get_segments()) for lines in ax.collections] == [500, 500]
    assert "500 samples" in texts(ax)


@pytest.mark.parametrize(
    "draw",
    [
        plot.accumulation,
        plot.profile,
        lambda samples, ax: plot.overlap(estimators.similarity(samples), ax=ax),
        lambda samples, ax: plot.comparison(estimators.compare(samples), ax=ax),
        lambda samples, ax: plot.backtest(dict(simulation.backtest_each(samples)), ax=ax),
        lambda samples, ax: plot.regret({name: [1, 2] for name in samples}, ax=ax),
    ],
)
def test_labels_stay_text(ax, draw):
    shown = texts(draw(dict.fromkeys(NAMES, NORTH), ax=ax))
    assert set(shown) >= {*NAMES[:-1], r"a\x00b"}


def test_the_profile_lies_beside_its_fit(ax):
    poisson = Profile({j: round(1e6 / math.e / math.factorial(j)) for j in range(1, 7)})
    found, fit, *_ = plot.profile(poisson, ax=ax).lines
    assert found.get_xydata() == pytest.approx(np.array(list(poisson.items())))
    assert fit.get_ydata()[:4] == pytest.approx(poisson.kinds[:4], rel=0.01)


def test_smoothing_is_shown_against_the_raw_share(ax):
    sample = {"a": 5, "b": 2}
    laplace = estimators.distribution(sample, method="laplace", alphabet_size=3)
    smoothed = plot.smoothing(sample, laplace, ax=ax).lines[1]
    assert smoothed.get_ydata() == pytest.approx([0.3 / (2 / 7), 0.6 / (5 / 7)])


def test_a_comparison_is_ranked(ax):
    table = estimators.compare({"poor": {"a": 9, "b": 1}, "rich": NORTH, "bare": {}}, size=5)
    plot.comparison(table, ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["rich", "poor"]
    assert ax.lines[-1].get_xdata()[0] == pytest.approx(1.5)


def test_a_long_regret_keeps_its_ends_but_not_every_point(ax):
    (line,) = plot.regret(np.log2(np.arange(2, 10**6 + 2)), ax=ax).lines
    assert len(line.get_xdata()) <= 2000
    assert line.get_xydata()[[0, -1]].tolist() == [[1, 1], [10**6, np.log2(10**6 + 1)]]


@pytest.mark.parametrize("measure", ["rmse", "bias", "coverage"])
def test_risk_has_a_line_for_each_method(ax, measure):
    methods = ["good-turing", "chao"]
    result = simulation.risk("missing_mass", methods, sampling.zipf(50), [90, 10], trials=9, rng=0)
    lines = [bars.lines[0] for bars in plot.risk(result, measure, ax=ax).containers]
    assert [list(line.get_ydata()) for line in lines] == [result[measure][i::-2] for i in (2, 3)]


@pytest.mark.parametrize(
    "sample", [{"a": 1}, {"a": 10**12}, Profile({1: 5000}), Incidence({"a": 1, "b": 1}, units=1)]
)
def test_extreme_samples_can_be_drawn(sample):
    for draw in plot.accumulation, plot.profile, plot.smoothing:
        assert texts(draw(sample, ax=plot.new_axes()))


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_files_are_complete_and_repeatable(tmp_path, name, start):
    saved = []
    for _ in range(2):
        plot.save(plot.panels(plot.regret, [[1, 2], [3, 4]]), tmp_path / name)
        saved.append((tmp_path / name).read_bytes())
    assert saved[0].startswith(start)
    assert saved[0] == saved[1]
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_bad_input_is_named(ax, tmp_path):
    mixed = {q: estimators.accumulation_curve(NORTH, q) for q in (0, 1)}
    for call, message in [
        (lambda: plot.save(ax, tmp_path / "a.jpg"), "png, .svg, .pdf"),
        (lambda: plot.accumulation(NORTH, by="time", ax=ax), "size, coverage"),
        (lambda: plot.accumulation(mixed, ax=ax), "different orders"),
        (lambda: plot.profile({"bare": {}}, ax=ax), "empty"),
        (lambda: plot.regret([1, 2], [1], ax=ax), "one regret for each step"),
        (lambda: plot.regret(([1, 2], [1]), ax=ax), "regret.curve"),
        (lambda: plot.comparison({"north": NORTH}, ax=ax), "unseen.compare"),
        (lambda: plot.risk(NORTH, ax=ax), "simulation.risk"),
        (lambda: plot.smoothing(NORTH, "mixture", ax=ax), "unseen.distribution"),
        (lambda: plot.profile(NORTH, ax=np.array([ax])), "one of Matplotlib's axes"),
        (lambda: plot.panels(plot.profile, []), "nothing to plot"),
        (lambda: plot.save(NORTH, tmp_path / "a.png"), "axes that a function"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def compared(values, highs):
    rows = zip(values, highs, strict=True)
    shared = {"q": 0, "by": "size", "size": 9, "coverage": 0.9}
    return Table.from_rows(
        {"sample": f"site {n}", "value": value, "low": value - 1, "high": high} | shared
        for n, (value, high) in enumerate(rows)
    )


def test_one_huge_interval_does_not_flatten_sixty_named_sites(ax):
    values = list(range(20, 80))
    plot.comparison(compared(values, [1e6, *np.add(values[1:], 5)]), ax=ax)
    assert ax.get_xlim()[1] < 2 * max(values)
    assert len(ax.get_yticklabels()) == 60
    assert [line.get_ydata().tolist() for line in ax.lines if line.get_marker() == ">"] == [[59]]


def test_of_hundreds_of_sites_the_first_and_last_are_named(ax):
    plot.comparison(compared(range(2, 502), range(3, 503)), ax=ax)
    first, *between, last = [label.get_text() for label in ax.get_yticklabels()]
    assert (first, last) == ("site 499", "site 0")
    assert len(between) < 40


def test_the_band_against_coverage_is_the_interval_of_the_comparison(ax):
    spiders = datasets.load("spiders")
    row, _ = estimators.compare(spiders)
    plot.accumulation(spiders, by="coverage", ax=ax)
    x, y = ax.collections[0].get_paths()[0].vertices.T
    at_level = y[np.isclose(x, row["coverage"], atol=1e-4)]
    assert (at_level.min(), at_level.max()) == pytest.approx((row["low"], row["high"]), rel=0.01)
    assert ax.get_ylabel() == "Species"


def test_limits_at_a_size_are_not_drawn_against_coverage(ax):
    curve = estimators.accumulation_curve(NORTH)
    plot.accumulation(curve, by="coverage", ax=ax)
    assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == curve.values.max()


def test_a_sample_keeps_its_colour_where_another_is_left_out(ax):
    plot.accumulation({"bare": {}} | SITES, ax=ax)
    assert [line.get_color() for line in ax.lines[2::3]] == list(plot.COLORS[1:3])


def test_a_filtered_sample_has_no_plot_of_coverage(ax):
    with pytest.raises(InputError, match="Filtered samples have no coverage"):
        plot.coverage(Profile({2: 120, 3: 45, 4: 20, 5: 10}), ax=ax)


def test_the_profile_passes_through_the_hill_numbers(ax):
    table = estimators.diversity({"a": 9, "b": 1}, [2, 0, 0.5], method="plug-in")
    (line,) = plot.diversity(table, words=("ASVs", "reads"), ax=ax).lines
    assert line.get_xydata() == pytest.approx(np.array([[0, 2], [0.5, 1.6], [2, 1 / 0.82]]))
    assert ax.get_ylabel() == "Effective ASVs"


def test_contrasts_lie_about_one_on_a_log_scale(ax):
    table = estimators.contrast(STUDY, q=1)
    plot.contrast(table, ax=ax)
    assert ax.lines[0].get_xdata().tolist() == table["ratio"]
    assert (ax.get_xscale(), np.prod(ax.get_xlim())) == ("log", pytest.approx(1))


def test_replicates_are_drawn_in_the_row_of_their_group(ax):
    plots = {name: one for group in STUDY.values() for name, one in group.items()}
    table = estimators.compare(plots, size=50)
    rich, poor = plot.comparison(table, groups=STUDY, ax=ax).lines
    assert [*rich.get_xdata(), *poor.get_xdata()] == table["value"]
    assert np.rint([rich.get_ydata(), poor.get_ydata()]).tolist() == [[0] * 3, [1] * 3]


def test_overlap_has_the_first_of_a_pair_in_its_row(ax):
    plot.overlap(estimators.unshared_mass({"a": {"x": 3, "y": 1}, "b": {"x": 1}}), ax=ax)
    assert {text.get_position(): text.get_text() for text in ax.texts} == {
        (1, 0): "0.25",
        (0, 1): "0.00",
    }


@pytest.mark.parametrize("draw", [plot.accumulation, plot.coverage, plot.diversity, plot.profile])
def test_groups_can_be_drawn(ax, draw):
    assert set(STUDY) <= set(texts(draw(STUDY, ax=ax)))
