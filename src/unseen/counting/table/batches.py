"""The forms in which a stretch of items comes to be counted."""

from typing import Any, NamedTuple

import numpy as np

from unseen.core import Ints
from unseen.counting.table.tokens import Tokens


class Weighted(NamedTuple):
    """Tokens that each stand for a positive number of items. Positions still count tokens."""

    tokens: Tokens
    weights: Ints


class Coded(NamedTuple):
    """Item i is token ``codes[i]``. The tokens need not be distinct, nor all be used."""

    tokens: Tokens
    codes: np.ndarray[Any, Any]


#: Tokens, or an array of integers.
Batch = Tokens | Weighted | Coded | np.ndarray[Any, Any]


def batch_size(batch: Batch) -> int:
    match batch:
        case Weighted(_, items) | Coded(_, items) | Tokens(_, _, items):
            return len(items)
    return len(batch)


def item_at(batch: Batch, index: int) -> bytes | int:
    match batch:
        case Weighted(tokens, _) | (Tokens() as tokens):
            return tokens.token(index)
        case Coded(tokens, codes):
            return tokens.token(codes[index])
    return batch.item(index)


def first_items(batch: Batch, size: int) -> Batch:
    match batch:
        case Tokens():
            return batch.first(size)
        case Weighted(tokens, weights):
            return Weighted(tokens.first(size), weights[:size])
        case Coded(tokens, codes):
            return Coded(tokens, codes[:size])
    return batch[:size]
