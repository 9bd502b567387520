"""Which event gave each of a running program's names its value."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from pyport.trace.kinds import Role
from pyport.trace.python import snapshots
from pyport.trace.python.points import Point, Reference

MISSING = object()


class Binding(NamedTuple):
    """The event that gave a name its value, with that value's identity and its memory's."""

    event: int
    identity: int
    memory: int


@dataclass
class Scope:
    """A module, or one call of a function."""

    name: str = ""
    is_main: bool = False
    bindings: dict[str, Binding] = field(default_factory=dict)
    # Events of the running statement that nothing has read yet, each after its point.
    pending: list[tuple[int, int]] = field(default_factory=list)
    latest: dict[int, int] = field(default_factory=dict)  # the last event of each point
    loops: dict[int, int] = field(default_factory=dict)  # iterations so far, innermost last
    showing: int | None = None  # the point that is printing an object by its own `__str__`


class Scopes:
    def __init__(self, own_modules: set[str]) -> None:
        self.own_modules = own_modules
        # Each is keyed by an identity: of a frame, an object, a block of memory, a namespace.
        self.calls: dict[int, Scope] = {}
        self.attributes: dict[int, dict[str, Binding]] = {}
        self.changed: dict[int, int] = {}
        self._modules: dict[int, Scope] = {}

    def locate(
        self, frame: FrameType, scope: Scope, variables: dict[str, Any], reference: Reference
    ) -> tuple[str, Any, dict[str, Binding], str]:
        """A reference's name, its current value, and the bindings and key that it is held under."""
        name, attribute = reference
        is_local = name in variables and name not in frame.f_code.co_freevars
        value = variables.get(name, frame.f_globals.get(name, MISSING))
        owned = self._attribute_bindings(value) if attribute else None
        attributes = {} if owned is None else snapshots.attributes_of(value)
        if owned is not None and attribute in attributes:
            return f"{name}.{attribute}", attributes[attribute], owned, attribute
        return name, value, (scope if is_local else self._holder(frame, scope, name)).bindings, name

    def rebind(self, frame: FrameType, name: str, value: Any) -> None:
        """Give another value to what `locate` calls `name`."""
        owner, _, attribute = name.partition(".")
        variables = frame.f_locals if owner in frame.f_locals else frame.f_globals
        if attribute:
            return object.__setattr__(variables[owner], attribute, value)
        variables[owner] = value
        if sys.version_info < (3, 13):  # until then, a function's `f_locals` is a copy
            import ctypes

            ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), ctypes.c_int(0))
        return None

    def _attribute_bindings(self, value: Any) -> dict[str, Binding] | None:
        if type(value) is ModuleType:
            module = self._modules.get(id(vars(value)))
            return module.bindings if module else None
        if type(value).__module__ in self.own_modules or type(value) is SimpleNamespace:
            return self.attributes.setdefault(id(value), {})
        return None

    def _holder(self, frame: FrameType, scope: Scope, name: str) -> Scope:
        """The scope that holds a name which is not a local variable."""
        if name in frame.f_code.co_freevars:
            for outer in reversed(self.calls.values()):
                if scope.name.startswith(f"{outer.name}.") and name in outer.bindings:
                    return outer
            return scope
        return self.module(frame.f_globals)

    def imported(self, point: Point, name: str, value: Any) -> list[int]:
        if point.role is not Role.IMPORT:
            return []
        bound = (b for m in self._modules.values() for b in m.bindings.values())
        return [binding.event for binding in bound if binding.identity == id(value)][:1]

    def history(self, binding: Binding) -> list[int]:
        changed = self.changed.get(binding.memory, -1)
        return [binding.event, changed] if changed > binding.event else [binding.event]

    def bindings_read(self, frame: FrameType, scope: Scope, point: Point) -> Iterable[Binding]:
        variables = frame.f_locals
        for reference in point.reads:
            _, value, bindings, key = self.locate(frame, scope, variables, reference)
            if key in bindings and bindings[key].identity == id(value):
                yield bindings[key]

    def module(self, namespace: dict[str, Any]) -> Scope:
        if id(namespace) not in self._modules:
            self._modules[id(namespace)] = Scope()
        return self._modules[id(namespace)]

    def running(self, frame: FrameType | None) -> tuple[FrameType, Scope]:
        """The nearest frame that is a watched call or a user's module, and its scope."""
        first = frame
        while frame:
            if id(frame) in self.calls:
                return frame, self.calls[id(frame)]
            is_module = frame.f_code.co_name == "<module>"
            if is_module and frame.f_globals.get("__name__") in self.own_modules:
                return frame, self.module(frame.f_globals)
            frame = frame.f_back
        assert first
        return first, self.module(first.f_globals)
