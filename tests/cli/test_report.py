"""`unseen report`."""

import html

from tests.simulation.test_backtest import bursty_words


def test_the_command_tests_a_text_in_reading_order(run, tmp_path):
    words = [f"w{number}".replace("-", "x") for number in bursty_words()]
    (tmp_path / "book.txt").write_text(" ".join(words))
    result = run("report", tmp_path / "book.txt", "--as", "words", "-o", tmp_path / "book.html")
    page = html.unescape((tmp_path / "book.html").read_text("utf-8"))
    assert result.exit_code == 0
    assert "the first 2,000 of the 10,000 words" in page
    assert f"added {len(set(words) - set(words[:2000])):,}" in page
    assert "Read as words" in page
    assert "<h1>book.txt</h1>" in page


def test_the_command_does_not_overwrite_data(run, tmp_path):
    for name in "data.csv", "data.html":
        (tmp_path / name).write_text("a,1")
    result = run("report", "--example", "moths", "-o", tmp_path / "data.csv")
    assert (result.exit_code, (tmp_path / "data.csv").read_text()) == (2, "a,1")
    result = run("report", tmp_path / "data.html", "-o", tmp_path / "data.html")
    assert (result.exit_code, (tmp_path / "data.html").read_text()) == (2, "a,1")
    result = run("report", "--example", "moths", "-o", tmp_path / "absent/page.html")
    assert result.exit_code == 1
    assert "absent/page.html" in result.stderr
