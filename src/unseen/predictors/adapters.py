"""Plain distributions, and a user's own class, as predictors."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from unseen.coders import Alphabet, BaseModel, State, as_alphabet, is_distribution, start_own
from unseen.core import InputError
from unseen.predictors.fixed import Fixed
from unseen.predictors.predictor import Predictor


def as_predictor(model: Any, *, alphabet: Any = None) -> Predictor:
    """Give all the methods of a `Predictor` to an object with `probabilities` and `update`.

    Parameters
    ----------
    model : object, class, or distribution
        Each sequence starts from a deep copy of the object, or from ``model.start()`` if it has
        one. A class that takes no arguments will do too. A list, array or mapping of
        probabilities becomes a `Fixed`, and a predictor is returned as it is.
    alphabet : str or sequence, optional
        Labels for the object's probabilities, in their order. Its `update` is then told labels.

    Examples
    --------
    >>> class Sticky:
    ...     last = 0
    ...     def probabilities(self):
    ...         return [0.75, 0.25] if self.last == 0 else [0.25, 0.75]
    ...     def update(self, symbol):
    ...         self.last = symbol
    >>> as_predictor(Sticky()).log_loss([1, 0])
    array([2., 2.])
    """
    labels = None if alphabet is None else as_alphabet(alphabet)
    if isinstance(model, Predictor):
        if labels not in (None, model.alphabet):
            raise InputError('Give a predictor its labels when you make it, as in KT("abc").')
        return model
    if isinstance(model, type):
        if issubclass(model, BaseModel):
            raise InputError(f"Pass a predictor such as {model.__name__}(256), not its class.")
        model = model()
    if isinstance(model, BaseModel) or is_distribution(model):
        return Fixed(model, alphabet=labels)
    return Custom(model if hasattr(model, "start") else copy.deepcopy(model), labels)


def as_predictors(models: Any) -> tuple[tuple[Predictor, ...], Alphabet]:
    """Return predictors that number their symbols alike, and the alphabet that all of them serve.

    A distribution over labels is put in the others' order, and gives 0 to any label that it lacks.
    """
    is_list = isinstance(models, Iterable) and not isinstance(models, Mapping | str)
    made = list(map(as_predictor, models)) if is_list else []
    if not made:
        raise InputError("Give a list of predictors or distributions, with one or more in it.")
    labelled = [each for each in made if each.alphabet.has_labels]
    if not labelled:
        return tuple(made), min((each.alphabet for each in made), key=lambda own: own.size)
    alphabets = {each.alphabet for each in labelled if not isinstance(each, Fixed)}
    if not alphabets and len(alphabets := {each.alphabet for each in labelled}) > 1:
        alphabets = {as_alphabet({key: 0 for each in labelled for key in each.alphabet.labels})}
    alphabet = alphabets.pop()
    made = [each.over(alphabet) if isinstance(each, Fixed) else each for each in made]
    if alphabets or any(each.alphabet_size != alphabet.size for each in made):
        raise InputError("These predictors need the same labels, in the same order.")
    return tuple(made), alphabet


@dataclass(frozen=True, eq=False)
class Custom(Predictor):
    """What `as_predictor` returns for an object of the user's."""

    model: Any
    labels: Alphabet | None = None

    def __post_init__(self) -> None:
        self._set_alphabet(self.start().alphabet)

    def __repr__(self) -> str:
        return type(self.model).__name__

    def start(self) -> State:
        return start_own(self.model, self.labels, scaled=True)
