"""The variables in glue's templates, where R's tracer has seen only a string."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from pyport.sources.r_syntax import Symbol, parse_r, parts_of
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation
from pyport.trace.shown import GLUES

_FIELD = re.compile(r"\{\{|\{([^{}]*)\}")  # a doubled brace is a literal one


def with_glued_reads(observations: Sequence[Observation]) -> Iterator[Observation]:
    """Have a template read its variables, if its fields were not observed, as in `mutate`."""
    assigned: dict[tuple[str, str], int] = {}
    for step in observations:
        if not GLUES.isdisjoint(step.syntax.calls) and ".transformer" not in step.syntax.words:
            names = _names_in(step.syntax.strings)
            found = (assigned.get((step.scope, n), assigned.get(("", n))) for n in names)
            reads = {*step.reads, *(at for at in found if at is not None)}
            step = replace(step, reads=(*sorted(reads),))
        if step.kind is Kind.ASSIGNED:
            assigned[step.scope, step.name] = step.index
        yield step


@lru_cache(maxsize=1000)
def _names_in(templates: tuple[str, ...]) -> frozenset[str]:
    fields = (field for text in templates for field in _FIELD.findall(text))
    parts = (part for field in fields for code in parse_r(field) for part in parts_of(code))
    return frozenset(part.name for part in parts if isinstance(part, Symbol))
