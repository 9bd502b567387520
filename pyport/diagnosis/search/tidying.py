"""Shorten a recipe's edit by dropping the steps that do nothing to the values at hand."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.values import lazy_pandas as pd

_CONVERSION = re.compile(r"(np\.asarray|pd\.Series)\((\w+)\)")
_REPLACEMENTS = re.compile(r'\b(\w+)((?:\.replace\("[^"]*", "[^"]*"\))+)')
_REPLACEMENT = re.compile(r'\.replace\(("[^"]*"), "[^"]*"\)')


@dataclass(frozen=True)
class StringLiteral:
    """A string literal in the code. Unlike a variable's string, it is the same on every run."""

    text: str


def tidied(template: str, values: Mapping[str, Any]) -> str:
    """Drop a template's idle steps. `values` has None for a hole whose value is unknown."""

    def converted(found: re.Match[str]) -> str:
        value = values.get(found[2])
        is_idle = type(value) is np.ndarray if found[1] == "np.asarray" else pd.is_series(value)
        return found[2] if is_idle else found[0]

    def replaced(found: re.Match[str]) -> str:
        if not isinstance(value := values.get(found[1]), StringLiteral):
            return found[0]
        steps = _REPLACEMENT.finditer(found[2])
        return found[1] + "".join(s[0] for s in steps if ast.literal_eval(s[1]) in value.text)

    return _REPLACEMENTS.sub(replaced, _CONVERSION.sub(converted, template))
