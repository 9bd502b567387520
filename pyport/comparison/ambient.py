"""A project's default tolerance, and who is counting comparisons. Imports nothing heavy."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pyport.comparison.tolerance import Tolerance

if TYPE_CHECKING:
    from pyport.comparison.result import Result


@dataclass
class Ambient:
    tolerance: Tolerance
    results: "list[Result]" = field(default_factory=list)


# Not a context variable, so that it reaches threads that a test starts.
active: list[Ambient] = []


@contextmanager
def watching(tolerance: Tolerance) -> Iterator[Ambient]:
    active.append(Ambient(tolerance))
    try:
        yield active[-1]
    finally:
        active.pop()
