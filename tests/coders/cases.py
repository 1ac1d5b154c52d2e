"""Every coder with every model that it serves, behind one pair of functions."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from unseen import CorruptDataError, coders, predictors
from unseen.coders.models.fixed import FixedModel
from unseen.predictors.mixer import ContextMixer


class Sticky:
    """A user's own predictor: it expects the last symbol again."""

    def __init__(self, alphabet_size):
        self.size, self.last = alphabet_size, 0

    def probabilities(self):
        row = np.full(self.size, 0.25 / self.size)
        row[self.last] += 0.75
        return row

    def update(self, symbol):
        self.last = symbol


def weights(rng, *shape):
    """Flat, skewed or spiky weights of any scale, some of them 0."""
    values = rng.random(shape) ** rng.choice([0, 1, 30]) * (
        rng.random(shape) < rng.choice([0.3, 1])
    )
    values[..., rng.integers(shape[-1])] += 0.1
    return values * rng.choice([1, 1e-20, 1e20])


CAUCHY = coders.Density(lambda x: 0.5 + np.arctan(x) / np.pi)


def sliceable(make, *arrays):
    """A model with a distribution for each symbol, which remembers how to make a part of itself."""
    model = make(*arrays)
    model.part = lambda start, stop: make(*(array[start:stop] for array in arrays))
    return model


def located(family, rng, k, *shape):
    mean, scale = rng.normal(k / 2, k, shape), 10 ** rng.uniform(-3, 5, shape)
    return sliceable(lambda *parameters: family(*parameters, 0, k - 1), mean, scale)


def gaussian_mixture(rng, k, *shape):
    shape = (*shape, 3)
    parameters = weights(rng, *shape), rng.normal(k / 2, k, shape), 10 ** rng.uniform(-3, 5, shape)
    return sliceable(lambda *each: coders.GaussianMixture(*each, 0, k - 1), *parameters)


def mixture(k):
    inner = predictors.Mixture([Sticky(k), predictors.Laplace(k)])
    return predictors.Mixture([predictors.KT(k), inner])


#: Each makes a model from a generator, the alphabet's size and the message's length.
MODELS = {
    "fixed": lambda rng, k, n: coders.Categorical(weights(rng, k)),
    "bare row": lambda rng, k, n: weights(rng, k).astype(np.float32),
    "rows64": lambda rng, k, n: sliceable(coders.Categorical, weights(rng, n, k)),
    "rows32": lambda rng, k, n: sliceable(coders.Categorical, weights(rng, n, k).astype("f4")),
    "one gaussian": lambda rng, k, n: located(coders.Gaussian, rng, k),
    "gaussians": lambda rng, k, n: located(coders.Gaussian, rng, k, n),
    "laplaces": lambda rng, k, n: located(coders.Laplace, rng, k, n),
    "one logistic": lambda rng, k, n: located(coders.Logistic, rng, k),
    "cauchys": lambda rng, k, n: located(CAUCHY, rng, k, n),
    "one mixture": lambda rng, k, n: gaussian_mixture(rng, k),
    "mixtures": lambda rng, k, n: gaussian_mixture(rng, k, n),
    "uniform": lambda rng, k, n: coders.Uniform(k),
    "Fixed": lambda rng, k, n: predictors.Fixed(rng.dirichlet(np.ones(k))),
}
FIXED_MODELS = list(MODELS)
MODELS |= {
    "own class": lambda rng, k, n: Sticky(k),
    "KT": lambda rng, k, n: predictors.KT(k),
    "Dirichlet": lambda rng, k, n: predictors.Dirichlet(rng.random(k) + 0.01),
    "warm start": lambda rng, k, n: predictors.Laplace(k).warm_start(rng.integers(k, size=9)),
    "Markov": lambda rng, k, n: predictors.Markov(k, order=2),
    "PitmanYor": lambda rng, k, n: predictors.PitmanYor(k),
    "GoodTuring": lambda rng, k, n: predictors.GoodTuring(k),
    "CTW": lambda rng, k, n: predictors.CTW(k, depth=3),
    "ContextMixer": lambda rng, k, n: ContextMixer(window=2**16),  # always of bytes
    "Mixture": lambda rng, k, n: mixture(k),
    "Blend": lambda rng, k, n: predictors.Blend([Sticky(k), rng.dirichlet(np.ones(k))]),
    "NML": lambda rng, k, n: predictors.NML(k, max(n, 1)),
}


def part(model, start, stop):
    """The model of some of a message's symbols."""
    return model.part(start, stop) if isinstance(model, FixedModel) and model.shape else model


def spans(length):
    """Cut a message into runs of single steps and uneven chunks."""
    sizes, start = itertools.cycle([1, 0, 3, *[1] * 40, 17]), 0
    while start < length:
        yield start, (start := min(start + next(sizes), length))


def push_in_pieces(symbols, model, raw):
    encoder = coders.Encoder(raw=raw)
    for start, stop in spans(len(symbols)):
        piece = symbols[start] if stop - start == 1 else symbols[start:stop]
        encoder.push(piece, part(model, start, stop))
    return encoder.finish()


def pull_in_pieces(data, model, length, raw):
    decoder, symbols = coders.Decoder(data, raw=raw), []
    for start, stop in spans(length):
        count = None if stop - start == 1 else stop - start
        symbols.extend(np.atleast_1d(decoder.pull(part(model, start, stop), count)))
    decoder.finish()
    return np.array(symbols, int)


class Coder(NamedTuple):
    encode: Callable  # (symbols, model, raw)
    decode: Callable  # (data, model, length, raw)


def whole(coder):
    return Coder(
        lambda symbols, model, raw: coders.encode(symbols, model, coder=coder, raw=raw),
        lambda data, model, length, raw: coders.decode(
            data, model, length=length if raw else None, coder=coder, raw=raw
        ),
    )


def push_on_stack(symbols, model, raw):
    stack = coders.Stack()
    stack.push(symbols, model)
    return stack.to_bytes()


def pop_in_pieces(data, model, length, raw):
    stack, symbols = coders.Stack(data), []
    for start, stop in spans(length):
        count = None if stop - start == 1 else stop - start
        symbols.extend(np.atleast_1d(stack.pop(part(model, start, stop), count)))
    if not stack.is_empty:
        raise CorruptDataError("The stack holds more, or was written with another model.")
    return np.array(symbols, int)


CODERS = {
    "stack": Coder(push_on_stack, pop_in_pieces),
    "default": whole(None),
    "range": whole("range"),
    "steps": Coder(push_in_pieces, pull_in_pieces),
    "ans": whole("ans"),
    "huffman": Coder(
        lambda symbols, code, raw: code.encode(symbols, raw=raw),
        lambda data, code, length, raw: code.decode(data, length=length if raw else None, raw=raw),
    ),
}
PAIRS = [
    *itertools.product(["default", "steps"], MODELS),
    *itertools.product(["stack"], FIXED_MODELS),
    ("range", "fixed"),
    ("range", "Mixture"),
    ("ans", "fixed"),
    ("huffman", "optimal"),
    ("huffman", "limited"),
    ("huffman", "deep"),
]
MODELS |= {
    "optimal": lambda rng, k, n: coders.Huffman(rng.random(k) ** 8),
    "limited": lambda rng, k, n: coders.Huffman(rng.random(k) ** 8, max_length=k.bit_length() + 1),
    "deep": lambda rng, k, n: coders.Huffman(0.5 ** np.minimum(np.arange(k), 90)),
}
