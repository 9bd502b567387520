"""The right values in the wrong places."""

from dataclasses import replace

import numpy as np

from pyport.comparison import elements, normalising
from pyport.comparison.forms import Grid, Table
from pyport.comparison.labels import match_labels
from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.evidence import PRECISION, Evidence, is_whole, same, values_of

_POSITIONS = {"which", "which.max", "which.min", "order", "match", "max.col", "findInterval"}
_POSITIONS |= {"seq_along", "seq_len", "regexpr", "grep", "Position", "arrayInd", "row_number"}
_POSITIONS |= {"argmax", "argmin", "argsort", "nanargmax", "nanargmin", "idxmax", "idxmin"}
_POSITIONS |= {"nonzero", "flatnonzero", "argwhere", "index", "get_loc", "searchsorted", "find"}
_POSITIONS |= {"digitize", "codes", "factorize", "arange", "enumerate", "cumcount", "ngroup"}
_POSITIONS |= {"labels_", "unravel_index", "rank", "range", "LabelEncoder"}
_REFILLS = {"reshape", "ravel", "flatten"}


def zero_based(e: Evidence) -> str | None:
    # Between scripts we can tell a position from a count that happens to be one short.
    if not e.paired or (e.between_scripts and not e.uses(*_POSITIONS)):
        return None
    present = ~np.isnan(e.r)
    p, r = e.p[present], e.r[present]
    if r.size and is_whole(r) and 1 <= r.min() <= r.max() < 2**31 and (p == r - 1).all():
        return "Python is 1 lower: it counts positions from 0, R from 1. Add 1."
    return None


def fill_order(e: Evidence) -> str | None:
    if not e.aligned or same(e.p, e.r):
        return None
    refilled = e.uses(*_REFILLS) or e.uses("matrix", "array")
    if e.p.ndim > 1:
        # A square matrix filled by row is also the transpose: only the code can tell them apart.
        holds = (refilled or not same(e.p.T, e.r)) and (
            same(e.p.ravel(), e.r.ravel("F")) or same(e.p.ravel("F"), e.r.ravel())
        )
    else:
        heights = [rows for rows in range(2, min(e.p.size, 1000)) if e.p.size % rows == 0]
        holds = e.uses(*_REFILLS) and any(
            same(e.p.reshape(rows, -1).ravel("F"), e.r) for rows in heights
        )
    return 'Python goes row by row, R column by column. Pass order="F".' if holds else None


def transposed(e: Evidence) -> str | None:
    if not e.grids or e.p.ndim != 2 or (e.aligned and same(e.p, e.r)):
        return None
    python, r = e.grids
    turned = replace(
        python, vector=python.vector.rearranged(np.transpose), labels=python.labels[::-1]
    )
    again = Evidence(turned, r, None)
    if again.aligned and same(again.p, again.r):
        return "Rows and columns are swapped. Transpose it with .T."
    return None


def order(e: Evidence) -> str | None:
    python, r = e.forms
    if isinstance(python, Table) and isinstance(r, Table):
        holds = _same_rows(python, r)
    elif isinstance(python, Grid) and isinstance(r, Grid) and e.aligned and e.p.ndim in (1, 2):
        if e.numeric and e.p.ndim == 2 and same(np.sort(e.p, 1), np.sort(e.r, 1)):
            return None if same(e.p, e.r) else "The columns are in another order. Reorder them."
        # Sorting is slow, and most values that differ have another total.
        if e.numeric and abs(np.nansum(e.p) - np.nansum(e.r)) > PRECISION * np.nansum(abs(e.r)):
            return None
        holds = not same(e.p, e.r) and same(e.p[normalising.grid_order(python)], _sorted(r))
        holds = holds and not (_is_shifted(e) or _are_ranks(e))
    else:
        holds = False
    text = (
        f"The same values in another order. Sort both alike, or use {e.option('unordered_rows')}."
    )
    return text if holds else None


def _is_shifted(e: Evidence) -> bool:
    """Whether only the gaps have moved, as a lag or another window moves them."""
    return e.numeric and e.p.ndim == 1 and same(e.p[~np.isnan(e.p)], e.r[~np.isnan(e.r)])


def _are_ranks(e: Evidence) -> bool:
    """Any two rankings hold the same numbers, however they were made."""
    is_ranked = e.numeric and e.p.ndim == 1 and e.uses("rank", "order", "argsort", "rankdata")
    return is_ranked and np.array_equal(np.sort(e.r), np.arange(1, e.r.size + 1))


def _sorted(r: Grid) -> np.ndarray:
    return values_of(r)[normalising.grid_order(r)]


def _same_rows(python: Table, r: Table) -> bool:
    if (python.length, len(python.columns)) != (r.length, len(r.columns)):
        return False
    match = match_labels(python.names, r.names)
    if normalising.named_rows(python, r) or (match and not match.complete):
        return False
    places = (match.python, match.r) if match else (np.arange(len(r.columns)),) * 2
    rows = normalising.table_order(python, places[0]), normalising.table_order(r, places[1])
    for in_python, in_r in zip(*places, strict=True):
        a, b = python.columns[in_python], r.columns[in_r]
        if not (isinstance(a, Grid) and isinstance(b, Grid)):
            return False
        pair = elements.comparable(a.taken(rows[0], 0).vector, b.taken(rows[1], 0).vector)
        if not pair or elements.check_elements(*pair, Tolerance(PRECISION)).wrong.size:
            return False
    return not np.array_equal(*rows)
