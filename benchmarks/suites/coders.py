"""The coders beside constriction, simple-ans and zlib.

Both sides build their model in each run, unless the job says that it was built before.
"""

import zlib
from functools import cache, partial
from itertools import product

import constriction
import numpy as np
import simple_ans
from scipy import special, stats

import unseen
from benchmarks import inputs
from benchmarks.race import Race
from unseen import coders
from unseen.predictors import KT

THEIR_MODELS = constriction.stream.model
STACK, QUEUE = constriction.stream.stack, constriction.stream.queue

# Probabilities fall as rank ** -exponent.
EXPONENTS = {"flat": 0, "skewed": 1, "steep": 3, "nearly certain": 12}
LONG, MEDIUM, SHORT = 2_000_000, 10_000, 100
LATENTS, STEPS = 200_000, 5_000


class Case:
    """A message, and for each contender a pair of functions: encode(), and decode(encoded)."""

    def __init__(self, symbols, bits, ours, peers):
        self.symbols, self.bits, self.ours, self.peers = symbols, bits, ours, peers


def both_ways(name, make_case, peers, target=None):
    """Yield the races of encoding and of decoding. The case is made when one first runs."""
    case = cache(make_case)

    def functions(who):
        return case().peers[who] if who else case().ours

    encoded = cache(lambda who: functions(who)[0]())

    def is_message(symbols):
        if isinstance(symbols, bytes):
            symbols = np.frombuffer(symbols, np.uint8)
        return np.array_equal(symbols, case().symbols)

    def pace(_, seconds):
        return f"{seconds / len(case().symbols) * 1e9:,.2f} ns a symbol"

    def size(data, seconds):
        excess = len(data) - case().bits / 8
        return f"{pace(data, seconds)}; {len(data):,} bytes, {excess:+,.0f} on the ideal"

    yield Race(
        f"{name}: encode",
        lambda: functions(None)[0](),
        {peer: lambda peer=peer: functions(peer)[0]() for peer in peers},
        target,
        agree=lambda ours, _: is_message(functions(None)[1](ours)),
        remark=size,
    )
    yield Race(
        f"{name}: decode",
        lambda: functions(None)[1](encoded(None)),
        {peer: lambda peer=peer: functions(peer)[1](encoded(peer)) for peer in peers},
        target,
        agree=lambda ours, theirs: is_message(ours) and is_message(theirs),
        remark=pace,
    )


def our_coder(symbols, make_model):
    return (
        lambda: coders.encode(symbols, make_model()),
        lambda data: coders.decode(data, make_model()),
    )


def their_coders(symbols, make_model, *parameters):
    """Return constriction's two coders. A model with parameters takes them in place of a count."""
    decoding = parameters or [len(symbols)]

    def push():
        coder = STACK.AnsCoder()
        coder.encode_reverse(symbols, make_model(), *parameters)
        return coder.get_compressed()

    def enqueue():
        coder = QUEUE.RangeEncoder()
        coder.encode(symbols, make_model(), *parameters)
        return coder.get_compressed()

    return {
        "constriction ANS": (push, lambda z: STACK.AnsCoder(z).decode(make_model(), *decoding)),
        "constriction range": (
            enqueue,
            lambda z: QUEUE.RangeDecoder(z).decode(make_model(), *decoding),
        ),
    }


CONSTRICTION = ["constriction ANS", "constriction range"]


def power_law(k, shape):
    weights = np.arange(1.0, k + 1) ** -EXPONENTS[shape]
    return np.random.default_rng(0).permutation(weights / weights.sum())


def draw(p, n):
    return np.random.default_rng(1).choice(len(p), n, p=p).astype(np.int32)


def fixed(k, shape, n):
    p = power_law(k, shape)
    symbols = draw(p, n)
    peers = their_coders(symbols, lambda: THEIR_MODELS.Categorical(p, perfect=False))
    peers["simple-ans"] = lambda: simple_ans.ans_encode(symbols), simple_ans.ans_decode
    ours = our_coder(symbols, lambda: coders.Categorical(p))
    return Case(symbols, -np.log2(p[symbols]).sum(), ours, peers)


def rows(k, shape, n, dtype):
    p = power_law(k, shape)
    turns = np.random.default_rng(2).integers(k, size=n)
    matrix = np.lib.stride_tricks.sliding_window_view(np.tile(p.astype(dtype), 2), k)[turns]
    ranks = draw(p, n)
    symbols = ((ranks - turns) % k).astype(np.int32)
    peers = their_coders(symbols, lambda: THEIR_MODELS.Categorical(perfect=False), matrix)
    ours = our_coder(symbols, lambda: coders.Categorical(matrix))
    return Case(symbols, -np.log2(p[ranks]).sum(), ours, peers)


def our_stack(symbols, make_model):
    def push():
        stack = coders.Stack()
        stack.push(symbols, make_model())
        return stack.to_bytes()

    return push, lambda data: coders.Stack(data).pop(make_model())


def built_before(k, raw):
    p = power_law(k, "skewed")
    symbols, ours = draw(p, SHORT), coders.Categorical(p)
    theirs = THEIR_MODELS.Categorical(p, perfect=False)
    pair = (
        lambda: coders.encode(symbols, ours, raw=raw),
        lambda data: coders.decode(data, ours, length=SHORT if raw else None, raw=raw),
    )
    return Case(symbols, -np.log2(p[symbols]).sum(), pair, their_coders(symbols, lambda: theirs))


def their_student(low, high):
    return THEIR_MODELS.CustomModel(
        lambda x, mean, scale: special.stdtr(3, (x - mean) / scale),
        lambda level, mean, scale: mean + scale * special.stdtrit(3, level),
        low,
        high,
    )


#: Our family, theirs, and the true distribution.
DENSITIES = {
    "Gaussian": (coders.Gaussian, THEIR_MODELS.QuantizedGaussian, stats.norm()),
    "Laplace": (coders.Laplace, THEIR_MODELS.QuantizedLaplace, stats.laplace()),
    "Student's t": (lambda *each: coders.Density(stats.t(3))(*each), their_student, stats.t(3)),
}


def latents(name, least, most, n, make_coder=our_coder):
    (ours, theirs, truth), rng = DENSITIES[name], np.random.default_rng(0)
    mean, scale = rng.uniform(-100, 100, n), rng.uniform(least, most, n)
    symbols = (mean + scale * truth.rvs(n, random_state=rng)).round().astype(np.int32)
    end, distance = int(abs(symbols).max()) + 1, np.abs(symbols - mean)
    masses = truth.cdf((0.5 - distance) / scale) - truth.cdf((-0.5 - distance) / scale)
    peers = their_coders(symbols, lambda: theirs(-end, end), mean, scale)
    coder = make_coder(symbols, lambda: ours(mean, scale, -end, end))
    return Case(symbols, -np.log2(masses).sum(), coder, peers)


def huffman(data):
    def make_code():
        return coders.Huffman(unseen.count(data), max_length=12)

    def deflate():
        compressor = zlib.compressobj(9, zlib.DEFLATED, 15, 9, zlib.Z_HUFFMAN_ONLY)
        return compressor.compress(data) + compressor.flush()

    # Like zlib, the encoder counts the bytes, and the decoder rebuilds its table.
    counts, symbols = unseen.count(data), np.frombuffer(data, np.uint8)
    ours = (
        lambda: make_code().encode(data),
        lambda z: coders.Huffman(counts, max_length=12).decode(z),
    )
    bits = make_code().expected_length * len(data)
    return Case(symbols, bits, ours, {"zlib": (deflate, zlib.decompress)})


def adaptive_kt(n):
    symbols = np.frombuffer(inputs.bible().read_bytes()[:n], np.uint8)

    def enqueue():
        coder, counts = QUEUE.RangeEncoder(), np.full(256, 0.5)
        for symbol in symbols.tolist():
            coder.encode(symbol, THEIR_MODELS.Categorical(counts, lazy=True))
            counts[symbol] += 1
        return coder.get_compressed()

    def dequeue(data):
        coder, counts, decoded = QUEUE.RangeDecoder(data), np.full(256, 0.5), []
        for _ in range(n):
            decoded.append(symbol := coder.decode(THEIR_MODELS.Categorical(counts, lazy=True)))
            counts[symbol] += 1
        return decoded

    peers = {"constriction in a loop": (enqueue, dequeue)}
    return Case(symbols, KT(256).code_length(symbols), our_coder(symbols, lambda: KT(256)), peers)


def steps(p, our_model, their_model):
    """One call a symbol. The two models are functions, called at each step."""
    symbols = draw(p, STEPS).tolist()

    def push():
        encoder = coders.Encoder()
        for symbol in symbols:
            encoder.push(symbol, our_model())
        return encoder.finish()

    def pull(data):
        decoder = coders.Decoder(data)
        return [decoder.pull(our_model()) for _ in symbols]

    def enqueue():
        coder = QUEUE.RangeEncoder()
        for symbol in symbols:
            coder.encode(symbol, their_model())
        return coder.get_compressed()

    def dequeue(data):
        coder = QUEUE.RangeDecoder(data)
        return [coder.decode(their_model()) for _ in symbols]

    bits = -np.log2(p[symbols]).sum()
    return Case(symbols, bits, (push, pull), {"constriction": (enqueue, dequeue)})


def steps_with_row(k):
    p = power_law(k, "skewed")
    return steps(p, lambda: p, lambda: THEIR_MODELS.Categorical(p, lazy=True))


def steps_with_one_model():
    p = power_law(256, "skewed")
    ours, theirs = coders.Categorical(p), THEIR_MODELS.Categorical(p, perfect=False)
    return steps(p, lambda: ours, lambda: theirs)


def steps_with_gaussian():
    density = np.exp(-(((np.arange(256) - 128) / 20) ** 2) / 2)
    return steps(
        density / density.sum(),
        lambda: coders.Gaussian(128.0, 20.0, 0, 255),
        lambda: THEIR_MODELS.QuantizedGaussian(0, 255, 128.0, 20.0),
    )


def english(size=None):
    return huffman(inputs.bible().read_bytes()[:size])


def noise():
    return huffman(np.random.default_rng(0).integers(200, size=4_000_000, dtype="u1").tobytes())


def theory_races(k, n):
    p = power_law(k, "skewed")
    lengths, symbols = np.ceil(-np.log2(p)), draw(p, n)

    def split():
        parts = coders.expected_length(p, coders.shannon_lengths(p))
        return parts.entropy, parts.divergence

    yield Race(
        f"Shannon lengths and their expected length, k = {k:,}",
        split,
        {"SciPy's entropy": lambda: (stats.entropy(p, base=2), stats.entropy(p, 0.5**lengths, 2))},
        agree=np.allclose,
    )
    yield Race(
        f"Kraft sum and implied distribution, k = {k:,}",
        lambda: (coders.kraft_sum(lengths), coders.implied_distribution(lengths)),
    )
    yield Race(f"Building a Huffman code, k = {k:,}", lambda: coders.Huffman(p, max_length=17))
    yield Race(
        f"Arithmetic codeword, k = {k:,}, n = {n:,}", lambda: coders.arithmetic_codeword(symbols, p)
    )


def races():
    for k, shape, n in [
        (256, "flat", LONG),
        (256, "skewed", LONG),
        (256, "skewed", MEDIUM),
        (256, "skewed", SHORT),
        (50_000, "flat", LONG),
        (50_000, "skewed", LONG),
        (50_000, "steep", LONG),
        (50_000, "skewed", MEDIUM),
        (50_000, "skewed", SHORT),
        (50_000, "nearly certain", 2 * LONG),
    ]:
        name = f"Fixed, k = {k:,}, {shape}, n = {n:,}"
        yield from both_ways(name, partial(fixed, k, shape, n), [*CONSTRICTION, "simple-ans"], 2)
    for k, shape, n, dtype in [
        (4, "skewed", 100_000, "float32"),
        (256, "flat", 100_000, "float32"),
        (256, "skewed", 100_000, "float64"),
        (256, "skewed", SHORT, "float32"),
        (50_000, "skewed", 500, "float32"),
    ]:
        name = f"Rows, k = {k:,}, {shape}, {dtype}, n = {n:,}"
        yield from both_ways(name, partial(rows, k, shape, n, dtype), CONSTRICTION, 2)
    for k, raw in product([256, 50_000], [False, True]):
        name = f"Built before, k = {k:,}, n = {SHORT}{', raw' * raw}"
        yield from both_ways(name, partial(built_before, k, raw), CONSTRICTION, 1)
    for density, (least, most) in product(["Gaussian", "Laplace"], [(0.2, 2), (2, 200)]):
        name = f"{density}, scale {least} to {most}, n = {LATENTS:,}"
        case = partial(latents, density, least, most, LATENTS)
        yield from both_ways(name, case, CONSTRICTION, 3)
        yield from both_ways(f"Stack, {name}", partial(case, our_stack), CONSTRICTION, 2)
    for density, n in [("Gaussian", SHORT), ("Student's t", 20_000)]:
        name = f"{density}, scale 2 to 20, n = {n:,}"
        yield from both_ways(name, partial(latents, density, 2, 20, n), CONSTRICTION)
    yield from both_ways("Huffman, English, 4.4 MB", english, ["zlib"], 5)
    yield from both_ways("Huffman, flat, 4 MB", noise, ["zlib"], 5)
    yield from both_ways("Huffman, English, 10 kB", partial(english, MEDIUM), ["zlib"], 5)
    loop = ["constriction in a loop"]
    yield from both_ways("Adaptive KT, n = 200,000", partial(adaptive_kt, 200_000), loop, 30)
    for name, make_case in {
        "a row of 2": partial(steps_with_row, 2),
        "a row of 256": partial(steps_with_row, 256),
        "a row of 50,000": partial(steps_with_row, 50_000),
        "a model built before": steps_with_one_model,
        "a new Gaussian": steps_with_gaussian,
    }.items():
        yield from both_ways(f"Steps from Python, {name}", make_case, ["constriction"], 1)
    yield from theory_races(256, SHORT)
    yield from theory_races(50_000, MEDIUM)
