"""Version 1 of the format: short streams in full, and long ones by digest."""

import hashlib

import numpy as np

from unseen.coders import (
    Categorical,
    Density,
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
from unseen.predictors import KT, Blend, Markov, Mixture

# Numbers that depend on no generator of NumPy's.
NOISE = np.frombuffer(hashlib.shake_128(b"unseen").digest(60_000), np.uint8)
THIRDS = (NOISE + 1.0) / 3
WORD = [0, 1, 4, 0, 2, 0, 3, 0, 1, 4, 0]
LATENTS = NOISE[:999].astype(int) - 99
STUDENT = Density(lambda x: 0.5 + x / (2 * np.sqrt(2 + x * x)))
COUNTS = [5, 2, 1, 1, 2]
LABELS = ["a", b"b", -3, 2.5, ("a", 1), None]

STREAMS = {
    "empty": ([], Categorical(COUNTS), {}, "b10000000000006a9b6e1b"),
    "range": (WORD, Categorical(COUNTS), {}, "b10b475eb2144f386c9f3e75ce"),
    "ans": (
        WORD,
        Categorical(COUNTS),
        {"coder": "ans"},
        "b20b4a6c6c5d70462100c088b88b3ca3100066438ad14b462100196ad645c1350100144f386c26a0eb24",
    ),
    "long ans": (NOISE, Categorical(THIRDS[:1000]), {}, "41bf97f21ed98314412d46ee"),
    "rows": (
        NOISE[:200],
        Categorical(THIRDS.astype(np.float32).reshape(200, 300)),
        {},
        "dd26ccb43aba8e0e794967ed",
    ),
    "gaussian": (
        LATENTS,
        Gaussian(THIRDS[1:1000], THIRDS[2:1001], -99, 200),
        {},
        "4b62b2568dd33d92c3762ffd",
    ),
    "KT": (WORD, KT(5), {}, "b10b1c95d34e144f386c47784012"),
    "mixture": (
        [0, 1] * 20,
        Mixture([KT(2), Markov(2, order=1)]),
        {},
        "b428010103539c8fb973c798b02f",
    ),
    "laplace": (
        LATENTS,
        Laplace(THIRDS[1:1000], THIRDS[2:1001], -99, 200),
        {},
        "c97ffbbda0b55f86bbd9b345",
    ),
    "logistic": (
        LATENTS,
        Logistic(THIRDS[1:1000], THIRDS[2:1001], -99, 200),
        {},
        "ec8c832ccfcf03f97235b466",
    ),
    "mixtures": (
        LATENTS,
        GaussianMixture(*THIRDS[:8991].reshape(3, 999, 3), -99, 200),
        {},
        "e41672e272a301f28164d103",
    ),
    "own density": (
        LATENTS,
        STUDENT(THIRDS[1:1000], THIRDS[2:1001], -99, 200),
        {},
        "34e79a933733855391745fac",
    ),
    "uniform": (WORD, Uniform(5), {}, "b10b129b1bdd144f386c31d0e83c"),
    "labels": ("abracadabra", KT("abcdr"), {}, "b10b1c95d34e7c7e189099b2f4e8"),
    "shape": (
        np.reshape(WORD[:10], (2, 5)),
        Uniform([[5], [9]]),
        {},
        "b6020205b10a1299502f7289b0312927ee99",
    ),
    "blend": (
        NOISE[:999] // 200,
        Blend([KT(2), [0.9, 0.1], Markov(2)]),
        {},
        "1ebf888275f1965322153762",
    ),
    "stack": (WORD, Categorical(COUNTS), {"stack": True}, "b7903618343e3cacfc882bd2b4e1cc"),
    "long stack": (
        LATENTS,
        Laplace(THIRDS[1:1000], 9, -99, 200),
        {"stack": True},
        "997ebc0a6be9a4b7dc312e5d",
    ),
    "huffman": (WORD, Huffman(COUNTS), {}, "b30b4eac9c144f386cbd7ab053"),
    "huffman ties": (NOISE, Huffman(NOISE[:256] // 32 + 1), {}, "7b020d9c12ce4902c3e4facf"),
    "huffman limited": (
        NOISE,
        Huffman(2 ** (NOISE[:256] // 16).astype(int), 12),
        {},
        "6ed5a9d73c3c06d2de9711eb",
    ),
    "huffman text": (
        "abracadabra",
        Huffman(dict(zip("rdcba", COUNTS[::-1], strict=True))),
        {},
        "b30b4eac9c6a84b675b6c9c184",
    ),
    "huffman labels": (LABELS, Huffman(dict.fromkeys(LABELS, 1)), {}, "b3061977606dd27bc2f4503e"),
}


def write(name):
    """Return a stream, and what stands for it in the table."""
    symbols, model, options, _ = STREAMS[name]
    if "stack" in options:
        (stack := Stack()).push(symbols, model)
        data = stack.to_bytes()
    elif isinstance(model, Huffman):
        data = model.encode(symbols)
    else:
        data = encode(symbols, model, **options)
    return data, (data if len(data) < 64 else hashlib.sha256(data).digest()[:12]).hex()


def read(name, data):
    symbols, model, options, _ = STREAMS[name]
    if "stack" in options:
        return Stack(data).pop(model, len(symbols))
    return model.decode(data) if isinstance(model, Huffman) else decode(data, model)
