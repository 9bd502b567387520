"""Expand a formula into terms, in R's order. See R's `?formula`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyport.ports.formula.syntax import OPERATORS, FormulaError, deparse, parse
from pyport.sources.r_syntax import COMPARISONS, Call, Constant, Expression, Symbol, parts_of

Term = frozenset[int]  # positions in `Terms.variables`


@dataclass(frozen=True)
class Terms:
    response: Expression
    variables: tuple[Expression, ...]  # of the right-hand side, also those that no term uses
    terms: tuple[Term, ...]
    offsets: tuple[int, ...]
    intercept: bool


def read_formula(formula: str, columns: Sequence[str]) -> Terms:
    match parse(formula):
        case Call("~", ((_, response), (_, right))) if response and right:
            pass
        case _:
            raise FormulaError(f"{formula!r} must have the form 'response ~ terms'")
    in_response = {part.name for part in parts_of(response) if isinstance(part, Symbol)}
    expander = _Expander([column for column in columns if column not in in_response])
    terms = sorted(expander.expand(right), key=len)
    variables = tuple(expander.variables)
    if response in variables and any(expander.variables[response] in term for term in terms):
        raise FormulaError(f"the response {deparse(response)} is also on the right-hand side")
    offsets = tuple(j for j, variable in enumerate(variables) if _is_offset(variable))
    terms = [term for term in terms if term.isdisjoint(offsets)]
    return Terms(response, variables, tuple(terms), offsets, expander.intercept)


def _is_offset(node: Expression) -> bool:
    return isinstance(node, Call) and node.function == "offset"


def _summands(node: Expression) -> list[tuple[bool, Expression]]:
    """The parts of a + b - c, and whether each is added. A loop, as there may be thousands."""
    parts = []
    while isinstance(node, Call) and node.function in ("(", "+", "-"):
        parts.append((node.function != "-", node.values[-1]))
        if len(node.values) == 1:
            return parts[::-1]
        node = node.values[0]
    return [(True, node), *reversed(parts)]


def _distinct(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(terms))


def _crossed(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(one | other for one in left for other in right)


class _Expander:
    def __init__(self, dot: list[str]) -> None:
        self.dot = dot
        self.variables: dict[Expression, int] = {}
        self.intercept = True

    def expand(self, node: Expression, adding: bool = True, in_product: bool = False) -> list[Term]:
        match node:
            case Constant(0 | 1 as value) if not in_product:
                self.intercept = bool(value) == adding
                return []
            case Symbol("."):
                return [self.variable(Symbol(column)) for column in self.dot]
            case Call("offset") if in_product or not adding:
                raise FormulaError(f"{deparse(node)} can only be added, as a term of its own")
            case Symbol():
                return [self.variable(node)]
            case Call(function) if function not in OPERATORS or function in COMPARISONS:
                return [self.variable(node)]
            case Call("(" | "+" | "-"):
                return self.summed(node, adding, in_product)
            case Call("^", ((_, base), (_, Constant(float(power))))) if (
                base and power >= 2 and power % 1 == 0
            ):
                terms = factors = self.factors(base, adding)
                for _ in range(min(int(power), len(factors) + 1) - 1):
                    terms = _crossed(factors, terms)
                return terms
            case Call(":" | "*" | "/" | "%in%" as operator):
                one, other = node.values
                return _product(operator, self.factors(one, adding), self.factors(other, adding))
        raise FormulaError(f"{deparse(node)} is not a supported term; put arithmetic inside I()")

    def summed(self, node: Expression, adding: bool, in_product: bool) -> list[Term]:
        terms: dict[Term, None] = {}
        for plus, part in _summands(node):
            for term in self.expand(part, adding == plus, in_product):
                if plus:
                    terms[term] = None
                else:
                    terms.pop(term, None)
        return list(terms)

    def factors(self, node: Expression, adding: bool) -> list[Term]:
        if terms := self.expand(node, adding, in_product=True):
            return terms
        raise FormulaError(f"{deparse(node)} has no terms, so it cannot be part of an interaction")

    def variable(self, node: Expression) -> Term:
        return frozenset([self.variables.setdefault(node, len(self.variables))])


def _product(operator: str, left: list[Term], right: list[Term]) -> list[Term]:
    if operator == ":":
        return _crossed(left, right)
    if operator == "*":
        return _distinct([*left, *right, *_crossed(left, right)])
    if operator == "%in%":
        return _crossed(left, [frozenset().union(*right)])
    return _distinct([*left, *_crossed([frozenset().union(*left)], right)])
