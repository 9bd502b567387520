"""R's base graphics, from the calls of its drawing functions that runtime/r/graphics.R has kept."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyport.adapters.figures import shapes
from pyport.adapters.figures.shapes import layer
from pyport.comparison.figures.model import Axis, Layer, Mark, Panel, joined

Call = Mapping[str, Any]
_SECONDS_IN_DAY = 86400


def panel_of(calls: Sequence[Call]) -> Panel | None:
    """The panel drawn by the calls after one `plot.new()`. None for a mere title or legend."""
    window = next((call for call in calls if call["op"] in ("window", "tree")), None)
    if window is None:
        # A surface sets up its own coordinates.
        unread = (call for call in calls if call["op"] == "unread")
        marks = tuple(replace(shapes.unread(own["what"]), step=own["step"]) for own in unread)
        return Panel(marks) if marks else None
    axes = [_axis(calls, window, at) for at in (0, 1)]
    legend = [entry for call in calls if call["op"] == "legend" for entry in _entries(call)]
    layers = [
        replace(drawn, step=call["step"], group=drawn.group or _named(drawn, call, legend))
        for call in calls
        if call["op"] in _READERS
        for drawn in _READERS[call["op"]](call, axes)
    ]
    if not layers and any(call["op"] == "text" for call in calls):
        layers = [replace(shapes.unread("text"), step=window["step"])]
    for at, axis in enumerate(axes):
        placed = [
            o.columns["x"] for o in layers if o.mark in (Mark.BAR, Mark.BOX) and o.is_flipped == at
        ]
        if placed:
            labels = axis.labels or shapes.numbered(joined(placed))
            axes[at] = replace(axis, labels=labels, is_discrete=True)
        if any(c["op"] == "axis" and c["along"] == at and c["unit"] == "seconds" for c in calls):
            layers = [_in_days(own, at) for own in layers]
            axes[at] = replace(axis, limits=(*(end / _SECONDS_IN_DAY for end in axis.limits),))  # type: ignore[arg-type]
    if window["op"] == "tree":
        leaves = dict(zip(window["places"].tolist(), window["labels"], strict=False))
        axes[0] = replace(axes[0], labels=leaves)
    title = " ".join(call["main"] for call in calls if call["op"] == "title").strip()
    is_ready_made = window["op"] != "tree" and any(call["is_ready_made"] for call in calls)
    frame = tuple(window["frame"].tolist())
    found = shapes.panel(layers, axes, title=title, is_ready_made=is_ready_made, frame=frame)
    return found if layers else None


def _axis(calls: Sequence[Call], window: Call, at: int) -> Axis:
    drawn = [call for call in calls if call["op"] == "axis" and call["along"] == at]
    labels = {
        place: label
        for call in drawn
        if not call["unit"] and len(call["at"]) == len(call["labels"])
        for place, label in zip(call["at"].tolist(), call["labels"], strict=True)
    }
    low, high = window["limits"][2 * at : 2 * at + 2].tolist()
    titles = (call[("xlab", "ylab")[at]] for call in calls if call["op"] == "title")
    return Axis(
        "log" if window["log"][at] else "linear",
        labels,
        is_time=any(call["unit"] for call in drawn),
        limits=(low, high),
        title=" ".join(titles).strip(),
    )


def _in_days(own: Layer, at: int) -> Layer:
    names = own.on_axis(at)
    return replace(
        own, columns={k: v / _SECONDS_IN_DAY if k in names else v for k, v in own.columns.items()}
    )


def _entries(legend: Call) -> list[dict[str, str]]:
    parts = [name for name in ("labels", "colours", "lty", "pch") if len(legend[name])]
    count = len(legend["labels"])
    return [{name: legend[name][at % len(legend[name])] for name in parts} for at in range(count)]


def _named(drawn: Layer, call: Call, legend: list[dict[str, str]]) -> str:
    """A layer's name in the legend, found by colour, and then by line type or symbol."""
    entries = [entry for entry in legend if entry.get("colours") == drawn.look]
    if len(entries) > 1:
        style = "lty" if drawn.mark is Mark.LINE else "pch"
        entries = [entry for entry in entries if [entry.get(style)] == [*call.get(style, ())]]
    return entries[0]["labels"] if len(entries) == 1 else ""


def _by_colour(whole: Layer, call: Call) -> list[Layer]:
    looks = call["colours"]
    if not 0 < len(looks) <= shapes.MOST_LOOKS:
        return [whole]
    codes = np.resize(call["colour_of"], len(whole)) if len(looks) > 1 else np.ones(1)
    return [replace(own, look=looks[int(code) - 1]) for code, own in shapes.split(whole, codes)]


def _in_one_colour(layers: list[Layer], call: Call) -> list[Layer]:
    return [replace(own, look=next(iter(call["colours"]), "")) for own in layers]


def _xy(call: Call, _: Sequence[Axis]) -> list[Layer]:
    x, y, kind = call["x"], call["y"], call["type"]
    found = []
    if kind in ("s", "S"):
        drawn = ~(np.isnan(x) | np.isnan(y))
        found = shapes.line(*shapes.steps(x[drawn], y[drawn], "after" if kind == "s" else "before"))
    elif kind in ("l", "b", "o", "c"):
        found = shapes.line(x, y)
    elif kind == "h":
        found = shapes.segments(x, np.zeros(1), x, y)
    points = layer(Mark.POINT, x=x, y=y)
    points = replace(points, choices={"quantiles": 1} if call["role"] == "quantiles" else {})
    choices: dict[str, Any] = {"method": "survival", "default": 1} if call["role"] == "band" else {}
    found = [replace(own, choices=choices) for own in _in_one_colour(found, call)]
    return found + _by_colour(points, call) * (kind in ("p", "b", "o"))


def _straight(call: Call, axes: Sequence[Axis]) -> list[Layer]:
    rules = [layer(Mark.RULE, bool(at), y=call[name]) for at, name in enumerate("hv")]
    sloping = [shapes.straight(call["line"][0], call["line"][1], axes)] if len(call["line"]) else []
    return _in_one_colour([*(own for own in rules if len(own)), *sloping], call)


def _bars(call: Call, axes: Sequence[Axis]) -> list[Layer]:
    is_flipped = bool(call["is_flipped"])
    left, base, right, end = (call["ends"][at] for at in ((1, 0, 3, 2) if is_flipped else range(4)))
    if axes[not is_flipped].scale == "log":
        base = np.where(base == base.min(), 0, base)  # a bar can only start near 0 there
    return _by_colour(layer(Mark.BAR, is_flipped, x=(left + right) / 2, base=base, y=end), call)


def _histogram(call: Call, _: Sequence[Axis]) -> list[Layer]:
    breaks = call.get("breaks", ())
    choices = {"edges": 1} if len(breaks) > 1 else {"about": breaks[0]} if len(breaks) else {}
    bins = shapes.histogram(call["edges"], call["heights"], call.get("values"), **choices)
    return _in_one_colour([bins], call)


def _boxes(call: Call, _: Sequence[Axis]) -> list[Layer]:
    is_flipped, found = bool(call["is_flipped"]), []
    whole = shapes.boxes(call["at"], call["numbers"], is_flipped)
    for at, values in enumerate(call["values"] or [None] * len(whole)):
        choices = {"reach": call["reach"], "outliers": call["has_outliers"]}
        given = None if values is None else {"y": values}
        box = replace(whole.taken(np.array([at])), given=given, choices=choices)
        found += [box] * bool(np.isfinite(box.columns["y"][0]))
    places = call["at"][call["box_of"].astype(int) - 1]
    outliers = layer(Mark.OUTLIER, is_flipped, x=places, y=call["outliers"])
    return found + [outliers] * bool(call["has_outliers"])


def _density(call: Call, _: Sequence[Axis]) -> list[Layer]:
    choices = {name: call[name] for name in ("adjust", "bandwidth") if name in call}
    return _in_one_colour([shapes.density(call["values"], area="each", **choices)], call)


def _segments(call: Call, _: Sequence[Axis]) -> list[Layer]:
    choices = {"arrow": 1} if call["is_arrow"] else {}
    return [replace(own, choices=choices) for own in shapes.segments(*call["ends"])]


def _tiles(call: Call, _: Sequence[Axis]) -> list[Layer]:
    x, y = np.meshgrid(*((edges[1:] + edges[:-1]) / 2 for edges in (call["x"], call["y"])))
    return [layer(Mark.TILE, x=x.ravel(), y=y.ravel(), value=call["z"])]


def _tree(call: Call, _: Sequence[Axis]) -> list[Layer]:
    """In hclust's `merge`, a branch is a leaf's number with a minus, or else an earlier join's."""
    merge, heights = call["merge"].astype(int).reshape(2, -1).T, call["heights"]
    branches = np.where(merge < 0, 0, heights[merge.clip(1) - 1])
    return [shapes.joins(heights, branches, call["places"][np.abs(merge) - 1], False)]


_READERS: dict[str, Callable[[Call, Sequence[Axis]], list[Layer]]] = {
    "xy": _xy,
    "straight": _straight,
    "bars": _bars,
    "histogram": _histogram,
    "boxes": _boxes,
    "density": _density,
    "tiles": _tiles,
    "tree": _tree,
    "segments": _segments,
    "rectangles": lambda call, axes: [shapes.rectangles(axes, *call["ends"])],
    "polygon": lambda call, _: _in_one_colour([shapes.polygon(call["x"], call["y"])], call),
    "unread": lambda call, _: [shapes.unread(call["what"])],
}
