"""An R value as a tagged tree: a kind, its elements, and R's attributes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# R holds the same three limits, in runtime/r/limits.R.
MAX_DEPTH = 100
MAX_PARTS = 1_000_000
MAX_BYTES = 2_000_000_000

# Attributes and the request or reply around a value add levels that its owner doesn't see.
MAX_TREE_DEPTH = 2 * MAX_DEPTH

DTYPES: dict[str, np.dtype[Any]] = {
    "logical": np.dtype("<i4"),
    "integer": np.dtype("<i4"),
    "double": np.dtype("<f8"),
    "complex": np.dtype("<c16"),
    "raw": np.dtype("u1"),
}
KINDS = ("null", "logical", "integer", "double", "complex", "raw", "character", "list", "handle")

NA_INTEGER = -(2**31)
# R's NA is the NaN whose low word is 1954.
NA_DOUBLE = np.array(0x7FF8_0000_0000_07A2, dtype="<u8").view("<f8")[()]


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """`data` is a flat array for the kinds in DTYPES, and otherwise a list of text or of nodes."""

    kind: str
    data: Any = ()
    attributes: Mapping[str, "Node"] = field(default_factory=dict)

    def attribute(self, name: str) -> list[Any]:
        """An attribute's elements, or none if it is absent."""
        return self.attributes[name].elements() if name in self.attributes else []

    def elements(self) -> list[Any]:
        return self.data.tolist() if self.kind in DTYPES else list(self.data)

    def fields(self) -> dict[str, "Node"]:
        """The children of a named list."""
        return dict(zip(self.attribute("names"), self.data, strict=True))

    def plain(self) -> dict[str, list[Any]]:
        """A named list of vectors, as lists."""
        return {name: child.elements() for name, child in self.fields().items()}

    def with_attributes(self, more: Mapping[str, "Node"]) -> "Node":
        return Node(self.kind, self.data, {**self.attributes, **more})

    def map_text(self, change: Callable[[str], str]) -> "Node":
        """A deep copy with every string changed, in attributes too."""
        data = self.data
        if self.kind in DTYPES:
            data = data.copy()
        elif self.kind == "character":
            data = [item and change(item) for item in data]
        elif self.kind == "list":
            data = [child.map_text(change) for child in data]
        attributes = {name: value.map_text(change) for name, value in self.attributes.items()}
        return Node(self.kind, data, attributes)


NULL = Node("null")


def text(items: Iterable[str | None]) -> Node:
    return Node("character", list(items))


def integers(items: Any) -> Node:
    return Node("integer", np.asarray(items, dtype=DTYPES["integer"]))


def record(fields: Mapping[str, Node]) -> Node:
    return Node("list", list(fields.values()), {"names": text(fields)})


def is_na(doubles: np.ndarray) -> np.ndarray:
    """Where doubles are R's NA, as opposed to any other NaN."""
    return np.isnan(doubles) & (doubles.view(np.uint64) & np.uint64(0xFFFF_FFFF) == 1954)
