"""Compare dendrograms. Each library orders the leaves in its own way, so only the joins count."""

import numpy as np

from pyport.comparison.figures.axes import label_key
from pyport.comparison.figures.model import Layer
from pyport.comparison.figures.rows import compare_rows
from pyport.comparison.figures.tally import Tally
from pyport.comparison.sides import Sides


def compare_trees(tally: Tally, layers: Sides[list[Layer]]) -> None:
    attempt = tally.fresh()
    compare_rows(attempt, layers, ("y", "low", "high"))
    tally.take(attempt)
    if attempt.differs:
        return
    r, python = ({label_key(name): at for name, at in own.leaves} for own in tally.panels)
    # Numbers are the rows' own on one side, and may count from 0 or 1 on the other.
    if r.keys() != python.keys() or all(map(str.isdecimal, r)):
        tally.note("the labels of the leaves")
        return
    names = [*r]
    heights = Sides(*(np.array([own[name] for name in names]) for own in (r, python)))
    if (wrong := tally.wrong(heights)).size:
        at = wrong[0]
        said = f"{heights.r[at]:.6g} in R against {heights.python[at]:.6g} in Python"
        tally.differ(f"the leaf {names[at]} joins at {said}", layers.python[0].step, kind="labels")
