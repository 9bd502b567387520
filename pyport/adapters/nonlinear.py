"""Quantile regression and ARIMA. `curve_fit` gives a plain tuple, which comparison/models reads."""

import re
from functools import partial
from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Understood
from pyport.adapters.linear import OBSERVED, details
from pyport.comparison.forms import FIT
from pyport.values import lazy_pandas as pd

# These give a fit as plain arrays: the estimates, and then their covariance matrix.
OPTIMISERS = frozenset({"curve_fit"})


def _quantile(fit: Any) -> Reading:
    return Reading(
        FIT,
        {"coefficients": fit.params, "std_errors": fit.bse},
        lambda: details(fit) | {"fitted_values": fit.fittedvalues},
        {"quantile": f"{fit.q:.10g}"},
        {"std_errors": "from a kernel estimate of the density"},
        iterative=True,
    )


def _arima(fit: Any) -> Reading:
    def in_r(term: str) -> str:
        if seasonal := re.fullmatch(r"(ar|ma)\.S\.L(\d+)", term):
            return f"s{seasonal[1]}{int(seasonal[2]) // fit.model.seasonal_periods}"
        return "intercept" if term == "const" else re.sub(r"^(ar|ma)\.L", r"\1", term)

    names = [*map(in_r, fit.model.param_names)]
    fields = {
        name: pd.Series(np.asarray(values), names).drop("sigma2", errors="ignore")
        for name, values in (("coefficients", fit.params), ("std_errors", fit.bse))
    }
    information = OBSERVED if fit.cov_type == "approx" else f"by cov_type={fit.cov_type!r}"
    return Reading(
        FIT,
        fields,
        partial(dict, log_lik=fit.llf, aic=fit.aic),
        definitions={"std_errors": information},
        iterative=True,
        own_terms=("sigma2",),
    )


FAMILY = Family(
    "Quantiles, curves and time series",
    (
        Understood("`rq`", "`QuantReg`", "`coefficients`; the quantile"),
        Understood("`nls`", "What `curve_fit` returns", "`coefficients`, `std_errors`"),
        Understood("`arima`", "`ARIMA`, `SARIMAX`", "`coefficients`"),
    ),
    {"statsmodels.QuantRegResults": _quantile, "statsmodels.SARIMAXResults": _arima},
    "The two languages estimate the standard errors of quantile regressions and of ARIMA models "
    "by other methods, so those are listed as not compared.",
)
