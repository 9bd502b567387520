"""The places in Python code where the tracer is called, and what is known of each beforehand."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyport.sources.site import Site, Syntax
from pyport.trace.kinds import Kind, Role
from pyport.trace.layout import Layout

# A variable, and the attribute of it that is meant, if any.
Reference = tuple[str, str | None]

# As R spells them.
_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.MatMult: "%*%"},
    **{ast.FloorDiv: "%/%", ast.Mod: "%%", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.Eq: "==", ast.Is: "==", ast.NotEq: "!=", ast.IsNot: "!=", ast.In: "%in%"},
    **{ast.NotIn: "%in%", ast.And: "&", ast.BitAnd: "&", ast.Or: "|", ast.BitOr: "|"},
    **{ast.Not: "!", ast.Invert: "!", ast.USub: "-", ast.IfExp: "?", ast.comprehension: "{"},
}
_LONGEST_TEXT = 200


@dataclass(frozen=True)
class Call:
    """The variables that each argument of a call reads."""

    name: str
    is_method: bool
    positional: tuple[tuple[Reference, ...], ...]
    keywords: dict[str, tuple[Reference, ...]]

    def reads_by_parameter(self, parameters: Sequence[str]) -> dict[str, tuple[Reference, ...]]:
        has_receiver = self.is_method and {*parameters[:1]} <= {"self", "cls"}
        return dict(zip(parameters[has_receiver:], self.positional, strict=False)) | self.keywords


@dataclass
class Point:
    site: Site
    kind: Kind
    role: Role = Role.VALUE
    name: str = ""
    syntax: Syntax = field(default_factory=Syntax)
    reads: tuple[Reference, ...] = ()
    assigns: tuple[Reference, ...] = ()
    changes: tuple[Reference, ...] = ()  # what it certainly changes in place
    may_change: tuple[Reference, ...] = ()
    follows: tuple[int, ...] = ()  # the conditions and loops that decide whether it runs
    last_inside: int = 0  # points are numbered from the outside in
    gate: int | None = None  # the loop or function that pays for it
    gates: tuple[int, ...] = ()  # all the loops and functions that it is in
    is_reached: bool = False
    calls: tuple[Call, ...] = ()
    positional: tuple[str, ...] = ()  # a function's parameters
    defaults: dict[str, object] = field(default_factory=dict)  # of a function's parameters
    ends_line: bool = True  # whether a line break follows it, if it is shown
    layout: Layout | None = None  # of the table that is written to the path that it observes
    is_echo: bool = False  # shown because it ends a cell
    is_summarised: bool = False  # and so shown, if its library prints summaries
    remaining: int = 0  # how many more times an expression is observed


def describe(nodes: list[ast.AST], text: str) -> tuple[Syntax, tuple[Reference, ...]]:
    """The syntax of some nodes, and the variables that they read."""
    calls, words, names, spelled = set[str](), set[str](), set[str](), set[str]()
    strings, numbers, reads = list[str](), list[float](), list[Reference]()
    dotted: set[int] = set()
    for node in (inner for outer in nodes for inner in _walk(outer)):
        match node:
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)):
                calls.add(called)
            case ast.Attribute(value=owner, attr=attribute):
                words.add(attribute)
                if isinstance(owner, ast.Name):
                    dotted.add(id(owner))
                    spelled.add(f"{owner.id}.{attribute}")
                    reads.append((owner.id, attribute))
            case ast.Name(id=name, ctx=ast.Load()):
                names.add(name)
                reads += [] if id(node) in dotted else [(name, None)]
            case ast.keyword(arg=str(word), value=given):
                words.add(word)
                if isinstance(given, ast.Constant):
                    spelled.add(f"{word}={given.value!s}")
            case ast.alias(name=module):
                words.update(module.split("."))
            case ast.ImportFrom(module=str(module)):
                words.update(module.split("."))
            case ast.While():
                words.add("while")
            case ast.Subscript():
                calls.add("[")
            case ast.Constant(value=str(string)):
                strings.append(string)
            case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
                numbers.append(number)
        if operator := _OPERATORS.get(type(node)):
            calls.add(operator)
    syntax = Syntax(
        " ".join(text[: 4 * _LONGEST_TEXT].split())[:_LONGEST_TEXT],
        frozenset(calls),
        frozenset(words | calls),
        frozenset(names),
        tuple(dict.fromkeys(strings)),
        tuple(dict.fromkeys(numbers)),
        frozenset(spelled),
        is_python=True,
    )
    return syntax, tuple(dict.fromkeys(reads))


def calls_in(nodes: list[ast.AST]) -> tuple[Call, ...]:
    """The calls in some nodes, except those with `*args`, which may go to any parameter."""

    def reads(node: ast.AST) -> tuple[Reference, ...]:
        return describe([node], "")[1]

    return tuple(
        Call(
            node.func.id if isinstance(node.func, ast.Name) else node.func.attr,
            isinstance(node.func, ast.Attribute),
            tuple(map(reads, node.args)),
            {keyword.arg: reads(keyword.value) for keyword in node.keywords if keyword.arg},
        )
        for outer in nodes
        if not any(isinstance(inner, ast.comprehension | ast.Lambda) for inner in _walk(outer))
        for node in _walk(outer)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute)
        if not any(isinstance(argument, ast.Starred) for argument in node.args)
    )


def targets(node: ast.AST) -> tuple[list[Reference], list[Reference]]:
    """The variables that a target assigns outright, and those that it changes in place."""
    match node:
        case ast.Name(id=name):
            return [(name, None)], []
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            found = [targets(part) for part in parts]
            return [a for part in found for a in part[0]], [c for part in found for c in part[1]]
        case ast.Starred(value=inner):
            return targets(inner)
        case ast.Attribute(value=ast.Name(id=name), attr=attribute):
            return [(name, attribute)], []
    return [], list(filter(None, [root(node)]))


def root(node: ast.AST) -> Reference | None:
    """The variable that a target starts from: `self.table` in `self.table.loc[rows, "x"]`."""
    attribute = None
    while isinstance(node, ast.Attribute | ast.Subscript):
        attribute = node.attr if isinstance(node, ast.Attribute) else None
        node = node.value
    return (node.id, attribute) if isinstance(node, ast.Name) else None


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a tree, parents first, skipping calls of the tracer, which have their own points."""
    pending = [node]
    while pending:
        if not hasattr(current := pending.pop(), "tapped"):
            yield current
            pending += reversed(list(ast.iter_child_nodes(current)))
