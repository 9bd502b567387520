"""Which call in the user's code a draw is for. Imports nothing heavy.

It is read from frames and their bytecode, which are there also when the source is not watched.
"""

import dis
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from itertools import islice
from types import CodeType, FrameType

# What these draw, they draw for the user. Any other library draws for an algorithm of its own.
_ON_BEHALF = (
    *("pandas.", "polars.", "numpy.", "scipy.stats.", "scipy._lib."),
    *("sklearn.utils.", "sklearn.model_selection._split"),
)
_NOT_THE_PROGRAM = ("pyport.", "importlib.")
# A helper function is another caller for each place that calls it, this far up.
_DEPTH = 3
_ENDS = ("POP_TOP", "RETURN_VALUE", "LIST_APPEND", "FOR_ITER", "YIELD_VALUE")


@dataclass(frozen=True)
class Caller:
    key: tuple[object, ...]
    file: str
    line: int
    name: str  # that its statement assigns
    words: frozenset[str]  # the names and strings of the code around it
    function: str  # of a library, if the user called that and not the generator
    library: str  # that draws for itself, if one does


def caller_of(frame: FrameType | None, own_modules: Container[str]) -> Caller | None:
    """None for a draw that is no part of the program, as while a library is imported."""
    function = library = ""
    while frame and (module := frame.f_globals.get("__name__", "")) not in own_modules:
        if module.startswith(_NOT_THE_PROGRAM) and not module.startswith(__package__):
            return None
        if not module.startswith(__package__):
            is_wrapper = "wrap" in frame.f_code.co_name
            function = function if is_wrapper else frame.f_code.co_name
            library = library if module.startswith(_ON_BEHALF) else module.partition(".")[0]
        frame = frame.f_back
    if frame is None:
        return Caller((library,), "", 0, "", frozenset(), function, library or "a thread")
    places: list[tuple[object, str]] = []
    above: FrameType | None = frame
    while above and len(places) < _DEPTH and above.f_globals.get("__name__") in own_modules:
        places.append(_place(above.f_code, above.f_lasti))
        above = above.f_back
    name = next((own for _, own in places if own), "")
    code = frame.f_code
    key = (library, *(position for position, _ in places))
    return Caller(key, code.co_filename, frame.f_lineno, name, _words(code), function, library)


@cache
def _place(code: CodeType, offset: int) -> tuple[object, str]:
    """Its place in the source, which both bodies of a loop share, and the name that it assigns."""
    position = code.co_filename, next(islice(code.co_positions(), offset // 2, None))
    constant = None
    for instruction in (own for own in dis.get_instructions(code) if own.offset > offset):
        if instruction.opname == "STORE_SUBSCR":
            return position, constant if isinstance(constant, str) else ""
        if instruction.opname.startswith("STORE_"):
            return position, instruction.argval if isinstance(instruction.argval, str) else ""
        if instruction.opname in _ENDS:
            break
        constant = instruction.argval if instruction.opname == "LOAD_CONST" else None
    return position, ""


@cache
def _words(code: CodeType) -> frozenset[str]:
    return frozenset([*code.co_names, *(own for own in code.co_consts if isinstance(own, str))])
