"""Numbers and times that are held as text, and how to spell new ones as their column does."""

import re
import warnings
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

_GAPS = ["", "NA", "NaN", "nan", "N/A", "NULL", "null", "."]
# One that starts with a zero is a code.
_NUMBER = r"[-+]?(?:0|[1-9]\d{0,14}|(?={0}\d))(?:{0}\d*)?(?:[eE][-+]?\d+)?"
_SAMPLE = 1000  # distinct values from which a column's spelling is inferred


@dataclass(frozen=True)
class Spelling:
    gap: str = ""
    decimal: str = "."
    decimals: int | None = None  # if every number has as many
    has_point: bool = False  # whether even a whole number has one
    time_format: str = ""

    def spell(self, values: np.ndarray) -> list[str]:
        codes, distinct = pd.factorize(values)
        if values.dtype.kind == "M":
            texts = [*pd.DatetimeIndex(distinct).strftime(self.time_format)]
        elif values.dtype.kind != "f":
            texts = [*distinct]
        elif self.decimals is not None:
            texts = [*map(f"%.{self.decimals}f".__mod__, distinct.tolist())]
        else:
            texts = [*map(repr, distinct.tolist())]
            texts = texts if self.has_point else [text.removesuffix(".0") for text in texts]
        if values.dtype.kind == "f" and self.decimal != ".":
            texts = [text.replace(".", self.decimal) for text in texts]
        return cast("list[str]", np.array([*texts, self.gap], object)[codes].tolist())


def parsed(texts: np.ndarray, decimals: str = ".") -> tuple[np.ndarray, Spelling]:
    """Parse texts as numbers with a mark from `decimals`, or else as times, or keep them."""
    # Where few values repeat and none is missing, finding the distinct ones would take longest.
    is_varied = len({*texts[:_SAMPLE]}) > _SAMPLE / 2 and decimals == "."
    if is_varied and (read := _numbers(texts, ".", "")) and not np.isnan(read[0]).any():
        return read
    codes, distinct = pd.factorize(texts)
    is_gap = pd.Index(distinct, dtype=object).isin(_GAPS)
    gap, given = next(iter(distinct[is_gap]), ""), distinct[~is_gap]
    readings = (_numbers(given, mark, gap) for mark in decimals)
    values, spelling = next(filter(None, readings), None) or _times(given, gap)
    column = np.full(len(distinct) + 1, None, values.dtype)
    column[:-1][~is_gap] = values
    return column[codes], spelling


def _numbers(texts: np.ndarray, mark: str, gap: str) -> tuple[np.ndarray, Spelling] | None:
    sample, pattern = texts[:_SAMPLE], re.compile(_NUMBER.replace("{0}", re.escape(mark)))
    if not (len(sample) and all(map(pattern.fullmatch, sample))):
        return None
    try:
        plain = texts if mark == "." else [text.replace(mark, ".") for text in texts]
        numbers = np.array(plain, float)
    except ValueError:
        return None
    widths = {len(text.partition(mark)[2]) for text in sample}
    is_fixed = len(widths) == 1 and not any("e" in text.lower() for text in sample)
    decimals = min(widths) if is_fixed and (numbers.round(min(widths)) == numbers).all() else None
    return numbers, Spelling(gap, mark, decimals, has_point=0 not in widths)


def _times(texts: np.ndarray, gap: str) -> tuple[np.ndarray, Spelling]:
    """Parse texts as times if one format reproduces them exactly, and otherwise keep them."""
    for is_day_first in (False, True) if len(texts) else ():
        with warnings.catch_warnings(action="ignore"):
            layout = guess_datetime_format(texts[0], dayfirst=is_day_first) or ""
        if "%Y" in layout and re.search("%[mbB]", layout) and "%z" not in layout.lower():
            times = pd.to_datetime(texts, format=layout, errors="coerce")
            if not times.hasnans and [*times[:_SAMPLE].strftime(layout)] == [*texts[:_SAMPLE]]:
                return times.to_numpy("M8[us]"), Spelling(gap, time_format=layout)
    return texts, Spelling(gap)
