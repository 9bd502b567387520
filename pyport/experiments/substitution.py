"""R's value at one step, in the shape of the value that the port has there."""

import pickle
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyport.comparison.forms import Grid, Items, Table
from pyport.comparison.reshaping import plain_values
from pyport.comparison.tables import Column
from pyport.comparison.vocabulary import key
from pyport.matching.columns import TracedColumn
from pyport.matching.program import Program
from pyport.trace.interventions import Substitute
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_MOST_TURNS = 500


def substitute_for(
    pairs: Sequence[tuple[TracedColumn, TracedColumn]], r: Program, python: Program
) -> Substitute | None:
    """Build the substitution for `pairs` of R's and the port's columns. None if impossible."""
    source, step = (column.observation for column in pairs[0])
    is_plain = isinstance(step.value, Grid | Table) or (
        isinstance(step.value, Items) and not step.value.library_object
    )
    if (
        not is_plain
        or step.kind not in (Kind.ASSIGNED, Kind.RETURNED, Kind.STEP)
        or step.role is Role.CONDITION
    ):
        return None
    names = [(a.name, b.name) for a, b in pairs]
    sources, steps = (
        [s for s in own.turns(o) if s.kind is o.kind] for own, o in ((r, source), (python, step))
    )
    # A constant of R's stands for every turn of the port's.
    sources = sources * len(steps) if len(sources) == 1 and source.index in r.inputs else sources
    matched = dict(enumerate(sources[:_MOST_TURNS])) if len(sources) == len(steps) else {}
    matched[steps.index(step)] = source
    turns = {at: _value(own, steps[at], names, r, python) for at, own in matched.items()}
    if not turns[steps.index(step)]:
        return None
    is_named = step.kind is Kind.ASSIGNED or step.role is Role.ARGUMENT
    name = step.name if is_named else step.syntax.text
    return Substitute(step.site, name, {at: value for at, value in turns.items() if value})


def _value(
    source: Observation,
    step: Observation,
    names: Sequence[tuple[str, str]],
    r: Program,
    python: Program,
) -> bytes | None:
    tables = r.table(source), python.table(step)
    if (
        source.rows
        or step.rows
        or not (tables[0] and tables[1] and tables[0].length and tables[1].length)
    ):
        return None
    in_r, in_python = tables[0], tables[1]
    wrong = {
        b: a
        for a_name, b_name in names
        for a in [next((c for c in in_r.columns if c.name == a_name and not c.is_index), None)]
        for b in [next((c for c in in_python.columns if c.name == b_name and not c.is_index), None)]
        if a and b
    }
    if not wrong:
        return None
    namesakes = {
        b: a
        for b in in_python.columns
        for a in in_r.columns
        if b.name and key(a.name) == key(b.name) and a.is_number == b.is_number
    }
    if len(in_r.labels) == len(in_python.labels) == 1:
        namesakes.setdefault(in_python.labels[0], in_r.labels[0])
    keys = {b: a for b, a in namesakes.items() if b not in wrong and _holds_all(b, a)}
    rows = _rows(keys, in_r.length, in_python.length)
    new = {b: a for b, a in (namesakes | wrong).items() if b not in keys and not b.is_index}
    places = [column for column in in_python.columns if not column.is_index]
    columns: dict[tuple[int, str], Any] = {
        (places.index(b), b.name): a.numbers if a.is_number else plain_values(a.vector)
        for b, a in new.items()
    }
    return pickle.dumps((rows, columns))


def _texts(column: Column) -> list[str]:
    return [f"{number:.9g}" for number in column.numbers] if column.is_number else column.keys


def _holds_all(python: Column, r: Column) -> bool:
    return {*_texts(r)} <= {*_texts(python)}


def _rows(keys: dict[Column, Column], in_r: int, in_python: int) -> np.ndarray:
    """For each of R's rows, the port's row with the same keys, or else an arbitrary one."""
    free: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for at, own in enumerate(zip(*map(_texts, keys), strict=True)):
        free[own].append(at)
    rows = np.arange(in_r) % in_python
    for at, own in enumerate(zip(*map(_texts, keys.values()), strict=True)):
        if free[own]:
            rows[at] = free[own][0]
            free[own].rotate(-1)
    return rows
