"""Find right numbers under the wrong labels. These differ, since a label outranks a value."""

from collections import Counter
from collections.abc import Callable, Iterator

from pyport.comparison.sides import Sides, in_order
from pyport.comparison.vocabulary import jaccard, words
from pyport.matching.assignment import Assignment, Pair
from pyport.matching.candidates.in_tables import labelled_cell, shown_cells
from pyport.matching.candidates.likeness import cell_words, own_words, shared_inputs
from pyport.matching.candidates.signs import HALF, Proposal, Signs
from pyport.matching.captions import label_of
from pyport.matching.cells import Cell, Cells
from pyport.matching.judge import Whole
from pyport.trace.kinds import Kind

Words = frozenset[str]
# A word that more results than this are shown under tells none of them apart.
_COMMON = 30


def mislabelled(assignment: Assignment) -> Iterator[Proposal]:
    """Propose pairs that labels call for."""
    yield from _among_results(assignment)
    yield from _in_tables(assignment)


def _among_results(assignment: Assignment) -> Iterator[Proposal]:
    """Pair results whose labels match each other better than those of their present partners."""
    shown = assignment.results.map(
        lambda side: [c for c in side if c.size and c.observation.kind is Kind.SHOWN and _line(c)]
    )
    for label in (_line, _line_and_heading):
        labels = {cells: said for side in shown for cells, said in _numbered(side, label)}
        best = _most_alike(shown, labels)
        for sides in (Sides(r, best[r]) for r in shown.r if r in best):
            others = [pair.sides for own in sides for pair in assignment.pairs_of(own, True)]
            if sides.r.is_single != sides.python.is_single or not others:
                continue
            likeness = _likeness(sides, labels)
            if any(o.r.is_single != o.python.is_single for o in others):
                continue  # a cell of a table has its own labels, which are looked at apart
            # Labels that are only alike must show that each partner has another's.
            is_sure = likeness == 1 or all(c in best for other in others for c in other)
            # Unless both have partners, as after a swap, a label may just be used twice.
            is_swap = all(assignment.pairs_of(own, True) for own in sides)
            is_sure = is_sure and (is_swap or (likeness == 1 and shared_inputs(sides) >= HALF))
            if is_sure and all(_likeness(other, labels) < likeness for other in others):
                yield sides, Whole.IN_ANY_LAYOUT, Signs(name=1), True


def _numbered(side: list[Cells], label: Callable[[Cells], Words]) -> Iterator[tuple[Cells, Words]]:
    """Yield each result's label. Values that share one, as an interval's ends do, are numbered."""
    turn = 0
    for cells in side:
        turn = 0 if label_of(cells.observation) else turn + 1
        yield cells, label(cells) | ({f"number {turn}"} if turn else set())


def _likeness(sides: Sides[Cells], labels: dict[Cells, Words]) -> float:
    r, python = (labels.get(cells, frozenset()) for cells in sides)
    return jaccard(r, python)


def _most_alike(shown: Sides[list[Cells]], labels: dict[Cells, Words]) -> dict[Cells, Cells]:
    """Map each result to the other program's with the likest label, where that is mutual."""
    choices: dict[Cells, Cells] = {}
    for own, others in (shown, shown[::-1]):
        holders: dict[object, list[Cells]] = {}
        for other in others:
            for word in (labels[other], *labels[other]):
                holders.setdefault(word, []).append(other)
        for cells in own:
            lists = (
                holders.get(word, []) for word in labels[cells] if not word.startswith("number ")
            )
            rare = {other for found in lists if len(found) <= _COMMON for other in found}
            found = holders.get(labels[cells], [])[:2] or rare
            scores = Counter({other: _likeness(Sides(cells, other), labels) for other in found})
            top = scores.most_common(2)
            choices |= (
                {cells: top[0][0]} if len({score for _, score in top}) == len(top) > 0 else {}
            )
    return {cells: other for cells, other in choices.items() if choices.get(other) is cells}


def _in_tables(assignment: Assignment) -> Iterator[Proposal]:
    """Find numbers that equal one cell of a table, but are shown under another cell's labels."""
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
        # The label may only mention the cell, if another number is shown as that and is right.
        owners = (p.sides[side] for p in assignment.pairs_of(equal.cells) if named in _cells(p))
        is_taken = named and any(own_words(owner) >= cell_words(named) for owner in owners)
        if named and not is_taken and len(cell_words(named)) > len(said & cell_words(equal)):
            cells = in_order(side, Cell(number), named)
            yield pair.sides, cells, Signs(labels=1), True


def _cells(pair: Pair) -> tuple[Cell, ...]:
    return pair.scope if isinstance(pair.scope, Sides) else ()


def _line(cells: Cells) -> Words:
    return words(cells.observation.caption.line) | words(cells.observation.caption.words)


def _line_and_heading(cells: Cells) -> Words:
    return _line(cells) | words(cells.observation.caption.heading)
