"""What R is told of other data, and what a recording keeps of its answer on them."""

from collections.abc import Collection

import numpy as np

from pyport.trace.interventions import Inputs, Loaded
from pyport.values.tree import NA_DOUBLE, Node, integers, record, text

# A value with more elements, which is no result, is the data over again or a part of them.
_MOST_KEPT = 12
_LEFT_OUT = "a value that was not recorded"


def inputs_request(inputs: Inputs) -> Node:
    loaded = Node("list", [*map(_revision, inputs.loaded)])
    return record({"loaded": loaded, "shift": integers([inputs.shift])})


def _revision(loaded: Loaded) -> Node:
    cells = []
    for at, (rows, values) in loaded.cells.items():
        if any(isinstance(value, str) for value in values):
            new = text(None if value is None else str(value) for value in values)
        elif all(value is None for value in values):
            new = Node("logical", integers([-(2**31)]).data)
        else:
            new = Node("double", np.array([NA_DOUBLE if v is None else v for v in values], float))
        cells.append(
            record({"column": integers([at + 1]), "rows": integers(np.add(rows, 1)), "values": new})
        )
    return record(
        {
            "name": text([loaded.name]),
            "length": integers([loaded.length]),
            "is_packaged": Node("logical", integers([loaded.is_packaged]).data),
            "rows": integers(np.add(loaded.rows, 1)),
            "cells": Node("list", cells),
        }
    )


def without_data(answer: Node, results: Collection[str]) -> Node:
    """An answer with only its results, fits and small values, since the data can be made again."""
    parts = answer.fields()
    events = parts["events"].plain()
    roles = [
        role for kind, role in zip(events["kind"], events["role"], strict=True) if kind != "shown"
    ]
    steps = [
        text([_LEFT_OUT]) if role not in ("operand", "unrounded") and _is_data(step) else step
        for role, step in zip(roles, parts["steps"].data, strict=True)
    ]
    for group in ("variables", "datasets"):
        parts[group] = record(
            {
                name: record({"refusal": text([_LEFT_OUT])})
                if name not in results and _is_data(own)
                else own
                for name, own in parts[group].fields().items()
            }
        )
    return record({**parts, "steps": Node("list", steps)})


def _is_data(crossing: Node) -> bool:
    value = crossing.fields().get("value") if crossing.kind == "list" else None
    if value is None or (value.kind == "list" and "data.frame" not in value.attribute("class")):
        return (
            value is not None
            and not value.attribute("class")
            and any(_is_data(record({"value": own})) for own in value.data)
        )
    return len((value.data[0] if value.kind == "list" and value.data else value).data) > _MOST_KEPT
