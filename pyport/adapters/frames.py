"""polars and Arrow, through narwhals. Columns are read one by one, which needs no pyarrow."""

from __future__ import annotations

from typing import Any

from pyport.adapters.family import Family, Understood
from pyport.values import lazy_pandas as pd


def _column(native: Any) -> pd.Series:
    import narwhals

    series = narwhals.from_native(native, series_only=True)
    dtype = series.dtype
    if dtype.is_float() or (dtype.is_integer() and not series.null_count()):
        return pd.Series(series.to_numpy())
    values = series.to_list()
    if dtype == narwhals.Enum:
        return pd.Series(pd.Categorical(values, dtype.categories))
    # The order of a Categorical's levels is that in which they happened to be met: it is text.
    return pd.Series(values, dtype="Int64" if dtype.is_integer() else object)


def _frame(native: Any) -> pd.DataFrame:
    import narwhals

    frame = narwhals.from_native(native)
    frame = frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame
    return pd.DataFrame({name: _column(frame[name].to_native()) for name in frame.columns})


def _arrow_array(array: Any) -> pd.Series:
    import pyarrow

    return _column(pyarrow.chunked_array([array]))


FAMILY = Family(
    "Tables and files",
    (
        Understood(
            "Data frames, tibbles, data.tables, broom's output",
            "pandas; polars, eager and lazy; Arrow",
            "Every cell, [by key](tolerances.md#tables)",
        ),
        Understood(
            "`table`, `xtabs`, `summary()`",
            "`value_counts`, `crosstab`, a MultiIndex, `describe`",
            "Every cell, by its labels",
        ),
        Understood("`ts`", "A Series or an array", "Its values, in order"),
        Understood(
            "haven's labelled vectors", "Codes, or their labels", "Whichever the port holds"
        ),
        Understood(
            "CSV, TSV, JSON, RDS, Parquet and Excel files",
            "CSV, TSV, JSON, Parquet and Excel files",
            "Their data. Each sheet of a workbook is a result",
        ),
    ),
    {
        "polars.DataFrame": _frame,
        "polars.LazyFrame": _frame,
        "polars.Series": _column,
        "pyarrow.Table": _frame,
        "pyarrow.ChunkedArray": _column,
        "pyarrow.Array": _arrow_array,
    },
    "A lazy frame is collected once the program has ended, unless its plan calls Python code. "
    "Reading Parquet takes pyarrow or polars, and reading Excel takes openpyxl.",
)
