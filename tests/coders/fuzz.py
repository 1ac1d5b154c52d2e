"""Feed the decoders damaged bytes: ``NUMBA_BOUNDSCHECK=1 python -m tests.coders.fuzz ROUNDS``.

A checksum would stop nearly all damage at the door, so the streams here are raw, or get a new CRC.
Without further arguments every pair of coder and model is tried; else those given as coder:model.
"""

import contextlib
import sys

import numpy as np

from tests.coders import naive
from tests.coders.cases import CODERS, MODELS, PAIRS
from unseen import CorruptDataError


def damage(rng, data):
    place, noise = rng.integers(len(data) + 1), rng.bytes(rng.integers(1, 9))
    head, tail = data[:place], data[place:]
    return [
        head,
        head + noise + tail,
        head + noise + tail[len(noise) :],
        head + bytes([byte ^ 1 << rng.integers(8) for byte in tail[:1]]) + tail[1:],
        head + b"\xff" * len(tail),
        head + bytes(len(tail)),
        head + rng.bytes(len(tail)),
    ][rng.integers(7)]


def fuzz(coder, model, seed, k):
    """Return how many damaged streams were refused. Wrong symbols or any other error raise."""
    rng, (encode, decode) = np.random.default_rng(seed), CODERS[coder]
    n = rng.integers(60) + 4096 * (coder in ("huffman", "ans") and seed % 2)
    made = MODELS[model](rng, k, n)
    k = getattr(made, "alphabet_size", k)
    symbols = (rng.random(n) ** 4 * k).astype(int)
    raw, framed = encode(symbols, made, True), encode(symbols, made, False)
    refused = 0
    for _ in range(10):
        with contextlib.suppress(CorruptDataError):
            assert (decode(damage(rng, raw), made, n, True) < k).all()
        # The tag and the length stay: a false length may rightly cost as much as a true one.
        header = len(naive.number(n)) + 1
        resealed = naive.sealed(framed[:header] + damage(rng, framed[header:-4]))
        try:
            decoded = decode(resealed, made, n, False)
            # A stack has no checksum of its symbols: any bytes under a true CRC are a stack.
            assert (decoded < k).all() if coder == "stack" else np.array_equal(decoded, symbols)
        except CorruptDataError:
            refused += 1
    return refused


if __name__ == "__main__":
    pairs = [pair.split(":") for pair in sys.argv[2:]]
    sizes = [1, 2, 19, 100, 256] + [300, 5000] * (not pairs)
    for coder, model in pairs or PAIRS:
        seeds = range(int(sys.argv[1]))
        refused = sum(fuzz(coder, model, seed, sizes[seed // 2 % len(sizes)]) for seed in seeds)
        print(f"{coder}:{model} refused {refused}", flush=True)
