"""The port's names for the libraries that recipes use, and where to import those that it lacks."""

import ast
import importlib
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

from pyport.diagnosis.recipes import LIBRARIES, import_of
from pyport.diagnosis.search.code import Code
from pyport.diagnosis.search.task import Variant


class Imports:
    """The port's imports. `code` is the text of the file or cell, and `tree` its parse."""

    def __init__(self, scope: Mapping[str, Any], code: str, tree: ast.Module) -> None:
        self._scope, self._code, self._tree = scope, code, tree
        taken = {
            n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
        }
        self.names = {library: self._name(library, {*scope, *taken}) for library in LIBRARIES}

    def values(self, libraries: Collection[str]) -> dict[str, Any]:
        found = {}
        for library in libraries:
            module, _, member = LIBRARIES[library].partition(":")
            value = importlib.import_module(module)
            if member and not hasattr(value, member):
                importlib.import_module(f"{module}.{member}")
            found[self.names[library]] = getattr(value, member) if member else value
        return found

    def with_own_names(self, variant: Variant) -> Variant:
        """Use the port's own imports, such as `linkage` for `hierarchy.linkage`."""
        libraries, code = self.values(variant.libraries), Code(variant.code)
        own = {
            id(held): name
            for name, held in self._scope.items()
            if callable(held) and name[0] != "_"
        }
        changes: dict[ast.expr, str] = {}
        for node in (node for node in code.nodes if isinstance(node, ast.Attribute)):
            root, *path = ast.unparse(node).split(".")
            if root in libraries and root not in self._scope and all(map(str.isidentifier, path)):
                found = reduce(lambda part, name: getattr(part, name, None), path, libraries[root])
                if id(found) in own and node.value not in changes:
                    changes[node] = own[id(found)]
        text = code.replaced(changes)
        used = {
            node.id
            for node in ast.walk(ast.parse(replace(variant, code=text).text))
            if isinstance(node, ast.Name)
        }
        kept = frozenset(name for name in variant.libraries if self.names[name] in used)
        return replace(variant, code=text, libraries=kept)

    def statements(self, libraries: Collection[str]) -> list[str]:
        lacking = (library for library in libraries if self.names[library] not in self._scope)
        return sorted((import_of(own, self.names[own]) for own in lacking), reverse=True)

    def line_before(self, line: int) -> int:
        """The line after which to add an import: the last import, or just above the first code."""
        body = [statement for statement in self._tree.body if statement.lineno <= line]
        imports = [s for s in body[:-1] if isinstance(s, ast.Import | ast.ImportFrom)]
        if imports:
            return imports[-1].end_lineno or 0
        if len(body) > 1 and ast.get_docstring(self._tree) is not None:
            return body[0].end_lineno or 0
        first = min(node.lineno for node in (body[0], *getattr(body[0], "decorator_list", ())))
        # A comment stays with the statement below it.
        lines = self._code.split("\n")[: first - 1]
        while lines and re.match(r"#(?!!|.*coding[:=]|\s?\|| %%)", lines[-1]):
            lines.pop()
        return len(lines)

    def _name(self, library: str, taken: set[str]) -> str:
        module, _, member = LIBRARIES[library].partition(":")
        loaded = sys.modules.get(module)
        value = vars(loaded).get(member) if loaded and member else loaded
        own = (name for name, held in self._scope.items() if held is value and name[0] != "_")
        free = library if library not in taken else f"{module.partition('.')[0]}_{library}"
        return next(own, free) if value is not None else free
