"""How far two iterative fits that agree lie apart, and what that allows of values from them."""

from dataclasses import replace

import numpy as np

from pyport.comparison.closeness import near
from pyport.comparison.forms import Form, Grid, Items, Model, Table
from pyport.comparison.labels import texts
from pyport.comparison.models import ERRORS_OF, MOST_RELATIVE, aligned, in_order_of, with_bounds
from pyport.comparison.sides import Sides

# Two routes to one number, as summary() and confint() take, end this close together.
_SAME = 1e-11
_WIDEST_LIMITS = 2.6  # standard errors, at 99%
_PER_ROW = ("fitted_values",)


# Some of R's numbers, and how far the port's lie from each.
Gaps = tuple[np.ndarray, np.ndarray]


class Slack:
    """The gaps in the numbers that R's fits hold, by those numbers."""

    def __init__(self, known: list[Gaps]) -> None:
        values, gaps = (np.concatenate([*map(np.ravel, own)]) for own in zip(*known, strict=True))
        finite = np.isfinite(values + gaps)
        order = np.lexsort((-gaps[finite], np.abs(values[finite])))
        self._values, self._gaps = np.abs(values[finite])[order], gaps[finite][order] * (1 + 1e-6)

    def given(self, form: Form, share: float, by_column: dict[str, float]) -> Form:
        """The value with a slack of this `share` of its size, or of its column's own share."""
        match form:
            case Grid() if form.vector.kind == "double" and share:
                slack = self._of(form.vector.values, share)
                return replace(form, vector=replace(form.vector, slack=slack))
            case Table() if form.names is not None:
                named = zip(form.columns, texts(form.names), strict=True)
                columns = [self.given(c, by_column.get(name, share), {}) for c, name in named]
                return replace(form, columns=columns)  # type: ignore[arg-type]
            case Items():
                return replace(
                    form, children=[self.given(c, share, by_column) for c in form.children]
                )
            case Model():
                fields, details = (
                    {name: self.given(part, share, by_column) for name, part in parts.items()}
                    for parts in (form.fields, form.details)
                )
                return replace(form, fields=fields, details=details)
        return form

    def _of(self, values: np.ndarray, share: float) -> np.ndarray:
        sizes = np.nan_to_num(np.abs(values), posinf=0)
        at = np.minimum(self._values.searchsorted(sizes * (1 - _SAME)), self._values.size - 1)
        known = np.where(near(self._values[at], sizes, _SAME), self._gaps[at], 0)
        if values.ndim == 1 and (values < 0).any() and (values > 0).any():
            # Residuals and linear predictors pass through 0, and are no better known there.
            sizes = np.maximum(sizes, np.median(sizes))
        with np.errstate(all="ignore"):
            # A p-value moves by the square of its statistic, which is about -2 log p.
            tails = np.where((values > 0) & (values < 0.5), -2 * np.log(values), 1)
        return np.asarray(np.maximum(np.minimum(share * tails, MOST_RELATIVE) * sizes, known))


def measured(fits: Sides[Model]) -> tuple[float, list[Gaps]]:
    """The relative gap between two fits, and each of R's numbers with its absolute gap."""
    python, r, _ = aligned(fits.python, fits.r)
    found = {}
    for name, in_r in with_bounds(python, r).fields.items():
        in_python = python.fields.get(name)
        if not (isinstance(in_r, Grid) and isinstance(in_python, Grid)):
            continue
        if in_r.vector.slack is not None and (values := in_order_of(in_python, in_r)) is not None:
            gaps = np.nan_to_num(np.abs(values - in_r.vector.values))
            # A field that the libraries define differently was not compared, and gives no slack.
            if (gaps <= in_r.vector.slack).all():
                found[name] = in_r.vector.values, gaps
    with np.errstate(all="ignore"):
        shares = {}
        for name, (values, gaps) in found.items():
            errors = found.get(ERRORS_OF.get(name, ""), (np.abs(values) * 0,))[0]
            floor = np.nanmean(np.abs(values)) if name in _PER_ROW else errors
            shares[name] = np.nan_to_num(gaps / np.fmax(np.abs(values), floor), posinf=0)
        shares.pop("p_value", None)
        used = sum(float(share.max(initial=0)) for share in shares.values())
        used += _gap_in_risk(python, r)
        return min(used, MOST_RELATIVE), [*found.values(), *_derived(found, r)]


def _gap_in_risk(python: Model, r: Model) -> float:
    """The relative gap in the hazard, whose exponential magnifies gaps in the estimates."""
    in_python, in_r = (model.details.get("risk_at_means") for model in (python, r))
    if not (isinstance(in_python, Grid) and isinstance(in_r, Grid)):
        return 0.0
    return float(np.nan_to_num(np.abs(in_python.vector.values / in_r.vector.values - 1)).max())


def _derived(found: dict[str, Gaps], r: Model) -> list[Gaps]:
    """Propagate the gaps in the estimates and standard errors to ratios, limits and p-values."""
    if "coefficients" not in found:
        return []
    estimates, moved = found["coefficients"]
    derived = [(np.exp(estimates), np.exp(estimates) * moved)]
    if "std_errors" not in found:
        return derived
    errors, widened = found["std_errors"]
    statistics = np.abs(estimates / errors)
    shift, reach = (moved + statistics * widened) / errors, moved + _WIDEST_LIMITS * widened
    derived.append((statistics, shift * (1 + MOST_RELATIVE)))
    for name in ("p_value", "conf_low", "conf_high"):
        grid = r.details.get(name)
        if isinstance(grid, Grid) and (values := grid.vector.values).shape == estimates.shape:
            if name == "p_value":
                derived.append((values, values * np.expm1(shift * (statistics + 1))))
            else:
                derived += [(values, reach), (np.exp(values), np.exp(values) * reach)]
    return derived
