"""The handful of forms that every value is reduced to before it is compared."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from pyport.values import lazy_pandas as pd
from pyport.values.vectors import Vector

Labels: TypeAlias = "pd.Index | None"

# The families of models. runtime/r/adapters spells them the same.
FIT, TEST, CURVE = "fitted model", "test result", "survival curve"
PAIRWISE, COMPONENTS = "set of pairwise comparisons", "set of principal components"
CLUSTERING, TREE = "clustering", "tree of clusters"
DISCRIMINANTS, MANOVA = "discriminant analysis", "multivariate analysis of variance"
EFFECTS, CURVE_PART = "set of marginal effects", "part of a survival curve"
DECOMPOSITION = "decomposition of a series"
# The `library_object` of a summary or a regression table, whose children are its fits or tables.
RENDERING = "a printed table"
# A detail of a fit whose `std_errors` were converted to R's kind: those that its summary has.
SHOWN_ERRORS = "shown_errors"
# A fit's fields keep these names in reports. Paths may use broom's too.
RELEASED_NAMES = {"estimate": "coefficients", "std_error": "std_errors"}


@dataclass(frozen=True)
class Grid:
    """A scalar, vector, matrix or array, with labels or None for each axis."""

    vector: Vector
    labels: tuple[Labels, ...]
    by_position: str = ""  # what comes before [i] in Python to index it by position
    unit_seconds: int = 0  # of a difftime: the length of its unit

    @property
    def shape(self) -> tuple[int, ...]:
        return self.vector.values.shape

    def taken(self, positions: np.ndarray, axis: int) -> "Grid":
        vector = self.vector.rearranged(lambda array: array.take(positions, axis))
        labels, moved = [*self.labels], self.labels[axis]
        labels[axis] = None if moved is None else moved.take(positions)
        return replace(self, vector=vector, labels=tuple(labels))


@dataclass(frozen=True)
class Items:
    """A list, or with names a dict."""

    children: "list[Form]"
    names: Labels = None
    as_attributes: bool = False
    library_object: str = ""  # what it is, if a library and not the user chose its names


@dataclass(frozen=True)
class Table:
    columns: "list[Grid | Items]"
    names: Labels
    rows: Labels
    length: int
    keys: list[tuple[str, Vector]] | None = None  # that name its rows, if no index or column does


@dataclass(frozen=True)
class Model:
    """A fit or a test, by the fields that mean the same in R and Python.

    `details` are not compared between two models. They are what a program may take from one.
    """

    family: str
    fields: "dict[str, Form]"
    details: "dict[str, Form]" = field(default_factory=dict)
    method: dict[str, str] = field(default_factory=dict)  # how it was fitted, which must agree
    definitions: dict[str, str] = field(default_factory=dict)  # of fields that libraries vary
    iterative: bool = False
    # The factors whose effects were swept out, each with its levels if those are known and few.
    absorbed: dict[str, tuple[str, ...]] = field(default_factory=dict)
    own_terms: tuple[str, ...] = ()  # what its library lists among the coefficients, and is none
    components: Items | None = None  # of an R list, for a port that builds the same list
    outcome: str = ""  # the response, as the fit names it. It is not compared


@dataclass(frozen=True)
class Opaque:
    """What has no values to compare: a function, an environment, an unknown object."""

    description: str
    hides_values: bool = False  # whether it has some that cannot be got at, as a generator does

    @classmethod
    def refused(cls, refusal: Exception) -> "Opaque":
        return cls(f"a value that was refused [{refusal}]", hides_values=True)


Form = Grid | Items | Table | Model | Opaque | None


def each_vector(form: Form, change: Callable[[Vector], Vector]) -> Form:
    match form:
        case Grid():
            return replace(form, vector=change(form.vector))
        case Items():
            return replace(form, children=[each_vector(child, change) for child in form.children])
        case Table():
            return replace(form, columns=[each_vector(column, change) for column in form.columns])  # type: ignore[misc]
    return form


def describe(form: Form) -> str:
    if form is None:
        return "nothing (None or NULL)"
    if isinstance(form, Opaque):
        return form.description
    if isinstance(form, Model):
        return f"a {form.family}"
    if isinstance(form, Table):
        return f"a table of {form.length} x {len(form.columns)}"
    if isinstance(form, Items):
        noun = "list" if form.names is None else "named list"
        return form.library_object or f"a {noun} of {len(form.children)}"
    kind, shape = form.vector.kind, form.shape
    if len(shape) > 1:
        return f"{' x '.join(map(str, shape))} {kind} values"
    return f"{shape[0]} {kind} values" if shape and shape[0] != 1 else f"one {kind} value"
