"""The commands estimate, curve, compare, diversity, overlap and smooth."""

import csv
import json
import subprocess
import sys

import pytest


@pytest.fixture
def sites(tmp_path):
    path = tmp_path / "sites.csv"
    path.write_text("species,bare,north,south\nant,0,9,2\nbee,0,1,2\ncat,0,0,1\n")
    return path, "--samples", "columns"


def rows(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(result.stdout.splitlines()))


def test_estimate_answers_in_plain_words(run):
    text = run("estimate", "--example", "shakespeare").stdout
    assert f"About 1 in {round(884_647 / 14_376)} further words" in text
    assert "Efron and Thisted" in text
    assert len(text.splitlines()) <= 24


def test_estimate_as_json(run):
    result = run("estimate", "--as", "chars", "--json", stdin="abracadabra")
    (sample,) = json.loads(result.stdout)["samples"]
    assert (sample["n"], sample["distinct"], sample["singletons"]) == (11, 5, 2)
    assert sample["missing_mass"]["value"] == 2 / 11
    assert (sample["richness"]["high"], sample["entropy"]["unit"]) == (None, "bits")
    assert [new["additional"] for new in sample["new_species"]] == [11, 44, 99]


def test_estimate_takes_amounts_and_shares_as_people_write_them(run):
    options = "--additional", "5e3", "--additional", "10,000", "--coverage", "99.9%"
    result = run("estimate", "--example", "moths", "--json", *options)
    (sample,) = json.loads(result.stdout)["samples"]
    assert [new["additional"] for new in sample["new_species"]] == [5000, 10_000]
    assert sample["sample_size"]["coverage"] == 0.999


@pytest.mark.parametrize(
    "option", [("--coverage", 95), ("--additional", -1), ("--additional", "1,2")]
)
def test_a_bad_option_is_bad_usage(run, option):
    assert run("estimate", "--example", "moths", *option).exit_code == 2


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


def test_compare_takes_each_text_as_a_sample(run, tmp_path):
    (tmp_path / "a.txt").write_text("x x x y")
    (tmp_path / "b.txt").write_text("x y z w")
    table = rows(run("compare", tmp_path / "*.txt", "--as", "words", "--size", 2, "-q", 0, "--csv"))
    assert [float(row["value"]) for row in table] == pytest.approx([1.5, 2])


def test_smooth_gives_masses_that_sum_to_one(run):
    options = "--as", "chars", "--method", "laplace", "--alphabet-size", 26, "--csv"
    table = rows(run("smooth", *options, stdin="abracadabra"))
    assert (table[1]["label"], float(table[1]["probability"])) == ("a", 6 / 37)
    assert sum(float(row["mass"]) for row in table) == pytest.approx(1)


@pytest.mark.parametrize("command", ["estimate", "curve", "compare", "diversity", "smooth"])
def test_each_command_can_draw_its_result(run, tmp_path, command):
    assert run(command, "--example", "moths", "--plot", tmp_path / "plot.svg").exit_code == 0
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_an_example_never_loads_numba():
    command = [sys.executable, "-X", "importtime", "-m", "unseen", "estimate", "--example", "alice"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "unseen.estimators" in imported
    assert "numba" not in imported


def test_compare_answers_in_a_sentence_and_says_that_it_has_no_replicates(run):
    text = " ".join(run("compare", "--example", "spiders").stdout.split())
    assert "logged shows the most species" in text
    assert "do not settle" in text
    assert "no replicates" in text
    assert (
        "no replicates"
        in json.loads(run("compare", "--example", "spiders", "--json").stdout)["answer"]
    )


@pytest.mark.parametrize("option", [("--block", "subject"), ("--level", "replicate")])
def test_the_options_of_groups_need_groups(run, option):
    result = run("compare", "--example", "spiders", *option)
    assert (result.exit_code, "--group" in result.stderr) == (2, True)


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


def test_estimate_takes_a_method_and_a_population(run, sites):
    south = rows(run("estimate", *sites, "--method", "chao1", "--csv"))[2]
    assert float(south["richness"]) == pytest.approx(3 + 4 / 5 * 1 / 4)
    north = rows(run("estimate", *sites, "--population-size", 10, "--csv"))[1]
    assert float(north["richness"]) == 2


def test_overlap_gives_the_out_of_vocabulary_rate_each_way(run, tmp_path):
    (tmp_path / "a.txt").write_text("the cat and the dog")
    (tmp_path / "b.txt").write_text("the cat sat down")
    texts = tmp_path / "*.txt", "--as", "words", "--index", "jaccard"
    (pair,) = rows(run("overlap", *texts, "--csv"))
    expected = {
        "similarity": 2 / 6,
        "shared_observed": 2,
        "first_unshared": 2 / 5,
        "second_unshared": 2 / 4,
    }
    assert {key: float(pair[key]) for key in expected} == pytest.approx(expected)
    assert "40% of the words of" in " ".join(run("overlap", *texts).stdout.split())
    matrix = rows(run("overlap", *texts, "--matrix", "--measure", "unshared", "--csv"))
    assert [list(map(float, list(row.values())[1:])) for row in matrix] == [[0, 0.4], [0.5, 0]]


def test_overlap_passes_over_an_empty_sample_and_needs_two(run, sites, tmp_path):
    result = run("overlap", *sites, "--plot", tmp_path / "plot.png")
    assert (result.exit_code, "bare" in result.stderr) == (0, True)
    assert "north and south were seen to share 2" in result.stdout
    assert "two samples" in run("overlap", "--as", "chars", stdin="abc").stderr


def test_a_plot_does_not_overwrite_the_input(run, tmp_path):
    (tmp_path / "data.svg").write_text("a b")
    result = run(
        "estimate", tmp_path / "data.svg", "--as", "words", "--plot", tmp_path / "data.svg"
    )
    assert (result.exit_code, (tmp_path / "data.svg").read_text()) == (2, "a b")
