"""What a model must offer to the coders, on the Python side."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, TypeAlias

from unseen.coders.alphabet import Alphabet
from unseen.core import InputError

Shape: TypeAlias = tuple[int, ...]

#: Between batches Python sees Ctrl-C, and a decoder that has run out of bytes stops.
BATCH_SYMBOLS = 1 << 18


class Session:
    """A model part of the way through a message: a fixed model, or a predictor's state."""

    alphabet: Alphabet
    #: The shape of its array of distributions; () if it has one, or makes them as it goes.
    shape: Shape = ()
    #: Whether `reserve` gives tables. If not, it is a `State` that is asked for a row at a time.
    is_compiled = True
    #: Equal for sessions whose tables and symbols have the same compiled types; None if unknown.
    kind: Hashable = None

    def spread_over(self, shape: Shape, searches: int = 0) -> "Session":
        """Return the session for an array of this shape. A decoder says how much it will search."""
        return self

    def reserve(self, wanted: int) -> tuple[Any, int]:
        """Return tables that implement `code_symbol`, and how many symbols they have room for.

        That is between 1 and `wanted`. The caller codes all of them before it asks again, so this
        is the place to grow a table. What is coded must not depend on how a sequence is cut up.
        """
        raise NotImplementedError

    def refusal(self) -> InputError:
        """Explain why a kernel refused to code a symbol with these tables."""
        return InputError(
            "The model's weights add up to more than coders.MAX_TOTAL, which is 2^48, so they "
            "cannot be coded. Use a lighter prior, or code the message in parts."
        )


class BaseModel:
    """A rule for probabilities that never changes: a fixed model, or a predictor."""

    alphabet_size: int
    #: ``alphabet.labels`` lists the symbols in the order of their probabilities.
    alphabet: Alphabet

    def session(self) -> Session:
        """Return what a coder runs, at the start of a message."""
        raise NotImplementedError


def is_distribution(model: Any) -> bool:
    """Whether `model` is plain probabilities: an array, a list or a mapping."""
    is_table = hasattr(model, "__array__") or isinstance(model, list | tuple | range | Mapping)
    methods = (getattr(model, name, None) for name in ("start", "probabilities"))
    return is_table and not any(map(callable, methods))


def batches(session: Session, length: int) -> Iterator[tuple[Any, slice]]:
    """Cut `length` symbols into spans, each with the tables that have room for it."""
    done = 0
    while done < length:
        tables, granted = session.reserve(min(length - done, BATCH_SYMBOLS))
        yield tables, slice(done, done + granted)
        done += granted
