"""What two libraries leave open about a fit is settled, and nothing else with it."""

from dataclasses import replace

import numpy as np
import pytest
from sketches import ports, traced, verdicts

from pyport.comparison.forms import CLUSTERING, COMPONENTS
from pyport.matching.fits.p_values import with_p_value_errors


def with_errors(kind, factor=1):
    return f"lm(y, x, 1, {factor}, method={{'covariance': '{kind}'}})"


CLASSICAL, ROBUST = with_errors("classical"), with_errors("robust", 1.3)
test_robust_errors_that_r_never_computed_differ = ports(
    f"f = {CLASSICAL}; f.std_errors * 1.2; lm(y, x).std_errors * 1.3", {f"f = {ROBUST}": "differ"}
)
test_robust_errors_that_r_computes_apart = ports(
    f"f = {CLASSICAL}; f.std_errors * 1.3",
    {
        f"f = {ROBUST}": "ok",
        f"f = {with_errors('robust', 1.3000001)}": "differ",
        f"f = {with_errors('classical', 1.3)}": "differ",
        f"f = {ROBUST.replace('x, 1,', 'x, 1.0001,')}": "differ",
        f"g = {ROBUST}; f = {with_errors('robust', 1.4)}": "differ python-only",
    },
)
test_robust_errors_as_a_covariance_matrix = ports(
    f"f = {CLASSICAL}; np.diag((f.std_errors * 1.3) ** 2)", {f"f = {ROBUST}": "ok"}
)
test_a_summary_is_held_to_the_method_of_its_fit = ports(
    "f = lm(y, x, method={'ties': 'efron'}); show(Fitted(coefficients=f.coefficients), 'Cox')",
    {
        "show(lm(y, x, method={'ties': 'efron'}), 'Cox')": "ok ok",
        "f = lm(y, x, method={'ties': 'efron'}); show(lm(y, x, method={'ties': 'exact'}), 'Cox')": "differ ok",
    },
)

TERMS = "Series({'a': mean(x), 'b': std(x), 'Group Var': var(x)})"
MIXED = f"f = Fitted(coefficients={TERMS}[:2], about={{'own_terms': ('Group Var',)}})"
test_a_librarys_own_term_is_left_out_and_no_other = ports(
    f"f = Fitted(coefficients={TERMS}[:2]); b = f.coefficients * 2",
    {
        f"{MIXED}; b = {TERMS} * 2 + 0 * f.coefficients.sum()": "ok ok",
        f"{MIXED}; b = {TERMS} * [2, 3, 2] + 0 * f.coefficients.sum()": "differ ok",
        f"{MIXED}; b = {TERMS}.rename({{'Group Var': 'c'}}) * 2 + 0 * f.coefficients.sum()": "differ ok",
        f"{MIXED}; b = {TERMS} * 2": "differ ok",
    },
)
test_a_term_that_both_programs_have_is_compared = ports(
    f"f = Fitted(coefficients={TERMS}[:2]); b = {TERMS} + 0 * f.coefficients.sum()",
    {f"{MIXED}; b = {TERMS} * [1, 1, 2] + 0 * f.coefficients.sum()": "differ ok"},
)

LOADINGS = "array([[0.613, 0.527], [0.779, -0.435], [0.137, 0.731]])"
PCA = f"Fitted('{COMPONENTS}', std_dev=array([2.53, 0.57]), loadings={LOADINGS}); v = "
test_components_may_have_either_sign = ports(
    f"{PCA}{LOADINGS}",
    {
        f"v = {LOADINGS} * [1, -1]": "ok",
        f"v = abs({LOADINGS})": "differ",
        f"v = {LOADINGS} * [1, -1.0000001]": "differ",
        f"v = {LOADINGS} * [[1], [-1], [1]]": "differ",
    },
)
test_nothing_else_may = ports(f"{PCA}sqrt(x)", {"v = -sqrt(x)": "differ"})
test_signs_that_both_programs_choose_count = ports(
    f"{PCA}{LOADINGS} * np.sign(1)", {f"v = {LOADINGS} * np.sign(-1)": "differ"}
)


def clustered(members, centres, value):
    fit = f"Fitted('{CLUSTERING}', clusters=array({members}), centers=array({centres}))"
    return f"k = {fit}; v = {value}"


@pytest.mark.parametrize(
    ("members", "r", "python", "expected"),
    [
        ([2, 2, 1, 1, 2, 2], "k.clusters", "k.clusters - 1", "ok ok"),
        ([2, 2, 1, 1, 2, 2], "k.clusters", "k.clusters", "ok ok"),
        ([2, 2, 1, 1, 1, 2], "k.clusters", "k.clusters - 1", "differ differ"),
        ([2, 2, 1, 1, 2, 2], "k.clusters", "k.clusters[::-1] + 1", "differ ok"),
        ([2, 2, 1, 1, 2, 2], "k.centers * 3", "k.centers * 3", "ok ok"),
        ([2, 2, 1, 1, 2, 2], "k.centers * 3", "k.centers * [3, 4]", "differ ok"),
        (
            [2, 2, 1, 1, 2, 2],
            "Series(k.clusters).value_counts()",
            "Series(k.clusters - 1).value_counts()",
            "ok ok",
        ),
        (
            [2, 2, 1, 1, 2, 2],
            "Series(k.clusters).value_counts()",
            "Series(2 - k.clusters).value_counts()",
            "differ ok",
        ),
    ],
)
def test_clusters_may_have_other_numbers_and_no_other_members(members, r, python, expected):
    programs = (
        clustered([1, 1, 2, 2, 1, 1], [1.53, 7.57], r),
        clustered(members, [7.57, 1.53], python),
    )
    assert verdicts(*programs) == expected


@pytest.mark.parametrize(("errors", "expected"), [(1.30012, "ok"), (1.30014, "differ")])
def test_robust_errors_of_an_iterative_fit_are_rs_to_four_digits(errors, expected):
    python = with_errors("robust", errors).replace("method", "iterative=True, method")
    assert verdicts(f"f = {CLASSICAL}; f.std_errors * 1.3", f"f = {python}") == expected


@pytest.mark.parametrize(
    ("code", "has_error"),
    [
        ("f.p_value", True),
        ("f.p_value[1]", True),
        ("f.p_value * [1, 3]", False),
        ("f.p_value.repeat(2)", False),
        ("f.coefficients", False),
        ("0.25", False),
    ],
)
def test_only_a_fits_own_p_values_have_its_librarys_error(code, has_error):
    trace = traced(
        f"f = Fitted(coefficients=array([1.5, 2.5]), p_value=array([0.5, 0.25])); {code}"
    )
    fit, grid = trace[0].value, trace[0].value.fields["p_value"]
    grid = replace(grid, vector=replace(grid.vector, display_error=np.full(2, 1e-6)))
    first = replace(trace[0], value=replace(fit, fields=fit.fields | {"p_value": grid}))
    marked = with_p_value_errors(replace(trace, observations=(first, trace[1])))
    error = marked[1].value.vector.display_error
    assert np.all(error == 1e-6) if has_error else error is None
