"""Expand a formula into terms, in R's order. See R's `?formula`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyport.ports.formula.syntax import (
    COMPARISONS,
    Call,
    Constant,
    FormulaError,
    Name,
    Node,
    Operation,
    deparse,
    names_in,
    parse,
)

Term = frozenset[int]  # positions in `Terms.variables`


@dataclass(frozen=True)
class Terms:
    response: Node
    variables: tuple[Node, ...]  # of the right-hand side, also those that no term uses
    terms: tuple[Term, ...]
    offsets: tuple[int, ...]
    intercept: bool


def read_formula(formula: str, columns: Sequence[str]) -> Terms:
    match parse(formula):
        case Operation("~", (response, right)):
            pass
        case _:
            raise FormulaError(f"{formula!r} must have the form 'response ~ terms'")
    in_response = set(names_in(response))
    expander = _Expander([column for column in columns if column not in in_response])
    terms = sorted(expander.expand(right), key=len)
    variables = tuple(expander.variables)
    if response in variables and any(expander.variables[response] in term for term in terms):
        raise FormulaError(f"the response {deparse(response)} is also on the right-hand side")
    offsets = tuple(j for j, variable in enumerate(variables) if _is_offset(variable))
    terms = [term for term in terms if term.isdisjoint(offsets)]
    return Terms(response, variables, tuple(terms), offsets, expander.intercept)


def _is_offset(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "offset"


def _summands(node: Node) -> list[tuple[bool, Node]]:
    """The parts of a + b - c, and whether each is added. A loop, as there may be thousands."""
    parts = []
    while isinstance(node, Operation) and node.operator in ("(", "+", "-"):
        parts.append((node.operator != "-", node.operands[-1]))
        if len(node.operands) == 1:
            return parts[::-1]
        node = node.operands[0]
    return [(True, node), *reversed(parts)]


def _distinct(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(terms))


def _crossed(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(one | other for one in left for other in right)


class _Expander:
    def __init__(self, dot: list[str]) -> None:
        self.dot = dot
        self.variables: dict[Node, int] = {}
        self.intercept = True

    def expand(self, node: Node, adding: bool = True, in_product: bool = False) -> list[Term]:
        match node:
            case Constant(0 | 1 as value) if not in_product:
                self.intercept = bool(value) == adding
                return []
            case Name("."):
                return [self.variable(Name(column)) for column in self.dot]
            case Call("offset") if in_product or not adding:
                raise FormulaError(f"{deparse(node)} can only be added, as a term of its own")
            case Name() | Call():
                return [self.variable(node)]
            case Operation(operator) if operator in COMPARISONS:
                return [self.variable(node)]
            case Operation("(" | "+" | "-"):
                return self.summed(node, adding, in_product)
            case Operation("^", (base, Constant(float(power)))) if power >= 2 and power % 1 == 0:
                terms = factors = self.factors(base, adding)
                for _ in range(min(int(power), len(factors) + 1) - 1):
                    terms = _crossed(factors, terms)
                return terms
            case Operation(":" | "*" | "/" | "%in%" as operator, (one, other)):
                return _product(operator, self.factors(one, adding), self.factors(other, adding))
        raise FormulaError(f"{deparse(node)} is not a supported term; put arithmetic inside I()")

    def summed(self, node: Node, adding: bool, in_product: bool) -> list[Term]:
        terms: dict[Term, None] = {}
        for plus, part in _summands(node):
            for term in self.expand(part, adding == plus, in_product):
                if plus:
                    terms[term] = None
                else:
                    terms.pop(term, None)
        return list(terms)

    def factors(self, node: Node, adding: bool) -> list[Term]:
        if terms := self.expand(node, adding, in_product=True):
            return terms
        raise FormulaError(f"{deparse(node)} has no terms, so it cannot be part of an interaction")

    def variable(self, node: Node) -> Term:
        return frozenset([self.variables.setdefault(node, len(self.variables))])


def _product(operator: str, left: list[Term], right: list[Term]) -> list[Term]:
    if operator == ":":
        return _crossed(left, right)
    if operator == "*":
        return _distinct([*left, *right, *_crossed(left, right)])
    if operator == "%in%":
        return _crossed(left, [frozenset().union(*right)])
    return _distinct([*left, *_crossed([frozenset().union(*left)], right)])
