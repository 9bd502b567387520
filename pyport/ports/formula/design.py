"""Build the model matrix, with R's columns and labels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import PolyContrasts, TreatmentContrasts

from pyport.ports.arguments import Floats, Mask
from pyport.ports.formula.evaluation import evaluate_variable
from pyport.ports.formula.functions import TransformState
from pyport.ports.formula.syntax import FormulaError, deparse
from pyport.ports.formula.terms import Term, read_formula
from pyport.ports.formula.values import Factor, Numbers, Value, as_factor

_Columns = list[tuple[str, Floats]]


@dataclass(frozen=True)
class ModelMatrix:
    labels: list[str]
    values: Floats
    offset: Floats


def as_frame(name: str, data: Any) -> pd.DataFrame:
    if isinstance(data, Mapping):
        lengths = {key: len(column) for key, column in data.items() if np.ndim(column)}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"{name} has columns of different lengths: {lengths}")
        # pandas would align Series by their index, where R matches rows by position.
        columns = {key: c.array if isinstance(c, pd.Series) else c for key, c in data.items()}
        data = pd.DataFrame(columns, index=None if lengths else [0])
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"{name} must be a DataFrame or a dict of columns, not {type(data)}")
    if len(data) == 0:
        raise ValueError(f"{name} is empty; it needs at least one row")
    return data.rename(columns=str)


class Design:
    """A formula together with what it keeps of the training data, such as factor levels."""

    def __init__(self, formula: str, frame: pd.DataFrame) -> None:
        self.terms = read_formula(formula, list(frame.columns))
        self._states: list[TransformState] = [{} for _ in self.terms.variables]
        self._factors: dict[int, Factor] = {}

    def fit(self, frame: pd.DataFrame, rows: Mask) -> tuple[Mask, Floats, ModelMatrix]:
        """Those of `rows` that are complete, with their response and model matrix."""
        response = evaluate_variable(self.terms.response, frame, {})
        if not isinstance(response, Numbers) or response.values.ndim != 1:
            raise FormulaError(
                f"the response {deparse(self.terms.response)} must be one number a row"
            )
        values = self._evaluate(frame)
        rows = rows & ~np.any([value.missing() for value in (response, *values)], axis=0)
        if not rows.any():
            raise ValueError("data has no row without missing values in the formula's variables")
        values = [value.take(rows) for value in values]
        for j in frozenset().union(*self.terms.terms):
            self._fit_levels(j, values[j])
        return rows, response.values[rows], self._matrix(values, int(rows.sum()))

    def transform(self, frame: pd.DataFrame) -> ModelMatrix:
        """The model matrix of new data. A row with a missing value is NaN."""
        return self._matrix(self._evaluate(frame), len(frame))

    def _evaluate(self, frame: pd.DataFrame) -> list[Value]:
        pairs = zip(self.terms.variables, self._states, strict=True)
        return [evaluate_variable(variable, frame, state) for variable, state in pairs]

    def _label(self, j: int) -> str:
        return deparse(self.terms.variables[j])

    def _fit_levels(self, j: int, value: Value) -> None:
        if isinstance(value, Factor):
            levels = value.used_levels()
            if len(levels) < 2:
                raise FormulaError(f"{self._label(j)} has only one level; a factor needs two")
            self._factors[j] = Factor(np.empty(0, np.intp), levels, value.ordered)
        elif value.logical:
            self._factors[j] = Factor(np.empty(0, np.intp), ("FALSE", "TRUE"))

    def _matrix(self, values: list[Value], n_rows: int) -> ModelMatrix:
        columns = [("(Intercept)", np.ones(n_rows))] if self.terms.intercept else []
        for term, by_indicators in self._codings():
            parts = [self._columns(j, values[j], j in by_indicators) for j in sorted(term)]
            product = parts[0]
            for part in parts[1:]:
                product = [(f"{a}:{b}", u * v) for b, v in part for a, u in product]
            columns += product
        offset = np.zeros(n_rows)
        for j in self.terms.offsets:
            offset += self._columns(j, values[j], False)[0][1]
        matrix = np.array([column for _, column in columns]).reshape(len(columns), n_rows).T
        return ModelMatrix([label for label, _ in columns], matrix, offset)

    def _codings(self) -> Iterator[tuple[Term, set[int]]]:
        """Each term, and its factors that get a column for every level instead of contrasts.

        Those are the factors for which the rest of the term lies in no earlier term and, without
        an intercept, the model's first factor (Chambers and Hastie, Statistical Models in S).
        """
        needs_intercept = not self.terms.intercept
        for position, term in enumerate(self.terms.terms):
            earlier = [frozenset(), *self.terms.terms[:position]]
            factors = sorted(term & self._factors.keys())
            by_indicators = {j for j in factors if not any(term - {j} <= t for t in earlier)}
            if needs_intercept and factors:
                by_indicators.add(factors[0])
                needs_intercept = False
            yield term, by_indicators

    def _columns(self, j: int, value: Value, by_indicators: bool) -> _Columns:
        label = self._label(j)
        if j in self._factors:
            return _coded(label, value, self._factors[j], by_indicators)
        if isinstance(value, Factor) or (value.logical and not value.missing().all()):
            raise ValueError(f"newdata: {label} was numeric in the training data, but is not here")
        columns = value.values.reshape(len(value), -1).T
        if len(columns) == 1:
            return [(label, columns[0])]
        return [(f"{label}{k}", column) for k, column in enumerate(columns, start=1)]


def _coded(label: str, value: Value, trained: Factor, by_indicators: bool) -> _Columns:
    factor = as_factor(value)
    if unseen := sorted(set(factor.used_levels()) - set(trained.levels)):
        raise ValueError(f"newdata: {label} has levels {unseen} that the training data lacks")
    contrasts = PolyContrasts() if trained.ordered else TreatmentContrasts()
    coding = contrasts.get_coding_matrix(list(trained.levels), reduced_rank=not by_indicators)
    codes = factor.with_levels(trained.levels).codes
    return [
        (f"{label}{suffix}", np.append(column, np.nan)[codes]) for suffix, column in coding.items()
    ]
