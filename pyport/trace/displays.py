"""The results in one shown value, for values that hold several or hold them as text."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyport.comparison.forms import RENDERING, Form, Grid, Items, Opaque, Table
from pyport.comparison.labels import texts
from pyport.comparison.reshaping import plain_values
from pyport.sources.site import Syntax
from pyport.trace.kinds import Role
from pyport.values import lazy_pandas as pd
from pyport.values.text import numbers_in
from pyport.values.vectors import Vector

# These describe how data is stored, which is each language's own affair.
_STRUCTURE = frozenset({"str", "glimpse", "info", "dtypes", "dtype", "columns", "class", "type"})
_STRUCTURE |= {"typeof", "colnames", "sessionInfo", "version", "__version__", "getwd", "ls"}
UPKEEP = frozenset({"dev.off", "file.remove", "dir.create", "file.copy", "setwd", "require"})
_STRUCTURE |= {*UPKEEP, "data"}
_NO_RESULT = re.compile(
    r"nothing|an R (gg|patchwork|trellis|function)|a Python (function|Axes|Figure)"
)
_SUMMARY_CELL = re.compile(r"\s*(Min\.|1st Qu\.|Median|Mean|3rd Qu\.|Max\.)\s*:(.*)")
_GAPS = {"", "NA", "NaN", "nan", "<NA>", "None"}
_MOST_PARTS = 200


def is_text(form: Form) -> bool:
    if isinstance(form, Items):
        return bool(form.children) and form.names is None and all(map(is_text, form.children))
    return isinstance(form, Grid) and form.vector.kind == "text" and len(form.shape) < 2


def strings_of(form: Form) -> list[str]:
    if isinstance(form, Items):
        return [string for child in form.children for string in strings_of(child)]
    assert isinstance(form, Grid)
    return [string or "" for string in plain_values(form.vector).ravel().tolist()]


def displayed_parts(form: Form, syntax: Syntax) -> Iterator[tuple[str, Form, Role]]:
    """Yield each result in a shown value, with its label and role.

    A count of columns is no result, since ports keep working columns.
    """
    if form is None or (isinstance(form, Opaque) and _NO_RESULT.match(form.description)):
        return
    if asks_for_structure(syntax) and not _has_fractions(form):
        return
    if isinstance(form, Grid) and form.shape == (2,) and re.search(r"^dim\(|\.shape$", syntax.text):
        yield "rows", _element(form, 0), Role.VALUE
        yield "columns", _element(form, 1), Role.COUNTER
    elif re.search(r"^ncol\(|\.shape\[1\]$", syntax.text):
        yield "", form, Role.COUNTER
    elif isinstance(form, Items) and _is_bundle(form):
        labels = [""] * len(form.children) if form.names is None else texts(form.names)
        for label, child in zip(labels, form.children[:_MOST_PARTS], strict=False):
            for inner, part, role in displayed_parts(child, Syntax()):
                yield ".".join(filter(None, [label, inner])), part, role
    else:
        yield "", as_numbers(form), Role.VALUE


def asks_for_structure(syntax: Syntax) -> bool:
    is_called = _STRUCTURE & (syntax.words - {"str", "columns", "dtype", "type", "data", "class"})
    spelled = r"^(names|class|str|type|data)\(|\.(columns|dtype)\b(?!=)"
    return bool(is_called or re.search(spelled, syntax.text))


def _has_fractions(form: Form) -> bool:
    return isinstance(form, Table) or (isinstance(form, Grid) and form.vector.kind == "double")


def _element(grid: Grid, position: int) -> Grid:
    return Grid(grid.vector.rearranged(lambda array: array[position, ...]), ())


def _is_bundle(items: Items) -> bool:
    """Whether it is several results, and not a vector, a table or a library's own object."""
    children = items.children
    if items.library_object:
        return items.library_object in ("an R summary.aov", "an R eigen", "an R by", RENDERING)
    if all(isinstance(child, Grid) and child.vector.values.size == 1 for child in children):
        return (
            len({child.vector.kind == "text" for child in children if isinstance(child, Grid)}) > 1
        )
    if len(children) > 1 and all(isinstance(child, Items) for child in children):
        cells = [cell for child in children if isinstance(child, Items) for cell in child.children]
        return not all(isinstance(cell, Grid) and cell.vector.values.size == 1 for cell in cells)
    shapes = {child.shape if isinstance(child, Grid) else None for child in children}
    return (
        len(children) < 2 or len(shapes) > 1 or None in shapes or len(next(iter(shapes)) or ()) > 1
    )


def as_numbers(form: Form, is_formatted: bool = False) -> Form:
    """Parse numbers that were formatted as text, with the margin of their rounding."""
    if isinstance(form, Table):
        return replace(form, columns=[as_numbers(column) for column in form.columns])  # type: ignore[misc]
    if not (
        isinstance(form, Grid) and form.vector.kind == "text" and form.vector.values.size < 1e5
    ):
        return form
    strings = strings_of(form)
    if len(form.shape) == 2 and strings and any(map(_SUMMARY_CELL.match, strings[: form.shape[1]])):
        return _summary_table(form)
    vector = parsed(strings)
    if vector is None and len(form.shape) == 2 and form.labels[1] is not None:
        return _by_columns(form)
    is_formatted |= any(re.search(r"\d[.,]\d|%", string) for string in strings)
    if vector is None or not (is_formatted or len(form.shape) == 2):
        return form
    return replace(form, vector=vector.rearranged(lambda array: array.reshape(form.shape)))


def _by_columns(matrix: Grid) -> Form:
    """Take apart a matrix in which cbind() has made text of whole columns of numbers."""
    columns = [matrix.taken(np.array([at]), 1).vector for at in range(matrix.shape[1])]
    words = [Grid(own.rearranged(np.ravel), (None,)) for own in columns]
    found = [(parsed(strings_of(own)), own) for own in words]
    if all(numbers is None for numbers, _ in found):
        return matrix
    grids = (own if numbers is None else Grid(_counted(numbers), (None,)) for numbers, own in found)
    return Table([*grids], matrix.labels[1], matrix.labels[0], matrix.shape[0])


def _counted(numbers: Vector) -> Vector:
    """Take a column of whole numbers to be exact."""
    return numbers if np.nan_to_num(numbers.values % 1).any() else Vector("double", numbers.values)


def parsed(strings: list[str]) -> Vector | None:
    values, errors = np.full(len(strings), np.nan), np.zeros(len(strings))
    for at, string in enumerate(strings):
        if (bare := string.strip().lstrip("+$£€")) not in _GAPS:
            numbers = numbers_in(bare)
            if len(numbers) != 1 or numbers[0].text != bare:
                return None
            values[at], errors[at] = numbers[0].value, numbers[0].error
    return Vector("double", values, display_error=errors, percent="%" in "".join(strings))


def _summary_table(grid: Grid) -> Form:
    """Parse R's summary of a data frame, whose cells read like "Mean   :3.057"."""
    names, columns = [], list[Grid | Items]()
    cells = plain_values(grid.vector)
    for at, name in enumerate([] if grid.labels[1] is None else texts(grid.labels[1])):
        found = [_SUMMARY_CELL.match(cell or "") for cell in cells[:6, at]]
        if all(found) and (vector := parsed([match[2] for match in found if match])):
            # They are cut to four digits, and then written with as many as the smallest needs.
            with np.errstate(all="ignore"):
                fourth = np.nan_to_num(10.0 ** (np.floor(np.log10(np.abs(vector.values))) - 3) / 2)
            names.append(name.strip())
            columns.append(
                Grid(replace(vector, display_error=vector.display_error + fourth), (None,))
            )
    rows = pd.Index(["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."])
    return Table(columns, pd.Index(names), rows, 6) if columns else Opaque("a summary")
