"""Language models beside KenLM, whose lmplz, build_binary and query must be on the PATH.

benchmarks/perplexity.py compares the models themselves.
"""

import math
import os
import re
from functools import cache, partial

import numpy as np

from benchmarks import inputs
from benchmarks.race import Race, process, unseen_command
from unseen import ngrams


def corpus():
    """5.4 million words. Three stray bytes are dropped, which only we would decode."""

    def write(path):
        path.write_text(inputs.gcide().read_text("ascii", "ignore") + "\n")

    return inputs.made_once("gcide-ascii.txt", write)


def random_words(millions):
    """Lines of 20 independent words of Zipf frequency: far more distinct n-grams than real text."""

    def write(path):
        rng, kinds = np.random.default_rng(0), 1_000_000
        words = np.array([b"%x " % (16 + rank) for rank in range(kinds)] + [b"\n"])
        cdf = np.cumsum(1 / np.arange(1, kinds + 1))
        with path.open("wb") as file:
            for _ in range(millions):
                ranks = cdf.searchsorted(rng.random((50_000, 21)) * cdf[-1])
                ranks[:, -1] = kinds
                file.write(words[ranks].tobytes().replace(b"\0", b""))

    return inputs.made_once(f"random-words-{millions}.txt", write)


def fresh(name):
    """Return a path to write. Overwriting would time the file system's flush of the old file."""
    (inputs.DATA / name).unlink(missing_ok=True)
    return inputs.DATA / name


def lmplz(to):
    return process(
        "lmplz", "-o", 5, "-S", "2G", "-T", inputs.DATA, "--text", corpus(), "--arpa", to
    )


def train(method):
    return unseen_command("lm", "train", corpus(), "--method", method, "-o", fresh("ours.arpa"))


def arpa():
    return inputs.made_once("gcide.arpa", lmplz)


def binary():
    return inputs.made_once("gcide.kenlm", lambda to: process("build_binary", arpa(), to))


def quick():
    return inputs.made_once("gcide.arrow", lambda to: ngrams.load(arpa()).save(to))


def query(text):
    printed = process("sh", "-c", 'query -v summary "$0" < "$1"', binary(), text).output
    return float(re.search(rb"including OOVs:\s(\S+)", printed)[1])


def same_header(*_):
    with (inputs.DATA / "ours.arpa").open() as ours, (inputs.DATA / "theirs.arpa").open() as theirs:
        return [next(ours) for _ in range(6)] == [next(theirs) for _ in range(6)]


def is_close(ours, theirs):
    return math.isclose(ours, theirs, rel_tol=1e-6)


def peak(finished, _):
    return f"peak {finished.peak_megabytes:.0f} MB"


def races():
    for method, target in [("kneser-ney", 3), ("fitted", 1.5)]:
        peers = {"lmplz": lambda: lmplz(fresh("theirs.arpa"))}
        name = f"`unseen lm train`, 5M words, order 5, `{method}`"
        yield Race(name, partial(train, method), peers, target, same_header, peak)
    yield Race(
        "`unseen lm convert`, 560 MB of ARPA to the quick form",
        lambda: unseen_command("lm", "convert", arpa(), fresh("ours.arrow")),
        {"build_binary": lambda: process("build_binary", arpa(), fresh("theirs.kenlm"))},
        target=2,
        agree=lambda *_: is_close(
            ngrams.load(inputs.DATA / "ours.arrow").evaluate(corpus()).perplexity, query(corpus())
        ),
        remark=peak,
    )
    line = inputs.made_once("one-line.txt", lambda to: to.write_text("the end of it\n"))
    job = partial(unseen_command, "lm", "score", quick(), line)
    yield Race("`unseen lm score`, open the quick form and score a line", job, remark=peak)
    model = cache(lambda: ngrams.load(quick()))
    yield Race(
        "`Model.evaluate`, 5M words",
        lambda: model().evaluate(corpus()).perplexity,
        {"query": lambda: query(corpus())},
        target=2,
        agree=is_close,
        remark=lambda *_: "in process; query is a whole process",
    )
    for millions in (5, 100):
        yield Race(
            f"`unseen lm train`, {millions}M random words, ARPA discarded",
            lambda n=millions: unseen_command("lm", "train", random_words(n), "-o", os.devnull),
            remark=peak,
        )
