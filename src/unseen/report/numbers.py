"""Numbers as a reader wants them."""

import math
from collections.abc import Callable, Iterable

Show = Callable[[float], str]

_SMALLEST_P = 1e-4


def amount(value: float) -> str:
    """Write a number of kinds or items.

    >>> [amount(value) for value in (0.0432, 7.0, 12.34, 1234.5)]
    ['0.043', '7', '12.3', '1,234']
    """
    if math.isinf(value):
        return "out of reach"
    if 0 < value < 1:
        return significant(value, 2)
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}".removesuffix(".0")


def brief(value: float) -> str:
    """Write an amount for a narrow column. Counts stay exact, and large estimates are rounded.

    >>> brief(6718686), brief(6718686.4), brief(2.5e10)
    ('6,718,686', '6.72M', '25B')
    """
    for unit, suffix in (1e12, "T"), (1e9, "B"), (1e6, "M"):
        if isinstance(value, float) and unit <= value < math.inf:
            return significant(value / unit) + suffix
    return amount(value)


def significant(value: float, digits: int = 3) -> str:
    """Round to significant digits, with no exponent on large numbers."""
    value = float(f"{value:.{digits}g}")
    return f"{value:,.0f}" if value >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def percent(share: float, digits: int = 3) -> str:
    """Write a share as a percentage. One that is near the whole keeps what it lacks.

    >>> [percent(share) for share in (0.04444, 0.9285, 0.99776, 0.9999996)]
    ['4.44%', '92.8%', '99.78%', '99.99996%']
    """
    if 0.9 < share < 1:
        digits = min(max(digits, 1 - math.floor(math.log10(1 - share))), 15)
    return f"{significant(100 * share, digits)}%"


def ratio(value: float) -> str:
    """Write a ratio, or an index from 0 to 1."""
    return f"{value:.2f}" if value < 100 else f"{value:,.0f}"


def p_value(p: float) -> str:
    """Write a p-value."""
    return f"< {_SMALLEST_P:g}" if p < _SMALLEST_P else f"{p:.2g}"


def limits(low: float, high: float, show: Show = amount) -> str:
    """Write an interval, which may lack its upper limit or both."""
    if not math.isfinite(low) or math.isnan(high):
        return ""
    return f"at least {show(low)}" if math.isinf(high) else f"{show(low)} to {show(high)}"


def spread(values: Iterable[float], show: Show = amount) -> str:
    """Write the range of some numbers, or one number if they look alike."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys([show(ordered[0]), show(ordered[-1])]))
