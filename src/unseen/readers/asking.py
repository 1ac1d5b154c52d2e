"""Where several readings fit, offer them: each tried, ready to paste, and with what it gives."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import TYPE_CHECKING

from unseen.core import AmbiguousInputError, Incidence, InputError
from unseen.core.words import plural
from unseen.readers.options import Doubt, Options, Reading, spell_options

if TYPE_CHECKING:
    from unseen.readers.build.counted import Counted

#: Reads the start of the input, and says whether that was all of it.
Trial = Callable[[Options], tuple["Counted", bool]]

_MOST_READINGS = 5
_MOST_TRIALS = 16
# A reading may raise a further doubt, of whose readings so many take its place.
_FURTHER_READINGS = 2
# These say what the caller wants back, not how the input is read.
_NOT_OF_READING = ("labels", "head", "progress")


def question(intro: str, readings: list[Reading], options: Options, trial: Trial) -> InputError:
    """Make the error that offers the readings which work. Each adds to `options`."""
    trials = _Trials(options, trial)
    offered: dict[str, tuple[Reading, str]] = {}
    for reading, outcome in trials.run(readings):
        offered.setdefault(spell_options(dict(sorted(reading.items()))), (reading, outcome))
        if len(offered) == _MOST_READINGS:
            break
    if not offered:
        return InputError(f"{intro}\n{trials.failure or 'Name its --column, or its --counts.'}")
    lines = [intro, "Add one of these:"]
    for number, (reading, outcome) in enumerate(offered.values(), 1):
        lines += [f"  {number}. {spell_options(reading)}", f"     {outcome}"]
    given = {
        field.name: value
        for field in fields(options)
        if (value := getattr(options, field.name)) is not field.default
        and field.name not in _NOT_OF_READING
    }
    if options.metadata is not None:
        given["metadata"] = options.metadata.source
    message = "\n".join(lines + [trials.failure] * bool(trials.failure))
    return AmbiguousInputError(message, [given | reading for reading, _ in offered.values()])


class _Trials:
    def __init__(self, options: Options, trial: Trial) -> None:
        self._options, self._trial = replace(options, labels=True, progress=None), trial
        self._count = 0
        #: Why the likeliest reading, or that as a matrix, cannot be offered; if it cannot.
        self.failure = ""

    def run(
        self, readings: list[Reading], earlier: Reading | None = None
    ) -> Iterator[tuple[Reading, str]]:
        """Yield the readings that work, each with its outcome."""
        for place, own in enumerate(readings):
            reading = (earlier or {}) | own
            options = replace(self._options, **reading)
            is_overruling = self._options.as_ not in (None, options.as_) or (
                "column" in own and self._options.samples
            )
            if is_overruling or options.conflict() or self._count >= _MOST_TRIALS:
                continue
            self._count += 1
            try:
                yield reading, _outcome(*self._trial(options))
            except Doubt as doubt:
                further = [more for more in doubt.readings if more.keys() - reading.keys()]
                yield from self.run(further[:_FURTHER_READINGS], reading)
            except InputError as error:
                if (not place or "samples" in own) and not self.failure:
                    self.failure = f"With {spell_options(reading)} it fails: {error}"


def _outcome(counted: "Counted", is_whole: bool) -> str:
    """Write "50 samples, 225 kinds, 21,457 items"."""
    samples = counted.samples()
    labelled = [getattr(s, "counts", None) if isinstance(s, Incidence) else s for s in samples]
    kinds = sum(sample.distinct for sample in samples)
    if len(samples) > 1 and all(hasattr(sample, "labels") for sample in labelled):
        kinds = len({label for sample in labelled for label in sample.labels})  # type: ignore[union-attr]
    items = sum(sample.n for sample in samples)
    parts = [plural(len(samples), "sample"), plural(kinds, "kind"), plural(items, "item")]
    if len(samples) == 1 and isinstance(samples[0], Incidence):
        parts[::2] = plural(samples[0].units, "unit"), plural(items, "find")
    return ", ".join(parts) + ("" if is_whole else " in its first rows")
