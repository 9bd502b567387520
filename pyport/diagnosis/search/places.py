"""A statement in its file: its code, and a variant of it as an edit of whole lines."""

import ast
from dataclasses import dataclass, replace

from asttokens import LineNumbers

from pyport.diagnosis.search.code import Code, span_of
from pyport.diagnosis.search.imports import Imports
from pyport.diagnosis.search.task import Suspect, Variant
from pyport.sources.edits import Edit


@dataclass
class Place:
    suspect: Suspect
    statement: ast.stmt
    later: list[ast.stmt]
    code: str  # the text of its file or cell
    tree: ast.Module
    following: list[ast.stmt]  # the statements of `later`, with their line numbers
    turns: int = 0


def statement_at(tree: ast.Module, line: int) -> tuple[list[ast.stmt], int] | None:
    """The innermost statement at a line, as its block and its index there."""
    found = None
    for node in ast.walk(tree):
        for block in (getattr(node, part, None) for part in ("body", "orelse", "finalbody")):
            if isinstance(block, list):
                holders = (at for at, s in enumerate(block) if s.lineno <= line <= s.end_lineno)
                found = next(((block, at) for at in holders), found)
    is_definition = found and isinstance(found[0][found[1]], ast.FunctionDef | ast.ClassDef)
    return None if is_definition else found


def _lines_of(place: Place) -> tuple[str, str, str]:
    """The statement's text, with what stands before it and after it in its lines."""
    code = place.code
    start, end = span_of(place.statement, LineNumbers(code))
    return code[:start].rpartition("\n")[2], code[start:end], code[end:].partition("\n")[0]


def code_of(place: Place) -> Code | None:
    """The statement as `Code`, with `elif` read as `if`. None if IPython has rewritten it."""
    try:
        before, text, _ = _lines_of(place)
        if hasattr(place.statement, "body") and not before.strip():
            text = text.replace(f"\n{before}", "\n")
        return Code(text[2:] if text.startswith("elif ") else text)
    except (SyntaxError, ValueError, IndexError):
        return None


def edit_of(place: Place, code: Code, variant: Variant, imports: Imports) -> Edit:
    before, text, after = _lines_of(place)
    variant = imports.with_own_names(variant)
    chain = "el" * text.startswith("elif ")
    changed = chain + variant.code
    changed = changed if chain + code.text == text else changed.replace("\n", f"\n{before}")
    changed = f"{variant.before}\n{before}{changed}" if variant.before else changed
    old, new = ((before + own + after).split("\n") for own in (text, changed))
    new += [before + variant.after] * bool(variant.after)
    line = place.statement.lineno
    while len(old) > 1 < len(new) and old[-1].rstrip() == new[-1].rstrip():
        del old[-1], new[-1]
    while len(old) > 1 < len(new) and old[0] == new[0]:
        del old[0], new[0]
        line += 1
    site, statements = place.suspect.site, imports.statements(variant.libraries)
    import_line = imports.line_before(place.statement.lineno)
    return Edit(site.file, site.cell, line, "\n".join(old), "\n".join(new), statements, import_line)


def joined(first: Edit, second: Edit, code: str) -> Edit:
    """Two edits of one block as one, with the lines between them as they are."""
    between = code.split("\n")[first.line + first.old.count("\n") : second.line - 1]
    old, new = (
        "\n".join([a, *between, b]) for a, b in ((first.old, second.old), (first.new, second.new))
    )
    return replace(
        first, old=old, new=new, imports=[*dict.fromkeys([*first.imports, *second.imports])]
    )
