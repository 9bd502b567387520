"""A result stays open until each of its own numbers has a partner."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sketches import Fitted, library

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Grid, Opaque
from pyport.matching.entries import Cell, Cells, Entry, Neighbours
from pyport.matching.program import Program, Reproduced
from pyport.sources.site import Site
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace
from pyport.values.vectors import Vector


def entry(value, index=0, is_r=True, unrounded=None):
    form = value.form if isinstance(value, Fitted) else observed_form(value)
    seen = Observation(index, Site("a.R", 1, 1), Kind.SHOWN, "v", form)
    seen = replace(seen, unrounded=observed_form(unrounded))
    return Entry(seen, Program(Trace((seen,), {}), 1e-8), is_r)


def shown(value, error=0.0, percent=False):
    return Grid(
        Vector("double", np.array(value), display_error=np.array(error), percent=percent), ()
    )


def numbers(columns):
    return [column.numbers.tolist() for column in columns]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (1.5, {"is_number", "is_single"}),
        ({"a": 1.5}, {"is_number", "is_single"}),
        ("up", {"is_text", "is_single"}),
        (["up", "down"], {"is_text"}),
        (np.array([], object), set()),
        ([1.5, 2.5], set()),
        (pd.DataFrame({"a": [1.5], "b": [2.5]}), set()),
        ({"a": 1.5, "b": [2.5, 3.5]}, set()),
        (Opaque("a function"), set()),
        (library(a=1.5, b=2.5), set()),
        (library(a=1.5, b=[2.5, 3.5]), {"is_model"}),
        (Fitted(coefficients=1.5), {"is_model"}),
    ],
)
def test_what_kind_of_result_a_value_is(value, expected):
    kinds = ("is_number", "is_single", "is_text", "is_model")
    assert {kind for kind in kinds if getattr(entry(value), kind)} == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (replace(observed_form({"a": 1.5, "b": 2.5}), as_attributes=True), [[1.5, 2.5]]),
        ({"a": 1.5, "b": [2.5, 3.5], "c": "up"}, [[1.5], [2.5, 3.5]]),
        (Fitted(coefficients=[1.5, 2.5], aic=3.5), [[1.5, 2.5], [3.5]]),
    ],
)
def test_all_the_numbers_of_a_result_count(value, expected):
    found = entry(value)
    assert numbers(found.columns) == expected
    assert found.size == sum(map(len, expected))


@pytest.mark.parametrize(
    ("value", "unrounded", "expected"),
    [
        ([1.0, 3.0], [1.25, 2.75], [[1.25, 2.75]]),
        ([1.0, 3.0], [1.25, 2.75, 3.25], [[1, 3]]),
        (
            [1.0, 3.0],
            replace(observed_form({"a": 1.25, "b": 2.75}), as_attributes=True),
            [[1.25, 2.75]],
        ),
        ({"a": 1.0, "b": [3.0, 4.0]}, {"a": 1.25, "b": [2.75, 4.25]}, [[1.25], [2.75, 4.25]]),
    ],
)
def test_unrounded_numbers_stand_in_only_cell_for_cell(value, unrounded, expected):
    assert numbers(entry(value, unrounded=unrounded).unrounded_columns) == expected


@pytest.mark.parametrize(
    ("value", "other", "expected"),
    [(1.234, 1.234, "YES"), (1.234, 1.235, "NO"), ([1.234, 5.678], [1.234, 5.678], "YES")],
)
def test_a_result_is_reproduced_if_the_other_program_has_it(value, other, expected):
    found = entry(value)
    found.program.other = entry(other).program
    assert found.reproduced is Reproduced[expected]


@pytest.mark.parametrize(
    ("limit", "expected"),
    [(100, [2, 3, 4, 5, 6, 7, 8]), (6, [2, 3, 4, 5, 6, 7]), (2, [2, 3, 5, 6]), (1, [2, 3])],
)
def test_the_first_numbers_of_each_column(limit, expected):
    table = entry(pd.DataFrame({"a": [np.nan, 2, 3, 4], "b": [5, 6, 7, 8]}))
    assert [cell.value for cell in table.cells(limit)] == expected


@pytest.mark.parametrize(
    ("value", "error", "expected"), [(1.23, 0.005, True), (1.2, 0.05, False), (1.23, 2.0, False)]
)
def test_a_number_tells_if_it_has_three_digits_and_is_above_its_error(value, error, expected):
    assert Cell(entry(shown(value, error)), 0, 0).is_telling is expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fitted(a=1.23, b=1.23, c=4.56, d=[1.23, 1.23]), [True, True, False, False, False]),
        (Fitted(a=2, b=2), [True, False]),
        (Fitted(a=[1.23, 1.23], b=1.23), [True, False, False]),
        (pd.DataFrame({"a": [1.23], "b": [1.23]}), [True, False]),
    ],
)
def test_a_partner_accounts_for_one_cell_or_for_a_models_one_statistic(value, expected):
    found = entry(value)
    Cell(found, 0, 0).cover()
    assert [cell.is_covered for cell in found.cells(100)] == expected


def test_a_result_is_open_until_all_its_cells_have_partners():
    found, states = entry(Fitted(a=1.23, b=4.56)), []
    for cell in found.cells(100):
        cell.cover()
        found.partners.append(entry(cell.value))
        states.append(found.is_open)
    assert states == [True, False]


def test_a_result_that_is_paired_whole_has_no_free_cell():
    found = replace(entry([1.5, 2.5]), is_whole=True)
    assert Cell(found, 0, 1).is_covered
    assert not found.is_open


def test_only_what_a_fit_has_for_each_term_is_called_by_the_term():
    fit = entry(Fitted(coefficients=pd.Series([1.5, 2.5], ["a", "b"]), aic=3.5))
    assert [cell.row_label for cell in fit.cells(100)] == ["a", "b", ""]
    assert Cell(entry(Fitted(aic=3.5)), 0, 0).row_label == ""


@pytest.mark.parametrize(
    ("sought", "held", "expected"),
    [
        (0.25, [0.5, 0.25, 25.0], [0.25]),
        (0.25, shown(25.0, percent=True), [25]),
        (shown(25.0, percent=True), [0.25, 2500.0], [0.25]),
        (shown(25.0, percent=True), shown(0.25, percent=True), []),
        (shown(0.25, 0.005), shown(25.4, percent=True), [25.4]),
        (shown(0.25, 0.005), shown(25.6, percent=True), []),
        (shown(25.0, 0.5, percent=True), [0.254, 0.256], [0.254]),
        (1.0, [1.0, 2.0], [1]),
        (1.0, shown(100.0, percent=True), []),
        (0.25, Fitted(fitted_values=[0.25], residuals=[0.25]), []),
        (0.25, pd.DataFrame({"fitted_values": [0.25], "residuals": [0.25]}), [0.25, 0.25]),
        (4999.0, np.arange(6000.0), [4999]),
        (5000.0, np.arange(6000.0), []),
    ],
)
def test_the_cells_that_hold_a_number(sought, held, expected):
    found = Cells([entry(held)], 1e-8).equal_to(Cell(entry(sought), 0, 0))
    assert [cell.value for cell in found] == expected


LINKS = [(10, 200), (20, 300), (25, 300), (30, 400)]


@pytest.mark.parametrize(
    ("index", "is_r", "own", "in_r"),
    [
        (15, True, (10, 20), (10, 20)),
        (20, True, (10, 25), (10, 25)),
        (250, False, (200, 300), (10, 20)),
        (350, False, (300, 400), (20, 30)),
    ],
)
def test_the_agreeing_neighbours_of_a_result(index, is_r, own, in_r):
    near, found = Neighbours(LINKS), entry(1.5, index, is_r)
    assert (near.around(found), near.around_in_r(found)) == (own, in_r)


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        (15, 250, 2),
        (0, 0, 2),
        (9000, 9000, 2),
        (15, 350, 0),
        (0, 9000, 0),
        (22, 250, 1),
        (10, 250, 2),
        (15, 200, 2),
    ],
)
def test_on_how_many_sides_two_results_have_the_same_neighbour(r, python, expected):
    assert Neighbours(LINKS).nearness(entry(1.5, r), entry(1.5, python, False)) == expected
