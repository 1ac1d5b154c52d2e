"""How far one distribution is from another."""

import math
from typing import Any, Literal

import numpy as np

from unseen.core import (
    Floats,
    InputError,
    Population,
    as_weights,
    log1p_minus,
    nats_per,
    split_labels,
)


def kl_divergence(p: Any, q: Any, *, unit: Literal["bits", "nats"] = "bits") -> float:
    """Return the Kullback-Leibler divergence ``D(P || Q) = sum p log(p / q)``.

    It is the extra bits a symbol that a code made for `q` needs, on average, on a source `p`.

    Parameters
    ----------
    p, q : array, mapping or population
        Weights, which are scaled to add up to 1. Mappings are matched by label, and a label that
        one of them lacks has weight 0 there. The labels of an array are its places.
    unit : {"bits", "nats"}, default "bits"

    Returns
    -------
    float
        At least 0; infinite if `q` rules out something that `p` allows.

    Examples
    --------
    >>> round(kl_divergence([0.5, 0.5], [0.25, 0.75]), 4)
    0.2075
    >>> kl_divergence({"a": 1}, {"a": 1, "b": 3}), kl_divergence({"a": 1, "b": 3}, {"a": 1})
    (2.0, inf)
    """
    nats = nats_per(unit)
    (p_labels, p), (q_labels, q) = _read(p, "p"), _read(q, "q")
    if p_labels is None and q_labels is None:
        if len(p) != len(q):
            raise InputError(
                f"p has {len(p):,} entries and q has {len(q):,}. Give as many of each."
            )
    else:
        by_label = dict(zip(q_labels or range(len(q)), q.tolist(), strict=True))
        labels = p_labels or range(len(p))
        if (p_labels is None or q_labels is None) and by_label.keys().isdisjoint(labels):
            raise InputError("One distribution has labels and the other none. Give two mappings.")
        q = np.array([by_label.pop(label, 0.0) for label in labels] + [sum(by_label.values())])
        p = np.append(p, 0.0)
    unused, p, q = q[p == 0].sum(), p[p > 0], q[p > 0]
    if not q.all():
        return math.inf
    # Adding q - p, which sums to 0, makes every term positive. So close distributions lose nothing.
    terms = p * (np.log(p) - np.log(q)) + (q - p)
    near = np.abs(q - p) < p / 2
    excess = (q[near] - p[near]) / p[near]
    terms[near] = -p[near] * log1p_minus(excess, np.log1p(excess))
    return float(terms.sum() + unused) / nats


def _read(weights: Any, name: str) -> tuple[list[Any] | None, Floats]:
    labels, values = split_labels(weights)
    if isinstance(weights, Population) and weights.labels is not None:
        labels = list(weights.labels)
    array = as_weights(values, name, labels)
    array /= array.max()
    return labels, array / array.sum()
