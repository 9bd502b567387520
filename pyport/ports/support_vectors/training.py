"""Train and evaluate a support vector machine on checked arrays, scaling as e1071 does."""

import warnings
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.ports.arguments import (
    Floats,
    Indices,
    Mask,
    as_count,
    as_number,
    as_positive,
    check_choice,
)
from pyport.ports.arithmetic import blocks, mean, squares_about_mean
from pyport.ports.support_vectors.kernels import Kernel
from pyport.ports.support_vectors.solver import solve

_KERNELS = {"linear": "linear", "polynomial": "poly", "radial": "rbf", "sigmoid": "sigmoid"}
_CACHE_MEGABYTES = 40.0
_MAX_PRECOMPUTED_ROWS = 4000  # a kernel matrix of 128 MB; see `Kernel.gram_matrix`
# libsvm's own limit, which scikit-learn lifts. Without it a hopeless problem never returns.
_MAX_ITERATIONS = 10_000_000


class DegenerateFit(Exception):
    """These rows give no machine. e1071 stops with an error on them."""


@dataclass(frozen=True)
class Settings:
    classifying: bool
    scaled: Mask
    kernel: Kernel
    cost: float
    tolerance: float
    epsilon: float


def make_settings(
    n_columns: int,
    *,
    classifying: bool,
    scale: Any,
    kernel: str,
    degree: int = 3,
    gamma: float | None = None,
    coef0: float = 0.0,
    cost: float = 1.0,
    tolerance: float = 0.001,
    epsilon: float = 0.1,
) -> Settings:
    check_choice("kernel", kernel, _KERNELS)
    scaled = np.asarray(scale)
    if scaled.dtype != bool or scaled.shape not in [(), (1,), (n_columns,)]:
        raise ValueError(f"scale must be True, False or one of those for each column, not {scale}")
    if as_number("epsilon", epsilon) < 0:
        raise ValueError(f"epsilon must be 0 or more, not {epsilon}")
    return Settings(
        classifying,
        np.broadcast_to(scaled, n_columns).copy(),
        Kernel(
            kernel,
            as_count("degree", degree),
            1 / n_columns if gamma is None else as_positive("gamma", gamma),
            as_number("coef0", coef0),
        ),
        as_positive("cost", cost),
        as_positive("tolerance", tolerance),
        float(epsilon),
    )


@dataclass(frozen=True)
class Scaling:
    x_centre: Floats
    x_scale: Floats
    y_centre: float = 0.0
    y_scale: float = 1.0


@dataclass(frozen=True)
class TrainedModel:
    settings: Settings
    scaling: Scaling | None
    class_order: Indices  # the class codes by first appearance; empty for a regression
    support: NDArray[np.int32]
    vectors: Floats
    dual_coefs: Floats  # a row for each pair of classes, a column for each support vector
    intercepts: Floats

    def hyperplane(self) -> Floats:
        """Positive on the side of class 0, wherever that class first appeared."""
        plane = np.concatenate([self.intercepts, self.dual_coefs[0] @ self.vectors])
        return -plane if self.settings.classifying and self.class_order[0] != 0 else plane

    def decide(self, rows: Floats) -> Floats:
        if self.scaling is not None:
            rows = (rows - self.scaling.x_centre) / self.scaling.x_scale
        parts = (rows[block] for block in blocks(len(rows), len(self.vectors)))
        kernels = (self.settings.kernel.matrix(part, self.vectors) for part in parts)
        return np.vstack([kernel @ self.dual_coefs.T for kernel in kernels]) + self.intercepts

    def predict(self, rows: Floats) -> NDArray[Any]:
        """Values, or class codes. A tied vote goes to the class that appeared first."""
        decisions = self.decide(rows)
        if not self.settings.classifying:
            if self.scaling is None:
                return decisions[:, 0]
            return decisions[:, 0] * self.scaling.y_scale + self.scaling.y_centre
        votes = np.zeros((len(self.class_order), len(rows)), dtype=int)
        pairs = combinations(range(len(self.class_order)), 2)
        for (one, other), for_one in zip(pairs, decisions.T > 0, strict=True):
            votes[one] += for_one
            votes[other] += ~for_one
        return self.class_order[votes.argmax(axis=0)]


def train(x: Floats, y: Floats, settings: Settings) -> TrainedModel:
    if len(y) == 0:
        raise DegenerateFit("x and y have no row without missing values")
    class_order = np.empty(0, np.intp)
    if settings.classifying:
        # The solver stops at a tolerance, so its answer depends on which class comes first. That
        # is the first to appear for e1071, and the lowest for scikit-learn.
        codes, class_order = pd.factorize(y.astype(np.intp))
        y = codes.astype(np.float64)
        if len(class_order) < 2:
            raise DegenerateFit("y has only one class; a classifier needs two")
    scaling = _scaling(x, y, settings) if settings.scaled.any() else None
    if scaling is not None:
        x = (x - scaling.x_centre) / scaling.x_scale
        y = (y - scaling.y_centre) / scaling.y_scale
    precomputed = x.shape[1] > 1 and len(x) <= _MAX_PRECOMPUTED_ROWS
    support, per_class, dual_coefs, intercepts, converged = solve(
        settings.kernel.gram_matrix(x) if precomputed else x,
        y,
        settings.classifying,
        kernel="precomputed" if precomputed else _KERNELS[settings.kernel.name],
        degree=settings.kernel.degree,
        gamma=settings.kernel.gamma,
        coef0=settings.kernel.coef0,
        tol=settings.tolerance,
        C=settings.cost,
        epsilon=settings.epsilon,
        cache_size=_CACHE_MEGABYTES,
        max_iter=max(_MAX_ITERATIONS, 200 * len(y)),
    )
    if len(support) == 0:
        raise DegenerateFit("y varies by less than epsilon, so there are no support vectors")
    if not converged:
        warnings.warn(
            "the svm solver reached its iteration limit; scale x, or lower cost",
            RuntimeWarning,
            stacklevel=3,
        )
    if per_class is not None and len(per_class) > 2:
        dual_coefs = _dual_coefs_by_pair(dual_coefs, per_class)
    return TrainedModel(settings, scaling, class_order, support, x[support], dual_coefs, intercepts)


def _scaling(x: Floats, y: Floats, settings: Settings) -> Scaling | None:
    """e1071 scales nothing at all when a column that should be scaled is constant."""
    if (np.ptp(x, axis=0) == 0)[settings.scaled].any():
        return None
    centre, spread = _mean_and_sd(x)
    of_x = np.where(settings.scaled, centre, 0.0), np.where(settings.scaled, spread, 1.0)
    if settings.classifying:
        return Scaling(*of_x)
    if np.ptp(y) == 0:
        raise DegenerateFit("y is constant, so it cannot be scaled or learnt from")
    return Scaling(*of_x, *_mean_and_sd(y))


def _mean_and_sd(values: Floats) -> tuple[Any, Any]:
    return mean(values, axis=0), np.sqrt(squares_about_mean(values) / (len(values) - 1))


def _dual_coefs_by_pair(packed: Floats, counts: NDArray[np.int32]) -> Floats:
    """libsvm keeps, for each support vector, one coefficient for each of the other classes."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return np.array(
        [
            (owner == one) * packed[other - 1] + (owner == other) * packed[one]
            for one, other in combinations(range(len(counts)), 2)
        ]
    )
