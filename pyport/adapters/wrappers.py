"""Fits inside scikit-learn's pipelines and searches."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyport.adapters.family import Family, Understood, available
from pyport.adapters.linear import scikit_learn

# These choose or code columns, and leave each number as it is.
_IN_OWN_UNITS = {"str", "NoneType", "OneHotEncoder", "SimpleImputer", "KNNImputer", "SelectorMixin"}
_CHANGED = "preprocessed_coefficients"


def _changing(step: Any) -> Iterator[str]:
    """The names of the steps that put the features on another scale."""
    kinds = {kind.__name__ for kind in type(step).__mro__}
    if "Pipeline" in kinds or "ColumnTransformer" in kinds:
        for _, inner, *_ in step.steps if "Pipeline" in kinds else step.transformers_:
            yield from _changing(inner)
    # What a ColumnTransformer passes through becomes a FunctionTransformer with no function.
    elif kinds.isdisjoint(_IN_OWN_UNITS) and getattr(step, "func", True) is not None:
        yield type(step).__name__


def _pipeline(pipeline: Any) -> Any:
    last = pipeline.steps[-1][1]
    if len(pipeline.steps) == 1 or not hasattr(last, "coef_"):
        # Components and clusters are those of the scaled features in R too.
        return None if last is None or isinstance(last, str) else last
    named = available(features=pipeline[:-1].get_feature_names_out)
    features = [name.rpartition("__")[2] for name in named.get("features", ())]
    has_names = features and hasattr(pipeline, "feature_names_in_")
    reading = scikit_learn(last, features if has_names else None)
    if reading is None or not (changing := ", ".join(dict.fromkeys(_changing(pipeline[:-1])))):
        return reading
    fields = {_CHANGED: reading.fields["coefficients"]}
    return replace(reading, fields=fields, definitions={_CHANGED: f"after {changing}"})


FAMILY = Family(
    "Fits in wrappers",
    (
        Understood(
            "caret's `train`, parsnip's `model_fit`, a `workflow`",
            "`Pipeline`, `GridSearchCV` and its kin",
            "The final or best fit, as any other",
        ),
        Understood(
            "`confusionMatrix`",
            "`confusion_matrix` and the scores",
            "Its `table`, `overall` and `byClass`, as three results",
        ),
    ),
    {
        "sklearn.Pipeline": _pipeline,
        "sklearn.BaseSearchCV": lambda search: getattr(search, "best_estimator_", None),
    },
    "After a step that scales or transforms the features, the coefficients are those of other "
    "variables. They are then called `preprocessed_coefficients`, and listed as not compared. "
    "Dummies, imputation and the choice of columns are no such steps.",
)
