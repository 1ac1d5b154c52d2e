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
from unseen.estimators.mixture.grid import chao_rate


class _Window(NamedTuple):
    bins: int
    #: The counts are weighed as if they came from at most this many kinds.
    most_kinds: float
    log_prior: float = 0


# The shapes lie on a grid, so none fits a huge sample within its noise; capping the kinds keeps
# the near misses. A loose window asks only for the rough shape, and wins where a hump or a kink
# spoils every close fit. The correction then restores the precision.
# The loose windows' priors are empirical: low enough that they win only where the others fail.
_WINDOWS = (
    *(_Window(bins, most_kinds=100_000) for bins in (4, 6, 8, 11, 16)),
    _Window(8, most_kinds=200, log_prior=-1),
    _Window(16, most_kinds=200, log_prior=-6),
)

# A few singletons cannot tell a tail's length, and its endless forms would swamp the mean. So a
# model's prior falls as a power of the unseen kinds that it has for each singleton. The power is
# this over the root of the singletons, and so fades as they grow many. Empirical.
_TAIL_PENALTY = 0.8

# A model that expects almost nothing in its window would be scaled up by rounding errors.
_LEAST_LOG_TOTAL = -100
_RULED_OUT = -1e30

# Origins reach down to this log rate, which is 1 in 1,800 samples; or to this much below the log
# rate that Chao gives the unseen kinds, where the sample is sparser still. Both are empirical.
_LOWEST_USUAL_ORIGIN = -7.5
_BELOW_CHAO_RATE = 2

# A peak with this curvature has a deviation of half the step between origins.
_SHARP_CURVATURE = 4
# Lower peaks than the best so many have no weight to speak of.
_REFINED_PEAKS = 96

# So many models stand for the posterior's mean, and for its spread. Those that lie this far below
# the best would never be picked.
_FOR_MEAN = 192
_FOR_SPREAD = 64
_NEGLIGIBLE_NATS = 10

# A wide window can win by bending a family round a hump, and then misjudges the rare end. The
# narrowest window cannot, so its models get this share of the say in the spread. Empirical.
_NARROW_SHARE = 0.25
_NARROW_FOR_SPREAD = 16
_SPREAD_WEIGHTS = np.repeat(
    [(1 - _NARROW_SHARE) / _FOR_SPREAD, _NARROW_SHARE / _NARROW_FOR_SPREAD],
    [_FOR_SPREAD, _NARROW_FOR_SPREAD],
)


class Ensemble(NamedTuple):
    """The posterior over models."""

    #: By window: its posterior weight, the first count past it, and how many of the sample's kinds
    #: lie in it; and its part of the expected kinds at each rate, so that the rows sum to the mean.
    weights: Floats
    reach: Ints
    explained: Floats
    kinds: Floats


class Spread(NamedTuple):
    """A few dozen models that stand for the doubt in the posterior."""

    weights: Floats
    #: The expected kinds, by model and rate.
    kinds: Floats


class _Tables(NamedTuple):
    """What can be worked out before the sample is seen."""

    units: int | None
    #: By window: which bins it holds, the first count past it, and its cap on the kinds.
    members: Floats
    reach: Ints
    most_kinds: Floats
    #: By origin and shape: the log kinds in each bin, in each window, and unseen for each
    #: singleton; then ones. One product with these scores every model.
    logs: Floats
    #: By window, origin and shape.
    log_priors: Floats


def average_models(binned: Floats, bins: range, units: int | None) -> tuple[Ensemble, Spread]:
    """Find the models that explain `binned`, the kinds in each bin, of which `bins` are fitted."""
    tables = _tables(bins, units)
    explained = tables.members @ binned
    tempering = tables.most_kinds / np.maximum(explained, tables.most_kinds)
    found = tables.members * binned * tempering[:, None]
    log_weights = _log_weights(found, tables, _origins_allowed(binned), singletons=binned[0])
    offsets = _refine_peaks(log_weights, found, tables)
    likely = _likely_models(log_weights.ravel())
    for_mean, for_spread = (_quantiles(*likely, count) for count in (_FOR_MEAN, _FOR_SPREAD))
    narrow = _quantiles(*_likely_models(log_weights[0].ravel()), _NARROW_FOR_SPREAD)
    models, places = np.unique(np.concatenate([for_mean, for_spread, narrow]), return_inverse=True)
    window, origin, shape = np.unravel_index(models, log_weights.shape)
    kinds, _ = _one_kind_in_window(tables, window, origin + offsets[window, shape], shape)
    kinds *= explained[window, None]

    in_mean = np.bincount(places[:_FOR_MEAN], minlength=len(models)) / _FOR_MEAN
    by_window = (window == np.arange(len(_WINDOWS))[:, None]) * in_mean
    ensemble = Ensemble(by_window.sum(axis=1), tables.reach, explained, by_window @ kinds)
    return ensemble, Spread(_SPREAD_WEIGHTS, kinds[places[_FOR_MEAN:]])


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
    log_tails = np.log1p(candidates.unseen_kinds() / in_bins[0])
    logs = np.concatenate([np.log(in_bins), log_totals, [log_tails, np.ones_like(log_tails)]])
    return _Tables(units, members, BIN_EDGES[stops], most_kinds, logs, log_priors)


def _origins_allowed(binned: Floats) -> int:
    """Rule out origins far below the rates that the sample hints at; they inflate the entropy."""
    log_chao_rate = np.log(chao_rate(binned[0], binned[1]))
    lowest = min(_LOWEST_USUAL_ORIGIN, log_chao_rate - _BELOW_CHAO_RATE)
    return int(np.count_nonzero(lowest <= ORIGINS))


def _log_weights(found: Floats, tables: _Tables, origins: int, singletons: float) -> Floats:
    """Score each window, origin and shape against a model with a parameter for every bin."""
    totals = found.sum(axis=1)
    shares = np.where(found > 0, found, 1) / np.where(totals > 0, totals, 1)[:, None]
    # The rival's log evidence is its best fit, less Occam's factor for each of its parameters.
    saved = (tables.members * (1 + np.log1p(found) / 2) - found * np.log(shares)).sum(axis=1)
    logs = tables.logs[:, :origins].reshape(len(tables.logs), -1)
    # Singletons that a filter cut say nothing of the tail, and neither does their absence.
    penalty = tables.members[:, 0] * _TAIL_PENALTY / np.sqrt(singletons + 1)
    log_weights = np.column_stack([found, -np.diag(totals), -penalty, saved]) @ logs
    log_weights = log_weights.reshape(len(found), origins, -1)
    log_weights += tables.log_priors[:, :origins]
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


def _likely_models(log_weights: Floats) -> tuple[Ints, Floats]:
    """Return the models that are not negligible, and the running sum of their weights."""
    best = log_weights.max()
    likely = np.flatnonzero(log_weights > best - _NEGLIGIBLE_NATS)
    return likely, np.exp(log_weights[likely] - best).cumsum()


def _quantiles(models: Ints, cumulative: Floats, count: int) -> Ints:
    """Pick models at evenly spaced quantiles of their weights: a sample with no chance in it."""
    return models[cumulative.searchsorted((np.arange(count) + 0.5) * (cumulative[-1] / count))]
