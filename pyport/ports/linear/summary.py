"""The printed summary of a linear model."""

import numpy as np
import pandas as pd

from pyport.ports.linear.fit import LinearFit


class Summary(str):
    """Text that shows as itself at a prompt."""

    def __repr__(self) -> str:
        return str(self)


def summarise(model: LinearFit) -> Summary:
    weighted = model.weights is not None
    residuals = model.residuals * np.sqrt(model.weights if model.weights is not None else 1)
    quartiles = np.quantile(residuals, [[0, 0.25, 0.5, 0.75, 1]])
    spread = pd.DataFrame(quartiles, columns=["Min", "1Q", "Median", "3Q", "Max"])
    collinear = len(model.coefficients) - model.rank
    lines = [
        f"Formula: {model.formula}",
        "",
        "Weighted residuals:" if weighted else "Residuals:",
        spread.to_string(index=False, float_format="{:.4g}".format),
        "",
        f"Coefficients ({collinear} left out as collinear):" if collinear else "Coefficients:",
        _table(model) if len(model.coefficients) else "none",
        "",
        f"Residual standard error: {model.sigma:.4g} on {model.df_residual} degrees of freedom",
    ]
    if model.n_dropped:
        lines.append(f"Rows dropped for missing values: {model.n_dropped}")
    if model.df_model:
        lines += [
            f"R-squared: {model.r_squared:.4g}, adjusted: {model.adj_r_squared:.4g}",
            f"F-statistic: {model.f_statistic:.4g} on {model.df_model} and {model.df_residual} "
            f"degrees of freedom, p-value: {model.f_p_value:.4g}",
        ]
    lines.append(f"Log-likelihood: {model.log_likelihood:.6g}, AIC: {model.aic:.6g}")
    return Summary("\n".join(lines))


def _table(model: LinearFit) -> str:
    columns = {
        "Estimate": model.coefficients.map("{:.6g}".format, na_action="ignore"),
        "Std. Error": model.std_errors.map("{:.6g}".format, na_action="ignore"),
        "t value": model.t_values.map("{:.3f}".format, na_action="ignore"),
        "Pr(>|t|)": model.p_values.map("{:.3g}".format, na_action="ignore"),
    }
    return pd.DataFrame(columns).to_string(na_rep="NA", col_space=11)
