"""Pick some of a sample's items without replacement, without listing its kinds.

Each function takes ``kinds[g]`` kinds with ``items[g]`` items each, and returns a profile of
how many items of each kind were picked.
"""

import numpy as np

from unseen.core import Ints
from unseen.sampling.group_profiles import Binomial, GroupProfile, join, scatter

# Fewer items than this are quicker to pick one by one than in another round over the groups.
_FEW_ITEMS = 1024


def pick_independently(
    items: Ints, kinds: Ints, probability: float, rng: np.random.Generator
) -> GroupProfile:
    """Pick each item independently."""
    if probability <= 0.5:
        return scatter(kinds, Binomial(items, probability), rng)
    left = scatter(kinds, Binomial(items, 1 - probability), rng)
    return left._replace(times=items[left.group] - left.times)


def pick_exactly(items: Ints, kinds: Ints, size: int, rng: np.random.Generator) -> GroupProfile:
    """Pick `size` items, every such set being equally likely.

    Independent picks miss the size by about its square root. Picking that many more, or putting
    that many back, misses by the fourth root, and so on. No round favours any item.
    """
    picked = GroupProfile(np.arange(len(items)), np.zeros_like(items), kinds)
    while lacking := size - picked.n:
        pool = items[picked.group] - picked.times if lacking > 0 else picked.times
        if abs(lacking) <= _FEW_ITEMS + len(pool) // 4:
            moved = _pick_one_by_one(pool, picked.kinds, abs(lacking), rng)
        else:
            moved = pick_independently(
                pool, picked.kinds, abs(lacking) / int(pool @ picked.kinds), rng
            )
        times = picked.times[moved.group] + np.sign(lacking) * moved.times
        picked = GroupProfile(picked.group[moved.group], times, moved.kinds)
    return picked


def _pick_one_by_one(items: Ints, kinds: Ints, size: int, rng: np.random.Generator) -> GroupProfile:
    """Lay the items out kind after kind, and choose places in that row."""
    ends = np.cumsum(items * kinds)
    places = np.sort(rng.choice(ends[-1], size, replace=False, shuffle=False))
    group = np.searchsorted(ends, places, side="right")
    # A kind is known by the place of its last item.
    last = places + (ends[group] - 1 - places) % items[group]
    _, first_pick, times = np.unique(last, return_index=True, return_counts=True)
    hit = GroupProfile(group[first_pick], times, np.ones_like(times))
    missed = kinds - np.bincount(hit.group, minlength=len(kinds))
    rest = np.flatnonzero(missed)
    return join([hit, GroupProfile(rest, np.zeros_like(rest), missed[rest])])
