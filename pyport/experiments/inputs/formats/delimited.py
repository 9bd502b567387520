"""Delimited text. Each field is kept as it is spelled, so a copy has the file's own dialect.

Parsed values would not do: they forget which fields were quoted, padded or spelled as missing.
"""

import bz2
import csv
import gzip
import io
import lzma
import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyport.experiments.inputs.formats.spelling import parsed
from pyport.experiments.inputs.formats.table import DataTable, NewValues, Revision

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SEPARATORS = ",\t;|"
# Between quotes, these stand in for what would end a field or a line. `_CUT` ends a padded field.
_MASKED, _MASKS, _CUT = _SEPARATORS + " \r\n", "\x01\x02\x03\x04\x05\x06\x07", "\x0e"
_MASK, _UNMASK = str.maketrans(_MASKED, _MASKS), str.maketrans(_MASKS, _MASKED)
_LINE, _BOM = "\x0f", "\ufeff"
_DRESS = '" \t'  # what may stand around a field's value
_SAMPLE = 100  # lines from which the dialect is inferred
_LEAST_SHARE = 0.5  # of a file's lines that must be rows of its table


class Delimited:
    """A delimited file. Its table is the longest run of lines with equally many fields."""

    def __init__(self, path: Path) -> None:
        self._open = COMPRESSED.get(path.suffix.lower(), open)
        with self._open(path, "rb") as file:
            text = _masked(file.read().decode(errors="surrogateescape"))
        self._bom, text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
        self._end = next(iter(re.findall(r"\r\n|\r|\n", text[:100_000])), "\n")
        lines = text.split(self._end)
        self._separator = _separator_of(lines[:_SAMPLE])
        if self._separator == _CUT:
            lines = re.sub(r"(?<=\S)(?=[ \t]+\S)", _CUT, text).split(self._end)
        start, stop, names = _extent(lines, self._separator)
        self._above, self._below = lines[:start], lines[stop:]
        body = _LINE.join(lines[start:stop]) + _LINE
        del text, lines  # of a large file, each takes as much memory as its table
        self._fields = _fields_of(body, self._separator)
        self._is_plain = not any(mark in body for mark in _DRESS if mark != self._separator)
        marks = "." if self._separator == "," else ".,"
        bare = self._fields.T if self._is_plain else map(_bare, self._fields.T)
        columns, self._spellings = zip(*(parsed(own, marks) for own in bare), strict=True)
        self.tables = {"": DataTable(names, columns)}

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        revision = revisions[""]
        fields = self._fields[revision.rows]
        for at, cells in revision.cells.items():
            places = np.full(len(self._fields), -1)
            places[cells.rows] = np.arange(len(cells.rows))
            places = places[revision.rows]
            new = np.array(self._spelled(at, cells), object)
            fields[places >= 0, at] = new[places[places >= 0]]
        taken = iter(fields.ravel().tolist())
        rows = map(self._separator.join, zip(*[taken] * fields.shape[1], strict=True))
        text = self._bom + self._end.join([*self._above, *rows, *self._below])
        with self._open(path, "wb") as file:
            file.write(_unmasked(text).replace(_CUT, "").encode(errors="surrogateescape"))

    def _spelled(self, at: int, cells: NewValues) -> list[str]:
        """Spell new values, quoting and padding each like the field that it replaces."""
        texts, old = self._spellings[at].spell(cells.values), self._fields[cells.rows, at]
        if cells.values.dtype.kind != "f":
            marks = re.compile(f'["\r\n{" " if self._separator == _CUT else self._separator}]')
            texts = [_quoted(text) if marks.search(text) else text for text in texts]
        if self._separator == _CUT or not any(self._spellings[at].gap or t for t in texts):
            texts = [
                text or "NA" * (self._separator == _CUT or self._fields.shape[1] == 1)
                for text in texts
            ]
        return texts if self._is_plain or not _is_dressed(old) else [*map(_dressed, texts, old)]


def _fields_of(body: str, separator: str) -> np.ndarray:
    """Split lines into fields as they are spelled. pandas keeps one string for equal fields."""
    return pd.read_csv(
        io.BytesIO(body.encode(errors="surrogateescape")),
        sep=separator,
        lineterminator=_LINE,
        header=None,
        dtype=object,
        quoting=csv.QUOTE_NONE,
        na_filter=False,
        skip_blank_lines=False,
        encoding_errors="surrogateescape",
    ).to_numpy()


def _masked(text: str) -> str:
    pieces = text.split('"')
    if len(pieces) % 2 == 0 or any(mark in text for mark in f"\0{_MASKS}{_CUT}{_LINE}"):
        raise ValueError("it is no delimited text")
    if len(pieces) > 1:
        pieces[1::2] = "\0".join(pieces[1::2]).translate(_MASK).split("\0")
    return '"'.join(pieces)


def _unmasked(text: str) -> str:
    return text.translate(_UNMASK) if '"' in text else text


def _separator_of(lines: list[str]) -> str:
    """The separator that splits most lines into equally many fields. A comma loses a tie."""

    def regularity(mark: str) -> tuple[int, bool]:
        counts = Counter(filter(None, map(str.count, lines, repeat(mark))))
        return max(counts.values(), default=0), mark != ","

    best = max(_SEPARATORS, key=regularity)
    return best if regularity(best)[0] >= _LEAST_SHARE * len([*filter(None, lines)]) else _CUT


def _extent(lines: list[str], separator: str) -> tuple[int, int, list[str]]:
    """The first line of data, the line after the last, and the names of the columns."""
    widths = np.fromiter(map(str.count, lines, repeat(separator)), int, len(lines)) + 1
    widths *= np.fromiter(map(bool, map(str.strip, lines)), bool, len(lines))
    starts = np.flatnonzero(np.diff(widths, prepend=-1))
    runs = [*zip(widths[starts].tolist(), np.diff(starts, append=len(lines)).tolist(), strict=True)]
    best = max(range(len(runs)), key=lambda at: runs[at][1] * bool(runs[at][0]))
    (width, count), start = runs[best], sum(count for _, count in runs[:best])
    stop = start + count
    if count < max(2, _LEAST_SHARE * sum(count for width, count in runs if width)):
        raise ValueError("its lines are not rows of one table")

    def fields(at: int) -> np.ndarray:
        return _bare(np.array(lines[at].split(separator), object))

    # A spreadsheet pads a title, and the empty rows at the end, with empty fields.
    while width > 1 and stop - start > 2 and not any(fields(start)[1:]):
        start += 1
    while width > 1 and stop - start > 2 and not any(fields(stop - 1)[1:]):
        stop -= 1
    is_number = [[_is_number(text) for text in fields(at)] for at in (start, start + 1)]
    if is_number[0] != is_number[1] or not any(is_number[0]):
        return start + 1, stop, [*fields(start)]
    # Above row names, R's header is one field short.
    if start and len(above := fields(start - 1)) == width - 1:
        return start, stop, ["", *above]
    if not all(is_number[0]):  # its names may be years
        return start + 1, stop, [*fields(start)]
    return start, stop, [f"V{at + 1}" for at in range(width)]


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", text))


def _is_dressed(fields: np.ndarray) -> bool:
    joined = "".join(fields)
    return any(mark in joined for mark in _DRESS)


def _bare(fields: np.ndarray) -> np.ndarray:
    """Strip the padding and quotes from fields."""
    if not _is_dressed(fields):
        return fields
    text = "\0".join(field.strip().removeprefix('"').removesuffix('"') for field in fields)
    return np.array(text.replace('""', '"').translate(_UNMASK).split("\0"), object)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _dressed(text: str, old: str) -> str:
    is_quoted = old.lstrip().startswith('"') and text not in ("", "NA") and text[0] != '"'
    text = _quoted(text) if is_quoted else text
    margin = old[: len(old) - len(old.lstrip())]
    # More than one space lines the column up on its right.
    return f" {text}".rjust(len(old)) if margin.startswith("  ") else margin + text
