"""Choose a bandwidth by leave-one-out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.ports.arguments import Floats, as_vector


@dataclass(frozen=True, eq=False)
class BandwidthChoice:
    """`errors` has the leave-one-out error of each candidate. The first lowest one wins."""

    bandwidth: float
    errors: pd.Series


def choose_bandwidth(
    x: Floats, candidates: Any, error: Callable[[Floats], float]
) -> BandwidthChoice:
    if len(x) < 2:
        raise ValueError("x has 1 sample; choosing a bandwidth by leave-one-out takes at least 2")
    if candidates is None:
        spread = float(np.sqrt(x.var(axis=0, ddof=1).sum())) or 1.0
        candidates = spread * 2 ** np.linspace(-7, 2, 28)
    widths = as_vector("candidates", candidates)
    if (widths <= 0).any():
        raise ValueError(f"candidates must be bandwidths greater than 0, not {widths.min()}")
    errors = [error(np.full(x.shape[1], width)) for width in widths]
    table = pd.Series(errors, pd.Index(widths, name="bandwidth"), name="error")
    return BandwidthChoice(float(widths[np.argmin(errors)]), table)
