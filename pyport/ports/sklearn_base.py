"""What the scikit-learn estimators have in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyport.ports.arguments import Floats, Indices


def checked_rows(estimator: BaseEstimator, X: Any) -> Floats:
    check_is_fitted(estimator)
    return validate_data(estimator, X, dtype=np.float64, reset=False)


class Classifier(ClassifierMixin, BaseEstimator):
    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Indices]:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return X, codes

    def predict_proba(self, X: Any) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]
