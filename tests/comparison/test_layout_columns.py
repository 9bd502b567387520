"""Which columns of two tables are partners, in what unit, and which words must be the same."""

import numpy as np
import pandas as pd
import pytest

from pyport.adapters.reading import observed_form
from pyport.comparison.layouts.columns import (
    in_one_unit,
    lone_columns,
    lone_texts,
    paired_columns,
    text_columns,
)
from pyport.comparison.layouts.options import LayoutOptions
from pyport.comparison.sides import Sides
from pyport.comparison.tables import Column, FlatTable, flat_table
from pyport.values.vectors import Vector, as_vector


def column(name, *values, percent=False, **margins):
    margins = {kind: np.full(len(values), margin) for kind, margin in margins.items()}
    return Column(name, Vector("double", np.array(values, float), percent=percent, **margins))


def columns(text):
    """`a=1 =2` is a column a that holds 1, and one with no name that holds 2."""
    return [column(*part.split("=")) for part in text.split()]


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        ("a=1 b=2", "B=1 A=2", {0: 1, 1: 0}),  # names go before values
        ("a=1 b=2", "g=2 v=1", {0: 1, 1: 0}),
        ("a=1 b=1", "g=1 v=2", {0: 0, 1: 1}),
        ("a=1 b=2", "g=3 v=4", {0: 0, 1: 1}),
        ("a=1 b=2", "g=3 v=4 w=2", {1: 2}),
        ("=1 =2", "=2 =3 =1", {0: 2, 1: 0}),
        ("=1 =2", "=2 =1", {0: 0, 1: 1}),
        ("=1 =2", "g=2 v=1", {0: 1, 1: 0}),
        ("a=1 b=2", "=2 =1", {0: 1, 1: 0}),
        ("NA=1 b=2", "=2 =1", {0: 1, 1: 0}),
        ("a=1", "g=2 v=1", {0: 1}),
        ("=1", "g=2", {0: 0}),
        ("coef=1 se=2", "stderr=3 estimate=4", {0: 1, 1: 0}),
        ("coef=1 se=2", "stderr=1 estimate=2", {0: 1, 1: 0}),
        ("coef=1", "estimate=2 beta=1", {0: 1}),
        ("coef=1", "estimate=2 g=1", {0: 1}),
        ("coef=1", "g=2 mean=1", {0: 1}),
        ("a=1", "g=2 mean=1", {0: 1}),
        ("mean=1", "sd=2", {}),
        ("mean=1", "g=2", {0: 0}),
        ("a=1", "sd=2", {0: 0}),
        ("1=1 2=2", "2=1 1=2", {0: 1, 1: 0}),
        ("1=1 2=2", "2=1 3=5", {0: 0, 1: 1}),  # counted from another number
        ("1=3 2=4", "2=5 3=6", {0: 0, 1: 1}),
        ("1=1 2=2", "2=2 3=1", {0: 1, 1: 0}),
        ("1=1 2=2", "2=5 3=6 4=7", {1: 0}),
        ("1=1 2=2", "2=5 g=6", {0: 1, 1: 0}),
    ],
)
def test_columns_pair_by_name_value_meaning_and_order(python, r, expected):
    found = paired_columns(Sides(r, python).map(columns), LayoutOptions(1e-8))
    assert [(at.python, at.r) for at in found] == [*expected.items()]


def test_a_file_pairs_its_columns_whatever_they_mean():
    assert paired_columns(Sides("sd=2", "mean=1").map(columns), LayoutOptions(0, is_file=True)) == [
        (0, 0)
    ]


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        (column("a", 1.005), column("u", 1), True),
        (column("a", 1.02), column("u", 1), False),
        (column("a", 1.4, display_error=0.25), column("u", 1, display_error=0.25), True),
        (column("a", 1.6, display_error=0.25), column("u", 1, display_error=0.25), False),
        (column("pct", 25), column("u", 0.25), True),
    ],
)
def test_values_pair_two_columns_within_the_tolerance_and_their_errors(python, r, expected):
    assert (
        bool(paired_columns(Sides([column("v", 9), r], [python]), LayoutOptions(0.01))) is expected
    )


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (column("a", 0.25), column("pct", 25), [25, 25]),
        (column("a", -0.25), column("u", -25, percent=True), [-25, -25]),
        (column("a", 0.25), column("u", 25), [0.25, 25]),
        (column("pct", 0.25), column("pct", 25), [0.25, 25]),
        (column("a", 25), column("pct", 0.25), [25, 0.25]),
        (column("a", 0.25), column("pct", 2.5), [0.25, 2.5]),
        (column("a", 0.25), column("pct", 2.625), [25, 2.625]),
        (column("a", 2), column("pct", 15), [2, 15]),
    ],
)
def test_a_share_is_scaled_only_beside_what_says_it_is_a_percentage(one, other, expected):
    assert [c.numbers[0] for c in in_one_unit(Sides(one, other))] == expected
    assert [c.numbers[0] for c in in_one_unit(Sides(other, one))] == expected[::-1]


def test_the_errors_of_a_share_are_scaled_with_it():
    def scaled(**margins):
        return in_one_unit(Sides(column("a", 0.5, **margins), column("pct", 50))).r.vector

    assert scaled(display_error=0.25).display_error == scaled(slack=0.25).slack == 25
    assert scaled().display_error is scaled().slack is None


def test_logicals_are_compared_as_numbers():
    pair = in_one_unit(Sides(Column("a", as_vector([True])), column("a", 1)))
    assert [c.vector.kind for c in pair] == ["double", "double"]


def words(name, text, is_index=False):
    return Column(name, as_vector(text.split(",")), is_index)


def compared(python, r, is_file=False, numbers=(True, True), rows=None):
    """The name and the words of each side, for each pair of columns that is to be compared."""
    length = len(python[0].strings)
    sheets = [
        FlatTable([*side, *[column("v", *range(length))] * has], length)
        for side, has in zip((python, r), numbers, strict=True)
    ]
    rows = [np.array(side) for side in rows or [range(length)] * 2]
    pairs = text_columns(
        Sides(*sheets[::-1]), Sides(*rows[::-1]), LayoutOptions(0, is_file), all(numbers)
    )
    assert all(c.vector.kind == "text" for pair in pairs for c in pair)
    return [[f"{c.name}: {','.join(c.strings)}" for c in pair[::-1]] for pair in pairs]


@pytest.mark.parametrize(
    ("python", "r", "is_file", "expected"),
    [
        ("aa,bb", "aa,bb", False, True),
        ("A,B", "aa,bb", False, False),
        ("A,A", "aa,bb", False, True),
        ("A,B", "aa,aa", False, True),
        ("aa,bb", "aa,aa", False, True),
        ("aa,aa", "aa,bb", False, True),
        ("aa,bb", "aa,bb", True, True),
        ("A,B", "aa,bb", True, True),
        ("Aa,bb", "aa,bb", True, True),
        ("a_b,cc", "a.b,cc", True, False),
        ("a_b,cc", "a.b,dd", True, True),
        ("2024-03-01", "2024-03-01T00:00:00Z", True, False),
        ("2024-03-01 00:00:00+00:00", "2024-03-01", True, False),
        ("2024-03-01 00:00:01", "2024-03-01", True, True),
    ],
)
def test_words_are_compared_unless_they_are_only_renamed(python, r, is_file, expected):
    found = compared([words("K", python)], [words("k", r)], is_file)
    assert found == [[f"K: {python}", f"k: {r}"]] * expected


def test_shown_words_are_compared_in_one_spelling_and_reported_in_their_own():
    assert compared([words("k", "Aa")], [words("k", "aa")]) == [["k: aa", "k: aa"]]
    assert compared([words("k", "Aa,Bb")], [words("k", "bb,aa")]) == [["k: Aa,Bb", "k: bb,aa"]]


def test_words_are_held_against_those_of_the_paired_row():
    found = compared([words("k", "A,B,B")], [words("k", "bb,aa,bb")], rows=([0, 1, 2], [1, 0, 2]))
    assert found == []


@pytest.mark.parametrize(
    ("is_file", "numbers", "expected"),
    [
        (False, (True, True), False),
        (False, (True, False), False),
        (False, (False, True), False),
        (False, (False, False), True),
        (True, (True, True), True),
    ],
)
def test_words_under_other_headers_count_in_a_file_or_where_there_is_nothing_else(
    is_file, numbers, expected
):
    python = [words("", "0", is_index=True), words("k", "aa"), words("a", "up")]
    found = compared(python, [words("u", "down"), words("k", "aa")], is_file, numbers)
    assert found == [["k: aa", "k: aa"], *[["a: up", "u: down"]] * expected]


def test_words_under_other_headers_pair_only_one_to_one():
    assert compared([words("a", "up")], [words("u", "aa"), words("v", "bb")], True) == []


@pytest.mark.parametrize(("python", "expected"), [("A,B", False), ("bb,aa", True)])
def test_a_files_row_names_may_be_renamed_and_not_moved(python, expected):
    assert bool(compared([words("", python)], [words("u", "aa,bb")], True)) is expected


def test_columns_without_headers_are_no_namesakes():
    assert compared([words("", "aa")], [words("", "aa"), words("NA", "aa")]) == []


def table(index=None, **parts):
    return flat_table(observed_form(pd.DataFrame(parts, index)))


def are_held_together(r, python, name="dose"):
    """Whether two columns of labels are compared, and not taken for each other's new names."""
    tables = Sides(r, python).map(lambda labels: table(pd.Index(labels, name=name), v=1.5))
    rows = Sides(np.arange(len(r)), np.arange(len(r)))
    return any(
        pair.r.strings != pair.python.strings
        for pair in text_columns(tables, rows, LayoutOptions(1e-8), True)
    )


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        (["10", "20"], ["15", "30"], True),
        (["10", "20"], ["9", "19"], False),  # positions, counted from 0
        (["10", "20"], ["11", "21"], True),
        (["10", "20"], ["8", "18"], True),
        (["2010", "2020"], ["2009", "2019"], True),
        (["1", "2", "3"], ["0", "1", "2"], False),
        (["25", "50"], ["0.25", "0.50"], False),
        (["0.25", "0.75"], ["25", "75"], False),
        (["25", "50"], ["0.27", "0.52"], True),
        (["25.4", "50.4"], ["0.25", "0.51"], True),
        (["25.4", "50.4"], ["0.25", "0.50"], False),
        (["0.3", "0.7"], ["0.333", "0.667"], False),
        (["0.333", "0.667"], ["0.3", "0.7"], False),
        (["3", "7"], ["3.3", "6.7"], True),  # a whole number is exact
        (["dose 3", "dose 7"], ["dose 4", "dose 9"], False),  # these are words
        (["1j", "2j"], ["3j", "(1+2j)"], True),
        (["1j", "2j"], ["1.1j", "2.1j"], True),
        (["(1+1j)", "(1+2j)"], ["(2+1j)", "(2+2j)"], True),
        (["haj", "raj"], ["taj", "maj"], False),
    ],
)
def test_labels_that_are_numbers_keep_their_values(r, python, expected):
    assert are_held_together(r, python) is expected


def test_a_number_that_one_side_could_not_read_is_no_new_name():
    assert are_held_together([5, 12], ["5.0", "twelve"])
    assert not are_held_together(["5", "12"], ["5.0", "twelve"])


KINDS, TOWNS = ["up", "down"], ["Aue", "Ulm"]


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        (table(town=TOWNS, kind=KINDS, v=1), table(town=TOWNS, v=1), ["kind"]),
        (table(TOWNS, kind=KINDS, v=1), table(TOWNS, v=1), ["kind"]),
        (table(town=TOWNS, kind=KINDS, v=1), table(v=[1, 1]), ["kind"]),
        (table(town=TOWNS, kind=KINDS, v=1), table(a=["b", "c"], v=1), ["town", "kind"]),
        (table(town=TOWNS, kind=KINDS, v=1), table(town=TOWNS, way=["u", "d"], v=1), []),
        (table(town=TOWNS, kind=KINDS, v=1), table(town=TOWNS, kind=[1, 0]), []),
        (table(town=TOWNS, kind=KINDS, v=1), table(town=TOWNS, up=1, down=0), []),
        (table(town=TOWNS, kind="up", v=1), table(town=TOWNS, v=1), []),
        (table(KINDS, town=TOWNS, v=1), table(town=TOWNS, v=1), []),
    ],
)
def test_rs_columns_of_words_that_the_port_has_nothing_for(r, python, expected):
    assert lone_texts(Sides(r, python)) == expected


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        (table(v=[1, 2], w=[3, 4]), table(v=[1, 2]), (["w"], [])),
        (table(v=[1, 2]), table(v=[1, 2], w=[3, 4]), ([], ["w"])),
        (table(v=[1, 2], year=[2020, 2021]), table(["2020", "2021"], v=[1, 2]), ([], [])),
        (table(v=[1, 2], kind=KINDS), table(v=[1, 2]), (["kind"], [])),
        (table(v=[1, 2], kind=KINDS), table([4, 7], v=[1, 2]), (["kind"], [])),
        (table(v=[1, 2], kind=KINDS), table(v=[1, 2], way=TOWNS), ([], [])),
        (
            table(v=[1, 2], kind=KINDS, town=TOWNS),
            table(v=[1, 2], town=KINDS[:1] * 2),
            (["kind"], []),
        ),
        (table(KINDS, v=[1, 2]), table(v=[1, 2]), ([], [])),
        (table(pd.Index([4, 7], name="X"), v=[1, 2]), table(v=[1, 2]), ([], [])),
        (flat_table(observed_form(np.eye(2))), table(v=[1, 0]), (["column 2"], [])),
    ],
)
def test_the_columns_that_only_one_table_has(r, python, expected):
    tables = Sides(r, python)
    first = tables.map(lambda own: np.eye(len(own.values), own.length, dtype=bool) & [True, False])
    assert lone_columns(tables, first) == expected
