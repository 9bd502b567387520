"""Pair an interval that the port works out for itself with the one that R's test shows."""

from collections.abc import Iterator

from pyport.comparison.sides import Sides
from pyport.comparison.vocabulary import words
from pyport.matching.assignment import Assignment
from pyport.matching.candidates.likeness import shared_inputs
from pyport.matching.candidates.signs import Proposal, Signs
from pyport.matching.cells import Cell, Cells
from pyport.trace.kinds import Kind

_NAMES = words("ci confint confidence interval")
_ENDS = ("conf_low", "conf_high")


def intervals(assignment: Assignment) -> Iterator[Proposal]:
    """Propose the ends of each unpaired interval for those of the test that the port did last."""
    tests: dict[Cells, Cells] = {}
    for pair in assignment.pairs:
        if pair.agrees and _ends(pair.sides.r):
            tests.setdefault(pair.sides.python, pair.sides.r)
    test = None
    for cells in assignment.results.python:
        test = tests.get(cells, test)
        if not test or assignment.pairs_of(cells) or not _is_interval(cells):
            continue
        sides = Sides(test, cells)
        if inputs := shared_inputs(sides):
            for at, end in enumerate(_ends(test)):
                yield sides, Sides(end, cells.at(at)), Signs(labels=1, inputs=inputs), True
        test = None


def _ends(test: Cells) -> list[Cell]:
    if not test.is_test:
        return []
    columns = {part.field: at for at, part in enumerate(test.parts) if len(part.column) == 1}
    is_shown = test.observation.kind is Kind.SHOWN and columns.keys() >= {*_ENDS}
    return [Cell(test, columns[end]) for end in _ENDS] if is_shown else []


def _is_interval(cells: Cells) -> bool:
    said = words(cells.observation.caption.words) | words(cells.observation.name.partition("(")[0])
    return cells.size == 2 and not cells.is_model and bool(said & _NAMES)
