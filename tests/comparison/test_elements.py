"""Where agreement ends for single elements. Each limit is tried from both sides."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pyport import PyportError, compare
from pyport.adapters.reading import form_of
from pyport.comparison import ambient
from pyport.comparison.forms import Opaque
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result, merged
from pyport.comparison.rules import Rules
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import Walk

nan, inf = np.nan, np.inf
NOON = pd.Timestamp("2024-03-01 12:00:00")


def within(values, **margins):
    """Numbers that were rounded to be shown, or whose noise or slack is known."""
    grid = form_of(values)
    given = {name: np.broadcast_to(size, grid.shape) for name, size in margins.items()}
    return replace(grid, vector=replace(grid.vector, **given))


def shown(values, error):
    return within(values, display_error=error)


@pytest.mark.parametrize("start", [NOON, pd.Timedelta(days=3)], ids=["time", "duration"])
@pytest.mark.parametrize(
    ("gap", "agrees"),
    [("400ms", False), ("-400ms", False), ("1us", False), ("501ns", False), ("500ns", True)],
)
def test_times_agree_only_as_far_as_a_double_cannot_tell_them_apart(start, gap, agrees):
    assert compare(pd.Series([start + pd.Timedelta(gap)]), pd.Series([start])).ok is agrees


def test_times_400_ms_from_rs_differ(r):
    in_r = r.eval("as.POSIXct('2024-03-01 12:00:00.25', tz = 'UTC')")
    assert compare(pd.Timestamp("2024-03-01 12:00:00.25", tz="UTC"), in_r).ok
    assert not compare(pd.Timestamp("2024-03-01 12:00:00.65", tz="UTC"), in_r).ok


@pytest.mark.parametrize(
    ("python", "r", "options", "agrees"),
    [
        (1 + 0.9e-8, 1.0, {}, True),
        (1 + 1.1e-8, 1.0, {}, False),
        (0.001 + 1.1e-11, 0.001, {}, False),
        (1e-300, 0.0, {}, False),
        (6.0, 4.0, {"rtol": 0.5}, True),
        (6.01, 4.0, {"rtol": 0.5}, False),
        ([7.0, nan], [4.0, nan], {"rtol": 0.5, "atol": 1}, True),
        ([7.01, nan], [4.0, nan], {"rtol": 0.5, "atol": 1}, False),
        (1.5, inf, {"rtol": 0.5}, False),
        (1.25, 1.0, {"exact": True}, False),
        (1.25, 1.0, {"exact": True, "tolerances": {"": 0.3}}, True),
        (1.25, 1.0, {"exact": True, "tolerances": {"": {"atol": 0.3}}}, True),
        (1.25, 1.0, {"exact": True, "tolerances": {"": {"rtol": 0.3, "exact": True}}}, False),
        (1 + 1e-12, 1.0, {"exact": True, "tolerances": {"": {"strict_na": True}}}, False),
        (5, 6.0, {"rtol": 0.5}, False),
        (5.0, 6, {"rtol": 0.5}, False),
        (5.5, 6, {"rtol": 0.5}, True),
        (5, 5.5, {"rtol": 0.5}, True),
        (5.0, 6.0, {"rtol": 0.5}, True),
        ([-1, 10**15], [0.0, 1e15], {}, False),
        (2**53 + 1, 2**53, {}, False),
        (2.0**53, 2**53 + 1, {}, False),
        (2**53, 2.0**53, {}, True),
        ([1.5, nan], [1.5, 2.5], {}, False),
        ([1.5, 2.5], [1.5, nan], {}, False),
        ([1, None], [1.0, 0.0], {}, False),
        ([True, None], [True, None], {}, True),
        ([True, None], [True, False], {}, False),
        (1.5 + 1e-7j, 1.5 + 0j, {}, False),
        (-1.5, 1.5, {}, False),
        (-1.5, 1.5, {"up_to_sign": True}, True),
        (["a"], ["b"], {"up_to_sign": True}, False),
        ([-1, 2], [1, 2], {"up_to_sign": True}, False),
        ([-0.1, -0.2, nan], [0.1, 0.2, nan], {"up_to_sign": True}, True),
    ],
    ids=str,
)
def test_tolerance(python, r, options, agrees):
    assert compare(python, r, **options).ok is agrees


@pytest.mark.parametrize(
    ("python", "r", "agrees"),
    [
        ([1.0, -1e-12], [1.0, 0.0], True),
        ([1.0, -1.1e-12], [1.0, 0.0], False),
        ([1.0, 0.0], [1.0, -1.1e-12], False),
        ([100.0, -0.9e-10], [100.0, 0.0], True),
        ([0.01, -1e-13], [0.01, 0.0], False),
        ([0.01, inf, -1e-13], [0.01, inf, 0.0], False),
        ([0.01, inf, -1e-15], [0.01, inf, 0.0], True),
        ([1.0, 1e-20], [1.0, 2e-20], False),
        ([1e15, 1.0], [1e15, 0.5], False),
        ([1e15, 1.5], [1e15, 0.5], True),
        ([1, 1e-20j + 1e-20], [1 + 0j, 2e-20], True),
        ([[1e6, 0.01], [1.0, -1e-13]], [[1e6, 0.01], [1.0, 0.0]], False),
        ([[0.01, 1e6], [-1e-13, 1.0]], [[0.01, 1e6], [0.0, 1.0]], False),
        ([[0.01, 1e6], [0.02, -1e-7]], [[0.01, 1e6], [0.02, 0.0]], True),
        ([[inf, 1.0], [-1e-13, 2.0]], [[inf, 1.0], [0.0, 2.0]], False),
        ([[inf, 1.0], [-1e-13, 2.0], [1, 1]], [[inf, 1.0], [0.0, 2.0], [1, 1]], True),
    ],
    ids=str,
)
def test_noise_is_what_vanishes_beside_its_own_column(python, r, agrees):
    assert compare(np.array(python), np.array(r)).ok is agrees


def test_an_element_with_a_rule_keeps_its_own_columns_scale():
    python, r = (np.array([[1e6, 0.01], [1.0, last]]) for last in (-1e-13, 0.0))
    for path in ("[1, 1]", "[0, 0]"):
        assert not compare(python, r, tolerances={path: 1e-6}).ok


def test_nothing_is_taken_for_noise_where_noise_is_measured():
    for walk, agrees in ((Walk(Rules({}, {})), True), (Walk(Rules({}, {}), False), False)):
        walk.visit(form_of([1.0, -1e-17]), form_of([1.0, 0.0]), Path(), Tolerance())
        assert walk.result().ok is agrees


@pytest.mark.parametrize("at", [0, 2**15 - 1, 2**15, 2**15 + 1, 2**16 + 1])
def test_no_element_falls_between_two_blocks(at):
    r = np.tile([1e6, 0.01], (2**15 + 1, 1))
    python = r.copy()
    r.flat[at], python.flat[at] = 0, -1e-13 if at % 2 else -1e-5
    (found,) = compare(python, r).differences
    assert (found.count, found.worst[0].path) == (1, f"[{at // 2}, {at % 2}]")


@pytest.mark.parametrize(
    ("python", "r", "agrees"),
    [
        (shown(2.5, 0.25), 2.75, True),
        (shown(2.5, 0.25), 2.76, False),
        (2.74, shown(2.5, 0.25), True),
        (2.76, shown(2.5, 0.25), False),
        (shown(2.5, 0.05), shown(2.6, 0.05), False),
        (shown(2.5, 0.05), shown(2.55, 0.005), True),
        (shown(2.5, 0.05), shown(2.56, 0.005), False),
        (shown(2.5, 0.05), shown(2.54, 0.05), False),
        (shown(120, 5.0), 123, True),
        (shown(120, 5.0), 126, False),
        (shown(10**9, 0.0), 10**9 + 1, False),
        (shown([2.5, 3.5], [0.05, 0]), [2.5, 3.51], False),
        (shown(2.5, 0.05), nan, False),
        (shown(2.5, 0.05), inf, False),
        (0.25, within(0.5, noise=0.25), True),
        (0.24, within(0.5, noise=0.25), False),
        (within(0.25, noise=0.25), 0.5, True),
        (within(0.24, noise=0.25), 0.5, False),
        (within(0.3, noise=0.25), within(0.5, noise=0.1), False),
        (within(0.35, noise=0.25), within(0.1, noise=0.1), True),
        (within(0.36, noise=0.25), within(0.1, noise=0.1), False),
        (3, within(4.0, noise=2.0), False),
        (0.25, within(0.5, slack=0.25), True),
        (0.24, within(0.5, slack=0.25), False),
        (within(0.25, slack=0.5), 0.5, False),
        (1.5, within(inf, slack=0.25), False),
        (shown(0.2, 0.06), within(0.5, slack=0.25), True),
        (shown(0.2, 0.04), within(0.5, slack=0.25), False),
    ],
)
def test_a_margin_excuses_its_own_size_and_no_more(python, r, agrees):
    assert compare(python, r, to_convergence=True).ok is agrees
    assert not compare(python, r, to_convergence=True, exact=True).ok


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"to_convergence": True, "tolerances": {"": 1e-6}},
        {"to_convergence": True, "tolerances": {"": {"atol": 1e-6}}},
    ],
    ids=str,
)
def test_slack_is_only_for_those_who_ask_and_set_no_tolerance(options):
    assert not compare(0.4, within(0.5, slack=0.25), **options).ok


def test_a_known_difference_is_measured_without_slack():
    python, r = {"a": 0.4, "n": 1}, {"a": within(0.5, slack=0.25), "n": 1}
    assert compare(python, r, to_convergence=True, known={"a": "why"}).known[0].count == 1


def test_margins_stay_with_their_own_numbers():
    r = np.array([2.54, 3.54])
    assert compare([shown(2.5, 0.05), 3.54], r).ok
    assert not compare([shown(2.5, 0.05), 3.5], r).ok
    assert compare([shown(3, 0.5), 3.54], r).ok
    table = form_of(pd.DataFrame({"a": [2.5, 3.5], "b": [4.5, 5.5]}))
    table = replace(table, columns=[shown([2.5, 3.5], 0.05), table.columns[1]])
    assert compare(table, np.array([[2.5, 4.5], [3.54, 5.5]])).ok
    assert not compare(table, np.array([[2.5, 4.54], [3.5, 5.5]])).ok
    wide = pd.DataFrame([[2.54], [3.54]], ["a", "b"], ["x"]).to_numpy()
    index = pd.MultiIndex.from_tuples([("b", "x"), ("a", "x")])
    assert compare(shown(pd.Series([3.54, 2.5], index), [0, 0.05]), wide).ok
    assert not compare(shown(pd.Series([3.5, 2.5], index), [0, 0.05]), wide).ok


def test_what_passed_only_by_a_margin_says_so():
    r = within([1.54, 2.5, 3.5, 1e-9], slack=[0, 0.1, 0.1, 0], noise=[0, 0, 0, 1e-8])
    python = shown([1.5, 2.55, 3.55, 2e-9], [0.05, 0, 0, 0])
    result = compare({"a": python, "b": python}, {"a": r, "b": r}, to_convergence=True)
    assert (result.rounding, result.converged, result.near_zero) == (0.05, 4, 2)
    assert str(result).splitlines() == [
        "Python and R agree: 8 values, as rounded to 1 decimal.",
        "2 values passed as noise around zero.",
    ]
    plain = compare(1.5, 1.5)
    assert (plain.rounding, plain.converged, plain.near_zero) == (0, 0, 0)
    assert str(plain) == "Python and R agree: 1 value, exact."


@pytest.mark.parametrize(
    "present", [1.5, 1j, 0, False, "", NOON, pd.Timedelta(0), pd.Categorical(["a"])], ids=repr
)
def test_a_plain_na_equals_only_what_is_missing(present, r):
    column = pd.Series(present).repeat(2).reset_index(drop=True).convert_dtypes()
    gaps = r.eval("c(NA, NA)")
    for value, agrees in (
        (column.where([False, False]), True),
        (column.where([True, False]), False),
    ):
        assert compare(value, gaps).ok is compare(gaps, value).ok is agrees


def test_nan_is_no_missing_text():
    assert not compare(pd.Series([None], dtype="str"), np.array([nan]), strict_na=True).ok


def test_strict_na_changes_nothing_for_other_values(r):
    in_r = r.eval("c(1.5, NA)")
    assert not compare([2.5, None], in_r, strict_na=True).ok
    assert compare([1.5, None], in_r, strict_na=True).ok
    assert compare(pd.Series([nan]), r.eval("NA"), strict_na=True).ok


@pytest.mark.parametrize(
    ("python", "agrees"),
    [
        (["no", "yes", "9"], True),
        (["yes", "no", "9"], False),
        (["no", "yes", "8"], False),
        ([1, 2, 9], True),
        ([1, 1, 9], False),
    ],
)
def test_codes_of_spss_and_stata_equal_their_own_labels(python, agrees, r):
    in_r = r.eval("structure(c(1, 2, 9), labels = c(no = 1, yes = 2), class = 'haven_labelled')")
    assert compare(python, in_r).ok is agrees
    assert compare(pd.Categorical(python), in_r).ok is agrees
    assert not compare(["1", "2", "9"], in_r).ok


@pytest.mark.parametrize(
    ("python", "agrees"),
    [
        (["1", "2", None], True),
        ([1, 2, nan], True),
        ([1, 3, nan], False),
        (["1", "2", "NA"], False),
    ],
)
def test_a_factor_is_its_labels(python, agrees, r):
    assert compare(python, r.eval("factor(c(1, 2, NA))")).ok is agrees


def test_a_difftime_is_a_number_of_its_own_units(r):
    in_r = r.eval("as.difftime(1.5, units = 'days')")
    assert [compare(value, in_r).ok for value in (1.5, 36.0, 129600.0)] == [True, False, False]
    assert compare(in_r, 1.5).ok


def test_merged_results_lose_nothing():
    wrong = Result((Difference("b", "values", "differs"),), 2, 0.0, 1, (), ("f",), 0.5, 3)
    total = merged([Result(values_compared=1), wrong, Result(values_compared=1)])
    assert total == replace(wrong, values_compared=4)
    assert merged([]) == Result()
    assert not Result().ok


def test_a_projects_tolerance_holds_only_while_it_is_watching():
    with ambient.watching(Tolerance()) as outer, ambient.watching(Tolerance(rtol=0.1)) as inner:
        assert compare(1.05, 1.0).ok
    assert (len(outer.results), len(inner.results)) == (0, 1)
    assert not compare(1.05, 1.0).ok


@pytest.mark.parametrize(
    "options",
    [
        {"tolerances": {"x": {"rtl": 1}}},
        {"tolerances": {"x": inf}},
        {"tolerances": {0: 1}},
        {"known": ["x"]},
    ],
    ids=str,
)
def test_a_bad_option_is_refused_wherever_it_points(options):
    with pytest.raises(PyportError, match=r"no option. Use rtol|must be"):
        compare(1.0, 2.0, **options)


def test_a_value_that_was_refused_is_marked_as_hiding_numbers():
    refused = Opaque.refused(ValueError("too deep"))
    assert refused.hides_values
    assert "too deep" in refused.description
