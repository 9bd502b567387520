"""Confidence levels and R's names for their bounds."""

from decimal import Decimal

from pyport.ports.arguments import as_number


def tail_probabilities(level: float) -> tuple[float, float]:
    if not 0 < as_number("level", level) < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}")
    lower = (1 - level) / 2
    return lower, 1 - lower


def bound_names(level: float) -> list[str]:
    """Such as "2.5 %" and "97.5 %": the decimals that show both to three significant digits."""
    percents = [100 * tail for tail in tail_probabilities(level)]
    decimals = max(0, *(-int(Decimal(f"{p:.3g}").as_tuple().exponent) for p in percents))
    return [f"{percent:.{decimals}f} %" for percent in percents]
