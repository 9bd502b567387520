"""Marginal effects."""

from typing import Any

import numpy as np

from pyport.adapters import linear
from pyport.adapters.family import Family, Reading, Understood
from pyport.comparison.forms import EFFECTS

_DETAILS = ("statistic", "p_value", "conf_low", "conf_high")


def _margins(effects: Any) -> Any:
    if not hasattr(effects, "margeff_se"):  # for each row, and without errors
        return effects.margeff
    table = effects.summary_frame()
    if np.ndim(effects.margeff) > 1:
        return table
    return Reading(
        EFFECTS,
        {"coefficients": table.iloc[:, 0], "std_errors": table.iloc[:, 1]},
        lambda: {name: table.iloc[:, at] for at, name in enumerate(_DETAILS, 2)},
        definitions=linear.generalised(effects.results).definitions,
        iterative=True,
        outcome=linear.outcome(effects.results),
    )


FAMILY = Family(
    "Marginal effects",
    (
        Understood(
            "`avg_slopes`, `slopes`, `avg_comparisons`, `margins`, `logitmfx` and its kin",
            "`get_margeff`",
            "`coefficients` (the effects) and `std_errors`, by term",
        ),
    ),
    {"statsmodels.DiscreteMargins": _margins},
    "R's packages take the effect of a dummy as the change from 0 to 1, which statsmodels does "
    "only with `dummy=True`. Effects by group or by row are a plain table.",
)
