"""Fixed experts, blends of them, and labels."""

import itertools
import math

import numpy as np
import pytest

from tests.predictors.test_interface import Sticky
from unseen import coders, predictors, regret, simulation
from unseen.predictors import KT, Blend, Fixed, Markov, Mixture, as_predictor

COINS = [[0.8, 0.2], [0.3, 0.7]]


def over_all_schedules(experts, prior, rate, symbols):
    """Fixed share by its definition: Bayes' rule over every sequence of experts."""
    total = 0.0
    for schedule in itertools.product(range(len(experts)), repeat=len(symbols)):
        weight = prior[schedule[0]]
        for before, after in itertools.pairwise(schedule):
            weight *= (1 - rate) * (before == after) + rate * prior[after]
        total += weight * math.prod(experts[e][s] for e, s in zip(schedule, symbols, strict=True))
    return total


def test_a_blend_is_bayes_rule_over_rates_and_schedules():
    experts, prior, symbols = [*COINS, [1.0, 0.0]], [0.5, 0.3, 0.2], [0, 0, 1, 1, 0, 1]
    by_rate = [over_all_schedules(experts, prior, 0.5**j, symbols) for j in range(32)]
    assert Blend(experts, prior).probability(symbols) == pytest.approx(np.mean(by_rate))
    assert Blend(experts, prior, switch_rate=0.125).probability(symbols) == pytest.approx(
        by_rate[3]
    )


@pytest.mark.parametrize("rate", [None, 0.2, 1])
@pytest.mark.parametrize("experts", [COINS, [[1, 0], [0, 1]]])
def test_the_regret_bound_holds_for_every_sequence_and_schedule(experts, rate):
    blend, table = Blend(experts, [1, 3], switch_rate=rate), np.array(experts)
    paths = np.array(list(itertools.product(range(2), repeat=7)))
    bounds = np.array([blend.regret_bound(7, m) for m in range(7)])[abs(np.diff(paths)).sum(1)]
    for symbols in paths:
        assert blend.probability(symbols) >= (table[paths, symbols].prod(1) * 2**-bounds).max()


@pytest.mark.parametrize("n", [2, 100, 10**4, 10**6, 2**31])
def test_the_stated_formula_is_above_the_exact_bound(n):
    for size, m in itertools.product([2, 50], np.unique(np.geomspace(1, n - 1, 60).astype(int))):
        formula = (m + 1) * math.log2(size) + m * math.log2(math.e * n / m) + 0.09 * m + 7
        assert Blend([[1]] * size).regret_bound(n, m) <= formula


@pytest.mark.parametrize("biases", [(0.1, 0.9), (0.3, 0.7), (0.01, 0.99), (0.45, 0.55)])
def test_a_blend_follows_a_source_that_switches_every_500_tosses(biases):
    heads = np.tile(np.repeat(biases, 500), 20)
    tosses = np.random.default_rng(0).random(len(heads)) < heads
    source = -np.log2(np.where(tosses, heads, 1 - heads)).sum()
    blend = Blend([[1 - bias, bias] for bias in biases])
    assert blend.code_length(tosses) - source < 0.025 * len(tosses)
    assert (blend.weights_along(tosses).argmax(1) == (heads == biases[1])).mean() > 0.7


def test_the_weights_shown_are_those_that_predict():
    blend, symbols = Blend([KT(3), Markov(3), Sticky()]), [0, 0, 1, 2, 2, 2, 0, 1] * 5
    state, along = blend.start(), blend.weights_along(symbols)
    given = np.exp2(-np.array([part.log_loss(symbols) for part in blend.predictors])).T
    assert -np.log2((along * given).sum(1)) == pytest.approx(blend.log_loss(symbols))
    state.feed(symbols[:9])
    assert state.weights == pytest.approx(along[9])


def test_a_blend_goes_on_after_a_symbol_that_no_predictor_allows():
    blend, symbols = Blend([[1, 0, 0], [0, 1, 0]]), [0, 2, 1, 1]
    assert np.isfinite(blend.log_loss(symbols)).tolist() == [True, False, True, True]
    assert list(coders.decode(coders.encode(symbols, blend), blend)) == symbols


def test_a_mixture_of_plain_distributions_shows_its_posterior():
    state = Mixture(COINS).start()
    state.update(1)
    assert state.weights == pytest.approx([2 / 9, 7 / 9])


def test_a_plain_distribution_is_a_predictor_in_every_regret():
    q, p = [0.75, 0.25], [0.5, 0.5]
    assert regret.individual(q, [1, 1]) == regret.worst_case(q, 2) == pytest.approx(4)
    assert regret.worst_case(Mixture([q]), 9) == pytest.approx(regret.worst_case(q, 9))
    assert regret.average(Mixture([q]), p, 9) == pytest.approx(regret.average(q, p, 9))
    estimate = simulation.average_regret(q, p, 50, rng=0)
    assert estimate.low < regret.average(q, p, 50) < estimate.high
    assert list(regret.rank({"q": q, "p": Fixed(p)}, [1, 1])["bits"]) == [2, 4]
    assert as_predictor(coders.Categorical([3, 1])).code_length([1]) == 2


def test_regret_against_a_list_of_experts():
    symbols = [0, 1, 1, 0, 1, 1, 1, 1]
    best = [min(Fixed(p).code_length(symbols[:n]) for p in COINS) for n in range(1, 9)]
    along = regret.curve(Mixture(COINS), symbols, experts=COINS)
    assert along == pytest.approx(Mixture(COINS).log_loss(symbols).cumsum() - best)
    assert along[-1] == pytest.approx(regret.individual(Mixture(COINS), symbols, experts=COINS))
    assert along.max() <= 1


LETTERS = "abcdefghijklmnopqrstuvwxyz"
MAKERS = {
    name: getattr(predictors, name) for name in ["KT", "PitmanYor", "GoodTuring", "Markov", "CTW"]
}
MAKERS |= {
    "NML": lambda alphabet: predictors.NML(alphabet, 20),
    "Blend": lambda alphabet: Blend([KT(alphabet), Sticky(26)]),
    "Mixture": lambda alphabet: Mixture([np.ones(26), Markov(alphabet)]),
}


@pytest.mark.parametrize("name", MAKERS)
@pytest.mark.parametrize("labels", [LETTERS, list(range(100, 48, -2))])
def test_labels_are_predicted_as_their_numbers_are(name, labels):
    labelled, numbered = MAKERS[name](labels), MAKERS[name](26)
    numbers = [LETTERS.index(letter) for letter in "abracadabra"]
    word = [labels[number] for number in numbers]
    assert labelled.code_length(word) == numbered.code_length(numbers)
    assert list(regret.curve(labelled, word)) == list(regret.curve(numbered, numbers))
    assert regret.rank([labelled], word)["bits"][0] == numbered.code_length(numbers)
    warm, twin = labelled.warm_start(word), numbered.warm_start(numbers)
    assert list(warm.sample(5, rng=0)) == [labels[number] for number in twin.sample(5, rng=0)]
    state, other = warm.start(), twin.start()
    state.update(labels[3])
    other.update(3)
    assert state.probability(labels[17]) == other.probability(17)


def test_labelled_distributions_are_matched_by_label():
    mixture = Mixture([{"T": 1.0}, {"T": 0.5, "H": 0.5}])
    assert mixture.probability("T") == 0.75
    assert regret.average(KT("TH"), {"H": 0.9, "T": 0.1}, 9) == regret.average(KT(2), [0.1, 0.9], 9)
    assert predictors.Dirichlet({"T": 3, "H": 1}).probability("T") == pytest.approx(0.75)
    assert Mixture([KT([1, 0]), {0: 0.9, 1: 0.1}], [0, 1]).probability([0]) == pytest.approx(0.9)
    assert KT("HT") == KT(["H", "T"]) != KT(2)


def test_a_users_object_is_told_labels():
    class Echo:
        last = "a"

        def probabilities(self):
            return [0.75, 0.25] if self.last == "a" else [0.25, 0.75]

        def update(self, label):
            self.last = label

    assert list(as_predictor(Echo(), alphabet="ab").log_loss("ba")) == [2, 2]
