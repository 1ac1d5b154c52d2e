"""Weigh every candidate population by how well it explains the rare counts.

A *model* is a shape, an origin and a *window*: the bins that it claims to explain. Real
populations follow no family over all counts, so narrow windows compete with wide ones.
"""

import functools
from typing import NamedTuple

import numpy as np

from unseen.core import Floats, Ints
from unseen.estimators.mixture import candidates
from unseen.estimators.mixture.candidates import BIN_EDGES, ORIGINS


class _Window(NamedTuple):
    bins: int
    #: The counts are weighed as if they came from at most this many kinds.
    most_kinds: float
    log_prior: float = 0


# The shapes lie on a grid, so none fits a huge sample within its noise; capping the kinds keeps
# the near misses. A loose window asks only for the rough shape, and wins where a hump or a kink
# spoils every close fit. The correction then restores the precision.
_WINDOWS = (
    *(_Window(bins, most_kinds=100_000) for bins in (4, 6, 8, 11, 16)),
    _Window(8, most_kinds=200, log_prior=-1),
    _Window(16, most_kinds=200, log_prior=-6),
)

# A model that expects almost nothing in its window would be scaled up by rounding errors.
_LEAST_LOG_TOTAL = -100
_RULED_OUT = -1e30

# A peak with this curvature has a deviation of half the step between origins.
_SHARP_CURVATURE = 4
_REFINED_PEAKS = 128

# So many models stand for the posterior. Those this far below the best would never be picked.
_REPRESENTATIVES = 256
_NEGLIGIBLE_NATS = 12

# A wide window can win by bending a family round a hump, and then misjudges the rare end. The
# narrowest window cannot, so its models get this share of the say in the variance. Empirical.
_NARROW_SHARE = 0.25
_NARROW_REPRESENTATIVES = 32


class Ensemble(NamedTuple):
    """A few hundred models that stand for the posterior."""

    #: The weight of each model in the mean, and in the variance.
    weights: Floats
    variance_weights: Floats
    #: The expected kinds, by model and rate.
    kinds: Floats
    #: How many of the sample's kinds lie in each model's window.
    explained: Floats
    #: The first count past each model's window.
    reach: Ints


class _Tables(NamedTuple):
    """What can be worked out before the sample is seen."""

    units: int | None
    #: By window: which bins it holds, the first count past it, and its cap on the kinds.
    members: Floats
    reach: Ints
    most_kinds: Floats
    #: The log kinds in each bin and then in each window; by origin and shape.
    logs: Floats
    #: By window, origin and shape.
    log_priors: Floats


def average_models(binned: Floats, bins: range, units: int | None) -> Ensemble:
    """Find the models that explain `binned`, the kinds in each bin, of which `bins` are sound."""
    tables = _tables(bins, units)
    explained = tables.members @ binned
    tempering = tables.most_kinds / np.maximum(explained, tables.most_kinds)
    found = tables.members * binned * tempering[:, None]
    log_weights = _log_weights(found, tables, _origins_allowed(binned))
    offsets = _refine_peaks(log_weights, found, tables)
    likely, weights = _representatives(log_weights.ravel(), _REPRESENTATIVES)
    narrow, narrow_weights = _representatives(log_weights[0].ravel(), _NARROW_REPRESENTATIVES)
    window, origin, shape = np.unravel_index(np.append(likely, narrow), log_weights.shape)
    kinds, _ = _one_kind_in_window(tables, window, origin + offsets[window, shape], shape)
    return Ensemble(
        np.append(weights, np.zeros_like(narrow_weights)),
        np.append((1 - _NARROW_SHARE) * weights, _NARROW_SHARE * narrow_weights),
        kinds * explained[window, None],
        explained[window],
        tables.reach[window],
    )


@functools.lru_cache(maxsize=4)
def _tables(bins: range, units: int | None) -> _Tables:
    lengths, most_kinds, window_priors = np.array(_WINDOWS).T
    stops = np.minimum(bins.start + lengths.astype(int), bins.stop)
    in_bins = candidates.kinds_in_bins(units)
    index = np.arange(len(in_bins))
    members = ((index >= bins.start) & (index < stops[:, None])).astype(np.float64)
    log_totals = np.log(np.tensordot(members, in_bins, 1))
    log_priors = window_priors[:, None, None] + candidates.log_priors(units is not None)
    log_priors = np.where(log_totals > _LEAST_LOG_TOTAL, log_priors, _RULED_OUT)
    logs = np.concatenate([np.log(in_bins), log_totals])
    return _Tables(units, members, BIN_EDGES[stops], most_kinds, logs, log_priors)


def _origins_allowed(binned: Floats) -> int:
    """Rule out origins far below the rates that the sample hints at; they inflate the entropy."""
    lowest = min(-7.5, np.log((2 * binned[1] + 1) / (binned[0] + 1)) - 2)
    return int(np.count_nonzero(lowest <= ORIGINS))


def _log_weights(found: Floats, tables: _Tables, origins: int) -> Floats:
    """Score each window, origin and shape against a model with a parameter for every bin."""
    totals = found.sum(axis=1)
    shares = np.where(found > 0, found, 1) / np.where(totals > 0, totals, 1)[:, None]
    saved = (tables.members * (1 + np.log1p(found) / 2) - found * np.log(shares)).sum(axis=1)
    logs = tables.logs[:, :origins].reshape(len(tables.logs), -1)
    log_weights = (np.hstack([found, -np.diag(totals)]) @ logs).reshape(len(found), origins, -1)
    log_weights += tables.log_priors[:, :origins]
    log_weights += saved[:, None, None]
    return log_weights


def _refine_peaks(log_weights: Floats, found: Floats, tables: _Tables) -> Floats:
    """Credit the best shapes with a peak of weight so sharp that it falls between two origins.

    A parabola through three origins gives its place and width. Its area replaces their weights,
    and its offset from the middle one is returned, by window and shape.
    """
    middle = np.clip(log_weights.argmax(axis=1), 1, log_weights.shape[1] - 2)
    three = np.take_along_axis(log_weights, middle[:, None] + np.array([[-1], [0], [1]]), axis=1)
    before, at, after = np.moveaxis(three, 1, 0)
    curvature, slope = 2 * at - before - after, (after - before) / 2
    sharp = curvature > np.maximum(_SHARP_CURVATURE, 2 * np.abs(slope))
    sharp &= three.min(axis=1) > _RULED_OUT / 2
    heights = at[sharp] + slope[sharp] ** 2 / (2 * curvature[sharp])
    window, shape = peaks = tuple(np.argwhere(sharp)[np.argsort(-heights)[:_REFINED_PEAKS]].T)
    origin, offsets = middle[peaks], np.zeros_like(at)
    offsets[peaks] = slope[peaks] / curvature[peaks]

    # The parabola's own height can be far off, so the likelihood is taken afresh.
    _, shares = _one_kind_in_window(tables, window, origin + offsets[peaks], shape)
    in_bins, in_windows = np.split(tables.logs, [found.shape[1]])
    on_grid = in_bins[:, origin, shape] - in_windows[window, origin, shape]
    gain = (found[window] * (np.log(shares) - on_grid.T)).sum(axis=1)
    log_weights[window, origin, shape] += gain + np.log(2 * np.pi / curvature[peaks]) / 2
    log_weights[window, origin - 1, shape] = log_weights[window, origin + 1, shape] = _RULED_OUT
    return offsets


def _one_kind_in_window(
    tables: _Tables, window: Ints, origin: Floats, shape: Ints
) -> tuple[Floats, Floats]:
    """Return each model's kinds by rate and by bin, scaled so that its window holds one."""
    by_rate = candidates.densities(shape, origin)
    by_bin = candidates.into_bins(by_rate, tables.units)
    totals = (by_bin * tables.members[window]).sum(axis=1, keepdims=True)
    return by_rate / totals, by_bin / totals


def _representatives(log_weights: Floats, count: int) -> tuple[Ints, Floats]:
    """Pick the models at evenly spaced quantiles of the weights: a sample with no chance in it."""
    best = log_weights.max()
    likely = np.flatnonzero(log_weights > best - _NEGLIGIBLE_NATS)
    cumulative = np.exp(log_weights[likely] - best).cumsum()
    quantiles = (np.arange(count) + 0.5) * (cumulative[-1] / count)
    picked, times = np.unique(cumulative.searchsorted(quantiles), return_counts=True)
    return likely[picked], times / count
