"""A piece of Python, in which parts are replaced and the rest stays as it was written."""

import ast
from collections.abc import Iterator, Mapping
from functools import cached_property

from asttokens import LineNumbers
from asttokens.util import replace

_ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.ListComp, ast.Dict)
_HOLDERS = (ast.stmt, ast.keyword, ast.List, ast.Tuple, ast.Dict, ast.FormattedValue, ast.Lambda)
_STRENGTH = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.MatMult: 2, ast.Pow: 3}


class Code:
    """One statement or expression. Its later lines are indented as they are in its file."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree: ast.stmt = ast.parse(text).body[0]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {part: node for node in ast.walk(self.tree) for part in ast.iter_child_nodes(node)}

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """The statement's nodes, inner ones first, without the body of a loop or a branch."""
        found = [*_own(self.tree)]
        # Before Python 3.12, what is inside an f-string may have the place of the whole.
        return [n for n in found[::-1] if not isinstance(n, ast.expr) or self._is_placed(n)]

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in self.nodes if isinstance(node, ast.Call)]

    @cached_property
    def _lines(self) -> LineNumbers:
        return LineNumbers(self.text)

    def _is_placed(self, node: ast.expr) -> bool:
        inside: ast.AST | None = node
        while inside and not isinstance(inside, ast.JoinedStr):
            inside = self.parents.get(inside)
        if inside is None:
            return True
        try:
            return ast.dump(ast.parse(self.of(node), mode="eval").body) == ast.dump(node)
        except (SyntaxError, ValueError):
            return False

    def span(self, node: ast.expr | ast.keyword) -> tuple[int, int]:
        return span_of(node, self._lines)

    def of(self, node: ast.expr | ast.keyword) -> str:
        return self.between(*self.span(node))

    def between(self, start: int, end: int) -> str:
        return self.text[start:end]

    def spliced(self, changes: Mapping[tuple[int, int], str]) -> str:
        return replace(self.text, [(*span, new) for span, new in changes.items()])

    def replaced(self, changes: Mapping[ast.expr, str]) -> str:
        return self.spliced({self.span(n): self._fitted(n, new) for n, new in changes.items()})

    def renamed(self, names: Mapping[str, str]) -> str:
        nodes = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return self.replaced({node: names[node.id] for node in nodes if node.id in names})

    def with_options(
        self, call: ast.Call, options: Mapping[str, str | None]
    ) -> dict[tuple[int, int], str]:
        """The changes that set these keywords of a call. A value of None removes the keyword."""
        changes, given = {}, {keyword.arg: keyword for keyword in call.keywords}
        arguments: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
        ends = sorted(self.span(argument)[1] for argument in arguments)
        for name, value in options.items():
            if name in given and value is None:
                start, end = self.span(given[name])
                earlier = [at for at in ends if at <= start]
                later = self.between(end, self.span(call)[1])
                end += 0 if earlier else len(later) - len(later.lstrip(", "))
                changes[max(earlier, default=start), end] = ""
            elif name in given and value is not None:
                changes[self.span(given[name].value)] = self._fitted(given[name].value, value)
        added = [f"{n}={self._quoted(call, v)}" for n, v in options.items() if v and n not in given]
        closing = self.span(call)[1] - 1
        # The last argument may end in a bracket of its own.
        tail = self.between(ends[-1], closing) if ends else ""
        at = ends[-1] + tail.partition("#")[0].rfind(")") + 1 if ends else closing
        if added:
            changes[at, at] = ", " * bool(ends) + ", ".join(added)
        return changes

    def _quoted(self, node: ast.AST | None, new: str) -> str:
        """Give new code the quotes that its place allows and that its author uses."""
        while node is not None and not isinstance(node, ast.JoinedStr):
            node = self.parents.get(node)
        if node is not None:
            return new.replace("'", '"') if self.of(node).endswith("'") else new.replace('"', "'")
        is_single = "'" in self.text and '"' not in self.text and "'" not in new
        return new.replace('"', "'") if is_single else new

    def _fitted(self, node: ast.expr, new: str) -> str:
        new, parent = self._quoted(node, new), self.parents.get(node)
        inner = ast.parse(f"({new})", mode="eval").body
        is_whole = not isinstance(inner, ast.Tuple) or new.endswith(")")
        is_free = isinstance(parent, _HOLDERS) or node in getattr(parent, "args", ())
        is_free = is_free or node is getattr(parent, "slice", None)
        if isinstance(inner, ast.Constant | ast.UnaryOp):
            is_power = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Pow)
            is_bound = isinstance(parent, ast.Attribute | ast.Subscript)
            is_free = is_free or not (is_bound or (is_power and isinstance(inner, ast.UnaryOp)))
        if isinstance(inner, ast.BinOp) and isinstance(parent, ast.BinOp):
            own, outer = (_STRENGTH.get(type(part.op), 0) for part in (inner, parent))
            is_free = bool(outer) and (own > outer or (own == outer < 3 and node is parent.left))
        is_free = is_free or (isinstance(parent, ast.Compare) and isinstance(inner, ast.BinOp))
        is_broken = "\n" in new and not isinstance(inner, _ATOMS)
        if isinstance(inner, _ATOMS) or (is_free and is_whole and not is_broken):
            return new
        return f"({new})"


def span_of(node: ast.expr | ast.keyword | ast.stmt, lines: LineNumbers) -> tuple[int, int]:
    """A node's start and end as offsets in characters. The tree itself counts bytes."""
    places = (node.lineno, node.col_offset), (node.end_lineno or 1, node.end_col_offset or 0)
    start, end = (lines.line_to_offset(line, lines.from_utf8_col(line, at)) for line, at in places)
    return start, end


def called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def literal(value: object) -> str:
    """Spell a value as Python code, in the style of the usual formatters."""
    if isinstance(value, str) and '"' not in value and "'" not in value:
        return f'"{repr(value)[1:-1]}"'
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return repr(int(value) if is_whole else value)  # type: ignore[call-overload]


def _own(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for part in ast.iter_child_nodes(node):
        if not isinstance(part, ast.stmt | ast.excepthandler):
            yield from _own(part)
