"""The options of the functions that a statement calls, from their signatures and their help."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from pyport.diagnosis.search.code import Code, called, literal
from pyport.diagnosis.search.task import Variant, Way

Callees = Mapping[tuple[int, int], Any]

# These change what is printed, kept or overwritten, and never a number.
_IDLE = re.compile(
    r"inplace|overwrite.*|copy.*|out|verbose|disp|subok|keepdims|check.*|engine.*|n_jobs|dtype|"
    r"device|full_output|ret(all|bins|step)|return_.*|store|low_memory|memory_map|warm_start|"
    r"callback|random_state|seed|rng|skip_hessian|validate|errors|casting|encoding.*|self|where"
)
_NUMBERS = {"ddof": (0, 1), "axis": (0, 1, None), "typ": (1, 2, 3), "min_periods": (1, None)}
_NUMBERS |= {"min_count": (0, 1), "it": (0, 3), "ord": (1, 2), "penalty": (None,), "C": (1e12,)}  # type: ignore[dict-item]
# A bound method of `**kwargs` says nothing of these.
_UNLISTED = {"anova_lm": ("typ",), "fit": ("use_t",)}
_QUOTED = re.compile(r"""(?<!\w)['"`‘“]+([\w .+-]{1,30}?)['"`’”]+(?!\w)""")
_MOST_CHOICES = 24


@dataclass(frozen=True)
class _Option:
    call: ast.Call
    name: str
    value: str | None  # None removes the option
    position: int | None  # set if the call passes it by position

    def __str__(self) -> str:
        given = f"{self.name}={self.value}" if self.value else f"its default for {self.name}"
        return f"{called(self.call)} needs {given}"


def without_options(code: Code) -> Iterator[Variant]:
    """Yield variants that leave out one given option. They are few, so they can be tried first."""
    for call in code.calls:
        for name in (k.arg for k in call.keywords if k.arg and not _IDLE.fullmatch(k.arg)):
            yield _variant(code, _Option(call, name, None, None))


def single_options(code: Code, callees: Callees) -> Iterator[Variant]:
    for option in _options(code, callees):
        yield _variant(code, option)
    for call in code.calls:
        if len(call.args) > 1 and not any(isinstance(a, ast.Starred) for a in call.args):
            first, second = call.args[:2]
            text = code.replaced({first: code.of(second), second: code.of(first)})
            why = f"{called(call)} takes its first two arguments the other way round."
            yield Variant(text, Way.OPTION, why, is_guess=True)


def option_pairs(code: Code, callees: Callees) -> Iterator[Variant]:
    pairs = combinations(_options(code, callees), 2)
    for first, second in sorted(pairs, key=lambda pair: pair[0].call is not pair[1].call):
        if (first.call, first.name) != (second.call, second.name):
            yield _variant(code, first, second)


def effective_call(code: Code, callees: Callees) -> str:
    """Spell out the statement's call that has the most defaults, with those defaults."""
    spelled = []
    for call in code.calls:
        parameters = _parameters(callees.get(code.span(call)))
        given = {keyword.arg for keyword in call.keywords} | {*[*parameters][: len(call.args)]}
        defaults = [
            f"{name}={literal(own.default)}"
            for name, own in parameters.items()
            if name not in given and not _IDLE.fullmatch(name)
            if isinstance(own.default, bool | int | float | str | None)
        ]
        parts = [*map(ast.unparse, [*call.args, *call.keywords]), *defaults]
        spelled.append((len(defaults), f"{called(call)}({', '.join(parts)})"))
    count, text = max(spelled, default=(0, ""))
    return text if count else ""


def takes(function: Any, option: str) -> bool:
    parameters = _parameters(function)
    return option in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def position_of(option: str, call: ast.Call, function: Any) -> int | None:
    listed = [n for n, p in _parameters(function).items() if p.kind < p.VAR_POSITIONAL]
    return listed.index(option) if option in listed[: len(call.args)] else None


def _variant(code: Code, *options: _Option) -> Variant:
    changes: dict[tuple[int, int], str] = {}
    for call in {option.call for option in options}:
        own = [option for option in options if option.call is call]
        changes |= code.with_options(call, {o.name: o.value for o in own if o.position is None})
        for option in own:
            if option.position is not None and option.value:
                changes[code.span(call.args[option.position])] = option.value
    why = ", and ".join(map(str, options)) + "."
    return Variant(code.spliced(changes), Way.OPTION, why, is_guess=True)


def _options(code: Code, callees: Callees) -> list[_Option]:
    found = []
    for call in code.calls:
        if (function := callees.get(code.span(call))) is None:
            continue
        given = {k.arg: k.value for k in call.keywords if k.arg and not _IDLE.fullmatch(k.arg)}
        found += [_Option(call, name, None, None) for name in given]
        defaults = {name: own.default for name, own in _parameters(function).items()}
        defaults = dict.fromkeys(_UNLISTED.get(called(call), ())) | defaults
        for name, default in defaults.items():
            position = position_of(name, call, function)
            if called(call) == "partial" and position is not None:
                continue
            node = given.get(name) or (None if position is None else call.args[position])
            if not _IDLE.fullmatch(name) and (node is None or isinstance(node, ast.Constant)):
                now = node.value if isinstance(node, ast.Constant) else default
                others = (c for c in _choices(function, name, now) if repr(c) != repr(now))
                found += [_Option(call, name, literal(choice), position) for choice in others]
    return found


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):  # some compiled functions have none
        return {}


def _choices(function: Any, name: str, now: Any) -> list[Any]:
    if isinstance(now, bool):
        return [not now]
    parameter = _parameters(function).get(name)
    if parameter and (parameter.default is parameter.empty and not isinstance(now, str)):
        return []
    heading, body = _help_on(function, name)
    is_annotated = parameter and parameter.annotation is not parameter.empty
    declared = f"{heading} {parameter.annotation if parameter and is_annotated else ''}"
    choices: list[Any] = [*_NUMBERS.get(name, ())]
    choices += [True, False] * (name == "use_t" or bool(re.search(r"\bbool", declared)))
    if not isinstance(now, int | float) or _QUOTED.search(heading):
        listed = re.findall(r"(?m)^\s*(?:[-*]|\d+\.) +['\"`]*([\w-]+)", body)
        is_text = isinstance(now, str) or re.search(r"\bstr", declared)
        choices += _QUOTED.findall(declared) + (_QUOTED.findall(body) + listed) * bool(is_text)
    choices += [None] * (now is not None and "None" in declared)
    return [*{repr(choice): choice for choice in choices}.values()][:_MOST_CHOICES]


def _help_on(function: Any, name: str) -> tuple[str, str]:
    """The heading and the text of one parameter, in numpy's style of docstring."""
    text = inspect.getdoc(function) or ""
    pattern = rf"(?m)^( *)(?:\w+, )*{re.escape(name)}(?:, \w+)* ?:(.*)\n((?:\1 +.*\n|\n)*)"
    found = re.search(pattern, text + "\n")
    return (found[2], found[3]) if found else ("", "")
