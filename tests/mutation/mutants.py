"""mutmut's mutants of a module, each of which can be put into the running program for a while."""

import hashlib
import importlib
import inspect
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count, takewhile
from types import ModuleType
from unittest.mock import patch

import libcst as cst
from libcst import matchers
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

# Another case of a string shows nothing that another string doesn't.
OPERATORS = [
    (kind, operator)
    for kind, name, operator in mutation_operators
    if name not in ("string.lower", "string.upper")
]
# mutmut never leaves out a check or a report, which is how a difference gets lost.
OPERATORS += [
    ((cst.Expr, cst.Del, cst.Raise), lambda node: [cst.Pass()]),
    (cst.If, lambda node: [node.with_changes(test=cst.Name("False"))]),
]
_ASSIGNMENT = matchers.SimpleStatementLine([matchers.Assign()])
_code = cst.Module([]).code_for_node


@dataclass
class Mutant:
    module: ModuleType
    name: str  # of the function, method or constant
    unit: cst.CSTNode  # its definition
    node: cst.CSTNode
    changed: cst.CSTNode
    line: int
    lines: range  # a test that runs none of these cannot notice it
    id: str

    @property
    def is_constant(self):
        return not isinstance(self.unit, cst.FunctionDef)

    def __str__(self):
        old, new = (" ".join(_code(node).split()) for node in (self.node, self.changed))
        start = max(_shared(old, new) - 16, 0)
        end = -max(_shared(old[::-1], new[::-1]) - 12, 0) or None
        return f"{old[start:end]} -> {new[start:end]}"

    @contextmanager
    def applied(self):
        """No file changes: the function gets other code, or the constant another value."""
        unit, made = self.unit.deep_replace(self.node, self.changed), {}
        with ExitStack() as stack:
            if self.is_constant:
                exec(_code(unit), vars(self.module), made)
                for name, value in made.items():
                    old = getattr(self.module, name)
                    for key, module in list(sys.modules.items()):
                        if key.startswith("pyport.") and vars(module).get(name) is old:
                            stack.enter_context(patch.object(module, name, value))
            else:
                exec(_code(unit.with_changes(decorators=())), vars(self.module), made)
                function = _function(self.module, self.name)
                for part in ("__code__", "__defaults__", "__kwdefaults__"):
                    stack.callback(setattr, function, part, getattr(function, part))
                    setattr(function, part, getattr(made[unit.name.value], part))
            yield


def _shared(first, second):
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def mutants_of(module_name):
    module = importlib.import_module(module_name)
    tree = MetadataWrapper(cst.parse_module(inspect.getsource(module)))
    spans = tree.resolve(PositionProvider)
    for name, unit in _units(tree.module.body):
        taken = set()
        for node, statement in _nodes(unit, unit):
            last = spans[unit if statement is unit else node].end.line
            lines = range(spans[statement].start.line, last + 1)
            operators = (operator for kind, operator in OPERATORS if isinstance(node, kind))
            for changed in (changed for operator in operators for changed in operator(node)):
                mutant = Mutant(
                    module, name, unit, node, changed, spans[node].start.line, lines, ""
                )
                # By its text and not its line, so that a review outlasts edits elsewhere.
                key = _code(statement).strip().partition("\n")[0] + str(mutant)
                ids = (hashlib.sha256(f"{key}{n}".encode()).hexdigest()[:4] for n in count(1))
                mutant.id = next(id for id in ids if id not in taken)
                taken.add(mutant.id)
                yield mutant


def _units(body, owner=""):
    for node in body:
        if isinstance(node, cst.FunctionDef):
            yield owner + node.name.value, node
        elif isinstance(node, cst.ClassDef):
            yield from _units(node.body.body, f"{node.name.value}.")
        elif not owner and matchers.matches(node, _ASSIGNMENT):
            yield _code(node.body[0].targets[0].target).split(",")[0], node


def _nodes(node, statement):
    """Each with its statement. Types, decorators, docstrings and errors' words are left alone."""
    is_docstring = isinstance(node, cst.Expr) and isinstance(node.value, cst.SimpleString)
    if is_docstring or isinstance(node, cst.Annotation | cst.Decorator | cst.Assert):
        return
    statement = node if isinstance(node, cst.BaseStatement) else statement
    yield node, statement
    if not isinstance(node, cst.Raise):
        for child in node.children:
            yield from _nodes(child, statement)


def _function(module, name):
    found = module
    for part in name.split("."):
        found = vars(found)[part]
    for wrapped in ("fget", "func", "__func__"):
        found = getattr(found, wrapped, found)
    return inspect.unwrap(found)
