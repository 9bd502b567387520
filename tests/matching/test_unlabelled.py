"""A fit solved by hand, and shown with no headers that say what its columns are."""

import pytest
from sketches import matched, verdicts

FIT = "show(lm(y, x))"
B = "np.polyfit(x, y, 1)[::-1]"
# The covariance that numpy gives divides by n - 2, as R does.
SE = "sqrt(np.diag(np.polyfit(x, y, 1, cov=True)[1]))[::-1]"


def matrix(*columns):
    return f"show(np.column_stack([{', '.join(columns)}]))"


@pytest.mark.parametrize(
    ("port", "verdict"),
    [
        (matrix(B, SE), "ok"),
        (matrix(B, f"{SE} * sqrt(4 / 5)"), "differ"),
        (matrix(B, f"{SE} * [1, 1.1]"), "differ"),
        (matrix(B, f"{SE} * [1.1, 1]"), "differ"),
        (matrix(B, f"{SE} * 2.4"), "differ"),
        (matrix(B, f"-{SE}", f"{SE} * 1.1"), "differ"),
        (matrix(B, f"{SE} / 2.4"), "differ"),
        (matrix(B, SE, f"{B} / {SE}"), "ok"),
        (matrix(B, f"{B} / {SE} * 1.1"), "differ"),
        (f"show(DataFrame({{'b': {B}, 'err': {SE} * 1.1}}))", "differ"),
        (f"show(1.2345)\n{matrix(B, f'{SE} * 1.1')}", "differ python-only"),
        (f"show({B})\nshow({SE})", "ok"),
        (f"show({B})\nshow({SE} * 1.1)", "differ"),
        # These are something else than R has.
        (matrix(B, f"{SE} * [1.1, 2.6]"), "ok"),
        (f"show({B})\nshow(sqrt([2.8, 0.07]))", "ok python-only"),
        (f"show({B})\nshow(np.append({SE} * 1.1, 0.3))", "ok python-only"),
        (matrix(B, f"-{SE} * 1.1"), "ok"),
        (matrix(B, SE, f"{SE} * 1.1"), "ok"),
        (f"show(DataFrame({{'coef': {B}, 'median': {SE} * 1.1}}))", "ok"),
    ],
)
def test_a_column_near_one_of_rs_statistics_is_held_to_it(port, verdict):
    assert verdicts(FIT, port) == verdict


T, P = "exp(x[:2])", "exp(-x[:2] * 3)"
FULL = (
    f"show(Fitted(coefficients={B}, std_errors={SE}, details={{'statistic': {T}, 'p_value': {P}}}))"
)


@pytest.mark.parametrize(
    ("columns", "differs"),
    [
        ([B, SE, P], False),
        ([B, SE, f"{P} / 2"], True),
        ([B, f"{T} * 1.1"], True),
        ([B, f"{T} * [1.1, 1.2]"], True),
    ],
)
def test_so_are_test_statistics_and_p_values(columns, differs):
    found = verdicts(FULL, "\n".join(f"show({column})" for column in columns))
    assert ("differ" in found) == differs


@pytest.mark.parametrize("factors", [[1.1, 1.2], [1, 1.2]])
def test_each_row_is_held_to_its_own_term(factors):
    (found,) = [
        f for f in matched(FIT, matrix(B, f"{SE} * {factors}")).findings if f.verdict == "differ"
    ]
    assert found.paired_by == "position"
    errors = [difference.rel_diff for difference in found.result.differences]
    assert errors == pytest.approx([factor - 1 for factor in factors if factor != 1])


def test_a_statistic_of_another_sign_does_not_hide_the_nearest():
    fit = FULL.replace(f"std_errors={SE}", f"std_errors=-{SE}")
    assert "differ" in verdicts(fit, f"show({B})\nshow({T} * 1.1)")


def test_a_column_that_r_has_elsewhere_is_no_wrong_statistic():
    port = matrix(B, f"{SE} * 1.1")
    assert "differ" not in verdicts(f"{FIT}\nrobust = {SE} * 1.1", port)


def test_a_fit_that_r_does_not_show_asks_for_no_statistics():
    findings = matched("fit = lm(y, x)", matrix(B, f"{SE} * 1.1")).findings
    assert "differ" not in {finding.verdict for finding in findings}
