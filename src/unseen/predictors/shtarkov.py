"""Shtarkov's sum: the best i.i.d. expert's probability, added up over all sequences.

For k symbols and length n it is ``sum_j C(n, j) (k-1) k ... (k+j-2) / n^j``. The rising products
are the moments of a gamma variable X of shape k - 1, so the sum is exactly ``E[(1 + X/n)^n]``. Over
``ln X`` that integrand is one smooth bell, on which the trapezoid rule converges geometrically: a
few hundred points give double precision, whatever k and n are.
"""

import math

import numpy as np

from unseen.core import log1p_minus, stirling_remainder

# In standard deviations from the peak. The left tail is only exponential, so it is the longer.
_STEP = 1 / 8
_NODES = np.arange(-64, 16, _STEP)


def shtarkov_bits(alphabet_size: int, n: int) -> float:
    """Return the base-2 logarithm of the sum."""
    if alphabet_size == 1 or n <= 1:
        return n * math.log2(alphabet_size)
    shape = float(alphabet_size - 1)
    # The integrand peaks at X = shape + lead.
    lead = 2 * n / (1 + math.sqrt(1 + 4 * n / shape))
    share, odds = lead / n, (shape + lead) / n
    gain = -log1p_minus(-share, -math.log1p(odds))
    log_peak = shape * math.log1p(lead / shape) + n * gain - stirling_remainder(shape)

    deviation = 1 / math.sqrt(shape + n * share**2)
    log_ratio = deviation * _NODES
    growth = np.expm1(log_ratio)
    log_bell = shape * log1p_minus(growth, log_ratio)
    log_bell += n * log1p_minus(share * growth, np.log1p(share * growth))
    area = np.exp(log_bell).sum() * _STEP * deviation * math.sqrt(shape / math.tau)
    return float(log_peak + math.log(area)) / math.log(2)
