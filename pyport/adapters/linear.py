"""Linear and generalised linear models."""

import sys
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Understood, available
from pyport.comparison.forms import FIT
from pyport.values import lazy_pandas as pd

_FIELDS = ("coefficients", "std_errors", "fitted_values", "df_residual")
# broom's names for what else the models of statsmodels and `pyport.ports` hold.
_DETAILS = {
    "statistic": ("tvalues", "t_values"),
    "p_value": ("pvalues", "p_values"),
    "residuals": ("resid", "residuals"),
    "r_squared": ("rsquared", "r_squared"),
    "adj_r_squared": ("rsquared_adj", "adj_r_squared"),
    "f_statistic": ("fvalue", "f_statistic"),
    "f_p_value": ("f_pvalue", "f_p_value"),
    "df_model": ("df_model",),
    "n_obs": ("nobs",),
    "log_lik": ("llf",),
    "aic": ("aic",),
    "deviance": ("ssr", "deviance"),
    "null_deviance": ("null_deviance",),
}
# In R's words.
_FAMILIES = {"Gaussian": "gaussian", "Binomial": "binomial", "Poisson": "poisson"}
_FAMILIES |= {"Gamma": "gamma", "InverseGaussian": "inverse gaussian"}
_FAMILIES |= {"NegativeBinomial": "negative binomial"}
_LINKS = {name: name for name in ("identity", "log", "logit", "probit", "cloglog", "sqrt")}
_LINKS |= {"cauchy": "cauchit", "inversepower": "inverse", "inversesquared": "1/mu^2"}
_CANONICAL = {("gaussian", "identity"), ("binomial", "logit"), ("poisson", "log")}
_CANONICAL |= {("gamma", "inverse"), ("inverse gaussian", "1/mu^2")}
_DISCRETE = {"Logit": ("binomial", "logit"), "Probit": ("binomial", "probit")}
_DISCRETE |= {"Poisson": ("poisson", "log"), "NegativeBinomial": ("negative binomial", "log")}
_DISCRETE |= {"NegativeBinomialP": ("negative binomial", "log")}
_ITERATIVE_LEARNERS = ("LogisticRegression", "PoissonRegressor", "GammaRegressor")
OBSERVED, EXPECTED = "from the observed information", "from the expected information"


def details(fit: Any, terms: int | None = None) -> dict[str, Any]:
    """`terms` is how many of the parameters are coefficients, if not all."""
    found: dict[str, Any] = {}
    for name, attributes in _DETAILS.items():
        for attribute in attributes:
            if name not in found:
                found |= available(**{name: partial(getattr, fit, attribute)})
    if limits := available(limits=lambda: pd.DataFrame(fit.conf_int())):
        found |= {"conf_low": limits["limits"][0], "conf_high": limits["limits"][1]}
    for name in found.keys() & {"statistic", "p_value", "conf_low", "conf_high"}:
        found[name] = found[name][:terms]
    return found | available(sigma=lambda: np.sqrt(fit.mse_resid))


def covariance(fit: Any) -> str:
    is_classical = getattr(fit, "cov_type", "nonrobust") in ("nonrobust", "fixed scale")
    return "classical" if is_classical else "robust"


def link_name(link: Any) -> str | None:
    return _LINKS.get(type(link).__name__.lower().replace("_", ""))


def named(fit: Any, values: Any) -> Any:
    """By the model's terms, unless statsmodels made their names up."""
    names = list(fit.model.exog_names or ())[: len(values)]
    is_made_up = all(name == "const" or name.lstrip("x").isdecimal() for name in names)
    return values if is_made_up else pd.Series(np.asarray(values), index=names)


def outcome(fit: Any) -> str:
    """The response of any statsmodels result, unless it made the name up for a bare array."""
    model = getattr(fit, "model", None)
    response, _, terms = str(getattr(model, "formula", None) or "").partition("~")
    if terms:
        return response.strip()
    given: Any = getattr(getattr(model, "data", None), "orig_endog", None)
    names = [given.name] if pd.is_series(given) else [*given.columns] if pd.is_frame(given) else []
    return names[0] if len(names) == 1 and isinstance(names[0], str) else ""


def any_fit(fit: Any, library: str) -> Reading | None:
    if all(hasattr(fit, name) for name in _FIELDS):
        fields = {name: getattr(fit, name) for name in _FIELDS}
        response = str(getattr(fit, "formula", "")).rpartition("~")[0].strip()
        return Reading(FIT, fields, partial(details, fit), outcome=response)
    if library != "statsmodels" or not (hasattr(fit, "params") and hasattr(fit, "bse")):
        return None
    fields = available(
        coefficients=lambda: fit.params,
        std_errors=lambda: fit.bse,
        fitted_values=lambda: fit.fittedvalues,
        df_residual=lambda: fit.df_resid,
    )
    iterative = hasattr(fit, "mle_retvals") or hasattr(fit, "fit_history")
    return Reading(FIT, fields, partial(details, fit), iterative=iterative)


def scikit_learn(fit: Any, features: list[str] | None = None) -> Reading | None:
    """`features` are their names, for a fit that was given a bare array."""
    if not (hasattr(fit, "coef_") and hasattr(fit, "intercept_")):
        return None
    has_intercept = getattr(fit, "fit_intercept", True)
    labels = getattr(fit, "feature_names_in_", features)
    labels = None if labels is None else ["Intercept"] * has_intercept + list(labels)
    iterative = type(fit).__name__ in _ITERATIVE_LEARNERS
    coefficients: Any
    if np.size(fit.intercept_) == 1:
        slopes = np.ravel(fit.coef_)
        coefficients = np.append(fit.intercept_, slopes) if has_intercept else slopes
        coefficients = coefficients if labels is None else pd.Series(coefficients, index=labels)
    elif iterative:
        # It has a row for every outcome, where R measures the others against the first.
        rows = np.column_stack([*[fit.intercept_] * has_intercept, fit.coef_])
        outcomes = fit.classes_[1:] if fit.classes_.dtype.kind in "OU" else None
        coefficients = pd.DataFrame(rows[1:] - rows[0], outcomes, labels)
    else:
        return None
    return Reading(FIT, {"coefficients": coefficients}, iterative=iterative)


def _least_squares(fit: Any) -> Reading:
    if not hasattr(fit, "_results"):  # `get_robustcov_results` forgets the terms' names
        fit = sys.modules["statsmodels.regression.linear_model"].RegressionResultsWrapper(fit)
    fields = dict(zip(_FIELDS, (fit.params, fit.bse, fit.fittedvalues, fit.df_resid), strict=True))
    if covariance(fit) == "robust":
        fields["p_value"] = fit.pvalues
    return Reading(FIT, fields, partial(details, fit), {"covariance": covariance(fit)})


def _line(fit: Any) -> Reading:
    fields = {
        "coefficients": np.array([fit.intercept, fit.slope]),
        "std_errors": np.array([fit.intercept_stderr, fit.stderr]),
    }
    others = {"correlation": fit.rvalue, "r_squared": fit.rvalue**2, "f_p_value": fit.pvalue}
    return Reading(FIT, fields, lambda: others, {"covariance": "classical"})


def generalised(fit: Any) -> Reading:
    return _glm(fit) if hasattr(fit, "family") else _discrete(fit)


def _glm(fit: Any) -> Reading:
    family = _FAMILIES.get(type(fit.family).__name__)
    link = link_name(fit.family.link)
    information = EXPECTED if getattr(fit, "method", "IRLS") == "IRLS" else OBSERVED
    reading = _generalised(fit, family, link, information, fit.fittedvalues, None)
    if family == "negative binomial":
        reading.fields["theta"] = 1 / fit.family.alpha
    return replace(reading, iterative=(family, link) != ("gaussian", "identity"))


def _discrete(fit: Any) -> Reading:
    family, link = _DISCRETE.get(type(fit.model).__name__, (None, None))
    # These call the linear predictor their fitted values. R's are means.
    if family != "negative binomial" or len(fit.params) == fit.model.exog.shape[1]:
        return _generalised(fit, family, link, OBSERVED, fit.predict(), None)
    reading = _generalised(fit, family, link, OBSERVED, fit.predict(), -1)
    reading.fields["theta"] = 1 / np.asarray(fit.params)[-1]
    return replace(reading, own_terms=("alpha",))


def _generalised(
    fit: Any, family: str | None, link: str | None, information: str, means: Any, terms: int | None
) -> Reading:
    values = fit.params[:terms], fit.bse[:terms], means, fit.df_resid
    is_canonical = (family, link) in _CANONICAL or family is None
    return Reading(
        FIT,
        dict(zip(_FIELDS, values, strict=True)),
        partial(details, fit, terms),
        {"family": family, "link": link, "covariance": covariance(fit)},
        {"std_errors": None if is_canonical else information},
        iterative=True,
    )


FAMILY = Family(
    "Linear and generalised linear models",
    (
        Understood(
            "`lm`, `glm`, their summaries",
            "statsmodels' `OLS`, `WLS`, `GLM`, `Logit`, `Probit` and `Poisson`; `ports.lm`",
            "`coefficients`, `std_errors`, `fitted_values` (means), `df_residual`; "
            "family, link and kind of covariance",
        ),
        Understood(
            "`glm.nb`", "`NegativeBinomial`, `GLM`", "The same, and `theta`, which is 1 / alpha"
        ),
        Understood("`geeglm`, its summary", "`GEE`", "`coefficients`, `std_errors`"),
        Understood("`lm`", "scipy's `linregress`", "`coefficients`, `std_errors`"),
        Understood("`lm`, `glm`, `multinom`", "scikit-learn's linear models", "`coefficients`"),
        Understood(
            "Any other model with `coef` and `vcov`",
            "Any other statsmodels result",
            "`coefficients`, `std_errors`",
        ),
    ),
    {
        "statsmodels.RegressionResults": _least_squares,
        "scipy.LinregressResult": _line,
        "statsmodels.GLMResults": _glm,
        "statsmodels.GEEResults": partial(any_fit, library="statsmodels"),
        "statsmodels.DiscreteResults": _discrete,
    },
    "With a link that is not the canonical one, R takes standard errors from the expected "
    "information, as `GLM` does. `Probit` and `NegativeBinomial` take them from the observed "
    "information, so theirs are listed as not compared. `confint` and `predict` give plain "
    "numbers. For a `glm`, `confint` profiles the likelihood and `conf_int` does not, which is a "
    "difference.",
)
