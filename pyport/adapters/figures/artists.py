"""matplotlib's artists and axes, in which seaborn, pandas and many others draw."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib import collections, colors, container, image, lines, patches, ticker

from pyport.adapters.figures import shapes
from pyport.adapters.figures.shapes import layer
from pyport.comparison.figures.model import Axis, Layer, Mark, Panel

_MARKS = lines.Line2D, patches.Patch, collections.Collection, image.AxesImage
_ARROWS = patches.FancyArrowPatch, patches.FancyArrow
_NONE = ("None", "none", "", " ", None)
_PLACED = (Mark.BAR, Mark.BOX)


@dataclass(eq=False)
class Drawn:
    """An artist, with what was learned of it as it was made.

    `layers` stand in its place, where the call that made it says more than its shape does. `finish`
    is applied to each layer.
    """

    artist: Any
    step: int
    is_ready_made: bool = False
    layers: list[Layer] | None = None
    finish: list[Callable[[Layer], Layer]] = field(default_factory=list)


def is_mark(artist: Any) -> bool:
    return isinstance(artist, _MARKS) and not isinstance(artist, _ARROWS)


def panel_of(axes: Any, drawn: Sequence[Drawn], steps: dict[str, int]) -> Panel:
    """Read one axes as a panel. `steps` are the statements that set "x", "y" and "legend"."""
    both = [_axis(axes, name, steps.get(name, -1)) for name in "xy"]
    legend, layers = _Legend(axes), []
    for own, found in _read(axes, drawn, both):
        for finish in own.finish:
            found = finish(found)
        look = found.look or colour_of(own.artist)
        group = found.group or legend.name(own.artist, look)
        layers.append(replace(found, look=look, group=group, step=own.step))
    for at, name in enumerate("xy"):
        placed = (own for own in layers if own.mark in _PLACED and own.is_flipped == at)
        if both[at].labels and (any(placed) or any(own.mark is Mark.TILE for own in layers)):
            both[at] = replace(both[at], is_discrete=True)
        if in_days := _periods_in_days(getattr(axes, f"{name}axis")):
            layers = [_converted(own, at, in_days) for own in layers]
            low, high = in_days(np.array(both[at].limits)).tolist()
            both[at] = replace(both[at], limits=(low, high))
    return shapes.panel(
        layers,
        both,
        title=" ".join(filter(None, map(axes.get_title, ("center", "left", "right")))),
        is_ready_made=any(own.is_ready_made for own in drawn),
        legend_step=steps.get("legend", -1),
    )


def _converter(axis: Any) -> str:
    return type(axis.get_converter() if hasattr(axis, "get_converter") else axis.converter).__name__


def _axis(axes: Any, name: str, step: int) -> Axis:
    axis = getattr(axes, f"{name}axis")
    formatter, converter = axis.get_major_formatter(), _converter(axis)
    is_time = any(word in converter for word in ("Date", "Period"))
    is_category = "Category" in converter
    places: Sequence[float] = ()
    if "Category" in type(formatter).__name__:
        places = [*axis.units._mapping.values()]
    elif isinstance(formatter, ticker.FixedFormatter | ticker.FuncFormatter) and not is_time:
        places = getattr(axis.get_major_locator(), "locs", ())
    labels = (
        {
            float(at): str(text)
            for at, text in zip(places, formatter.format_ticks(places), strict=True)
        }
        if len(places)
        else {}
    )
    low, high = map(float, axis.get_view_interval())
    return Axis(
        axis.get_scale(),
        {at: text for at, text in labels.items() if text} or labels,
        is_discrete=is_category and bool(labels),
        is_time=is_time,
        limits=(low, high),
        title=axis.get_label_text(),
        step=step,
    )


def _periods_in_days(axis: Any) -> Callable[[np.ndarray], np.ndarray] | None:
    """A converter to days for an axis on which pandas draws period numbers, or else None."""
    if "Period" not in _converter(axis):
        return None
    import pandas as pd

    frequency = getattr(axis, "freq", None) or axis.axes.freq

    def in_days(ordinals: np.ndarray) -> np.ndarray:
        known = np.isfinite(ordinals)
        periods = pd.PeriodIndex.from_ordinals(ordinals[known].astype(int), freq=frequency)
        days = np.array(ordinals)
        days[known] = periods.start_time.to_numpy("datetime64[s]").astype(float) / 86400
        return days

    return in_days


def _converted(own: Layer, at: int, convert: Callable[[np.ndarray], np.ndarray]) -> Layer:
    names = own.on_axis(at)
    columns = {name: convert(v) if name in names else v for name, v in own.columns.items()}
    return replace(own, columns=columns)


def _read(axes: Any, drawn: Sequence[Drawn], both: list[Axis]) -> Iterator[tuple[Drawn, Layer]]:
    """Yield each artist's layers. Bars group by container and colour, and caps are dropped."""
    left = {id(own.artist): own for own in drawn}
    for holder in axes.containers:
        if isinstance(holder, container.ErrorbarContainer):
            for cap in holder.lines[1]:
                left.pop(id(cap), None)
        elif isinstance(holder, container.BarContainer):
            by_look: dict[str, list[Drawn]] = {}
            for bar in (b for b in holder if id(b) in left and left[id(b)].layers is None):
                by_look.setdefault(colour_of(bar), []).append(left.pop(id(bar)))
            for bars in by_look.values():
                yield (
                    bars[0],
                    _bars([own.artist for own in bars], holder.orientation == "horizontal"),
                )
    for own in left.values():
        if axes.name != "rectilinear":
            yield own, shapes.unread(f"marks in {axes.name} axes")
        else:
            found = _layers(own.artist, axes, both) if own.layers is None else own.layers
            yield from ((own, each) for each in found)


def _bars(bars: list[Any], is_flipped: bool) -> Layer:
    x, y, width, height = np.array(
        [(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in bars], float
    ).T
    if is_flipped:
        x, y, width, height = y, x, height, width
    # Half a width taken off and put back leaves noise, which would part the bars of one stack.
    return layer(Mark.BAR, is_flipped, x=(x + width / 2).round(10), base=y, y=y + height)


def _layers(artist: Any, axes: Any, both: list[Axis]) -> list[Layer]:
    if isinstance(artist, lines.Line2D):
        return _line(artist, axes, both)
    if isinstance(artist, collections.PathCollection):
        return _points(artist)
    if isinstance(artist, collections.QuadMesh | image.AxesImage):
        return [_tiles(artist)]
    transform = (
        artist.get_data_transform() if isinstance(artist, patches.Patch) else artist.get_transform()
    )
    # Before matplotlib 3.11, it has only the misspelled name.
    branches = getattr(transform, "contains_branch_separately", None)
    in_data = (branches or transform.contains_branch_seperately)(axes.transData)
    if isinstance(artist, collections.LineCollection):
        return _segments(artist, in_data)
    if isinstance(artist, patches.StepPatch):
        heights, edges, _ = artist.get_data()
        return [shapes.histogram(edges, heights, None, artist.orientation == "horizontal", edges=1)]
    if isinstance(artist, patches.Rectangle | patches.Polygon):
        corners = artist.get_patch_transform().transform(artist.get_path().vertices)
        if isinstance(artist, patches.Polygon) and all(in_data):
            return [shapes.polygon(*corners.T)]
        low, high = np.where(
            in_data, [corners.min(axis=0), corners.max(axis=0)], [[-np.inf], [np.inf]]
        )
        # seaborn makes its legend from rectangles of no size.
        return [shapes.rectangles(both, *low, *high)] * bool(any(in_data) and (low < high).any())
    if isinstance(artist, collections.PolyCollection) and np.size(artist.get_offsets()) == 2:
        outlines = (np.asarray(path.vertices) for path in artist.get_paths())
        return [_ribbon(corners) for corners in outlines if len(corners)]
    return [shapes.unread(type(artist).__name__)]


def _line(line: Any, axes: Any, both: list[Axis]) -> list[Layer]:
    if isinstance(line, lines.AxLine):
        ends = (line.get_transform() - axes.transData).transform([(0, 0), (1, 1)])
        return [layer(Mark.LINE, x=ends[:, 0], y=ends[:, 1])]
    x, y = np.array(line.get_xydata(), float).T
    for at, along in enumerate((axes.get_yaxis_transform, axes.get_xaxis_transform)):
        if x.size and line.get_transform() is along():
            return [layer(Mark.RULE, bool(at), y=(y, x)[at][0])]
    if not (x.size and line.get_transform() == axes.transData):
        return []
    found = [layer(Mark.POINT, x=x, y=y)] * (line.get_marker() not in _NONE)
    if line.get_linestyle() not in _NONE and line.get_linewidth():
        found += shapes.line(*np.array(line.get_path().vertices, float).T)
    return found


def _points(points: Any) -> list[Layer]:
    x, y = np.ma.filled(np.ma.asarray(points.get_offsets(), float), np.nan).T
    whole, values = layer(Mark.POINT, x=x, y=y), points.get_array()
    shades = points.get_facecolor() if len(points.get_facecolor()) else points.get_edgecolor()
    if values is not None and np.unique(values[:1000]).size <= shapes.MOST_LOOKS:
        shades = points.to_rgba(values)
    elif values is not None:
        return [replace(whole, look="gradient")]
    if len(shades) != len(whole) or not len(whole):
        return [whole]
    codes = np.round(shades[:, :3] * 255).astype(int) @ [1 << 16, 1 << 8, 1]
    if np.unique(codes).size > shapes.MOST_LOOKS:
        return [whole]
    return [replace(own, look=f"#{code:06x}") for code, own in shapes.split(whole, codes)]


def _segments(strokes: Any, in_data: Sequence[bool]) -> list[Layer]:
    paths = [path.vertices for path in strokes.get_paths() if len(path.vertices) > 1]
    if not (paths and all(in_data)):
        return []  # a rug
    if all(len(path) == 2 for path in paths):
        return shapes.segments(*np.reshape(paths, (-1, 4)).T)
    return [own for path in paths for own in shapes.line(*path.T)]


def _ribbon(corners: np.ndarray) -> Layer:
    """A ribbon from `fill_between`'s outline, less the corners it adds at the ends and to close."""
    count = (len(corners) - 3) // 2
    edges = np.concatenate([corners[1 : count + 1], corners[count + 2 : 2 * count + 2]])
    return shapes.polygon(*edges.T)


def _tiles(artist: Any) -> Layer:
    values: np.ndarray = np.ma.filled(np.ma.asarray(artist.get_array(), float), np.nan)
    if isinstance(artist, collections.QuadMesh):
        corners = np.asarray(artist.get_coordinates())
        x, y = np.moveaxis((corners[1:, 1:] + corners[:-1, :-1]) / 2, -1, 0)
    else:
        left, right, bottom, top = artist.get_extent()
        ends = (left, right), (top, bottom) if artist.origin == "upper" else (bottom, top)
        edges = (
            np.linspace(*own, count + 1)
            for own, count in zip(ends, values.shape[1::-1], strict=True)
        )
        x, y = np.meshgrid(*((own[1:] + own[:-1]) / 2 for own in edges))
    if values.size != x.size:
        return shapes.unread("image")
    return layer(Mark.TILE, x=x.ravel(), y=y.ravel(), value=values.ravel())


def colour_of(artist: Any) -> str:
    """An artist's colour in hex, without its transparency."""
    if isinstance(artist, lines.Line2D):
        is_bare = artist.get_linestyle() in _NONE and artist.get_markerfacecolor() not in _NONE
        shade = artist.get_markerfacecolor() if is_bare else artist.get_color()
    elif hasattr(artist, "get_facecolor"):
        faces, edges = (
            np.reshape(own, (-1, 4)) for own in (artist.get_facecolor(), artist.get_edgecolor())
        )
        shade = next((own[0] for own in (faces, edges) if len(own) and own[0, 3]), "black")
    else:
        return ""
    return str(colors.to_hex(shade))


class _Legend:
    """The legend's name for each colour, which may differ from the artists' own labels."""

    def __init__(self, axes: Any) -> None:
        figure = axes.get_figure()
        others = [*figure.legends, *(own.get_legend() for own in figure.axes)]
        legends = [axes.get_legend()] if axes.get_legend() else filter(None, others)
        self._entries = [
            (text.get_text(), colour_of(handle), _style(handle))
            for legend in legends
            for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=False)
            if handle is not None and handle.get_visible()
        ]

    def name(self, artist: Any, look: str) -> str:
        entries = [entry for entry in self._entries if entry[1] == look]
        for chosen in (
            entries,
            [entry for entry in entries if entry[0] == artist.get_label()],
            [entry for entry in entries if entry[2] == _style(artist)],
        ):
            if len(names := {entry[0] for entry in chosen}) == 1:
                return str(names.pop())
        return ""


def _style(artist: Any) -> object:
    if isinstance(artist, lines.Line2D):
        return artist.get_linestyle(), artist.get_marker()
    return artist.get_hatch() if isinstance(artist, patches.Patch) else None
