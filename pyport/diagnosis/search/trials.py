"""Run variants of one statement on copies of its inputs, and say what values they give.

Where R has no counterpart of a statement's own value, the effect shows further on. So the
statements of the same block that use it are run too.
"""

import ast
import contextlib
import copy
import random
import sys
import threading
import time
import types
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from pyport.comparison.forms import Items, Model
from pyport.diagnosis.search.checking import NAME, Check
from pyport.diagnosis.search.code import Code, called
from pyport.matching.columns import TracedColumn, traced_columns
from pyport.sources.site import Site
from pyport.system.host import host
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation
from pyport.trace.python import snapshots
from pyport.trace.python.draws.installing import tables
from pyport.trace.python.points import targets
from pyport.trace.python.values import form_of_snapshot

_MOST_FOLLOWING, _MOST_KEPT = 25, 120
_FOLLOWING_SECONDS = 0.5
_CHECKING_SECONDS = 5.0  # a condition may import a library
_SHOWING = {"print", "display", "pprint", "info", "warning", "write", "displayhook", "dump"}
_SHOWING |= {"writerow", "writerows", "savetxt", "write_table", "print_summary", "write_text"}
_WRITING = ("to_csv", "to_excel", "to_parquet", "to_json", "to_sql", "to_pickle", "write_", "sink_")
_FORMATTING = {"round", "format", "summary", "to_string", "str", "tolist", "item"}
_INERT = (types.ModuleType, type, types.FunctionType, types.BuiltinFunctionType, str, int, float)
# Audit events by which a trial would reach beyond its own process.
_OUTWARD = ("os.remove", "os.rename", "os.rmdir", "os.system", "os.truncate", "os.exec", "os.fork")
_OUTWARD += ("shutil.", "subprocess.", "socket.connect", "socket.send", "sqlite3.connect")  # type: ignore[assignment]


class _Left(BaseException):
    """Raised when the tried code returns or leaves its loop."""


class _Overdue(BaseException):
    pass


class Guard:
    """While it is on, blocks writing or removing files, starting programs and using sockets."""

    def __init__(self) -> None:
        self.is_on = False
        # It gives what a trial has drawn, and takes that off the figures again.
        self.drawing: Callable[[], AbstractContextManager[list[Any]]] = lambda: (
            contextlib.nullcontext([])
        )
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.is_on and (event.startswith(_OUTWARD) or (event == "open" and arguments[2] & 3)):
            raise PermissionError(f"a trial may not use {event}")


class TrialRunner:
    def __init__(
        self, code: Code, later: Sequence[ast.stmt], names: dict[str, Any], guard: Guard
    ) -> None:
        self.code, self.names, self._guard = code, names, guard
        self.callees: dict[tuple[int, int], Any] = {}
        self._later = [_Step(statement) for statement in _users_of(code.tree, later)]
        self._states = [(own, own[0]()) for own in _random_states()]
        self._limit, self._met = 0.0, set[tuple[float, ...]]()
        self._last: tuple[float, ...] = ()
        self._is_long = False

    def baseline(self, seconds: float) -> list[TracedColumn] | None:
        """The columns that the unedited statement gives. None if it cannot be run by itself."""
        self._limit, started = seconds, time.monotonic()
        tree = _Callees(self.code).visit(copy.deepcopy(self.code.tree))
        step, scope = _Step(tree), self._scope({"__callee__": self._note_callee})
        if (columns := self._run(step, scope, set())) is None:
            return None
        self._met.add(_fingerprint(columns))
        self._is_long = _are_long(columns)
        own_seconds, copied = time.monotonic() - started, set(step.reads)
        self._limit, started = _FOLLOWING_SECONDS, time.monotonic()
        for at, later in enumerate(self._later):
            found = self._run(later, scope, copied)
            if found is None or time.monotonic() - started > _FOLLOWING_SECONDS:
                del self._later[at:]
                break
            columns += found
        self._limit = 1 + 5 * own_seconds
        return columns

    def run(self, text: str, libraries: dict[str, Any]) -> list[TracedColumn] | None:
        """Run a variant and return its columns. None if it fails, or gives nothing new."""
        try:
            step = _Step(_block(text))
        except (SyntaxError, ValueError):
            return None
        scope, copied = self._scope(libraries), set[str]()
        if (columns := self._run(step, scope, copied)) is None:
            return None
        self._last = _fingerprint(columns)
        # What later statements sum up must not become their sum.
        is_summed = self._later and self._is_long and not _are_long(columns)
        if is_summed or (columns and self._last in self._met):
            return None
        self._met.add(self._last)
        for later in self._later:
            if (found := self._run(later, scope, copied)) is None:
                return None
            columns += found
        return columns

    def admits(self, checked: str, libraries: dict[str, Any]) -> bool:
        """Whether the last variant's recipes hold. If not, another variant may give its values."""
        scope, copied, check = self._scope(libraries), set[str](), Check(checked)
        scope[NAME], limit = check, self._limit
        self._limit += _CHECKING_SECONDS
        steps = _Step(_block(checked)), *self._later
        has_run = all(self._run(step, scope, copied) is not None for step in steps)
        self._limit = limit
        if not (has_run and check.has_passed):
            self._met.discard(self._last)
        return has_run and check.has_passed

    def scope_after(
        self, text: str, libraries: dict[str, Any], between: Sequence[ast.stmt]
    ) -> dict[str, Any] | None:
        """The variables after running a variant and the statements `between`.

        None if one of them returns, since a later statement would then not run.
        """
        scope, copied, left = self._scope(libraries), set[str](), list[bool]()
        steps = map(_Step, (_block(text), *between))
        has_run = all(self._run(step, scope, copied, left) is not None for step in steps)
        return scope if has_run and not left else None

    def _note_callee(self, place: tuple[int, int], function: Any) -> Any:
        self.callees.setdefault(place, function)
        return function

    def _scope(self, more: dict[str, Any]) -> dict[str, Any]:
        for (_, restore), state in self._states:
            restore(state)
        return {**self.names, **more}

    def _run(
        self, step: "_Step", scope: dict[str, Any], copied: set[str], left: list[bool] | None = None
    ) -> list[TracedColumn] | None:
        kept: list[Any] = []

        def keep(value: Any) -> Any:
            kept.extend([value] * (len(kept) < _MOST_KEPT))
            return value

        try:
            with self._guarded():
                for name in step.reads - copied:
                    if name in self.names and scope.get(name) is self.names[name]:
                        scope[name] = _copied(scope[name])
                copied |= step.reads
                scope |= {"__keep__": keep, "__left__": _Left, "print": lambda *_, **__: None}
                with self._guard.drawing() as drawn:
                    try:
                        exec(step.compiled, scope)
                    except _Left:
                        if left is not None:
                            left.append(True)
                kept += drawn
                kept += [scope[name] for name in step.writes if name in scope]
                return [column for value in kept for column in _columns(value)]
        except (Exception, SystemExit, _Overdue):
            return None

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        is_main = threading.current_thread() is threading.main_thread()
        with host.time_limit(self._limit, _Overdue) if is_main else contextlib.nullcontext():
            self._guard.is_on = True
            try:
                yield
            finally:
                self._guard.is_on = False


def _block(text: str) -> ast.stmt:
    statements = ast.parse(text).body
    return ast.If(ast.Constant(True), statements, []) if statements[1:] else statements[0]


def _random_states() -> list[tuple[Callable[[], Any], Callable[[Any], None]]]:
    import numpy as np

    shared = [(table.dealer.state, table.dealer.restore) for table in tables]
    return [(random.getstate, random.setstate), (np.random.get_state, np.random.set_state), *shared]


def _copied(value: Any) -> Any:
    # A fit is large, and patsy's refuse to be copied. What is drawn on axes is removed again.
    if isinstance(value, _INERT) or type(value).__module__.startswith(
        ("statsmodels", "matplotlib")
    ):
        return value
    try:
        return copy.deepcopy(value)
    except Exception:  # a file, a lock or a generator
        return value if not hasattr(value, "__next__") else None


def _columns(value: Any) -> list[TracedColumn]:
    snapshot = snapshots.collected(snapshots.take(value, {"__main__"}, whole=True, copied=False))
    form = value if isinstance(value, Items) else form_of_snapshot(snapshot.value)
    return traced_columns(Observation(0, Site("", 0, 0), Kind.STEP, "", form))


def _are_long(columns: list[TracedColumn]) -> bool:
    """Whether any is a vector. A fit is none, since it may rightly have a single term."""
    return any(c.size > 1 and not isinstance(c.observation.value, Model) for c in columns)


def _fingerprint(all_columns: list[TracedColumn]) -> tuple[float, ...]:
    columns = (column.content for column in all_columns)
    return tuple(hash(c.numbers.tobytes() if c.is_number else tuple(c.keys)) for c in columns)


def _reads(statement: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}


def _writes(statement: ast.AST) -> set[str]:
    found = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Name(ctx=ast.Store())
                | ast.Attribute(ctx=ast.Store())
                | ast.Subscript(ctx=ast.Store())
            ):
                found |= {name for names in targets(node) for name, _ in names}
            case ast.Expr(ast.Call(ast.Attribute(owner)) as call) if not _is_output(call):
                found |= {name for names in targets(owner) for name, _ in names}
            case ast.FunctionDef(name=name) | ast.alias(asname=str(name)) | ast.alias(name=name):
                found.add(name)
    return found


def _users_of(statement: ast.stmt, later: Sequence[ast.stmt]) -> list[ast.stmt]:
    """The later statements that use this one's values, and those that they need in turn."""
    made, is_user = _writes(statement), []
    for following in later[:_MOST_FOLLOWING]:
        is_user.append(not made.isdisjoint(_reads(following)))
        made |= _writes(following) if is_user[-1] else set()
    needed, chosen = set[str](), list[ast.stmt]()
    for following, uses in reversed([*zip(later, is_user, strict=False)]):
        if uses or not needed.isdisjoint(_writes(following)):
            chosen.insert(0, following)
            needed |= _reads(following)
    return chosen


def _is_output(call: ast.Call) -> bool:
    return called(call) in _SHOWING or called(call).startswith(_WRITING)


class _Step:
    def __init__(self, statement: ast.stmt) -> None:
        self.reads, self.writes = _reads(statement), sorted(_writes(statement))
        module = ast.Module([_Quiet().visit(copy.deepcopy(statement))], [])
        try:
            self.compiled = compile(ast.fix_missing_locations(module), "<trial>", "exec")
        except (SyntaxError, TypeError, ValueError):  # as with `await`, outside its function
            self.compiled = compile("raise RuntimeError", "<trial>", "exec")


def _kept(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Starred | ast.Constant):
        return node
    return ast.Call(ast.Name("__keep__", ast.Load()), [node], [])


class _Quiet(ast.NodeTransformer):
    """Rewrites code to collect what it would show, write or return, in place of doing so."""

    def __init__(self) -> None:
        self._loops = 0

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        if _is_output(node):
            is_data = owner and called(node).startswith((*_WRITING, "print_summary"))
            return ast.Tuple(
                [*map(_kept, [*([owner] if owner and is_data else []), *node.args])], ast.Load()
            )
        if called(node) in _FORMATTING:
            node.args = [*map(_kept, node.args)]
            if owner and isinstance(node.func, ast.Attribute):
                node.func.value = _kept(owner)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        node.value = _kept(self.visit(node.value))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(getattr(node.left, "value", None), str):
            node.right = _kept(node.right)
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        value = node.value.value if isinstance(node.value, ast.Yield) else node.value
        return ast.Expr(_kept(self.visit(value or ast.Constant(None))))

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        value = _kept(self.visit(node.value or ast.Constant(None)))
        return ast.Raise(ast.Call(ast.Name("__left__", ast.Load()), [value], []))

    def _leave(self, node: ast.stmt) -> ast.stmt:
        return node if self._loops else ast.Raise(ast.Name("__left__", ast.Load()))

    def _loop(self, node: ast.stmt) -> ast.AST:
        self._loops += 1
        self.generic_visit(node)
        self._loops -= 1
        return node

    def visit_With(self, node: ast.With) -> ast.AST:
        """Drop a `with open(...)` or `with ExcelWriter(...)`, and keep its body."""
        opened = {
            called(i.context_expr) for i in node.items if isinstance(i.context_expr, ast.Call)
        }
        self.generic_visit(node)
        if opened & {"open", "ExcelWriter"}:
            names = [i.optional_vars for i in node.items if isinstance(i.optional_vars, ast.Name)]
            unbound = [ast.Assign([name], ast.Constant(None)) for name in names]
            return ast.If(ast.Constant(True), [*unbound, *node.body], [])
        return node

    visit_Break = visit_Continue = _leave
    visit_For = visit_While = _loop
    visit_FunctionDef = visit_ClassDef = lambda self, node: node  # type: ignore[assignment]


class _Callees(ast.NodeTransformer):
    """Rewrites code to record the function behind each call, which only a run can tell."""

    def __init__(self, code: Code) -> None:
        self._code = code

    def visit_Call(self, node: ast.Call) -> ast.expr:
        place = ast.Constant(self._code.span(node))  # type: ignore[arg-type]
        self.generic_visit(node)
        if _is_output(node) or called(node) in {*_FORMATTING, "super"}:
            return node
        note = ast.Name("__callee__", ast.Load())
        if called(node) == "partial" and node.args:
            node.args[0] = ast.Call(note, [place, node.args[0]], [])
        else:
            node.func = ast.Call(note, [place, node.func], [])
        return node
