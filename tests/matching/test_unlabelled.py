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


@pytest.mark.parametrize(("tails", "verdict"), [(2, "ok"), (1, "differ")])
def test_p_values_may_be_wrong_beside_right_errors(tails, verdict):
    p = "{} * exp(-y[:2] * 3)"
    fit = f"show(Fitted(coefficients={B}, std_errors={SE}, details={{'p_value': {p.format(2)}}}))"
    assert verdicts(fit, matrix(B, SE, p.format(tails))) == verdict


def test_a_column_that_r_has_elsewhere_is_no_wrong_statistic():
    port = matrix(B, f"{SE} * 1.1")
    assert "differ" not in verdicts(f"{FIT}\nrobust = {SE} * 1.1", port)


def test_a_fit_that_r_does_not_show_asks_for_no_statistics():
    findings = matched("fit = lm(y, x)", matrix(B, f"{SE} * 1.1")).findings
    assert "differ" not in {finding.verdict for finding in findings}
