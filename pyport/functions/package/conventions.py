"""The user's settings for how R's arguments become the port's."""

import ast
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from pyport.errors import ConfigError
from pyport.functions.package.calls import Export, are_equal, constant_in, scalar_node
from pyport.functions.package.ports import names_in
from pyport.package_settings import PackageSettings
from pyport.values.tree import Node

_KEY = re.compile(r"\s*(?:(?P<function>[^:=]+):)?\s*(?P<name>[\w.]+)\s*(?:=(?P<value>.+))?")


@dataclass(frozen=True)
class Convention:
    """A rule for one argument of some functions. With a `value`, only where R has that value.

    The port gets the argument as `renamed`, or else gets `keywords`, which are code. With
    neither, it gets nothing.
    """

    key: str
    functions: str
    name: str
    value: Node | None = None
    renamed: str = ""
    keywords: tuple[tuple[str, str], ...] = ()

    def is_for(self, export: Export) -> bool:
        return export.name == self.functions or fnmatchcase(export.name, self.functions)


class Conventions:
    def __init__(self, settings: PackageSettings) -> None:
        self._arguments = [_convention(*entry) for entry in settings.arguments.items()]
        # The most particular goes first.
        self._arguments.sort(key=lambda own: (own.functions == "*", own.value is None))
        self._fixed = [(_convention(k, ""), scalar_node(v)) for k, v in settings.fixed.items()]
        self._fixed.sort(key=lambda own: own[0].functions != "*")

    def applying(self, export: Export, name: str, value: Node | None) -> list[Convention]:
        return [
            own
            for own in self._arguments
            if own.name == name and own.is_for(export)
            if own.value is None or are_equal(own.value, value)
        ]

    def fixed(self, export: Export, method: str) -> dict[str, Node]:
        """The arguments that the settings fix. One that names the function may go into its dots."""
        formals = export.formals[method]
        return {
            own.name: value
            for own, value in self._fixed
            if own.is_for(export)
            if own.name in formals or ("..." in formals and own.functions != "*")
        }

    def check(self, exports: list[Export]) -> None:
        for own in (*self._arguments, *(own for own, _ in self._fixed)):
            formals = (
                f for export in exports if own.is_for(export) for f in export.formals.values()
            )
            if not any(own.name in names or "..." in names for names in formals):
                raise ConfigError(
                    f"[tool.pyport.package] has {own.key!r}, which is no argument of an exported "
                    "function. Check its spelling."
                )


def _convention(key: str, written: str) -> Convention:
    where = f"[tool.pyport.package] has {key!r}"
    found = _KEY.fullmatch(key)
    value = constant_in(found["value"]) if found and found["value"] else None
    if not found or (found["value"] and not value):
        raise ConfigError(f'{where}. Write an argument of R\'s as "Rf", "VaR:p" or "scale = 252".')
    head = key, (found["function"] or "*").strip(), found["name"], value
    if not written.strip() or written.strip().isidentifier():
        return Convention(*head, renamed=written.strip())
    try:
        call = ast.parse(f"f({written})", mode="eval").body
    except SyntaxError:
        call = None
    if not isinstance(call, ast.Call) or call.args or not all(k.arg for k in call.keywords):
        raise ConfigError(
            f"{where} = {written!r}. Write the port's name for it, its keywords such as "
            '"period=\'daily\'", or "" to leave it out.'
        )
    keywords = tuple((str(own.arg), ast.unparse(own.value)) for own in call.keywords)
    for _, code in keywords:
        if other := [name for name in names_in(code) if name != found["name"].replace(".", "_")]:
            raise ConfigError(f"{where} = {written!r}, which names {other[0]}. Put text in quotes.")
    return Convention(*head, keywords=keywords)
