"""A wrong number that stands for a cell of a table or a fit is held against that cell.

How near and how akin the two are is given, so that each rule is tried at its edge.
"""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from sketches import traced

from pyport.comparison.tolerance import Tolerance
from pyport.matching.dataflow import Graph
from pyport.matching.entries import Cell
from pyport.matching.findings import PairedBy
from pyport.matching.in_tables import InTables
from pyport.matching.judge import NO_RULES, Judge
from pyport.matching.ledger import Ledger
from pyport.matching.program import Program
from pyport.trace.kinds import Kind


def links(tables, numbers, near=2, kin=1.0, by_value=True, tables_in_r=True):
    """Each new link, with the number and the cell's value. Equal values are paired beforehand."""
    own = [Program(traced(s) if isinstance(s, str) else s, 1e-8) for s in (tables, numbers)]
    own[0].other, own[1].other = own[::-1]
    r, python = own if tables_in_r else own[::-1]
    ledger = Ledger(r, python, Judge(Graph(r), Graph(python), Tolerance(), False))
    tables, numbers = (
        [ledger.entry(s, p is r) for s in p.trace.of_kind(Kind.SHOWN) or p.variables.values()]
        for p in own
    )
    cells = {cell.value: cell for table in tables for cell in table.cells(1000)}
    for number in (Cell(entry, 0, 0) for entry in numbers if by_value):
        if number.value in cells:
            ledger.link_cells(number, cells[number.value], PairedBy.VALUE)
    before, partners, link_cells = len(ledger.links), {}, ledger.link_cells

    def noting(number, cell, paired_by):
        partners[link_cells(number, cell, paired_by)] = cell.value

    ledger.link_cells, ledger.shared_inputs = noting, lambda *_: kin
    neighbours = SimpleNamespace(nearness=lambda *_: near)
    InTables(ledger, neighbours, [*tables, *numbers]).pair(numbers, tables)
    return [
        (link, Cell(link.python if tables_in_r else link.r, 0, 0).value, partners.get(link, "fit"))
        for link in ledger.links[before:]
    ]


def paired(by, tables, numbers, **given):
    """The cell that each number gets in this way, whichever of the programs has the table."""
    one, other = (
        [(number, cell) for link, number, cell in found if link.paired_by is by]
        for found in (links(tables, numbers, tables_in_r=is_r, **given) for is_r in (True, False))
    )
    assert one == other
    assert len(dict(one)) == len(one)
    return dict(one)


def shows(*values, label=""):
    return "; ".join(f"show(abs({value}), '{label}')" for value in values)


def loop(*values, label=""):
    return f"for v in {values}: show(abs(v), '{label}')"


CELLS = "abs(array([1.11, 2.22, 3.33]))"
TABLE = f"show({CELLS})"
FIT = "show(Fitted(coefficients=array([1.11, 2.22, 3.33])))"


@pytest.mark.parametrize(
    ("near", "kin", "expected"),
    [(2, 0, True), (1, 0.05, True), (0, 0.3, True), (1, 0, False), (0, 0.29, False)],
)
def test_as_many_numbers_as_cells_pair_in_turn(near, kin, expected):
    found = paired(PairedBy.POSITION, TABLE, shows(3.4, 2.3, 1.2), near=near, kin=kin)
    assert found == ({3.4: 1.11, 2.3: 2.22, 1.2: 3.33} if expected else {})


@pytest.mark.parametrize(
    ("near", "kin", "expected"), [(1, 0.3, True), (2, 0.29, False), (0, 1, False)]
)
def test_fewer_numbers_need_both_a_neighbour_and_a_common_source(near, kin, expected):
    found = paired(PairedBy.POSITION, TABLE, shows(3.4, 1.2), near=near, kin=kin)
    assert found == ({3.4: 3.33, 1.2: 1.11} if expected else {})


NEAREST = {
    "one alone says too little": (TABLE, shows(3.4), {}),
    "beside a right one": (TABLE, shows(1.11, 3.4), {3.4: 3.33}),
    "for the one cell that is lacking": (TABLE, f"abs(1.11); abs(2.22); {shows(1.2)}", {1.2: 3.33}),
    "each cell once": (TABLE, shows(3.4, 3.3), {3.4: 3.33, 3.3: 2.22}),
    "more than there are cells": (TABLE, shows(3.4, 1.2, 9, 8), {3.4: 3.33, 1.2: 1.11, 9: 2.22}),
    "by ratio": (
        "show(abs(array([0.001, 0.01, 9])))",
        shows(0.005, 8),
        {0.005: 0.01, 8: 9},
    ),
    "zeros": ("show(abs(array([7, 0, 9])))", shows(0.0, 8.5), {8.5: 9}),
    "row by row": (
        "show(abs(array([[1.11, 2.22], [3.33, 4.44]])))",
        shows(5, 6, 7, 8),
        {5: 1.11, 6: 2.22, 7: 3.33, 8: 4.44},
    ),
    "late in a long table": (
        "show(arange(100, 200) + sqrt(0.25))",
        shows(100.5, 199.25),
        {199.25: 199.5},
    ),
    "what the other program has too": (f"abs(7.77); {TABLE}", shows(1.11, 7.77), {}),
    "a literal": (TABLE, f"{shows(1.11)}; show(3.4)", {}),
    "the data": ("show(array([1.11, 2.22]))", shows(1.2, 2.3), {}),
    "a fit that the port has nothing of": (
        FIT,
        shows(3.4, 2.3, 1.2),
        {3.4: 1.11, 2.3: 2.22, 1.2: 3.33},
    ),
    "a fit that the port shows a part of": (FIT, shows(1.11, 3.4, 2.3), {}),
    "a fit that the port has": (FIT, f"{CELLS}; {shows(3.4, 2.3)}", {}),
    "a library's object": ("show(library(a=1.11, b=array([2.22, 3.33])))", shows(3.4, 2.3), {}),
    "only a fit's own fields": (
        "show(Fitted(aic=1.11, bic=9.99, fitted_values=array([2.22]), details={'df': 3.33}))",
        shows(2.3, 3.4),
        {2.3: 1.11, 3.4: 9.99},
    ),
}


@pytest.mark.parametrize(("tables", "numbers", "expected"), NEAREST.values(), ids=NEAREST)
def test_a_leftover_number_takes_the_nearest_cell_that_the_port_lacks(tables, numbers, expected):
    assert paired(PairedBy.POSITION, tables, numbers) == expected


LOOPS = {
    "a wrong turn": (TABLE, loop(1.11, 3.4), {3.4: 3.33}),
    "of a fit": (FIT, loop(1.11, 3.4), {3.4: 3.33}),
    "what the port lacks goes first": (TABLE, f"abs(3.33)\n{loop(1.11, 3.4)}", {3.4: 2.22}),
    "though the port has the table": (TABLE, f"{CELLS}\n{loop(1.11, 3.4)}", {3.4: 3.33}),
    "a number from elsewhere": (f"abs(7.77); {TABLE}", loop(1.11, 7.77), {7.77: 3.33}),
    "which a variable does not mind": (f"abs(7.77); t = {CELLS}", loop(1.11, 7.77), {}),
    "nor a fit": (f"abs(7.77); {FIT}", loop(1.11, 7.77), {}),
}


@pytest.mark.parametrize(("tables", "numbers", "expected"), LOOPS.values(), ids=LOOPS)
def test_a_loop_that_shows_some_cells_is_meant_to_show_the_others(tables, numbers, expected):
    assert paired(PairedBy.POSITION, tables, numbers, near=1, kin=0) == expected


@pytest.mark.parametrize(
    ("home", "expected"),
    [("abs(array([5.55, 6.66]))", 6.66), ("abs(5.55)", 3.33), ("Fitted(aic=5.55)", 3.33)],
)
def test_a_loop_over_one_table_is_held_against_no_other(home, expected):
    numbers = f"{shows(1.11)}\n{loop(5.55, 3.4)}"
    assert paired(PairedBy.POSITION, f"{TABLE}; show({home})", numbers) == {3.4: expected}


@pytest.mark.parametrize(("size", "expected"), [(5000, {9.0: 8.5}), (5001, {})])
def test_a_huge_table_is_not_searched(size, expected):
    table = f"show(np.append([1.11, 8.5], np.full({size - 2}, nan)))"
    assert paired(PairedBy.POSITION, table, shows(1.11, 9.0)) == expected


SUMMARY = "show(abs(Series({'mean': 1.11, 'median': 2.22, 'max': 3.33})))"


@pytest.mark.parametrize(
    ("value", "given", "expected"),
    [
        (9.99, {"near": 2, "kin": 0}, True),
        (9.99, {"near": 1, "kin": 0.05}, True),
        (9.99, {"near": 1, "kin": 0}, False),
        (2.22, {"near": 1, "kin": 0, "by_value": False}, True),
        (7.77, {}, False),  # the median of something else
    ],
)
def test_a_number_is_held_against_the_cell_that_its_label_names(value, given, expected):
    found = paired(PairedBy.NAME, f"abs(7.77); {SUMMARY}", shows(value, label="Median"), **given)
    assert found == ({value: 2.22} if expected else {})


def test_beside_a_right_cell_a_number_from_elsewhere_is_wrong():
    numbers = f"{shows(1.11)}; {shows(7.77, label='Median')}"
    assert paired(PairedBy.NAME, f"abs(7.77); {SUMMARY}", numbers) == {7.77: 2.22}


def test_a_cell_that_has_its_number_takes_no_other():
    assert paired(PairedBy.NAME, SUMMARY, shows(2.22, 9.99, label="Median")) == {}


@pytest.mark.parametrize(
    ("call", "numbers", "expected"),
    [
        ("t.test", loop(0.0123, 9.99, label="t"), {9.99: 2.22}),
        ("cor.test", loop(0.0123, 9.99, label="t"), {9.99: 2.22}),
        ("wilcox.test", loop(0.0123, 9.99, label="t"), {}),
        ("t.test", loop(0.0123, 9.99, label="z"), {}),
        ("t.test", loop(0.0123, 9.99, label="Welch t"), {}),
        ("t.test", shows(0.0123, 9.99, label="t"), {}),
        ("wilcox.test", shows(9.99, label="t"), {9.99: 2.22}),
        ("wilcox.test", shows(0.0123, 9.99, label="AIC"), {9.99: 18}),
    ],
)
def test_a_test_with_the_right_p_value_may_show_another_statistic_but_no_other_t(
    call, numbers, expected
):
    trace = traced("show(Fitted('test result', statistic=2.22, aic=18, p_value=0.0123))")
    steps = (
        replace(s, syntax=replace(s.syntax, calls=frozenset([call]))) for s in trace.observations
    )
    assert paired(PairedBy.NAME, replace(trace, observations=tuple(steps)), numbers) == expected


def fit(slope, aic, family="fitted model"):
    return f"Fitted('{family}', coefficients=array([1.11, {slope}]), aic={aic})"


@pytest.mark.parametrize(
    ("port", "more", "kin", "expected"),
    [
        (fit(2.5, 9.99), "", 0.05, True),
        (fit(2.5, 9.99), "", 0, False),
        (fit(2.5, 9.99, "test result"), "", 1, False),
        (fit(2.5, 7.77), "", 1, False),  # R has that number, so it is of another of R's fits
        (fit(2.22, 9.99), shows(1.11), 1, True),
        (fit(2.22, 5), "", 1, True),
        (fit(2.5, 5), shows(1.11), 1, True),
        (fit(2.22, 5), shows(1.11), 1, False),
    ],
)
def test_a_number_that_was_taken_from_a_fit_brings_in_the_whole_fit(port, more, kin, expected):
    r = f"abs(7.77); abs(5); show({fit(2.22, 8.88)})"
    found = paired(PairedBy.POSITION, r, f"f = {port}; show(f.aic); {more}", kin=kin)
    assert ("fit" in found.values()) is expected


@pytest.mark.parametrize("tables_in_r", [True, False])
def test_such_a_fit_is_reported_once_with_all_that_differs(tables_in_r):
    programs = f"show({fit(2.22, 8.88)})", f"f = {fit(2.5, 9.99)}; show(f.aic); {shows(3.4)}"
    ((link, _, _),) = links(*programs, tables_in_r=tables_in_r)
    assert link.attempt.wrong == (("coefficients", "aic"),) * 2
    assert len(link.attempt.mismatches) == len(link.again(NO_RULES).result.differences) == 2
    assert link.attempt.result.differences[1].worst[0].r == ("8.88" if tables_in_r else "9.99")
    assert not (link.python if tables_in_r else link.r).is_open


@pytest.mark.parametrize("table", [fit(2.22, 8.88), "abs(Series({'aic': 8.88, 'bic': 7.77}))"])
def test_a_number_whose_fit_is_not_brought_in_still_goes_by_its_name(table):
    numbers = f"f = {fit(2.5, 9.99)}; show(f.aic)"
    assert paired(PairedBy.NAME, f"show({table})", numbers, kin=0) == {9.99: 8.88}
