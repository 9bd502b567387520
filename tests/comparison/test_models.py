import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import LinearRegression

from pyport import assert_parity, compare


@pytest.fixture
def cars(r):
    return r.eval("mtcars")


def test_lm_against_statsmodels(r, cars):
    in_r = r.eval("lm(mpg ~ wt * factor(cyl), mtcars, weights = hp)")
    result = assert_parity(smf.wls("mpg ~ wt * C(cyl)", cars, weights=cars.hp).fit(), in_r)
    assert result.values_compared == 6 + 6 + 32 + 1
    unweighted = compare(smf.ols("mpg ~ wt * C(cyl)", cars).fit(), in_r)
    assert [d.path for d in unweighted.differences] == [
        ".coefficients",
        ".std_errors",
        ".fitted_values",
    ]


def test_glm_against_both_kinds_of_statsmodels_fit(r, cars):
    # Iterated twice over, so that R's standard errors come from its final weights.
    in_r = r.eval(
        "g <- glm(am ~ wt, binomial, mtcars, epsilon = 1e-14); update(g, start = coef(g))"
    )
    assert_parity(smf.logit("am ~ wt", cars).fit(disp=False), in_r)
    assert_parity(smf.glm("am ~ wt", cars, family=sm.families.Binomial()).fit(tol=1e-14), in_r)


def test_scikit_learn_has_coefficients_only_and_says_so(r, cars):
    result = assert_parity(
        LinearRegression().fit(cars[["wt"]], cars.mpg), r.eval("lm(mpg ~ wt, mtcars)")
    )
    assert (result.values_compared, len(result.uncompared)) == (2, 3)


A = np.array([5.1, 4.9, 6.2, 5.8, 6.0, 5.5, 7.25])
B = np.array([7.9, 4.2, 9.1, 6.6, 10.3, 8.85, 5.0])


@pytest.mark.parametrize(
    ("python", "code", "fields"),
    [
        (stats.ttest_ind(A, B, equal_var=False), "t.test(a, b)", 3),
        (stats.ttest_rel(A, B), "t.test(a, b, paired = TRUE)", 3),
        (stats.pearsonr(A, B), "cor.test(a, b)", 2),
        (stats.kendalltau(A, B), "cor.test(a, b, method = 'kendall')", 2),
        (stats.mannwhitneyu(A, B), "wilcox.test(a, b)", 2),
        (stats.wilcoxon(B, A), "wilcox.test(b, a, paired = TRUE)", 1),
        (stats.kruskal(A, B), "kruskal.test(list(a, b))", 2),
        (stats.chi2_contingency([[12, 9], [7, 20]]), "chisq.test(rbind(c(12, 9), c(7, 20)))", 3),
        (stats.fisher_exact([[12, 9], [7, 20]]), "fisher.test(rbind(c(12, 9), c(7, 20)))", 1),
        (stats.binomtest(3, 11), "binom.test(3, 11)", 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_htest_against_scipy(r, python, code, fields):
    assert assert_parity(python, r.eval(code, a=A, b=B)).values_compared == fields


def test_other_test_or_other_family_differs(r, cars):
    in_r = r.eval("t.test(a, b)", a=A, b=B)
    assert not compare(stats.ttest_ind(A, B), in_r).ok
    assert not compare(smf.ols("mpg ~ wt", cars).fit(), in_r).ok
