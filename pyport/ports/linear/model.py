"""R's `lm`."""

import warnings
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import linalg

from pyport.ports.arguments import (
    Floats,
    as_vector,
    as_weights_with_missing,
    check_choice,
    check_finite,
    check_same_length,
    check_weights,
)
from pyport.ports.formula.design import Design, as_frame
from pyport.ports.intervals import t_quantile
from pyport.ports.linear.fit import LinearFit
from pyport.ports.linear.summary import Summary, summarise

# The default `tol` of R's predict.lm, for rows that a rank-deficient fit does not determine.
_ESTIMABLE_TOLERANCE = 1e-6


def lm(formula: str, data: Any, weights: Any = None) -> "LinearModel":
    """Fit a linear model by (weighted) least squares, as R's `lm` does.

    `formula` is an R formula over the columns of `data`. `weights` has one value for each row of
    `data`, or names a column. Rows with missing values are dropped.
    """
    if not isinstance(formula, str):
        raise TypeError(f"formula must be a string such as 'y ~ x', not {type(formula)}")
    frame = as_frame("data", data)
    if isinstance(weights, str):
        if weights not in frame.columns:
            raise ValueError(f"weights names {weights!r}, which is not a column of data")
        weights = frame[weights]
    row_weights, missing = as_weights_with_missing(
        "weights", np.ones(len(frame)) if weights is None else weights, "data", len(frame)
    )
    design = Design(formula, frame)
    rows, y, matrix = design.fit(frame, ~missing)
    check_weights("weights", row_weights[rows])
    for name, values in [
        ("the response", y),
        ("the offset", matrix.offset),
        *zip(matrix.labels, matrix.values.T, strict=True),
    ]:
        check_finite(f"data: {name}", values)
    kept_weights = None if weights is None else row_weights[rows]
    response = pd.Series(y, frame.index[rows])
    return LinearModel(formula, design, matrix, response, kept_weights, int((~rows).sum()))


class LinearModel(LinearFit):
    """The result of `lm`. NaN stands where R has NA."""

    def predict(
        self,
        newdata: Any = None,
        interval: Literal["none", "confidence", "prediction"] | None = "none",
        level: float = 0.95,
        weights: Any = None,
    ) -> Any:
        """A Series of predictions or, with an interval, a DataFrame of `fit`, `lwr` and `upr`.

        `weights` are those of the future observations, for a prediction interval. As in R they
        default to 1 for new data, and to the fit's own without it.
        """
        check_choice("interval", interval or "none", ("none", "confidence", "prediction"))
        quantile = t_quantile(level, self.df_residual)
        if newdata is None:
            matrix, index = self._matrix, self.residuals.index
        else:
            frame = as_frame("newdata", newdata)
            matrix, index = self._design.transform(frame), frame.index
            self._warn_if_undetermined(matrix.values)
        rows = matrix.values[:, self._solution.kept]
        fit = rows @ self._solution.coefficients + matrix.offset
        if interval in (None, "none"):
            return pd.Series(fit, index)

        leverage = linalg.solve_triangular(
            self._solution.r_factor, rows.T, trans="T", check_finite=False
        )
        variance = (leverage**2).sum(axis=0)
        if interval == "prediction":
            default = self._weights if newdata is None else 1.0
            future = as_vector("weights", default if weights is None else weights)
            if len(future) > 1:
                check_same_length("weights", future, "newdata", len(fit))
            check_weights("weights", future)
            with np.errstate(divide="ignore"):
                variance = variance + 1 / future
        margin = quantile * self.sigma * np.sqrt(variance)
        return pd.DataFrame({"fit": fit, "lwr": fit - margin, "upr": fit + margin}, index)

    def _warn_if_undetermined(self, rows: Floats) -> None:
        """Warn of new rows that break a collinearity of the training data."""
        kept, training = self._solution.kept, self._matrix.values
        left_out = np.setdiff1d(np.arange(training.shape[1]), kept)
        if len(left_out) == 0:
            return
        products = training[:, kept].T @ (self._weights[:, None] * training[:, left_out])
        relation = self._inverse @ (self._inverse.T @ products)
        discrepancy = np.linalg.norm(rows[:, left_out] - rows[:, kept] @ relation, axis=1)
        if count := np.sum(discrepancy > _ESTIMABLE_TOLERANCE * np.linalg.norm(rows, axis=1)):
            warnings.warn(
                f"the fit has collinear columns and does not determine {count} of the predictions; "
                "they treat the missing coefficients as 0",
                RuntimeWarning,
                stacklevel=3,
            )

    def summary(self) -> Summary:
        return summarise(self)

    def __repr__(self) -> str:
        return f"lm({self.formula!r})\n{self.coefficients.to_string(na_rep='NA')}"
