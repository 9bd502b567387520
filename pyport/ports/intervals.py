"""Confidence levels and R's names for their bounds."""

import math
from decimal import Decimal

from scipy import special

from pyport.ports.arguments import as_number


def tail_probabilities(level: float) -> tuple[float, float]:
    if not 0 < as_number("level", level) < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}")
    lower = (1 - level) / 2
    return lower, 1 - lower


def t_quantile(level: float, df: int) -> float:
    """How many standard errors an interval reaches to each side."""
    tail = tail_probabilities(level)[0]
    if df == 0:
        return math.nan
    t = special.stdtrit(df, tail)
    # Before 1.17, scipy stops its search at ten digits. One step of Newton's finds the rest.
    density = (1 + t * t / df) ** (-(df + 1) / 2) / (math.sqrt(df) * special.beta(0.5, df / 2))
    return float((special.stdtr(df, t) - tail) / density - t)


def bound_names(level: float) -> list[str]:
    """Such as "2.5 %" and "97.5 %": the decimals that show both to three significant digits."""
    percents = [100 * tail for tail in tail_probabilities(level)]
    decimals = max(0, *(-int(Decimal(f"{p:.3g}").as_tuple().exponent) for p in percents))
    return [f"{percent:.{decimals}f} %" for percent in percents]
