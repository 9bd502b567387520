"""The tutorial's simulated data, drawn in its order."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyport.ports.arguments import Floats, as_count, as_vector, check_same_length
from pyport.ports.randomness import as_rng
from pyport.rng import RRandom


def simulate_line(rng: RRandom | int, n: int = 100) -> pd.DataFrame:
    """Columns `x`, `noise` and `y` = 3 + 2x + noise."""
    rng, n = as_rng(rng), as_count("n", n)
    x = rng.rnorm(n, mean=5, sd=1.5)
    noise = rng.rnorm(n, mean=0, sd=2)
    return pd.DataFrame({"x": x, "noise": noise, "y": 3 + 2 * x + noise})


def simulate_weights(rng: RRandom | int, x: Any, y: Any) -> Floats:
    """Weights that are small where y / x is high or y < 8, and raised where y > 15."""
    rng, x, y = as_rng(rng), as_vector("x", x), as_vector("y", y)
    check_same_length("y", y, "x", len(x))
    ratio = y / x
    weights = np.ones(len(x))
    for rows, low, high in [(ratio > np.median(ratio), 0, 0.1), (y > 15, 2, 3), (y < 8, 0, 0.2)]:
        weights[rows] *= rng.runif(int(rows.sum()), min=low, max=high)
    return weights


def simulate_cosine(rng: RRandom | int, n: int = 100) -> pd.DataFrame:
    """Columns `x` from -2 pi to 2 pi, `noise` and `y` = 2 cos(x) + noise."""
    x = np.linspace(-2 * math.pi, 2 * math.pi, as_count("n", n))
    noise = as_rng(rng).rnorm(len(x), mean=0, sd=0.5)
    cosine = np.array([math.cos(angle) for angle in x])  # numpy's may differ in the last bit
    return pd.DataFrame({"x": x, "noise": noise, "y": 2 * cosine + noise})
