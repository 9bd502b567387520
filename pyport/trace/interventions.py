"""What may be changed in a further run of a program. Imports nothing heavy."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pyport.sources.edits import Edit
from pyport.sources.site import Site

T = TypeVar("T")


@dataclass(frozen=True)
class Rounding:
    """The processor rounds "up" or "down"."""

    direction: str


@dataclass(frozen=True)
class Loaded:
    """A change to the first table of this name and length that a program loads.

    `cells` has some rows of each column, with their new values. Then `rows` are taken.
    """

    name: str
    length: int
    is_packaged: bool  # whether R has it by its name, with no statement that loads it
    rows: Sequence[int]
    cells: Mapping[int, tuple[Sequence[int], Sequence[float | str | None]]]


@dataclass(frozen=True)
class Inputs:
    """Other data: a stand-in for each of `files`, revised tables, and a number added to seeds.

    `name` identifies the data. R's trace is to include the content of the files `lent`. Of R's
    variables, a recording keeps only the small ones and the `results`.
    """

    name: str
    files: Mapping[str, str]
    loaded: Sequence[Loaded] = ()
    shift: int = 0
    lent: Collection[str] = ()
    results: Collection[str] = ()


@dataclass(frozen=True)
class Substitute:
    """R's values in place of those that the port has under `name` at `site`.

    `turns` maps each occurrence, from 0, to the rows to take and the new content of some columns.
    These are pickled, so that numpy is not needed before the port imports it.
    """

    site: Site
    name: str
    turns: Mapping[int, bytes]


@dataclass(frozen=True)
class Draws:
    """The port is given R's random draws. Of several, the last counts.

    `sources` are R's, pickled, since reading them imports numpy.
    """

    sources: bytes = field(repr=False)


Intervention = Rounding | Edit | Inputs | Draws | Substitute


def each(kind: type[T], interventions: Iterable[Intervention]) -> list[T]:
    return [own for own in interventions if isinstance(own, kind)]
