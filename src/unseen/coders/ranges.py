"""The one check that symbols or parameters lie in their range."""

from typing import Any

from numpy.typing import NDArray

from unseen.kernels.binding import KernelByKind


@KernelByKind
def all_within(values: NDArray[Any], least: Any, most: Any) -> bool:
    """Whether a vector lies from `least` to `most`, which its type must hold. NaN does not."""
    # Compared in the values' own type, more of them fit a vector.
    least, most, inside = values.dtype.type(least), values.dtype.type(most), True
    for index in range(len(values)):
        inside &= (values[index] >= least) & (values[index] <= most)
    return inside
