"""What is said of a function's calls together: a failure's cause, and the known differences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pyport.comparison.forms import Form
from pyport.comparison.result import KnownDifference, Result, merged
from pyport.diagnosis import Context, explain
from pyport.functions.constants import python_words
from pyport.functions.outcomes import Judged
from pyport.matching.tables import columns_of


def explained(judged: Judged, inputs: Sequence[Form], r_code: str, port: Any) -> Result:
    """A small gap is put down to convergence only if the code iterates, and no value is missing.

    On a long input, counting a missing value makes just as small a gap.
    """
    words = frozenset({*re.findall(r"[\w.]+", r_code), *python_words(port)} - {"for"})
    has_gaps = any(c.vector.is_missing().any() for form in inputs for c in columns_of(form))
    context = Context(inputs=(*inputs,), words=words, history=words)
    result = explain(judged.result, judged.finding.mismatches, context)
    differences = []
    for found in result.differences:
        if cause := found.cause:
            # These calls have no name of their own to give to an option.
            cause = replace(cause, text=cause.text.replace("--rtol =", "--rtol "))
            cause = None if cause.id == "convergence" and has_gaps else cause
        differences.append(replace(found, cause=cause))
    return replace(result, differences=(*differences,))


def unused(declared: Iterable[str], found: Sequence[KnownDifference]) -> list[str]:
    """The paths that are declared to differ, and at which nothing did."""

    def words(path: str) -> list[str]:
        return re.findall(r"[^\W_]+", path)

    return [path for path in declared if words(path) not in (words(own.path) for own in found)]


def together(judged: Sequence[Judged]) -> Result:
    """With each known difference once, at its largest."""
    result = merged([own.result for own in judged])
    largest = {known.path: known for known in sorted(result.known, key=lambda k: k.diff or 0)}
    return replace(result, known=(*largest.values(),))
