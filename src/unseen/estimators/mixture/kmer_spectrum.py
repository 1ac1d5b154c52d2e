"""The rates of k-mers, as genomes and sequencing errors make them.

True k-mers lie in a few log-normal *peaks*: a genome's depth, its repeats, other organisms. A wrong
base turns one into any of its 3 k neighbours, so each peak has a shadow of errors at far lower
rates. Smooth families put kinds into the gap between the two, and forecast several times too many
second sightings. The posterior is drawn by tempered sequential Monte Carlo (Del Moral et al. 2006).
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from unseen.core import Floats, Profile

_LOG_STEP = 0.05
_LOG_RATES = np.arange(-18, 14, _LOG_STEP)
RATES = np.exp(_LOG_RATES)
# The lowest count of each bin. The last bin is open.
_BINS = np.unique(np.round(np.append(np.arange(1, 8), np.geomspace(8, 2**16, 19))))
# The deviations that a peak may have, in log rate, and the chance that its depth is even.
_WIDTHS = np.geomspace(0.025, 2.5, 22)
_EVEN_CHANCE = 0.25

# Each peak after the first is absent, or takes up to this share of the true k-mers.
_SIDE_SHARES = np.array([0.5, 0.3])
_ABSENT_CHANCE = 0.7
_PEAKS = 1 + len(_SIDE_SHARES)
_LOWEST_PEAK = np.log(0.003)
# Wrong bases per k-mer: from as good as none to those of noisy long reads.
_LOG_ERRORS = np.log([0.0001, 3])
# An error is one of about 75 neighbours, and favours some. Unevenness widens the shadow.
_LOG_NEIGHBOURS = np.log([20, 110])
_MOST_UNEVENNESS = 1.5
# A log rate that is as good as none, with room in the grid for a peak around it.
_NEVER_AGAIN = -12
_PARAMETERS = 3 * _PEAKS + 2

# A bin may miss the model by this share times its count, with the tails of Student's t.
_MISFIT, _MOST_MISFIT, _DEGREES = 0.005, 0.5, 6
_PARTICLES, _MOVES, _KEPT_SHARE = 512, 12, 0.6


class _Peaks(NamedTuple):
    """For each particle (rows) and peak or shadow: its share of all k-mers, and where it lies."""

    shares: Floats
    #: A fractional index into `RATES`, and a whole one into `_WIDTHS`.
    places: Floats
    widths: np.ndarray


def draw_spectra(profile: Profile, per_read: float) -> Floats:
    """Return posterior draws (rows) of the number of kinds at each of `RATES`."""
    bins = _BINS.searchsorted(profile.times, "right") - 1
    found = np.bincount(bins, profile.kinds, len(_BINS)) / per_read
    highest = float(np.log(min(profile.times[-1], _BINS[-1])))
    return _draw_shares(tuple(found), profile.n / per_read, highest) * (profile.n / RATES)


@functools.lru_cache(maxsize=8)
def _draw_shares(found: tuple[float, ...], reads: float, highest: float) -> Floats:
    """The k-mers of a read come together, so the likelihood counts kinds in whole reads."""
    misfit = np.minimum(_MISFIT * _BINS, _MOST_MISFIT)

    def stabilised(kinds: Floats) -> Floats:
        """Give unit variance to a count whose variance is ``mean + (misfit mean)^2``."""
        return 2 / misfit * np.arcsinh(misfit * np.sqrt(kinds + 3 / 8))

    def log_likelihood(points: Floats) -> Floats:
        misses = stabilised(reads * _kinds_per_item(_peaks(points, highest))) - observed
        return -(_DEGREES + 1) / 2 * np.log1p(misses**2 / _DEGREES).sum(axis=1)

    observed = stabilised(np.array(found))
    shares, places, widths = _peaks(_sample_posterior(log_likelihood), highest)
    nearest = np.rint(places).astype(int)
    return np.einsum("pc,pcr->pr", shares, _bells()[widths, nearest])


def _peaks(points: Floats, highest: float) -> _Peaks:
    """Turn points of the unit cube, on which the prior is uniform, into peaks and shadows."""
    places, widths, sides, (errors, neighbours, unevenness) = np.split(
        points.T, np.cumsum([_PEAKS, _PEAKS, _PEAKS - 1])
    )
    sides = _SIDE_SHARES[:, None] * np.interp(sides, [_ABSENT_CHANCE, 1], [0, 1]) ** 2
    shares = np.vstack([1 - sides.sum(axis=0), sides])
    log_rates = np.interp(places, [0, 1], [_LOWEST_PEAK, highest + 1])
    deviations = np.exp(np.interp(widths, [_EVEN_CHANCE, 1], np.log(_WIDTHS[[0, -1]])))
    log_errors = np.interp(errors, [0, 1], _LOG_ERRORS)
    shadow_rates = log_rates + log_errors - np.interp(neighbours, [0, 1], _LOG_NEIGHBOURS)
    shadow_deviations = np.hypot(deviations, _MOST_UNEVENNESS * unevenness)
    # Errors are Poisson. K-mers with two or more never recur, and so lie at the lowest rate.
    none, one = np.exp(-np.exp(log_errors)), np.exp(log_errors - np.exp(log_errors))
    lowest = np.full_like(none, _NEVER_AGAIN)
    all_rates = np.vstack([log_rates, shadow_rates, lowest]).T.clip(_NEVER_AGAIN, _LOG_RATES[-2])
    all_deviations = np.vstack([deviations, shadow_deviations, np.zeros_like(none)]).T
    return _Peaks(
        np.vstack([none * shares, one * shares, 1 - none - one]).T,
        (all_rates - _LOG_RATES[0]) / _LOG_STEP,
        _WIDTHS[:-1].searchsorted(all_deviations),
    )


def _kinds_per_item(peaks: _Peaks) -> Floats:
    """Return the expected kinds in each bin, interpolating between the peaks of the table."""
    below, table = peaks.places.astype(int), _bin_table()
    above = peaks.shares * (peaks.places - below)
    lower = (peaks.shares - above)[:, None] @ table[peaks.widths, below]
    return (lower + above[:, None] @ table[peaks.widths, below + 1])[:, 0]


@functools.cache
def _bells() -> Floats:
    """Return the share at each rate (last axis) of a peak of each width and centre."""
    distances = np.arange(1 - len(RATES), len(RATES)) * _LOG_STEP
    bells = np.exp(-0.5 * (distances / _WIDTHS[:, None]) ** 2)
    bells /= bells.sum(axis=1, keepdims=True)
    return np.lib.stride_tricks.sliding_window_view(bells, len(RATES), axis=1)[:, ::-1]


@functools.cache
def _bin_table() -> Floats:
    reached = special.gammainc(_BINS, RATES[:, None])
    per_item = -np.diff(reached, append=0) / RATES[:, None]
    return np.array([np.ascontiguousarray(bells) @ per_item for bells in _bells()])


def _sample_posterior(log_likelihood: Callable[[Floats], Floats]) -> Floats:
    """Raise the likelihood's power from 0 to 1, resampling and moving the particles each step."""
    rng = np.random.default_rng(0)
    points = rng.random((_PARTICLES, _PARAMETERS))
    fits, power = log_likelihood(points), 0.0
    while power < 1:
        steps = (1 - power) * np.geomspace(1e-6, 1, 60)
        weights = special.softmax(steps[:, None] * fits, axis=1)
        effective_sizes = 1 / (weights**2).sum(axis=1)
        step = max(int(np.sum(effective_sizes > _KEPT_SHARE * _PARTICLES)) - 1, 0)
        power = 1 if step == len(steps) - 1 else power + steps[step]
        kept = weights[step].cumsum()[:-1].searchsorted((np.arange(_PARTICLES) + 0.5) / _PARTICLES)
        points, fits = points[kept], fits[kept]
        for _ in range(_MOVES):
            # Differential evolution (ter Braak 2006), in some of the parameters at a time.
            one, other = points[rng.integers(_PARTICLES, size=(2, _PARTICLES))]
            moved = rng.random(points.shape) < rng.random((_PARTICLES, 1))
            scale = 10 ** rng.uniform(-1.5, 0, (_PARTICLES, 1))
            proposed = (
                points + moved * scale * (one - other + rng.normal(0, 0.01, points.shape))
            ) % 1
            proposed_fits = log_likelihood(proposed)
            accepted = power * (proposed_fits - fits) > -rng.exponential(size=_PARTICLES)
            points[accepted], fits[accepted] = proposed[accepted], proposed_fits[accepted]
    return points
