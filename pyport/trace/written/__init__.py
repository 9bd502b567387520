"""The files that a program wrote, as data."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Opaque
from pyport.runtime.outputs import MARKUP, READABLE, TABLES, suffix_of
from pyport.trace.layout import Layout
from pyport.trace.written import binary, delimited, markup
from pyport.trace.written.prose import Part, read_prose
from pyport.values import lazy_pandas as pd

PICTURES = {".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps", ".gif", ".bmp"}


@dataclass(frozen=True)
class WrittenFile:
    path: Path
    content: bytes | None  # with any compression undone
    writers: Sequence[int]  # the observations of the statements that opened it
    is_new: bool  # whether it was not there before
    value: Form = None  # an RDS file's value, which R has read back
    layout: Layout | None = None  # if a function for writing tables wrote it


def read_written(file: WrittenFile) -> dict[str, Part]:
    """Read a file's parts, keyed by sheet, table or text, or by "" if it has just one."""
    suffix, content = suffix_of(file.path), file.content
    if content is None:
        is_known = suffix in READABLE
        reason = f"a {suffix or 'binary'} file" + " that is too large or was not kept" * is_known
        return {"": Part(file.value or Opaque(reason))}
    if suffix in binary.READERS:
        return {name: Part(form) for name, form in binary.read(content, suffix).items()}
    try:
        if suffix == ".json":
            return {"": Part(observed_form(_tables_in(json.loads(content))))}
        if suffix in MARKUP:
            return markup.read(content.decode("utf-8-sig"), is_latex=suffix == ".tex")
        if suffix in TABLES or delimited.is_table(content, file.layout):
            return delimited.read(content, file.layout)
        return {"": read_prose(content.decode("utf-8-sig"))}
    except (ValueError, csv.Error, RecursionError) as error:
        reason = f"a file that cannot be read as {suffix[1:].upper()} ({error})"
        return {"": Part(Opaque(reason.strip()))}


def _tables_in(value: Any) -> Any:
    """Turn the lists of flat records in JSON into tables. A record may omit missing fields."""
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
