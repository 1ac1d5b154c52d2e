from bisect import bisect_right
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from tests.ngrams import naive
from unseen import ngrams
from unseen.ngrams.counts import count_orders
from unseen.ngrams.fitted import classes, factors, held_out
from unseen.ngrams.scoring import score_ids
from unseen.ngrams.smoothing import smooth
from unseen.ngrams.words import END


def as_ids(text):
    model = ngrams.train(text, order=1, method="witten-bell")
    return np.append(np.int32(END), model.symbols(text)), model.vocabulary


def test_classes_follow_their_definitions():
    text = naive.sentences(1, 900, kinds=60)
    (ids, words), places = as_ids(text), naive.occurrences(text, 3)
    adjusted = {ngram: len(at) for ngram, at in places.items()}
    adjusted |= Counter(ngram[1:] for ngram in places if len(ngram) > 1)
    totals = Counter()
    for ngram, count in adjusted.items():
        totals[ngram[:-1]] += count
    classify = classes.Classifier(len(words))
    found = [classify(counted, threshold=1) for counted in count_orders(ids, len(words), 3)]
    for order in (2, 3):
        own = sorted((g for g in places if len(g) == order), key=lambda g: [*map(words.index, g)])
        for ngram, place in zip(own, found[order - 1], strict=True):
            count, total = len(places[ngram]), totals[ngram[:-1]]
            bursts = 1 + sum(b - a > 1000 for a, b in pairwise(places[ngram]))
            shorter = float(np.float32(adjusted[ngram[1:]] / totals[ngram[1:-1]]))
            assert np.unravel_index(place, classes.GRID) == (
                order - 1,
                count == 1,
                bisect_right(classes._COUNT, adjusted[ngram]),
                bisect_right(classes._CONTEXT_COUNT, total),
                bisect_right(classes._EXPECTED, total * shorter / adjusted[ngram]),
                bisect_right(classes._REPEATS, count / adjusted[ngram]),
                2 + bisect_right(classes._SPREAD, bursts / count) if bursts > 1 else count > 1,
                2 * (ngram[0] == "<s>") + (ngram[-1] == "</s>"),
            )


@pytest.mark.parametrize("thresholds", [[0, 0, 0], [0, 1, 1]])
def test_the_fit_scores_held_out_text_as_the_finished_model_would(thresholds):
    ids, words = as_ids(naive.sentences(2, 400))
    cut = np.flatnonzero(ids == END)[350]
    rest, held = ids[: cut + 1], ids[cut:]
    fold = held_out._meet(rest, held, np.ones(len(held) - 1), len(words), thresholds)
    likelihood = factors._Likelihood([fold], len(words))
    method = factors.Fitted(rest, len(words), thresholds)
    effects = method._effects = np.random.default_rng(0).normal(0, 0.1, method._effects.shape)
    trie, _ = smooth(count_orders(rest, len(words), 3), method, thresholds)
    loss, gradient = likelihood._loss(effects)
    assert loss == pytest.approx(-np.log(10) * score_ids(trie, held[1:]).log_probabilities.sum())

    step = np.random.default_rng(1).normal(0, 1e-6, effects.shape)
    rise = likelihood._loss(effects + step)[0] - likelihood._loss(effects - step)[0]
    assert rise / 2 == pytest.approx((gradient * step).sum(), rel=1e-5)


def ratios(train, test, **options):
    fitted, plain = (
        ngrams.train(train, method=method, **options).evaluate(test)
        for method in ("fitted", "kneser-ney")
    )
    return (
        fitted.perplexity / plain.perplexity,
        fitted.perplexity_without_oov / plain.perplexity_without_oov,
    )


def test_it_beats_kneser_ney_on_made_up_text():
    assert max(ratios(naive.sentences(3, 2000, 200), naive.sentences(4, 2000, 200))) < 0.975


def test_a_text_of_one_long_line_is_fitted_too():
    train, test = ([[w for s in naive.sentences(seed, 3000, 200) for w in s]] for seed in (5, 6))
    assert max(ratios(train, test)) < 0.975


@pytest.mark.parametrize("prune", [0, [0, 1]])
def test_it_beats_kneser_ney_on_the_end_of_a_book(shared, prune):
    book = (shared / "corpus/canterbury/plrabn12.txt").read_text("ascii").splitlines()
    lines = [line.split() for line in book]
    assert max(ratios(lines[:9500], lines[9500:], prune=prune)) < 0.975


@pytest.mark.parametrize("copied", [400, 1000, 2000])
def test_a_passage_given_twice_does_not_teach_that_nothing_is_new(copied):
    text = naive.sentences(7, 2000, 200)
    assert max(ratios(text + text[:copied], naive.sentences(8, 2000, 200))) < 1.005
