"""What a field calls its kinds and items, for sentences, tables and plots."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from unseen.core.text import printable

# Fields that count these report a sample's coverage; the others report what it lacks.
_COUNTED_WITH_COVERAGE = {"species", "asvs", "otus", "taxa", "genera", "clones", "clonotypes"}
_ORDER_NAMES: dict[float, str] = {1: ", Shannon", 2: ", Simpson"}
_NAMES_SHOWN = 5
_GENERAL_WORD = re.compile(r"\b(?:[Kk]inds|[Ii]tems)\b")


class Words(NamedTuple):
    """Two plurals, such as species and individuals.

    Examples
    --------
    >>> Words("ASVs", "reads").hill(2)
    'effective ASVs (q = 2, Simpson)'
    >>> Words("words", "words").hill(0)
    'distinct words'
    """

    kinds: str = "kinds"
    items: str = "items"
    #: What sizes count, if not items: the "units" of incidence, or the "reads" that hold k-mers.
    clumps: str = ""

    @classmethod
    def of(cls, samples: Iterable[Any]) -> "Words":
        """Return the words that suit all these samples."""
        return cls.shared(map(cls.of_one, samples))

    @classmethod
    def of_one(cls, sample: Any) -> "Words":
        """Return the words of one sample."""
        clumps = "units" if hasattr(sample, "units") else "reads" if sample.recording.reads else ""
        return cls(sample.origin.kinds, sample.origin.items, clumps)

    @classmethod
    def shared(cls, several: Iterable["Words"]) -> "Words":
        """Return the words that all have in common, and general ones for the rest."""
        used: list[set[Any]] = list(map(set, zip(*several, strict=True)))
        pairs = zip(used, cls(), strict=False)
        common: list[Any] = [own.pop() if len(own) == 1 else general for own, general in pairs]
        return cls(*common)

    @property
    def distinct(self) -> str:
        """The kinds, where they could be taken for the items."""
        return f"distinct {self.kinds}" if self.kinds == self.items else self.kinds

    @property
    def of_kinds(self) -> str:
        """What some items are, before "that this sample lacks"."""
        return "ones" if self.kinds == self.items else f"of {self.kinds}"

    @property
    def finds(self) -> str:
        """What a sample's `n` counts."""
        return "incidences" if self.in_units else self.items

    @property
    def effort(self) -> str:
        """What a sample's size counts."""
        return self.clumps or self.items

    @property
    def in_units(self) -> bool:
        """Whether the samples are incidence."""
        return self.clumps == "units"

    @property
    def prefer_coverage(self) -> bool:
        """Whether the field speaks of coverage, and not of the missing mass."""
        return self.kinds.lower() in _COUNTED_WITH_COVERAGE or self.items == "individuals"

    @property
    def have_duplicates(self) -> bool:
        """Whether the field calls an item of a known kind a duplicate, as sequencing does."""
        return self.kinds in ("molecules", "sequences")

    def hill(self, q: float) -> str:
        """Name what the Hill number of order `q` counts."""
        name = f"effective {self.kinds} (q = {q:g}{_ORDER_NAMES.get(q, '')})"
        return name if q else self.distinct

    def translate(self, text: str) -> str:
        """Put these words for "kinds" and "items" in a note."""
        own = {"kinds": self.kinds, "items": self.finds}
        own |= {general.title(): capital(word) for general, word in own.items()}
        return _GENERAL_WORD.sub(lambda match: own[match[0]], text)

    def translate_all(self, notes: Iterable[str]) -> list[str]:
        """Translate each of these notes once."""
        return list(map(self.translate, dict.fromkeys(notes)))


def capital(text: str) -> str:
    """Start with a capital, and keep those of "ASVs"."""
    return text[:1].upper() + text[1:]


def plural(number: int, noun: str) -> str:
    """Write a number with a noun whose plural takes an s."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[Any], most: int = _NAMES_SHOWN) -> str:
    """Join names as in a sentence; of many, the first few.

    >>> listed("abc"), listed("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    shown = [printable(str(name)) for name in names]
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
