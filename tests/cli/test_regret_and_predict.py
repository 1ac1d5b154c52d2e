import json
import math

import pytest

from tests.predictors import naive
from unseen.predictors import ContextMixer


def test_regret_prints_add_1_kt_and_the_optimum(run):
    rows = json.loads(run("regret", "-k", 2, "-n", "1e2", "--average", "--json").stdout)["regrets"]
    expected = {"add-1": 6.6582, "KT": 4.1495, "minimax": 3.7236, "minimax average": 3.1035}
    assert {row["predictor"]: row["regret"] for row in rows} == pytest.approx(expected, abs=5e-5)
    assert "496.5" in run("regret", "-k", 256, "-n", 1000).stdout
    assert len(run("regret", "-k", 3, "-n", 5, "-n", 50, "--csv").stdout.splitlines()) == 7


@pytest.mark.parametrize(
    ("tokens", "text", "k"),
    [
        ("bytes", "abab", 256),
        ("chars", "éñéñ", 2),
        ("words", "A b, a B.", 2),
        ("lines", "a\r\nb\na\nb", 2),
    ],
)
def test_predict_scores_each_kind_of_item(run, tokens, text, k):
    result = run("predict", "--as", tokens, "-p", "KT", "-p", "add-2", "--json", stdin=text)
    report = json.loads(result.stdout)
    assert (report["n"], report["alphabet_size"], report["expert_bits"]) == (4, k, 4)
    rows = {row["predictor"]: row for row in report["predictors"]}
    for name, alpha in {"kt": 0.5, "add-2": 2}.items():
        bits = math.fsum(naive.losses(naive.add_alpha, [0, 1, 0, 1], k, alpha))
        assert rows[name]["bits_per_symbol"] == pytest.approx(bits / 4)
        assert rows[name]["regret"] == pytest.approx(bits - 4)


def test_predict_ranks_the_usual_predictors_and_says_how_it_read(run):
    lines = run(
        "predict", "--as", "chars", stdin="the cat sat on the mat. " * 50
    ).stdout.splitlines()
    assert lines[0].startswith("Read as 1,200 chars, from an alphabet of 11")
    assert lines[3].startswith("ctw")
    assert lines[10].split()[0] in ("laplace", "kt", "pitman-yor", "good-turing")


def test_predict_ranks_the_context_mixer_on_bytes(run):
    text = b"the cat sat on the mat. " * 50
    rows = json.loads(run("predict", "--json", stdin=text).stdout)["predictors"]
    bits = {row["predictor"]: row["bits"] for row in rows}
    assert bits["mixer"] == pytest.approx(ContextMixer(len(text)).code_length(text))
    assert bits["mixer"] < bits["markov-1"] < bits["kt"]


def test_predict_gives_nml_the_length_of_the_input(run):
    result = run("predict", "--as", "chars", "-k", 26, "-p", "nml", "--json", stdin="abracadabra")
    assert json.loads(result.stdout)["predictors"][0]["bits"] == pytest.approx(42.7580, abs=5e-5)


def test_both_commands_plot(run, tmp_path):
    run("regret", "-k", 4, "-n", 1000, "--plot", tmp_path / "a.svg")
    run("predict", "-p", "kt", "--plot", tmp_path / "b.svg", stdin="abracadabra")
    assert all("Regret" in (tmp_path / name).read_text() for name in ("a.svg", "b.svg"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", "-p", "lstm"], "Choose one of: laplace"),
        (["predict", "-p", "add-0"], "alpha must be a positive"),
        (["predict", "-p", "markov-1.5"], "order must be a whole"),
        (["predict", "--as", "words", "-k", 1], "alphabet size of 2 or more"),
        (["predict", "--as", "words", "-p", "mixer"], "predicts bytes"),
        (["predict", "missing.txt"], "missing.txt"),
        (["regret", "-k", 0, "-n", 5], "alphabet_size"),
        (["regret", "-k", 256, "-n", 1000, "--average"], "too much work"),
    ],
)
def test_bad_input_is_explained(run, arguments, cause):
    result = run(*arguments, stdin="two words")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_ascii_bytes_fit_an_alphabet_of_128(run):
    result = run("predict", "-k", 128, "-p", "kt", "--json", stdin="a")
    assert json.loads(result.stdout)["predictors"][0]["bits"] == pytest.approx(7)
