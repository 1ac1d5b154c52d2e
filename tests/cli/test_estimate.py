"""`unseen estimate`."""

import json
import subprocess
import sys

import pytest

from tests.cli.printed import rows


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


def test_an_example_never_loads_numba():
    command = [sys.executable, "-X", "importtime", "-m", "unseen", "estimate", "--example", "alice"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "unseen.estimators" in imported
    assert "numba" not in imported


def test_estimate_takes_a_method_and_a_population(run, sites):
    south = rows(run("estimate", *sites, "--method", "chao1", "--csv"))[2]
    assert float(south["richness"]) == pytest.approx(3 + 4 / 5 * 1 / 4)
    north = rows(run("estimate", *sites, "--population-size", 10, "--csv"))[1]
    assert float(north["richness"]) == 2
