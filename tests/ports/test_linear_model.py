import re

import numpy as np
import pandas as pd
import pytest

from pyport import assert_parity, ports
from pyport.ports.intervals import t_quantile
from pyport.suite.cases.linear_models import describe

pytestmark = pytest.mark.filterwarnings("ignore::pyport.RWarning")


@pytest.mark.parametrize(
    "formula",
    ["y ~ 1", "y ~ x - 1", "y ~ text * x", "y ~ x + I(0 * x) + z.1 + I(x - z.1) + f", "y ~ text:f"],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_every_statistic_is_that_of_r(reference, mixed, formula, weighted):
    weights = np.arange(len(mixed)) % 4 / 2 if weighted else None
    in_r = reference.call("describe_lm", formula, mixed, weights)
    assert_parity(describe(ports.lm(formula, mixed, weights)), in_r, rtol=1e-10)


def test_a_level_with_only_zero_weights_is_na(reference, mixed):
    weights = (mixed["size"] != "large").to_numpy(float)
    in_r = reference.call("describe_lm", "y ~ size", mixed, weights)
    assert_parity(describe(ports.lm("y ~ size", mixed, weights)), in_r)


def test_an_offset_is_not_counted_as_explained(r, mixed):
    fit = ports.lm("y ~ x + offset(z.1)", mixed)
    in_r = r.eval("s <- summary(lm(y - z.1 ~ x, d)); c(s$r.squared, s$fstatistic[[1]])", d=mixed)
    assert_parity(np.array([fit.r_squared, fit.f_statistic]), in_r)


@pytest.mark.parametrize(("gap", "kept"), [(2e-7, True), (5e-8, False)])
def test_the_collinearity_threshold_is_that_of_r(r, gap, kept):
    x, other, y = np.random.default_rng(1).normal(size=(3, 200))
    frame = pd.DataFrame({"y": y, "x": x, "near": x + gap * other, "last": x**2})
    missing = ports.lm("y ~ .", frame).coefficients.isna()
    assert_parity(missing, r.eval("is.na(coef(lm(y ~ ., d)))", d=frame))
    assert missing["near"] != kept


def test_more_columns_than_rows(r):
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(3, 6)), columns=list("yabcde"))
    frame["b"] = 2 * frame["a"]
    fit = ports.lm("y ~ .", frame)
    assert_parity(fit.coefficients, r.eval("coef(lm(y ~ ., d))", d=frame))
    assert fit.df_residual == 0
    assert fit.std_errors.isna().all()
    assert "0 degrees of freedom" in fit.summary()


def test_a_model_without_columns(r, mixed):
    fit = ports.lm("y ~ 0 + offset(z.1)", mixed)
    in_r = r.eval("fit <- lm(y ~ 0 + offset(z.1), d); c(sigma(fit), AIC(fit))", d=mixed)
    assert_parity(np.array([fit.sigma, fit.aic]), in_r)
    np.testing.assert_array_equal(fit.predict(mixed), mixed["z.1"])
    assert "none" in fit.summary()


@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_extreme_units(r, line, unit):
    frame = pd.DataFrame({"x": line[0] * unit, "y": line[1]})
    in_r = r.eval("as.list(coef(lm(y ~ x, d)))", d=frame)
    assert_parity(ports.lm("y ~ x", frame).coefficients.to_dict(), in_r)


def test_weights_marked_as_missing_drop_their_rows(r, mixed):
    frame = mixed.assign(w=mixed["lambda"])
    fit = ports.lm("y ~ z.1", frame, weights="w")
    assert_parity(fit.coefficients, r.eval("coef(lm(y ~ z.1, d, weights = w))", d=frame))
    assert (fit.n_dropped, fit.nobs) == (1, len(frame) - 1)


def test_a_nan_weight_is_harmless_on_a_row_that_is_dropped(r, mixed):
    fit = ports.lm("y ~ x", mixed, weights=mixed["x"] ** 2)
    assert_parity(fit.coefficients, r.eval("coef(lm(y ~ x, d, weights = x^2))", d=mixed))


def test_results_keep_the_index_of_the_rows_used():
    frame = pd.DataFrame({"x": [1, 2, None, 4], "y": [1, 3, 2, 7]}, index=list("abcb"))
    assert list(ports.lm("y ~ x", frame).residuals.index) == list("abb")


def test_series_in_a_dict_are_matched_by_position():
    data = {"x": pd.Series([1, 2, 4], index=[2, 1, 0]), "y": pd.Series([3, 6, 12])}
    assert ports.lm("y ~ x - 1", data).coefficients["x"] == pytest.approx(3)


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99, 0.999, 2 / 3])
def test_confint_has_the_bounds_and_labels_of_r(r, mixed, level):
    in_r = r.eval("confint(lm(y ~ x, d), level = level)", d=mixed, level=level)
    assert_parity(ports.lm("y ~ x", mixed).confint(level), in_r)


def test_prediction_weights(r, line):
    frame, new = pd.DataFrame(dict(zip("xyw", line, strict=True))), {"x": [1.0, 9.0]}
    in_r = r.eval(
        "unname(predict(lm(y ~ x, d, weights = w), new, interval = 'prediction', weights = 2:3))",
        d=frame,
        new=pd.DataFrame(new),
    )
    bounds = ports.lm("y ~ x", frame, "w").predict(new, "prediction", weights=[2, 3])
    assert list(bounds.columns) == ["fit", "lwr", "upr"]
    assert_parity(bounds.to_numpy(), in_r)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_predict_warns_only_where_a_collinear_fit_is_silent():
    fit = ports.lm("y ~ a + b", {"y": [1, 3, 2, 5], "a": [1, 2, 3, 4], "b": [2, 4, 6, 8]})
    fit.predict({"a": [10], "b": [20]})
    with pytest.warns(RuntimeWarning, match="does not determine 1 of"):
        fit.predict({"a": [10, 10], "b": [20, 21]})


@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        ({"x": 1.0, "text": "new"}, r"text has levels \['new'\]"),
        ({"x": "1", "text": "b"}, "x was numeric"),
        ({"x": 1.0}, "no column 'text'"),
    ],
)
def test_predict_refuses_data_unlike_the_training_data(mixed, new, complaint):
    with pytest.raises(ValueError, match=complaint):
        ports.lm("y ~ x + text", mixed).predict(new)


def test_summary_shows_the_figures_that_r_prints(r):
    formula = "Ozone ~ Wind + I(2 * Wind)"
    printed = r.eval("capture.output(summary(lm(as.formula(f), airquality)))", f=formula)
    summary = repr(ports.lm(formula, r.eval("airquality")).summary())
    footer = " ".join(line for line in printed if re.match("Residual s|Multiple|F-stat", line))
    figures = re.findall(r"\d+\.\d+", footer.partition("p-value")[0])
    assert len(figures) == 4
    assert all(figure in summary for figure in figures)
    assert re.search(r"I\(2 \* Wind\) +NA +NA +NA +NA", summary)
    assert "Rows dropped for missing values: 37" in summary


def test_the_hand_solve_refuses_collinear_columns(line):
    x, y, _ = line
    with pytest.raises(ValueError, match="X has collinear columns"):
        ports.solve_normal_equations(np.column_stack([x, 2 * x]), y)


@pytest.mark.parametrize("df", [1, 2, 5, 103, 144, 10**7])
@pytest.mark.parametrize("level", [0.5, 0.95, 1 - 1e-9])
def test_t_quantiles_have_all_their_digits(r, df, level):
    assert_parity(t_quantile(level, df), -r.call("qt", (1 - level) / 2, df), rtol=1e-13)
