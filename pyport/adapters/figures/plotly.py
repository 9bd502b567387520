"""plotly's figures. A browser computes their bins and boxes, so those are computed here instead."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pyport.adapters.figures import shapes
from pyport.adapters.figures.scales import Scale, Stacks
from pyport.adapters.figures.shapes import layer
from pyport.comparison.figures.estimates import box_of
from pyport.comparison.figures.model import Layer, Mark, Panel

_STEPS = {"hv": "after", "vh": "before", "hvh": "midway"}
# With fewer points than this and no mode, plotly draws both lines and markers.
_FEW_POINTS = 20


@dataclass
class _Plot:
    """The traces on one pair of axes."""

    layout: Any
    scales: tuple[Scale, Scale]
    layers: list[Layer] = field(default_factory=list)
    stacks: Stacks = field(default_factory=Stacks)
    last: np.ndarray | None = None  # the heights of the line before, to which one may be filled

    def along(self, trace: Any, is_flipped: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """A trace's x and y as numbers, swapped if flipped. A missing one counts from 0."""
        x, y = (
            np.arange(len(trace.x if trace.y is None else trace.y), dtype=float)
            if own is None
            else scale.numbers(own)
            for own, scale in zip((trace.x, trace.y), self.scales, strict=True)
        )
        return (y, x) if is_flipped else (x, y)


def panels_of(figure: Any) -> list[Panel]:
    layout, plots = figure.layout, dict[tuple[str, str], _Plot]()
    for trace in (trace for trace in figure.data if trace.visible in (None, True)):
        names = (getattr(trace, "xaxis", None) or "x", getattr(trace, "yaxis", None) or "y")
        if names not in plots:
            plots[names] = _Plot(layout, (_scale(layout, names[0]), _scale(layout, names[1])))
        reader = _TRACES.get(trace.type)
        found = reader(trace, plots[names]) if reader else [shapes.unread(trace.type)]
        name = trace.name or ""
        plots[names].layers += [
            replace(own, group=name, look=name) if reader else own for own in found
        ]
    panels = []
    for names, plot in plots.items():
        drawn = [own for shape in layout.shapes for own in _shape(shape, names, plot)]
        title = _heading(layout, names) if len(plots) > 1 else layout.title.text
        axes = [scale.axis() for scale in plot.scales]
        panels.append(shapes.panel(plot.layers + drawn, axes, title=title or ""))
    return panels


def _axis(layout: Any, name: str) -> Any:
    return layout[f"{name[0]}axis{name[1:]}"]


def _scale(layout: Any, name: str) -> Scale:
    axis = _axis(layout, name)
    order = () if axis.categoryarray is None else axis.categoryarray
    kind = axis.type if axis.type not in (None, "-") else ""
    return Scale(kind, axis.title.text or "", axis.autorange == "reversed", [*map(str, order)])


def _heading(layout: Any, names: tuple[str, str]) -> str:
    """A facet's title, from the annotations over the middle of its panel or beside its row."""
    (left, right), (bottom, top) = (_axis(layout, name).domain or (0, 1) for name in names)
    return ", ".join(
        note.text
        for note in layout.annotations
        if note.xref == note.yref == "paper"
        and (
            np.isclose(note.y, (bottom + top) / 2)
            if note.textangle
            else np.isclose(note.x, (left + right) / 2)
            and (np.isclose(note.y, top) or any(n.textangle for n in layout.annotations))
        )
    )


def _shape(shape: Any, names: tuple[str, str], plot: _Plot) -> list[Layer]:
    references = shape.xref or "x", shape.yref or "y"
    if any(
        own.split()[0] not in (name, "paper") for own, name in zip(references, names, strict=True)
    ):
        return []
    (x0, x1), (y0, y1) = (
        scale.numbers(ends) if own == name else (-np.inf, np.inf)
        for own, name, scale, ends in zip(
            references,
            names,
            plot.scales,
            ((shape.x0, shape.x1), (shape.y0, shape.y1)),
            strict=True,
        )
    )
    if shape.type == "rect":
        return [layer(Mark.SPAN, left=x0, right=x1, low=y0, high=y1)]
    if shape.type != "line":
        return [shapes.unread(shape.type)]
    if np.isinf(x0) or np.isinf(y0):
        return [layer(Mark.RULE, bool(np.isinf(y0)), y=x0 if np.isinf(y0) else y0)]
    return shapes.line(np.array([x0, x1]), np.array([y0, y1]))


def _errors(trace: Any, x: np.ndarray, y: np.ndarray) -> list[Layer]:
    found = []
    for is_flipped, (errors, at, middle) in enumerate(
        ((trace.error_y, x, y), (trace.error_x, y, x))
    ):
        if errors.array is not None:
            above = np.asarray(errors.array, float)
            below = above if errors.arrayminus is None else np.asarray(errors.arrayminus, float)
            found.append(
                layer(
                    Mark.INTERVAL, bool(is_flipped), x=at, low=middle - below, high=middle + above
                )
            )
    return found


def _scatter(trace: Any, plot: _Plot) -> list[Layer]:
    x, y = plot.along(trace)
    mode = trace.mode or ("lines+markers" if x.size < _FEW_POINTS else "lines")
    found, before, plot.last = _errors(trace, x, y), plot.last, y
    if getattr(trace, "stackgroup", None):
        bases = plot.stacks.bases(x, y)
        return [shapes.ribbon(x, bases, bases + y)]
    if trace.fill == "toself":
        return [shapes.polygon(x, y)]
    if trace.fill in ("tozeroy", "tonexty"):
        is_over_line = trace.fill == "tonexty" and before is not None
        found.append(
            shapes.ribbon(x, before if is_over_line and before is not None else np.zeros(x.size), y)
        )
    if "lines" in mode:
        rises = _STEPS.get(trace.line.shape)
        found += shapes.line(*(shapes.steps(x, y, rises) if rises else (x, y)))
    return found + [layer(Mark.POINT, x=x, y=y)] * ("markers" in mode)


def _stacked(plot: _Plot, x: np.ndarray, y: np.ndarray, is_flipped: bool) -> Layer:
    """A trace's bars. Those in one place are stacked, whatever the layout's bar mode."""
    stacks = plot.stacks if plot.layout.barmode in ("stack", "relative") else Stacks()
    bases = stacks.bases(x, y)
    return layer(Mark.BAR, is_flipped, x=x, base=bases, y=bases + y)


def _bars(trace: Any, plot: _Plot) -> list[Layer]:
    if plot.layout.barnorm or trace.base is not None:
        return [shapes.unread("bars")]
    is_flipped = trace.orientation == "h"
    return [
        _stacked(plot, *plot.along(trace, is_flipped), is_flipped),
        *_errors(trace, *plot.along(trace)),
    ]


def _histogram(trace: Any, plot: _Plot) -> list[Layer]:
    is_flipped = trace.orientation == "h" or trace.x is None
    values, weights = (trace.y, trace.x) if is_flipped else (trace.x, trace.y)
    places, summary = plot.scales[is_flipped].numbers(values), trace.histfunc or "count"
    is_category = plot.scales[is_flipped].kind == "category"
    if (
        trace.cumulative.enabled
        or plot.layout.barnorm
        or (trace.histnorm if is_category else summary != "count")
    ):
        return [shapes.unread("histogram")]
    if is_category:
        own = pd.Series(places if summary == "count" else np.asarray(weights, float))
        totals = own.groupby(places).agg({"avg": "mean"}.get(summary, summary))
        return [_stacked(plot, totals.index.to_numpy(float), totals.to_numpy(float), is_flipped)]
    bins, places = trace.ybins if is_flipped else trace.xbins, places[np.isfinite(places)]
    edges, choices = np.histogram_bin_edges(places), dict[str, float]()
    if bins.size:
        start = places.min() if bins.start is None else bins.start
        edges = np.arange(start, (bins.end or places.max()) + bins.size, bins.size)
        choices = {"width": bins.size} if bins.start is None else {"edges": 1}
    elif count := trace.nbinsy if is_flipped else trace.nbinsx:
        edges, choices = np.histogram_bin_edges(places, count), {"bins": count}
    counts, norm = np.histogram(places, edges)[0], trace.histnorm or ""
    heights = counts / (counts.sum() if norm.startswith(("percent", "probability")) else 1)
    heights = (
        heights * (100 if norm == "percent" else 1) / (np.diff(edges) if "density" in norm else 1)
    )
    return [shapes.histogram(edges, heights, places, is_flipped, **choices)]


def _samples(trace: Any, plot: _Plot) -> tuple[bool, Layer]:
    """Whether a trace of boxes or violins lies flat, and its values as points."""
    is_flipped = trace.orientation == "h" or trace.y is None
    places, values = (trace.y, trace.x) if is_flipped else (trace.x, trace.y)
    places = [trace.name or ""] * len(values) if places is None else places
    numbers = plot.scales[is_flipped].numbers(places), plot.scales[not is_flipped].numbers(values)
    return is_flipped, layer(Mark.POINT, is_flipped, x=numbers[0], y=numbers[1])


def _boxes(trace: Any, plot: _Plot) -> list[Layer]:
    _, points = _samples(trace, plot)
    found = [points] * (trace.boxpoints == "all")
    for _, own in shapes.split(points, points.columns["x"]):
        box, outliers = box_of(own, 0 if trace.boxpoints is False else 1.5)
        found += [box, outliers]
    return found


def _violins(trace: Any, plot: _Plot) -> list[Layer]:
    is_flipped, points = _samples(trace, plot)
    return [shapes.density(points.columns["y"], not is_flipped, points.columns["x"])]


def _tiles(trace: Any, plot: _Plot) -> list[Layer]:
    values = np.asarray(trace.z, float)
    x, y = (
        np.arange(count) if own is None else scale.numbers(own)
        for own, scale, count in zip(
            (trace.x, trace.y), plot.scales, (values.shape[-1], len(values)), strict=True
        )
    )
    x, y = np.meshgrid(x, y) if values.ndim == 2 else (x, y)
    return [layer(Mark.TILE, x=x.ravel(), y=y.ravel(), value=values.ravel())]


_TRACES: dict[str, Callable[[Any, _Plot], list[Layer]]] = {
    "scatter": _scatter,
    "scattergl": _scatter,
    "bar": _bars,
    "histogram": _histogram,
    "box": _boxes,
    "violin": _violins,
    "heatmap": _tiles,
}
