"""What runtime/r/adapters says of an R object, as Python's adapters say it."""

from typing import Any

import numpy as np

from pyport.adapters.family import Reading, Several
from pyport.adapters.registry import users_reading
from pyport.adapters.users import adapter_for
from pyport.comparison.forms import FIT, TEST
from pyport.errors import ConversionError
from pyport.values.containers import Handle


def adapted_in_r(handle: Handle) -> Any:
    """A Reading, a table, several fits or a dict of parts, or None if it has no adapter."""
    said, users = handle._adapted, adapter_for(*handle.r_class)
    if "failure" in said:
        raise ConversionError(f"The adapter for {handle.r_class[0]} failed: {said['failure']}")
    if "user" in said:
        return users_reading(said["user"], users)
    if users and isinstance(users.read, str):
        code = f"function(x) as.list(({users.read})(x))"
        function = handle._call("base::eval", handle._call("base::str2expression", code))
        return users_reading(handle._call(function, handle), users)
    if "parts" in said:
        return {
            name: _reading(part, {}) if isinstance(part, dict) else part
            for name, part in said["parts"].items()
        }
    if "several" in said:
        return Several(list(said["several"]))
    if "table" in said:
        return said["table"]
    if family := _family_with_fields(handle):
        return _reading({"family": family, **said}, handle.fields)
    return _reading(said, {}) if said.get("fields") else None


def _family_with_fields(handle: Handle) -> str | None:
    """These have their main fields in the handle itself, also in recordings of format 1."""
    classes = set(handle.r_class) if isinstance(handle.fields, dict) else set()
    return TEST if "htest" in classes else FIT if classes & {"lm", "mlm"} == {"lm"} else None


def _reading(said: dict[str, Any], fields: dict[str, Any]) -> Reading:
    levels = said.get("levels", {})
    return Reading(
        said["family"],
        fields | said.get("fields", {}),
        lambda: said.get("details", {}),
        said.get("method", {}),
        said.get("definitions", {}),
        bool(said.get("iterative")),
        {
            name: tuple(map(str, np.ravel(levels.get(name, ()))))
            for name in said.get("absorbed", ())
        },
        tuple(said.get("own_terms", ())),
        said.get("outcome", ""),
    )
