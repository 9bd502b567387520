"""Python ports that give R's numbers. They need neither R nor the harness."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyport.ports.bayes.naive_bayes import predict_weighted_naive_bayes, weighted_naive_bayes
from pyport.ports.bootstrap.fits import bootstrap_lm, bootstrap_svm, weighted_bootstrap
from pyport.ports.linear.least_squares import solve_normal_equations
from pyport.ports.linear.model import lm
from pyport.ports.local.kernels import kernel_weights
from pyport.ports.local.regression import lwr, select_bandwidth
from pyport.ports.support_vectors.model import svm
from pyport.ports.tutorial_data import simulate_cosine, simulate_line, simulate_weights
from pyport.ports.univariate.estimators import (
    bernoulli_mle,
    beta_binomial_map,
    binomial_mle,
    gaussian_log_likelihood,
    gaussian_mle,
    gaussian_posterior,
    variance,
)
from pyport.ports.univariate.moments import wtd_mean, wtd_var

if TYPE_CHECKING:
    from pyport.ports.bayes.sklearn_api import WeightedNaiveBayes
    from pyport.ports.local.sklearn_api import LocallyWeightedClassifier, LocallyWeightedRegressor

__all__ = [
    "LocallyWeightedClassifier",
    "LocallyWeightedRegressor",
    "WeightedNaiveBayes",
    "bernoulli_mle",
    "beta_binomial_map",
    "binomial_mle",
    "bootstrap_lm",
    "bootstrap_svm",
    "gaussian_log_likelihood",
    "gaussian_mle",
    "gaussian_posterior",
    "kernel_weights",
    "lm",
    "lwr",
    "predict_weighted_naive_bayes",
    "select_bandwidth",
    "simulate_cosine",
    "simulate_line",
    "simulate_weights",
    "solve_normal_equations",
    "svm",
    "variance",
    "weighted_bootstrap",
    "weighted_naive_bayes",
    "wtd_mean",
    "wtd_var",
]

# Imported on first use, because scikit-learn takes a second to import.
_SKLEARN_ESTIMATORS = {
    "LocallyWeightedClassifier": "pyport.ports.local.sklearn_api",
    "LocallyWeightedRegressor": "pyport.ports.local.sklearn_api",
    "WeightedNaiveBayes": "pyport.ports.bayes.sklearn_api",
}


def __getattr__(name: str) -> Any:
    if name in _SKLEARN_ESTIMATORS:
        return getattr(import_module(_SKLEARN_ESTIMATORS[name]), name)
    raise AttributeError(f"module 'pyport.ports' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
