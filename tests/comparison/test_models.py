"""Two models, from their fields. The limits are those that the manual states for converged fits."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pyport import compare
from pyport.adapters.reading import form_of
from pyport.comparison.forms import CLUSTERING, COMPONENTS, FIT, PAIRWISE, TEST, Model
from pyport.comparison.reshaping import table_as_grid

nan, inf = np.nan, np.inf
S, D = pd.Series, pd.DataFrame


def model(family=FIT, **fields):
    return Model(family, {name: form_of(value) for name, value in fields.items()})


def terms(a, b):
    return S({"a": a, "b": b})


FIELDS = {
    "coefficients": terms(2.0, -4.0),
    "std_errors": terms(0.5, 2e-4),
    "p_value": terms(0.5, 1e-9),
    "fitted_values": [0.0, 200.0],
    "log_lik": -5000.0,
    "deviance": 50.0,
    **dict.fromkeys(["df", "df_residual", "n_obs", "events"], 5000.0),
}


def iterative(**fields):
    return replace(model(**{**FIELDS, **fields}), iterative=True)


@pytest.mark.parametrize(
    ("name", "limit", "others"),
    [
        ("coefficients", terms(0.005, 0), {}),
        ("coefficients", terms(0, 2e-6 + 4e-8), {}),
        ("coefficients", terms(0.04, 0), {"std_errors": terms(1e4, 1e4)}),
        (
            "coefficients",
            terms(0.01, 0),
            {"coefficients": terms(0.1, 0.2), "std_errors": terms(9.0, 9.0)},
        ),
        ("coefficients", terms(2e-8, 0), {"std_errors": terms(inf, nan)}),
        ("coefficients", terms(0.005, 0), {"std_errors": terms(0.5, 2e-4)[::-1]}),
        ("coefficients", terms(0.002, 0), {"std_errors": S({"a": 0.5, "c": 0.5})}),
        ("coefficients", terms(0.002, 0), {"std_errors": [0.5, 0.5, 0.5]}),
        ("coefficients", terms(0.002, 0), {"std_errors": ["0.5", "0.5"]}),
        ("coefficients", 0.005, {"coefficients": 2.0, "std_errors": [0.5]}),
        ("coefficients", 0.002, {"coefficients": 2.0}),
        ("coefficients", 0.01, {"coefficients": 200.0, "std_errors": 1}),
        ("thresholds", 0.001, {"thresholds": 2.0, "threshold_errors": 0.1}),
        ("std_errors", terms(5e-4, 0), {}),
        ("std_errors", terms(0, 2e-7), {}),
        ("p_value", terms(0, 1e-12), {}),
        ("fitted_values", np.array([2e-4, 0]), {}),
        ("fitted_values", np.array([0, 0.2]), {}),
        ("fitted_values", np.array([2e-8, 0, 0]), {"fitted_values": [0, 0.02, inf]}),
        ("deviance", 0.05, {}),
        ("log_lik", 0.01, {}),
        ("log_lik", 0.002, {"log_lik": -2.0}),
        *((name, 5e-5, {}) for name in ("df", "df_residual", "n_obs", "events")),
    ],
)
def test_how_far_converged_fits_may_lie_apart(name, limit, others):
    r = iterative(**others)
    for share, agrees in ((0.98, True), (1.02, False)):
        moved = {**FIELDS, **others}[name] + share * limit
        assert compare(iterative(**{**others, name: moved}), r, to_convergence=True).ok is agrees


def test_only_an_iterative_fit_has_slack_and_only_when_asked():
    python, r = iterative(deviance=50.01), iterative()
    direct = [replace(fit, iterative=False) for fit in (python, r)]
    assert not compare(python, r).ok
    assert not compare(*direct, to_convergence=True).ok
    for pair in ((python, direct[1]), (direct[0], r)):
        assert "to convergence" in str(compare(*pair, to_convergence=True))


def test_another_method_differs_though_the_numbers_agree():
    def fitted(**method):
        return replace(iterative(), method=method)

    r, ruled = fitted(ties="efron", covariance="classical"), {"tolerances": {"std_error": 0.1}}
    assert compare(fitted(ties="efron", link="log"), r).ok
    assert [d.path for d in compare(fitted(ties="breslow"), r).differences] == [".ties"]
    assert not compare(fitted(covariance="HC1"), r).ok
    assert compare(fitted(covariance="HC1"), r, **ruled).ok
    assert not compare(fitted(ties="breslow"), r, **ruled).ok
    assert compare(fitted(ties="breslow"), r, known={"ties": "why"}).ok


def test_a_bound_on_another_method_is_a_bound_on_its_numbers():
    def known(deviance):
        python = {"n": 1, "fit": replace(iterative(deviance=deviance), method={"ties": "exact"})}
        r = {"n": 1, "fit": replace(iterative(), method={"ties": "efron"})}
        return compare(python, r, known={"fit": {"reason": "why", "max_diff": 1}}).ok

    assert [known(50.5), known(51.5), known(50.0)] == [True, False, False]


def test_models_of_two_families_differ():
    assert not compare(model(TEST, p_value=0.5), model(FIT, p_value=0.5)).ok


def test_what_was_not_compared_is_named():
    result = compare(model(a=1.5, b=1.5), model(a=1.5, c=1.5))
    assert result.uncompared == (".c (only R has it)", ".b (only Python has it)")


@pytest.mark.parametrize(
    ("ours", "theirs", "options", "agrees"),
    [
        ("centred", "uncentred", {}, True),
        ("centred", "uncentred", {"tolerances": {"r_squared": 0.1}}, False),
        ("centred", "centred", {}, False),
        ("centred", None, {}, False),
        (None, "centred", {}, False),
    ],
)
def test_only_a_field_that_is_defined_otherwise_is_left_out(ours, theirs, options, agrees):
    python, r = (
        replace(model(n_obs=9, r_squared=value), definitions={"r_squared": words})
        for value, words in ((0.2, ours), (0.9, theirs))
    )
    result = compare(python, r, **options)
    assert result.ok is bool(result.uncompared) is agrees


@pytest.mark.parametrize(
    ("more", "absorbed", "agrees"),
    [
        ({"Intercept": 1.0, "C(firm)[T.b]": 2.0}, ("firm",), True),
        ({"Intercept": 1.0}, (), False),
        ({"C(year)[T.2020]": 2.0}, ("firm",), False),
        ({"C(firm)[T.b]:x": 2.0}, ("firm",), False),
        ({"C(firm)[T.b]": 2.0, "x": 0.7}, ("firm",), False),
        ({"C(firm)[T.b]": 2.0, "firm_size": 0.7}, ("firm",), False),
        ({"Intercept": 1.0, "firm_b": 2.0}, ("firm",), True),
        ({"Intercept": 1.0, "firm_age": 2.0}, ("firm",), False),
    ],
)
def test_only_absorbed_terms_are_left_out(more, absorbed, agrees):
    absorbed = dict.fromkeys(absorbed, ("a", "b"))
    own = S({"x": 0.5, "firm_size": 0.25})
    swept = replace(model(coefficients=own, std_errors=own / 2, n_obs=9), absorbed=absorbed)
    given = S({**more, **own, **more})
    dummies = model(coefficients=given, std_errors=given / 2, n_obs=9)
    for result in (compare(dummies, swept), compare(swept, dummies)):
        assert result.ok is agrees
        assert not agrees or result.uncompared == ("value (2 terms that the other absorbs)",)


LOADINGS = D([[0.6, 0.8], [0.8, -0.6]], ["u", "v"]).rename(columns=str)


def components(sizes=(2.5, 0.5), loadings=LOADINGS):
    grid = replace(form_of(loadings.to_numpy()), labels=(loadings.index, None))
    return model(COMPONENTS, std_dev=sizes, loadings=grid)


@pytest.mark.parametrize(
    ("python", "agrees"),
    [
        (components(loadings=LOADINGS[::-1] * [1, -1]), True),
        (components(loadings=abs(LOADINGS)), False),
        (components(loadings=LOADINGS * [1, 1.1]), False),
        (components(loadings=LOADINGS.set_axis(["v", "u"])), False),
        (components(loadings=LOADINGS.set_axis(["u", "w"])), False),
        (components(loadings=LOADINGS[:1]), False),
        (components([2.5, 0.6]), False),
        (components([2.6], LOADINGS[["0"]]), False),
        (components(2.5, -LOADINGS[["0"]]), True),
    ],
)
def test_components_agree_up_to_the_sign_of_each(python, agrees):
    for result in (compare(python, components()), compare(components(), python)):
        assert result.ok is agrees
        assert bool(result.uncompared) is (python.fields["loadings"].shape[1] == 1)


@pytest.mark.parametrize(
    ("clusters", "centers", "within", "agrees"),
    [
        ([3, 3, 1, 2], [5.5, 9.5, 1.5], 4.5, True),
        ([2, 2, 1, 3], [5.5, 1.5, 9.5], 4.5, True),
        ([3, 1, 1, 2], [5.5, 9.5, 1.5], 4.5, False),
        ([3, 3, 1, 2], [1.5, 5.5, 9.5], 4.5, False),
        ([3, 3, 1, 2], [5.5, 9.5, 1.5], 4.6, False),
    ],
)
def test_clusters_agree_whatever_their_numbers(clusters, centers, within, agrees):
    r = model(CLUSTERING, clusters=[1, 1, 2, 3], centers=[1.5, 5.5, 9.5], within_ss=4.5)
    python = model(CLUSTERING, clusters=clusters, centers=centers, within_ss=within)
    assert compare(python, r).ok is agrees


@pytest.mark.parametrize(
    ("label", "numbers", "agrees"),
    [
        ("a-b", (-2.0, -3.0, -1.0, 0.01), True),
        ("a-b", (2.0, 1.0, 3.0, 0.01), False),
        ("a-b", (-2.0, -3.0, -1.0, 0.02), False),
        ("a-b", (-2.0, -3.5, -1.0, 0.01), False),
        ("b-a", (-2.0, -3.0, -1.0, 0.01), False),
        ("b-a", (2.0, 1.0, 3.0, 0.01), True),
        ("a+b", (-2.0, -3.0, -1.0, 0.01), False),
    ],
)
def test_a_contrast_the_other_way_round_has_the_other_sign(label, numbers, agrees):
    def contrasts(label, numbers):
        names = "coefficients", "conf_low", "conf_high", "p_value"
        fields = {n: S({label: v, "c-a": 0.5}) for n, v in zip(names, numbers, strict=True)}
        return model(PAIRWISE, **fields)

    result = compare(contrasts(label, numbers), contrasts("b-a", (2.0, 1.0, 3.0, 0.01)))
    assert (result.ok, result.uncompared) == (agrees, ())


@pytest.mark.parametrize(
    "wrong", [None, "coefficients", "std_errors", "p_value", "conf_low", "conf_high"]
)
def test_a_table_of_coefficients_is_held_against_a_fit(wrong):
    names = ["coefficients", "std_errors", "p_value", "conf_low", "conf_high"]
    table = D(np.arange(10).reshape(2, 5) / 16, ["a", "b"], names)
    fit = model(**table)
    given = table.assign(**{wrong: table[wrong] + 0.01} if wrong else {})[::-1]
    given.columns = ["Estimate", "Std. Error", "Pr(>|t|)", "lower", "upper"]
    matrix = replace(form_of(given.to_numpy()), labels=(given.index, given.columns))
    for form in (given, given.reset_index(names="term"), matrix):
        assert compare(form, fit).ok is compare(fit, form).ok is (wrong is None)
    assert not compare(given[["Estimate", "lower"]], fit).ok
    assert not compare(given, replace(fit, family=TEST)).ok


@pytest.mark.parametrize(
    ("python", "agrees"),
    [
        ((np.array([2.001, 3.0]), np.diag([0.25, 4.0])), True),
        ((np.array([2.01, 3.0]), np.diag([0.25, 4.0])), False),
        ((np.array([2.0, 3.0]), np.diag([0.5, 2.0])), False),
        ((np.array([2.0, 3.0]), np.eye(2, 3) * [0.25, 4.0, 1.0]), False),
        ({"a": np.array([2.0, 3.0]), "b": np.diag([0.25, 4.0])}, False),
    ],
)
def test_estimates_with_their_covariance_are_a_fit(python, agrees):
    r = model(coefficients=terms(2.0, 3.0), std_errors=terms(0.5, 2.0))
    assert compare(python, r, to_convergence=True).ok is agrees
    assert not compare(python, replace(r, family=TEST), to_convergence=True).ok


def test_an_r_object_is_also_the_list_of_its_components():
    r = replace(model(deviance=1.5), components=form_of({"dev": 1.5, "iter": 4}))
    assert compare({"dev": 1.5, "iter": 4}, r).ok
    assert not compare({"dev": 1.5}, r).ok
    assert not compare({"deviance": 1.5}, model(deviance=1.5)).ok


def test_each_estimate_of_a_matrix_goes_by_its_own_error():
    def matrix(**columns):
        return table_as_grid(form_of(D(columns, ["p", "q"])))

    def fit(a, b):
        return iterative(coefficients=matrix(a=a, b=b), std_errors=matrix(b=1.0, a=1e-3))

    assert compare(fit(5.0, 5.009), fit(5.0, 5.0), to_convergence=True).ok
    assert not compare(fit(5.009, 5.0), fit(5.0, 5.0), to_convergence=True).ok


def test_all_that_was_left_out_is_kept_for_strict():
    python = {"f": len, "pca": components(2.5, LOADINGS[["0"]])}
    assert len(compare(python, {"f": len, "pca": components()}).uncompared) == 2


@pytest.mark.parametrize("path", ["estimate", ".estimate['a']", "coefficients.a"])
def test_a_tolerance_for_estimates_goes_before_their_slack(path):
    python = iterative(coefficients=terms(2.001, -4.0))
    assert not compare(python, iterative(), to_convergence=True, tolerances={path: 1e-6}).ok


def test_the_terms_that_stay_keep_their_names():
    r = replace(model(coefficients=terms(0.5, 0.25)), absorbed={"firm": ("a", "b")})
    assert not compare(model(coefficients=S({"firmb": 2.0, "b": 0.5, "a": 0.25})), r).ok
