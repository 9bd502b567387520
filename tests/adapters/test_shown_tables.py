"""Regression tables, summaries and marginal effects, as programs show them."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from pyport import R, assert_parity, compare
from pyport.comparison.forms import EFFECTS

heavy = pytest.mark.heavy
IN_R = """
    library(stargazer)
    weight <- lm(mpg ~ wt, mtcars)
    power <- lm(mpg ~ hp, mtcars)
    robust <- sqrt(diag(sandwich::vcovHC(weight, "HC1")))
    stargazer(weight, power, type = "text") # plain
    tabulate <- function(...) {
      stargazer(list(...), se = list(rev(robust), NULL), type = "text") # in a function
    }
    tabulate(weight, power)
    text <- stargazer(weight, coef = list(c(1, 2)), type = "text") # assigned
    stargazer(weight, apply.coef = exp, type = "text") # ratios
    stargazer(airquality, type = "text", median = TRUE, iqr = TRUE, digit.separator = "") # data
    fits <- fixest::feols(c(mpg, hp) ~ wt, mtcars)
    fixest::etable(fits, vcov = "hetero") # etable
    table <- modelsummary::msummary(list(weight, power), vcov = "HC1", output = "data.frame")
    print(table) # msummary
    cat(texreg::screenreg(list(weight, power), override.se = list(robust, 0))) # texreg
    xtable::xtable(weight) # xtable
    knitr::kable(coef(summary(weight)), digits = 1) # kable
    engine <- glm(vs ~ mpg + factor(am), binomial, mtcars)
    marginaleffects::avg_slopes(engine) # slopes
    summary(margins::margins(engine)) # margins
    marginaleffects::avg_slopes(engine, by = "am") # by group
"""
FITS = """
    import pandas as pd, statsmodels.api as sm, statsmodels.formula.api as smf
    d = pd.DataFrame({"x": [1, 2, 3, 5, 8, 9], "y": [2, 1, 5, 4, 9, 7], "z": [1, 0, 0, 1, 1, 0]})
    first, second = smf.ols("y ~ x", d).fit(), smf.ols("y ~ z", d).fit()
"""


@pytest.fixture(scope="module")
def in_r(shown, heavy_r):
    return shown(IN_R, heavy_r)


@pytest.fixture
def cars(heavy_r):
    return heavy_r.eval("mtcars")


@heavy
def test_stargazer_shows_each_fit(in_r, cars):
    assert in_r.names("# plain") == ["weight", "power"]
    fits = [smf.ols(f"mpg ~ {term}", cars).fit() for term in ("wt", "hp")]
    assert_parity(fits, in_r.values("# plain"))


@heavy
@pytest.mark.parametrize("line", ["# in a function", "# etable", "# msummary", "# texreg"])
def test_a_table_with_other_errors(in_r, cars, check, line):
    fit, _ = in_r.values(line)
    model = smf.ols("mpg ~ wt", cars)
    right, wrong = model.fit(cov_type="HC1", use_t=True), model.fit()
    check(fit, right, wrong, "coefficients std_errors", "std_errors")
    assert all(f"({error:.3f})" in in_r.output for error in right.bse)


@heavy
def test_a_fit_without_an_override_stays_classical(in_r):
    assert in_r.values("# in a function")[1].method == {"covariance": "classical"}


@heavy
def test_stargazer_with_other_coefficients(in_r, cars):
    ((fit,), (ratios,)) = in_r.values("# assigned"), in_r.values("# ratios")
    assert fit.fields["coefficients"].vector.values.tolist() == [1, 2]
    assert_parity(ratios.vector.values[:, 0], np.exp(smf.ols("mpg ~ wt", cars).fit().params.values))


@heavy
def test_stargazer_of_data(in_r, heavy_r):
    (table,), air = in_r.values("# data"), heavy_r.eval("airquality")
    assert_parity(air.describe().T, table)
    assert not compare(air.dropna().describe().T, table)
    line = next(line for line in in_r.output.splitlines() if line.startswith("Wind"))
    read = [column.vector.values[2] for column in table.columns]
    assert read == pytest.approx([*map(float, line.split()[1:])], abs=5e-4)


@heavy
@pytest.mark.parametrize("line", ["# xtable", "# kable"])
def test_a_typeset_table_of_coefficients(in_r, cars, check, line):
    right, wrong = (smf.ols("mpg ~ wt", rows).fit() for rows in (cars, cars[1:]))
    check(*in_r.values(line), right, wrong, "coefficients std_errors", "coefficients")


@heavy
@pytest.mark.parametrize("line", ["# slopes", "# margins"])
def test_marginal_effects(in_r, cars, check, line):
    (effects,), fit = in_r.values(line), smf.logit("vs ~ mpg + C(am)", cars.astype({"am": int}))
    right, wrong = (fit.fit(disp=0).get_margeff(at, dummy=True) for at in ("overall", "mean"))
    assert (effects.family, effects.outcome) == (EFFECTS, "vs")
    check(effects, right, wrong, "coefficients std_errors", "coefficients")
    assert_parity(right.summary_frame(), effects, to_convergence=True)


@heavy
def test_effects_by_group_are_a_table(in_r):
    assert in_r.values("# by group")[0].length == 4


def test_summaries_in_python(shown):
    python = shown(f"""{FITS}
    from statsmodels.iolib.summary2 import summary_col
    print(summary_col([first, second], stars=True)) # side by side
    summary = first.summary()
    print(summary.as_latex()) # later
    print(smf.logit("z ~ x", d).fit(disp=0).get_margeff().summary()) # effects
    print(sm.stats.Table2x2([[1, 2], [3, 4]]).summary()) # no fit
    kept = first.summary() # unseen
    """)
    assert python.names("# side by side") == ["first", "second"]
    assert python.names("# later") == ["first"]
    assert python.values("# effects")[0].family == EFFECTS
    assert not python.values("# unseen")
    odds_ratio = python.values("# no fit")[0].columns[0].taken(np.array([0]), 0)
    assert compare(odds_ratio, [4 / 6])
    assert not compare(odds_ratio, [0.668])


@heavy
def test_regression_tables_in_python(shown):
    python = shown(f"""{FITS}
    from stargazer.stargazer import Stargazer
    table = Stargazer([first, second])
    table.title("Two fits")
    print(table.render_html()) # stargazer
    import pyfixest as pf
    first, second = pf.feols("y ~ x", d), pf.feols("y ~ z", d)
    pf.summary([first, second]) # summary
    pf.etable([first, second], type="md") # printed
    print(pf.etable([first, second], type="df")) # frame
    print(pf.etable(models=[first, second]).tab_header("Two fits")) # styled
    pf.feols("y + z ~ x", d).summary() # several
    from linearmodels.iv import IV2SLS, compare
    first, second = (IV2SLS.from_formula(f, d).fit() for f in ("y ~ x", "y ~ [x ~ z]"))
    print(compare([first, second])) # compare
    """)
    for line in ("stargazer", "summary", "printed", "frame", "styled", "compare"):
        assert python.names(f"# {line}") == ["first", "second"], line
    assert [fit.outcome for fit in python.values("# several")] == ["y", "z"]


FOR_DOCUMENTS = """
    means <- aggregate(mpg ~ cyl, mtcars, mean)
    gt::gt(means) # gt
    flextable::flextable(means) # flextable
    library(quantreg)
    median <- rq(mpg ~ wt, data = mtcars)
    stargazer::stargazer(median, type = "text") # quantile
    rms::lrm(am ~ wt, mtcars) # rms
    rstatix::anova_test(mtcars, mpg ~ wt + hp) # rstatix
"""


@heavy
def test_tables_and_fits_of_further_packages(shown):
    with R(packages=["flextable", "gt", "quantreg", "rms", "rstatix", "stargazer"]) as r:
        in_r, cars = shown(FOR_DOCUMENTS, r), r.eval("mtcars")
    means = cars.groupby("cyl", as_index=False).mpg.mean()
    assert_parity([means, means], in_r.values("# gt") + in_r.values("# flextable"))
    (median,) = in_r.values("# quantile")
    assert all(f"({e:.3f})" in in_r.output for e in median.fields["std_errors"].vector.values)
    (logistic,) = in_r.values("# rms")
    estimates = smf.logit("am ~ wt", cars).fit().params
    # lrm stops once the deviance changes by less than 0.025.
    assert logistic.fields["coefficients"].vector.values == pytest.approx(estimates, rel=1e-3)
    (table,) = in_r.values("# rstatix")
    exact = anova_lm(smf.ols("mpg ~ wt + hp", cars).fit(), typ=2).F[:2].to_numpy()
    shown_f = table.columns[table.names.get_loc("F")].vector
    assert (np.abs(shown_f.values - exact) <= shown_f.display_error).all()
    assert shown_f.display_error.max() == 0.0005


@heavy
def test_a_table_that_adds_rows_of_its_own_is_not_read_as_its_data(shown):
    code = """
        table <- gt::gt(aggregate(mpg ~ cyl, mtcars, mean))
        gt::grand_summary_rows(table, columns = mpg, fns = list(average ~ mean(.))) # summed
    """
    with R(packages=["gt"]) as r:
        (summed,) = shown(code, r).values("# summed")
    assert summed.library_object == "an R gt_tbl"
