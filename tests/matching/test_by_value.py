"""Which results pair by their values. Any that pair by chance may hide a wrong one."""

import pytest
from sketches import unpaired

from pyport.matching.by_value import ByValue
from pyport.matching.findings import PairedBy

MARKS = {("value", True): "=", ("position", True): "~", ("name", False): "/"}
TELLING, BY_PLACE, REPEATS = ByValue.pair_telling, ByValue.pair_by_place, ByValue.pair_repeats


def undo_swaps(by_value):
    by_value.undo_swaps([])


def written_out(ledger, r, python):
    """`0=1` if R's first result agrees with the port's second by value, and `~` if by position.

    `0/1` if their names pair them, and they differ.
    """
    found = (
        f"{r.index(link.r)}{MARKS[link.paired_by, link.agrees]}{python.index(link.python)}"
        for link in ledger.links
    )
    return " ".join(sorted(found))


def pairings(stages, cases):
    @pytest.mark.parametrize("case", cases)
    def test(case):
        *programs, expected = cases[case]
        ledger, r, python = unpaired(*programs)
        by_value = ByValue(ledger, r, python)
        for stage in stages:
            stage(by_value)
        found = written_out(ledger, r, python)
        assert found == expected

    return test


def shows(*values):
    return "; ".join(f"show({value})" for value in values)


ROW = "Series({'alpha': 1.25, 'beta': 3.75})"
test_numbers_pair_by_three_digits = pairings(
    [TELLING],
    {
        "three digits": (shows(1.25, 3.75), shows(3.75, 1.25), "0=1 1=0"),
        "two digits": (shows(2.5), shows(2.5), ""),
        "rounded to three": (shows(1.254), shows("round(1.254, 2)"), "0=0"),
        "rounded to two": (shows(1.254), shows("round(1.254, 1)"), ""),
        "each only once": (shows(1.25, 1.25), shows(1.25, 1.25, 1.25), "0=0 1=1"),
        "the earliest": (shows("5 / 4"), shows(1.25 + 1e-10, 1.25), "0=0"),
        "the one called alike": (
            shows("1.25, 'Dose'"),
            shows("1.25, 'Gain'", "1.25, 'Dose'"),
            "0=1",
        ),
        "a number before a cell": (shows(1.25), shows(ROW, 1.25), "0=1"),
        "a cell of the port's": (shows(3.75), shows(ROW), "0=0"),
        "a cell of R's": (shows(ROW), shows(3.75), "0=0"),
        "the cell that it names": (shows(ROW), shows("3.75, 'beta'"), "0=0"),
        "another cell than it names": (shows(ROW), shows("3.75, 'alpha'"), "0/0"),
        "it names a cell that is taken": (shows(ROW), shows(1.25, "3.75, 'alpha'"), "0=0 0=1"),
        "the named row of the column that has it": (
            shows("DataFrame({'u': [1.25, 3.75], 'v': [5.25, 7.75]}, ['aa', 'bb'])"),
            shows("7.75, 'aa'"),
            "0/0",
        ),
        "the table whose row it names": (
            shows("Series({'u': 9.5, 'v': 3.75})", ROW),
            shows("3.75, 'beta'"),
            "1=0",
        ),
        "the table whose column it names": (
            shows("DataFrame({'u': [9.5, 3.75]})", "DataFrame({'dose': [8.5, 3.75]})"),
            shows("3.75, '', 'Dose'"),
            "1=0",
        ),
    },
)

A, B, C = "'a': sqrt(x)", "'c': log(x)", "'e': exp(y)"
COUNTS = "'a': [125, 375]"


def frame(*columns, rows=None):
    return f"DataFrame({{{', '.join(columns)}}}, {rows})"


test_tables_pair_as_wholes_before_parts = pairings(
    [TELLING],
    {
        "three digits in all": (shows([2, 3, 4]), shows([2, 3, 4]), "0=0"),
        "two digits in all": (shows([2, 3, 3]), shows([2, 3, 3]), ""),
        "a whole before a part": (shows(frame(A), frame(A, B)), shows(frame(A, B)), "1=0"),
        "in parts": (shows(frame(A, B)), shows(frame(A), frame(B)), "0=0 0=1"),
        "a part that is all of one": (
            shows(frame(COUNTS, "'c': [4, 5]")),
            shows(frame(COUNTS)),
            "0=0",
        ),
        "a column of fractions in common": (
            shows(frame("'c': 5", "'e': 6", "'j': 7", A)),
            shows(frame(A, "'g': y", "'i': -y")),
            "0=0",
        ),
        "counts under half of the names": (
            shows(frame(COUNTS, "'c': [4, 5]", "'e': [6, 7]")),
            shows(frame(COUNTS, "'g': [8, 9]")),
            "0=0",
        ),
        "a telling part after one that is not": (
            shows(frame("'c': [2, 3]", COUNTS)),
            shows(frame("'c': [2, 3]"), frame(COUNTS)),
            "0=1",
        ),
        "a column of counts in common": (
            shows(frame(COUNTS, "'c': [1.5, 2.5]", "'e': [6, 7]", "'j': [4, 3]")),
            shows(frame(COUNTS, "'g': [8, 9]", "'i': [3, 5]")),
            "",
        ),
        "counts under the same labels": (
            shows(frame(COUNTS, "'c': [4, 5]", "'e': [6, 7]", rows=["u", "v"])),
            shows(frame(COUNTS, "'g': [8, 9]", rows=["u", "v"])),
            "0=0",
        ),
        "each only once": (shows("x", "x"), shows("x", "x", "x"), "0=0 1=1"),
        "after many that are taken": (
            shows(*"x" * 7),
            shows(*"x" * 7),
            " ".join(f"{at}={at}" for at in range(7)),
        ),
        "after many with one of its numbers": (shows("x"), shows(*["[4.13, 0.5]"] * 6, "x"), "0=6"),
        "after one with as many chance numbers": (
            shows([2, 3, 4, 125]),
            shows([2, 3], [2, 3, 4, 125]),
            "0=1",
        ),
    },
)

GRID = frame("'u': [1.25, 5.25]", "'v': [3.75, 7.75]", "'w': [2.0, 9.0]", "'k': [6.5, 8.5]")
TEST = "Fitted('test result', statistic=1.25, p_value=0.0375, df=2)"
test_a_few_numbers_may_lie_scattered_in_a_row_or_a_model = pairings(
    [TELLING],
    {
        "in a row": (shows(GRID), shows([3.75, 1.25]), "0=0 0=0"),
        "in a row of the port's": (shows([3.75, 1.25]), shows(GRID), "0=0 0=0"),
        "with a count": (shows(GRID), shows([2, 1.25]), "0=0 0=0"),
        "in two rows": (shows(GRID), shows([7.75, 1.25]), ""),
        "with one that is wrong": (shows(GRID), shows([3.75, 1.25, 4.25]), ""),
        "of three digits in all": (shows(GRID), shows([6.5, 2]), ""),
        "in a row that is taken": (shows(GRID), shows([3.75, 1.25], [3.75, 1.25]), "0=0 0=0"),
        "the rest of them": (shows(GRID, 4.25), shows([3.75, 1.25, 4.25]), "0=0 0=0 1=0"),
        "in a model": (shows(TEST), shows([0.0375, 2, 1.25]), "0=0 0=0 0=0"),
        "only the telling ones of a part": (shows(TEST), shows([0.0375, 2, 1.25, 9.5]), "0=0 0=0"),
        "in the first of two homes": (shows(TEST, TEST), shows([0.0375, 1.25]), "0=0 0=0"),
        "of a table of 40": (shows(TEST), shows([0.0375, 1.25, *[9.5] * 38]), "0=0 0=0"),
        "of a table of 41": (shows(TEST), shows([0.0375, 1.25, *[9.5] * 39]), ""),
        "of a model": (shows(TEST), shows(TEST.replace("df=2", "df=3")), ""),
    },
)

FIT = "Fitted(coefficients=Series({'u': 1.25, 'v': 3.75}), std_errors=Series({'u': 0.125, 'v': 0.375}), details={'p_value': Series({'u': 0.0125, 'v': 0.0375}), 'conf_low': Series({'u': 1.05, 'v': 3.05})})"
ESTIMATES = "'coef': [1.25, 3.75]"


def of_fit(*columns):
    return shows(frame(*columns, rows=["u", "v"]))


test_a_table_that_is_at_odds_with_a_fit_is_no_part_of_it = pairings(
    [TELLING],
    {
        "one estimate": (shows(FIT), of_fit("'coef': [1.25, 3.85]", "'se': [0.125, 0.375]"), ""),
        "the errors": (shows(FIT), f"{FIT}; " + of_fit(ESTIMATES, "'se': [0.135, 0.385]"), ""),
        "the p-values": (shows(FIT), f"{FIT}; " + of_fit(ESTIMATES, "'p': [0.0135, 0.0385]"), ""),
        "errors under any name": (
            shows(FIT.partition(", details")[0] + ")"),
            f"{FIT}; " + of_fit(ESTIMATES, "'spread': [0.135, 0.385]"),
            "",
        ),
        "but may be of another model": (
            shows(FIT, TEST.replace("0.0375", "0.125")),
            of_fit("'coef': [1.25, 3.85]", "'se': [0.125, 0.375]"),
            "1=0 1=0",
        ),
        "limits, which may be at another level": (
            shows(FIT),
            f"{FIT}; " + of_fit(ESTIMATES, "'lower': [1.15, 3.15]"),
            "0=0 0=0",
        ),
        "errors that R has too": (
            f"array([0.135, 0.385]); {shows(FIT)}",
            of_fit(ESTIMATES, "'se': [0.135, 0.385]"),
            "0=0 0=0",
        ),
    },
)


def apart(first, second):
    """The two come after and before other results than each other's, as results 0 and 2."""
    return f"{first}; {shows(7.25, 8.25)}", f"{shows(7.25, 8.25)}; {second}"


def beside(first, second):
    """They have the same neighbour on one side, as results 0 and 0."""
    return f"{first}; {shows(7.25, 8.25)}", f"{second}; {shows(8.25, 7.25)}"


APART, BESIDE = "1=0 2=1", "1=2 2=1"
SMALL = "Series({'men': 2, 'women': 3}) * 1"
test_what_may_be_equal_by_chance_needs_a_place_or_a_name = pairings(
    [TELLING, BY_PLACE],
    {
        "a count apart": (*apart(shows("2 + 0"), shows("1 + 1")), APART),
        "a count beside": (*beside(shows("2 + 0"), shows("1 + 1")), f"0~0 {BESIDE}"),
        "a count with like words": (
            *apart(shows("2, 'Mean dose'"), shows("1 + 1, 'Dose'")),
            f"0~2 {APART}",
        ),
        "a count with one word of two": (
            *apart(shows("2, 'Mean dose'"), shows("1 + 1, 'Mean gain'")),
            APART,
        ),
        "a rounded number beside": (
            *beside(shows(2.54), shows("round(1.27 * 2, 1)")),
            f"0~0 {BESIDE}",
        ),
        "a rounded number apart": (*apart(shows("sqrt(6)"), shows("round(2.449, 1)")), APART),
        "a rounded number with like words": (
            *apart(shows("sqrt(6), 'Dose'"), shows("round(2.449, 1), 'Dose'")),
            f"0~2 {APART}",
        ),
        "counts in their order": (shows(5, 2, 2), shows(2, 2, 2), "1~0 2~1"),
        "counts by their words": (
            shows("2, 'Dose'", "2, 'Gain'"),
            shows("2, 'Gain'", "2, 'Dose'"),
            "0~1 1~0",
        ),
        "a count in its place before one with like words": (
            shows(7.25, 5, "2, 'Mean dose'", 8.25),
            shows("1 + 1, 'Dose'", 7.25, "1 + 1", 8.25),
            "0=1 2~2 3=3",
        ),
        "a gap in its place before one with like words": (
            shows(7.25, "nan, 'Mean dose'", 8.25),
            shows("inf - inf, 'Dose'", 7.25, "inf - inf", 8.25),
            "0=1 1~2 2=3",
        ),
        "a count with the likest words": (
            shows("2, 'Mean dose given'", 7.25, 8.25),
            shows(7.25, 8.25, "1 + 1, 'Dose'", "1 + 1, 'Mean dose'"),
            f"0~3 {APART}",
        ),
        "the counts of a table after its fractions": (
            shows(frame(A, "'c': [2, 3] * 3", C)),
            shows(frame(A, "'g': y"), frame("'c': [2, 3] * 3")),
            "0=0 0~1",
        ),
        "a vector apart": (*apart(shows([2, 3]), shows([2, 3])), APART),
        "the one of many vectors that is in its place": (
            shows(7.25, *[[2, 3]] * 5, 8.25, [2, 3], 9.25),
            shows(8.25, [2, 3], 9.25, 7.25),
            "0=3 6=0 7~1 8=2",
        ),
        "an equal number before a rounded one": (
            shows("5 / 2", 7.25, 8.25),
            "v = 2.5; " + shows("round(v)", "10 / 4", 8.25, 7.25),
            "0~1 1=3 2=2",
        ),
        "a vector beside": (*beside(shows([2, 3]), shows([2, 3])), f"0~0 {BESIDE}"),
        "a part beside": (
            *beside(shows(frame("'a': [2, 3]", "'c': [4, 5]")), shows(frame("'a': [2, 3]"))),
            f"0~0 {BESIDE}",
        ),
        "a cell apart": (*apart(shows(SMALL), shows(3)), APART),
        "a cell beside": (*beside(shows(SMALL), shows(3)), f"0~0 {BESIDE}"),
        "a cell of the port's beside": (*beside(shows(3), shows(SMALL)), f"0~0 {BESIDE}"),
        "a cell by its label": (*apart(shows(SMALL), shows("3, 'women'")), f"0~2 {APART}"),
        "a cell by its variable": (*apart(shows(SMALL), "women = 3; show(women)"), f"0~2 {APART}"),
        "a count of a model": (shows(TEST), shows("len('ab')"), "0~0"),
        "a literal and a model": (shows(TEST), shows(2), ""),
    },
)
test_equal_words_pair_once_each_and_in_their_order = pairings(
    [BY_PLACE],
    {
        "one": (shows("'u'", "'v'"), shows("'V'", "'w'"), "1=0"),
        "twice": (shows("'u'", "'u'", "'u'"), shows("'u'", "'u'"), "0=0 1=1"),
        "a list": (shows(["u", "v"]), shows(["u", "w"], "Series(['u', 'v'])"), "0=1"),
    },
)
test_a_repeat_needs_telling_values_too = pairings(
    [TELLING, REPEATS],
    {
        "numbers": (shows(1.25, 1.25, 1.25), shows(1.25), "0=0 1=0 2=0"),
        "the port's": (shows(1.25), shows(1.25, 1.25), "0=0 0=1"),
        "with one partner only": (shows(1.25, 1.25, 1.25), shows(1.25, 1.25), "0=0 1=1 2=0"),
        "counts": (shows(2, 2), shows(2), ""),
        "vectors": (shows("x", "x"), shows("x"), "0=0 1=0"),
        "a part": (shows(frame(A, B), frame(A, C, B)), shows(frame(A, B)), "0=0 1=0"),
        "scattered numbers": (shows(GRID), shows([3.75, 1.25], [3.75, 1.25]), "0=0 0=0 0=1 0=1"),
    },
)

MEN, WOMEN = "{}, 'Dose', 'men'", "{}, 'Dose', 'women'"
FILLERS = [5.25, 6.25, 7.25]
MORE = "per head each week"
test_values_under_each_others_words_differ = pairings(
    [TELLING, undo_swaps],
    {
        "two": (
            shows("1.25, 'Dose'", "3.75, 'Gain'"),
            shows("3.75, 'Dose'", "1.25, 'Gain'"),
            "0/0 1/1",
        ),
        "three others between": (
            shows("1.25, 'Dose'", *FILLERS, "3.75, 'Gain'"),
            shows("3.75, 'Dose'", *FILLERS, "1.25, 'Gain'"),
            "0/0 1=1 2=2 3=3 4/4",
        ),
        "one between, and more after": (
            shows("1.25, 'Dose'", 9.25, "3.75, 'Gain'", *FILLERS),
            shows("3.75, 'Dose'", 9.25, "1.25, 'Gain'", *FILLERS),
            "0/0 1=1 2/2 3=3 4=4 5=5",
        ),
        "one word of five": (
            shows("1.25, 'Dose'", "3.75, 'Gain'"),
            shows(f"15 / 4, 'Dose {MORE}'", f"5 / 4, 'Gain {MORE}'"),
            "0/0 1/1",
        ),
        "two groups, and one word of five": (
            shows(MEN.format(1.25), WOMEN.format(3.75)),
            shows(f"3.75, 'Dose {MORE}', 'men'", f"1.25, 'Dose {MORE}', 'women'"),
            "0/0 1/1",
        ),
        "twice two": (
            shows("1.25, 'Dose'", "3.75, 'Gain'", "5.25, 'Mass'", "7.75, 'Time'"),
            shows("3.75, 'Dose'", "1.25, 'Gain'", "7.75, 'Mass'", "5.25, 'Time'"),
            "0/0 1/1 2/2 3/3",
        ),
        "words that say nearly the same": (
            shows("1.25, 'Mean dose', ''", "3.75, 'Mean dose given', ''"),
            shows("3.75, 'Mean dose'", "1.25, 'Mean dose given'"),
            "0=1 1=0",
        ),
        "only one under the other's": (
            shows("1.25, 'Dose'", "3.75, 'Gain'"),
            shows("3.75, 'Dose'", "1.25, 'Mass'"),
            "0=1 1=0",
        ),
        "two groups": (
            shows(MEN.format(1.25), WOMEN.format(3.75)),
            shows(MEN.format(3.75), WOMEN.format(1.25)),
            "0/0 1/1",
        ),
        "one group": (
            shows(MEN.format(1.25), MEN.format(3.75)),
            shows(MEN.format(3.75), MEN.format(1.25)),
            "0=1 1=0",
        ),
        "of two sizes": (
            shows("1.25, 'Dose'", "x, 'Gain'"),
            shows("x, 'Dose'", "1.25, 'Gain'"),
            "0=1 1=0",
        ),
        "cells of tables": (
            shows("1.25, 'Dose'", "3.75, 'Gain'"),
            shows("[3.75, 9.5], 'Dose'", "[1.25, 8.5], 'Gain'"),
            "0=1 1=0",
        ),
    },
)


def test_values_that_are_swapped_far_apart_differ_if_their_words_are_the_same():
    between = [*FILLERS, 8.25, 9.25]
    ledger, r, python = unpaired(
        shows("1.25, 'Dose'", *between, "3.75, 'Gain'", 0.5),
        shows("3.75, 'Dose'", *between, "1.25, 'Gain'", 0.7),
    )
    by_value = ByValue(ledger, r, python)
    by_value.pair_telling()
    by_value.undo_swaps(
        [(r[7], python[0]), (r[0], python[7]), (r[0], python[0]), (r[6], python[6])]
    )
    found = written_out(ledger, r, python)
    assert found == "0/0 1=1 2=2 3=3 4=4 5=5 6/6"


def test_a_swap_is_found_in_rs_order_whatever_was_paired_first():
    after = [*FILLERS, 8.25]
    ledger, r, python = unpaired(
        shows("1.25, 'Dose'", "2, 'Gain'", *after), shows("1.25, 'Gain'", "2, 'Dose'", *after)
    )
    by_value = ByValue(ledger, r, python)
    for stage in (TELLING, BY_PLACE, undo_swaps):
        stage(by_value)
    found = written_out(ledger, r, python)
    assert found == "0/1 1/0 2=2 3=3 4=4 5=5"


def test_results_that_pair_by_name_hide_no_swap_around_them():
    between = [*FILLERS, 8.25]
    ledger, r, python = unpaired(
        shows("1.25, 'Dose'", *between, "3.75, 'Gain'"),
        shows("3.75, 'Dose'", *between, "1.25, 'Gain'"),
    )
    for at in range(1, 5):
        ledger.link_wholes(r[at], python[at], PairedBy.NAME)
    by_value = ByValue(ledger, r, python)
    by_value.pair_telling()
    undo_swaps(by_value)
    assert [r.index(link.r) for link in ledger.links if not link.agrees] == [0, 5]


def test_a_pair_with_a_result_of_another_kind_is_no_neighbour():
    ledger, r, python = unpaired(shows(2, 1.25), f"write('t', 1.25); {shows(2)}")
    ledger.link_wholes(r[1], python[0], PairedBy.MAP)
    assert ByValue(ledger, r, python[1:]).neighbours().nearness(r[0], python[1]) == 2


@pytest.mark.parametrize(
    ("r", "python", "share"),
    [
        ([1.25, 3.75, 2, 9.5], [1.25, 3.75, 2, 8.5, 7.5], 3 / 4),
        ([1.25, 3.75, 2, 8.5, 7.5], [1.25, 3.75, 2, 9.5], 3 / 4),
        ([1.25, 3.75, 2, 9.5], [*range(30, 60), 1.25, 3.75, 2], 3 / 4),
        ([1.25, 3.75, 9.5], [1.25, 3.75, 8.5], None),
    ],
)
def test_tables_that_differ_overlap_if_they_share_more_than_six_digits(r, python, share):
    ledger, r, python = unpaired(shows(r), shows(python))
    by_value = ByValue(ledger, r, python)
    by_value.pair_telling()
    assert by_value.overlapping.get((*r, *python)) == share
