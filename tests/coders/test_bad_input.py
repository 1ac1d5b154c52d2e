"""Bad models, symbols and arguments get an InputError that names the cause."""

import math

import numpy as np
import pytest

from tests.coders.cases import Sticky
from unseen import InputError, predictors
from unseen.coders import (
    Categorical,
    Decoder,
    Density,
    Encoder,
    Gaussian,
    GaussianMixture,
    Huffman,
    Laplace,
    Logistic,
    Stack,
    Uniform,
    decode,
    encode,
)

FAIR = Categorical([1, 1])


@pytest.mark.parametrize("padding", [0, 40])
@pytest.mark.parametrize("bad", [-0.2, np.nan, np.inf, -np.inf])
def test_a_bad_probability_is_named_wherever_it_is_used(bad, padding):
    row = np.array([0.7, bad, 0.5] + [0.0] * padding)
    data = encode([0, 0], FAIR)
    for use in (Categorical, Huffman, lambda p: Categorical([p]), Decoder(data).pull):
        with pytest.raises(InputError, match=rf" 1 .*is {bad}"):
            use(row)
    with pytest.raises(InputError, match="symbol 1 is"):
        Encoder().push(0, row)


def test_a_bad_row_deep_in_a_matrix_is_named():
    rows, symbols = np.ones((3000, 20), np.float32), np.zeros(3000, int)
    data = encode(symbols, rows)
    rows[2999, 7] = np.nan
    for use in (lambda: encode(symbols, rows), lambda: decode(data, rows)):
        with pytest.raises(InputError, match="symbol 7 in row 2999 is nan"):
            use()


class Answers(Sticky):
    def __init__(self, later):
        self.rows = iter([[0.5, 0.5], later])

    def probabilities(self):
        return next(self.rows)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Categorical([0, 0]), "all 0"),
        (lambda: Categorical([1e308, 1e308]), "too large"),
        (lambda: Categorical([]), "1 to 16,777,216"),
        (lambda: Categorical(0.5), "a row of numbers"),
        (lambda: Categorical([[1, 2], [3]]), "real numbers"),
        (lambda: Categorical(["0.5", "0.5"]), "real numbers"),
        (lambda: Categorical([1, 1], alphabet="abc"), "name the 2 columns"),
        (lambda: Categorical([1, 1], alphabet="aa"), "'a' more than once"),
        (lambda: encode("abz", {"a": 1, "b": 1}), "'z' at position 2 is not in the alphabet"),
        (lambda: encode({0: 5, 1: 2}, FAIR), "sequence of symbols"),
        (lambda: encode(np.array([0, np.nan]), FAIR), "nan at position 1 is not an integer"),
        (lambda: encode(np.array([0, 1e30]), FAIR), "position 1 is outside"),
        (lambda: encode(np.array([1], "M8[ns]"), FAIR), "not times"),
        (
            lambda: encode([0], predictors.Mixture([predictors.KT(2**32)]), raw=True),
            "by row",
        ),
        (lambda: Huffman("aab"), "unseen.count"),
        (lambda: Gaussian(0.0, 0.0, -5, 5), "std is 0"),
        (lambda: Gaussian([0, 0], [1, -1], -5, 5), "std at position 1 is -1"),
        (lambda: Gaussian(np.nan, 1.0, -5, 5), "mean is nan"),
        (lambda: Gaussian("a", 1, -5, 5), "real number"),
        (lambda: Gaussian([0, 0], [1, 1, 1], -5, 5), r"mean \(2,\) and std \(3,\)"),
        (lambda: Laplace(0, [[1, 1], [1, np.inf]], -5, 5), "scale at position 3 is inf"),
        (lambda: Logistic(0, np.float32([0]), -5, 5), "scale at position 0 is 0"),
        (lambda: GaussianMixture([1, -1], 0, 1, -5, 5), "weights at position 1 is -1"),
        (lambda: GaussianMixture([[1, 1], [0, 0]], 0, 1, -5, 5), "not to 0"),
        (lambda: GaussianMixture([1e308, 1e308], 0, 1, -5, 5), "about 1"),
        (lambda: GaussianMixture([1, 1], [0, 0, 0], 1, -5, 5), "do not broadcast"),
        (lambda: GaussianMixture(1, [], 1, -5, 5), "not to 0"),
        (lambda: Uniform(0), "at least 1"),
        (lambda: Uniform(2**32 + 1), "at most"),
        (lambda: Uniform([3, 0]), "Each k.*position 1"),
        (lambda: encode([2, 2], Uniform([3, 2])), "position 1 is not below its k, which is 2"),
        (lambda: Density(lambda x: np.exp(-x * x / 2) / 2.5066), "not the density itself"),
        (lambda: Density(lambda x: np.where(abs(x - 1) < 0.1, np.nan, x)), "rise from 0 to 1"),
        (lambda: Density(math.erf), "np.vectorize"),
        (lambda: Density([0, 1]), "their points"),
        (lambda: Density([0, 1], [1, 1]), "ascending"),
        (lambda: Density([0, 0.6, 0.4, 1], range(4)), "rise from 0 to 1"),
        (lambda: Stack().push([0], predictors.KT(2)), "Use an Encoder"),
        (lambda: Stack().pop(FAIR, -1), "count must be"),
        (lambda: Stack().pop(FAIR, 10**15), "past the limit"),
        (lambda: Stack(bytes(40)), r"Uniform\(256\)"),
        (lambda: Stack(encode([0], FAIR)), "not a stack"),
        (lambda: decode(Stack().to_bytes(), FAIR), "is a stack"),
        (lambda: Gaussian(0, 1, 5, -5), "high must"),
        (lambda: Gaussian(0, 1, 0, 2**31), "at most"),
        (lambda: encode([0, 1, 2], FAIR), "Symbol 2 at position 2"),
        (lambda: encode([0, -1], FAIR), "Symbol -1 at position 1"),
        (lambda: encode([0, 256], np.ones(256)), "Symbol 256 at position 1"),
        (lambda: encode([0, 2**70], FAIR), "position 1 is outside"),
        (lambda: encode(np.array([2**63], "u8"), FAIR), "position 0 is outside"),
        (lambda: encode([-6], Gaussian(0, 1, -5, 5)), "from -5 to 5"),
        (lambda: encode([0, 0.5], FAIR), "0.5 at position 1 is not an integer"),
        (lambda: encode("ab", FAIR), r"text\.encode"),
        (lambda: encode(1, FAIR), "sequence"),
        (lambda: encode([[0, 1], [0]], FAIR), "position 0 is not an integer"),
        (lambda: encode([[0], [0]], Gaussian([0, 0], 1, -5, 5)), "does not broadcast"),
        (lambda: encode([0], np.ones((2, 2))), r"each of 2 symbols.*shape \(1,\)"),
        (lambda: encode([0], None), "not a model"),
        (lambda: encode([0], predictors.KT), "not its class"),
        (lambda: encode([0], Huffman([1, 1])), "own encode"),
        (lambda: encode([0], FAIR, coder="arithmetic"), "range, ans"),
        (lambda: encode([0], predictors.KT(2), coder="ans"), "one row"),
        (lambda: encode([0, 0], Answers([0.7, 0.7])), "position 1.*sum to 1, not 1.4"),
        (lambda: encode([0, 0], Answers([1.5, -0.5])), "position 1.*entry 1 is -0.5"),
        (lambda: encode([0, 0], Answers([1.0])), "position 1.*each of 2 symbols"),
        (lambda: decode("text", FAIR), "bytes"),
        (lambda: decode(b"\0", FAIR, raw=True), "length="),
        (lambda: decode(Huffman([1, 1]).encode([0]), FAIR), "Huffman"),
        (lambda: Huffman([1, 1]).decode(encode([0], FAIR)), "not Huffman"),
        (lambda: Huffman({}), "one list"),
        (lambda: Huffman([0, 0]), "not all be 0"),
        (lambda: Huffman([1] * 5, max_length=2), "3 or more"),
        (lambda: Huffman([1, 0, 1]).encode([0, 1]), "1 at position 1 has no codeword"),
        (lambda: Huffman([1, 0, 1]).encode([0] * 5000 + [1] * 99), "position 5000 has no"),
        (lambda: Huffman({"a": 1}).encode("ab"), "'b' at position 1 has no codeword"),
        (lambda: Huffman({"a": 1}).encode(["a", []]), "position 1 has no codeword"),
    ],
)
def test_the_error_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
