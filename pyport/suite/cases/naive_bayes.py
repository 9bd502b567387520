"""Weighted moments, and the naive Bayes classifier that is built on them."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyport import R, RRandom, ports
from pyport.suite import data
from pyport.suite.case import Case, Check
from pyport.suite.cases.references import CLOSED_FORM, dataset, iris

_SOURCES = ("naive_bayes.R",)


def moments(r: R) -> Iterator[Check]:
    from statsmodels.stats.weightstats import DescrStatsW

    def described(x: Any, w: Any) -> dict[str, float]:
        return {
            "mean": ports.wtd_mean(x, weights=w),
            "variance": ports.wtd_var(x, weights=w),
            "variance_normwt": ports.wtd_var(x, weights=w, normwt=True),
            "variance_ml": ports.wtd_var(x, weights=w, method="ML"),
            "mean_keeping_na": ports.wtd_mean(x, weights=w, na_rm=False),
        }

    y, w = data.line()[["y", "w"]].to_numpy().T
    air = dataset(r, "airquality")
    for values, weights in [(y, w), (y, None), (air["Ozone"], air["Solar.R"])]:
        in_r = r.call("weighted_moments", values, weights)
        yield Check("R", described(values, weights), in_r, CLOSED_FORM)
    python, stats = described(y, w), DescrStatsW(y, w, ddof=1)
    reference = {"mean": stats.mean, "variance": stats.var, "variance_ml": stats.var_ddof(0)}
    yield Check("statsmodels", {name: python[name] for name in reference}, reference, CLOSED_FORM)


def _fit(r: R, x: Any, y: Any, w: Any) -> tuple[Any, Check]:
    """Also leaves R's fit in the variable `model`."""
    model = ports.weighted_naive_bayes(x, y, w)
    python = {"priors": model.priors, "means": model.means, "stds": model.stds}
    in_r = r.eval("model <- fit_naive_bayes(x, y, w); model", x=x, y=y, w=w)
    return model, Check("R", python, in_r, CLOSED_FORM)


def _predict(r: R, model: Any, newdata: Any, rng: RRandom | None = None) -> Check:
    posteriors = ports.predict_weighted_naive_bayes(model, newdata, rng=rng).to_numpy()
    in_r = r.eval("predict_naive_bayes(model, newdata)", newdata=newdata)
    # As logarithms, so that tiny posteriors count for as much as large ones. An absolute
    # difference of logarithms is a relative one of probabilities.
    with np.errstate(divide="ignore"):
        return Check("R", np.log(posteriors), np.log(in_r), {"rtol": 0, "atol": 1e-10})


def on_iris(r: R) -> Iterator[Check]:
    x, y = iris(r)
    model, fitted = _fit(r, x, y, RRandom(1).runif(len(y)))
    yield fitted
    yield _predict(r, model, x.to_numpy())
    unweighted = ports.predict_weighted_naive_bayes(ports.weighted_naive_bayes(x, y), x)
    in_e1071 = r.eval("unname(predict(e1071::naiveBayes(x, y), x, type = 'raw'))")
    yield Check("R", unweighted.to_numpy(), in_e1071, CLOSED_FORM)


def on_airquality(r: R) -> Iterator[Check]:
    air = dataset(r, "airquality")
    x = air[["Ozone", "Solar.R", "Temp"]].astype(float)
    months = [f"month {month}" for month in air["Month"]]
    model, fitted = _fit(r, x, months, air["Wind"].to_numpy())
    yield fitted
    yield _predict(r, model, x.dropna().to_numpy()[::3])


def underflow(r: R) -> Iterator[Check]:
    x, y = iris(r)
    model, _ = _fit(r, x, y, np.ones(len(y)))
    far = x.mean().to_numpy() + np.outer([2, 4, 6, 12, 1000], [1, 1, 1, 1])
    yield _predict(r, model, far)
    # With enough features, the product underflows in every class and the posterior is drawn.
    rng = RRandom(4)
    wide = rng.rnorm(30 * 20).reshape(30, 20)
    model = ports.weighted_naive_bayes(wide, ["a", "b", "c"] * 10)
    r.eval("model <- fit_naive_bayes(wide, rep(c('a', 'b', 'c'), 10)); NULL", wide=wide)
    r.set_seed(5)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "every posterior underflows")
        drawn = _predict(r, model, wide[:6] + np.array([[0], [1000]] * 3), RRandom(5))
    yield drawn


def log_space(r: R) -> Iterator[Check]:
    x, y = iris(r)
    w = RRandom(1).runif(len(y))
    newdata = np.vstack([x.to_numpy()[::5], 10 * x.to_numpy()[::25]])
    fit = ports.WeightedNaiveBayes().fit(x.to_numpy(), y, sample_weight=w)
    in_r = r.eval(
        "naive_bayes_log_posteriors(fit_naive_bayes(x, y, w), new)", x=x, y=y, w=w, new=newdata
    )
    # The logarithm of a probability close to 1 is known only to a rounding error of 1.
    yield Check("R", fit.predict_log_proba(newdata), in_r, {**CLOSED_FORM, "atol": 1e-15})


CASES = (
    Case("weighted-moments", "Hmisc's wtd.mean and wtd.var", moments, ("moments.R",)),
    Case("naive-bayes", "Weighted naive Bayes on iris", on_iris, _SOURCES),
    Case("naive-bayes-missing", "Naive Bayes with missing values", on_airquality, _SOURCES),
    Case("naive-bayes-underflow", "The tutorial's floor and random fallback", underflow, _SOURCES),
    Case("naive-bayes-log", "WeightedNaiveBayes, near and far", log_space, _SOURCES),
)
