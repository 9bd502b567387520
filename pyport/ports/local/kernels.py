"""Gaussian kernel weights."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from pyport.ports.arguments import (
    Floats,
    Indices,
    as_matrix,
    as_new_rows,
    as_sample,
    frame_columns,
    in_column_order,
)

# Beyond 30 bandwidths, the differences between squared distances begin to drown in their size.
_FAR_LOG_WEIGHT = -450.0
# Within 20 bandwidths of the centre, a matrix product gives the weights to 13 digits.
_COMPACT_SQUARE = 400.0


def as_bandwidths(bandwidth: Any, n_features: int) -> Floats:
    widths = as_sample("bandwidth", bandwidth)
    if not (np.isfinite(widths) & (widths > 0)).all():
        raise ValueError(f"bandwidth must be finite and greater than 0, not {bandwidth}")
    if len(widths) not in (1, n_features):
        raise ValueError(f"bandwidth has {len(widths)} values; give one, or one for each feature")
    return np.broadcast_to(widths, n_features).copy()


def as_queries(query: Any, x: Any, n_features: int) -> tuple[Floats, bool]:
    """The query points as rows, and whether the caller gave a single point."""
    points = as_new_rows("query", in_column_order("query", query, frame_columns(x)), n_features)
    return points, np.ndim(query) == (0 if n_features == 1 else 1)


def kernel_weights(query: Any, x: Any, bandwidth: Any = 1.0) -> Floats:
    """exp(-(distance / bandwidth)^2 / 2) for each row of `x`; a row of these for each query."""
    features = as_matrix("x", x)
    points, single = as_queries(query, x, features.shape[1])
    weights = np.exp(_log_weights(points, features, as_bandwidths(bandwidth, features.shape[1])))
    return weights[0] if single else weights


def _log_weights(points: Floats, x: Floats, widths: Floats) -> Floats:
    narrowest, widest = widths.min(), widths.max()
    with np.errstate(over="ignore"):
        if 1e-50 < narrowest <= widest < 1e50:
            relative = None if widest == narrowest else (narrowest / widths) ** 2
            logs = cdist(points, x, "sqeuclidean", w=relative)
            logs *= -0.5 / narrowest**2
        else:  # slower, but the squares of such units would leave the range of doubles
            logs = np.zeros((len(points), len(x)))
            for j, width in enumerate(widths):
                logs -= 0.5 * ((points[:, [j]] - x[:, j]) / width) ** 2
    return logs


class KernelWeights:
    """The weights that points give to the rows of `x`."""

    def __init__(self, x: Floats, widths: Floats) -> None:
        self._x, self._widths = x, widths
        self._centre = x.max(axis=0) / 2 + x.min(axis=0) / 2
        scaled, squares = self._scaled(x)
        self._compact = squares.max() < _COMPACT_SQUARE
        self._factors = np.vstack([scaled.T, -squares / 2])

    def _scaled(self, points: Floats) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore"):
            scaled = (points - self._centre) / self._widths
            return scaled, np.vecdot(scaled, scaled)

    def log_weights(self, points: Floats, left_out: Indices | None = None) -> Floats:
        """Log-weights that are 0 for the row nearest to each point, so never all underflow.

        Point i gives no weight to row `left_out[i]`.
        """
        scaled, squares = self._scaled(points)
        if self._compact and squares.max() < _COMPACT_SQUARE:
            # -|u - v|^2 / 2 = u.v - |v|^2 / 2 - |u|^2 / 2, whose last term is the same in each row.
            logs = np.column_stack([scaled, np.ones(len(points))]) @ self._factors
        else:
            logs = _log_weights(points, self._x, self._widths)
        if left_out is not None:
            logs[np.arange(len(points)), left_out] = -np.inf
        highest = logs.max(axis=1, keepdims=True)
        far = np.flatnonzero(highest < _FAR_LOG_WEIGHT)
        highest[far] = 0
        logs -= highest
        if len(far):
            anchors = self._x[logs[far].argmax(axis=1)]
            also_left_out = None if left_out is None else left_out[far]
            logs[far] = _far_log_weights(points[far], anchors, self._x, self._widths, also_left_out)
        return logs


def _far_log_weights(
    points: Floats, anchors: Floats, x: Floats, widths: Floats, left_out: Indices | None
) -> Floats:
    """Compare each row's squared distance with an anchor row's, as (a - b)(a + b).

    The huge squares never appear, and dividing by the reach keeps the products finite.
    """
    narrowest = widths.min()
    reach = np.abs(points - anchors).max(axis=1, keepdims=True).clip(min=narrowest)
    excess = np.zeros((len(points), len(x)))
    for j, share in enumerate((narrowest / widths) ** 2):
        steps = x[:, j] - anchors[:, [j]]
        excess += share * steps * ((steps / 2 + (anchors[:, [j]] - points[:, [j]])) / reach)
    if left_out is not None:
        excess[np.arange(len(points)), left_out] = np.inf
    excess -= excess.min(axis=1, keepdims=True)
    with np.errstate(over="ignore"):
        return -(excess / narrowest * reach / narrowest)
