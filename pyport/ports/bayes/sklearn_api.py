"""Weighted naive Bayes as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np

from pyport.ports.arguments import Floats, as_weights
from pyport.ports.arithmetic import blocks
from pyport.ports.bayes.gaussian_classes import (
    by_feature,
    class_stds,
    log_posteriors,
    moments,
    variance_floors,
)
from pyport.ports.sklearn_base import Classifier, checked_rows


class WeightedNaiveBayes(Classifier):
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
        X = checked_rows(self, X)
        with np.errstate(divide="ignore"):
            model = np.log(self.priors_)[:, None], self.means_[..., None], self.stds_[..., None]
        parts = (np.ascontiguousarray(X[block].T) for block in blocks(*X.shape))
        return np.vstack([log_posteriors(points, *model) for points in parts])
