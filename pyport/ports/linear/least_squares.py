"""Least squares under R's rule for collinear columns.

Going from left to right, a column is left out when less than 1e-7 of its length lies outside the
span of the columns kept before it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg

from pyport.ports.arguments import (
    Floats,
    Indices,
    as_matrix,
    as_vector,
    as_weights,
    check_same_length,
)

RANK_TOLERANCE = 1e-7
_REFINEMENTS = 2


@dataclass(frozen=True)
class Solution:
    kept: Indices
    coefficients: Floats  # of the kept columns
    r_factor: Floats  # R in the QR factorisation of the kept, weighted columns
    residuals: Floats  # unweighted, for every row


def least_squares(design: Floats, y: Floats, weights: Floats) -> Solution:
    root = np.sqrt(weights)
    q, r_factor = _factorise(design, weights)
    kept = _independent_columns(r_factor)
    if len(kept) == 0:
        return Solution(kept, np.empty(0), np.empty((0, 0)), y.copy())
    if len(kept) < design.shape[1]:
        q, r_factor = _factorise(design[:, kept], weights)

    # Björck's iterative refinement of solution and residuals together, with the defects taken in
    # extended precision. Without it the last digits on a hard problem depend on the BLAS.
    precise = design[:, kept].astype(np.longdouble)
    coefficients = linalg.solve_triangular(r_factor, q.T @ (root * y)).astype(np.longdouble)
    errors = (y - precise @ coefficients) * root
    for _ in range(_REFINEMENTS):
        fit_defect = ((y - precise @ coefficients) * root - errors).astype(np.float64)
        angle_defect = ((errors * root) @ precise).astype(np.float64)
        step = q.T @ fit_defect + linalg.solve_triangular(r_factor, angle_defect, trans="T")
        coefficients += linalg.solve_triangular(r_factor, step)
        errors += fit_defect - q @ step
    residuals = (y - precise @ coefficients).astype(np.float64)
    return Solution(kept, coefficients.astype(np.float64), r_factor, residuals)


def _factorise(design: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """QR of the weighted design.

    After an intercept the other columns are factorised about their means, which changes only the
    first row of R. A column of years, say, then keeps all its digits.
    """
    centres = np.zeros(design.shape[1])
    if (design[:, :1] == 1).all():
        centres[1:] = (weights / weights.sum()) @ design[:, 1:]
    q, r_factor = linalg.qr((design - centres) * np.sqrt(weights)[:, None], mode="economic")
    r_factor[:1] += r_factor[:1, :1] * centres
    return q, r_factor


def _independent_columns(r_factor: Floats) -> Indices:
    """The columns of R have the lengths and angles of the design's, in far fewer rows."""
    lengths = np.hypot.reduce(r_factor, axis=0, initial=0.0)
    kept = np.flatnonzero(lengths > 0)
    if len(kept) < len(lengths):
        r_factor = linalg.qr(r_factor[:, kept], mode="r")[0]
    while True:
        outside = np.abs(np.diagonal(r_factor))
        weak = np.flatnonzero(outside < RANK_TOLERANCE * lengths[kept[: len(outside)]])
        if len(weak) == 0:
            return kept[: len(outside)]
        kept = np.delete(kept, weak[0])
        r_factor = linalg.qr(np.delete(r_factor, weak[0], axis=1), mode="r")[0]


def many_least_squares(columns: list[Floats], y: Floats) -> Floats:
    """Solve many small problems at once by modified Gram-Schmidt, overwriting the arguments.

    Row i of each column and of `y` belongs to problem i, as does row i of the result. A column
    that is left out gets NaN.
    """
    size = len(columns)
    full_squares = [np.vecdot(column, column) for column in columns]
    loadings = np.zeros((size, size + 1, len(y)))
    left_out = np.empty((size, len(y)), dtype=bool)
    scratch = np.empty_like(y)
    for j, column in enumerate(columns):
        square = np.vecdot(column, column) if j else full_squares[0]
        left_out[j] = square <= RANK_TOLERANCE**2 * full_squares[j]
        square[left_out[j]] = np.inf
        for k, later in enumerate([*columns[j + 1 :], y], start=j + 1):
            loadings[j, k] = np.vecdot(column, later) / square
            if j + 1 < size:
                later -= np.multiply(column, loadings[j, k, :, None], out=scratch)
    coefficients = loadings[:, size]
    for j in reversed(range(size - 1)):
        coefficients[j] -= (loadings[j, j + 1 : size] * coefficients[j + 1 :]).sum(axis=0)
    return np.where(left_out, np.nan, coefficients).T


def solve_normal_equations(X: Any, y: Any, weights: Any = None) -> Floats:
    """The b that solves X'WX b = X'Wy. `X` carries its own column of ones.

    This squares the condition number, as the computation by hand does; `lm` is more accurate.
    """
    design = as_matrix("X", X)
    response = as_vector("y", y)
    check_same_length("y", response, "X", len(design))
    weighted = design.T * as_weights("weights", weights, "X", len(design))
    gram = weighted @ design
    if not np.linalg.cond(gram, 1) < 1 / np.finfo(np.float64).eps:
        raise ValueError(
            "X has collinear columns, so X'WX is singular to working precision; "
            "drop a column, or use lm, which leaves such columns out"
        )
    return np.linalg.solve(gram, weighted @ response).astype(np.float64)
