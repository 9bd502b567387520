"""Locally weighted learning as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import validate_data

from pyport.ports.arguments import Floats, Indices, check_choice
from pyport.ports.local.bandwidth import BandwidthChoice, choose_bandwidth
from pyport.ports.local.classification import LocalNaiveBayes
from pyport.ports.local.kernels import as_bandwidths
from pyport.ports.local.regression import DEGREES, local_fits, select_bandwidth
from pyport.ports.sklearn_base import Classifier, checked_rows


class _Local(BaseEstimator):
    bandwidth: Any
    loo_errors_: Any

    def _set_bandwidth(self, X: Floats, y: Any) -> None:
        self.bandwidth_, self.loo_errors_ = self.bandwidth, None
        if isinstance(self.bandwidth, str):
            check_choice("a bandwidth that is not a number", self.bandwidth, ["loo"])
            choice = self._leave_one_out(X, y)
            self.bandwidth_, self.loo_errors_ = choice.bandwidth, choice.errors
        self._widths = as_bandwidths(self.bandwidth_, X.shape[1])


class LocallyWeightedRegressor(RegressorMixin, _Local):
    """`lwr` as an estimator.

    With `bandwidth="loo"`, `fit` sets `bandwidth_` to the best of the `candidates`, and
    `loo_errors_` to their mean squared leave-one-out errors.
    """

    def __init__(self, bandwidth: Any = 1.0, degree: int = 1, candidates: Any = None) -> None:
        self.bandwidth = bandwidth
        self.degree = degree
        self.candidates = candidates

    def fit(self, X: Any, y: Any) -> Self:
        check_choice("degree", self.degree, DEGREES)
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self._x, self._y = X.copy(), np.array(y, dtype=np.float64)
        self._set_bandwidth(self._x, self._y)
        return self

    def _leave_one_out(self, X: Floats, y: Floats) -> BandwidthChoice:
        return select_bandwidth(X, y, self.candidates, self.degree)

    def predict(self, X: Any) -> Floats:
        points = checked_rows(self, X)
        return local_fits(self._x, self._y, points, self._widths, self.degree)


class LocallyWeightedClassifier(Classifier, _Local):
    """For each query, `WeightedNaiveBayes` fitted under that query's `kernel_weights`.

    With `bandwidth="loo"`, `fit` sets `bandwidth_` to the best of the `candidates`, and
    `loo_errors_` to their leave-one-out Brier scores.
    """

    def __init__(self, bandwidth: Any = 1.0, candidates: Any = None) -> None:
        self.bandwidth = bandwidth
        self.candidates = candidates

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._training_data(X, y)
        self._model = LocalNaiveBayes(X, codes)
        self._set_bandwidth(X, codes)
        return self

    def _leave_one_out(self, X: Floats, y: Indices) -> BandwidthChoice:
        return choose_bandwidth(X, self.candidates, self._model.brier_score)

    def predict_log_proba(self, X: Any) -> Floats:
        points = checked_rows(self, X)
        return self._model.log_posteriors(points, self._widths)
