"""Marks of which a library chooses part, such as bins. What the user chose must agree."""

from dataclasses import replace

import numpy as np

from pyport.comparison.figures.model import Layer, Mark, joined
from pyport.comparison.figures.rows import as_given, compare_rows
from pyport.comparison.figures.tally import Tally
from pyport.comparison.sides import Sides

_BIN = "left", "right", "y"
_BOX = "x", "y", "q1", "q3", "low", "high"
# A width that follows from a number of bins, or a bandwidth from a factor, is typed to few digits.
_TYPED = 0.02
_FUZZ = 1e-6  # of the range. Libraries move the outer edges by less, to take in the extremes
# A bootstrapped interval of a small sample is up to this much shorter than one from Student's t.
_BOOTSTRAP = 0.4


def compare_histograms(tally: Tally, layers: Sides[list[Layer]]) -> None:
    filled = layers.map(lambda own: [layer.taken(layer.columns["y"] != 0) for layer in own])
    as_drawn = tally.fresh()
    compare_rows(as_drawn, filled, _BIN)
    edges = layers.map(lambda own: np.unique(joined([layer.columns["left"] for layer in own])))
    if not as_drawn.differs or "edges" in layers.r[0].choices:
        return tally.take(as_drawn)
    if not all(layer.given for own in layers for layer in own):
        if _have_one_grid(edges):
            return tally.take(as_drawn)
        return tally.leave("the histogram, which has other bins, and whose data were not seen")
    compare_rows(tally, layers.map(as_given), ("x",), "value in the histogram")
    _compare_bins(tally, layers)
    outside = layers.map(_count_outside)
    if outside.r != outside.python:
        message = "the values outside all bins: {} in R against {} in Python".format(*outside)
        tally.differ(message, layers.python[0].step, kind="method")
    totals = layers.map(_total)
    is_alike = totals.r[0] == totals.python[0] and np.isclose(totals.r[1], totals.python[1])
    if not (tally.differs or is_alike):
        said = (f"{what} of {total:.6g}" for what, total in totals)
        message = "the bins have {} in R against {} in Python".format(*said)
        tally.differ(message, layers.python[0].step, kind="method")
    if not tally.differs and edges.r.size == edges.python.size and _have_one_grid(edges):
        return tally.leave("the bins' heights: a value on an edge counts to the left only in R")
    return tally.note("the bins that each library chose (the data that went in were)")


def _count_outside(layers: list[Layer]) -> int:
    """How many values the bins leave out. A density hides that, since its area is still 1."""
    count = 0
    for layer in layers:
        values = as_given([layer])[0].columns["x"]
        low, high = layer.columns["left"].min(), layer.columns["right"].max()
        slack = _FUZZ * (high - low)
        count += int(((values < low - slack) | (values > high + slack)).sum())
    return count


def _have_one_grid(edges: Sides[np.ndarray]) -> bool:
    shorter, longer = sorted(edges, key=len)
    return bool(np.isclose(shorter[:, None], longer).any(axis=1).all())


def _total(layers: list[Layer]) -> tuple[str, float]:
    """A histogram's area or total height, which tells counts from shares and densities."""
    left, right, heights = (joined([own.columns[name] for own in layers]) for name in _BIN)
    area = float(np.nansum(heights * (right - left)))
    is_density = any(np.isclose(area, count) for count in (1, len(layers)))
    return ("an area", area) if is_density else ("a total height", float(np.nansum(heights)))


def _compare_bins(tally: Tally, layers: Sides[list[Layer]]) -> None:
    """Check that the port has the bin width or number of bins that R's code chose."""
    r, python = layers.map(lambda own: own[0])
    axis = tally.panels.r.axes[r.is_flipped]
    widths = Sides(r, python).map(
        lambda own: float(
            np.median(axis.scaled(own.columns["right"]) - axis.scaled(own.columns["left"]))
        )
    )
    # seaborn stretches the width that it is given, to fill the range.
    widths = Sides(widths.r, float(python.choices.get("width", widths.python)))
    asked = r.choices.get("bins", r.choices.get("about"))
    counts = {len(python), python.choices.get("bins")}
    if np.isclose(*widths, rtol=_TYPED) or (asked and not counts.isdisjoint({asked, len(r)})):
        return
    if "width" in r.choices:
        said = f"the bins' width: {widths.r:.6g} in R against {widths.python:.6g} in Python"
        is_other_kind = "bins" in python.choices
    elif asked:
        said = f"the number of bins: {asked:g} in R against {len(python)} in Python"
        is_other_kind = "about" in r.choices or "width" in python.choices
    else:
        return
    if is_other_kind:
        tally.leave(said)
    else:
        tally.differ(said, python.step, kind="method")


def compare_densities(tally: Tally, layers: Sides[list[Layer]]) -> None:
    is_violin = bool(tally.names[not layers.r[0].is_flipped])
    noun = f"value in the {'violin' if is_violin else 'density'}"
    layers = layers.map(_without_repeats)
    compare_rows(tally, layers, ("y", "x") if is_violin else ("x",), noun)
    r, python = layers.map(lambda own: own[0].choices)
    step = layers.python[0].step
    name = "bandwidth" if "bandwidth" in r else "adjust"
    chosen = Sides(r, python).map(lambda own: float(own.get(name, 1)))
    if not np.isclose(*chosen, rtol=_TYPED):
        what = "bandwidth" if name == "bandwidth" else "factor on the bandwidth"
        said = f"the density's {what}: {chosen.r:.4g} in R against {chosen.python:.4g} in Python"
        # The port may have set its own so as to come near to R's rule.
        if name == "adjust" and (chosen.r == 1 or "own_rule" in python):
            tally.leave(said)
        else:
            tally.differ(said, step, kind="method")
    areas = Sides(r, python).map(lambda own: own.get("area"))
    if len(layers.r) > 1 and all(areas) and areas.r != areas.python:
        said = f"the densities have an area of 1 {areas.r} in R, and {areas.python} in Python"
        tally.differ(said, step, kind="method")
    tally.note("the bandwidth and grid that each library chose (the data that went in were)")


def _without_repeats(layers: list[Layer]) -> list[Layer]:
    """One density may be drawn twice, for its filling and for its outline."""
    keys = ((own.group, *(own.columns[n].tobytes() for n in sorted(own.columns))) for own in layers)
    return [*dict(zip(keys, layers, strict=True)).values()]


def compare_boxes(tally: Tally, layers: Sides[list[Layer]]) -> None:
    """Compare box plots. Base R's boxes end at Tukey's hinges, and the port may use quartiles."""
    boxes = layers.map(lambda own: [layer for layer in own if layer.mark is Mark.BOX])
    outliers = layers.map(lambda own: [layer for layer in own if layer.mark is Mark.OUTLIER])
    attempts = [(boxes.r, outliers.r)]
    if all(box.given for box in boxes.r):
        by_quartiles = [_by_quartiles(box) for box in boxes.r]
        shown = [own for box, own in by_quartiles if box.choices.get("outliers")]
        attempts.append(([box for box, _ in by_quartiles], shown))
    found = []
    for own_boxes, own_outliers in attempts:
        found.append(attempt := tally.fresh())
        compare_rows(attempt, Sides(own_boxes, boxes.python), _BOX)
        if any(map(len, (*own_outliers, *outliers.python))) and not attempt.differs:
            empty = replace(boxes.python[0].taken(np.arange(0)), mark=Mark.OUTLIER)
            compare_rows(attempt, Sides(own_outliers, outliers.python or [empty]), ("x", "y"))
        if not attempt.differs:
            break
    tally.take(found[-1])
    if len(found) > 1:
        tally.note("R's hinges (the quartiles of its data were)")


def _by_quartiles(box: Layer) -> tuple[Layer, Layer]:
    values = (box.given or {})["y"]
    points = box.taken(np.zeros(values.size, int))
    columns = {**points.columns, "y": values, "own y": values}
    return box_of(replace(points, columns=columns), float(box.choices["reach"]))


def box_of(points: Layer, reach: float) -> tuple[Layer, Layer]:
    """The box and outliers of one group of points, as ggplot2 and matplotlib draw them.

    The whiskers reach at most `reach` times the box's length, or with 0 to the extremes.
    """
    points = points.taken(~np.isnan(points.columns["y"]))
    values, first = points.columns["y"], points.taken(np.arange(1))
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75])
    far = reach * (q3 - q1) if reach else np.inf
    is_inside = (values >= q1 - far) & (values <= q3 + far)
    low, high = min(values[is_inside].min(), q1), max(values[is_inside].max(), q3)
    ends = {"low": low, "q1": q1, "y": median, "q3": q3, "high": high}
    columns = {**first.columns, **{name: np.array([end]) for name, end in ends.items()}}
    outliers = replace(points.taken(~is_inside), mark=Mark.OUTLIER)
    return replace(first, mark=Mark.BOX, columns=columns), outliers


def compare_intervals(tally: Tally, layers: Sides[list[Layer]]) -> None:
    attempt, names = tally.fresh(), ("x", "low", "high")
    compare_rows(attempt, layers, names)
    are_resampled = layers.map(lambda own: any("method" in layer.choices for layer in own))
    if not (attempt.differs and any(are_resampled)):
        return tally.take(attempt)
    lengths = layers.map(
        lambda own: np.nanmean(joined([o.columns["high"] - o.columns["low"] for o in own]))
    )
    if abs(lengths.python / lengths.r - 1) > _BOOTSTRAP:
        return tally.take(attempt)
    if all(are_resampled):
        return tally.note("the bootstrapped error bars (the estimates were)")
    return tally.leave("the error bars, which one side bootstraps")
