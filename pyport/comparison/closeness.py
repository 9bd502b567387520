"""The one test of whether two numbers are close."""

import numpy as np
from numpy.typing import ArrayLike

NOISE_FLOOR = 1e-13  # against the largest number of a column


def near(python: ArrayLike, r: ArrayLike, rtol: float, margin: ArrayLike = 0.0) -> np.ndarray:
    """Where the two are within `margin`, plus `rtol` of R's size. No NaN is near anything."""
    with np.errstate(all="ignore"):
        gap = np.abs(np.subtract(python, r))
        # Nothing is near an infinite value but itself, though any part of that is infinite too.
        is_within = (gap <= np.add(margin, rtol * np.abs(r))) & (gap < np.inf)
        return np.asarray(is_within | np.equal(python, r))


def close(python: np.ndarray, r: np.ndarray, rtol: float, margin: float = 0.0) -> bool:
    """Whether two columns are near or missing throughout. This finds partners, and no verdict."""
    if python.shape != r.shape:
        return False
    sizes = np.abs(r)
    floor = NOISE_FLOOR * sizes.max(initial=0, where=sizes < np.inf)
    is_near = near(python, r, rtol, margin + floor)
    return bool(is_near.all() or (is_near | (np.isnan(python) & np.isnan(r))).all())
