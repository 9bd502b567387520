"""Naive Bayes arithmetic in log space. Arrays are indexed by class, then feature, then point."""

import math
from typing import Any

import numpy as np

from pyport.ports.arguments import Floats, Indices
from pyport.ports.arithmetic import blocks

# A class's variance is at least this fraction of the feature's variance over all rows.
_VARIANCE_FLOOR = 1e-12


def by_feature(x: Floats, rows: Indices) -> Floats:
    """`x[rows].T` with each feature contiguous, transposed a cache-sized block at a time."""
    features = np.empty((x.shape[1], len(rows)))
    for block in blocks(len(rows), x.shape[1]):
        features[:, block] = x[rows[block]].T
    return features


def log_densities(points: Floats, means: Floats, stds: Floats) -> Floats:
    """The log-likelihood of each class at each point."""
    logs = np.empty((len(means), points.shape[1]))
    for k, (centre, spread) in enumerate(zip(means, stds, strict=True)):
        z = points - centre
        z /= spread
        z *= z
        logs[k] = -0.5 * z.sum(axis=0) - np.log(spread * math.sqrt(2 * math.pi)).sum(axis=0)
    return logs


def log_posteriors(points: Floats, log_priors: Floats, means: Floats, stds: Floats) -> Floats:
    """A row for each point. Where even the logarithms overflow, the priors decide."""
    with np.errstate(over="ignore"):
        logs = np.maximum(log_densities(points, means, stds), np.finfo(np.float64).min)
        logs = np.where(np.isneginf(log_priors), -np.inf, logs)
        logs -= logs.max(axis=0)  # so that huge equal likelihoods don't swallow the priors
        logs += log_priors
    logs -= logs.max(axis=0)
    return (logs - np.log(np.exp(logs).sum(axis=0))).T


def moments(features: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Weighted mean and mean square about it, for each feature and each row of `weights`."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    means, squares = np.empty((2, len(features), len(weights)))
    for j, values in enumerate(features):
        # Not by the BLAS, whose threads cost more than they gain here, and far more under load.
        means[j] = np.einsum("ij,j->i", shares, values)
        deviations = values - means[j, :, None]
        squares[j] = np.einsum("ij,ij,ij->i", shares, deviations, deviations)
    return means, squares


def variance_floors(x: Floats) -> Floats:
    """One for each column. A constant column gets a width that is the same for every class."""
    constant = (x == x[0]).all(axis=0)
    return np.where(constant, np.maximum(1, x[0] ** 2), _VARIANCE_FLOOR * x.var(axis=0))


def class_stds(mean_squares: Floats, n_rows: Any, floors: Floats) -> Floats:
    """The tutorial scales a class's weights to add up to its rows, and divides by one fewer."""
    return np.sqrt(np.maximum(mean_squares * n_rows / np.maximum(1, n_rows - 1), floors[:, None]))
