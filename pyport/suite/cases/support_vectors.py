"""`svm` with e1071's defaults, and the bootstrap of a classifier."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyport import R, RRandom, ports
from pyport.suite.case import Case, Check
from pyport.suite.cases.references import EACH_REPLICATE, dataset, iris

KERNELS: tuple[Any, ...] = ("linear", "polynomial", "radial", "sigmoid")
_SOURCES = ("support_vectors.R",)


def describe(fit: Any, newdata: Any) -> dict[str, Any]:
    """The counterpart of `describe_svm` in support_vectors.R."""
    description = {
        "support": fit.support + 1,
        "rho": list(fit.rho),
        "predictions": fit.predict(newdata),
    }
    if fit.classes is not None:
        decisions = fit.decision_values(newdata)
        description["decision_values"] = {pair: v.to_numpy() for pair, v in decisions.items()}
    return description


def _each_kernel(r: R, x: Any, y: Any, newdata: Any) -> Iterator[Check]:
    r.eval("NULL", x=x, y=y, newdata=newdata)
    for kernel in KERNELS:
        in_r = r.eval("describe_svm(x, y, newdata, kernel = kernel)", kernel=kernel)
        yield Check("R", describe(ports.svm(x, y, kernel=kernel), newdata), in_r)


def regression(r: R) -> Iterator[Check]:
    air = dataset(r, "airquality")
    x, y = air[["Solar.R", "Wind", "Temp"]].astype(float), air["Ozone"].astype(float)
    yield from _each_kernel(r, x, y, x.dropna().to_numpy()[::4])
    yield Check(
        "R", ports.svm(x, y, kernel="linear").coefficients, r.eval("svm_coefficients(x, y)")
    )


def classification(r: R) -> Iterator[Check]:
    x, species = iris(r)
    # Reversed, so that the classes appear in another order than their levels.
    x, y = x.to_numpy()[::-1], species.array[::-1]
    yield from _each_kernel(r, x, y, x[::5])


def bootstrap_classifier(r: R) -> Iterator[Check]:
    cars = dataset(r, "mtcars")
    x, y = cars[["wt", "qsec"]].to_numpy(), cars["am"].astype(str).astype("category").array
    w = np.where(cars["am"] == 1, 0.15, 1.0)  # so light that some resamples have one class only
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*resamples are degenerate")
        result = ports.bootstrap_svm(x, y, w, n_boot=300, rng=RRandom(2))
    r.set_seed(2)
    in_r = r.call("bootstrap_svm_classifier", x, y, w, 300)
    yield Check("R", result.replicates, in_r, EACH_REPLICATE)


def bootstrap_votes(r: R) -> Iterator[Check]:
    measures, species = iris(r)
    x, y, w = measures.to_numpy(), species.array, measures["Sepal.Width"].to_numpy()
    options: dict[str, Any] = {"newdata": x[::6], "kernel": "radial", "scale": True}
    shares = ports.bootstrap_svm(x, y, w, n_boot=100, rng=RRandom(3), **options).mean.unstack()
    r.set_seed(3)
    in_r = r.call("bootstrap_svm_votes", x, y, w, 100, **options)
    yield Check("R", {name: column.to_numpy() for name, column in shares.items()}, in_r)


CASES = (
    Case("svm-regression", "svm's four kernels on airquality", regression, _SOURCES),
    Case("svm-classification", "svm's four kernels on iris", classification, _SOURCES),
    Case(
        "bootstrap-classifier",
        "Bootstrap hyperplanes, some resamples of one class",
        bootstrap_classifier,
        ("bootstrap.R",),
    ),
    Case("bootstrap-votes", "Bootstrap votes of a radial svm", bootstrap_votes, ("bootstrap.R",)),
)
