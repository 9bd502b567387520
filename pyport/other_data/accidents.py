"""Detect accidental ties in similar data: among computed values, or on a rounding half."""

import numpy as np

from pyport.comparison.forms import Grid
from pyport.diagnosis.locating.roots import locate
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Origin
from pyport.matching.stages import Matching
from pyport.trace.model import Observation

_ROUNDERS = {"round", "around", "signif"}
_RANKERS = {"arrange", "order", "sort", "sort_values", "sorted", "argsort", "setorder", "which.max"}
_RANKERS |= {"which.min", "idxmax", "idxmin", "argmax", "argmin", "nlargest", "nsmallest", "mode"}
_RANKERS |= {"slice_max", "slice_min", "top_n", "value_counts", "most_common", "count"}
_DEPTH = 8  # steps back, within which a sort still decides a result
_MOST_HALVES = 0.1  # of a column's values


def accident(matching: Matching) -> str:
    """Describe the tie if every difference starts at one. Neither program is then wrong."""
    origins = [finding.origin for finding in locate(matching) if finding.origin]
    found = [_accident(origin, *matching.graphs) for origin in origins]
    return found[0] if found and all(found) else ""


def _accident(origin: Origin, r: Graph, python: Graph) -> str:
    steps = (
        r.steps_behind(origin.r, _DEPTH),
        python.steps_behind(origin.shows_at or origin.python, _DEPTH),
    )
    calls = [{call for step in own for call in step.syntax.calls} for own in steps]
    if origin.tie:
        return f"a value fell on a threshold at {origin.python.site}, to within its last bit"
    if all(own & _ROUNDERS for own in calls) and _differ_by_last_digit(origin):
        return f"a value fell on a half, which the two round otherwise at {origin.python.site}"
    ties = (
        _has_ties(step, graph, origin)
        for graph, own in zip((r, python), steps, strict=True)
        for step in own
    )
    if all(own & _RANKERS for own in calls) and any(ties):
        return f"equal values arose, which the two put in another order at {origin.python.site}"
    return ""


def _differ_by_last_digit(origin: Origin) -> bool:
    r, python = origin.r_value, origin.python_value
    if not (
        isinstance(r, Grid)
        and isinstance(python, Grid)
        and r.vector.values.size == python.vector.values.size
    ):
        return False
    if {r.vector.kind, python.vector.kind} - {"double", "integer"}:
        return False
    values = r.vector.values.ravel()
    gaps = np.nan_to_num(np.abs(values - python.vector.values.ravel()))
    gaps = gaps[gaps > 1e-9 * np.abs(values)]
    if not 0 < gaps.size <= max(1, _MOST_HALVES * values.size):
        return False
    digits = round(-np.log10(gaps[0]))
    is_last = digits > 0 and np.allclose(values, values.round(digits), rtol=1e-12, equal_nan=True)
    return bool(is_last and np.allclose(gaps, 10.0**-digits, rtol=1e-6))


def _has_ties(step: Observation, graph: Graph, origin: Origin) -> bool:
    """Whether the step ranks computed numbers that contain ties, and are not in doubt."""
    program = graph.program
    sources = (step, *program.trace.data_parents(step)) if step.syntax.calls & _RANKERS else ()
    return any(
        column.content.is_number
        and not program.is_input(graph.origin(column).observation)
        and not np.diff(column.ordered).all()
        and (program.equal_columns(column) or source.site == origin.python.site)
        for source in sources
        for column in program.columns(source)
    )
