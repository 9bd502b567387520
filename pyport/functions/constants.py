"""The constants in two functions, and the lengths and values that lie on both sides of them."""

import inspect
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

# Inputs of hundreds of rows, whatever the code says.
LONG_LENGTHS = (150, 400)
# A larger constant is taken for a value only: an input of that length would take too long.
MOST_AIMED_ROWS = 20_000
_MOST_NUMBERS, _MOST_TEXTS, _LONGEST_TEXT, _LARGEST_TABLE = 60, 20, 24, 20
_DEPTH = 3
# Beside a constant: far enough to be no rounding noise, and nearer than any second threshold.
_NEAR = 1e-3


@dataclass(frozen=True)
class Constants:
    numbers: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()

    @property
    def lengths(self) -> list[int]:
        whole = (int(n) for n in self.numbers if 2 <= n <= MOST_AIMED_ROWS and n % 1 == 0)
        return sorted({n + step for n in whole for step in (-1, 0, 1)} | {*LONG_LENGTHS})

    def values(self, are_whole: bool = False) -> list[float]:
        """Each number and its negative, with values just below and above. -5 may be stored as 5."""
        found: list[float] = []
        for n in (*self.numbers, *(-n for n in self.numbers)):
            if are_whole:
                found += [math.floor(n) + step for step in (0, 1, -1)] if abs(n) < 2**30 else []
            else:
                step = _NEAR * min(abs(n) or 1, max(1, abs(n) * _NEAR))
                found += [n, float(f"{n + step:.12g}"), float(f"{n - step:.12g}")]
        return [*dict.fromkeys(value + 0 for value in found)]


def constants_of(in_r: Iterable[Any], port: Any) -> Constants:
    """The constants of both functions. `in_r` are the numbers and texts of R's."""
    found = [*in_r, *_in_python(port, _DEPTH, set())]
    numbers = (float(v) for v in found if type(v) in (int, float) and abs(v) < 1e300)
    texts = (v for v in found if isinstance(v, str) and len(v) <= _LONGEST_TEXT and v.isprintable())
    return Constants(
        (*dict.fromkeys(numbers),)[:_MOST_NUMBERS], (*dict.fromkeys(texts),)[:_MOST_TEXTS]
    )


def python_words(port: Any) -> set[str]:
    """The names of the functions and attributes that a port uses."""
    code = getattr(inspect.unwrap(port), "__code__", None) if port else None
    return {*code.co_names} if code else set()


def _in_python(value: Any, depth: int, met: set[int]) -> Iterator[Any]:
    """Yield a port's constants, including those of its package's helpers and of its variables."""
    if isinstance(value, int | float | str):
        yield value
    elif isinstance(value, tuple | list | frozenset | set | dict) and len(value) <= _LARGEST_TABLE:
        parts = sorted(value, key=repr) if isinstance(value, frozenset | set) else [*value]
        for part in (*parts, *(value.values() if isinstance(value, dict) else ())):
            yield from _in_python(part, depth - 1, met) if depth >= 0 else ()
    elif isinstance(value, CodeType):
        for part in value.co_consts:
            yield from _in_python(part, depth, met)
    elif id(value) not in met and depth > 0:
        met.add(id(value))
        for part in _parts_of(value):
            yield from _in_python(part, depth - 1, met)


def _parts_of(value: Any) -> list[Any]:
    if inspect.isclass(value):
        return [own for own in vars(value).values() if inspect.isfunction(own)]
    if not inspect.isfunction(function := inspect.unwrap(value) if callable(value) else None):
        return []
    package = (function.__module__ or "").partition(".")[0]
    read = [function.__globals__.get(name) for name in _names_in(function.__code__)]
    read += inspect.getclosurevars(function).nonlocals.values()
    own = (
        v for v in read if not callable(v) or f"{getattr(v, '__module__', '')}".startswith(package)
    )
    return [function.__code__, function.__defaults__, function.__kwdefaults__, *own]


def _names_in(code: CodeType) -> list[str]:
    inner = (part for part in code.co_consts if isinstance(part, CodeType))
    return [*code.co_names, *(name for part in inner for name in _names_in(part))]
