"""What a pair accounts for, so that the rest is still looked for."""

import numpy as np
from sketches import unpaired

from pyport.comparison.result import Result
from pyport.matching.entries import Cell
from pyport.matching.findings import PairedBy
from pyport.matching.judge import Attempt

WIDE = "show(DataFrame({'a': x, 'c': y}))"


def test_a_part_that_agrees_leaves_the_rest_open():
    ledger, (r,), (python,) = unpaired(WIDE, "show(DataFrame({'a': x}))")
    ledger.link_wholes(r, python, PairedBy.VALUE)
    assert [column.all() for column in r.covered] == [True, False]
    assert (r.is_open, python.is_open) == (True, False)


def test_a_difference_accounts_for_all_of_both():
    ledger, (r,), (python,) = unpaired(WIDE, "show(DataFrame({'a': x * 2}))")
    assert not ledger.link_wholes(r, python, PairedBy.NAME).agrees
    assert (r.is_open, python.is_open) == (False, False)


def test_cells_that_are_laid_out_otherwise_than_a_results_columns_cover_none_of_them():
    ledger, (r,), (python,) = unpaired(WIDE, "show(lm(y, x))")
    cells = np.ones((3, 6), bool), np.ones((len(python.columns), 2), bool)
    ledger.link_wholes(r, python, PairedBy.VALUE, Attempt(Result(values_compared=2), cells=cells))
    assert not any(column.any() for entry in (r, python) for column in entry.covered)


def test_a_column_that_was_compared_by_other_rows_is_accounted_for():
    ledger, (r,), (python,) = unpaired(WIDE, WIDE)
    cells = np.ones((2, 3), bool), np.ones((2, 3), bool)
    ledger.link_wholes(r, python, PairedBy.VALUE, Attempt(Result(values_compared=6), cells=cells))
    assert (r.is_open, python.is_open) == (False, False)


def test_a_pair_that_is_undone_is_no_longer_a_results_own():
    ledger, (r,), python = unpaired(WIDE, f"{WIDE}; {WIDE}")
    undone, kept = (ledger.link_wholes(r, own, PairedBy.VALUE) for own in python)
    ledger.remove({undone})
    assert ledger.links == ledger.links_of(r) == [kept]


def test_cells_are_compared_with_rs_first_whichever_comes_first():
    ledger, *sides = unpaired("show(DataFrame({'u': [2.5]}))", "show(DataFrame({'v': [3.5]}))")
    r, python = (Cell(entry, 0, 0) for (entry,) in sides)
    for cells in ((r, python), (python, r)):
        assert ledger.try_cells(*cells).wrong == (("u",), ("v",))
