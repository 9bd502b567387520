"""Compile a user's Python file with calls of the tracer between its statements.

Every loop and function gets two bodies, a watched one and a plain one, and runs the plain one once
its gate has closed. The tracer is a constant of the code, so no name is added to any namespace.
"""

import ast
import copy
import importlib.util
import types
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pyport.sources.site import Site
from pyport.trace.kinds import COPYING_METHODS, MOST_FORMATTED, MOST_SHOWN, Kind, Role
from pyport.trace.python.expressions import Expressions, is_output
from pyport.trace.python.points import Point, Reference, calls_in, describe, root, targets
from pyport.trace.python.tracer import Tracer

_PLACEHOLDER = "\0the tracer"
# These compile functions from their bytecode, or look at a function's locals as the tracer does.
_COMPILERS = {"numba", "jax", "cython", "torch", "tensorflow", "taichi"}
_INTROSPECTION = {"locals", "vars", "exec", "eval", "resize", "_getframe", "currentframe"}
_LEAVING = (ast.Return, ast.Continue, ast.Break)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def compile_watched(source: bytes, path: str, name: str, tracer: Tracer) -> types.CodeType:
    """Compile a file with tracing. `name` is what reports call the file."""
    code, _ = tracer.edited(importlib.util.decode_source(source), name)
    try:
        tree = ast.parse(code if tracer.edits else source, path)
        return compile_tree(tree, code, path, name, tracer, is_script=True)
    except (RecursionError, SyntaxError):
        # Python's own compiler says what is wrong with the code, if anything is.
        plain = compile(source, path, "exec", dont_inherit=True)
        tracer.troubles.append(f"{name} is nested too deeply to be watched")
        return plain


def compile_tree(
    tree: ast.Module,
    code: str,
    path: str,
    name: str,
    tracer: Tracer,
    cell: int | None = None,
    is_script: bool = False,
) -> types.CodeType:
    """Instrument and compile a tree. `code` is the text that its line numbers refer to."""
    unit = Site(name, 0, 0, cell)
    if tracer.probe:
        tracer.probe(tree, code, unit, ast.Constant(_PLACEHOLDER))
    else:
        instrumenter = _Instrumenter(code, path, unit, tracer, tree)
        instrumenter.bare = {s for s in tree.body if isinstance(s, ast.Expr)}
        tree.body = instrumenter.block(ast.fix_missing_locations(tree).body, _Setting())
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT * (not is_script)
    compiled = compile(ast.fix_missing_locations(tree), path, "exec", flags, dont_inherit=True)
    return _with_tracer(compiled, tracer)


def _with_tracer(code: types.CodeType, tracer: Tracer) -> types.CodeType:
    def constant(value: Any) -> Any:
        if isinstance(value, types.CodeType):
            return _with_tracer(value, tracer)
        return tracer if type(value) is str and value == _PLACEHOLDER else value

    return code.replace(co_consts=tuple(map(constant, code.co_consts)))


@dataclass(frozen=True)
class _Setting:
    watched: bool = True
    gates: tuple[int, ...] = ()
    follows: tuple[int, ...] = ()


class _Instrumenter:
    def __init__(self, code: str, path: str, unit: Site, tracer: Tracer, tree: ast.Module) -> None:
        self._lines = code.split("\n")
        self._path, self._unit, self._tracer = path, unit, tracer
        self.bare: set[ast.Expr] = set()  # the statements whose value a console would show
        imported = {
            (getattr(node, "module", None) or alias.name).partition(".")[0]
            for node in ast.walk(tree)
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        }
        # An earlier cell may have the import.
        self._compiles_functions = bool(_COMPILERS & (imported | tracer.imported_in_cells))
        tracer.imported_in_cells |= set() if path.endswith(".py") else imported

    def block(self, body: list[ast.stmt], setting: _Setting) -> list[ast.stmt]:
        rewritten = []
        for statement in body:
            first = len(self._tracer.points)
            leaves = isinstance(statement, ast.If) and _has(statement, _LEAVING)
            rewritten += self._statement(statement, setting)
            if leaves and setting.watched:
                setting = replace(setting, follows=(*setting.follows[-3:], first))
        return rewritten

    def _statement(self, node: ast.stmt, setting: _Setting) -> list[ast.stmt]:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return self._definition(node, setting)
            case ast.For() | ast.AsyncFor() | ast.While() if setting.watched:
                return self._loop(node, setting)
            case ast.If() if setting.watched:
                return self._branch(node, setting)
            case ast.With() | ast.AsyncWith() if setting.watched:
                number = self._point(node, setting, Kind.ASSIGNED, node.items[-1].context_expr)
                items: list[ast.AST] = [self._expressions(setting).visit(i) for i in node.items]
                bound = [item.optional_vars for item in node.items if item.optional_vars]
                self._describe(number, items, bound)
                node.body = [self._call(node, "statement", number), *self.block(node.body, setting)]
                return [node]
            case ast.ImportFrom(module="__future__") | ast.Expr(ast.Constant()):
                return [node]
        if not hasattr(node, "body") and not isinstance(node, ast.Match):
            return self._simple(node, setting)
        for holder in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            for part in ("body", "orelse", "finalbody"):
                if hasattr(holder, part):
                    setattr(holder, part, self.block(getattr(holder, part), setting))
        return [node]

    def _simple(self, node: ast.stmt, setting: _Setting) -> list[ast.stmt]:
        if not setting.watched:
            return [self._expressions(setting).visit(node)]
        if isinstance(node, ast.Return) and (value := node.value):
            self._tracer.statements[self._path, node.lineno] = len(self._tracer.points)
            returned = self._expressions(setting)
            node.value = self._tap(
                value, Kind.RETURNED, Role.VALUE, lambda: returned.visit(value), setting
            )
            return [node]
        if isinstance(node, ast.Import | ast.ImportFrom):
            number = self._point(node, setting, Kind.ASSIGNED, role=Role.IMPORT)
            names = [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
            self._describe(number, [node], [ast.Name(name) for name in names if name != "*"])
            return [node, self._call(node, "statement", number)]
        if isinstance(node, ast.Raise | ast.Continue | ast.Break):  # only to know that it ran
            return [self._call(node, "statement", self._point(node, setting, Kind.ASSIGNED)), node]
        if not isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr | ast.Delete):
            return [node]
        number = self._point(node, setting, Kind.ASSIGNED)
        stored: list[ast.expr] = [*getattr(node, "targets", ())]
        stored += [node.target] if isinstance(node, ast.AugAssign | ast.AnnAssign) else []
        stored += [inner.target for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr)]
        used = describe([node], "")[1]
        echoed = copy.deepcopy(next((n for n in ast.walk(node) if hasattr(n, "echoed")), None))
        own = copy.copy(node)
        if not isinstance(node, ast.Delete) and node.value and not _changes_in_place(node):
            expressions = self._expressions(setting)
            unpacks = any(isinstance(target, ast.Tuple | ast.List) for target in stored)
            is_step = unpacks or _is_dropped_copy(node)
            if node in self.bare and not (is_step or is_output(node.value)):
                # The statement is described without the tap: it may be there for its effect.
                node.value = expressions.dropped(node.value)
            else:
                node.value = (expressions.step if is_step else expressions.visit)(node.value)
                own = node
        point = self._describe(number, [own], stored)
        if isinstance(node, ast.AugAssign):
            point.reads += point.assigns
            point.assigns, point.changes = (), point.assigns + point.changes
        elif isinstance(own, ast.Expr):
            point.may_change = _maybe_changed(echoed or own.value, used)
        return [node, self._call(node, "statement", number)]

    def _branch(self, node: ast.If, setting: _Setting) -> list[ast.stmt]:
        number = self._point(node, setting, Kind.STEP, node.test, Role.CONDITION)
        bound = [inner.target for inner in ast.walk(node.test) if isinstance(inner, ast.NamedExpr)]
        self._describe(number, [node.test], [*bound])
        inside = replace(setting, follows=(*setting.follows[-3:], number))
        node.body = [self._call(node, "branch", number, True), *self.block(node.body, inside)]
        node.orelse = [self._call(node, "branch", number, False), *self.block(node.orelse, inside)]
        return [node]

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, setting: _Setting) -> list[ast.stmt]:
        plain = self.block(copy.deepcopy(node.body), replace(setting, watched=False))
        if isinstance(node, ast.While):
            number = self._point(node, setting, Kind.STEP, node.test, Role.CONDITION)
            point = self._describe(number, [ast.While(node.test, [], [])], [])
        else:
            setting = replace(setting, follows=(*setting.follows[-3:], len(self._tracer.points)))
            before, sequence = replace(setting, follows=setting.follows[:-1]), node.iter
            inner = partial(self._expressions(before).visit, sequence)
            node.iter = self._tap(sequence, Kind.STEP, Role.CONDITION, inner, before)
            number = self._point(node, setting, Kind.ASSIGNED, node.iter, Role.COUNTER)
            point = self._describe(number, [], [node.target])
        point.gate = number
        conditions = (number,) if isinstance(node, ast.While) else setting.follows
        inside = replace(setting, gates=(*setting.gates, number), follows=conditions)
        watched = [self._call(node, "iterate", number), *self.block(node.body, inside)]
        point.last_inside = len(self._tracer.points) - 1
        node.body = [self._gated(node, number, watched, plain)]
        node.orelse = self.block(node.orelse, setting)
        return [node, self._call(node, "end_loop", number)]

    def _definition(self, node: _Function | ast.ClassDef, setting: _Setting) -> list[ast.stmt]:
        if not setting.watched:
            self._definition_body(node, setting)
            return [node]
        number = self._point(node, setting, Kind.ASSIGNED, node, Role.FUNCTION, header=True)
        point = self._describe(number, [node], [ast.Name(node.name)])
        own = {inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)}
        own |= {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and _is_stored(n)}
        point.reads = tuple(read for read in point.reads if read[0] not in own - _declared(node))
        self._definition_body(node, setting)
        return [node, self._call(node, "statement", number)]

    def _definition_body(self, node: _Function | ast.ClassDef, setting: _Setting) -> None:
        if isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, _Function | ast.ClassDef):
                    self._definition_body(member, setting)
            return
        if self._compiles_functions:
            return
        if not setting.watched or describe([node], "")[0].calls & _INTROSPECTION:
            node.body = self.block(node.body, _Setting(watched=False))
            return
        number = self._point(node, _Setting(), Kind.STEP, node, Role.ARGUMENT, header=True)
        point = self._tracer.points[number]
        point.name, point.gate, point.defaults = node.name, number, _defaults(node.args)
        point.syntax = describe([node.args], node.name)[0]
        parameters = [inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg)]
        point.assigns = tuple((name, None) for name in parameters)
        point.positional = tuple(own.arg for own in (*node.args.posonlyargs, *node.args.args))
        start = int(ast.get_docstring(node, clean=False) is not None)
        declarations = _Declarations()
        body = [declarations.visit(statement) for statement in node.body[start:]] or [ast.Pass()]
        plain = self.block(copy.deepcopy(body), _Setting(watched=False))
        watched = self.block(body, _Setting(gates=(*setting.gates, number)))
        guarded = ast.copy_location(ast.Try(watched, [], [], [self._call(node, "leave")]), node)
        both = self._gated(node, number, [self._call(node, "enter", number), guarded], plain)
        node.body = [*node.body[:start], *declarations.found, both]

    def _point(
        self,
        node: ast.stmt | ast.expr,
        setting: _Setting,
        kind: Kind,
        last: ast.expr | ast.stmt | None = None,
        role: Role = Role.VALUE,
        header: bool = False,
    ) -> int:
        """Register a point and return its number. Its code ends at `last`, or with the node."""
        first = node.lineno
        end = first if header else (last or node).end_lineno or first
        if kind is Kind.STEP and isinstance(node, ast.Call) and type(node.func) is ast.Attribute:
            first = node.func.end_lineno or first  # a stage of a chain starts at its method
        code = "\n".join(self._lines[first - 1 : end][:40])
        site = replace(self._unit, line=first, last_line=end, code=code)
        gate = setting.gates[-1] if setting.gates else None
        point = Point(site, kind, role, follows=setting.follows, gate=gate, gates=setting.gates)
        number = self._tracer.add(point)
        if isinstance(node, ast.stmt) and not header:
            for line in range(first, end + 1):
                self._tracer.statements[self._path, line] = number
        return number

    def _describe(
        self, number: int, nodes: list[ast.AST], stored: list[ast.expr], text: str = ""
    ) -> Point:
        point = self._tracer.points[number]
        point.syntax, point.reads = describe(nodes, text or point.site.code)
        point.calls = calls_in(nodes) if point.role is not Role.FUNCTION else ()
        found = [targets(target) for target in stored]
        point.assigns = tuple(name for assigned, _ in found for name in assigned)
        point.changes = tuple(name for _, changed in found for name in changed)
        point.last_inside = len(self._tracer.points) - 1
        return point

    def _expressions(self, setting: _Setting) -> Expressions:
        def tap(node: ast.expr, kind: Kind, role: Role, inner: Callable[[], ast.expr]) -> ast.expr:
            number = len(self._tracer.points)
            tapped = self._tap(node, kind, role, inner, setting, expressions.showing)
            self._tracer.points[number].reads += expressions.sequences
            return tapped

        expressions = Expressions(tap, setting.watched)
        return expressions

    def _tap(
        self,
        node: ast.expr,
        kind: Kind,
        role: Role,
        inner: Callable[[], ast.expr],
        setting: _Setting,
        showing: bool = False,
    ) -> ast.expr:
        text = ast.unparse(node)
        number = self._point(node, setting, kind, role=role)
        value = inner()
        point = self._describe(number, [value], [], text)
        point.remaining = MOST_FORMATTED if role is Role.OPERAND and not showing else MOST_SHOWN
        point.is_echo = hasattr(node, "echoed")
        point.layout = getattr(node, "layout", None)
        point.is_summarised = hasattr(node, "summarised")
        point.ends_line = not hasattr(node, "continued")
        if isinstance(value, ast.Starred):
            # print(*values) shows them all, so they are observed together.
            value.value = self._hook(node, "tap", number, ast.Tuple([copy.copy(value)], ast.Load()))
            return value
        return self._hook(node, "tap", number, value)

    def _hook(self, node: ast.stmt | ast.expr, method: str, *arguments: Any) -> ast.expr:
        function = ast.Attribute(ast.Constant(_PLACEHOLDER), method, ast.Load())
        values = [part if isinstance(part, ast.expr) else ast.Constant(part) for part in arguments]
        call = ast.copy_location(ast.Call(function, values, []), node)
        vars(call)["tapped"] = True
        return call

    def _call(self, node: ast.stmt, method: str, *arguments: Any) -> ast.stmt:
        call = self._hook(node, method, *arguments)
        call.end_lineno, call.end_col_offset = call.lineno, call.col_offset
        return ast.copy_location(ast.Expr(call), call)

    def _gated(
        self, node: ast.stmt, gate: int, watched: list[ast.stmt], plain: list[ast.stmt]
    ) -> ast.stmt:
        gates = ast.Attribute(ast.Constant(_PLACEHOLDER), "gates", ast.Load())
        choice = ast.If(ast.Subscript(gates, ast.Constant(gate), ast.Load()), watched, plain)
        return ast.copy_location(choice, node)


class _Declarations(ast.NodeTransformer):
    """Takes `global` and `nonlocal` out of a body, since they may stand only once and early."""

    def __init__(self) -> None:
        self.found: list[ast.Global | ast.Nonlocal] = []

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Global | ast.Nonlocal):
            self.found.append(node)
            return ast.copy_location(ast.Pass(), node)
        return node if isinstance(node, _Function | ast.ClassDef) else self.generic_visit(node)


def _has(node: ast.AST, kinds: tuple[type, ...]) -> bool:
    return any(isinstance(inner, kinds) for inner in ast.walk(node))


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _declared(node: ast.AST) -> set[str]:
    found = (n for n in ast.walk(node) if isinstance(n, ast.Global | ast.Nonlocal))
    return {name for declaration in found for name in declaration.names}


def _defaults(parameters: ast.arguments) -> dict[str, object]:
    positional = [*parameters.posonlyargs, *parameters.args]
    given = [*zip(positional[::-1], parameters.defaults[::-1], strict=False)]
    pairs = [*given, *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True)]
    return {name.arg: value.value for name, value in pairs if isinstance(value, ast.Constant)}


def _changes_in_place(node: ast.stmt) -> bool:
    """Whether a statement has `inplace=True`, whose parts must not be held by the tracer.

    pandas warns of `d["x"].fillna(0, inplace=True)` only if nothing else holds `d["x"]`.
    """
    options = (inner for inner in ast.walk(node) if isinstance(inner, ast.keyword))
    return any(o.arg == "inplace" and getattr(o.value, "value", True) for o in options)


def _is_dropped_copy(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr=method))):
            return method in COPYING_METHODS
    return False


def _maybe_changed(call: ast.AST, used: tuple[Reference, ...]) -> tuple[Reference, ...]:
    """The receiver and arguments that a call may change, given that its value is dropped."""
    if not isinstance(call, ast.Call):
        return ()
    given = [call.func, *call.args, *(keyword.value for keyword in call.keywords)]
    direct = [found for found in map(root, given) if found]
    return tuple(dict.fromkeys([*direct, *used[:1]]))
