"""Linear mixed models. Libraries order their random effects differently, so those go by size."""

from copy import copy
from functools import partial
from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Understood
from pyport.adapters.linear import details
from pyport.comparison.forms import FIT, SHOWN_ERRORS
from pyport.comparison.models import MOST_RELATIVE


def _mixed(fit: Any) -> Reading:
    fit = _apart(fit)
    terms, random = fit.k_fe, np.asarray(fit.cov_re)
    fields = {
        "coefficients": fit.fe_params,
        "std_errors": _errors(fit),
        "variances": np.sort([*np.diag(random), *fit.vcomp]),
        "sigma": np.sqrt(fit.scale),
        "log_lik": fit.llf,
        "n_obs": fit.nobs,
    }
    if len(random) > 1:
        fields["covariances"] = np.sort(random[np.tril_indices(len(random), -1)])
    return Reading(
        FIT,
        fields,
        partial(_details, fit),
        {"estimation": "REML" if fit.reml else "ML"},
        iterative=True,
        own_terms=tuple(fit.model.data.param_names[terms:]),
    )


def _apart(fit: Any) -> Any:
    """A fit computes on demand through its model, which keeps the method of its latest fit."""
    own = copy(getattr(fit, "_results", fit))
    own.model, own._cache = copy(own.model), {}
    own.model.reml = own.reml
    return type(fit)(own) if hasattr(fit, "_results") else own


def _details(fit: Any) -> dict[str, Any]:
    own = {"residual_variance": fit.scale, "deviance": -2 * fit.llf, SHOWN_ERRORS: fit.bse_fe}
    return details(fit, fit.k_fe) | own


def _errors(fit: Any) -> Any:
    """R takes the variances as known. statsmodels does not, which shows in unbalanced data."""
    information = -fit.model.hessian(fit.params_object)[0][: fit.k_fe, : fit.k_fe]
    as_in_r = np.sqrt(np.diag(np.linalg.pinv(information)))
    # Its own are what a program shows, so they stay wherever they will do.
    is_alike = np.allclose(fit.bse_fe, as_in_r, rtol=MOST_RELATIVE / 2, atol=0)
    return fit.bse_fe if is_alike else fit.fe_params * 0 + as_in_r


FAMILY = Family(
    "Mixed models",
    (
        Understood(
            "`lmer`, `lme`",
            "`MixedLM`",
            "`coefficients`, `std_errors`, `variances`, `covariances`, `sigma`, `log_lik`, "
            "`n_obs`; REML or ML",
        ),
    ),
    {"statsmodels.MixedLMResults": _mixed},
    "The variances of the random effects are compared in order of size. statsmodels allows for "
    "their uncertainty in its standard errors and R does not, so its errors are converted. "
    "If both programs show their summaries, in which the errors then differ, R's is unchecked.",
)
