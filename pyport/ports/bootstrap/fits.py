"""The weighted bootstrap: fit to rows drawn with probabilities in proportion to their weights."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyport.ports.arguments import (
    Floats,
    Indices,
    as_floats,
    as_matrix,
    as_vector,
    check_same_length,
    column_names,
)
from pyport.ports.arithmetic import rows_per_block
from pyport.ports.bootstrap.resampling import Bootstrap, collect, fit_resamples
from pyport.ports.linear.least_squares import many_least_squares
from pyport.ports.support_vectors.model import TrainingData, check_hyperplane, training_data
from pyport.ports.support_vectors.training import DegenerateFit, Settings, make_settings, train
from pyport.rng import RRandom


def weighted_bootstrap(
    fit: Callable[[Any, Any], Any],
    x: Any,
    y: Any,
    w: Any = None,
    n_boot: int = 10_000,
    rng: RRandom | int | None = None,
    *,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Bootstrap:
    """Bootstrap any `fit(x, y)` that returns numbers. A Series also gives their labels.

    The resamples are those of `n_boot` calls of R's `sample(n, n, replace = TRUE, prob = w)`.
    `n_jobs` is joblib's. Unless told otherwise, a long run shows `progress` on a terminal.
    """
    if not callable(fit):
        raise TypeError(f"fit must be a function of x and y, not {type(fit).__name__}")
    x, y = _as_rows("x", x), _as_rows("y", y)
    check_same_length("y", y, "x", len(x))
    blocks = fit_resamples(
        partial(_fit_each, fit, x, y),
        len(x),
        w,
        n_boot,
        rng,
        block_size=_fits_per_block(len(x)),
        n_jobs=n_jobs,
        progress=progress,
        threads=False,
    )
    results = [result for block in blocks for result in block]
    if all(isinstance(result, pd.Series) for result in results):
        # A resample that lacks a factor level lacks its coefficient, so go by label.
        table = pd.DataFrame(results)
        return collect(as_floats("the result of fit", table), table.columns)
    rows = [as_floats("the result of fit", result).ravel() for result in results]
    if len({len(row) for row in rows}) > 1 or len(rows[0]) == 0:
        raise ValueError("fit must return the same count of numbers, at least one, each time")
    return collect(np.array(rows), pd.RangeIndex(len(rows[0])))


def _as_rows(name: str, value: Any) -> Any:
    if not isinstance(value, pd.DataFrame | pd.Series | pd.api.extensions.ExtensionArray):
        value = np.asanyarray(value)
    if value.ndim == 0 or len(value) == 0:
        raise ValueError(f"{name} is empty; it needs at least one row")
    return value


def _fit_each(fit: Callable[[Any, Any], Any], x: Any, y: Any, resamples: Indices) -> list[Any]:
    return [fit(_take(x, rows), _take(y, rows)) for rows in resamples]


def _take(value: Any, rows: Indices) -> Any:
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.iloc[rows].reset_index(drop=True)
    return value[rows]


def _fits_per_block(n_rows: int) -> int:
    """Few enough to share the work evenly and to keep the progress bar moving."""
    return min(50, rows_per_block(n_rows))


def bootstrap_lm(
    x: Any,
    y: Any,
    w: Any = None,
    n_boot: int = 10_000,
    rng: RRandom | int | None = None,
    *,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Bootstrap:
    """`weighted_bootstrap` of the coefficients of `lm(y ~ x)`, many fits at a time."""
    features = as_matrix("x", x, missing_ok=True)
    response = as_vector("y", y, missing_ok=True)
    check_same_length("y", response, "x", len(features))
    table = np.vstack([np.ones(len(response)), features.T, response])
    table[:, np.isnan(table).any(axis=0)] = 0  # a row of zeros is as good as a dropped row
    # Powers of two change no digit, and keep the squares of extreme data in range.
    units = np.ldexp(1.0, np.frexp(np.abs(table).max(axis=1))[1] - 1)
    blocks = fit_resamples(
        partial(_fit_lms, table / units[:, None]),
        len(response),
        w,
        n_boot,
        rng,
        block_size=rows_per_block(len(response)),
        n_jobs=n_jobs,
        progress=progress,
        threads=True,
    )
    names = ["(Intercept)", *column_names(x, features.shape[1])]
    return collect(np.vstack(blocks) * units[-1] / units[:-1], names)


def _fit_lms(table: Floats, resamples: Indices) -> Floats:
    *columns, y = (variable.take(resamples) for variable in table)
    return many_least_squares(columns, y)


def bootstrap_svm(
    x: Any,
    y: Any,
    w: Any = None,
    n_boot: int = 10_000,
    rng: RRandom | int | None = None,
    *,
    newdata: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **svm_options: Any,
) -> Bootstrap:
    """`weighted_bootstrap` of `svm`, which is linear and unscaled unless `svm_options` differ.

    A replicate holds the coefficients, a classifier's turned to be positive on the side of the
    first class in `y`. With `newdata` it holds the predictions there instead, for any kernel: a
    classifier has a 1 or 0 for each row and class, so that `.mean.unstack()` gives vote shares.
    """
    data = training_data(x, y, svm_options.pop("type", None))
    options = {"kernel": "linear", "scale": False, **svm_options}
    settings = make_settings(data.x.shape[1], classifying=data.classes is not None, **options)
    if newdata is None:
        check_hyperplane(data, settings, "pass newdata to bootstrap the predictions instead")
        points, names = None, pd.Index(["(Intercept)", *data.names])
    else:
        points = data.new_rows(newdata)
        names = newdata.index if isinstance(newdata, pd.DataFrame) else pd.RangeIndex(len(points))
        if data.classes is not None:
            names = pd.MultiIndex.from_product([names.to_flat_index(), data.classes])
    blocks = fit_resamples(
        partial(_fit_svms, data, settings, points, len(names)),
        len(data.y),
        w,
        n_boot,
        rng,
        block_size=_fits_per_block(len(data.y)),
        n_jobs=n_jobs,
        progress=progress,
        threads=True,
    )
    return collect(np.vstack(blocks), names)


def _fit_svms(
    data: TrainingData, settings: Settings, points: Floats | None, width: int, resamples: Indices
) -> Floats:
    replicates = np.full((len(resamples), width), np.nan)
    for replicate, drawn in zip(replicates, resamples, strict=True):
        rows = drawn[data.complete[drawn]]
        try:
            model = train(data.x[rows], data.y[rows], settings)
        except DegenerateFit:
            continue
        if points is None:
            replicate[:] = model.hyperplane()
        elif data.classes is None:
            replicate[:] = model.predict(points)
        else:
            replicate[:] = np.eye(len(data.classes))[model.predict(points)].ravel()
    return replicates
