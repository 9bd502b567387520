"""Tables in the formats of other programs, which pandas reads."""

from __future__ import annotations

import io
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Opaque
from pyport.trace.written.delimited import with_row_names
from pyport.values import lazy_pandas as pd

Tables = dict[str, Any]


def read(content: bytes, suffix: str) -> dict[str, Form]:
    """Read a file's tables, keyed by sheet if there are several, and otherwise by ""."""
    reader, library = READERS[suffix]
    try:
        parts = reader(io.BytesIO(content))
    except ImportError:
        return {"": Opaque(f"a {suffix} file: install {library} to have it compared", True)}
    except Exception as error:  # each reader has errors of its own
        return {"": Opaque(f"a {suffix} file that cannot be read ({error})", True)}
    return {name if len(parts) > 1 else "": observed_form(part) for name, part in parts.items()}


def _sheets(stream: io.BytesIO) -> Tables:
    sheets = pd.read_excel(stream, sheet_name=None).items()
    return {name: with_row_names(sheet, "Unnamed: 0" in sheet) for name, sheet in sheets}


def _arrow(in_pandas: str, in_polars: str) -> Callable[[io.BytesIO], Tables]:
    def reader(stream: io.BytesIO) -> Tables:
        if find_spec("polars") and not find_spec("pyarrow"):
            import polars

            return {"": getattr(polars, in_polars)(stream)}
        frame = getattr(pd, in_pandas)(stream)
        return {"": frame if all(frame.index.names) else with_row_names(frame, False)}

    return reader


def _stata(stream: io.BytesIO) -> Tables:
    """Read a Stata file, undoing pandas' `index` column and R's writing of text as a factor."""
    frame = pd.read_stata(stream)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))
    return {"": with_row_names(frame, frame.columns[0] == "index")}


# With the library that pandas needs for each.
READERS: dict[str, tuple[Callable[[io.BytesIO], Tables], str]] = {
    ".xlsx": (_sheets, "openpyxl"),
    ".parquet": (_arrow("read_parquet", "read_parquet"), "pyarrow"),
    **dict.fromkeys((".feather", ".arrow"), (_arrow("read_feather", "read_ipc"), "pyarrow")),
    ".dta": (_stata, "pandas"),
}
