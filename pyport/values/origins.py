"""Remember the R form of values that say less in Python: tibbles, tables, time series.

Such a value goes back to R exactly as it came for as long as it is unchanged. Once it is changed
or copied, R's extra attributes may no longer be true of it, and it converts like any other value.
"""

import hashlib
import weakref
from typing import Any

from pyport.values import wire
from pyport.values.tree import Node

_origins: dict[int, tuple[Node, bytes]] = {}


def remember(value: Any, origin: Node, converted: Node) -> None:
    _origins[id(value)] = (origin, _fingerprint(converted))
    weakref.finalize(value, _origins.pop, id(value), None)


def origin_of(value: Any) -> Node | None:
    return _origins[id(value)][0] if id(value) in _origins else None


def restore(value: Any, converted: Node) -> Node:
    """The node that `value` came from, if it still converts as it did then."""
    if id(value) in _origins:
        origin, fingerprint = _origins[id(value)]
        if fingerprint == _fingerprint(converted):
            return origin
    return converted


def _fingerprint(node: Node) -> bytes:
    digest = hashlib.sha256()
    for chunk in wire.encode(node):
        digest.update(chunk)
    return digest.digest()
