"""What is known of how a sample's counts were recorded. Unlike its origin, it changes estimates."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from unseen.core.checks import whole_number

#: Filters keep kinds from a count of 2 or a little more. Past this one, too little of the rare end
#: is left to say anything of what was cut.
HIGHEST_FILTER = 32


@dataclass(frozen=True)
class Recording:
    """Facts that the counts alone may not show. The estimators' diagnosis starts from them."""

    #: The user's word that kinds with a lower count were cut; 1 says that none were.
    filtered_below: int | None = None
    #: The kinds seen 1, 2, ... times, summed over the `table_samples` that were read together.
    #: A filter is applied to a whole table, and only the whole may show it.
    table_profile: tuple[int, ...] = ()
    table_samples: int = 1
    #: Counts from this one up are not those of single kinds: "capped" ones stand for all higher
    #: counts too, and "averaged" ones keep only their total.
    inexact_from: int | None = None
    inexact: Literal["capped", "averaged"] = "capped"
    #: Whether the order of the items is to be "judged" from the items, is "stated" by the user to
    #: go on even if it looks sorted, or was "lost" in a sum with a sample that had none.
    order: Literal["judged", "stated", "lost"] = "judged"
    #: The number of reads, where the items are k-mers: those of one read come together.
    reads: int | None = None


class Recorded:
    """The part of every sample that holds its `Recording`."""

    recording = Recording()

    def filtered_below(self, count: int) -> Self:
        """Return the same sample, marked as having lost its kinds seen fewer than `count` times.

        The estimators then restore those kinds from the other counts, and estimate for the sample
        before the filter. What was seen does not change.

        Parameters
        ----------
        count : int
            The lowest count that the filter kept, up to 32. A `count` of 1 says that nothing was
            lost, however few rare kinds there are.
        """
        count = whole_number(count, "filtered_below", least=1, most=HIGHEST_FILTER)
        return self.with_recording(replace(self.recording, filtered_below=count))

    def in_sequence(self) -> Self:
        """Return the same sample, marked as one whose order goes on even if it looks sorted."""
        return self.with_recording(replace(self.recording, order="stated"))

    def with_recording(self, recording: Recording) -> Self:
        """Return the same sample under another recording. The two share their arrays."""
        state: dict[str, Any] = vars(self) | {"recording": recording}
        if "profile" in state:
            state["profile"] = state["profile"].with_recording(recording)
        made = object.__new__(type(self))
        vars(made).update(state)
        return made
