"""The profile that the fit expects, to set beside the one that was found."""

from typing import Any

import numpy as np

from unseen.core import Table
from unseen.estimators.methods import model_for
from unseen.estimators.mixture.fit import fit_mixture


def fitted_profile(sample: Any) -> Table:
    """Return the kinds found and expected at each count that the mixture explains.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count

    Returns
    -------
    Table
        With the columns ``times``, ``kinds`` and ``fitted``. Counts that were filtered out or
        capped have no row.

    Examples
    --------
    >>> from unseen import Profile
    >>> table = fitted_profile(Profile({1: 3679, 2: 1839, 3: 613, 4: 153, 5: 31, 6: 5}))
    >>> table["kinds"][0], round(table["fitted"][0], -2)
    (3679, 3700.0)
    """
    model = model_for(sample, None, 0.95)
    survey, mixture = model.survey, fit_mixture(model.survey, model.fitted_counts)
    ensemble = mixture.ensemble
    reach = np.quantile(ensemble.reach, 0.5, weights=ensemble.weights, method="inverted_cdf")
    times = np.arange(model.fitted_counts.start, min(int(reach), int(survey.profile.times[-1]) + 1))
    fitted = mixture.chances(times.astype(np.float64)) @ mixture.kinds
    found = [survey.profile[j] for j in times.tolist()]
    return Table({"times": times, "kinds": found, "fitted": fitted})
