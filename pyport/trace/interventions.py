"""What may be changed in a further run of a program. Imports nothing heavy."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from pyport.sources.edits import Edit

T = TypeVar("T")


@dataclass(frozen=True)
class Rounding:
    """The processor rounds "up" or "down"."""

    direction: str


@dataclass(frozen=True)
class Draws:
    """The port is given R's random draws. Of several, the last counts.

    `sources` are R's, pickled, since reading them imports numpy.
    """

    sources: bytes = field(repr=False)


Intervention = Rounding | Edit | Draws


def each(kind: type[T], interventions: Iterable[Intervention]) -> list[T]:
    return [own for own in interventions if isinstance(own, kind)]
