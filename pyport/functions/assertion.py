"""`assert_same_function`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyport.comparison import ambient
from pyport.comparison.result import Result
from pyport.comparison.tolerance import Tolerance
from pyport.errors import NothingCompared
from pyport.functions.causes import unused
from pyport.functions.checking import Plan, check_functions
from pyport.functions.outcomes import Standard
from pyport.functions.reporting import report_of
from pyport.report import terminal
from pyport.report.model import Status
from pyport.session import R


def assert_same_function(
    r: R,
    r_function: str,
    function: Callable[..., Any],
    /,
    *,
    inputs: Sequence[Mapping[str, Any]] = (),
    examples: int = 200,
    seed: int = 0,
    extreme: bool = False,
    timeout: float = 5,
    rtol: float | None = None,
    atol: float | None = None,
    known: Mapping[str, Any] | None = None,
    arguments: Mapping[str, Any] | None = None,
    **kinds: Any,
) -> Result:
    """Call an R function and its port on generated inputs, and fail on the smallest that differ.

    A further keyword says what an argument is: a kind such as "vector(min=0)", a list of choices,
    a constant or a Hypothesis strategy. `arguments` does so for one that is called like an option
    here. `inputs` are checked first. `timeout` is the seconds after which a call has hung.
    `known` is as for `compare`, and a kind of failure, as a report names it, may stand for a path.
    """
    __tracebackhide__ = True
    watcher = ambient.active[-1] if ambient.active else None
    tolerance = (watcher.tolerance if watcher else Tolerance()).overridden(
        {"rtol": rtol, "atol": atol}
    )
    kinds |= arguments or {}
    first = [dict(own) for own in inputs]
    known = {_rooted(path): entry for path, entry in (known or {}).items()}
    standard = Standard(tolerance, known)
    plan = Plan(r_function, function, kinds, first, (), examples, seed, extreme, timeout, standard)
    name = getattr(function, "__name__", "port").replace("<lambda>", "port")
    report = report_of(check_functions(r, plan), name, "")
    if report.error:
        raise NothingCompared(f"{report.summary} {report.error}")
    if watcher:
        watcher.results.append(report.total)
    if report.verdict is Status.DIFFER:
        raise AssertionError(terminal.render([report]))
    if idle := unused(known, report.total.known):
        raise AssertionError(
            f"{idle[0]} is declared as a known difference, and no input shows one. Remove that."
        )
    return report.total


def _rooted(path: str) -> str:
    """Prefix a path with `result`, the reports' name for the value, which users may omit."""
    if not isinstance(path, str) or re.match(
        r"result\b|(only|missing|other|another|Python|R) ", path
    ):
        return path
    return f"result{'.' * (path[:1] not in '.[')}{path}"
