"""Compare two results that may be a pair, as wholes or by one number of each."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from pyport.comparison.forms import Form, Grid, Model
from pyport.comparison.mismatch import Mismatch
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result
from pyport.comparison.rules import Rules
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import Walk
from pyport.matching.columns import close
from pyport.matching.dataflow import Graph
from pyport.matching.entries import Cell, Entry
from pyport.matching.layouts import Layout, layouts
from pyport.matching.layouts.columns import in_one_unit
from pyport.matching.layouts.options import LayoutOptions
from pyport.matching.tables import FlatTable, columns_of, flat_table
from pyport.matching.vocabulary import label_of
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation

NO_RULES = Rules({}, {})
# Two numbers that are shown alike and lie further apart than this differ all the same.
_MOST_HIDDEN = Tolerance(rtol=1e-3, atol=1e-10)
_SORTS = {"arrange", "order", "sort", "sort_values", "sorted", "argsort", "setorder", "rev"}
_SORTS |= {"nlargest", "nsmallest", "slice_max", "slice_min"}
_REGROUPINGS = {"group_by", "groupby", "summarise", "summarize", "aggregate", "agg", "count"}
_REGROUPINGS |= {"value_counts", "merge", "join", "unique", "pivot", "pivot_table", "dcast"}
_DEFAULT_EXCERPTS = {"r": 6, "python": 5}


@dataclass(frozen=True)
class Attempt:
    """`cells` are those of each side that were compared, R's first. Without them, all were."""

    result: Result = field(default_factory=Result)
    mismatches: tuple[Mismatch, ...] = ()
    cells: tuple[np.ndarray, np.ndarray] | None = None
    shared_labels: float = 0.0
    # The columns or fields that differ, by each side's names, R's first.
    wrong: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    notes: tuple[str, ...] = ()

    @property
    def is_complete(self) -> bool:
        return self.cells is None or all(side.all() for side in self.cells)


def name_of(r: Observation | None, python: Observation | None) -> str:
    """Python's name for a result, or else R's. A shown one goes by the words before it."""
    for observation in filter(None, (python, r)):
        if observation.kind is Kind.SHOWN and (label := label_of(observation)):
            first = (
                observation.caption.line.split()[:1] if observation.caption.line != label else []
            )
            return " ".join([*first, *label.split()]).strip(" :=,;([|-").replace(": ", " ")[-60:]
        if observation.kind is not Kind.STEP or not r:
            return (
                observation.name if len(observation.name) <= 60 else f"{observation.name[:57]}..."
            )
    return ""


class Judge:
    def __init__(self, r: Graph, python: Graph, tolerance: Tolerance, assume_noise: bool) -> None:
        self.graphs, self.tolerance, self._assume_noise = (r, python), tolerance, assume_noise

    def forms(
        self, r: Form, python: Form, name: str, rules: Rules, tolerance: Tolerance | None = None
    ) -> Attempt:
        walk = Walk(rules, self._assume_noise)
        walk.visit(python, r, Path(name), tolerance or self.tolerance)
        result = walk.result()
        keys = (found.place.keys for found in result.differences)
        wrong = tuple(dict.fromkeys(str(key[0]) for key in keys if key))
        return Attempt(result, tuple(walk.mismatches), wrong=(wrong, wrong))

    def cells(self, r: Cell, python: Cell, rules: Rules = NO_RULES) -> Attempt:
        name = name_of(r.entry.observation, python.entry.observation)

        def attempt(unrounded: bool, tolerance: Tolerance | None) -> Attempt:
            in_python, in_r = (
                (
                    cell.entry.unrounded_columns
                    if unrounded and cell.entry.observation.unrounded
                    else cell.entry.columns
                )[cell.column].taken([cell.row])
                for cell in (python, r)
            )
            grids = [
                Grid(column.vector.rearranged(lambda array: array.reshape(())), ())
                for column in in_one_unit(in_python, in_r)
            ]
            return self.forms(grids[1], grids[0], name, rules, tolerance)

        found = _as_displayed(r.entry.observation, python.entry.observation, attempt)
        return replace(found, wrong=((r.column_label,), (python.column_label,)))

    def wholes(self, r: Entry, python: Entry, rules: Rules = NO_RULES) -> Attempt:
        """In whichever layout makes them agree, or else in the likeliest."""
        name = name_of(r.observation, python.observation)

        def attempt(unrounded: bool, tolerance: Tolerance | None) -> Attempt:
            values = [
                (unrounded and e.observation.unrounded) or e.observation.value for e in (r, python)
            ]
            tables = [
                entry.sheet if value is entry.observation.value else flat_table(value)
                for entry, value in zip((r, python), values, strict=True)
            ]
            models = all(isinstance(value, Model) for value in values)
            if models or not (tables[0] and tables[1]):
                plain = self.forms(values[0], values[1], name, rules, tolerance)
                if plain.result.ok or not (tables[0] and tables[1]):
                    return plain
                # The terms may only be called otherwise.
                fields = [
                    replace(value, details={}) for value in values if isinstance(value, Model)
                ]
                tables = [flat_table(model) for model in fields]
            assert tables[0]
            assert tables[1]
            found = self._tables(r, python, (tables[0], tables[1]), rules, tolerance)
            if not models:
                return found
            is_relabelled = all(d.kind == "labels" for d in plain.result.differences)
            return replace(found, cells=None) if found.result.ok and is_relabelled else plain

        return _as_displayed(r.observation, python.observation, attempt)

    def _tables(
        self,
        r: Entry,
        python: Entry,
        tables: tuple[FlatTable, FlatTable],
        rules: Rules,
        tolerance: Tolerance | None,
    ) -> Attempt:
        name = name_of(r.observation, python.observation)
        notes: tuple[str, ...] = ()
        if r.observation.rows or python.observation.rows:
            lengths = [
                e.observation.rows or table.length
                for e, table in zip((r, python), tables, strict=True)
            ]
            if lengths[0] != lengths[1]:
                message = f"Python has {lengths[1]:,} rows, R has {lengths[0]:,}"
                return Attempt(Result((Difference(name, "shape", message),), digits=0))
            first, second = (
                s if e.observation.rows else s.sampled()
                for e, s in zip((r, python), tables, strict=True)
            )
            tables = first, second
            notes = (f"compared by {first.length - 1} of {lengths[0]:,} rows, and by totals",)
        own = rules.tolerance(Path(name), tolerance or self.tolerance)
        one_model = r.is_model != python.is_model
        options = LayoutOptions(
            own.rtol,
            is_file=r.observation.kind is python.observation.kind is Kind.WRITTEN,
            r_spare_rows=(one_model and r.is_model and bool(tables[1].labels))
            or self._is_excerpt(python, r),
            python_spare_rows=(one_model and python.is_model and bool(tables[0].labels))
            or self._is_excerpt(r, python),
            any_order=own.unordered_rows,
        )
        first_try = None
        for layout in layouts(tables[1], tables[0], options):
            found = self.forms(layout.r, layout.python, name, rules, tolerance)
            in_r = tuple(layout.r_names.get(column, column) for column in found.wrong[1])
            cells = None if notes else (layout.r_cells, layout.python_cells)
            found = Attempt(
                found.result,
                found.mismatches,
                cells,
                layout.shared_labels,
                (in_r, found.wrong[1]),
                notes,
            )
            if found.result.ok:
                return (
                    found if own.unordered_rows else self._in_order(found, layout, r, python, name)
                )
            if found.result.known and not found.result.differences and first_try is None:
                return found
            if first_try is None or not first_try.result.values_compared:
                first_try = found
        return first_try or Attempt(Result())

    def is_order_free(self, r: Entry, python: Entry) -> bool:
        """Whether a library chose the order of the rows, and the two programs did not both."""
        calls = [self._calls(entry, 12) for entry in (r, python)]
        return any(own & _REGROUPINGS for own in calls) and not all(own & _SORTS for own in calls)

    def _is_excerpt(self, short: Entry, long: Entry) -> bool:
        """Whether `short` has only the first or last rows, and nobody asked for as many."""
        if not (short.sheet and long.sheet) or short.sheet.length >= long.sheet.length:
            return False
        cut = [self._calls(entry, 3) & {"head", "tail"} for entry in (short, long)]
        by_default = [
            e.sheet and e.sheet.length == _DEFAULT_EXCERPTS["r" if e.is_r else "python"]
            for e in (short, long)
        ]
        return (
            bool(cut[0])
            and short.observation.kind is Kind.SHOWN
            and (not cut[1] or all(by_default) or (any(by_default) and short.is_input))
        )

    def _calls(self, entry: Entry, limit: int) -> set[str]:
        steps = self.graphs[not entry.is_r].steps_behind(entry.observation, limit)
        return {call for step in steps for call in step.syntax.calls}

    def _in_order(
        self, found: Attempt, layout: Layout, r: Entry, python: Entry, name: str
    ) -> Attempt:
        """The order of labelled rows counts where both programs rank them."""
        if not (layout.reordered and r.sheet and python.sheet):
            return found
        if all(self._calls(entry, 8) & _SORTS for entry in (r, python)):
            directions = [
                {_direction(column.numbers) for column in e.columns} - {0} for e in (r, python)
            ]
            are_opposed = all(directions) and not directions[0] & directions[1]
            if are_opposed or r.is_text or _is_reversed(r, python):
                order = Difference(name, "labels", "the same rows are sorted in another order")
                return replace(found, result=replace(found.result, differences=(order,)))
        return replace(found, notes=(*found.notes, "the rows come in another order"))


def _direction(numbers: np.ndarray) -> int:
    steps = np.diff(numbers[~np.isnan(numbers)])
    return int(bool((steps > 0).any())) - int(bool((steps < 0).any())) if steps.size > 1 else 0


def _is_reversed(r: Entry, python: Entry) -> bool:
    """Whether a column that runs up in one runs down in the other, whatever the rest do."""
    return any(
        close(
            in_python.numbers[::-1],
            in_r.numbers,
            1e-6,
            float((in_python.errors + in_r.errors).max()),
        )
        for in_r in r.columns
        if _direction(in_r.numbers)
        for in_python in python.columns
        if in_python.numbers.size == in_r.numbers.size
        and _direction(in_python.numbers) == -_direction(in_r.numbers)
    )


def _as_displayed(
    r: Observation, python: Observation, attempt: Callable[[bool, Tolerance | None], Attempt]
) -> Attempt:
    """What was rounded only to be shown is compared as it was before, if that is known."""
    if r.unrounded is None and python.unrounded is None:
        return attempt(False, None)
    if (exact := attempt(True, None)).result.ok or not (shown := attempt(False, None)).result.ok:
        return exact
    if shown.result.rounding or (r.unrounded is not None and python.unrounded is not None):
        if not attempt(True, _MOST_HIDDEN).result.ok:
            return exact
        errors = [
            c.errors.max(initial=0)
            for observation in (r, python)
            for c in columns_of(observation.value)
        ]
        rounding = shown.result.rounding or float(max(errors, default=0))
        result = replace(shown.result, rounding=rounding, digits=exact.result.digits)
        return replace(shown, result=result)
    return shown
