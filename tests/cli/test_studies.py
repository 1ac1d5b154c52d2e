"""A whole study through the commands, from its table and metadata."""

import csv
import html
import json
import re

import pytest

from tests.report.studies import groups
from unseen import estimators

STUDY = groups({"meadow": 40, "marsh": 8}, plots=5)


@pytest.fixture
def study(tmp_path):
    plots = [(name, group, plot) for name, group in STUDY.items() for plot in group]
    counts = [f"{plot},{kind},{n}" for _, group, plot in plots for kind, n in group[plot].items()]
    about = [f"{plot},{name},s{group.metadata[plot]['subject']}" for name, group, plot in plots]
    (tmp_path / "counts.csv").write_text("\n".join(["plot,species,count", *counts]))
    (tmp_path / "about.csv").write_text("\n".join(["plot,habitat,subject", *about]))
    layout = "--column", "species", "--weight", "count", "--by", "plot"
    return (
        tmp_path / "counts.csv",
        *layout,
        "--metadata",
        tmp_path / "about.csv",
        "--group",
        "habitat",
    )


@pytest.mark.parametrize("command", ["estimate", "curve", "diversity", "compare", "overlap"])
def test_every_command_takes_groups(run, study, tmp_path, command):
    result = run(command, *study, "--plot", tmp_path / "plot.svg")
    assert result.exit_code == 0, result.stderr
    for name in STUDY:
        assert name in result.stdout
        assert name in (tmp_path / "plot.svg").read_text()


def test_compare_passes_its_options_to_the_contrast(run, study):
    options = "--level", "replicate", "--block", "subject", "--equal", "effort", "-q", 1, "--json"
    found = json.loads(run("compare", *study, *options).stdout)
    (expected,) = estimators.contrast(STUDY, level="replicate", block="subject", equal="effort")
    (row,) = found["rows"]
    assert (row["ratio"], row["p_value"]) == pytest.approx((expected["ratio"], expected["p_value"]))
    assert "Per replicate, the groups differ" in found["answer"]
    assert "meadow has" in found["answer"]


def test_compare_refuses_what_it_would_ignore(run, study):
    assert run("compare", *study, "--method", "chao").exit_code == 2
    result = run("compare", *study, "--block", "patient")
    assert (result.exit_code, "subject" in result.stderr) == (1, True)


def test_a_seed_repeats_its_result_and_another_is_close(run, shared):
    folder = shared / "studies"
    options = folder / "mites.csv", "--samples", "rows", "--metadata", folder / "mites_metadata.csv"
    runs = [
        run("compare", *options, "--group", "Topo", "-q", 1, "--seed", seed, "--csv")
        for seed in (1, 1, 2)
    ]
    first, again, other = (next(csv.DictReader(one.stdout.splitlines())) for one in runs)
    assert first == again != other
    assert float(first["ratio"]) == pytest.approx(float(other["ratio"]), rel=0.1)


def test_body_sites_in_one_command_with_no_claim_of_completeness(run, shared, tmp_path):
    folder = shared / "studies"
    options = "--metadata", folder / "body_sites_metadata.tsv", "--group", "body-site"
    result = run(
        "report",
        folder / "body_sites.qza",
        *options,
        "--block",
        "subject",
        "-o",
        tmp_path / "page.html",
    )
    assert result.exit_code == 0, result.stderr
    body = (tmp_path / "page.html").read_text("utf-8").partition("<body>")[2]
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())
    assert "body_sites.qza by body-site" in text
    assert "153,884 reads from 34 replicates in 4 groups" in text
    assert "cannot tell how complete the groups are" in text
    assert not re.search(r"Coverage is|most complete|Chao1|far more sampling", text)


@pytest.mark.parametrize("command", ["estimate", "curve", "diversity", "compare"])
def test_tables_are_headed_in_the_words_of_the_field(run, study, command):
    options = ("--equal", "effort") if command == "compare" else ()
    assert re.search(r"^(group|first) .* individuals", run(command, *study, *options).stdout, re.M)


@pytest.mark.parametrize("command", ["estimate", "curve", "diversity", "compare", "overlap"])
def test_a_lone_and_an_empty_group_are_named_once_and_stop_nothing(run, tmp_path, command):
    rows = [
        "a1,wet,9,3,1,0",
        "a2,wet,7,5,0,1",
        "a3,wet,0,0,0,0",
        "b1,dry,1,9,4,2",
        "b2,dry,2,8,6,1",
    ]
    rows += ["c1,lone,5,5,1,0", "d1,bare,0,0,0,0"]
    (tmp_path / "plots.csv").write_text("\n".join(["plot,habitat,ant,bee,fly,gnat", *rows]))
    result = run(command, tmp_path / "plots.csv", "--samples", "rows", "--group", "habitat")
    assert result.exit_code == 0, result.stderr
    assert re.search(r"^wet .*\d\.\d", result.stdout, re.MULTILINE)
    said = " ".join(result.output.split())
    assert len(re.findall(r"lone(: This group)? has (only )?one replicate", said)) == 1
    assert len(re.findall(r"bare(: The sample)? is empty|Nothing is left of bare", said)) == 1
