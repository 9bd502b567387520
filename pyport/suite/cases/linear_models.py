"""`lm` on R's own data sets, and where statsmodels parts from R."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport import R, ports
from pyport.suite.case import Case, Check
from pyport.suite.cases.references import CLOSED_FORM, dataset

_SOURCES = ("least_squares.R",)
_SCALARS = ("df_residual", "sigma", "r_squared", "adj_r_squared", "f_statistic", "log_likelihood")
_COUNTS_SIGMA = {"aic": "R counts the residual variance as a parameter, and statsmodels does not"}


def describe(fit: Any) -> dict[str, Any]:
    """The counterpart of `describe_lm` in least_squares.R."""
    return {
        "coefficients": fit.coefficients,
        "coefficient_table": fit.coefficient_table,
        "fitted_values": fit.fitted_values.to_numpy(),
        "residuals": fit.residuals.to_numpy(),
        **{name: getattr(fit, name) for name in (*_SCALARS, "aic", "bic")},
        "vcov": fit.vcov(),
        "confint": fit.confint(),
    }


def _statsmodels(fit: Any) -> Any:
    """WLS of the same response on the same columns."""
    from statsmodels.regression.linear_model import WLS

    weights = 1.0 if fit.weights is None else fit.weights
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The design matrix is rank-deficient")
        return WLS(fit.fitted_values + fit.residuals, fit.model_matrix(), weights=weights).fit()


def _beside_statsmodels(fit: Any, known: Mapping[str, str]) -> Check:
    wls = _statsmodels(fit)
    with np.errstate(divide="ignore"):
        reference = {
            "coefficients": wls.params,
            "std_errors": wls.bse,
            "fitted_values": wls.fittedvalues,
            "df_residual": int(wls.df_resid),
            "r_squared": wls.rsquared,
            "log_likelihood": wls.llf,
            "aic": wls.aic,
        }
    python = {name: getattr(fit, name) for name in reference}
    return Check(
        "statsmodels", python, reference, {**CLOSED_FORM, "known": _COUNTS_SIGMA | {**known}}
    )


def _checks(
    r: R, formula: str, frame: pd.DataFrame, weights: Any = None, **known: str
) -> Iterator[Check]:
    fit = ports.lm(formula, frame, weights=weights)
    yield Check("R", describe(fit), r.call("describe_lm", formula, frame, weights), CLOSED_FORM)
    yield _beside_statsmodels(fit, known)


def mtcars(r: R) -> Iterator[Check]:
    cars = dataset(r, "mtcars")
    yield from _checks(r, "mpg ~ wt + hp", cars, cars["carb"].to_numpy())
    yield from _checks(r, "log(mpg) ~ wt * factor(cyl) + I(qsec^2)", cars)
    yield from _checks(r, "mpg ~ poly(wt, 3) + ordered(gear) + I(am == 1)", cars)
    yield from _checks(r, "mpg ~ wt + log(hp) - 1", cars)


def iris(r: R) -> Iterator[Check]:
    flowers = dataset(r, "iris")
    yield from _checks(r, "Sepal.Length ~ .", flowers)
    yield from _checks(r, "Petal.Width ~ Species / Petal.Length + Sepal.Width", flowers)


def airquality(r: R) -> Iterator[Check]:
    air = dataset(r, "airquality")
    yield from _checks(
        r, "Ozone ~ Solar.R + Wind + factor(Month)", air, air["Temp"].to_numpy(float)
    )
    yield from _checks(r, "sqrt(Ozone) ~ . - Day", air)


def offset(r: R) -> Iterator[Check]:
    cars = dataset(r, "mtcars")
    formula = "log(mpg) ~ hp + offset(-log(wt))"
    python, in_r = (
        describe(ports.lm(formula, cars)),
        r.eval(
            # Older versions of R count the offset as explained variance in the statistics left out.
            """description <- describe_lm(formula, cars)
        description[setdiff(names(description), c("r_squared", "adj_r_squared", "f_statistic"))]""",
            formula=formula,
            cars=cars,
        ),
    )
    yield Check("R", {name: python[name] for name in in_r}, in_r, CLOSED_FORM)


def zero_weights(r: R) -> Iterator[Check]:
    frame = pd.DataFrame({"x": np.arange(1.0, 11), "y": [1.0, 4, 6, 2, 3, 5, 6, 7, 1, 6]})
    counted = "statsmodels counts rows of zero weight as observations"
    yield from _checks(
        r,
        "y ~ x",
        frame,
        np.array([1.0, 0, 4, 0, 5, 2, 6, 4, 2, 6]),
        df_residual=counted,
        std_errors=counted,
        log_likelihood="statsmodels takes the logarithm of the zero weights",
    )


def collinear(r: R) -> Iterator[Check]:
    shared = "statsmodels shares an effect among collinear columns; R gives the later one NA"
    cars = dataset(r, "mtcars")
    yield from _checks(
        r, "mpg ~ wt + I(2 * wt) + qsec", cars, coefficients=shared, std_errors=shared
    )


def predictions(r: R) -> Iterator[Check]:
    cars = dataset(r, "mtcars")
    formula, weights = "mpg ~ poly(wt, 2) + factor(cyl)", cars["gear"].to_numpy()
    fit = ports.lm(formula, cars, weights=weights)
    new = pd.DataFrame({"wt": [1.5, 3.0, np.nan, 6.0], "cyl": [4.0, 8.0, 6.0, 8.0]})
    wls = _statsmodels(fit).get_prediction()
    for interval in ("confidence", "prediction"):
        in_r = r.call("predict_lm", formula, cars, new, interval, 0.9, weights)
        yield Check("R", fit.predict(new, interval, 0.9).to_numpy(), in_r, CLOSED_FORM)
        bounds = fit.predict(interval=interval)[["lwr", "upr"]].to_numpy()
        yield Check("statsmodels", bounds, wls.conf_int(obs=interval == "prediction"), CLOSED_FORM)


CASES = (
    Case("lm-mtcars", "lm with weights, factors, poly and no intercept", mtcars, _SOURCES),
    Case("lm-iris", "lm with a dot, nesting and dotted names", iris, _SOURCES),
    Case("lm-airquality", "lm with missing values", airquality, _SOURCES),
    Case("lm-offset", "lm with an offset", offset, _SOURCES),
    Case("lm-zero-weights", "lm with weights of zero", zero_weights, _SOURCES),
    Case("lm-collinear", "lm with collinear columns", collinear, _SOURCES),
    Case("lm-predict", "Confidence and prediction intervals", predictions, _SOURCES),
)
