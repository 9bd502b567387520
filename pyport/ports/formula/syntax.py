"""The part of R's syntax that a formula may use, and how R labels it. See R's `?Syntax`."""

import re
from itertools import pairwise

from pyport.sources.r_syntax import (
    COMPARISONS,
    Constant,
    Expression,
    Symbol,
    parse_verbatim,
    r_tokens,
)


class FormulaError(ValueError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"formula: {problem}")


_UNSPACED = ("/", "^", ":", "%%", "%/%")
OPERATORS = frozenset({"(", "~", "|", "&", "!", "+", "-", "*", "%in%", *_UNSPACED, *COMPARISONS})
_PUNCTUATION = {")", ",", "=", "**", "\n"}

_PLAIN_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|NULL|Inf|NaN|NA(_[a-z]+_)?|\.\.(\.|\d+)"
)
# Numbers, names, and quoted names and text that have no escapes.
_OPERAND = re.compile(rf"""\.?[0-9].*|{_PLAIN_NAME}|`[^`\\]+`|"[^"\\\n]*"|'[^'"\\\n]*'""")


def parse(text: str) -> Expression:
    for token, following in pairwise([*r_tokens(text), ""]):
        _check_token(token, following)
    try:
        return parse_verbatim(text)
    except SyntaxError as error:
        raise FormulaError(f"{error} in {text!r}") from None


def _check_token(token: str, following: str) -> None:
    if _RESERVED.fullmatch(token):
        raise FormulaError(f"{token} is reserved in R; put a column of that name in backticks")
    if token in ("`TRUE`", "`FALSE`"):
        raise FormulaError(f"a column named {token.strip('`')} is not supported; rename it")
    is_known = token in OPERATORS or token in _PUNCTUATION or _OPERAND.fullmatch(token)
    # Called by its name, an operator could be given any number of operands.
    is_called = token[0] == "`" and following == "(" and not re.fullmatch(_PLAIN_NAME, token[1:-1])
    is_left_empty = token + following in ("(,", ",,", "=,", ",)", "=)")
    if not is_known or is_called or is_left_empty:
        raise FormulaError(f"the syntax at {token + following!r} is not supported")


def deparse(node: Expression) -> str:
    if isinstance(node, Symbol):
        plain = re.fullmatch(_PLAIN_NAME, node.name) and not _RESERVED.fullmatch(node.name)
        return node.name if plain else f"`{node.name}`"
    if isinstance(node, Constant):
        return format_number(node.value) if isinstance(node.value, float) else f'"{node.value}"'
    parts = [f"{key} = " * bool(key) + deparse(value) for key, value in node.arguments if value]
    function = node.function if isinstance(node.function, str) else deparse(node.function)
    if function == "(":
        return f"({parts[0]})"
    if function not in OPERATORS:
        return f"{function}({', '.join(parts)})"
    if len(parts) == 1:
        return function + parts[0]
    return (function if function in _UNSPACED else f" {function} ").join(parts)


def format_number(value: float) -> str:
    """Up to 15 significant digits, in scientific notation only where that is shorter."""
    if abs(value) == float("inf"):
        return "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value + 0.0:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    return min(f"{value + 0.0:.{max(0, decimals)}f}", f"{mantissa}e{exponent}", key=len)
