import math

import numpy as np
import pytest

from tests.ngrams import naive
from tests.ngrams.naive import GOLDEN
from unseen import ngrams

CLASSICAL = ["kneser-ney", "katz", "witten-bell", "add-alpha"]
METHODS = ["fitted", *CLASSICAL]


def written(model, folder):
    model.save(folder / "model.arpa")
    return naive.read_arpa(folder / "model.arpa")


@pytest.mark.parametrize(
    ("name", "lines", "options"),
    [
        ("lmplz", None, {"order": 4}),
        ("lmplz-pruned", None, {"order": 4, "prune": [0, 1, 1, 2]}),
        ("lmplz-pruned-words", None, {"order": 3, "prune": 1}),
        ("lmplz-one-sentence", 1, {"order": 3}),
    ],
)
def test_kneser_ney_gives_every_number_of_lmplz(name, lines, options, tmp_path):
    text = map(str.split, (GOLDEN / "train.txt").read_text("utf-8").splitlines()[:lines])
    ours = written(ngrams.train(text, method="kneser-ney", **options), tmp_path)
    theirs = naive.read_arpa(GOLDEN / f"{name}.arpa.gz")
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[ngram] for ngram in theirs], [*theirs.values()], atol=2e-6)


@pytest.mark.parametrize("method", CLASSICAL)
@pytest.mark.parametrize(
    ("order", "prune", "count"), [(1, 0, 30), (2, 0, 300), (3, 1, 200), (4, 0, 60), (10, 0, 3)]
)
def test_probabilities_equal_the_textbook_formulas(method, order, prune, count):
    text, options = naive.sentences(order, count, kinds=25), {}
    if method == "add-alpha":
        options = {"alpha": 0.3}
    model = ngrams.train(text, order=order, method=method, prune=[0, prune][:order], **options)
    twin = naive.Model(text, order, method, prune, **options)
    for sentence in text[:8] + naive.sentences(99, 8, kinds=30):
        known = [word if word in twin.words else "<unk>" for word in sentence]
        for end in range(len(sentence) + 1):
            table = model.next_words(sentence[:end], top=None)
            expected = {w: twin.probability(("<s>", *known[:end]), w) for w in twin.words}
            assert dict(zip(*table.columns.values(), strict=True)) == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "options",
    [
        {"order": 1},
        {"order": 4},
        {"order": 3, "prune": [0, 1, 3]},
        {"order": 3, "prune": 6},
        {"order": 3, "vocabulary_size": 2},
        {"order": 2, "vocabulary": ["w0", "w1", "never"]},
    ],
    ids=str,
)
def test_every_context_sums_to_one(method, options, tmp_path):
    arpa = written(ngrams.train(naive.sentences(5, 150), method=method, **options), tmp_path)
    words = [ngram[0] for ngram in arpa if len(ngram) == 1 and ngram != ("<s>",)]
    for context in [(), *(ngram for ngram in arpa if len(ngram) < options["order"])]:
        logs = [naive.arpa_log_probability(arpa, context, word) for word in words]
        assert sum(10**log for log in logs) == pytest.approx(1, abs=2e-6)
        assert min(logs) > -20


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", [[["a"]], [["a"] * 9], [["a", "b"]] * 7, [[], ["a"], []]], ids=str)
@pytest.mark.parametrize("order", [1, 3, 10])
def test_the_smallest_texts_rule_nothing_out(method, text, order):
    model = ngrams.train(text, order=order, method=method)
    assert 1 < model.evaluate([["b", "a", "a", "z"], []]).perplexity < 1e4
    assert math.fsum(model.next_words("a", top=None)["probability"]) == pytest.approx(1, abs=1e-6)


def test_a_text_that_spans_many_pieces_and_threads_keeps_its_counts():
    rng = np.random.default_rng(0)
    text = (rng.zipf(1.3, (12_000, 11)) % 5000).astype(str).tolist()
    model = ngrams.train(text, order=3, method="add-alpha", alpha=0.01)
    places = naive.occurrences(text, 3)
    sizes = np.bincount([len(ngram) for ngram in places])
    assert model.ngrams == (sizes[1] + 2, sizes[2], sizes[3])
    room = 0.01 * (sizes[1] + 1)
    expected = [
        (len(places[*sentence[:3],]) + 0.01) / (len(places[*sentence[:2],]) + room)
        for sentence in text
    ]
    logs = model.score(text, by="token")["log10_probability"][2::12]
    np.testing.assert_allclose(logs, np.log10(expected), atol=1e-6)
