import pytest

TESTS = """
import pytest
from pyport import assert_parity

@pytest.fixture(scope="module")
def fit(r_module):
    open("fits", "a").write("x")
    return r_module.eval("lm(y ~ x, data.frame(x = 1:3, y = c(1, 2, 6)))")

@pytest.fixture
def coefficients(fit, r_module):
    return r_module.call("coef", fit)

def test_slope(coefficients):
    assert_parity([-2, 2.5], coefficients)

def test_another_session_is_apart(r, fit):
    assert r.eval("length(ls())") == 0

def test_residuals(fit):
    assert_parity([0.5, -1, 0.5], fit["residuals"])
"""


@pytest.fixture
def run(pytester):
    pytester.makepyfile(test_fit=TESTS)
    return lambda *options: pytester.runpytest_subprocess(*options)


@pytest.mark.heavy
def test_a_fit_is_made_once_and_any_tests_replay(run, pytester, no_r):
    run("--r-mode=record").assert_outcomes(passed=3)
    assert (pytester.path / "fits").read_text() == "x"
    run("--r-mode=record", "-n2").assert_outcomes(passed=3)
    run("--r-mode=verify", "-k", "residuals").assert_outcomes(passed=1)
    no_r()
    run("--r-mode=replay", "--r-prune").assert_outcomes(passed=3)
    run("--r-mode=replay", "-k", "residuals").assert_outcomes(passed=1)
    run("--r-mode=replay", "-n2").assert_outcomes(passed=3)


@pytest.mark.heavy
def test_recording_a_changed_fixture_for_one_test_leaves_the_others_stale(run, pytester):
    run("--r-mode=record").assert_outcomes(passed=3)
    pytester.makepyfile(test_fit=TESTS.replace("2, 6", "2, 9"))
    run("--r-mode=replay", "-k", "residuals").stdout.fnmatch_lines(["*is stale*"])
    run("--r-mode=record", "-k", "apart").assert_outcomes(passed=1)
    result = run("--r-mode=replay", "-k", "not apart")
    result.assert_outcomes(failed=1, errors=1)
    result.stdout.fnmatch_lines(["*is stale*"])
