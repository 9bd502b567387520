"""The files that a program wrote, as data."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Grid, Opaque
from pyport.runtime.outputs import READABLE, TABLES
from pyport.trace.layout import Layout
from pyport.trace.text import numbers_in
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector

_FRACTION = re.compile(r"-?\d+\.\d+(?:[eE][-+]?\d+)?")
PICTURES = {".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps", ".gif", ".bmp"}


@dataclass(frozen=True)
class WrittenFile:
    path: Path
    content: bytes | None
    writers: Sequence[int]  # the observations of the statements that opened it
    is_new: bool  # whether it was not there before
    value: Form = None  # of an RDS file, which R has read back
    layout: Layout | None = None  # if a function for writing tables wrote it


def read_written(file: WrittenFile) -> dict[str, Form]:
    """By sheet for a workbook of several, and otherwise under no name."""
    suffix = file.path.suffix.lower()
    if file.content is None:
        reason = "a file of over 1 GB" if suffix in READABLE else f"a {suffix or 'binary'} file"
        return {"": file.value or Opaque(reason)}
    if suffix not in (".xlsx", ".parquet"):
        return {"": _read_text(file.content, suffix, file.layout)}
    stream = io.BytesIO(file.content)
    try:
        parts = _sheets(stream) if suffix == ".xlsx" else {"": _parquet(stream)}
    except ImportError:
        library = "openpyxl" if suffix == ".xlsx" else "pyarrow"
        return {"": Opaque(f"a {suffix} file: install {library} to have it compared", True)}
    except Exception as error:  # each reader has errors of its own
        return {"": Opaque(f"a {suffix} file that cannot be read ({error})", True)}
    return {name if len(parts) > 1 else "": observed_form(part) for name, part in parts.items()}


def _sheets(stream: io.BytesIO) -> dict[str, pd.DataFrame]:
    sheets = pd.read_excel(stream, sheet_name=None).items()
    return {name: _with_row_names(sheet, "Unnamed: 0" in sheet) for name, sheet in sheets}


def _parquet(stream: io.BytesIO) -> Any:
    if find_spec("polars") and not find_spec("pyarrow"):
        import polars

        return polars.read_parquet(stream)
    frame = pd.read_parquet(stream)
    return frame if all(frame.index.names) else _with_row_names(frame, False)


def _read_text(content: bytes, suffix: str, layout: Layout | None) -> Form:
    try:
        if suffix == ".json":
            return observed_form(_tables_in(json.loads(content)))
        first = io.BytesIO(content).readline().decode("utf-8-sig").rstrip("\r\n")
        if suffix in TABLES or (_is_table(layout) if layout else "\t" in first):
            return observed_form(_table(content, first, layout or _apparent_layout(content, first)))
        text = content.decode("utf-8-sig")
    except (ValueError, csv.Error, RecursionError) as error:
        return Opaque(f"a file that cannot be read as {suffix[1:].upper()} ({error})".strip())
    numbers = numbers_in(text)
    errors = np.array([number.error for number in numbers])
    return Grid(
        Vector("double", np.array([n.value for n in numbers]), display_error=errors), (None,)
    )


def _is_table(layout: Layout) -> bool:
    """Bare numbers between spaces are read in order, as they are when a loop prints them."""
    return layout.header or (layout.separator, layout.decimal) != (" ", ".")


def _apparent_layout(content: bytes, first: str) -> Layout:
    """For a table that the program put together line by line, with no writer's arguments."""
    rows = {mark: next(csv.reader([first], delimiter=mark), []) for mark in "\t;,"}
    widest = max(rows, key=lambda mark: len(rows[mark]))
    separator = widest if len(rows[widest]) > 1 else ","
    has_points = content.find(b".", content.find(b"\n")) >= 0
    return Layout(
        separator=separator,
        decimal="," if separator == ";" and not has_points else ".",
        header=not all(map(_FRACTION.fullmatch, rows[separator])),
    )


def _table(content: bytes, first: str, layout: Layout) -> pd.DataFrame:
    is_simple = len(layout.separator.encode()) == 1
    frame = pd.read_csv(
        io.BytesIO(content),
        sep=layout.separator if is_simple else re.escape(layout.separator),
        decimal=layout.decimal,
        header=0 if layout.header else None,
        **({"low_memory": False} if is_simple else {"engine": "python"}),
    )
    if layout.header:
        # Under a header that is one name short, pandas has taken the row names already.
        return _with_row_names(frame, first.partition(layout.separator)[0] in ("", '""'))
    frame = _with_row_names(frame, layout.row_names)
    return frame.set_axis(pd.RangeIndex(frame.shape[1]), axis=1)


def _with_row_names(frame: pd.DataFrame, in_first_column: bool) -> pd.DataFrame:
    if in_first_column:
        frame = frame.set_index(frame.columns[0]).rename_axis(None)
    # Row numbers are written by default, and differ by where counting starts.
    if frame.index.dtype.kind == "i":
        frame = frame.reset_index(drop=True)
    return frame


def _tables_in(value: Any) -> Any:
    """A list of records is a table, and one of them may lack the fields that are missing."""
    if isinstance(value, dict):
        return {key: _tables_in(part) for key, part in value.items()}
    if not isinstance(value, list):
        return np.nan if value is None or value == "NA" else value
    parts = [_tables_in(part) for part in value]
    is_flat = (
        isinstance(part, dict) and not {dict, list} & set(map(type, part.values()))
        for part in parts
    )
    return pd.DataFrame(parts) if parts and all(is_flat) else parts
