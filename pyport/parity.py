"""`compare` and `assert_parity`."""

from collections.abc import Mapping
from typing import Any

from pyport.adapters.reading import form_of
from pyport.comparison import ambient
from pyport.comparison.forms import describe
from pyport.comparison.paths import Path
from pyport.comparison.result import Result
from pyport.comparison.rules import Rules
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import Walk
from pyport.diagnosis import explain
from pyport.errors import ConfigError, NothingCompared


def compare(
    python_value: Any,
    r_value: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    exact: bool = False,
    strict_na: bool = False,
    up_to_sign: bool = False,
    unordered_rows: bool = False,
    to_convergence: bool = False,
    tolerances: Mapping[str, Any] | None = None,
    known: Mapping[str, Any] | None = None,
) -> Result:
    """Compare a port's value with R's, aligned by label, each element on its own.

    An element passes when `|python - r| <= atol + rtol * |r|`; `rtol` is 1e-8 and `atol` 0 unless
    the project sets others. `tolerances` maps a path to an rtol, or to a dict of the options
    above. `known` maps a path to the reason why it differs, and fails if it does not. In place of
    the reason, a dict of `reason`, `max_diff`, `max_rel_diff` and `approved_by` also bounds it.
    `to_convergence` lets two iterative fits lie as far apart as converged fits do.
    A comparison that finds no values raises.
    """
    __tracebackhide__ = True
    watcher = ambient.active[-1] if ambient.active else None
    tolerance = (watcher.tolerance if watcher else Tolerance()).overridden(
        {
            "rtol": rtol,
            "atol": atol,
            "exact": exact,
            "strict_na": strict_na,
            "up_to_sign": up_to_sign,
            "unordered_rows": unordered_rows,
            "to_convergence": to_convergence,
        }
    )
    rules = Rules(tolerances or {}, known or {})
    python, r = form_of(python_value), form_of(r_value)
    walk = Walk(rules)
    walk.visit(python, r, Path(), tolerance)
    result = explain(walk.result(), walk.mismatches)
    if not result.differences:
        if rules.unused:
            raise ConfigError(
                f"No part of the values has the path {min(rules.unused)!r}. Write it as a failure "
                """prints it, such as "['fit']['coef']", or with dots, such as "fit.coef"."""
            )
        if result.known and not result.values_compared:
            raise NothingCompared(
                "Nothing was compared but known differences. Compare them together with values "
                "that should agree."
            )
        if not result.values_compared:
            raise NothingCompared(
                f"Nothing was compared: Python has {describe(python)} and R has {describe(r)}. "
                "Compare values that are not empty, or parts of these."
            )
    if watcher:
        watcher.results.append(result)
    return result


def assert_parity(python_value: Any, r_value: Any, **options: Any) -> Result:
    """`compare`, with the same options, raising AssertionError with its report on a difference."""
    __tracebackhide__ = True
    result = compare(python_value, r_value, **options)
    if not result.ok:
        raise AssertionError(str(result))
    return result
