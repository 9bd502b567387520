"""The numbers in a line of output."""

import re
from dataclasses import dataclass

_NUMBER = re.compile(
    r"""(?P<sign>(?<![\w.)%])[-−][$£€]?)?
    (?<![\d.]) (?P<whole>[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)|\d+|(?=\.\d)) (?:\.(?P<fraction>\d+))?
    (?:[eE](?P<exponent>[-+]?\d{1,3})(?!\d))? (?P<percent>\ ?%)?""",
    re.VERBOSE,
)
_NOT_FINITE = re.compile(r"(?<![\w.])(?:(?P<infinite>-?[Ii]nf)|NaN|nan|NA|<NA>)(?![\w>])")
_GLUED_BEFORE = re.compile(r"(?:[^\W\d]|\d[-:/.]|[<>^] ?)$")
_GLUED_AFTER = re.compile(r"[^\W\d]|[-:/.]\d|\+")


@dataclass(frozen=True)
class Number:
    """A number in text. `error` is half its last digit. In a name or date it is not `alone`."""

    text: str
    start: int
    end: int
    value: float
    error: float
    percent: bool
    alone: bool


def numbers_in(text: str) -> list[Number]:
    numbers = []
    for found in _NUMBER.finditer(text):
        fraction, exponent = found["fraction"] or "", int(found["exponent"] or 0)
        value = float(f"{found['whole'].replace(',', '') or 0}.{fraction}0e{exponent}")
        start, end = found.span()
        glued = _GLUED_BEFORE.search(text[max(start - 2, 0) : start]) or _GLUED_AFTER.match(
            text, end
        )
        error = float(f"0.5e{exponent - len(fraction)}")
        numbers.append(
            Number(
                found[0],
                start,
                end,
                -value if found["sign"] else value,
                error,
                bool(found["percent"]),
                not glued,
            )
        )
    return numbers


def gaps_in(text: str) -> list[Number]:
    """The missing and infinite values in a text. They may be mere words, so none is `alone`."""
    return [
        Number(found[0], *found.span(), float(found["infinite"] or "nan"), 0, False, False)
        for found in _NOT_FINITE.finditer(text)
    ]
