"""A summary or a regression table stands for the fits that it was made from.

It has their numbers only as rounded text, so the fits are looked for among what it read.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pyport.adapters.printing import TABULATORS
from pyport.comparison.forms import RENDERING, Form, Items, Model, Opaque, Table
from pyport.trace.displays import is_text
from pyport.trace.kinds import Role
from pyport.trace.model import Observation


def with_renderings_read(
    observations: Sequence[Observation],
) -> tuple[list[Observation], dict[int, int]]:
    """Also gives, for each rendering, the observation that has its content."""
    read, origins = list[Observation](), dict[int, int]()
    for seen in observations:
        if _is_rendering(seen, origins):
            given = (at for at in seen.reads if at in origins or read[at].role is Role.OPERAND)
            behind = max((at for at in given if _holds_fits(read[at].value)), default=None)
            if behind is not None:
                origins[seen.index] = origins.get(behind, behind)
                seen = replace(seen, value=read[behind].value)
            elif isinstance(own := seen.value, Items):
                origins[seen.index] = seen.index
                seen = replace(seen, value=own.children[0] if len(own.children) == 1 else own)
        read.append(seen)
    return read, origins


def _is_rendering(seen: Observation, earlier: Collection[int]) -> bool:
    if isinstance(seen.value, Items):
        return seen.value.library_object == RENDERING
    if isinstance(seen.value, Table) and any(at in earlier for at in seen.reads):
        # Such a table with a title or a style added.
        return all(map(is_text, seen.value.columns))
    is_tabulated = seen.syntax.is_python and not TABULATORS.isdisjoint(seen.syntax.calls)
    return is_tabulated and isinstance(seen.value, Table | Opaque)


def _holds_fits(form: Form) -> bool:
    if isinstance(form, Items):
        return any(map(_holds_fits, form.children))
    return isinstance(form, Model)
