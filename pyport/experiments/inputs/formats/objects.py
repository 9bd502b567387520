"""Tables whose cells a library gives as Python objects: workbooks, JSON and SQLite."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyport.experiments.inputs.formats.spelling import Spelling, parsed
from pyport.experiments.inputs.formats.table import DataTable, Revision


class ObjectTable:
    """A table of Python objects, in which a new value gets the type of its column."""

    def __init__(self, names: Sequence[Any], columns: Sequence[Sequence[Any]]) -> None:
        self._columns = [np.fromiter(column, object, len(column)) for column in columns]
        typed, self._spellings = zip(*map(_typed, self._columns), strict=True)
        self.table = DataTable([*map(str, names)], typed)

    def revised(self, revision: Revision) -> list[list[Any]]:
        """The table's columns after a revision."""
        columns = [*self._columns]
        for at, (rows, values) in revision.cells.items():
            columns[at] = columns[at].copy()
            columns[at][rows] = self._objects(at, values)
        return [column[revision.rows].tolist() for column in columns]

    def _objects(self, at: int, values: np.ndarray) -> list[Any]:
        types, spelling = {*map(type, self._columns[at])}, self._spellings[at]
        objects = spelling.spell(values) if spelling else values.tolist()
        if int in types:
            objects = [int(own) if own % 1 == 0 else own for own in objects]
        if datetime.date in types:
            objects = [own and own.date() for own in objects]
        return [None if gap else own for own, gap in zip(objects, pd.isna(values), strict=True)]


def _typed(column: np.ndarray) -> tuple[np.ndarray, Spelling | None]:
    is_given = ~pd.isna(column)
    types = {*map(type, column[is_given])}
    if types and types <= {int, float}:
        return np.where(is_given, column, np.nan).astype(float), None
    if types and types <= {datetime.date, datetime.datetime}:
        return pd.to_datetime(column, utc=True).tz_convert(None).to_numpy("M8[us]"), None
    if types == {str}:
        # Digits that were stored as text are codes.
        return parsed(column, decimals="")
    if types <= {bool}:
        return column, None
    return np.array([None if own is None else Other(repr(own)) for own in column], object), None


class Other(str):
    """A value that is neither text nor a number, by its `repr`. Its column is never changed."""
