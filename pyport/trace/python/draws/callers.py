"""Which call in the user's code a draw is for. Imports nothing heavy.

It is read from frames and their bytecode, which are there also when the source is not watched.
"""

import dis
from collections.abc import Container
from dataclasses import dataclass
from itertools import islice
from types import CodeType, FrameType

# What these draw, they draw for the user. Any other library draws for an algorithm of its own.
_ON_BEHALF = (
    *("pandas.", "polars.", "numpy.", "scipy.stats.", "scipy._lib."),
    *("sklearn.utils.", "sklearn.model_selection._split"),
)
# Plots draw only to move marks about, and a figure is compared by its data.
_NOT_THE_PROGRAM = ("pyport.", "importlib.", "matplotlib.", "seaborn.", "plotnine.")
# A helper function is another caller for each place that calls it, this far up.
_DEPTH = 3
_ENDS = ("POP_TOP", "RETURN_VALUE", "LIST_APPEND", "FOR_ITER", "YIELD_VALUE")


@dataclass(frozen=True)
class Caller:
    key: tuple[object, ...]
    file: str
    line: int
    name: str  # the variable that its statement assigns
    words: frozenset[str]  # the names and strings of the code around it
    function: str  # the library's function, if the user called that and not the generator
    library: str  # the library, if it draws for an algorithm of its own


_known: dict[tuple[object, ...], tuple[Caller, list[CodeType]]] = {}


def caller_of(frame: FrameType | None, own_modules: Container[str]) -> Caller | None:
    """The user's call behind a draw. None if the draw isn't the program's, as in an import."""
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
    frames = [frame]
    while (above := frames[-1].f_back) and len(frames) < _DEPTH:
        if above.f_globals.get("__name__") not in own_modules:
            break
        frames.append(above)
    # Hashing code is slow. It is kept with its caller, so that no other can come to have its id.
    seen = (function, library, *[(id(own.f_code), own.f_lasti) for own in frames])
    if seen not in _known:
        _known[seen] = _caller(frames, function, library), [own.f_code for own in frames]
    return _known[seen][0]


def _caller(frames: list[FrameType], function: str, library: str) -> Caller:
    places, code = [_place(own.f_code, own.f_lasti) for own in frames], frames[0].f_code
    return Caller(
        key=(library, *(position for position, _ in places)),
        file=code.co_filename,
        line=frames[0].f_lineno,
        name=next((name for _, name in places if name), ""),
        words=frozenset([*code.co_names, *(c for c in code.co_consts if isinstance(c, str))]),
        function=function,
        library=library,
    )


def _place(code: CodeType, offset: int) -> tuple[object, str]:
    """An instruction's position in the source, and the name that its statement assigns.

    The position is the same in a loop's watched and plain bodies.
    """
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
