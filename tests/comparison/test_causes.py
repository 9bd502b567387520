import numpy as np
import pandas as pd
import pytest

from pyport import compare

X = np.array([2.1, 3.5, 4.4, 7.9, 6.2, 1.3])
M = X.reshape(2, 3)


def causes(python, in_r):
    result = compare(python, in_r)
    assert not result.ok
    return [difference.cause.id for difference in result.differences if difference.cause]


@pytest.mark.parametrize(
    ("cause", "python", "code"),
    [
        ("ddof", np.arange(1, 11).std(), "sd(1:10)"),
        ("ddof", X.var(), "var(x)"),
        ("ddof", (X - X.mean()) / X.std(), "scale(x)"),
        ("zero-based", X.argsort(), "order(x)"),
        ("zero-based", X.argmax(), "which.max(x)"),
        ("sign", -X, "x"),
        ("sign", M * [1, -1, 1], "m"),
        ("transposed", M, "t(m)"),
        ("transposed", np.outer(X, X + 1), "outer(x + 1, x)"),
        (
            "transposed",
            pd.DataFrame(M, ["a", "b"], list("uvw")),
            "t(`dimnames<-`(m, list(c('a', 'b'), c('u', 'v', 'w'))))",
        ),
        ("fill-order", M, "matrix(x, 2)"),
        ("order", X, "sort(x)"),
        ("na-skipped", X.sum(), "sum(c(x, NA))"),
        ("float32", X.astype(np.float32), "x"),
        ("float32", float(np.float32(X.mean())), "mean(x)"),
        ("mad-constant", np.median(abs(X - np.median(X))), "mad(x)"),
        ("constant-factor", 100 * X, "x"),
        ("constant-factor", np.log(X), "log10(x)"),
        ("constant-factor", 0.0123, "0.0246"),
        ("no-intercept", pd.Series({"wt": 5.3}), "coef(lm(mpg ~ wt, mtcars))"),
        (
            "reference-level",
            pd.Series({"Intercept": 5.0, "g[T.a]": -3.5}),
            "c(`(Intercept)` = 1.5, gb = 3.5)",
        ),
        ("aliased", np.linalg.pinv(np.c_[X**0, X, 2 * X]) @ X**2, "coef(lm(x^2 ~ x + I(2 * x)))"),
        ("convergence", X * (1 + np.array([1, -3, 2, 9, -5, 4]) * 1e-6), "x"),
    ],
)
def test_cause_is_named_from_the_values_alone(r, cause, python, code):
    assert causes(python, r.eval(code, x=X, m=M)) == [cause]


def test_random_differences_get_no_diagnosis():
    rng = np.random.default_rng(1)
    for shape in [(), (2,), (5,), (3, 3), (4, 2), (200,)] * 100:
        values = rng.normal(size=shape) * 10.0 ** rng.integers(-6, 7)
        one_changed = np.array(values)
        one_changed.flat[0] *= rng.uniform(1.01, 3)
        for other in (rng.normal(size=shape), values * rng.uniform(1.01, 3), one_changed):
            assert causes(other, values) == []


def test_near_misses_get_no_diagnosis():
    assert causes(X * np.sqrt(5 / 6) * 1.001, X) == []
    assert causes(np.array([0, 1, 1]), np.array([1, 2, 3])) == []
    assert causes(X * [1, -1, 1, 1, 1, 1], X) == []
    assert causes(X * [1, 1 + 1e-6, 1, 1, 1, 1], X) == []
    assert causes(X[1:], X) == []
