"""`unseen overlap`."""

import pytest

from tests.cli.printed import rows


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
