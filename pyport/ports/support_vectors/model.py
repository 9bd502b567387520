"""e1071's `svm`, on scikit-learn's build of libsvm."""

import warnings
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.ports.arguments import (
    Floats,
    Mask,
    as_labels,
    as_matrix,
    as_new_rows,
    as_vector,
    check_choice,
    check_same_length,
    column_names,
    frame_columns,
    in_column_order,
)
from pyport.ports.support_vectors.training import (
    DegenerateFit,
    Settings,
    TrainedModel,
    make_settings,
    train,
)


@dataclass(frozen=True)
class TrainingData:
    """For a classifier `y` holds positions in `classes`, which are in order of first appearance."""

    x: Floats
    y: Floats
    complete: Mask
    classes: NDArray[Any] | None
    names: list[str]
    columns: list[str] | None

    def new_rows(self, newdata: Any) -> Floats:
        picked = in_column_order("newdata", newdata, self.columns)
        return as_new_rows("newdata", picked, self.x.shape[1])


def training_data(x: Any, y: Any, type: str | None) -> TrainingData:
    features = as_matrix("x", x, missing_ok=True)
    labels = as_labels("y", y)
    check_same_length("y", labels, "x", len(features))
    complete = ~(np.isnan(features).any(axis=1) | pd.isna(labels))
    if not complete.any():
        raise ValueError("x and y have no row without missing values")
    if type is None:
        categorical = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
        labelled = pd.api.types.infer_dtype(labels[complete]) in ("string", "boolean")
        type = "C-classification" if categorical or labelled else "eps-regression"
    check_choice("type", type, ("C-classification", "eps-regression"))
    classes = None
    if type == "eps-regression":
        target = as_vector("y", y, missing_ok=True)
    else:
        target = np.full(len(labels), np.nan)
        target[complete], classes = pd.factorize(labels[complete])
    names = column_names(x, features.shape[1])
    return TrainingData(features, target, complete, classes, names, frame_columns(x))


def svm(
    x: Any,
    y: Any,
    *,
    scale: Any = True,
    type: Literal["C-classification", "eps-regression"] | None = None,
    kernel: Literal["linear", "polynomial", "radial", "sigmoid"] = "radial",
    degree: int = 3,
    gamma: float | None = None,
    coef0: float = 0.0,
    cost: float = 1.0,
    tolerance: float = 0.001,
    epsilon: float = 0.1,
) -> "SupportVectorMachine":
    """Fit a support vector machine, with the arguments and defaults of `e1071::svm`.

    Numbers in `y` mean regression; categories, text and booleans mean classification. Rows with
    missing values are dropped.
    """
    data = training_data(x, y, type)
    settings = make_settings(
        data.x.shape[1],
        classifying=data.classes is not None,
        scale=scale,
        kernel=kernel,
        degree=degree,
        gamma=gamma,
        coef0=coef0,
        cost=cost,
        tolerance=tolerance,
        epsilon=epsilon,
    )
    try:
        model = train(data.x[data.complete], data.y[data.complete], settings)
    except DegenerateFit as error:
        raise ValueError(str(error)) from None
    if settings.scaled.any() and model.scaling is None:
        warnings.warn(
            "x has a constant column, so nothing is scaled, as in e1071; drop that column",
            RuntimeWarning,
            stacklevel=2,
        )
    return SupportVectorMachine(data, model)


def check_hyperplane(data: TrainingData, settings: Settings, advice: str) -> None:
    if settings.kernel.name != "linear" or (data.classes is not None and len(data.classes) > 2):
        raise ValueError(
            "coefficients exist only with kernel='linear', for regression or two classes; " + advice
        )


class SupportVectorMachine:
    """The result of `svm`.

    `classes` are in order of first appearance. `support` has the positions, from 0, of the support
    vectors among the complete rows. As in e1071, `coefficients` and `rho` are in scaled units.
    """

    def __init__(self, data: TrainingData, model: TrainedModel) -> None:
        self._data = data
        self._model = model
        self.classes = data.classes
        self.support = model.support.astype(np.int64)
        self.rho = -model.intercepts

    @property
    def coefficients(self) -> pd.Series:
        """The hyperplane of a linear machine. It is positive on the side of the first class."""
        check_hyperplane(self._data, self._model.settings, "use predict or decision_values")
        return pd.Series(self._model.hyperplane(), ["(Intercept)", *self._data.names])

    @property
    def fitted_values(self) -> NDArray[Any]:
        return self.predict(self._data.x[self._data.complete])

    def predict(self, newdata: Any) -> NDArray[Any]:
        predictions = self._model.predict(self._data.new_rows(newdata))
        return predictions if self.classes is None else self.classes[predictions]

    def decision_values(self, newdata: Any) -> pd.DataFrame:
        """A column "a/b" for each pair of classes, positive where it votes for a."""
        if self.classes is None:
            raise ValueError("decision values belong to classifiers; use predict for a regression")
        return pd.DataFrame(
            self._model.decide(self._data.new_rows(newdata)),
            index=newdata.index if isinstance(newdata, pd.DataFrame) else None,
            columns=[f"{one}/{other}" for one, other in combinations(self.classes, 2)],
        )

    def __repr__(self) -> str:
        task = "regression" if self.classes is None else "classifier"
        kernel = self._model.settings.kernel.name
        return f"<svm {task}, {kernel} kernel, {len(self.support)} support vectors>"
