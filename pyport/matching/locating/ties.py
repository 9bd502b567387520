"""Counts that differ because a value lies on a threshold, to within its last bit."""

import numpy as np

from pyport.matching.findings import Tie
from pyport.matching.locating.suspects import Suspects
from pyport.matching.pieces import Piece

_MOST_SOURCES = 40
_COMPARISONS = {"strict", "inclusive", "bins", "left closed"}


def find_tie(r: Suspects, python: Suspects, theirs: Piece, ours: Piece) -> Tie | None:
    """Only if both compare alike, and enough values fall on the other side to account for it."""
    if theirs.size != ours.size or not (theirs.column.is_number and ours.column.is_number):
        return None
    apart = abs(float(theirs.ordered.sum()) - float(ours.ordered.sum()))
    steps = [ours, *python.ancestors(ours)]
    statements = python.statements_at(python.steps_of(steps))
    originals = r.statements_at(r.steps_of([theirs, *r.ancestors(theirs)]))
    kinds = [{t for s in side for t in s.traits & _COMPARISONS} for side in (statements, originals)]
    if apart % 1 or not kinds[0] or kinds[0] != kinds[1]:
        return None
    sources = {source for step in steps for source in python.lineage.sources(step).pieces}
    numeric = [source for source in sources if source.column.is_number][:_MOST_SOURCES]
    thresholds = {number for statement in statements for number in statement.numbers}
    thresholds.update(x for source in numeric if source.size <= 50 for x in source.ordered.tolist())
    for source in numeric:
        for twin in python.program.twins(source):
            r_values, values = twin.ordered, source.ordered
            if twin.error or source.is_sample or r_values.shape != values.shape:
                continue
            for side in (np.greater, np.less):
                flips = [np.flatnonzero(side(r_values, t) != side(values, t)) for t in thresholds]
                if (rows := np.concatenate([*flips, np.empty(0, int)])).size >= apart > 0:
                    return Tie(float(r_values[rows[0]]), float(values[rows[0]]))
    return None
