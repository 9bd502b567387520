"""A table of data, whatever held it, and a revision of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np


@dataclass(frozen=True, eq=False)
class DataTable:
    """Named columns of doubles, times or objects. NaN, NaT and None are missing."""

    names: Sequence[str]
    columns: Sequence[np.ndarray]

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


class NewValues(NamedTuple):
    rows: np.ndarray
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Revision:
    """A change to a table: `cells` get new values, and then `rows` are taken in this order."""

    rows: np.ndarray
    cells: Mapping[int, NewValues]


class DataFile(Protocol):
    """A file of tables, keyed by sheet name or by "". Reading a file with no table raises."""

    @property
    def tables(self) -> Mapping[str, DataTable]: ...

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        """Write a copy of the file with these revisions, and everything else unchanged."""
