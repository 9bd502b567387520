"""The kinds of argument, and the short notation in which users write them."""

import ast
from dataclasses import dataclass, replace
from typing import Any

from pyport.errors import ConfigError


@dataclass(frozen=True)
class Kind:
    """A kind of argument. `shape` is one, vector, matrix, frame, choice or strategy.

    `element` is number, integer, flag, text, factor or date. Lengths with the same name are equal.
    """

    shape: str
    element: str = "number"
    min: float | None = None
    max: float | None = None
    strict: bool = False  # whether `min` and `max` themselves are left out
    na: bool = True
    shortest: int = 0
    length: str | int = "n"
    width: str | int = "columns"
    sorted: bool = False
    container: str = ""  # what Python's function takes a vector as, if the user has said
    parts: tuple[Any, ...] = ()  # a frame's names and kinds, the choices, or the strategy


_ONE = {
    "number": Kind("one", na=False),
    "positive": Kind("one", min=0, strict=True, na=False),
    "probability": Kind("one", min=0, max=1, na=False),
    "integer": Kind("one", "integer", na=False),
    "count": Kind("one", "integer", min=1, max=6, na=False),
    "flag": Kind("one", "flag", na=False),
    "string": Kind("one", "text", na=False),
    "date": Kind("one", "date", na=False),
}
KINDS = _ONE | {
    "vector": Kind("vector"),
    "weights": Kind("vector", min=0, na=False),
    "probabilities": Kind("vector", min=0, max=1),
    "integers": Kind("vector", "integer", na=False),
    "counts": Kind("vector", "integer", min=0, na=False),
    "flags": Kind("vector", "flag", na=False),
    "text": Kind("vector", "text"),
    "factor": Kind("vector", "factor"),
    "dates": Kind("vector", "date"),
    "matrix": Kind("matrix"),
}
_OPTIONS: dict[str, tuple[type, ...]] = {"min": (int, float), "max": (int, float)}
_OPTIONS |= {"na": (bool,), "sorted": (bool,), "strict": (bool,), "shortest": (int,)}
_OPTIONS |= {"length": (str, int), "width": (str, int), "container": (str,)}
MOST_ROWS = 1000


def choice_of(*values: Any) -> Kind:
    return Kind("choice", parts=values)


def parse_kind(name: str, written: str) -> Kind:
    try:
        return _kind(ast.parse(written.strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError) as error:
        why = (
            f": {error}" if isinstance(error, ValueError) and "malformed" not in str(error) else ""
        )
        raise ConfigError(
            f"{written!r} is no kind for {name}{why}. Write one of {', '.join(KINDS)}; the likes "
            "of vector(min=0, na=False) or frame(x=vector, g=factor); a list of choices; or a "
            "constant, with quotes round any text."
        ) from None


def _kind(node: ast.expr) -> Kind:
    match node:
        case ast.Name(name) if name in KINDS:
            return KINDS[name]
        case ast.Call(ast.Name("frame"), [], keywords) if keywords:
            columns = [
                (k.arg, _kind(k.value)) for k in keywords if k.arg not in ("length", "shortest")
            ]
            if any(kind.shape != "vector" for _, kind in columns):
                raise ValueError("each column of a frame must be a kind of vector")
            own = [k for k in keywords if k.arg in ("length", "shortest")]
            return _with_options(Kind("frame", parts=tuple(columns)), own)
        case ast.Call(ast.Name(name), [], keywords) if name in KINDS:
            return _with_options(KINDS[name], keywords)
        case ast.List(elements) if elements:
            return choice_of(*map(ast.literal_eval, elements))
    return choice_of(ast.literal_eval(node))


def _with_options(kind: Kind, keywords: list[ast.keyword]) -> Kind:
    options = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in keywords}
    for option, value in options.items():
        if type(value) not in _OPTIONS.get(option, ()):
            raise ValueError(
                f"its options are {', '.join(_OPTIONS)}, and it has {option}={value!r}"
            )
    kind = replace(kind, **options)
    if kind.min is not None and kind.max is not None and kind.min + kind.strict * 1e-9 > kind.max:
        raise ValueError("its min is above its max")
    if kind.container not in ("", "array", "series", "list", "polars"):
        raise ValueError("its container must be 'array', 'series', 'list' or 'polars'")
    sizes = (size for size in (kind.shortest, kind.length, kind.width) if isinstance(size, int))
    if not all(0 <= size <= MOST_ROWS for size in sizes):
        raise ValueError(f"a length must be from 0 to {MOST_ROWS:,}")
    return kind
