"""Summarise a function's calls: the cause of a failure, and the known differences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pyport.comparison.forms import Form
from pyport.comparison.result import Cause, Difference, KnownDifference, Result, merged
from pyport.comparison.tables import columns_of
from pyport.diagnosis import Context, explain
from pyport.functions.constants import python_words
from pyport.functions.outcomes import Judged

# On a long input, counting a missing value makes a gap as small as convergence does, and on any
# the same ratio as another divisor.
_LIKE_COUNTING = ("convergence", "ddof", "constant-factor")
_ON_GAPS = Cause(
    "missing-values",
    "They differ only where a value is missing. One side counts or keeps what the other drops.",
)


def explained(
    judged: Judged,
    inputs: Sequence[Form],
    failing: Iterable[Sequence[Form]],
    r_code: str,
    port: Any,
) -> Result:
    """A failure's result with its causes. `failing` are the inputs of all such failures.

    A small gap is put down to convergence only if the code iterates, and no value is missing.
    """
    words = frozenset({*re.findall(r"[\w.]+", r_code), *python_words(port)} - {"for"})
    context = Context(inputs=(*inputs,), words=words, history=words)
    result = explain(judged.result, judged.finding.mismatches, context)
    has_gaps = _has_gaps(inputs)
    is_of_gaps = has_gaps and all(map(_has_gaps, failing))

    def cause_of(found: Difference) -> Cause | None:
        cause = found.cause
        if is_of_gaps and found.kind == "values" and (not cause or cause.id in _LIKE_COUNTING):
            return _ON_GAPS
        if not cause or (has_gaps and cause.id == "convergence"):
            return None
        # These calls have no name of their own to give to an option.
        return replace(cause, text=cause.text.replace("--rtol =", "--rtol "))

    differences = (replace(found, cause=cause_of(found)) for found in result.differences)
    return replace(result, differences=(*differences,))


def _has_gaps(inputs: Sequence[Form]) -> bool:
    return any(c.vector.is_missing().any() for form in inputs for c in columns_of(form))


def unused(declared: Iterable[str], found: Sequence[KnownDifference]) -> list[str]:
    """The paths that are declared as known differences, but at which nothing differed."""

    def words(path: str) -> list[str]:
        return re.findall(r"[^\W_]+", path)

    return [path for path in declared if words(path) not in (words(own.path) for own in found)]


def together(judged: Sequence[Judged]) -> Result:
    """Merge the results of calls, keeping each known difference once, at its largest."""
    result = merged([own.result for own in judged])
    largest = {known.path: known for known in sorted(result.known, key=lambda k: k.diff or 0)}
    return replace(result, known=(*largest.values(),))
