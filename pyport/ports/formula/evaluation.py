"""Compute a formula's variables from a data frame."""

import inspect
import math
from functools import partial

import numpy as np
import pandas as pd

from pyport.ports.formula.functions import (
    BINARY,
    FUNCTIONS,
    STATEFUL_TRANSFORMS,
    UNARY,
    TransformState,
)
from pyport.ports.formula.syntax import OPERATORS, FormulaError, deparse
from pyport.ports.formula.values import Numbers, Value, from_column, from_text
from pyport.sources.r_syntax import Call, Constant, Expression, Symbol

_CONSTANTS = {"TRUE": 1.0, "T": 1.0, "FALSE": 0.0, "F": 0.0, "pi": math.pi}


def evaluate_variable(node: Expression, frame: pd.DataFrame, state: TransformState) -> Value:
    """As in R, `poly` and `scale` keep their state only as a variable's outermost call."""
    with np.errstate(all="ignore"):
        value = _evaluate(node, frame, state)
    if len(value) != len(frame):
        raise FormulaError(f"{deparse(node)} does not have one value for each row of the data")
    return value


def _evaluate(node: Expression, frame: pd.DataFrame, state: TransformState) -> Value:
    match node:
        case Constant(value):
            return from_text([value]) if isinstance(value, str) else Numbers(np.array([value]))
        case Symbol(name):
            return _look_up(name, frame)
        case Call(function) if function not in OPERATORS:
            return _call(node, frame, state)
    operator, operands = str(node.function), node.values
    operators = UNARY if len(operands) == 1 else BINARY
    if operator not in operators:
        raise FormulaError(f"{operator} is not supported in {deparse(node)}")
    return operators[operator](*(_evaluate(operand, frame, {}) for operand in operands))


def _look_up(name: str, frame: pd.DataFrame) -> Value:
    if name in frame.columns and name not in ("TRUE", "FALSE"):
        if isinstance(column := frame[name], pd.DataFrame):
            raise FormulaError(f"the data has several columns named {name!r}; rename them")
        return from_column(column)
    if name in _CONSTANTS:
        return Numbers(np.array([_CONSTANTS[name]]), logical=name != "pi")
    raise FormulaError(f"the data has no column {name!r}; it has {list(frame.columns[:20])}")


def _call(node: Call, frame: pd.DataFrame, state: TransformState) -> Value:
    name = node.function if isinstance(node.function, str) else deparse(node.function)
    if name in STATEFUL_TRANSFORMS:
        function = partial(STATEFUL_TRANSFORMS[name], state)
    elif name in FUNCTIONS:
        function = partial(FUNCTIONS[name])
    else:
        known = ", ".join(sorted([*FUNCTIONS, *STATEFUL_TRANSFORMS]))
        raise FormulaError(f"{name}() is not supported; compute that column first, or use {known}")
    values = [(key, _evaluate(part, frame, {})) for key, part in node.arguments if part]
    named = {key: value for key, value in values if key}
    unnamed = [value for key, value in values if not key]
    try:
        inspect.signature(function).bind(*unnamed, **named)
    except TypeError as error:
        raise FormulaError(f"the arguments of {deparse(node)} are not supported: {error}") from None
    if len(named) + len(unnamed) < len(values):
        raise FormulaError(f"{deparse(node)} gives an argument twice")
    return function(*unnamed, **named)
