"""Counts that differ because a value lies on a threshold, to within its last bit."""

import numpy as np

from pyport.diagnosis.locating.suspects import Suspects
from pyport.matching.columns import TracedColumn
from pyport.matching.findings import Tie

_MOST_SOURCES = 40
_COMPARISONS = {"strict", "inclusive", "bins", "left closed"}


def find_tie(
    r: Suspects, python: Suspects, in_r: TracedColumn, in_python: TracedColumn
) -> Tie | None:
    """Find a value on a threshold that explains a differing count, if both compare alike."""
    if in_r.size != in_python.size or not (in_r.content.is_number and in_python.content.is_number):
        return None
    apart = abs(float(in_r.ordered.sum()) - float(in_python.ordered.sum()))
    steps = [in_python, *python.ancestors(in_python)]
    statements = python.statements_at(python.steps_of(steps))
    originals = r.statements_at(r.steps_of([in_r, *r.ancestors(in_r)]))
    kinds = [{t for s in side for t in s.traits & _COMPARISONS} for side in (statements, originals)]
    if apart % 1 or not kinds[0] or kinds[0] != kinds[1]:
        return None
    sources = {source for step in steps for source in python.graph.sources(step).columns}
    numeric = [source for source in sources if source.content.is_number][:_MOST_SOURCES]
    thresholds = {number for statement in statements for number in statement.numbers}
    thresholds.update(x for source in numeric if source.size <= 50 for x in source.ordered.tolist())
    for source in numeric:
        for equal in python.program.equal_columns(source):
            r_values, values = equal.ordered, source.ordered
            if equal.error or source.is_sample or r_values.shape != values.shape:
                continue
            for side in (np.greater, np.less):
                flips = [np.flatnonzero(side(r_values, t) != side(values, t)) for t in thresholds]
                if (rows := np.concatenate([*flips, np.empty(0, int)])).size >= apart > 0:
                    return Tie(float(r_values[rows[0]]), float(values[rows[0]]))
    return None
