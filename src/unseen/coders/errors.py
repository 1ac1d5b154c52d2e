"""What every decoder says of bytes that do not fit its model."""

from unseen.core import CorruptDataError, InputError

_CAUSES = (
    "Either it is cut or damaged, or this model does not give exactly the probabilities "
    "that the encoder's did."
)


def ends_early() -> CorruptDataError:
    return CorruptDataError(f"The data ends before its last symbol. {_CAUSES}")


def ends_wrongly() -> CorruptDataError:
    return CorruptDataError(f"The data does not end where its symbols do. {_CAUSES}")


def wrong_symbols() -> CorruptDataError:
    return CorruptDataError(
        "The decoded symbols do not match their checksum. This model does not give exactly the "
        "probabilities that the encoder's did."
    )


def other_length(stated: int, wanted: int) -> CorruptDataError:
    return CorruptDataError(f"The data holds {stated:,} symbols, not {wanted:,}.")


def needs_length() -> InputError:
    return InputError("Raw data does not say how many symbols it holds. Pass length=.")
