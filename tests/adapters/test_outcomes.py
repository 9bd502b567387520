"""A fit knows the name of its response."""

import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from pyport import ports
from pyport.adapters.reading import form_of


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("lm(log(mpg) ~ wt, mtcars)", "log(mpg)"),
        ("summary(glm(am ~ wt, binomial, mtcars))", "am"),
        ("f <- mpg ~ wt; fit <- lm(f, mtcars); f <- hp ~ wt; summary(fit)", "mpg"),
        ("nlme::lme(mpg ~ wt, mtcars, ~ 1 | cyl)", "mpg"),
        ("library(survival); summary(coxph(Surv(time, status) ~ age, lung))", "Surv(time, status)"),
        ("t.test(mtcars$mpg)", ""),
    ],
)
def test_in_r(models_r, code, outcome):
    assert form_of(models_r.eval(code)).outcome == outcome


def test_in_python(models_r):
    cars = models_r.eval("mtcars")
    fits = [
        smf.ols("mpg ~ wt", cars).fit(),
        sm.GLM(cars.mpg, cars[["wt"]]).fit(),
        ports.lm("mpg ~ wt", cars),
        sm.OLS(cars.mpg.to_numpy(), cars.wt.to_numpy()).fit(),
    ]
    assert [form_of(fit).outcome for fit in fits] == ["mpg", "mpg", "mpg", ""]
