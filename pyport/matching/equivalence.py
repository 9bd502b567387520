"""Bring two values that hold the same thing in different forms into one form."""

import re
from dataclasses import replace

import numpy as np

from pyport.comparison.counterparts import in_form_of
from pyport.comparison.forms import Form, Grid, Items, Model, Opaque, Table, each_vector
from pyport.comparison.labels import canonical, match_labels, texts
from pyport.comparison.layouts.rows import LONG_TABLE, is_numbering
from pyport.comparison.paths import Path
from pyport.comparison.rules import Rules
from pyport.comparison.sides import Sides
from pyport.comparison.tables import Column, FlatTable, row_names
from pyport.matching.cells import Cells
from pyport.trace.kinds import Kind
from pyport.values import lazy_pandas as pd

_NUMBERED = re.compile(r"(\D+)(\d+)")


def in_one_form(forms: Sides[Form]) -> Sides[Form]:
    """Convert each side to the other's form where possible. Returns `forms` itself if unchanged."""
    r, python = in_form_of(forms.r, forms.python), in_form_of(forms.python, forms.r)
    return forms if r is forms.r and python is forms.python else Sides(r, python)


def with_terms_of_r(fits: Sides[Form]) -> Sides[Form] | None:
    """Give the port's unmatched terms R's labels, pairing them in the order of their estimates."""
    r, python = fits
    assert isinstance(r, Model)
    assert isinstance(python, Model)
    in_r, in_python = (fit.fields.get("coefficients") for fit in (r, python))
    if not (isinstance(in_r, Grid) and isinstance(in_python, Grid) and len(in_r.shape) == 1):
        return None
    r_labels, labels = in_r.labels[0], in_python.labels[0] if in_python.labels else None
    if in_r.shape != in_python.shape or r_labels is None:
        return None
    # A bare design matrix has its columns in any order.
    own = pd.Index([f"column {at}" for at in range(len(r_labels))]) if labels is None else labels
    if not (match := match_labels(own, r_labels)):
        return None
    renamed = np.array(texts(own), dtype=object)
    r_only, python_only = (
        sorted(set(range(len(own))) - {*paired.tolist()}, key=grid.vector.values.__getitem__)
        for paired, grid in ((match.r, in_r), (match.python, in_python))
    )
    renamed[python_only] = np.array(texts(r_labels), dtype=object)[r_only]

    def relabelled(form: Form) -> Form:
        if not (isinstance(form, Grid) and form.shape == in_r.shape):
            return form
        is_by_term = form.labels[0] is None if labels is None else labels.equals(form.labels[0])
        return replace(form, labels=(pd.Index(renamed),)) if is_by_term else form

    fields = {name: relabelled(form) for name, form in python.fields.items()}
    return Sides(r, replace(python, fields=fields))


def counted_from_one(forms: Sides[Form]) -> Sides[Form] | None:
    """Renumber the port's terms where they are R's, but counted from 0, as contrasts may be."""
    r, python = (_numbered_terms(form) for form in forms)
    stems = {stem for stem in r.keys() & python.keys() if {n + 1 for n in python[stem]} == r[stem]}
    if not (stems and any(isinstance(form, Model) for form in forms)):
        return None

    def renumbered(form: Form) -> Form:
        if isinstance(form, Model):
            fields, details = (
                {k: renumbered(v) for k, v in d.items()} for d in (form.fields, form.details)
            )
            return replace(form, fields=fields, details=details)
        found = [(_NUMBERED.fullmatch(canonical(term)), term) for term in _terms(form)]
        terms = pd.Index(
            [f"{m[1]}{int(m[2]) + 1}" if m and m[1] in stems else own for m, own in found]
        )
        if isinstance(form, Grid) and found:
            return replace(form, labels=(terms, *form.labels[1:]))
        return replace(form, rows=terms) if isinstance(form, Table) and found else form

    return Sides(forms.r, renumbered(forms.python))


def _terms(form: Form) -> list[str]:
    return row_names(form.fields.get("coefficients") if isinstance(form, Model) else form)


def _numbered_terms(form: Form) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for match in filter(None, (_NUMBERED.fullmatch(canonical(term)) for term in _terms(form))):
        found.setdefault(match[1], set()).add(int(match[2]))
    # A single one may as well be another column, as `x0` and `x1` are.
    return {stem: numbers for stem, numbers in found.items() if len(numbers) > 1}


def under_one_name(tables: Sides[FlatTable], columns: tuple[Sides[int], ...]) -> Sides[FlatTable]:
    """Rename each pair of columns to the port's name for it, or else R's."""
    names: dict[Column, str] = {}
    for at in columns:
        r, python = tables.r.values[at.r], tables.python.values[at.python]
        names[r] = names[python] = python.name or r.name or f"column {at.python + 1}"

    def renamed(table: FlatTable) -> FlatTable:
        return replace(
            table, columns=[replace(c, name=names.get(c, c.name)) for c in table.columns]
        )

    return tables.map(renamed) if names else tables


def as_held(cells: Cells) -> Form:
    """A variable's value, without its display rounding if another variable is computed from it."""
    program, variable = cells.graph.program, cells.observation
    if all(program.trace[at].kind is not Kind.ASSIGNED for at in program.readers[variable.index]):
        return variable.value
    return each_vector(variable.value, lambda vector: replace(vector, display_error=None))


def may_be_relabelled(sides: Sides[Cells], differences: set[str]) -> bool:
    """Whether to retry two tables with word labels as renamed, transposed or in long form."""
    for table in (cells.table for cells in sides):
        if table and table.length > LONG_TABLE:
            return False
        labels = [column for column in (table.labels if table else ()) if not is_numbering(column)]
        if not labels or all(k.isdecimal() for column in labels for k in column.keys[:1000]):
            return False
    # Terms in a column of words are spelled and ordered by each library, which a step may keep.
    are_steps = not any(cells.is_result for cells in sides)
    return are_steps or differences <= {"labels", "shape", "type"}


def without_lone_columns(
    frames: Sides[Table], path: Path, rules: Rules
) -> tuple[Sides[Table], Sides[list[str]]]:
    """Drop the columns that only one frame has and no rule names. Also return their names."""
    match = match_labels(frames.python.names, frames.r.names)
    if match is None or not match.python.size:
        return frames, Sides([], [])
    lone = Sides(match.r_only, match.python_only).map(
        lambda labels: [label for label in labels if not rules.has(path.item(label))]
    )
    return Sides(*map(_without, frames, lone)), lone


def _without(table: Table, labels: list[str]) -> Table:
    assert table.names is not None
    kept = [at for at, label in enumerate(texts(table.names)) if label not in labels]
    return replace(table, columns=[table.columns[at] for at in kept], names=table.names.take(kept))


def are_other_things(forms: Sides[Form]) -> bool:
    """Whether the two are unlike objects of their libraries, which can't be compared directly."""
    r, python = forms
    if isinstance(python, Opaque) or isinstance(r, Opaque):
        return True
    if isinstance(python, Model) or isinstance(r, Model):
        return type(python) is not type(r)
    by_library = forms.map(lambda form: isinstance(form, Items) and bool(form.library_object))
    if not any(by_library):
        return False
    if isinstance(python, Items) and isinstance(r, Grid):
        # scipy's interval, with its two named ends, is R's plain vector of two.
        return r.shape != (len(python.children),) or r.labels[0] is not None
    if not (isinstance(python, Items) and isinstance(r, Items)):
        return True
    if python.names is None or r.names is None:
        return python.names is not r.names
    match = match_labels(python.names, r.names)
    # A user's dict that shares names with R's object is meant as its port, and must be whole.
    return bool(match and not match.complete and (by_library.python or not match.python.size))
