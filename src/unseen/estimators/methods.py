"""The one meaning of `method=`.

None picks the method that suits the sample's design. A name gives that method, whatever the
diagnosis would pick, and a result's `method` can be passed back. A method is either a growth model,
which serves every function, or a classical formula in the table beside one function.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from unseen.core import InputError, choose
from unseen.estimators.designs import diagnosis
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.survey import Survey

#: The growth models that need more than a profile: the order of the items, or replicates.
_BEYOND_PROFILE: Mapping[str, Callable[[Survey, float], GrowthModel]] = {
    "sequence": diagnosis.ordered_model,
    "replicates": diagnosis.group_model,
}

#: Other spellings in the field, in lower case and with hyphens.
_SPELLINGS = {
    **dict.fromkeys(["chao1", "chao2", "inext", "chao-jost", "chao-wang-jost"], "chao"),
    **dict.fromkeys(["chao1-bc", "chao2-bc", "chao1-bias-corrected"], "chao-bias-corrected"),
    **dict.fromkeys(["ichao1", "ichao2"], "ichao"),
    **dict.fromkeys(["jack1", "jackknife"], "jackknife1"),
    **dict.fromkeys(["observed", "empirical", "plugin", "mle"], "plug-in"),
    **dict.fromkeys(["good", "goods-coverage"], "good-turing"),
    "jack2": "jackknife2",
    "preseq": "rational",
    "blocks": "sequence",
}


def method_names(formulas: Collection[str] = ()) -> tuple[str, ...]:
    """Return what `method=` accepts for any sample, in a function with these `formulas`."""
    return ("mixture", "chao", *formulas)


def usual_spelling(method: Any) -> Any:
    """Return our name for a method, given any of the field's."""
    if not isinstance(method, str):
        return method
    spelt = method.lower().replace("_", "-")
    return _SPELLINGS.get(spelt, spelt)


def model_for(
    sample: Any,
    method: str | None,
    confidence_level: float,
    population_size: int | None = None,
    formulas: Collection[str] = (),
) -> GrowthModel:
    """Return the model that `method` names. For one of `formulas`, it only carries the sample."""
    name = usual_spelling(method)
    if name is not None and not (isinstance(name, str) and name in formulas):
        choose(dict.fromkeys([*method_names(formulas), *_BEYOND_PROFILE]), name, "method")
    survey = Survey(sample)
    _check_form(method, survey)
    if name is None:
        return diagnosis.default_model(survey, confidence_level, population_size)
    if name == "mixture":
        model = diagnosis.unordered_model(survey, confidence_level, population_size)
        model.mass_method = name
        return model
    if population_size is not None:
        raise InputError(f"The method {name!r} has no population_size. Use the default method.")
    if name in _BEYOND_PROFILE:
        return _BEYOND_PROFILE[name](survey, confidence_level)
    return diagnosis.classical_model(survey, confidence_level, name)


def _check_form(method: str | None, survey: Survey) -> None:
    """Refuse Chao1 for incidence and Chao2 for abundances, which would silently be the other."""
    numbered = re.match(r"i?chao([12])", method or "", re.IGNORECASE)
    if numbered and numbered[1] == "2" and not survey.units:
        raise InputError(
            f"The method {method!r} is for incidence, and this sample has abundances. Use "
            '"chao1", or count the units that hold each kind (--as incidence, or to_incidence()).'
        )
    if numbered and numbered[1] == "1" and survey.units:
        raise InputError(f'The method {method!r} is for abundances. For incidence, use "chao2".')
