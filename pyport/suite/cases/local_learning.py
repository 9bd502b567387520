"""Kernel weights, local regression and local classification."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyport import R, ports
from pyport.suite import data
from pyport.suite.case import Case, Check
from pyport.suite.cases.references import CLOSED_FORM, dataset, iris

_SOURCES = ("naive_bayes.R", "local_learning.R")


def _cosine() -> tuple[Any, Any]:
    cosine = data.cosine()
    return cosine["x"].to_numpy(), cosine["y"].to_numpy()


def kernel(r: R) -> Iterator[Check]:
    x, _ = _cosine()
    for bandwidth in (1.0, 0.5, 3.0):
        in_r = r.call("kernel_weights", -5.0, x, bandwidth)
        yield Check("R", ports.kernel_weights(-5.0, x, bandwidth=bandwidth), in_r, CLOSED_FORM)


def _statsmodels_fit(x: Any, y: Any, query: Any, bandwidth: Any, degree: int) -> float:
    from statsmodels.regression.linear_model import WLS

    u = (x.reshape(len(x), -1) - query) / bandwidth
    first, second = np.triu_indices(u.shape[1])
    design = np.column_stack([np.ones(len(u)), u, u[:, first] * u[:, second]][: degree + 1])
    return WLS(y, design, weights=np.exp(-0.5 * (u**2).sum(axis=1))).fit().params[0]


def _fits(r: R, x: Any, y: Any, queries: Any, bandwidths: list[Any]) -> Iterator[Check]:
    r.eval("NULL", x=x, y=y, queries=queries)
    for bandwidth in bandwidths:
        for degree in (0, 1, 2):
            fits = ports.lwr(x, y, queries, bandwidth=bandwidth, degree=degree)
            in_r = r.eval("local_regression(x, y, queries, h, degree)", h=bandwidth, degree=degree)
            yield Check("R", fits, in_r, CLOSED_FORM)
            wls = np.array([_statsmodels_fit(x, y, q, bandwidth, degree) for q in queries])
            yield Check("statsmodels", fits, wls, CLOSED_FORM)


def regression(r: R) -> Iterator[Check]:
    yield from _fits(r, *_cosine(), np.arange(-6.5, 7, 0.5), [0.4, 1.0, 2.5])


def regression_in_two_dimensions(r: R) -> Iterator[Check]:
    cars = dataset(r, "mtcars")
    x = cars[["wt", "hp"]].to_numpy()
    yield from _fits(r, x, cars["mpg"].to_numpy(), x[::2], [np.array([1.0, 70.0])])


def far_queries(r: R) -> Iterator[Check]:
    x, y = _cosine()
    queries = np.array([-1e6, -1000, -9, 9, 1000, 1e6])
    fits = ports.LocallyWeightedRegressor().fit(x[:, None], y).predict(queries[:, None])
    yield Check("R", fits, r.call("local_regression", x, y, queries, 1.0), CLOSED_FORM)


def regression_bandwidth(r: R) -> Iterator[Check]:
    x, y = _cosine()
    candidates = np.array([0.15, 0.25, 0.4, 0.6, 1.0, 2.0])
    choice = ports.select_bandwidth(x, y, candidates)
    python = {"bandwidth": choice.bandwidth, "errors": choice.errors.to_numpy()}
    yield Check("R", python, r.call("regression_bandwidth", x, y, candidates), CLOSED_FORM)


def classification(r: R) -> Iterator[Check]:
    measures, y = iris(r)
    x = measures.to_numpy()
    queries = x[::4] + 0.05
    for bandwidth in (0.8, 2.0):
        posteriors = ports.LocallyWeightedClassifier(bandwidth).fit(x, y).predict_proba(queries)
        in_r = r.call("local_classification", x, y, queries, bandwidth)
        yield Check("R", posteriors, in_r, CLOSED_FORM)


def classification_bandwidth(r: R) -> Iterator[Check]:
    measures, species = iris(r)
    x, y = measures.to_numpy()[::2, :2], species.to_numpy(str)[::2]
    candidates = np.array([0.3, 0.6, 1.2, 5.0])
    fit = ports.LocallyWeightedClassifier("loo", candidates).fit(x, y)
    python = {"bandwidth": fit.bandwidth_, "errors": fit.loo_errors_.to_numpy()}
    yield Check("R", python, r.call("classification_bandwidth", x, y, candidates), CLOSED_FORM)


CASES = (
    Case("kernel-weights", "The tutorial's kernel weights", kernel, _SOURCES),
    Case("lwr", "Local regression of degree 0 to 2 on the cosine", regression, _SOURCES),
    Case("lwr-mtcars", "Local regression on two features", regression_in_two_dimensions, _SOURCES),
    Case("lwr-far", "Local regression far from the data", far_queries, _SOURCES),
    Case("lwr-bandwidth", "Its bandwidth by leave-one-out", regression_bandwidth, _SOURCES),
    Case("local-classifier", "Local naive Bayes on iris", classification, _SOURCES),
    Case(
        "local-classifier-bandwidth",
        "Its bandwidth by leave-one-out",
        classification_bandwidth,
        _SOURCES,
    ),
)
