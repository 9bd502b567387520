"""Reasons to doubt a difference. The pair is then only suggested, and R's result is unchecked."""

from dataclasses import replace

import numpy as np

from pyport.comparison.sides import Sides
from pyport.matching.assignment import Pair, PairedBy
from pyport.matching.cells import Cells
from pyport.matching.columns import close
from pyport.matching.judge import Judge, Whole
from pyport.matching.operations import operations_of
from pyport.matching.program import Reproduced
from pyport.matching.row_order import is_cut
from pyport.matching.traits import FAMILY
from pyport.trace.kinds import Kind
from pyport.trace.rounding import each_vector
from pyport.values.vectors import Vector

# Fewer numbers than this may all be short by chance.
_FEWEST_ROUNDED = 4
_DECIMALS = range(2, 7)
_MOST_CELLS = 2000


def doubted(pair: Pair, judge: Judge) -> Pair:
    """The pair, as a mere suggestion if its tables may differ only in how they are shown."""
    if pair.agrees or pair.evidence.by is PairedBy.MAP or not isinstance(pair.scope, Whole):
        return pair
    if not all(cells.table and 1 < cells.size <= _MOST_CELLS for cells in pair.sides):
        return pair
    if any(cells.is_model or cells.observation.kind is Kind.WRITTEN for cells in pair.sides):
        return pair
    is_in_layout = bool(pair.outcome.kinds & {"shape", "labels"})
    if is_in_layout and _are_rearranged(pair.sides):
        reason = "they hold the same numbers, in layouts that could not be aligned"
    elif is_in_layout and "values" not in pair.outcome.kinds and _is_excerpt(pair.sides):
        reason = "R shows the first rows of a table whose numbers the port has in another layout"
    elif _is_rounded_in_r(pair, judge):
        reason = "a function of R's seems to have rounded these numbers"
    else:
        return pair
    evidence = replace(pair.evidence, reason=reason, is_doubtful=True)
    return replace(pair, evidence=evidence, is_excused=not pair.evidence.is_doubtful)


def _numbers(cells: Cells) -> np.ndarray:
    numbers = np.concatenate([column.numbers for column in cells.columns])
    return np.sort(numbers[~np.isnan(numbers)])


def _are_rearranged(sides: Sides[Cells]) -> bool:
    error = max(column.errors.max(initial=0) for cells in sides for column in cells.columns)
    r, python = sides.map(_numbers)
    return sides.r.size != sides.python.size and close(python, r, sides.r.graph.program.rtol, error)


def _is_excerpt(sides: Sides[Cells]) -> bool:
    r = sides.r
    is_held = r.graph.program.wholly_reproduced(r.observation) is not Reproduced.NO
    return is_cut(r) and not is_cut(sides.python) and is_held


def _is_rounded_in_r(pair: Pair, judge: Judge) -> bool:
    """Whether all of R's numbers stop at one decimal place, and the port's round to them."""
    r, python = pair.sides
    if r.is_input or all(
        FAMILY.get(own) == "arithmetic" for own in operations_of(r.observation, r.graph)
    ):
        return False
    numbers = np.unique(_numbers(r))
    decimals = next((k for k in _DECIMALS if np.array_equal(numbers.round(k), numbers)), 0)
    if not decimals or (numbers.round(decimals - 1) != numbers).sum() < _FEWEST_ROUNDED:
        return False

    def marked(vector: Vector) -> Vector:
        errors = np.full(vector.values.shape, 10.0**-decimals / 2)
        return replace(vector, display_error=errors) if vector.kind == "double" else vector

    rounded = replace(r.observation, value=each_vector(r.observation.value, marked))
    again = judge(Sides(replace(r, observation=rounded), python), Whole.IN_ANY_LAYOUT)
    return not again.result.differences
