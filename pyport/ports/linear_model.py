"""R's `lm`."""

import math
import warnings
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import linalg, special

from pyport.ports.arguments import (
    Floats,
    as_vector,
    as_weights_with_gaps,
    check_choice,
    check_finite,
    check_same_length,
    check_weights,
)
from pyport.ports.formula.design import Design, ModelMatrix, as_frame
from pyport.ports.intervals import bound_names, t_quantile
from pyport.ports.least_squares import least_squares
from pyport.ports.lm_summary import Summary, summarise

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
    row_weights, gaps = as_weights_with_gaps(
        "weights", np.ones(len(frame)) if weights is None else weights, "data", len(frame)
    )
    design = Design(formula, frame)
    rows, y, matrix = design.learn(frame, ~gaps)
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


class LinearModel:
    """The result of `lm`. NaN stands where R has NA."""

    def __init__(
        self,
        formula: str,
        design: Design,
        matrix: ModelMatrix,
        response: pd.Series,
        weights: Floats | None,
        n_dropped: int,
    ) -> None:
        y = response.to_numpy()
        w = np.ones(len(y)) if weights is None else weights
        self._design = design
        self._matrix = matrix
        self._weights = w
        self._solution = solution = least_squares(matrix.values, y - matrix.offset, w)

        self.formula = formula
        self.weights = None if weights is None else pd.Series(weights, response.index)
        self.n_dropped = n_dropped
        self.nobs = int(np.count_nonzero(w))
        self.rank = len(solution.kept)
        self.df_residual = self.nobs - self.rank
        self.residuals = pd.Series(solution.residuals, response.index)
        self.fitted_values = pd.Series(y - solution.residuals, response.index)
        self.coefficients = self._by_column(solution.coefficients)
        self.deviance = float(w @ solution.residuals**2) if self.df_residual else 0.0
        self.sigma = math.sqrt(self.deviance / self.df_residual) if self.df_residual else math.nan

        self._inverse = np.linalg.inv(solution.triangle)
        lengths = np.hypot.reduce(self._inverse, axis=1, initial=0.0)
        self.std_errors = self._by_column(self.sigma * lengths)
        with np.errstate(all="ignore"):
            self.t_values = self.coefficients / self.std_errors
            self.p_values = 2 * special.stdtr(self.df_residual, -self.t_values.abs())
            self._measure_fit()

    def _by_column(self, of_kept: Floats) -> pd.Series:
        values = np.full(len(self._matrix.labels), np.nan)
        values[self._solution.kept] = of_kept
        return pd.Series(values, self._matrix.labels)

    def _measure_fit(self) -> None:
        w, n, intercept = self._weights, self.nobs, int(self._design.terms.intercept)
        signal = self.fitted_values.to_numpy() - self._matrix.offset
        explained = w @ (signal - intercept * np.average(signal, weights=w)) ** 2
        self.df_model = self.rank - intercept
        self.r_squared = self.adj_r_squared = 0.0
        self.f_statistic = self.f_p_value = math.nan
        if self.df_model:
            self.r_squared = float(explained / (explained + self.deviance))
            penalty = (n - intercept) / self.df_residual if self.df_residual else math.nan
            self.adj_r_squared = 1 - (1 - self.r_squared) * penalty
            self.f_statistic = float(explained / self.df_model / self.sigma**2)
            self.f_p_value = float(special.fdtrc(self.df_model, self.df_residual, self.f_statistic))
        misfit = n * (np.log(2 * np.pi * self.deviance / n) + 1)
        self.log_likelihood = float(np.log(w[w > 0]).sum() - misfit) / 2
        n_parameters = self.rank + 1  # R counts sigma
        self.aic = 2 * n_parameters - 2 * self.log_likelihood
        self.bic = math.log(n) * n_parameters - 2 * self.log_likelihood

    @property
    def coefficient_table(self) -> pd.DataFrame:
        """R's `coef(summary(fit))`, which has no row for a collinear column."""
        columns = {
            "Estimate": self.coefficients,
            "Std. Error": self.std_errors,
            "t value": self.t_values,
            "Pr(>|t|)": self.p_values,
        }
        return pd.DataFrame(columns).iloc[self._solution.kept]

    def model_matrix(self) -> pd.DataFrame:
        return pd.DataFrame(
            self._matrix.values, self.residuals.index, self._matrix.labels, copy=True
        )

    def vcov(self) -> pd.DataFrame:
        labels, kept = self._matrix.labels, self._solution.kept
        covariance = np.full((len(labels), len(labels)), np.nan)
        covariance[np.ix_(kept, kept)] = self.sigma**2 * self._inverse @ self._inverse.T
        return pd.DataFrame(covariance, labels, labels)

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        margin = t_quantile(level, self.df_residual) * self.std_errors
        bounds = np.column_stack([self.coefficients - margin, self.coefficients + margin])
        return pd.DataFrame(bounds, self._matrix.labels, bound_names(level))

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
            matrix, index = self._design.apply(frame), frame.index
            self._warn_if_undetermined(matrix.values)
        rows = matrix.values[:, self._solution.kept]
        fit = rows @ self._solution.coefficients + matrix.offset
        if interval in (None, "none"):
            return pd.Series(fit, index)

        leverage = linalg.solve_triangular(
            self._solution.triangle, rows.T, trans="T", check_finite=False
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
        breach = np.linalg.norm(rows[:, left_out] - rows[:, kept] @ relation, axis=1)
        if count := np.sum(breach > _ESTIMABLE_TOLERANCE * np.linalg.norm(rows, axis=1)):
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
