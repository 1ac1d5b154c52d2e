import csv
import gzip
import io
import json

import pytest

from tests.ngrams import naive
from tests.ngrams.naive import GOLDEN

MODEL, TRAIN, TEST = (GOLDEN / name for name in ("lmplz.arpa.gz", "train.txt", "test.txt"))
# From golden/query.txt.
PERPLEXITY, TOKENS = 15.403305, 183


def test_training_reads_a_pipe_and_writes_one(run, tmp_path):
    options = "--order", 4, "--method", "kneser-ney", "--prune", "0,1,1,2"
    result = run("lm", "train", *options, stdin=gzip.compress(TRAIN.read_bytes()))
    (tmp_path / "model").write_bytes(result.stdout_bytes)
    expected = naive.read_arpa(GOLDEN / "lmplz-pruned.arpa.gz")
    assert naive.read_arpa(tmp_path / "model").keys() == expected.keys()


def test_the_default_model_scores_a_text(run, tmp_path):
    assert "4-grams" in run("lm", "train", TRAIN, "--order", 4, "-o", tmp_path / "m.arrow").stderr
    score = json.loads(run("lm", "score", tmp_path / "m.arrow", TEST, "--json").stdout)
    assert score["tokens"] == TOKENS
    assert score["perplexity"] < PERPLEXITY


def test_scores_come_as_text_csv_and_json(run):
    assert "15.4033\n" in run("lm", "score", MODEL, stdin=TEST.read_bytes()).stdout
    [row] = csv.DictReader(io.StringIO(run("lm", "score", MODEL, TEST, "--csv").stdout))
    assert float(row["perplexity"]) == pytest.approx(PERPLEXITY)
    rows = csv.DictReader(io.StringIO(run("lm", "score", MODEL, TEST, "--by", "sentence").stdout))
    assert sum(int(row["tokens"]) for row in rows) == TOKENS
    by_token = json.loads(run("lm", "score", MODEL, TEST, "--by", "token", "--json").stdout)
    assert len(by_token["tokens"]) == TOKENS


def test_sampling_and_next_words_go_on_from_a_start(run, tmp_path):
    run("lm", "train", "--as", "chars", "-o", tmp_path / "m", stdin="to be\n" * 500)
    drawn = run("lm", "sample", tmp_path / "m", "-n", 2, "--after", "to ", "--seed", 0)
    assert drawn.stdout == "to be\nto be\n"
    likeliest = run("lm", "next", tmp_path / "m", "--after", "to", "--top", 1, "--json")
    assert json.loads(likeliest.stdout)["words"][0]["word"] == " "


def test_conversion_keeps_the_scores(run, tmp_path):
    run("lm", "convert", MODEL, tmp_path / "m.bin", "--format", "quick")
    assert (tmp_path / "m.bin").read_bytes().startswith(b"ARROW1")
    assert "15.4033\n" in run("lm", "score", tmp_path / "m.bin", TEST).stdout


def test_predict_ranks_a_model_beside_the_others(run):
    ranking = json.loads(run("predict", TEST, "--model", MODEL, "--json").stdout)
    best, *others = ranking["predictors"]
    assert (best["predictor"], ranking["n"]) == (str(MODEL), TOKENS)
    assert 2 ** best["bits_per_symbol"] == pytest.approx(PERPLEXITY, 1e-5)
    assert len(others) > 3
    assert run("predict", TEST, "--model", MODEL, "--as", "bytes").exit_code == 2


def test_a_failure_leaves_no_model(run, tmp_path):
    result = run("lm", "train", "-o", tmp_path / "m.arpa", stdin="a b\nc <s> d\n")
    assert result.exit_code == 1
    assert "line 2: <s> stands inside a sentence" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_corpus_is_never_overwritten(run, tmp_path):
    (tmp_path / "text").write_text("a b\n")
    assert run("lm", "train", tmp_path / "text", "-o", tmp_path / "text").exit_code
    assert (tmp_path / "text").read_text() == "a b\n"
