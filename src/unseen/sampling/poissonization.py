"""Between samples of a fixed size and Poisson samples."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scipy import special

from unseen.core import InputError, Seed, as_sample, as_size, fraction
from unseen.sampling.subsampling import subsample


class ShortSampleError(InputError):
    """A Poisson sample came out with fewer items than were needed."""


def condition(sample: Any, n: int, *, rng: Seed = None) -> Any:
    """Turn a Poisson sample into an ordinary sample of exactly `n` items.

    Given its size, a Poisson sample is an ordinary one, and so are any `n` of its items.
    If fewer came, this raises `ShortSampleError`.

    Parameters
    ----------
    sample : Counts, Profile, mapping or list of counts
    n : int
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.

    Returns
    -------
    Counts or Profile
    """
    sample = as_sample(sample)
    if sample.n < as_size(n):
        raise ShortSampleError(
            f"The Poisson sample has {sample.n:,} items, and {n:,} are needed. "
            "Count this as a failure, or draw with a larger mean."
        )
    return subsample(sample, n, rng=rng)


@dataclass(frozen=True)
class Poissonized:
    """An algorithm for `n` items, made to run on a Poisson sample with the mean size `mean`."""

    algorithm: Callable[[Any], Any]
    n: int
    mean: float

    @property
    def shortfall(self) -> float:
        """The probability of fewer than `n` items, which adds to that of an error."""
        return float(special.gammaincc(self.n, self.mean))

    def __call__(self, sample: Any, *, rng: Seed = None) -> Any:
        """Run the algorithm on `n` of the items, or raise `ShortSampleError`."""
        return self.algorithm(condition(sample, self.n, rng=rng))


def poissonize(
    algorithm: Callable[[Any], Any], n: int, *, shortfall: float | None = None
) -> Poissonized:
    """Make an algorithm that takes a sample of exactly `n` items run on a Poisson sample.

    The sample's mean size must be ``n + 4 sqrt(n)``; or, given `shortfall`, the least mean at
    which fewer than `n` items come with that probability.

    Parameters
    ----------
    algorithm : callable
        A function of one sample.
    n : int
        The number of items that it needs.
    shortfall : float, optional
        Between 0 and 1.

    Returns
    -------
    Poissonized
        Call it with a Poisson sample whose mean size is its ``mean``.

    Examples
    --------
    >>> from unseen.sampling import draw
    >>> size = poissonize(lambda sample: sample.n, 100)
    >>> size.mean, size(draw([1, 1], size.mean, poisson=True, rng=0), rng=0)
    (140.0, 100)
    >>> round(poissonize(len, 100, shortfall=1 / 16).mean, 1)
    115.8
    """
    if not callable(algorithm):
        raise InputError(f"algorithm must be a function of a sample, not {algorithm!r}.")
    n = as_size(n, least=1)
    if shortfall is None:
        return Poissonized(algorithm, n, n + 4 * math.sqrt(n))
    mean = special.gammainccinv(n, fraction(shortfall, "shortfall"))
    return Poissonized(algorithm, n, float(mean))
