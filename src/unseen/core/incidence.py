"""Samples that record in how many sampling units each kind was found."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from unseen.core.arrays import Ints
from unseen.core.checks import whole_number
from unseen.core.counts import Counts
from unseen.core.errors import InputError
from unseen.core.origin import Origin
from unseen.core.profile import Profile
from unseen.core.recording import Recorded


class UnitTotals(NamedTuple):
    """For each sampling unit, how many kinds it has, and how many of those no other unit has."""

    finds: Ints
    uniques: Ints

    @classmethod
    def from_finds(cls, unit: Ints, kind: Ints, units: int) -> Self:
        """Total a list of finds, in which no pair of `unit` and `kind` occurs twice."""
        unique = np.bincount(kind)[kind] == 1
        return cls(np.bincount(unit, minlength=units), np.bincount(unit[unique], minlength=units))


class Incidence(Recorded):
    """In how many of `units` plots, traps or documents each kind was found.

    Parameters
    ----------
    frequencies : mapping of label to int, or Profile
        The number of units in which each kind was found.
    units : int
        How many units were searched, the empty ones included.
    unit_totals : UnitTotals, optional
        `from_units` and the readers fill it in.
    origin : Origin, optional
        How the sample was read, and the words for its items. It never changes an estimate.

    Attributes
    ----------
    profile : Profile
        ``profile[j]`` kinds were found in exactly j units.
    counts : Counts or None
        The same by label, if labels were given.
    unit_totals : UnitTotals or None
        Where the units themselves are known. Intervals then allow for the spread between them.

    Examples
    --------
    >>> ants = Incidence({"Atta": 4, "Eciton": 2, "Pheidole": 1}, units=4)
    >>> ants.n, ants.distinct, ants.units
    (7, 3, 4)
    """

    def __init__(
        self,
        frequencies: Profile | Mapping[Any, int],
        units: int,
        *,
        unit_totals: UnitTotals | None = None,
        origin: Origin | None = None,
    ) -> None:
        found = frequencies if isinstance(frequencies, Profile | Counts) else Counts(frequencies)
        self.units = whole_number(units, "units", least=1)
        self.counts = found if isinstance(found, Counts) else None
        self.profile: Profile = found.profile
        self.origin = origin or found.origin
        self.recording = found.recording
        self.unit_totals = unit_totals
        if self.distinct and self.profile.times[-1] > self.units:
            kind = "A kind" if self.counts is None else repr(self.counts.most_common(1)[0][0])
            raise InputError(
                f"{kind} was found in {self.profile.times[-1]} units, but there are only "
                f"{self.units}. Check the number of units, and that these are not abundances."
            )

    @classmethod
    def from_units(cls, units: Iterable[Iterable[Hashable]] | Mapping[Any, Any]) -> "Incidence":
        """Count incidence from the kinds of each unit: a set, a list, or counts by label.

        Parameters
        ----------
        units : iterable of collections, or mapping of name to collection
            An empty unit counts as effort.

        Examples
        --------
        >>> Incidence.from_units([{"Atta"}, ["Atta", "Eciton", "Eciton"], set()])
        Incidence(Counts({'Atta': 2, 'Eciton': 1}), units=3)
        """
        listed = units.values() if isinstance(units, Mapping) else units
        kinds_by_unit = [_kinds_of(unit) for unit in listed]
        found = Counter(kind for kinds in kinds_by_unit for kind in kinds)
        finds = [len(kinds) for kinds in kinds_by_unit]
        uniques = [sum(found[kind] == 1 for kind in kinds) for kinds in kinds_by_unit]
        totals = UnitTotals(np.array(finds), np.array(uniques))
        return Incidence(found, len(kinds_by_unit), unit_totals=totals)

    @property
    def n(self) -> int:
        """The number of incidences: finds of one kind in one unit."""
        return self.profile.n

    @property
    def distinct(self) -> int:
        """The number of kinds."""
        return self.profile.distinct

    @property
    def _frequencies(self) -> Counts | Profile:
        return self.profile if self.counts is None else self.counts

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Incidence):
            return NotImplemented
        return (self.units, self._frequencies) == (other.units, other._frequencies)

    def __repr__(self) -> str:
        return f"Incidence({self._frequencies!r}, units={self.units})"


def _kinds_of(unit: Any) -> list[Any]:
    if isinstance(unit, str | bytes) or not np.iterable(unit):
        raise InputError(
            f"Each unit must be a set or list of the kinds found in it, not {unit!r:.40}. "
            "For the number of units that hold each kind, use Incidence(frequencies, units)."
        )
    return list(Counts(unit) if isinstance(unit, Mapping) else dict.fromkeys(unit))
