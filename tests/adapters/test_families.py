"""The adapters that need no more than pyport's own dependencies and R's recommended packages."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.multivariate.manova import MANOVA
from statsmodels.stats.multicomp import pairwise_tukeyhsd
from statsmodels.tsa.seasonal import STL, seasonal_decompose

from pyport import assert_parity, compare
from pyport.adapters.reading import observed_form

ESTIMATES = "coefficients std_errors"


@pytest.fixture
def r(models_r):
    return models_r


@pytest.fixture
def cars(r):
    return r.eval("mtcars")


@pytest.fixture
def lung(r):
    return r.eval("survival::lung[c('time', 'status', 'age', 'sex')]")


def test_a_line_by_scipy(r, cars, check):
    right, wrong = stats.linregress(cars.wt, cars.mpg), stats.linregress(cars.mpg, cars.wt)
    check(r.eval("lm(mpg ~ wt, mtcars)"), right, wrong, ESTIMATES, "coefficients")


def test_ordered_outcome(r, cars, check):
    gears = cars.gear.astype(pd.CategoricalDtype(ordered=True))
    right, wrong = (
        OrderedModel(gears, cars[["wt"]], distr=link).fit(method="bfgs", disp=0)
        for link in ("logit", "probit")
    )
    in_r = r.eval("MASS::polr(factor(gear) ~ wt, mtcars, Hess = TRUE)")
    check(in_r, right, wrong, f"{ESTIMATES} thresholds threshold_errors log_lik", "link")


def test_unordered_outcome(r, cars, check):
    right, wrong = (smf.mnlogit("gear ~ mpg", rows).fit(disp=0) for rows in (cars, cars[1:]))
    in_r = r.eval("nnet::multinom(gear ~ mpg, mtcars, trace = FALSE, Hess = TRUE, reltol = 1e-12)")
    check(in_r, right, wrong, f"{ESTIMATES} log_lik", "coefficients")


def test_nonlinear_least_squares(r, check):
    data = r.eval("Puromycin")
    right, wrong = (
        optimize.curve_fit(lambda x, top, half: top * x / (half + x), data.conc, data.rate, **how)
        for how in ({"p0": (200, 0.1)}, {"p0": (200, 0.1), "absolute_sigma": True})
    )
    in_r = r.eval("nls(rate ~ top * conc / (half + conc), Puromycin, list(top = 200, half = 0.1))")
    check(in_r, right, wrong, ESTIMATES, "std_errors")


def test_arima(r, check):
    hormone = np.asarray(r.eval("lh"))
    right, wrong = (sm.tsa.ARIMA(y, order=(1, 0, 0)).fit() for y in (hormone, hormone[4:]))
    check(r.eval("arima(lh, c(1, 0, 0))"), right, wrong, "coefficients", "coefficients")


@pytest.mark.parametrize("code", ["anova(lm({}))", "summary(aov({}))"])
def test_table_of_variance(r, cars, code):
    in_r = r.eval(code.format("mpg ~ wt + hp, mtcars"))
    right, wrong = (sm.stats.anova_lm(smf.ols(f, cars).fit()) for f in ("mpg~wt+hp", "mpg~hp+wt"))
    assert assert_parity(right, in_r).values_compared == 15
    assert "['sum_sq']" in [found.path for found in compare(wrong, in_r).differences]


def test_table_of_nested_models(r, cars):
    ours = sm.stats.anova_lm(*(smf.ols(f, cars).fit() for f in ("mpg ~ wt", "mpg ~ wt + hp")))
    assert_parity(ours, r.eval("anova(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))"))
    assert not compare(ours, r.eval("anova(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + am, mtcars))"))


def test_tukey(r, check):
    breaks = r.eval("warpbreaks")
    in_r = r.eval("TukeyHSD(aov(breaks ~ tension, warpbreaks))")
    # statsmodels sorts the groups, so it has L-H where R has H-L.
    right, wrong = (
        pairwise_tukeyhsd(breaks.breaks, breaks.tension.astype(str), alpha) for alpha in (0.05, 0.1)
    )
    check(in_r, right, wrong, "coefficients conf_low conf_high p_value", "conf_low")
    groups = [rows.breaks for _, rows in breaks.groupby("tension")]
    right, wrong = stats.tukey_hsd(*groups), stats.tukey_hsd(*groups[::-1])
    check(in_r, right, wrong, "coefficients conf_low p_value", "coefficients")


@pytest.mark.parametrize("test", ["Pillai", "Wilks", "Roy", "Hotelling-Lawley"])
def test_manova(r, cars, check, test):
    in_r = r.eval(f"summary(manova(cbind(mpg, hp, wt) ~ factor(cyl), mtcars), test = '{test}')")
    right, wrong = (
        MANOVA.from_formula(f"{outcomes} ~ C(cyl)", cars).mv_test()
        for outcomes in ("mpg + hp + wt", "mpg + hp")
    )
    name = test.partition("-")[0].lower()
    check(in_r, right, wrong, name if "-" in test else f"{name} {name}_f {name}_p_value", name)


def test_pairwise_tests(r):
    breaks = r.eval("warpbreaks")
    in_r = r.eval("with(warpbreaks, pairwise.t.test(breaks, tension, 'none', pool.sd = FALSE))")
    groups = [rows.breaks for _, rows in breaks.groupby("tension", observed=True)]
    welch, pooled = (
        [stats.ttest_ind(*pair, equal_var=is_pooled).pvalue for pair in combinations(groups, 2)]
        for is_pooled in (False, True)
    )
    assert [compare(p_values, in_r).ok for p_values in (welch, pooled)] == [True, False]


@pytest.mark.parametrize("rows", ["all", "without ties"])
def test_cox_model(r, lung, rows, check):
    lung = lung if rows == "all" else lung.drop_duplicates("time")
    efron, breslow = (
        smf.phreg("time ~ age + sex", lung, status=(lung.status == 2).to_numpy(), ties=ties).fit()
        for ties in ("efron", "breslow")
    )
    in_r = r.eval("survival::coxph(survival::Surv(time, status) ~ age + sex, d)", d=lung)
    if rows == "all":
        check(in_r, efron, breslow, f"{ESTIMATES} log_lik", "ties")
    else:
        assert_parity(breslow, in_r, to_convergence=True)


def test_survival_curve(r, lung, check):
    right, wrong = (sm.SurvfuncRight(lung.time, lung.status == code) for code in (2, 1))
    in_r = r.eval("survival::survfit(survival::Surv(time, status) ~ 1, d)", d=lung)
    check(in_r, right, wrong, "estimate events", "estimate")


def test_mixed_model(r, check):
    teeth = r.eval("with(nlme::Orthodont, data.frame(distance, age, child = c(Subject)))[-(2:9), ]")
    model = smf.mixedlm("distance ~ age", teeth, groups=teeth.child.astype(str))
    in_r = r.eval("nlme::lme(distance ~ age, d, ~ 1 | child)", d=teeth)
    fields = f"{ESTIMATES} variances sigma log_lik"
    check(in_r, model.fit(), model.fit(reml=False), fields, "estimation")


def test_a_large_sample_does_not_hide_ml_for_reml(r):
    random = np.random.default_rng(1)
    data = pd.DataFrame({"g": np.arange(100_000) % 2000, "x": random.normal(size=100_000)})
    data["y"] = data.x + random.normal(size=2000)[data.g] + random.normal(size=100_000)
    in_r = r.eval("nlme::lme(y ~ x, d, ~ 1 | g)", d=data)
    by_ml = smf.mixedlm("y ~ x", data, groups=data.g).fit(reml=False)
    found = compare(by_ml, in_r, to_convergence=True).differences
    assert [difference.path for difference in found] == [".estimation", ".log_lik"]
    assert found[0].message == "Python's is ML, R's is REML"


def test_principal_components(r, check):
    arrests = r.eval("USArrests")
    right, wrong = (PCA().fit((arrests - arrests.mean()) / arrests.std(ddof=n)) for n in (1, 0))
    right.components_[1] *= -1
    check(r.eval("prcomp(USArrests, scale. = TRUE)"), right, wrong, "std_dev loadings", "std_dev")


def test_discriminants(r, check):
    iris = r.eval("iris[-(1:9), ]")
    sizes, species = iris.iloc[:, :4], iris.Species
    right, wrong = (LDA(priors=priors).fit(sizes, species) for priors in (None, [1 / 3] * 3))
    # scikit-learn's divisor depends on its version. R's scores have a pooled variance of 1.
    scores = sizes @ right.scalings_
    within = scores - scores.groupby(species, observed=True).transform("mean")
    right.scalings_ /= np.sqrt((within**2).sum().to_numpy() / (len(iris) - 3))
    in_r = r.eval("MASS::lda(Species ~ ., iris[-(1:9), ])")
    check(in_r, right, wrong, "priors means scalings", "priors")
    in_r = r.eval("MASS::qda(Species ~ ., iris[-(1:9), ])")
    check(in_r, QDA().fit(sizes, species), right, "priors means", "kind")


def test_clusters(r, check):
    sizes = r.eval("iris[1:4]")
    right, wrong = (
        KMeans(3, init=sizes.iloc[rows], tol=0).fit(sizes) for rows in ([100, 0, 50], [0, 1, 2])
    )
    in_r = r.eval("kmeans(iris[1:4], iris[c(1, 51, 101), 1:4], algorithm = 'Lloyd')")
    check(in_r, right, wrong, "clusters centers within_ss", "clusters")


def test_summary_of_components(r):
    arrests = r.eval("USArrests")
    in_r = r.eval("summary(prcomp(USArrests, scale. = TRUE))")
    right, wrong = (PCA().fit(arrests / arrests.std(ddof=ddof)) for ddof in (1, 0))
    assert assert_parity(observed_form(right), in_r).values_compared == 12
    assert not compare(wrong, in_r)
    first_two = observed_form(PCA(2).fit(arrests / arrests.std()))
    assert assert_parity(first_two, in_r).values_compared == 6


def test_princomp(r, check):
    arrests = r.eval("USArrests")
    right, wrong = PCA().fit(arrests * np.sqrt(49 / 50)), PCA().fit(arrests)
    check(r.eval("princomp(USArrests)"), right, wrong, "std_dev loadings", "std_dev")


def test_distances(r):
    arrests, in_r = r.eval("USArrests"), r.eval("dist(USArrests)")
    matrix = pd.DataFrame(squareform(pdist(arrests)), arrests.index, arrests.index)
    assert assert_parity(matrix.iloc[::-1], in_r).values_compared == 50 * 50
    assert_parity(pdist(arrests), in_r)
    assert_parity(matrix, r.eval("as.vector(dist(USArrests))"))
    assert not compare(pdist(arrests, "cityblock"), in_r)
    assert not compare(np.triu(matrix), r.eval("as.vector(dist(USArrests))"))


def test_tree_of_clusters(r, check):
    right, wrong = (linkage(r.eval("USArrests"), method) for method in ("average", "complete"))
    check(r.eval("hclust(dist(USArrests), 'average')"), right, wrong, "heights", "heights")


def test_summary_of_survival_curves_by_stratum(r, lung):
    right, wrong = (
        {
            f"sex={sex:g}": sm.SurvfuncRight(d.time, d.status >= died)
            for sex, d in lung.groupby("sex")
        }
        for died in (2, 1)
    )
    r.eval("library(survival); curves <- survfit(Surv(time, status) ~ sex, lung)")
    for code in ("curves", "summary(curves)", "summary(curves, times = c(1, 100, 365.5))"):
        assert_parity(right, r.eval(code))
        assert not compare(wrong, r.eval(code))


def test_decomposition_of_a_series(r, check):
    passengers = r.eval("as.numeric(AirPassengers)")
    right, wrong = (seasonal_decompose(passengers, kind, period=12) for kind in ("mul", "add"))
    in_r = r.eval("decompose(AirPassengers, 'multiplicative')")
    check(in_r, right, wrong, "seasonal trend remainder", "seasonal")


def test_decomposition_by_loess(r, check):
    passengers = r.eval("as.numeric(AirPassengers)")
    in_r = r.eval("stl(AirPassengers, 7, s.degree = 1, s.jump = 1, t.jump = 1, l.jump = 1)")
    right, wrong = (STL(passengers, 12, span, 23, 13).fit(inner_iter=2) for span in (7, 9))
    check(in_r, right, wrong, "seasonal trend remainder", "trend")


def test_robust_errors_that_are_asked_for_later_keep_their_terms(cars):
    later = smf.ols("mpg ~ wt + hp", cars).fit().get_robustcov_results("HC1")
    terms = observed_form(later).fields["std_errors"].labels[0]
    assert terms.tolist() == ["Intercept", "wt", "hp"]
