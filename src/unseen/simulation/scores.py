"""How well answers match the truth, with Monte Carlo standard errors."""

import math
from typing import Any, NamedTuple

import numpy as np

from unseen.core import Floats, InputError


class Outcomes(NamedTuple):
    """The truth and an estimator's answer in each trial. NaN stands for no answer."""

    truth: Floats
    value: Floats
    low: Floats
    high: Floats


def score(truth: Any, value: Any, low: Any = math.nan, high: Any = math.nan) -> dict[str, Any]:
    """Return bias, RMSE and interval coverage over trials, each with its standard error.

    Trials whose value is NaN are left out, and counted as ``failures``.

    Parameters
    ----------
    truth, value : float or array_like
        The true value and the answer in each trial.
    low, high : float or array_like, optional
        The limits of each interval.

    Returns
    -------
    dict
        The columns of a row of `risk`, from ``truth`` to ``failures``.

    Examples
    --------
    >>> scores = score(truth=10, value=[9, 13], low=[8, 11], high=[12, 15])
    >>> scores["bias"], scores["rmse"] ** 2 > 4.99, scores["coverage"], scores["width"]
    (1.0, True, 0.5, 4.0)
    """
    try:
        columns = np.array(np.broadcast_arrays(truth, value, low, high), np.float64).reshape(4, -1)
    except (TypeError, ValueError):
        raise InputError("Truths, values and limits must be numbers, one for each trial.") from None
    answered = ~np.isnan(columns[1])
    truth, value, low, high = columns[:, answered]
    bounded = ~(np.isnan(low) | np.isnan(high))
    with np.errstate(invalid="ignore", over="ignore"):  # an estimator may answer infinity
        bias, bias_se = _mean(value - truth)
        mse, mse_se = _mean((value - truth) ** 2)
        coverage, coverage_se = _mean(((low <= truth) & (truth <= high))[bounded])
        widths = (high - low)[bounded]
    return {
        "truth": _mean(columns[0])[0],
        "bias": bias,
        "bias_se": bias_se,
        "rmse": math.sqrt(mse),
        "rmse_se": mse_se / (2 * math.sqrt(mse)) if mse else mse_se,  # the delta method
        "coverage": coverage,
        "coverage_se": coverage_se,
        "width": float(np.median(widths)) if len(widths) else math.nan,
        "failures": int((~answered).sum()),
    }


def _mean(values: Any) -> tuple[float, float]:
    """Return the mean and its standard error, or NaN where there are too few values."""
    trials = len(values)
    mean = float(values.mean()) if trials else math.nan
    return mean, float(values.std(ddof=1)) / math.sqrt(trials) if trials > 1 else math.nan
