"""A package's exports, and the calls that they got."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np

from pyport.sources.r_syntax import Call as Code
from pyport.sources.r_syntax import Constant, Symbol, parse_r
from pyport.values import wire
from pyport.values.tree import NA_INTEGER, NULL, Node, text

# Of one call's arguments and result together. runtime/r/package/crossing.R has the same limit.
MOST_CALL_BYTES = 1_000_000


@dataclass(frozen=True)
class Export:
    """An exported function. `formals` has the code of its defaults, and of each method's.

    A method of another package's generic has that `generic`, and the class that it is for.
    """

    name: str
    formals: Mapping[str, Mapping[str, str]]
    generic: str | None = None
    r_class: str | None = None


@dataclass(frozen=True, eq=False)
class Call:
    """One call of an export. Values are in the wire format, and unnamed arguments are `..1` etc.

    `result` is None where R raised. `makers` are the calls that made the arguments which are
    objects. A call is direct unless the package made it itself.
    """

    name: str
    method: str
    arguments: Mapping[str, bytes]
    result: bytes | None = None
    origin: str = ""
    makers: "Mapping[str, Call]" = field(default_factory=dict)
    is_direct: bool = True
    is_random: bool = False
    is_variation: bool = False

    @property
    def key(self) -> tuple[object, ...]:
        return self.name, *sorted(self.arguments.items())

    @property
    def size(self) -> int:
        return sum(map(len, self.arguments.values()))

    def nodes(self) -> Iterator[tuple[str, Node]]:
        return ((name, node_of(value)) for name, value in self.arguments.items())

    def varied(self, changes: Mapping[str, Node | None]) -> Self:
        """A variation of this call with some arguments replaced. None leaves one out."""
        given = {**self.arguments, **{n: bytes_of(v) if v else None for n, v in changes.items()}}
        kept = {name: value for name, value in given.items() if value is not None}
        return replace(self, arguments=kept, result=None, is_variation=True)


@lru_cache(maxsize=1024)
def node_of(value: bytes) -> Node:
    return wire.decode(value)


def bytes_of(node: Node) -> bytes:
    return b"".join(wire.encode(node))


def is_object(node: Node) -> bool:
    """Whether a node is an R object. It then has the fields `bytes`, `classes` and `fields`."""
    return node.attribute("class") == ["pyport_object"]


def scalar_node(value: bool | float | str) -> Node:
    if isinstance(value, str):
        return text([value])
    if isinstance(value, bool):
        return Node("logical", np.array([value], np.int32))
    return Node("double", np.array([value], float))


@lru_cache(maxsize=1024)
def constant_in(code: str) -> Node | None:
    """The value of R code that is a constant, or None. A choice of texts gives its first."""
    match parse_r(code):
        case [Constant(None)]:
            return NULL
        case [Constant(value)] if value is not None:
            return scalar_node(value)
        case [Symbol("NA")]:
            return Node("logical", np.array([NA_INTEGER], np.int32))
        case [Symbol("Inf")]:
            return scalar_node(np.inf)
        case [Code("c", ((_, Constant(str(first))), *_))]:
            return text([first])
    return None


def are_equal(first: Node | None, second: Node | None) -> bool:
    """Whether two constants are equal, taking 12L to equal 12."""
    if not (first and second) or first.attributes or second.attributes or first.kind == "list":
        return False
    is_alike = (first.kind == "logical") == (second.kind == "logical")
    return is_alike and first.elements() == second.elements()
