"""Give the port's clusters R's numbers, if they have the same members."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from pyport.adapters.multivariate import PARTITIONERS
from pyport.comparison.closeness import close
from pyport.comparison.forms import CLUSTERING, Form, Grid, Items, Model, Table, each_vector
from pyport.comparison.reshaping import rows_taken
from pyport.comparison.tables import columns_of
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector

_RTOL = 1e-6  # enough to recognise a column. The verdict uses the usual tolerance


def partitions(value: Form, words: Collection[str]) -> Iterator[np.ndarray]:
    """Yield each row's cluster, from a clustering or from a value whose code has these `words`."""
    if isinstance(value, Model) and value.family == CLUSTERING:
        value = value.fields["clusters"]
    elif PARTITIONERS.isdisjoint(words):
        return
    for column in columns_of(value):
        if column.vector.kind == "integer":
            yield column.vector.values
        elif column.vector.kind == "factor" and all(map(str.isdecimal, column.vector.levels)):
            yield np.array(column.vector.levels, int)[column.vector.values]


def numbers_in_r(python: np.ndarray, r: np.ndarray) -> dict[int, int] | None:
    """R's number for each of the port's clusters, if the two have the same members."""
    if python.shape != r.shape:
        return None
    (own_codes, own_numbers), (codes, numbers) = pd.factorize(python), pd.factorize(r)
    is_same = 1 < len(numbers) <= min(python.size / 2, 100) and np.array_equal(own_codes, codes)
    # A column of the data, which the two programs have alike, is no clustering to be renumbered.
    if not is_same or np.array_equal(python, r):
        return None
    return dict(zip(own_numbers.tolist(), numbers.tolist(), strict=True))


class Renumbering:
    """Gives the clusters in a value R's numbers. `in_r` are all of R's values."""

    def __init__(self, members: np.ndarray, numbers: dict[int, int], in_r: Iterable[Form]) -> None:
        self._members, self._numbers = members, numbers
        self._order = np.argsort([numbers[own] for own in sorted(numbers)])
        columns = (column for form in in_r for column in columns_of(form) if column.is_number)
        self._by_cluster = [column.numbers for column in columns if len(column) == len(numbers)]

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
                return form if at else rows_taken(form, np.argsort(axes[0]))  # type: ignore[arg-type]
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
        form = rows_taken(form, self._order)
        if isinstance(form, Table) and isinstance(first := form.columns[0], Grid):
            values = first.vector.values
            if first.vector.kind == "integer" and (by := self._shift(values)) is not None:
                numbers = Grid(Vector("integer", self._in_r(values - by)), (None,))
                # They may equal the clusters of the first rows, and must not be renumbered twice.
                return replace(form, columns=[numbers, *form.columns[1:]])
        return each_vector(form, self._renumbered)
