"""The commands curve and diversity, and what all commands that estimate share."""

import pytest

from tests.cli.printed import rows


@pytest.mark.parametrize("command", ["estimate", "curve", "compare", "diversity", "smooth"])
def test_an_empty_sample_does_not_stop_the_others(run, sites, command):
    table = rows(run(command, *sites, "--csv"))
    assert "empty" in table[0]["notes"]
    assert {row["sample"] for row in table} == {"bare", "north", "south"}
    assert "empty" in run(command, *sites).output


def test_curve_at_given_sizes(run, sites):
    table = rows(run("curve", *sites, "--size", 5, "--csv"))
    assert [float(row["value"]) for row in table[1:]] == pytest.approx([1.5, 3])
    assert [row["part"] for row in table[1:]] == ["rarefied", "observed"]


@pytest.mark.parametrize("command", ["estimate", "curve", "compare", "diversity", "smooth"])
def test_each_command_can_draw_its_result(run, tmp_path, command):
    assert run(command, "--example", "moths", "--plot", tmp_path / "plot.svg").exit_code == 0
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_a_curve_by_coverage_has_the_figures_of_compare(run):
    options = "--example", "spiders", "--coverage", "90%", "-q", 0.5, "--csv"
    curve, compared = (rows(run(command, *options)) for command in ("curve", "compare"))
    for column in "q", "size", "value", "low", "high":
        assert [float(row[column]) for row in curve] == pytest.approx(
            [float(row[column]) for row in compared]
        )


def test_diversity_at_any_order(run, sites):
    north = rows(run("diversity", *sites, "-q", 0.5, "--csv"))[1]
    assert float(north["q0.5_observed"]) == pytest.approx(1.6)


def test_a_plot_does_not_overwrite_the_input(run, tmp_path):
    (tmp_path / "data.svg").write_text("a b")
    result = run(
        "estimate", tmp_path / "data.svg", "--as", "words", "--plot", tmp_path / "data.svg"
    )
    assert (result.exit_code, (tmp_path / "data.svg").read_text()) == (2, "a b")
