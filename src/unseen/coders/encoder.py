"""Symbols into bytes: all at once, or step by step."""

from typing import Any, Literal

import numpy as np
from zlib_ng.zlib_ng import crc32

from unseen.coders.adapters import RunningModels, one_distribution, open_session
from unseen.coders.alphabet import Alphabet, Symbols
from unseen.coders.ans.interleaved import encode_ans
from unseen.coders.frame import symbol_checksum, write_frame, write_numbers
from unseen.coders.model import Session
from unseen.coders.models.categorical import Categorical
from unseen.coders.range.coder import RangeEncoder
from unseen.coders.range.short import LONG_MESSAGE, encode_short, is_plain
from unseen.coders.state import State, to_bits
from unseen.core import InputError, choose

_NEEDS_ONE_ROW = {"range": False, "ans": True}


def encode(
    symbols: Any, model: Any, *, coder: Literal["range", "ans"] | None = None, raw: bool = False
) -> bytes:
    """Compress symbols with a model, to within a few bytes of their information content.

    Parameters
    ----------
    symbols : bytes, sequence or array
        Integers, in an array of any shape; or labels, if the model has them.
    model : fixed model, predictor or array of probabilities
        A predictor is one of `unseen.predictors`, or your own object with ``probabilities()`` and
        ``update(symbol)``. It is left unchanged. The decoder needs the same model.
    coder : {"range", "ans"}, optional
        The range coder serves every model, and rANS a `Categorical` of one row. By default the
        faster is used, and a `Mixture` names its best component and codes with that.
    raw : bool, default False
        Leave out the length and the checksums, 10 to 14 bytes. Then `decode` needs the length,
        the default coder is "range", and damage or a different model may go unnoticed.

    Returns
    -------
    bytes
        The stream. Equal symbols and probabilities give equal bytes on every processor.

    See Also
    --------
    Encoder, Stack : Code step by step, with a different model at each step.

    Examples
    --------
    >>> from unseen.coders import Categorical, decode
    >>> model = Categorical([0.5, 0.25, 0.25])
    >>> encode([1, 0, 0, 2], model, raw=True).hex()
    '8c'
    >>> decode(encode([1, 0, 0, 2], model), model)
    array([1, 0, 0, 2], dtype=uint8)
    """
    if coder is None and is_plain(model) and (data := encode_short(symbols, model, raw)):
        return data
    session = open_session(model)
    if coder is not None:
        check_coder(coder, session)
    array = session.alphabet.to_symbols(symbols)
    flat, shape = array.ravel(), array.shape
    chosen = coder or ("range" if raw else _best_coder(session, len(flat)))
    payload = _PAYLOADS[chosen](flat, session.spread_over(shape))
    if raw:
        return b"".join(payload)
    checksum = symbol_checksum(crc32(flat), {session.alphabet.fingerprint if len(flat) else 0})
    is_usual_shape = shape == session.shape if session.shape else len(shape) == 1
    return write_frame(chosen, len(flat), payload, checksum, None if is_usual_shape else shape)


class Encoder:
    """Builds one stream step by step, with any model at each step.

    A `Decoder` pulls the symbols back in the same order, given the same models. The bytes do not
    depend on how the symbols are grouped into pushes.

    Parameters
    ----------
    raw : bool, default False
        Leave out the length and the checksums, as for `encode`.

    Examples
    --------
    >>> from unseen.coders import Decoder, Gaussian
    >>> encoder = Encoder()
    >>> encoder.push(1, [0.75, 0.25])
    >>> round(encoder.bits, 6)
    2.0
    >>> encoder.push([-3, 4], Gaussian(0, 5, low=-50, high=50))
    >>> decoder = Decoder(encoder.finish())
    >>> decoder.pull([0.75, 0.25]), decoder.pull(Gaussian(0, 5, low=-50, high=50), 2)
    (1, array([-3,  4], dtype=int32))
    """

    def __init__(self, *, raw: bool = False) -> None:
        self._raw, self._coder, self._models = raw, RangeEncoder(), RunningModels()
        self._length = self._crc = 0
        self._fingerprints: set[int] = set()
        self._is_broken = False

    @property
    def bits(self) -> float:
        """The information pushed so far, in bits. Raw data takes at most one byte more."""
        return self._coder.bits

    def push(self, symbols: Any, model: Any) -> None:
        """Append one symbol, or an array of them.

        Parameters
        ----------
        symbols : int, label, bytes, sequence or array
        model : anything that `encode` takes
            A predictor goes on learning from one push to the next, in a copy that the encoder
            keeps. But once you change your own object, so that it gives other probabilities,
            every push takes it exactly as it is at that moment.
        """
        if step := one_distribution(model):
            alphabet, tables, kind = step
            symbol = alphabet.find(symbols)
            if symbol is not None and self._coder.encode_one(symbol, tables, kind):
                self._record(alphabet.pack(symbol), 1, alphabet)
                return
        session = self._models.open(model)
        array = session.alphabet.to_symbols(one_or_many(symbols, session), self._length)
        running = session.spread_over(array.shape)
        was_broken, self._is_broken = self._is_broken, True
        self._coder.encode(array.ravel(), running)
        self._is_broken = was_broken
        if array.size:
            self._record(array, array.size, session.alphabet)

    def finish(self) -> bytes:
        """Return the stream of all symbols so far. More may be pushed afterwards."""
        if self._is_broken:
            raise InputError("A push failed part of the way, so this stream is lost. Start anew.")
        payload = self._coder.finish()
        checksum = symbol_checksum(self._crc, self._fingerprints)
        return payload if self._raw else write_frame("range", self._length, [payload], checksum)

    def _record(self, packed: Any, count: int, alphabet: Alphabet) -> None:
        self._crc = crc32(packed, self._crc)
        self._length += count
        if alphabet.has_labels:
            self._fingerprints.add(alphabet.fingerprint)


def one_or_many(items: Any, session: Session) -> Any:
    """Wrap a single item in a list, and return several as they are."""
    if session.alphabet.find(items) is None and np.iterable(items):
        return items
    return [items.item() if getattr(items, "ndim", None) == 0 else items]


def check_coder(coder: str, session: Session) -> None:
    if choose(_NEEDS_ONE_ROW, coder, "coder") and not is_one_row(session):
        raise InputError('rANS serves only a Categorical of one row. Use coder="range".')


def is_one_row(session: Session) -> bool:
    return isinstance(session, Categorical) and not session.shape


def _best_coder(session: Any, length: int) -> str:
    if not session.is_compiled and session.alternatives():
        return "component"
    if length < LONG_MESSAGE or not is_one_row(session):
        return "range"
    if session.has_dominant_symbol(length):
        return "dominant"
    return "ans" if length >= LONG_MESSAGE + session.alphabet.size // 2 else "range"


def _range_payload(symbols: Symbols, session: Session) -> list[Any]:
    coder = RangeEncoder()
    coder.encode(symbols, session)
    return [coder.finish()]


def _component_payload(symbols: Symbols, state: State) -> list[Any]:
    """Name a mixture's best component and code with that: as short, and at compiled speed."""
    choices = []
    while components := state.alternatives():
        lengths = [to_bits(each.copy().advance_over(symbols)).sum() for each in components]
        choices.append(int(np.round(lengths).argmin()))  # rounded, so no last digit can decide
        state = components[choices[-1]]
    return [write_numbers([len(choices), *choices]), *_range_payload(symbols, state)]


_PAYLOADS: dict[str, Any] = {
    "range": _range_payload,
    "ans": encode_ans,
    "component": _component_payload,
    "dominant": lambda symbols, model: _range_payload(symbols, model.dominant_first),
}
