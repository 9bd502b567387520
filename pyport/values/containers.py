"""The few types that R's answers need beyond those of Python, numpy and pandas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.errors import ConversionError

# Set in `DataFrame.attrs`, so that a labelled matrix goes back to R as a matrix.
MATRIX_FLAG = "r_matrix"


@dataclass(frozen=True)
class Formula:
    """A model's formula, as an argument for R: `r.call("lm", Formula("y ~ x"), data=frame)`."""

    code: str

    def __post_init__(self) -> None:
        if not isinstance(self.code, str) or "~" not in self.code:
            raise ConversionError(
                f'A formula is text with a ~, such as "y ~ x", not {self.code!r}.'
            )


class RList(list[Any]):
    """An unnamed R list. A plain list of scalars would go back to R as a vector."""


class AnnotatedFloat(float):
    """A number with attributes in R, such as `logLik(fit)`. A float cannot be remembered."""


class LabelledArray(np.ndarray):
    """An array of three or more dimensions with R's dimnames, one list or None for each axis."""

    dimnames: list[list[str] | None] | None = None


class Handle:
    """An R object that stays in R: a model, a function, an environment.

    Pass it back in any call, or read a component with `handle["name"]`.
    """

    def __init__(
        self,
        key: int,
        r_class: list[str],
        fields: Any,
        call: Callable[..., Any],
        session_id: object,
    ) -> None:
        self.r_class = tuple(r_class)
        self.fields = fields
        self._adapted: dict[str, Any] = {}  # what runtime/r/adapters says of it
        self._components: dict[str, Any] = {}  # the numbers in a watched script's other objects
        self._key = key
        self._call = call
        self._session_id = session_id

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str):
            raise TypeError(f"Components of {self!r} are read by name, not by {name!r}.")
        return self._call("base::[[", self, name)

    def __deepcopy__(self, memo: object) -> "Handle":
        return self

    def __repr__(self) -> str:
        return f"<R {'/'.join(self.r_class)}>"
