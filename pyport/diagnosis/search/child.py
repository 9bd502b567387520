"""In a child process, run the port as far as each statement in doubt, and try variants of it."""

import ast
import contextlib
import os
import pickle
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from asttokens import LineNumbers

from pyport.diagnosis.search.code import Code, span_of
from pyport.diagnosis.search.gains import Gains
from pyport.diagnosis.search.imports import Imports
from pyport.diagnosis.search.options import effective_call, option_pairs, single_options
from pyport.diagnosis.search.rewrites import recipe_options, recipe_rewrites
from pyport.diagnosis.search.task import Hit, Suspect, Task, Tried, Variant
from pyport.diagnosis.search.translation import Translator
from pyport.diagnosis.search.trials import Guard, TrialRunner
from pyport.diagnosis.search.typos import omissions, typos
from pyport.sources.edits import Edit
from pyport.sources.site import Site
from pyport.system import seccomp
from pyport.trace.python import runner, watching
from pyport.trace.python.tracer import Tracer


@dataclass
class _Place:
    suspect: Suspect
    statement: ast.stmt
    later: list[ast.stmt]
    code: str  # of its file or cell
    tree: ast.Module
    turns: int = 0


class _Search(Tracer):
    """Stands where the tracer does, as the one constant that rewritten code can call."""

    def __init__(self, task: Task, stream: BinaryIO) -> None:
        super().__init__()
        self._task, self._stream, self._guard = task, stream, Guard()
        self._places: list[_Place] = []
        self._left, self._spare_seconds = len(task.suspects), 0.0
        self.probe = self._add_probes

    def _add_probes(self, tree: ast.Module, code: str, unit: Site, search: ast.expr) -> None:
        probes = []
        for suspect in (s for s in self._task.suspects if s.site.unit == unit.unit):
            if found := _statement_at(tree, suspect.site.line):
                block, at = found
                later = [ast.parse(ast.unparse(statement)).body[0] for statement in block[at + 1 :]]
                probes.append((block, block[at], len(self._places)))
                self._places.append(_Place(suspect, block[at], later, code, tree))
        for block, statement, number in probes:
            call = ast.Call(ast.Attribute(search, "reach", ast.Load()), [ast.Constant(number)], [])
            block.insert(block.index(statement), ast.copy_location(ast.Expr(call), statement))

    def reach(self, number: int) -> None:
        place = self._places[number]
        place.turns += not self._guard.is_on
        if place.turns != place.suspect.turn or self._guard.is_on:
            return
        frame, self._left = sys._getframe(1), self._left - 1
        deadline = time.monotonic() + place.suspect.seconds + self._spare_seconds
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            is_found = self._search(place, {**frame.f_globals, **frame.f_locals}, deadline)
        self._spare_seconds = max(deadline - time.monotonic(), 0)
        if is_found or not self._left:
            os._exit(0)

    def _search(self, place: _Place, scope: dict[str, Any], deadline: float) -> bool:
        """Whether an edit here gives the result itself."""
        if (code := _code_of(place)) is None:
            return False
        runner = TrialRunner(code, place.later, scope, self._guard)
        if (baseline := runner.baseline(max(deadline - time.monotonic(), 0.1))) is None:
            return False
        gains, imports = Gains(self._task, baseline), Imports(scope, place.code, place.tree)
        translator = Translator(self._task.names, scope, imports.names, code)
        variants = _Budget(_variants(code, runner, place.suspect, translator), deadline)
        met, best = {code.text}, None
        for variant in (variant for variant in variants if variant.code not in met):
            met.add(variant.code)
            with variants.paused():
                libraries = imports.values(variant.libraries)
            gain = gains.of(runner.run(variant.code, libraries) or (), variant)
            if gain and (best is None or gain.score > best.gain.score):
                if variant.checked and not runner.admits(variant.checked, libraries):
                    met.discard(variant.code)  # another recipe may call for the same edit
                    continue
                best = Hit(place.suspect.site, _edit(place, code, variant, imports), variant, gain)
                self._send(best)
                if gain.has_result or gain.has_counterpart:
                    break
        call = effective_call(code, runner.callees)
        self._send(Tried(place.suspect.site, len(met) - 1, call, not variants.is_cut))
        return bool(best and best.gain.has_result and not best.variant.is_guess)

    def _send(self, message: Hit | Tried) -> None:
        pickle.dump(message, self._stream)
        self._stream.flush()


@dataclass
class _Budget:
    """Variants of several kinds. Each kind has its share of the time that is left at its turn."""

    kinds: Iterator[tuple[float, Iterator[Variant]]]
    deadline: float
    is_cut: bool = False
    _limit: float = 0.0

    def __iter__(self) -> Iterator[Variant]:
        for share, variants in self.kinds:
            self._limit = time.monotonic() + share * (self.deadline - time.monotonic())
            # Making variants looks into the user's objects, and a failure must not end the rest.
            with contextlib.suppress(Exception):
                for variant in variants:
                    if time.monotonic() > self._limit:
                        self.is_cut = True
                        break
                    yield variant

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For an import, which may take longer than all the trials."""
        started = time.monotonic()
        yield
        self.deadline += time.monotonic() - started
        self._limit += time.monotonic() - started


def _variants(
    code: Code, runner: TrialRunner, suspect: Suspect, translator: Translator
) -> Iterator[tuple[float, Iterator[Variant]]]:
    """The best founded come first."""
    originals, callees = suspect.originals, runner.callees
    yield 0.5, recipe_options(code, callees, originals, translator)
    yield 0.3, (v for v in typos(code, originals, translator) if not v.is_guess)
    yield 0.4, (v for v in recipe_rewrites(code, originals[:1], translator) if not v.is_guess)
    yield 0.6, single_options(code, callees)
    yield 0.3, typos(code, originals, translator)
    yield 0.3, omissions(code, runner.names)
    yield 0.5, recipe_rewrites(code, originals, translator)
    yield 1.0, option_pairs(code, callees)


def _statement_at(tree: ast.Module, line: int) -> tuple[list[ast.stmt], int] | None:
    """The innermost one, by its block and its place there."""
    found = None
    for node in ast.walk(tree):
        for block in (getattr(node, part, None) for part in ("body", "orelse", "finalbody")):
            if isinstance(block, list):
                holders = (at for at, s in enumerate(block) if s.lineno <= line <= s.end_lineno)
                found = next(((block, at) for at in holders), found)
    is_definition = found and isinstance(found[0][found[1]], ast.FunctionDef | ast.ClassDef)
    return None if is_definition else found


def _lines_of(place: _Place) -> tuple[str, str, str]:
    """The statement's text, with what stands before it and after it in its lines."""
    code = place.code
    start, end = span_of(place.statement, LineNumbers(code))
    return code[:start].rpartition("\n")[2], code[start:end], code[end:].partition("\n")[0]


def _code_of(place: _Place) -> Code | None:
    """None for an `elif`, and for what IPython has rewritten."""
    try:
        before, text, _ = _lines_of(place)
        if hasattr(place.statement, "body") and not before.strip():
            text = text.replace(f"\n{before}", "\n")
        return Code(text)
    except (SyntaxError, ValueError, IndexError):
        return None


def _edit(place: _Place, code: Code, variant: Variant, imports: Imports) -> Edit:
    before, text, after = _lines_of(place)
    variant = imports.with_own_names(variant)
    changed = variant.code if code.text == text else variant.code.replace("\n", f"\n{before}")
    old, new = ((before + own + after).split("\n") for own in (text, changed))
    line = place.statement.lineno
    while len(old) > 1 < len(new) and old[-1].rstrip() == new[-1].rstrip():
        del old[-1], new[-1]
    while len(old) > 1 < len(new) and old[0] == new[0]:
        del old[0], new[0]
        line += 1
    site, statements = place.suspect.site, imports.statements(variant.libraries)
    import_line = imports.line_before(place.statement.lineno)
    return Edit(site.file, site.cell, line, "\n".join(old), "\n".join(new), statements, import_line)


def _main(job: dict[str, Any], destination: str) -> None:
    task = pickle.loads(Path(destination).with_name("task").read_bytes())
    seccomp.hand_over()
    sys.dont_write_bytecode = True
    with open(destination, "wb") as stream:
        search = _Search(task, stream)
        watching.watch_imports(search, job["home"])
        runner.run_files(job, runner.main_module(), search)


if __name__ == "__main__":
    from pyport.diagnosis.search import child

    # The script takes the place of this module, which must stay in being.
    child._main(runner.read_job(), sys.argv[2])
