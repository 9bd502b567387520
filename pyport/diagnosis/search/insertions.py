"""Statements that R has and the port lacks: a filter, a sort, a cast or a changed column."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pyport.diagnosis.search.checking import conditions_of
from pyport.diagnosis.search.code import Code, literal
from pyport.diagnosis.search.task import RStatement, Variant, Way
from pyport.diagnosis.search.translation import Python, Translator
from pyport.sources.r_syntax import Call, Constant, Expression, Symbol, call, deparse, parts_of

_CASTS = {"as.numeric": 'pd.to_numeric(x, errors="coerce")', "as.character": "x.astype(str)"}
_CASTS |= {"factor": 'x.astype("category")', "as.factor": 'x.astype("category")'}
_ARRAYS = (pd.DataFrame, pd.Series, np.ndarray)
_MOST_TRANSLATIONS = 2
# A template of a statement, in which `d` is the variable, and the code of R's for its holes.
_Step = tuple[str, Mapping[str, Expression]]


def insertions(
    code: Code,
    scope: Mapping[str, Any],
    lacking: Sequence[RStatement],
    translator: Translator,
    is_after: bool = False,
) -> Iterator[Variant]:
    """Yield variants that insert a step before the statement, or with `is_after` after it."""
    use = ast.Store if is_after else ast.Load
    names = (n.id for n in code.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, use))
    arrays = (n for n in dict.fromkeys(names) if isinstance(scope.get(n), _ARRAYS))
    parts = [
        (own, part)
        for own in lacking
        for part in [*parts_of(own.code)][::-1]
        if isinstance(part, Call)
    ]
    for name, (original, part) in product(arrays, parts):
        for python in _translated(part, name, scope[name], translator):
            why = f"R has a step that the port lacks: {_shortened(part)}."
            checked = [python.checked, code.text][:: -1 if is_after else 1]
            yield Variant(
                code.text,
                Way.TYPO,
                why + conditions_of(python.recipes),
                bool(python.guesses),
                original.site,
                python.libraries,
                checked=python.checked and "\n".join(checked),
                before=python.text * (not is_after),
                after=python.text * is_after,
            )


def _translated(part: Call, name: str, value: Any, translator: Translator) -> Iterator[Python]:
    inner = translator.within(name, _owner(part))
    steps = _of_table(part, inner) if isinstance(value, pd.DataFrame) else _of_vector(part)
    for template, holes in steps:
        filled = {hole: inner.translations(own)[:_MOST_TRANSLATIONS] for hole, own in holes.items()}
        yield from inner.filled(template, {"d": [Python(name)], **filled})


def _shortened(part: Call) -> str:
    """The text of a call, without the earlier stages if it is part of a pipeline."""
    is_stage = (
        part.values and isinstance(part.values[0], Call) and str(part.function).isidentifier()
    )
    return deparse(Call(part.function, part.arguments[1:]) if is_stage else part)


def _owner(part: Expression) -> str:
    while isinstance(part, Call) and part.values:
        part = part.values[0]
    return part.name if isinstance(part, Symbol) else ""


def _of_vector(part: Call) -> Iterator[_Step]:
    match part:
        case Call("[", ((_, Symbol()), (_, Call() as condition))):
            yield "d = d[x]", {"x": condition}
        case Call("na.omit"):
            yield "d = d[~pd.isna(d)]", {}
        case Call("<-" | "=", ((_, Symbol(name)), (_, Call() as value))) if Symbol(
            name
        ) in parts_of(value):
            yield "d = x", {"x": value}
        case Call("sort" | "unique" | "rev", ((_, Symbol()), *_)):
            yield "d = x", {"x": part}


def _of_table(part: Call, translator: Translator) -> Iterator[_Step]:
    # A stage that stands alone on its line has no table for its first argument.
    given = [value for name, value in part.arguments if value and not name]
    is_piped = not given or not _is_table(given[0], translator)
    rest = given if is_piped else given[1:]
    columns = [name for value in rest if (name := _column(value, translator))]
    match part:
        case Call("[", (_, (_, Call("order") as order), *_)):
            yield from _sorted(order, order.values, translator)
        case Call("arrange" | "setorder"):
            yield from _sorted(part, rest, translator)
        case Call("[", (_, (_, Call() as condition), *_)):
            yield "d = d[x]", {"x": condition}
        case Call("filter" | "subset") if rest:
            yield "d = d[x]", {"x": _all_of(rest)}
            yield from (("d = d[x]", {"x": own}) for own in rest if len(rest) > 1)
        case Call("drop_na" | "na.omit" | "complete.cases"):
            yield f"d = d.dropna({_subset(columns)})", {}
        case Call("distinct" | "unique" | "duplicated"):
            yield f"d = d.drop_duplicates({_subset(columns)})", {}
        case Call("mutate" | "transform"):
            for name, value in (own for own in part.arguments if own[1]):
                yield from _assigned(translator.column_name(name), value)
        case Call("<-" | "=", ((_, Call("[", ((_, target), (_, condition)))), (_, value))) if (
            target and condition and value
        ):
            if name := _column(target, translator):
                yield f"d.loc[y, {literal(name)}] = x", {"x": value, "y": condition}
        case Call("<-" | "=" | ":=", ((_, target), (_, value))) if target:
            yield from _assigned(_column(target, translator), value)


def _is_table(value: Expression, translator: Translator) -> bool:
    if isinstance(value, Symbol):
        return not translator.column_name(value.name)
    return (
        isinstance(value, Call)
        and str(value.function).replace(".", "_").isidentifier()
        and value.function not in ("desc", "is.na", "between", "grepl")
    )


def _column(value: Expression, translator: Translator) -> str | None:
    if isinstance(value, Call) and value.function in ("$", "[[", "desc", "-"):
        return _column(value.values[-1], translator)
    return None if isinstance(value, Call) else translator.column_name(deparse(value).strip('"`'))


def _subset(columns: list[str]) -> str:
    return f"subset=[{', '.join(map(literal, columns))}]" * bool(columns)


def _all_of(conditions: Sequence[Expression]) -> Expression:
    return call("&", _all_of(conditions[:-1]), conditions[-1]) if conditions[1:] else conditions[0]


def _sorted(order: Call, keys: Sequence[Expression], translator: Translator) -> Iterator[_Step]:
    keys = [key for key in keys if not isinstance(key, Constant)]
    names = [_column(key, translator) for key in keys]
    is_reversed = dict(order.arguments).get("decreasing") == Constant(True)
    rising = [(getattr(key, "function", "") in ("desc", "-")) == is_reversed for key in keys]
    if names and all(names):
        options = f", ascending={rising}" * (not all(rising)) + ', kind="stable"' * (len(keys) == 1)
        yield (
            f"d = d.sort_values([{', '.join(map(literal, names))}]{options}, ignore_index=True)",
            {},
        )


def _assigned(column: str | None, value: Expression | None) -> Iterator[_Step]:
    if column and isinstance(value, Call):
        if cast := _CASTS.get(str(value.function)):
            yield f"d[{literal(column)}] = {cast}", {"x": value.values[0]}
        yield f"d[{literal(column)}] = x", {"x": value}
