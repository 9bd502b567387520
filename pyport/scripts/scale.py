"""How large the data behind a variable is, which says how large its rounding noise can be."""

from collections.abc import Iterator

import numpy as np

from pyport.comparison.elements import largest_magnitude
from pyport.comparison.forms import Form, Grid, Items, Model, Table
from pyport.comparison.labels import texts
from pyport.comparison.tolerance import NOISE
from pyport.scripts.r_flow import Assignment
from pyport.scripts.r_side import RSide
from pyport.values.vectors import Vector

# Huge inputs, such as identifiers, must not turn a correlation or a proportion into noise.
_LARGEST_SCALE = 1e-3 / NOISE

# Noise comes from cancellation. Steps made of these alone cancel nothing, and a tail probability
# is small because it is small, so their results are noise only if an input already was.
_NO_CANCELLING = {"*", "/", "^", "(", "$", "[", "[[", ":", "sqrt", "abs", "exp", "prod", "unname"}
_NO_CANCELLING |= {"c", "list", "data.frame", "cbind", "rbind", "rep", "as.numeric", "max", "min"}
_DISTRIBUTIONS = ("norm", "t", "f", "chisq", "binom", "pois", "gamma", "beta", "exp", "hyper")
_PROBABILITIES = {"p.value", "p.adjust", "exp", "prod", "plogis"}
_PROBABILITIES |= {kind + name for kind in "dp" for name in _DISTRIBUTIONS} - {"df"}


class Scales:
    def __init__(self, side: RSide) -> None:
        self._side = side
        self._values = {**side.datasets, **side.variables}
        self._behind: list[float] = []
        for position in range(len(side.flow.assignments)):
            self._behind.append(self._inherited(position))

    def of(self, name: str) -> float:
        positions = self._side.flow.final(name)
        return min(max((self._behind[at] for at in positions), default=0.0), _LARGEST_SCALE)

    def _inherited(self, position: int) -> float:
        flow = self._side.flow
        step = flow.assignments[position]
        if any(word in _PROBABILITIES or word.startswith("Pr(") for word in step.words):
            return 0.0
        called = {name for name, _ in step.reads if name not in self._values} & step.words
        cancels = bool(called - _NO_CANCELLING) or any(
            flow.assignments[at].role == "function" for at, _ in flow.sources(position)
        )
        inputs = [
            (flow.assignments[at].target, column, at) for at, column in flow.sources(position)
        ]
        inputs += [(name, column, -1) for name, column in step.reads if name in self._side.datasets]
        scale = 0.0
        for name, column, at in inputs:
            form = self._values.get(name)
            vectors = list(_vectors(_used_part(form, column, step)))
            # What a table was built from includes the columns that this step doesn't use.
            whole_table = isinstance(form, Table) and at >= 0 and not flow.assignments[at].columns
            behind = self._behind[at] if 0 <= at < position and not whole_table else 0.0
            if cancels:
                scale = max(scale, behind, *map(largest_magnitude, vectors))
            elif any(_has_noise(vector, behind) for vector in vectors):
                scale = max(scale, behind)
        return scale


def _used_part(form: Form, column: str | None, step: Assignment) -> Form:
    if not isinstance(form, Table | Items) or form.names is None:
        return form
    wanted = {column} if column else {name for name, _ in step.reads}
    parts = form.columns if isinstance(form, Table) else form.children
    used = [part for name, part in zip(texts(form.names), parts, strict=True) if name in wanted]
    return Items(used) if used else form


def _vectors(form: Form) -> Iterator[Vector]:
    match form:
        case Grid():
            yield form.vector
        case Table(columns=parts) | Items(children=parts):
            for part in parts:
                yield from _vectors(part)
        case Model():
            yield from _vectors(Items(list(form.fields.values())))


def _has_noise(vector: Vector, scale: float) -> bool:
    return (
        scale > 0
        and vector.kind == "double"
        and bool((np.abs(vector.values) <= NOISE * scale).any())
    )
