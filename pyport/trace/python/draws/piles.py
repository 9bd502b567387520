"""One source of R's, as a pile from which values are dealt, and what the port asks for."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pyport.trace.draws import WHOLE_PARAMETERS, Source

DEFAULTS = {"location": 0.0, "scale": 1.0, "ncp": 0.0, "strata": 0.0}


@dataclass(frozen=True)
class Ask:
    """One request of the port's, in R's terms. A parameter is a number, or one for each value."""

    law: str
    shape: tuple[int, ...]
    parameters: dict[str, Any]
    weights: Any = None
    population: Any = None
    # Any other parameters that are not cell by cell.
    wholes: dict[str, Any] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def is_indivisible(self) -> bool:
        """Whether its values depend on each other, so that it cannot be made in pieces."""
        return not self.parameters.get("replace", True)

    @property
    def is_plain(self) -> bool:
        """Whether the request is fully described by its shape and single numbers."""
        has_more = self.wholes or self.weights is not None or self.population is not None
        are_numbers = all(type(own) is float for own in self.parameters.values())
        return are_numbers and not (has_more or self.is_indivisible)


class Pile:
    """The values that one of R's calls drew. `order` is set if they are dealt in another order."""

    def __init__(self, number: int, source: Source) -> None:
        self.number, self.source, self.total = number, source, len(source.values)
        self.starts = np.concatenate([[0], np.cumsum(source.sizes * source.repeats)])
        self.dealt = 0
        self.order: np.ndarray | None = None
        self._offsets = {name: np.cumsum(own) - own for name, own in source.lengths.items()}
        cellwise = {n: own for n, own in source.parameters.items() if n not in WHOLE_PARAMETERS}
        self._constants = {n: float(v[0]) for n, v in cellwise.items() if (v == v[0]).all()}
        self.names, self.is_constant = [*cellwise], len(self._constants) == len(cellwise)

    @property
    def left(self) -> int:
        return self.total - self.dealt

    @cached_property
    def calls(self) -> int:
        return int(self.source.repeats.sum())

    @property
    def run(self) -> int:
        """The index of the run of requests that is dealt next."""
        if len(self.starts) == 2:
            return 0
        at = min(self.dealt, self.total - 1)
        return (
            int(self.starts.searchsorted(at if self.order is None else self.order[at], "right")) - 1
        )

    @property
    def size(self) -> int:
        """The size of R's next request."""
        return int(self.source.sizes[self.run])

    @property
    def moment(self) -> int:
        moments = self.source.moments
        return moments[min(self.dealt // self.size, len(moments) - 1)]

    @cached_property
    def grid(self) -> tuple[int, int] | None:
        """The number and length of the columns or loop turns that it was drawn in, or None."""
        source, size = self.source, int(self.source.sizes[0])
        if (source.sizes != size).any():
            return None
        if source.rows and not size % source.rows:
            across = size // source.rows
            return (source.rows, across) if source.by_row else (across, source.rows)
        return (self.calls, size) if self.calls > 1 < size else None

    @property
    def is_by_column(self) -> bool:
        return bool(self.source.rows and not self.source.by_row)

    def transposed(self, grid: tuple[int, int]) -> np.ndarray:
        return np.arange(self.total).reshape(-1, *grid).transpose(0, 2, 1).ravel()

    def with_run_first(self, run: int) -> np.ndarray | None:
        """The order that deals the rest of a run next. None if the run is used up."""
        order = np.arange(self.total) if self.order is None else self.order
        rest = order[self.dealt :]
        is_own = (self.starts[run] <= rest) & (rest < self.starts[run + 1])
        return (
            np.concatenate([order[: self.dealt], rest[is_own], rest[~is_own]])
            if is_own.any()
            else None
        )

    def positions(self, count: int, order: np.ndarray | None) -> np.ndarray:
        """The positions of the next `count` values, or of as many as are left."""
        end = min(self.dealt + count, self.total)
        return np.arange(self.dealt, end) if order is None else order[self.dealt : end]

    def run_of(self, position: int) -> int:
        return 0 if len(self.starts) == 2 else int(self.starts.searchsorted(position, "right")) - 1

    def parameter(self, name: str, positions: np.ndarray) -> Any:
        """A parameter, as a number or one for each position. R recycles it within a request."""
        if name in self._constants:
            return self._constants[name]
        if name not in self.names:
            return DEFAULTS[name]
        source, runs = self.source, self.starts.searchsorted(positions, "right") - 1
        within = (positions - self.starts[runs]) % source.sizes[runs] % source.lengths[name][runs]
        return source.parameters[name][self._offsets[name][runs] + within]

    def whole(self, name: str, run: int) -> np.ndarray | None:
        if name not in self._offsets or not (length := self.source.lengths[name][run]):
            return None
        start = self._offsets[name][run]
        return self.source.parameters[name][start : start + length]
