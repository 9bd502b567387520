"""The calls of matplotlib and seaborn that compute what they draw, read from their arguments.

Each reader gets the arguments by name, what the call returned, and the artists that it made.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib import cbook, collections

from pyport.adapters.figures import shapes
from pyport.adapters.figures.artists import Drawn, colour_of
from pyport.comparison.figures.model import Layer, Mark

Arguments = Mapping[str, Any]
Reader = Callable[[Arguments, Any, list[Drawn]], None]
_BOOTSTRAP = {"method": "bootstrap", "default": 1}


def _stand_for(made: Sequence[Drawn], layers: list[Layer]) -> None:
    for own in made:
        own.layers = []
    for own in made[:1]:
        own.layers = layers


def _is_horizontal(given: Arguments) -> bool:
    return bool(given.get("orientation") == "horizontal" or given.get("vert") is False)


def _binning(bins: Any, width: Any = None) -> dict[str, Any]:
    if np.ndim(bins):
        return {"edges": 1}
    return (
        {"width": width} if width else {"bins": bins} if isinstance(bins, int | np.integer) else {}
    )


def _hist(given: Arguments, result: Any, made: list[Drawn]) -> None:
    heights, edges, holders = result
    is_flipped, heights = _is_horizontal(given), np.atleast_2d(heights)
    axes = given["self"]
    convert = axes.convert_yunits if is_flipped else axes.convert_xunits
    samples = [convert(own) for own in cbook._reshape_2D(given["x"], "x")]  # type: ignore[attr-defined]
    if given.get("stacked") or given.get("histtype") == "barstacked":
        heights = np.diff(heights, axis=0, prepend=0)
    firsts = [own[0] for own in (holders if len(samples) > 1 else [holders])]
    layers = [
        replace(
            shapes.histogram(edges, own, sample, is_flipped, **_binning(given.get("bins"))),
            look=colour_of(first),
        )
        for own, sample, first in zip(heights, samples, firsts, strict=True)
    ]
    _stand_for(made, layers)


def _boxes(given: Arguments, result: Any, made: list[Drawn]) -> None:
    """Read a box plot. Each box gets its own layers, since seaborn colours them by group."""
    stats, is_flipped = given["bxpstats"], _is_horizontal(given)
    places = range(1, len(stats) + 1) if given.get("positions") is None else given["positions"]
    _stand_for(made, [])
    owners = {id(own.artist): own for own in made}
    for place, box, artist in zip(places, stats, result["boxes"] or result["medians"], strict=True):
        numbers = [box[name] for name in ("whislo", "q1", "med", "q3", "whishi")]
        outliers = box["fliers"] if given.get("showfliers", True) else []
        owners[id(artist)].layers = [
            shapes.boxes(place, numbers, is_flipped),
            shapes.layer(Mark.OUTLIER, is_flipped, x=place, y=outliers),
        ]


def _violins(given: Arguments, _: Any, made: list[Drawn]) -> None:
    samples = cbook._reshape_2D(given["dataset"], "dataset")  # type: ignore[attr-defined]
    places = range(1, len(samples) + 1) if given.get("positions") is None else given["positions"]
    is_flipped = not _is_horizontal(given)
    _stand_for(
        made, [shapes.density(own, is_flipped, at) for own, at in zip(samples, places, strict=True)]
    )


def _subsets(
    plotter: Any, made: list[Drawn], by: Any = "hue"
) -> Iterator[tuple[list[Drawn], list[tuple[str, Any]]]]:
    """For each of seaborn's axes: its artists, and its data by group, as numbers on the page."""
    found: dict[Any, list[tuple[str, Any]]] = {}
    for keys, table in plotter.iter_data(by, from_comp_data=True):
        found.setdefault(plotter._get_axes(keys), []).append((str(keys.get("hue", "")), table))
    for axes, groups in found.items():
        if own := [drawn for drawn in made if drawn.artist.axes is axes]:
            yield own, groups


def _in_data_units(table: Any, name: str, made: list[Drawn]) -> np.ndarray:
    transform = getattr(made[0].artist.axes, f"{name}axis").get_transform()
    return np.asarray(transform.inverted().transform(table[name].to_numpy(float)))


def _seaborn_histogram(given: Arguments, _: Any, made: list[Drawn]) -> None:
    plotter, options = given["self"], given["estimate_kws"]
    name, is_flipped = plotter.data_variable, plotter.data_variable == "y"
    if plotter.var_types[name] == "categorical":
        return  # these are bars
    choices = _binning(options.get("bins"), options.get("binwidth") or options.get("discrete"))
    for own, groups in _subsets(plotter, made):
        samples = [(group, _in_data_units(table, name, own)) for group, table in groups]
        holders = [
            h for h in own[0].artist.axes.containers if any(h and h[0] is d.artist for d in own)
        ]
        layers = []
        # It draws the last group first.
        for (group, sample), holder in zip(samples[::-1], holders, strict=False):
            boxes = np.array([bar.get_bbox().bounds for bar in holder], float)
            start, _, width, height = (boxes[:, [1, 0, 3, 2]] if is_flipped else boxes).T
            bins = shapes.layer(Mark.BIN, is_flipped, left=start, right=start + width, y=height)
            layers.append(replace(bins, group=group, given={"x": sample}, choices=choices))
        layers = layers or [shapes.unread("histogram in outline")]
        if given["kde"]:
            layers += [
                _density(group, sample, is_flipped, given["kde_kws"] or {})
                for group, sample in samples
            ]
        _stand_for(own, layers)


def _density(
    group: str, sample: np.ndarray, is_flipped: bool, options: Arguments, **more: str
) -> Layer:
    method, adjust = options.get("bw_method"), options.get("bw_adjust", 1)
    is_own = isinstance(method, int | float)
    factor = method if is_own else len(sample) ** -0.2  # Scott's rule
    choices = {"adjust": adjust, "bandwidth": factor * adjust * np.std(sample, ddof=1)}
    choices |= {"own_rule": 1} if is_own else {}
    return replace(shapes.density(sample, is_flipped, **choices, **more), group=group, look=group)


def _seaborn_density(given: Arguments, _: Any, made: list[Drawn]) -> None:
    name = given["self"].data_variable
    area = (
        {"area": "in all" if given["common_norm"] else "each"}
        if given["multiple"] == "layer"
        else {}
    )
    for own, groups in _subsets(given["self"], made):
        samples = ((group, _in_data_units(table, name, own)) for group, table in groups)
        layers = [
            _density(group, sample, name == "y", given["estimate_kws"], **area)
            for group, sample in samples
        ]
        _stand_for(
            own,
            [shapes.unread("cumulative density")]
            if given["estimate_kws"].get("cumulative")
            else layers,
        )


def _seaborn_violins(given: Arguments, _: Any, made: list[Drawn]) -> None:
    along = given["self"].orient
    across = "x" if along == "y" else "y"
    for own, groups in _subsets(given["self"], made, [along, "hue"]):
        layers = []
        for group, table in groups:
            violin = _density(
                group, _in_data_units(table, across, own), along == "x", given["kde_kws"]
            )
            place = np.full(len(violin), float(table[along].iloc[0]))
            layers.append(replace(violin, columns={**violin.columns, "y": place}))
        # The small box inside each is seaborn's own addition.
        _stand_for(own, layers)


def _with_choices(
    own: Layer, marks: tuple[Mark, ...], choices: Arguments, given: Any = None
) -> Layer:
    return (
        replace(own, choices={**own.choices, **choices}, given=given) if own.mark in marks else own
    )


def _estimates(given: Arguments, _: Any, made: list[Drawn]) -> None:
    """Marks the bootstrapped error bars and bands of `barplot`, `pointplot` and `lineplot`."""
    errors = given["aggregator"].error_method if "aggregator" in given else given["self"].errorbar
    if (errors[0] if isinstance(errors, tuple) else errors) == "ci":
        for own in made:
            own.finish.append(
                partial(_with_choices, marks=(Mark.INTERVAL, Mark.RIBBON), choices=_BOOTSTRAP)
            )


def _regression(given: Arguments, _: Any, made: list[Drawn]) -> None:
    plotter = given["self"]
    data = {"x": np.asarray(plotter.x, float), "y": np.asarray(plotter.y, float)}
    fit: dict[str, Any] = {"iterative": 1} if plotter.logistic else {}
    fit |= {"method": "local"} if plotter.lowess or plotter.robust else {}
    band = _BOOTSTRAP | {"level": (plotter.ci or 0) / 100 if plotter.ci != "sd" else 0}
    for own in made:
        own.finish.append(partial(_with_choices, marks=(Mark.LINE,), choices=fit, given=data))
        own.finish.append(partial(_with_choices, marks=(Mark.RIBBON,), choices=band, given=data))
        is_scatter = (
            isinstance(own.artist, collections.PathCollection) and plotter.x_estimator is None
        )
        if is_scatter and (plotter.x_jitter or plotter.y_jitter):
            own.layers = [shapes.layer(Mark.POINT, x=data["x"], y=data["y"])]


def _survival(_: Arguments, __: Any, made: list[Drawn]) -> None:
    """Read lifelines' curve. Its interval is its own kind, and its censoring marks are dropped."""
    band = {"method": "survival", "default": 1}
    for own in made:
        own.is_ready_made = False
        own.finish.append(partial(_with_choices, marks=(Mark.RIBBON,), choices=band))
        if getattr(own.artist, "get_linestyle", str)() == "None":
            own.layers = []


# By the module that has them, once it is imported.
READERS: dict[str, dict[str, Reader]] = {
    "matplotlib.figure": {"Axes.hist": _hist, "Axes.bxp": _boxes, "Axes.violinplot": _violins},
    "seaborn.distributions": {
        "_DistributionPlotter.plot_univariate_histogram": _seaborn_histogram,
        "_DistributionPlotter.plot_univariate_density": _seaborn_density,
    },
    "seaborn.categorical": {
        "_CategoricalPlotter.plot_bars": _estimates,
        "_CategoricalPlotter.plot_points": _estimates,
        "_CategoricalPlotter.plot_violins": _seaborn_violins,
    },
    "seaborn.relational": {"_LinePlotter.plot": _estimates},
    "seaborn.regression": {"_RegressionPlotter.plot": _regression},
    "lifelines.fitters": {"_plot_estimate": _survival},
    "lifelines.fitters.kaplan_meier_fitter": {"_plot_estimate": _survival},
}


def as_joins(strokes: Any) -> list[Layer]:
    """The layer of the brackets that scipy's `dendrogram` draws in one colour."""
    corners = np.array(strokes.get_segments(), float).reshape(-1, 4, 2)
    is_flipped = not np.array_equal(corners[:, 1, 1], corners[:, 2, 1])
    places, heights = np.moveaxis(corners[..., :: -1 if is_flipped else 1], -1, 0)
    return [shapes.joins(heights[:, 1], heights[:, ::3], places[:, ::3], is_flipped)]


def as_density(line: Any, known: Iterable[tuple[Any, np.ndarray]]) -> list[Layer] | None:
    """The layers of a line that is one of scipy's `known` densities, with its data. Else None."""
    for estimate, heights in known:
        if estimate.d == 1 and np.array_equal(line.get_ydata(), heights):
            is_default = np.isclose(estimate.factor, estimate.scotts_factor())
            options = {} if is_default else {"bw_method": float(estimate.factor)}
            return [_density("", estimate.dataset[0], False, options, area="each")]
    return None
