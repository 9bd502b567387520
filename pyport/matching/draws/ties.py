"""Drawn values that equal a threshold but for their last bits, as in a permutation test.

Each program counts some of them on either side. That comes of these draws, and is no mistake.
"""

import numpy as np

from pyport.comparison.sides import Sides
from pyport.matching.columns import TracedColumn
from pyport.matching.draws.flow import Flow
from pyport.matching.findings import Finding
from pyport.trace.model import Observation

_COMPARISONS = {"<", "<=", ">", ">="}
# A count or a share is no more steps than this from the values that it counts.
_NEAR = 16
# Sums of the same numbers in another order are this close.
_LAST_BITS = 1e-11


def is_from_ties(finding: Finding, flows: Sides[Flow]) -> bool:
    """Whether a single count or share differs by no more than such ties could explain."""
    sides = [*zip(flows, (finding.r, finding.python), strict=True)]
    columns = [column for flow, step in sides if step for column in flow.program.columns(step)]
    if [column.size * column.content.is_number for column in columns] != [1, 1]:
        return False
    r, python = (float(column.content.numbers[0]) for column in columns)
    gap = abs(r - python) - sum(column.error for column in columns)
    found = [own for flow, step in sides if step for own in _ties(step, flow)]
    # A p-value may be that of one tail, doubled.
    return any(
        gap <= (count if r % 1 == python % 1 == 0 else 2 * count / size) for count, size in found
    )


def _ties(result: Observation, flow: Flow) -> list[tuple[int, int]]:
    """For each column with inexact ties at a threshold, the number of ties and of values."""
    steps = [result]
    for step in steps:
        parents = flow.program.trace.data_parents(step) if not flow.is_settled(step) else []
        steps += [own for own in parents if own not in steps][: _NEAR - len(steps)]
    if not any(step.syntax.calls & _COMPARISONS for step in steps):
        return []
    columns = [c for step in steps for c in flow.program.columns(step) if c.content.is_number]
    thresholds = {abs(float(column.content.numbers[0])) for column in columns if column.size == 1}
    found = []
    for column in (own for own in columns if own.size > 1 and flow.behind(own.observation)):
        gaps = [_near(column, threshold) for threshold in thresholds]
        found += [(len(own), len(column.content.numbers)) for own in gaps if own.any()]
    return found


def _near(column: TracedColumn, threshold: float) -> np.ndarray:
    gaps = np.abs(np.abs(column.content.numbers) - threshold)
    return np.asarray(gaps[gaps <= _LAST_BITS * threshold])
