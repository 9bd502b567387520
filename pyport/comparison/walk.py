"""Walk two forms together: type first, then shape, then labels, then contents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from pyport.comparison import elements, keys, models, normalising
from pyport.comparison.essentials import essential_fields
from pyport.comparison.figures.model import Figure
from pyport.comparison.figures.panels import compare_figures
from pyport.comparison.forms import TEST, Form, Grid, Items, Model, Opaque, Table, describe
from pyport.comparison.known import excess, measured
from pyport.comparison.labels import Match, match_labels, same_levels
from pyport.comparison.mismatch import Alignment, Mismatch, Paired, grid_alignment
from pyport.comparison.paths import Path, element_path
from pyport.comparison.reshaping import same_container, table_rows
from pyport.comparison.result import ALL_DIGITS, Difference, KnownDifference, Result
from pyport.comparison.rules import Rules
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import NUMBERS, Vector

_LABELS_SHOWN = 8


def _kind_of(form: Form) -> object:
    """Whatever its length, if that is more than 1."""
    if isinstance(form, Grid):
        return form.vector.kind in NUMBERS, form.vector.values.size == 1
    return type(form)


def _essential_size(model: Model) -> int:
    grids = (model.fields[name] for name in essential_fields(model))
    return sum(grid.vector.values.size for grid in grids if isinstance(grid, Grid))


def _flags_as_numbers(grid: Grid, other: Grid) -> Grid:
    if grid.vector.kind != "logical" or other.vector.kind == "logical":
        return grid
    numbers = replace(grid.vector, kind="integer", values=grid.vector.values.astype(np.int64))
    return replace(grid, vector=numbers)


class Walk:
    """One comparison.

    `assume_noise` is false where noise is measured instead. With `any_flags`, a logical may stand
    for 0 and 1.
    """

    def __init__(self, rules: Rules, assume_noise: bool = True, any_flags: bool = False) -> None:
        self._rules, self._assume_noise, self._any_flags = rules, assume_noise, any_flags
        self.mismatches: list[Mismatch] = []  # a table comes after its columns
        self._differences: list[Difference] = []
        self._known: list[KnownDifference] = []
        self._uncompared: list[str] = []
        self._unchecked: list[str] = []
        self._other_kinds: list[Path] = []
        self._values, self._near_zero, self._rounding, self._digits = 0, 0, 0.0, ALL_DIGITS
        self._converged = 0
        # While a table's column is visited, this finds the words for its rows.
        self._row_names: Callable[[], Callable[[int], str] | None] | None = None

    def result(self) -> Result:
        return Result(
            tuple(self._differences),
            self._values,
            self._digits,
            self._near_zero,
            tuple(self._known),
            tuple(self._uncompared),
            self._rounding,
            self._converged,
            tuple(self._unchecked),
        )

    def visit(self, python: Form, r: Form, path: Path, tolerance: Tolerance) -> None:
        self._under_rules(path, tolerance, partial(self._forms, python, r, path))

    def _under_rules(
        self, path: Path, tolerance: Tolerance, work: Callable[[Tolerance], None]
    ) -> None:
        if not self._rules:
            return work(tolerance)
        known, own = self._rules.known(path), self._rules.tolerance(path, tolerance)
        if known is None:
            return work(own)
        first = len(self._differences)
        counts = self._values, self._near_zero, self._digits, self._rounding
        work(replace(own, to_convergence=False))
        if not (found := self._differences[first:]):
            why = f"declared as a known difference ({known.reason}), but it agrees. Remove that."
            return self._differ(path, "known", why)
        if path in self._other_kinds:
            last = found[-1]
            message = f"{last.message}. A known difference does not excuse another kind of value"
            self._differences[-1] = replace(last, message=message)
            return None
        # The bound of a part holds whatever is accepted of the whole.
        if any(difference.kind == "bound" for difference in found):
            return None
        known = measured(known, path, found)
        if beyond := excess(known, path):
            return self._differences.insert(first + 1, beyond)
        del self._differences[first:]
        self._values, self._near_zero, self._digits, self._rounding = counts
        return self._known.append(known)

    def _differ(self, path: Path, kind: str, message: str) -> None:
        self._differences.append(Difference(path.code, kind, message, place=path))
        self._digits = self._digits if kind == "known" else 0.0

    def _mismatch(self, python: Form, r: Form, path: Path, kind: str) -> None:
        self._differ(path, kind, f"Python has {describe(python)}, R has {describe(r)}")
        if _kind_of(python) != _kind_of(r):
            self._other_kinds.append(path)

    def _forms(self, python: Form, r: Form, path: Path, tolerance: Tolerance) -> None:
        python, r = models.table_as_fit(python, r), models.table_as_fit(r, python)
        python, r = same_container(models.as_model(python, r), models.as_model(r, python))
        first = len(self._differences)
        if isinstance(python, Grid) and isinstance(r, Grid):
            self._keep_mismatch(python, r, path, first, self._grids(python, r, path, tolerance))
        elif isinstance(python, Table) and isinstance(r, Table):
            self._keep_mismatch(python, r, path, first, self._tables(python, r, path, tolerance))
        elif isinstance(python, Items) and isinstance(r, Items):
            self._items(python, r, path, tolerance)
        elif isinstance(python, Model) and isinstance(r, Model) and python.family == r.family:
            self._models(python, r, path, tolerance)
        elif isinstance(python, Figure) and isinstance(r, Figure):
            self._add(compare_figures(Sides(r, python), path, tolerance))
        elif isinstance(python, Opaque) and isinstance(r, Opaque):
            self._leave_out(f"{path.code or 'value'} ({r.description})", r.hides_values)
        elif python is not None or r is not None:
            self._mismatch(python, r, path, "type")

    def _add(self, result: Result) -> None:
        self._differences += result.differences
        self._values += result.values_compared
        self._converged += result.converged
        self._digits = min(self._digits, result.digits)
        self._uncompared += dict.fromkeys(result.uncompared + result.unchecked)
        self._unchecked += dict.fromkeys(result.unchecked)

    def _keep_mismatch(
        self,
        python: Grid | Table,
        r: Grid | Table,
        path: Path,
        first: int,
        alignment: Alignment | None,
    ) -> None:
        if found := tuple(self._differences[first:]):
            self.mismatches.append(Mismatch(python, r, found, path, alignment))

    def _models(self, python: Model, r: Model, path: Path, tolerance: Tolerance) -> None:
        # Whoever has a rule for the standard errors has said what is to be made of their kind.
        is_ruled = self._rules.has(path.step(".std_errors", "std_errors"))
        for name in (name for name in r.method if name in python.method):
            if python.method[name] != r.method[name] and not (is_ruled and name == "covariance"):
                place = path.step(f".{name}", name)
                message = f"Python's is {python.method[name]}, R's is {r.method[name]}"
                self._report(place, "method", message, tolerance)
        essential, size = essential_fields(r), _essential_size(r)
        python, r, left_out = models.aligned(python, r)
        for part in left_out:
            self._leave_out(f"{path.code or 'value'} ({part})", _essential_size(r) < size)
        if tolerance.to_convergence and (python.iterative or r.iterative):
            r = models.with_bounds(python, r)
        for name in {**r.fields, **python.fields}:
            place = path.step(f".{name}", name)
            in_python, in_r = (model.definitions.get(name) for model in (python, r))
            if name not in python.fields or name not in r.fields:
                side = "R" if name in r.fields else "Python"
                self._leave_out(f"{place.code} (only {side} has it)", name in essential)
            elif in_python and in_r and in_python != in_r and not self._rules.has(place):
                # A test's p-value speaks for its statistic, however that is defined.
                is_unchecked = name in essential and r.family != TEST
                self._leave_out(f"{place.code} (in Python {in_python}, in R {in_r})", is_unchecked)
            else:
                self.visit(python.fields[name], r.fields[name], place, tolerance)

    def _leave_out(self, part: str, is_unchecked: bool) -> None:
        self._uncompared.append(part)
        self._unchecked += [part] * is_unchecked

    def _report(self, path: Path, kind: str, message: str, tolerance: Tolerance) -> None:
        self._under_rules(path, tolerance, lambda _: self._differ(path, kind, message))

    def _items(self, python: Items, r: Items, path: Path, tolerance: Tolerance) -> None:
        def place(position: int) -> Path:
            if python.names is None:
                return path.item(position)
            name = python.names[position]
            return path.step(f".{name}", name) if python.as_attributes else path.item(name)

        sizes = len(python.children), len(r.children)
        pairs = self._pair(match_labels(python.names, r.names), sizes, path, "element", tolerance)
        if pairs is None:
            return self._mismatch(python, r, path, "shape")
        for python_at, r_at in zip(*map(np.ndarray.tolist, pairs), strict=True):
            self.visit(python.children[python_at], r.children[r_at], place(python_at), tolerance)

    def _pair(
        self,
        match: Match | None,
        sizes: tuple[int, int],
        path: Path,
        noun: str,
        tolerance: Tolerance,
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """Positions that go together, or None if nothing tells which do."""
        if match is None:
            return (np.arange(sizes[0]),) * 2 if sizes[0] == sizes[1] else None
        self._unmatched(match, path, noun, tolerance)
        return match.python, match.r

    def _unmatched(self, match: Match, path: Path, noun: str, tolerance: Tolerance) -> None:
        parts = []
        for side, labels in (("R", match.r_only), ("Python", match.python_only)):
            declared = [
                label for label in labels if self._rules and self._rules.has(path.item(label))
            ]
            for label in declared:
                self._report(path.item(label), "labels", f"only {side} has it", tolerance)
            if rest := [label for label in labels if label not in declared]:
                more = f" and {len(rest) - _LABELS_SHOWN:,} more" * (len(rest) > _LABELS_SHOWN)
                shown = ", ".join(map(repr, rest[:_LABELS_SHOWN]))
                parts.append(f"only {side} has the {noun}{'s' * (len(rest) > 1)} {shown}{more}")
        if parts:
            self._differ(path, "labels", "; ".join(parts))

    def _tables(
        self, python: Table, r: Table, path: Path, tolerance: Tolerance
    ) -> Alignment | None:
        widths = len(python.columns), len(r.columns)
        columns = self._pair(match_labels(python.names, r.names), widths, path, "column", tolerance)
        if columns is None:
            self._mismatch(python, r, path, "shape")
            return None
        keyed = cache(partial(keys.paired_by_key, python, r, columns))
        if (rows := self._rows(python, r, columns, keyed, path, tolerance)) is None:
            self._mismatch(python, r, path, "shape")
            return None
        given = python
        if not (np.array_equal(*rows) and rows[0].size == max(python.length, r.length)):
            if keyed.cache_info().currsize and (found := keyed()) and found.rows is rows:
                python, r = keys.without_text_keys(python, r, found)
            python, r = table_rows(python, rows[0]), table_rows(r, rows[1])
            # Paths go on naming the rows of the Python value as it was given.
            python = python if python.rows is not None else replace(python, rows=pd.Index(rows[0]))

        def row_names() -> Callable[[int], str] | None:
            own = keys.index_keys(given) or ((by_key := keyed()) and by_key.keys[0])
            return (lambda row: keys.row_words(own, rows[0][row])) if own else None

        in_order, wrong = replace(tolerance, unordered_rows=False), {}
        for at, (python_at, r_at) in enumerate(zip(*map(np.ndarray.tolist, columns), strict=True)):
            before = len(self._differences), len(self.mismatches)
            place = path.item(python_at if python.names is None else python.names[python_at])
            column = python.columns[python_at]
            if isinstance(column, Grid):
                column, self._row_names = replace(column, labels=(python.rows,)), row_names
            self.visit(column, r.columns[r_at], place, in_order)
            self._row_names = None
            if len(self._differences) > before[0]:
                own = self.mismatches[-1].alignment if len(self.mismatches) > before[1] else None
                is_by_row = own and isinstance(column, Grid) and len(column.shape) == 1
                cells = own.wrong.get(0) if own and is_by_row else None
                wrong[at] = np.arange(python.length) if cells is None else cells
        return Alignment(rows, columns, wrong)

    def _rows(
        self,
        python: Table,
        r: Table,
        columns: tuple[np.ndarray, np.ndarray],
        keyed: Callable[[], keys.Keyed | None],
        path: Path,
        tolerance: Tolerance,
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """By their labels, or else by key, or else by position."""
        sizes = python.length, r.length
        is_free = tolerance.unordered_rows and not normalising.named_rows(python, r)
        is_unlabelled = is_free or keys.are_numbered_alike(python.rows, r.rows)
        match = None if is_unlabelled else match_labels(python.rows, r.rows)
        is_ruled = bool(self._rules) and self._rules.reach_below(path)
        if match and not (match.complete or is_ruled):
            lone = [
                np.setdiff1d(np.arange(size), paired)
                for size, paired in zip(sizes, (match.python, match.r), strict=True)
            ]
            if all(own := (keys.index_keys(python), keys.index_keys(r))):
                self._lone_rows((python, r), own, lone, path, "labels")
                return match.python, match.r
        is_in_place = sizes[0] == sizes[1] and not is_free
        is_in_place = is_in_place and (is_ruled or keys.are_in_place(python, r, columns))
        if normalising.named_rows(python, r) or is_in_place or (match and match.complete):
            return self._pair(match, sizes, path, "row", tolerance)
        if (found := keyed()) and (sizes[0] != sizes[1] or is_free or found.is_complete):
            self._lone_rows((python, r), found.keys, found.lone, path, "shape")
            if found.is_complete and not is_free and not np.array_equal(*found.rows):
                self._differ(path, "values", "the same rows come in another order")
            return found.rows
        if is_free and sizes[0] == sizes[1]:
            return normalising.table_order(python, columns[0]), normalising.table_order(
                r, columns[1]
            )
        return self._pair(match, sizes, path, "row", tolerance)

    def _lone_rows(
        self,
        tables: Sequence[Table],
        own: Sequence[keys.Keys],
        rows: Sequence[np.ndarray],
        path: Path,
        kind: str,
    ) -> None:
        sides = [*zip(tables, own, rows, ("Python", "R"), strict=True)][::-1]
        if parts := [keys.lone_rows(*side) for side in sides if side[2].size]:
            self._differ(path, kind, "; ".join(parts))

    def _grids(self, python: Grid, r: Grid, path: Path, tolerance: Tolerance) -> Alignment | None:
        python, r = normalising.in_units(python, r), normalising.in_units(r, python)
        if self._any_flags and {python.vector.kind, r.vector.kind} <= {"logical", *NUMBERS}:
            python, r = _flags_as_numbers(python, r), _flags_as_numbers(r, python)
        if len(python.shape) != len(r.shape):
            self._mismatch(python, r, path, "shape")
            return None
        given, given_r, first = python, r, len(self._differences)
        origins: list[Paired | None] = [None] * len(python.shape)
        nouns = ["label"] if len(python.shape) == 1 else ["row", "column", *["label"] * 64]
        for axis, sizes in enumerate(zip(python.shape, r.shape, strict=True)):
            match = match_labels(python.labels[axis], r.labels[axis])
            if sizes[0] == sizes[1] and match is None:
                continue
            if (pairs := self._pair(match, sizes, path, nouns[axis], tolerance)) is None:
                self._mismatch(given, given_r, path, "shape")
                return None
            python, r, origins[axis] = python.taken(pairs[0], axis), r.taken(pairs[1], axis), pairs
        if tolerance.unordered_rows and len(python.shape) in (1, 2) and origins[0] is None:
            origins[0] = order = normalising.grid_order(python), normalising.grid_order(r)
            python, r = python.taken(order[0], 0), r.taken(order[1], 0)
        if not same_levels(python.vector, r.vector):
            levels = [list(side.vector.levels[:_LABELS_SHOWN]) for side in (python, r)]
            self._differ(path, "levels", "Python has levels {}, R has {}".format(*levels))
        in_python = (
            normalising.with_signs_of(python.vector, r.vector)
            if tolerance.up_to_sign
            else python.vector
        )
        if (vectors := elements.comparable(in_python, r.vector)) is None:
            self._mismatch(given, given_r, path, "type")
            return None
        place = partial(element_path, path, given, python.shape, origins)
        scales = elements.column_scales(r.vector) if self._assume_noise else None
        wrong = self._cells(*vectors, scales, path, place, tolerance)
        is_same = len(self._differences) == first
        return None if is_same else grid_alignment(python.shape, origins, wrong)

    def _cells(
        self,
        python: Vector,
        r: Vector,
        scales: np.ndarray | None,
        path: Path,
        place: Callable[[int], Path],
        tolerance: Tolerance,
    ) -> np.ndarray:
        """The flat positions that differ."""
        wrong = [np.empty(0, np.intp)]

        def check(at: np.ndarray | None, where: Path, tolerance: Tolerance) -> None:
            in_python, in_r = (
                v if at is None else v.rearranged(lambda a: a[at]) for v in (python, r)
            )
            own = scales if scales is None or at is None else scales[at % scales.size]
            outcome = elements.check_elements(in_python, in_r, tolerance, own)
            self._values += in_python.values.size
            self._near_zero += outcome.near_zero
            self._converged += outcome.converged
            self._rounding = max(self._rounding, outcome.rounding)
            self._digits = min(self._digits, outcome.digits)
            if outcome.wrong.size:
                difference = elements.describe_outcome(
                    in_python, in_r, outcome.wrong, where,
                    lambda flat: place(int(flat if at is None else at[flat])).code,
                    self._row_names() if self._row_names and at is None else None,
                )  # fmt: skip
                self._differences.append(difference)
                wrong.append(outcome.wrong if at is None else at[outcome.wrong])

        if not self._rules.reach_below(path) or python.values.size == 0 or place(0) == path:
            check(None, path, tolerance)
            return wrong[-1]
        ruled = [flat for flat in range(python.values.size) if self._rules.has(place(flat))]
        check(np.delete(np.arange(python.values.size), ruled), path, tolerance)
        for flat in ruled:
            accepted = len(self._known)
            self._under_rules(place(flat), tolerance, partial(check, np.array([flat]), place(flat)))
            if len(self._known) > accepted:
                wrong.pop()
        return np.sort(np.concatenate(wrong))


def agree(python: Form, r: Form, tolerance: Tolerance) -> bool:
    walk = Walk(Rules({}, {}))
    walk.visit(python, r, Path(), tolerance)
    return walk.result().ok
