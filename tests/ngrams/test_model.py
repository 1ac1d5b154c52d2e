import copy
import math
import pickle
import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from tests.ngrams import naive
from tests.ngrams.naive import GOLDEN
from unseen import InputError, coders, ngrams, regret

TEST = GOLDEN / "test.txt"
QUERY = (GOLDEN / "query.txt").read_text("utf-8")


@pytest.fixture(scope="module")
def model():
    return ngrams.load(GOLDEN / "lmplz.arpa.gz")


def test_tokens_get_the_scores_of_query(model):
    words, ids, orders, logs = zip(*re.findall(r"(\S+)=(\d+) (\d+) (\S+)", QUERY), strict=True)
    table = model.score(TEST, by="token")
    assert table["token"] == list(words)
    assert table["oov"] == [number == "0" for number in ids]
    assert table["order"] == list(map(int, orders))
    assert table["log10_probability"] == pytest.approx(list(map(float, logs)), abs=1e-6)


def test_sentences_get_the_scores_of_query(model):
    totals, oov = np.array(re.findall(r"Total: (\S+) OOV: (\d+)", QUERY), float).T
    table, lines = model.score(TEST), TEST.read_text("utf-8").splitlines()
    assert table["oov"] == oov.tolist()
    assert table["tokens"] == [len(line.split()) + 1 for line in lines]
    assert table["perplexity"] == pytest.approx(10 ** (-totals / table["tokens"]), 1e-5)
    assert table["log10_probability"] == pytest.approx(totals, abs=1e-5)
    assert list(map(model.log10_probability, lines)) == pytest.approx(totals, abs=1e-5)


def test_a_text_gets_the_summary_of_query_every_time(model):
    figures = [float(line.split("\t")[1]) for line in QUERY.splitlines()[-4:]]
    for _ in range(2):
        score = model.evaluate(TEST)
        ours = score.perplexity, score.perplexity_without_oov, score.oov, score.tokens
        assert ours == pytest.approx(figures)
    assert score.oov_rate == figures[2] / figures[3]
    assert score.bits_per_token == pytest.approx(math.log2(figures[0]))


def test_a_long_text_is_scored_in_parts_that_join_up(model):
    text = [line.split() for line in TEST.read_text("utf-8").splitlines()] * 300
    table = model.score(text)
    assert table["sentence"] == list(range(1, 9001))
    assert table["log10_probability"] == model.score(TEST)["log10_probability"] * 300
    assert model.evaluate(text).perplexity == pytest.approx(model.evaluate(TEST).perplexity)


def test_the_next_words_are_the_likeliest(model):
    arpa = naive.read_arpa(GOLDEN / "lmplz.arpa.gz")
    context = ("<s>", "véppa", "tusho")
    logs = {word: naive.arpa_log_probability(arpa, context, word) for word in model.vocabulary[1:]}
    best = sorted(logs, key=logs.get, reverse=True)[:4]
    assert model.next_words("véppa tusho", top=4)["word"] == best
    for word in [*best, "</s>"]:
        assert model.word_probability(word, "véppa tusho") == pytest.approx(10 ** logs[word])
    assert model.word_probability("<s>") == 0


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "add-alpha"])
@pytest.mark.parametrize("order", [1, 2, 5])
def test_a_coder_spends_the_bits_that_scoring_gives(method, order):
    model = ngrams.train(GOLDEN / "train.txt", order=order, method=method)
    symbols = model.symbols(TEST)
    bits = -np.array(model.score(TEST, by="token")["log10_probability"]) / math.log10(2)
    np.testing.assert_allclose(model.log_loss(symbols), bits, atol=1e-5)
    data = coders.encode(symbols, model)
    assert bits.sum() / 8 < len(data) < bits.sum() / 8 + 16
    np.testing.assert_array_equal(coders.decode(data, pickle.loads(pickle.dumps(model))), symbols)


def test_a_stream_coded_with_a_stored_model_stays_readable():
    model = ngrams.load(GOLDEN / "version-1.arrow")
    decoded = coders.decode(bytes.fromhex("b104e2cd00e6d5a25467d6748c"), model)
    assert [model.vocabulary[symbol] for symbol in decoded] == ["véppa", "tusho", "<unk>", "</s>"]


def test_a_state_steps_and_copies_like_any_predictor_s(model):
    symbols, state = model.symbols(TEST)[:20], model.start()
    for symbol, bits in zip(symbols, model.log_loss(symbols), strict=True):
        assert state.probabilities()[symbol] == pytest.approx(2**-bits, 1e-5)
        copy.deepcopy(state).update(7)
        assert state.probability(symbol) == pytest.approx(2**-bits)
        state.update(symbol)
    assert regret.rank({"model": model}, symbols)["bits"] == [model.code_length(symbols)]


def test_even_the_start_marker_can_be_coded(model):
    assert list(coders.decode(coders.encode([5, 0, 5], model), model)) == [5, 0, 5]


def test_sentences_are_drawn_with_their_probability():
    model = ngrams.train(naive.sentences(0, 200, kinds=3), order=3, method="katz")
    drawn = Counter(map(tuple, model.generate(4000, rng=0)))
    common = [sentence for sentence, count in drawn.items() if len(sentence) < 3 and count > 5]
    chances = [10 ** model.log10_probability(sentence) for sentence in common]
    counts = [drawn[sentence] for sentence in common]
    expected = 4000 * np.array([*chances, 1 - sum(chances)])
    assert stats.chisquare([*counts, 4000 - sum(counts)], expected).pvalue > 0.01


def test_drawing_follows_its_seed_its_start_and_its_limit():
    model = ngrams.train([list("abcdefghijklmnopqrstuvwxyz")] * 500, method="witten-bell")
    assert model.generate(5, rng=3) == model.generate(5, rng=3)
    assert model.generate(after=["a", "b"], max_words=20, rng=0) == [list("cdefghijklmnopqrstuv")]


def test_bad_questions_are_explained(model, tmp_path):
    (tmp_path / "empty").touch()
    for ask, message in [
        (lambda: model.evaluate(tmp_path / "empty"), "empty"),
        (lambda: model.score(TEST, by="word"), "sentence, token"),
        (lambda: model.log10_probability("a\nb"), "one line"),
        (lambda: model.next_words(top=0), "at least 1"),
    ]:
        with pytest.raises(InputError, match=message):
            ask()
