"""Pictures for the HTML report, as data URIs: an image cannot run script or hold markup."""

import base64
import io

import numpy as np
from matplotlib.figure import Figure

from pyport.comparison.result import Difference

_INK, _GUIDE = "#b3261e", "#8a8f98"


def difference_plot(difference: Difference) -> str | None:
    """Python against R, and the error of each element. The sample bounds the size."""
    points = np.array(difference.sample, dtype=float).reshape(-1, 3)
    # The largest doubles overflow when matplotlib pads the axes.
    position, python, r = points[(np.abs(points) < 1e300).all(axis=1)].T
    if not position.size:
        return None
    figure = Figure(figsize=(8.4, 3), layout="constrained")
    against, errors = figure.subplots(1, 2)
    ends = [min(python.min(), r.min()), max(python.max(), r.max())]
    against.plot(ends, ends, color=_GUIDE, linewidth=1, label="equal")
    against.plot(r, python, "o", color=_INK, markersize=4, alpha=0.7)
    against.set(xlabel="R", ylabel="Python", title="Python against R")
    against.legend(frameon=False)
    errors.axhline(0, color=_GUIDE, linewidth=1)
    errors.plot(position, python - r, "o", color=_INK, markersize=4, alpha=0.7)
    errors.set(xlabel="element", ylabel="Python - R", title="Error")
    errors.locator_params(axis="x", integer=True, min_n_ticks=1)
    for axes in (against, errors):
        axes.spines[["top", "right"]].set_visible(False)
    return data_uri(figure)


def data_uri(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
