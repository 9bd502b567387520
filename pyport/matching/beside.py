"""Numbers shown beside a result, in which two right programs may differ."""

from collections.abc import Iterator

from pyport.comparison.forms import Form, Grid, Model
from pyport.comparison.sides import Sides
from pyport.matching.cells import Cells
from pyport.matching.columns import close
from pyport.trace.kinds import Kind, Role

# Fits that agree to convergence have these to about so much.
_RTOL = 1e-3


def shown_otherwise(sides: Sides[Cells]) -> Iterator[str]:
    """Describe what the two sides show differently, but does not count as a difference."""
    r = sides.r.observation
    if r.kind is Kind.SHOWN and "summary" in r.site.code and _differ(sides.map(_r_squared)):
        yield "R-squared, which the two libraries define otherwise here"
    if _differ(sides.map(_count_of_columns)):
        yield "the number of columns, of which the two have others"


def _differ(forms: Sides[Form]) -> bool:
    r, python = forms
    if not (isinstance(r, Grid) and isinstance(python, Grid)):
        return False
    in_r, in_python = (form.vector.values.ravel().astype(float) for form in (r, python))
    return not close(in_python, in_r, _RTOL)


def _r_squared(cells: Cells) -> Form:
    """A fit's R-squared. With no intercept, libraries centre it differently."""
    value = cells.observation.value
    return value.details.get("r_squared") if isinstance(value, Model) else None


def _count_of_columns(cells: Cells) -> Form:
    shown, steps = cells.observation, cells.graph.program.trace.observations
    beside = (s for s in steps[shown.index + 1 : shown.index + 2] if s.site == shown.site)
    return next((s.value for s in beside if s.kind is Kind.SHOWN and s.role is Role.COUNTER), None)
