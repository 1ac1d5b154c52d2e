"""The count of one kind in a subsample drawn without replacement: hypergeometric expectations.

A kind was seen `times` (a row) among `size` items or units, of which `drawn` (a column) are kept.
Time and precision do not depend on how large these are.
"""

import numpy as np
from scipy import special

from unseen.core import MAX_COUNT, Floats
from unseen.core.stirling import stirling_remainder

# Below this, a difference of log gammas loses nothing to rounding.
_STIRLING_FROM = 50

# A power of the count is averaged over this many counts, which span as many deviations each way.
_WINDOW_COUNTS = 48
_WINDOW_DEVIATIONS = 8

# A kind with this mean count in the subsample is as good as never missed.
_SURELY_PRESENT = 60

# Up to each of these mean counts, a direct sum of so many terms is good to 1e-10. Past the last,
# so is the factorial series.
_TERMS_BY_MEAN = {0.05: 7, 1: 14, 6: 29, 25: 66}

# ln x - digamma(x) is the sum of these over x, x (x + 1), ...: Gregory coefficients times r!.
_LOG_SERIES = (1 / 2, 1 / 12, 1 / 12, 19 / 120, 9 / 20, 863 / 504, 1375 / 168, 33953 / 720)


def log_chance_absent(times: Floats, drawn: Floats, size: Floats | float) -> Floats:
    """Return ``ln C(size - times, drawn) / C(size, drawn)``, the log chance of missing a kind."""
    # The ratio is symmetric in the two, and rounding errors grow with the shorter product.
    few, many = np.minimum(times, drawn), np.maximum(times, drawn)
    spare = size - many - few
    possible = (few * many <= _SURELY_PRESENT * size) & (spare >= 0)
    starts = np.array([spare[possible], (size - few)[possible]]) + 1
    logs = np.full(possible.shape, -np.inf)
    missed, every = log_rising(starts, few[possible])
    logs[possible] = np.minimum(missed - every, 0)
    return logs


def log_rising(start: Floats, terms: Floats) -> Floats:
    """Return the log of ``start (start + 1) ...``, where a difference of log gammas cancels."""
    end = start + terms
    logs = (start - 0.5) * np.log1p(terms / start) + terms * (np.log(end) - 1)
    at_end, at_start = stirling_remainder(np.maximum([end, start], _STIRLING_FROM))
    logs += at_end - at_start
    small = np.minimum(start, end) < _STIRLING_FROM
    if small.any():
        logs[small] = special.gammaln(end[small]) - special.gammaln(start[small])
    return logs


def mean_log_count(times: Floats, drawn: Floats, size: float) -> Floats:
    """Return the expected log count of a kind in the subsample, given that one item of it is in."""
    logs = _by_factorial_series(times, drawn, size)
    others, others_drawn = np.broadcast_arrays(times - 1, drawn - 1)
    tiers = np.searchsorted(list(_TERMS_BY_MEAN), others * others_drawn / max(size - 1, 1))
    for tier, terms in enumerate(_TERMS_BY_MEAN.values()):
        rare = tiers == tier
        logs[rare] = _by_direct_sum(others[rare], others_drawn[rare], size - 1, terms)
    return logs


def _by_factorial_series(times: Floats, drawn: Floats, size: float) -> Floats:
    """Use that the digamma and inverse rising factorials of the count have closed means."""
    r = np.arange(len(_LOG_SERIES))
    # Past this ratio every kind is rare, and the product could overflow.
    by_drawn = _LOG_SERIES * np.minimum((size + r) / (drawn + r), MAX_COUNT).cumprod(axis=1)
    by_times = (1 / (times + r[:, None])).cumprod(axis=0)
    digammas = special.digamma(times) + (special.digamma(drawn) - special.digamma(size))
    return digammas + by_drawn @ by_times


def _by_direct_sum(times: Floats, drawn: Floats, size: float, terms: int) -> Floats:
    """Average ln(1 + count), building each chance from the one before."""
    few, many = np.minimum(times, drawn), np.maximum(times, drawn)
    spare = size - many - few
    steps = np.arange(min(terms, few.max(initial=0) + 1))[:, None]
    counts = np.maximum(-spare, 0) + steps
    ratios = np.maximum(few - counts, 0) * (many - counts) / ((counts + 1) * (spare + counts + 1))
    with np.errstate(divide="ignore"):
        log_chances = np.vstack([np.zeros_like(few), np.log(ratios[:-1]).cumsum(axis=0)])
    chances = np.exp(log_chances - log_chances.max(axis=0))
    return (chances * np.log1p(counts)).sum(axis=0) / chances.sum(axis=0)


def log_mean_power(times: Floats, drawn: Floats, size: float, power: float) -> Floats:
    """Return the log of the expected `power` of a kind's count, given that one item of it is in.

    A wide law is summed at every few counts only. It is smooth, so that loses next to nothing.
    """
    few, many = np.minimum(times, drawn) - 1, np.maximum(times, drawn) - 1
    spare, share = size - 1 - many - few, many / max(size - 1, 1)
    deviation = np.sqrt(few * share * (1 - share) * (1 - few / size))
    # A power moves the counts that matter most, by about this many deviations.
    centre = few * share + deviation * min(max(power, 0), _WINDOW_DEVIATIONS) / 2
    stride = np.floor(1 + 2 * _WINDOW_DEVIATIONS * deviation / (_WINDOW_COUNTS - 8))
    start = np.clip(np.floor(centre - stride * _WINDOW_COUNTS / 2), np.maximum(-spare, 0), few)
    steps = stride * np.arange(_WINDOW_COUNTS)[:, None, None]
    possible, steps = steps <= few - start, np.minimum(steps, few - start)
    start, few, many, spare = (np.broadcast_to(x, steps.shape) for x in (start, few, many, spare))
    logs = sum(log_rising(np.maximum(top - start - steps, 0) + 1, steps) for top in (few, many))
    logs -= log_rising(start + 1, steps) + log_rising(np.maximum(spare + start, 0) + 1, steps)
    logs = np.where(possible, logs, -np.inf)
    logs -= logs.max(axis=0)
    powers = logs + power * np.log1p(start + steps)
    return special.logsumexp(powers, axis=0) - special.logsumexp(logs, axis=0)
