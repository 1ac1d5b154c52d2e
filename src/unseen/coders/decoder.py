"""Bytes back into symbols: all at once, or step by step."""

import math
from typing import Any, Literal

import numpy as np
from zlib_ng.zlib_ng import crc32

from unseen.coders.adapters import RunningModels, one_distribution, open_session
from unseen.coders.alphabet import Alphabet, Symbols
from unseen.coders.ans.interleaved import AnsDecoder
from unseen.coders.encoder import check_coder, is_one_row
from unseen.coders.errors import needs_length, other_length, wrong_symbols
from unseen.coders.frame import read_frame, read_list, symbol_checksum
from unseen.coders.model import Session, Shape
from unseen.coders.range.coder import RangeDecoder
from unseen.coders.range.short import decode_short, is_plain
from unseen.core import CorruptDataError, choose, whole_number

_DECODERS: dict[str, Any] = {"range": RangeDecoder, "ans": AnsDecoder}
# Memory is taken at once for this many symbols a byte of data. Denser data has to earn the rest.
_TRUSTED_SYMBOLS_A_BYTE = 64
_TRUSTED_SYMBOLS = 1 << 16


def decode(
    data: Any,
    model: Any,
    *,
    length: int | Shape | None = None,
    coder: Literal["range", "ans"] | None = None,
    raw: bool = False,
) -> Symbols | list[Any]:
    """Return the symbols that `encode` was given, or raise `CorruptDataError`.

    Parameters
    ----------
    data : bytes
    model : fixed model, predictor or array of probabilities
        It must give exactly the probabilities that the encoder's model gave.
    length : int or tuple, optional
        How many symbols there are, or their shape. Raw data needs it, unless the model has a
        distribution for each. Other data is refused at once if it claims another length.
    coder : {"range", "ans"}, optional
        The coder that wrote raw data. Other data names its own.
    raw : bool, default False
        Whether the data was written with ``raw=True``.

    Returns
    -------
    array or list
        An array in the shape that was encoded, of the first of uint8, int32 and int64 that holds
        the alphabet. A sequence of labels other than integers comes as a list.

    Examples
    --------
    >>> from unseen.coders import encode
    >>> letters = {"a": 5, "b": 2, "c": 1, "d": 1, "r": 2}
    >>> "".join(decode(encode("abracadabra", letters), letters))
    'abracadabra'
    """
    if coder is None and is_plain(model):
        symbols = decode_short(data, model, length, raw)
        if symbols is not None:
            return symbols
    session = open_session(model)
    if coder is not None:
        check_coder(coder, session)
    shape = session.shape if length is None else as_shape(length, session, "length")
    count = math.prod(shape) if length is not None or (raw and shape) else None
    decoder = Decoder(data, length=count, coder=coder, raw=raw)
    if (stated := decoder._frame.length) is None:
        raise needs_length()
    if not isinstance(length, tuple):
        shape = decoder._frame.shape or shape or (stated,)
    if math.prod(shape) != stated:
        raise other_length(stated, math.prod(shape))
    return decoder._pull_array(session, shape)


class Decoder:
    """Takes symbols out of a stream step by step, in the order in which they went in.

    Damage is found at once, before any symbol comes out. A model that differs from the encoder's
    is found with the last symbol at the latest, so trust the symbols only then, or after `finish`.
    For an example, see `Encoder`.

    Parameters
    ----------
    data : bytes
    length : int, optional
        How many symbols there are. Data that claims another length is refused at once.
    coder, raw
        As for `decode`.
    """

    def __init__(
        self,
        data: Any,
        *,
        length: int | None = None,
        coder: Literal["range", "ans"] | None = None,
        raw: bool = False,
    ) -> None:
        if coder is not None:
            choose(_DECODERS, coder, "coder")
        if length is not None:
            length = _as_count(length, "length")
        frame = read_frame(data, (coder or "range") if raw else None, length)
        if frame.coder == "huffman":
            raise CorruptDataError("The data is Huffman-coded. Use the decode method of its code.")
        # The components that the encoder picked from a mixture, outermost first.
        self._choices: tuple[int, ...] = ()
        payload = frame.payload
        if frame.coder == "component":
            self._choices, payload = read_list(payload)
        self._frame, self._coder = frame, _DECODERS.get(frame.coder, RangeDecoder)(payload)
        self._models = RunningModels()
        self._position = self._crc = 0
        self._fingerprints: set[int] = set()

    @property
    def remaining(self) -> int | None:
        """How many symbols are left; None for raw data of unknown length."""
        return None if self._frame.length is None else self._frame.length - self._position

    def pull(self, model: Any, count: int | Shape | None = None) -> Any:
        """Return the next symbol, or an array of the next `count`, given the encoder's model.

        Parameters
        ----------
        model : anything that `encode` takes
            Predictors learn from one pull to the next as they did in `Encoder.push`.
        count : int or tuple, optional
            How many symbols to take, or their shape. By default it is one symbol; but a model
            with an array of distributions gives an array of that shape.
        """
        can_step = self._frame.coder == "range" and self._position != self._frame.length
        if count is None and can_step and (step := one_distribution(model)):
            alphabet, tables, kind = step
            if (symbol := self._coder.decode_one(tables, kind)) is not None:
                self._record(alphabet.pack(symbol), 1, alphabet)
                return alphabet.labels[symbol - alphabet.low]
        session = self._models.open(model)
        items = self._pull_array(session, as_shape(count, session, "count"))
        return items if count is not None or session.shape else only_item(items)

    def finish(self) -> None:
        """Raise `CorruptDataError` unless all symbols are out, and they are the right ones."""
        if self._frame.length not in (None, self._position):
            raise CorruptDataError(
                f"The data holds {self._frame.length:,} symbols, and only {self._position:,} were "
                "pulled. They can be checked only all together."
            )
        if self._frame.checksum not in (None, symbol_checksum(self._crc, self._fingerprints)):
            raise wrong_symbols()
        self._coder.finish()

    def _pull_array(self, session: Session, shape: Shape) -> Any:
        count, alphabet = math.prod(shape), session.alphabet
        if self._frame.length is not None and self._position + count > self._frame.length:
            raise other_length(self._frame.length, self._position + count)
        if self._frame.coder != "range":
            session = self._as_encoded(session)
        session = session.spread_over(shape, count)
        # The array grows as symbols are really decoded, so a false count cannot claim much memory.
        trusted = _TRUSTED_SYMBOLS + _TRUSTED_SYMBOLS_A_BYTE * len(self._frame.payload)
        symbols = np.empty(min(count, trusted), alphabet.dtype)
        self._coder.decode(symbols, session)
        while (done := len(symbols)) < count:
            earlier, symbols = symbols, np.empty(min(count, 8 * done), alphabet.dtype)
            symbols[:done] = earlier
            self._coder.decode(symbols[done:], session)
        self._record(symbols, count, alphabet)
        return alphabet.to_items(symbols if len(shape) == 1 else symbols.reshape(shape))

    def _record(self, packed: Any, count: int, alphabet: Alphabet) -> None:
        self._crc = crc32(packed, self._crc)
        if alphabet.has_labels and count:
            self._fingerprints.add(alphabet.fingerprint)
        self._position += count
        if self._position == self._frame.length:
            self.finish()

    def _as_encoded(self, session: Any) -> Session:
        """Return the form of a model that the stream's encoder ran."""
        if self._frame.coder != "component" and not is_one_row(session):
            raise CorruptDataError("The data was encoded with a Categorical of one row.")
        for choice in self._choices:
            if session.is_compiled or choice >= len(session.alternatives()):
                raise CorruptDataError("The data was encoded with another model, a Mixture.")
            session = session.alternatives()[choice]
        return session.dominant_first if self._frame.coder == "dominant" else session


def as_shape(count: Any, session: Session, name: str) -> Shape:
    """Return the shape of `count` symbols. A model with just so many distributions has its own."""
    if count is None:
        return session.shape or (1,)
    if isinstance(count, tuple) and count:
        return tuple(_as_count(size, name) for size in count)
    count = _as_count(count, name)
    return session.shape if session.shape and math.prod(session.shape) == count else (count,)


def only_item(items: Any) -> Any:
    """Return the one item of a list or an array, as Python's own type."""
    return items[0] if isinstance(items, list) else items.item()


def _as_count(count: Any, name: str) -> int:
    return count if type(count) is int and count >= 0 else whole_number(count, name)
