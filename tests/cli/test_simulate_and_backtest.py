import csv
import io
import json

import pytest

from tests.simulation.test_backtest import bursty_words
from unseen import sampling, theory


def test_simulate_agrees_with_theory_in_every_form(run):
    arguments = "simulate", "-p", "zipf:1.2", "--kinds", 50, "-n", 40, "--method", "good-turing"
    (row,) = json.loads(run(*arguments, "--json").stdout)["rows"]
    exact = theory.good_turing_mse(sampling.zipf(50, 1.2), 40) ** 0.5
    assert abs(row["rmse"] - exact) < 4 * row["rmse_se"]
    (cells,) = csv.DictReader(io.StringIO(run(*arguments, "--csv").stdout))
    assert float(cells["rmse"]) == row["rmse"]
    assert f"{row['rmse']:.3g} ±" in run(*arguments).stdout


@pytest.mark.parametrize("target", ["new-species", "richness", "entropy", "probabilities"])
def test_simulate_compares_all_methods_on_a_file(run, tmp_path, target):
    (tmp_path / "counts.csv").write_text("".join(f"k{n},{n}\n" for n in range(1, 41)))
    arguments = tmp_path / "counts.csv", "--as", "counts", "--target", target, "--trials", 2
    result = run("simulate", *arguments, "--json", "--plot", tmp_path / "risk.svg")
    rows = json.loads(result.stdout)["rows"]
    assert {row["n"] for row in rows} == {24, 82, 246}
    assert len({row["method"] for row in rows}) >= 3
    assert target != "richness" or rows[0]["truth"] == 40
    assert ">mixture<" in (tmp_path / "risk.svg").read_text("utf-8")
    assert "stand in for the population" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 2, "either --population"),
        (["-p", "zipf", "--example", "moths"], 2, "either --population"),
        (["-p", "zapf"], 1, "Choose one of: uniform"),
        (["-p", "zipf", "-n", "-5"], 2, "whole number"),
        (["-p", "zipf", "--method", "ace"], 1, "good-turing"),
        (["-p", "zipf", "--plot", "risk.jpg"], 2, ".png, .svg, .pdf"),
        (["-p", "zipf", "--plot", "absent/risk.png"], 2, "no folder"),
    ],
)
def test_simulate_names_what_is_wrong(run, arguments, code, message):
    result = run("simulate", *arguments)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr


def test_backtest_reads_the_start_of_each_file_and_starts_a_pipe_from_its_beginning(run, tmp_path):
    items = [str(number) for number in bursty_words()]
    texts = {"long.log": items, "short.log": items[:5000]}
    for name, lines in texts.items():
        (tmp_path / name).write_text("\n".join(lines))
    result = run(
        "backtest", *(tmp_path / n for n in texts), "--as", "lines", "--separate", "--json"
    )
    rows = json.loads(result.stdout)["rows"]
    assert {row["part_size"] for row in rows} == {1024, 512}
    for row in rows:
        assert row["truth"] == len(set(items[: row["size"]]) - set(items[: row["part_size"]]))
    assert "From the first 2,000" in run("backtest", "--as", "lines", stdin="\n".join(items)).stderr


def test_a_horizon_that_would_do_nothing_is_refused(run):
    result = run("simulate", "-p", "uniform", "--horizon", 5)
    assert result.exit_code == 2
    assert "--target new-species" in result.stderr


def test_a_population_too_large_for_the_memory_limit_is_refused(run):
    options = "--kinds", "4e8", "--memory-limit", "1GB", "-n", 100, "--trials", 2
    result = run("simulate", "-p", "zipf", *options)
    assert (result.exit_code, "the limit is 1.0 GB" in result.stderr) == (1, True)
    assert run("simulate", "-p", "uniform", *options, "--method", "good-turing").exit_code == 0
