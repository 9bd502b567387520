"""The kind of an argument, from its annotation, its default, its name and its use in R's code."""

import inspect
import re
from dataclasses import replace

import numpy as np

from pyport.errors import ConfigError
from pyport.functions.kinds import KINDS, Kind, choice_of
from pyport.sources.r_syntax import Call, Constant, Expression, Symbol, deparse, parts_of

# What is customary, for an argument of which nothing else is known.
_BY_NAME = {
    "weights": "w wt weight weights",
    "factor": "g group groups grp by strata arm site",
    "count": "n k lag window width digits size",
    "probability": "p prob alpha level q",
    "probabilities": "probs pvalues pvals",
    "dates": "date dates",
    "text": "s text strings words labels",
    "matrix": "m mat",
}
_CUSTOMARY = {name: KINDS[kind] for kind, names in _BY_NAME.items() for name in names.split()}
_SCALARS = {"float": "number", "int": "count", "bool": "flag", "str": "string", "date": "date"}
_VECTORS = {"int": "integers", "bool": "flags", "str": "text", "date": "dates", "datetime": "dates"}
_SEQUENCE = re.compile(r"ndarray|NDArray|ArrayLike|Series|list|List|Sequence|Iterable|Categorical")


def choices_of(name: str, default: Expression | None, body: list[Expression]) -> Kind | None:
    """An argument's choices, from its default or from `match.arg(name, choices)`."""
    calls = (p for code in body for p in parts_of(code) if isinstance(p, Call))
    lists = [
        c.values[1]
        for c in calls
        if c.function == "match.arg" and c.values[:1] == [Symbol(name)] and c.values[1:]
    ]
    for listed in (default, *lists):
        if isinstance(listed, Call) and listed.function == "c":
            values = [part.value for part in listed.values if isinstance(part, Constant)]
            if len(values) == len(listed.values) and {*map(type, values)} == {str}:
                return choice_of(*values)
    return None


def inferred_kind(
    name: str,
    default: Expression | None,
    own: inspect.Parameter,
    annotation: str,
    body: list[Expression],
) -> Kind | None:
    """Infer an argument's kind. None if it is best left at its default."""
    customary = _CUSTOMARY.get(name.casefold()) or _CUSTOMARY.get(own.name.casefold())
    words = [word.rstrip("_") for word in re.findall(r"[a-z]+", annotation.casefold())]
    if "Literal" in annotation and (values := re.findall(r"""['"]([^'"]*)['"]""", annotation)):
        return choice_of(*values)
    columns = _columns_used(name, body)
    if "DataFrame" in annotation or (columns and not annotation):
        if not columns:
            raise ConfigError(
                f"The columns of {name} cannot be told from R's code. Give its kind, such as "
                f"{name}=frame(x=vector, g=factor), or take it from real calls with --from."
            )
        kinds = (_CUSTOMARY.get(column.casefold(), KINDS["vector"]) for column in columns)
        parts = zip(
            columns, (k if k.shape == "vector" else KINDS["vector"] for k in kinds), strict=True
        )
        return Kind("frame", parts=tuple(parts))
    if _SEQUENCE.search(annotation):
        if named := next((_VECTORS[word] for word in words if word in _VECTORS), None):
            return KINDS[named]
        if "Categorical" in annotation:
            return KINDS["factor"]
        if customary and customary.shape != "one":
            return customary
        return _by_use(name, body) if default is None or not isinstance(default, Call) else None
    value = default.value if isinstance(default, Constant) else own.default
    if isinstance(value, bool | int | float | str) and not (
        isinstance(value, float) and not np.isfinite(value)
    ):
        return _near(
            value, "float" in words or ("int" not in words and isinstance(own.default, float))
        )
    if scalar := next((KINDS[_SCALARS[word]] for word in words if word in _SCALARS), None):
        is_alike = customary and (customary.shape, customary.element) == ("one", scalar.element)
        return customary if is_alike else scalar
    if default is not None and own.default is not own.empty:
        return customary if customary and customary.shape == "vector" else None
    return customary or _by_use(name, body)


def _near(default: float | str, is_float: bool) -> Kind:
    """The kind of an argument that has this default."""
    if isinstance(default, bool):
        return KINDS["flag"]
    if isinstance(default, str):
        return choice_of(default)
    if 0 < default < 1:
        # A share that is trimmed from each end, or a level, stays on its side of a half.
        return replace(
            KINDS["probability"], min=0.5 * (default > 0.5), max=0.5 + 0.5 * (default >= 0.5)
        )
    if default % 1 == 0 and not is_float:
        return replace(KINDS["integer"], min=min(default, 1), max=max(2 * default, 4))
    return KINDS["positive" if default > 0 else "number"]


def _calls_on(name: str, body: list[Expression]) -> list[Call]:
    calls = (part for code in body for part in parts_of(code) if isinstance(part, Call))
    return [call for call in calls if Symbol(name) in call.values]


def _columns_used(name: str, body: list[Expression]) -> list[str]:
    found = []
    for call in (call for call in _calls_on(name, body) if call.values[0] == Symbol(name)):
        if call.function == "$" or (
            call.function == "[[" and isinstance(call.values[-1], Constant)
        ):
            found.append(deparse(call.values[-1]).strip('"'))
    return [*dict.fromkeys(found)]


def _by_use(name: str, body: list[Expression]) -> Kind:
    """Infer a matrix, text, a factor or dates from R's use of an argument. Else a vector."""
    calls = _calls_on(name, body)
    used = {str(call.function) for call in calls}
    is_indexed_twice = any(
        c.function == "[" and len(c.arguments) > 2 and c.values[0] == Symbol(name) for c in calls
    )
    if is_indexed_twice or used & {"ncol", "rowSums", "colSums", "rowMeans", "colMeans", "apply"}:
        return KINDS["matrix"]
    if used & {
        "nchar",
        "tolower",
        "toupper",
        "trimws",
        "gsub",
        "sub",
        "grepl",
        "substr",
        "strsplit",
    }:
        return KINDS["text"]
    if used & {"levels", "nlevels", "droplevels"}:
        return KINDS["factor"]
    return KINDS["dates" if used & {"weekdays", "difftime", "as.POSIXlt", "months"} else "vector"]
