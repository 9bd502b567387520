"""Which rows of two tables are partners, and which may go without one."""

import numpy as np
import pandas as pd
import pytest
from sketches import ports

from pyport.adapters.reading import observed_form
from pyport.comparison.layouts.rows import (
    counted_as,
    extra_rows,
    has_row_names,
    is_numbering,
    paired_rows,
    row_keys,
    row_signatures,
    rows_by_size,
)
from pyport.comparison.sides import Sides
from pyport.comparison.tables import Column, flat_table
from pyport.values.vectors import as_vector


def sheet(index, **columns):
    return flat_table(observed_form(pd.DataFrame(columns or {"v": 1.5}, index)))


def names(count):
    return [f"g{at}" for at in range(count)]


@pytest.mark.parametrize(("others", "expected"), [(29, "mean"), (30, "avg")])
def test_only_in_a_short_table_do_rows_go_by_their_meaning(others, expected):
    assert row_keys(Column("", as_vector(["Avg", *names(others)]))) == [expected, *names(others)]


@pytest.mark.parametrize(
    ("name", "labels", "is_index", "expected"),
    [
        *((name, [3, 7], True, True) for name in ("", "index", "Unnamed: 0", "X")),
        ("", ["3", "7"], True, True),
        ("", [-3, 7], True, True),
        ("", ["3", "b"], True, False),
        ("cyl", [3, 7], True, False),
        ("", ["3", "7"], False, False),
    ],
)
def test_what_may_be_the_numbers_of_rows(name, labels, is_index, expected):
    assert is_numbering(Column(name, as_vector(labels), is_index)) is expected


@pytest.mark.parametrize(
    ("index", "expected"), [(names(1000), True), (names(1001), False), ([3, 7], False)]
)
def test_only_a_short_table_has_names_for_its_rows(index, expected):
    assert has_row_names(sheet(index)) is expected


def test_rows_are_ranked_by_the_first_column_and_ties_keep_their_order():
    found = rows_by_size(sheet(None, u=[1.0, np.nan] * 20, v=range(40)))
    assert found.tolist() == [*range(1, 40, 2), *range(0, 40, 2)]


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        (["aa", "bb"], ["Bb", "cc"], ([(), ("bb",)], [("bb",), ()])),
        (["aa"], ["bb"], None),
        ([3, 7], [7, 3], ([("3",), ("7",)], [("7",), ("3",)])),
        ([3, 4], [4, 5], None),  # counted from 0 and from 1
        ([3, 4], ["4", "aa"], None),
        (["4", "aa"], [3, 4], None),
        ([2020, 2021], [2021, 2022], ([(), ("2021",)], [("2021",), ()])),
        ([("aa", "bb")], [("bb", "aa")], ([("aa", "bb")], [("aa", "bb")])),
        ([(3, "aa")], [(4, "aa")], ([("aa",)], [("aa",)])),
    ],
)
def test_rows_are_known_by_the_labels_that_both_sides_have(python, r, expected):
    found = row_signatures(Sides(r, python).map(pd.Index).map(sheet))
    assert (found and (found.python, found.r)) == expected


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [((10_000, 10_000), True), ((10_001, 10_001), False), ((2, 10_001), True)],
)
def test_very_long_tables_of_one_length_pair_row_by_row(lengths, expected):
    assert bool(row_signatures(Sides(*(sheet(["aa"] * length) for length in lengths)))) is expected


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        ("abc", "cab", {0: 1, 1: 2, 2: 0}),
        ("aab", "baa", {0: 1, 1: 2, 2: 0}),
        ("aab", "ab", {0: 0, 2: 1}),
        ("ab", "bba", {0: 2, 1: 0}),
        ("-a", "ab-", {0: 2, 1: 0}),
        ("-a", "a--", {1: 0}),  # nothing says which of the two it would be
        ("--a", "a-", {2: 0}),
        ("abb", "aab", {0: 0, 1: 2, 2: 1}),  # as many are left on each side
    ],
)
def test_rows_pair_by_their_labels_and_then_in_turn(python, r, expected):
    signatures = Sides(r, python).map(lambda side: [tuple(label.strip("-")) for label in side])
    rows = paired_rows(signatures, signatures.map(len).map(np.arange))
    assert [*zip(rows.python.tolist(), rows.r.tolist(), strict=True)] == [*expected.items()]


@pytest.mark.parametrize(
    ("table", "paired", "is_file", "expected"),
    [
        (sheet(["aa", "bb", "Total"]), [0], False, [1]),
        (sheet(["aa", "bb", "Total"]), [0], True, [1, 2]),
        (sheet(["aa", "bb", "Total"]), [], False, [0, 1, 2]),
        (sheet(["aa", "bb", "cc"], u=[1, 0, 0], v=[1, np.nan, 2]), [0], False, [2]),
        (sheet(None, v=[1, 0]), [0], False, [1]),
        (sheet(["aa", "bb", "Total"], k="up"), [0], False, [1]),
        (sheet(["const", "aa", "bb"]), [1], False, []),
        (sheet(["const", "aa", "bb"]), [0], False, [1, 2]),
        (sheet(names(1001), v=0), [0], False, []),
        (sheet(names(1002), v=0), [0], False, [*range(1, 1002)]),
    ],
)
def test_the_rows_that_may_not_be_left_out(table, paired, is_file, expected):
    assert extra_rows(table, np.array(paired, int), False, is_file) == expected


CHOSEN = "d.site[d.dose > {}].to_numpy()"
test_a_shown_list_of_names_has_all_of_them = ports(
    f"show({CHOSEN.format(3)}, 'Chosen')",
    {
        f"show({CHOSEN.format(3)}, 'Chosen')": "ok",
        f"show({CHOSEN.format(4)}, 'Chosen')": "differ",
    },
)


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [("102", "123", "213"), ("012", "124", "012"), ("123", "234", "123"), ("0a", "1a", "0a")],
)
def test_labels_are_counted_from_one_only_if_they_are_then_rs(python, r, expected):
    assert counted_as((*python,), [("x",), (*r,)]) == (*expected,)


def test_rows_pair_by_labels_that_are_counted_from_zero():
    tables = Sides([1, 2], [1, 0]).map(lambda labels: sheet(pd.Index(labels, name="group")))
    assert row_signatures(tables) == ([("1",), ("2",)], [("2",), ("1",)])
