"""The tutorial's weighted naive Bayes, with its treatment of underflow and overflow."""

import math
import warnings
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.ports.arguments import (
    Floats,
    as_labels,
    as_matrix,
    as_new_rows,
    as_weights,
    check_choice,
    check_same_length,
    column_names,
    frame_columns,
)
from pyport.ports.arithmetic import blocks, total
from pyport.ports.bayes.gaussian_classes import by_feature, log_densities
from pyport.ports.randomness import as_rng
from pyport.rng import RRandom

_DENSITY_FLOOR = 1e-20
_LARGEST = np.finfo(np.float64).max
# R's dnorm is 0 from the distance at which exp(-z^2 / 2) is the second smallest double.
_VANISHING_Z = math.sqrt(2 * 1073 * math.log(2))
# exp(-690) and exp(690) are well inside the range in which doubles have all their digits.
_SAFE_LOG = 690


@dataclass(frozen=True, eq=False)
class NaiveBayesModel:
    """One row for each class, in order of first appearance, and one column for each feature."""

    classes: NDArray[Any]
    counts: pd.Series
    priors: pd.Series
    means: pd.DataFrame
    stds: pd.DataFrame
    _columns: list[str] | None = field(repr=False)


def weighted_naive_bayes(x_train: Any, y_train: Any, w: Any = None) -> NaiveBayesModel:
    """Fit a Gaussian naive Bayes classifier in which only the ratios of the weights matter."""
    x = as_matrix("x_train", x_train, missing_ok=True)
    labels = as_labels("y_train", y_train)
    check_same_length("y_train", labels, "x_train", len(x))
    codes, classes = pd.factorize(labels)
    if (codes < 0).any():
        raise ValueError("y_train has missing values; drop those rows")
    weights = as_weights("w", w, "x_train", len(x))
    weights = weights * len(x) / total(weights)

    features = column_names(x_train, x.shape[1])
    priors = np.zeros(len(classes))
    means, stds = np.full((2, len(classes), len(features)), np.nan)
    for k, label in enumerate(classes.tolist()):
        rows = np.flatnonzero(codes == k)
        if weight := total(weights[rows]):
            priors[k] = weight / len(x)
            relative = weights[rows] / weight * len(rows)
            of_class = by_feature(x, rows)
            means[k], stds[k] = np.transpose([_moments(values, relative) for values in of_class])
            if not np.isfinite(stds[k]).all():
                raise ValueError(
                    f"x_train has too few values of {features[np.argmin(np.isfinite(stds[k]))]} in "
                    f"class {label!r} of y_train for a standard deviation; it takes two rows. "
                    "Add rows, drop the class, or use WeightedNaiveBayes"
                )
    return NaiveBayesModel(
        classes,
        pd.Series(np.bincount(codes), classes),
        pd.Series(priors, classes),
        pd.DataFrame(means, classes, features),
        pd.DataFrame(stds, classes, features),
        frame_columns(x_train),
    )


def _moments(values: Floats, weights: Floats) -> tuple[float, float]:
    """`wtd_mean` and the root of `wtd_var`, without their checks."""
    if (missing := np.isnan(values)).any():
        values, weights = values[~missing], weights[~missing]
    weight = total(weights)
    with np.errstate(invalid="ignore", divide="ignore"):
        centre = total(weights * values) / weight
        squares = total(weights * (values - centre) ** 2)
        return centre, abs(np.sqrt(squares / (weight - 1)))  # never -0


def predict_weighted_naive_bayes(
    model: NaiveBayesModel,
    newdata: Any,
    type: Literal["prob", "pred"] = "prob",
    rng: RRandom | int | None = None,
) -> Any:
    """A DataFrame of posterior probabilities or, for `type="pred"`, an array of classes.

    As in the tutorial, a density that underflows counts as 1e-20, and a row in which every
    posterior underflows is drawn from `rng`. `WeightedNaiveBayes` has neither fault.
    """
    if not isinstance(model, NaiveBayesModel):
        raise TypeError("model must be the result of weighted_naive_bayes")
    check_choice("type", type, ("prob", "pred"))
    rng = as_rng(rng)
    columns = _leading_columns(newdata, model._columns)
    x = as_new_rows("newdata", columns, model.means.shape[1], finite=False)
    possible = model.priors.to_numpy() > 0
    parameters = [part.to_numpy()[possible] for part in (model.priors, model.means, model.stds)]
    joint = np.zeros((len(possible), len(x)))
    for block in blocks(*x.shape):
        joint[possible, block] = _joint_densities(x[block], *parameters)

    if len(lost := np.flatnonzero(~joint.any(axis=0))):
        warnings.warn(
            f"every posterior underflows in {len(lost)} rows of newdata, so theirs are drawn at "
            "random, as in the tutorial; WeightedNaiveBayes computes them",
            RuntimeWarning,
            stacklevel=2,
        )
        draws = rng.runif(len(lost) * len(possible)).reshape(len(lost), -1)
        joint[:, lost] = (draws * possible).T
    with np.errstate(over="ignore"):
        posteriors = np.minimum(joint, _LARGEST, out=joint)
        posteriors /= posteriors.sum(axis=0)
    if type == "pred":
        return model.classes[posteriors.argmax(axis=0)]
    index = newdata.index if isinstance(newdata, pd.DataFrame) else None
    return pd.DataFrame(posteriors.T, index, model.classes)


def _leading_columns(newdata: Any, trained_on: list[str] | None) -> Any:
    """The tutorial takes features by position, and ignores any columns after them."""
    given = frame_columns(newdata)
    if trained_on is None or given is None:
        return newdata
    if given[: len(trained_on)] == trained_on:
        return newdata.iloc[:, : len(trained_on)]
    if sorted(given) == sorted(trained_on):
        warnings.warn(
            "newdata has the training columns in another order, and they are taken by position, "
            f"as in the tutorial; pass newdata[{trained_on}]",
            RuntimeWarning,
            stacklevel=3,
        )
    return newdata


def _joint_densities(x: Floats, priors: Floats, means: Floats, stds: Floats) -> Floats:
    """Prior times likelihood, with a row for each class.

    One `exp` gives the whole product of densities, unless one of them is near a limit of floating
    point or is missing. Only those products are taken factor by factor.
    """
    with np.errstate(all="ignore"):
        logs = log_densities(np.ascontiguousarray(x.T), means[:, :, None], stds[:, :, None])
        joint = priors[:, None] * np.exp(logs)
        for k, log_peaks in enumerate(np.log(stds * math.sqrt(2 * math.pi))):
            # If the product is safe however much the peaks lift it, then so is each factor.
            safe = np.abs(logs[k]) + np.abs(log_peaks).sum() < _SAFE_LOG
            if not safe.all():
                densities = _guarded_densities(x[~safe], means[k], stds[k])
                likelihoods = densities.prod(axis=1, dtype=np.longdouble).astype(np.float64)
                joint[k, ~safe] = priors[k] * likelihoods
    return joint


def _guarded_densities(x: Floats, means: Floats, stds: Floats) -> Floats:
    z = np.abs(x - means) / stds
    # Far in the tail R takes exp in two factors, the first with an exact argument. Where the
    # density is subnormal, that decides its leading digits.
    coarse = np.round(z * 2**16) / 2**16
    tail = np.exp(-0.5 * coarse**2) * np.exp(-(z - coarse) * (z + coarse) / 2)
    densities = np.where(z <= _VANISHING_Z, 1 / math.sqrt(2 * math.pi) / stds * tail, 0)
    densities[(stds == 0) & (x == means)] = _LARGEST
    densities[densities == 0] = _DENSITY_FLOOR
    densities[np.isnan(x)] = 1
    return np.minimum(densities, _LARGEST)
