"""Spell values as code in both languages, and read Python's code back."""

import ast
import datetime
import json
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.errors import ConversionError
from pyport.values.containers import Formula
from pyport.values.to_r import to_r
from pyport.values.tree import NA_DOUBLE, NA_INTEGER, Node, is_na

# All that `python_code` writes, and so all that a recording may ask to be called.
_NAMES: dict[str, Any] = {
    "np.array": np.array,
    "np.empty": np.empty,
    "datetime.date": datetime.date,
}
_NAMES |= {"pd.Series": pd.Series, "pd.DataFrame": pd.DataFrame, "pd.Categorical": pd.Categorical}
_NAMES |= {"np.nan": np.nan, "np.inf": np.inf, "pd.Timestamp": pd.Timestamp, "Formula": Formula}
_NAMES |= {"pd.to_datetime": pd.to_datetime, "pd.PeriodIndex": pd.PeriodIndex}
_EMPTY = {"logical": "logical(0)", "integer": "integer(0)", "double": "numeric(0)"}
_MISSING = {"integer": "NA_integer_", "double": "NA_real_", "character": "NA_character_"}


@dataclass(frozen=True)
class Polars:
    """A frame or column to pass as polars's. It is converted in the port's own process."""

    value: pd.DataFrame | pd.Series

    def made(self) -> Any:
        import polars

        if isinstance(self.value, pd.Series):
            return polars.Series(**_polars_column(self.value, polars))
        columns = self.value.items()
        return polars.DataFrame(
            {str(name): polars.Series(**_polars_column(own, polars)) for name, own in columns}
        )

    def code(self) -> str:
        if isinstance(self.value, pd.Series):
            return f"pl.Series({python_code(_with_none(self.value))})"
        return f"pl.DataFrame({python_code({n: _with_none(c) for n, c in self.value.items()})})"


def _with_none(column: pd.Series) -> list[Any]:
    is_days = column.dtype.kind == "M" and (column.dropna() == column.dropna().dt.normalize()).all()
    return [None if pd.isna(v) else v.date() if is_days else v for v in column.tolist()]


def _polars_column(column: pd.Series, polars: Any) -> dict[str, Any]:
    """The arguments for a polars Series, with R's NA as null."""
    dtype = {"f": polars.Float64, "i": polars.Int64, "b": polars.Boolean}.get(column.dtype.kind)
    if isinstance(column.dtype, pd.CategoricalDtype):
        dtype = polars.Enum([*map(str, column.dtype.categories)])
    elif not column.count():
        dtype = dtype or (polars.Date if column.dtype.kind == "M" else polars.String)
    return {"values": _with_none(column), "dtype": dtype}


def python_code(value: Any) -> str:
    match value:
        case Polars():
            return value.code()
        case Formula():
            return f"Formula({python_code(value.code)})"
        case _ if value is pd.NA:
            return "None"
        case np.generic():
            return python_code(value.item())
        case float() if not math.isfinite(value):
            return "np.nan" if value != value else "-" * (value < 0) + "np.inf"
        case str():
            return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
        case None | bool() | int() | float() | complex() | bytes():
            return repr(value)
        case datetime.datetime():
            return f'pd.Timestamp("{value.isoformat()}")'
        case datetime.date():
            return f"datetime.date({value.year}, {value.month}, {value.day})"
        case list():
            return f"[{', '.join(map(python_code, value))}]"
        case tuple():
            return f"({', '.join(map(python_code, value))}{',' * (len(value) == 1)})"
        case dict():
            return (
                "{"
                + ", ".join(f"{python_code(k)}: {python_code(v)}" for k, v in value.items())
                + "}"
            )
        case pd.DataFrame():
            columns = {name: _values(column) for name, column in value.items()}
            return f"pd.DataFrame({python_code(columns)}{_index(value)})"
        case pd.Series():
            return f"pd.Series({python_code(_values(value))}{_index(value)})"
        case pd.Categorical():
            labels = [None if pd.isna(label) else label for label in value.tolist()]
            ordered = ", ordered=True" * bool(value.ordered)
            levels = python_code(value.categories.tolist())
            return f"pd.Categorical({python_code(labels)}, {levels}{ordered})"
        case np.ndarray():
            return _array(value)
    raise ConversionError(
        f"An input of the type {type(value).__name__} cannot be written as code. Use numbers, "
        "text, dates, lists, dicts, arrays or pandas's objects."
    )


def read_python_code(code: str) -> Any:
    """Read a value back from `python_code`. No other code is evaluated."""

    def value(node: ast.expr | None) -> Any:
        match node:
            case ast.Call(function, arguments, keywords) if ast.unparse(function) in _NAMES:
                options = {str(keyword.arg): value(keyword.value) for keyword in keywords}
                return _NAMES[ast.unparse(function)](*map(value, arguments), **options)
            case ast.Attribute() if ast.unparse(node) in _NAMES:
                return _NAMES[ast.unparse(node)]
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.List(parts) | ast.Tuple(parts):
                return (list if isinstance(node, ast.List) else tuple)(map(value, parts))
            case ast.Dict(keys, values):
                return dict(zip(map(value, keys), map(value, values), strict=True))
        return ast.literal_eval(node or "None")

    return value(ast.parse(code, mode="eval").body)


def for_r(value: Any) -> Any:
    """Prepare an input for R: NaN becomes NA, and whole numbers become doubles."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "fi":
        return np.where(np.isnan(value), NA_DOUBLE, value)
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1:
        return pd.array(value, "string") if all(isinstance(v, str | None) for v in value) else value
    if isinstance(value, pd.DataFrame):
        texts = {
            name: "string"
            for name, column in value.items()
            if column.dtype == object and not column.count()
        }
        return value.astype(texts) if texts else value
    return float(value) if type(value) is int and abs(value) < 2**53 else value


def r_code(value: Any) -> str:
    return node_code(to_r(for_r(value)))


def r_name(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z][\w.]*", name) else _r_text(name, "`")


def _values(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(column)
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype != object
    return column.to_numpy() if is_plain else column.to_numpy(object, na_value=None)


def _index(value: pd.DataFrame | pd.Series) -> str:
    is_default = value.index.equals(pd.RangeIndex(len(value)))
    if isinstance(index := value.index, pd.DatetimeIndex):
        return f", index=pd.to_datetime({python_code(index.astype(str).tolist())})"
    if isinstance(index, pd.PeriodIndex):
        periods = python_code(index.astype(str).tolist())
        return f", index=pd.PeriodIndex({periods}, freq={python_code(index.freqstr)})"
    return "" if is_default else f", index={python_code(value.index.tolist())}"


def _array(array: np.ndarray) -> str:
    if array.ndim > 1 and not array.size:
        return f"np.empty({array.shape})"
    values = array.astype(str).tolist() if array.dtype.kind == "M" else array.tolist()
    is_evident = array.dtype == float or (array.size and array.dtype in (bool, int))
    return f"np.array({python_code(values)}" + f', dtype="{array.dtype}"' * (not is_evident) + ")"


def _r_text(text: str, quote: str = '"') -> str:
    escaped = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    return quote + "".join(c if c.isprintable() else f"\\U{{{ord(c):x}}}" for c in escaped) + quote


def node_code(node: Node) -> str:
    classes, rest = node.attribute("class"), dict(node.attributes)
    names = rest.pop("names").elements() if "names" in rest else [""] * len(node.data)
    labels = [f"{r_name(name)} = " if name else "" for name in names]
    if node.kind == "null":
        return "NULL"
    if "pyport_formula" in classes:
        return f"as.formula({_r_text(node.data[0])})"
    if node.kind == "list":
        parts = [label + node_code(child) for label, child in zip(labels, node.data, strict=True)]
        is_frame = "data.frame" in classes
        parts += ["check.names = FALSE"] * (is_frame and any("`" in label for label in labels))
        return f"{'data.frame' if is_frame else 'list'}({', '.join(parts)})"
    if "factor" in classes:
        levels = node.attribute("levels")
        values = Node("character", [levels[at - 1] if at > 0 else None for at in node.elements()])
        ordered = ", ordered = TRUE" * ("ordered" in classes)
        return f"factor({node_code(values)}, {node_code(Node('character', levels))}{ordered})"
    if classes == ["Date"]:
        days = [
            None if day != day else str(np.datetime64(int(day), "D")) for day in node.elements()
        ]
        return f"as.Date({node_code(Node('character', days))})"
    elements = _r_elements(node)
    parts = [label + element for label, element in zip(labels, elements, strict=True)]
    code = f"c({', '.join(parts)})" if len(parts) > 1 or any(labels) else "".join(parts)
    code = code or _EMPTY.get(node.kind, "character(0)")
    if len(shape := node.attribute("dim")) == 2 and len(rest) == 1:
        return f"matrix({code}, {shape[0]}, {shape[1]})"
    more = "".join(f", {r_name(name)} = {node_code(value)}" for name, value in rest.items())
    return f"structure({code}{more})" if more else code


def _r_elements(node: Node) -> list[str]:
    if node.kind == "character":
        spelled = ["NA" if text is None else _r_text(text) for text in node.data]
    elif node.kind == "double":
        gaps = zip(node.elements(), is_na(node.data).tolist(), strict=True)
        spelled = ["NA" if gap else repr(number).removesuffix(".0") for number, gap in gaps]
        spelled = [text.replace("nan", "NaN").replace("inf", "Inf") for text in spelled]
    else:
        words = ("FALSE", "TRUE") if node.kind == "logical" else ()
        spelled = [
            "NA" if n == NA_INTEGER else words[n] if words else f"{n}L" for n in node.elements()
        ]
    return [_MISSING.get(node.kind, "NA"), *spelled[1:]] if set(spelled) == {"NA"} else spelled
