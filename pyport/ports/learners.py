"""The weighted and locally weighted learners as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyport.ports.arguments import Floats, Positions, as_weights, check_choice
from pyport.ports.arithmetic import blocks
from pyport.ports.bandwidth import BandwidthChoice, choose_bandwidth
from pyport.ports.gaussian_classes import (
    by_feature,
    class_stds,
    log_posteriors,
    moments,
    variance_floors,
)
from pyport.ports.kernels import as_bandwidths
from pyport.ports.local_classification import LocalNaiveBayes
from pyport.ports.local_regression import DEGREES, local_fits, select_bandwidth


def _new_rows(estimator: BaseEstimator, X: Any) -> Floats:
    check_is_fitted(estimator)
    return validate_data(estimator, X, dtype=np.float64, reset=False)


class _Classifier(ClassifierMixin, BaseEstimator):
    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Positions]:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return X, codes

    def predict_proba(self, X: Any) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]


class WeightedNaiveBayes(_Classifier):
    """The model of `weighted_naive_bayes`, evaluated in log space.

    Only the ratios of the sample weights matter: they are not counts. After `fit` it has
    `classes_`, `priors_`, and `means_` and `stds_` with a row for each class.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, codes = self._training_data(X, y)
        weights = as_weights("sample_weight", sample_weight, "X", len(X))
        weights = weights / weights.max()
        self.priors_ = np.bincount(codes, weights) / weights.sum()
        self.means_, self.stds_ = np.empty((2, len(self.classes_), X.shape[1]))
        floors = variance_floors(X)
        for k, prior in enumerate(self.priors_):
            rows = np.flatnonzero(codes == k)
            of_class = weights[rows] if prior else np.ones(len(rows))
            means, squares = moments(by_feature(X, rows), of_class[None])
            self.means_[k] = means[:, 0]
            self.stds_[k] = class_stds(squares, len(rows), floors)[:, 0]
        return self

    def predict_log_proba(self, X: Any) -> Floats:
        X = _new_rows(self, X)
        with np.errstate(divide="ignore"):
            model = np.log(self.priors_)[:, None], self.means_[..., None], self.stds_[..., None]
        parts = (np.ascontiguousarray(X[block].T) for block in blocks(*X.shape))
        return np.vstack([log_posteriors(points, *model) for points in parts])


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
        points = _new_rows(self, X)
        return local_fits(self._x, self._y, points, self._widths, self.degree)


class LocallyWeightedClassifier(_Classifier, _Local):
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

    def _leave_one_out(self, X: Floats, y: Positions) -> BandwidthChoice:
        return choose_bandwidth(X, self.candidates, self._model.brier_score)

    def predict_log_proba(self, X: Any) -> Floats:
        points = _new_rows(self, X)
        return self._model.log_posteriors(points, self._widths)
