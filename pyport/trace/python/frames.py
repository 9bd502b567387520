"""Snapshots of polars's and Arrow's frames. They are read as forms once the program has ended."""

from dataclasses import dataclass
from typing import Any

from pyport.trace.kinds import sampled_rows

_CLASSES = {
    "polars": {"DataFrame", "LazyFrame", "Series"},
    "pyarrow": {"Table", "ChunkedArray", "Array"},
}


@dataclass(frozen=True)
class Lazy:
    """A query that has yet to be run."""

    frame: Any
    whole: bool


@dataclass(frozen=True)
class Sample:
    """Evenly spaced rows of each column, and then its total."""

    columns: dict[str, list[Any]]


def is_frame(value: Any) -> bool:
    names = _CLASSES.get(str(type(value).__module__).partition(".")[0], set())
    return bool(names) and any(kind.__name__ in names for kind in type(value).__mro__)


def is_lazy(value: Any) -> bool:
    return is_frame(value) and hasattr(type(value), "collect")


def calls_python(query: Lazy) -> bool:
    """Whether a query calls Python code, whose effects running it again would repeat."""
    plan = query.frame.explain(optimized=False)
    return any(mark in plan for mark in ("python_udf", "OPAQUE_PYTHON", ".map", "PYTHON SCAN"))


def clone(value: Any) -> Any:
    """A cheap copy that shares the data, which neither library changes in place."""
    return value.clone() if hasattr(value, "clone") else value


def sample(value: Any) -> Sample | list[Any]:
    import narwhals

    rows = [*sampled_rows(len(value)), len(value) - 1]

    def thinned(column: Any) -> list[Any]:
        kept = column[rows].to_list()
        if not (column.dtype.is_numeric() or column.dtype == narwhals.Boolean):
            return kept
        numbers = column.cast(narwhals.Float64)
        total = numbers.filter(~numbers.is_nan()).sum()
        return [float("nan" if number is None else number) for number in (*kept[:-1], total)]

    frame = narwhals.from_native(value, eager_only=True, allow_series=True)
    if isinstance(frame, narwhals.Series):
        return thinned(frame)
    return Sample({name: thinned(frame[name]) for name in frame.columns})
