import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import Formula, RError, assert_parity, assert_same_function, compare
from pyport.errors import ConfigError, NothingCompared
from pyport.functions.arguments import Argument
from pyport.functions.kinds import KINDS, parse_kind
from pyport.functions.spelling import for_r, python_code, r_code, read_python_code
from pyport.functions.strategies import inputs

R_CODE = "spread <- function(x) sd(x, na.rm = TRUE)\n"
PORT = "import numpy as np\n\ndef spread(x):\n    return np.nanstd(x, ddof=1)\n"
FUZZ = "fuzz", "my stats.R:spread", "my stats.py:spread"
EVERY_KIND = {**KINDS, "frame": parse_kind("d", "frame(x=vector, g=factor, s=text, t=dates)")}


@pytest.fixture
def files(cli):
    def save(r_code, python):
        Path("my stats.R").write_bytes(b"\xef\xbb\xbf" + r_code.replace("\n", "\r\n").encode())
        Path("my stats.py").write_text(python)

    return save


def run_pytest(*options):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options], capture_output=True, text=True
    )
    return done.returncode, done.stdout


def test_the_smallest_input_comes_as_code_with_a_fix(cli, files, r):
    files(R_CODE, PORT.replace("nanstd", "std"))
    run = cli(*FUZZ, "--search", "120", "--html", "page.html", "--junit", "r.xml")
    (found,) = (row for row in run.json["findings"] if row["verdict"] == "differ")
    assert (run.status, found["name"]) == (1, "missing only in Python")
    assert found["example"]["r"].count(",") == 2
    assert r.eval(R_CODE + found["example"]["r"]) >= 0
    assert found["fix"]["new"] == "    return np.nanstd(x, ddof=1)"
    assert "spread(x = c(" in Path("page.html").read_text()
    assert sorted(os.listdir()) == [
        "my stats.R",
        "my stats.py",
        "page.html",
        "r.xml",
        "report.json",
    ]


def test_a_package_against_a_module(cli):
    run = cli("fuzz", "stats::median", "numpy:median", "--arg", "x=vector(shortest=1)")
    assert run.status == 0, run.text


@pytest.mark.heavy
def test_a_saved_file_records_and_replays(cli, files, no_r):
    files(R_CODE, PORT.replace("nanstd", "std"))
    assert cli(*FUZZ, "--save", "test_spread.py", "--search", "0").status == 1
    assert "1 failed, 20 passed" in run_pytest("--r-mode=record")[1]
    no_r()
    files(R_CODE, PORT)
    assert "21 passed" in run_pytest("--r-mode=replay")[1]
    assert "did not write it" in cli(*FUZZ, "--save", "my stats.py").text


def test_one_line_replays_with_no_r_until_rs_code_changes(files, no_r):
    test = (
        "from pyport import assert_same_function\n\ndef test_it(r):\n    r.source('my stats.R')\n"
    )
    test += "    assert_same_function(r, 'spread', spread)\n"
    files(R_CODE, PORT)
    Path("test_it.py").write_text(PORT + test)
    assert [run_pytest(f"--r-mode={mode}")[0] for mode in ("record", "verify")] == [0, 0]
    no_r()
    assert run_pytest("--r-mode=replay")[0] == 0
    Path("test_it.py").write_text(PORT.replace("nanstd", "std") + test)
    assert "missing only in Python" in run_pytest("--r-mode=replay")[1]
    Path("test_it.py").write_text(PORT + test.replace("spread)", "spread, seed=1)"))
    assert "is stale" in run_pytest("--r-mode=replay")[1]


@pytest.mark.heavy
def test_kinds_come_from_real_calls(cli, files):
    r_code = "over <- function(d, arm) sum(with(d, score[group == arm & age > 64]), na.rm = TRUE)\n"
    port = "def over(d, arm):\n    return d.score[(d.group == arm) & (d.age > 64)].sum()\n"
    Path("analysis.R").write_text(
        'source("my stats.R")\nd <- data.frame(group = rep(c("x", "y"), 4), score = 1:8 / 2,\n'
        '  age = c(30, 64, 70, 64, 81, 45, 64, 90))\nfor (a in c("x", "y")) print(over(d, a))'
    )
    command = "fuzz", "my stats.R:over", "my stats.py:over", "--from", "analysis.R", "--search", "0"
    files(r_code, port)
    assert cli(*command).status == 0
    files(r_code, port.replace(".sum()", ".sum(min_count=1)"))
    assert cli(*command).status == 1
    files(r_code, port.replace("> 64", ">= 64"))
    assert "of 2 inputs, 2 differ" in cli(*command, "--examples", "0").text


@pytest.mark.parametrize(
    ("in_r", "in_python", "failure"),
    [
        ("quit()", None, "R crashes"),
        ("repeat {}", None, "R hangs"),
        ("stop('no')", None, "only R raises: no"),
        ("NULL", os.abort, "Python crashes"),
        ("NULL", lambda: time.sleep(100), "Python hangs"),
    ],
)
def test_a_loss_is_a_finding_and_the_run_goes_on(r, in_r, in_python, failure):
    def port(k):
        return (in_python() if k == 3 and in_python else None) or k + (k == 5)

    r.eval(f"helper <- identity; f <- function(k) {{ if (k == 3) {in_r}; helper(k) }}")
    with pytest.raises(AssertionError, match=failure) as raised:
        assert_same_function(r, "f", port, timeout=2)
    assert "f(k = 3)" in str(raised.value)
    assert "f(k = 5)" in str(raised.value)


def test_both_raising_is_agreement_but_proves_nothing(r):
    def root(x):
        if not (x >= 0).all():
            raise ValueError
        return np.sqrt(x)

    r.eval("root <- function(x) { stopifnot(x >= 0); sqrt(x) }")
    assert_same_function(r, "root", root)
    with pytest.raises(NothingCompared, match="Almost no input gave values"):
        assert_same_function(r, "root", root, x="vector(max=-1)")


def test_an_ill_conditioned_input_is_no_counterexample(r):
    r.eval("f <- function(x) (x[1] * 0.1 + x[1] * 0.2 - x[1] * 0.3) * 1e16; g <- function(x) x[1]")
    with pytest.raises(NothingCompared, match="gave only rounding noise"):
        assert_same_function(r, "f", lambda x: 7.0, x="vector(length=1, min=1, na=False)")
    with pytest.raises(AssertionError, match="other values"):
        assert_same_function(r, "g", lambda x: x[0] + 1e-6, x="vector(length=1, na=False)")


def test_noise_in_one_element_excuses_no_other(r):
    r.eval("f <- function(x) c(x * 0.1 + x * 0.2 - x * 0.3, NA)")
    with pytest.raises(AssertionError, match="missing only in R"):
        assert_same_function(r, "f", lambda x: [1e-17, 5.0], inputs=[{"x": 1.0}], examples=0)


def test_the_spread_of_equal_values_is_zero_but_for_noise(r):
    inputs = [{"x": np.full(3, 2.7)}, {"x": np.array([1, 2.7])}]
    assert np.std(inputs[0]["x"]) > 0
    assert_same_function(r, "sd", lambda x: np.std(x, ddof=1), inputs=inputs, examples=0)


def test_extreme_magnitudes_are_asked_for(r):
    def variance(x):
        return (np.sum(x**2) - np.sum(x) ** 2 / len(x)) / (len(x) - 1)

    kind = "vector(shortest=2, na=False)"
    assert_same_function(r, "var", variance, x=kind, atol=1e-9)  # it cancels, where R has 0
    with pytest.raises(AssertionError, match="smallest"):
        assert_same_function(r, "var", variance, x=kind, atol=1e-9, extreme=True)


@pytest.mark.parametrize(
    ("in_r", "port", "smallest"),
    [
        ("function(x) length(x) > 30", lambda x: False, r"c\(([^,]+, ){30}[^,]+\)\)"),
        ("function(x) length(x)", lambda x: min(len(x), 700), r"c\(([^,]+, ){700}[^,]+\)\)"),
        ("function(x) x[1] >= LIMIT", lambda x: x[0] > 41.5, r"f\(x = 41.5\)"),
    ],
)
def test_both_sides_of_a_constant_in_either_function_are_tried(r, in_r, port, smallest):
    r.eval(f"LIMIT <- 41.5; f <- {in_r}")
    with pytest.raises(AssertionError, match=smallest):
        assert_same_function(r, "f", port, x="vector(shortest=1, na=False)", examples=5)


def test_a_known_difference_holds_within_its_bound_and_must_show(r):
    def check(port, known):
        inputs = [{"x": 3.0}, {"x": 0.0}]
        return assert_same_function(r, "f", port, inputs=inputs, examples=0, known=known)

    r.eval("f <- function(x) list(same = x, third = x / 3)")
    bound = {"third": {"reason": "a shorter third", "max_rel_diff": 1e-3}}
    (known,) = check(lambda x: {"same": x, "third": x * 0.3333}, bound).known
    assert known.rel_diff == pytest.approx(1e-4)
    with pytest.raises(AssertionError, match="accepted up to max_rel_diff"):
        check(lambda x: {"same": x, "third": x * 0.33}, bound)
    with pytest.raises(AssertionError, match=r"result\['same'\]"):
        check(lambda x: {"same": -x, "third": x * 0.3333}, bound)
    with pytest.raises(AssertionError, match="no input shows one"):
        check(lambda x: {"same": x, "third": x / 3}, bound)


def test_counting_a_missing_value_is_not_called_convergence(r):
    x = np.append(np.arange(1.0, 20_000), np.nan)
    r.eval("f <- function(x) { repeat return(mean(x, na.rm = TRUE)) }")
    with pytest.raises(AssertionError, match="missing-values") as raised:
        assert_same_function(r, "f", lambda x: np.nansum(x) / len(x), inputs=[{"x": x}], examples=0)
    assert "convergence" not in str(raised.value)


def test_a_port_that_changes_its_argument_differs(r):
    def least(x):
        x.sort()
        return x[0]

    r.eval("f <- function(x) min(x)")
    with pytest.raises(AssertionError, match="Python changed x in place"):
        assert_same_function(r, "f", least, inputs=[{"x": np.array([2.0, 1])}], examples=0)


@pytest.mark.heavy
def test_a_port_that_uses_polars_is_guarded_after_polars_has_run(r):
    import polars as pl

    def total(x: pl.Series):
        return os.abort() if len(x) == 3 else x.sort().sum()

    total(pl.Series([2.0, 1.0]))
    r.eval("f <- function(x) sum(x, na.rm = TRUE)")
    inputs = [{"x": np.array(own, float)} for own in ([1, 2, 3], [1, np.nan])]
    with pytest.raises(AssertionError, match=r"(?s)Python crashes.*1 gave the same values"):
        assert_same_function(r, "f", total, inputs=inputs, examples=0)


def test_strategies_and_bad_kinds(r):
    words = st.lists(st.text("ab é", max_size=3), min_size=1)
    assert_same_function(r, "nchar", lambda x: [*map(len, x)], x=words)
    with pytest.raises(ConfigError, match="'vektor' is no kind for x"):
        assert_same_function(r, "sqrt", lambda x: x, x="vektor")
    with pytest.raises(ConfigError, match="y is no argument"):
        assert_same_function(r, "sqrt", lambda x: x, y="vector")
    with pytest.raises(ConfigError, match="R has no function called nowhere"):
        assert_same_function(r, "nowhere", lambda x: x)


@given(inputs([Argument(name, name, kind) for name, kind in EVERY_KIND.items()], extreme=True))
def test_code_to_paste_is_the_input_itself(r, drawn):
    drawn["awkward"] = np.array(['"`\\\n\x1b', None], dtype=object)
    assert python_code(read_python_code(python_code(drawn))) == python_code(drawn)
    for value in drawn.values():
        same = "isTRUE(all.equal(x, eval(str2lang(code)), tolerance = 1e-15))"
        assert r.eval(same, x=for_r(value), code=r_code(value)), r_code(value)


def test_a_recording_runs_no_code():
    with pytest.raises(ValueError, match="malformed"):
        read_python_code("np.array([print(1)])")


def test_a_formula_is_an_argument(r):
    data = pd.DataFrame({"x": [1.0, 2, 3], "y": [1.0, 2, 6]})
    assert compare([-2, 2.5], r.call("coef", r.call("lm", Formula("y ~ x"), data=data)))
    assert_parity("formula", r.call("class", Formula("~ stop('not run')")))
    with pytest.raises(RError, match="not a formula"):
        r.call("identity", Formula("stop('run'); y ~ x"))
