"""Read R expressions into trees, and write them back as R labels them. See R's `?Syntax`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


class FormulaError(ValueError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"formula: {problem}")


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    value: float | str


@dataclass(frozen=True)
class Operation:
    """An operator with one operand or two. Parentheses are the operator "("."""

    operator: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[tuple[str | None, "Node"], ...]


Node = Name | Constant | Operation | Call

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BINARY = {
    "~": 1,
    "|": 2,
    "&": 3,
    **dict.fromkeys(COMPARISONS, 5),
    **dict.fromkeys(("+", "-"), 6),
    **dict.fromkeys(("*", "/"), 7),
    **dict.fromkeys(("%in%", "%%", "%/%"), 8),
    ":": 9,
    "^": 11,
}
_UNARY = {"!": 4, "+": 10, "-": 10}
_UNSPACED = ("/", "^", ":", "%%", "%/%")

_PLAIN_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|NULL|Inf|NaN|NA(_[a-z]+_)?|\.\.(\.|\d+)"
)
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)L?
      | (?P<name>{_PLAIN_NAME})
      | `(?P<quoted>[^`\\]+)`
      | (?P<text>"[^"\\\n]*"|'[^'"\\\n]*')
      | (?P<symbol>\*\*|<-|->|[=!<>]=|%in%|%/?%|[-+*/^:~|&!<>(),=])
    )""",
    re.VERBOSE,
)


def parse(text: str) -> Node:
    parser = _Parser(text)
    tree = parser.expression()
    parser.expect("the end")
    return tree


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    position, end = 0, len(text.rstrip())
    while position < end:
        match = _TOKEN.match(text, position)
        if match is None or match.lastgroup is None:
            raise FormulaError(f"the syntax at {text[position:].strip()!r} is not supported")
        kind, word = match.lastgroup, match[match.lastgroup]
        if kind == "name" and _RESERVED.fullmatch(word):
            raise FormulaError(f"{word} is reserved in R; put a column of that name in backticks")
        if kind == "quoted" and word in ("TRUE", "FALSE"):
            raise FormulaError(f"a column named {word} is not supported; rename it")
        yield kind, "^" if (kind, word) == ("symbol", "**") else word
        position = match.end()
    yield "symbol", "the end"


class _Parser:
    """Precedence climbing."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.pending = list(_tokens(text))[::-1]

    def symbol(self, ahead: int = 0) -> str:
        kind, word = self.pending[max(0, len(self.pending) - 1 - ahead)]
        return word if kind == "symbol" else ""

    def expect(self, symbol: str) -> None:
        if self.symbol() != symbol:
            raise self.unexpected(symbol)
        self.pending.pop()

    def unexpected(self, wanted: str) -> FormulaError:
        return FormulaError(f"expected {wanted} but found {self.pending[-1][1]} in {self.text!r}")

    def expression(self, above: int = 0) -> Node:
        left = self.operand()
        while _BINARY.get(operator := self.symbol(), 0) > above:
            self.pending.pop()
            right = self.expression(_BINARY[operator] - (operator == "^"))
            if operator in COMPARISONS and self.symbol() in COMPARISONS:
                raise FormulaError("comparisons cannot be chained; join them with &")
            left = Operation(operator, (left, right))
        return left

    def operand(self) -> Node:
        kind, word = self.pending[-1]
        if kind == "symbol" and word != "(" and word not in _UNARY:
            raise self.unexpected("a variable")
        self.pending.pop()
        if kind == "number":
            return Constant(float(word))
        if kind == "text":
            return Constant(word[1:-1])
        if kind != "symbol":
            return self.call(word) if self.symbol() == "(" else Name(word)
        inner = self.expression(_UNARY.get(word, 0))
        if word == "(":
            self.expect(")")
        return Operation(word, (inner,))

    def call(self, function: str) -> Call:
        self.expect("(")
        arguments: list[tuple[str | None, Node]] = []
        while self.symbol() != ")":
            if arguments:
                self.expect(",")
            keyword = None
            if self.pending[-1][0] == "name" and self.symbol(ahead=1) == "=":
                keyword = self.pending.pop()[1]
                self.pending.pop()
            arguments.append((keyword, self.expression()))
        self.expect(")")
        return Call(function, tuple(arguments))


def deparse(node: Node) -> str:
    match node:
        case Name(name):
            plain = re.fullmatch(_PLAIN_NAME, name) and not _RESERVED.fullmatch(name)
            return name if plain else f"`{name}`"
        case Constant(value):
            return f'"{value}"' if isinstance(value, str) else format_number(value)
        case Call(function, arguments):
            parts = (f"{key} = {deparse(arg)}" if key else deparse(arg) for key, arg in arguments)
            return f"{function}({', '.join(parts)})"
        case Operation("(", (inner,)):
            return f"({deparse(inner)})"
        case Operation(operator, (inner,)):
            return operator + deparse(inner)
    joint = node.operator if node.operator in _UNSPACED else f" {node.operator} "
    return joint.join(map(deparse, node.operands))


def format_number(value: float) -> str:
    """Up to 15 significant digits, in scientific notation only where that is shorter."""
    if abs(value) == float("inf"):
        return "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value + 0.0:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    return min(f"{value + 0.0:.{max(0, decimals)}f}", f"{mantissa}e{exponent}", key=len)


def names_in(node: Node) -> Iterator[str]:
    if isinstance(node, Name):
        yield node.name
    elif isinstance(node, Operation):
        for operand in node.operands:
            yield from names_in(operand)
    elif isinstance(node, Call):
        for _, argument in node.arguments:
            yield from names_in(argument)
