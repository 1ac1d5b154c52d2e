"""A small coverage-guided fuzzer of parsers in Python's library: a real source that drifts."""

import email.headerregistry
import html.parser
import pickle
import random
import re._parser
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from benchmarks.inputs import made_once

_LONGEST_INPUT = 24

# Each parser, and the characters that mean something to it.
_PARSERS: dict[str, tuple[Callable[[str], object], str]] = {
    "re": (re._parser.parse, r"()[]{}?*+|^$\.-,:=!<>#Pabdwxi012 "),
    "html": (lambda text: html.parser.HTMLParser().feed(text), "<>/!-?&#;=\"'[] \nabx1"),
    "email": (lambda text: _HEADERS("To", text), '<>@.,;:"()[]\\=? abq1'),
}
_HEADERS = email.headerregistry.HeaderRegistry()


def fuzzing_runs(parser: str, runs: int) -> list[frozenset[int]]:
    """Return the branches of each run. An input that takes a new one is kept, and mutated."""

    def write(path):
        with warnings.catch_warnings(action="ignore"):
            path.write_bytes(pickle.dumps(_fuzz(*_PARSERS[parser], runs)))

    return pickle.loads(made_once(f"fuzzed_{parser}_{runs}.pickle", write).read_bytes())


def _fuzz(parse: Callable[[str], object], alphabet: str, runs: int) -> list[frozenset[int]]:
    rng, corpus, known, log = random.Random(0), ["a"], set(), []
    for _ in range(runs):
        text = rng.choice(corpus)
        for _ in range(rng.randint(1, 3)):
            place = rng.randint(0, len(text))
            text = text[:place] + rng.choice(["", *alphabet]) + text[place + rng.randint(0, 1) :]
        branches = _branches(parse, text[:_LONGEST_INPUT])
        if not branches <= known:
            known |= branches
            corpus.append(text[:_LONGEST_INPUT])
        log.append(branches)
    return log


def _branches(parse: Callable[[str], object], text: str) -> frozenset[int]:
    """Return the pairs of lines that ran one after the other."""
    lines = [0]

    def trace(frame, event, argument):
        lines.append(frame.f_lineno)
        return trace

    sys.settrace(trace)
    with suppress(Exception):
        parse(text)
    sys.settrace(None)
    return frozenset(a * 10_000 + b for a, b in pairwise(lines) if a and b)
