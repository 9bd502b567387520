"""Edits of a default argument or a class's constant, which no trial of a statement can reach."""

import ast
from collections.abc import Iterator
from typing import Any

from pyport.comparison.vocabulary import bare
from pyport.diagnosis.search.code import literal
from pyport.diagnosis.search.task import UNTRIED, Hit, Variant, Way
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding
from pyport.settings import Script
from pyport.sources.edits import Edit
from pyport.sources.notebooks import cells_of
from pyport.sources.r_syntax import Call, Constant, parse_r, parts_of
from pyport.sources.site import Site
from pyport.trace.kinds import Role

_MOST_BEHIND = 400


def default_edits(finding: Finding, graphs: tuple[Graph, Graph], script: Script) -> Iterator[Hit]:
    """A number that R's code has nowhere gets one that the port's lacks, a namesake's first."""
    assert finding.r
    r, python = graphs[0].program, graphs[1].program
    steps = graphs[0].steps_behind(finding.r, _MOST_BEHIND)
    named = _named_constants(
        {step.site.code for step in steps} | {step.syntax.text for step in steps}
    )
    lacking = {number for step in steps for number in step.syntax.numbers} - python.numbers
    behind = graphs[1].steps_behind(finding.python or finding.observation, _MOST_BEHIND)
    units = {(s.site.file, s.site.cell) for s in behind if s.role in (Role.FUNCTION, Role.ARGUMENT)}
    found = []
    for file, cell in sorted(units, key=str):
        code = dict(cells_of(script.home / file)).get(cell, "")
        for name, node in _defaults(code):
            is_foreign = not isinstance(node.value, bool | str) and node.value not in r.constants
            namesakes = [
                own
                for own in named.get(bare(name), ())
                if isinstance(own, str) == isinstance(node.value, str)
            ]
            near = _nearest(node.value, lacking) if is_foreign else []
            for rank, value in enumerate([] if node.value in namesakes else [*namesakes, *near]):
                found.append(
                    (
                        not namesakes,
                        rank,
                        _hit(Site(file, node.lineno, node.lineno, cell), code, name, node, value),
                    )
                )
    return (hit for *_, hit in sorted(found, key=lambda own: own[:2]))


def _nearest(value: Any, numbers: set[float]) -> list[float]:
    return sorted(numbers, key=lambda number: abs(number - value))[:1]


def _named_constants(codes: set[str]) -> dict[str, list[object]]:
    """Those that R's code gives to an argument, a parameter or a variable."""
    named: dict[str, list[object]] = {}
    # The head of a function is all that a trace has of it.
    trees = (tree for code in sorted(codes) for tree in parse_r(code) or parse_r(f"{code}}}"))
    for part in (part for tree in trees for part in parts_of(tree) if isinstance(part, Call)):
        is_assignment = part.function in ("<-", "=") and len(part.values) == 2
        given = (
            [(getattr(part.values[0], "name", ""), part.values[1])]
            if is_assignment
            else part.arguments
        )
        for name, value in given:
            if name and isinstance(value, Constant) and value.value is not None:
                named.setdefault(bare(name), []).append(value.value)
    return named


def _defaults(code: str) -> Iterator[tuple[str, ast.Constant]]:
    try:
        nodes = [*ast.walk(ast.parse(code))]
    except SyntaxError:  # a document, or a cell with magics
        return
    for node in nodes:
        given: list[tuple[str, ast.expr | None]] = []
        if isinstance(node, ast.arguments):
            last = zip([*node.posonlyargs, *node.args][::-1], node.defaults[::-1], strict=False)
            given = [
                (a.arg, d) for a, d in (*last, *zip(node.kwonlyargs, node.kw_defaults, strict=True))
            ]
        elif isinstance(node, ast.ClassDef):
            given = [
                (ast.unparse(s.target), s.value) for s in node.body if isinstance(s, ast.AnnAssign)
            ]
            given += [
                (ast.unparse(s.targets[0]), s.value) for s in node.body if isinstance(s, ast.Assign)
            ]
        for name, value in given:
            if (
                isinstance(value, ast.Constant)
                and isinstance(value.value, int | float | str)
                and value.lineno == value.end_lineno
            ):
                yield name, value


def _hit(site: Site, code: str, name: str, node: ast.Constant, value: object) -> Hit:
    old = code.split("\n")[node.lineno - 1]
    line = old.encode()
    new = line[: node.col_offset].decode() + literal(value) + line[node.end_col_offset :].decode()
    variant = Variant(
        new, Way.TYPO, f"R has {literal(value)} for {name}, not {literal(node.value)}."
    )
    site = Site(site.file, site.line, site.line, site.cell, old)
    return Hit(site, Edit(site.file, site.cell, site.line, old, new), variant, UNTRIED)
