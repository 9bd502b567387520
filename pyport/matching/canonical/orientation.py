"""Give the port's principal components R's signs, and its clusters R's numbers.

Both are arbitrary in either library. A value is changed only if it then equals R's.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from pyport.adapters.multivariate import PARTITIONERS
from pyport.comparison.closeness import close
from pyport.comparison.forms import CLUSTERING, COMPONENTS, Form, Grid, Items, Model, Table
from pyport.comparison.reshaping import table_rows
from pyport.comparison.tables import columns_of
from pyport.matching.canonical.pairs import descendants, with_observations
from pyport.trace.kinds import Role
from pyport.trace.model import Observation, Trace
from pyport.trace.rounding import each_vector
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector

_RTOL = 1e-6  # enough to recognise a vector. The verdict uses the usual tolerance
_MOST_COMPONENTS, _MOST_FITS, _MOST_MATRICES = 50, 10, 40
_PROBES, _MOST_SEARCHED = 20, 1000
_DECOMPOSITIONS = {"eigen", "svd"}
_PICKS = {"<-", "=", "(", "$", "[", "[[", ":", "as.matrix"}
_SCALINGS = {"cor", "cov", "scale", "diag", "sqrt"}
_DECIMALS = 6
_NOT_BY_CHANCE = 0.01
_NOISE = 1e-13  # in a loading that is 0


def with_same_signs(r: Trace, python: Trace) -> tuple[Trace, Trace]:
    """Give components the signs of R's fit, in both traces, since R's script may flip them too."""
    if not (found := [*_components(r)]):
        return r, python
    components = _Components(found)

    def turned(vector: Vector) -> Vector:
        if vector.kind != "double" or vector.values.ndim > 2 or not vector.values.size:
            return vector
        error = 0 if vector.display_error is None else float(vector.display_error.max())
        grid = vector.values.reshape(len(np.atleast_1d(vector.values)), -1)
        signs = components.signs(grid.T, error)
        if vector.values.ndim == 2 and (signs == 1).all():
            signs = components.signs(grid, error)[:, None]
        return replace(vector, values=(grid * signs).reshape(vector.values.shape))

    def upright(form: Form) -> Form:
        """numpy and scikit-learn give a component in each row. A bare square doesn't show that."""
        is_bare = isinstance(form, Grid) and all(labels is None for labels in form.labels)
        if isinstance(form, Grid) and is_bare and components.are_rows_of(form.vector.values):
            form = replace(form, vector=form.vector.rearranged(np.transpose))
        return each_vector(form, turned)

    fixing = [[s.index for s in t.observations if "sign" in s.syntax.calls] for t in (r, python)]

    def changed(trace: Trace, own: list[int]) -> Trace:
        # Where both programs choose the signs themselves, these are no longer left to chance.
        fixed = (
            {observation.index for observation in descendants(trace, own)} if all(fixing) else ()
        )
        steps = [
            observation for observation in trace.observations if observation.index not in fixed
        ]
        return _changed(trace, steps, upright)

    return changed(r, fixing[0]), changed(python, fixing[1])


def _components(r: Trace) -> Iterator[np.ndarray]:
    """Yield the loadings and the scores of each of R's principal components."""
    models = (
        observation.value for observation in r.observations if isinstance(observation.value, Model)
    )
    fits: dict[bytes, Model] = {}
    for model in (model for model in models if model.family == COMPONENTS):
        if isinstance(sizes := model.fields.get("std_dev"), Grid):
            fits.setdefault(sizes.vector.values.tobytes(), model)
    for model in [*fits.values()][:_MOST_FITS]:
        for grid in (model.fields.get("loadings"), model.details.get("scores")):
            if isinstance(grid, Grid) and len(grid.shape) == 2:
                yield from grid.vector.values.T[:_MOST_COMPONENTS]
    for grid in islice(_decompositions(r), _MOST_MATRICES):
        yield from grid.vector.values.T[:_MOST_COMPONENTS]


def _decompositions(r: Trace) -> Iterator[Grid]:
    """Yield R's eigenvectors and singular vectors, and the scores that it makes of them."""
    holders: set[int] = set()
    for step in r.observations:
        sources = len(holders.intersection(step.reads))
        is_fit = isinstance(step.value, Model) and step.value.family == COMPONENTS
        is_picked = sources > 0 and step.syntax.calls <= _PICKS
        is_vectors = is_fit or is_picked or bool(_DECOMPOSITIONS & step.syntax.calls)
        is_scores = sources == 1 and step.syntax.calls - _PICKS - _SCALINGS == {"%*%"}
        if step.role is Role.FUNCTION or not (is_vectors or is_scores):
            continue
        holders.update([step.index] * is_vectors)
        for part in step.value.children if isinstance(step.value, Items) else [step.value]:
            if isinstance(part, Grid) and len(part.shape) == 2 and part.vector.kind == "double":
                yield part


class _Components:
    """Recognises R's components in a vector, by its first numbers."""

    def __init__(self, found: list[np.ndarray]) -> None:
        # Two functions of R's may give one component with either sign. The first one counts.
        distinct = {np.abs(own[:_PROBES]).round(_DECIMALS).tobytes(): own for own in found[::-1]}
        components = [*distinct.values()]
        self._sizes = np.array([whole.size for whole in components])
        self._starts = _padded([whole[:_PROBES] for whole in components])
        short = [whole if whole.size <= _MOST_SEARCHED else whole[:0] for whole in components]
        self._wholes = _padded(short)
        self._spans = np.array([np.ptp(whole) or 1 for whole in components])

    def signs(self, vectors: np.ndarray, error: float) -> np.ndarray:
        signs = np.ones(len(vectors))
        signs[:_MOST_COMPONENTS] = [
            self._sign(own, error) or 1 for own in vectors[:_MOST_COMPONENTS]
        ]
        return signs

    def are_rows_of(self, values: np.ndarray) -> bool:
        if values.dtype.kind != "f" or values.ndim != 2 or not 2 < len(values) == values.shape[1]:
            return False
        return all(self._sign(row, 0) for row in values[:_MOST_COMPONENTS])

    def _sign(self, vector: np.ndarray, error: float) -> int:
        """The sign that makes it one of R's components, or 0 if it is none."""
        for test in (self._is_a_start, self._is_a_subset):
            for sign in (1, -1):
                first = sign * vector[:_PROBES]
                found = test(first, error + _RTOL * np.abs(first))
                if (found & (self._sizes >= vector.size)).any():
                    return sign
        return 0

    def _is_a_start(self, first: np.ndarray, reach: np.ndarray) -> np.ndarray:
        starts = self._starts[:, : first.size]
        if not 1 < first.size == starts.shape[1]:
            return np.zeros(self._sizes.size, bool)
        return np.asarray((np.abs(starts - first) <= reach + _NOISE).all(axis=1))

    def _is_a_subset(self, first: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """For each component, whether it holds all these numbers, and not by chance."""
        chances = np.minimum(2 * reach * (self._sizes / self._spans)[:, None], 1)
        found = np.prod(chances, axis=1) < _NOT_BY_CHANCE
        for value, own in zip(first, reach, strict=True):
            found[found] = (np.abs(self._wholes[found] - value) <= own).any(axis=1)
            if not found.any():
                break
        return np.asarray(found)


def _padded(rows: list[np.ndarray]) -> np.ndarray:
    width = max(row.size for row in rows)
    return np.array([np.append(row, [np.nan] * (width - row.size)) for row in rows])


def with_clusters_of(python: Trace, r: Trace) -> Trace:
    partitions = [found for observation in r.observations for found in _partitions(observation)]
    done: set[int] = set()
    for observation in python.observations if partitions else ():
        for in_python in _partitions(observation) if observation.index not in done else ():
            # The adapter counts from 1, and the object itself from 0.
            in_python = in_python - isinstance(observation.value, Model)
            numbers = next(filter(None, (_numbers(in_python, in_r) for in_r in partitions)), None)
            if numbers:
                later = descendants(python, [observation.index])
                later = [step for step in later if step.index not in done]
                done.update(step.index for step in later)
                python = _changed(python, later, _Renumbering(in_python, numbers, r))
                break
    return python


def _partitions(observation: Observation) -> Iterator[np.ndarray]:
    if isinstance(observation.value, Model) and observation.value.family == CLUSTERING:
        value = observation.value.fields["clusters"]
    else:
        value = None if PARTITIONERS.isdisjoint(observation.syntax.words) else observation.value
    for column in columns_of(value):
        if column.vector.kind == "integer":
            yield column.vector.values
        elif column.vector.kind == "factor" and all(map(str.isdecimal, column.vector.levels)):
            yield np.array(column.vector.levels, int)[column.vector.values]


def _numbers(python: np.ndarray, r: np.ndarray) -> dict[int, int] | None:
    """R's number for each of the port's clusters, if the two have the same members."""
    if python.shape != r.shape:
        return None
    (our_codes, our_numbers), (codes, numbers) = pd.factorize(python), pd.factorize(r)
    is_same = 1 < len(numbers) <= min(python.size / 2, 100) and np.array_equal(our_codes, codes)
    # A column of the data, which the two programs have alike, is no clustering to be renumbered.
    if not is_same or np.array_equal(python, r):
        return None
    return dict(zip(our_numbers.tolist(), numbers.tolist(), strict=True))


class _Renumbering:
    def __init__(self, members: np.ndarray, numbers: dict[int, int], r: Trace) -> None:
        self._members, self._numbers = members, numbers
        self._order = np.argsort([numbers[own] for own in sorted(numbers)])
        columns = (
            c
            for observation in r.observations
            for c in columns_of(observation.value)
            if c.is_number
        )
        self._by_cluster = [c.numbers for c in columns if c.numbers.size == len(numbers)]

    def __call__(self, form: Form) -> Form:
        if isinstance(form, Items):
            return replace(form, children=[*map(self, form.children)])
        if not isinstance(form, Grid | Table):
            return form
        labelled = self._with_labels(form)
        if not labelled and self._has_clusters_as_rows(form):
            return self._with_rows_in_order(form)
        return each_vector(labelled or form, self._renumbered)

    def _shift(self, numbers: np.ndarray) -> int | None:
        """What the port added to its cluster numbers: 0, or 1 to count as R does, or None."""
        own = sorted(self._numbers)
        found = sorted(set(numbers.tolist()))
        return next((by for by in (0, 1) if found == [number + by for number in own]), None)

    def _renumbered(self, vector: Vector) -> Vector:
        if vector.kind != "integer" or vector.values.size < 2:
            return vector
        values = vector.values.ravel()
        for by in (0, 1):
            if np.array_equal(values - by, self._members[: values.size]):
                return replace(vector, values=self._in_r(vector.values - by))
        return vector

    def _in_r(self, numbers: np.ndarray) -> np.ndarray:
        return np.asarray(np.vectorize(self._numbers.__getitem__)(numbers))

    def _with_labels(self, form: Grid | Table) -> Grid | Table | None:
        axes = [form.rows, form.names] if isinstance(form, Table) else [*form.labels]
        for at, axis in enumerate(axes):
            is_numbers = axis is not None and axis.dtype.kind in "iu"
            if axis is not None and is_numbers and (by := self._shift(axis.to_numpy())) is not None:
                axes[at] = pd.Index(self._in_r(axis.to_numpy() - by), name=axis.name or "cluster")
                if isinstance(form, Table):
                    form = replace(form, rows=axes[0], names=axes[1])
                else:
                    form = replace(form, labels=tuple(axes))
                return form if at else _taken(form, np.argsort(axes[0]))  # type: ignore[arg-type]
        return None

    def _has_clusters_as_rows(self, form: Grid | Table) -> bool:
        """Whether unlabelled rows are clusters: put in R's order, they equal a column of R's."""
        columns = [column for column in columns_of(form) if column.is_number]
        if not columns or columns[-1].numbers.size != self._order.size:
            return False
        last = columns[-1]
        error = float(last.errors.max())
        return any(close(last.numbers[self._order], c, _RTOL, error) for c in self._by_cluster)

    def _with_rows_in_order(self, form: Grid | Table) -> Form:
        form = _taken(form, self._order)
        if isinstance(form, Table) and isinstance(first := form.columns[0], Grid):
            values = first.vector.values
            if first.vector.kind == "integer" and (by := self._shift(values)) is not None:
                numbers = Grid(Vector("integer", self._in_r(values - by)), (None,))
                # They may equal the clusters of the first rows, and must not be renumbered twice.
                return replace(form, columns=[numbers, *form.columns[1:]])
        return each_vector(form, self._renumbered)


def _taken(form: Grid | Table, rows: np.ndarray) -> Grid | Table:
    return table_rows(form, rows) if isinstance(form, Table) else form.taken(rows, 0)


def _changed(trace: Trace, steps: Sequence[Observation], change: Callable[[Form], Form]) -> Trace:
    changed = {
        observation.index: replace(
            observation, value=change(observation.value), unrounded=change(observation.unrounded)
        )
        for observation in steps
    }
    return with_observations(trace, changed)
