"""Robust errors, panels and instruments."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Rendering, Several, Understood, available
from pyport.comparison.forms import FIT, TEST, Grid
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector, label_text

# Twice 1 - cdf, where the cdf is a double near 1.
_SUBTRACTION_ERROR = 5e-16
# Nobody makes dummies of more. runtime/r/adapters has the same limit.
_MOST_LEVELS = 2000


def _by_subtraction(p_values: pd.Series) -> Grid:
    errors = np.full(len(p_values), _SUBTRACTION_ERROR)
    return Grid(Vector("double", p_values.to_numpy(float), display_error=errors), (p_values.index,))


def _levels(column: Any) -> tuple[str, ...]:
    levels = [] if column is None else column.unique()
    return tuple(map(label_text, levels)) if len(levels) <= _MOST_LEVELS else ()


def _linearmodels(fit: Any) -> Reading:
    model = fit.model
    absorbed = {}
    for at, effects in enumerate(("entity_effects", "time_effects")):
        if getattr(model, effects, False):
            index = model.dependent.index
            absorbed[str(index.names[at])] = _levels(index.get_level_values(at))
    fields = {
        "coefficients": fit.params,
        "std_errors": fit.std_errors,
        "p_value": _by_subtraction(fit.pvalues),
        "n_obs": fit.nobs,
    }
    return Reading(
        FIT,
        fields,
        lambda: available(
            statistic=lambda: fit.tstats,
            conf_low=lambda: fit.conf_int()["lower"],
            conf_high=lambda: fit.conf_int()["upper"],
            r_squared=lambda: fit.rsquared,
            adj_r_squared=lambda: fit.rsquared_adj,
            within_r_squared=lambda: fit.rsquared_within,
            f_statistic=lambda: fit.f_statistic.stat,
            df_residual=lambda: fit.df_resid,
        ),
        absorbed=absorbed,
        outcome=_dependent(model.dependent),
    )


def _dependent(data: Any) -> str:
    name = str((data.vars if hasattr(data, "vars") else data.cols)[0])
    return "" if name in ("dependent", "Dep") else name  # what a bare array is called


def _wald_test(test: Any) -> Reading:
    p_value = Grid(
        Vector("double", np.array(test.pval), display_error=np.array(_SUBTRACTION_ERROR)), ()
    )
    return Reading(TEST, {"statistic": test.stat, "p_value": p_value}, lambda: {"df": test.df})


def _pyfixest(fit: Any) -> Reading:
    is_linear = fit._method == "feols"
    factors = filter(None, map(str.strip, (fit._fixef or "").split("+")))
    absorbed = {name: _levels(getattr(fit, "_data", {}).get(name)) for name in factors}
    fields = {"coefficients": fit.coef(), "std_errors": fit.se(), "n_obs": fit._N}
    if is_linear:
        fields["p_value"] = _by_subtraction(fit.pvalue())
    return Reading(
        FIT,
        fields,
        lambda: available(
            statistic=fit.tstat,
            p_value=lambda: _by_subtraction(fit.pvalue()),
            conf_low=lambda: fit.confint().iloc[:, 0],
            conf_high=lambda: fit.confint().iloc[:, 1],
            r_squared=lambda: fit._r2,
            adj_r_squared=lambda: fit._adj_r2,
            within_r_squared=lambda: fit._r2_within,
            rmse=lambda: fit._rmse,
        ),
        iterative=not is_linear or len(absorbed) > 1,
        absorbed=absorbed,
        outcome=fit._depvar,
    )


_COMPARED = "`coefficients`, `std_errors`, `p_value`, `n_obs`"
FAMILY = Family(
    "Robust errors, panels and instruments",
    (
        Understood(
            "`coeftest` with sandwich, `lm_robust`",
            "statsmodels with `cov_type`",
            "`coefficients`, `std_errors`, `p_value`",
        ),
        Understood("`iv_robust`, `ivreg`", "linearmodels' `IV2SLS`", _COMPARED),
        Understood("`plm`", "linearmodels' `PanelOLS` and its kin", _COMPARED),
        Understood("`feols`, `fepois`, `felm`", "pyfixest", _COMPARED),
        Understood(
            "`feols` with several outcomes, `sw` or `split`",
            "pyfixest's `FixestMulti`",
            "Each fit, in order of outcome, fixed effects and terms",
        ),
    ),
    {
        "linearmodels.OLSResults": _linearmodels,
        "linearmodels.PanelResults": _linearmodels,
        "linearmodels.FirstStageResults": lambda stage: Rendering([*stage.individual.values()]),
        "linearmodels.WaldTestStatistic": _wald_test,
        "pyfixest.Feols": _pyfixest,
        "pyfixest.FixestMulti": lambda fits: Several([*fits.all_fitted_models.values()]),
    },
    "R's `lm` keeps its classical errors, and only the table of `coeftest` is robust. Between "
    "programs, a robust fit of the port's is held to that table. If R has no such errors anywhere, "
    "the two fits differ. Where one side absorbs fixed effects and the other has dummies or an "
    "intercept for them, those terms are listed as not compared. A dummy is known by its "
    "level: `state_ohio` is one, and `state_gdp` is not.",
)
