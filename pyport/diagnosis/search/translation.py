"""R's expressions in Python, by the recipes, and with the port's own names for R's values."""

import ast
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, product
from types import ModuleType
from typing import Any

from pyport.comparison.vocabulary import bare
from pyport.diagnosis.recipes import COLUMNS, FORMULAS, LIBRARIES, Recipe
from pyport.diagnosis.search.checking import wrapped
from pyport.diagnosis.search.code import Code, literal
from pyport.diagnosis.search.patterns import Match, matches
from pyport.diagnosis.search.task import Names
from pyport.diagnosis.search.tidying import StringLiteral, tidied
from pyport.sources.r_syntax import Call, Constant, Expression, Symbol, deparse

OPERATORS = {name: name for name in "+ - * / < <= > >= == != & |".split()}  # noqa: SIM905
OPERATORS |= {"^": "**", "%%": "%", "%/%": "//", "%*%": "@", "&&": "and", "||": "or"}
_UNARY = {"-": "-x", "+": "x", "!": "~x"}
_PASSING = {"(", "unname", "as.numeric", "as.double", "as.vector", "as.matrix", "invisible", "I"}
_PASSING |= {"return", "print", "suppressWarnings", "drop", "unlist", "factor", "as.factor"}
_KNOWN = {"pi": "np.pi", "NA": "np.nan", "NaN": "np.nan", "Inf": "np.inf"}
_FIELDS = {"p.value": "pvalue", "statistic": "statistic", "estimate": "statistic"}
_FIELDS |= {"parameter": "df", "conf.int": "confidence_interval()", "residuals": "resid"}
_HEADERS = {
    "Pr(>F)": "PR(>F)",
    "F value": "F",
    "Sum Sq": "sum_sq",
    "Mean Sq": "mean_sq",
    "Df": "df",
}
_IN_FORMULAS = {"factor": "C", "as.factor": "C", "I": "I", "(": ""}
_IN_FORMULAS |= {name: f"np.{name}" for name in ("log", "log10", "log2", "log1p", "sqrt", "exp")}
_MAPS = {"sapply", "vapply", "map_dbl", "map_int", "lapply"}
_MOST = 24


@dataclass(frozen=True)
class Python:
    """An expression. `guesses` counts the parts that R's code doesn't call for."""

    text: str
    guesses: int = 0
    libraries: frozenset[str] = frozenset()
    recipes: tuple[Recipe, ...] = ()
    checked: str = ""  # the same code with each recipe wrapped in a check


class Translator:
    """Translates R to Python. `scope` has the port's variables, `imported` its library names."""

    def __init__(
        self, names: Names, scope: Mapping[str, Any], imported: Mapping[str, str], code: Code
    ) -> None:
        self.names, self._scope, self._imported = names, scope, imported
        used = [node.id for node in code.nodes if isinstance(node, ast.Name)]
        self._variables = {bare(name): name for name in (*scope, *used) if not name.startswith("_")}
        frames = (name for name in dict.fromkeys([*used, *scope]) if not name.startswith("_"))
        self._frames = [name for name in frames if type(scope.get(name)).__name__ == "DataFrame"]

    def translations(self, code: Expression, stand_ins: Sequence[str] = ()) -> list[Python]:
        """Translate R code, surest first. `stand_ins` are tried for parts with no translation."""
        return sorted(
            islice(self._translated(code, stand_ins), 4 * _MOST), key=lambda p: p.guesses
        )[:_MOST]

    @property
    def numbers(self) -> dict[str, float]:
        """The port's variables that hold a plain number."""
        own = ((name, value) for name, value in self._scope.items() if not name.startswith("_"))
        return {name: value for name, value in own if type(value) in (int, float)}

    def within(self, name: str, in_r: str) -> "Translator":
        """A translator that takes R's variable `in_r` to be the port's `name`."""
        inner = copy(self)
        inner._frames = [name] if name in self._frames else self._frames
        inner._variables = (
            {**self._variables, bare(in_r): name} if not self.column_name(in_r) else self._variables
        )
        inner.names = replace(self.names, aliases={**self.names.aliases, in_r: ()})
        return inner

    def filled(
        self, template: str, holes: Mapping[str, Sequence[Python]], recipe: Recipe | None = None
    ) -> Iterator[Python]:
        used = _names_in(template)
        holes = {name: choices for name, choices in holes.items() if name in used}
        for parts in islice(product(*holes.values()), 4 * _MOST):
            guessed = [part.text for part in parts if part.guesses]
            if len(set(guessed)) == len(guessed):
                yield self._filled_once(template, dict(zip(holes, parts, strict=True)), recipe)

    def _filled_once(
        self, template: str, parts: Mapping[str, Python], recipe: Recipe | None
    ) -> Python:
        texts = {name: part.text for name, part in parts.items()}
        template = tidied(template, {name: self._value(text) for name, text in texts.items()})
        code, libraries = _template(template), _names_in(template) & LIBRARIES.keys()
        imported = {name: self._imported[name] for name in libraries}
        used = (*filter(None, [recipe]), *(own for part in parts.values() for own in part.recipes))
        inner = {name: part.checked or part.text for name, part in parts.items()}
        checked = code.renamed(imported | inner) if used else ""
        return Python(
            code.renamed(imported | texts),
            sum(part.guesses for part in parts.values()),
            frozenset(libraries).union(*(part.libraries for part in parts.values())),
            used,
            wrapped(checked, recipe, inner) if recipe else checked,
        )

    def _value(self, text: str) -> Any:
        """The value of a variable, a column or a string, found without running anything."""
        match _template(f"({text})").tree:
            case ast.Expr(ast.Name(name)):
                return self._scope.get(name)
            case ast.Expr(ast.Subscript(ast.Name(frame), ast.Constant(str(column)))):
                return self._scope[frame].get(column) if frame in self._frames else None
            case ast.Expr(ast.Constant(str(value))):
                return StringLiteral(value)
        return None

    def hole(self, name: str, part: Expression, stand_ins: Sequence[str] = ()) -> list[Python]:
        """What may fill the hole of this name in a recipe."""
        if name in COLUMNS and isinstance(part, Symbol):
            return [Python(literal(self.column_name(part.name) or part.name))]
        if name in FORMULAS and isinstance(part, Call) and part.function == "~":
            return [Python(literal(self.formula(part)))]
        if name == "side" and isinstance(part, Constant):
            return [Python(literal(_side(str(part.value))))]
        if name == "f" and isinstance(part, Symbol):
            return [*self._function(part.name)] or self._parts(part, stand_ins)
        return self._parts(part, stand_ins)

    def formula(self, code: Expression | None) -> str:
        """Translate an R formula to patsy's notation."""
        match code:
            case Symbol(name):
                column = next((own for _, own in self._columns(name)), name)
                return (
                    column
                    if column.isidentifier() and not keyword.iskeyword(column)
                    else f"Q({column!r})"
                )
            case Call(str(function), _) if function in _IN_FORMULAS:
                return f"{_IN_FORMULAS[function]}({', '.join(map(self.formula, code.values))})"
            case Call("~" | "+" | "-" | "*" | "/" | ":" | "^" as operator, _):
                spaced = ":" if operator == ":" else f" {OPERATORS.get(operator, operator)} "
                parts = [*map(self.formula, code.values)]
                return spaced.join(parts) if len(parts) > 1 else operator + parts[0]
        return deparse(code)

    def is_imported(self, python: Python) -> bool:
        return all(self._imported[library] in self._scope for library in python.libraries)

    def is_data(self, name: str) -> bool:
        value = self._scope.get(name)
        return value is not None and not callable(value) and not isinstance(value, ModuleType)

    def column_name(self, name: str) -> str | None:
        return next((own for _, own in self._columns(name)), None)

    def _columns(self, name: str) -> Iterator[tuple[str, str]]:
        for wanted in filter(None, [self.names.columns.get(name), name]):
            for frame in self._frames:
                own = (c for c in self._scope[frame].columns if isinstance(c, str))
                yield from ((frame, column) for column in own if bare(column) == bare(wanted))

    def _parts(self, code: Expression, stand_ins: Sequence[str]) -> list[Python]:
        return self.translations(code, stand_ins)[:8] or [Python(text, 1) for text in stand_ins]

    def _translated(self, code: Expression, stand_ins: Sequence[str]) -> Iterator[Python]:
        if isinstance(code, Constant):
            yield Python(literal(code.value))
        elif isinstance(code, Symbol):
            yield from self._symbol(code.name)
        else:
            found = (match for match in matches(code, self.names) if match.recipe.python)
            by_recipe = (own for match in found for own in self._by_recipe(match, stand_ins))
            if code.function not in OPERATORS:
                yield from by_recipe
            yield from self._repeated(code)
            for template in _templates(code):
                if isinstance(template, Expression):
                    yield from self.translations(template, stand_ins)
                else:
                    text, holes = template
                    parts = {name: self._parts(part, stand_ins) for name, part in holes.items()}
                    yield from self.filled(text, parts)
            if code.function == "$":
                yield from self._symbol(deparse(code.values[1]), only_columns=True)
            yield from by_recipe

    def _repeated(self, code: Call) -> Iterator[Python]:
        """Translate `sapply` and its kin, when their function is written in place."""
        match code.values:
            case [items, Call("function", ((_, Symbol(name)), (_, body))), *_] if (
                code.function in _MAPS and body
            ):
                inner = copy(self)
                inner._variables = {**self._variables, bare(name): name}
                inner.names = replace(self.names, aliases={**self.names.aliases, name: ()})
                holes = {"x": self.translations(items)[:2], "y": inner.translations(body)[:4]}
                if name.isidentifier():
                    yield from self.filled(
                        "np.array([y for z in x])", holes | {"z": [Python(name)]}
                    )

    def _symbol(self, name: str, only_columns: bool = False) -> Iterator[Python]:
        aliases = () if only_columns else self.names.aliases.get(name, ())
        found = [text for text in aliases if re.split(r"\W", text)[0] in self._scope]
        if not only_columns and not callable(self._scope.get(self._variables.get(bare(name), ""))):
            found += filter(None, [self._variables.get(bare(name))])
        found += [f"{frame}[{literal(column)}]" for frame, column in self._columns(name)]
        yield from map(Python, [*dict.fromkeys(found)][:3])
        if name in _KNOWN:
            yield from self.filled(_KNOWN[name], {})

    def _function(self, name: str) -> Iterator[Python]:
        """Translate an R function that is passed by name, for a recipe that calls it on arrays."""
        for match in matches(Call(name, (("", Symbol("x")),)), self.names):
            recipe = match.recipe
            found = re.fullmatch(r"([\w.]+)\((x|np\.asarray\(x\))\)", recipe.python)
            for function in self.filled(found[1], {}) if found else ():
                check = wrapped(f"{function.text}(x)", recipe, {"x": "x"})
                yield replace(function, recipes=(recipe,), checked=f"lambda x: {check}")

    def _by_recipe(self, match: Match, stand_ins: Sequence[str]) -> Iterator[Python]:
        holes = {name: self.hole(name, part, stand_ins) for name, part in match.holes.items()}
        spare = dict(match.spare)
        if spare.get("na.rm") == Constant(True) and "x" in holes:
            del spare["na.rm"]
            holes["x"] = [p for x in holes["x"] for p in self.filled("x[~np.isnan(x)]", {"x": [x]})]
        for name in holes:
            if re.search(rf"\b{name}\.(dt|str)\b", match.recipe.python):
                holes[name] += [*self.filled("pd.Series(x)", {"x": holes[name]})]
        for found in self.filled(match.recipe.python, holes, match.recipe):
            yield replace(found, guesses=found.guesses + len(spare))


@cache
def _template(text: str) -> Code:
    return Code(text)


@cache
def _names_in(template: str) -> frozenset[str]:
    nodes = ast.walk(_template(template).tree)
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name))


def _side(start: str) -> str:
    return next((side for side in ("less", "greater") if side.startswith(start)), "two-sided")


_Template = Expression | tuple[str, dict[str, Expression]]


def _templates(code: Call) -> Iterator[_Template]:
    """Yield Python templates for R's own syntax, or the part that a call merely passes on."""
    function, values = code.function, code.values
    holes = dict(zip("xy", values, strict=False))
    if not values:
        return
    if function in _PASSING:
        yield values[0]
    elif function in ("<-", "=", "<<-", "with", "{"):
        yield values[-1]
    elif function in OPERATORS and len(values) == 2:
        yield f"x {OPERATORS[str(function)]} y", holes
    elif function in _UNARY:
        yield _UNARY[str(function)], holes
    elif function == ":":
        yield "np.arange(x, y + 1)", holes
    elif function == "c" and len(values) <= 30:
        holes = {f"x{at}": value for at, value in enumerate(values)}
        are_plain = all(isinstance(value, Constant) for value in values)
        yield (f"[{', '.join(holes)}]" if are_plain else f"np.hstack([{', '.join(holes)}])"), holes
    elif function == "$":
        name = deparse(values[1])
        yield f"x.{_FIELDS[name]}" if name in _FIELDS else f"x[{literal(name)}]", {"x": values[0]}
    elif function in ("[", "[["):
        yield from _subscripts(
            values[0], [value for _, value in code.arguments[1:]], function == "[["
        )


def _subscripts(
    owner: Expression, places: list[Expression | None], is_part: bool
) -> Iterator[_Template]:
    holes, parts = {"x": owner}, []
    match places:
        case [Constant(1.0)] if is_part:
            yield owner  # the one table of a summary
        case [Constant(float(row)), Constant(str(column))]:
            yield f"x[{literal(_HEADERS.get(column, column))}].iloc[{row - 1:.0f}]", holes
    for at, place in enumerate(places):
        match place:
            case None:
                parts.append(":")
            case Constant(float(number)):
                parts.append("1:" if number == -1 else f"{number - 1:.0f}")
            case Call(":", ((_, Constant(float(first))), (_, Constant(float(last))))):
                parts.append(f"{first - 1:.0f}:{last:.0f}".removeprefix("0"))
            case _:
                holes[f"y{at}"] = place
                parts.append(f"y{at}")
    is_rows = parts[1:] == [":"] and "y0" in holes
    yield f"x[{', '.join(parts[:1] if is_rows else parts)}]", holes
