"""Infer from R's code which statements draw, where no figure was recorded."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pyport.comparison.forms import Opaque
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation, Trace

# These give numbers too, and draw unless they are told not to.
_WITH_VALUES = {"hist", "barplot", "boxplot", "acf", "pacf", "ccf", "qqnorm", "heatmap", "corrplot"}
_TOLD_NOT_TO = re.compile(r"\bplot(\.it)? *= *F(ALSE)?\b")
_STARTS = {"pairs", "image", "contour", "persp", "curve", "pie", "dotchart", "stripchart", "stars"}
_STARTS |= {"ggsave", "grid.arrange", "filled.contour", *_WITH_VALUES}
_PLOT = re.compile(r"(?i)plot(\.\w+)?$|^plot")
_LAYERS = {"lines", "points", "abline", "text", "arrows", "segments", "polygon", "rect", "legend"}
_LAYERS |= {"axis", "rug", "qqline", "matlines", "mtext", "title"}
_OBJECT = re.compile(r"an R (gg|trellis|patchwork|plotly|gtable|htmlwidget)")
_WIDGET = re.compile(r"an R (plotly|htmlwidget)")


def widgets(trace: Trace) -> Iterator[Observation]:
    """Yield the statements that draw in a browser, where no graphics device sees them."""
    for statement in drawing_statements(trace):
        values = (statement.value, *(trace[at].value for at in trace[statement.index].reads))
        if any(isinstance(own, Opaque) and _WIDGET.match(own.description) for own in values):
            yield statement


def drawing_statements(trace: Trace) -> Iterator[Observation]:
    """One observation for each statement that starts a figure, reading its later layers too."""
    read = {at for step in trace.observations for at in step.reads}
    statements: dict[object, Observation] = {}
    last = None
    for step in trace.observations:
        if step.syntax.is_python or step.role is Role.FUNCTION or step.kind is Kind.SHOWN:
            continue
        if _starts_figure(step, step.index in read, trace):
            last = step.site
            statements.setdefault(last, replace(step, name=step.syntax.text or step.name, reads=()))
        elif last is None or _LAYERS.isdisjoint(step.syntax.calls) or step.kind is not Kind.STEP:
            continue
        statements[last] = replace(statements[last], reads=(*statements[last].reads, step.index))
    return iter(statements.values())


def _starts_figure(step: Observation, is_read: bool, trace: Trace) -> bool:
    calls = step.syntax.calls
    if _TOLD_NOT_TO.search(step.syntax.text) and "plot" not in calls:
        return False
    if calls & _WITH_VALUES or "plot" in calls:
        return True
    if step.kind is not Kind.STEP or is_read or step.role not in (Role.VALUE, Role.EFFECT):
        return False
    values = (step.value, *(trace[at].value for at in step.reads if calls <= {"print"}))
    is_object = any(isinstance(v, Opaque) and _OBJECT.match(v.description) for v in values)
    return is_object or any(call in _STARTS or _PLOT.search(call) for call in calls)
