"""A table of data, whatever held it, and a revision of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np


@dataclass(frozen=True, eq=False)
class DataTable:
    """A column holds doubles, times, or anything else as objects. NaN, NaT and None are missing."""

    names: Sequence[str]
    columns: Sequence[np.ndarray]

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


class NewValues(NamedTuple):
    rows: np.ndarray
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Revision:
    """The `cells` of some columns get new values, and then `rows` are taken, in this order."""

    rows: np.ndarray
    cells: Mapping[int, NewValues]


class DataFile(Protocol):
    """Its tables go by the names of its sheets, or by no name. Reading raises if it has none."""

    @property
    def tables(self) -> Mapping[str, DataTable]: ...

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        """A copy in which all else is as it was."""
