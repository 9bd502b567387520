"""The page's plots: the errors along a long vector, and the intervals of a fit's terms."""

import base64
import io
from typing import TYPE_CHECKING

import numpy as np

from pyport.comparison.result import printable
from pyport.comparison.tolerance import DEFAULT_RTOL
from pyport.report.model import Row
from pyport.report.tables import Term

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_INK, _GUIDE = "#b3261e", "#8a8f98"
# A table shows as many values better.
_FEW_VALUES = 25
_NORMAL_QUANTILE = 1.96


def vector_plot(row: Row) -> tuple[str, str] | None:
    """A column's name, and a picture of it: Python against R, and the error of each element."""
    long = ((d.path, d.sample) for d in row.result.differences if len(d.sample) > _FEW_VALUES)
    name, sample = next(long, ("", ()))
    points = np.array(sample, dtype=float).reshape(-1, 3)
    # The largest doubles overflow when matplotlib pads the axes.
    position, python, r = points[(np.abs(points) < 1e300).all(axis=1)].T
    if not (python != r).any():
        return None
    from matplotlib.figure import Figure  # half a second, which most pages can do without

    figure = Figure(figsize=(8.4, 3), layout="constrained")
    figure.suptitle(name := printable(name or row.name), parse_math=False)
    against, errors = figure.subplots(1, 2)
    ends = [min(python.min(), r.min()), max(python.max(), r.max())]
    against.plot(ends, ends, color=_GUIDE, linewidth=1, label="equal")
    colours = np.where(np.isclose(python, r, rtol=DEFAULT_RTOL, atol=0), _GUIDE, _INK)
    against.scatter(r, python, s=16, c=colours, alpha=0.7)
    against.set(xlabel="R", ylabel="Python", title="Python against R")
    against.legend(frameon=False)
    errors.axhline(0, color=_GUIDE, linewidth=1)
    errors.scatter(position + 1, python - r, s=16, c=colours, alpha=0.7)
    errors.set(xlabel="element", ylabel="Python - R", title="Error")
    errors.locator_params(axis="x", integer=True, min_n_ticks=1)
    for axes in (against, errors):
        axes.spines[["top", "right"]].set_visible(False)
    return name, data_uri(figure)


def data_uri(figure: "Figure") -> str:
    """An image cannot run script or hold markup."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()


def intervals(term: Term) -> list[list[str]]:
    """R's and Python's lower end, estimate and upper end, in percent of the term's own scale."""
    steps = np.array([-_NORMAL_QUANTILE, 0, _NORMAL_QUANTILE])
    ends = np.array([estimate + error * steps for estimate, error in (term.r, term.python)])
    width = np.ptp(ends)
    places = 4 + 92 * (ends - ends.min()) / width if width else np.full(ends.shape, 50)
    return [[f"{place:.2f}%" for place in side] for side in places]
