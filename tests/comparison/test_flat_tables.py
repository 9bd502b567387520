"""Every number of a value reaches its sheet, under its own row and column."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sketches import Fitted, library, ports

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import TEST, Grid, Items, Opaque, Table
from pyport.comparison.tables import Column, columns_of, flat_table, is_scalar, row_names
from pyport.trace.kinds import sampled_rows
from pyport.values.vectors import Vector, as_vector


def sheet(value):
    return flat_table(value.form if isinstance(value, Fitted) else observed_form(value))


def contents(found):
    """Each column's name, with its numbers if it counts as numbers and else with its text."""
    assert all(column.vector.values.shape == (found.length,) for column in found.columns)
    return [(c.name, c.numbers.tolist() if c.is_number else c.strings) for c in found.columns]


def grid(values, **margins):
    margins = {name: np.array(margin) for name, margin in margins.items()}
    return Grid(Vector("double", np.array(values), **margins), (None,) * np.ndim(values))


AB, UV = pd.Index(["a", "b"]), pd.Index(["u", "v"])
TERMS = pd.Series([1.5, 2.5], AB)
MATRIX = replace(grid([[1.0, 2.0], [3.0, 4.0]]), labels=(AB, UV))
BY_COLUMNS = [("", ["a", "b"]), ("u", [1, 3]), ("v", [2, 4])]
HOURS = Grid(Vector("duration", np.array([36], "m8[h]")), (None,), unit_seconds=3600)
SHEETS = {
    "a number": (2.5, [("", [2.5])]),
    "a named vector": (TERMS.rename_axis("term"), [("term", ["a", "b"]), ("", [1.5, 2.5])]),
    "rows that are only counted": (pd.Series([1.5, 2.5]), [("", [1.5, 2.5])]),
    "a counter": (replace(grid([1.5]), labels=(pd.RangeIndex(1),)), [("", [1.5])]),
    "group 0": (replace(grid([1.5]), labels=(pd.Index([0]),)), [("", ["0"]), ("", [1.5])]),
    "a range of years": (
        pd.Series([1.5], pd.RangeIndex(2020, 2021, name="year")),
        [("year", ["2020"]), ("", [1.5])],
    ),
    "doses as labels": (pd.Series([1.5], [0.25]), [("", ["0.25"]), ("", [1.5])]),
    "dates as labels": (
        pd.Series([1.5], pd.to_datetime(["2024-03-01"]).as_unit("ns")),
        [("", ["2024-03-01"]), ("", [1.5])],
    ),
    "a matrix": (MATRIX, BY_COLUMNS),
    "a matrix without names": (grid([[1.0, 2.0]]), [("", [1]), ("", [2])]),
    "an array": (
        replace(grid([[[1.0, 2.0]], [[3.0, 4.0]]]), labels=(AB, None, UV)),
        [("", ["a", "a", "b", "b"]), ("", ["u", "v", "u", "v"]), ("", [1, 2, 3, 4])],
    ),
    "a frame": (pd.DataFrame({"u": [1, 3], "v": [2.0, 4.0]}, AB), BY_COLUMNS),
    "a frame without names": (pd.DataFrame([[1, 2]]), [("", [1]), ("", [2])]),
    "a frame with nested columns": (
        Table([grid([1.0, 3.0]), MATRIX, Items([None, None])], pd.Index([*"uml"]), None, 2),
        [("u", [1, 3])],
    ),
    "logicals": (np.array([True, False]), [("", [1, 0])]),
    "durations, in days": (np.array([36], "m8[h]"), [("", [1.5])]),
    "a difftime, in its own unit": (HOURS, [("", [36])]),
    "times": (np.array(["2024-03-01T10:30"], "M8[ns]"), [("", ["2024-03-01 10:30:00"])]),
    "one named number": ({"a": 1.5}, [("", ["a"]), ("", [1.5])]),
    "numbers beside a title": (
        {"title": "Doses", "a": 1.5, "b": 2},
        [("", ["a", "b"]), ("", [1.5, 2])],
    ),
    "named words": ({"a": "up", "b": "down"}, [("", ["a", "b"]), ("", ["up", "down"])]),
    "a list of numbers": (Items([grid(1.5), grid([2.5])]), [("", [1.5, 2.5])]),
    "a library's numbers": (library(a=1.5, b=2.5), [("", ["a", "b"]), ("", [1.5, 2.5])]),
    "records": ([{"u": 1, "v": "p"}, {"u": 3, "v": "q"}], [("u", [1, 3]), ("v", ["p", "q"])]),
    "one record": ([{"u": 1, "v": 2}], [("u", [1]), ("v", [2])]),
    "named records": ({"a": {"u": 1, "v": 2}, "b": {"u": 3, "v": 4}}, BY_COLUMNS),
    "records in two orders": ({"a": {"u": 1, "v": 2}, "b": {"v": 4, "u": 3}}, BY_COLUMNS),
    "records with other keys": ({"a": {"u": 1, "v": 2}, "b": {"x": 3, "u": 4}}, BY_COLUMNS),
    "records without keys": (
        Items([Items([grid(1.0), grid(2.0)]), Items([grid(3.0), grid(4.0)])]),
        [("", [1, 3]), ("", [2, 4])],
    ),
    "a dict of columns": ({"u": pd.Series([1, 3], AB), "v": [2, 4]}, BY_COLUMNS),
    "a list of rows": (
        Items([grid([1.0, 2.0]), grid([3.0, 4.0])]),
        [("", [1, 3]), ("", [2, 4])],
    ),
    "a list of words and numbers": (
        Items([observed_form(["p", "q"]), grid([3.0, 4.0])]),
        [("", ["p", "q"]), ("", [3, 4])],
    ),
    "a fit": (
        Fitted(details={"p_value": TERMS / 10, "coefficients": -TERMS}, coefficients=TERMS),
        [("", ["a", "b"]), ("coefficients", [1.5, 2.5]), ("p_value", [0.15, 0.25])],
    ),
    "a fit's overall test": (
        Fitted(coefficients=TERMS, p_value=0.5),
        [("", ["a", "b"]), ("coefficients", [1.5, 2.5])],
    ),
    "a fit of one estimate": (Fitted(estimate=1.5), [("estimate", [1.5])]),
    "a fit of two outcomes": (Fitted(coefficients=MATRIX), BY_COLUMNS),
    "loadings": (Fitted(loadings=MATRIX), BY_COLUMNS),
}


@pytest.mark.parametrize(("value", "expected"), SHEETS.values(), ids=SHEETS)
def test_the_sheet_of(value, expected):
    assert contents(sheet(value)) == expected


test_records_are_read_by_their_keys = ports(
    "show([{'a': mean(x), 'b': std(x)}, {'a': mean(y), 'b': std(y)}])",
    {
        "show([{'a': mean(x), 'b': std(x)}, {'b': std(y), 'a': mean(y)}])": "ok",
        "show([{'a': mean(x), 'b': std(x)}, {'b': mean(y), 'a': std(y)}])": "differ",
    },
)


@pytest.mark.parametrize(
    "name",
    [
        *("estimate", "std_errors", "statistic", "p_value", "conf_low", "conf_high"),
        *("hazard_ratio", "ratio_low", "ratio_high"),
    ],
)
def test_a_fit_has_a_column_for_all_that_it_gives_for_each_term(name):
    assert contents(sheet(Fitted(coefficients=TERMS, **{name: TERMS * 2})))[2] == (name, [3, 5])


@pytest.mark.parametrize(
    "value",
    [
        Opaque("a function"),
        Items([]),
        {"a": [1, 2], "b": [1, 2, 3]},
        {"a": [1, 2], "b": MATRIX},
        {"a": MATRIX, "b": MATRIX},
        {"a": {"u": 1}, "b": [1, 2]},
        {"a": {"u": 1}, "b": {"u": 1, "v": 2}},
        {"a": {"u": [1, 2]}, "b": {"u": [3, 4]}},
        library(a=[1, 2], b=[3, 4]),
        Fitted(TEST, estimate=1.5, p_value=0.5),
    ],
)
def test_what_has_no_one_shape_has_no_sheet(value):
    assert sheet(value) is None


@pytest.mark.parametrize(("width", "columns"), [(300, 300), (301, 1)])
def test_a_very_wide_matrix_keeps_all_its_numbers_in_one_column(width, columns):
    found = sheet(np.arange(2.0 * width).reshape(2, width))
    assert len(contents(found)) == columns
    assert found.size == 2 * width


@pytest.mark.parametrize(("lists", "each", "length"), [(2, 300, 2), (2, 301, 301), (6667, 3, 3)])
def test_lists_are_rows_unless_they_are_very_long_or_very_many(lists, each, length):
    assert sheet(Items([grid([1.5] * each)] * lists)).length == length


@pytest.mark.parametrize(("count", "expected"), [(20_000, True), (20_001, False)])
def test_a_huge_list_has_no_sheet(count, expected):
    assert bool(sheet(Items([grid([1.5] * 301)] * count))) is expected


@pytest.mark.parametrize(
    ("value", "is_index"),
    [(TERMS, [True, False]), ({"a": 1.5}, [True, False]), ({"u": ["p", "q"]}, [False])],
)
def test_names_label_the_rows_and_a_column_of_words_does_not(value, is_index):
    assert [column.is_index for column in sheet(value).columns] == is_index


@pytest.mark.parametrize(
    ("value", "kinds"),
    [
        (pd.Series([1.5], [7]), ["integer", "double"]),
        (pd.Series([1.5], [0.25]), ["text", "double"]),
        (TERMS, ["text", "double"]),
        ({"a": 1.5}, ["text", "double"]),
        ({"a": "up"}, ["text", "text"]),
        (HOURS, ["double"]),
    ],
)
def test_the_kinds_of_a_sheets_columns(value, kinds):
    assert [column.vector.kind for column in sheet(value).columns] == kinds


def test_logicals_are_spelled_as_in_r():
    assert Column("", as_vector([True, None, False])).strings == ["TRUE", "NA", "FALSE"]


@pytest.mark.parametrize(
    ("values", "kind"), [([1, 0], "integer"), ([1.0, 0.0], "double"), ([True, False], "double")]
)
def test_whole_numbers_stay_exact_and_logicals_become_numbers(values, kind):
    vector = Column("", as_vector(values)).as_numbers()
    assert (vector.kind, vector.values.tolist()) == (kind, [1, 0])


def test_logicals_can_be_subtracted():
    first, second = (Column("", as_vector([value])).numbers for value in (False, True))
    assert first - second == -1


def test_the_errors_of_a_number_add_up():
    vector = grid([1.0], display_error=[0.5], noise=[0.25], slack=[0.125]).vector
    assert Column("", vector).errors == 0.875
    assert Column("", vector).as_numbers().display_error == 0.5


def test_a_number_gets_no_error_from_its_neighbour():
    cells = [grid(1.0, display_error=0.5), grid(2.0, slack=0.25), grid(3.0)]
    vector = sheet(Items(cells)).values[0].vector
    assert vector.display_error.tolist() == [0.5, 0, 0]
    assert vector.slack.tolist() == [0, 0.25, 0]
    assert vector.noise is None


def test_a_row_is_called_by_all_its_labels():
    assert sheet(pd.DataFrame({"k": ["p", "q"], "u": [1, 3]}, AB)).row_label(1) == "b q"


def test_a_transposed_sheet():
    assert contents(sheet(MATRIX).transposed()) == [("", ["u", "v"]), ("a", [1, 2]), ("b", [3, 4])]
    assert contents(sheet(["p", "q"]).transposed()) == [("p", []), ("q", [])]


@pytest.mark.parametrize(
    ("value", "by_row", "expected"),
    [
        (MATRIX, True, [[*"aabb"], [*"uvuv"], [1, 2, 3, 4]]),
        (MATRIX, False, [[*"abab"], [*"uuvv"], [1, 3, 2, 4]]),
        (MATRIX.vector.values, True, [[1, 2, 3, 4]]),
        (pd.DataFrame({"u": TERMS}), True, [[*"ab"], [1.5, 2.5]]),
    ],
)
def test_a_melted_sheet_keeps_each_number_with_its_labels(value, by_row, expected):
    assert contents(sheet(value).melted(by_row)) == [("", column) for column in expected]


def test_a_sample_ends_with_the_total_and_the_last_word():
    numbers = np.arange(999.0)
    numbers[1] = np.nan
    words = [f"w{at}" for at in range(999)]
    assert contents(
        sheet(pd.DataFrame({"u": numbers, "k": words}, words)).sampled(sampled_rows(len(words)))
    ) == [
        ("u", [*range(0, 999, 2), 998 * 999 / 2 - 1]),
        ("k", [*words[::2], "w998"]),
    ]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (TERMS, [("", [1.5, 2.5])]),
        (Opaque("a function"), []),
        ({"a": 1, "m": MATRIX}, [("a", [1]), ("u", [1, 3]), ("v", [2, 4])]),
        ({"a": Items([grid(1.0), grid([2.0, 3.0])])}, [("a", [1]), ("a", [2, 3])]),
        (Items([grid(1.0), grid(2.0)], AB), [("", [1, 2])]),
        (Items([grid(1.0), grid(2.0)], AB, as_attributes=True), [("a", [1]), ("b", [2])]),
        (Fitted(details={"b": 2, "a": 3}, a=1).form, [("a", [3]), ("b", [2]), ("a", [1])]),
    ],
)
def test_every_vector_in_a_value_is_found_under_its_nearest_name(value, expected):
    assert [(c.name, c.numbers.tolist()) for c in columns_of(observed_form(value))] == expected


@pytest.mark.parametrize(
    ("value", "expected"), [(1.5, True), (["p"], True), ([1, 2], False), ({"a": 1}, False)]
)
def test_what_is_a_scalar(value, expected):
    assert is_scalar(observed_form(value)) is expected


def test_the_names_of_rows_are_those_of_a_vector_or_a_short_table():
    series = pd.Series([1.5, 2.5], ["u", "v"])
    assert (
        row_names(observed_form(series))
        == row_names(observed_form(series.to_frame()))
        == ["u", "v"]
    )
    assert row_names(observed_form(1.5)) == []
    assert row_names(observed_form(pd.Series(1.5, [f"r{at}" for at in range(1001)]))) == []
