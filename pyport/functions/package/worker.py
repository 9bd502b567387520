"""One process's share of the work on a package, with an R and a guarded Python of its own."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.fixes import Fix
from pyport.functions.guard import Guarded, on_copies
from pyport.functions.outcomes import Ending, Outcome
from pyport.functions.package import reporting, suggesting
from pyport.functions.package.binding import Binder, Habits
from pyport.functions.package.calls import Call, Export, node_of
from pyport.functions.package.checking import Checked, Checker, with_fixed
from pyport.functions.package.conventions import Conventions
from pyport.functions.package.conversion import result_form
from pyport.functions.package.invocation import Invoker
from pyport.functions.package.ports import Ports, Way
from pyport.functions.package.r_side import Harvest, RPackage
from pyport.functions.package.replaying import Replayer
from pyport.functions.package.saving import Saved, calls_to_save
from pyport.functions.package.source import Piece, Source
from pyport.functions.package.standard import standard_for
from pyport.report.packages import FunctionRow
from pyport.runtime.interpreter import Interpreter
from pyport.runtime.process import Launch
from pyport.settings import Settings
from pyport.system.host import host
from pyport.system.supervisor import Supervisor

_LEAST_CALL_SECONDS = 5
# Each search for a fix takes seconds.
_MOST_FIXES = 8


@dataclass(frozen=True)
class Plan:
    """What to check. `settings.pairing` has the rules, and `seconds` is one piece's limit."""

    source: Source
    module: str
    settings: Settings
    scratch: Path
    library: str = ""
    examples: int = 200
    seed: int = 0
    seconds: float = 20
    is_saving: bool = False
    fixer: "Callable[[Checked, Worker], Fix | None] | None" = None

    @property
    def call_seconds(self) -> float:
        return min(self.seconds, max(_LEAST_CALL_SECONDS, self.seconds / 4))

    @property
    def tolerance(self) -> Tolerance:
        return Tolerance().overridden({"rtol": self.settings.rtol, "atol": self.settings.atol})


class Worker:
    def __init__(self, plan: Plan) -> None:
        self.plan, self._fixes, self._has_harvested = plan, 0, False
        self._closing = contextlib.ExitStack()
        launch = Launch(plan.scratch, supervisor=self._supervisor())
        settings = plan.settings
        self.interpreter = Interpreter(settings.r, plan.source.needs, settings.collation, launch)
        self._closing.callback(self.interpreter.close)

    def close(self) -> None:
        self._closing.close()

    @cached_property
    def r(self) -> RPackage:
        return RPackage(self.interpreter, self.plan.source.name, self.plan.library)

    @cached_property
    def binder(self) -> Binder:
        plan, exports = self.plan, self.r.description().exports
        ports = Ports(plan.module, plan.source.name, plan.settings.pairing.map, plan.settings.root)
        return Binder(ports, exports, Conventions(plan.settings.package))

    def harvest(self, piece: Piece) -> Harvest:
        self._has_harvested = True
        return self.r.harvest(piece, self.plan.seconds)

    def check(
        self, export: Export, calls: Sequence[Call], habits: Mapping[str, Habits]
    ) -> tuple[FunctionRow, list[Saved]]:
        """Check one export, and return its row and the calls to save."""
        if self._has_harvested:  # a call must not depend on what an example left behind
            self.r.restart()
            self._has_harvested = False
        plan, binder = self.plan, self.binder
        binder.habits.update(habits)
        standard = standard_for(
            export.name, [*binder.exports], plan.settings.pairing, plan.tolerance
        )
        if not (ports := binder.ports_of(export.name)):
            pairs = self._with_outcomes(calls if plan.is_saving else self._few(calls))
            few = pairs[: suggesting.MOST_CALLS]
            # Calling a function blindly is safe only where it can be kept to copies.
            perhaps = self._suggester(export.name, few, standard) if host.can_supervise() else ""
            saved = [Saved(call, r.message) for call, r in pairs] * plan.is_saving
            return reporting.unported_row(export.name, len(calls), perhaps), saved
        checker = Checker(export.name, self.r, self._python, binder, standard, plan.call_seconds)
        checked = checker.check(calls, plan.examples, plan.seed)
        saved = calls_to_save(checked, self.r, plan.call_seconds) if plan.is_saving else []
        found = None if ports[0].way is not Way.FUNCTION else binder.ports.found(ports[0].name)
        row = reporting.checked_row(checked, ports, found)
        if checked.smallest and plan.fixer and self._fixes < _MOST_FIXES:
            self._fixes += 1
            row = replace(row, fix=plan.fixer(checked, self))
        return row, saved

    def is_cured(self, checked: Checked, failure: str, edit: tuple[str, str]) -> bool:
        """Whether an edit of the port ends that kind of failure, and spoils no other call."""
        judged = ((t.call, t.judged) for t in checked.trials if t.judged.failure in ("", failure))
        pairs = [(call, own.r) for call, own in judged if own.failure or own.gave_values]
        with contextlib.closing(self._guarded(edit)) as edited:
            replayer = Replayer(self.binder, edited, checked.standard, self._rounded)
            replayer.manner = checked.manner
            return not any(trial.judged.failure for trial in replayer(pairs))

    def _rounded(self, calls: Sequence[Call], rounding: str) -> list[Outcome]:
        return [own.outcome for own in self.r.recall(calls, self.plan.call_seconds, rounding)]

    def _few(self, calls: Sequence[Call]) -> list[Call]:
        valued = (call for call in calls if call.result and not call.is_random)
        return sorted(valued, key=lambda call: (not call.is_direct, call.size))[
            : suggesting.MOST_CALLS
        ]

    def _with_outcomes(self, calls: Sequence[Call]) -> list[tuple[Call, Outcome]]:
        """Pair the calls of an unported function with R's outcomes, under the fixed settings."""
        few = self._few(calls)
        pairs = []
        for call in dict.fromkeys([*few, *(c for c in calls if c.is_direct and not c.is_random)]):
            if call.result and node_of(call.result).kind != "null":
                if (fixed := with_fixed(call, self.binder)) is not call:
                    (answer,) = self.r.recall([fixed], self.plan.call_seconds)
                    call = replace(fixed, result=answer.result)
                if not call.result:
                    continue
            value = result_form(node_of(call.result)) if call.result else None
            pairs.append((call, Outcome(Ending.VALUE if call.result else Ending.ERROR, value)))
        return pairs

    @cached_property
    def _suggester(self) -> suggesting.Suggester:
        sealed = self._closing.enter_context(contextlib.closing(self._guarded(None, False)))
        return suggesting.Suggester(self.binder, sealed)

    @cached_property
    def _python(self) -> Guarded:
        return self._closing.enter_context(contextlib.closing(self._guarded(None)))

    def _guarded(self, edit: tuple[str, str] | None, may_reach_out: bool = True) -> Guarded:
        folder, module = tempfile.mkdtemp(dir=self.plan.scratch), self.binder.ports.module

        invoker = Invoker(module.__name__, Path(os.path.abspath(self.plan.settings.root)), edit)
        is_free = may_reach_out and bool(self.plan.settings.rerun)
        contain = on_copies(folder, is_free)
        return Guarded(invoker, module, self.plan.call_seconds, contain, folder)

    def _supervisor(self) -> Supervisor | None:
        if not host.can_supervise():
            return None
        may_reach_out = bool(self.plan.settings.rerun)
        return Supervisor(str(self.plan.scratch), is_contained=True, may_reach_out=may_reach_out)
