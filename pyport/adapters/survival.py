"""Cox models, survival curves and the log-rank test."""

from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Understood, available
from pyport.adapters.linear import named
from pyport.comparison.forms import CURVE, FIT, TEST
from pyport.values import lazy_pandas as pd


def _ties(method: str, times: Any, events: Any, strata: Any) -> str | None:
    """With no two events at one time in one stratum, every way to treat ties is the same."""
    rows = pd.DataFrame({"time": np.asarray(times), "stratum": strata})
    return method if rows[np.asarray(events, bool)].duplicated().any() else None


def _lifelines_ties(fit: Any) -> str | None:
    """Its tables of rows have the strata in their index."""
    if hasattr(fit, "start_stop_and_events"):
        rows = fit.start_stop_and_events.rename(columns={"stop": "T", "event": "E"})
    elif (rows := getattr(fit, "_predicted_partial_hazards_", None)) is None:
        return "efron"
    names = [fit.strata] if isinstance(fit.strata, str) else list(fit.strata or ())
    strata = rows.groupby(level=names).ngroup().to_numpy() if names else 0
    return _ties("efron", rows["T"], rows["E"], strata)


def _lifelines_cox(fit: Any) -> Reading | None:
    if not hasattr(fit, "params_"):
        return None
    fields = {"coefficients": fit.params_, "std_errors": fit.standard_errors_}
    is_robust = fit.robust or getattr(fit, "cluster_col", None)
    return Reading(
        FIT,
        {**fields, "log_lik": fit.log_likelihood_},
        lambda: available(
            statistic=lambda: fit.summary["z"],
            p_value=lambda: fit.summary["p"],
            conf_low=lambda: fit.confidence_intervals_.iloc[:, 0],
            conf_high=lambda: fit.confidence_intervals_.iloc[:, 1],
            hazard_ratio=lambda: fit.hazard_ratios_,
            ratio_low=lambda: np.exp(fit.confidence_intervals_.iloc[:, 0]),
            ratio_high=lambda: np.exp(fit.confidence_intervals_.iloc[:, 1]),
            concordance=lambda: fit.concordance_index_,
            aic=lambda: fit.AIC_partial_,
            risk_at_means=lambda: np.exp((fit._norm_mean * fit.params_).sum()),
        ),
        {"ties": _lifelines_ties(fit), "covariance": "robust" if is_robust else "classical"},
        iterative=True,
        outcome=str(getattr(fit, "duration_col", None) or ""),
    )


def _statsmodels_cox(fit: Any) -> Reading:
    model = fit.model
    fields = {"coefficients": named(fit, fit.params), "std_errors": named(fit, fit.bse)}
    return Reading(
        FIT,
        {**fields, "log_lik": fit.llf},
        lambda: {
            "statistic": named(fit, fit.tvalues),
            "p_value": named(fit, fit.pvalues),
            "hazard_ratio": named(fit, np.exp(fit.params)),
            "risk_at_means": np.exp(model.exog.mean(axis=0) @ fit.params),
        },
        {
            "ties": _ties(model.ties, model.endog, model.status, model.strata),
            "covariance": "classical" if model.groups is None else "robust",
        },
        iterative=True,
    )


def _kaplan_meier(fit: Any) -> Reading | None:
    if not hasattr(fit, "survival_function_"):
        return None
    curve, limits = fit.survival_function_.iloc[:, 0], fit.confidence_interval_
    median = fit.median_survival_time_
    fields = {
        "estimate": curve,
        # R has no limits once nobody is left, and no median if half never have the event.
        "conf_low": limits.iloc[:, 0].where(curve > 0),
        "conf_high": limits.iloc[:, 1].where(curve > 0),
        "median": median if np.isfinite(median) else np.nan,
        "events": float(fit.event_table["observed"].sum()),
    }
    # Where the curve rests at exactly a half, R takes the middle of that stretch.
    at_half = "its start" if np.isclose(curve, 0.5, rtol=0, atol=1e-8).any() else None
    definitions = dict.fromkeys(("conf_low", "conf_high"), "log-log limits") | {"median": at_half}
    return Reading(CURVE, fields, definitions=definitions)


def _statsmodels_curve(fit: Any) -> Reading:
    """It keeps only the times of events. The curve stays level between them."""
    times = np.union1d(0, fit.time).astype(float)
    steps = np.append(1, fit.surv_prob)[np.searchsorted(fit.surv_times, times, "right")]
    return Reading(CURVE, {"estimate": pd.Series(steps, times), "events": fit.n_events.sum()})


def _lifelines_test(test: Any) -> Reading:
    fields = {"statistic": test.test_statistic, "p_value": test.p_value}
    return Reading(TEST, fields | available(df=lambda: test.degrees_of_freedom))


FAMILY = Family(
    "Survival",
    (
        Understood(
            "`coxph`",
            "lifelines' `CoxPHFitter`, statsmodels' `PHReg`",
            "`coefficients`, `std_errors`, `log_lik`; ties and kind of covariance",
        ),
        Understood(
            "`survfit`",
            "`KaplanMeierFitter`, `SurvfuncRight`",
            "`estimate`, `conf_low` and `conf_high` by time; `median`, `events`",
        ),
        Understood("Its summary", "The same", "The same, at the summary's times"),
        Understood(
            "`survdiff`",
            "`logrank_test`, `multivariate_logrank_test`",
            "`statistic`, `p_value`, `df`",
        ),
    ),
    {
        "lifelines.CoxPHFitter": _lifelines_cox,
        "lifelines.CoxTimeVaryingFitter": _lifelines_cox,
        "lifelines.KaplanMeierFitter": _kaplan_meier,
        "lifelines.StatisticalResult": _lifelines_test,
        "statsmodels.PHRegResults": _statsmodels_cox,
        "statsmodels.SurvfuncRight": _statsmodels_curve,
    },
    "The method for ties must be the same only if two events in one stratum have the same time. "
    "A `survfit` with strata is a curve for each, by name. lifelines has log-log limits only, "
    'so they are compared if R was given `conf.type = "log-log"`.',
)
