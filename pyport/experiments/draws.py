"""Run the port again with R's random draws in place of its own."""

import pickle
from dataclasses import dataclass, replace

from pyport import progress
from pyport.comparison.result import Verdict
from pyport.errors import PyportError
from pyport.matching.draws.flow import Flow
from pyport.matching.program import Program as TracedProgram
from pyport.matching.stages import Matching
from pyport.settings import Settings
from pyport.trace.draws import Sharing
from pyport.trace.interventions import Draws
from pyport.trace.kinds import Kind
from pyport.trace.model import Trace
from pyport.trace.run import Program, run

_WHY = "with R's random draws"
# A port may ask for one value at a time, and each answer takes up to this long.
_SECONDS_A_VALUE = 1e-4


@dataclass(frozen=True)
class Shared:
    """The port's trace, and the port as it is to be run from now on."""

    python: Trace
    port: Program
    notes: tuple[str, ...] = ()


def draws_of(r: Trace) -> Draws:
    """The intervention that gives a port the draws of this run of R."""
    flow = Flow(TracedProgram(r, rtol=0))

    def name_of(number: int) -> str:
        return next((s.name for s in flow.statement(number) if s.kind is Kind.ASSIGNED), "")

    sources = [replace(source, name=name_of(number)) for number, source in enumerate(r.sources)]
    return Draws(pickle.dumps(sources, protocol=pickle.HIGHEST_PROTOCOL))


def with_rs_draws(
    r: Trace, python: Trace, matching: Matching, port: Program, settings: Settings
) -> Shared | None:
    """Run the port with R's draws. None if no result needs them.

    If the port cannot be run with them, the returned trace says why.
    """
    if not (matching.graphs.python.program.drawn and _is_waiting(matching)):
        return None

    def without(reason: str, *notes: str) -> Shared:
        return Shared(replace(python, sharing=Sharing(refusal=reason)), port, notes)

    if settings.own_draws:
        return without("--own-draws keeps R's from the port")
    if settings.rerun is False:
        return without("--no-rerun keeps R's from the port")
    if port.obstacle:
        note = f"{port.name} was not run again to give it R's random draws: {port.obstacle}."
        return without("the port could not be run again with R's", note)
    progress.announce(f"running {port.name} again, {_WHY} (--own-draws turns this off)")
    progress.doing(f"running {port.name} {_WHY}")
    spare = _SECONDS_A_VALUE * sum(source.values.size for source in r.sources)
    sharing = replace(port, seconds=min(port.seconds + spare, settings.timeout)).under(draws_of(r))
    try:
        again = run(sharing.pictured())
    except PyportError as failure:
        cause = str(failure).partition("\n")[0]
        return without("the port failed with R's", f"A run of {port.name} {_WHY} failed: {cause}")
    again = replace(again, borrowed=python.borrowed)
    return Shared(again, sharing, (*_notes(again.sharing, port.name),))


def _is_waiting(matching: Matching) -> bool:
    """Whether a result depends on draws that can be shared, and that the port lacks.

    An agreeing result counts too, since it may agree by luck or hide a wrong request.
    """
    flow = Flow(matching.graphs.r.program)
    lacking = {
        number
        for number, source in enumerate(flow.trace.sources)
        if source.values.size and not any(map(flow.is_settled, flow.statement(number)))
    }
    results = (f.r for f in matching.findings if f.is_result and f.verdict is not Verdict.IGNORED)
    return bool(lacking) and any(lacking & flow.behind(result) for result in results)


def _notes(sharing: Sharing, name: str) -> list[str]:
    if not sharing.is_given:
        return [f"{name} was run 1 more time, but could be given none of R's random draws."]
    notes = [f"{name} was run 1 more time, {_WHY}. On its own it draws other numbers."]
    if any(request.rounded for request in sharing.requests):
        notes.append(
            "The port was given R's split, though it rounds the sizes of the parts otherwise."
        )
    return notes
