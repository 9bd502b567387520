"""The tutorial's figures, and those of the local learners that it stops short of."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from pyport import RRandom, ports
from pyport.suite import data

_BLUE, _ORANGE, _GREEN, _GREY = "#0072b2", "#d55e00", "#009e73", "#555555"
_N_BOOT = 10_000
_QUERY = -5.0


def figures() -> dict[str, Figure]:
    """Every figure by its caption, from the fixtures. It needs no R."""
    line = data.line()
    x, y, w = line["x"], line["y"], line["w"]
    # The tutorial's svm bootstrap draws after its data and its lm bootstrap.
    rng = RRandom(1)
    ports.simulate_line(rng)
    ports.simulate_weights(rng, x, y)
    ports.bootstrap_lm(x, y, w, _N_BOOT, rng)
    return draw(
        line,
        data.cosine(),
        lm_lines=[ports.lm("y ~ x", line, weights).coefficients for weights in (None, w)],
        svm_lines=[
            ports.svm(x, y, kernel="linear", scale=False).coefficients,
            ports.bootstrap_svm(x, y, w, _N_BOOT, rng, n_jobs=2, progress=False).mean,
        ],
    )


def draw(
    line: pd.DataFrame, cosine: pd.DataFrame, lm_lines: list[Any], svm_lines: list[Any]
) -> dict[str, Figure]:
    """The lines are an unweighted and a weighted pair of intercept and slope.

    Each figure's label is a name for its file.
    """
    return {
        "The simulated line, y = 3 + 2x + noise": _scatter("line", line)[0],
        "Unweighted and weighted lm; a point's area shows its weight": _lines("lm", line, lm_lines),
        "The linear svm, and the mean of 10,000 weighted bootstrap fits": _lines(
            "svm", line, svm_lines
        ),
        "The simulated cosine, y = 2 cos(x) + noise": _scatter("cosine", cosine)[0],
        "Kernel weights for the query x = -5, with bandwidth 1": _kernel(cosine),
        "Local linear fits by bandwidth": _local_fits(cosine),
        "Naive Bayes and its locally weighted form on two interleaved classes": _regions(),
    }


def _figure(name: str, width: float = 6.4) -> Figure:
    figure = Figure(figsize=(width, 4), layout="constrained")
    figure.set_label(name)
    return figure


def _axes(name: str, y_label: str = "y") -> tuple[Figure, Axes]:
    figure = _figure(name)
    axes = figure.add_subplot(xlabel="x", ylabel=y_label, axisbelow=True)
    axes.grid(color="#e8e8e8")
    return figure, axes


def _scatter(name: str, points: pd.DataFrame, areas: Any = 22) -> tuple[Figure, Axes]:
    figure, axes = _axes(name)
    axes.scatter(points["x"], points["y"], areas, facecolors="none", edgecolors=_GREY, lw=0.8)
    return figure, axes


def _lines(name: str, line: pd.DataFrame, coefficients: list[Any]) -> Figure:
    figure, axes = _scatter(name, line, 4 + 50 * line["w"])
    ends = np.array([line["x"].min() - 1, line["x"].max() + 1])
    styles = [("Unweighted", _BLUE, "--"), ("Weighted", _ORANGE, "-")]
    for (intercept, slope), (kind, colour, dashes) in zip(coefficients, styles, strict=True):
        axes.plot(ends, intercept + slope * ends, dashes, color=colour, label=f"{kind} {name}")
    axes.legend()
    return figure


def _kernel(cosine: pd.DataFrame) -> Figure:
    figure, axes = _axes("kernel-weights", "weight")
    axes.plot(cosine["x"], ports.kernel_weights(_QUERY, cosine["x"]), color=_BLUE, label="Weight")
    axes.axvline(_QUERY, color=_ORANGE, linestyle="--", label="Query")
    axes.legend()
    return figure


def _local_fits(cosine: pd.DataFrame) -> Figure:
    figure, axes = _scatter("local-fits", cosine)
    x, y = cosine["x"], cosine["y"]
    grid = np.linspace(x.min(), x.max(), 400)
    best = ports.select_bandwidth(x, y).bandwidth
    for bandwidth, note, colour, dashes in [
        (0.1, "", _GREEN, ":"),
        (best, ", by leave-one-out", _ORANGE, "-"),
        (1.0, "", _BLUE, "--"),
        (3.0, "", _GREY, "-."),
    ]:
        fits = ports.lwr(x, y, grid, bandwidth)
        axes.plot(grid, fits, dashes, color=colour, label=f"{bandwidth:.2g}{note}")
    figure.legend(title="Bandwidth", loc="outside upper center", ncols=4, frameon=False)
    return figure


def _regions() -> Figure:
    rng, n = RRandom(1), 300
    angle, upper = rng.runif(n, 0, np.pi), np.arange(n) % 2 == 0
    arcs = np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    points = np.where(upper[:, None], arcs, -arcs) + rng.rnorm(2 * n, sd=0.15).reshape(n, 2)
    u, v = np.meshgrid(np.linspace(-2, 2, 160), np.linspace(-1.3, 1.3, 110))
    shades = LinearSegmentedColormap.from_list("classes", ["#f6cdb0", "#ffffff", "#b3d7ee"])

    local = ports.LocallyWeightedClassifier("loo").fit(points, upper)
    classifiers = {
        "Naive Bayes": ports.WeightedNaiveBayes().fit(points, upper),
        f"Locally weighted, bandwidth {local.bandwidth_:.2g}": local,
    }
    figure = _figure("local-classifier", width=10)
    for place, (title, classifier) in enumerate(classifiers.items(), start=1):
        axes = figure.add_subplot(1, 2, place, title=title, xlabel="x1", ylabel="x2")
        chance = classifier.predict_proba(np.c_[u.ravel(), v.ravel()])[:, 1].reshape(u.shape)
        axes.contourf(u, v, chance, levels=np.linspace(-0.001, 1.001, 10), cmap=shades)
        axes.contour(u, v, chance, levels=[0.5], colors=_GREY, linewidths=1)
        for rows, colour, marker in [(upper, _BLUE, "o"), (~upper, _ORANGE, "^")]:
            axes.scatter(points[rows, 0], points[rows, 1], s=13, color=colour, marker=marker)
    return figure
