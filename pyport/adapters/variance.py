"""Tables of variance, and the comparisons that follow them."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Understood
from pyport.comparison.forms import MANOVA, PAIRWISE, Grid
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector, label_text

# R's help page gives this as the accuracy of ptukey().
_INTEGRATION_ERROR = 1e-8
_NESTED_MODELS = {"df_resid": "Res.Df", "ssr": "RSS", "df_diff": "Df", "ss_diff": "Sum of Sq"}
_MULTIVARIATE = {
    "Pillai's trace": "pillai",
    "Wilks' lambda": "wilks",
    "Hotelling-Lawley trace": "hotelling",
    "Roy's greatest root": "roy",
}


def as_in_r(table: pd.DataFrame) -> pd.DataFrame:
    """`anova_lm` of several models gives the first a change of 0 degrees of freedom, and R none."""
    if list(table.columns[:4]) != list(_NESTED_MODELS):
        return table
    return table.assign(df_diff=table["df_diff"].where(table["ss_diff"].notna()))


def _comparisons(labels: Any, differences: Any, low: Any, high: Any, p_values: Any) -> Reading:
    columns = {"coefficients": differences, "conf_low": low, "conf_high": high}
    fields: dict[str, Any] = {name: pd.Series(part, labels) for name, part in columns.items()}
    errors = np.full(len(p_values), _INTEGRATION_ERROR)
    fields["p_value"] = Grid(Vector("double", p_values, display_error=errors), (labels,))
    return Reading(PAIRWISE, fields, iterative=True)


def _statsmodels_tukey(test: Any) -> Reading:
    groups = [*map(label_text, test.groupsunique.tolist())]
    pairs = zip(*np.triu_indices(len(groups), 1), strict=True)
    labels = pd.Index([f"{groups[second]}-{groups[first]}" for first, second in pairs])
    low, high = test.confint.T
    return _comparisons(labels, test.meandiffs, low, high, np.asarray(test.pvalues))


def _scipy_tukey(test: Any) -> Reading:
    pairs = np.triu_indices(len(test.statistic), 1)[::-1]
    limits = test.confidence_interval(test._ci_cl or 0.95)
    parts = test.statistic, limits.low, limits.high, test.pvalue
    return _comparisons(None, *(part[pairs] for part in parts))


def _manova(tests: Any) -> Reading:
    table = tests.summary_frame.drop("Intercept", level="Effect", errors="ignore").astype(float)
    fields = {
        _MULTIVARIATE[statistic] + ending: rows[column].droplevel("Statistic")
        for statistic, rows in table.groupby(level="Statistic")
        for ending, column in (("", "Value"), ("_f", "F Value"), ("_p_value", "Pr > F"))
    }
    approximated = dict.fromkeys(["hotelling_f", "hotelling_p_value"], "by McKeon's approximation")
    return Reading(MANOVA, fields, definitions={**approximated})


FAMILY = Family(
    "Tables of variance",
    (
        Understood(
            "`anova`, `summary` of `aov`, `car::Anova`",
            "`anova_lm`",
            "Every cell, with columns paired by meaning",
        ),
        Understood(
            "`summary` of `manova`",
            "`mv_test`",
            "For each term, R's statistic with its F and p-value, as `pillai`, `pillai_f` and "
            "`pillai_p_value`",
        ),
        Understood(
            "`pairwise.t.test`, `pairwise.wilcox.test`",
            "The p-values as a vector, a column or a symmetric matrix",
            "Each pair's p-value",
        ),
        Understood("`emmeans`, and its contrasts", "A table", "Every cell that is printed"),
        Understood(
            "`TukeyHSD`",
            "`pairwise_tukeyhsd`, `tukey_hsd`",
            "`coefficients` (the differences), `conf_low`, `conf_high`, `p_value`",
        ),
    ),
    {
        "statsmodels.MultivariateTestResults": _manova,
        "statsmodels.TukeyHSDResults": _statsmodels_tukey,
        "scipy.TukeyHSDResult": _scipy_tukey,
    },
    "Tukey's limits and p-values come from numerical integration, so they count as iterative. "
    "The two libraries approximate the F of Hotelling and Lawley's trace otherwise, so that and "
    "its p-value are listed as not compared.",
)
