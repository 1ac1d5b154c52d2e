"""`unseen compare`."""

import json

import pytest

from tests.cli.printed import rows


def test_compare_takes_each_text_as_a_sample(run, tmp_path):
    (tmp_path / "a.txt").write_text("x x x y")
    (tmp_path / "b.txt").write_text("x y z w")
    table = rows(run("compare", tmp_path / "*.txt", "--as", "words", "--size", 2, "-q", 0, "--csv"))
    assert [float(row["value"]) for row in table] == pytest.approx([1.5, 2])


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
