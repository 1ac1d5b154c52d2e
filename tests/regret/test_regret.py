import json
import math
from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats

from tests.predictors import naive
from tests.predictors.test_interface import Sticky, skewed
from unseen import InputError, regret
from unseen.predictors import (
    CTW,
    KT,
    NML,
    AddAlpha,
    Dirichlet,
    Laplace,
    Markov,
    Mixture,
    PitmanYor,
    as_predictor,
)

ABRACADABRA = [ord(letter) - ord("a") for letter in "abracadabra"]
ON_THREE_SYMBOLS = [
    KT(3),
    Laplace(3),
    AddAlpha(3, 0.05),
    AddAlpha(3, 0.4),
    Dirichlet([2, 0.6, 1]),
    Dirichlet([0.3, 4, 0.01]),
    NML(3, 5),
    NML(3, 6),
    PitmanYor(3),
    Markov(3, 1),
    CTW(3, 2),
    Mixture([KT(3), Sticky()]),
    Mixture([KT(3), Dirichlet([5, 1, 1])]),
    Sticky(),
]


def exactly(value):
    return pytest.approx(float(value), rel=1e-13, abs=1e-11)


@pytest.fixture(scope="module")
def reference():
    """Regrets in bits, from high-precision arithmetic."""
    return json.loads(Path(__file__).with_name("reference.json").read_text())


def test_minimax_matches_the_reference(reference):
    for row in reference["minimax"]:
        assert regret.minimax(row["k"], row["n"]) == exactly(row["regret"])
        assert regret.asymptotic_minimax(row["k"], row["n"]) == exactly(row["asymptotic"])


def test_worst_cases_and_averages_match_the_reference(reference):
    for name, cls in {"kt": KT, "add1": Laplace}.items():
        for row in reference["worst_case"]:
            assert regret.worst_case(cls(row["k"]), row["n"]) == exactly(row[name])
        for row in reference["average_bernoulli"]:
            p = float(row["p"])
            assert regret.average(cls(2), [1 - p, p], row["n"]) == exactly(row[name])
        values = reference["abracadabra"]
        assert cls(26).code_length(ABRACADABRA) == exactly(values[f"{name}_bits"])
        assert regret.individual(cls(26), ABRACADABRA) == exactly(values[f"{name}_regret"])


def test_abracadabra_has_the_stated_code_lengths():
    ranking = regret.rank([Laplace(26), KT(26), NML(26, 11)], ABRACADABRA)
    assert ranking.expert_bits == pytest.approx(22.4441, abs=5e-5)
    assert ranking["bits"] == pytest.approx([42.7580, 43.5631, 45.5059], abs=5e-5)
    assert ranking["predictor"][0] == "NML(alphabet_size=26, horizon=11)"


@pytest.mark.parametrize(("k", "n"), [(1, 4), (2, 0), (2, 1), (2, 9), (3, 6), (5, 4), (20, 2)])
def test_minimax_is_the_sum_over_all_sequences(k, n):
    assert regret.minimax(k, n) == exactly(math.log2(naive.shtarkov_sum(k, n)))


@pytest.mark.parametrize(
    ("k", "n"), [(2, 10**9), (256, 10**7), (10**6, 1000), (10**6, 10**5), (2**63, 50)]
)
def test_minimax_equals_its_series_in_high_precision(k, n):
    with localcontext(prec=40, Emax=10**9):
        term = total = Decimal(1)
        for j in range(n):
            term *= Decimal((n - j) * (k - 1 + j)) / (n * (j + 1))
            total += term
            if term * 10**25 < total:
                break
        assert regret.minimax(k, n) == exactly(total.ln() / Decimal(2).ln())


@pytest.mark.parametrize(("k", "n"), [(10**6, 10**9), (7, 10**18), (2**32, 2**32)])
def test_minimax_obeys_the_recurrence_of_kontkanen_and_myllymaki(k, n):
    first, second, third = (regret.minimax(k + step, n) for step in range(3))
    assert third == exactly(np.logaddexp2(second, first + math.log2(n / k)))


@pytest.mark.parametrize("predictor", ON_THREE_SYMBOLS, ids=lambda p: type(p).__name__)
def test_worst_case_and_average_equal_brute_force(predictor):
    n, wrapped = 5, as_predictor(predictor)
    bits = {symbols: wrapped.log_loss(symbols).sum() for symbols in naive.sequences(3, n)}
    worst = max(bits[symbols] + math.log2(naive.best_expert(symbols)) for symbols in bits)
    assert regret.worst_case(predictor, n) == exactly(worst)
    assert worst >= regret.minimax(3, n) - 1e-12
    for p in ([0.2, 0.5, 0.3], [0.0, 1.0, 0.0], [0.9, 0.1]):
        chances = {x: math.prod([*p, 0][symbol] for symbol in x) for x in bits}
        divergence = sum(c * (bits[x] + math.log2(c)) for x, c in chances.items() if c)
        assert regret.average(predictor, p, n) == exactly(divergence)


@pytest.mark.parametrize("alpha", [1e-9, 0.1, 0.3, 0.41, 0.45, 0.49])
def test_the_worst_spread_under_a_small_alpha_equals_a_search_of_all_counts(alpha):
    for k, n in [(2, 1), (2, 7), (2, 300), (3, 17), (6, 40), (12, 25), (40, 9), (5, 200)]:
        searched = regret.worst_case(Dirichlet([alpha] * k), n)
        assert regret.worst_case(AddAlpha(k, alpha), n) == exactly(searched)


@pytest.mark.parametrize("p", [1e-12, 1e-4, 0.003, 0.3, 1 - 1e-5])
def test_the_average_on_a_long_sequence_equals_the_plain_binomial_sum(p):
    n = 100_000
    ones = np.arange(n + 1)
    log_kt = special.betaln(ones + 0.5, n - ones + 0.5) - math.log(math.pi)
    log_source = ones * math.log(p) + (n - ones) * math.log1p(-p)
    expected = stats.binom.pmf(ones, n, p) @ (log_source - log_kt) / math.log(2)
    assert regret.average(KT(2), [1 - p, p], n) == pytest.approx(expected, abs=1e-9)


def test_the_average_of_kt_tends_to_the_asymptotic_formula():
    expected = regret.asymptotic_minimax_average(3, 10**14)
    assert regret.average(KT(3), [0.2, 0.3, 0.5], 10**14) == pytest.approx(expected, abs=1e-8)


def test_nml_has_the_same_regret_on_every_sequence():
    for symbols in naive.sequences(3, 4):
        assert regret.individual(NML(3, 4), symbols) == exactly(math.log2(naive.shtarkov_sum(3, 4)))


def test_the_two_minimax_regrets_are_not_equal():
    assert regret.minimax(2, 100) == pytest.approx(3.7236, abs=5e-5)
    assert regret.minimax_average(2, 100) == pytest.approx(3.1035, abs=5e-5)
    gaps = [regret.minimax(2, n) - regret.minimax_average(2, n) for n in (10, 100, 1000)]
    limit = math.log2(math.e) / 2
    assert gaps == sorted(gaps)
    assert limit - 0.04 < gaps[-1] < limit


def test_minimax_average_has_its_closed_form_on_two_tosses():
    assert regret.minimax_average(2, 2, tolerance=1e-6) == pytest.approx(
        math.log2(17 / 8), abs=1e-6
    )


def test_minimax_average_on_three_symbols_equals_a_direct_minimisation():
    sequences = list(naive.sequences(3, 3))
    grid = [(a, b, 60 - a - b) for a in range(61) for b in range(a + 1) if b >= 60 - a - b >= 0]
    chances = (np.array(grid) / 60)[:, sequences].prod(axis=2)
    kinds = np.array([len(set(symbols)) - 1 for symbols in sequences])

    def worst_divergence(logits):
        return special.rel_entr(chances, special.softmax(np.r_[0, logits][kinds])).sum(axis=1).max()

    best = optimize.minimize(worst_divergence, [-1, -2], method="Nelder-Mead", tol=1e-9).fun
    assert regret.minimax_average(3, 3) == pytest.approx(best / math.log(2), abs=2e-4)


def test_the_leading_term_is_useless_on_a_large_alphabet():
    assert regret.leading_term(256, 1000) == pytest.approx(1270.6, abs=0.05)
    assert regret.minimax(256, 1000) == pytest.approx(496.50, abs=0.005)


@pytest.mark.parametrize("k", [2, 5, 26])
def test_regret_grows_by_half_a_bit_a_parameter_as_n_doubles(k):
    def slope(of):
        return of(2 * 10**12) - of(10**12)

    assert slope(lambda n: regret.minimax(k, n)) == pytest.approx((k - 1) / 2, rel=1e-4)
    assert slope(lambda n: regret.worst_case(KT(k), n)) == pytest.approx((k - 1) / 2)
    assert slope(lambda n: regret.worst_case(Laplace(k), n)) == pytest.approx(k - 1)
    for predictor in (KT(k), Laplace(k)):
        formula = regret.asymptotic_worst_case(predictor, 10**12)
        assert formula == pytest.approx(regret.worst_case(predictor, 10**12))
    excess = regret.worst_case(KT(k), 10**12) - regret.minimax(k, 10**12)
    assert excess == pytest.approx((k - 1) / 2, rel=1e-4)  # near minimax, not at it


@pytest.mark.parametrize(("k", "n"), [(2, 100), (256, 10**9), (2**40, 30)])
def test_the_worst_case_of_add_1_is_a_binomial_coefficient(k, n):
    assert regret.worst_case(Laplace(k), n) == exactly(math.log2(math.comb(n + k - 1, n)))


@pytest.mark.parametrize("predictor", [KT(5), Markov(300, 1), PitmanYor(2**40)], ids=repr)
def test_curves_hold_the_regret_of_each_prefix(predictor):
    symbols = skewed(predictor.alphabet_size, 80).tolist()
    expected = [
        predictor.code_length(symbols[:n]) + math.log2(naive.best_expert(symbols[:n]))
        for n in range(1, 81)
    ]
    assert regret.curve(predictor, symbols) == pytest.approx(expected)
    ranking = regret.rank({"only": predictor}, symbols, curves=True)
    assert ranking.curves["only"] == pytest.approx(np.array(expected)[ranking.lengths - 1])
    assert len(regret.curve(predictor, [])) == regret.individual(predictor, []) == 0


@pytest.mark.parametrize(
    "ask",
    [
        lambda: regret.worst_case(CTW(2), 1000),
        lambda: regret.worst_case(NML(2, 1000), 999),
        lambda: regret.worst_case(PitmanYor(2**32), 10**18),
        lambda: regret.worst_case(AddAlpha(2**32, 0.01), 10**9),
        lambda: regret.average(Markov(2), [0.5, 0.5], 100),
        lambda: regret.minimax_average(256, 1000),
        lambda: regret.minimax_average(2, 10**9),
        lambda: regret.minimax_average(2**40, 2),
    ],
)
def test_what_is_not_feasible_points_to_monte_carlo(ask):
    with pytest.raises(InputError, match=r"simulation\.average_regret"):
        ask()


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: regret.minimax(0, 5), "alphabet_size"),
        (lambda: regret.minimax(2, -1), "n must"),
        (lambda: regret.minimax_average(2, 5, tolerance=0), "tolerance"),
        (lambda: regret.average(KT(2), [0.5, 0.25, 0.25], 5), "3 entries"),
        (lambda: regret.average(KT(2), [3, 1], 5), "sum to 1"),
        (lambda: regret.worst_case(NML(2, 4), 5), "horizon"),
        (lambda: regret.rank([], [1]), "list of predictors"),
        (lambda: regret.rank([KT(2)], []), "no symbols"),
    ],
)
def test_bad_arguments_are_refused(ask, cause):
    with pytest.raises(InputError, match=cause):
        ask()


def test_predictors_that_print_alike_are_all_ranked():
    ranking = regret.rank([Laplace(2).warm_start([first]) for first in (0, 1)], [1])
    assert list(ranking["bits"]) == pytest.approx([math.log2(3 / 2), math.log2(3)])


def test_a_source_may_be_given_by_symbol():
    assert regret.average(Dirichlet([1, 3]), {1: 1.0, 0: 0.0}, 1) == pytest.approx(math.log2(4 / 3))
