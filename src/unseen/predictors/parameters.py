"""Checks of the numbers that predictors are made from."""

from typing import Any

import numpy as np

from unseen.coders import Alphabet
from unseen.core import (
    Floats,
    InputError,
    as_distribution,
    as_weights,
    choose,
    in_symbol_order,
    positive_number,
    split_labels,
)

# Within these, no probability underflows and the coder's totals have room for the counts.
LEAST_ALPHA, MOST_ALPHA = 1e-100, 1e9
# A larger alphabet is mostly a loose bound on ids, of which only the low ones are in use.
_LARGEST_UNIFORM_ALPHABET = 2**16


def as_alpha(value: Any, name: str = "alpha") -> float:
    """Return `value` as the count that a prior gives to a symbol."""
    alpha = positive_number(value, name)
    if not LEAST_ALPHA <= alpha <= MOST_ALPHA:
        raise InputError(f"{name} must lie from {LEAST_ALPHA:g} to {MOST_ALPHA:g}, not {alpha:g}.")
    return alpha


def as_identities(name: str | None, alphabet_size: int) -> str:
    """Return the name of the way to share an escape among the unseen symbols."""
    if name is None:
        return "learned" if alphabet_size > _LARGEST_UNIFORM_ALPHABET else "uniform"
    return choose({way: way for way in ("uniform", "learned")}, name, "identities")


def as_source(p: Any, alphabet: Alphabet) -> Floats:
    """Return the probabilities of an i.i.d. source. Symbols that it leaves out never come."""
    labels, values = split_labels(p)
    if labels and alphabet.has_labels:
        p = np.bincount(alphabet.to_sequence(labels), as_weights(values, "p"), alphabet.size)
    p = as_distribution(in_symbol_order(p), "p")
    if len(p) > alphabet.size:
        raise InputError(f"p has {len(p):,} entries, but the alphabet only {alphabet.size:,}.")
    return p / p.cumsum()[-1]
