"""The bytes are those of docs/stream-format.md. Stored streams depend on them: never edit a pin."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.coders import golden, naive
from tests.coders.cases import push_on_stack, weights
from unseen import CorruptDataError, coders

seeds = st.integers(0, 2**32)


@given(seeds, st.sampled_from([1, 2, 16, 37, 256, 1000]), st.integers(0, 200))
def test_categorical_streams_follow_the_specification(seed, k, n):
    rng = np.random.default_rng(seed)
    row, symbols = weights(rng, k), rng.integers(k, size=n).tolist()
    table, symbol_format = naive.categorical_decisions(row), "B" if k <= 256 else "i"
    decisions = [table[symbol] for symbol in symbols]
    by_range = naive.frame(0xB1, symbols, naive.range_code(decisions), symbol_format)
    assert coders.encode(symbols, row) == by_range
    assert coders.encode(symbols, np.tile(row, (n, 1))) == by_range
    by_ans = naive.frame(0xB2, symbols, naive.ans_code(decisions), symbol_format)
    assert coders.encode(symbols, row, coder="ans") == by_ans


def algebraic(x):
    """The cdf of Student's t with 2 degrees of freedom, which IEEE arithmetic gives exactly."""
    return 0.5 + x / (2 * np.sqrt(2 + x * x))


STUDENT = coders.Density(algebraic)


def model_and_cdfs(family, rng):
    if family == "GaussianMixture":
        each = rng.random((50, 3)), rng.normal(0, 20, (50, 3)), 10 ** rng.uniform(-2, 3, (50, 3))
        rows = zip(*(array.tolist() for array in each), strict=True)
        return coders.GaussianMixture(*each, -40, 60), [naive.mixture_cdf(*row) for row in rows]
    mean, scale = rng.normal(0, 20, 50), 10 ** rng.uniform(-2, 3, 50)
    rows = zip(mean.tolist(), scale.tolist(), strict=True)
    if family == "Density":
        table = STUDENT.points.tolist(), STUDENT.cdf.tolist()
        return STUDENT(mean, scale, -40, 60), [naive.knots_cdf(*table, *row) for row in rows]
    cdfs = [naive.grid_cdf(family, *row) for row in rows]
    return getattr(coders, family)(mean, scale, -40, 60), cdfs


@pytest.mark.parametrize("family", [*naive.GRIDS, "GaussianMixture", "Density"])
@settings(max_examples=30)
@given(seed=seeds)
def test_densities_follow_the_specification(family, seed):
    rng = np.random.default_rng(seed)
    model, cdfs = model_and_cdfs(family, rng)
    symbols = rng.normal(0, 30, 50).clip(-40, 60).astype(int).tolist()
    decisions = [naive.quantized(*pair, -40, 60) for pair in zip(symbols, cdfs, strict=True)]
    payload = naive.range_code(decisions)
    assert coders.encode(symbols, model) == naive.frame(0xB1, symbols, payload, "i")
    assert push_on_stack(symbols, model, False) == naive.stack_code(
        decisions, [cdf.key for cdf in cdfs]
    )


def test_a_density_has_the_specified_knots():
    assert STUDENT.points.tolist() == naive.knots(lambda x: float(algebraic(x)))


@given(st.lists(st.integers(1, 2**32), min_size=1), seeds)
def test_uniform_symbols_follow_the_specification(sizes, seed):
    symbols = np.random.default_rng(seed).integers(sizes).tolist()
    pairs = zip(symbols, sizes, strict=True)
    decisions = [naive.quantized(s, lambda s, k=k: s * (2**62 // k), 0, k - 1) for s, k in pairs]
    assert coders.encode(symbols, coders.Uniform(sizes), raw=True) == naive.range_code(decisions)
    stacked = naive.stack_code(decisions, [k - 1 for k in sizes])
    assert push_on_stack(symbols, coders.Uniform(sizes), False) == stacked


@given(seeds, st.sampled_from([1, 2, 37]))
def test_on_a_stack_the_last_symbol_of_a_row_owns_the_unused_points(seed, k):
    rng = np.random.default_rng(seed)
    row, symbols = weights(rng, k), rng.integers(k, size=40).tolist()
    *table, (start, _, total) = naive.categorical_decisions(row)
    key = naive.categorical_decisions(row)[0][1]
    table.append((start, total - start, total))
    for model in (row, np.tile(row, (40, 1))):
        assert push_on_stack(symbols, model, False) == naive.stack_code(
            [table[s] for s in symbols], [key] * 40
        )


def test_a_shape_is_stored_only_if_the_model_does_not_give_it():
    flat = coders.encode([0, 1, 1, 0, 1, 1], [1, 2])
    shaped = [[0, 1, 1], [0, 1, 1]]
    assert coders.encode(shaped, [1, 2]) == naive.sealed(b"\xb6\2\2\3" + flat[:-4])
    assert coders.encode(shaped, np.tile([1, 2], (2, 3, 1))) == flat


@settings(max_examples=30)
@given(seeds, st.sampled_from([0, 9, 4095, 4096, 4133]), st.sampled_from([0.3, 0.9]))
def test_huffman_streams_follow_the_specification(seed, n, ratio):
    symbols = np.random.default_rng(seed).integers(80, size=n).tolist()
    code = coders.Huffman(ratio ** np.arange(80))
    payload = naive.huffman_code(symbols, naive.canonical_codewords(code.lengths))
    assert code.encode(symbols) == naive.frame(0xB3, symbols, payload)


def test_a_carry_runs_through_many_written_bytes():
    row = [1, 1, 1]
    # These symbols keep the interval astride one half, and the last takes its upper part.
    decoder = coders.Decoder(b"\x80" + bytes(40), raw=True)
    symbols = [*decoder.pull(row, 150).tolist(), 2]
    expected = naive.range_code(naive.categorical_decisions(row)[s] for s in symbols)
    assert expected.startswith(b"\x80" + bytes(20))
    assert coders.encode(symbols, row, raw=True) == expected


@pytest.mark.parametrize("name", golden.STREAMS)
def test_golden_streams_are_written_and_read(name):
    symbols, _, _, pinned = golden.STREAMS[name]
    data, written = golden.write(name)
    assert written == pinned
    assert list(map(str, golden.read(name, data))) == list(map(str, symbols))


def test_a_processor_without_wide_vectors_writes_the_same_bytes():
    plain = {**os.environ, "NUMBA_CPU_NAME": "generic", "PYTHONPATH": os.pathsep.join(sys.path)}
    plain["NUMBA_CPU_FEATURES"] = ""
    script = "from tests.coders.golden import write; import sys; "
    script += "print(*(write(name)[1] for name in sys.argv[1:]))"
    names = ["rows", "gaussian", "laplace", "mixtures", "own density", "blend"]
    output = subprocess.check_output([sys.executable, "-c", script, *names], env=plain, text=True)
    assert output.split() == [golden.STREAMS[name][-1] for name in names]


def test_a_dominant_symbol_goes_first_as_specified():
    rng, k, n = np.random.default_rng(0), 2**19, 2**18
    row = np.zeros(k)
    row[[3, 7, k - 1]] = 1, 1021, 2
    symbols = rng.choice([3, 7, 8, k - 1], n, p=[0.01, 0.97, 0.01, 0.01]).tolist()
    others = 3 * 2**22 + 1
    second = naive.categorical_decisions(np.where(row < 3, row / 2, 0))
    steps = {symbol: [(0, others, 2**32), second[symbol]] for symbol in (3, 8, k - 1)}
    steps[7] = [(others, 2**32 - others, 2**32)]
    payload = naive.range_code(step for symbol in symbols[:5000] for step in steps[symbol])
    model, stored = coders.Categorical(row), naive.frame(0xB5, symbols[:5000], payload, "i")
    decoder = coders.Decoder(stored)
    assert [decoder.pull(model) for _ in range(5000)] == symbols[:5000]
    assert coders.encode(symbols, model).startswith(b"\xb5" + naive.number(n) + payload[:-9])
    with pytest.raises(CorruptDataError, match="one row"):
        coders.decode(stored, coders.Gaussian(0, 1, 0, 9))
