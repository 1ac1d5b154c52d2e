"""Predictors and regret, beside NLTK's language models and the textbook recurrence."""

import math
import re
from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from nltk.lm import Lidstone, Vocabulary

from benchmarks import inputs
from benchmarks.race import Race, best_time, unseen_command
from unseen import coders, regret, simulation
from unseen.predictors import CTW, KT, NML, Blend, GoodTuring, Markov, Mixture, PitmanYor

HUGE = 2**32


@cache
def text(n: int | None = None) -> bytes:
    return inputs.bible().read_bytes()[:n]


@cache
def words(hashed: bool = False) -> np.ndarray:
    """The Bible without its verse numbers; ids follow first appearance, or are random."""
    verses = re.sub(r"(?m)^\S+", "", text().decode().lower())
    ids: dict[str, int] = {}
    found = re.findall(r"[a-z0-9]+(?:'[a-z0-9]+)*", verses)
    symbols = np.array([ids.setdefault(word, len(ids)) for word in found])
    return np.random.default_rng(0).choice(HUGE, len(ids), False)[symbols] if hashed else symbols


def nltk_losses(data: bytes, order: int) -> list[float]:
    """Score each byte and then count it, in an alphabet of 255 labels and NLTK's <UNK>."""
    model = Lidstone(0.5, order + 1, vocabulary=Vocabulary(map(chr, range(255))))
    padded, losses = "\0" * order + data.decode("latin-1"), []
    for start in range(len(data)):
        gram = tuple(padded[start : start + order + 1])
        losses.append(-math.log2(model.unmasked_score(gram[-1], gram[:-1])))
        model.counts.update([[gram]])
    return losses


def stepped_losses(data: bytes) -> list[float]:
    state, losses = KT(256).start(), []
    for symbol in data:
        losses.append(-math.log2(state.probability(symbol)))
        state.update(symbol)
    return losses


def recurrence(k: int, n: int) -> float:
    """Kontkanen and Myllymaki's O(n + k) method, with its sum over n in NumPy."""
    previous, ratio = 0.0, 1 + np.cumprod(1 - np.arange(n) / n).sum()
    for size in range(1, k):
        previous, ratio = previous + math.log2(ratio), 1 + n / size / ratio
    return previous


def pace(n: int, goal: str = ""):
    return lambda _, seconds: f"{seconds / n * 1e9:,.1f} ns a symbol{goal}"


def rate(n: int, goal: str = ""):
    return lambda bits, seconds: (
        f"{n / seconds / 1e6:.2f} M a second, {bits / n:.3f} bits each{goal}"
    )


def peak(finished, seconds) -> str:
    return f"{finished.peak_megabytes:,.0f} MB"


def scoring() -> Iterator[Race]:
    for name, order, n, target in [
        ("KT", 0, 1000, None),
        ("KT", 0, 300_000, 100),
        ("Markov order 1", 1, 300_000, None),
    ]:
        predictor = Markov(256, order) if order else KT(256)
        yield Race(
            f"log_loss, {name}, {n:,} bytes",
            partial(predictor.log_loss, text(n)),
            {"NLTK Lidstone": partial(nltk_losses, text(n), order)},
            target,
            np.allclose,
            pace(n),
        )
    yield Race(
        "Stepping from Python, KT, 20,000 bytes",
        partial(stepped_losses, text(20_000)),
        {"NLTK Lidstone": partial(nltk_losses, text(20_000), 0)},
        agree=np.allclose,
        remark=pace(20_000),
    )
    n, mixture = len(text()), Mixture([KT(256), Markov(256, 2)])
    for name, job, goal in [
        ("log_loss, KT", partial(KT(256).log_loss, text()), " (goal: 10)"),
        ("log_loss, a Mixture of two", partial(mixture.log_loss, text()), ""),
        ("code_length, KT", partial(KT(256).code_length, text()), ""),
        ("sample, KT", partial(KT(256).sample, n, rng=0), ""),
        ("regret.curve, KT", partial(regret.curve, KT(256), text()), ""),
    ]:
        yield Race(f"{name}, 4.4 MB", job, remark=pace(n, goal))
    yield Race("log_loss, NML, 300 bytes", partial(NML(256, 300).log_loss, text(300)))


def modelling() -> Iterator[Race]:
    texts = {"the Bible": text(), "1 MB of noise": np.random.default_rng(0).bytes(10**6)}
    if (alice := inputs.SHARED / "corpus/canterbury/alice29.txt").exists():
        texts["alice29.txt"] = alice.read_bytes()
    for name, data in texts.items():
        goal = " (goal: 2 M a second" + (", 2.10 bits)" if "alice" in name else ")")
        job = partial(CTW(256).code_length, data)
        yield Race(f"code_length, CTW, {name}", job, remark=rate(len(data), goal))
    coded = cache(lambda: coders.encode(text(10**6), CTW(256)))
    yield Race("decode, CTW, 1 MB", lambda: coders.decode(coded(), CTW(256)), remark=pace(10**6))
    for cls, hashed in [(KT, False), (PitmanYor, False), (GoodTuring, False), (PitmanYor, True)]:
        yield Race(
            f"code_length, {cls.__name__}, k = 2^32, the Bible's words{' hashed' * hashed}",
            partial(cls(HUGE).code_length, words(hashed)),
            remark=rate(len(words()), "" if cls is KT else " (goal: 9.0 bits)"),
        )


def scaling() -> Iterator[Race]:
    """Ten times the input should take at most 14 times as long."""
    rng, n = np.random.default_rng(0), 4_000_000
    sequences = {"the Bible": text(n), "noise": rng.bytes(n)}
    ids = {"Zipf (1.2) ids": rng.zipf(1.2, n) % HUGE, "distinct ids": rng.integers(HUGE, size=n)}
    for name, predictor, sources in [
        ("Markov order 3", Markov(256, 3), sequences),
        ("CTW", CTW(256), sequences),
        ("GoodTuring", GoodTuring(HUGE), ids),
    ]:
        for source, symbols in sources.items():
            tenth = partial(predictor.code_length, symbols[: n // 10])
            yield Race(
                f"Ten times the input, {name}, {source}",
                partial(predictor.code_length, symbols),
                remark=lambda _, seconds, tenth=tenth: (
                    f"{seconds / best_time(tenth)[0]:.1f} times as long as {n // 10:,} (goal: 14)"
                ),
            )


def blending() -> Iterator[Race]:
    heads = np.tile(np.repeat([0.1, 0.9], 500), 1000)
    tosses = np.random.default_rng(0).random(len(heads)) < heads
    source = -np.log2(np.where(tosses, heads, 1 - heads)).sum()
    yield Race(
        "Blend of two coins that switch every 500 of 1,000,000 tosses",
        partial(Blend([[0.9, 0.1], [0.1, 0.9]]).code_length, tosses),
        remark=lambda bits, _: f"{(bits - source) / len(heads):.4f} bits a toss lost (goal: 0.04)",
    )
    blend = Blend([KT(256), Markov(256, 2)])
    job = partial(coders.encode, text(5000), blend)
    yield Race("Blend of KT and Markov, encoding 5,000 bytes", job, remark=pace(5000))


def regrets() -> Iterator[Race]:
    for k, n in [(2, 100), (256, 10**6), (10**6, 10**6)]:
        peers = {"recurrence in NumPy": partial(recurrence, k, n)}
        job = partial(regret.minimax, k, n)
        yield Race(f"minimax, k = {k:,}, n = {n:,}", job, peers, agree=math.isclose)
    zipf = 1 / np.arange(1, 50_001)
    zipf /= zipf.sum()
    for name, job in {
        "minimax, k = 1e6, n = 1e9": partial(regret.minimax, 10**6, 10**9),
        "worst_case, KT, k = 256, n = 1e9": partial(regret.worst_case, KT(256), 10**9),
        "worst_case, CTW, k = 2, n = 12": partial(regret.worst_case, CTW(2), 12),
        "average, KT, k = 2, n = 1,000": partial(regret.average, KT(2), [0.9, 0.1], 1000),
        "average, KT, k = 50,000, n = 1e6": partial(regret.average, KT(50_000), zipf, 10**6),
        "minimax_average, k = 2, n = 100": partial(regret.minimax_average, 2, 100),
        "minimax_average, k = 3, n = 100": partial(regret.minimax_average, 3, 100),
        "average_regret, CTW, 1,000 trials of 1,000": partial(
            simulation.average_regret, CTW(2), [0.9, 0.1], 1000, rng=0
        ),
    }.items():
        yield Race(name, job)


def commands() -> Iterator[Race]:
    small = inputs.made_once("bible-start.txt", lambda to: to.write_bytes(text(20_000)))
    for name, arguments in {
        "regret -k 256 -n 1e6": ["regret", "-k", 256, "-n", "1e6"],
        "predict, 20 kB": ["predict", small],
        "predict, 4.4 MB": ["predict", inputs.bible()],
        "predict --as words, 40 MB": ["predict", inputs.gcide(), "--as", "words"],
    }.items():
        yield Race(f"unseen {name}", partial(unseen_command, *arguments), remark=peak)


def races() -> Iterator[Race]:
    for group in (scoring, modelling, scaling, blending, regrets, commands):
        yield from group()
