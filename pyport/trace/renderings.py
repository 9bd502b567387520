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
    """Replace each rendering's value with its fits. Also map it to the step that holds them."""
    read, origins = list[Observation](), dict[int, int]()
    for observation in observations:
        if _is_rendering(observation, origins):
            given = (
                at for at in observation.reads if at in origins or read[at].role is Role.OPERAND
            )
            behind = max((at for at in given if _holds_fits(read[at].value)), default=None)
            if behind is not None:
                origins[observation.index] = origins.get(behind, behind)
                observation = replace(observation, value=read[behind].value)
            elif isinstance(own := observation.value, Items):
                origins[observation.index] = observation.index
                observation = replace(
                    observation, value=own.children[0] if len(own.children) == 1 else own
                )
        read.append(observation)
    return read, origins


def _is_rendering(observation: Observation, earlier: Collection[int]) -> bool:
    if isinstance(observation.value, Items):
        return observation.value.library_object == RENDERING
    if isinstance(observation.value, Table) and any(at in earlier for at in observation.reads):
        # Such a table with a title or a style added.
        return all(map(is_text, observation.value.columns))
    is_tabulated = observation.syntax.is_python and not TABULATORS.isdisjoint(
        observation.syntax.calls
    )
    return is_tabulated and isinstance(observation.value, Table | Opaque)


def _holds_fits(form: Form) -> bool:
    if isinstance(form, Items):
        return any(map(_holds_fits, form.children))
    return isinstance(form, Model)
