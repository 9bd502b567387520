"""`[tool.pyport.package]`: how the arguments of an R package become those of its port."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class PackageSettings:
    """`arguments` are the port's for R's, and `fixed` are values that R is always given."""

    arguments: Mapping[str, str] = field(default_factory=dict)
    fixed: Mapping[str, bool | float | str] = field(default_factory=dict)


def _table_of(*types: type) -> Callable[[Any], bool]:
    return lambda table: isinstance(table, dict) and all(type(v) in types for v in table.values())


PACKAGE_RULES = {
    "arguments": (
        """a table of text, such as { Rf = "risk_free", "scale = 252" = "period='daily'" }. """
        "A name with a dot in it goes in quotes",
        _table_of(str),
    ),
    "fixed": (
        'a table of numbers, text or flags, such as { scale = 252, "VaR:method" = "historical" }',
        _table_of(bool, int, float, str),
    ),
}
