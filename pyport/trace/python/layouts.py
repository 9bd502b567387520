"""How a table was laid out in a file, from the arguments of the function that is writing it."""

import ast
from types import FrameType

from pyport.trace.layout import Layout

# polars's names. Arrow has the same defaults, and takes others in an object of its own.
_COMPILED_OPTIONS = {"separator", "include_header", "decimal_comma", "write_options", None}


def layout_in_callers(frame: FrameType | None) -> Layout | None:
    """The layout of a file being opened in `frame`. None unless pandas or numpy is writing it."""
    while frame:
        library = str(frame.f_globals.get("__name__")).partition(".")[0]
        match library, frame.f_code.co_qualname:
            case "pandas", "NDFrame.to_csv":
                given = frame.f_locals
                return Layout(
                    separator=given["sep"],
                    decimal=given["decimal"],
                    header=not isinstance(given["header"], int | None) or bool(given["header"]),
                    row_names=bool(given["index"])
                    and not given["index_label"]
                    and list(given["self"].index.names) == [None],
                )
            case "numpy", "savetxt":
                given = frame.f_locals
                # A format for a whole row holds its own separators.
                is_by_cell = not isinstance(given["fmt"], str) or given["fmt"].count("%") == 1
                # Behind a comment mark, a header may be names or a remark.
                if is_by_cell and not (given["header"] and given["comments"]):
                    return Layout(given["delimiter"], header=bool(given["header"]))
        frame = frame.f_back
    return None


def layout_in_call(call: ast.Call) -> Layout | None:
    """The layout from a call of polars's or Arrow's CSV writer, which runs in compiled code."""
    options = {k.arg: k.value for k in call.keywords if k.arg in _COMPILED_OPTIONS}
    given = {name: node.value for name, node in options.items() if isinstance(node, ast.Constant)}
    if len(call.args) > 2 or given.keys() != options.keys():
        return None
    return Layout(
        separator=str(given.get("separator", ",")),
        decimal="," if given.get("decimal_comma") else ".",
        header=bool(given.get("include_header", True)),
    )
