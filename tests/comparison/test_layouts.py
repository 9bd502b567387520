"""The alignments that are tried for two tables."""

import numpy as np
import pandas as pd
import pytest

from pyport.adapters.reading import observed_form
from pyport.comparison.layouts import layouts
from pyport.comparison.layouts.options import LayoutOptions
from pyport.comparison.sides import Sides
from pyport.comparison.tables import Column, FlatTable, flat_table
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import agree
from pyport.values.vectors import Vector, as_vector


def frame(rows=None, **columns):
    return pd.DataFrame(columns, rows.split() if isinstance(rows, str) else rows)


def laid(python, r, r_spare_rows=False, python_spare_rows=False, **options):
    tables = Sides(r, python).map(observed_form).map(flat_table)
    spare_rows = Sides(r_spare_rows, python_spare_rows)
    return [*layouts(tables, LayoutOptions(1e-8, spare_rows=spare_rows, **options))]


def agreeing(python, r, **options):
    found = (
        one
        for one in laid(python, r, **options)
        if agree(one.forms.python, one.forms.r, Tolerance())
    )
    return next(found, None)


WIDE = frame("aa bb cc", g=[1, 2, 3], h=[4, 5, 6])
SQUARE = np.array([[1, 2], [3, 4]])
FILE, ANY_ORDER = {"is_file": True}, {"any_order": True}
LAYOUTS = {
    "turned": (WIDE.T, WIDE, {}, True),
    "turned, in a file": (WIDE.T, WIDE, FILE, False),
    "turned, with no labels": (WIDE.to_numpy().T, WIDE, {}, True),
    "a row for a column": (np.array([[1, 2]]), [1, 2], {}, True),
    "a square that nothing says is turned": (SQUARE.T, SQUARE, {}, False),
    "a square that its rows say is turned": (
        frame("aa bb", g=[1, 2], h=[3, 4]).T,
        frame("aa bb", k=[1, 2], m=[3, 4]),
        {},
        True,
    ),
    "a square that its columns say is turned": (
        frame("aa bb", g=[1, 2], h=[3, 4]).T,
        frame(g=[1, 2], h=[3, 4]),
        {},
        True,
    ),
    "or their meanings": (frame(avg=[1, 2], std=[3, 4]).T, frame(mean=[1, 2], sd=[3, 4]), {}, True),
    "a square with other headers": (
        frame("aa bb", g=[1, 2], h=[3, 4]).T,
        frame("cc dd", k=[1, 2], m=[3, 4]),
        {},
        False,
    ),
    "long": (WIDE.stack(), WIDE, {}, True),
    "long, in a file": (WIDE.stack(), WIDE, FILE, False),
    "long, by rows, with no labels": ([1, 4, 2, 5, 3, 6], WIDE, {}, True),
    "long, by columns, with no labels": ([1, 2, 3, 4, 5, 6], WIDE, {}, True),
    "long, in neither order": ([1, 2, 4, 3, 5, 6], WIDE, {}, False),
    "long, without its zeros": (WIDE.stack()[1:], WIDE.replace(1, 0), {}, True),
    "long, with a margin": (WIDE.stack(), WIDE.assign(Total=WIDE.g + WIDE.h), {}, True),
    "as many zeros": (np.zeros(6), np.zeros((3, 2)), {}, False),
    "as many other numbers in another shape": (
        np.array([[1, 2], [3, 4], [0, 0]]),
        np.array([[1, 0], [2, 0], [3, 0], [4, 0], [0, 0]]),
        {},
        False,
    ),
    "other names, in another order": (frame("dd ee", g=[2, 1]), frame("aa bb", g=[1, 2]), {}, True),
    "names on one side, in another order": (frame(g=[2, 1]), frame("aa bb", g=[1, 2]), {}, False),
    "another order": ([2, 1], [1, 2], {}, False),
    "another order, where that is free": ([2, 1], [1, 2], ANY_ORDER, True),
    "a file's rows in another order": (WIDE[::-1], WIDE, FILE, False),
    "the first rows": ([1, 2], [1, 2, 3, 4, 5], {}, False),
    "the last rows": ([4, 5], [1, 2, 3, 4, 5], {}, False),
    "the first rows, as an excerpt": ([1, 2], [1, 2, 3, 4, 5], {"r_spare_rows": True}, True),
    "the last rows, as an excerpt": ([4, 5], [1, 2, 3, 4, 5], {"r_spare_rows": True}, True),
    "the last row, as an excerpt": ([1, 2, 3, 4, 5], [5], {"python_spare_rows": True}, True),
    "the middle, as an excerpt": ([2, 3], [1, 2, 3, 4, 5], {"r_spare_rows": True}, False),
    "the first rows, in a free order": (
        [1, 2],
        [1, 2, 3],
        {**ANY_ORDER, "r_spare_rows": True},
        True,
    ),
    "words under one label, beside numbers": (
        frame("aa aa", k="up"),
        frame("aa aa", k="up", g=1),
        {},
        True,
    ),
    "years that come twice": (
        pd.Series([1, 2], [2020, 2021]),
        frame(year=[2020, 2021, 2021], g=[1, 2, 0]),
        {},
        False,
    ),
    "numbers as text": (frame(g=[1, 2], h=[3, 4]), frame(g=["1", "2"], h=["3", "4"]), {}, True),
    "two statistics of the same rows": (frame("aa", mean=1), frame("aa", sd=2), {}, False),
    "words, in a free order": (["up", "down"], ["left", "right"], ANY_ORDER, False),
    "nothing, as an excerpt": (WIDE[:0].add_prefix("mean "), WIDE, {"r_spare_rows": True}, False),
}


@pytest.mark.parametrize(("python", "r", "options", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_whether_some_layout_makes_two_tables_agree(python, r, options, expected):
    assert laid(python, r, **options)
    assert bool(agreeing(python, r, **options)) is expected
    other = {"r_spare_rows": "python_spare_rows", "python_spare_rows": "r_spare_rows"}
    assert bool(agreeing(r, python, **{other.get(k, k): v for k, v in options.items()})) is expected


AS_THEY_LIE = {
    "only numbers say that it is turned": (
        pd.DataFrame(SQUARE.T, None, ["1", "2"]),
        pd.DataFrame(SQUARE, ["1", "2"]),
    ),
    "as wide, were it turned": (np.ones((2, 3)), np.ones((5, 2))),
    "one header that is also a row": (frame("aa bb cc g", h=[1, 2, 3, 4]), WIDE),
}


@pytest.mark.parametrize(("python", "r"), AS_THEY_LIE.values(), ids=AS_THEY_LIE)
def test_no_other_layout_is_tried_without_a_sign_of_it(python, r):
    assert len(laid(python, r)) == 1


@pytest.mark.parametrize(
    ("shape", "expected"),
    [((300, 2), True), ((301, 2), False), ((100, 201), False)],
)
def test_a_large_table_is_not_turned(shape, expected):
    matrix = np.zeros(shape)
    assert laid(matrix, pd.DataFrame(matrix.T))[0].cells.python.all() == expected


def test_a_row_may_be_one_of_rs_columns():
    assert agreeing(np.array([[3, 4]]), frame(g=[1, 2], h=[3, 4]))


def test_a_long_table_is_held_against_all_of_rs_zeros():
    assert laid(WIDE.stack(), WIDE * 0)[0].cells.r.all()


@pytest.mark.parametrize(("rows", "expected"), [(10_000, True), (10_001, False)])
def test_a_large_table_is_not_melted(rows, expected):
    assert bool(agreeing(np.ones(2 * rows), np.ones((rows, 2)))) is expected


TOTALS = WIDE.assign(Total=WIDE.g + WIDE.h)
YEARS = frame(year=[2020, 2021], g=[1, 2], h=[3, 4])
CELLS = {
    "a column and a row more": (
        frame("aa bb", g=[1, 2]),
        frame("aa Sum bb", h=[7, 8, 9], g=[1, 3, 2]),
        "11",
        "000 101",
    ),
    "turned": (WIDE.T, WIDE, "11 11 11", "111 111"),
    "long": (WIDE.stack(), TOTALS, "111111", "111 111 000"),
    "numbers that are the other side's labels": (
        YEARS.set_index("year")[["g"]],
        YEARS,
        "11",
        "11 11 00",
    ),
    "under no name": (pd.Series([1, 2], [2020, 2021]), YEARS, "11", "11 11 00"),
    "which are not the first column": (pd.Series([1, 2], [3, 4]), YEARS, "11", "00 11 00"),
    "which are other labels": (pd.Series([1, 2], [2020, 2022]), YEARS, "11", "00 11 00"),
    "which are all there is": (pd.Series([1, 2], [1, 2]), frame(g=[1, 2]), "11", "11"),
}


@pytest.mark.parametrize(("one", "other", "own", "others"), CELLS.values(), ids=CELLS)
def test_only_the_cells_that_were_compared_have_a_partner(one, other, own, others):
    def marks(cells):
        return " ".join("".join(str(int(cell)) for cell in column) for column in cells)

    forth, back = agreeing(one, other), agreeing(other, one)
    assert (marks(forth.cells.python), marks(forth.cells.r)) == (own, others)
    assert (marks(back.cells.r), marks(back.cells.python)) == (own, others)


def test_the_cells_of_a_long_excerpt_are_found_again_by_rows_and_by_columns():
    wide, long = np.array([[0, 1], [2, 3], [0, 0]]), [0, 1, 2, 3]
    by_rows, by_columns = [[1, 1, 0], [1, 1, 0]], [[1, 1, 1], [1, 0, 0]]
    assert [one.cells.python.tolist() for one in laid(wide, long)[:2]] == [by_rows, by_columns]
    assert [one.cells.r.tolist() for one in laid(long, wide)[:2]] == [by_rows, by_columns]


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        (frame(g=[1, 2]), frame(h=[1, 2]), 0),
        (frame(g=[1, 2], h=[3, 4]), frame(G=[1, 2], k=[3, 4], m=[5, 6]), 1 / 2),
        (frame("aa bb cc dd", g=1), frame("aa ee", h=1), 1 / 2),
        (frame("aa ee", g=1), frame("aa bb cc dd", h=1), 1 / 2),
        (frame("aa aa bb cc", g=1), frame("aa dd ee ff gg", h=1), 2 / 4),
        (frame("aa", g=1), frame("aa bb", h=1), 1),
        (frame("aa bb", g=1), frame("aa", h=1), 1),
        (frame("aa bb", g=1), frame("cc dd", h=1), 0),
        ([1, 2, 3], [2, 3], 0),
    ],
)
def test_the_share_of_labels_that_two_tables_have_in_common(python, r, expected):
    found = laid(python, r, python_spare_rows=True)
    assert max(layout.shared_labels for layout in found) == expected


@pytest.mark.parametrize(("rows", "expected"), [([0, 1, 2], False), ([0, 2, 1], True)])
def test_a_layout_says_whether_it_moved_rows(rows, expected):
    assert agreeing(WIDE.iloc[rows], WIDE).is_reordered is expected


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        (["g", "h"], ["k", "m"], {"g": "k", "h": "m"}),
        (None, ["k", "m"], {"k": "k", "m": "m"}),
        (["g", "g"], ["k", "m"], {"g0": "k", "g1": "m"}),
        (None, None, {"0": "", "1": ""}),
    ],
)
def test_columns_go_by_pythons_names_or_else_by_rs(python, r, expected):
    layout = agreeing(*(pd.DataFrame(SQUARE, columns=side) for side in (python, r)))
    assert layout.r_names == expected
    assert [*layout.forms.python.names] == [*layout.forms.r.names] == [*expected]


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        (frame("Aa cc", g=1), frame("aa bb dd", g=1), [["Aa", "cc"], ["Aa", "bb", "dd"]]),
        (frame(g=[1, 1]), frame("aa", g=1), [["aa", "row 2"], ["aa"]]),
        (frame("aa", k="up", g=1), frame(g=[1]), [["aa up"], ["aa up"]]),
        (frame([7], g=1), frame(g=[1]), [None, None]),
        (frame("aa", mean=1), frame("aa", sd=2), [None, None]),
        (frame(["aa"] * 10_000, g=1), frame(g=[1] * 10_000), [["aa"] * 10_000] * 2),
        (frame(["aa"] * 10_001, g=1), frame(g=[1] * 10_001), [None, None]),
    ],
)
def test_rows_go_by_pythons_labels_or_else_by_rs(python, r, expected):
    layout = laid(python, r)[0]
    assert [
        None if f.rows is None else [*f.rows] for f in (layout.forms.python, layout.forms.r)
    ] == expected


def test_a_report_can_name_a_row_by_its_keys():
    table = frame("aa", site="north", g=1)
    ((name, key),) = agreeing(table, table).forms.r.keys
    assert (name, key.values.tolist()) == ("site", ["north"])


@pytest.mark.parametrize(("value", "shape"), [(1.5, ()), ([1.5, 2.5], (2,))])
def test_a_number_or_a_vector_is_not_reported_as_a_table(value, shape):
    assert agreeing(value, value).forms.python.shape == shape


@pytest.mark.parametrize(
    ("python", "r", "options", "expected"),
    [
        (frame("dd ee", g=[5, 3]), frame("aa bb", g=[3, 5]), {}, True),
        (frame("dd ee", g=[5, 3]), frame("aa bb", g=[3, 5]), ANY_ORDER, False),
        (frame("dd ee", g=[5.5, 3]), frame("aa bb", g=[3, 5.5]), {}, False),
        (frame("dd ee", g=[5, 3], h=[1, 2]), frame("aa bb", g=[3, 5], h=[2, 1]), {}, False),
        (frame("aa aa", g=[5, 3]), frame("aa aa", g=[3, 5]), {}, False),
    ],
)
def test_rows_that_only_equal_counts_pair_are_a_guess(python, r, options, expected):
    assert agreeing(python, r, **options).is_guess is expected


def test_a_vector_may_be_one_row_of_rs_table():
    r = frame("aa bb cc", g=[1.5, 2.5, 3.5], h=[4.5, 5.5, 6.5])
    layout = agreeing(np.array([2.5, 5.5]), r)
    assert layout.cells.r.tolist() == [[False, True, False]] * 2


def test_a_rounded_measurement_is_no_label_of_rows():
    def shown(values):
        dose = Vector("double", np.array(values), display_error=np.full(2, 0.05))
        return FlatTable([Column("dose", dose), Column("v", as_vector(np.ones(2)))], 2)

    other = flat_table(observed_form(frame(pd.Index(["2", "1"], name="dose"), v=[1, 1])))
    for values, is_label in (([1.0, 2.0], True), ([1.0, 2.5], False)):
        layout = next(layouts(Sides(shown(values), other), LayoutOptions(1e-8)))
        assert layout.cells.r.tolist() == [[is_label] * 2, [True] * 2]


def test_a_column_of_labels_counts_as_compared_only_in_the_paired_rows():
    r = frame(year=[2020, 2021, 2022], g=[1.5, 2.5, 3.5])
    python = frame(pd.Index([2020, 2021], name="year"), g=[1.5, 2.5])
    assert agreeing(python, r, r_spare_rows=True).cells.r.tolist() == [[True, True, False]] * 2


def test_numbers_are_not_held_against_those_beside_their_namesake_of_words():
    r, python = frame(g=[1.5, 2.5], kind=[1, 2]), frame(g=[1.5, 2.5], h=[7, 8], kind=["u", "d"])
    assert laid(python, r)[0].r_names.get("h") is None
