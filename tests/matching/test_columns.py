"""When a column or a number of one program counts as one that the other has too."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy import inf, nan
from sketches import give_or_take, step

from pyport.matching.columns import digits_of, traced_columns
from pyport.matching.indexes import ColumnIndex, NumberIndex
from pyport.trace.kinds import MOST_ROWS, SAMPLED_ROWS, Role

LONG = np.sqrt(np.arange(1.0, MOST_ROWS + 2))


def piece(value, **fields):
    (only,) = traced_columns(step(np.array(value) if isinstance(value, list) else value, **fields))
    return only


def sample(rows, total):
    """As a tracer keeps a long column."""
    return piece([*rows, total], rows=2 * MOST_ROWS)


def test_digits_are_those_that_it_takes_to_write_a_number():
    expected = {0: 0, 1: 0, -1: 0, inf: 0, -inf: 0, nan: 0, 2: 1, 0.5: 1, 2500: 2, -0.00205: 3}
    expected |= {1 / 3: 9, 0.1 + 0.2: 1}
    assert {value: digits_of(value) for value in expected} == expected
    assert digits_of(1.25e-10) == 3
    assert [digits_of(0.25, error) for error in (0.125, 0.25, 0.5)] == [2, 0, 0]


@pytest.mark.parametrize(
    ("value", "digits"),
    [
        ([2.5, 2.5, 13.5, nan], 2 + 3),
        (give_or_take([0.25, 13.5], 0.5), 3),
        ([0, 1] * 6, 0),
        ([0, 1] * 6 + [1], 3),
        ([1] * 13, 0),
        # Of a long column, eight numbers at even steps.
        ([*range(101, 173)], 8 * 3 - 1 + 3),  # 110 has two digits
        (["a"], 1),
        (["a", "b", "b", "b", "b"], 3),
        (["a"] * 6, 2),
        ([*"abcdef"], 9),
    ],
)
def test_a_column_tells_as_much_as_its_distinct_values(value, digits):
    assert piece(value).digits == digits


def test_the_error_of_a_column_is_its_largest():
    assert piece([1.5, 2.5]).error == 0
    for margin in ("display_error", "noise"):
        assert piece(give_or_take([1.5, 2.5], [0.05, 0.005], margin)).error == 0.05


@pytest.mark.parametrize(
    ("first", "second", "in_any_order", "in_order"),
    [
        ([1.5, 2.5], [1.5, 2.5], True, True),
        ([1.5, 2.5, nan], [nan, 2.5, 1.5], True, False),
        ([1.5, 2.5], [1.5, 2.5 + 1e-9], True, True),
        ([1.5, 2.5], [1.5, 2.5 + 1e-7], False, False),
        ([1.5, 2.5], [1.0, 3.0], False, False),
        ([1.5, 2.5], [1.5, 2.5, nan], False, False),
        ([1.5, -2.5, inf], [inf, 1.5, -2.5], True, False),
        (give_or_take([1.5, 2.5], 0.05), give_or_take([1.56, 2.5], 0.02), True, True),
        (give_or_take([1.5, 2.5], 0.05), give_or_take([1.58, 2.5], 0.02), False, False),
        (give_or_take([1.5] * 4, 0.1), [1.59] * 4, True, True),
        ([1.5, inf], [1.5 + 1e-9, inf], True, True),
        (["a", "b"], ["A", "b"], True, True),
        (["a", "b"], ["b", "a"], True, False),
        (["a", "b"], ["a", "c"], False, False),
        (["1", "2"], [1, 2], False, False),
    ],
)
def test_equal_columns_hold_the_same_values(first, second, in_any_order, in_order):
    for one, other in [(piece(first), piece(second)), (piece(second), piece(first))]:
        assert one.equals(other, 1e-8) is in_any_order
        assert one.equals(other, 1e-8, in_order=True) is in_order
        assert [*ColumnIndex([other], 1e-8).equal_to(one)] == [other] * in_any_order


def test_no_two_of_many_words_are_equal():
    pieces = [piece([f"word{at}"]) for at in range(200)]
    index = ColumnIndex(pieces, 1e-8)
    assert [[*index.equal_to(word)] for word in pieces] == [[word] for word in pieces]


def test_a_long_column_is_kept_as_a_sample_with_its_total():
    whole, long = piece(LONG[:MOST_ROWS]), piece(LONG)
    assert (whole.is_sample, whole.content.numbers.size) == (False, MOST_ROWS)
    assert (long.is_sample, long.content.numbers.size) == (True, SAMPLED_ROWS + 1)
    assert (long.size, long.weight) == (LONG.size, pytest.approx(LONG.sum()))
    assert sample([1.5, 2.5], 9e4).content.numbers.tolist() == [1.5, 2.5, 9e4]


@pytest.mark.parametrize(
    ("total", "other_total", "expected"),
    [
        (1e4, 1e4, True),
        (1e4, 1e4 * (1 + 0.9e-12), True),
        (1e4, 1e4 * (1 + 1.1e-12), False),
        # With the total, the 100 numbers have a mean size of 1.1 or so.
        (11.5, 11.5, True),
        (10.5, 10.5, False),
        (0, 0, False),
    ],
)
def test_samples_of_other_rows_are_equal_by_a_total_that_stands_out(total, other_total, expected):
    one, other = sample([1.0] * 99, total), sample([-1.0] * 99, other_total)
    assert one.equals(other, 1e-8) is expected
    assert not one.equals(other, 1e-8, in_order=True)


def test_a_sample_of_zeros_equals_no_other_that_adds_up_to_nothing():
    assert not sample([0.0, 0.0], 0).equals(sample([1.5, -1.5], 0), 1e-8)


def test_centred_samples_are_equal_by_their_rows():
    rows = np.resize([1.5, -1.5], SAMPLED_ROWS)
    one, other = sample(rows, 1e-13), sample(rows * (1 + 1e-9), 2e-13)
    assert [*ColumnIndex([other], 1e-8).equal_to(one)] == [other]


def test_samples_are_equal_within_their_errors_and_the_tolerance():
    rows = np.array([*[1.5] * SAMPLED_ROWS, 0.0])
    rounded, near = (piece(v, rows=9000) for v in (give_or_take(rows, 0.05), rows + 0.04))
    assert rounded.equals(near, 1e-8)
    one, other = (sample([1.5] * SAMPLED_ROWS, 15_000 * off) for off in (1, 1 + 0.9e-8))
    assert [*ColumnIndex([other], 1e-8).equal_to(one)] == [other]


def test_a_column_is_found_among_many_however_large_its_numbers():
    for unit in (1e-9, 1e6):
        pieces = [piece([unit * at, inf]) for at in range(100, 0, -1)]
        index = ColumnIndex(pieces, 1e-8)
        for at, off in product((1, 30, 70, 100), (1 - 0.9e-8, 1 + 0.9e-8)):
            assert [*index.equal_to(piece([unit * at * off, inf]))] == [pieces[100 - at]]


def test_a_sample_is_found_among_many():
    pieces = [sample([1.5], 1000 + at) for at in range(100)]
    assert [*ColumnIndex(pieces, 1e-7).equal_to(sample([1.5], 1050))] == [pieces[50]]


def test_of_many_equal_columns_the_first_and_last_twenty_are_found():
    pieces = [piece([2.5]) for _ in range(50)]
    index = ColumnIndex([piece([1.5]), *pieces, piece([3.5])], 1e-8)
    assert [*index.equal_to(piece([2.5]))] == pieces[:20] + pieces[-20:]


def test_a_value_has_a_piece_for_each_column_that_can_be_compared():
    frame = pd.DataFrame({"z": [1j, 2j], "dose": [1.5, 2.5], "site": ["a", "b"]})
    assert [(p.name, p.size) for p in traced_columns(step(frame))] == [("dose", 2), ("site", 2)]
    assert traced_columns(step(np.array([]))) == []


def test_of_a_loops_sequence_only_the_length_counts():
    for rows, length in ((0, 3), (9000, 9000)):
        turns = piece([7, 8, 9], role=Role.CONDITION, rows=rows)
        assert turns.equals(piece([length]), 0)
        assert turns.observation.role is Role.CONDITION
    for condition in (True, None):
        assert traced_columns(step(condition, role=Role.CONDITION)) == []


HOLDERS = [
    [9.5, 250.0, inf],
    ["9.5"],
    [3.5, 9.5, 0.0],
    give_or_take([7.0, 20.0], [0.5, 0.25]),
    give_or_take([40.0], 2),
    give_or_take([0.1], 0.1),
]


@pytest.mark.parametrize(
    ("value", "error", "places"),
    [
        (9.5, 0, [(0, 0), (2, 1)]),
        (0.0, 0, [(2, 2), (5, 0)]),
        (inf, 0, [(0, 2)]),
        (250 * (1 + 0.9e-8), 0, [(0, 1)]),
        (250 * (1 - 0.9e-8), 0, [(0, 1)]),
        (250 * (1 + 1.1e-8), 0, []),
        (3.6, 0.11, [(2, 0)]),
        (3.6, 0.09, []),
        (7.5, 0, [(3, 0)]),
        (6.5, 0, [(3, 0)]),
        (20.2, 0, [(3, 1)]),
        (20.3, 0, []),
        (20.3, 0.1, [(3, 1)]),
        (41.9, 0, [(4, 0)]),
    ],
)
def test_a_number_is_found_in_each_row_that_has_it_within_both_errors(value, error, places):
    pieces = [*map(piece, HOLDERS)]
    found = NumberIndex(((own, own.content) for own in pieces), 1e-8).holding(value, error)
    assert [(pieces.index(holder), row) for holder, row in found] == places


def test_a_common_number_is_found_in_its_first_two_hundred_rows():
    found = NumberIndex([("x", piece([2.5, 1.5] * 300).content)], 1e-8).holding(2.5, 0)
    assert [row for _, row in found] == [*range(0, 400, 2)]
