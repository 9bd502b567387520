"""A label outranks a value: the right number under another's label is a difference."""

from collections import Counter
from collections.abc import Callable, Iterator

from pyport.comparison.sides import Sides, in_order
from pyport.matching.assignment import Assignment, Pair
from pyport.matching.candidates.in_tables import labelled_cell, shown_cells
from pyport.matching.candidates.signs import Proposal, Signs, cell_words, own_words
from pyport.matching.cells import Cell, Cells
from pyport.matching.judge import Whole
from pyport.matching.vocabulary import label_of, words
from pyport.trace.kinds import Kind

Words = frozenset[str]


def mislabelled(assignment: Assignment) -> Iterator[Proposal]:
    yield from _among_results(assignment)
    yield from _in_tables(assignment)


def _among_results(assignment: Assignment) -> Iterator[Proposal]:
    """Two that are shown under one label, if all their partners have labels that are less alike."""
    shown = assignment.results.map(
        lambda side: [
            c
            for c in side
            if c.size and c.observation.kind is Kind.SHOWN and label_of(c.observation)
        ]
    )
    for label in (_line, _line_and_heading):
        r, python = (_unique(side, label) for side in shown)
        for sides in (Sides(r[said], python[said]) for said in r if said in python):
            others = [pair.sides for own in sides for pair in assignment.pairs_of(own, True)]
            is_alike = sides.r.is_single == sides.python.is_single
            if is_alike and others and not any(_have_one_label(other, label) for other in others):
                yield sides, Whole.IN_ANY_LAYOUT, Signs(name=1), True


def _in_tables(assignment: Assignment) -> Iterator[Proposal]:
    """A number that equals one cell of a table, and is shown under the labels of another."""
    for pair in assignment.pairs:
        if (
            not isinstance(pair.scope, Sides)
            or pair.sides.r.is_number == pair.sides.python.is_number
        ):
            continue
        side = int(pair.sides.python.is_number)
        number, equal = pair.sides[side], pair.scope[not side]
        if not (number.is_result and equal.cells.is_result and label_of(number.observation)):
            continue
        said = cell_words(Cell(number))
        named = (
            None if said >= cell_words(equal) else labelled_cell(number, shown_cells(equal.cells))
        )
        # The start of a line may be the label of its first number alone.
        owners = (p.sides[side] for p in assignment.pairs_of(equal.cells) if named in _cells(p))
        is_taken = named and any(
            o.observation.site == number.observation.site and own_words(o) >= cell_words(named)
            for o in owners
        )
        if named and not is_taken and len(cell_words(named)) > len(said & cell_words(equal)):
            cells = in_order(side, Cell(number), named)
            yield pair.sides, cells, Signs(labels=1), True


def _cells(pair: Pair) -> tuple[Cell, ...]:
    return pair.scope if isinstance(pair.scope, Sides) else ()


def _unique(side: list[Cells], label: Callable[[Cells], Words]) -> dict[Words, Cells]:
    labels = [*map(label, side)]
    counts = Counter(labels)
    return {said: cells for said, cells in zip(labels, side, strict=True) if counts[said] == 1}


def _have_one_label(sides: Sides[Cells], label: Callable[[Cells], Words]) -> bool:
    """A cell of a table has its own labels, which are looked at apart."""
    return sides.r.is_single != sides.python.is_single or label(sides.r) == label(sides.python)


def _line(cells: Cells) -> Words:
    return words(cells.observation.caption.line) | words(cells.observation.caption.words)


def _line_and_heading(cells: Cells) -> Words:
    return _line(cells) | words(cells.observation.caption.heading)
