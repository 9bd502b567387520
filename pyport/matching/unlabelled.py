"""Pair a column that is shown with a fit's estimates, under no header that says what it is.

A fit solved by hand is often shown as a bare matrix. A wrong column of it equals nothing, so only
its size tells which of the other program's statistics it was meant to be.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyport.matching.columns import TracedColumn
from pyport.matching.entries import Cell, Entry
from pyport.matching.findings import PairedBy
from pyport.matching.ledger import Ledger
from pyport.matching.vocabulary import meaning

_STATISTICS = ("std_errors", "statistic", "p_value")
# Other degrees of freedom stay well within this factor, and so does one tail for two.
_FURTHEST = 2.5


def pair_unlabelled_columns(ledger: Ledger, r: list[Entry], python: list[Entry]) -> None:
    """Among what is shown, for each fit of which the port shows numbers and no model."""
    for fit in (e for e in r if e.is_model and any(not p.is_model for p in e.partners)):
        theirs = [top for top in _lone_columns(fit) if top.column_label in _STATISTICS]
        for table in python if theirs else ():
            is_free = not table.partners and ledger.shared_inputs(fit, table) > 0
            if not table.is_model and (is_free or {*table.partners} == {fit}):
                _pair(ledger, theirs, table)


def _pair(ledger: Ledger, theirs: list[Cell], table: Entry) -> None:
    for ours in _lone_columns(table):
        nearest = min(theirs, key=lambda top: _factor(top, ours))
        is_other = meaning(ours.column_label) not in (None, nearest.column_label)
        if not is_other and _factor(nearest, ours) <= _FURTHEST:
            for row in range(_numbers(ours).size):
                cells = replace(nearest, row=row), replace(ours, row=row)
                ledger.link_cells(*cells, PairedBy.POSITION)


def _lone_columns(entry: Entry) -> Iterator[Cell]:
    """The top of each column of several numbers that the other program has nowhere."""
    for at, column in enumerate(entry.columns):
        # p-values count as reproduced once estimates and errors are, yet may be wrong alone.
        is_held = (
            entry.program.equal_columns if column.name == "p_value" else entry.program.reproduced
        )
        piece = TracedColumn(entry.observation, column, column.numbers.size)
        if piece.size > 1 and not entry.covered[at].all() and not is_held(piece):
            yield Cell(entry, at, 0)


def _numbers(top: Cell) -> np.ndarray:
    return top.entry.columns[top.column].numbers


def _factor(theirs: Cell, ours: Cell) -> float:
    """By how much two columns differ in the row where they differ most."""
    if _numbers(theirs).size != _numbers(ours).size:
        return np.inf
    with np.errstate(all="ignore"):
        logs = np.abs(np.log(_numbers(ours) / _numbers(theirs)))
    return np.inf if np.isnan(logs).any() else float(np.exp(logs.max()))
