"""Pair the arguments of two functions, and find the kind of each."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.comparison.vocabulary import bare
from pyport.errors import ConfigError
from pyport.functions.inference import choices_of, inferred_kind
from pyport.functions.kinds import Kind, choice_of, parse_kind
from pyport.functions.observed import container_of, kinds_seen
from pyport.functions.spelling import Polars
from pyport.sources.r_syntax import Call, Expression, deparse, parse_r


@dataclass(frozen=True)
class Argument:
    """One argument of both functions. Python's takes a vector as `container`, such as "series"."""

    r_name: str
    python_name: str
    kind: Kind
    container: str = "array"
    is_optional: bool = False
    is_positional: bool = False

    def for_python(self, value: Any) -> Any:
        is_vector = isinstance(value, pd.Categorical) or (
            isinstance(value, np.ndarray) and value.ndim == 1
        )
        if self.container == "polars" and (is_vector or isinstance(value, pd.DataFrame)):
            return Polars(pd.Series(value) if is_vector else value)
        if not is_vector or self.kind.shape == "strategy" or self.container == "array":
            return value
        if self.container == "series":
            return pd.Series(value)
        return [None if pd.isna(v) and not isinstance(v, float) else v for v in value.tolist()]


def pair_arguments(
    head: str,
    body: str,
    function: Callable[..., Any],
    given: Mapping[str, Any],
    calls: Sequence[Mapping[str, Any]],
    are_generated: bool,
) -> list[Argument]:
    """Pair the arguments of two functions, and infer the kind of each.

    `given` are the user's kinds, by either side's names. `calls` are real calls of R's function.
    """
    header = next(iter(parse_r(head)), None)
    listed = header.arguments[:-1] if isinstance(header, Call) else ()
    formals = {name or deparse(value): value if name else None for name, value in listed}
    has_dots = "..." in formals
    formals.pop("...", None)
    parameters = _parameters(function, [*formals])
    pairs, seen = _paired(formals, parameters, has_dots), kinds_seen(calls)
    known = {bare(name) for pair in pairs.items() for name in pair}
    if unknown := [name for name in given if bare(name) not in known]:
        raise ConfigError(
            f"{unknown[0]} is no argument that both functions have. They share "
            f"{', '.join(pairs) or 'none'}."
        )
    chosen, code, arguments = {bare(name): kind for name, kind in given.items()}, parse_r(body), []
    for name, own in ((name, parameters[python]) for name, python in pairs.items()):
        annotation = "" if own.annotation is own.empty else spelled_annotation(own.annotation)
        is_optional = formals.get(name) is not None and own.default is not own.empty
        key = next((key for key in map(bare, (name, own.name)) if key in chosen), None)
        kind = _given(name, chosen[key]) if key else seen.get(name)
        kind = kind or (None if are_generated else Kind("choice"))
        choices = choices_of(name, formals.get(name), code)
        if not key and (kind is None or (choices and kind.shape == "choice")):
            kind = choices or inferred_kind(name, formals.get(name), own, annotation, code)
        if kind is None:
            continue
        container = "series" if "Series" in annotation else container_of(calls, name)
        container = "list" if re.search(r"\b(list|List)\b", annotation) else container
        container = kind.container or ("polars" if is_polars(annotation) else container)
        is_positional = own.kind is own.POSITIONAL_ONLY
        is_optional = is_optional and not key and not is_positional
        arguments.append(Argument(name, own.name, kind, container, is_optional, is_positional))
    return arguments


def _parameters(function: Callable[..., Any], formals: list[str]) -> dict[str, inspect.Parameter]:
    try:
        found = inspect.signature(function).parameters
    except (TypeError, ValueError):  # a compiled function may have none, and takes R's first
        return {
            name: inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in formals[:1]
        }
    return {n: p for n, p in found.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def _paired(
    formals: Mapping[str, Expression | None],
    parameters: Mapping[str, inspect.Parameter],
    has_dots: bool,
) -> dict[str, str]:
    """Pair by name. The rest pair by position if one is required, or equally many are left."""
    by_bare = {bare(name): name for name in parameters}
    pairs = {name: by_bare[bare(name)] for name in formals if bare(name) in by_bare}
    in_r = [name for name in formals if name not in pairs]
    in_python = [own for name, own in parameters.items() if name not in pairs.values()]
    for name, own in zip(in_r, in_python, strict=False):
        is_needed = formals[name] is None or own.default is own.empty
        if is_needed or len(in_r) == len(in_python):
            pairs[name] = own.name
    for own in in_python:
        if own.default is own.empty and own.name not in pairs.values():
            if not has_dots:
                raise ConfigError(
                    f"Python's function needs {own.name}, and R's has no such argument. Give it a "
                    "default, or compare a function that fills it in."
                )
            pairs[f"..{len(pairs) + 1}"] = own.name
    order = [*parameters]
    return dict(sorted(pairs.items(), key=lambda pair: order.index(pair[1])))


def _given(name: str, kind: Any) -> Kind:
    from hypothesis.strategies import SearchStrategy

    if isinstance(kind, SearchStrategy):
        return Kind("strategy", parts=(kind,))
    if isinstance(kind, str):
        return parse_kind(name, kind)
    return choice_of(*kind) if isinstance(kind, list) and kind else choice_of(kind)


def is_polars(annotation: str) -> bool:
    return bool(re.search(r"\b(pl|polars)\.", annotation))


def spelled_annotation(annotation: Any) -> str:
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    # These unfold into every kind of sequence.
    return "ArrayLike" if "_SupportsArray" in text else re.sub(r"tuple\[.*?\]", "", text)
