"""The codeword lengths of an optimal prefix code. Stored streams depend on how ties are broken."""

from typing import Any

import numpy as np

from unseen.core import Floats, InputError, Ints
from unseen.kernels.compile import kernel


def optimal_lengths(weights: Floats, max_length: int | None) -> Ints:
    """Return a length for each weight: 0 for a weight of 0, and else at least 1."""
    used = weights.nonzero()[0]
    # Of two equal weights, the later never gets the shorter codeword.
    order = used[(-weights[used]).argsort(kind="stable")][::-1]
    if max_length is not None and max_length < (least := (len(used) - 1).bit_length()):
        raise InputError(
            f"{len(used):,} symbols do not fit in codewords of {max_length} bits. "
            f"Set max_length to {least} or more."
        )
    ascending = weights[order]
    sorted_lengths = _huffman(ascending)
    if max_length is not None and sorted_lengths[0] > max_length:
        sorted_lengths = _package_merge(ascending, max_length)
    lengths = np.zeros(len(weights), np.int64)
    lengths[order] = sorted_lengths
    return lengths


def _huffman(ascending: Floats) -> Ints:
    leaves = len(ascending)
    if leaves == 1:
        return np.ones(1, np.int64)
    weights = np.empty(2 * leaves - 1)
    weights[:leaves], weights[leaves:] = ascending, np.inf
    depths = np.zeros(len(weights), np.int64)
    _grow_tree(weights, np.empty_like(depths), depths)
    return depths[:leaves]


@kernel
def _grow_tree(weights: Floats, parents: Ints, depths: Ints) -> None:
    """Join the two lightest trees until one is left (Huffman 1952).

    The nodes are the leaves, then the joins. Joins are made in ascending order too, so the lightest
    tree is at the head of one of two queues (van Leeuwen 1976).
    """
    leaves = (len(weights) + 1) // 2
    next_leaf, next_join = 0, leaves
    for join in range(leaves, len(weights)):
        weight = 0.0
        for _ in range(2):
            if next_leaf < leaves and weights[next_leaf] <= weights[next_join]:
                child, next_leaf = next_leaf, next_leaf + 1
            else:
                child, next_join = next_join, next_join + 1
            parents[child] = join
            weight += weights[child]
        weights[join] = weight
    for node in range(len(weights) - 2, -1, -1):
        depths[node] = depths[parents[node]] + 1


def _package_merge(ascending: Floats, max_length: int) -> Ints:
    """Solve the length-limited problem (Larmore and Hirschberg 1990).

    Each level lists the leaves merged with the pairs of the level below. The lightest 2k - 2
    entries of the top level are chosen, and a leaf's length is how often it is part of them.
    """
    leaves = len(ascending)
    is_leaf, lengths = np.zeros((max_length, 2 * leaves), bool), np.zeros(leaves, np.int64)
    _merge_levels(ascending, np.empty(2 * leaves), np.empty(leaves), is_leaf)
    _count_choices(is_leaf, lengths)
    return lengths


@kernel
def _merge_levels(ascending: Floats, entries: Floats, packages: Floats, is_leaf: Any) -> None:
    pairs = 0
    for level in range(len(is_leaf)):
        packages[pairs] = np.inf
        leaf = package = 0
        for entry in range(len(ascending) + pairs):
            if leaf < len(ascending) and ascending[leaf] <= packages[package]:
                entries[entry], is_leaf[level, entry], leaf = ascending[leaf], True, leaf + 1
            else:
                entries[entry], package = packages[package], package + 1
        pairs = (len(ascending) + pairs) // 2
        for pair in range(pairs):
            packages[pair] = entries[2 * pair] + entries[2 * pair + 1]


@kernel
def _count_choices(is_leaf: Any, lengths: Ints) -> None:
    chosen = 2 * len(lengths) - 2
    for level in range(len(is_leaf) - 1, -1, -1):
        chosen_leaves = 0
        for entry in range(chosen):
            chosen_leaves += is_leaf[level, entry]
        for leaf in range(chosen_leaves):
            lengths[leaf] += 1
        chosen = 2 * (chosen - chosen_leaves)
