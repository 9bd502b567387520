"""One call of the port, both as readable code and as it is made in the guarded process."""

import ast
import copy
import inspect
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Items, Opaque
from pyport.comparison.vocabulary import bare
from pyport.errors import ConversionError
from pyport.functions.guard import failure_of, outcome_of
from pyport.functions.outcomes import Outcome
from pyport.functions.package.ports import Port, Ports, Way
from pyport.functions.rerunning import SUMMABLE, summable
from pyport.functions.spelling import Polars, python_code


@dataclass(frozen=True)
class Invocation:
    """A call of the port. An argument that is an Invocation stands for the object it returns.

    So does the `receiver` of a method. `fields` are those of R's result, to look for in an
    object. `guessed` are pairs of arguments for which there is little evidence.
    """

    port: Port
    by_place: tuple[Any, ...] = ()
    by_name: Mapping[str, Any] = field(default_factory=dict)
    receiver: "Invocation | None" = None
    fields: tuple[str, ...] = ()
    guessed: tuple[tuple[str, str], ...] = ()

    def code(self) -> str:
        named = {name: _code(value) for name, value in self.by_name.items()}
        if self.port.way is Way.EXPRESSION:
            return ast.unparse(_Filling(named).visit(ast.parse(self.port.name, mode="eval")))
        given = ", ".join([*map(_code, self.by_place), *(f"{n}={v}" for n, v in named.items())])
        if self.receiver:
            return f"{self.receiver.code()}.{self.port.name.rpartition('.')[2]}({given})"
        return f"{self.port.name.rpartition(':')[2]}({given})"


class _Filling(ast.NodeTransformer):
    def __init__(self, code: Mapping[str, str]) -> None:
        self._code = code

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Name(self._code.get(node.id, node.id))


def _code(value: Any) -> str:
    try:
        return value.code() if isinstance(value, Invocation) else python_code(value)
    except ConversionError:
        return repr(value)


@dataclass
class Invoker:
    """Makes calls in the guarded process. `edit` is a module's name and its edited code."""

    module: str
    root: Path
    edit: tuple[str, str] | None = None
    _ports: Ports | None = None

    def __call__(self, invocation: Invocation, rounding: str) -> Outcome:
        try:
            call, given = self._prepared(invocation, rounding)
        except (Exception, SystemExit) as error:
            return failure_of(error)
        return outcome_of(call, given, rounding, partial(_read, invocation.fields))

    def _prepared(self, invocation: Invocation, rounding: str) -> tuple[Any, dict[str, Any]]:
        """The call, ready to make, and those of its arguments that are data."""
        ports, port, given = self._ports or self._load(), invocation.port, {}

        def made(name: str, value: Any) -> Any:
            if isinstance(value, Invocation):
                return self._prepared(value, rounding)[0]()
            value = summable(value) if rounding == SUMMABLE else value
            # Calls that are sent together may share a value.
            given[name] = value.made() if isinstance(value, Polars) else copy.deepcopy(value)
            return given[name]

        by_place = [made(f"argument {at}", v) for at, v in enumerate(invocation.by_place, 1)]
        by_name = {name: made(name, value) for name, value in invocation.by_name.items()}
        if port.way is Way.EXPRESSION:
            return partial(eval, port.name, ports.namespace | by_name), given
        if invocation.receiver:
            receiver, name = made("self", invocation.receiver), port.name.rpartition(".")[2]
            return partial(_call_method, receiver, name, by_place, by_name), given
        return partial(_listed, partial(ports.found(port.name), *by_place, **by_name)), given

    def _load(self) -> Ports:
        self._ports = Ports(self.module, "", {}, self.root)
        if self.edit:
            # In place, since other modules hold its functions by now.
            space = vars(sys.modules[self.edit[0]])
            before = {name: own for name, own in space.items() if inspect.isfunction(own)}
            exec(compile(self.edit[1], space["__file__"], "exec"), space)
            for name, old in before.items():
                if inspect.isfunction(new := space[name]) and not old.__closure__:
                    old.__code__, old.__defaults__ = new.__code__, new.__defaults__
        return self._ports


def _listed(call: Any) -> Any:
    value = call()
    return [*value] if inspect.isgenerator(value) else value


def _call_method(receiver: Any, name: str, by_place: list[Any], by_name: dict[str, Any]) -> Any:
    """Call a method. If it returns None, return the changed object, as R would."""
    found = getattr(receiver, name)
    value = found(*by_place, **by_name) if callable(found) else found
    return receiver if value is None else value


def _read(fields: tuple[str, ...], value: Any) -> Form:
    """A result as a form. Of an object, only the attributes named like R's fields are read."""
    form = observed_form(value)
    is_object = isinstance(form, Opaque) or (isinstance(form, Items) and form.as_attributes)
    if not (is_object and (found := dict(_attributes(value, fields)))):
        return form
    return Items([*map(observed_form, found.values())], pd.Index([*found]), as_attributes=True)


def _attributes(value: Any, fields: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    names = {bare(name): name for name in dir(value) if not name.startswith("__")}
    for wanted in fields:
        try:
            if not callable(found := getattr(value, names[bare(wanted)])):
                yield wanted, found
        except Exception:  # it has none, or a property fails
            continue
