"""Arrays come back in their shape, and labels as labels."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes

import unseen
from tests.coders import naive
from unseen import CorruptDataError, coders, predictors
from unseen.coders import Categorical, Decoder, Encoder, Stack, decode, encode
from unseen.coders.models.fixed import flat_span

#: Each makes a model from an array of positive numbers, with one distribution for each.
MAKERS = {
    "laplace": lambda a: coders.Laplace(a.astype("f4"), 2, 0, 4),
    "mixture": lambda a: coders.GaussianMixture([1, 2], np.stack([a, -a], -1), 1, 0, 4),
    "rows": lambda a: Categorical(np.stack([a, a + 1, a * 0, a + 2, a], -1)),
    "uniform": lambda a: coders.Uniform(a + 5),
}


@st.composite
def shape_pairs(draw):
    """A shape, and one that broadcasts to it."""
    shape = draw(array_shapes(max_dims=4, min_side=0, max_side=5))
    own = [draw(st.sampled_from([size, 1])) for size in shape]
    return shape, tuple(own[draw(st.integers(0, len(shape))) :])


@pytest.mark.parametrize("name", MAKERS)
@given(shape_pairs())
def test_parameters_broadcast_and_the_shape_comes_back(name, shapes):
    (shape, own), rng = shapes, np.random.default_rng(0)
    symbols, numbers = rng.integers(5, size=shape), np.asarray(rng.integers(1, 9, own))
    model, flat = MAKERS[name](numbers), MAKERS[name](np.broadcast_to(numbers, shape).ravel())
    raw = encode(np.asfortranarray(symbols), model, raw=True)
    assert raw == encode(symbols.ravel(), flat, raw=True)
    assert model.log_loss(symbols).shape == shape
    (encoder := Encoder()).push(symbols, model)
    (stack := Stack()).push(symbols, model)
    for decoded in (
        decode(encode(symbols, model), model),
        decode(raw, model, length=shape, raw=True),
        Decoder(encoder.finish()).pull(model, shape),
        stack.pop(model, shape),
    ):
        assert decoded.shape == shape
        np.testing.assert_array_equal(decoded, symbols)


@given(shape_pairs(), st.data())
def test_a_span_of_a_broadcast_array_is_numpys(shapes, data):
    shape, own = shapes
    values = np.arange(math.prod(own)).reshape(own)
    if whole := np.broadcast_to(values, shape).ravel().tolist():
        start = data.draw(st.integers(0, len(whole) - 1))
        stop = data.draw(st.integers(start + 1, len(whole)))
        assert flat_span(values, shape, start, stop).tolist() == whole[start:stop]


def test_a_scale_for_each_channel_serves_many_batches():
    rng = np.random.default_rng(0)
    scale = rng.uniform(1, 30, (7, 1, 1))
    latents = rng.normal(0, scale, (3, 7, 70, 71)).round()
    model = coders.Gaussian(0, scale, -999, 999)
    data = encode(latents, model)
    whole = coders.Gaussian(0, np.broadcast_to(scale, latents.shape), -999, 999)
    assert encode(latents, model, raw=True) == encode(latents, whole, raw=True)
    np.testing.assert_array_equal(decode(data, model), latents)


def test_a_predictor_and_rans_keep_the_shape_too():
    image = np.random.default_rng(0).integers(4, size=(40, 50))
    for model in (predictors.KT(4), [1, 2, 3, 4]):
        np.testing.assert_array_equal(decode(encode(image, model), model), image)


@pytest.mark.parametrize("shape", [(2, 2), (0, 2**62, 2**62), (1,) * 65])
def test_a_false_shape_under_a_true_crc_is_refused(shape):
    rest = encode([0] * (math.prod(shape) % 4 or 3 * all(shape)), [1, 1])[:-4]
    data = naive.sealed(b"\xb6" + b"".join(map(naive.number, [len(shape), *shape])) + rest)
    with pytest.raises(CorruptDataError, match="contradicts"):
        decode(data, [1, 1])


WORD = "abracadabra"
LABELLED = [
    unseen.count(WORD),
    Categorical([5, 2, 1, 1, 2], alphabet="abcdr"),
    coders.Uniform(set(WORD)),
    predictors.Fixed(unseen.count(WORD)),
    predictors.KT("abcdr"),
    predictors.NML("abcdr", 11),
    predictors.Mixture([predictors.CTW("abcdr"), {"a": 0.5, "r": 0.5}]),
    predictors.Blend([predictors.Markov("rdcba"), unseen.count(WORD)]),
]


@pytest.mark.parametrize("model", LABELLED, ids=lambda model: type(model).__name__)
def test_labels_are_coded_whole_and_one_by_one(model):
    assert decode(encode(WORD, model), model) == list(WORD)
    encoder = Encoder()
    encoder.push(WORD[:3], model)
    for letter in WORD[3:]:
        encoder.push(letter, model)
    assert encoder.finish() == encode(WORD, model, coder="range")
    decoder = Decoder(encoder.finish())
    assert [decoder.pull(model), *decoder.pull(model, 9), decoder.pull(model)] == list(WORD)


def test_labels_cost_what_their_numbers_do_in_any_order_of_a_mapping():
    numbers = ["abcdr".index(letter) for letter in WORD]
    expected = encode(numbers, [5, 2, 1, 1, 2], raw=True)
    assert encode(WORD, {"r": 2, "a": 5, "d": 1, "c": 1, "b": 2}, raw=True) == expected


@pytest.mark.parametrize("labels", [[(0, 1), None, "the"], [-5, 70, 2**40], ["x", "xx", ""]])
def test_any_hashable_is_a_label(labels):
    model, stack = Categorical([1, 2, 3], alphabet=labels), Stack()
    for label in labels:
        stack.push(label, model)
    assert list(stack.pop(model, 3)) == labels[::-1]
    assert list(decode(encode(labels, model), model)) == labels


def test_another_alphabet_is_noticed():
    with pytest.raises(CorruptDataError, match="checksum"):
        decode(encode(WORD, predictors.KT("abcdr")), predictors.KT("ABCDR"))


def test_a_huffman_code_knows_its_code_length():
    assert coders.Huffman({"a": 5, "b": 2, "c": 1}).code_length("aabc") == 6
