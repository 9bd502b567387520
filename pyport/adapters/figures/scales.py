"""An axis of a figure that is given as a specification, in which values are still text or times."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyport.comparison.figures.model import Axis

_ISO_DATE = r"\d{4}-\d\d-\d\d([ T][\d:.]+)?"


@dataclass
class Scale:
    """An axis of kind "category", "date", "linear" or "log". By default its first values decide."""

    kind: str = ""
    title: str = ""
    is_reversed: bool = False
    categories: list[str] = field(default_factory=list)  # in their order, with those met so far

    def numbers(self, values: Sequence[Any] | np.ndarray | pd.Series) -> np.ndarray:
        own = pd.Series(np.asarray(values)).infer_objects()
        self.kind = self.kind or _kind_of(own)
        if self.kind == "category":
            names = own.astype(str)
            self.categories += [name for name in names.unique() if name not in self.categories]
            return np.asarray(pd.Index(self.categories).get_indexer(names), float)
        if self.kind == "date":
            moments = pd.to_datetime(own, format="ISO8601", utc=True)
            return np.asarray((moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1), float)
        return np.asarray(pd.to_numeric(own), float)

    def axis(self, limits: tuple[float, float] = (-np.inf, np.inf)) -> Axis:
        return Axis(
            self.kind if self.kind not in ("", "category", "date") else "linear",
            {float(at): name for at, name in enumerate(self.categories)},
            is_discrete=bool(self.categories),
            is_time=self.kind == "date",
            limits=limits[::-1] if self.is_reversed else limits,
            title=self.title,
        )


def _kind_of(values: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values):
        return "linear"
    is_time = pd.api.types.is_datetime64_any_dtype(values)
    return (
        "date"
        if is_time or values.dropna().astype(str).str.fullmatch(_ISO_DATE).all()
        else "category"
    )


class Stacks:
    """Tracks where the next bar or area starts. Negative values have a stack of their own."""

    def __init__(self) -> None:
        self._ends: dict[tuple[float, bool], float] = {}

    def bases(self, places: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        bases = []
        for place, length in zip(places.tolist(), np.nan_to_num(lengths).tolist(), strict=True):
            bases.append(self._ends.get((place, length < 0), 0.0))
            self._ends[place, length < 0] = bases[-1] + length
        return np.array(bases)
