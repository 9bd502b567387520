"""Rewrite Python expressions so that what they show, format and pass along is observed.

Only values are wrapped, never calls, so every function is still called from the user's frame.
"""

import ast
from collections.abc import Callable

from pyport.adapters.printing import FITS_ARGUMENTS, PRINTING_OPTION, TABULATORS
from pyport.trace.kinds import Kind, Role
from pyport.trace.python.layouts import layout_in_call
from pyport.trace.python.points import Reference, describe

_SHOW_ALL = {"print", "display", "displayhook", "rprint"}
_SHOW_FIRST = {"pprint", "pp", "echo", "secho"}
_STREAMS = {"sys.stdout", "sys.stderr", "stdout", "stderr"}
_LOGGERS = {"debug", "info", "warning", "error", "critical", "exception"}
_FORMAT_FIRST = {"str", "repr", "format", "tabulate", "dumps", "pformat", "array2string"}
_FORMAT_FIRST |= {"Markdown", "HTML", "Latex", "Math"}
_FORMAT_FIRST |= {"array_str", "format_float_positional"}
_FORMAT_RECEIVER = {"to_string", "to_markdown", "to_latex", "to_html", "summary2"}
_ROUNDERS = {"round", "around"}
# polars and Arrow open their files in compiled code, which Python's audit hooks don't hear of.
_COMPILED_WRITERS = {"write_csv", "write_parquet", "write_json", "write_table", "sink_csv"}
_COMPILED_WRITERS |= {"sink_parquet", "to_parquet"}
_COMPILED_READERS = {"read_csv", "read_parquet", "read_json", "read_excel", "read_table"}
_COMPILED_READERS |= {"scan_csv", "scan_parquet"}
_PATHS = {"file", "path", "where", "output_file", "source", "input_file"}
_CONVERTERS = {"float", "tolist", "item", "to_dict"}

# Makes a point for a node, and wraps what the last argument makes of the node.
Tap = Callable[[ast.expr, Kind, Role, Callable[[], ast.expr]], ast.expr]


class Expressions(ast.NodeTransformer):
    """Wraps expressions in calls of the tracer. Unless `watched`, only those that are shown."""

    def __init__(self, tap: Tap, watched: bool) -> None:
        self._tap, self._watched = tap, watched
        self._showing = self._repeated = False
        # What the comprehensions around a node iterate over.
        self.sequences: tuple[Reference, ...] = ()

    @property
    def showing(self) -> bool:
        return self._showing

    def step(self, node: ast.expr) -> ast.expr:
        if not self._watched or self._repeated:
            return self.visit(node)
        return self._tap(node, Kind.STEP, Role.VALUE, lambda: self.visit(node))

    def dropped(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Tuple) and _lists_several(node):
            node.elts = [*map(self.dropped, node.elts)]
            return node
        return self._tap(node, Kind.SHOWN, Role.DROPPED, lambda: self._displayed(node))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        called = _called(node)
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        is_text = isinstance(owner, ast.Constant | ast.JoinedStr)
        if count := _shown_arguments(node):
            return self._show(node, count)
        if isinstance(node.func, ast.Attribute) and called == "print_summary":
            node.func.value = self._shown(node.func.value)
            return self._arguments(node, 0)
        if called in _COMPILED_WRITERS:
            return self._with_paths(node, Kind.WRITTEN, Role.VALUE)
        is_pandas = isinstance(owner, ast.Name) and owner.id in ("pd", "pandas")
        if called in _COMPILED_READERS and (called == "read_parquet" or not is_pandas):
            return self._with_paths(node, Kind.STEP, Role.SOURCE)
        if called in _LOGGERS and owner and node.args:
            return self._show(node, len(node.args), self._operand)
        if owner and (called == "format" or (called == "join" and is_text)):
            node.args = [self._operand(argument) for argument in node.args]
            for keyword in node.keywords:
                keyword.value = (self._operand if keyword.arg else self.visit)(keyword.value)
            node.func = self.visit(node.func)
            return node
        if called in TABULATORS:
            return self._tabulated(node)
        if called == "summary":
            return self._summarised(node)
        if isinstance(node.func, ast.Attribute) and called in _FORMAT_RECEIVER:
            node.func.value = self._operand(node.func.value)
            return self._arguments(node, 0)
        if called in _FORMAT_FIRST and node.args:
            node.args[0] = self._operand(node.args[0])
            return self._arguments(node, 1)
        node.func = self.visit(node.func)
        return self._arguments(node, 0)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        """Observe a stage of a method chain: the value on which the next method is looked up."""
        owner = node.value
        is_stage = isinstance(owner, ast.Call | ast.Subscript | ast.BinOp | ast.Compare)
        # pandas tells a chained assignment by who else holds its target.
        if is_stage and isinstance(node.ctx, ast.Load) and _called(owner) != "super":
            node.value = self.step(owner)
        elif node.attr == "summary" and isinstance(node.ctx, ast.Load):
            node.value = self._operand(owner)
        else:
            node.value = self.visit(owner)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """Observe what a call returns if one part is picked by number, as a p-value may be."""
        is_picked = isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, int)
        if is_picked and isinstance(node.value, ast.Call) and isinstance(node.ctx, ast.Load):
            node.value = self.step(node.value)
            return node
        return self.generic_visit(node)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        node.value = self._operand(node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        is_template = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
        if isinstance(node.op, ast.Mod) and isinstance(node.right, ast.Tuple):
            node.right.elts = [self._operand(part) for part in node.right.elts]
        elif isinstance(node.op, ast.Mod) and is_template:
            node.right = self._operand(node.right)
        else:
            return self.generic_visit(node)
        return node

    def _repeating(self, node: ast.expr) -> ast.AST:
        before = self._repeated, self.sequences
        self._repeated = True
        loops: list[ast.comprehension] = getattr(node, "generators", [])
        self.sequences += describe([loop.iter for loop in loops], "")[1]
        self.generic_visit(node)
        self._repeated, self.sequences = before
        return node

    visit_Lambda = visit_ListComp = visit_SetComp = _repeating
    visit_DictComp = visit_GeneratorExp = _repeating

    def visit_Yield(self, node: ast.Yield) -> ast.expr:
        if (value := node.value) and self._watched and not self._repeated:
            node.value = self._tap(value, Kind.RETURNED, Role.VALUE, lambda: self.visit(value))
        return node

    def _arguments(self, node: ast.Call, first: int) -> ast.expr:
        for position, argument in enumerate(node.args[first:], first):
            node.args[position] = (self.step if type(argument) is ast.Call else self.visit)(
                argument
            )
        node.keywords = [self.visit(keyword) for keyword in node.keywords]
        return node

    def _tabulated(self, node: ast.Call) -> ast.expr:
        options = [(k.arg, getattr(k.value, "value", None)) for k in node.keywords]
        wrap = self._shown if PRINTING_OPTION in options else self._operand
        named = next((k for k in node.keywords if k.arg in FITS_ARGUMENTS), None)
        if node.args:
            node.args[0] = wrap(node.args[0])
        elif named:
            named.value = wrap(named.value)
        elif isinstance(node.func, ast.Attribute):
            node.func.value = wrap(node.func.value)
        return node

    def _summarised(self, node: ast.Call) -> ast.expr:
        """Observe the fit in `fit.summary()` or `summary(fits)`. Its type says if that prints."""

        def summarised(fit: ast.expr) -> ast.expr:
            vars(fit)["summarised"] = True
            return self._operand(fit)

        if isinstance(node.func, ast.Attribute):
            node.func.value = summarised(node.func.value)
        node.args[:1] = map(summarised, node.args[:1])
        return self._arguments(node, 1)

    def _with_paths(self, node: ast.Call, kind: Kind, role: Role) -> ast.expr:
        def path(argument: ast.expr) -> ast.expr:
            if isinstance(argument, ast.Starred):
                return self.visit(argument)
            if _called(node) in ("write_csv", "sink_csv"):
                vars(argument)["layout"] = layout_in_call(node)
            return self._tap(argument, kind, role, lambda: self.visit(argument))

        node.func = self.visit(node.func)
        # Arrow's functions take the table first, and polars's methods have it already.
        last = 0 if role is Role.SOURCE else min(len(node.args), 2) - 1
        last = -1 if any(keyword.arg in _PATHS for keyword in node.keywords) else last
        node.args = [(path if at == last else self.visit)(a) for at, a in enumerate(node.args)]
        for keyword in node.keywords:
            keyword.value = (path if keyword.arg in _PATHS else self.visit)(keyword.value)
        return node

    def _show(
        self, node: ast.Call, count: int, wrap: Callable[[ast.expr], ast.expr] | None = None
    ) -> ast.expr:
        before, self._showing = self._showing, True
        for position, argument in enumerate(node.args[:count]):
            if position < count - 1 or any(keyword.arg == "end" for keyword in node.keywords):
                vars(argument)["continued"] = True
            is_echoed = _called(node) == "displayhook"
            if is_echoed and isinstance(argument, ast.Tuple) and _lists_several(argument):
                argument.elts = [*map(self._shown, argument.elts)]
            else:
                node.args[position] = (wrap or self._shown)(argument)
        self._showing = before
        return node

    def _shown(self, node: ast.expr) -> ast.expr:
        return self._tap(node, Kind.SHOWN, Role.VALUE, lambda: self._displayed(node))

    def _operand(self, node: ast.expr) -> ast.expr:
        if not (self._watched or self._showing) or isinstance(node, ast.Constant | ast.Starred):
            return self.visit(node)
        return self._tap(node, Kind.STEP, Role.OPERAND, lambda: self._displayed(node))

    def _displayed(self, node: ast.expr) -> ast.expr:
        """In `round(x, 2)`, also observe `x`."""
        if isinstance(node, ast.Call) and _called(node) in _ROUNDERS | _CONVERTERS:
            wrap = self._unrounded if _called(node) in _ROUNDERS else self._displayed
            function = node.func
            if isinstance(function, ast.Attribute) and not _is_numpy(function.value):
                function.value = wrap(function.value)
                return node
            if node.args and not isinstance(node.args[0], ast.Starred):
                node.args[0] = wrap(node.args[0])
                return node
        return self.visit(node)

    def _unrounded(self, node: ast.expr) -> ast.expr:
        return self._tap(node, Kind.STEP, Role.UNROUNDED, lambda: self.visit(node))


def is_output(node: ast.expr) -> bool:
    """Whether it is a call that shows its arguments."""
    return isinstance(node, ast.Call) and _shown_arguments(node) > 0


def _lists_several(node: ast.Tuple) -> bool:
    """Whether a bare tuple is there to show several values at once, as `print` would."""
    return len(node.elts) > 1 and not any(isinstance(own, ast.Starred) for own in node.elts)


def _called(node: ast.expr) -> str:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _is_numpy(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id in ("np", "numpy")


def _shown_arguments(node: ast.Call) -> int:
    """How many of a call's first arguments it shows."""
    called = _called(node)
    for keyword in node.keywords:
        if keyword.arg in ("file", "stream") and ast.unparse(keyword.value) not in _STREAMS:
            return 0
    if called in _SHOW_ALL:
        return len(node.args)
    if called == "write" and isinstance(node.func, ast.Attribute):
        return int(ast.unparse(node.func.value) in (*_STREAMS, "tqdm"))
    return int(called in _SHOW_FIRST)
