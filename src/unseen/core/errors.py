"""The errors that bad input raises."""

from collections.abc import Iterable, Mapping
from typing import Any


class InputError(ValueError):
    """The input cannot be used. The message says what was found and what to do."""


class CorruptDataError(InputError):
    """A coded stream is cut, damaged, empty, or not one of ours."""


class AmbiguousInputError(InputError):
    """The input can be read in more than one way. The message offers the likely ones.

    Attributes
    ----------
    readings : list of dict
        At most five complete sets of options for `read_samples`, likeliest first.
    """

    def __init__(self, message: str, readings: Iterable[Mapping[str, Any]] = ()) -> None:
        super().__init__(message)
        self.readings = [dict(reading) for reading in readings]
