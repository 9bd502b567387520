"""The cell that a number's words speak of, which it must equal whatever other cell it does."""

from dataclasses import replace

import pytest
from sketches import unpaired

from pyport.matching.labelled import named_cell


def cell(table, shown, equal=None):
    """By its value. `equal` is that of a cell which is taken to have the number."""
    _, (table,), (number,) = unpaired(f"show({table})", shown)
    cells = {cell.value: cell for cell in table.cells(10_000)}
    found = named_cell(number, table, cells.get(equal))
    return found and found.value


GRID = (
    "DataFrame({'mean': [11, 12], 'dose': [21, 22], 'dose max': [31, 32]}, ['men', 'aged women'])"
)
ROW = "DataFrame({'mean': [11], 'dose': [21]})"
SUMMARY = "Series({'Mean': 11, 'Max.': 12, 'k': 13, '20 21': 14, 'pH': 15})"
TEST = "Fitted('test result', statistic=1.25, p_value=0.5, df=2, mean=3, median=array([4, 5]), total=6, dose=7)"


@pytest.mark.parametrize(
    ("table", "words", "equal", "expected"),
    [
        (GRID, "'dose', 'men'", None, 21),
        (GRID, "'average', 'women, aged'", None, 12),
        (GRID, "'dose', 'women'", None, None),
        (GRID, "'dose', 'men and aged women'", None, None),
        (GRID, "'gain', 'men'", None, None),
        (GRID, "'Of the men: all told: dose ='", None, 21),
        (GRID, "'all  men  dose ['", None, 21),
        (GRID, "'men, dose'", None, 21),
        (GRID, "'DOSE MAX', 'men'", None, 31),
        (GRID, "'for men the average'", None, 11),
        # The cell that has the number fills in what the words leave open, and no more.
        (GRID, "'gain', 'men'", 22, 21),
        (GRID, "'dose'", 12, 22),
        (GRID, "'dose', 'men'", 12, 21),
        (GRID, "'dose', 'men and aged women'", 22, 22),
        ("DataFrame({'mean': [11], 'avg': [21]})", "'mean'", 21, 21),
        (ROW, "'dose'", None, 21),
        (ROW, "'dose'", 11, 21),
        ("DataFrame({'dose': [21]})", "'dose'", None, None),
        ("DataFrame({'dose': [21]})", "'dose'", 21, 21),
        (SUMMARY, "'average'", None, 11),
        (SUMMARY, "'pH'", None, 15),
        (SUMMARY, "'k'", None, None),
        (SUMMARY, "'20 21'", None, None),
        (SUMMARY, "'gain'", None, None),
        (TEST, "'slope p'", None, 0.5),
        (TEST, "'p of the slope'", None, 0.5),
        (TEST, "'residual avg'", None, None),
        (TEST, "'slope'", None, None),
        ("DataFrame({'p': [11], 'dose': [21]})", "'p of the slope'", None, None),
        # A model has many statistics, and its small whole numbers are equal by chance.
        (TEST, "'t'", 0.5, 0.5),
        (TEST, "'mean time'", 2, 3),
        (TEST, "'total time'", 2, 6),
        (TEST, "'mean time'", 1.25, 1.25),
        (TEST, "'median time'", 2, 2),
        (TEST, "'dose time'", 2, 2),
        (TEST, "'mean'", 2, 2),
        (ROW, "'mean time'", 21, 21),
        (TEST, "'p'", 5, 0.5),
        ("Fitted(coefficients=array([4, 5, 6]), std_errors=array([7, 8]))", "'se'", 6, None),
    ],
)
def test_words_name_a_column_and_a_row(table, words, equal, expected):
    assert cell(table, f"show(0, {words})", equal) == expected


@pytest.mark.parametrize(
    "field", ["p_value", "r_squared", "adj_r_squared", "std_errors", "conf_low", "conf_high"]
)
def test_a_field_that_can_mean_nothing_else_goes_before_an_equal_one(field):
    assert cell(f"Fitted(aic=1.25, {field}=0.5)", f"show(0, {field!r})", 1.25) == 0.5


@pytest.mark.parametrize("code", ["dose", "fit.table.dose", "fit$table$dose"])
def test_with_no_words_the_last_name_in_the_code_speaks(code):
    _, (table,), (number,) = unpaired(f"show({ROW})", "show(0)")
    number.observation = replace(number.observation, name=code)
    assert named_cell(number, table).value == 21


def test_rows_are_named_in_tables_of_up_to_two_hundred():
    table = "Series(range({0}), [f'row{{at}}' for at in range({0})])"
    assert [cell(table.format(rows), "show(0, 'row0')") for rows in (200, 201)] == [0, None]
