"""Models of ordered and unordered outcomes."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Understood
from pyport.adapters.linear import details
from pyport.comparison.forms import FIT
from pyport.values import lazy_pandas as pd

_LINKS = {"logistic": "logit", "norm": "probit", "cauchy": "cauchit"}
_LINKS |= {"gumbel_l": "cloglog", "gumbel_r": "loglog"}


def _ordinal(fit: Any) -> Reading:
    slopes = fit.model.k_vars
    # The parameters end with the first threshold, and then the logs of the gaps to the next.
    own = np.asarray(fit.params)[slopes:]
    gaps = np.exp(own[1:])
    gradient = np.tril(np.tile([1, *gaps], (own.size, 1)))
    spread = gradient @ np.asarray(fit.cov_params())[slopes:, slopes:] @ gradient.T
    fields = {
        "coefficients": fit.params[:slopes],
        "std_errors": fit.bse[:slopes],
        "thresholds": np.cumsum([own[0], *gaps]),
        "threshold_errors": np.sqrt(np.diag(spread)),
        "log_lik": fit.llf,
    }
    return Reading(
        FIT,
        fields,
        partial(details, fit, slopes),
        {"link": _LINKS.get(getattr(fit.model.distr, "name", ""))},
        iterative=True,
        own_terms=tuple(fit.model.exog_names[slopes:]),
    )


def _multinomial(fit: Any) -> Reading:
    names = [str(name) for name in fit.model._ynames_map.values()][1:]
    # A formula names its outcomes "y[level]", and codes say nothing of R's levels.
    names = [name.partition("[")[2].removesuffix("]") or name for name in names]
    are_codes = all(name.replace(".", "").isdecimal() for name in names)

    def by_outcome(values: Any) -> pd.DataFrame:
        terms = values.index if isinstance(values, pd.DataFrame) else None
        return pd.DataFrame(np.asarray(values).T, None if are_codes else names, terms)

    fields = {"coefficients": by_outcome(fit.params), "std_errors": by_outcome(fit.bse)}
    return Reading(
        FIT,
        {**fields, "log_lik": fit.llf},
        lambda: {
            "statistic": by_outcome(fit.tvalues),
            "p_value": by_outcome(fit.pvalues),
            "deviance": -2 * fit.llf,
            "aic": fit.aic,
        },
        iterative=True,
    )


FAMILY = Family(
    "Ordered and unordered outcomes",
    (
        Understood(
            "`polr`",
            "`OrderedModel`",
            "`coefficients`, `std_errors`, `thresholds`, `threshold_errors`, `log_lik`; link",
        ),
        Understood("`multinom`", "`MNLogit`", "`coefficients`, `std_errors`, `log_lik`"),
    ),
    {"statsmodels.OrderedResults": _ordinal, "statsmodels.MultinomialResults": _multinomial},
    "`OrderedModel` holds the logs of the gaps between its thresholds. They are converted, and "
    "their errors by the delta method. A `polr` fit has errors only with `Hess = TRUE`.",
)
