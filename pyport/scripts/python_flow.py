"""Where a Python script assigns its variables, and what it uses to compute them."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MUTATORS = {"append", "extend", "insert", "update", "sort", "fill", "fit", "add"}
_GENERATORS = {"random", "default_rng", "RandomState", "rvs", "random_state", "resample"}
# Beyond this, scikit-learn's penalty moves an ordinary fit less than its stopping rule does.
_NEGLIGIBLE_PENALTY = 1e4


@dataclass(frozen=True)
class _Binding:
    """`role` is value, update, counter (of a `for` loop) or import."""

    line: int
    role: str
    code: tuple[ast.AST, ...]


class PythonFlow:
    def __init__(self, tree: ast.Module) -> None:
        self._bindings: dict[str, list[_Binding]] = {}
        for name, binding in _bindings(tree.body):
            self._bindings.setdefault(name, []).append(binding)

    def role(self, name: str) -> str:
        return self._bindings[name][-1].role if name in self._bindings else "value"

    def line(self, name: str, column: str | None = None) -> int | None:
        """Its last assignment, or the last that sets `column`."""
        bindings = self._bindings.get(name, [])
        if column is not None:
            named = [b for b in bindings if _sets_column(b, column)]
            bindings = named or [b for b in bindings if b.role != "update"]
        return bindings[-1].line if bindings else None

    def code_behind(self, name: str, trusted: Collection[str] = ()) -> list[ast.AST]:
        """Every node of the code that led to a variable, going no further back than `trusted`."""
        names, nodes = [name], []
        for current in names:
            for binding in self._bindings.get(current, ()):
                found = [node for code in binding.code for node in ast.walk(code)]
                used = {node.id for node in found if isinstance(node, ast.Name)}
                names += sorted(used - set(names) - set(trusted))
                nodes += found
        return nodes


def words_in(nodes: list[ast.AST]) -> frozenset[str]:
    """Functions, attributes, keywords and imported modules, but not the names of variables."""
    words = set()
    for node in nodes:
        match node:
            case ast.Attribute(attr=word) | ast.Call(func=ast.Name(id=word)):
                words.add(word)
            case ast.keyword(arg=str(word)):
                words.add(word)
            case ast.alias(name=dotted):
                words.update(dotted.split("."))
            case ast.While():
                words.add("while")
    return frozenset(words)


def draws_unlike_r(words: frozenset[str]) -> bool:
    return bool(words & _GENERATORS) or ("sample" in words and "RRandom" not in words)


def is_penalised(nodes: list[ast.AST]) -> bool:
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("LogisticRegression"):
            given = {keyword.arg: keyword.value for keyword in node.keywords}
            penalty, strength = (
                given.get("penalty", ast.Constant("l2")),
                given.get("C", ast.Constant(1)),
            )
            match penalty, strength:
                case ast.Constant("l1" | "l2" | "elasticnet"), ast.Constant(int(c) | float(c)):
                    return c < _NEGLIGIBLE_PENALTY and None not in given
    return False


def _sets_column(binding: _Binding, column: str) -> bool:
    statement = binding.code[0]
    for node in ast.walk(statement):
        if isinstance(node, ast.keyword) and node.arg == column:
            return True
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            keys = [key.value for key in ast.walk(node.slice) if isinstance(key, ast.Constant)]
            if keys[-1:] == [column] or (
                isinstance(node.slice, ast.Tuple) and keys[:1] == [column]
            ):
                return True
    return False


def _bindings(body: list[ast.stmt]) -> Iterator[tuple[str, _Binding]]:
    for statement in body:
        line = statement.lineno
        if isinstance(statement, _SCOPES):
            yield statement.name, _Binding(line, "value", (statement,))
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            module = getattr(statement, "module", None) or ""
            for alias in statement.names:
                origin = ast.alias(f"{module}.{alias.name}.{alias.asname or ''}")
                yield alias.asname or alias.name.split(".")[0], _Binding(line, "import", (origin,))
        elif isinstance(statement, ast.For):
            for name, _ in _targets(statement.target):
                yield name, _Binding(line, "counter", (statement.iter,))
            yield from _bindings(statement.body + statement.orelse)
        elif blocks := _blocks(statement):
            yield from _bindings(blocks)
        else:
            for name, role in _targets(statement):
                yield name, _Binding(line, role, (statement,))


def _blocks(statement: ast.stmt) -> list[ast.stmt]:
    """The statements inside an if, while, with, try or match."""
    blocks = []
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, ast.stmt):
            blocks.append(child)
        elif isinstance(child, ast.ExceptHandler | ast.match_case):
            blocks += child.body
    return blocks


def _targets(node: ast.AST) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()):
            yield name, "value"
        case (
            ast.Subscript(value=owner, ctx=ast.Store())
            | ast.Attribute(value=owner, ctx=ast.Store())
        ):
            yield from _owner(owner)
        case ast.Expr(ast.Call(func=ast.Attribute(value=owner, attr=method), keywords=keywords)):
            if method in _MUTATORS or any(keyword.arg == "inplace" for keyword in keywords):
                yield from _owner(owner)
        case ast.comprehension() | ast.Lambda():
            return
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _targets(child)


def _owner(node: ast.expr) -> Iterator[tuple[str, str]]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id, "update"
