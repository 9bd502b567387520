"""In a child process, run the port as far as each statement in doubt, and try variants of it."""

import ast
import contextlib
import os
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any, BinaryIO

from pyport.diagnosis.search.code import Code
from pyport.diagnosis.search.gains import Gains
from pyport.diagnosis.search.guesses import guesses
from pyport.diagnosis.search.imports import Imports
from pyport.diagnosis.search.insertions import insertions
from pyport.diagnosis.search.options import (
    effective_call,
    option_pairs,
    single_options,
    without_options,
)
from pyport.diagnosis.search.places import Place, code_of, edit_of, joined, statement_at
from pyport.diagnosis.search.rewrites import recipe_options, recipe_rewrites
from pyport.diagnosis.search.task import PATIENCE, UNTRIED, Hit, RStatement, Task, Tried, Variant
from pyport.diagnosis.search.translation import Translator
from pyport.diagnosis.search.trials import Guard, TrialRunner
from pyport.diagnosis.search.typos import evident_typos, typos
from pyport.sources.edits import Edit
from pyport.sources.site import Site
from pyport.system import seccomp
from pyport.trace.python import runner, watching
from pyport.trace.python.figures import Figures
from pyport.trace.python.tracer import Tracer

_MOST_PAIRED, _FOUNDED_KINDS, _MOST_UNTRIED = 4, 2, 3


def _clock() -> float:
    """Mostly processor time, so that a busy machine tries nearly as many edits as an idle one."""
    return time.thread_time() * (1 - 1 / PATIENCE) + time.monotonic() / PATIENCE


@dataclass
class _Trials:
    """What the variants of one statement are made and judged with."""

    place: Place
    code: Code
    runner: TrialRunner
    gains: Gains
    imports: Imports
    translator: Translator
    met: set[str]
    # Variants that R's code calls for, and that ran.
    founded: list[Variant] = field(default_factory=list)


class _Search(Tracer):
    """The search. It takes the tracer's place, as the only object that rewritten code can call."""

    def __init__(self, task: Task, stream: BinaryIO) -> None:
        super().__init__()
        self._task, self._stream, self._guard = task, stream, Guard()
        self._places: list[Place] = []
        self._left, self._spare_seconds = len(task.suspects), 0.0
        self._is_found = self._has_tried_first = False
        self._guard.drawing = Figures(self).tried
        self.probe = self._add_probes

    def _add_probes(self, tree: ast.Module, code: str, unit: Site, search: ast.expr) -> None:
        probes = []
        for suspect in (s for s in self._task.suspects if s.site.unit == unit.unit):
            if found := statement_at(tree, suspect.site.line):
                block, at = found
                later = [ast.parse(ast.unparse(statement)).body[0] for statement in block[at + 1 :]]
                probes.append((block, block[at], len(self._places)))
                self._places.append(Place(suspect, block[at], later, code, tree, block[at + 1 :]))
        for block, statement, number in probes:
            call = ast.Call(ast.Attribute(search, "reach", ast.Load()), [ast.Constant(number)], [])
            block.insert(block.index(statement), ast.copy_location(ast.Expr(call), statement))

    def reach(self, number: int) -> None:
        place = self._places[number]
        place.turns += not self._guard.is_on
        if place.turns != place.suspect.turn or self._guard.is_on:
            return
        frame, self._left = sys._getframe(1), self._left - 1
        deadline = _clock() + place.suspect.seconds + self._spare_seconds
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            is_found = self._search(place, {**frame.f_globals, **frame.f_locals}, deadline)
        self._spare_seconds = max(deadline - _clock(), 0)
        # What seems to repair an earlier statement must not keep the blamed one from being tried.
        self._has_tried_first |= place.suspect is self._task.suspects[0]
        self._is_found |= is_found
        if (self._is_found and self._has_tried_first) or not self._left:
            os._exit(0)

    def _search(self, place: Place, scope: dict[str, Any], deadline: float) -> bool:
        """Try one statement's variants. Return whether the search may end with what it found.

        An added statement may only cover up a wrong one, which is better corrected.
        """
        if not (trials := self._trials(place, scope, deadline)):
            return False
        kinds = _variants(trials, self._task.lacking)
        variants = _Budget(kinds, deadline)
        best = self._best(
            trials, variants, partial(edit_of, place, trials.code, imports=trials.imports)
        )
        if not (best and best.gain.has_result):
            best = self._with_another(trials, deadline) or best
        if (place.suspect.is_inner or self._task.is_iterative) and not best:
            self._send_untried(trials)
        call = effective_call(trials.code, trials.runner.callees)
        self._send(Tried(place.suspect.site, len(trials.met) - 1, call, not variants.is_cut))
        if not best or best.variant.is_guess or best.variant.adds:
            return False
        return best.gain.has_result or (best.gain.has_counterpart and place.suspect.is_proved)

    def _trials(self, place: Place, scope: dict[str, Any], deadline: float) -> _Trials | None:
        if (code := code_of(place)) is None:
            return None
        runner = TrialRunner(code, place.later, scope, self._guard)
        if (baseline := runner.baseline(max(deadline - _clock(), 0.1))) is None:
            return None
        imports = Imports(scope, place.code, place.tree)
        translator = Translator(self._task.names, scope, imports.names, code)
        return _Trials(
            place, code, runner, Gains(self._task, baseline), imports, translator, {code.text}
        )

    def _best(
        self, trials: _Trials, variants: "_Budget", edit: Callable[[Variant], Edit]
    ) -> Hit | None:
        best = None
        for variant in (variant for variant in variants if variant.text not in trials.met):
            trials.met.add(variant.text)
            with variants.paused():
                libraries = trials.imports.values(variant.libraries)
            columns = trials.runner.run(variant.text, libraries)
            if columns and not (
                variant.is_guess or variant.checked or variant.text != variant.code
            ):
                trials.founded.append(variant)
            gain = trials.gains.of(columns or (), variant)
            if gain and (best is None or gain.score > best.gain.score):
                if variant.checked and not trials.runner.admits(variant.checked, libraries):
                    trials.met.discard(variant.text)  # another recipe may call for the same edit
                    continue
                best = Hit(trials.place.suspect.site, edit(variant), variant, gain)
                self._send(best)
                if gain.has_result or gain.has_counterpart:
                    break
        return best

    def _send_untried(self, trials: _Trials) -> None:
        place, code = trials.place, trials.code
        for variant in islice(
            evident_typos(code, place.suspect.originals, trials.translator), _MOST_UNTRIED
        ):
            self._send(
                Hit(
                    place.suspect.site,
                    edit_of(place, code, variant, trials.imports),
                    variant,
                    UNTRIED,
                )
            )

    def _with_another(self, first: _Trials, deadline: float) -> Hit | None:
        """Try editing two statements together: this one, and a later suspect in its block."""
        place, block = first.place, first.place.later
        following = {own.lineno: at for at, own in enumerate(place.following)}
        others = [
            p for p in self._places if p.tree is place.tree and p.statement.lineno in following
        ]
        for variant, other in product(first.founded[:_MOST_PAIRED], others):
            libraries = first.imports.values(variant.libraries)
            between = block[: following[other.statement.lineno]]
            scope = _clock() < deadline and first.runner.scope_after(
                variant.text, libraries, between
            )
            if not (scope and (second := self._trials(other, scope, deadline))):
                continue
            one = edit_of(place, first.code, variant, first.imports)

            def both(own: Variant, one: Edit = one, second: _Trials = second) -> Edit:
                return joined(
                    one, edit_of(second.place, second.code, own, second.imports), place.code
                )

            founded = (
                replace(own, why=f"{variant.why} {own.why}")
                for _, kind in islice(_variants(second, ()), _FOUNDED_KINDS)
                for own in kind
            )
            hit = self._best(second, _Budget(iter([(1.0, founded)]), deadline), both)
            if hit and hit.gain.has_result:
                self._send(hit := replace(hit, site=place.suspect.site))
                return hit
        return None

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
            self._limit = _clock() + share * (self.deadline - _clock())
            # Making variants looks into the user's objects, and a failure must not end the rest.
            with contextlib.suppress(Exception):
                for variant in variants:
                    if _clock() > self._limit:
                        self.is_cut = True
                        break
                    yield variant

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, as for an import, which may take longer than all the trials."""
        started = _clock()
        yield
        self.deadline += _clock() - started
        self._limit += _clock() - started


def _variants(
    trials: _Trials, lacking: Sequence[RStatement]
) -> Iterator[tuple[float, Iterator[Variant]]]:
    """Yield each kind of variant with its share of the time, best founded first."""
    code, translator, scope = trials.code, trials.translator, trials.runner.names
    originals, callees = trials.place.suspect.originals, trials.runner.callees
    yield 0.5, recipe_options(code, callees, originals, translator)
    yield 0.3, (v for v in typos(code, originals, translator) if not v.is_guess)
    yield 0.2, without_options(code)
    yield 0.4, (v for v in recipe_rewrites(code, originals[:1], translator) if not v.is_guess)
    yield 0.4, single_options(code, callees)
    if isinstance(code.tree, ast.Assign) and (made := trials.runner.scope_after(code.text, {}, ())):
        later = Translator(translator.names, made, trials.imports.names, code)
        yield 0.3, insertions(code, made, lacking, later, is_after=True)
    yield 0.3, insertions(code, scope, lacking, translator)
    yield 0.3, typos(code, originals, translator)
    yield 0.4, guesses(code, scope)
    yield 0.5, recipe_rewrites(code, originals, translator)
    yield 1.0, option_pairs(code, callees)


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
