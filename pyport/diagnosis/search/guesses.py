"""Variants of a statement that undo common typos, without evidence from R's code."""

import ast
import difflib
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from pyport.diagnosis.search.code import Code
from pyport.diagnosis.search.task import Variant, Way

_NEAR = (-1, 1)
_MOST_ALIKE = 8
_FIELDS_OF_FITS = ("params", "bse", "pvalues", "tvalues", "resid", "fittedvalues")
_Guess = tuple[str, str]  # the new text, and why


def guesses(code: Code, scope: Mapping[str, Any]) -> Iterator[Variant]:
    for kind in (_dropped_value, _typed_in, _too_much, _off_by_one, _alike, _swapped):
        for text, why in kind(code, scope):
            yield Variant(text, Way.TYPO, why, is_guess=True)


def _dropped_value(code: Code, _: Mapping[str, Any]) -> Iterator[_Guess]:
    if isinstance(code.tree, ast.Expr) and isinstance(call := code.tree.value, ast.Call):
        owner = call.func
        while isinstance(owner, ast.Attribute | ast.Call):
            owner = owner.value if isinstance(owner, ast.Attribute) else owner.func
        if isinstance(owner, ast.Name) and owner is not call.func:
            yield (
                f"{owner.id} = {code.text}",
                "This gives a new value, and leaves the old one as it is.",
            )


def _typed_in(code: Code, scope: Mapping[str, Any]) -> Iterator[_Guess]:
    """Replace a hard-coded count with a length or a variable that is near to it."""
    own = [(name, value) for name, value in scope.items() if name[0] != "_"]
    counts = [(name, value) for name, value in own if type(value) is int]
    counts += [
        (f"len({name})", len(value)) for name, value in own if _is_array(value) and value.ndim
    ]
    for node in code.nodes:
        if isinstance(node, ast.Constant) and type(number := node.value) is int and number > 2:
            near = sorted(
                (own for own in counts if abs(own[1] - number) <= 0.3 * number),
                key=lambda own: abs(own[1] - number),
            )
            for text, count in near[:_MOST_ALIKE]:
                # It may be a count of rows, less the parameters of a fit.
                for less in range(max(count - number - 1, 0), 4):
                    whole = f"{text} - {less}" if less else text
                    yield code.replaced({node: whole}), f"{number} stands for {whole}."


def _too_much(code: Code, _: Mapping[str, Any]) -> Iterator[_Guess]:
    for node in code.nodes:
        match node:
            case ast.Call(ast.Attribute(owner, name)) if not isinstance(
                code.parents[node], ast.Expr
            ):
                yield code.replaced({node: code.of(owner)}), f"R has no step like {name}."
            case ast.BinOp(left, _, right):
                for kept, other in ((left, right), (right, left)):
                    yield code.replaced({node: code.of(kept)}), f"R has no {code.of(other)} here."
            case ast.Subscript(owner, ast.Compare() | ast.Slice(), ast.Load()):
                yield code.replaced({node: code.of(owner)}), f"R takes all of {code.of(owner)}."
        if (
            isinstance(node, ast.Call)
            and node.args
            and not isinstance(code.parents[node], ast.Expr)
        ):
            if len(node.args) == 1 and not isinstance(node.args[0], ast.Starred | ast.GeneratorExp):
                yield (
                    code.replaced({node: code.of(node.args[0])}),
                    f"R has no {code.of(node.func)} here.",
                )
            elif len(node.args) > 1 and isinstance(last := node.args[-1], ast.Constant):
                span = code.span(node.args[-2])[1], code.span(last)[1]
                yield code.spliced({span: ""}), f"R has no {code.of(last)} here."


def _off_by_one(code: Code, _: Mapping[str, Any]) -> Iterator[_Guess]:
    for node in code.nodes:
        match node:
            case ast.Constant(int(number)) if not isinstance(number, bool) and abs(number) < 100:
                for step in _NEAR:
                    yield code.replaced({node: str(number + step)}), f"{number} is off by one."
            case ast.Call(ast.Attribute(attr="index" | "argmax" | "argmin" | "arange" | "argsort")):
                yield code.replaced({node: f"{code.of(node)} + 1"}), "R counts from 1."


def _alike(code: Code, scope: Mapping[str, Any]) -> Iterator[_Guess]:
    """Try another variable of the same shape, or another field of the same object."""
    for node in code.nodes:
        match node:
            case ast.Name(name, ast.Load()) if _is_array(own := scope.get(name)) or isinstance(
                own, float
            ):
                alike = (n for n, v in scope.items() if type(v) is type(own) and n[0] != "_")
                others = [n for n in alike if n != name and np.shape(scope[n]) == np.shape(own)]
                for other in others[-_MOST_ALIKE:]:
                    yield code.replaced({node: other}), f"It needs {other}, not {name}."
            case ast.Name(name, ast.Load()) if hasattr(scope.get(name), "bse"):
                for field in (
                    () if isinstance(code.parents[node], ast.Attribute) else _FIELDS_OF_FITS
                ):
                    yield (
                        code.replaced({node: f"{name}.{field}"}),
                        f"It needs {field}, not the fit.",
                    )
            case ast.Attribute(ast.Name(name), field, ast.Load()) if name in scope:
                fields = [own for own in dir(scope[name]) if own[0] != "_" and own != field]
                is_called = node is getattr(code.parents[node], "func", None)
                for other in (
                    () if is_called else difflib.get_close_matches(field, fields, _MOST_ALIKE, 0.5)
                ):
                    yield (
                        code.replaced({node: f"{name}.{other}"}),
                        f"It needs {other}, not {field}.",
                    )


def _swapped(code: Code, _: Mapping[str, Any]) -> Iterator[_Guess]:
    for node in code.nodes:
        match node:
            case ast.Tuple(parts) | ast.Call(args=parts) if len(parts) <= 4:
                pairs = [*combinations(parts, 2)]
            case ast.BinOp(left, ast.Sub() | ast.Div(), right):
                pairs = [(left, right)]
            case _:
                continue
        for first, second in pairs:
            texts = code.of(first), code.of(second)
            if not any(isinstance(part, ast.Starred) for part in (first, second)):
                yield (
                    code.replaced({first: texts[1], second: texts[0]}),
                    "{} and {} are swapped.".format(*texts),
                )


def _is_array(value: object) -> TypeGuard[np.ndarray | pd.Series | pd.DataFrame]:
    return isinstance(value, np.ndarray | pd.Series | pd.DataFrame)
