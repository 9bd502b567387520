"""Locally weighted regression."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from pyport.ports.arguments import (
    Floats,
    as_matrix,
    as_vector,
    check_choice,
    check_same_length,
)
from pyport.ports.arithmetic import blocks
from pyport.ports.linear.least_squares import many_least_squares
from pyport.ports.local.bandwidth import BandwidthChoice, choose_bandwidth
from pyport.ports.local.kernels import KernelWeights, as_bandwidths, as_queries

DEGREES = (0, 1, 2)


def lwr(x: Any, y: Any, query: Any, bandwidth: Any = 1.0, degree: int = 1) -> Any:
    """At each query point, the value of a polynomial fitted by `lm` under `kernel_weights`.

    `bandwidth` is a number, one for each column of `x`, or "loo" for `select_bandwidth`'s choice.
    """
    features, response = _checked(x, y, degree)
    points, single = as_queries(query, x, features.shape[1])
    if isinstance(bandwidth, str):
        check_choice("a bandwidth that is not a number", bandwidth, ["loo"])
        bandwidth = select_bandwidth(features, response, degree=degree).bandwidth
    widths = as_bandwidths(bandwidth, features.shape[1])
    fits = local_fits(features, response, points, widths, degree)
    return float(fits[0]) if single else fits


def select_bandwidth(x: Any, y: Any, candidates: Any = None, degree: int = 1) -> BandwidthChoice:
    """The candidate with which `lwr` best predicts each row from the others, in mean square."""
    features, response = _checked(x, y, degree)

    def error(widths: Floats) -> float:
        fits = local_fits(features, response, None, widths, degree)
        return float(np.mean((response - fits) ** 2))

    return choose_bandwidth(features, candidates, error)


def _checked(x: Any, y: Any, degree: int) -> tuple[Floats, Floats]:
    check_choice("degree", degree, DEGREES)
    features, response = as_matrix("x", x), as_vector("y", y)
    check_same_length("y", response, "x", len(features))
    return features, response


def local_fits(x: Floats, y: Floats, points: Floats | None, widths: Floats, degree: int) -> Floats:
    """The fit at each point or, without points, at each row of `x` from the other rows."""
    queries = x if points is None else points
    fits = np.empty(len(queries))
    features, kernel = np.ascontiguousarray(x.T), KernelWeights(x, widths)
    for block in blocks(len(queries), len(x)):
        left_out = np.arange(block.start, block.stop) if points is None else None
        roots = kernel.log_weights(queries[block], left_out)
        roots *= 0.5
        np.exp(roots, out=roots)
        # With the polynomial centred on the query, the intercept is the prediction.
        columns = _weighted_monomials(features, queries[block], roots, degree)
        fits[block] = many_least_squares(columns, roots * y)[:, 0]
    return fits


def _weighted_monomials(
    features: Floats, points: Floats, roots: Floats, degree: int
) -> list[Floats]:
    if degree == 0:
        return [roots]
    offsets = []
    for values, centres in zip(features, points.T, strict=True):
        offset = values - centres[:, None]
        reach = np.maximum(values.max() - centres, centres - values.min())
        if not 1e-30 < reach.min() <= reach.max() < 1e30:  # or fourth powers leave the range
            offset /= np.where(reach > 0, reach, 1)[:, None]
        offsets.append(offset)
    linear = [roots * offset for offset in offsets]
    pairs = combinations_with_replacement(range(len(offsets)), 2) if degree == 2 else ()
    return [roots, *linear, *(linear[i] * offsets[j] for i, j in pairs)]
