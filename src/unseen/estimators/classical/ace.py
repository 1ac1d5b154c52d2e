"""The abundance-based coverage estimator of richness, and its twin for incidence."""

from operator import mul

from unseen.estimators.classical.chao import bias_corrected_chao1
from unseen.estimators.classical.unseen_kinds import Unseen, delta_variance
from unseen.estimators.survey import Survey

# ACE and ICE call a kind rare up to this count.
_RARE = 10
_RARE_COUNTS = range(1, _RARE + 1)
_RARE_PAIRS = [j * (j - 1) for j in _RARE_COUNTS]


def ace(survey: Survey) -> Unseen:
    """ACE (Chao and Lee 1992), or ICE for incidence (Lee and Chao 1994).

    ICE counts the units that hold a rare kind; frequencies do not tell, so all are taken to.
    """
    found = survey.first(_RARE)
    f1, kinds = found[0], sum(found)
    items = sum(map(mul, found, _RARE_COUNTS))
    pairs = sum(map(mul, found, _RARE_PAIRS))
    if not f1:
        return Unseen(0, 0, ("No kind was seen only once, so this method finds no unseen kinds.",))
    if f1 == items:
        note = "Every rare kind was seen once, so the rare kinds have no coverage to divide by. "
        return bias_corrected_chao1(survey)._replace(
            notes=(note + "This is the bias-corrected Chao estimate instead.",)
        )
    repeats = items - f1
    inverse_coverage = items / repeats
    k = survey.units / (survey.units - 1) if survey.units else 1
    unevenness = k * kinds * inverse_coverage * pairs / (items * (items - 1))  # 1 + CV^2
    spread = max(unevenness - 1, 0)
    unseen = kinds * f1 / repeats + f1 * inverse_coverage * spread

    # The derivative of the estimate by each sum, and so by the kinds at each count.
    uneven = f1 * inverse_coverage * unevenness if spread else 0
    by_coverage = inverse_coverage * (kinds + f1 * spread) + uneven
    by_kinds = inverse_coverage - 1 + uneven / kinds
    by_items = by_coverage * (1 / items - 1 / repeats) - uneven * (1 / items + 1 / (items - 1))
    slopes = [by_kinds + j * (by_items + (j - 1) * uneven / pairs) for j in _RARE_COUNTS]
    slopes[0] += by_coverage / repeats + inverse_coverage * spread
    return Unseen(unseen, delta_variance(survey, unseen, found, slopes))
