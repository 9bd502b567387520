"""Translate a call of R's into the same call of the port."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from pyport.comparison.vocabulary import bare as _bare
from pyport.errors import ConversionError
from pyport.functions.arguments import spelled_annotation
from pyport.functions.package.calls import (
    Call,
    Export,
    are_equal,
    constant_in,
    is_object,
    node_of,
    scalar_node,
)
from pyport.functions.package.conventions import Conventions
from pyport.functions.package.conversion import Container, Taste, python_value
from pyport.functions.package.invocation import Invocation
from pyport.functions.package.ports import Parameters, Port, Ports, Way, names_in, python_name
from pyport.values.tree import NULL, Node

bare = cache(_bare)
_Parameter = inspect.Parameter
_MANY = (_Parameter.VAR_POSITIONAL, _Parameter.VAR_KEYWORD)
_ANY = {"values": _Parameter("values", _Parameter.VAR_POSITIONAL)}
_DATA = _Parameter("data", _Parameter.POSITIONAL_ONLY)


class Unbound(Exception):
    """Raised when a call cannot be made on the port. `names` are R's arguments that it lacks."""

    def __init__(self, reason: str, names: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.names = names


@dataclass(frozen=True)
class Manner:
    """A guess at the types that a port takes. `are_vectors` decides for data of length 1."""

    container: Container = Container.LABELLED
    are_vectors: bool | None = None


@dataclass(frozen=True)
class Habits:
    """The arguments that were ever vectors in a function's calls, and those always whole."""

    vectors: frozenset[str] = frozenset()
    whole: frozenset[str] = frozenset()

    @classmethod
    def of(cls, calls: Iterable[Call]) -> "Habits":
        values = {pair for call in calls for pair in call.arguments.items()}
        nodes = [(name, node) for name, own in values if (node := node_of(own)).kind != "null"]
        vectors = {name for name, node in nodes if len(node.data) != 1}
        with np.errstate(invalid="ignore"):
            broken = {n for n, node in nodes if node.kind == "double" and (node.data % 1 > 0).any()}
        return cls(frozenset(vectors), frozenset({name for name, _ in nodes} - vectors - broken))


class Binder:
    def __init__(
        self, ports: Ports, exports: Mapping[str, Export], conventions: Conventions
    ) -> None:
        self.ports, self.exports, self.conventions = ports, exports, conventions
        self.habits: dict[str, Habits] = {}
        self.ports_of = cache(lambda name: ports.of(exports[name]))

    def port_for(self, call: Call) -> Port | None:
        """The port to call. For a generic, it is the one for the class of the first argument."""
        ports, first = self.ports_of(call.name), next(call.nodes(), None)
        if len(ports) > 1 and first:
            classes = first[1].fields()["classes"].elements() if is_object(first[1]) else []
            maker = call.makers.get(first[0])
            wanted = [call.method, *(p.name for p in (self.ports_of(maker.name) if maker else ()))]
            for name in map(bare, (*wanted, *classes)):
                for port in ports:
                    if name in (bare(port.name), bare(port.owner.name.rpartition(".")[2])):
                        return port
            if all(port.way is Way.FUNCTION for port in ports):
                return None
        return next(iter(ports), None)

    def bind(self, call: Call, manner: Manner, port: Port | None = None) -> Invocation:
        """Build the port's call for one of R's. Raises `Unbound` if that is impossible."""
        if not (port := port or self.port_for(call)):
            raise Unbound(f"{call.method} has no port")
        binding = _Binding(self, call, manner)
        result = node_of(call.result) if call.result else None
        fields = result.attribute("names") if result and result.kind == "list" else []
        invocation = binding.of(port)
        binding.check_all_are_used()
        return replace(invocation, fields=(*filter(None, fields),), guessed=(*binding.guessed,))


class _Binding:
    """The binding of one call. `_left` holds R's arguments that have no place yet."""

    def __init__(self, binder: Binder, call: Call, manner: Manner) -> None:
        self._binder, self._call, self._manner = binder, call, manner
        self._export = binder.exports[call.name]
        self._formals = dict(self._export.formals[call.method])
        self._formals.pop("...", None)
        self._given = dict(call.nodes())
        self._left = [*self._formals, *(name for name in self._given if name not in self._formals)]
        self.guessed: list[tuple[str, str]] = []

    def of(self, port: Port) -> Invocation:
        if port.way is Way.EXPRESSION:
            used = [name for name in self._left if python_name(name) in names_in(port.name)]
            self._left = [name for name in self._left if name not in used]
            self._by_convention({})
            return Invocation(port, by_name={python_name(n): self._needed(n, _DATA) for n in used})
        receiver = self._receiver(port) if port.way is Way.METHOD else None
        return replace(self._called(port), receiver=receiver)

    def check_all_are_used(self) -> None:
        fixed = self._binder.conventions.fixed(self._export, self._call.method)
        unused = [name for name in self._left if name in self._given and name not in fixed]
        # A default such as c("mean", "median") may stand for its first choice, or for all.
        plain = {n: self._default(n) for n in unused if self._formals.get(n, "")[:2] != "c("}
        if unused := [n for n in unused if not are_equal(self._given[n], plain.get(n))]:
            names = ["further argument" if name.startswith("..") else name for name in unused]
            raise Unbound(f"the port has no {' or '.join(dict.fromkeys(names))}", unused)

    def _receiver(self, port: Port) -> Invocation:
        """The object to call a method on: R's first argument, or else a new instance."""
        first = next((name for name in self._left if name in self._given), None)
        if first and (made := self._as_object(first)):
            self._left.remove(first)
            return made
        return self._called(port.owner, by_place=False)

    def _called(self, port: Port, by_place: bool = True) -> Invocation:
        found = self._binder.ports.parameters(port)
        parameters = _ANY if found is None else found
        named = {name: own for name, own in parameters.items() if own.kind not in _MANY}
        values = self._by_convention(named)
        free = {bare(name): own for name, own in named.items() if name not in values}
        pairs = {name: free.pop(bare(name)) for name in self._left if bare(name) in free}
        self._left = [name for name in self._left if name not in pairs]
        pairs |= self._by_place([*free.values()], may_guess=by_place)
        for name, own in pairs.items():
            if name in self._given or own.default is own.empty:
                values[own.name] = self._needed(name, own)
        if lacking := [
            n for n, own in named.items() if own.default is own.empty and n not in values
        ]:
            raise Unbound(f"the port needs {lacking[0]}, and R's call has nothing for it")
        kinds = {own.kind for own in parameters.values()} if by_place else set()
        rest = self._rest(is_for_all=not named) if _Parameter.VAR_POSITIONAL in kinds else []
        if _Parameter.VAR_KEYWORD in kinds:
            for name in [n for n in self._left if n not in self._formals and n[:2] != ".."]:
                self._left.remove(name)
                self.guessed.append((name, python_name(name)))
                values[python_name(name)] = self._needed(name, _DATA)
        in_order = [
            name
            for name, own in named.items()
            if own.kind is own.POSITIONAL_ONLY or (rest and own.kind is own.POSITIONAL_OR_KEYWORD)
        ]
        while not rest and in_order and in_order[-1] not in values:
            in_order.pop()
        placed = [values.pop(name, named[name].default) for name in in_order]
        by_name = {name: values[name] for name in (*named, *values) if name in values}
        return Invocation(port, (*placed, *rest), by_name)

    def _by_convention(self, parameters: Parameters) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name in [*self._left]:
            value = self._given.get(name) or self._default(name)
            for own in self._binder.conventions.applying(self._export, name, value):
                targets = [own.renamed] if own.renamed else [key for key, _ in own.keywords]
                if not all(target in parameters for target in targets):
                    continue
                self._left.remove(name)
                if own.renamed:
                    parameter = parameters[own.renamed]
                    if name in self._given or parameter.default is parameter.empty:
                        values[own.renamed] = self._needed(name, parameter)
                elif value:
                    known = {python_name(name): self._needed(name, _DATA)}
                    values |= {key: _evaluated(code, known, own.key) for key, code in own.keywords}
                break
        return values

    def _by_place(self, free: list[_Parameter], may_guess: bool) -> dict[str, _Parameter]:
        """Pair arguments by position: required ones always, and optional ones only as a guess."""
        pairs, order = {}, [n for n in self._left if n in self._formals or n.startswith("..")]
        for name, own in zip(order, free, strict=False):
            is_needed = own.default is own.empty or (may_guess and not self._formals.get(name))
            if not is_needed:
                if not (may_guess and _may_be(self._default(name), own, len(order) == len(free))):
                    break
                self.guessed += [(name, own.name)] * (name in self._given)
            pairs[name] = own
            self._left.remove(name)
        return pairs

    def _rest(self, is_for_all: bool) -> list[Any]:
        """The values for `*args`: R's dots, and its required arguments if the port names none."""
        names = [n for n in self._left if n in self._given]
        names = [n for n in names if n[:2] == ".." or (is_for_all and self._formals.get(n) == "")]
        self._left = [name for name in self._left if name not in names]
        return [self._needed(name, _DATA) for name in names]

    def _default(self, name: str) -> Node | None:
        return constant_in(self._formals.get(name, ""))

    def _needed(self, name: str, parameter: _Parameter) -> Any:
        if not (node := self._given.get(name) or self._default(name)):
            raise Unbound(f"the port needs a value for {name}, and R's call has none")
        if made := self._as_object(name):
            return made
        habits = self._binder.habits.get(self._call.name, Habits())
        is_data, are_vectors = not self._formals.get(name), self._manner.are_vectors
        is_vector = is_data and (name in habits.vectors if are_vectors is None else are_vectors)
        taste = Taste(
            self._manner.container, is_vector, name in habits.whole or name not in self._given
        )
        annotation = parameter.annotation
        taste = taste.annotated(_spelled(annotation), type(parameter.default) is float)
        try:
            return _converted(node, taste)
        except (ConversionError, ValueError, OverflowError) as error:
            raise Unbound(f"{name} holds {error}, which cannot be given to Python") from None

    def _as_object(self, name: str) -> Invocation | None:
        """An argument as a Python object, made by its maker's port or else from R's fields."""
        maker, node = self._call.makers.get(name), self._given.get(name)
        if maker and self._binder.port_for(maker):
            return self._binder.bind(maker, Manner(self._manner.container))
        if not (node and is_object(node)):
            return None
        port = self._binder.ports.class_for(node.fields()["classes"].elements())
        fields = node.fields()["fields"]
        if not (port and fields.kind == "list" and fields.attribute("names")):
            return None
        held = {bare(field): own for field, own in fields.fields().items()}
        parameters = self._binder.ports.parameters(port) or {}
        taste = Taste(self._manner.container)
        try:
            given = {n: python_value(held[bare(n)], taste) for n in parameters if bare(n) in held}
        except ConversionError:
            return None
        return Invocation(port, by_name=given)


@lru_cache(maxsize=64)
def _converted(node: Node, taste: Taste) -> Any:
    """Convert a value, with a cache since many calls share one. The port is given a copy."""
    return python_value(node.fields()["fields"] if is_object(node) else node, taste)


def _may_be(default: Node | None, own: _Parameter, are_as_many: bool) -> bool:
    """Whether two options in the same position may be the same, judging by their defaults."""
    if not (default and isinstance(own.default, bool | int | float | str)):
        return are_as_many and own.default is None and default is NULL
    other = scalar_node(own.default)
    return are_equal(default, other) or (are_as_many and default.kind == other.kind)


def _spelled(annotation: Any) -> str:
    return "" if annotation is _Parameter.empty else spelled_annotation(annotation)


def _evaluated(code: str, known: dict[str, Any], key: str) -> Any:
    try:
        return eval(code, known)
    except Exception as error:
        raise Unbound(f"the setting for {key} fails: {error}") from None
