"""Leave one block out: Good-Turing's idea, with whole blocks in the place of single items.

The items of a block whose kind lies in no other block are *confined*: they are what the other
blocks lack. So their share estimates the missing mass, whatever ties the items of a block together.
A block is a stretch of a text, a sampling unit, or a replicate.
"""

import numpy as np
from scipy import special

from unseen.core import Floats, Ints


def confined_share(confined: Ints | Floats, sizes: Ints | Floats) -> tuple[float, float]:
    """Return the share of all items that are `confined`, and its variance.

    Both arguments hold a number of items for each of two or more blocks. The variance is that of a
    ratio estimator.
    """
    blocks, n = len(sizes), float(np.sum(sizes, dtype=np.float64))
    share = float(np.sum(confined, dtype=np.float64)) / n
    residuals = (confined - share * sizes) / n
    return share, float(residuals @ residuals) * blocks / (blocks - 1)


def student_score(blocks: int, z: float) -> float:
    """Return what takes the place of the normal score `z` for a variance from so few blocks."""
    return float(-special.stdtrit(float(blocks - 1), special.ndtr(-z)))
