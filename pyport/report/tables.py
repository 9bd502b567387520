"""Two tables, vectors or fits that differ, row against row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from pyport.comparison import keys, models
from pyport.comparison.forms import Form, Grid, Model, Table, describe
from pyport.comparison.labels import match_labels, texts
from pyport.comparison.mismatch import Alignment, Mismatch
from pyport.comparison.result import count_of
from pyport.comparison.tables import Column
from pyport.matching.findings import Finding
from pyport.report.excerpts import DIGITS, excerpt, spelled
from pyport.values.vectors import Vector, is_default_index

_MOST_TABLES, _MOST_COLUMNS, _MOST_TERMS = 4, 12, 30
# A table that has no more rows is shown whole. Of a longer one, so many of each kind that differs.
_FEW_ROWS, _MOST_WRONG = 25, 10
_KEY_DIGITS = 16  # a key is shown whole


@dataclass(frozen=True)
class Cell:
    """One cell on both sides. A side that lacks the row or the column has None."""

    r: str | None
    python: str | None
    differs: bool


@dataclass(frozen=True)
class TableRow:
    keys: tuple[str, ...]
    cells: tuple[Cell, ...]
    only_in: str = ""


@dataclass(frozen=True)
class TableDiff:
    path: str
    summary: str
    key_names: tuple[str, ...]
    names: tuple[str, ...]
    rows: tuple[TableRow, ...]


@dataclass(frozen=True)
class Term:
    """Each side's estimate and standard error."""

    name: str
    r: tuple[float, float]
    python: tuple[float, float]


@dataclass(frozen=True)
class Contrast:
    """What there is to show of one result's two values. `excerpts` are R's and Python's."""

    tables: tuple[TableDiff, ...]
    terms: tuple[Term, ...]
    excerpts: tuple[str, str] | None


def contrast_of(finding: Finding) -> Contrast:
    assert finding.r
    assert finding.python
    r, python = finding.r.value, finding.python.value
    terms = tuple(islice(_terms(r, python), _MOST_TERMS))
    told = {("coefficients",), ("std_errors",), ("fitted_values",)} if terms else set()
    mismatches = [mismatch for mismatch in finding.mismatches if mismatch.path.keys not in told]
    tables = tuple(islice(_tables(mismatches, r, python), _MOST_TABLES))
    return Contrast(tables, terms, None if tables or terms else (excerpt(r), excerpt(python)))


def _tables(mismatches: Sequence[Mismatch], r: Form, python: Form) -> Iterator[TableDiff]:
    within = {m.path.keys for m in mismatches if isinstance(m.python, Table) and m.alignment}
    for mismatch in mismatches:
        is_column = isinstance(mismatch.python, Grid) and mismatch.path.keys[:-1] in within
        if not (found := mismatch.alignment) or (is_column and mismatch.path.keys):
            continue
        if max(_size(side) for side in (mismatch.python, mismatch.r)) > (1, 1):
            own = _keys_of_column(mismatch, r, python)
            yield _table(mismatch, found, (own, own) if own else _row_keys(mismatch, found))


def _keys_of_column(mismatch: Mismatch, r: Form, python: Form) -> keys.Keys:
    """The keys of its table, for a column that stands alone since its difference is known."""
    column = mismatch.python
    if not (isinstance(r, Table) and isinstance(python, Table) and isinstance(column, Grid)):
        return []
    if len(mismatch.path.keys) != 1 or len(column.shape) != 1 or keys.index_keys(python):
        return []
    names = match_labels(python.names, r.names)
    in_order = np.arange(min(len(python.columns), len(r.columns)))
    paired = (names.python, names.r) if names else (in_order, in_order)
    if not (keyed := keys.paired_by_key(python, r, paired)):
        return []
    # Where the rows were aligned, its labels say which of the table's each one is.
    labels, rows = column.labels[0], np.arange(column.shape[0])
    if labels is not None and python.rows is not None and not python.rows.is_unique:
        return []
    if labels is not None:
        rows = labels.to_numpy() if python.rows is None else python.rows.get_indexer(labels)
    return [(name, vector.rearranged(lambda array: array[rows])) for name, vector in keyed.keys[0]]


def _size(form: Grid | Table) -> tuple[int, int]:
    if isinstance(form, Table):
        return form.length, len(form.columns)
    return form.shape[0], form.shape[1] if len(form.shape) > 1 else 1


# A row or a column: its place in Python's and in R's, and its number among those that are paired.
Place = tuple[int | None, int | None, int | None]


def _table(
    mismatch: Mismatch, found: Alignment, row_keys: tuple[keys.Keys, keys.Keys]
) -> TableDiff:
    sides = mismatch.python, mismatch.r
    lone_rows, lone_columns = (
        [np.setdiff1d(np.arange(_size(s)[axis]), at) for s, at in zip(sides, paired, strict=True)]
        for axis, paired in enumerate((found.rows, found.columns))
    )
    wrong_rows = np.unique(np.concatenate([np.empty(0, np.intp), *found.wrong.values()]))
    is_short = found.rows[0].size + sum(map(len, lone_rows)) <= _FEW_ROWS
    most = _FEW_ROWS if is_short else _MOST_WRONG
    numbers = np.arange(found.rows[0].size) if is_short else _worst_rows(sides, found, wrong_rows)
    # A table that differs only in its columns still has something to show of them.
    numbers = numbers if numbers.size else np.arange(min(found.rows[0].size, 3))
    rows = _places(found.rows, numbers.tolist(), lone_rows, most)
    key_names = tuple(name for name, _ in row_keys[0] or row_keys[1])
    names = [_column_names(side) for side in sides]
    paired = [
        number
        for number, at in enumerate(found.columns[0].tolist())
        if number in found.wrong or not (names[0][at] and names[0][at] in key_names)
    ]
    kept = sorted(sorted(paired, key=lambda number: number not in found.wrong)[:_MOST_COLUMNS])
    columns = _places(found.columns, kept, lone_columns, _MOST_COLUMNS // 2)
    marked = {n: set(numbers[np.isin(numbers, found.wrong.get(n, ()))].tolist()) for n in kept}

    def cell(row: Place, column: Place) -> Cell:
        spellers = [_speller(s, row[side], column[side]) for side, s in enumerate(sides)]
        is_lone = row[2] is None or column[2] is None
        differs = is_lone or row[2] in marked[column[2] or 0]
        for digits in range(DIGITS, 18 if differs and not is_lone else DIGITS + 1):
            python, r = (spell(digits) if spell else None for spell in spellers)
            if python != r:
                break
        return Cell(r, python, differs)

    def table_row(row: Place) -> TableRow:
        side = int(row[0] is None)
        at = row[side] or 0
        labels = tuple(spelled(Column("", vector), at, _KEY_DIGITS) for _, vector in row_keys[side])
        only_in = "" if row[2] is not None else ("Python", "R")[side]
        cells = tuple(cell(row, column) for column in columns)
        blank = (str(at + 1), *[""] * (len(key_names) - 1))
        return TableRow(labels if len(labels) == len(blank) else blank, cells, only_in)

    counts = [f"{wrong_rows.size:,} of {count_of(found.rows[0].size, 'paired row')} differ"]
    counts += [
        f"{count_of(lone[side].size, noun)} only in {language}"
        for noun, lone in (("row", lone_rows), ("column", lone_columns))
        for side, language in ((1, "R"), (0, "Python"))
        if lone[side].size
    ]
    shown = "" if is_short else f" {count_of(len(rows), 'row')} shown, with the worst."
    hidden = len(paired) - len(kept)
    return TableDiff(
        mismatch.path.code,
        f"{'; '.join(counts)}.{shown}" + f" {count_of(hidden, 'column')} not shown." * bool(hidden),
        key_names or ("row, from 1",),
        tuple(names[c[0] is None][c[c[0] is None] or 0] for c in columns),
        tuple(map(table_row, rows)),
    )


def _worst_rows(sides: Sequence[Grid | Table], found: Alignment, wrong: np.ndarray) -> np.ndarray:
    """Pick the worst rows: half by absolute difference, and half by relative difference."""
    sizes = np.zeros((2, wrong.size))
    for number, rows in found.wrong.items():
        columns = [_column(s, at[number]) for s, at in zip(sides, found.columns, strict=True)]
        own = [c.taken(at[rows]) for c, at in zip(columns, found.rows, strict=True) if c]
        gaps = np.full((2, rows.size), np.inf)
        if len(own) == 2 and all(column.is_number for column in own):
            with np.errstate(all="ignore"):
                gap = np.abs(own[0].numbers - own[1].numbers)
                gaps = np.nan_to_num([gap, gap / np.abs(own[1].numbers)], nan=np.inf)
        at = wrong.searchsorted(rows)
        sizes[:, at] = np.maximum(sizes[:, at], gaps)
    ranked = np.argsort(-sizes, axis=1, kind="stable")[:, :_MOST_WRONG].T.ravel()
    return np.sort(wrong[[*dict.fromkeys(ranked.tolist())][:_MOST_WRONG]])


def _places(
    paired: Sequence[np.ndarray], numbers: list[int], lone: Sequence[np.ndarray], most: int
) -> list[Place]:
    places: list[Place] = [(int(paired[0][n]), int(paired[1][n]), n) for n in numbers]
    places += [(None, at, None) for at in lone[1][:most].tolist()]
    return places + [(at, None, None) for at in lone[0][:most].tolist()]


def _row_keys(mismatch: Mismatch, found: Alignment) -> tuple[keys.Keys, keys.Keys]:
    """The row keys of Python and R: row names, or else the columns that tell rows apart."""
    python, r = mismatch.python, mismatch.r
    own = _labels(python), _labels(r)
    if not any(own) and isinstance(python, Table) and isinstance(r, Table):
        keyed = keys.paired_by_key(python, r, found.columns)
        return keyed.keys if keyed else own
    return own


def _labels(form: Grid | Table) -> keys.Keys:
    if isinstance(form, Table) and (named := keys.index_keys(form)):
        return named
    labels = form.rows if isinstance(form, Table) else form.labels[0]
    if labels is None or is_default_index(labels):
        return []
    levels = map(labels.get_level_values, range(labels.nlevels))
    return [(str(level.name or ""), Vector("text", level.to_numpy(object))) for level in levels]


def _column_names(form: Grid | Table) -> list[str]:
    labels = form.names if isinstance(form, Table) else (*form.labels, None)[1]
    width = _size(form)[1]
    if labels is None or is_default_index(labels):
        return ["value"] if width == 1 else [f"column {at + 1}" for at in range(width)]
    return texts(labels)


def _speller(form: Grid | Table, row: int | None, at: int | None) -> Callable[[int], str] | None:
    if row is None or at is None:
        return None
    if column := _column(form, at):
        return partial(spelled, column, row)
    part = form.columns[at] if isinstance(form, Table) else form
    text = describe(part) if isinstance(part, Grid) else excerpt(part.children[row])
    return lambda _: text.partition("\n")[0]


def _column(form: Grid | Table, at: int) -> Column | None:
    """One column of a table or matrix. None if it holds lists or matrices."""
    part = form.columns[at] if isinstance(form, Table) else form
    if isinstance(form, Grid) and len(form.shape) == 2:
        return Column("", form.vector.rearranged(lambda array: array[:, at]))
    return Column("", part.vector) if isinstance(part, Grid) and len(part.shape) == 1 else None


def _terms(r: Form, python: Form) -> Iterator[Term]:
    """Yield the terms that two fits share, if both have standard errors."""
    sides = []
    for form in (models.table_as_fit(r, python), models.table_as_fit(python, r)):
        fields = form.fields if isinstance(form, Model) else {}
        estimates, errors = fields.get("coefficients"), fields.get("std_errors")
        if not (isinstance(estimates, Grid) and isinstance(errors, Grid)):
            return
        kinds = {estimates.vector.kind, errors.vector.kind}
        if len(estimates.shape) != 1 or estimates.shape != errors.shape or kinds != {"double"}:
            return
        numbers = np.column_stack([estimates.vector.values, errors.vector.values])
        sides.append((estimates.labels[0], numbers))
    (r_labels, r_part), (labels, in_python) = sides
    match = match_labels(labels, r_labels)
    if match is None and len(r_part) != len(in_python):
        return
    names = [f"term {at + 1}" for at in range(len(r_part))] if r_labels is None else texts(r_labels)
    in_order = range(len(r_part))
    for in_r, at in zip(*((match.r, match.python) if match else (in_order,) * 2), strict=True):
        if np.isfinite([r_part[in_r], in_python[at]]).all():
            yield Term(names[in_r], tuple(r_part[in_r].tolist()), tuple(in_python[at].tolist()))
