"""What holds for every predictor."""

import copy
import math
import pickle
from collections import Counter

import numpy as np
import pytest

from tests.predictors import naive
from unseen import InputError
from unseen.predictors import (
    CTW,
    KT,
    NML,
    AddAlpha,
    Blend,
    Dirichlet,
    Fixed,
    GoodTuring,
    Laplace,
    Markov,
    Mixture,
    PitmanYor,
    as_predictor,
)


class Sticky:
    """A user's own predictor, which expects the last symbol again."""

    def __init__(self, alphabet_size=3):
        self.chances = [1 / alphabet_size] * alphabet_size

    def probabilities(self):
        return self.chances

    def update(self, symbol):
        size = len(self.chances)
        self.chances = [0.5 / size + 0.5 * (other == symbol) for other in range(size)]


MAKERS = {
    "kt": KT,
    "laplace": Laplace,
    "add-alpha": lambda k: AddAlpha(k, 0.03),
    "dirichlet": lambda k: Dirichlet(np.linspace(0.2, 3, k)),
    "pitman-yor": PitmanYor,
    "good-turing": GoodTuring,
    "learned-identities": lambda k: PitmanYor(k, identities="learned"),
    "markov": lambda k: Markov(k, 2),
    "ctw": lambda k: CTW(k, 2),
    "nml": lambda k: NML(k, 60),
    "mixture": lambda k: Mixture([KT(k), Markov(k, 1), Sticky(k)], [1, 2, 3]),
    "blend": lambda k: Blend([KT(k), np.full(k, 1 / k), Sticky(k)], [1, 2, 3]),
    "fixed": lambda k: Fixed(np.arange(1, k + 1)),
    "own": lambda k: as_predictor(Sticky(k)),
    "warm": lambda k: CTW(k, 1).warm_start([k - 1, 0, k - 1]),
}
HUGE = ["kt", "pitman-yor", "good-turing", "markov", "ctw"]


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


def skewed(alphabet_size, n, seed=0):
    rng = np.random.default_rng(seed)
    kinds = rng.integers(alphabet_size, size=500)
    kinds[:2] = alphabet_size - 1, 0
    return kinds[(rng.zipf(1.3, n) - 1) % len(kinds)]


@pytest.mark.parametrize(("k", "n"), [(1, 3), (2, 5), (3, 4), (5, 2)])
def test_probabilities_sum_to_one_over_all_sequences(make, k, n):
    predictor = make(k)
    total = sum(predictor.probability(symbols) for symbols in naive.sequences(k, n))
    assert total == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("k", [2, 21])
def test_stepping_log_loss_and_code_length_agree(make, k):
    predictor, symbols = make(k), skewed(k, 60)
    state, stepped = predictor.start(), []
    for symbol in symbols:
        chances = state.probabilities()
        assert chances.sum() == pytest.approx(1, abs=1e-12)
        assert state.probability(symbol) == pytest.approx(chances[symbol], rel=1e-12)
        stepped.append(-math.log2(chances[symbol]))
        state.update(symbol)
    assert predictor.log_loss(symbols) == pytest.approx(stepped, rel=1e-10)
    assert predictor.code_length(symbols) == pytest.approx(sum(stepped), rel=1e-10)


def test_a_warm_start_goes_on_where_the_earlier_data_ended(make):
    predictor, symbols = make(5), skewed(5, 50)
    warm = predictor.warm_start(symbols[:30])
    for _ in range(2):
        assert warm.log_loss(symbols[30:]) == pytest.approx(predictor.log_loss(symbols)[30:])


def test_a_predictor_survives_pickling(make):
    predictor, symbols = make(5).warm_start([1, 2]), skewed(5, 30)
    assert pickle.loads(pickle.dumps(predictor)).code_length(symbols) == pytest.approx(
        predictor.code_length(symbols)
    )


def test_samples_follow_the_probabilities(make):
    warm, rng, trials = make(3).warm_start([2, 2, 0]), np.random.default_rng(1), 400
    drawn = Counter(tuple(warm.sample(2, rng=rng)) for _ in range(trials))
    expected = {pair: trials * warm.probability(pair) for pair in naive.sequences(3, 2)}
    chi_square = sum((drawn[pair] - mean) ** 2 / max(mean, 2) for pair, mean in expected.items())
    assert chi_square < 26  # the 99.9% point of 8 degrees of freedom
    assert list(warm.sample(20, rng=5)) == list(warm.sample(20, rng=5))


def test_no_symbols_cost_nothing(make):
    assert make(3).code_length([]) == 0
    assert len(make(3).log_loss([])) == len(make(3).sample(0)) == 0


@pytest.mark.parametrize("bad", [3, -1, 1.5, 2**70])
def test_a_symbol_outside_the_alphabet_is_named_with_its_position(make, bad):
    predictor = as_predictor(make(3))
    for method in (predictor.code_length, predictor.log_loss, predictor.warm_start):
        with pytest.raises(InputError, match=f"{bad} at position 2"):
            method([0, 1, bad])
    state = predictor.start()
    for method in (state.update, state.probability):
        with pytest.raises(InputError, match=f"{bad} at position"):
            method(bad)


@pytest.mark.parametrize("k", [2**32, 2**32 + 5, 2**63])
@pytest.mark.parametrize("name", HUGE)
def test_huge_alphabets_need_no_list_of_symbols(name, k):
    predictor = MAKERS[name](k)
    assert predictor.code_length([12345]) == pytest.approx(
        math.log2(k), abs=1 if name == "ctw" else 1e-9
    )
    assert 0 <= predictor.sample(50, rng=0).min() <= int(predictor.sample(50, rng=0).max()) < k
    with pytest.raises(InputError, match="too large to list"):
        predictor.start().probabilities()


def test_new_symbols_are_drawn_evenly_from_an_uneven_alphabet():
    k = 2**32 + 2**30
    assert KT(k).sample(4000, rng=0).mean() == pytest.approx(k / 2, rel=0.03)


def test_a_tiny_alpha_keeps_drawing_the_first_symbol():
    assert len(set(AddAlpha(2**16, 1e-12).sample(5000, rng=0))) == 1


def test_a_users_object_is_not_changed_and_its_class_will_do():
    own = Sticky()
    assert as_predictor(own).code_length([1, 1]) == as_predictor(Sticky).code_length([1, 1])
    assert own.chances == [1 / 3] * 3


@pytest.mark.parametrize(
    ("chances", "cause"),
    [
        ([0.7, -0.2, 0.5], "entry 1 is -0.2"),
        ([0.5, math.nan, 0.5], "entry 1 is nan"),
        ([0.5, 0.5, 0.5], "sum to 1, not 1.5"),
        ([0.5, 0.5], "each of 3 symbols"),
        ("abc", "list of numbers"),
        (None, "list of numbers"),
    ],
)
def test_a_users_bad_probabilities_are_refused(chances, cause):
    class Broken(Sticky):
        def update(self, symbol):
            self.chances = chances

    with pytest.raises(InputError, match=f"Broken at position 1 .*{cause}"):
        as_predictor(Broken()).code_length([0, 1])


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: AddAlpha(4, 0), "alpha must be a positive"),
        (lambda: AddAlpha(4, -1), "alpha must be a positive"),
        (lambda: AddAlpha(4, math.nan), "alpha must be a positive"),
        (lambda: Markov(4, 1, "1"), "alpha must be a positive"),
        (lambda: Dirichlet([1, 0]), r"alpha\[1\] must be a positive"),
        (lambda: Dirichlet([]), "one list of numbers"),
        (lambda: KT(0), "alphabet_size"),
        (lambda: KT(2.5), "alphabet_size"),
        (lambda: KT(2**64), "at most"),
        (lambda: PitmanYor(4, discount=1), "discount"),
        (lambda: Markov(4, -1), "order"),
        (lambda: CTW(4, 10**6), "depth"),
        (lambda: CTW(4, memory_limit=1000), "memory_limit"),
        (lambda: Mixture([]), "one or more"),
        (lambda: Mixture([KT(2), KT(3)]), "same alphabet_size"),
        (lambda: Mixture([KT(2)], [1, 1]), "each of 1"),
        (lambda: Blend([KT(2)], switch_rate=0), "use a Mixture"),
        (lambda: Blend([KT("ab"), KT("ba")]), "same labels"),
        (lambda: Blend([KT("ab"), {"a": 0.5, "z": 0.5}]), "'z'.*not in the alphabet"),
        (lambda: Fixed([0.5, 0.6]), "sum to 1"),
        (lambda: KT("abca"), "'a' more than once"),
        (lambda: KT(""), "at least one"),
        (lambda: KT(2).code_length([[0, 1], [1, 0]]), "ravel"),
        (lambda: NML(2, 3).code_length([0] * 4), "horizon of 3"),
        (lambda: NML(2, 3).log_loss([0] * 4), "horizon of 3"),
        (lambda: NML(256, 10**6).start(), "KT"),
        (lambda: as_predictor(KT), "not its class"),
        (lambda: as_predictor("kt"), "probabilities"),
    ],
)
def test_bad_parameters_are_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_predictors_are_immutable():
    for predictor in (KT(2), CTW(2), Mixture([KT(2)])):
        with pytest.raises(AttributeError):
            predictor.alphabet_size = 3


def test_a_shallow_copy_of_a_state_leaves_the_original_alone():
    state = Laplace(2).start()
    copy.copy(state).update(0)
    assert state.probability(0) == 0.5
