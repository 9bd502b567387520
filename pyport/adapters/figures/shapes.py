"""From the lines, segments and polygons that libraries draw, to the marks they stand for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyport.comparison.figures.model import Axis, Layer, Mark, Panel, joined

# More colours than these in one layer are a gradient, and no groups.
MOST_LOOKS = 12
# Each sloping segment is compared as a line of its own.
_MOST_SEGMENTS = 2000
_SINGLE = (Mark.BAR, Mark.BOX, Mark.LINE, Mark.TILE)


def layer(mark: Mark, is_flipped: bool = False, **columns: Any) -> Layer:
    """Make a layer from columns, recycling any that has a single value."""
    arrays = np.broadcast_arrays(
        *(np.atleast_1d(np.asarray(own, float)) for own in columns.values())
    )
    return Layer(mark, dict(zip(columns, arrays, strict=True)), is_flipped)


def joins(heights: np.ndarray, branches: np.ndarray, places: np.ndarray, is_flipped: bool) -> Layer:
    """A dendrogram's joins, each with a row of its branches' heights (0 at a leaf) and places."""
    whole = layer(Mark.JOIN, is_flipped, y=heights, low=branches.min(1), high=branches.max(1))
    is_leaf = branches == 0
    leaves = {"x": places[is_leaf], "y": np.repeat(heights, is_leaf.sum(axis=1))}
    return replace(whole, given=leaves, look="tree")


def unread(what: str) -> Layer:
    return Layer(Mark.UNREAD, group=what)


def split(whole: Layer, codes: np.ndarray) -> Iterator[tuple[Any, Layer]]:
    """A layer for each distinct code, with its rows in their order."""
    if not codes.size or (codes == codes[0]).all():
        yield from ((code, whole) for code in codes[:1].tolist())
        return
    order = np.argsort(codes, kind="stable")
    distinct, starts = np.unique(codes[order], return_index=True)
    for code, rows in zip(distinct.tolist(), np.split(order, starts[1:]), strict=True):
        yield code, whole.taken(rows)


def line(x: np.ndarray, y: np.ndarray) -> list[Layer]:
    """A line's layers. If gaps cut it into pairs of points, they are segments, as of error bars."""
    drawn = np.flatnonzero(~(np.isnan(x) | np.isnan(y)))
    starts, ends = drawn[::2], drawn[1::2]
    is_paired = drawn.size % 2 == 0 and (ends == starts + 1).all()
    if is_paired and (starts[1:] > ends[:-1] + 1).all():
        return segments(x[starts], y[starts], x[ends], y[ends])
    return [layer(Mark.LINE, x=x, y=y)] * (drawn.size > 1)


def steps(x: np.ndarray, y: np.ndarray, rises: str) -> tuple[np.ndarray, np.ndarray]:
    """The corners of a staircase that rises "after" each point, "before" it, or "midway"."""
    if rises == "midway":
        return np.concatenate([x[:1], np.repeat((x[1:] + x[:-1]) / 2, 2), x[-1:]]), np.repeat(y, 2)
    x, y = np.repeat(x, 2), np.repeat(y, 2)
    return (x[1:], y[:-1]) if rises == "after" else (x[:-1], y[1:])


def segments(*ends: np.ndarray) -> list[Layer]:
    """Layers for segments from x0, y0, x1 and y1. Upright and level ones are error bars."""
    table = np.array(np.broadcast_arrays(*ends), float)
    x0, y0, x1, y1 = table[:, ~np.isnan(table).any(axis=0)]
    is_upright, is_level = (x0 == x1) & (y0 != y1), (y0 == y1) & (x0 != x1)
    found = [
        layer(Mark.INTERVAL, is_flipped, x=at, low=np.minimum(a, b), high=np.maximum(a, b)).taken(
            own
        )
        for is_flipped, own, at, a, b in (
            (False, is_upright, x0, y0, y1),
            (True, is_level, y0, x0, x1),
        )
        if own.any()
    ]
    sloping = np.flatnonzero((x0 != x1) & (y0 != y1))
    if sloping.size > _MOST_SEGMENTS:
        return [*found, unread("segments")]
    return found + [layer(Mark.LINE, x=[x0[at], x1[at]], y=[y0[at], y1[at]]) for at in sloping]


def polygon(x: np.ndarray, y: np.ndarray) -> Layer:
    """A ribbon, if a polygon goes out and back or has a level base. Otherwise an unread layer."""
    if x.size > 2 and x.size % 2 and (x[0], y[0]) == (x[-1], y[-1]):
        x, y = x[:-1], y[:-1]
    half = x.size // 2
    for is_flipped, (along, across) in enumerate(((x, y), (y, x))):
        if x.size > 2 and np.array_equal(along[:half], along[: half - 1 : -1]):
            return ribbon(along[:half], across[:half], across[: half - 1 : -1], bool(is_flipped))
    if x.size > 3 and y[0] == y[-1] and (x[0], x[-1]) == (x[1], x[-2]):
        return ribbon(x[1:-1], np.full(x.size - 2, y[0]), y[1:-1])
    return unread("polygon")


def ribbon(x: np.ndarray, first: np.ndarray, second: np.ndarray, is_flipped: bool = False) -> Layer:
    """A ribbon whose lower edge is the one that is 0 throughout, or else lower on average."""
    if not second.any() or (first.any() and np.nanmean(first) > np.nanmean(second)):
        first, second = second, first
    return layer(Mark.RIBBON, is_flipped, x=x, low=first, high=second)


def rectangles(axes: Sequence[Axis], *corners: Any) -> Layer:
    """Rectangles from x0, y0, x1 and y1. A side at the panel's edge becomes infinite."""
    sides = {}
    for axis, names, ends in zip(
        axes, (("left", "right"), ("low", "high")), (corners[::2], corners[1::2]), strict=True
    ):
        first, last = np.minimum(*ends), np.maximum(*ends)
        sides[names[0]] = np.where(first <= min(axis.limits), -np.inf, first)
        sides[names[1]] = np.where(last >= max(axis.limits), np.inf, last)
    return layer(Mark.SPAN, False, **sides)


def straight(intercept: float, slope: float, axes: Sequence[Axis]) -> Layer:
    """A line across the panel, which on a log axis is straight in the logarithms."""
    x = axes[0].scaled(np.sort(axes[0].limits))
    ends = axes[0].unscaled(x), axes[1].unscaled(intercept + slope * x)
    return layer(Mark.LINE, x=ends[0], y=ends[1]) if slope else layer(Mark.RULE, y=ends[1][0])


def boxes(places: Any, numbers: Any, is_flipped: bool) -> Layer:
    """A layer of boxes. `numbers` has five for each, in ascending order."""
    low, q1, median, q3, high = np.reshape(np.asarray(numbers, float), (-1, 5)).T
    return layer(Mark.BOX, is_flipped, x=places, low=low, q1=q1, y=median, q3=q3, high=high)


def density(values: Any, is_flipped: bool = False, place: Any = 0.0, **choices: Any) -> Layer:
    whole = layer(Mark.DENSITY, is_flipped, x=values, y=place)
    return replace(whole.taken(np.isfinite(whole.columns["x"])), choices=choices)


def histogram(
    edges: Any, heights: Any, values: Any, is_flipped: bool = False, /, **choices: Any
) -> Layer:
    """A layer of bins. `values` are the data, or None if they were not seen."""
    bins = layer(Mark.BIN, is_flipped, left=edges[:-1], right=edges[1:], y=heights)
    given = None if values is None else {"x": np.asarray(values, float)}
    return replace(bins, given=given, choices=choices)


def panel(layers: Sequence[Layer], axes: Sequence[Axis], **more: Any) -> Panel:
    drawn = _without_caps([own.upright() for own in layers])
    x, y = (_with_sound_labels(axis, at, drawn) for at, axis in enumerate(axes))
    return _with_leaves(Panel(tuple(drawn), (x, y), **more), axes)


def _with_leaves(whole: Panel, axes: Sequence[Axis]) -> Panel:
    """Move a dendrogram's labels from its axis, where their order would count, to its leaves."""
    if not (trees := whole.of(Mark.JOIN)):
        return whole
    labels = axes[trees[0].is_flipped].labels
    given = (own.given for own in trees if own.given)
    leaves = sorted(leaf for own in given for leaf in zip(own["y"], own["x"], strict=True))
    x, y = (replace(axis, labels={}) for axis in whole.axes)
    return replace(
        whole,
        layers=tuple(replace(own, given=None) if own in trees else own for own in whole.layers),
        axes=(x, y),
        leaves=tuple((labels[at], height) for height, at in leaves if at in labels),
    )


def _without_caps(layers: list[Layer]) -> list[Layer]:
    """Drop the short strokes across the ends of error bars."""
    bars = [own for own in layers if own.mark is Mark.INTERVAL]
    ends = {
        is_flipped: joined(
            [
                own.columns["x"].round(9) + 1j * own.columns[end].round(9)
                for own in bars
                for end in ("low", "high")
                if own.is_flipped == is_flipped
            ]
        )
        for is_flipped in (False, True)
    }

    def kept(own: Layer) -> Layer:
        if own.mark is not Mark.INTERVAL or not ends[not own.is_flipped].size:
            return own
        middles = ((own.columns["low"] + own.columns["high"]) / 2).round(9)
        return own.taken(
            ~np.isin(middles + 1j * own.columns["x"].round(9), ends[not own.is_flipped])
        )

    return [own for own in map(kept, layers) if len(own) or own.mark is Mark.UNREAD]


def _with_sound_labels(axis: Axis, at: int, layers: Sequence[Layer]) -> Axis:
    """Drop an axis's labels if they name only some of the bars, and so are not categories."""
    places = np.array(sorted(axis.labels))
    for own in (own for own in layers if own.mark in _SINGLE and places.size):
        name = "x" if at == own.is_flipped else "y"
        if own.mark is Mark.TILE or (name == "x" and (own.look or own.mark is Mark.LINE)):
            distinct = np.unique(own.columns[name][np.isfinite(own.columns[name])])
            if distinct.size > places.size and np.isin(places, distinct).sum() > 1:
                return replace(axis, labels={}, is_discrete=False)
    return axis


def numbered(places: np.ndarray) -> Mapping[float, str]:
    """Labels that count from 1, for categories that have none."""
    return {place: str(at) for at, place in enumerate(np.unique(places).tolist(), 1)}
