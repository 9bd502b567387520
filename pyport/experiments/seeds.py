"""Tell whether a result owes anything to a package's draws, by a run of R with other seeds.

Some packages draw only to name a column, or to prepare for a resampling that the result is no part
of. A port that draws nothing must then give R's numbers.
"""

from dataclasses import replace

from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import agree
from pyport.matching.draws.flow import Flow, is_no_chance
from pyport.matching.program import has_values
from pyport.matching.stages import Matching
from pyport.trace.interventions import Inputs
from pyport.trace.model import Trace


def other_seeds(matching: Matching) -> Inputs | None:
    """The intervention, if some result is unchecked only because of draws that R alone makes."""
    port = Flow(matching.graphs.python.program)
    waiting = [f for f in matching.findings if f.is_unshared and f.python]
    names = {finding.observation.name for finding in waiting if not port.behind(finding.python)}
    return Inputs("other seeds", {}, shift=1, results=names) if names else None


def with_steady(matching: Matching, r: Trace, rerun: Trace) -> Trace:
    """R's trace, with the values that stayed as they were, and not by chance."""
    program, again = matching.graphs.r.program, dict(rerun.keyed())
    steady, in_doubt = set[int](), set[int]()
    for name, step in r.keyed():
        if step.index not in program.drawn:
            continue
        other = again.get(name, replace(step, value=None))
        is_seen = has_values(step) and has_values(other)
        is_same = is_seen and agree(other.value, step.value, Tolerance())
        is_founded = not step.random and in_doubt.isdisjoint(step.reads)
        if is_same and (is_founded or is_no_chance(program.columns(step))):
            steady.add(step.index)
        elif is_seen or not is_founded:
            in_doubt.add(step.index)
    return replace(r, steady=frozenset(steady))
