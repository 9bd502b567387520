"""What is no agreement: results with no counterpart, no values, or values that cannot be read."""

import pytest
from sketches import finding, matched, ports, traced, verdicts

from pyport.matching import stages as match

HIDDEN = "Opaque('a Python generator', True)"

test_a_result_with_no_counterpart_is_counted = ports(
    "n = len(x); s = std(x); show(log(x)); write('t.csv', d); show(Opaque('a plot'))",
    {"n = len(x)": "ok r-only r-only r-only uncompared"},
)
test_nothing_in_both_is_no_agreement = ports(
    "big = x[x > 99]; f = Opaque('an R socket')",
    {"big = x[x > 999]; f = Opaque('a Python socket')": "uncompared uncompared"},
)
test_tools_and_imports_are_no_results = ports(
    "f = lambda: 1; g = imported(len); p = Opaque('an R gg'); nothing = None; n = len(x)",
    {"f = lambda: 2; g = imported(max); q = Opaque('a Python Axes'); n = len(x)": "ok"},
)
# In a script of nothing but literals all are results anyway, so this one also has data.
SD = "show(std(x), 'SD'); "
test_what_is_worked_out_from_literals_is_a_result = ports(
    SD + "show((14 / 200) / (30 / 210), 'Risk ratio'); gap = 100 * (200 / 23739 - 182 / 22588)",
    {
        SD
        + "show(14 * 210 / 6000, 'Risk ratio'); show(100 * (200 / 23739 - 182 / 22588))": "ok ok ok",
        SD + "show(14 * 201 / 6000, 'Risk ratio')": "ok differ r-only",
    },
)
test_imported_data_is_compared = ports("z = sqrt(x)", {"z = imported(log(x))": "differ"})
test_a_variable_that_was_compared_where_it_is_shown_counts_once = ports(
    "s = std(x); show(s, 'SD'); both = array([s, mean(y)])",
    {"show(var(x), 'SD')": "differ r-only"},
)
test_one_wrong_part_makes_a_result_differ = ports(
    "show(Series({'mean': mean(x), 'sd': std(x), 'var': var(y)}))",
    {
        "show(mean(x), 'mean'); show(std(x), 'sd'); show(var(y), 'var')": "ok",
        "show(mean(x), 'mean'); show(std(x), 'sd'); show(var(x), 'var')": "differ",
        "show(median(x), 'mean'); show(std(x), 'sd'); show(var(y), 'var')": "differ",
    },
)


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        ("show(perf_counter(1.53), 'Took')", "show(perf_counter(2.71), 'Took')", ""),
        (
            "t = perf_counter(1.53); show(t / 7, 'Took')",
            "show(sqrt(2), 'Took')",
            "python-only r-only",
        ),
        ("show(sqrt(2), 'Took')", "show(perf_counter(2.71), 'Took')", "r-only"),
        ("show(perf_counter(1.53), 'Took')", "show(perf_counter(1.53), 'Took')", ""),
        ("t = perf_counter(1.53)", "t = perf_counter(2.71)", "differ"),
        (
            "show(x * perf_counter(1.53), 'Rates')",
            "show(x * perf_counter(2.71), 'Rates')",
            "differ",
        ),
        (
            "perf_counter(1.53); show(std(x), 'SD')",
            "perf_counter(2.71); show(var(x), 'SD')",
            "differ",
        ),
    ],
)
def test_a_shown_reading_of_a_clock_is_no_result(r, python, expected):
    assert verdicts(r, python) == expected


def test_what_strict_and_complete_go_by():
    r = "k = 2.5; s = std(x); lone = log(x); show(mean(x), 'Mean'); show(len(x), 'Count'); j = 7.5"
    python = "k = 2.5; s = std(x); m = mean(x); show(m, 'Mean'); own = Opaque('a thing')"
    found = {f.name: (f.verdict, f.is_variable, f.is_input) for f in matched(r, python).findings}
    assert found == {
        "x": ("ok", True, True),
        "k": ("ok", True, True),
        "s": ("ok", True, False),
        "lone": ("r-only", True, False),
        "Mean": ("ok", False, False),
        "Count": ("r-only", False, False),
        "j": ("r-only", True, True),
        "m": ("python-only", True, False),
        "own": ("python-only", True, False),
    }


def test_what_was_not_compared_within_a_result_is_kept_for_strict():
    program = "out = {'s': std(x), 'link': len}"
    assert finding("out", program, program).result.uncompared


def test_noise_is_not_assumed_between_programs():
    r, python = traced("z = x * [1, 1, 1, 1, 1, 0]"), traced("z = x * [1, 1, 1, 1, 1, -1e-17]")
    assert match.match_traces(r, python).findings[-1].verdict == "differ"
    assert match.match_traces(r, python, assume_noise=True).findings[-1].verdict == "ok"


LETTERS = "show(Series(sqrt(x[0] + arange(7)), ['aa', 'bb', 'cc', 'dd', 'ee', 'ff', 'gg']))"
test_one_wrong_number_does_make_a_long_result_differ = ports(
    LETTERS, {"show(sqrt(x[0]) * 2, 'cc')": "differ"}
)
test_long_variables_count_as_compared = ports("z = sqrt(arange(9))", {"z = arange(9) ** 0.5": "ok"})
test_a_function_under_the_name_of_a_number_is_not_compared = ports(
    "s = std(x)", {"s = lambda: x": "uncompared"}
)


@pytest.mark.parametrize(("factor", "rtol"), [(1.0001, None), (1.01, 0.1)])
def test_a_value_that_is_only_near_rs_is_not_taken_for_it(factor, rtol):
    r, python = "res = mean(x); spread = std(x)", f"centre = mean(x) * {factor}; res = std(x)"
    assert verdicts(r, python, rtol=rtol) == ("ok ok" if rtol else "differ ok")


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        ("show(mean(x), 'Mean')", "m = mean(x)", {"m": "python-only"}),
        ("a = mean(x)", "m = mean(x)", {"m": "ok"}),
        ("a = mean(x)", "m = array([mean(x), 1.5])", {"a": "ok", "m": "python-only"}),
        ("a = mean(x); b = sum(x) / 6", "m = mean(x)", {"m": "ok", "b": "r-only"}),
        ("a = mean(x)", "m = mean(x); m = 'done'", {"a": "ok", "m": "python-only"}),
    ],
)
def test_each_variable_of_either_program_has_a_row_for_strict(r, python, expected):
    rows = [found for found in matched(r, python).findings if found.is_variable][1:]
    assert sorted((f.name, f.verdict) for f in rows) == sorted(expected.items())


test_some_numbers_do_not_vouch_for_a_long_result = ports(
    "show(sqrt(x[0] + arange(7)), 'Roots')",
    {
        "show(sqrt(x[0]), 'First')": "partial",
        "show(sqrt(x[0]), 'First'); show(sqrt(x[0] + 1), 'Next')": "partial",
    },
)
test_a_value_that_cannot_be_read_is_unchecked = ports(
    "s = std(x)", {f"s = {HIDDEN}": "uncompared", f"t = std(x); s = {HIDDEN}": "ok python-only"}
)
test_a_round_number_does_not_stand_for_a_second_result = ports(
    "show(mean(x > 6)); show(mean(y > 2))", {"y; show(mean(x > 6))": "ok r-only"}
)
FISHER = "Fitted('test result', p_value=1 / sum(x), estimate=std(x))"
test_a_test_without_a_statistic_needs_its_estimate = ports(
    f"show({FISHER})", {f"show({FISHER})": "ok", "show(1 / sum(x), 'p')": "partial"}
)
