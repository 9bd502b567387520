import random

import numpy as np
import pandas as pd
import pytest

from pyport import assert_parity, ports

SUPPORTED = [
    "y ~ 1",
    "y ~ .",
    "log(y) ~ . - x - `my var`",
    "y ~ x - 1",
    "y ~ 0 + f + text",
    "y ~ -1 + x:f + text",
    "y ~ x - 0",
    "y ~ x - 1 + 1",
    "y ~ text:f + x",
    "y ~ x:text + text",
    "y ~ f * text * x",
    "y ~ (x + z.1 + f + flag)^2 - x:f",
    "y ~ (x + f)**2",
    "y ~ x^2",
    "y ~ text / x",
    "y ~ text + x %in% text",
    "y ~ (f + text) / x",
    "y ~ flag * size",
    "y ~ size - 1",
    "y ~ flag - 1",
    "y ~ factor(`my var`) + factor(dose) + lambda",
    "y ~ as.factor(flag) + ordered(dose) + factor(size, ordered = FALSE)",
    "y ~ factor(text, levels = c('b', \"A\")) + relevel(f, ref = 'u')",
    "y ~ relevel(factor(lambda), 3)",
    "y ~ x + I(x^2) + I(x**3) + I(-x^4/2*1e5) + I(2^-x)",
    "y ~ I(lambda%%3) + I(lambda %/% 3) + I(.5*z.1+1e-4)",
    "y ~ log(z.1) + log(lambda, 2) + log(dose,base=10) + sqrt(z.1) + exp(x) + abs(x)",
    "y ~ log2(z.1) + log10(dose) + log1p(z.1) + expm1(x) + floor(x) + ceiling(z.1)",
    "y ~ floor(log(1000 * `my var`, 10)) + log(z.1, 3)",
    "y ~ sin(2*pi*z.1) + cos(x) + tan(z.1/3)",
    "y ~ poly(z.1, 4) * f",
    "y ~ poly(z.1, 1) + poly(x, degree = 2, raw = T)",
    "y ~ scale(x) + scale(z.1, scale = FALSE) + scale(lambda, center = 2)",
    "y ~ I((z.1 - mean(z.1)) / sd(z.1)) + I(dose > median(dose))",
    "y ~ pmax(x, 0) + pmin(z.1, 2) + ifelse(x > 1, z.1, 0)",
    "y ~ (x > 0) * z.1",
    "y ~ I(x > 0 | flag) + I(!flag & lambda >= 3) + I(text == 'b') + I(f != 'u')",
    "y ~ I(text %in% c('A', 'b')) + I(lambda %in% c(1, 2))",
    "y ~ as.numeric(size) + as.numeric(flag)",
    "y ~ x + offset(z.1) + offset(log(lambda))",
    "I(y > 5) ~ x",
    "y / z.1 - x ~ f",
    "y ~ x +\n z.1",
]


@pytest.mark.parametrize("formula", SUPPORTED)
def test_formula_gives_the_columns_and_fit_of_r(r, mixed, formula):
    fit = ports.lm(formula, mixed)
    in_r = r.eval(
        "fit <- lm(as.formula(f), d); list(coef(fit), unname(fitted(fit)))", f=formula, d=mixed
    )
    assert list(fit.coefficients.index) == list(in_r[0].index)
    assert_parity([fit.coefficients, fit.fitted_values.to_numpy()], in_r)
    new = mixed.iloc[:60].reset_index(drop=True).assign(y=0.0, **{"z.1": np.linspace(1, 4, 60)})
    predicted = r.eval("unname(suppressWarnings(predict(fit, new)))", new=new)
    assert_parity(fit.predict(new).to_numpy(), predicted)


def random_terms(draw, depth):
    if depth == 0:
        return draw.choice(["x", "z.1", "text", "f", "flag", "poly(z.1, 2)", "(x > 0)"])
    left, right = (random_terms(draw, draw.randrange(depth)) for _ in range(2))
    shape = draw.choice(["{} + {}", "{} - {}", "{}:{}", "{} * {}", "{}/{}", "{} %in% {}"])
    return draw.choice(["{}", "({})", "({})^2"]).format(shape.format(left, right))


def test_random_formulas_give_the_model_matrix_of_r(r, mixed):
    draw, compared = random.Random(1), 0
    r.eval("NULL", d=mixed)
    for _ in range(300):
        formula = f"y ~ {random_terms(draw, 3)}{draw.choice([' + z.1', ' + f - 1'])}"
        try:
            matrix = ports.lm(formula, mixed).model_matrix()
        except ValueError as refusal:
            if "has no terms" in str(refusal):
                continue
            raise
        labels, values = r.eval(
            "m <- model.matrix(lm(as.formula(f), d)); list(as.list(colnames(m)), c(m))", f=formula
        )
        assert list(matrix.columns) == labels, formula
        np.testing.assert_allclose(
            matrix.to_numpy().ravel("F"), values, atol=1e-12, err_msg=formula
        )
        compared += 1
    assert compared > 250


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        ("x + z.1", "must have the form"),
        ("~ x", "must have the form"),
        ("y ~ x ~ z.1", "not supported"),
        ("y ~", "expected a variable"),
        ("y ~ (x", r"expected \)"),
        ("y ~ x z.1", "expected the end"),
        ("y ~ absent", "no column 'absent'"),
        ("y ~ C(text)", r"C\(\) is not supported"),
        ("y ~ np.log(x)", r"np.log\(\) is not supported"),
        ("y ~ {x + 1}", "not supported"),
        ("y ~ x | f", "not a supported term"),
        ("y ~ x + (1 | f)", "not a supported term"),
        ("y ~ 2 * x", "inside I"),
        ("y ~ x:1", "inside I"),
        ("y ~ x^0.5", "inside I"),
        ("y ~ d$x", "not supported"),
        ("y ~ x[1]", "not supported"),
        ("y ~ stats::poly(x, 2)", "'::poly' is not supported"),
        ("y ~ I(x<-1)", "'<-1' is not supported"),
        ("y ~ log(x, )", "not supported"),
        ("y ~ (x, z.1)", r"expected \)"),
        ("y ~ `+`(x, x, x)", "not supported"),
        ("y ~ log(x)(2)", "not supported"),
        ("y ~ I(0 < x < 1)", "chained"),
        ("y ~ I(1:240)", "not supported"),
        ("y ~ I(x + c(1, 2))", "not recycled"),
        ("y ~ I(1)", "one value for each row"),
        ("y ~ I(text < 'b')", "only be compared"),
        ("y ~ log(text)", "needs numbers"),
        ("y ~ y + x", "also on the right-hand side"),
        ("y ~ x - offset(z.1)", "can only be added"),
        ("y ~ x:offset(z.1)", "can only be added"),
        ("y ~ poly(x, 2)", "missing"),
        ("y ~ poly(z.1, dose)", "single number"),
        ("y ~ poly(z.1, dose, degree = 2)", "arguments .* not supported"),
        ("y ~ poly(dose, 4)", "distinct values"),
        ("y ~ factor(text, labels = c('a', 'b', 'c'))", "arguments .* not supported"),
        ("y ~ factor(z.1 > 0)", "only one level"),
        ("cbind(y, x) ~ z.1", r"cbind\(\) is not supported"),
        ("text ~ x", "response text"),
        ("y ~ NA", "reserved"),
    ],
)
def test_what_is_not_supported_is_refused(mixed, formula, complaint):
    with pytest.raises(ValueError, match=f"formula: .*{complaint}"):
        ports.lm(formula, mixed)


@pytest.mark.parametrize(
    "template", ["I(open({!r}, 'w'))", "{{open({!r}, 'w')}}", "`open({!r}, 'w')`"]
)
def test_a_formula_is_never_run_as_python(mixed, tmp_path, template):
    with pytest.raises(ValueError, match="formula"):
        ports.lm("y ~ " + template.format(str(tmp_path / "made")), mixed)
    assert not list(tmp_path.iterdir())


def test_dates_and_repeated_column_names_are_refused():
    frame = pd.DataFrame({"y": [1.0, 2, 4], "day": pd.date_range("2020-01-01", periods=3)})
    with pytest.raises(ValueError, match="column 'day' holds datetime"):
        ports.lm("y ~ day", frame)
    with pytest.raises(ValueError, match="several columns named 'x'"):
        ports.lm("y ~ x", pd.DataFrame(np.eye(3), columns=["y", "x", "x"]))


def test_a_formula_may_have_thousands_of_terms():
    names = [f"x{j}" for j in range(1500)]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(3, 1501)), columns=["y", *names])
    fit = ports.lm("y ~ " + " + ".join(names), frame)
    assert list(fit.coefficients.index) == ["(Intercept)", *names]


def test_a_value_equal_to_the_mean_is_not_above_it(r):
    data = {"x": [1.1, 0.6, 1.4, 0.3, 0.7, 2.5], "y": [3.0, 1.0, 8.0, 2.0, 4.0, 9.0]}
    for formula in ("y ~ I(x > mean(x))", "y ~ I(scale(x) > 0)"):
        expected = r.eval(f"coef(lm({formula}, d))[[2]]", d=pd.DataFrame(data))
        assert_parity(ports.lm(formula, data).coefficients.iloc[1], expected)
