"""A table with a separator between its fields, and any lines that stand above it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from pyport.adapters.reading import observed_form
from pyport.trace.layout import Layout
from pyport.trace.written.prose import Part, read_prose
from pyport.values import lazy_pandas as pd

_FRACTION = re.compile(r"-?\d+\.\d+(?:[eE][-+]?\d+)?")
_NUMBER = re.compile(r"-?[\d.,]*\d(?:[eE][-+]?\d+)?")
_SAMPLE = 100  # lines from which the layout is inferred


def is_table(content: bytes, layout: Layout | None) -> bool:
    """Whether text is a table. Bare numbers between spaces are not, and are read in order."""
    if layout:
        return layout.header or (layout.separator, layout.decimal) != (" ", ".")
    return b"\t" in io.BytesIO(content).readline()


def read(content: bytes, layout: Layout | None) -> dict[str, Part]:
    content = content.removeprefix(b"\xef\xbb\xbf")
    lines = [line.decode() for line in islice(io.BytesIO(content), _SAMPLE)]
    separator = layout.separator if layout else _apparent_separator(lines)
    count = _lines_above(lines, separator) if len(separator.strip(" ")) == 1 else 0
    above, first = "".join(lines[:count]), "".join(lines[count : count + 1]).rstrip("\r\n")
    body = content[len(above.encode()) :] if count else content
    # A writer that added to the file knew nothing of the header that was there.
    if not layout or (count and not layout.header):
        apparent = _apparent_layout(body, first, separator)
        layout = replace(layout, header=apparent.header) if layout else apparent
    parts = {"": Part(observed_form(_table(body, first, layout)))}
    return parts | ({"heading": read_prose(above)} if above.strip() else {})


def _usual_width(lines: list[str], separator: str) -> int:
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if row)
    return max(widths, key=lambda width: (widths[width] * (width - 1), width), default=1)


def _apparent_separator(lines: list[str]) -> str:
    """The separator that splits most lines into equally many fields. A comma loses a tie."""

    def regularity(mark: str) -> tuple[int, int]:
        width = _usual_width(lines, mark)
        rows = csv.reader(lines, delimiter=mark)
        return sum(len(row) == width > 1 for row in rows), mark != ","

    best = max(",\t;", key=regularity)
    return best if regularity(best)[0] else ","


def _lines_above(lines: list[str], separator: str) -> int:
    """The number of lines above the table, which starts at two rows of the usual width."""
    width, reader = _usual_width(lines, separator), csv.reader(lines, delimiter=separator)
    rows = [(row, reader.line_num) for row in reader]
    is_full = [len(row) == width for row, _ in rows] + [True]
    # A spreadsheet pads a title with empty fields.
    starts = (at for at, (row, _) in enumerate(rows) if any(row[1:]) or width == 1)
    start = next((at for at in starts if is_full[at] and is_full[at + 1]), 0)
    # Above row names, R's header is one field short.
    is_data = any(map(_NUMBER.fullmatch, rows[start][0])) if rows else False
    start -= bool(start) and is_data and len(rows[start - 1][0]) == width - 1
    # A line with a number among its fields is a row of a ragged table.
    is_ragged = any(len(row) > 1 and _NUMBER.fullmatch(row[0]) for row, _ in rows[:start])
    return rows[start - 1][1] if start and not is_ragged else 0


def _apparent_layout(content: bytes, first: str, separator: str) -> Layout:
    """Infer the layout of a table that was written line by line, with no writer's arguments."""
    has_points = content.find(b".", content.find(b"\n")) >= 0
    names = next(csv.reader([first], delimiter=separator), [])
    return Layout(
        separator=separator,
        decimal="," if separator == ";" and not has_points else ".",
        header=not all(map(_FRACTION.fullmatch, names)),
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
        return with_row_names(frame, first.partition(layout.separator)[0] in ("", '""'))
    frame = with_row_names(frame, layout.row_names)
    return frame.set_axis(pd.RangeIndex(frame.shape[1]), axis=1)


def with_row_names(frame: pd.DataFrame, in_first_column: bool) -> pd.DataFrame:
    if in_first_column:
        frame = frame.set_index(frame.columns[0]).rename_axis(None)
    # Row numbers are written by default, and differ by where counting starts.
    if frame.index.dtype.kind == "i":
        frame = frame.reset_index(drop=True)
    return frame
