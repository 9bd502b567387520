"""The rows of R's vectors, matrices, frames and time series."""

from dataclasses import replace

import numpy as np

from pyport.functions.package.calls import Call, is_object
from pyport.values.tree import DTYPES, NA_INTEGER, NULL, Node, integers

_DAY = 86_400


def row_count(node: Node) -> int | None:
    """The number of rows. None for a value whose rows can't be changed one by one."""
    classes = node.attribute("class")
    if "data.frame" in classes:
        counts = {*map(row_count, node.data)}
        return counts.pop() if len(counts) == 1 else None
    is_whole = is_object(node) or {"table", "pyport_formula"} & {*classes}
    if is_whole or node.kind not in (*DTYPES, "character") or len(node.attribute("dim")) > 2:
        return None
    return int((node.attribute("dim") or [len(node.data)])[0])


def longest(call: Call) -> tuple[dict[str, Node], int]:
    """The arguments with the most rows, which are taken to go together, and that count.

    There are none among time series of several lengths, which go together by their times.
    """
    counts = {name: row_count(node) or 0 for name, node in call.nodes()}
    most = max(counts.values(), default=0)
    if (
        len({counts[n] for n, node in call.nodes() if {"index", "tsp"} & node.attributes.keys()})
        > 1
    ):
        return {}, 0
    return {name: node for name, node in call.nodes() if most > 1 and counts[name] == most}, most


def with_rows(call: Call, rows: np.ndarray) -> Call:
    return call.varied({name: taken(node, rows) for name, node in longest(call)[0].items()})


def taken(node: Node, rows: np.ndarray) -> Node:
    """Take these rows. A series keeps its first times, and a square matrix stays square."""
    attributes, shape = dict(node.attributes), node.attribute("dim")
    are_unique = len({*rows.tolist()}) == len(rows)

    def labels(own: Node) -> Node:
        return _elements(own, rows) if are_unique and len(own.data) else NULL

    if "data.frame" in node.attribute("class"):
        names = attributes["row.names"]
        is_named = names.kind == "character" and are_unique
        counted = integers([NA_INTEGER, -len(rows)] if len(rows) else [])
        attributes["row.names"] = labels(names) if is_named else counted
        return Node("list", [taken(column, rows) for column in node.data], attributes)
    places = rows
    if len(shape) == 2:
        is_square = shape[0] == shape[1] and not {"index", "tsp"} & attributes.keys()
        columns = rows if is_square else np.arange(shape[1])
        places = (rows[None, :] + shape[0] * columns[:, None]).ravel()
        attributes["dim"] = integers([len(rows), len(columns)])
        if axes := node.attribute("dimnames"):
            axes = [labels(axes[0]), labels(axes[1]) if is_square else axes[1]]
            attributes["dimnames"] = replace(attributes["dimnames"], data=axes)
    elif shape:
        attributes = {n: own for n, own in attributes.items() if n not in ("dim", "dimnames")}
    if "names" in attributes and (names := labels(attributes.pop("names"))) is not NULL:
        attributes["names"] = names
    if "index" in attributes:
        attributes["index"] = _times(attributes["index"], len(rows))
    if "tsp" in attributes:
        start, _, frequency = node.attribute("tsp")
        end = start + (len(rows) - 1) / frequency
        attributes["tsp"] = Node("double", np.array([start, end, frequency]))
    return replace(_elements(node, places), attributes=attributes)


def first_columns(node: Node, count: int) -> Node | None:
    """The first `count` columns of a matrix. None unless it has more."""
    shape, attributes = node.attribute("dim"), dict(node.attributes)
    if len(shape) != 2 or shape[1] <= count or row_count(node) is None:
        return None
    attributes["dim"] = integers([shape[0], count])
    if axes := node.attribute("dimnames"):
        names = replace(axes[1], data=axes[1].data[:count])
        attributes["dimnames"] = replace(attributes["dimnames"], data=[axes[0], names])
    return Node(node.kind, node.data[: shape[0] * count], attributes)


def _elements(node: Node, places: np.ndarray) -> Node:
    if node.kind in DTYPES:
        return Node(node.kind, node.data[places])
    return Node(node.kind, [node.data[at] for at in places])


def _times(index: Node, count: int) -> Node:
    if index.kind not in DTYPES or count <= len(index.data):
        return replace(index, data=index.data[:count])
    steps = np.diff(index.data)
    step = np.sort(steps)[len(steps) // 2] if len(steps) else _DAY
    more = index.data[-1] + step * np.arange(1, count - len(index.data) + 1)
    return replace(index, data=np.concatenate([index.data, more]).astype(index.data.dtype))
