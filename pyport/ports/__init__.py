"""Python ports that give R's numbers. They need neither R nor the harness."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyport.ports.bootstrap import bootstrap_lm, bootstrap_svm, weighted_bootstrap
from pyport.ports.estimators import (
    bernoulli_mle,
    beta_binomial_map,
    binomial_mle,
    gaussian_log_likelihood,
    gaussian_mle,
    gaussian_posterior,
    variance,
)
from pyport.ports.kernels import kernel_weights
from pyport.ports.least_squares import solve_normal_equations
from pyport.ports.linear_model import lm
from pyport.ports.local_regression import lwr, select_bandwidth
from pyport.ports.moments import wtd_mean, wtd_var
from pyport.ports.naive_bayes import predict_weighted_naive_bayes, weighted_naive_bayes
from pyport.ports.support_vectors import svm
from pyport.ports.tutorial_data import simulate_cosine, simulate_line, simulate_weights

if TYPE_CHECKING:
    from pyport.ports.learners import (
        LocallyWeightedClassifier,
        LocallyWeightedRegressor,
        WeightedNaiveBayes,
    )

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


def __getattr__(name: str) -> Any:
    # Only the three estimator classes come this way: scikit-learn takes a second to import.
    if name in __all__:
        return getattr(import_module("pyport.ports.learners"), name)
    raise AttributeError(f"module 'pyport.ports' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
