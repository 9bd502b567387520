"""Find the columns that tell a table's rows apart, and pair two tables' rows by them."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from pyport.comparison.elements import check_elements, comparable
from pyport.comparison.forms import Grid, Labels, Table
from pyport.comparison.labels import texts
from pyport.comparison.reshaping import plain_values
from pyport.comparison.result import count_of
from pyport.comparison.tolerance import Tolerance
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector, is_counter, label_text

_MOST_KEYS = 6
_ROWS_SHOWN = 3
_LONG = 5000
_FEW_VALUES = 1024  # pandas would start with a table for all rows, which no cache holds

# For each key, its name and its values.
Keys = list[tuple[str, Vector]]


@dataclass(frozen=True)
class Keyed:
    """Each pair is Python's and R's. `rows` are those that go together, in Python's order."""

    keys: tuple[Keys, Keys]
    rows: tuple[np.ndarray, np.ndarray]
    lone: tuple[np.ndarray, np.ndarray]

    @property
    def is_complete(self) -> bool:
        return not (self.lone[0].size or self.lone[1].size)


def paired_by_key(python: Table, r: Table, columns: tuple[np.ndarray, np.ndarray]) -> Keyed | None:
    """Keys are the first exact columns, text before numbers, that tell one side's rows apart."""
    keys: tuple[Keys, Keys] = [], []
    codes, count, most = np.zeros(python.length + r.length, np.int64), 1, 1
    for name, in_python, in_r in _candidates(python, r, columns):
        own, size = _codes(in_python, in_r)
        if not _is_mostly_shared(own, size, python.length):
            continue
        joined, joint_count = codes * size + own, count * size
        if joint_count > 2 * codes.size:
            joined, distinct = pd.factorize(joined)
            joint_count = len(distinct)
        sides = joined[: python.length], joined[python.length :]
        repeats = [np.bincount(side) for side in sides]
        # A column that only tells Python's rows from R's is one that differs, and no key.
        if (groups := max(map(np.count_nonzero, repeats))) > most:
            codes, count, most = joined, joint_count, int(groups)
            keys[0].append((name, in_python))
            keys[1].append((name, in_r))
            if any(side.max() == 1 for side in repeats):
                is_shared = _is_mostly_shared(codes, count, python.length)
                return _paired(keys, *sides, count) if is_shared else None
        if len(keys[0]) == _MOST_KEYS:
            break
    return None


def without_text_keys(python: Table, r: Table, keyed: Keyed) -> tuple[Table, Table]:
    """Rows that pair by a key agree in it, and text is slow to move and to compare again."""
    pairs = zip(*keyed.keys, strict=True)
    plain = {id(v) for (_, a), (_, b) in pairs if a.kind == b.kind == "text" for v in (a, b)}

    def blanked(table: Table) -> Table:
        zeros = Grid(Vector("logical", np.zeros(table.length, bool)), (None,))
        columns = [
            zeros if isinstance(c, Grid) and id(c.vector) in plain else c for c in table.columns
        ]
        return replace(table, columns=columns)

    return blanked(python), blanked(r)


def are_in_place(python: Table, r: Table, columns: tuple[np.ndarray, np.ndarray]) -> bool:
    """Whether two tables of one length agree, row by row, in all columns that may be keys."""
    pairs = (comparable(in_python, in_r) for _, in_python, in_r in _candidates(python, r, columns))
    return all(not pair or not check_elements(*pair, Tolerance()).wrong.size for pair in pairs)


def are_numbered_alike(python: Labels, r: Labels) -> bool:
    """Whether rows have the same numbers, counted from 0 and from 1, as after the same filter.

    Only for long tables, where spelling each label is slow and the numbers cannot be years.
    """
    if python is None or r is None or len(r) < _LONG:
        return False
    return is_counter(python) and is_counter(r) and np.array_equal(python.to_numpy() + 1, r)


def index_keys(table: Table) -> Keys:
    if table.keys is not None:
        return table.keys
    rows = table.rows
    if rows is None or not all(rows.names):
        return []
    return [
        (str(name), Vector("text", rows.get_level_values(level).to_numpy(dtype=object)))
        for level, name in enumerate(rows.names)
    ]


def row_words(keys: Keys, row: int) -> str:
    """Such as "site = B, week = 7"."""
    words = ((name, _spelled(vector, row)) for name, vector in keys)
    return ", ".join(f"{name} = {value}" if name else value for name, value in words)


def lone_rows(table: Table, keys: Keys, rows: np.ndarray, side: str) -> str:
    """By what they all have in common, if anything, and otherwise the first few."""
    common = [(name, vector) for name, vector in keys if _is_constant(vector, rows)]
    if not common and table.names is not None:
        named = zip(texts(table.names), table.columns, strict=True)
        others = ((n, c.vector) for n, c in named if isinstance(c, Grid) and len(c.shape) == 1)
        common = [*islice(((n, own) for n, own in others if _sets_apart(own, rows)), 1)]
    shown = [row_words(common or keys, row) for row in rows[: 1 if common else _ROWS_SHOWN]]
    more = "; ..." * (not common and rows.size > _ROWS_SHOWN)
    return f"{count_of(rows.size, 'row')} only in {side} ({'; '.join(shown)}{more})"


def _is_constant(vector: Vector, rows: np.ndarray) -> bool:
    return len(pd.unique(plain_values(vector.rearranged(lambda array: array[rows])))) == 1


def _sets_apart(vector: Vector, rows: np.ndarray) -> bool:
    """Whether these rows have one value, which no other row has."""
    if not _is_constant(vector, rows):
        return False
    codes, _ = pd.factorize(plain_values(vector))
    return bool((codes == codes[rows[0]]).sum() == rows.size)


def _candidates(
    python: Table, r: Table, columns: tuple[np.ndarray, np.ndarray]
) -> list[tuple[str, Vector, Vector]]:
    if not (python.length and r.length) or python.names is None:
        return []
    found, names = [], texts(python.names)
    for python_at, r_at in zip(*map(np.ndarray.tolist, columns), strict=True):
        a, b = python.columns[python_at], r.columns[r_at]
        if isinstance(a, Grid) and isinstance(b, Grid) and _is_exact(a) and _is_exact(b):
            found.append((names[python_at], a.vector, b.vector))
    # A first column is a key whatever its kind, and a later one of numbers more often a count.
    first = [key for key in found[:1] if key[0] == names[0]]
    return first + sorted(found[len(first) :], key=lambda key: key[1].kind in ("integer", "double"))


def _is_exact(column: Grid) -> bool:
    if (vector := column.vector).kind != "double" or len(column.shape) != 1:
        return vector.kind not in ("complex", "duration") and len(column.shape) == 1
    return not any((np.floor(part) < part).any() for part in (vector.values[:100], vector.values))


def _codes(python: Vector, r: Vector) -> tuple[np.ndarray, int]:
    """A number for each value of Python's and then R's, the same for equal values."""
    if len(kinds := {python.kind, r.kind}) > 1 and kinds != {"integer", "double"}:
        sizes = python.values.size, r.values.size
        if (
            not (pair := comparable(python, r))
            or (pair[0].values.size, pair[1].values.size) != sizes
        ):
            return np.repeat([0, 1], sizes), 2
        python, r = pair
    values = np.concatenate([plain_values(python), plain_values(r)])
    codes, distinct = pd.factorize(values, size_hint=_FEW_VALUES)
    return np.where(codes < 0, len(distinct), codes), len(distinct) + int((codes < 0).any())


def _is_mostly_shared(codes: np.ndarray, count: int, python_length: int) -> bool:
    held = [np.bincount(side, minlength=count) > 0 for side in np.split(codes, [python_length])]
    return bool(2 * (held[0] & held[1]).sum() >= min(held[0].sum(), held[1].sum()))


def _paired(keys: tuple[Keys, Keys], python: np.ndarray, r: np.ndarray, count: int) -> Keyed:
    """A repeated key pairs once, and its other rows are left over."""
    first = [np.full(count, -1), np.full(count, -1)]
    for places, codes in zip(first, (python, r), strict=True):
        places[codes[::-1]] = np.arange(codes.size)[::-1]
    is_paired = (first[0][python] == np.arange(python.size)) & (first[1][python] >= 0)
    rows = np.flatnonzero(is_paired), first[1][python[is_paired]]
    is_left = np.ones(r.size, bool)
    is_left[rows[1]] = False
    return Keyed(keys, rows, (np.flatnonzero(~is_paired), np.flatnonzero(is_left)))


def _spelled(vector: Vector, row: int) -> str:
    (value,) = plain_values(vector.rearranged(lambda array: array[row : row + 1]))
    if vector.kind == "logical":
        return "NA" if value != value else label_text(bool(value))
    return label_text(pd.Timestamp(value) if vector.kind == "time" else value)
