"""Hook each library that draws as it is imported, since the script must import it first."""

import importlib.machinery
import sys
from collections.abc import Callable, Container, Sequence
from types import ModuleType
from typing import Any

from pyport.trace.python.draws.generators import hook_numpy, hook_random
from pyport.trace.python.draws.libraries import hook_polars, hook_scipy, hook_sklearn
from pyport.trace.python.draws.table import Table

_HOOKS: dict[str, Callable[[Table, ModuleType], None]] = {
    "random": hook_random,
    "numpy.random": hook_numpy,
    "scipy.stats": hook_scipy,
    "polars": hook_polars,
    "sklearn.model_selection": hook_sklearn,
}

tables: list[Table] = []  # the one of this process, if it is given R's draws


def share_draws(sources: bytes, own_modules: Container[str]) -> Table:
    """Start answering the draws of the user's modules from `sources`."""
    table = Table(sources, own_modules)
    tables.append(table)

    class Finder(importlib.machinery.PathFinder):
        @classmethod
        def find_spec(
            cls, fullname: str, path: Sequence[str] | None = None, target: Any = None
        ) -> importlib.machinery.ModuleSpec | None:
            spec = super().find_spec(fullname, path, target) if fullname in _HOOKS else None
            if spec and spec.loader:
                execute = spec.loader.exec_module

                def execute_and_hook(module: ModuleType) -> None:
                    execute(module)
                    _HOOKS[fullname](table, module)

                spec.loader.exec_module = execute_and_hook  # type: ignore[method-assign]
            return spec

    for name in _HOOKS.keys() & sys.modules.keys():
        _HOOKS[name](table, sys.modules[name])
    sys.meta_path.insert(0, Finder)
    return table
