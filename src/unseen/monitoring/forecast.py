"""How much longer a campaign will take: the estimators' forecast, put to the rule for stopping."""

import math

import numpy as np

from unseen.core import Estimate, Floats, Profile
from unseen.estimators import accumulation_curve
from unseen.monitoring.limits import Evidence

# A forecast says little beyond a thousand times the sample. The steps are 4% apart.
_GROWTHS = np.geomspace(1, 1000, 177)


def remaining_draws(
    profile: Profile, evidence: Evidence, target: float, level: float, draws: int, unit: str
) -> Estimate:
    """Forecast the draws until `evidence`, falling as the missing mass does, shows the target."""
    sizes = np.ceil(profile.n * _GROWTHS)
    curve = accumulation_curve(profile.filtered_below(1), sizes=sizes, confidence_level=level)
    missing_now = 1 - curve.coverage[0]

    def until_shown(coverage: Floats) -> float:
        falls = (1 - coverage) / missing_now if missing_now else np.ones_like(coverage)
        for growth, fall in zip(_GROWTHS[1:].tolist(), falls[1:].tolist(), strict=True):
            later = evidence._replace(
                events=evidence.events * growth * fall,
                draws=evidence.draws * growth,
                decline=evidence.decline * growth * fall,
            )
            if later.shows_below(target, level):
                return float(math.ceil(draws * (growth - 1)))
        return math.inf

    value = until_shown(curve.coverage)
    low = min(until_shown(curve.coverage_high), value, draws * (_GROWTHS[-1] - 1))
    high = max(until_shown(curve.coverage_low), value)
    notes: tuple[str, ...] = ()
    if math.isinf(value):
        value, notes = math.nan, (f"The target is not in sight of the {unit} so far.",)
    return Estimate(value, float(low), high, level, curve.method, unit, notes, curve.design)
