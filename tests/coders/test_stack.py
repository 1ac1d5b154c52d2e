"""The stack, and bits-back coding on it."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.coders import naive
from tests.coders.cases import FIXED_MODELS, MODELS
from unseen import InputError
from unseen.coders import Categorical, Gaussian, Laplace, Stack, Uniform


def holding(data):
    stack = Stack()
    stack.push(data, Uniform(256))
    return stack


@given(
    st.binary() | st.sampled_from([bytes(99), b"\xff" * 99, b"m" * 99]),
    st.lists(st.tuples(st.sampled_from(FIXED_MODELS), st.integers(0, 40), st.booleans())),
    st.sampled_from([1, 2, 19, 256]),
)
def test_any_pushes_and_pops_are_undone_in_reverse(data, steps, k):
    rng, stack, history = np.random.default_rng(len(data)), holding(data), []
    for name, n, is_push in steps:
        model, before = MODELS[name](rng, k, n), stack.to_bytes()
        if is_push:
            stack.push(symbols := rng.integers(k, size=n), model)
        else:
            symbols = stack.pop(model, n)
        history.append((model, symbols, is_push, before))
    for model, symbols, was_push, before in reversed(history):
        stack = Stack(stack.to_bytes())
        if was_push:
            np.testing.assert_array_equal(stack.pop(model, len(symbols)), symbols)
        else:
            stack.push(symbols, model)
        assert stack.to_bytes() == before
    assert bytes(stack.pop(Uniform(256), len(data))) == data
    assert stack.is_empty


@pytest.mark.parametrize("rows", [False, True])
def test_the_points_that_a_row_leaves_unused_are_popped_and_restored(rows):
    row = np.r_[np.ones(999), 0]
    *_, (start, size, total) = naive.categorical_decisions(row)
    assert start + size < total
    before = naive.stack_code([(total - 1, 1, total)], [naive.categorical_decisions(row)[0][1]])
    stack, model = Stack(before), Categorical([row] if rows else row)
    assert stack.pop(model, 1) == [999]
    stack.push([999], model)
    assert stack.to_bytes() == before


@pytest.mark.parametrize("scale", [0.05, 3, 5000])
def test_a_stack_is_as_short_as_its_information(scale):
    rng, stack = np.random.default_rng(0), Stack()
    mean = rng.normal(0, 50, 200_000)
    symbols, model = rng.laplace(mean, scale).round(), Laplace(mean, scale, -(2**20), 2**20)
    stack.push(symbols, model)
    assert stack.bits == pytest.approx(model.code_length(symbols), abs=9)
    assert len(stack.to_bytes()) <= stack.bits / 8 + 13
    np.testing.assert_array_equal(stack.pop(model), symbols)


def test_popping_random_bytes_draws_from_the_model():
    drawn = holding(np.random.default_rng(0).bytes(50_000)).pop(Gaussian(3, 20, -500, 500), 40_000)
    assert (drawn.mean(), drawn.std()) == pytest.approx((3, 20), abs=0.4)


def test_a_refused_push_or_pop_leaves_the_stack_as_it_was():
    stack, rows = holding(b"abc"), np.ones((2000, 2))
    rows[1000] = np.nan
    for use in (lambda: stack.push([0] * 2000, rows), lambda: stack.pop(rows)):
        with pytest.raises(InputError, match="row 1000"):
            use()
    assert stack.to_bytes() == holding(b"abc").to_bytes()


def test_a_copy_goes_its_own_way():
    stack = holding(b"abc" * 9)
    other = copy.copy(stack)
    other.pop(Uniform(256), 20)
    other.push(b"x" * 20, Uniform(256))
    assert bytes(stack.pop(Uniform(256), 27)) == b"abc" * 9


def test_bits_back_costs_the_negative_evidence_bound():
    rng, n, classes, k = np.random.default_rng(0), 8000, 8, 32
    prior, likelihood = rng.dirichlet(np.ones(classes) * 3), rng.dirichlet(np.ones(k) * 2, classes)
    joint = prior * likelihood.T
    # An imperfect posterior, so that the bound lies above the true code length.
    posterior = np.sqrt(joint) / np.sqrt(joint).sum(1, keepdims=True)
    data = rng.choice(k, n, p=joint.sum(1)).tolist()
    stack = Stack()
    for x in data:
        z = stack.pop(posterior[x])
        stack.push(x, likelihood[z])
        stack.push(z, prior)
    bound = (posterior * np.log2(posterior / joint)).sum(1)[data].sum()
    assert 8 * len(stack.to_bytes()) == pytest.approx(bound, rel=0.01)
    for x in reversed(data):
        z = stack.pop(prior)
        assert stack.pop(likelihood[z]) == x
        stack.push(z, posterior[x])
    assert stack.is_empty
