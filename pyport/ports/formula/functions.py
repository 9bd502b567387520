"""The R operators and functions that a formula may use, and no others."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np
from formulaic.transforms import poly

from pyport.ports.arguments import Floats
from pyport.ports.arithmetic import mean, squares_about_mean
from pyport.ports.formula.syntax import FormulaError
from pyport.ports.formula.values import Factor, Numbers, Value, as_factor, from_text

TransformState = dict[str, Any]  # what `poly` and `scale` keep of the training data


def _numbers(value: Value) -> Floats:
    if isinstance(value, Factor):
        raise FormulaError("arithmetic needs numbers, not text or a factor")
    if value.values.ndim != 1:
        raise FormulaError("poly() can only be used as a variable, not inside an expression")
    return value.values


def _aligned(*values: Value) -> list[Floats]:
    if len({len(value) for value in values} - {1}) > 1:
        raise FormulaError("vectors of different lengths are not recycled")
    return list(np.broadcast_arrays(*map(_numbers, values)))


def _scalar(name: str, value: Value) -> float:
    if isinstance(value, Factor) or len(value) != 1 or value.missing().any():
        raise FormulaError(f"{name} must be a single number, TRUE or FALSE")
    return float(value.values[0])


def _logical(truth: Any, unknown: Any) -> Numbers:
    return Numbers(np.where(unknown, np.nan, truth), logical=True)


def _of_one(function: Callable[..., Any]) -> Callable[..., Value]:
    return lambda x: Numbers(np.atleast_1d(function(_numbers(x))))


def _of_two(function: Callable[..., Any]) -> Callable[..., Value]:
    return lambda one, other, /: Numbers(function(*_aligned(one, other)))


def _comparison(function: Callable[..., Any], one: Value, other: Value) -> Value:
    if isinstance(one, Factor) and isinstance(other, Factor):
        if function not in (np.equal, np.not_equal):
            raise FormulaError("text and factors can only be compared with == and !=")
        codes = other.with_levels(tuple(dict.fromkeys(one.levels + other.levels))).codes
        one, other = (Numbers(np.where(c < 0, np.nan, c)) for c in (one.codes, codes))
    left, right = _aligned(one, other)
    return _logical(function(left, right), np.isnan(left) | np.isnan(right))


def _connective(decisive: bool, one: Value, other: Value) -> Value:
    """One TRUE decides `|` and one FALSE decides `&`, even beside NA."""
    sides = np.array(_aligned(one, other))
    decided = (~np.isnan(sides) & ((sides != 0) == decisive)).any(axis=0)
    return _logical(decided == decisive, ~decided & np.isnan(sides).any(axis=0))


def _is_in(x: Value, table: Value) -> Value:
    if isinstance(x, Factor) and isinstance(table, Factor):
        wanted = set(table.labels())
        return _logical([label in wanted for label in x.labels()], False)
    both_missing = x.missing() & table.missing().any()
    return _logical(np.isin(_numbers(x), _numbers(table)) | both_missing, False)


def _concatenate(*items: Value) -> Value:
    if items and all(isinstance(item, Factor) and item.text for item in items):
        return from_text([label for item in items for label in as_factor(item).labels()])
    logical = all(isinstance(item, Numbers) and item.logical for item in items)
    return Numbers(np.concatenate([[], *map(_numbers, items)]), logical)


def _log(x: Value, base: Value | None = None) -> Value:
    if base is None:
        return Numbers(np.log(_numbers(x)))
    number = _scalar("base", base)
    if number in (2, 10):  # exact at the powers, as in R, which matters under floor()
        return Numbers((np.log2 if number == 2 else np.log10)(_numbers(x)))
    return Numbers(np.log(_numbers(x)) / np.log(number))


def _extreme(function: Callable[..., Any], first: Value, *others: Value) -> Value:
    return Numbers(reduce(function, _aligned(first, *others)))


def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    if len(test) < max(len(yes), len(no)) or any(getattr(v, "logical", False) for v in (yes, no)):
        raise FormulaError("ifelse() needs a test for every row, and numbers to choose from")
    condition, if_true, if_false = _aligned(test, yes, no)
    return Numbers(np.where(np.isnan(condition), np.nan, np.where(condition, if_true, if_false)))


def _as_numeric(x: Value) -> Value:
    if isinstance(x, Factor) and not x.text:
        return Numbers(np.where(x.missing(), np.nan, x.codes + 1))
    return Numbers(_numbers(x))


def _factor(x: Value, levels: Value | None = None, *, ordered: Value | None = None) -> Factor:
    factor = as_factor(x)
    if ordered is not None:
        factor = replace(factor, ordered=bool(_scalar("ordered", ordered)))
    if levels is None:
        return factor.with_levels(factor.used_levels())
    wanted = tuple(label for label in as_factor(levels).labels() if label is not None)
    if len(set(wanted)) < len(wanted):
        raise FormulaError("factor() has duplicated levels")
    return factor.with_levels(wanted)


def _relevel(x: Value, ref: Value) -> Value:
    if not isinstance(x, Factor) or x.text or x.ordered:
        raise FormulaError("relevel() needs an unordered factor; wrap the column in factor()")
    choices = dict(enumerate(x.levels, start=1))
    first = ref.labels()[0] if isinstance(ref, Factor) else choices.get(int(_scalar("ref", ref)))
    if len(ref) != 1 or first is None or first not in x.levels:
        raise FormulaError(f"the ref of relevel() must be one of the levels {list(x.levels)}")
    return x.with_levels((first, *(level for level in x.levels if level != first)))


def _poly(
    state: TransformState, x: Value, /, degree: Value | None = None, *, raw: Value | None = None
) -> Value:
    values = _numbers(x)
    highest = 1 if degree is None else _scalar("the degree of poly()", degree)
    if highest < 1 or highest % 1 != 0:
        raise FormulaError("the degree of poly() must be a whole number of at least 1")
    if raw is not None and _scalar("raw", raw):
        return Numbers(values[:, None] ** np.arange(1, highest + 1))
    if not state:
        if not np.isfinite(values).all():
            raise FormulaError("poly() does not allow missing or infinite values; drop those rows")
        if highest >= len(np.unique(values)):
            raise FormulaError("the degree of poly() must be below the number of distinct values")
        state.update(centre=mean(values), recurrence={})
    basis = poly(values - state["centre"], int(highest), _state=state["recurrence"])
    return Numbers(np.array(basis))


def _scale(
    state: TransformState, x: Value, center: Value | None = None, scale: Value | None = None
) -> Value:
    values = _numbers(x)
    if not state:
        present = values[~np.isnan(values)]
        state["centre"] = centre = _setting("center", center, mean(present), off=0)
        spread = np.sqrt(np.sum((present - centre) ** 2) / max(1, len(present) - 1))
        state["spread"] = _setting("scale", scale, spread, off=1)
    return Numbers((values - state["centre"]) / state["spread"])


def _setting(name: str, given: Value | None, on: float, off: float) -> float:
    if given is None:
        return on
    number = _scalar(name, given)
    if isinstance(given, Numbers) and given.logical:
        return on if number else off
    return number


UNARY: dict[str, Callable[..., Value]] = {
    "(": lambda x: x,
    "+": _of_one(np.positive),
    "-": _of_one(np.negative),
    "!": lambda x: _logical(_numbers(x) == 0, x.missing()),
}
BINARY: dict[str, Callable[..., Value]] = {
    "+": _of_two(np.add),
    "-": _of_two(np.subtract),
    "*": _of_two(np.multiply),
    "/": _of_two(np.divide),
    "^": _of_two(np.power),
    "%%": _of_two(np.mod),
    "%/%": _of_two(np.floor_divide),
    "==": partial(_comparison, np.equal),
    "!=": partial(_comparison, np.not_equal),
    "<": partial(_comparison, np.less),
    "<=": partial(_comparison, np.less_equal),
    ">": partial(_comparison, np.greater),
    ">=": partial(_comparison, np.greater_equal),
    "|": partial(_connective, True),
    "&": partial(_connective, False),
    "%in%": _is_in,
}
_ELEMENTWISE = (
    "abs",
    "sqrt",
    "exp",
    "expm1",
    "log2",
    "log10",
    "log1p",
    "sin",
    "cos",
    "tan",
    "floor",
)
_SUMMARIES = ("median", "min", "max")
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _of_one(getattr(np, name)) for name in _ELEMENTWISE + _SUMMARIES},
    "ceiling": _of_one(np.ceil),
    "mean": _of_one(lambda x: mean(x.ravel())),
    "sd": _of_one(lambda x: np.sqrt(squares_about_mean(x.ravel()) / (x.size - 1))),
    "log": _log,
    "pmin": partial(_extreme, np.minimum),
    "pmax": partial(_extreme, np.maximum),
    "ifelse": _ifelse,
    "c": _concatenate,
    "I": lambda x: x,
    "offset": lambda object: Numbers(_numbers(object)),
    "as.numeric": _as_numeric,
    "factor": _factor,
    "as.factor": lambda x: as_factor(x),
    "ordered": lambda x, levels=None: replace(_factor(x, levels), ordered=True),
    "relevel": _relevel,
}
STATEFUL_TRANSFORMS: dict[str, Callable[..., Value]] = {"poly": _poly, "scale": _scale}
