"""The estimates and statistics of a linear model."""

import math

import numpy as np
import pandas as pd
from scipy import special

from pyport.ports.arguments import (
    Floats,
)
from pyport.ports.formula.design import Design, ModelMatrix
from pyport.ports.intervals import bound_names, t_quantile
from pyport.ports.linear.least_squares import least_squares


class LinearFit:
    """All that follows from the training data alone. NaN stands where R has NA."""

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

        self._inverse = np.linalg.inv(solution.r_factor)
        lengths = np.hypot.reduce(self._inverse, axis=1, initial=0.0)
        self.std_errors = self._by_column(self.sigma * lengths)
        with np.errstate(all="ignore"):
            self.t_values = self.coefficients / self.std_errors
            self.p_values = 2 * special.stdtr(self.df_residual, -self.t_values.abs())
            self._goodness_of_fit()

    def _by_column(self, of_kept: Floats) -> pd.Series:
        values = np.full(len(self._matrix.labels), np.nan)
        values[self._solution.kept] = of_kept
        return pd.Series(values, self._matrix.labels)

    def _goodness_of_fit(self) -> None:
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
        deviance_term = n * (np.log(2 * np.pi * self.deviance / n) + 1)
        self.log_likelihood = float(np.log(w[w > 0]).sum() - deviance_term) / 2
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
