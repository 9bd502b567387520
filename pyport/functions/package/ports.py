"""The functions, classes and methods of the Python module, and which is the port of which."""

import ast
import contextlib
import importlib
import inspect
import pkgutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from pyport.comparison.vocabulary import bare
from pyport.errors import ConfigError
from pyport.functions.named import Named, load, module_named, python_named
from pyport.functions.package.calls import Export

_NO_PORTS = ("_", "test", "conftest", "setup", "cli")
_SPECIAL_METHODS = {"length": "__len__", "format": "__str__", "as.character": "__str__"}
_SPECIAL_METHODS |= {"toString": "__str__", "+": "__add__", "-": "__sub__", "*": "__mul__"}
_SPECIAL_METHODS |= {"/": "__truediv__", "==": "__eq__", "<": "__lt__", ">": "__gt__"}

Parameters = Mapping[str, inspect.Parameter]


class Way(Enum):
    FUNCTION = auto()  # or a class
    METHOD = auto()  # or a property
    EXPRESSION = auto()


@dataclass(frozen=True)
class Port:
    """A port. `name` is a path from the module, `file.py:name`, or an expression's code."""

    name: str
    way: Way = Way.FUNCTION

    @property
    def owner(self) -> "Port":
        """The class of a method."""
        return Port(self.name.rpartition(".")[0])


class Ports:
    """Finds ports in a module. The files in `mapped` are relative to `root`."""

    def __init__(self, module: str, package: str, mapped: Mapping[str, str], root: Path) -> None:
        self.module = module_named(module)
        self._package, self._mapped, self._root = package, mapped, root
        self.found = cache(self._found)
        self.parameters = cache(self._parameters)

    def of(self, export: Export) -> list[Port]:
        """The ports of an export. A generic may have one for each class."""
        if export.name in self._mapped:
            return [self._as_mapped(export)]
        for find in (self._functions, self._deeper_functions):
            if found := find(export):
                return found
        methods = self._methods(export)
        generic = [Port(name) for name in self._named(export.generic or "", self.public)]
        return methods or generic

    def class_for(self, classes: list[str]) -> Port | None:
        names = (name for own in classes for name in self._named(own, self._classes))
        return next(map(Port, names), None)

    def candidates(self) -> dict[str, Any]:
        """The module's functions and classes, each once, under its shortest name."""
        found = {
            id(own): (n, own) for n, own in reversed([*self.public.items(), *self._deeper.items()])
        }
        return dict(sorted(found.values(), key=lambda pair: pair[0]))

    @cached_property
    def public(self) -> dict[str, Any]:
        return dict(_callables(self.module, ""))

    def _functions(self, export: Export, among: Mapping[str, Any] | None = None) -> list[Port]:
        """The functions named like an export, or else like its methods."""
        among = self.public if among is None else among
        names = self._named(export.name, among)
        names = names or self._named(export.name, among, self._package)
        return [*map(Port, names or (n for m in export.formals for n in self._named(m, among)))]

    def _deeper_functions(self, export: Export) -> list[Port]:
        return self._functions(export, self._deeper)

    def _methods(self, export: Export) -> list[Port]:
        found, name = [], export.generic or export.name
        for owner, held in self._classes.items():
            own = {n: None for n in dir(held) if not n.startswith("_")}
            own |= dict.fromkeys(getattr(held, "__annotations__", {}))
            names = self._named(name, own) or self._named(name, own, held.__name__)
            special = _SPECIAL_METHODS.get(name, "") if export.generic else ""
            names = names or [n for n in [special] if n in vars(held)]
            found += [self._member(f"{owner}.{method}") for method in names]
        same = [p for p in found if bare(p.owner.name).endswith(bare(export.r_class or "?"))]
        return same or found

    @staticmethod
    def _named(name: str, among: Mapping[str, Any], prefix: str = "") -> list[str]:
        """The best match for R's name, as a list of one or none. `prefix` is dropped from it."""
        wanted = bare(name).removeprefix(bare(prefix))
        alike = [own for own in among if bare(own.rpartition(".")[2]) == wanted]
        alike.sort(key=lambda own: (own != name, inspect.isclass(among[own]), own.count(".")))
        return alike[:1] if wanted else []

    @cached_property
    def _deeper(self) -> dict[str, Any]:
        """The functions and classes of the module's public submodules."""
        found, modules = dict[str, Any](), [self.module]
        while modules:
            parent = modules.pop(0)
            for own in pkgutil.iter_modules(getattr(parent, "__path__", [])):
                if not own.name.startswith(_NO_PORTS):
                    with contextlib.suppress(Exception, SystemExit):  # it may need an extra
                        modules.append(importlib.import_module(f"{parent.__name__}.{own.name}"))
                        path = modules[-1].__name__.removeprefix(f"{self.module.__name__}.")
                        found |= _callables(modules[-1], f"{path}.", is_own_only=True)
        return found

    @cached_property
    def _classes(self) -> dict[str, type]:
        package, found = self.module.__name__.partition(".")[0], dict[type, str]()
        for name, own in (*self.public.items(), *self._deeper.items()):
            if inspect.isclass(own) and own.__module__.partition(".")[0] == package:
                found.setdefault(own, name)
        return {name: own for own, name in found.items()}

    def _as_mapped(self, export: Export) -> Port:
        written = self._mapped[export.name].strip()
        if is_path(written.rpartition(":")[2]):
            try:
                return self._member(written)
            except AttributeError:
                if deeper := self._named(written, self._deeper):
                    return Port(deeper[0])
                raise ConfigError(
                    f"{export.name} is mapped to {written}, which {self.module.__name__} lacks. "
                    "Check its spelling."
                ) from None
        try:
            used = names_in(written)
        except SyntaxError:
            raise ConfigError(
                f"{export.name} is mapped to {written!r}, which is neither a name, file.py:name "
                "nor an expression of Python's."
            ) from None
        formals = {python_name(name) for own in export.formals.values() for name in own}
        if unknown := [n for n in used if n not in formals and n not in self.namespace]:
            raise ConfigError(
                f"{export.name} is mapped to {written}, but {unknown[0]} is neither an argument "
                f"of R's nor in {self.module.__name__}."
            )
        return Port(written, Way.EXPRESSION)

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """What an expression may name, beside R's arguments."""
        libraries = {"np": "numpy", "pd": "pandas", "pl": "polars"}
        found = {**vars(importlib.import_module("builtins")), **vars(self.module)}
        return {short: _Lazy(name) for short, name in libraries.items()} | found

    def _member(self, name: str) -> Port:
        owner, dot, last = name.rpartition(".")
        held = self.found(owner) if dot and ":" not in last else None
        if not inspect.isclass(held):
            self.found(name)
            return Port(name)
        if last in getattr(held, "__annotations__", {}):
            return Port(name, Way.METHOD)
        is_free = isinstance(inspect.getattr_static(held, last), staticmethod | classmethod)
        return Port(name, Way.FUNCTION if is_free else Way.METHOD)

    def _found(self, name: str) -> Any:
        if ":" in name:
            named = python_named(name)
            return load(Named(named.name, self._root / named.file) if named.file else named)
        return reduce(_attribute, name.split("."), self.module)

    def _parameters(self, port: Port) -> Parameters | None:
        """A port's parameters without `self`. None if it has no signature, like some C code."""
        try:
            found = self.found(port.name)
        except AttributeError:  # a field of a dataclass
            return {}
        if not callable(found):
            return {}
        try:
            parameters = [*inspect.signature(found).parameters.values()]
        except (TypeError, ValueError):
            return None
        return {own.name: own for own in parameters[port.way is Way.METHOD :]}


class _Lazy:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(self._name), name)


def is_path(written: str) -> bool:
    return all(map(str.isidentifier, written.split(".")))


def python_name(name: str) -> str:
    """How an expression spells an argument of R's."""
    return name.replace(".", "_") + "_" * (name in ("lambda", "from", "in", "is", "as", "class"))


@cache
def names_in(expression: str) -> tuple[str, ...]:
    """The free variables of an expression."""
    nodes = [*ast.walk(ast.parse(expression, mode="eval"))]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return (*dict.fromkeys(node.id for node in names if node.id not in bound),)


def _attribute(holder: Any, name: str) -> Any:
    if inspect.ismodule(holder) and not hasattr(holder, name):
        with contextlib.suppress(ImportError):
            return importlib.import_module(f"{holder.__name__}.{name}")
    return getattr(holder, name)


def _callables(
    module: ModuleType, prefix: str, is_own_only: bool = False
) -> Iterator[tuple[str, Any]]:
    """Yield a module's public callables. Imports count too, as a port may be a library's own."""
    listed, package = getattr(module, "__all__", ()), module.__name__.partition(".")[0]
    for name in sorted({*vars(module), *listed}):
        own = None if name.startswith("_") else getattr(module, name, None)
        home = getattr(own, "__module__", None) or package
        is_own = home.partition(".")[0].lstrip("_") == package.lstrip("_") or name in listed
        is_tool = home.partition(".")[0] in ("typing", "dataclasses", "functools", "collections")
        if callable(own) and (is_own or not (is_own_only or is_tool)):
            yield prefix + name, own
