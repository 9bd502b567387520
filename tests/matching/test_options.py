"""The user's options reach the results that they name, and no others."""

from dataclasses import replace

import pytest
from sketches import finding, matched, ports, traced, verdicts

from pyport.comparison.result import DIFFERING
from pyport.errors import ConfigError

R = "centre = mean(x); spread = std(x); show(var(x), 'Variance:'); n = len(x)"
WRONG = (
    "centre = mean(x) + 1e-4; spread = std(x) + 1e-4; show(var(x) + 1e-4, 'Variance:'); n = len(x)"
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "differ differ differ ok"),
        ({"rtol": 1e-3}, "ok ok ok ok"),
        ({"ignore": ("centre",)}, "differ differ ignored ok"),
        ({"ignore": ("s*", "Variance")}, "differ ignored ignored ok"),
        ({"ignore": ("a.R:4",)}, "differ differ ignored ok"),
        ({"ignore": ("var(x)",)}, "differ differ ignored ok"),
        ({"ignore": ("cent", "", ".centre")}, "differ differ differ ok"),
        ({"only": ("centre", "n")}, "differ ignored ignored ok"),
        ({"only": ("Variance",)}, "differ ignored ignored ignored"),
        ({"tolerances": {"centre": 1e-3}}, "differ differ ok ok"),
        ({"tolerances": {"centre": 1e-6}}, "differ differ differ ok"),
        ({"tolerances": {"centres": 1e-3}}, "differ differ differ ok"),
        ({"tolerances": {"Variance": 1e-3}}, "differ differ ok ok"),
        ({"known": {"spread": "why"}}, "differ differ known ok"),
        ({"known": {"Variance": "why"}}, "differ differ known ok"),
        ({"known": {"spread": {"reason": "why", "max_diff": 1e-5}}}, "differ differ differ ok"),
        ({"known": {"n": "why"}}, "differ differ differ differ"),
    ],
    ids=str,
)
def test_an_option_reaches_only_what_it_names(options, expected):
    assert verdicts(R, WRONG, **options) == expected


@pytest.mark.parametrize("path", ["t.dose", "t['dose']"])
def test_an_option_for_a_column_leaves_the_others(path):
    r, options = "t = d[['dose', 'gain']] / 3", {"tolerances": {path: 0.1, "t.none": 1, "u": 1}}
    assert verdicts(r, f"{r} * [1.01, 1]", **options) == "ok"
    assert verdicts(r, f"{r} * [1, 1.01]", **options) == "differ"
    assert matched(r, r, **options).unused_options == {"t.none", "u"}


def test_an_option_for_a_variable_reaches_what_shows_it_and_not_what_is_made_of_it():
    r = "s = std(x); show(s, 'SD'); show(s / 7, 'Part'); u = s"
    python = r.replace("std(x)", "std(x, ddof=1)")
    assert verdicts(r, python, known={"s": "why"}) == "differ differ known"
    assert verdicts(r, python, ignore=("s",)) == "differ differ ignored"


def test_a_known_difference_need_not_show_in_what_is_printed():
    r = "s = sqrt(x); show(s[0], 'First'); show(std(x), 'SD')"
    python = r.replace("sqrt(x)", "sqrt(x) * [1, 1, 1, 1, 1, 2]")
    assert verdicts(r, python, known={"s": "why"}) == "ok ok"
    assert verdicts(r, r, known={"SD": "why"}) == "differ ok"
    assert verdicts(r, r.replace("sqrt", "log"), tolerances={"s": 1e-3}) == "differ differ ok"


def test_a_local_goes_by_its_function_too():
    programs = "s = std(x); n = len(x)", "def main(): s = var(x); n = len(x); show(s, 'SD')"
    assert "differ" in verdicts(*programs)
    assert verdicts(*programs, ignore=("main.s", "SD")) == "ignored ok"


MAPPED = "a = mean(x); show(std(x), 'Spread'); write('r.csv', sqrt(d.dose))"
test_the_map_pairs_what_nothing_else_would = ports(
    MAPPED,
    {
        "write('out.csv', y); show(len(y), 'Size'); b = log(y); a = 0": "differ differ differ",
        "write('out.csv', sqrt(d.dose)); show(std(x), 'Size'); b = mean(x)": "ok ok ok",
        "write('out.csv', d.dose); show(mean(x), 'Size'); b = std(x)": "differ differ differ",
    },
    map={"a": "b", "Spread": "Size", "r.csv": "out.csv"},
)
test_the_map_pairs_a_variable_with_what_is_shown = ports(
    "a = mean(x)",
    {"show(len(y), 'Size'); a = mean(x)": "differ"},
    map={"a": "Size"},
)
test_the_map_pairs_every_turn_of_a_loop = ports(
    "for i in [1, 2]: show(x[i] / 7, 'Part')",
    {
        "for i in [3, 2]: show(x[i] / 7, 'Share')": "differ ok",
        "for i in [2, 1]: show(x[i] / 7, 'Share')": "differ differ",
    },
    map={"Part": "Share"},
)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"map": {"center": "centre"}}, "the R script has no .* Did you mean 'centre'"),
        ({"map": {"centre": "Varianz"}}, "the Python script has no .* Did you mean 'Variance'"),
        ({"map": {"centre": "q"}}, "The form is"),
        ({"only": ("centre", "center")}, "'center' is not a result that both"),
        ({"only": ("lone",)}, "'lone' is not a result that both"),
    ],
    ids=str,
)
def test_a_name_that_reaches_nothing_is_an_error(options, words):
    with pytest.raises(ConfigError, match=words):
        matched(f"{R}; lone = log(y)", R, **options)


def test_a_name_with_brackets_matches_itself():
    programs = "show(d['dose'] / 7)", "show(d['dose'] / 8)"
    assert finding("d['dose'] / 8", *programs, only=("d['dose'] / 7",)).verdict == "differ"


@pytest.mark.parametrize("name", ["Spread", "Scatter", "a.R:3", "a.py:3"])
@pytest.mark.parametrize("value", ["std(x) * y[0] * {}", "x * y * {}", "lm(y, x, {})"])
def test_a_result_goes_by_the_name_that_either_program_gives_it(name, value):
    r = f"show({value.format(1)}, 'Spread')"
    python = f"show({value.format(1 + 1e-9)}, 'Scatter')"
    assert verdicts(r, python, only=(name,)) == "ok"
    assert verdicts(r, python, only=(name,), tolerances={name: 1e-12}) == "differ"


@pytest.mark.parametrize("name", ["s", "u"])
def test_what_is_shown_takes_the_tolerance_of_either_programs_variable(name):
    r, python = "s = std(x); show(s * 1, 'SD')", "u = std(x) * (1 + 1e-9); show(u * 1, 'SD')"
    assert finding("SD", r, python, tolerances={name: 1e-12}).verdict in DIFFERING


def test_a_path_starts_after_the_longest_name_that_fits():
    r, python = (f"z = x / 7{more}; show(z[:], 'z[:].a')" for more in ("", " * (1 + 1e-9)"))
    assert finding("z[:].a", r, python, tolerances={"z[:].a": 1e-12}).verdict in DIFFERING


def test_a_tolerance_reaches_a_table_that_stands_for_a_fit():
    programs = "fit = lm(y, x)", "fit = DataFrame({'coef': lm(y, x, 1 + 1e-9).coefficients})"
    assert verdicts(*programs, tolerances={"fit": 1e-12}) == "differ"


def test_the_map_takes_a_variable_first_then_what_is_shown_then_the_last_local():
    r, options = "show(mean(x), 'Centre')", {"map": {"Centre": "m"}}
    assert "differ" in verdicts(r, "m = mean(x); show(m); m = median(x)", **options)
    local = traced("def main(): m = mean(x); m = mean(x); m = median(x)", "a.py")
    assert verdicts(r, replace(local, main_variables={}), **options) == "differ"
    shown = traced("def main(): m = median(x); show(m); m = mean(x)", "a.py")
    assert verdicts(r, replace(shown, main_variables={}), **options) == "differ"


@pytest.mark.parametrize(
    ("shown", "name"),
    [("'sd: ', 'men (all) mean'", "men sd"), ("'Dose: mean ='", "Dose mean"), ("'X max'", "X max")],
)
def test_a_shown_result_is_called_by_its_words(shown, name):
    assert verdicts(*[f"show(std(x), {shown})"] * 2, only=(name,)) == "ok"


@pytest.mark.parametrize("value", ["std(x) * {}", "sqrt(x) * {}", "lm(y, x, {})"])
def test_a_tighter_tolerance_reaches_what_the_port_has_only_as_a_step(value):
    programs = f"show({value.format(1)}, 'Spread')", value.format(1 + 1e-10)
    assert verdicts(*programs, tolerances={"Spread": 1e-12}) == "differ"


@pytest.mark.parametrize("r_name", ["long" * 20, "other"])
def test_a_tighter_tolerance_reaches_a_long_name(r_name):
    programs = f"{r_name} = std(x)", f"{'long' * 20} = std(x) * (1 + 1e-10)"
    assert verdicts(*programs, tolerances={r_name: 1e-12}).startswith("differ")


def test_only_keeps_the_results_that_it_names_and_the_port_lacks():
    assert verdicts("s1 = std(x); s2 = log(y)", "s1 = std(x)", only=("s*",)) == "ok r-only"
