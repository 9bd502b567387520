"""What may be changed in a further run of a program. Imports nothing heavy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from pyport.sources.edits import Edit

T = TypeVar("T")


@dataclass(frozen=True)
class Rounding:
    """The processor rounds "up" or "down"."""

    direction: str


Intervention = Rounding | Edit


def each(kind: type[T], interventions: Iterable[Intervention]) -> list[T]:
    return [own for own in interventions if isinstance(own, kind)]
