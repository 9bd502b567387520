"""The files that a program wrote, as data."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Grid, Opaque
from pyport.trace.text import numbers_in
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector

# runtime/r/answer.R holds the same list and limit.
_TABLES, _PROSE = {".csv", ".tsv", ".tab"}, {".txt", ".dat", ".md", ".log", ".out"}
_READ = {*_TABLES, *_PROSE, ".json", ".parquet", ".xlsx"}
_MOST_BYTES = 200_000_000
PICTURES = {".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps", ".gif", ".bmp"}


@dataclass(frozen=True)
class WrittenFile:
    path: Path
    content: bytes | None
    writers: Sequence[int]  # the observations of the statements that opened it
    is_new: bool  # whether it was not there before
    value: Form = None  # of an RDS file, which R has read back


def content_of(path: Path) -> bytes | None:
    is_read = path.suffix.lower() in _READ
    return path.read_bytes() if is_read and path.stat().st_size < _MOST_BYTES else None


def read_written(file: WrittenFile) -> dict[str, Form]:
    """By sheet for a workbook of several, and otherwise under no name."""
    suffix = file.path.suffix.lower()
    if file.content is None:
        reason = "a file of over 200 MB" if suffix in _READ else f"a {suffix or 'binary'} file"
        return {"": file.value or Opaque(reason)}
    if suffix not in (".xlsx", ".parquet"):
        return {"": _read_text(file.content, suffix)}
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


def _read_text(content: bytes, suffix: str) -> Form:
    try:
        text = content.decode("utf-8-sig")
        if suffix == ".json":
            return observed_form(_tables_in(json.loads(text)))
        if suffix in _TABLES or "\t" in text.partition("\n")[0]:
            return observed_form(_table(text))
    except (ValueError, csv.Error, RecursionError) as error:
        return Opaque(f"a file that cannot be read as {suffix[1:].upper()} ({error})".strip())
    numbers = numbers_in(text)
    errors = np.array([number.error for number in numbers])
    return Grid(
        Vector("double", np.array([n.value for n in numbers]), display_error=errors), (None,)
    )


def _table(text: str) -> pd.DataFrame:
    first = text.partition("\n")[0]
    widths = {mark: len(next(csv.reader([first], delimiter=mark), [])) for mark in "\t;,"}
    separator = max(widths, key=widths.__getitem__) if max(widths.values()) > 1 else ","
    names = next(csv.reader([first], delimiter=separator), [])
    headless = all(
        len(numbers_in(name)) == 1
        and "." in name
        and name[-1].isdigit()
        and name[0] in "-0123456789"
        for name in names
    )
    frame = pd.read_csv(
        io.StringIO(text),
        sep=separator,
        # write.csv2 goes with a decimal comma.
        decimal="," if separator == ";" and "." not in text.partition("\n")[2] else ".",
        header=None if headless else 0,
        low_memory=False,
    )
    return _with_row_names(frame, not headless and names[:1] == [""])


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
