"""Chi-squared variates, central or not, and Student's t, which is built from them."""

import math

import numpy as np

from pyport.rng import gamma, poisson
from pyport.rng.normal import normal
from pyport.rng.recycling import one_by_one
from pyport.rng.stream import Floats, Sampler, Stream


def draws(stream: Stream, count: int, dfs: Floats, ncps: Floats) -> Floats:
    if ncps.any():
        return one_by_one(stream, count, sampler, dfs, ncps)
    return gamma.draws(stream, count, dfs / 2, np.array([2.0]))


def sampler(stream: Stream, df: float, ncp: float = 0.0) -> Sampler:
    central = gamma.sampler(stream, df / 2, 2.0)
    if ncp == 0:
        return central
    # A Poisson number of further pairs of degrees of freedom.
    pairs = poisson.sampler(stream, ncp / 2)
    return lambda: gamma.sampler(stream, pairs(), 2.0)() + central()


def t_sampler(stream: Stream, df: float) -> Sampler:
    if df == math.inf:
        return lambda: normal(stream)
    chi_squared = sampler(stream, df)

    def draw() -> float:
        numerator = normal(stream)
        denominator = math.sqrt(chi_squared() / df)
        # With a tiny df the denominator underflows to zero, and R's answer is infinite.
        return numerator / denominator if denominator else numerator * math.inf

    return draw
