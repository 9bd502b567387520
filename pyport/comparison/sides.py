"""One of something for each of the two programs."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
U = TypeVar("U")


class Sides(NamedTuple, Generic[T]):
    r: T
    python: T

    def map(self, function: Callable[[T], U]) -> "Sides[U]":
        return Sides(function(self.r), function(self.python))


def in_order(side: int, own: T, other: T) -> Sides[T]:
    """`side` is that of `own`: 0 for R and 1 for Python."""
    return Sides(other, own) if side else Sides(own, other)
